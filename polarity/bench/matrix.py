"""Every period or corpus against every other."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from polarity.bench.ageing.changes import measure_ageing
from polarity.bench.ageing.remedies import compare_remedies
from polarity.bench.comparison import Comparison
from polarity.bench.document import (
    FORMAT,
    METRICS,
    Document,
    Matrix,
    SuiteDocument,
)
from polarity.bench.splitting.protocols import check_classes, choose_protocol, held_out
from polarity.bench.splitting.time_gap import rows_in, time_gap
from polarity.data.dataset import Dataset
from polarity.data.stars import map_stars
from polarity.errors import PolarityError
from polarity.labels import polarities
from polarity.stats.periods import Period
from polarity.tabular.names import distinct_names

_FEWEST, _MOST_SIDES = 25, 24


def run_matrix(comparison: Comparison, corpora: list[Dataset], periods: list[Any]) -> SuiteDocument:
    if len(corpora) > 1 and periods:
        raise PolarityError("--matrix crosses several datasets, or the periods of one")
    if max(len(corpora), len(periods)) > _MOST_SIDES:
        raise PolarityError(f"--matrix crosses at most {_MOST_SIDES} periods or datasets")
    for data in corpora:
        check_classes(data)
    reports, matrix = (
        _of_corpora(comparison, corpora)
        if len(corpora) > 1
        else _of_periods(comparison, corpora[0], periods)
    )
    return {"format": FORMAT, "reports": reports, "ranks": None, "matrix": matrix}


def _of_corpora(comparison: Comparison, corpora: list[Dataset]) -> tuple[list[Document], Matrix]:
    names = distinct_names(map(comparison.name_of, corpora))
    notes, places = [], [tuple(polarities(data.classes) or ()) for data in corpora]
    if all(places) and len(set(places)) > 1 and comparison.task != "rating":
        sides = "3" if all(0 in each for each in places) else "2"
        corpora = [map_stars(data, sides, None) for data in corpora]
        notes = [f"The corpora's classes differ, so each is reduced to the {sides} that all have."]
    if comparison.task != "rating":
        comparison = replace(comparison, metric=comparison.metric or "macro_f1")
    comparison = replace(comparison, short_names=dict(zip(corpora, names, strict=True)))
    parts = [held_out(data, comparison.seed) for data in corpora]
    tests = {name: test for name, (_, test) in zip(names, parts, strict=True)}
    reports = [
        comparison.run(data, tests, partial(choose_protocol, train, tests, None, None, (), 0))
        for data, (train, _) in zip(corpora, parts, strict=True)
    ]
    notes.append("Each corpus is tested on its official test rows, or else on a held-out fifth.")
    return reports, {"of": "corpora", "names": names, "ageing": [], "remedies": [], "notes": notes}


def _of_periods(
    comparison: Comparison, data: Dataset, asked: list[Any]
) -> tuple[list[Document], Matrix]:
    names = dict.fromkeys(map(str, asked or _years(data)))
    periods = sorted(map(Period.parse, names), key=lambda period: period.days)
    if not 2 <= len(periods) <= _MOST_SIDES or any(a.overlaps(b) for a, b in pairwise(periods)):
        raise PolarityError(
            f"--matrix needs several datasets, or 2 to {_MOST_SIDES} periods that do not overlap; "
            "name them with --test-period"
        )
    reports = []
    for period in periods:
        reports.append(
            comparison.run(data, {}, partial(time_gap, data, period, periods, comparison.seed))
        )
        # The first row settles the metric, so that all cells can be compared.
        ranked_by = reports[0]["protocol"]["ranked_by"]
        metric = next(name for name, key in METRICS.items() if key == ranked_by)
        comparison = replace(comparison, metric=metric)
    notes = ["On the diagonal, a period is scored on rows that were held out of it."]
    if not asked:
        notes.append(f"The periods are the years in which two classes have {_FEWEST} rows each.")
    if len(periods) == 2:
        notes.append("Comparing the remedies for ageing takes three periods.")
    order = [period.name for period in periods]
    matrix: Matrix = {
        "of": "periods",
        "names": order,
        "ageing": measure_ageing(reports, order),
        "remedies": [],
        "notes": notes,
    }
    if len(periods) > 2:
        matrix["remedies"], matrix["control_size"] = compare_remedies(comparison, data, periods)
        if not matrix["control_size"]:
            notes.append(f"Remedies need two classes that {order[0]} and {order[-2]} both have.")
    return reports, matrix


def _years(data: Dataset) -> list[Any]:
    dated = rows_in(data, Period.parse("0001..9999"))
    assert data.dates is not None
    years, labels = data.dates[dated].astype("datetime64[Y]"), data.labels[dated]
    sizes = {year: Counter(labels[years == year].tolist()) for year in np.unique(years)}
    return [year for year, each in sizes.items() if sum(n >= _FEWEST for n in each.values()) > 1]
