"""A genetic search for the vector dimensions worth keeping (García Chávez 2018)."""

from collections.abc import Callable

import numpy as np

_POPULATION = 10
_KEPT_AT_FIRST = 0.7


def evolve(size: int, fitness: Callable[[np.ndarray], float], budget: int, seed: int) -> np.ndarray:
    """The fittest mask found in `budget` evaluations. Keeping everything is the first one tried."""
    random = np.random.default_rng(seed)
    population: list[tuple[float, np.ndarray]] = []
    for trial in range(budget):
        if trial < _POPULATION:
            mask = random.random(size) < (_KEPT_AT_FIRST if trial else 1)
        else:
            # The population is sorted, so the smaller of two draws wins a tournament.
            mother, father = (
                population[random.integers(_POPULATION, size=2).min()][1] for _ in "mf"
            )
            mask = np.where(random.random(size) < 0.5, mother, father) ^ (
                random.random(size) < 2 / size
            )
        mask[random.integers(size)] |= not mask.any()
        population.append((fitness(mask), mask))
        population.sort(key=lambda member: -member[0])
        del population[_POPULATION:]
    return population[0][1]
