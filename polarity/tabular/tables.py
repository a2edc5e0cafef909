"""Any input format as a stream of DataFrames. Every use of a user's file starts here."""

import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, Self

import pandas as pd

from polarity.errors import PolarityError
from polarity.tabular.archives import DAMAGE, check_unpacked
from polarity.tabular.cells import lacks_guards, unguarded
from polarity.tabular.formats import annotations, arff, arrow, delimited, folders, lines, records
from polarity.tabular.formats.workbook import read_sheet
from polarity.tabular.names import distinct_names
from polarity.tabular.opening import (
    ARCHIVE,
    WORKBOOK,
    Opened,
    files_in,
    format_suffix,
    lines_of,
    measure,
    not_one_file,
    open_bytes,
    text_blocks,
)
from polarity.utils import limits
from polarity.utils.decoding import checked

BATCH_BYTES = 16 << 20
#: Set in `DataFrame.attrs`, since standard input has no name to tell its format by.
FROM_JSON_LINES = "polarity.json_lines"
#: Set in `DataFrame.attrs` to the columns that hold text only because their file has no types.
UNTYPED = "polarity.untyped"
_SAMPLE_LINES = 2_000
_DOCCANO_FORMATS = ({".jsonl"}, {".json"}, {".csv"})


class ColumnNames(tuple[str, ...]):
    """For `DataFrame.attrs`, which pandas copies deeply whenever a column is taken."""

    __slots__ = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self


@dataclass
class TableReader:
    """Iterate for at least one frame, which holds the file's own values."""

    source: str | os.PathLike[str]
    #: The column names that the user gave.
    asked: Sequence[str] = ()
    sheet: str | int | None = None
    #: Whether labels are needed, so that one column cannot be the right reading.
    labelled: bool = False
    #: Whether the caller keeps every frame, so that the size must be limited.
    whole: bool = False
    size: int = 50_000
    encoding: str | None = None
    #: How the file was understood; filled in as it is read.
    notes: list[str] = field(default_factory=list)
    _characters_read: int = 0

    def __post_init__(self) -> None:
        self.encoding = self.encoding and checked(self.encoding)

    @property
    def name(self) -> str:
        return "standard input" if self.source == "-" else os.fspath(self.source)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        try:
            yield from self._frames()
        except PolarityError as error:
            raise PolarityError(f"cannot read {self.name}: {error}") from None
        except (*DAMAGE, NotImplementedError) as error:
            raise PolarityError(
                f"cannot read {self.name}: it is damaged or cut short ({error})"
            ) from error
        except OSError as error:
            raise PolarityError(f"cannot read {self.name}: {error.strerror or error}") from error

    def _frames(self) -> Iterator[pd.DataFrame]:
        path = None if self.source == "-" else Path(self.source).expanduser()
        if path and path.is_dir():
            yield from self._folder(path)
            return
        with open_bytes(path, self.whole) as opened:
            stream, suffix, _ = opened
            if suffix == WORKBOOK:
                title, layout, rows = read_sheet(stream, self.sheet, self.asked, self.notes)
                self.notes += [f"sheet {title!r}", *layout.describe()]
                yield from self._batched(self._weighed(rows), layout.columns)
            elif suffix in (".parquet", ".arrow"):
                yield from arrow.frames(stream, suffix, self.size, BATCH_BYTES, self.whole)
            elif suffix == ARCHIVE:
                yield from self._batched(self._members_rows(stream))
            else:
                yield from self._text(opened)

    def _members_rows(self, stream: IO[bytes]) -> list[annotations.Record]:
        """From doccano's zip, which is the only archive of several files that makes one table."""
        with zipfile.ZipFile(stream) as archive:
            files = files_in(archive)
            suffixes = {format_suffix(Path(name)) for name in files}
            rows = None
            if suffixes in _DOCCANO_FORMATS and not any(map(folders.split_of, files)):
                members = {name: self._member_records(archive, name) for name in files}
                rows = annotations.doccano_rows(members, self.notes)
        if rows is None:
            raise not_one_file(files)
        return rows

    def _member_records(self, archive: zipfile.ZipFile, name: str) -> list[annotations.Record]:
        """Nothing for an empty file, which a member who has labelled nothing may get."""
        if archive.getinfo(name).file_size <= len("[]\n"):
            return []
        reader = replace(self, notes=[])
        with archive.open(name) as stream:
            try:
                frames = list(reader._text(Opened(stream, format_suffix(Path(name)), False)))
            except PolarityError as error:
                raise PolarityError(f"{name}: {error}") from None
        self.notes += [f"{name}: {note}" for note in reader.notes]
        table = pd.concat(frames, ignore_index=True)
        return table.where(table.notna(), None).to_dict("records")

    def _folder(self, folder: Path) -> Iterator[pd.DataFrame]:
        folder = folders.data_folder(folder, self.notes)
        if splits := folders.split_sources(folder):
            yield from with_splits({n: self._joined(p) for n, p in splits.items()}, self.notes)
        elif files := folders.shards(folder) or folders.paired_in(folder):
            yield from self._joined(list(files))
        else:
            rows = folders.class_rows(folder, self.labelled, self.encoding, self.notes)
            yield from self._batched(self._weighed(rows), folders.COLUMNS)

    def _joined(self, paths: list[Path]) -> Iterator[pd.DataFrame]:
        """The rows of one split: from a list of texts and one of labels, or from its shards."""
        if pair := folders.paired(paths):
            rows = folders.paired_rows(*pair, self.encoding, self.notes)
            yield from self._batched(self._weighed(rows), ["text", "label"])
            return
        folders.check_shards(paths, self.notes)
        for path in paths:
            reader = replace(self, source=path, notes=[])
            yield from reader
            self.notes += [f"{path.name}: {note}" for note in reader.notes]

    def _text(self, opened: Opened) -> Iterator[pd.DataFrame]:
        blocks = self._counted(text_blocks(opened.stream, self.encoding, self.notes))
        suffix = opened.suffix
        start = "".join(islice(blocks, 2))
        if not start.strip():
            raise PolarityError("it is empty")
        blocks = chain([start], blocks)
        if arff.is_arff(start):
            yield from _as_typed(self._batched(*arff.table(lines_of(blocks))), None)
        elif not records.is_json(start, suffix):
            rows, columns, separator = self._line_rows(lines_of(blocks), suffix)
            if annotations.is_annotation(columns):
                rows, columns = annotations.annotated_table(rows, columns, self.notes)
            yield from _as_typed(self._batched(rows, columns), separator)
        elif records.is_json_lines(start, suffix):
            for frame in self._batched(records.line_records(lines_of(blocks), self.notes)):
                frame.attrs[FROM_JSON_LINES] = True
                yield frame
        else:
            if opened.seekable:
                measure(opened.stream)
            yield from self._batched(records.document_records(blocks, self.notes))

    def _line_rows(
        self, rest: Iterator[str], suffix: str
    ) -> tuple[Iterable[Any], list[str], str | None]:
        """The rows, the columns' names, and the separator if the file is of the CSV kind."""
        sample, size = [], 0
        for line in rest:
            sample.append(line)
            size += len(line)
            if len(sample) >= _SAMPLE_LINES or size > BATCH_BYTES:
                break
        if not sample:
            raise PolarityError("it is empty")
        every = chain(sample, rest)
        expected = self.labelled or suffix in (".csv", ".tsv")
        guess = delimited.guess_table(sample, self.asked, expected)
        if not (guess and guess.layout.named):
            if lines.is_fasttext(sample):
                return lines.fasttext_rows(every), ["label", "text"], None
            if lines.is_at_labelled(sample, self.labelled) and not (guess and guess.is_certain):
                return lines.at_rows(every), ["text", "label"], None
        if guess:
            self.notes += guess.layout.describe()
            table = delimited.table_rows(every, guess, self.notes)
            return table, guess.layout.columns, guess.dialect.delimiter
        name, rows = lines.single_column(every, suffix, self.asked, self.notes)
        return rows, [name], "," if suffix == ".csv" else None

    def _check_size(self, size: int) -> None:
        if self.whole:
            check_unpacked(size)

    def _counted(self, blocks: Iterable[str]) -> Iterator[str]:
        for block in blocks:
            self._characters_read += len(block)
            yield block

    def _weighed(self, rows: Iterable[list[Any]]) -> Iterator[list[Any]]:
        for row in rows:
            # An empty cell takes room too, and a sheet can imply billions of them.
            self._characters_read += 8 * len(row) + sum(len(c) for c in row if isinstance(c, str))
            self._check_size(self._characters_read)
            yield row

    def _batched(
        self, rows: Iterable[Any], columns: list[str] | None = None
    ) -> Iterator[pd.DataFrame]:
        """Frames from lists of cells under `columns`, or else from records."""
        keys = dict.fromkeys(columns or ())
        batch: list[Any] = []
        full_at = BATCH_BYTES

        def frame() -> pd.DataFrame:
            if columns is None:
                keys.update(dict.fromkeys(chain.from_iterable(batch)))
                if len(keys) > limits.COLUMNS:
                    raise PolarityError(f"it has more than the limit of {limits.COLUMNS:,} fields")
                if len(keys) * len(batch) > max(10_000_000, 100 * sum(map(len, batch))):
                    raise PolarityError("its records share too few fields to be one table")
                if not keys:
                    raise PolarityError("it has no rows")
            table = pd.DataFrame(batch, columns=pd.Index(list(keys), dtype=object), dtype=object)
            # JSON can spell half a surrogate pair, which pandas does not allow in a name.
            return table.set_axis(
                [k.encode(errors="backslashreplace").decode() for k in keys], axis=1
            )

        for row in rows:
            if len(batch) >= self.size or (self._characters_read > full_at and batch):
                yield frame()
                batch, full_at = [], self._characters_read + BATCH_BYTES
            batch.append(row)
        yield frame()


