"""From a plan and its predictions to the results document."""

import time
from collections import Counter
from math import ceil
from typing import Any, cast

import numpy as np

from polarity.bench.document import (
    FORMAT,
    CurvePoint,
    Document,
    Finished,
    Result,
    Stopped,
    Usage,
    finished,
    ranked,
)
from polarity.bench.plan import Plan
from polarity.bench.predictions import Predictions, Run, answers_of, groups_of
from polarity.stats import scores, significance
from polarity.stats.metrics import Metrics, full_confusion

_DIGITS = 6
_UNMEASURED = Usage(
    coverage=None, fit_seconds=None, predict_seconds=None, documents_per_second=None
)


def score(plan: Plan, run: Run, started: float, against: str | None = None) -> Document:
    """`started` is the `time.perf_counter()` at which the comparison began.

    The document gives each row's difference from `against`.
    """
    protocol, scorer = plan.protocol, _Scorer(plan)
    results = scorer.results(run.predictions)
    document: Document = {
        "format": FORMAT,
        "dataset": plan.dataset,
        "protocol": {
            "description": protocol.description,
            "task": plan.task,
            "ranked_by": plan.ranked_by,
            "splits": len(protocol.splits),
            "training_documents": protocol.training_documents,
            "same_period": protocol.same_period,
            "stratified_folds": protocol.stratified_folds,
        },
        "checks": plan.checks,
        "shared_seconds": {"encoding": plan.encoding_seconds, **run.shared_seconds},
        "word2vec_seconds": run.word2vec_seconds,
        "seconds": time.perf_counter() - started,
        "signature": {
            "data": protocol.data.digest,
            "splits": protocol.digest,
            "seed": plan.seed,
            "versions": run.versions,
        },
        "results": results,
        "tests": plan.tests,
        "learning_curve": [] if run.curve is None else scorer.learning_curve(run.curve, results),
        "disagreements": None,
        "distances": run.distances,
        "omitted": [],
    }
    if against is not None:
        document["protocol"]["against"] = against
        for test in protocol.tests:
            scorer.add_differences(ranked(document, test), against)
    return document


