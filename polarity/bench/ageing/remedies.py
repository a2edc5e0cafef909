"""What can be done about ageing, each against a control that differs from it in age alone.

More rows help a model whatever their date, and so does a class balance like the test's. So a
remedy and its control learn from as many distinct texts of each class as each other.

Two such samples still give different models by luck, which no resample of the test rows shows. So
further pairs of samples are dealt with no regard to date, and their gaps widen every interval.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from polarity.bench.comparison import Comparison
from polarity.bench.document import Document, Finished, Remedy, RemedyName, ranked, ranking_score
from polarity.bench.predictions import answers_of, groups_of
from polarity.bench.splitting.splits import Protocol, Split
from polarity.bench.splitting.time_gap import distinct_rows, last_period, rows_in
from polarity.data.dataset import Dataset
from polarity.labels import positions
from polarity.model.targets import sample_per_class
from polarity.resources.background import WithNewer
from polarity.stats import significance
from polarity.stats.metrics import Metrics
from polarity.stats.periods import Period

_DEALS = 4


class Trial(NamedTuple):
    """A remedy with all its rows, and then at the size of its control."""

    whole: Document
    matched: Document
    control: Document


def compare_remedies(
    comparison: Comparison, data: Dataset, periods: list[Period]
) -> tuple[list[Remedy], int]:
    """On the last period: the first period's model, and three ways to bring it up to date.

    Also returns the number of texts in a control, which is 0 if the periods allow none.
    """
    runs = _Runs(comparison, data, periods)
    first, recent = runs.rows_of(periods[:1]), runs.rows_of(periods[-2:-1])
    earlier = runs.rows_of(periods[:-1])
    sizes = np.minimum(runs.distinct_sizes(first), runs.distinct_sizes(recent))
    # Periods that repeat each other's texts may have too few for two separate samples.
    sizes = np.minimum(sizes, runs.distinct_sizes(earlier) // 2)
    if np.count_nonzero(sizes) < 2:
        return [], 0

    stale, control = runs.trained_on(first), runs.trained_on(runs.sample(first, sizes))
    deals = [runs.dealt(earlier, sizes, turn) for turn in range(_DEALS)]
    trials: dict[RemedyName, Trial] = {}
    trials["all"] = Trial(runs.trained_on(earlier), deals[0][0], control)
    trials["recent"] = Trial(
        runs.trained_on(recent), runs.trained_on(runs.sample(recent, sizes)), control
    )
    if replace(comparison, only_taking="unlabelled").candidates():
        trials["unlabelled"] = _new_text(runs, first, runs.rows_of(periods[1:-1]))

    unchanged, tried = [], []
    for row in ranked(stale):
        unchanged.append(_no_remedy(stale, row))
        luck = _luck_of_training(deals, row["method"])
        for name, trial in trials.items():
            if remedy := _remedy(name, trial, row["method"], ranking_score(stale, row), luck):
                tried.append(remedy)
    corrected = significance.holm([remedy["p_value"] for remedy in tried])
    for remedy, p_value in zip(tried, corrected, strict=True):
        remedy["p_value"] = p_value
    return unchanged + tried, int(sizes.sum())


class _Runs:
    """Runs that test on the last period, and differ in which earlier rows they learn from."""

    def __init__(self, comparison: Comparison, data: Dataset, periods: list[Period]) -> None:
        running = {**comparison.running, "learning_curve": False}
        self.comparison = replace(
            comparison,
            against=None,
            examples=0,
            slices=False,
            by=(),
            behaviour=None,
            running=running,
        )
        self.data, self.protocol = data, last_period(data, periods)
        self.newer_name = " and ".join(period.name for period in periods[1:-1])
        self._done: dict[bytes, Document] = {}

    def rows_of(self, periods: list[Period]) -> np.ndarray:
        masks = [rows_in(self.protocol.data, period) for period in periods]
        return np.flatnonzero(np.any(masks, axis=0))

    def distinct(self, rows: np.ndarray) -> np.ndarray:
        return distinct_rows(self.protocol.data, self.protocol.corpus, rows)

    def distinct_sizes(self, rows: np.ndarray) -> np.ndarray:
        classes = len(self.protocol.data.classes)
        return np.bincount(self.protocol.y[self.distinct(rows)], minlength=classes)

    def sample(self, rows: np.ndarray, sizes: np.ndarray, turn: int = 0) -> np.ndarray:
        """So many distinct texts of each class."""
        rows = self.distinct(rows)
        y = self.protocol.y[rows]
        return rows[sample_per_class(y, sizes[: y.max() + 1], self.comparison.seed + turn)]

    def dealt(self, rows: np.ndarray, sizes: np.ndarray, turn: int) -> tuple[Document, Document]:
        """Runs on two samples that have no text in common."""
        rows = self.distinct(rows)
        one = self.sample(rows, sizes, turn)
        other = self.sample(np.setdiff1d(rows, one), sizes, turn)
        return self.trained_on(one), self.trained_on(other)

    def trained_on(self, rows: np.ndarray) -> Document:
        if rows.tobytes() not in self._done:
            self._done[rows.tobytes()] = self._run(self.comparison, rows)
        return self._done[rows.tobytes()]

    def with_text(self, rows: np.ndarray, unlabelled: np.ndarray, name: str) -> Document:
        """Of the methods that take unlabelled text, with these rows added to it."""
        usual = self.comparison.settings.get("unlabelled") or "auto"
        text = WithNewer(usual, name, self.protocol.data.take(unlabelled).texts)
        settings = {**self.comparison.settings, "unlabelled": text}
        comparison = replace(self.comparison, settings=settings, only_taking="unlabelled")
        return self._run(comparison, rows)

    def _run(self, comparison: Comparison, rows: np.ndarray) -> Document:
        def split() -> Protocol:
            return replace(self.protocol, splits=[Split(rows, self.protocol.tests)])

        return comparison.run(self.data, {}, split)


def _new_text(runs: _Runs, first: np.ndarray, newer: np.ndarray) -> Trial:
    """Its control adds as many old texts, which are taken out of the labelled rows of both."""
    random = np.random.default_rng(runs.comparison.seed)
    labelled = runs.sample(first, (runs.distinct_sizes(first) + 1) // 2)
    old = random.permutation(np.setdiff1d(runs.distinct(first), labelled))
    new = random.permutation(runs.distinct(newer))
    size = min(len(old), len(new))
    return Trial(
        runs.with_text(first, newer, runs.newer_name),
        runs.with_text(labelled, new[:size], f"a sample of {runs.newer_name}"),
        runs.with_text(labelled, old[:size], "a sample of the first period"),
    )


def _no_remedy(stale: Document, row: Finished) -> Remedy:
    return {
        "method": row["method"],
        "remedy": "none",
        "score": ranking_score(stale, row),
        "change": 0.0,
        "interval": [0.0, 0.0],
        "p_value": 1.0,
        "from_size": 0.0,
    }


def _luck_of_training(deals: list[tuple[Document, Document]], method: str) -> float:
    """The standard error of a gap between two models, beyond what the test rows account for."""
    excess = []
    for deal in deals:
        if rows := _finished_in(deal, method):
            gap, resampled = _gap(deal[0], *rows)
            excess.append(gap**2 - resampled.var())
    return float(np.sqrt(max(sum(excess), 0) / max(len(excess), 1)))


def _finished_in(documents: Sequence[Document], method: str) -> list[Finished]:
    """The method's result in each run, or none unless it finished in all."""
    rows = [row for document in documents for row in ranked(document) if row["method"] == method]
    return rows if len(rows) == len(documents) else []


