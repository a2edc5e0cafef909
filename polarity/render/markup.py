"""Tables and sentences as plain text, Markdown, LaTeX, HTML or CSV. Users' text stays text."""

import csv
import html
import io
import re
from collections.abc import Callable
from textwrap import fill
from typing import Any

from tabulate import tabulate

from polarity.tabular.cells import guarded
from polarity.utils.terminal import printable

WIDTH = 100

_STYLES = {"plain": "plain", "markdown": "pipe", "html": "unsafehtml"}
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "±": r"$\pm$",
        "†": r"$^\dagger$",
    }
)
_ESCAPES: dict[str, Callable[[str], str]] = {
    "plain": str,
    "markdown": lambda text: re.sub(r"([\\`*\[\]<>|&]|(?<!\w)_|_(?!\w))", r"\\\1", text),
    "latex": lambda text: text.translate(_LATEX),
    "html": html.escape,
}


class Bold(str):
    """A cell that LaTeX sets in bold."""


def as_table(
    headers: list[str], body: list[list[str]], format: str, text_columns: int, width: int = WIDTH
) -> str:
    cells = [[_ESCAPES[format](one_line(cell)) for cell in row] for row in [headers, *body]]
    if format == "latex":
        return _booktabs([headers, *body], cells, text_columns)
    headers, body = cells[0], cells[1:]
    align = ["left"] * text_columns + ["right"] * (len(headers) - text_columns)
    if format != "plain":
        return str(tabulate(body, headers, _STYLES[format], disable_numparse=True, colalign=align))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    room = min(widths[0], max(width - sum(each + 2 for each in widths[1:]), 8))
    for row in body:
        # A long spec may break after each of its settings.
        name = re.sub(r"([:,])(?=\w+=)", r"\1 ", row[0]) if len(row[0]) > room else row[0]
        row[0] = fill(name, room, break_on_hyphens=False)
    # The heading goes in as a row, because tabulate would pad it and leave names no room.
    rule = ["-" * each for each in (room, *widths[1:])]
    return str(
        tabulate([headers, rule, *body], tablefmt="plain", disable_numparse=True, colalign=align)
    )


def _booktabs(rows: list[list[str]], escaped: list[list[str]], text_columns: int) -> str:
    cells = [
        [
            rf"\textbf{{{text}}}" if isinstance(cell, Bold) else text
            for cell, text in zip(*pair, strict=True)
        ]
        for pair in zip(rows, escaped, strict=True)
    ]
    # A heading breaks at its comma, so that its column can be narrow.
    cells[0] = [re.sub("(.+), (.+)", r"\\shortstack[r]{\1\\\\{}\2}", cell) for cell in cells[0]]
    # The braces keep a first cell such as "*" from being read as part of the line break before it.
    header, *body = (re.sub(r"^\*", "{*}", " & ".join(row)) + r" \\" for row in cells)
    align = "l" * text_columns + "r" * (len(rows[0]) - text_columns)
    start = rf"\begin{{tabular}}{{@{{}}{align}@{{}}}}"
    return "\n".join(
        [start, r"\toprule", header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
    )


def captioned(caption: str, tables: list[str], sentences: list[str], format: str) -> str:
    """Tables from `as_table`, with a line above them and notes below. In LaTeX it is one float."""
    tables = list(filter(None, tables))
    if format != "latex":
        blocks = [as_paragraphs([caption] * bool(caption), format), *tables]
        return "\n\n".join(filter(None, [*blocks, as_paragraphs(sentences, format)]))
    lines = [
        r"\begin{table}[htbp]",
        rf"\caption{{{_ESCAPES[format](one_line(caption))}}}",
        r"\footnotesize\setlength{\tabcolsep}{3pt}\medskip",
        *(rf"{{\centering{table}\par}}\medskip" for table in tables),
        as_paragraphs(sentences, format),
        r"\end{table}",
    ]
    return "\n".join(filter(None, lines))


def as_paragraphs(sentences: list[str], format: str) -> str:
    lines = [one_line(sentence) for sentence in sentences]
    if format == "html":
        return "".join(f"<p>{html.escape(line)}</p>" for line in lines)
    if format == "latex":
        # They are typeset, since a reader of the table needs them.
        return "\n".join(rf"{{\raggedright {_ESCAPES[format](line)}\par}}" for line in lines)
    if format == "markdown":
        return "\n\n".join(fill(_ESCAPES[format](line), WIDTH) for line in lines)
    return "\n".join(fill(line, WIDTH, subsequent_indent="  ") for line in lines)


def as_csv(rows: list[list[Any]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [guarded([one_line(cell)])[0] if isinstance(cell, str) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().rstrip("\n")


def one_line(text: str) -> str:
    return printable(text.replace("\n", " "))
