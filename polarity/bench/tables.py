"""A report as text: plain, Markdown, LaTeX, CSV, or HTML for a notebook."""

import csv
import html
import io
import re
from collections.abc import Callable
from textwrap import fill
from typing import Any

from tabulate import tabulate

from polarity.bench import notes
from polarity.bench.report import Report
from polarity.data.cells import spreadsheet_safe
from polarity.errors import unknown
from polarity.terminal import printable

WIDTH = 100

Row = dict[str, Any]

_STYLES = {"plain": "plain", "markdown": "pipe", "latex": "latex_raw", "html": "unsafehtml"}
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
    }
)
_ESCAPES: dict[str, Callable[[str], str]] = {
    "plain": str,
    "markdown": lambda text: re.sub(r"([\\`*\[\]<>|&]|(?<!\w)_|_(?!\w))", r"\\\1", text),
    "latex": lambda text: text.translate(_LATEX),
    "html": html.escape,
}
_CSV_COLUMNS = (
    "method family test status accuracy accuracy_low accuracy_high macro_f1 f1_pn "
    "balanced_accuracy mae macro_mae change change_low change_high coverage fit_seconds "
    "documents_per_second tied_with_best p_value remarks learned_from reason"
)


def render(report: Report, format: str) -> str:
    if format == "csv":
        return _csv(report)
    if format not in _STYLES:
        raise unknown("format", format, [*_STYLES, "csv"])
    blocks = [_paragraphs([notes.heading(report)], format)]
    for test in report.data["tests"]:
        if test != "cv":
            blocks.append(_paragraphs([notes.test_heading(report, test)], format))
        blocks += [_ranking(report, test, format), _curve(report, test, format)]
        asides = [] if format == "plain" else _asides(report, test)
        blocks.append(_paragraphs(asides + notes.test_notes(report, test), format))
    blocks.append(_paragraphs(notes.general_notes(report), format))
    return "\n\n".join(filter(None, blocks))


def columns(report: Report, test: str) -> dict[str, Callable[[Row], str]]:
    """The figures shown for a test set: each heading, and how to write its cell."""
    rating = report.data["protocol"]["task"] == "rating"
    later = report.data["protocol"]["same_period"] not in (None, test)
    shown: dict[str, Callable[[Row], str]] = {
        "accuracy": lambda row: _percent(row["accuracy"]),
    }
    if rating:
        shown["MAE"] = lambda row: f"{row['mae']:.3f}"
        shown["macro MAE"] = lambda row: f"{row['macro_mae']:.3f}"
    else:
        shown["95% CI"] = lambda row: "-".join(map(_percent, row["accuracy_interval"]))
        shown["macro F1"] = lambda row: _percent(row["macro_f1"])
        if any(row["f1_pn"] not in (None, row["macro_f1"]) for row in report.ranked(test)):
            shown["F1-PN"] = lambda row: _percent(row["f1_pn"])
    if later:
        # The costs are those of the training period's table, since there is one fit.
        signed = (lambda x: f"{x:+.3f}") if rating else (lambda x: f"{100 * x:+.1f}")
        shown["change"] = lambda row: signed(row["change"])
        shown["its 95% CI"] = lambda row: " to ".join(map(signed, row["change_interval"]))
        return shown
    shown["coverage"] = lambda row: _percent(row["coverage"])
    shown["fit s"] = lambda row: f"{row['fit_seconds']:.2f}"
    shown["docs/s"] = lambda row: f"{float(format(row['documents_per_second'], '.3g')):,.0f}"
    return shown