def _gap(document: Document, first: Finished, second: Finished) -> tuple[float, np.ndarray]:
    """The first result's score less the second's, and that in each resample of the test rows."""
    classes, test = document["dataset"]["classes"], document["tests"][first["test"]]
    resampled = significance.bootstrap(
        Metrics(classes),
        document["protocol"]["ranked_by"],
        positions(test["labels"], classes),
        [answers_of(first, classes), answers_of(second, classes)],
        groups=groups_of(test),
    )
    gap = ranking_score(document, first) - ranking_score(document, second)
    return gap, resampled[0] - resampled[1]


def _remedy(
    name: RemedyName, trial: Trial, method: str, stale_score: float, luck: float
) -> Remedy | None:
    if not (rows := _finished_in(trial, method)):
        return None
    whole, matched, control = rows
    score = ranking_score(trial.whole, whole)
    change, gains = _gap(trial.control, matched, control)
    # So few deals tell the luck only roughly, which Student's t allows for.
    gains = gains + luck * np.random.default_rng(0).standard_t(_DEALS, len(gains))
    return {
        "method": method,
        "remedy": name,
        "score": score,
        "change": change,
        "interval": significance.central(gains),
        "p_value": significance.resampled_p_value(gains),
        "from_size": score - stale_score - change,
    }