class _Scorer:
    def __init__(self, plan: Plan) -> None:
        self.protocol, self.ranked_by = plan.protocol, plan.ranked_by
        self.tests = plan.tests
        self.classes = plan.protocol.data.classes
        self.metrics = Metrics(self.classes)
        self.measured = ["accuracy", "balanced_accuracy", "macro_f1"]
        self.measured += ["f1_pn"] * (self.metrics.signs is not None)
        self.measured += ["mae", "macro_mae"] * (plan.task == "rating")

    def results(self, predictions: list[Predictions]) -> list[Result]:
        """Each test set's rows, best first, then those that did not finish."""
        rows: list[Result] = []
        for test in self.protocol.tests:
            found = [self._row(each, test) for each in predictions]
            ordered = sorted(finished(found), key=lambda row: -self._merit(row))
            self._compare_with_best(ordered)
            rows += [*ordered, *(row for row in found if row["status"] != "ok")]
        if self.protocol.same_period:
            self._add_changes(finished(rows))
        return rows

    def learning_curve(
        self, curve: list[tuple[int, Predictions]], results: list[Result]
    ) -> list[CurvePoint]:
        """Each trained method's score at each number of labels, the full training set included."""
        sized = [
            (size, self._row(each, test)) for size, each in curve for test in self.protocol.tests
        ]
        full = self.protocol.training_documents
        sized += [(full, row) for row in results if row["family"] == "supervised"]
        return [
            {"method": r["method"], "test": r["test"], "labels": size, "score": self._score(r)}
            for size, r in sorted(sized, key=lambda pair: pair[0])
            if r["status"] == "ok"
        ]

    def _row(self, given: Predictions, test: str) -> Result:
        if given.stopped is not None:
            status, reason = given.stopped
            return Stopped(
                method=given.method,
                family=given.family,
                test=test,
                status=status,
                reason=reason,
                nested=given.nested,
            )
        rows, answers = self.protocol.tests[test], np.atleast_2d(given.answers[test])
        truth, metrics = self.protocol.y[rows], self.metrics
        groups = groups_of(self.tests[test])
        table, right = full_confusion(truth, answers[0], len(self.classes)), truth == answers[0]
        folds = [np.searchsorted(rows, part) for part, _ in self.protocol.parts(test)]
        by_seed = {n: significance.seed_scores(metrics, n, truth, answers) for n in self.measured}
        means: Any = {"f1_pn": None} | {name: float(each.mean()) for name, each in by_seed.items()}
        labels = [*self.classes, None]
        first, *further = ([labels[at] for at in seed] for seed in answers.tolist())
        row: Finished = {
            "method": given.method,
            "family": given.family,
            "test": test,
            "status": "ok",
            **means,  # type: ignore[typeddict-item]
            "accuracy_interval": significance.interval(metrics, "accuracy", truth, answers, groups),
            "interval": significance.interval(metrics, self.ranked_by, truth, answers, groups),
            "outside_labels": given.outside_labels,
            **given.usage.get(test, _UNMEASURED),
            "remarks": list(given.remarks),
            "learned_from": list(given.learned_from),
            "sweep": given.sweep,
            "resumed": given.resumed,
            "parameters": plain(given.parameters),
            "weighting": plain(given.weighting),
            "per_class": metrics.per_class(table),
            "confusion": table[:, :-1].tolist(),
            "fold_accuracy": [float(right[fold].mean()) for fold in folds],
            "predictions": first,
            # These two hold for the best row. The others get theirs once the rows are ranked.
            "p_value": 1.0,
            "tied_with_best": True,
            "nested": given.nested,
        }
        seen = np.isin(rows, given.seen_rows)
        if seen.any():
            row["seen_texts"] = int(seen.sum())
        fresh = ~seen & ~np.isin(rows, self.tests[test]["overlapping_rows"])
        if fresh.any() and not fresh.all():
            row["score_without_overlap"] = significance.score(
                metrics, self.ranked_by, truth[fresh], answers[:, fresh]
            )
        if further:
            row["deviation"] = {name: float(each.std(ddof=1)) for name, each in by_seed.items()}
            row["further_predictions"] = further
        if declined := np.count_nonzero(answers == len(self.classes)):
            row["declined"] = ceil(declined / len(answers))
        if test in given.class_scores:
            _add_scores(row, truth, given.class_scores[test], given.probabilistic)
        if given.read_from:
            row["read_from"] = given.read_from
        if given.chosen:
            row["chosen"], row["choice"] = given.chosen, _choice(given.chosen)
            row["remarks"].insert(0, row["choice"])
        return row

    def _score(self, row: Finished) -> float:
        return cast(float, row[self.ranked_by])

    def _merit(self, row: Finished) -> float:
        return -self._score(row) if self.ranked_by == "mae" else self._score(row)

    def _truth(self, row: Finished) -> np.ndarray:
        return self.protocol.y[self.protocol.tests[row["test"]]]

    def _compare_with_best(self, rows: list[Finished]) -> None:
        """The best is the first row that had only the training labels, if there is one."""
        rivals = [row for row in rows if not row["outside_labels"]] or rows
        others = [row for row in rows if row is not rivals[0]]
        for row, p_value in zip(others, self._p_values(others, rivals[:1]), strict=True):
            competes = row["outside_labels"] == rivals[0]["outside_labels"]
            row["p_value"] = p_value
            row["tied_with_best"] = competes and p_value >= significance.ALPHA

    def add_differences(self, rows: list[Finished], against: str) -> None:
        """To the rows of one test set. They get none if that method did not finish."""
        base = [row for row in rows if row["method"] == against]
        others = [row for row in rows if row["method"] != against] if base else []
        for row, p_value in zip(others, self._p_values(others, base), strict=True):
            row["difference"] = self._score(row) - self._score(base[0])
            row["difference_interval"] = significance.difference_interval(*self._pair(row, base[0]))
            row["difference_p_value"] = p_value

    def _p_values(self, rows: list[Finished], base: list[Finished]) -> list[float]:
        raw = [significance.paired_p_value(*self._pair(base[0], row)) for row in rows]
        return significance.holm(raw)

    def _pair(self, first: Finished, second: Finished) -> tuple[Any, ...]:
        answers = (answers_of(row, self.classes) for row in (first, second))
        groups = groups_of(self.tests[first["test"]])
        return self.metrics, self.ranked_by, self._truth(first), *answers, groups

    def _sample(self, row: Finished) -> significance.Sample:
        groups = groups_of(self.tests[row["test"]])
        return significance.Sample(self._truth(row), answers_of(row, self.classes), groups)

    def _add_changes(self, rows: list[Finished]) -> None:
        scale = self.metrics, self.ranked_by
        before = {row["method"]: row for row in rows if row["test"] == self.protocol.same_period}
        for row in rows:
            old = before[row["method"]]
            if old is row:
                continue
            then, now = self._sample(old), self._sample(row)
            row["change"] = self._score(row) - self._score(old)
            row["change_interval"] = significance.change_interval(*scale, then, now)

            sizes = significance.shared_class_sizes(self.metrics, then.truth, now.truth)
            if np.count_nonzero(sizes) < 2:
                continue
            old_score = significance.score(*scale, then.truth, then.answers, sizes)
            resampled = significance.resampled_changes(*scale, then, now, sizes)
            row["ageing"] = significance.score(*scale, now.truth, now.answers, sizes) - old_score
            row["ageing_interval"] = significance.central(resampled)
            row["ageing_p_value"] = significance.resampled_p_value(resampled)
            row["change_from_balance"] = row["change"] - row["ageing"]

        tested = [row for row in rows if "ageing" in row]
        corrected = significance.holm([row["ageing_p_value"] for row in tested])
        for row, p_value in zip(tested, corrected, strict=True):
            row["ageing_p_value"] = p_value


