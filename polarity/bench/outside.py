"""Letting a model from anywhere else train on our splits, and join the table."""

import os
from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from polarity.bench.predictions import Predictions
from polarity.bench.splitting.splits import Protocol
from polarity.errors import PolarityError
from polarity.labels import number, polarities
from polarity.tabular import names
from polarity.tabular.cells import cell_text
from polarity.tabular.tables import TableReader
from polarity.tabular.write import write_batches
from polarity.text.corpus import Corpus
from polarity.text.overlap import wordings

Path = str | os.PathLike[str]

# A table that has both holds the true labels under the second kind of name.
_HEADERS = (
    frozenset(
        ["prediction", "predictions", "predicted", "predictedlabel", "pred", "preds", "ypred"]
    ),
    names.LABEL,
)
_CHANCE_MATCHES = 10


def export_splits(protocol: Protocol, path: Path) -> None:
    """One row per text. `test` is empty for a training row, and a fold trains on the others.

    In forward splits, `trains` lists the folds that a row is a training row of.
    """
    size = len(protocol.y)
    test, fold = np.full(size, "", object), np.full(size, None, object)
    for count, split in enumerate(protocol.splits, 1):
        for name, rows in split.tests.items():
            test[rows], fold[rows] = name, count
    columns = {"text": protocol.data.texts, "label": protocol.data.labels, "test": test}
    frame = pd.DataFrame(columns | ({"fold": fold} if len(protocol.splits) > 1 else {}))
    if protocol.same_period and len(protocol.splits) > 1:
        frame["trains"] = ""
        for count, split in enumerate(protocol.splits, 1):
            frame.loc[split.train, "trains"] += f" {count}"
        frame["trains"] = frame["trains"].str.strip()
    write_batches([frame.iloc[np.union1d(protocol.splits[0].train, _tested(protocol))]], path)


def outside_row(name: str, given: Path | Iterable[Any], protocol: Protocol) -> Predictions:
    """A row from one label for each tested text, in the data's order or beside its text."""
    if isinstance(given, str | os.PathLike):
        source, (labels, texts) = str(given), _read(given)
    else:
        source, labels, texts = name, list(map(str, given)), []
    tested = _tested(protocol)
    if len(labels) != len(tested):
        raise PolarityError(
            f"{source} has {len(labels):,} labels, and {len(tested):,} texts are tested; "
            "--export-splits writes them in their order"
        )
    meaning = _meanings(sorted(set(labels)), protocol.data.classes, source)
    chosen = np.array([meaning[label] for label in labels])
    if texts:
        chosen = chosen[_places(texts, [protocol.data.texts[row] for row in tested], source)]
    answers = {test: chosen[np.searchsorted(tested, rows)] for test, rows in protocol.tests.items()}
    return Predictions(name, answers, family="outside")


def _tested(protocol: Protocol) -> np.ndarray:
    return np.unique(np.concatenate(list(protocol.tests.values())))


def _places(theirs: list[str], ours: list[str], source: str) -> np.ndarray:
    """Where each of our texts is among theirs. Texts that a model has rewritten say nothing."""
    their_keys, our_keys = (wordings(Corpus.of(texts)) for texts in (theirs, ours))
    places = np.empty(len(ours), np.intp)
    places[np.argsort(our_keys, kind="stable")] = np.argsort(their_keys, kind="stable")
    if (their_keys[places] == our_keys).all():
        return places
    if np.isin(their_keys, our_keys).sum() > 2 * np.sum(their_keys == our_keys) + _CHANCE_MATCHES:
        raise PolarityError(
            f"{source} has its rows in another order than --export-splits, and some of its texts "
            "are not among the tested ones"
        )
    return np.arange(len(ours))


def _read(path: Path) -> tuple[list[str], list[str]]:
    """The labels, and their texts if the table has them."""
    table = pd.concat(list(TableReader(path, whole=True)))
    named = [c for among in _HEADERS for c in table.columns if names.is_named(str(c), among)]
    if not named and len(table.columns) > 1:
        raise PolarityError(f"{path} needs one column, or one that is called prediction")
    cells = [cell_text(cell).strip() for cell in table[named[0] if named else table.columns[0]]]
    labels = list(filter(None, cells))
    for column in table.columns if named else ():
        if names.is_named(str(column), names.TEXT):
            return labels, list(map(cell_text, compress(table[column], cells)))
    # In a file of one column, the reader leaves a header among the rows.
    has_header = labels and any(names.is_named(labels[0], among) for among in _HEADERS)
    return labels[1:] if has_header else labels, []


def _meanings(labels: list[str], classes: list[Any], source: str) -> dict[str, int]:
    """The position of each label's class: the one so named, or else of the same polarity."""
    known = {_plain(label): at for at, label in enumerate(classes)}
    if all(_plain(label) in known for label in labels):
        return {label: known[_plain(label)] for label in labels}
    theirs, ours = polarities(labels), polarities(classes)
    # Codes such as 0 and 1 get their meaning from the lowest and the highest, so all must occur.
    are_codes = all((value := number(label)) is not None and value >= 0 for label in labels)
    if theirs and ours and set(theirs) <= set(ours) and (set(theirs) == set(ours) or not are_codes):
        return {label: ours.index(place) for label, place in zip(labels, theirs, strict=True)}
    strange = [label for label in labels if _plain(label) not in known]
    raise PolarityError(
        f"{source} has the label {strange[0][:40]!r}, and the classes are {classes[:10]}"
    )


def _plain(label: Any) -> float | str:
    value = number(label)
    return str(label).casefold().removeprefix("__label__") if value is None else value
