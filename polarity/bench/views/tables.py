"""What the text of a report holds: its rankings, learning curves and notes."""

from collections.abc import Callable
from functools import partial
from textwrap import fill
from typing import Any

from polarity.bench.document import (
    CROSS_VALIDATION,
    Document,
    Finished,
    curve_points,
    ranked,
    stopped,
)
from polarity.bench.views import diagnosis, notes
from polarity.bench.views.notes import written_score
from polarity.render.markup import WIDTH, Bold, as_csv, as_paragraphs, as_table, captioned, one_line

_CSV_COLUMNS = (
    "method family test status accuracy accuracy_low accuracy_high macro_f1 f1_pn "
    "balanced_accuracy mae macro_mae change change_low change_high coverage fit_seconds "
    "documents_per_second tied_with_best p_value remarks learned_from reason outside_labels "
    "score_without_overlap difference difference_low difference_high difference_p_value "
    "deviation ageing ageing_low ageing_high auc calibration_error declined"
)
_HEADINGS = {
    "accuracy": "accuracy",
    "macro_f1": "macro F1",
    "f1_pn": "F1-PN",
    "balanced_accuracy": "macro recall",
    "mae": "MAE",
    "macro_mae": "macro MAE",
}


def render(document: Document, format: str) -> str:
    if format == "csv":
        return _csv(document)
    heading, tests = notes.heading(document), list(document["tests"])
    read = notes.what_was_read(document)
    blocks = [] if format == "latex" else [as_paragraphs([heading, *read], format)]
    closing = [notes.ranking_rule(document, format), *notes.general_notes(document)]
    if format == "latex":
        closing += read
    for test in tests:
        caption = [] if test == CROSS_VALIDATION else [notes.test_heading(document, test)]
        below = [] if format == "plain" else _asides(document, test)
        below += notes.test_notes(document, test, format)
        below += notes.from_scores(ranked(document, test))
        if format == "latex":
            # Floats move apart, so each has to say what it shows.
            caption = [heading, *caption]
            below += closing if test == tests[-1] else closing[:1]
        tables = [_ranking(document, test, format), _curve(document, test, format)]
        blocks.append(captioned(". ".join(caption), tables, below, format))
    blocks += diagnosis.blocks(document, format)
    if format != "latex":
        blocks.append(as_paragraphs(closing, format))
    return "\n\n".join(filter(None, blocks))


def columns(document: Document, test: str) -> dict[str, Callable[[Finished], str]]:
    """The figures shown for a test set: each heading, and how to write its cell."""
    rating = document["protocol"]["task"] == "rating"
    later = document["protocol"]["same_period"] not in (None, test)
    metric, rows = document["protocol"]["ranked_by"], ranked(document, test)
    wanted = {"accuracy", metric, *(["mae", "macro_mae"] if rating else ["macro_f1"])}
    if not rating and any(row["f1_pn"] not in (None, row["macro_f1"]) for row in rows):
        wanted.add("f1_pn")
    shown: dict[str, Callable[[Finished], str]] = {}
    for key, heading in _HEADINGS.items():
        if key in wanted:
            shown[heading] = partial(notes.mean_and_deviation, key)
        if key == metric:
            shown["95% CI"] = lambda row: "-".join(
                written_score(document, x) for x in row["interval"]
            )
    signed = partial(notes.signed, document)
    if any("difference" in row for row in rows):
        # With these, the costs would not fit on a line.
        differences: dict[str, Callable[[Finished], str]] = {
            "difference": lambda row: signed(row["difference"]),
            "paired 95% CI": lambda row: " to ".join(map(signed, row["difference_interval"])),
            "p": lambda row: notes.p_value(row["difference_p_value"]),
        }
        shown = {name: shown[name] for name in (_HEADINGS[metric], "95% CI")}
        shown |= {name: partial(_if_different, cell) for name, cell in differences.items()}
        if not later:
            return shown
    if later:
        # The costs are those of the training period's table, since there is one fit.
        shown["change"] = lambda row: signed(row["change"])
        # The interval that is shown is the one on which the verdict rests.
        if rows and all("ageing" in row for row in rows):
            shown["ageing"] = lambda row: signed(row["ageing"])
            shown["its 95% CI"] = lambda row: " to ".join(map(signed, row["ageing_interval"]))
        else:
            shown["its 95% CI"] = lambda row: " to ".join(map(signed, row["change_interval"]))
        return shown
    if "seeds" not in document["protocol"]:
        shown["coverage"] = lambda row: _percent(row["coverage"])
    shown["fit s"] = lambda row: _seconds(row["fit_seconds"])
    shown["docs/s"] = lambda row: _rate(row["documents_per_second"])
    return shown


