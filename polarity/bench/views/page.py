"""A report as one page that needs no network and no script."""

from collections import defaultdict
from typing import Any

import numpy as np
from markupsafe import Markup

from polarity.bench.document import (
    CROSS_VALIDATION,
    DistanceSample,
    Document,
    SuiteDocument,
    ranked,
    stopped,
)
from polarity.bench.views import diagnosis, figures, notes, tables
from polarity.bench.views import suite as suite_view
from polarity.bench.views.charts import charts, drawn_matrices, suite_charts
from polarity.render.drawing import embedded
from polarity.render.frame import render_page


def render(document: Document) -> str:
    pictures = defaultdict(list)
    for chart in charts(document):
        pictures[chart.section].append({"caption": chart.caption, "source": embedded(chart.draw)})
    sample = document["distances"]
    return render_page(
        "polarity.bench.views",
        "report.html",
        data=document,
        heading=notes.heading(document),
        metric=notes.METRIC_NAMES[document["protocol"]["ranked_by"]],
        read=notes.what_was_read(document),
        family=notes.family,
        limits=notes.limits,
        slice_tables=Markup("".join(diagnosis.slice_tables(document, "html"))),
        slice_verdicts=diagnosis.slice_verdicts(document),
        behaviour=Markup(diagnosis.behaviour_table(document, "html")),
        quotes=diagnosis.quote_lists(document),
        answer=diagnosis.answer,
        tie_mark=notes.TIE_MARK,
        tests=[_test(document, name) for name in document["tests"]],
        pictures=pictures,
        mean_distances=mean_distances(sample) if sample and pictures["distances"] else {},
        ranking_rule=notes.ranking_rule(document),
        notes=notes.general_notes(document),
        row_shares=figures.row_shares,
    )


def render_suite(suite: SuiteDocument) -> str:
    names = dict.fromkeys(document["dataset"]["name"] for document in suite["reports"])
    return render_page(
        "polarity.bench.views",
        "suite.html",
        title=", ".join(names),
        read=suite_view.what_was_read(suite),
        tables=Markup(suite_view.tables(suite, "html")),
        pictures=[{"caption": c.caption, "source": embedded(c.draw)} for c in suite_charts(suite)],
        ranked=bool(suite["ranks"]),
    )


def mean_distances(sample: DistanceSample) -> dict[str, float]:
    """The mean distance between different texts of one class, and of two classes."""
    labels, matrix = np.array(sample["labels"]), np.array(sample["matrix"], float)
    same = labels[:, None] == labels
    pairs = {"within a class": same & ~np.eye(len(labels), dtype=bool), "between classes": ~same}
    return {name: float(matrix[chosen].mean()) for name, chosen in pairs.items() if chosen.any()}


def _test(document: Document, name: str) -> dict[str, Any]:
    rows, drawn = ranked(document, name), drawn_matrices(document, name)
    return {
        "name": name,
        "heading": "" if name == CROSS_VALIDATION else notes.test_heading(document, name),
        "columns": tables.columns(document, name) | tables.score_columns(rows),
        "ranked": rows,
        "stopped": stopped(document, name),
        "undrawn": [row for row in rows if not any(row is other for other in drawn)],
        "notes": notes.test_notes(document, name),
    }