def _choice(chosen: list[str]) -> str:
    """The remark on what tuning chose."""
    counts = Counter(chosen).most_common()
    parts = [f"{settings} in {n} of {len(chosen)} fits" for settings, n in counts]
    return f"chose {' and '.join(parts) if len(counts) > 1 else chosen[0]}"


def _add_scores(row: Finished, truth: np.ndarray, seeds: np.ndarray, probabilistic: bool) -> None:
    """The first seed's scores for each text, and the mean over the seeds of what they show."""
    seeds = seeds.reshape(-1, *seeds.shape[-2:])
    leads = [_rounded(scores.leads(class_scores, probabilistic)) for class_scores in seeds]
    row["scores"] = _listed(leads[0][:, 1] if seeds.shape[-1] == 2 else leads[0])
    areas = [area for lead in leads if (area := scores.auc(truth, lead)) is not None]
    if areas:
        row["auc"] = float(np.mean(areas))
    if not probabilistic:
        return

    probabilities = np.exp(seeds).round(_DIGITS)
    row["probabilities"] = _listed(probabilities[0])
    errors = [scores.calibration_error(truth, seed) for seed in probabilities]
    if None not in errors:
        row["calibration_error"] = float(np.mean(np.array(errors)))


def _rounded(values: np.ndarray) -> np.ndarray:
    """Short enough for a results file, on whatever scale the scores are."""
    sizes = np.abs(values[np.abs(values) > 0])
    leading_zeros = -int(np.log10(np.median(sizes))) if len(sizes) else 0
    return values.round(_DIGITS + int(np.clip(leading_zeros, 0, 100)))


def _listed(values: np.ndarray) -> list[Any]:
    """With None for each text that has no scores."""
    rows = values.tolist()
    for text in np.flatnonzero(np.isnan(values.reshape(len(values), -1)).any(axis=1)):
        rows[text] = None
    return rows


def plain(value: Any) -> Any:
    """A value as JSON can hold it."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, dict) and len(value) <= 100:
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    simple = value is None or isinstance(value, bool | int | str)
    return (
        value if simple or (isinstance(value, float) and np.isfinite(value)) else f"{value!s:.200}"
    )
