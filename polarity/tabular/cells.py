"""Single cells of a table: as text, and as text that a spreadsheet will not run."""

import json
import math
import re
import string
import sys
from typing import Any

from polarity.labels import number
from polarity.languages import in_any_language

#: What a spreadsheet shows in place of a value that it could not work out.
SHEET_ERRORS = frozenset(f"#{error}" for error in in_any_language("sheet-errors"))

_SIGN = "[=+\\-@＝＋－＠]"
_FORMULA = rf"""['"\s]*+{_SIGN}"""
# Where a spreadsheet splits at another separator than ours, any of these can start a cell.
_BREAKS = {",": ";\t\r\n", "\t": ",;\t\r\n"}
# The mouth of a face such as ";-)" is no formula.
_INNER = rf"([{{breaks}}]){{guard}}(?={_FORMULA}(?![)(](?![\w(])))"
_LIST_OF_ONE = re.compile(r"""\[\s*(["']?)([^"',\[\]]*)\1\s*\]""")
_AT_START = re.compile(_FORMULA)
_UNGUARDED = {mark: re.compile(_INNER.format(breaks=mark, guard="")) for mark in _BREAKS["\t"]}
_GUARDED = {key: re.compile(_INNER.format(breaks=each, guard="'")) for key, each in _BREAKS.items()}
_ANY_GUARD = re.compile(f"'{_FORMULA}")


def guarded(cells: list[str], separator: str = ",") -> list[str]:
    """With an apostrophe before what a spreadsheet would take for a formula. Numbers stay."""
    for mark in _BREAKS[separator]:
        # Looking for one character is many times as fast as the pattern.
        cells = [_UNGUARDED[mark].sub(r"\1'", cell) if mark in cell else cell for cell in cells]
    return ["'" + cell if _needs_guard(cell) else cell for cell in cells]


def unguarded(cells: list[str], separator: str) -> list[str]:
    """Undo `guarded`. Where there is nothing to undo, it returns the same list."""
    if not _ANY_GUARD.search("\0".join(cells)):
        return cells
    inner = _GUARDED["\t" if separator == "\t" else ","]
    return [
        inner.sub(r"\1", cell[cell[0] == "'" and _needs_guard(cell) :])
        if _ANY_GUARD.search(cell)
        else cell
        for cell in cells
    ]


def lacks_guards(cells: list[str]) -> bool:
    """Whether `guarded` cannot have written these, so that their apostrophes are their own."""
    return any(cell[0] != "'" for cell in filter(_needs_guard, cells))


def _needs_guard(cell: str) -> bool:
    return bool(_AT_START.match(cell)) and number(cell.lstrip("'")) is None


def only_item(cell: str) -> str:
    """The item of a list of one, as labelling tools write a label. An empty list gives ""."""
    found = _LIST_OF_ONE.fullmatch(cell.strip()) if "[" in cell else None
    return cell if found is None else found[2]


def trimmed(text: str) -> str:
    """Without the space around it. A no-break space stays, since a garbled emoji can end in one."""
    return "" if text.isspace() else text.strip(string.whitespace)


def is_missing(cell: Any) -> bool:
    # If pandas was never imported, the cell cannot be its NA.
    if cell is None or cell is getattr(sys.modules.get("pandas"), "NA", None):
        return True
    return (cell != cell) is True


def is_void(cell: Any) -> bool:
    """Missing, or a number that no file format has."""
    return not math.isfinite(cell) if isinstance(cell, float) else is_missing(cell)


def cell_text(cell: Any) -> str:
    """The cell as a text file would hold it; "" if it is missing."""
    if isinstance(cell, str):
        return cell
    if is_missing(cell):
        return ""
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return str(cell)
