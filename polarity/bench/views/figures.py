"""The figures of a report, drawn from its saved results alone."""

from functools import partial
from itertools import combinations, cycle, groupby
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from polarity.bench.document import (
    CurvePoint,
    DistanceSample,
    Document,
    Finished,
    ranked,
    ranking_score,
)
from polarity.bench.predictions import answers_of, groups_of
from polarity.bench.views.notes import METRIC_NAMES
from polarity.labels import positions
from polarity.render import drawing
from polarity.render.drawing import BLUE, COLOURS, INK, LINE_HEIGHT, MUTED, ORANGE, canvas, short
from polarity.stats import significance
from polarity.stats.metrics import Metrics

MOST_METHODS = 30
MOST_CLASSES = 20

_MOST_CELL_TEXTS = 10
_FAMILIES = {
    "supervised": (BLUE, "o"),
    "lexicon": (ORANGE, "s"),
    "unsupervised": (COLOURS[2], "D"),
    "pretrained": (COLOURS[3], "P"),
}


def intervals(document: Document, rows: list[Finished]) -> Figure:
    metric = document["protocol"]["ranked_by"]
    figure, axes = canvas(1.0 + 0.22 * len(rows))
    for at, row in enumerate(rows):
        look = _look(row["family"])
        axes.plot(_unit(document) * np.array(row["interval"]), [at, at], color=look["color"])
        axes.plot(_height(document, row), at, **look)
    axes.set_yticks(range(len(rows)), short([row["method"] for row in rows]))
    measure = METRIC_NAMES[metric] + ("" if metric == "mae" else ", %")
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel=f"{measure}, with its 95% interval")
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.grid()
    _family_legend(figure, rows)
    return figure


def speed(document: Document, rows: list[Finished]) -> Figure:
    figure, axes = _score_plot(document, len(rows) + 2)
    points = [(row["documents_per_second"] or 0.0, _height(document, row)) for row in rows]
    looks = [_look(row["family"]) for row in rows]
    for point, look in zip(points, looks, strict=True):
        axes.plot(*point, **look)
    powers = np.log10([x for x, _ in points])
    limits = 10 ** np.floor(powers.min() - 0.05), 10 ** np.ceil(powers.max() + 0.05)
    axes.set(xscale="log", xlim=limits, xlabel="texts labelled per second")
    axes.xaxis.set_major_locator(LogLocator(numticks=7))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: _compact(x)))
    names = [row["method"] for row in rows]
    drawing.label_ends(axes, names, points, [look["color"] for look in looks])
    _family_legend(figure, rows)
    return figure


def pairwise_p_values(document: Document, rows: list[Finished]) -> np.ndarray:
    """The p-value of each pair of rows of one test set, corrected over all the pairs."""
    classes, metric = document["dataset"]["classes"], document["protocol"]["ranked_by"]
    labels = document["tests"][rows[0]["test"]]["labels"]
    truth, predicted = positions(labels, classes), [answers_of(row, classes) for row in rows]
    groups = groups_of(document["tests"][rows[0]["test"]])
    test = partial(significance.paired_p_value, Metrics(classes), metric, truth, groups=groups)
    table = np.ones((len(rows), len(rows)))
    raw = [test(first, second) for first, second in combinations(predicted, 2)]
    table[np.triu_indices(len(rows), 1)] = significance.holm(raw)
    return np.minimum(table, table.T)


def pairwise(document: Document, rows: list[Finished]) -> Figure:
    count, p_values = len(rows), pairwise_p_values(document, rows)
    figure, axes = canvas(max(min(1.0 + 0.45 * count, 3.8), 0.9 + LINE_HEIGHT * count))
    # The rows are ranked, so each is ahead of the columns that follow it.
    ahead = np.sign(np.arange(count) - np.arange(count)[:, None])
    verdicts = np.ma.masked_where(ahead == 0, ahead * (p_values < significance.ALPHA))
    shades = ["#f3c9a5", "#eceff3", BLUE]
    drawing.cells(axes, verdicts, cmap=ListedColormap(shades), vmin=-1, vmax=1, ec="white", lw=0.8)
    if count <= _MOST_CELL_TEXTS - 3:
        for row, column in np.argwhere(ahead):
            p_value, colour = p_values[row, column], "white" if verdicts[row, column] > 0 else INK
            text = (
                "<.001" if p_value < 0.001 else f"{p_value:.3f}".lstrip("0").replace("1.000", "1")
            )
            axes.text(column + 0.5, row + 0.5, text, color=colour, size=8, ha="center", va="center")
    names = short([row["method"] for row in rows], 19)
    axes.set_yticks(np.arange(count) + 0.5, [f"{name} ({n})" for n, name in enumerate(names, 1)])
    numbers = np.arange(1, count + 1, 1 if count <= 15 else 2)
    axes.set_xticks(numbers - 0.5, map(str, numbers), size=8)
    axes.xaxis.tick_top()
    keys = [Patch(color=shade) for shade in shades[::-1]]
    drawing.legend(figure, keys, ["row is better", "cannot tell", "row is worse"], 3)
    return figure


