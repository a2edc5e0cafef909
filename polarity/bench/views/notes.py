"""The sentences that go with a report's tables."""

from collections.abc import Sequence
from math import sqrt
from typing import Any

from polarity.bench.document import (
    MACRO_METRICS,
    TUNED,
    Document,
    Finished,
    Metric,
    Result,
    TestFacts,
    curve_points,
    finished,
    ranked,
    ranking_score,
)
from polarity.stats import ALPHA

METRIC_NAMES: dict[Metric, str] = {
    "accuracy": "accuracy",
    "macro_f1": "macro F1",
    "f1_pn": "F1-PN",
    "balanced_accuracy": "macro recall",
    "mae": "mean absolute error",
}
_SLIGHT_OVERLAP = 0.01
_SKEWED = 2
TIE_MARK = "*"


def tie_mark(format: str) -> str:
    return "bold" if format == "latex" else TIE_MARK


def tie_note(format: str) -> str:
    return (
        f"{tie_mark(format).capitalize()} marks the best, and those that a paired test cannot tell "
        "from it (5%, Holm-corrected)."
    )


def written(metric: str, score: float) -> str:
    return f"{score:.3f}" if metric.endswith("mae") else f"{100 * score:.1f}"


def mean_and_deviation(metric: str, row: Any) -> str:
    """A row's value of a metric, and how it varies over the seeds if there were several."""
    if row[metric] is None:
        return ""
    spread = f" ± {written(metric, row['deviation'][metric])}" if "deviation" in row else ""
    return written(metric, row[metric]) + spread


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def written_score(document: Document, score: float) -> str:
    """A value of the ranking metric."""
    return written(document["protocol"]["ranked_by"], score)


def signed(document: Document, change: float) -> str:
    return ("-" if change < 0 else "+") + written_score(document, abs(change))


def family(row: Finished) -> str:
    return "borrowing" if row["outside_labels"] and row["family"] == "supervised" else row["family"]


def heading(document: Document) -> str:
    data, protocol = document["dataset"], document["protocol"]
    credit = f" ({data['citation']})" if data["citation"] else ""
    sizes = f"{data['documents']:,} texts, {len(data['classes'])} classes"
    return f"{data['name']}{credit}: {sizes}; {protocol['description']}"


def what_was_read(document: Document, title: str = "Data") -> list[str]:
    """The columns of the data, and those of any outside predictions."""
    lines = []
    if document["dataset"]["read"]:
        lines.append(f"{title}: {'; '.join(document['dataset']['read'])}.")
    for row in ranked(document):
        if "read_from" in row:
            lines.append(f"{row['method']}: read {row['read_from']}.")
    return lines


def limits(row: Finished) -> list[str]:
    """A row's remarks, without the one on what tuning chose."""
    return [remark for remark in row["remarks"] if remark != row.get("choice")]


def choices(rows: list[Finished]) -> list[str]:
    return [f"{row['method']} {row['choice']}." for row in rows if "choice" in row]


def declined(document: Document, test: str) -> list[str]:
    texts = document["tests"][test]["documents"]
    return [
        f"{row['method']} declined {row['declined']:,} of {texts:,} texts, which count as wrong."
        for row in ranked(document, test)
        if "declined" in row
    ]


def from_scores(rows: list[Finished]) -> list[str]:
    """For a table that has no room for these as columns."""
    areas, errors = [], []
    for row in rows:
        if "auc" in row:
            areas.append(f"{row['method']} {written('auc', row['auc'])}")
        if "calibration_error" in row:
            errors.append(f"{row['method']} {written('error', row['calibration_error'])}")
    titled = {"AUC": areas, "Calibration error": errors}
    return [f"{title}: {', '.join(parts)}." for title, parts in titled.items() if parts]


def test_heading(document: Document, test: str) -> str:
    same = " (the training period)" if test == document["protocol"]["same_period"] else ""
    return f"Test: {test}{same}, {document['tests'][test]['documents']:,} texts"


def test_notes(document: Document, test: str, format: str = "plain") -> list[str]:
    """What to know about one test set."""
    facts, notes = document["tests"][test], overlap(document, test)
    rows = ranked(document, test)
    if explained := [row for row in rows if "change_from_balance" in row]:
        parts = (f"{r['method']} {signed(document, r['change_from_balance'])}" for r in explained)
        notes.append(f"Of each change, the shift in class balance explains: {', '.join(parts)}.")
    notes += _ageing(document, rows) + _few_groups(facts) + _skewed(document, facts)
    notes += [*declined(document, test), *choices(rows)]
    if backwards := [row["method"] for row in rows if "declined" not in row and _is_backwards(row)]:
        notes.append(f"{', '.join(backwards)}: well below chance. The labels may be reversed.")
    if "unseen_words" in facts:
        shifts = zip(document["dataset"]["classes"], facts["class_shift"], strict=True)
        moved = ", ".join(f"{label} {100 * shift:+.1f}" for label, shift in shifts)
        notes.append(
            f"Unseen words: {facts['unseen_words']:.1%}. Class balance against training: {moved}."
        )
        for title, words in (
            ("Rising", facts["rising_words"]),
            ("Falling", facts["falling_words"]),
        ):
            # pdfLaTeX stops at most scripts but the Latin one.
            if words and format != "latex":
                notes.append(f"{title} words: {', '.join(words)}.")
    return notes + _learning_curve(document, test)


