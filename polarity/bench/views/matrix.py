"""A matrix as tables: each method's scores, how the methods age, and the remedies."""

import sys
from typing import Any

import numpy as np

from polarity.bench.document import Ageing, Change, Document, Matrix, SuiteDocument, finished
from polarity.bench.views import notes
from polarity.render.markup import as_csv, as_table, captioned
from polarity.stats.significance import ALPHA

_REMEDIES = {
    "none": "none",
    "all": "retrain on all",
    "recent": "recent window",
    "unlabelled": "new unlabelled text",
}


def cells(suite: SuiteDocument) -> dict[str, list[list[Any]]]:
    """For each method, its result or None for each training set (down) and test set (across)."""
    assert suite["matrix"] is not None
    found = [{(r["method"], r["test"]): r for r in d["results"]} for d in suite["reports"]]
    return {
        method: [[row.get((method, test)) for test in suite["matrix"]["names"]] for row in found]
        for method in dict.fromkeys(method for row in found for method, _ in row)
    }


def scores(results: list[list[Any]], metric: str) -> np.ndarray:
    """One method's `cells` as numbers, with NaN where it did not finish."""
    return np.array([[(each or {}).get(metric) for each in row] for row in results], float)


def render(suite: SuiteDocument, format: str) -> str:
    matrix, documents = suite["matrix"], suite["reports"]
    assert matrix is not None
    first, names = documents[0], matrix["names"]
    metric = first["protocol"]["ranked_by"]
    rows = [
        (method, name, results)
        for method, square in cells(suite).items()
        for name, results in zip(names, square, strict=True)
    ]
    if format == "csv":
        values = [[m, name, *((r or {}).get(metric) for r in each)] for m, name, each in rows]
        return as_csv([["method", "train", *names], *values])
    body = [[m, name, *(_cell(metric, r) for r in each)] for m, name, each in rows]
    done = finished(row for each in documents for row in each["results"])
    below = [
        *matrix["notes"],
        *(
            f"{name}: {line}"
            for name, d in zip(names, documents, strict=True)
            for line in _about(d)
        ),
        *dict.fromkeys(line for document in documents for line in notes.weighting(document)),
        *notes.outside_text(done),
    ]
    corpus = f"{first['dataset']['name']}: " * (matrix["of"] == "periods")
    caption = f"{corpus}{notes.METRIC_NAMES[metric]}, by training set (down) and test set (across)."
    blocks = [
        captioned(caption, [_table(["method", "train", *names], body, format)], below, format)
    ]
    blocks += [_ageing(first, matrix, format)] if matrix["ageing"] else []
    blocks += [_remedies(first, matrix, format)] if matrix["remedies"] else []
    return "\n\n".join(blocks)


def _cell(metric: str, row: Any) -> str:
    if row is None:
        return "-"
    return notes.mean_and_deviation(metric, row) if row["status"] == "ok" else row["status"]


def _about(document: Document) -> list[str]:
    """What bears on the scores of one training set."""
    lines = [f"{document['protocol']['description']}."] * bool(document["protocol"]["same_period"])
    lines += [f"{caveat}." for caveat in document["dataset"]["caveats"]] + notes.repeats(document)
    for test in document["tests"]:
        if sentences := notes.overlap(document, test) + notes.declined(document, test):
            lines.append(f"On {test}: {' '.join(sentences)}")
    reasons = (r for r in document["results"] if r["status"] != "ok")
    lines += dict.fromkeys(f"{r['method']}: {r['reason']}." for r in reasons)
    return [" ".join(lines)] if lines else []


def _ageing(document: Document, matrix: Matrix, format: str) -> str:
    alone = [ageing for ageing in matrix["ageing"] if ageing["against"] is None]
    headers = ["method", "change", "95% CI", "p"]
    caption = "Ageing: the mean change from a training period to the later ones."
    body = [[ageing["method"], *_change(document, ageing)] for ageing in alone]
    below = _pairs_told_apart(document, matrix) if len(alone) > 1 else []

    if "from_balance" in alone[0]:
        headers[1:2] = ["change", "from balance", "ageing"]
        for line, ageing in zip(body, alone, strict=True):
            parts = [ageing["change"] + ageing["from_balance"], ageing["from_balance"]]
            line[1:1] = [notes.signed(document, part) for part in parts]
        meaning = "Ageing is the change that a shift in class balance does not explain."
        below = [f"{meaning} {_aged(document, alone)}", *below]
    return captioned(caption, [as_table(headers, body, format, text_columns=1)], below, format)


def _aged(document: Document, alone: list[Ageing]) -> str:
    aged = []
    for ageing in alone:
        if ageing["p_value"] < ALPHA and not _is_gain(document, ageing):
            aged.append(ageing["method"])
    if not aged:
        return "No method has aged by more than chance (5%, Holm-corrected)."
    return f"These have aged (5%, Holm-corrected): {', '.join(aged)}."


def _pairs_told_apart(document: Document, matrix: Matrix) -> list[str]:
    verdicts = []
    for ageing in matrix["ageing"]:
        if ageing["against"] is None or ageing["p_value"] >= ALPHA:
            continue
        slower, faster = ageing["method"], ageing["against"]
        if not _is_gain(document, ageing):
            slower, faster = faster, slower
        gap = notes.written_score(document, abs(ageing["change"]))
        p_value = notes.p_value(ageing["p_value"])
        verdicts.append(f"{slower} ages less than {faster}, by {gap} (p {p_value}).")
    rest = "No other pair" if verdicts else "No pair of methods"
    return [*verdicts, f"{rest} can be told apart in how they age (5%, Holm-corrected)."]


def _is_gain(document: Document, change: Change) -> bool:
    if document["protocol"]["ranked_by"] == "mae":
        return change["change"] < 0
    return change["change"] > 0


def _remedies(document: Document, matrix: Matrix, format: str) -> str:
    first, *_, recent, last = matrix["names"]
    headers = ["method", "remedy", "score", "change", "95% CI", "p"]
    below = [
        f"With no remedy, a method is trained on {first}. The recent window is {recent}. New "
        f"unlabelled text keeps the labels of {first}, and adds the texts before {last} to those "
        "that word vectors or co-occurrences come from. P-values are Holm-corrected."
    ]
    if "control_size" in matrix:
        headers[3:4] = ["from size", "from recency"]
        below.append(
            f"The gain from recency is over a control from {first}, with both trained on "
            f"{matrix['control_size']:,} distinct texts in the same class balance. For unlabelled "
            "text, the control adds as many old texts. The rest of a gain is put down to size: "
            "more rows, another class balance, or chance."
        )

    body = []
    methods = list(dict.fromkeys(remedy["method"] for remedy in matrix["remedies"]))
    for remedy in sorted(matrix["remedies"], key=lambda remedy: methods.index(remedy["method"])):
        score = notes.written_score(document, remedy["score"])
        line = [remedy["method"], _REMEDIES[remedy["remedy"]], score]
        if remedy["remedy"] != "none":
            if "from_size" in remedy:
                line.append(notes.signed(document, remedy["from_size"]))
            line += _change(document, remedy)
        body.append(line + [""] * (len(headers) - len(line)))
    return captioned(f"Remedies, tested on {last}.", [_table(headers, body, format)], below, format)


def _change(document: Document, change: Change) -> list[str]:
    ends = " to ".join(notes.signed(document, end) for end in change["interval"])
    return [notes.signed(document, change["change"]), ends, notes.p_value(change["p_value"])]


def _table(headers: list[str], body: list[list[str]], format: str) -> str:
    return as_table(headers, body, format, text_columns=2, width=sys.maxsize)
