"""Batches of rows to a file or to standard output, whole or not at all."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from types import NoneType
from typing import Any

import pandas as pd

from polarity.errors import PolarityError, unknown
from polarity.tabular.cells import cell_text, guarded, is_missing, is_void
from polarity.tabular.formats.records import LINES_SUFFIXES
from polarity.tabular.opening import COMPRESSORS, format_suffix
from polarity.tabular.tables import FROM_JSON_LINES
from polarity.utils.files import atomic_path
from polarity.utils.terminal import printable

Frames = Iterable[pd.DataFrame]

_TEXT_FORMATS = (".csv", ".tsv", ".json", *LINES_SUFFIXES)


def write_batches(
    frames: Frames,
    target: str | os.PathLike[str] | None,
    source: str | os.PathLike[str] | None = None,
    raw: bool = False,
) -> None:
    """Write in the format that `target`'s suffix names, or to standard output for None.

    Standard output gets JSON Lines if `source`, which the rows came from, is that.
    `raw` leaves out the apostrophes that keep a spreadsheet from running a cell of CSV.
    """
    if target is None:
        _to_standard_output(iter(frames), source, raw)
        return
    target = Path(target)
    suffix = format_suffix(target) or ".csv"
    opener = COMPRESSORS.get(target.suffix.lower(), open)
    known = (*_TEXT_FORMATS, ".xlsx", ".parquet") if opener is open else _TEXT_FORMATS
    if suffix not in known:
        raise unknown("output format", suffix, known)
    with atomic_path(target) as scratch:
        if suffix == ".xlsx":
            from polarity.tabular.spreadsheet import write_sheets

            write_sheets({"Sheet": _same_columns(frames)}, scratch)
        elif suffix == ".parquet":
            _to_parquet(frames, scratch)
        else:
            with opener(scratch, "wb") as file:
                file.writelines(map(_utf8, _text(frames, suffix, raw)))


def _utf8(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def _to_standard_output(
    frames: Iterator[pd.DataFrame], source: str | os.PathLike[str] | None, raw: bool
) -> None:
    if (first := next(frames, None)) is None:
        return
    named = source is not None and format_suffix(Path(source)) in LINES_SUFFIXES
    suffix = ".jsonl" if named or first.attrs.get(FROM_JSON_LINES) else ".csv"
    sys.stdout.flush()
    for text in _text(chain([first], frames), suffix, raw):
        if sys.stdout.isatty() or not hasattr(sys.stdout, "buffer"):
            shown = printable(text) if sys.stdout.isatty() else text
            encoding = sys.stdout.encoding or "utf-8"
            sys.stdout.write(shown.encode(encoding, "backslashreplace").decode(encoding))
        else:
            sys.stdout.buffer.write(_utf8(text))
        sys.stdout.flush()


def _text(frames: Frames, suffix: str, raw: bool) -> Iterator[str]:
    if suffix in (".csv", ".tsv"):
        separator = "," if suffix == ".csv" else "\t"
        for position, frame in enumerate(_same_columns(frames)):
            if not position:
                yield _delimited(([name] for name in frame.columns), separator, raw)
            yield _delimited(_columns(frame), separator, raw)
    elif suffix == ".json":
        yield "["
        for position, records in enumerate(filter(None, map(_json_records, frames))):
            yield (",\n" if position else "\n") + ",\n".join(records)
        yield "\n]\n"
    else:
        for frame in frames:
            yield "\n".join([*_json_records(frame), ""])


def _columns(frame: pd.DataFrame) -> list[list[Any]]:
    return [series.tolist() for _, series in frame.items()]


def _same_columns(frames: Frames) -> Iterator[pd.DataFrame]:
    """A table's header is written first, so later batches must fit under it."""
    header = None
    for frame in frames:
        if header is None:
            header = frame.columns
        if extra := [name for name in frame.columns if name not in header]:
            raise PolarityError(
                f"the field {extra[0]!r} first appears after the header was written; "
                "write to a .jsonl file, whose rows need not have the same fields"
            )
        yield frame if frame.columns.equals(header) else frame.reindex(columns=header)


def _cells(cells: list[Any], separator: str, raw: bool) -> list[str]:
    texts = [cell if type(cell) is str else _written(cell) for cell in cells]
    harmless = raw or set(map(type, cells)) <= {int, float, bool, NoneType}
    return texts if harmless else guarded(texts, separator)


def _written(cell: Any) -> str:
    if type(cell) in (int, float, bool):
        return repr(cell) if cell == cell else ""
    return cell_text(cell)


def _delimited(columns: Iterable[list[Any]], separator: str, raw: bool) -> str:
    # Quoting by column is much faster than the csv module, which also leaves a lone CR bare.
    quoted = (
        [
            '"' + cell.replace('"', '""') + '"'
            if separator in cell or '"' in cell or "\n" in cell or "\r" in cell
            else cell
            for cell in _cells(column, separator, raw)
        ]
        for column in columns
    )
    return "\n".join([*map(separator.join, zip(*quoted, strict=True)), ""])


def _json_records(frame: pd.DataFrame) -> list[str]:
    encode = json.JSONEncoder(ensure_ascii=False, default=_json_value).encode

    def fields(name: Any, cells: list[Any]) -> list[str]:
        key = f"{encode(str(name))}: "
        return [key + (encode(cell) if type(cell) is str else value(cell)) for cell in cells]

    def value(cell: Any) -> str:
        if is_void(cell):
            return "null"
        return repr(cell) if type(cell) in (int, float) else encode(cell)

    columns = map(fields, frame.columns, _columns(frame), strict=True)
    return ["{" + ", ".join(row) + "}" for row in zip(*columns, strict=True)]


def _json_value(cell: Any) -> Any:
    return cell.tolist() if hasattr(cell, "tolist") else cell_text(cell)


def _to_parquet(frames: Frames, path: Path) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter, write_table

    def to_array(series: pd.Series, wanted: Any) -> Any:
        if series.dtype != object:
            return pa.array(series, from_pandas=True)
        if wanted != pa.string():
            with suppress(pa.ArrowException, OverflowError, UnicodeError):
                array = pa.array(series, from_pandas=True)
                if not (pa.types.is_nested(array.type) or (array.type == pa.null() and not wanted)):
                    return array
        cells = (None if is_missing(cell) else _utf8(cell_text(cell)) for cell in series.tolist())
        return pa.array(cells, pa.string())

    writer = None
    try:
        for frame in _same_columns(frames):
            types = writer.schema.types if writer else [None] * frame.shape[1]
            arrays = [to_array(s, t) for (_, s), t in zip(frame.items(), types, strict=True)]
            table = pa.table(arrays, names=list(map(str, frame.columns)))
            writer = writer or ParquetWriter(path, table.schema)
            writer.write_table(table.cast(writer.schema))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, pa.ArrowTypeError) as error:
        raise PolarityError(f"a column changes its type ({error}); use .jsonl or .csv") from error
    finally:
        if writer:
            writer.close()
    if writer is None:
        write_table(pa.table({}), path)