def _ageing(document: Document, rows: list[Finished]) -> list[str]:
    """The verdict of a time gap, which rests on the change that class balance does not explain."""
    measured = [row for row in rows if "ageing" in row]
    if not measured:
        return []
    sign = -1 if document["protocol"]["ranked_by"] == "mae" else 1
    aged = []
    for row in measured:
        if row["ageing_p_value"] < ALPHA and sign * row["ageing"] < 0:
            aged.append(row["method"])
    if not aged:
        return ["With class balance set apart, no method has aged by more than chance."]
    return [f"With class balance set apart, these have aged: {', '.join(aged)}."]


def _few_groups(facts: TestFacts) -> list[str]:
    groups = len(set(facts.get("groups", facts["rows"])))
    if groups > (1 - _SLIGHT_OVERLAP) * facts["documents"]:
        return []
    return [
        f"The {facts['documents']:,} test texts form {groups:,} groups of near-copies. "
        "Intervals and tests take each group as one observation."
    ]


def _skewed(document: Document, facts: TestFacts) -> list[str]:
    """The training rows choose the metric, so a test set's own balance is only pointed out."""
    if document["protocol"]["ranked_by"] != "accuracy" or document["checks"]["imbalanced"]:
        return []
    shares = [share for share in facts["class_shares"] if share]
    if max(shares) <= _SKEWED * min(shares):
        return []
    return [
        f"Unlike the training rows, {max(shares):.0%} of these texts are of one class, "
        "so read macro F1 beside accuracy."
    ]


def _is_backwards(row: Finished) -> bool:
    """Whether its macro recall is below chance by a fifth, and by three standard errors."""
    sizes = [size for size in map(sum, row["confusion"]) if size]
    error = sqrt(sum(0.25 / size for size in sizes)) / len(sizes)
    return len(sizes) > 1 and 1 / len(sizes) - row["balanced_accuracy"] > max(
        3 * error, 0.2 / len(sizes)
    )


def ranking_rule(document: Document, format: str = "plain") -> str:
    metric, why = document["protocol"]["ranked_by"], ""
    if metric == "macro_f1" and document["checks"]["imbalanced"]:
        why = f", as the largest class is {document['checks']['imbalance']:.1f} times the smallest"
    rule = f"Ranked by {METRIC_NAMES[metric]}{why}. {tie_note(format)}"
    rows = finished(document["results"])
    if against := document["protocol"].get("against"):
        rule += f" Differences are from {against}, with Holm-corrected p-values."
    return " ".join([rule, *repeats(document), *outside_labels(rows, format)])


def repeats(document: Document) -> list[str]:
    """How the methods were tuned, and over how many seeds they were run."""
    protocol, found = document["protocol"], []
    if "tuned_on" in protocol:
        found.append(f"Settings were chosen on {protocol['tuned_on']}.")
    found += _untuned(document)
    if "seeds" in protocol:
        found.append(f"Scores are the mean ± the standard deviation of {protocol['seeds']} seeds.")
    return found


def outside_labels(rows: list[Finished], format: str) -> list[str]:
    apart = [row for row in rows if row["outside_labels"]]
    names = ", ".join(dict.fromkeys(row["method"] for row in apart))
    competes = any(row["tied_with_best"] for row in apart)
    ending = "" if competes else f", and so not in the running for {tie_mark(format)}"
    return [f"Trained on outside labels{ending}: {names}."] if apart else []


def general_notes(document: Document) -> list[str]:
    """Data checks, outside text, shared work and the signature."""
    rows = finished(document["results"])
    notes = [*weighting(document), _data_checks(document), *sweeps(rows), *outside_text(rows)]
    if resumed := dict.fromkeys(row["method"] for row in rows if row["resumed"]):
        notes.append(f"Resumed from an earlier run: {', '.join(resumed)}.")
    shared = ", ".join(
        f"{name} {seconds:.1f} s" for name, seconds in document["shared_seconds"].items()
    )
    work = f"Shared work, not in the fit times: {shared}."
    if document["word2vec_seconds"]:
        work += f" Training word2vec took {document['word2vec_seconds']:.0f} s; it is cached."
    return [*notes, work, signature(document)]


def overlap(document: Document, test: str) -> list[str]:
    facts = document["tests"][test]
    near = facts.get("near_copies", 0)
    more = [f"Near-copies of training texts: {_share(near)}."] if near > facts["overlap"] else []
    return _copies(document, test) + more + _seen_elsewhere(document, test)


def _seen_elsewhere(document: Document, test: str) -> list[str]:
    return [
        f"{row['method']} has learnt {row['seen_texts']:,} of the test texts from outside labels. "
        f"Without any overlap it scores {written_score(document, row['score_without_overlap'])}."
        for row in ranked(document, test)
        if "seen_texts" in row and "score_without_overlap" in row
    ]


