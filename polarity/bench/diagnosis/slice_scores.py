"""Each row's score on each slice, and where two rows differ by more than chance."""

from collections import defaultdict
from math import comb

import numpy as np

from polarity.bench.checks import tested_rows
from polarity.bench.diagnosis.slices import Slice
from polarity.bench.document import (
    Document,
    SliceDifference,
    SliceFacts,
    SliceScore,
    ranked,
)
from polarity.bench.plan import Plan
from polarity.bench.predictions import Predictions, groups_of
from polarity.stats import significance
from polarity.stats.metrics import Metrics

# There are several intervals and tests for each one of the table, so each gets fewer resamples.
_ROUNDS = 300


class SliceScores:
    """They need only the answers, so they can be worked out while the table is scored."""

    def __init__(
        self,
        plan: Plan,
        predictions: list[Predictions],
        slices: list[Slice],
        against: str | None = None,
    ) -> None:
        self.protocol, self.metric, self.against = plan.protocol, plan.ranked_by, against
        self.metrics = Metrics(plan.protocol.data.classes, true_classes_only=True)
        self.facts: dict[str, list[SliceFacts]] = {test: [] for test in plan.protocol.tests}
        #: By test set and method.
        self.scores: defaultdict[tuple[str, str], list[SliceScore]] = defaultdict(list)
        self.differences: list[SliceDifference] = []
        self.comparisons = 0

        for test, rows in plan.protocol.tests.items():
            groups, methods = groups_of(plan.tests[test]), self._ranked(predictions, test)
            places = np.searchsorted(tested_rows(plan.protocol), rows)
            for part in slices:
                mask = part.mask[places]
                if mask.any():
                    self.facts[test].append(self._facts(part, rows[mask]))
                    self._score(test, methods, part.name, mask, groups[mask])

    def add_to(self, document: Document) -> None:
        for test, facts in self.facts.items():
            document["tests"][test]["slices"] = facts
            for result in ranked(document, test):
                result["slices"] = self.scores[test, result["method"]]
        document["slice_differences"] = self._beyond_chance()

    def _ranked(self, predictions: list[Predictions], test: str) -> list[Predictions]:
        """Those that finished, in the order of the table."""
        truth = self.protocol.y[self.protocol.tests[test]]
        scale = Metrics(self.protocol.data.classes), self.metric, truth
        return sorted(
            (row for row in predictions if row.stopped is None),
            key=lambda row: significance.score(*scale, row.answers[test]),
            reverse=self.metric != "mae",
        )

    def _facts(self, part: Slice, rows: np.ndarray) -> SliceFacts:
        classes = [self.protocol.data.classes[at] for at in np.unique(self.protocol.y[rows])]
        return SliceFacts(
            name=part.name, description=part.description, rows=rows.tolist(), classes=classes
        )

    def _score(
        self, test: str, methods: list[Predictions], name: str, mask: np.ndarray, groups: np.ndarray
    ) -> None:
        """Score the methods on one slice of a test set, and test their differences."""
        truth = self.protocol.y[self.protocol.tests[test][mask]]
        # Texts of one class allow no false alarm, so F1 would only inflate the share that's right.
        by_share = self.metric != "mae" and (truth == truth[0]).all()
        scale = self.metrics, "accuracy" if by_share else self.metric, truth
        answers, scores = {}, {}
        for row in methods:
            method = row.method
            answers[method] = row.answers[test][..., mask]
            scores[method] = significance.score(*scale, answers[method])
            interval = significance.interval(*scale, answers[method], groups, _ROUNDS, for_few=True)
            self.scores[test, method].append(
                SliceScore(name=name, texts=len(truth), score=scores[method], interval=interval)
            )

        # The scores choose the pairs, so the correction counts all that they might have chosen.
        self.comparisons += len(methods) - 1 if self.against in scores else comb(len(methods), 2)
        order = sorted(scores, key=scores.__getitem__, reverse=self.metric != "mae")
        for better, worse in _pairs(order, methods, self.against):
            pair = answers[better], answers[worse]
            difference = SliceDifference(
                test=test,
                slice=name,
                better=better,
                worse=worse,
                difference=abs(scores[better] - scores[worse]),
                p_value=significance.paired_p_value(*scale, *pair, groups, _ROUNDS),
            )
            self.differences.append(difference)

    def _beyond_chance(self) -> list[SliceDifference]:
        p_values = [each["p_value"] for each in self.differences]
        untested = [1.0] * (self.comparisons - len(p_values))
        corrected = significance.holm(p_values + untested)
        for difference, p_value in zip(self.differences, corrected, strict=False):
            difference["p_value"] = p_value
        return [each for each in self.differences if each["p_value"] < significance.ALPHA]


def _pairs(order: list[str], methods: list[Predictions], against: str | None) -> list[list[str]]:
    """Each method beside `against`, or else beside the slice's best. The better one is first.

    Without `against`, the best lexicon and the best trained method of the table are a pair too.
    """
    if not order:
        return []
    base = against if against is not None and against in order else order[0]
    pairs = [[base, method] for method in order if method != base]

    leaders: dict[str, str] = {}
    for row in methods:
        leaders.setdefault(row.family, row.method)
    rivals = [leaders[family] for family in ("lexicon", "supervised") if family in leaders]
    if base != against and len(rivals) == 2 and base not in rivals:
        pairs.append(rivals)
    return [sorted(pair, key=order.index) for pair in pairs]
