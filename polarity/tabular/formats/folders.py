"""Folders: a subfolder of texts for each class, or a table or a pair of lists for each split."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.opening import format_suffix, lines_of
from polarity.utils.decoding import read_text, read_texts

COLUMNS = ["file", "label", "text"]
_UNLABELLED = {"unsup", "unlabelled", "unlabeled"}
_MAPPINGS = {"mapping", "labelmap", "labelmapping", "classes", "labelnames", "id2label"}
# One folder up, a name such as classes.txt is as likely to belong to other data.
_SHARED_MAPPING = "mapping.txt"
_ARROW = (".arrow", ".parquet")
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods", ".arff", ".zip")
_MAPPED = re.compile(r"\s*([-+]?\d+)[\s,:=;]+(.+)|(.+?)[\s,:=;]+([-+]?\d+)\s*$")
# As the Hugging Face Hub names a shard: its number, their count, and sometimes a hash.
_SHARD = re.compile(r"-(\d{5})-of-(\d{5})(?:-[0-9a-f]{8,})?")
_DEEPEST_DATA = 2
_SHOWN_LABELS = 5


def data_folder(folder: Path, notes: list[str]) -> Path:
    """The folder itself, or the one inside it that has the tables, as in a dataset's repository."""
    if split_sources(folder) or shards(folder):
        return folder
    holders = _table_folders(folder, _DEEPEST_DATA)
    if not holders:
        return folder
    places = [holder.relative_to(folder).as_posix() for holder in holders]
    if len(holders) > 1 and "data" not in places:
        raise PolarityError(f"several of its folders hold a dataset: {places[:5]}; name one")
    place = "data" if "data" in places else places[0]
    notes.append(f"read the files in {place}")
    return folder / place


def _table_folders(folder: Path, depth: int) -> list[Path]:
    holders = []
    for inner in filter(Path.is_dir, _listed(folder)):
        # A class's folder may have a text such as "train delays.txt".
        training = split_sources(inner).get("train", [])
        has_tables = any(path.is_dir() or format_suffix(path) in _TABLES for path in training)
        if has_tables or shards(inner) or (training and inner.name == "data"):
            holders.append(inner)
        elif depth > 1:
            holders += _table_folders(inner, depth - 1)
    return holders


def split_of(name: str) -> str | None:
    """The one split that a file's name mentions."""
    splits = {names.SPLITS[word] for word in names.words(name) if word in names.SPLITS}
    return splits.pop() if len(splits) == 1 else None


def split_sources(folder: Path) -> dict[str, list[Path]]:
    """The files, or else the subfolder, that hold each split. It is empty if none is named so."""
    sources: dict[str, list[Path]] = {}
    for path in _listed(folder):
        if (split := split_of(path.name)) is None:
            continue
        is_table = path.is_dir() or format_suffix(path) in (*_TABLES, *_ARROW, ".txt", "")
        if is_table or path.suffix[1:].lower() in names.SPLITS:
            sources.setdefault(split, []).append(path)
    # Texts such as "test drive.txt" are no split.
    if "train" not in sources:
        return {}
    return {split: sources[split] for split in names.PARTS if split in sources}


def check_shards(paths: list[Path], notes: list[str]) -> None:
    """Refuse files that are not the parts of one table, and note any part that is missing."""
    series = {re.sub(r"\d+", "", _SHARD.sub("", path.name)) for path in paths}
    numbered = [shard for path in paths if (shard := _SHARD.search(path.name))]
    counts = {int(shard[2]) for shard in numbered}
    has_repeats = len({shard[1] for shard in numbered}) < len(numbered)
    if len(series) > 1 or len(counts) > 1 or has_repeats:
        listed = ", ".join(path.name for path in paths[:5])
        raise PolarityError(f"several files could hold one split: {listed}; keep one of them")
    if counts and len(numbered) < max(counts):
        notes.append(f"only {len(numbered)} of {max(counts)} shards are there: {paths[0].name}")


def shards(folder: Path) -> list[Path]:
    """The files of a dataset that Hugging Face's library saved."""
    files = [path for path in _listed(folder) if path.suffix.lower() in _ARROW]
    return [path for path in files if not path.name.startswith("cache-")]


def paired(files: list[Path]) -> tuple[Path, Path] | None:
    """A list of texts and a list of their labels, if that is what these files are."""
    texts, labels = (
        [path for path in files if path.is_file() and names.mentions(path.name, role)]
        for role in (names.TEXT, names.LABEL)
    )
    labels = [path for path in labels if not _is_mapping(path)]
    if len(files) == 2 and len(labels) == 1 and format_suffix(labels[0]) not in _TABLES:
        texts = [path for path in files if path != labels[0]]
    return (texts[0], labels[0]) if len(texts) == len(labels) == 1 and texts != labels else None


