"""What the user gave as predictions, as one table for each run of the model on each dataset."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from polarity.errors import PolarityError, unknown
from polarity.labels import number
from polarity.tabular import names
from polarity.tabular.cells import cell_text
from polarity.tabular.tables import TableReader

PREDICTION = frozenset(
    ["prediction", "predictions", "predicted", "predictedlabel", "pred", "preds", "ypred"]
)
#: The name of the one column of a list of labels, or of a file that has no header.
UNNAMED = ""

_OF_A_SEED = re.compile(r"(.+?)[_ -]?seed[_ -]?(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    #: What to call it in a message.
    source: str
    columns: dict[str, list[str]]
    #: Of columns such as `bert_seed_1`, which are held as `bert`: what the file calls them.
    headers: Mapping[str, str]
    #: Whether it is a list of labels, rather than a file or a DataFrame.
    is_list: bool = False

    def where(self, mask: Sequence[bool]) -> Table:
        columns = {name: list(compress(cells, mask)) for name, cells in self.columns.items()}
        return replace(self, columns=columns)

    def header(self, column: str) -> str:
        return self.headers.get(column, column)


def tables_by_dataset(name: str, given: Any, datasets: list[str]) -> dict[str, list[Table]]:
    """For each dataset that has predictions, a table for each seed."""
    if isinstance(given, Mapping):
        shared = {}
        for dataset, own in given.items():
            if dataset not in datasets:
                raise unknown(f"dataset in the predictions {name}:", dataset, datasets)
            shared[dataset] = _share_out(name, _tables(name, own), [dataset])[dataset]
    else:
        shared = _share_out(name, _tables(name, given), datasets)
    return {
        dataset: [run for table in tables for run in _by_seed(table)]
        for dataset, tables in shared.items()
        if tables
    }


def _tables(name: str, given: Any) -> list[Table]:
    if isinstance(given, str | os.PathLike):
        return [_from_file(name, given)]
    if isinstance(given, pd.DataFrame):
        return [Table(name, _cells(given) | _index(given), {})]

    items = given.tolist() if hasattr(given, "tolist") else list(given)
    if items and all(map(_is_a_run, items)):
        if isinstance(items[0], list | tuple | np.ndarray) and any(map(is_fraction, items[0])):
            raise PolarityError(
                f"{name} is an array of scores, which does not say what class each column is for; "
                "give labels, or a DataFrame with columns such as probability_positive"
            )
        return [table for item in items for table in _tables(name, item)]
    index = _index(given) if isinstance(given, pd.Series) else {}
    return [Table(name, {UNNAMED: list(map(cell_text, items))} | index, {}, is_list=True)]


def is_fraction(cell: Any) -> bool:
    """Whether it is a number that no label would be. Stars come in halves."""
    value = number(cell)
    return value is not None and not (2 * value).is_integer()


def _index(given: pd.DataFrame | pd.Series) -> dict[str, list[str]]:
    """As a column, since it may show that the rows were shuffled."""
    if given.index.is_monotonic_increasing:
        return {}
    return {"(index)": list(map(cell_text, given.index))}


def _is_a_run(item: Any) -> bool:
    """Whether an item of a list holds labels, rather than being one."""
    if isinstance(item, str):
        return "." in item and os.path.isfile(item)  # noqa: PTH113
    return isinstance(item, os.PathLike | list | tuple | np.ndarray | pd.Series | pd.DataFrame)


def _from_file(name: str, path: str | os.PathLike[str]) -> Table:
    columns = _cells(pd.concat(list(TableReader(path, whole=True))))
    if len(columns) == 1:
        # In a file of one column, the reader may leave a header among the rows.
        ((header, cells),) = columns.items()
        cells = list(filter(None, cells))
        if cells and _is_a_header(cells[0], name):
            header, cells = cells[0], cells[1:]
        columns = {header if _is_a_header(header, name) else UNNAMED: cells}
    return Table(os.fspath(path), columns, {})


def _is_a_header(cell: str, name: str) -> bool:
    return cell.casefold() == name.casefold() or names.is_named(cell, PREDICTION | names.LABEL)


def _cells(frame: pd.DataFrame) -> dict[str, list[str]]:
    columns, headers = {}, [str(header).strip() for header in frame.columns]
    for position, name in enumerate(names.distinct_names(headers)):
        columns[name] = [cell_text(cell).strip() for cell in frame.iloc[:, position].tolist()]
    return columns


def _share_out(name: str, tables: list[Table], datasets: list[str]) -> dict[str, list[Table]]:
    """By the tables' column `dataset`, or else in the order of the datasets."""
    named = {cell for table in tables for cell in table.columns.get("dataset", ())}
    all_say = all("dataset" in table.columns for table in tables)
    if len(datasets) == 1 and not (all_say and datasets[0] in named):
        return {datasets[0]: tables}

    if not all_say:
        each, left_over = divmod(len(tables), len(datasets))
        if left_over:
            raise PolarityError(
                f"there are {len(datasets)} datasets, so the predictions {name} need a column "
                "called dataset, as --export-splits writes it, or a file for each in their order"
            )
        return {dataset: tables[at * each : (at + 1) * each] for at, dataset in enumerate(datasets)}

    if (strange := named - set(datasets)) and not named >= set(datasets):
        raise unknown(f"dataset in {tables[0].source}:", min(strange), datasets)
    shared: dict[str, list[Table]] = {dataset: [] for dataset in datasets}
    for table in tables:
        for dataset in datasets:
            mask = [cell == dataset for cell in table.columns["dataset"]]
            if any(mask):
                shared[dataset].append(table.where(mask))
    return shared


def _by_seed(table: Table) -> list[Table]:
    """A table may have a column `seed`, or columns such as `bert_seed_0` and `bert_seed_1`."""
    cells = table.columns.get("seed", [])
    seeds = sorted(set(cells) - {""}, key=lambda seed: (number(seed) or 0, seed))
    if len(seeds) > 1:
        return [table.where([cell == seed for cell in cells]) for seed in seeds]

    common, headers_by_seed = {}, dict[int, dict[str, str]]()
    for header, cells in table.columns.items():
        match = _OF_A_SEED.fullmatch(header)
        if match is None:
            common[header] = cells
        elif match[1] != "fold" and any(cells):
            headers_by_seed.setdefault(int(match[2]), {})[match[1]] = header
    runs = []
    for _, headers in sorted(headers_by_seed.items()):
        own = {column: table.columns[header] for column, header in headers.items()}
        runs.append(replace(table, columns=common | own, headers=headers))
    return runs or [table]
