"""A matrix as tables: each method's scores, how the methods age, and the remedies."""

import sys
from typing import Any

import numpy as np

from polarity.bench.document import Change, Document, Matrix, SuiteDocument, finished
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
        lines += (
            [f"On {test}: {' '.join(found)}"] if (found := notes.overlap(document, test)) else []
        )
    reasons = (r for r in document["results"] if r["status"] != "ok")
    lines += dict.fromkeys(f"{r['method']}: {r['reason']}." for r in reasons)
    return [" ".join(lines)] if lines else []


def _ageing(document: Document, matrix: Matrix, format: str) -> str:
    alone = [each for each in matrix["ageing"] if each["against"] is None]
    body = [[each["method"], *_change(document, each)] for each in alone]
    sign, verdicts = -1 if document["protocol"]["ranked_by"] == "mae" else 1, []
    for each in matrix["ageing"]:
        if each["against"] is not None and each["p_value"] < ALPHA:
            slower, faster = (each["method"], each["against"])[
                :: 1 if sign * each["change"] > 0 else -1
            ]
            gap = notes.written_score(document, abs(each["change"]))
            p_value = notes.p_value(each["p_value"])
            verdicts.append(f"{slower} ages less than {faster}, by {gap} (p {p_value}).")
    if len(alone) > 1:
        rest = "No other pair" if verdicts else "No pair of methods"
        verdicts.append(f"{rest} can be told apart in how they age (5%, Holm-corrected).")
    table = as_table(["method", "change", "95% CI", "p"], body, format, text_columns=1)
    caption = "Ageing: the mean change from a training period to the later ones."
    return captioned(caption, [table], verdicts, format)


def _remedies(document: Document, matrix: Matrix, format: str) -> str:
    first, *_, recent, last = matrix["names"]
    methods = list(dict.fromkeys(each["method"] for each in matrix["remedies"]))
    body = [
        [
            each["method"],
            _REMEDIES[each["remedy"]],
            notes.written_score(document, each["score"]),
            *([""] * 3 if each["remedy"] == "none" else _change(document, each)),
        ]
        for each in sorted(matrix["remedies"], key=lambda each: methods.index(each["method"]))
    ]
    table = _table(["method", "remedy", "score", "change", "95% CI", "p"], body, format)
    meaning = (
        f"With no remedy, a method is trained on {first}. The recent window is {recent}. New "
        f"unlabelled text keeps the labels of {first}, and adds the texts before {last} to those "
        "that word vectors or co-occurrences come from. P-values are Holm-corrected."
    )
    return captioned(f"Remedies, tested on {last}.", [table], [meaning], format)


def _change(document: Document, change: Change) -> list[str]:
    ends = " to ".join(notes.signed(document, end) for end in change["interval"])
    return [notes.signed(document, change["change"]), ends, notes.p_value(change["p_value"])]


def _table(headers: list[str], body: list[list[str]], format: str) -> str:
    return as_table(headers, body, format, text_columns=2, width=sys.maxsize)
