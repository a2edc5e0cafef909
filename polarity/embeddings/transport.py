"""The exact Word Mover's Distance (Kusner et al. 2015), solved by POT."""

import os
from functools import cache
from typing import Any

import numpy as np

_OPTIMAL = 1
# Network simplex needs a few pivots per word, so this is reached only if something is wrong.
MAX_PIVOTS = 100_000_000
# Distances are rounded so that equal ones compare equal, whatever order their sums took.
DECIMALS = 10
#: From this many costs on, `solve_from` is the quicker.
LARGE = 5000
_FIRST_ARCS_PER_WORD = 4
# A reduced cost must be further below zero than rounding can bring it.
_ROUNDING = 1e-12


@cache
def _solvers() -> Any:
    # POT would otherwise import every array library that it finds.
    for backend in ("PYTORCH", "JAX", "CUPY", "TENSORFLOW"):
        os.environ.setdefault(f"POT_BACKEND_DISABLE_{backend}", "1")
    # `ot.emd2` spends ten times as long on checks as a short text takes to solve.
    from ot.lp import emd_wrap

    return emd_wrap


def solve(supply: np.ndarray, demand: np.ndarray, costs: np.ndarray) -> tuple[float, np.ndarray]:
    """The least cost of moving `supply` (rows) onto `demand`, and the plan that has it."""
    if not costs.size:
        return 0.0, costs
    plan, cost, _, _, status = _solvers().emd_c(supply, demand, costs, MAX_PIVOTS, 1)
    _require_optimum(status)
    return round(cost, DECIMALS), plan


def solve_from(
    supply: np.ndarray, demand: np.ndarray, costs: np.ndarray, potentials: np.ndarray
) -> float:
    """The same least cost, by column generation from a guess at the columns' potentials.

    It solves over the arcs that look cheapest, and adds others until none could lower the cost.
    A poor guess costs only time.
    """
    reduced = costs - potentials
    reduced -= reduced.min(axis=1, keepdims=True)
    wanted = min(_FIRST_ARCS_PER_WORD * sum(costs.shape), costs.size - 1)
    cheap = np.partition(reduced, wanted, axis=None)[wanted]
    is_open = reduced <= cheap
    is_open[_north_west_corner(supply, demand)] = True

    while True:
        rows, columns = np.divmod(np.flatnonzero(is_open), len(demand))
        arcs = rows.astype(np.uint64), columns.astype(np.uint64), reduced[rows, columns]
        sources, sinks, flows, _, row_duals, column_duals, status = _solvers().emd_c_sparse(
            supply, demand, *arcs, MAX_PIVOTS
        )
        _require_optimum(status)
        slack = reduced - column_duals
        slack -= row_duals[:, None]
        if is_open[slack < -_ROUNDING].all():
            return round(float(flows @ costs[sources, sinks]), DECIMALS)
        # Arcs that nearly gain would otherwise each need a round of their own.
        is_open |= slack < cheap / 3


def _north_west_corner(supply: np.ndarray, demand: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The arcs of a plan that fills the columns in order. Any set that has them is feasible."""
    row_ends, column_ends = supply[:-1].cumsum(), demand[:-1].cumsum()
    starts = np.concatenate([[0], row_ends, column_ends])
    return row_ends.searchsorted(starts, "right"), column_ends.searchsorted(starts, "right")


def _require_optimum(status: int) -> None:
    if status != _OPTIMAL:
        raise RuntimeError(f"the transport solver stopped short of the optimum (status {status})")
