"""The look that the report's figures share, and labels that neither overlap nor run as markup."""

import base64
import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polarity.utils.terminal import printable

INK, MUTED, RULE = "#1c2530", "#5b6775", "#dde2e8"
BLUE, ORANGE = "#1f6fb2", "#c9590b"
COLOURS = (BLUE, ORANGE, "#0b8566", "#9a4fa8", "#b3304f", "#8a7100", "#2a93ad", "#57616d")
LINE_HEIGHT = 0.17  # inches

# Narrow enough to stay legible on a phone and in one column of a paper.
_WIDTH = 4.8
_STYLE = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "text.parse_math": False,
    "text.color": INK,
    "axes.titlesize": 9,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": RULE,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.4,
    # The viewer sets the text, so every script shows. Fixed ids make the output repeatable.
    "svg.fonttype": "none",
    "svg.hashsalt": "polarity",
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}
_UNDATED: dict[str, dict[str, Any]] = {
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
    "png": {},
}
FORMATS = tuple(_UNDATED)


def rendered(draw: Callable[[], Figure], format: str) -> bytes:
    """A figure as a file's content, whatever the user's own matplotlib settings are."""
    out = io.BytesIO()
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        draw().savefig(out, format=format, metadata=_UNDATED[format])
    return out.getvalue()


def embedded(draw: Callable[[], Figure]) -> str:
    """A figure as base64 SVG. As an image, it keeps its ids and styles to itself."""
    return base64.b64encode(rendered(draw, "svg")).decode()


def canvas(height: float, **options: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(_WIDTH, height), layout="constrained")
    return figure, figure.add_subplot(**options)


def short(names: Sequence[Any], width: int = 22) -> list[str]:
    """One-line labels. Those that are still alike when shortened are numbered."""
    # The last two are not characters that XML allows.
    unfit = str.maketrans("\n\ufffe\uffff", " \ufffd\ufffd")
    whole = [printable(str(name).translate(unfit)) for name in names]
    cut = [_elided(_telling_settings(name, whole, width), width) for name in whole]
    return [
        label if cut.count(label) == 1 else f"{_elided(label, width - 4)} #{at}"
        for at, label in enumerate(cut, 1)
    ]


def _telling_settings(name: str, names: list[str], width: int) -> str:
    """A long row of a sweep without the settings that all share, and then without their keys."""
    method, _, settings = name.partition(":")
    sweep = [set(n.partition(":")[2].split(",")) for n in names if n.startswith(f"{method}:")]
    varied = [one for one in settings.split(",") if not all(one in row for row in sweep)]
    if not varied or all(len(n) <= width for n in names if n.startswith(f"{method}:")):
        return name
    keyed = f"{method}:{','.join(varied)}"
    values = ",".join(one.rpartition("=")[2] for one in varied)
    return keyed if len(keyed) <= width else f"{method}:{values}"


def _elided(name: str, width: int) -> str:
    tail = (width - 1) // 2
    return name if len(name) <= width else f"{name[: width - 1 - tail]}…{name[-tail:]}"


def legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str], columns: int) -> None:
    box = figure.legend(handles, ["-"] * len(labels), loc="outside lower center", ncols=columns)
    # Set afterwards, because a legend drops the labels that start with an underscore.
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)


def label_ends(
    axes: Axes, names: Sequence[str], points: Sequence[tuple[float, float]], colours: Sequence[str]
) -> None:
    """Name each point in a column right of the plot, with a line that leads to it."""
    low, high = axes.get_ylim()
    axes.set(xlim=axes.get_xlim(), ylim=(low, high))
    heights = np.array([(y - low) / (high - low) for _, y in points])
    gap = LINE_HEIGHT / (axes.get_figure().get_figheight() - 0.9)  # type: ignore[union-attr]
    places = spread(heights, gap)
    for name, (x, y), height, place, colour in zip(
        short(names, 20), points, heights, places, colours, strict=True
    ):
        thin: dict[str, Any] = {"color": colour, "linewidth": 0.5, "alpha": 0.45, "zorder": 1}
        axes.plot([x, axes.get_xlim()[1]], [y, y], **thin)
        axes.plot([1, 1.07], [height, place], transform=axes.transAxes, clip_on=False, **thin)
        axes.text(1.08, place, name, transform=axes.transAxes, va="center", color=colour)


def spread(wanted: np.ndarray, gap: float) -> np.ndarray:
    """The places from 0 to 1 that are nearest to those wanted and at least `gap` apart."""
    from scipy.optimize import isotonic_regression

    # Of equal heights, the earlier is placed higher.
    order = np.argsort(-wanted, kind="stable")[::-1]
    steps = gap * np.arange(len(order))
    places = np.empty(len(order))
    places[order] = isotonic_regression(wanted[order] - steps).x.clip(0, 1 - steps[-1]) + steps
    return places


def label_columns(axes: Axes, places: Any, labels: Sequence[str], room: int) -> None:
    """Labels below a plot that is `room` characters wide: level if they fit, or else slanted."""
    if (max(map(len, labels)) + 1) * len(labels) <= room:
        axes.set_xticks(places, labels)
    else:
        angle = 40 if len(labels) <= room // 4 else 90
        align: dict[str, Any] = {"va": "center"} if angle == 90 else {}
        axes.set_xticks(places, labels, rotation=angle, ha="right", rotation_mode="anchor", **align)


def cells(axes: Axes, values: Any, **options: Any) -> Any:
    """A matrix as unit squares, with its first row on top."""
    mesh = axes.pcolormesh(values, **options)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    return mesh