def paired_in(folder: Path) -> tuple[Path, Path] | None:
    files = _listed(folder)
    return paired(files) if all(path.is_file() for path in files) else None


def paired_rows(
    texts: Path, labels: Path, encoding: str | None, notes: list[str]
) -> Iterator[list[str]]:
    """Each text with the label on the same line, by name if there is a mapping."""
    own_notes: list[str] = []
    text_lines, label_lines = map(_lines, read_texts([texts, labels], encoding, own_notes))
    notes += [f"{texts.name}: {note}" for note in own_notes]

    if len(text_lines) != len(label_lines):
        text_lines, label_lines = _single_spaced(text_lines), _single_spaced(label_lines)
    rows = max(_filled_length(text_lines), _filled_length(label_lines))
    if min(len(text_lines), len(label_lines)) < rows:
        raise PolarityError(
            f"{texts.name} has {_filled_length(text_lines):,} texts and {labels.name} has "
            f"{_filled_length(label_lines):,} labels, empty lines included; "
            "each line of one needs its line in the other"
        )

    mapping = _label_names(labels, {line.strip() for line in label_lines}, encoding, notes)
    for text, label in zip(text_lines[:rows], label_lines[:rows], strict=True):
        yield [text, mapping.get(label.strip(), label)]


def _single_spaced(lines: list[str]) -> list[str]:
    """Without the empty lines of a list that has one after each of its entries."""
    filled = lines[: _filled_length(lines)]
    if len(filled) > 3 and all(filled[::2]) and not any(filled[1::2]):
        return filled[::2]
    return lines


def _filled_length(lines: list[str]) -> int:
    """How many lines there are before the empty ones at the end."""
    length = len(lines)
    while length and not lines[length - 1].strip():
        length -= 1
    return length


def _label_names(
    labels: Path, used: set[str], encoding: str | None, notes: list[str]
) -> dict[str, str]:
    """From the nearest mapping that names any of the `used` labels."""
    beside = filter(_is_mapping, _listed(labels.parent))
    above = labels.parent.resolve().parent / _SHARED_MAPPING
    for path in filter(Path.is_file, [*beside, above]):
        mapping = _mapping(path, encoding)
        if used.isdisjoint(mapping):
            continue
        place = os.path.relpath(path.parent.resolve() / path.name, labels.parent.resolve())
        shown = ", ".join(map(" ".join, list(mapping.items())[:_SHOWN_LABELS]))
        note = f"{place} names the labels: {shown}"
        if note not in notes:
            notes.append(note)
        return mapping
    return {}


def _is_mapping(path: Path) -> bool:
    return path.is_file() and "".join(names.words(path.stem)) in _MAPPINGS


def _mapping(path: Path, encoding: str | None) -> dict[str, str]:
    """From lines such as `0 negative`, from JSON, or from the names alone, counted from 0."""
    lines = [line.strip() for line in _lines(read_text(path, encoding)) if line.strip()]
    if path.suffix.lower() == ".json":
        try:
            listed = json.loads("".join(lines))
            items = listed.items() if isinstance(listed, dict) else enumerate(listed)
        except (ValueError, TypeError, RecursionError) as error:
            raise PolarityError(f"{path.name} is not a JSON list or object: {error}") from None
        lines = [f"{key} {value}" for key, value in items]
    pairs = [found for line in lines if (found := _MAPPED.match(line[:200]))]
    numbered = {found[1] or found[4]: found[2] or found[3] for found in pairs}
    return numbered or {str(number): name for number, name in enumerate(lines)}


def _lines(text: str) -> list[str]:
    return [line.rstrip("\r\n") for line in lines_of([text])]


def _listed(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith((".", "~$", "__")))


def class_rows(
    folder: Path, labelled: bool, encoding: str | None, notes: list[str]
) -> Iterator[list[str]]:
    """A row for each text file, labelled by the subfolder that it is in."""
    found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    files = [
        file for file in found if not any(part.startswith((".", "__MACOSX")) for part in file.parts)
    ]
    texts = [file for file in files if _is_text(file)]
    if labelled:
        texts = [file for file in texts if file.parent.name and file.parts[0] not in _UNLABELLED]
    if not texts:
        where = " in a subfolder per class" if labelled else ""
        raise PolarityError(f"it has no .txt files{where}, and no file or folder named train")
    if len(texts) < len(files):
        notes.append(f"skipped {len(files) - len(texts):,} files that are not texts of a class")
    contents = read_texts([folder / file for file in texts], encoding, notes)
    for file, text in zip(texts, contents, strict=True):
        yield [file.as_posix(), file.parts[0] if file.parent.name else "", text]


def _is_text(file: Path) -> bool:
    suffix = file.suffix.lower()
    return file.stem.lower() != "readme" and (
        suffix in ("", ".txt", ".text") or suffix[1:].isdigit()
    )
