"""The splits as a table, with one row for each text and the file's own columns."""

import os
import re
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from polarity.bench.checks import tested_rows
from polarity.bench.splitting.protocols import redrawn
from polarity.bench.splitting.splits import Protocol
from polarity.data.dataset import Dataset
from polarity.tabular.write import write_batches

#: The columns that say where a row is trained on and tested.
SPLIT_COLUMNS = re.compile(r"dataset|test|trains|fold|fold_seed_\d+|seed")


def export_splits(
    protocols: Mapping[str, Protocol], seeds: range, path: str | os.PathLike[str]
) -> None:
    """Several datasets follow one another, with their names in the column `dataset`."""
    tables = []
    for name, protocol in protocols.items():
        table = _splits_table(protocol, seeds)
        if len(protocols) > 1:
            table.insert(0, "dataset", name)
        # As objects, the labels 0 and 1 of one corpus stay what they are beside another's.
        tables.append(table.astype(object) if len(protocols) > 1 else table)
    write_batches([pd.concat(tables, ignore_index=True)], path)


def own_columns(data: Dataset, taken: set[str]) -> dict[str, np.ndarray]:
    """The file's columns, without repeats of ours. A name that is taken gets `original_`."""
    ours = {"text": data.texts, "label": data.labels.tolist()}
    columns = {}
    for name, values in data.columns.items():
        if name in ours and _stripped(values) == _stripped(ours[name]):
            continue
        while name in taken or name in ours or name in columns or SPLIT_COLUMNS.fullmatch(name):
            name = f"original_{name}"
        columns[name] = values
    return columns


def _stripped(cells: Iterable[object]) -> list[str]:
    return [str(cell).strip() for cell in cells]


def _splits_table(protocol: Protocol, seeds: range) -> pd.DataFrame:
    """`test` is empty for a training row, and a fold trains on the others.

    Each seed's folds are a column. Were they rows, a model could train on a copy of its test text.
    """
    data = protocol.data
    tests = np.full(len(data), "", object)
    for name, rows in protocol.tests.items():
        tests[rows] = name
    columns = {"text": data.texts, "label": data.labels, "test": tests}

    if len(protocol.splits) > 1:
        columns["fold"] = _folds(protocol)
        for seed in seeds if len(seeds) > 1 else ():
            columns[f"fold_seed_{seed}"] = _folds(redrawn(protocol, seed))
        if protocol.same_period:
            columns["trains"] = _training_folds(protocol)

    table = pd.DataFrame(columns | own_columns(data, set(columns)))
    return table.iloc[np.union1d(protocol.splits[0].train, tested_rows(protocol))]


def _folds(protocol: Protocol) -> np.ndarray:
    folds = np.full(len(protocol.y), None, object)
    for fold, split in enumerate(protocol.splits, 1):
        for rows in split.tests.values():
            folds[rows] = fold
    return folds


def _training_folds(protocol: Protocol) -> list[str]:
    """In forward splits, the folds that each row is a training row of."""
    folds: list[list[str]] = [[] for _ in protocol.y]
    for fold, split in enumerate(protocol.splits, 1):
        for row in split.train:
            folds[row].append(str(fold))
    return list(map(" ".join, folds))
