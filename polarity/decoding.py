"""Bytes to text, in the encodings that English, Spanish and Russian files are saved in."""

import os
import re
from pathlib import Path

from polarity.errors import PolarityError

_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1251",
]
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_ASCII_RUN = re.compile(rb"(?<![\0-\x7f])([\0-\x7f]{10})[\0-\x7f]+([\0-\x7f]{10})")


def encoding_of(data: bytes) -> str:
    import chardet

    if b"\0" not in data:
        # Long runs of ASCII drown what tells encodings apart, and control codes pass for binary.
        data = _ASCII_RUN.sub(rb"\1\2", data).translate(None, _CONTROLS)
    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    if found is None:
        raise PolarityError("it holds binary data, not text")
    if not found.lower().startswith("utf") and _mostly_utf8(data):
        return "utf-8"
    return found


def _mostly_utf8(data: bytes) -> bool:
    """One stray byte must be an error, not a reason to garble every other accent in the file."""
    text = data.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) > 2 * text.count("\ufffd")


def decode(data: bytes) -> str:
    """The text, without any byte-order mark and with its line ends as they are."""
    try:
        return data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        raise undecodable(error) from None


def undecodable(error: UnicodeDecodeError) -> PolarityError:
    near = error.object[max(0, error.start - 20) : error.end + 20]
    return PolarityError(f"it is damaged or mixes encodings near {near!r}; save it again as UTF-8")


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        return decode(Path(path).read_bytes())
    except PolarityError as error:
        raise PolarityError(f"cannot read {path}: {error}") from None
