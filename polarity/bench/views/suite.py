"""The text of several comparisons together."""

from polarity.bench.document import SuiteDocument
from polarity.bench.views import diagnosis, matrix, notes, overview
from polarity.render.markup import as_paragraphs


def render(suite: SuiteDocument, format: str) -> str:
    text = tables(suite, format)
    if format == "csv":
        return text
    read = as_paragraphs(what_was_read(suite), format)
    # LaTeX's tables float, so no line can stand above them.
    blocks = [text, read] if format == "latex" else [read, text]
    return "\n\n".join(filter(None, blocks))


def tables(suite: SuiteDocument, format: str) -> str:
    if suite["matrix"]:
        return matrix.render(suite, format)
    blocks = [overview.render(suite, format)]
    for document in suite["reports"] if format != "csv" else ():
        blocks += diagnosis.blocks(document, format, f"{document['dataset']['name']}. ")
    return "\n\n".join(filter(None, blocks))


def what_was_read(suite: SuiteDocument) -> list[str]:
    lines = []
    for document in suite["reports"]:
        lines += notes.what_was_read(document, document["dataset"]["name"])
    return list(dict.fromkeys(lines))
