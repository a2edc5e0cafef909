"""Slices, behaviour tests and quoted texts, as tables and sentences."""

from collections import defaultdict
from typing import Any, NamedTuple

from polarity.bench.document import (
    Disagreements,
    Document,
    Label,
    Quote,
    Quotes,
    Result,
    ranked,
    ranking_score,
)
from polarity.bench.views import notes
from polarity.render.markup import WIDTH, as_paragraphs, as_table, captioned

ALL_TEXTS = "all texts"


class Cell(NamedTuple):
    value: float
    interval: list[float] | None = None


class Grid(NamedTuple):
    """Slices or capabilities down, and methods across."""

    title: str
    #: A ranking metric, or "failed".
    measure: str
    #: By the name of each row, its number of texts.
    texts: dict[str, int]
    #: By method, and then by the name of the row.
    cells: dict[str, dict[str, Cell]]


class QuoteList(NamedTuple):
    sentence: str
    methods: list[str]
    examples: list[Quote]


def blocks(document: Document, format: str, prefix: str = "") -> list[str]:
    """All that the run has to say on why. `prefix` starts each caption."""
    return [
        *slice_tables(document, format, prefix, slice_verdicts(document)),
        behaviour_table(document, format, prefix),
        as_paragraphs([prefix + reason for reason in document["omitted"]], format),
        # pdfLaTeX stops at much of what people write.
        *(_quotes(document, format, prefix) if format != "latex" else ()),
    ]


def slice_grids(document: Document) -> list[Grid]:
    metric, grids = document["protocol"]["ranked_by"], []
    for test, facts in document["tests"].items():
        cells = {}
        for row in ranked(document, test) if facts.get("slices") else ():
            cells[row["method"]] = {ALL_TEXTS: Cell(ranking_score(document, row), row["interval"])}
            for part in row["slices"]:
                cells[row["method"]][part["name"]] = Cell(part["score"], part["interval"])
        if cells:
            texts = {part["name"]: len(part["rows"]) for part in facts["slices"]}
            title = f"Slices{_on(document, test)}: {notes.METRIC_NAMES[metric]}"
            grids.append(Grid(title, metric, {ALL_TEXTS: facts["documents"]} | texts, cells))
    return grids


def behaviour_grids(document: Document) -> list[Grid]:
    texts: dict[str, int] = {}
    cells: dict[str, dict[str, Cell]] = defaultdict(dict)
    for row in ranked(document):
        for capability in row.get("behaviour", ()):
            name = capability["name"]
            texts[name] = max(texts.get(name, 0), capability["texts"])
            cells[row["method"]][name] = Cell(capability["failed"])
    return [Grid("Behaviour tests failed, %", "failed", texts, cells)] if cells else []


def slice_tables(
    document: Document, format: str, prefix: str = "", verdicts: list[str] | None = None
) -> list[str]:
    grids, tables = slice_grids(document), []
    for grid in grids:
        below = []
        if grid is grids[-1]:
            below = [*(verdicts or ()), *_missing_classes(document), *_definitions(document)]
        caption = f"{prefix}{grid.title}, with 95% intervals."
        tables.append(captioned(caption, _tables(grid, "slice", format), below, format))
    return tables


def behaviour_table(document: Document, format: str, prefix: str = "") -> str:
    for grid in behaviour_grids(document):
        below = []
        if document["protocol"]["splits"] > 1:
            below.append("A trained method answers with its model of the first split.")
        sizes = {tuple(c["texts"] for c in row.get("behaviour", ())) for row in ranked(document)}
        if len(sizes - {()}) > 1:
            below.append("A method with no neutral class is spared the tests that expect neutral.")
        caption = f"{prefix}{grid.title}."
        return captioned(caption, _tables(grid, "capability", format), below, format)
    return ""


def slice_verdicts(document: Document) -> list[str]:
    """A sentence for each pair of methods that differ on some slices by more than chance."""
    if "slice_differences" not in document or len(ranked(document)) < 2:
        return []
    gaps = defaultdict(list)
    for each in document["slice_differences"]:
        gap = notes.written_score(document, each["difference"])
        gaps[each["test"], each["better"], each["worse"]].append(f'"{each["slice"]}" by {gap}')

    sentences = []
    for (test, better, worse), slices in gaps.items():
        sentences.append(f"{better} beats {worse}{_on(document, test)} on {', '.join(slices)}.")
    correction = "5%, Holm-corrected for the slices and the pairs of methods"
    if not sentences:
        return [f"No slice tells the methods apart ({correction})."]
    base = document["protocol"].get("against", "the best of each slice")
    rule = f"These gaps are beyond chance ({correction}). Each method is compared with {base}."
    return [*sentences, rule]


def quote_lists(document: Document) -> list[QuoteList]:
    lists = [_quote_list(document, quotes) for quotes in document.get("quotes", ())]
    differ = document["disagreements"]
    if differ and differ["documents"] and not lists:
        lists.append(_lexicon_and_trained(document, differ))
    return lists


