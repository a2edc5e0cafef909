"""The trend of a summary."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from polarity.analysis.document import Document
from polarity.labels import NEGATIVE, POSITIVE
from polarity.render import drawing
from polarity.render.drawing import BLUE, COLOURS, MUTED, ORANGE

_MOST_LABELS = 6


def trend(document: Document) -> Figure:
    """The share of the negative and the positive texts, or of the first few classes."""
    periods, classes = document["periods"], document["classes"]
    colours = {name: c for name, c in ((NEGATIVE, ORANGE), (POSITIVE, BLUE)) if name in classes}
    colours = colours or dict(zip(classes, COLOURS, strict=False))
    shown = list(colours)[: 1 if len(classes) == 2 else None]
    names = [period["name"] for period in periods]
    # Periods with no texts leave a gap, so that the axis is true to time.
    places = np.array([_first_day(name) for name in names], "datetime64[D]").astype(float)
    figure, axes = drawing.canvas(2.7)
    lines = []
    for name in shown:
        low, high = np.transpose([period["intervals"][name] for period in periods])
        axes.fill_between(places, low, high, color=colours[name], alpha=0.15, linewidth=0)
        shares = [period["shares"][name] for period in periods]
        lines += axes.plot(
            places, shares, "o-", color=colours[name], ms=3 * (len(names) <= 60), lw=1.5
        )
    for each in document["findings"]:
        if each["kind"] in ("change", "spike") and each["group"] is None:
            axes.axvline(
                places[names.index(str(each["period"]))], color=MUTED, linewidth=0.8, linestyle=":"
            )
    ticks = np.unique(np.searchsorted(places, np.linspace(places[0], places[-1], _MOST_LABELS)))
    ticks = ticks[np.diff(places[ticks], append=np.inf) > np.ptp(places) / 10]
    drawing.label_columns(axes, places[ticks], [names[at] for at in ticks], 54)
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y")
    drawing.legend(figure, lines, drawing.short(shown), 4)
    return figure


def _first_day(name: str) -> str:
    year, is_quarter, quarter = name.partition("-Q")
    return f"{year}-{3 * int(quarter) - 2:02}" if is_quarter else name
