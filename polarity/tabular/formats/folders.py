"""Folders: a subfolder of texts for each class, or a table or a pair of lists for each split."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from polarity.errors import PolarityError
from polarity.tabular import names
from polarity.tabular.opening import format_suffix, lines_of
from polarity.utils.decoding import read_text

COLUMNS = ["file", "label", "text"]
_UNLABELLED = {"unsup", "unlabelled", "unlabeled"}
_MAPPINGS = {"mapping", "labelmap", "labelmapping", "classes", "labelnames", "id2label"}
_ARROW = (".arrow", ".parquet")
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods", ".arff", ".zip")
_MAPPED = re.compile(r"\s*([-+]?\d+)[\s,:=;]+(.+)|(.+?)[\s,:=;]+([-+]?\d+)\s*$")


def split_sources(folder: Path) -> dict[str, list[Path]]:
    """The files, or else the subfolder, that hold each split. It is empty if none is named so."""
    found: dict[str, list[Path]] = {}
    for path in _listed(folder):
        splits = {names.SPLITS[word] for word in names.words(path.name) if word in names.SPLITS}
        is_table = path.is_dir() or format_suffix(path) in (*_TABLES, *_ARROW, ".txt", "")
        if len(splits) == 1 and (is_table or path.suffix[1:].lower() in names.SPLITS):
            found.setdefault(splits.pop(), []).append(path)
    if not found and (folder / "data").is_dir():  # As a dataset's repository has it.
        return split_sources(folder / "data")
    # Texts such as "test drive.txt" are no split.
    return {name: found[name] for name in names.PARTS if name in found} if "train" in found else {}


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


def paired_rows(texts: Path, labels: Path, encoding: str | None) -> Iterator[list[str]]:
    """Each text with its label, by name if a mapping lies beside the files or one folder up."""
    sides = [_lines(path, encoding) for path in (texts, labels)]
    if len(sides[0]) != len(sides[1]):
        # An empty line can be a text, but not if the lists agree only without such lines.
        sides = [[line for line in side if line.strip()] for side in sides]
    if len(sides[0]) != len(sides[1]):
        raise PolarityError(
            f"{texts.name} has {len(sides[0]):,} texts and {labels.name} has {len(sides[1]):,} "
            "labels; each line of one needs its line in the other"
        )
    nearby = (path for folder in labels.resolve().parents[:2] for path in _listed(folder))
    mapping = next((_mapping(path, encoding) for path in nearby if _is_mapping(path)), {})
    for text, label in zip(*sides, strict=True):
        yield [text, mapping.get(label.strip(), label)]


def _is_mapping(path: Path) -> bool:
    return path.is_file() and "".join(names.words(path.stem)) in _MAPPINGS


def _mapping(path: Path, encoding: str | None) -> dict[str, str]:
    """From lines such as `0 negative`, from JSON, or from the names alone, counted from 0."""
    lines = [line.strip() for line in _lines(path, encoding) if line.strip()]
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


def _lines(path: Path, encoding: str | None) -> list[str]:
    return [line.rstrip("\r\n") for line in lines_of([read_text(path, encoding)])]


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
    for file in texts:
        yield [
            file.as_posix(),
            file.parts[0] if file.parent.name else "",
            read_text(folder / file, encoding),
        ]


def _is_text(file: Path) -> bool:
    suffix = file.suffix.lower()
    return file.stem.lower() != "readme" and (
        suffix in ("", ".txt", ".text") or suffix[1:].isdigit()
    )
