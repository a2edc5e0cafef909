"""Several reports in one table: a row for each method, and a column for each test set."""

import sys
from statistics import fmean
from typing import NamedTuple

from polarity.bench.document import (
    CROSS_VALIDATION,
    Document,
    Metric,
    Ranks,
    Result,
    SuiteDocument,
    finished,
    ranked,
    rows_of,
)
from polarity.bench.views import diagnosis, notes
from polarity.render.markup import Bold, as_csv, as_table, captioned
from polarity.tabular.names import distinct_names

_APART = "†"


class _Column(NamedTuple):
    document: Document
    test: str

    @property
    def name(self) -> str:
        dataset = self.document["dataset"]["name"]
        return dataset if self.test in (CROSS_VALIDATION, "test") else f"{dataset} {self.test}"

    @property
    def metric(self) -> Metric:
        return self.document["protocol"]["ranked_by"]

    @property
    def rows(self) -> dict[str, Result]:
        """By method, best first."""
        return {row["method"]: row for row in rows_of(self.document, self.test)}

    def score(self, method: str) -> float | None:
        row = self.rows.get(method)
        return row[self.metric] if row is not None and row["status"] == "ok" else None

    def cell(self, method: str, format: str) -> str:
        row = self.rows.get(method)
        if row is None:
            return "-"
        if row["status"] != "ok":
            return row["status"]
        score = notes.mean_and_deviation(self.metric, row)
        score += _APART * row["outside_labels"] * (format == "latex")
        if not row["tied_with_best"]:
            return score
        return Bold(score) if format == "latex" else f"{notes.TIE_MARK} {score}"


def render(suite: SuiteDocument, format: str) -> str:
    documents, ranks = suite["reports"], suite["ranks"]
    columns = [_Column(document, test) for document in documents for test in document["tests"]]
    names, methods = distinct_names(column.name for column in columns), _by_mean_place(columns)
    if format == "csv":
        return _csv(columns, names, methods)
    titles = [f"{n}, {notes.METRIC_NAMES[c.metric]}" for n, c in zip(names, columns, strict=True)]
    body = {method: [column.cell(method, format) for column in columns] for method in methods}
    if ranks:
        titles.append("mean, rank" if format == "latex" else "mean rank")
        ranked_first = {m: [*body[m], f"{rank:.2f}"] for m, rank in ranks["mean"].items()}
        body = ranked_first | {m: [*body[m], "-"] for m in methods if m not in ranks["mean"]}
    cells = [[method, *row] for method, row in body.items()]
    table = as_table(["method", *titles], cells, format, text_columns=1, width=sys.maxsize)
    rows = finished(row for each in documents for row in each["results"])
    by_column = iter(names)
    sentences = [
        f"{notes.tie_note(format)} Each column is tested by itself.",
        *(_ranks(ranks) if ranks else ()),
        *(_about(d, [next(by_column) for _ in d["tests"]]) for d in documents),
        *(f"{_APART} " * (format == "latex") + line for line in notes.outside_labels(rows, format)),
        *notes.outside_text(rows),
    ]
    corpora = ", ".join(dict.fromkeys(document["dataset"]["name"] for document in documents))
    caption = f"Sentiment baselines on {corpora}." if format == "latex" else ""
    return captioned(caption, [table], sentences, format)


def _csv(columns: list[_Column], names: list[str], methods: list[str]) -> str:
    """Each test set's score, and after all those its slices and behaviour tests."""
    cells: dict[str, dict[str, object]] = {}
    for name, column in zip(names, columns, strict=True):
        cells[f"{name} {column.metric}"] = {method: column.score(method) for method in methods}
    for name, column in zip(names, columns, strict=True):
        for method, row in column.rows.items():
            for heading, value in diagnosis.csv_cells(row).items():
                cells.setdefault(f"{name} {heading}", {})[method] = value
    rows = [[method, *(column.get(method) for column in cells.values())] for method in methods]
    return as_csv([["method", *cells], *rows])


def _ranks(ranks: Ranks) -> list[str]:
    return [
        f"Mean ranks count each of the {ranks['corpora']} runs once. Friedman's test of whether "
        f"any differ gives p {notes.p_value(ranks['friedman_p_value'])}, and Nemenyi's critical "
        f"difference is {ranks['critical_difference']:.2f}."
    ]


def _by_mean_place(columns: list[_Column]) -> list[str]:
    places: dict[str, list[float]] = {}
    for column in columns:
        for place, method in enumerate(rows := column.rows):
            places.setdefault(method, []).append(place / len(rows))
    return sorted(places, key=lambda method: fmean(places[method]))


def _about(document: Document, names: list[str]) -> str:
    """All that a reader of the single report would have been told about its columns."""
    protocol, sentences = document["protocol"], list[str]()
    metric = notes.METRIC_NAMES[protocol["ranked_by"]]
    for name, (test, facts) in zip(names, document["tests"].items(), strict=True):
        how = "" if sentences else f"; {protocol['description']}"
        sentences.append(f"{name}: {metric} on {facts['documents']:,} texts{how}.")
        sentences += [*notes.overlap(document, test), *notes.declined(document, test)]
        sentences += notes.from_scores(ranked(document, test))
    remarks = (
        f"{r['method']}: {'; '.join(r['remarks'])}." for r in ranked(document) if r["remarks"]
    )
    sentences += [*notes.repeats(document), *remarks, *notes.weighting(document)]
    return " ".join([*sentences, *notes.sweeps(document["results"]), notes.signature(document)])
