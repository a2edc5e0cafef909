"""Lower bounds on the Word Mover's Distance, and the best-first scan that they drive.

Every bound is the value of a feasible solution of the dual transport problem, so it holds however
that solution was found. Costs here are float32 and rounded down. Only `problem` is exact.
"""

from typing import Any

import numpy as np
from llvmlite.ir import FunctionType
from numba import float32
from numba.extending import intrinsic

from polarity.utils.compiling import compiled

# Covers the float32 rounding of the potentials.
MARGIN = 2e-5
# A word with less mass than this is left over from cancelling equal shares.
_NOTHING = 1e-13
_EXCLUDED = np.float32(-1e4)
_TILE = 64
# So many long references go straight on to Sinkhorn steps, to show the query's usual potentials.
_SCOUTS = 16

# Each stage of refinement: Sinkhorn steps, the temperature as a share of the mean cost, and the
# fewest cells that a cost matrix must have for the stage to be cheaper than an exact solve.
STAGES = np.array([(0, 0, 0), (3, 0.04, 16), (6, 0.015, 300), (16, 0.006, 3000)])


@intrinsic
def _lesser(_: Any, a: Any, b: Any) -> Any:
    """`min` of two float32 values. The built-in one keeps a loop from being vectorised."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = values[0].type
        minnum = builder.module.declare_intrinsic(
            "llvm.minnum", [kind], FunctionType(kind, [kind] * 2)
        )
        return builder.call(minnum, values, fastmath=("fast",))

    return float32(float32, float32), generate


@compiled(fastmath=True)
def start_scan(
    gram: np.ndarray,
    gram_rows: np.ndarray,
    lengths: np.ndarray,
    query_lengths: np.ndarray,
    slack: float,
    references: tuple[np.ndarray, np.ndarray, np.ndarray],
    costs: np.ndarray,
    bounds: np.ndarray,
    heap: np.ndarray,
) -> None:
    """Fill `costs` (vocabulary by query words), and heap the references by the relaxed bound."""
    vocabulary, width = costs.shape
    nearest = np.full(vocabulary, np.float32(4))
    tile = np.empty((width, _TILE), np.float32)
    for first in range(0, vocabulary, _TILE):
        size = min(_TILE, vocabulary - first)
        own, least = lengths[first:], nearest[first:]
        for i in range(width):
            dots, out = gram[gram_rows[i], first:], tile[i]
            base = query_lengths[i] - np.float32(slack)
            for j in range(size):
                cost = np.sqrt(max(base + own[j] - dots[j] - dots[j], np.float32(0)))
                out[j] = cost
                least[j] = _lesser(least[j], cost)
        block = costs[first:]
        for i in range(width):
            for j in range(size):
                block[j, i] = tile[i, j]
    masses, words, pointers = references
    for reference in range(len(bounds)):
        total = 0.0
        for at in range(np.uint64(pointers[reference]), np.uint64(pointers[reference + 1])):
            total += masses[at] * nearest[words[at]]
        bounds[reference] = total
        heap[reference] = reference
    for place in range(len(heap) // 2 - 1, -1, -1):
        _sift_down(heap, bounds, place, len(heap))


@compiled(inline="always")
def _sift_down(heap: np.ndarray, keys: np.ndarray, place: int, size: int) -> None:
    item = heap[place]
    key = keys[item]
    while 2 * place + 1 < size:
        left = 2 * place + 1
        right = min(left + 1, size - 1)
        child = left + (keys[heap[np.uint64(right)]] < keys[heap[np.uint64(left)]])
        if key <= keys[heap[np.uint64(child)]]:
            break
        heap[np.uint64(place)] = heap[np.uint64(child)]
        place = child
    heap[place] = item


@compiled()
def _residual(
    query: np.ndarray,
    places: np.ndarray,
    masses: np.ndarray,
    words: np.ndarray,
    remove_shared: bool,
    demand: np.ndarray,
    supply: np.ndarray,
    sources: np.ndarray,
) -> int:
    """Fill in what must really move between a reference and the query. Returns its word count.

    The cost is a metric, so the mass that both have of a word stays where it is. `remove_shared`
    drops such words whole and renormalises, unless that would empty a side.
    """
    shared = 0
    if remove_shared:
        for word in words:
            shared += places[word] >= 0
    remove = remove_shared and 0 < shared < min(len(words), len(query))
    for i in range(len(query)):
        demand[i] = query[i]
    count = 0
    for at, word in enumerate(words):
        mass, place = masses[at], places[word]
        if place >= 0:
            stays = min(mass, query[place])
            mass, left = mass - stays, query[place] - stays
            demand[place] = left if left > _NOTHING and not remove else 0.0
        if mass > _NOTHING and not (remove and place >= 0):
            supply[count], sources[count] = mass, word
            count += 1
    if remove:
        supply[:count] /= supply[:count].sum()
        demand /= demand.sum()
    return count


@compiled(fastmath=True)
def _dual_value(
    costs: np.ndarray,
    sources: np.ndarray,
    supply: np.ndarray,
    demand: np.ndarray,
    potentials: np.ndarray,
    scratch: np.ndarray,
) -> float:
    """Make the query's `potentials` feasible by two c-transforms, and return the bound."""
    width = len(demand)
    for i in range(width):
        scratch[i] = 4
        if not demand[i]:
            potentials[i] = _EXCLUDED
    total = 0.0
    last = len(sources) - 1
    # Four rows at a time, which are then fetched from memory together. The last may be repeated.
    for j in range(0, len(sources), 4):
        a, b = sources[j], sources[min(j + 1, last)]
        c, d = sources[min(j + 2, last)], sources[min(j + 3, last)]
        least_a = least_b = least_c = least_d = np.float32(4e4)
        for i in range(width):
            least_a = _lesser(least_a, costs[a, i] - potentials[i])
            least_b = _lesser(least_b, costs[b, i] - potentials[i])
            least_c = _lesser(least_c, costs[c, i] - potentials[i])
            least_d = _lesser(least_d, costs[d, i] - potentials[i])
        for i in range(width):
            first_two = _lesser(costs[a, i] - least_a, costs[b, i] - least_b)
            last_two = _lesser(costs[c, i] - least_c, costs[d, i] - least_d)
            scratch[i] = _lesser(scratch[i], _lesser(first_two, last_two))
        total += supply[j] * least_a
        total += supply[j + 1] * least_b if j + 1 <= last else 0.0
        total += supply[j + 2] * least_c if j + 2 <= last else 0.0
        total += supply[j + 3] * least_d if j + 3 <= last else 0.0
    for i in range(width):
        if demand[i]:
            potentials[i] = scratch[i]
            total += demand[i] * scratch[i]
    return total