def score_columns(rows: list[Finished]) -> dict[str, Callable[[Finished], str]]:
    """The further columns of the page, for the rows that have a score for each text."""
    shown: dict[str, Callable[[Finished], str]] = {}
    if any("auc" in row for row in rows):
        shown["AUC"] = lambda row: _percent(row.get("auc"))
    if any("calibration_error" in row for row in rows):
        shown["calibration error"] = lambda row: _percent(row.get("calibration_error"))
    return shown


def _if_different(cell: Callable[[Finished], str], row: Finished) -> str:
    return cell(row) if "difference" in row else ""


def _ranking(document: Document, test: str, format: str) -> str:
    shown, ranking = columns(document, test), _HEADINGS[document["protocol"]["ranked_by"]]
    body = []
    for row in ranked(document, test):
        name, cells = row["method"], {title: cell(row) for title, cell in shown.items()}
        if row["tied_with_best"] and format == "latex":
            cells[ranking] = Bold(cells[ranking])
        elif row["tied_with_best"]:
            name += f" {notes.TIE_MARK}"
        if notes.limits(row) and format == "plain":
            name += f" ({'; '.join(notes.limits(row))})"
        body.append([name, notes.family(row), *cells.values()])
    unfinished = stopped(document, test)
    if format != "plain":
        body += [
            [r["method"], r["family"], r["status"], *[""] * (len(shown) - 1)] for r in unfinished
        ]
    table = as_table(["method", "family", *shown], body, format, text_columns=2) if body else ""
    if format != "plain":
        return table
    indent = len(table.split("\n")[1].split()[0]) if table else 12
    reasons = [f"{row['method']:{indent}}  {row['status']}: {row['reason']}" for row in unfinished]
    lines = [
        fill(one_line(reason), WIDTH, subsequent_indent=" " * (indent + 2)) for reason in reasons
    ]
    return "\n".join(filter(None, [table, *lines]))


def _asides(document: Document, test: str) -> list[str]:
    """The limits and reasons that a plain table shows in its rows."""
    said = {row["method"]: "; ".join(notes.limits(row)) for row in ranked(document, test)}
    said |= {row["method"]: row["reason"] for row in stopped(document, test)}
    return [f"{method}: {text}" for method, text in said.items() if text]


def _curve(document: Document, test: str, format: str) -> str:
    points = curve_points(document, test)
    if not points:
        return ""
    sizes = sorted({point["labels"] for point in points})[-10:]
    scores = {(p["method"], p["labels"]): written_score(document, p["score"]) for p in points}
    methods = dict.fromkeys(point["method"] for point in points)
    body = [[method, *(scores.get((method, size), "") for size in sizes)] for method in methods]
    return as_table(["labels:", *map(str, sizes)], body, format, text_columns=1)


def _csv(document: Document) -> str:
    names, rows = _CSV_COLUMNS.split(), []
    for result in document["results"]:
        row: dict[str, Any] = dict(result)
        row |= {key: "; ".join(row.get(key, ())) for key in ("remarks", "learned_from")}
        row["deviation"] = row.get("deviation", {}).get(document["protocol"]["ranked_by"])
        for name in ("accuracy", "change", "difference", "ageing"):
            ends = (f"{name}_low", f"{name}_high")
            row |= zip(ends, row.get(f"{name}_interval", ()), strict=False)
        row |= diagnosis.csv_cells(result)
        rows.append(row)
    for result in document["results"]:
        names += [name for name in diagnosis.csv_cells(result) if name not in names]
    return as_csv([names, *([row.get(name) for name in names] for row in rows)])


def _percent(fraction: float | None) -> str:
    return "" if fraction is None else f"{100 * fraction:.1f}"


def _seconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.2f}"


def _rate(per_second: float | None) -> str:
    return "" if per_second is None else f"{float(format(per_second, '.3g')):,.0f}"