def answer(label: Label) -> str:
    return "declined" if label is None else str(label)


def csv_cells(result: Result) -> dict[str, Any]:
    """The further columns of a result's row."""
    if result["status"] != "ok":
        return {}
    cells: dict[str, Any] = {}
    for part in result.get("slices", ()):
        name = f"slice {part['name']}"
        cells[name], cells[f"{name} texts"] = part["score"], part["texts"]
        cells[f"{name} low"], cells[f"{name} high"] = part["interval"]
    for capability in result.get("behaviour", ()):
        cells[f"failed {capability['name']}"] = capability["failed"]
    return cells


def _tables(grid: Grid, heading: str, format: str) -> list[str]:
    """As many tables as it takes for each to fit on a line."""
    columns = {}
    for method, cells in grid.cells.items():
        columns[method] = [_written(grid.measure, cells.get(name)) for name in grid.texts]
    names, sizes = list(grid.texts), [f"{count:,}" for count in grid.texts.values()]
    room = WIDTH - min(max(map(len, [heading, *names])), 40) - max(map(len, ["texts", *sizes])) - 2

    shares: list[list[str]] = []
    left = 0
    for method, column in columns.items():
        width = max(map(len, [method, *column])) + 2
        if not shares or (width > left and format in ("plain", "latex")):
            shares.append([])
            left = room
        shares[-1].append(method)
        left -= width

    tables = []
    for methods in shares:
        body = list(map(list, zip(names, sizes, *(columns[m] for m in methods), strict=True)))
        tables.append(as_table([heading, "texts", *methods], body, format, text_columns=1))
    return tables


def _written(measure: str, cell: Cell | None) -> str:
    if cell is None:
        return "-"
    if cell.interval is None:
        return notes.written(measure, cell.value)
    low, high = (notes.written(measure, end) for end in cell.interval)
    return f"{notes.written(measure, cell.value)} ({low}-{high})"


def _missing_classes(document: Document) -> list[str]:
    """How a macro metric scores the slices that lack a class."""
    if document["protocol"]["ranked_by"] in ("accuracy", "mae"):
        return []
    slices = defaultdict(list)
    for test, facts in document["tests"].items():
        for part in facts.get("slices", ()):
            name = f'"{part["name"]}"{_on(document, test)}'
            if len(part["classes"]) == 1:
                slices["Of one class, so scored by the share that is right"].append(name)
            elif len(part["classes"]) < len(document["dataset"]["classes"]):
                slices["Lacking a class, so averaged over the classes present"].append(name)
    return [f"{rule}: {', '.join(names)}." for rule, names in slices.items()]


def _definitions(document: Document) -> list[str]:
    described = {}
    for facts in document["tests"].values():
        for part in facts.get("slices", ()):
            if part["description"]:
                described[part["name"]] = f'"{part["name"]}": {part["description"]}.'
    return [" ".join(described.values())] if described else []


def _quote_list(document: Document, quotes: Quotes) -> QuoteList:
    methods, texts, where = quotes["methods"], quotes["texts"], _on(document, quotes["test"])
    if len(methods) == 1:
        sentence = f"{methods[0]} gets {texts[0]:,} texts wrong{where}."
    else:
        sentence = (
            f"{methods[0]} is right and {methods[1]} is wrong on {texts[0]:,} texts{where}, and it "
            f"is the other way round on {texts[1]:,}."
        )
    return QuoteList(sentence, methods, quotes["examples"])


def _lexicon_and_trained(document: Document, differ: Disagreements) -> QuoteList:
    texts = document["tests"][differ["test"]]["documents"]
    sentence = (
        f"The best lexicon method, {differ['lexicon']}, and the best trained one, "
        f"{differ['trained']}, differ on {differ['documents']:,} of {texts:,} texts"
        f"{_on(document, differ['test'])}. The lexicon is right on {differ['lexicon_right']:,} of "
        f"them, and the trained method on {differ['trained_right']:,}."
    )
    examples = [
        Quote(row=e["row"], text=e["text"], label=e["label"], answers=[e["lexicon"], e["trained"]])
        for e in differ["examples"]
    ]
    return QuoteList(sentence, [differ["lexicon"], differ["trained"]], examples)


def _quotes(document: Document, format: str, prefix: str) -> list[str]:
    shown = []
    for sentence, methods, examples in quote_lists(document) if "quotes" in document else ():
        lines = []
        for example in examples:
            answers = zip(methods, map(answer, example["answers"]), strict=True)
            given = ", ".join(f"{method}: {label}" for method, label in answers)
            lines.append(f'"{example["text"]}" (label: {example["label"]}, {given})')
        if lines:
            shown.append(as_paragraphs([prefix + sentence, *lines], format))
    return shown


def _on(document: Document, test: str) -> str:
    return f" in the test set {test}" if len(document["tests"]) > 1 else ""