def _ranking(report: Report, test: str, format: str) -> str:
    shown = columns(report, test)
    body = []
    for row in report.ranked(test):
        name = row["method"] + f" {notes.TIE_MARK}" * row["tied_with_best"]
        if row["remarks"] and format == "plain":
            name += f" ({'; '.join(row['remarks'])})"
        body.append([name, row["family"], *(cell(row) for cell in shown.values())])
    stopped = [row for row in report.results if row["test"] == test and row["status"] != "ok"]
    if format != "plain":
        body += [[r["method"], r["family"], r["status"], *[""] * (len(shown) - 1)] for r in stopped]
    table = _table(["method", "family", *shown], body, format, text_columns=2) if body else ""
    if format != "plain":
        return table
    indent = len(table.split("\n")[1].split()[0]) if table else 12
    reasons = [f"{row['method']:{indent}}  {row['status']}: {row['reason']}" for row in stopped]
    lines = [
        fill(_one_line(reason), WIDTH, subsequent_indent=" " * (indent + 2)) for reason in reasons
    ]
    return "\n".join(filter(None, [table, *lines]))


def _asides(report: Report, test: str) -> list[str]:
    """The limits and reasons that a plain table shows in its rows."""
    rows = [row for row in report.results if row["test"] == test]
    said = {row["method"]: row.get("reason") or "; ".join(row["remarks"]) for row in rows}
    return [f"{method}: {text}" for method, text in said.items() if text]


def _curve(report: Report, test: str, format: str) -> str:
    points = [point for point in report.data["learning_curve"] if point["test"] == test]
    if not points:
        return ""
    sizes = sorted({point["labels"] for point in points})[-10:]
    written = "{:.3f}".format if report.data["protocol"]["ranked_by"] == "mae" else _percent
    scores = {(point["method"], point["labels"]): written(point["score"]) for point in points}
    methods = dict.fromkeys(point["method"] for point in points)
    body = [[method, *(scores.get((method, size), "") for size in sizes)] for method in methods]
    return _table(["labels:", *map(str, sizes)], body, format, text_columns=1)


def _table(headers: list[str], body: list[list[str]], format: str, text_columns: int) -> str:
    cells = [[_ESCAPES[format](_one_line(cell)) for cell in row] for row in [headers, *body]]
    headers, body = cells[0], cells[1:]
    align = ["left"] * text_columns + ["right"] * (len(headers) - text_columns)
    if format != "plain":
        return str(tabulate(body, headers, _STYLES[format], disable_numparse=True, colalign=align))
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    room = min(widths[0], max(WIDTH - sum(width + 2 for width in widths[1:]), 8))
    for row in body:
        # A long spec may break after each of its settings.
        name = re.sub(r"([:,])(?=\w+=)", r"\1 ", row[0]) if len(row[0]) > room else row[0]
        row[0] = fill(name, room, break_on_hyphens=False)
    # The heading goes in as a row, because tabulate would pad it and leave names no room.
    rule = ["-" * width for width in (room, *widths[1:])]
    return str(
        tabulate([headers, rule, *body], tablefmt="plain", disable_numparse=True, colalign=align)
    )


def _paragraphs(sentences: list[str], format: str) -> str:
    lines = [_one_line(sentence) for sentence in sentences]
    if format == "html":
        return "".join(f"<p>{html.escape(line)}</p>" for line in lines)
    if format == "latex":
        return "\n".join(
            fill(line, WIDTH, initial_indent="% ", subsequent_indent="% ") for line in lines
        )
    if format == "markdown":
        return "\n\n".join(fill(_ESCAPES[format](line), WIDTH) for line in lines)
    return "\n".join(fill(line, WIDTH, subsequent_indent="  ") for line in lines)


def _csv(report: Report) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, _CSV_COLUMNS.split(), extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for result in report.results:
        row = result | {key: "; ".join(result.get(key, ())) for key in ("remarks", "learned_from")}
        for name in ("accuracy", "change"):
            ends = (f"{name}_low", f"{name}_high")
            row |= zip(ends, result.get(f"{name}_interval", ()), strict=False)
        writer.writerow(
            {k: spreadsheet_safe(_one_line(v)) if isinstance(v, str) else v for k, v in row.items()}
        )
    return out.getvalue().rstrip("\n")


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))


def _percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:.1f}"
