"""A table of words and valences. Each line is an entry, or an error that names it."""

import math
import re

from polarity.errors import PolarityError
from polarity.labels import number, strength
from polarity.tabular import names
from polarity.tabular.formats.delimited import SEPARATORS, Dialect, is_blank, split_line

Line = tuple[int, str]

# These occur in phrases and emoticons too, so only the last one on a line counts.
_LOOSE_SEPARATORS = "=: "
_SAMPLE_LINES = 200
# What a spreadsheet would run or unquote, and what the reader would take for a comment.
_NEEDS_ESCAPE = re.compile(r"""'*(?:[-=+@"]|\# )""")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_ENDS_IN_A_NUMBER = re.compile(r"[\s=:][-+]?\d+$")
_WORD, _VALENCE, _TOTAL = map(names.of_role, ("word", "valence", "total"))


def valence(cell: str) -> float | None:
    """The value of a number, or of a label such as "positive"."""
    return strength(cell) if (value := number(cell)) is None else value


def escaped(cell: str) -> str:
    cell = " ".join(cell.split())
    return f"'{cell}" if _NEEDS_ESCAPE.match(cell) else cell


def unescaped(cell: str) -> str:
    return cell.removeprefix("'") if _NEEDS_ESCAPE.match(cell) else cell


def bad_line(line: Line, problem: str) -> PolarityError:
    return PolarityError(f"line {line[0]:,} {problem}: {line[1].strip()!r:.80}")


def read_columns(lines: list[Line]) -> list[tuple[str, float]]:
    lines = [line for line in lines if not is_blank(line[1]) and not line[1].startswith("# ")]
    separator = _separator(lines[:_SAMPLE_LINES])
    rows = [(line, _cells(line[1], separator)) for line in lines]
    # "#win" with a value is a hashtag, and without one a comment.
    rows = [(line, cells) for line, cells in rows if line[1][0] != "#" or any(cells[1:])]

    start, word_column, value_column = _header(rows)
    has_points = any("." in _cell(cells, value_column) for _, cells in rows[start:])
    has_third_column = start > 0 and len(rows[start - 1][1]) > 2

    entries = []
    for line, cells in rows[start:]:
        word, cell = _cell(cells, word_column), _cell(cells, value_column)
        value = valence(cell)
        if not word or value is None or (number(word) is not None and number(cell) is None):
            raise bad_line(
                line,
                "needs a word and then a number or positive/negative (write # and a space before "
                "a title, and call the columns word and valence)",
            )
        if separator != "\t" and re.fullmatch("'.+'", word):
            raise bad_line(line, "has single quotes; use double quotes or none")
        if has_points and _THOUSANDS.fullmatch(cell):
            raise bad_line(line, "has a comma in a number, where other lines have a point")
        is_split = cell.lstrip("+-").isdigit() and _cell(cells, value_column + 1).isdigit()
        if separator == "," and is_split and not has_third_column:
            raise bad_line(line, "has a decimal comma or a third column; separate with tabs")
        entries.append((unescaped(word), value))

    if _ends_in_a_total(entries):
        raise bad_line(rows[-1][0], "is the sum of the others; delete it, or move a real word up")
    return entries


def _separator(lines: list[Line]) -> str:
    """The first that sets a value apart on over half as many lines as the best does."""
    counts = {}
    for separator in [*SEPARATORS, *_LOOSE_SEPARATORS]:
        rows = [_cells(text, separator) for _, text in lines]
        if separator == ",":  # In `good 1,5` it is a decimal sign.
            rows = [cells for cells in rows if not _ENDS_IN_A_NUMBER.search(cells[0])]
        counts[separator] = sum(_has_value(cells) or _is_header(cells) for cells in rows)

    best = max(counts.values())
    return next((separator for separator, count in counts.items() if 2 * count > best), "\t")


def _header(rows: list[tuple[Line, list[str]]]) -> tuple[int, int, int]:
    """The first row below any title and header, and the columns of the words and their values."""
    for position, (line, cells) in enumerate(rows):
        if _is_header(cells):
            words = [at for at, name in enumerate(cells) if name.lower() in _WORD] or [0]
            values = [at for at, name in enumerate(cells) if _names_values(name)] or [words[0] + 1]
            if len(values) > 1:
                raise bad_line(line, "names several columns of values; keep one")
            return position + 1, words[0], values[0]
        if _has_value(cells):
            break
    return 0, 0, 1


def _is_header(cells: list[str]) -> bool:
    if sum(map(bool, cells)) < 2 or any(number(cell) is not None for cell in cells):
        return False
    # Beside one name, "pos" is a label. Beside two, it is the column of parts of speech.
    named = any(cell.lower() in _WORD for cell in cells) + any(map(_names_values, cells))
    return named == 2 or (named == 1 and not _has_value(cells))


def _names_values(cell: str) -> bool:
    """As `score` and `mean score` do."""
    return len(cell.split()) <= 2 and not _VALENCE.isdisjoint(names.words(cell)[-1:])


def _has_value(cells: list[str]) -> bool:
    return any(valence(cell) is not None for cell in cells[1:])


def _ends_in_a_total(entries: list[tuple[str, float]]) -> bool:
    if len(entries) < 3 or entries[-1][0].lower() not in _TOTAL:
        return False
    return math.isclose(sum(value for _, value in entries[:-1]), entries[-1][1], abs_tol=1e-6)


def _cells(text: str, separator: str) -> list[str]:
    if separator in _LOOSE_SEPARATORS:
        cells = text.strip().rsplit(separator, 1)
        return [re.sub(r'^"(.+)"$', r"\1", cell.strip()) for cell in cells]
    return [cell.strip() for cell in split_line(text, Dialect(separator, skipinitialspace=True))]


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""
