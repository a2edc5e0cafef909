"""Single cells of a table: as text, and as text that a spreadsheet will not run."""

import json
import math
import re
import sys
from typing import Any

from polarity.labels import number

_SIGN = "[=+\\-@＝＋－＠]"
_FORMULA = rf"""['"\s]*+{_SIGN}"""
# Where a spreadsheet splits at another separator than ours, any of these can start a cell. The
# mouth of a face such as ";-)" is no formula.
_INNER = {
    ",": rf"([;\t\r\n])({{guard}})(?={_FORMULA}(?![)(](?![\w(])))",
    "\t": rf"([,;\t\r\n])({{guard}})(?={_FORMULA}(?![)(](?![\w(])))",
}
_LIST_OF_ONE = re.compile(r"""\[\s*(["']?)([^"',\[\]]*)\1\s*\]""")
_AT_START = re.compile(_FORMULA)
_UNGUARDED = {key: re.compile(form.format(guard="")) for key, form in _INNER.items()}
_GUARDED = {key: re.compile(form.format(guard="'")) for key, form in _INNER.items()}
_ANY_GUARD = re.compile(f"'{_FORMULA}")


def guarded(cells: list[str], separator: str = ",") -> list[str]:
    """With an apostrophe before what a spreadsheet would take for a formula. Numbers stay."""
    inner, comma = _UNGUARDED[separator], separator != ","
    # Looking for single characters is many times as fast as the pattern.
    cells = [
        inner.sub(r"\1'", cell)
        if ";" in cell or "\n" in cell or "\r" in cell or "\t" in cell or (comma and "," in cell)
        else cell
        for cell in cells
    ]
    return [
        "'" + cell if _AT_START.match(cell) and number(cell) is None else cell for cell in cells
    ]


def unguarded(cells: list[str], separator: str) -> list[str]:
    """Undo `guarded`. Where there is nothing to undo, it returns the same list."""
    if not _ANY_GUARD.search("\0".join(cells)):
        return cells
    inner = _GUARDED["\t" if separator == "\t" else ","]
    return [
        inner.sub(r"\1", cell[bool(_ANY_GUARD.match(cell)) :]) if _ANY_GUARD.search(cell) else cell
        for cell in cells
    ]


def only_item(cell: str) -> str:
    """The item of a list of one, as labelling tools write a label. An empty list gives ""."""
    found = _LIST_OF_ONE.fullmatch(cell.strip()) if "[" in cell else None
    return cell if found is None else found[2]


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
