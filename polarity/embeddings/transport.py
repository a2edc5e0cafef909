"""The exact Word Mover's Distance (Kusner et al. 2015), solved by POT."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

_OPTIMAL = 1
# Network simplex needs a few pivots per word, so this is reached only if something is wrong.
MAX_PIVOTS = 100_000_000
# Distances are rounded so that equal ones compare equal, whatever order their sums took.
DECIMALS = 10


@cache
def _solver() -> Callable[..., Any]:
    # POT would otherwise import every array library that it finds.
    for backend in ("PYTORCH", "JAX", "CUPY", "TENSORFLOW"):
        os.environ.setdefault(f"POT_BACKEND_DISABLE_{backend}", "1")
    # `ot.emd2` spends ten times as long on checks as a short text takes to solve.
    from ot.lp.emd_wrap import emd_c

    return emd_c


def solve(supply: np.ndarray, demand: np.ndarray, costs: np.ndarray) -> tuple[float, np.ndarray]:
    """The least cost of moving `supply` (rows) onto `demand`, and the plan that has it."""
    if not costs.size:
        return 0.0, costs
    plan, cost, _, _, status = _solver()(supply, demand, costs, MAX_PIVOTS, 1)
    if status != _OPTIMAL:
        raise RuntimeError(f"the transport solver stopped short of the optimum (status {status})")
    return round(cost, DECIMALS), plan