@compiled(fastmath=True)
def _sinkhorn(
    costs: np.ndarray,
    sources: np.ndarray,
    supply: np.ndarray,
    demand: np.ndarray,
    potentials: np.ndarray,
    steps: int,
    temperature: float,
    kernel: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Improve the query's `potentials` by Sinkhorn steps on the reduced costs."""
    width = len(demand)
    scale, inflow = scratch[0], scratch[1]
    rate = np.float32(1 / (16 * temperature))
    for j, word in enumerate(sources):
        least = np.float32(4e4)
        for i in range(width):
            least = _lesser(least, costs[word, i] - potentials[i])
        for i in range(width):
            # (1 - x/16)^16 is near enough to exp(-x). The floor keeps clear of subnormal numbers.
            x = max(
                np.float32(1) - (costs[word, i] - potentials[i] - least) * rate, np.float32(0.2)
            )
            x *= x
            x *= x
            x *= x
            kernel[j, i] = x * x
    for i in range(width):
        scale[i] = demand[i] > 0
    for _ in range(steps):
        for i in range(width):
            inflow[i] = 1e-30
        for j in range(len(sources)):
            outflow = np.float32(1e-30)
            for i in range(width):
                outflow += kernel[j, i] * scale[i]
            factor = np.float32(supply[j]) / outflow
            for i in range(width):
                inflow[i] += kernel[j, i] * factor
        for i in range(width):
            if demand[i]:
                # Overshooting by half the step, in logarithms, converges in fewer steps.
                step = min(
                    max(np.float32(demand[i]) / (inflow[i] * scale[i]), np.float32(1e-2)),
                    np.float32(1e2),
                )
                scale[i] = min(
                    max(scale[i] * step * np.sqrt(step), np.float32(1e-8)), np.float32(1e8)
                )
    for i in range(width):
        if demand[i]:
            potentials[i] += temperature * np.log(scale[i])


@compiled(fastmath=True)
def _add_to_mean(usual: np.ndarray, potentials: np.ndarray, demand: np.ndarray) -> None:
    """`usual` has the mean potential of each query word, and how many it is the mean of."""
    # Potentials are fixed only up to a constant.
    offset = total = 0.0
    for i in range(len(demand)):
        offset += demand[i] * (potentials[i] - usual[0, i])
        total += demand[i]
    for i in range(len(demand)):
        if demand[i]:
            usual[1, i] += 1
            usual[0, i] += (potentials[i] - offset / total - usual[0, i]) / usual[1, i]


@compiled()
def next_candidates(
    query: np.ndarray,
    places: np.ndarray,
    references: tuple[np.ndarray, np.ndarray, np.ndarray],
    remove_shared: bool,
    costs: np.ndarray,
    bounds: np.ndarray,
    heap: np.ndarray,
    stages: np.ndarray,
    potentials: np.ndarray,
    usual: np.ndarray,
    kernel: np.ndarray,
    schedule: np.ndarray,
    best: np.ndarray,
) -> np.ndarray:
    """Refine the smallest bounds, and take off the heap those that only a solve can settle.

    `best` holds the k smallest distances so far, in order, padded with infinity. The result is
    empty once no reference on the heap can be among the k nearest.

    A query word that is costly to reach from one reference is so from most. So each reference
    starts from the `usual` potentials of those before it.
    """
    masses, words, pointers = references
    demand, supply = np.empty(len(query)), np.empty(len(kernel))
    sources = np.empty(len(kernel), np.uint32)
    scratch = np.empty((2, len(query)), np.float32)
    taken = np.empty(len(best), np.int64)
    size, count, scouts = len(heap), 0, 0 if usual[1].any() else _SCOUTS
    # Each one taken may displace one of the best, so those before it set the limit for the next.
    while size and count < len(best) and bounds[heap[0]] - MARGIN <= best[len(best) - 1 - count]:
        reference = heap[0]
        start, end = pointers[reference], pointers[reference + 1]
        stage = stages[reference]
        if stage == len(schedule) or (end - start) * len(query) < schedule[stage, 2]:
            taken[count] = reference
            count += 1
            size -= 1
            heap[0] = heap[size]
        else:
            stages[reference] += 1
            rows = _residual(
                query,
                places,
                masses[start:end],
                words[start:end],
                remove_shared,
                demand,
                supply,
                sources,
            )
            own, moved = potentials[reference], demand.sum()
            if rows and moved:
                if stage == 0:
                    own[:] = usual[0]
                else:
                    mean_cost = max(bounds[reference] / moved, 1e-3)
                    steps, temperature = int(schedule[stage, 0]), schedule[stage, 1] * mean_cost
                    _sinkhorn(
                        costs,
                        sources[:rows],
                        supply,
                        demand,
                        own,
                        steps,
                        temperature,
                        kernel,
                        scratch,
                    )
                value = _dual_value(costs, sources[:rows], supply, demand, own, scratch[0])
                if stage == 1:
                    _add_to_mean(usual, own, demand)
                if stage == 0 and scouts and (end - start) * len(query) >= schedule[-1, 2]:
                    # With its bound as it was, it stays on top of the heap.
                    scouts -= 1
                    continue
                bounds[reference] = max(bounds[reference], value)
        _sift_down(heap, bounds, 0, size)
    return taken[:count]


@compiled(fastmath={"reassoc", "contract"})
def problem(
    query: np.ndarray,
    query_vectors: np.ndarray,
    places: np.ndarray,
    masses: np.ndarray,
    words: np.ndarray,
    vectors: np.ndarray,
    remove_shared: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The supply, demand and exact costs, and the places in the query that have that demand."""
    demand, supply = np.empty(len(query)), np.empty(len(words))
    sources = np.empty(len(words), np.uint32)
    rows = _residual(query, places, masses, words, remove_shared, demand, supply, sources)
    sinks = np.flatnonzero(demand)
    costs = np.empty((rows, len(sinks)))
    source = np.empty(vectors.shape[1])
    for j in range(rows):
        for d in range(len(source)):
            source[d] = vectors[sources[j], d]
        for i, sink in enumerate(sinks):
            squares = 0.0
            for d in range(len(source)):
                squares += (source[d] - query_vectors[sink, d]) ** 2
            costs[j, i] = np.sqrt(squares)
    supply, demand = supply[:rows], demand[sinks]
    if costs.size:
        demand *= supply.sum() / demand.sum()
    return supply, demand, costs, sinks
