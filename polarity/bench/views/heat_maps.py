"""Slices and behaviour tests as heat maps."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from polarity.bench.views import notes
from polarity.bench.views.diagnosis import Grid
from polarity.bench.views.figures import MOST_METHODS
from polarity.render import drawing
from polarity.render.drawing import INK, canvas, short

_MOST_COLUMNS = 7
_FEWEST_TEXTS = 30
_ROOM = 40  # characters
_ROW_HEIGHT = 0.24  # inches


def column_sets(grid: Grid) -> list[list[str]]:
    """The methods of each figure, in sets of about one size."""
    methods = list(grid.cells)[:MOST_METHODS]
    figures = -(-len(methods) // _MOST_COLUMNS)
    size = -(-len(methods) // figures)
    return [methods[start : start + size] for start in range(0, len(methods), size)]


def draw(grid: Grid, methods: list[str]) -> Figure:
    """All figures of one grid share a colour scale."""
    values = _values(grid, methods)
    if grid.measure == "failed":
        shades, colours = values, "Oranges"
    else:
        # A few tiny slices must not take up the whole scale.
        sizes = np.array(list(grid.texts.values()))
        telling = _values(grid, list(grid.cells))[sizes >= min(_FEWEST_TEXTS, sizes.max())]
        low, high = np.nanquantile(telling, [0.02, 0.98])
        shades, colours = np.clip((values - low) / max(high - low, 0.1), 0, 1), "Blues"
        if grid.measure == "mae":
            shades = 1 - shades

    figure, axes = canvas(0.9 + _ROW_HEIGHT * len(values))
    masked = np.ma.masked_invalid(shades)
    drawing.cells(axes, masked, cmap=colours, vmin=-0.05, vmax=1.1, ec="white", lw=1)
    for down, across in np.argwhere(np.isfinite(values)):
        colour = "white" if shades[down, across] > 0.6 else INK
        text = notes.written(grid.measure, values[down, across])
        axes.text(across + 0.5, down + 0.5, text, color=colour, size=8, ha="center", va="center")

    names = zip(short(list(grid.texts), 26), grid.texts.values(), strict=True)
    labels = [f"{name} ({texts:,})" for name, texts in names]
    axes.set_yticks(np.arange(len(labels)) + 0.5, labels, size=8)
    _label_methods(axes, short(methods, 20))
    return figure


def _label_methods(axes: Axes, names: list[str]) -> None:
    """Above the map, where a reader of a long one starts."""
    axes.xaxis.tick_top()
    places = np.arange(len(names)) + 0.5
    if (max(map(len, names)) + 1) * len(names) <= _ROOM:
        axes.set_xticks(places, names)
    else:
        axes.set_xticks(places, names, rotation=35, ha="left", rotation_mode="anchor")


def _values(grid: Grid, methods: list[str]) -> np.ndarray:
    values = np.full((len(grid.texts), len(methods)), np.nan)
    for across, method in enumerate(methods):
        for down, name in enumerate(grid.texts):
            if name in grid.cells[method]:
                values[down, across] = grid.cells[method][name].value
    return values
