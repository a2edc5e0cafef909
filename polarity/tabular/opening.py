"""From a path or standard input to bytes, then to blocks of text, then to lines."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, NamedTuple

from polarity.errors import PolarityError
from polarity.tabular.archives import check_unpacked
from polarity.utils import limits
from polarity.utils.decoding import (
    REPLACEMENT,
    damage_notes,
    encoding_notes,
    encoding_of,
    is_plain,
)

BLOCK_BYTES = 1 << 20
WORKBOOK, ARCHIVE = ".xlsx", ".zip"
COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SIGNATURES = {b"\x1f\x8b": ".gz", b"BZh": ".bz2", b"\xfd7zXZ": ".xz"}
# These need a file that can be read in any order. An Arrow stream starts with four bytes 255.
_BINARY = {
    b"PK\3\4": ".zip",
    b"PK\5\6": ".zip",
    b"PAR1": ".parquet",
    b"ARROW1": ".arrow",
    b"\xff\xff\xff\xff": ".arrow",
    b"\xd0\xcf\x11\xe0": WORKBOOK,
}
# A byte-order mark as cp1252 shows it. Only texts are mended, and it would spoil a column's name.
_GARBLED_MARK = "ï»¿"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_EXPORT = "a format that polarity does not read; export it as CSV"
#: By a pattern of their first bytes.
_UNSUPPORTED = {
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard; unpack it first",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7-Zip or RAR archive; unpack it first",
    rb"%PDF-": "a PDF, not a table",
    rb"<\?xml": "XML, not a table",
    rb"(?i)\s*<(!doctype|html|table)\b": "a web page, not a table; save its table as .xlsx or .csv",
    rb"\$FL[23]@\(#\)|.{40}ASCII SPSS PORT FILE": f"an SPSS file, {_EXPORT}",
    # Before Stata 13, a file starts with its version, its byte order, a one and a zero.
    rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01\x00": f"a Stata file, {_EXPORT}",
    rb"\0{12}\xc2\xea\x81|HEADER RECORD\*{7}LIB|\*\*COMPRESSED\*\*": f"a SAS file, {_EXPORT}",
    rb"RD[XA][23]\n|X\n\0\0\0": f"a file of R, {_EXPORT}",
    rb"SQLite format 3\0": f"an SQLite database, {_EXPORT}",
    rb"\x80[\x04\x05]\x95": f"a Python pickle, {_EXPORT}",
}
_FIRST_BYTES = 262


class Opened(NamedTuple):
    stream: IO[bytes]
    #: WORKBOOK, ".parquet" or ".arrow" by content; otherwise the name's, which is only a hint.
    #: It is ARCHIVE for a zip of several files.
    suffix: str
    #: gzip claims that it can seek even in a pipe.
    seekable: bool


def format_suffix(path: PurePath) -> str:
    """`.csv` for both `a.CSV` and `a.csv.gz`."""
    return (PurePath(path.stem) if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


@contextmanager
def open_bytes(path: Path | None, whole: bool) -> Iterator[Opened]:
    """The unpacked bytes of a file or of standard input. `whole` says that all will be kept."""
    with ExitStack() as stack:
        stream: Any = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
        if not hasattr(stream, "peek"):
            stream = io.BufferedReader(stream)
        # On Windows a pipe claims that it can seek, and then loses what it has read.
        seekable = path is not None and path.is_file()
        start = stream.peek(_FIRST_BYTES)
        suffix = format_suffix(path) if path else ""

        binary = next((kind for mark, kind in _BINARY.items() if start.startswith(mark)), None)
        if binary and not seekable:
            stream = io.BytesIO(stream.read(limits.UNPACKED_BYTES + 1))
            check_unpacked(stream.getbuffer().nbytes)
        if binary == ARCHIVE:
            stream, suffix = _in_zip(stream, whole, stack)
        elif binary:
            suffix = binary
        else:
            _refuse_unsupported(start)
            if start and suffix in _BINARY.values() and suffix != ARCHIVE:
                raise PolarityError(f"it is not a real {suffix} file, whatever its name says")
            if not start or suffix == ARCHIVE:
                suffix = ""
            if packing := next((v for k, v in _SIGNATURES.items() if start.startswith(k)), None):
                stream = stack.enter_context(COMPRESSORS[packing](stream))
                _refuse_unsupported(stream.peek(_FIRST_BYTES))
                if whole and seekable:
                    measure(stream)
        yield Opened(stream, suffix, seekable)


def _refuse_unsupported(start: bytes) -> None:
    for signature, what in _UNSUPPORTED.items():
        if re.match(signature, start, re.DOTALL):
            raise PolarityError(f"it is {what}")
    if start[257:262] == b"ustar":
        raise PolarityError("it is a tar archive; unpack it and name the file or folder")


def _in_zip(stream: IO[bytes], whole: bool, stack: ExitStack) -> tuple[IO[bytes], str]:
    """The one file in it and its suffix, or else the archive itself and what kind it is."""
    archive = stack.enter_context(zipfile.ZipFile(stream))
    is_workbook = not _WORKBOOK_PARTS.isdisjoint(archive.namelist())
    files = [] if is_workbook else files_in(archive)
    if whole or len(files) != 1:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
    if is_workbook:
        return stream, WORKBOOK
    if len(files) != 1:
        return stream, ARCHIVE

    member: Any = stack.enter_context(archive.open(files[0]))
    _refuse_unsupported(member.peek(_FIRST_BYTES))
    suffix = format_suffix(PurePosixPath(files[0]))
    if suffix == ARCHIVE:
        raise PolarityError("it is an archive within an archive; unpack it first")
    return member, suffix


def measure(stream: IO[bytes]) -> None:
    """Refuse an oversized file before any of it is kept."""
    position = stream.tell()
    while stream.read(BLOCK_BYTES):
        check_unpacked(stream.tell())
    stream.seek(position)


def files_in(archive: zipfile.ZipFile) -> list[str]:
    """The names of those that could hold data."""
    files = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and not PurePosixPath(member.filename).name.lower().startswith((".", "readme", "license"))
    ]
    if any(member.flag_bits & 1 for member in files):
        raise PolarityError("it is protected by a password; unpack it first")
    return [member.filename for member in files]


def only_member(archive: zipfile.ZipFile) -> str:
    files = files_in(archive)
    if len(files) != 1:
        raise not_one_file(files)
    return files[0]


def not_one_file(files: list[str]) -> PolarityError:
    return PolarityError(
        f"it is an archive of {len(files):,} files {files[:5]}; "
        "unpack it and name one file or a folder"
    )


def text_blocks(stream: IO[bytes], encoding: str | None, notes: list[str]) -> Iterator[str]:
    """Decode piece by piece. The encoding stays open until a block has more than ASCII in it."""
    decoder, damaged = None, 0
    while block := stream.read(BLOCK_BYTES):
        if decoder is None:
            block += stream.readline(BLOCK_BYTES)
            if encoding is None and is_plain(block):
                yield block.decode()
                continue
            encoding = encoding or encoding_of(block)
            decoder = codecs.getincrementaldecoder(encoding)("replace")
            notes += encoding_notes(encoding)
            text = decoder.decode(block).removeprefix(_GARBLED_MARK)
        else:
            text = decoder.decode(block)
        damaged += text.count(REPLACEMENT)
        yield text
    if decoder and (rest := decoder.decode(b"", final=True)):
        damaged += rest.count(REPLACEMENT)
        yield rest
    notes += damage_notes(damaged)


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    """Lines with their ends, split at LF, CRLF and CR only."""
    unfinished: list[str] = []
    for block in blocks:
        # A final CR may be half of a CRLF, so it waits for the next block.
        end = max(block.rfind("\n"), block.rfind("\r", 0, -1)) + 1
        if end:
            yield from io.StringIO("".join([*unfinished, block[:end]]), newline="")
            unfinished.clear()
        unfinished.append(block[end:])
        if sum(map(len, unfinished)) > limits.ROW_CHARACTERS:
            raise row_too_long("a line")
    # Some Windows tools end a file with Ctrl-Z.
    yield from io.StringIO("".join(unfinished).removesuffix("\x1a"), newline="")


def row_too_long(what: str) -> PolarityError:
    return PolarityError(f"{what} is longer than the limit of {limits.ROW_CHARACTERS:,} characters")