def with_splits(
    splits: Mapping[str, Iterable[pd.DataFrame]], notes: list[str]
) -> Iterator[pd.DataFrame]:
    """The frames of each split, under the first one's column names and with a column `split`."""
    spellings: dict[str, Any] = {}
    for split, frames in splits.items():
        for frame in frames:
            own = {str(name).strip().casefold(): name for name in frame.columns}
            if spellings and spellings.keys().isdisjoint(own):
                notes.append(f"skipped the {split} rows, whose columns are not the training rows'")
                break
            spellings = own | spellings
            renamed = frame.rename(columns={name: spellings[key] for key, name in own.items()})
            yield renamed.assign(**{spellings.get("split", "split"): split})


def _as_typed(frames: Iterable[pd.DataFrame], separator: str | None) -> Iterator[pd.DataFrame]:
    """A text file's frames, without the apostrophes that kept a spreadsheet from running it."""
    ours = None
    for frame in frames:
        plain = frame
        if separator is not None:
            # One array, since setting a column of a frame takes time for each of the others.
            cells = frame.to_numpy(copy=True)
            if ours is None:
                ours = [
                    at for at, column in enumerate(cells.T) if not lacks_guards(column.tolist())
                ]
            for position in ours:
                column = cells[:, position].tolist()
                if (changed := unguarded(column, separator)) is not column:
                    cells[:, position] = changed
            header = distinct_names(unguarded(list(frame.columns), separator))
            plain = pd.DataFrame(cells, columns=header, dtype=object)
        plain.attrs[UNTYPED] = ColumnNames(plain.columns)
        yield plain
