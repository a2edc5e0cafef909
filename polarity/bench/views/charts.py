"""Which figures a report has, with their captions and file names."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from polarity.bench.document import Document, Finished, SuiteDocument, curve_points, ranked
from polarity.bench.views import diagnosis, figures, heat_maps, matrix, suite_figures
from polarity.bench.views.figures import MOST_CLASSES, MOST_METHODS


class Chart(NamedTuple):
    section: str
    name: str
    caption: str
    draw: Callable[[], Figure]


def charts(document: Document) -> list[Chart]:
    """Every figure for which there is data. Names are distinct, and safe as file names."""
    tests = list(document["tests"])
    found = []
    for number, test in enumerate(tests, 1):
        for section, detail, caption, draw in _test_charts(document, test):
            parts = [section, detail]
            if len(tests) > 1:
                parts.insert(1, f"{number}-{test[-30:]}")
                caption = f"{caption}, on {test}" if caption else f"Test: {test}"
            found.append(Chart(section, _slug("-".join(parts)), caption, draw))
    if document["protocol"]["same_period"] and len(tests) > 1:
        if ranked(document):
            found.append(
                Chart("time-gap", "time-gap", "Scores", partial(figures.time_gap, document))
            )
        found.append(
            Chart("time-gap", "drift", "Drift from training", partial(figures.drift, document))
        )
    found += _heat_maps(document)
    sample = document["distances"]
    if sample and len(sample["labels"]) > 1:
        found.append(
            Chart("distances", "distances", sample["method"], partial(figures.distances, sample))
        )
    return found


def suite_charts(suite: SuiteDocument) -> list[Chart]:
    """A heat map for each method of a matrix, or else the mean ranks and each corpus's slices."""
    if suite["matrix"] is None:
        return _corpora_charts(suite)
    metric, names = suite["reports"][0]["protocol"]["ranked_by"], suite["matrix"]["names"]
    squares = {m: matrix.scores(results, metric) for m, results in matrix.cells(suite).items()}
    drawn = [method for method, square in squares.items() if np.isfinite(square).any()]
    limits = np.nanquantile([squares[method] for method in drawn], [0, 1]) if drawn else None
    return [
        Chart(
            "matrix",
            _slug(f"matrix-{number}-{method[:30]}"),
            method,
            partial(suite_figures.heat_map, squares[method], names, metric, np.array(limits)),
        )
        for number, method in enumerate(drawn[:MOST_METHODS], 1)
    ]


def _corpora_charts(suite: SuiteDocument) -> list[Chart]:
    drawn = []
    if ranks := suite["ranks"]:
        draw = partial(suite_figures.critical_difference, ranks)
        drawn.append(Chart("ranks", "critical-difference", "Mean ranks", draw))
    for number, document in enumerate(suite["reports"], 1):
        for chart in _heat_maps(document):
            caption = f"{document['dataset']['name']}. {chart.caption}"
            drawn.append(chart._replace(name=f"{number}-{chart.name}", caption=caption))
    return drawn


def _heat_maps(document: Document) -> list[Chart]:
    """Of the slices and of the behaviour tests, with a few methods in each."""
    drawn: list[Chart] = []
    for section, grids in [
        ("slices", diagnosis.slice_grids(document)),
        ("behaviour", diagnosis.behaviour_grids(document)),
    ]:
        parts = [(grid, columns) for grid in grids for columns in heat_maps.column_sets(grid)]
        for number, (grid, columns) in enumerate(parts, 1):
            name = f"{section}-{number}" if len(parts) > 1 else section
            drawn.append(Chart(section, name, grid.title, partial(heat_maps.draw, grid, columns)))
    return drawn


def _test_charts(
    document: Document, test: str
) -> Iterator[tuple[str, str, str, Callable[[], Figure]]]:
    rows = ranked(document, test)[:MOST_METHODS]
    if not rows:
        return
    cut = f"The best {MOST_METHODS} methods" if len(ranked(document, test)) > MOST_METHODS else ""
    classes = document["dataset"]["classes"]
    yield "intervals", "", cut, partial(figures.intervals, document, rows)
    timed = [row for row in rows if row["documents_per_second"] is not None]
    # Later periods reuse the one fitted model, so their speeds would say nothing new.
    if len(timed) > 1 and document["protocol"]["same_period"] in (None, test):
        yield "speed", "", cut, partial(figures.speed, document, timed)
    if len(rows) > 1:
        yield "significance", "", cut, partial(figures.pairwise, document, rows)
    for rank, row in enumerate(drawn_matrices(document, test), 1):
        if len(classes) <= MOST_CLASSES:
            name = f"{rank}-{row['method'][:30]}"
            yield "confusion", name, row["method"], partial(figures.confusion, row, classes)
    yield "radar", "", "", partial(figures.radar, featured(rows, 4), classes)
    points = curve_points(document, test)
    if points:
        yield "learning-curve", "", cut, partial(figures.learning_curve, document, rows, points)


def drawn_matrices(document: Document, test: str) -> list[Finished]:
    """The rows whose confusion matrices are figures. The page has tables for the rest."""
    return featured(ranked(document, test)[:MOST_METHODS], 2 if len(document["tests"]) > 1 else 4)


def featured(rows: list[Finished], most: int) -> list[Finished]:
    """A few ranked rows: the best of each family, and then the next best."""
    leaders = {row["family"]: at for at, row in reversed(list(enumerate(rows)))}.values()
    places = list(dict.fromkeys([*sorted(leaders), *range(len(rows))]))[:most]
    return [rows[at] for at in sorted(places)]


def _slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")
