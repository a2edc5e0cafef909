"""Parquet and Arrow files, and Hugging Face datasets, whose class numbers have names."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import IO, Any

import pandas as pd

from polarity.errors import PolarityError
from polarity.tabular.archives import check_unpacked
from polarity.tabular.names import distinct_names


def frames(
    stream: IO[bytes], suffix: str, rows: int, size: int, whole: bool
) -> Iterator[pd.DataFrame]:
    """Frames of at most so many `rows`, and about `size` bytes. `whole` says that all are kept."""
    import pyarrow

    stream.seek(0)
    try:
        schema, batches = (_parquet if suffix == ".parquet" else _ipc)(stream, rows, size, whole)
        names, unpacked, empty = _class_names(schema), 0, True
        for batch in batches:
            unpacked, empty = unpacked + batch.nbytes, False
            check_unpacked(unpacked * whole)
            batch.validate(full=True)
            for start in range(0, batch.num_rows or 1, rows):
                yield _frame(batch.slice(start, rows), names)
        if empty:
            yield _frame(schema.empty_table(), names)
    except (pyarrow.ArrowException, UnicodeError) as error:
        raise PolarityError(f"it is damaged or cut short ({error})") from error


def is_dataset(source: object) -> bool:
    """Whether it is a `datasets.Dataset`, which this package does not import."""
    return all(hasattr(source, name) for name in ("features", "with_format", "num_rows"))


def dataset_frame(dataset: Any) -> pd.DataFrame:
    # Slicing heeds any shuffle or filter, which the underlying table does not.
    return _frame(dataset.with_format("arrow")[:], _names_in(dataset.features.to_dict()))


def _parquet(stream: IO[bytes], rows: int, size: int, whole: bool) -> tuple[Any, Any]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    total = sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))
    check_unpacked(total * whole)
    fitting = size * file.metadata.num_rows // max(total, 1)
    return file.schema_arrow, file.iter_batches(max(1, min(rows, fitting)))


def _ipc(stream: IO[bytes], *_: object) -> tuple[Any, Any]:
    from pyarrow import ipc

    is_file = stream.read(6) == b"ARROW1"
    stream.seek(0)
    if not is_file:
        reader = ipc.open_stream(stream)
        return reader.schema, reader
    file = ipc.open_file(stream)
    return file.schema, map(file.get_batch, range(file.num_record_batches))


def _class_names(schema: Any) -> dict[str, list[Any]]:
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return _names_in(json.loads(schema.metadata[b"huggingface"])["info"]["features"])
    return {}


def _names_in(features: Mapping[str, Any]) -> dict[str, list[Any]]:
    """By column. Names such as LABEL_0 say less than the numbers do."""
    described = {column: each for column, each in features.items() if isinstance(each, dict)}
    names = {c: each.get("feature", each).get("names") for c, each in described.items()}
    return {
        column: listed
        for column, listed in names.items()
        if isinstance(listed, list) and not all(re.fullmatch(r"LABEL_\d+", str(n)) for n in listed)
    }


def _frame(batch: Any, names: dict[str, list[Any]]) -> pd.DataFrame:
    # Without pandas' metadata, a saved index stays a column like any other.
    frame = batch.replace_schema_metadata().to_pandas(types_mapper=pd.ArrowDtype)
    frame = frame.set_axis(distinct_names(batch.schema.names), axis=1)
    for column in names.keys() & set(frame.columns):
        named = [_named(cell, names[column]) for cell in frame[column].tolist()]
        frame[column] = pd.Series(named, dtype=object)
    return frame


def _named(cell: Any, names: list[Any]) -> Any:
    if isinstance(cell, list):
        return [_named(each, names) for each in cell]
    if not isinstance(cell, int):
        return cell
    # -1 stands for no label.
    return names[cell] if 0 <= cell < len(names) else None
