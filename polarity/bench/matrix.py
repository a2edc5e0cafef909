"""Every period or corpus against every other, and what can be done about ageing."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise
from typing import Any

import numpy as np

from polarity.bench.comparison import Comparison
from polarity.bench.document import (
    FORMAT,
    METRICS,
    Ageing,
    Document,
    Finished,
    Matrix,
    Remedy,
    SuiteDocument,
    ranked,
    ranking_score,
)
from polarity.bench.predictions import answers_of
from polarity.bench.splitting.protocols import check_classes, choose_protocol, held_out
from polarity.bench.splitting.time_gap import rows_in, time_gap, trained_on
from polarity.data.dataset import Dataset
from polarity.data.stars import map_stars
from polarity.errors import PolarityError
from polarity.labels import polarities, positions
from polarity.resources.background import WithNewer
from polarity.stats import significance
from polarity.stats.metrics import Metrics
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
    notes, places = [], [tuple(polarities(data.classes) or ()) for data in corpora]
    if all(places) and len(set(places)) > 1 and comparison.task != "rating":
        sides = "3" if all(0 in each for each in places) else "2"
        corpora = [map_stars(data, sides, None) for data in corpora]
        notes = [f"The corpora's classes differ, so each is reduced to the {sides} that all have."]
    if comparison.task != "rating":
        comparison = replace(comparison, metric=comparison.metric or "macro_f1")
    names = distinct_names(data.name for data in corpora)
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
    return reports, {
        "of": "periods",
        "names": order,
        "ageing": _ageing(reports, order),
        "remedies": _remedies(comparison, data, periods) if len(periods) > 2 else [],
        "notes": notes,
    }


def _years(data: Dataset) -> list[Any]:
    dated = rows_in(data, Period.parse("0001..9999"))
    assert data.dates is not None
    years, labels = data.dates[dated].astype("datetime64[Y]"), data.labels[dated]
    sizes = {year: Counter(labels[years == year].tolist()) for year in np.unique(years)}
    return [year for year, each in sizes.items() if sum(n >= _FEWEST for n in each.values()) > 1]


def _ageing(reports: list[Document], periods: list[str]) -> list[Ageing]:
    """Each method's mean change over all pairs of a period and a later one, then their differences.

    A period's texts are resampled once for all the cells that they are tested in.
    """
    rows = [{(r["method"], r["test"]): r for p in periods for r in ranked(d, p)} for d in reports]
    methods = [m for m, _ in rows[0] if all((m, periods[0]) in each for each in rows)]
    methods, pairs = list(dict.fromkeys(methods)), list(combinations(range(len(periods)), 2))
    # By method, training period and test period: the score, and then its resamples.
    scores: dict[tuple[str, int, int], np.ndarray] = {}
    for test, name in enumerate(periods if methods else ()):
        cells = [(method, train) for method in methods for train in range(test + 1)]
        found = [(reports[train], rows[train][method, name]) for method, train in cells]
        for cell, result, drawn in zip(cells, found, _resampled(found, test), strict=True):
            scores[*cell, test] = np.append(ranking_score(*result), drawn)
    changes = {
        m: np.mean([scores[m, old, new] - scores[m, old, old] for old, new in pairs], axis=0)
        for m in methods
    }
    alone: dict[Any, np.ndarray] = {(m, None): changes[m] for m in methods}
    paired = {(a, b): changes[a] - changes[b] for a, b in combinations(methods, 2)}
    return _tested(alone) + _tested(paired)


def _resampled(results: list[tuple[Document, Finished]], seed: int) -> np.ndarray:
    """Results on different subsets of one period's rows, under the same resamples of it."""
    classes, protocol = results[0][0]["dataset"]["classes"], results[0][0]["protocol"]
    facts = [document["tests"][row["test"]] for document, row in results]
    rows = np.unique(np.concatenate([each["rows"] for each in facts]))
    truth, systems = np.zeros(len(rows), np.intp), []
    for each, (_, result) in zip(facts, results, strict=True):
        places, answers = np.searchsorted(rows, each["rows"]), answers_of(result, classes)
        truth[places] = positions(each["labels"], classes)
        systems.append(np.full((len(answers), len(rows)), -1))
        systems[-1][:, places] = answers
    return significance.bootstrap(Metrics(classes), protocol["ranked_by"], truth, systems, seed)


def _tested(changes: dict[Any, np.ndarray]) -> list[Ageing]:
    raw = [significance.normal_p_value(each[0], each[1:].std()) for each in changes.values()]
    return [
        {
            "method": method,
            "against": against,
            "change": float(each[0]),
            "interval": significance.central(each[1:]),
            "p_value": p_value,
        }
        for ((method, against), each), p_value in zip(
            changes.items(), significance.holm(raw), strict=True
        )
    ]


def _remedies(comparison: Comparison, data: Dataset, periods: list[Period]) -> list[Remedy]:
    """On the last period: the first period's model, against three ways to bring it up to date."""
    first, *between, _ = periods
    newer = data.take(np.any([rows_in(data, period) for period in between], axis=0))
    usual = comparison.settings.get("unlabelled") or "auto"
    text = WithNewer(usual, " and ".join(period.name for period in between), newer.texts)
    comparison = replace(
        comparison, against=None, running={**comparison.running, "learning_curve": False}
    )
    with_text = replace(
        comparison, settings={**comparison.settings, "unlabelled": text}, only_taking="unlabelled"
    )
    ways: dict[Any, tuple[Comparison, list[Period]]] = {
        "none": (comparison, [first]),
        "all": (comparison, [first, *between]),
        "recent": (comparison, between[-1:]),
        "unlabelled": (with_text, [first]),
    }
    documents = {
        remedy: way.run(data, {}, partial(trained_on, data, training, periods))
        for remedy, (way, training) in ways.items()
        if way.candidates()
    }
    stale = documents["none"]
    classes, before = stale["dataset"]["classes"], {r["method"]: r for r in ranked(stale)}
    truth = positions(stale["tests"][periods[-1].name]["labels"], classes)
    scale = (Metrics(classes), stale["protocol"]["ranked_by"], truth)
    found: list[Remedy] = []
    for remedy, document in documents.items():
        for row in ranked(document):
            if old := before.get(row["method"]):
                pair = answers_of(row, classes), answers_of(old, classes)
                found.append(
                    {
                        "method": row["method"],
                        "remedy": remedy,
                        "score": ranking_score(document, row),
                        "change": ranking_score(document, row) - ranking_score(stale, old),
                        "interval": significance.difference_interval(*scale, *pair),
                        "p_value": significance.paired_p_value(*scale, *pair),
                    }
                )
    tried = [each for each in found if each["remedy"] != "none"]
    for each, p_value in zip(tried, significance.holm([t["p_value"] for t in tried]), strict=True):
        each["p_value"] = p_value
    return found
