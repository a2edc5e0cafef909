"""The figures of several comparisons together."""

import numpy as np
from matplotlib.figure import Figure

from polarity.bench.document import Ranks
from polarity.bench.views import notes
from polarity.render import drawing
from polarity.render.drawing import BLUE, INK, MUTED, canvas, short


def alike(mean_ranks: list[float], critical: float) -> list[tuple[int, int]]:
    """The longest runs of ascending ranks whose ends do not differ, as their first and last."""
    lasts = np.searchsorted(mean_ranks, np.add(mean_ranks, critical)) - 1
    starts = np.flatnonzero(np.diff(lasts, prepend=-1)).tolist()
    return [(first, int(lasts[first])) for first in starts if lasts[first] > first]


def critical_difference(ranks: Ranks) -> Figure:
    """Demšar's diagram: a bar joins the methods that the test cannot tell apart."""
    names, means = short(list(ranks["mean"]), 18), list(ranks["mean"].values())
    count, critical = len(names), ranks["critical_difference"]
    bars, half = alike(means, critical), -(-count // 2)
    below = 0.5 * len(bars) + 1
    figure, axes = canvas(0.9 + 0.19 * (half + below + 1.5))
    for at, (name, mean) in enumerate(zip(names, means, strict=True)):
        left = at < half
        depth, edge = below + (at if left else count - 1 - at), 1 if left else count
        axes.plot([mean, mean, edge], [0, depth, depth], color=MUTED, lw=0.8, clip_on=False)
        axes.annotate(
            f"{name} ({mean:.2f})",
            (edge, depth),
            (-4 if left else 4, 0),
            textcoords="offset points",
            ha="right" if left else "left",
            va="center",
        )
    for level, (first, last) in enumerate(bars, 1):
        ends = [means[first], means[last]]
        axes.plot(ends, [0.5 * level] * 2, color=BLUE, lw=3, solid_capstyle="round", clip_on=False)
    axes.set(xlim=(1, count), ylim=(below + half - 0.5, 0), yticks=[])
    axes.set_xticks(range(1, count + 1, -(-count // 10)))
    axes.xaxis.tick_top()
    axes.tick_params(length=3)
    axes.spines[:].set_visible(False)
    axes.spines["top"].set(visible=True, color=INK)
    axes.set_title(f"mean rank; the critical difference is {critical:.2f}", color=MUTED)
    return figure


def heat_map(scores: np.ndarray, names: list[str], metric: str, limits: np.ndarray) -> Figure:
    """`limits` are the scores at the ends of the colour scale, which all methods share."""
    figure, axes = canvas(min(1.3 + 0.45 * len(names), 4.6))
    low, high = limits
    merit = (scores - low) / max(high - low, 1e-9)
    merit = np.ma.masked_invalid(1 - merit if metric == "mae" else merit)
    drawing.cells(axes, merit, cmap="Blues", vmin=-0.1, vmax=1.1, ec="white", lw=1)
    for down, across in np.argwhere(np.isfinite(scores)) if len(names) <= 12 else ():
        colour = "white" if merit[down, across] > 0.6 else INK
        text, size = notes.written(metric, scores[down, across]), 9 if len(names) <= 7 else 7
        axes.text(across + 0.5, down + 0.5, text, color=colour, size=size, ha="center", va="center")
    labels, middles = short(names, 16), np.arange(len(names)) + 0.5
    axes.set_yticks(middles, labels)
    drawing.label_columns(axes, middles, labels, 42)
    axes.set(xlabel="tested on", ylabel="trained on")
    return figure
