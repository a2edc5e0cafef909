"""Bytes to text."""

import codecs
import os
import re
from pathlib import Path

from polarity.errors import PolarityError

REPLACEMENT = "\ufffd"
_NOT_PLAIN = re.compile(rb"[^\x01-\x7f]")
# One damaged byte in the sample rules UTF-8 out, and a larger sample names no more files rightly.
_SAMPLE_BYTES = 50_000


def is_plain(data: bytes) -> bool:
    """Whether it is ASCII, and so says nothing about the encoding."""
    return data.isascii() and b"\0" not in data


def encoding_of(data: bytes) -> str:
    """From a sample that starts at the first line that is more than ASCII."""
    import chardet

    first = _NOT_PLAIN.search(data)
    start = data.rfind(b"\n", 0, first.start()) + 1 if first else len(data)
    found = chardet.detect(data[start:], max_bytes=_SAMPLE_BYTES, prefer_superset=True)["encoding"]
    if found is None:
        raise PolarityError("it is binary or damaged; if it is text, save it again as UTF-8")
    return found


def checked(encoding: str) -> str:
    """The user's name for an encoding, as one that also drops a byte-order mark."""
    try:
        "a".encode(encoding).decode(encoding)
    except (LookupError, ValueError):
        raise PolarityError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or gbk") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without any byte-order mark and with its line ends as they are."""
    return data.decode(encoding or ("ascii" if is_plain(data) else encoding_of(data)), "replace")


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    try:
        return decode(Path(path).read_bytes(), encoding)
    except PolarityError as error:
        raise PolarityError(f"cannot read {path}: {error}") from None