def row_shares(table: Any) -> np.ndarray:
    counts = np.array(table, float)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def confusion(row: Finished, classes: list[Any]) -> Figure:
    figure, axes = canvas(min(1.3 + 0.45 * len(classes), 4.6))
    shares = row_shares(row["confusion"])
    drawing.cells(axes, shares, cmap="Blues", vmin=0, vmax=1, ec="white", lw=1)
    if len(classes) <= _MOST_CELL_TEXTS:
        size = 9 if len(classes) <= 6 else 7
        for (actual, predicted), count in np.ndenumerate(row["confusion"]):
            colour = "white" if shares[actual, predicted] > 0.6 else INK
            text = f"{count:,}" if len(classes) <= 6 or count < 10_000 else _compact(int(count))
            at = predicted + 0.5, actual + 0.5
            axes.text(*at, text, color=colour, size=size, ha="center", va="center", in_layout=False)
    labels, middles = short(classes, 14), np.arange(len(classes)) + 0.5
    axes.set_yticks(middles, labels)
    drawing.label_columns(axes, middles, labels, 42)
    axes.set(xlabel="predicted", ylabel="true")
    return figure


def radar_scores(row: Finished, classes: list[Any]) -> dict[str, float]:
    """Of two classes the second is the target. More are averaged, each against the rest."""
    counted = [row["per_class"][str(label)] for label in classes]
    counted = counted[1:] if len(classes) == 2 else [one for one in counted if one["support"]]
    return {"accuracy": row["accuracy"]} | {
        name: float(np.mean([one[name] for one in counted]))
        for name in ("recall", "precision", "specificity")
    }