def _share(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%") if share >= 0.001 else "under 0.1%"


def _copies(document: Document, test: str) -> list[str]:
    facts = document["tests"][test]
    share, count = facts["overlap"], round(facts["overlap"] * facts["documents"])
    if not share:
        return []
    note = f"Overlap: {_share(share)} of the test texts ({count:,}) are also training texts."
    rest = [row for row in ranked(document, test) if "score_without_overlap" in row]
    scores = (f"{r['method']} {written_score(document, r['score_without_overlap'])}" for r in rest)
    if rest and share < _SLIGHT_OVERLAP:
        most = max(abs(r["score_without_overlap"] - ranking_score(document, r)) for r in rest)
        return [f"{note} Without them, scores move by {written_score(document, most)} at most."]
    return [f"{note} Without them: {', '.join(scores)}." if rest else note]


def sweeps(rows: Sequence[Result]) -> list[str]:
    if not any(row.get("sweep") for row in finished(rows)):
        return []
    nested = any(row["nested"] for row in rows)
    return [
        "Picking the best row of a sweep is optimistic, since the test rows chose it. "
        f"{'The nested row' if nested else '--nested adds a row that'} chooses inside the "
        "training rows."
    ]


def outside_text(rows: list[Finished]) -> list[str]:
    users: dict[str, dict[str, None]] = {}
    for row in rows:
        for origin in row["learned_from"]:
            users.setdefault(origin, {})[row["method"].partition(":")[0]] = None
    return [f"{', '.join(methods)}: uses {origin}." for origin, methods in users.items()]


def signature(document: Document) -> str:
    found = document["signature"]
    return (
        f"Signature: data {found['data'][:12]}, splits {found['splits'][:12]}, "
        f"seed {found['seed']}, polarity {found['versions']['polarity']}."
    )


def weighting(document: Document) -> list[str]:
    """How each trained method weighted its classes, where that can change its score."""
    macro = document["protocol"]["ranked_by"] in MACRO_METRICS
    if not macro and not document["checks"]["imbalanced"]:
        return []
    methods: dict[str, dict[str, None]] = {}
    for row in _trained_here(document):
        if "weighting" in row:
            methods.setdefault(weighting_words(row["weighting"]), {})[row["method"]] = None
    return [f"{', '.join(names)}: classes are {words}." for words, names in methods.items()]


def weighting_words(settings: dict[str, Any] | None) -> str:
    if settings is None:
        return "not weighted, for want of a balance or class_weight setting"
    if not settings:
        return "not weighted"
    if all(value is True or value in ("weight", "balanced") for value in settings.values()):
        return "weighted"
    if list(settings.values()) == ["downsample"]:
        return "cut to one size"
    listed = []
    for name, value in settings.items():
        listed.append(f"a tuned {name}" if value == TUNED else f"{name}={value}")
    return f"weighted by {' and '.join(listed)}"


def _untuned(document: Document) -> list[str]:
    if not document["protocol"].get("tuned"):
        return []
    names = dict.fromkeys(row["method"] for row in _trained_here(document) if "chosen" not in row)
    return [f"{', '.join(names)}: not tuned, for want of a grid to choose from."] if names else []


def _trained_here(document: Document) -> list[Finished]:
    return [row for row in finished(document["results"]) if row["family"] == "supervised"]


def _data_checks(document: Document) -> str:
    checks = document["checks"]
    found = ["no duplicates"]
    if checks["duplicates"]:
        found = [f"{checks['duplicates']:,} duplicates"]
        if document["protocol"]["stratified_folds"]:
            found[0] += ", each kept in one fold with its copies"
    if checks["conflicting_duplicates"]:
        found.append(f"{checks['conflicting_duplicates']:,} texts with conflicting labels")
    if not any(test["overlap"] for test in document["tests"].values()):
        found.append("no overlap of training and test texts")
    if all(test.get("near_copies") == 0 for test in document["tests"].values()):
        found[-1] += ", nor near-copies"
    found.append("imbalanced classes" if checks["imbalanced"] else "balanced classes")
    return f"Data checks: {'; '.join(found + document['dataset']['caveats'])}."


def _learning_curve(document: Document, test: str) -> list[str]:
    """How many labels a trained method needs before it stays ahead of the best untrained one."""
    points = curve_points(document, test)
    if not points:
        return []
    rival = next((row for row in ranked(document, test) if row["family"] == "lexicon"), None)
    if rival is None:
        return ["Add a lexicon method, such as afinn, to see how many labels it takes to beat it."]
    name = document["protocol"]["ranked_by"]
    sign = -1 if name == "mae" else 1
    needed: dict[str, int | None] = {}
    for point in points:
        ahead = sign * point["score"] > sign * ranking_score(document, rival)
        needed[point["method"]] = (
            (needed.get(point["method"]) or point["labels"]) if ahead else None
        )
    winners = sorted((labels, method) for method, labels in needed.items() if labels)
    listed = [f"{method} {labels:,}" for labels, method in winners]
    if behind := len(needed) - len(winners):
        listed.append(f"{behind} of the {len(needed)} never do")
    return [f"Labels needed to beat {rival['method']}: {', '.join(listed)}."]
