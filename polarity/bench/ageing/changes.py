"""How the methods of a matrix of periods age, with the change in class balance set apart."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from polarity.bench.document import Ageing, Document, Finished, ranked, ranking_score
from polarity.bench.predictions import answers_of, groups_of
from polarity.labels import positions
from polarity.stats import significance
from polarity.stats.metrics import Metrics
from polarity.stats.resampling import UNTESTED


class Cell(NamedTuple):
    """A method, and the positions of its training period and its test period."""

    method: str
    train: int
    test: int


class Estimate(NamedTuple):
    """A score or a change: as it is, at a fixed class balance, and that in each resample."""

    raw: float
    balanced: float
    resampled: np.ndarray

    def less(self, other: Estimate) -> Estimate:
        return Estimate(
            self.raw - other.raw, self.balanced - other.balanced, self.resampled - other.resampled
        )


def measure_ageing(reports: list[Document], periods: list[str]) -> list[Ageing]:
    """Each method's mean change over all pairs of a period and a later one, then their differences.

    Every test set of a model is scored at the class balance of that model's own period.
    """
    results = _results(reports, periods)
    methods = list(dict.fromkeys(cell.method for cell in results))
    class_sizes = _class_sizes(reports, periods)
    pairs = [pair for pair in combinations(range(len(periods)), 2) if pair[0] in class_sizes]
    if not methods or not pairs:
        return []

    scores: dict[Cell, Estimate] = {}
    for test in range(min(class_sizes), len(periods)):
        column = {}
        for cell, row in results.items():
            if cell.test == test and cell.train in class_sizes:
                column[cell] = row
        scores |= _column_scores(reports, column, class_sizes, seed=test)

    changes = {}
    for method in methods:
        steps = []
        for old, new in pairs:
            steps.append(scores[Cell(method, old, new)].less(scores[Cell(method, old, old)]))
        changes[method] = Estimate._make(np.mean(part, axis=0) for part in zip(*steps, strict=True))

    alone = [_tested(method, None, changes[method]) for method in methods]
    paired = [_tested(a, b, changes[a].less(changes[b])) for a, b in combinations(methods, 2)]
    return _corrected(alone) + _corrected(paired)


def _results(reports: list[Document], periods: list[str]) -> dict[Cell, Finished]:
    """The cells on and after the diagonal, of the methods that finished them all."""
    results = {}
    for train, report in enumerate(reports):
        for test in range(train, len(periods)):
            for row in ranked(report, periods[test]):
                results[Cell(row["method"], train, test)] = row

    complete = {cell.method for cell in results}
    for train, test in {cell[1:] for cell in results} | {(n, n) for n in range(len(periods))}:
        complete = {method for method in complete if Cell(method, train, test) in results}
    return {cell: row for cell, row in results.items() if cell.method in complete}


def _class_sizes(reports: list[Document], periods: list[str]) -> dict[int, np.ndarray]:
    """For each training period that shares two classes with all later ones, its class sizes."""
    class_sizes = {}
    for train, report in enumerate(reports[:-1]):
        classes = report["dataset"]["classes"]
        truths = [positions(report["tests"][name]["labels"], classes) for name in periods[train:]]
        sizes = significance.shared_class_sizes(Metrics(classes), *truths)
        if np.count_nonzero(sizes) >= 2:
            class_sizes[train] = sizes
    return class_sizes


def _column_scores(
    reports: list[Document],
    column: dict[Cell, Finished],
    class_sizes: dict[int, np.ndarray],
    seed: int,
) -> dict[Cell, Estimate]:
    """Results on different subsets of one period's rows, under the same resamples of its groups."""
    classes, metric = reports[0]["dataset"]["classes"], reports[0]["protocol"]["ranked_by"]
    tests = [reports[cell.train]["tests"][row["test"]] for cell, row in column.items()]
    rows = np.unique(np.concatenate([test["rows"] for test in tests]))

    truth, groups, systems = np.zeros(len(rows), np.intp), rows.copy(), []
    for test, row in zip(tests, column.values(), strict=True):
        places, answers = np.searchsorted(rows, test["rows"]), answers_of(row, classes)
        truth[places] = positions(test["labels"], classes)
        if "groups" in test:
            groups[places] = groups_of(test)
        systems.append(np.full((len(answers), len(rows)), UNTESTED))
        systems[-1][:, places] = answers

    scale = Metrics(classes), metric, truth
    sizes = np.array([class_sizes[cell.train] for cell in column])
    resampled = significance.bootstrap(*scale, systems, seed, groups, sizes)
    scores = {}
    for at, (cell, row) in enumerate(column.items()):
        balanced = significance.score(*scale, systems[at], sizes[at])
        scores[cell] = Estimate(ranking_score(reports[0], row), balanced, resampled[at])
    return scores


def _tested(method: str, against: str | None, change: Estimate) -> Ageing:
    return {
        "method": method,
        "against": against,
        "change": float(change.balanced),
        "interval": significance.central(change.resampled),
        "p_value": significance.resampled_p_value(change.resampled),
        "from_balance": float(change.raw - change.balanced),
    }


def _corrected(family: list[Ageing]) -> list[Ageing]:
    corrected = significance.holm([ageing["p_value"] for ageing in family])
    for ageing, p_value in zip(family, corrected, strict=True):
        ageing["p_value"] = p_value
    return family
