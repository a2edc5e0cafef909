"""Dual coordinate descent for L2-penalised linear models (Hsieh et al. 2008).

Each row has a dual variable for each output, and the weights are the rows summed by them. A step
improves all of one row's variables. As in liblinear, the intercept is a feature that is always 1.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polarity.learners.counts import column_users, prefetch_columns, prefetch_row
from polarity.utils.compiling import compiled, prefetch

# It stops when the duality gap, which bounds the distance from the best objective, is this share of
# the objective for each row, within these limits. The more rows, the less the last passes change.
_TOLERANCE_PER_ROW, _TOLERANCES = 1e-6, (1e-5, 0.1)
# A rare class tightens it, but no further than this: a few stray labels must not slow a large fit.
_RARE_CLASS_TOLERANCE = 1e-3
# No sensible C comes near this. It only keeps an absurd one from running for ever.
_MOST_PASSES = 5000
# Rows are visited in runs of this many, which the processor can fetch ahead.
_RUN = 8
# What is kept for each row and output: the row's scale, its squared length, the part of that in
# columns that no other row has, its target (1 or 0), its dual, and that's mean over the last pass.
_SCALE, _SQUARE, _OWN, _TARGET, _DUAL, _MEAN = range(6)


class Solution(NamedTuple):
    weights: np.ndarray
    intercepts: np.ndarray
    #: A later problem on the same rows can start from these.
    duals: np.ndarray


def solve(
    X: csr_array,
    targets: np.ndarray,
    costs: np.ndarray,
    *,
    logistic: bool = False,
    ratios: np.ndarray | None = None,
    unit_rows: bool = False,
    start: np.ndarray | None = None,
    seed: int = 0,
) -> Solution:
    """Minimise half the squared weights plus each row's loss times its cost, which may be zero.

    `targets` says, for each row and output, whether the answer is yes. The loss is each output's
    squared hinge, or the multinomial `logistic` one. With `ratios`, each output sees the columns
    multiplied by its own, and with `unit_rows` it then sees each row at length 1.
    """
    random, outputs = np.random.default_rng(seed), targets.shape[1]
    rows = random.permutation(np.flatnonzero(costs))
    matrix = (X.data, X.indices.astype(np.int32, copy=False), X.indptr.astype(np.int64))
    squares = np.square(np.empty((0, outputs)) if ratios is None else ratios, dtype="f", order="C")
    # A column that one row alone has needs no weight until the end. Most n-grams are such.
    users = column_users(X.indices, X.indptr, costs != 0, X.shape[1])
    shared = np.flatnonzero(users > 1)
    places = np.full(X.shape[1], -1, np.int32)
    places[shared] = np.arange(len(shared), dtype=np.int32)
    size = int(users[shared].sum()) + 1
    packed = (np.empty(size, np.float32), np.empty(size, np.uint32), np.zeros(len(rows) + 1, "u8"))
    state = np.zeros((len(rows), outputs, _MEAN + 1), np.float32)
    _pack(*matrix, rows, places, squares, unit_rows, *packed, state)
    state[:, :, _TARGET] = targets[rows]
    weights = np.zeros((len(shared) + 1, outputs), np.float32)
    problem = (*packed, squares if ratios is None else squares[shared], state, weights)
    if start is not None:
        _start_from(*problem, start[rows])
    row_costs = costs[rows].astype(np.float64)
    tolerance = _tolerance(targets[rows])
    for _ in range(_MOST_PASSES):
        runs = random.permutation(-(-len(rows) // _RUN))
        gap, objective = _one_pass(*problem, row_costs, logistic, runs)
        if gap <= tolerance * objective:
            break
    # The last duals lean towards the last few rows, and their mean over the pass does not.
    duals, scaled_duals = np.zeros((2, *targets.shape), np.float32)
    duals[rows], scaled_duals[rows] = state[:, :, _MEAN], state[:, :, _MEAN] * state[:, :, _SCALE]
    found = np.zeros((X.shape[1], outputs), np.float32)
    _sum_rows(*matrix, scaled_duals, found)
    if ratios is not None:
        found *= ratios
    return Solution(found, duals.sum(axis=0, dtype=np.float64), duals)


def _tolerance(targets: np.ndarray) -> float:
    """The share of the objective that the duality gap must fall to.

    A rare class is learnt no better than in a small problem, however many other rows there are.
    So a class with under half of an equal share of the rows sets the size of the problem.
    """
    rows, outputs = targets.shape
    tolerance = float(np.clip(_TOLERANCE_PER_ROW * rows, *_TOLERANCES))

    sizes = np.count_nonzero(targets, axis=0)
    sizes = np.append(sizes, rows - sizes)
    rarest = sizes[sizes > 0].min(initial=rows)
    for_rarest = _TOLERANCE_PER_ROW * 2 * max(outputs, 2) * rarest
    return min(tolerance, max(for_rarest, _RARE_CLASS_TOLERANCE))


@compiled(fastmath=True)
def _pack(
    values: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    places: np.ndarray,
    squares: np.ndarray,
    unit_rows: bool,
    new_values: np.ndarray,
    new_columns: np.ndarray,
    new_starts: np.ndarray,
    state: np.ndarray,
) -> None:
    """Copy the rows, in this order and with their shared columns only, and measure them."""
    filled = np.uint64(0)
    for at, row in enumerate(rows):
        prefetch(starts, rows[(at + 4) % len(rows)])
        prefetch_row(values, columns, starts, rows[(at + 2) % len(rows)])
        prefetch_columns(places, columns, starts, rows[(at + 1) % len(rows)])
        prefetch_columns(squares, columns, starts, rows[(at + 1) % len(rows)])

        entries = range(np.uint64(starts[row]), np.uint64(starts[row + 1]))
        for entry in entries:
            place = places[np.uint32(columns[entry])]
            new_values[filled], new_columns[filled] = values[entry], place
            filled += np.uint64(place >= 0)
        new_starts[at + 1] = filled
        square = own = 0.0
        for output in range(state.shape[1]):
            if len(squares) or not output:
                square = own = 0.0
                for entry in entries:
                    column = np.uint32(columns[entry])
                    part = values[entry] ** 2 * (squares[column, output] if len(squares) else 1.0)
                    square += part
                    own += part * (places[column] < 0)
            shrink = 1 / square if unit_rows and square else 1.0
            state[at, output, _SCALE] = np.sqrt(shrink)
            state[at, output, _SQUARE] = square * shrink + 1
            state[at, output, _OWN] = own * shrink


@compiled(fastmath=True)
def _sum_rows(
    values: np.ndarray, columns: np.ndarray, starts: np.ndarray, duals: np.ndarray, sums: np.ndarray
) -> None:
    for row in range(len(duals)):
        prefetch_columns(sums, columns, starts, (row + 1) % len(duals))
        for output in range(duals.shape[1]):
            dual = duals[row, output]
            if dual != 0:
                for at in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                    sums[np.uint32(columns[at]), np.uint64(output)] += dual * values[at]


@compiled(fastmath=True, inline="always")
def _add(
    values: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    squares: np.ndarray,
    state: np.ndarray,
    weights: np.ndarray,
    row: int,
    output: int,
    step: float,
) -> None:
    state[row, output, _DUAL] += step
    weights[-1, output] += step
    change, lane = np.float32(step * state[row, output, _SCALE]), np.uint64(output)
    for at in range(starts[row], starts[row + 1]):
        square = squares[columns[at], lane] if len(squares) else np.float32(1)
        weights[columns[at], lane] += change * values[at] * square


@compiled(fastmath=True)
def _start_from(
    values: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    squares: np.ndarray,
    state: np.ndarray,
    weights: np.ndarray,
    duals: np.ndarray,
) -> None:
    for row in range(len(duals)):
        for output in range(duals.shape[1]):
            dual = duals[row, output]
            if dual != 0:
                _add(values, columns, starts, squares, state, weights, row, output, dual)


@compiled(fastmath=True, error_model="numpy")
def _one_pass(
    values: np.ndarray,
    columns: np.ndarray,
    starts: np.ndarray,
    squares: np.ndarray,
    state: np.ndarray,
    weights: np.ndarray,
    costs: np.ndarray,
    logistic: bool,
    runs: np.ndarray,
) -> tuple[float, float]:
    """Returns the duality gap and the objective, each summed over the rows as it met them."""
    outputs = state.shape[1]
    scores, steps = np.empty(outputs), np.empty(outputs)
    gap = objective = 0.0
    for done, run in enumerate(runs):
        end, next_run = min((run + 1) * _RUN, len(costs)), runs[(done + 1) % len(runs)] * _RUN
        prefetch(starts, runs[(done + 2) % len(runs)] * _RUN)
        prefetch(costs, next_run)
        for row in range(run * _RUN, end):
            # Short rows would otherwise spend half of their time waiting for memory.
            later = min(next_run + row % _RUN, len(costs) - 1)
            following = row + 1 if row + 1 < end else next_run
            prefetch(state, later)
            prefetch_row(values, columns, starts, later)
            prefetch_columns(weights, columns, starts, following)
            prefetch_columns(squares, columns, starts, following)

            agreement = 0.0
            for output in range(outputs):
                total, dual = np.float32(0), state[row, output, _DUAL]
                for at in range(starts[row], starts[row + 1]):
                    total += weights[columns[at], np.uint64(output)] * values[at]
                own = state[row, output, _OWN] * dual
                scores[output] = total * state[row, output, _SCALE] + own + weights[-1, output]
                agreement += dual * scores[output]
            if logistic:
                loss, conjugate = _logistic_steps(scores, state, row, costs[row], agreement, steps)
            else:
                loss, conjugate = _hinge_steps(scores, state, row, costs[row], steps)
            gap += loss + conjugate + agreement
            objective += loss + agreement / 2
            for output in range(outputs):
                step = steps[output]
                state[row, output, _MEAN] = state[row, output, _DUAL] + step * (
                    1 - done / len(runs)
                )
                if step:
                    _add(values, columns, starts, squares, state, weights, row, output, step)
    return gap, objective


@compiled(fastmath=True, error_model="numpy")
def _hinge_steps(
    scores: np.ndarray, state: np.ndarray, row: int, cost: float, steps: np.ndarray
) -> tuple[float, float]:
    """Put the best change of each dual in `steps`. Returns the loss and its conjugate."""
    loss = conjugate = 0.0
    softness = 0.5 / cost
    for output in range(len(scores)):
        sign = 2 * state[row, output, _TARGET] - 1
        slack, size = 1 - sign * scores[output], sign * state[row, output, _DUAL]
        loss += cost * max(slack, 0.0) ** 2
        conjugate += size * (size * softness / 2 - 1)
        step = (slack - size * softness) / (state[row, output, _SQUARE] + softness)
        steps[output] = sign * max(step, -size)
    return loss, conjugate


@compiled(fastmath=True, error_model="numpy")
def _logistic_steps(
    scores: np.ndarray,
    state: np.ndarray,
    row: int,
    cost: float,
    agreement: float,
    steps: np.ndarray,
) -> tuple[float, float]:
    """As `_hinge_steps`, with the safe step of Shalev-Shwartz and Zhang (2016).

    The duals are the cost times the targets less some chances, which move towards those that the
    scores give. A single output stands against a second class whose score is zero.
    """
    single = len(scores) == 1
    top = 0.0 if single else scores[0]
    for output in range(len(scores)):
        top = max(top, scores[output])
    total, right = np.exp(-top) if single else 0.0, 0.0
    for output in range(len(scores)):
        steps[output] = np.exp(scores[output] - top)
        total += steps[output]
        right += scores[output] * state[row, output, _TARGET]
    distance = entropy = 0.0
    for output in range(len(scores)):
        chance = state[row, output, _TARGET] - state[row, output, _DUAL] / cost
        entropy += chance * np.log(max(chance, 1e-30))
        entropy += (1 - chance) * np.log(max(1 - chance, 1e-30)) if single else 0.0
        steps[output] = chance - steps[output] / total
        distance += steps[output] ** 2
    loss = np.log(total) + top - right
    gap, bend = max(loss + entropy + agreement / cost, 0.0), (4 if single else 2) * distance
    share = (gap + bend / 2) / (bend + cost * state[row, 0, _SQUARE] * distance + 1e-30)
    for output in range(len(scores)):
        steps[output] *= cost * min(share, 1.0)
    return cost * loss, cost * entropy
