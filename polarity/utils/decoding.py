"""Bytes to text."""

import codecs
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from polarity.errors import PolarityError

if TYPE_CHECKING:
    from chardet import DetectionDict

REPLACEMENT = "\ufffd"

# What spreadsheets and editors write. cp850 is left out: damaged UTF-8 is often taken for it, and
# cannot then be mended.
_UNICODE = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
_WINDOWS = "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874"
_EAST_ASIAN = "cp932 euc-jp cp949 euc-kr gb18030 big5"
_OTHERS = "ascii iso8859-1 iso8859-2 iso8859-7 koi8-r mac-roman mac-cyrillic cp866"
_ENCODINGS = f"{_UNICODE} {_WINDOWS} {_EAST_ASIAN} {_OTHERS}".split()

# benchmarks/decoding.py measures these three. One damaged byte in the sample rules UTF-8 out, so
# the sample is small. Most of it would be ASCII, which fits every encoding, if that were not cut.
_SAMPLE_BYTES = 768
_CONTEXT_BYTES = 64
_LEAST_CONFIDENCE = 0.09

_LONG_ASCII = re.compile(rb"[\x00-\x7f]{%d,}" % (2 * _CONTEXT_BYTES + 4))
_MOST_SUGGESTIONS = 3


def is_plain(data: bytes) -> bool:
    """Whether it is ASCII, and so says nothing about the encoding."""
    return data.isascii() and b"\0" not in data


def encoding_of(data: bytes) -> str:
    """The encoding that chardet names, or an error if it is unsure."""
    guesses = _guesses(data)
    best = guesses[0]["encoding"]
    if best is None:
        raise PolarityError(
            "it is binary or damaged. If it is text, save it again as UTF-8, "
            "or name its encoding with --encoding, such as utf-8 or utf-16"
        )
    if guesses[0]["confidence"] < _LEAST_CONFIDENCE:
        others = [str(guess["encoding"]) for guess in guesses if guess["encoding"] != "utf-8"]
        raise PolarityError(
            "its encoding is unclear. Save it again as UTF-8, or name the encoding with "
            "--encoding. The likely values are utf-8, if a character in it is damaged, and "
            + ", ".join(others[:_MOST_SUGGESTIONS])
        )
    return best


def _guesses(data: bytes) -> list["DetectionDict"]:
    """The likeliest comes first."""
    import chardet

    return chardet.detect_all(
        _sample(data),
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding=None,
        prefer_superset=True,
        compat_names=False,
    )


def _sample(data: bytes) -> bytes:
    """The first bytes beyond ASCII, each with the text around it."""

    def ends(stretch: re.Match[bytes]) -> bytes:
        # Cutting a multiple of four bytes keeps UTF-16 and UTF-32 in step.
        tail = _CONTEXT_BYTES + len(stretch[0]) % 4
        return stretch[0][:_CONTEXT_BYTES] + stretch[0][-tail:]

    return _LONG_ASCII.sub(ends, data, count=_SAMPLE_BYTES // _CONTEXT_BYTES)


def checked(encoding: str) -> str:
    """The user's name for an encoding, as one that also drops a byte-order mark."""
    try:
        "a".encode(encoding).decode(encoding)
    except LookupError, ValueError:
        raise PolarityError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or gbk") from None
    return "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding


def encoding_notes(encoding: str) -> list[str]:
    if codecs.lookup(encoding).name in ("ascii", "utf-8", "utf-8-sig"):
        return []
    return [f"read as {encoding} (see --encoding)"]


def damage_notes(damaged: int) -> list[str]:
    if not damaged:
        return []
    return [f"{damaged:,} damaged characters are replaced by {REPLACEMENT}"]


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text, without any byte-order mark and with its line ends as they are."""
    return data.decode(encoding or ("ascii" if is_plain(data) else encoding_of(data)), "replace")


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    try:
        return decode(Path(path).read_bytes(), encoding)
    except PolarityError as error:
        raise PolarityError(f"cannot read {path}: {error}") from None


def read_texts(paths: Sequence[Path], encoding: str | None, notes: list[str]) -> Iterator[str]:
    """The text of each file of a folder.

    A few words show whether a file is in Unicode, but not which older encoding it is in. So all
    the files that are not in Unicode are judged as one.
    """
    older = None
    used: dict[str, None] = {}
    damaged = 0
    for position, path in enumerate(paths):
        data = path.read_bytes()
        own = encoding or _unicode_encoding(data)
        if own is None:
            older = older or _shared_encoding(paths[position:])
            own = older

        text = decode(data, own)
        used[own] = None
        damaged += text.count(REPLACEMENT)
        yield text

    for name in used:
        notes += encoding_notes(name)
    notes += damage_notes(damaged)


def _unicode_encoding(data: bytes) -> str | None:
    if is_plain(data):
        return "ascii"
    best = _guesses(data)[0]
    if best["encoding"] in _UNICODE.split() and best["confidence"] >= _LEAST_CONFIDENCE:
        return best["encoding"]
    return None


def _shared_encoding(paths: Sequence[Path]) -> str:
    """Of those files that are not in Unicode, as the first is not."""
    sample = b""
    for data in map(Path.read_bytes, paths):
        if _unicode_encoding(data) is None:
            sample += _sample(data) + b"\n"
        if len(sample) > 2 * _SAMPLE_BYTES:
            break
    try:
        return encoding_of(sample)
    except PolarityError as error:
        raise PolarityError(f"{paths[0].parent.name}/{paths[0].name}: {error}") from None
