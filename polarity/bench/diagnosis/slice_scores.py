"""Each row's score on each slice, and where two rows differ by more than chance."""

from math import comb

import numpy as np

from polarity.bench.diagnosis.slices import Slicing
from polarity.bench.document import Document, Finished, SliceDifference, ranked
from polarity.bench.plan import Plan
from polarity.bench.predictions import Predictions, groups_of
from polarity.stats import significance
from polarity.stats.metrics import Metrics


def add_slices(
    document: Document, plan: Plan, predictions: list[Predictions], slicing: Slicing
) -> None:
    scale = Metrics(plan.protocol.data.classes), plan.ranked_by
    against = document["protocol"].get("against")
    answered = {row.method: row.answers for row in predictions}
    differences: list[SliceDifference] = []
    comparisons = 0

    for test, rows in plan.protocol.tests.items():
        results, facts = ranked(document, test), document["tests"][test]
        groups = groups_of(facts)
        facts["slices"] = []
        for result in results:
            result["slices"] = []

        for part in slicing.slices:
            mask = part.mask[rows]
            if not mask.any():
                continue
            members = rows[mask]
            facts["slices"].append(
                {"name": part.name, "description": part.description, "rows": members.tolist()}
            )
            truth, answers, scores = plan.protocol.y[members], {}, {}
            for result in results:
                method = result["method"]
                answers[method] = answered[method][test][..., mask]
                scores[method] = significance.score(*scale, truth, answers[method])
                interval = significance.interval(*scale, truth, answers[method], groups[mask])
                result["slices"].append(
                    {
                        "name": part.name,
                        "texts": len(members),
                        "score": scores[method],
                        "interval": interval,
                    }
                )

            # The scores choose the pairs, so the correction counts all that they might have chosen.
            comparisons += len(results) - 1 if against in scores else comb(len(results), 2)
            order = sorted(scores, key=scores.__getitem__, reverse=plan.ranked_by != "mae")
            for better, worse in _pairs(order, results, against):
                pair = answers[better], answers[worse]
                differences.append(
                    {
                        "test": test,
                        "slice": part.name,
                        "better": better,
                        "worse": worse,
                        "difference": abs(scores[better] - scores[worse]),
                        "p_value": significance.paired_p_value(*scale, truth, *pair, groups[mask]),
                    }
                )

    document["slice_differences"] = _beyond_chance(differences, comparisons)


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


def _beyond_chance(differences: list[SliceDifference], comparisons: int) -> list[SliceDifference]:
    p_values = np.ones(comparisons)
    p_values[: len(differences)] = [each["p_value"] for each in differences]
    for difference, p_value in zip(differences, significance.holm(p_values.tolist()), strict=False):
        difference["p_value"] = p_value
    return [each for each in differences if each["p_value"] < significance.ALPHA]