def radar(rows: list[Finished], classes: list[Any]) -> Figure:
    figure, axes = canvas(3.7, projection="polar")
    scores = [radar_scores(row, classes) for row in rows]
    values = 100 * np.array([list(one.values()) for one in scores])
    angles, around = np.arange(4) * np.pi / 2, [0, 1, 2, 3, 0]
    lines = [
        axes.plot(angles[around], spokes[around], color=colour, marker=marker, ms=4, lw=1.4)[0]
        for spokes, colour, marker in zip(values, COLOURS, "osD^", strict=False)
    ]
    centre = max(20 * ((values.min() - 5) // 20), 0)
    rings = np.linspace(centre, 100, 5)[1:]
    axes.set(theta_zero_location="N", theta_direction=-1, ylim=(centre, 100), rlabel_position=45)
    axes.set_yticks(rings, [f"{ring:g}" for ring in rings], size=7.5, color=MUTED)
    for label in axes.get_yticklabels():
        label.set(ha="center", va="center", bbox={"fc": "white", "ec": "none", "pad": 0.5})
    axes.set_xticks(angles, list(scores[0]))
    axes.tick_params(axis="x", pad=0)
    axes.get_xticklabels()[1].set_ha("left")
    axes.get_xticklabels()[3].set_ha("right")
    drawing.legend(figure, lines, short([row["method"] for row in rows]), 2)
    return figure


def time_gap(document: Document) -> Figure:
    tests = list(document["tests"])
    methods = [row["method"] for row in ranked(document)[:MOST_METHODS]]
    figure, axes = _score_plot(document, len(methods))
    scores = {
        (row["method"], test): _height(document, row)
        for test in tests
        for row in ranked(document, test)
    }
    curves = {m: [(at, scores[m, test]) for at, test in enumerate(tests)] for m in methods}
    _curves(document, axes, curves)
    _label_periods(axes, tests, 32)
    return figure


def drift(document: Document) -> Figure:
    tests = document["tests"]
    figure, axes = canvas(3.0)
    unseen = [100 * facts["unseen_words"] for facts in tests.values()]
    moved = [50 * np.abs(facts["class_shift"]).sum() for facts in tests.values()]
    places = np.arange(len(tests))
    bars = [
        axes.bar(places + side, heights, 0.36, color=colour)
        for side, heights, colour in ((-0.19, unseen, BLUE), (0.19, moved, ORANGE))
    ]
    axes.set(ylabel="%", ylim=(0, 1.08 * max(*unseen, *moved, 1)))
    axes.grid(axis="y")
    _label_periods(axes, list(tests), 50)
    drawing.legend(figure, bars, ["words unseen in training", "shift in class balance"], 2)
    return figure


def learning_curve(document: Document, rows: list[Finished], points: list[CurvePoint]) -> Figure:
    figure, axes = _score_plot(document, len(rows))
    sizes = sorted({point["labels"] for point in points})
    axes.set(xscale="log", xlabel="training labels")
    curves, untrained = {}, []
    for row in rows:
        own = [point for point in points if point["method"] == row["method"]]
        curves[row["method"]] = [(p["labels"], _unit(document) * p["score"]) for p in own]
        if not own:
            untrained.append(row["method"])
            curves[row["method"]] = [
                (size, _height(document, row)) for size in (sizes[0], sizes[-1])
            ]
    _curves(document, axes, curves, untrained)
    step = -(-len(sizes) // 6)
    ticks = [size for size in sizes[::step] if size * 1.7**step < sizes[-1]] + sizes[-1:]
    axes.set_xticks(ticks, map(_compact, ticks))
    axes.xaxis.set_minor_locator(NullLocator())
    return figure


def distances(sample: DistanceSample) -> Figure:
    figure, axes = canvas(3.9)
    matrix = np.ma.masked_where(
        np.eye(len(sample["labels"]), dtype=bool), np.array(sample["matrix"], float)
    )
    mesh = drawing.cells(axes, matrix, cmap="viridis", rasterized=len(matrix) > 40)
    figure.colorbar(mesh, label="Word Mover's Distance").outline.set_visible(False)
    blocks = [(label, len(list(run))) for label, run in groupby(sample["labels"])]
    sizes = np.array([size for _, size in blocks])
    if len(blocks) <= MOST_CLASSES:
        for edge in sizes.cumsum()[:-1]:
            axes.axhline(edge, color="white", linewidth=2)
            axes.axvline(edge, color="white", linewidth=2)
        labels, middles = short([label for label, _ in blocks], 14), sizes.cumsum() - sizes / 2
        axes.set_yticks(middles, labels)
        drawing.label_columns(axes, middles, labels, 36)
    return figure


def _score_plot(document: Document, lines: int) -> tuple[Figure, Any]:
    """Axes for the ranking metric, with better always higher, and room for `lines` of labels."""
    metric = document["protocol"]["ranked_by"]
    figure, axes = canvas(max(3.0, 1.0 + LINE_HEIGHT * lines))
    axes.grid()
    axes.set_ylabel(METRIC_NAMES[metric] + (", best on top" if metric == "mae" else ", %"))
    if metric == "mae":
        axes.invert_yaxis()
    axes.set_ymargin(0.08)
    return figure, axes


def _height(document: Document, row: Finished) -> float:
    return _unit(document) * ranking_score(document, row)


def _unit(document: Document) -> float:
    return 1.0 if document["protocol"]["ranked_by"] == "mae" else 100.0


def _curves(
    document: Document, axes: Any, curves: dict[str, list[tuple[Any, float]]], dashed: Any = ()
) -> None:
    # A method keeps its colour from one test set to the next.
    methods = dict.fromkeys(row["method"] for row in document["results"])
    colours = dict(zip(methods, cycle(COLOURS), strict=False))
    for name, points in curves.items():
        line = "--" if name in dashed else "o-"
        axes.plot(*np.transpose(points), line, color=colours[name], linewidth=1.3, markersize=3)
    ends = [points[-1] for points in curves.values()]
    drawing.label_ends(axes, list(curves), ends, [colours[name] for name in curves])


def _label_periods(axes: Any, periods: list[str], room: int) -> None:
    step = -(-len(periods) // 16)
    drawing.label_columns(axes, range(0, len(periods), step), short(periods, 16)[::step], room)
    axes.set_xlabel("test period (first: the training period)")


def _look(family: str) -> dict[str, Any]:
    colour, marker = _FAMILIES.get(family, (MUTED, "^"))
    return {"color": colour, "marker": marker, "markersize": 5, "linestyle": ""}


def _family_legend(figure: Figure, rows: list[Finished]) -> None:
    families = sorted({row["family"] for row in rows})
    keys = [Line2D([], [], **_look(family)) for family in families]
    drawing.legend(figure, keys, short(families, 14), 3)


def _compact(number: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{float(f'{number / size:.2g}'):g}{letter}"
    return f"{number:g}"
