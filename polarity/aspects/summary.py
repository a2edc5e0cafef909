"""The result of an analysis, as text, JSON and a page."""

import json
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any, NamedTuple

from polarity.utils.terminal import printable

FORMAT = 1

_MARKS = {"positive": "+", "negative": "-", "neutral": "="}
_EXAMPLE_WIDTH = 160


class Aspect(NamedTuple):
    """`positive`, `negative` and `neutral` count clauses. `examples` has some of each."""

    name: str
    reviews: int
    positive: int
    negative: int
    neutral: int
    examples: dict[str, list[str]]

    @property
    def mentions(self) -> int:
        return self.positive + self.negative + self.neutral

    def share(self, side: str) -> float:
        return getattr(self, side) / max(self.mentions, 1)

    @property
    def shown_examples(self) -> list[tuple[str, str]]:
        """Praise and blame, or neutral clauses where there is neither."""
        sides = ("positive", "negative") if self.positive + self.negative else ("neutral",)
        return [(side, text) for side in sides for text in self.examples[side]]


@dataclass(frozen=True)
class Summary:
    """The aspects, most mentioned first. `summary["food"]` is one of them."""

    aspects: list[Aspect]
    reviews: int
    clauses: int
    language: str
    method: str
    #: The columns of `to_dataframe`.
    by_row: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)
    #: What was read from the file, if the texts came from one.
    notes: list[str] = field(default_factory=list)

    def __getitem__(self, name: str) -> Aspect:
        return {aspect.name: aspect for aspect in self.aspects}[name]

    def __iter__(self) -> Any:
        return iter(self.aspects)

    @property
    def headline(self) -> str:
        counts = ((self.reviews, "review"), (self.clauses, "clause"))
        sizes = ", ".join(f"{count:,} {what}{'' if count == 1 else 's'}" for count, what in counts)
        return f"{sizes}; polarity by {self.method}"

    def __str__(self) -> str:
        from tabulate import tabulate

        top = "\n".join([self.headline, *self.notes])
        if not self.aspects:
            return printable(f"{top}\n\nNo aspect was found. Name some with keywords.")
        rows = [
            [printable(a.name), f"{a.mentions:,}", f"{a.reviews:,}"]
            + [f"{a.share(side):.0%}" if a.mentions else "-" for side in _MARKS]
            for a in self.aspects
        ]
        headers = ["aspect", "mentions", "reviews", *_MARKS]
        table = tabulate(rows, headers, disable_numparse=True, colalign=["left", *["right"] * 5])
        lines = [top, "", table]
        for aspect in self.aspects:
            if aspect.shown_examples:
                lines += ["", aspect.name]
            for side, text in aspect.shown_examples:
                lines.append(
                    f"  {_MARKS[side]} {shorten(text, _EXAMPLE_WIDTH, placeholder=' ...')}"
                )
        return printable("\n".join(lines))

    def to_dict(self) -> dict[str, Any]:
        aspects = [
            {"name": a.name, "mentions": a.mentions}
            | a._asdict()
            | {f"{side}_share": a.share(side) for side in _MARKS}
            for a in self.aspects
        ]
        about = {
            name: value for name, value in vars(self).items() if name not in ("aspects", "by_row")
        }
        return {"format": FORMAT, **about, "aspects": aspects}

    def to_dataframe(self) -> Any:
        """For each mention: its text's `row` from 1, the `aspect`, `polarity` and `clause`."""
        import pandas as pd

        return pd.DataFrame(self.by_row)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2) + "\n"

    def to_html(self, title: str = "Aspects") -> str:
        """One page that loads nothing and has no script."""
        from polarity.render.frame import render_page

        return render_page("polarity.aspects", "aspects.html", summary=self, title=title)
