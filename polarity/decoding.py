"""Bytes to text, in the encodings that English, Spanish and Russian files are saved in."""

import os
from pathlib import Path

from polarity.errors import PolarityError

_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251".split()  # noqa: SIM905


def encoding_of(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise PolarityError("it holds binary data, not text")
    return found["encoding"]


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
