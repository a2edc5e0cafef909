"""The results as a table with a row for each tested text."""

import re
from typing import Any

import numpy as np
import pandas as pd

from polarity.bench.document import Document, Finished, finished, rows_of
from polarity.bench.outside.splits import own_columns
from polarity.bench.splitting.protocols import part_of
from polarity.data.dataset import Dataset
from polarity.data.load import load_dataset
from polarity.errors import PolarityError
from polarity.tabular.cells import cell_text

# A leading zero or plus, or more digits than a float holds, marks a code rather than an amount.
_AMOUNT = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+][0-9]+)?")


def texts_frame(document: Document, data: Dataset | None, source: Any = None) -> pd.DataFrame:
    """The texts and the file's own columns come from `data`, or else are read from `source`."""
    if data is None and source is not None:
        stars = "keep" if document["protocol"]["task"] == "rating" else None
        data = _scored_rows(document, load_dataset(source, stars=stars))

    frames = []
    for test, facts in document["tests"].items():
        columns: dict[str, Any] = {"label": facts["labels"], "test": test}
        for result in finished(rows_of(document, test)):
            columns |= _answers(document, result)
        for part in facts.get("slices", ()):
            if part["description"]:
                columns[f"slice {part['name']}"] = np.isin(facts["rows"], part["rows"])
        frames.append(pd.DataFrame(columns, index=pd.Index(facts["rows"], name="row")))

    frame = pd.concat(frames)
    # A slice may be empty in one test set.
    for name in frame.columns[frame.columns.str.startswith("slice ")]:
        frame[name] = frame[name].eq(True)
    if data is None:
        return frame
    own: dict[str, Any] = {"text": data.texts}
    for name, values in own_columns(data, set(frame.columns)).items():
        own[name] = _typed(values)
    return pd.concat([pd.DataFrame(own).iloc[frame.index].set_axis(frame.index), frame], axis=1)


def _typed(values: np.ndarray) -> np.ndarray:
    """A text file's column of numbers, as numbers."""
    cells = [cell_text(cell).strip() for cell in values.tolist()]
    if any(cells) and all(map(_AMOUNT.fullmatch, filter(None, cells))):
        return pd.to_numeric(np.array(cells, object))
    return values


def _scored_rows(document: Document, data: Dataset) -> Dataset:
    """The rows of a dataset that the document's row numbers count."""
    for rows in (data, part_of(data, "train")):
        if rows.digest == document["signature"]["data"]:
            return rows
    raise PolarityError(
        f"these results do not count the rows of {data.name}: it is other data, or they come from "
        "--test or a time gap. Call to_dataframe on what compare returns"
    )


def _answers(document: Document, result: Finished) -> dict[str, Any]:
    method, classes = result["method"], document["dataset"]["classes"]
    if method in ("text", "label", "test"):
        method += " prediction"
    columns: dict[str, Any] = {method: result["predictions"]}
    first_seed = document["signature"]["seed"]
    for seed, labels in enumerate(result.get("further_predictions", ()), first_seed + 1):
        columns[f"{method} seed {seed}"] = labels

    if "scores" in result and len(classes) == 2:
        columns[f"{method} score"] = np.array(result["scores"], float)
    elif "scores" in result:
        columns |= _by_class(f"{method} score", result["scores"], classes)
    if "probabilities" in result:
        columns |= _by_class(f"{method} probability", result["probabilities"], classes)
    return columns


def _by_class(prefix: str, rows: list[Any], classes: list[Any]) -> dict[str, np.ndarray]:
    table = np.array([row or [None] * len(classes) for row in rows], float)
    return {f"{prefix} {label}": table[:, at] for at, label in enumerate(classes)}
