"""The result of `summarise`: as text, JSON, a DataFrame, a workbook and a page."""

import html
import json
import os
from functools import partial
from typing import Any

import pandas as pd

from polarity.analysis import wording
from polarity.analysis.document import Document, Entry
from polarity.render.markup import as_paragraphs, as_table
from polarity.utils.files import atomic_path, write_text

_SHOWN_GROUPS, _SHOWN_PERIODS, _SHOWN_TOPICS = 20, 24, 10


class Summary:
    """Shares, findings and topics. Printing it shows them as text.

    Parameters
    ----------
    data : dict
        The document that `--json` writes. It stays available as `data`.

    Examples
    --------
    >>> import pandas as pd
    >>> summary = polarity.summarise(pd.DataFrame({"text": ["Superb", "Awful"]}))
    >>> summary.to_dataframe()["negative"].tolist()
    [0.5]
    """

    def __init__(self, data: Document) -> None:
        self.data = data

    def to_dict(self) -> Document:
        """The same as `data`."""
        return self.data

    def to_json(self) -> str:
        """`data` as JSON."""
        return json.dumps(self.data, indent=2)

    def to_dataframe(self) -> pd.DataFrame:
        """Each class's share and interval, in a row for the file, each group and each period."""
        data = self.data
        parts = {"overall": [data["overall"]], "group": data["groups"], "period": data["periods"]}
        return pd.DataFrame(
            [{"kind": kind} | _flat(e) for kind, each in parts.items() for e in each]
        )

    def to_html(self) -> str:
        """One page that loads nothing and runs no script."""
        from polarity.analysis.figures import trend
        from polarity.render.drawing import embedded
        from polarity.render.frame import render_page

        data = self.data
        return render_page(
            "polarity.analysis",
            "summary.html",
            data=data,
            say=wording,
            groups=self._shown_groups(),
            differing={each["group"] for each in data["findings"] if each["kind"] == "group"},
            trend=embedded(partial(trend, data)) if len(data["periods"]) > 1 else None,
            most_topics=_SHOWN_TOPICS,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `data` as JSON."""
        write_text(path, self.to_json() + "\n")

    def save_html(self, path: str | os.PathLike[str]) -> None:
        """Write the page."""
        write_text(path, self.to_html())

    def save_workbook(self, path: str | os.PathLike[str]) -> None:
        """Write an `.xlsx` file with a sheet each for the findings, shares and topics."""
        from polarity.tabular.spreadsheet import PERCENT, write_sheets

        data = self.data
        sentences = [each["sentence"] for each in data["findings"]]
        lead, read = wording.headlines(data)[0], wording.what_was_read(data)
        notes = [note for note in data["notes"] if note not in data.get("read", ())]
        told = dict.fromkeys([lead, *read, *sentences, *wording.trust(data), *notes])
        tables: dict[str, list[Any]] = {
            "Findings": [{"finding": sentence} for sentence in told],
            "Overall": [_flat(data["overall"])],
            "Groups": [
                _flat(each) | {"rank": each["rank"], "complaints": _names(each)}
                for each in data["groups"]
            ],
            "Periods": list(map(_flat, data["periods"])),
            "Complaints": list(map(_flat_topic, data["complaints"])),
            "Praise": list(map(_flat_topic, data["praise"])),
        }
        sheets = {title: pd.DataFrame(rows, dtype=object) for title, rows in tables.items() if rows}
        for frame in sheets.values():
            frame.attrs[PERCENT] = tuple(frame.columns)
        with atomic_path(path) as scratch:
            write_sheets({title: [frame] for title, frame in sheets.items()}, scratch)

    def __repr__(self) -> str:
        data, first = self.data, self.data["classes"][0]

        def shares(title: str, entries: list[Entry]) -> str:
            body = [
                [
                    e["name"],
                    f"{e['texts']:,}",
                    *map(wording.percent, e["shares"].values()),
                    wording.likely_range(e, first),
                ]
                for e in entries
            ]
            headers = [title, "texts", *data["classes"], f"{first}, likely range"]
            return as_table(headers, body, "plain", text_columns=1) if body else ""

        def topics(title: str, found: list[Any]) -> str:
            body = [
                [
                    t["name"],
                    ", ".join(t["words"][1:4]),
                    f"{t['texts']:,}",
                    wording.percent(t["share"]),
                ]
                for t in found[:_SHOWN_TOPICS]
            ]
            return as_table([title, "also", "texts", "share"], body, "plain", 2) if body else ""

        groups = self._shown_groups()
        lead, *findings = wording.headlines(data)
        blocks = [
            as_paragraphs([lead, *wording.what_was_read(data)], "plain"),
            as_paragraphs(findings, "plain"),
            shares(data["by"] or "", [data["overall"], *groups]),
            as_paragraphs(wording.about_groups(data, len(groups)), "plain"),
            shares(data["every"] or "", data["periods"][-_SHOWN_PERIODS:]),
            topics("complaint", data["complaints"]),
            topics("praise", data["praise"]),
            as_paragraphs(wording.trust(data), "plain"),
        ]
        return "\n\n".join(filter(None, blocks))

    def _repr_html_(self) -> str:
        # In a frame, the page's styles do not reach the notebook.
        page = html.escape(self.to_html())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:720px;border:0"></iframe>'

    def _shown_groups(self) -> list[Entry]:
        """The worst and the best."""
        ranked, half = [g for g in self.data["groups"] if g["rank"] is not None], _SHOWN_GROUPS // 2
        return ranked if len(ranked) <= _SHOWN_GROUPS else ranked[:half] + ranked[-half:]


def _flat(entry: Entry) -> dict[str, Any]:
    row: dict[str, Any] = {
        "name": entry["name"],
        "texts": entry["texts"],
        "labelled": entry["labelled"],
    }
    for name, share in entry["shares"].items():
        low, high = entry["intervals"][name]
        row |= {name: share, f"{name}_low": low, f"{name}_high": high}
    return row


def _flat_topic(topic: Any) -> dict[str, Any]:
    quotes = {f"example {number}": text for number, text in enumerate(topic["examples"], 1)}
    plain = {key: topic[key] for key in ("name", "texts", "share", "rising")}
    return plain | {"words": ", ".join(topic["words"])} | quotes


def _names(group: Entry) -> str:
    return ", ".join(each["name"] for each in group["complaints"])
