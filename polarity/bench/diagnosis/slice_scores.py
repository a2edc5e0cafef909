"""Each row's score on each slice, and where two rows differ by more than chance."""

from math import comb

import numpy as np

from polarity.bench.checks import tested_rows
from polarity.bench.diagnosis.slices import Slicing
from polarity.bench.document import (
    Document,
    Finished,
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


def add_slices(
    document: Document, plan: Plan, predictions: list[Predictions], slicing: Slicing
) -> None:
    scorer = _SliceScorer(document, plan, predictions)
    for test, rows in plan.protocol.tests.items():
        facts = document["tests"][test]
        groups, places = groups_of(facts), np.searchsorted(tested_rows(plan.protocol), rows)
        facts["slices"] = []
        for result in ranked(document, test):
            result["slices"] = []

        for part in slicing.slices:
            mask = part.mask[places]
            if mask.any():
                present = np.unique(plan.protocol.y[rows[mask]])
                facts["slices"].append(
                    SliceFacts(
                        name=part.name,
                        description=part.description,
                        rows=rows[mask].tolist(),
                        classes=[plan.protocol.data.classes[at] for at in present],
                    )
                )
                scorer.score(test, part.name, mask, groups[mask])
    document["slice_differences"] = scorer.beyond_chance()


class _SliceScorer:
    def __init__(self, document: Document, plan: Plan, predictions: list[Predictions]) -> None:
        self.document, self.protocol = document, plan.protocol
        self.metrics = Metrics(plan.protocol.data.classes, true_classes_only=True)
        self.metric = plan.ranked_by
        self.answers = {row.method: row.answers for row in predictions}
        self.differences: list[SliceDifference] = []
        self.comparisons = 0

    def score(self, test: str, name: str, mask: np.ndarray, groups: np.ndarray) -> None:
        """Add one slice's scores to the results of its test set, and test their differences."""
        results = ranked(self.document, test)
        truth = self.protocol.y[self.protocol.tests[test][mask]]
        # Texts of one class allow no false alarm, so F1 would only inflate the share that's right.
        by_share = self.metric != "mae" and (truth == truth[0]).all()
        scale = self.metrics, "accuracy" if by_share else self.metric, truth
        answers, scores = {}, {}
        for result in results:
            method = result["method"]
            answers[method] = self.answers[method][test][..., mask]
            scores[method] = significance.score(*scale, answers[method])
            interval = significance.interval(*scale, answers[method], groups, _ROUNDS, for_few=True)
            result["slices"].append(
                SliceScore(name=name, texts=len(truth), score=scores[method], interval=interval)
            )

        # The scores choose the pairs, so the correction counts all that they might have chosen.
        against = self.document["protocol"].get("against")
        self.comparisons += len(results) - 1 if against in scores else comb(len(results), 2)
        order = sorted(scores, key=scores.__getitem__, reverse=self.metric != "mae")
        for better, worse in _pairs(order, results, against):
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

    def beyond_chance(self) -> list[SliceDifference]:
        p_values = [each["p_value"] for each in self.differences]
        untested = [1.0] * (self.comparisons - len(p_values))
        corrected = significance.holm(p_values + untested)
        for difference, p_value in zip(self.differences, corrected, strict=False):
            difference["p_value"] = p_value
        return [each for each in self.differences if each["p_value"] < significance.ALPHA]


def _pairs(order: list[str], results: list[Finished], against: str | None) -> list[list[str]]:
    """Each method beside `against`, or else beside the slice's best. The better one is first.

    Without `against`, the best lexicon and the best trained method of the table are a pair too.
    """
    if not order:
        return []
    base = against if against is not None and against in order else order[0]
    pairs = [[base, method] for method in order if method != base]

    leaders: dict[str, str] = {}
    for result in results:
        leaders.setdefault(result["family"], result["method"])
    rivals = [leaders[family] for family in ("lexicon", "supervised") if family in leaders]
    if base != against and len(rivals) == 2 and base not in rivals:
        pairs.append(rivals)
    return [sorted(pair, key=order.index) for pair in pairs]
