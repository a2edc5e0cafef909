"""What scoring takes: the answers of each row of the table, wherever they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from polarity.bench.document import Distances, Finished, StoppedStatus, TestFacts, Usage
from polarity.labels import positions


@dataclass
class Predictions:
    """One row of the table. It needs only a name, and answers or the reason for having none."""

    method: str
    #: For each test set, the class position given to each of its rows in `Protocol.tests`.
    #: With several seeds, it has a row for each. The position after the last means declined.
    answers: dict[str, np.ndarray] = field(default_factory=dict)
    #: Like `answers`, with a further axis for the classes. It is empty if there are only labels.
    class_scores: dict[str, np.ndarray] = field(default_factory=dict)
    #: Whether those are log-probabilities.
    probabilistic: bool = False
    #: The answers to the texts of the behaviour suite, by the model of the first split.
    probe_answers: np.ndarray | None = None
    #: Of outside predictions: the file and the columns that were read.
    read_from: str = ""
    #: The status and reason of a row with no answers.
    stopped: tuple[StoppedStatus, str] | None = None
    family: str = "supervised"
    sweep: str | None = None
    nested: bool = False
    parameters: dict[str, Any] = field(default_factory=dict)
    #: As in a finished result.
    weighting: dict[str, Any] | None = None
    usage: dict[str, Usage] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    learned_from: list[str] = field(default_factory=list)
    outside_labels: bool = False
    #: Test rows that were among those outside labels, but too few for the row to be skipped.
    seen_rows: list[int] = field(default_factory=list)
    resumed: bool = False
    chosen: list[str] = field(default_factory=list)


@dataclass
class Run:
    """The predictions of every row, and what is known of the run as a whole."""

    predictions: list[Predictions]
    #: Those made from fewer labels, each with that number. None if no curve was asked for.
    curve: list[tuple[int, Predictions]] | None
    distances: Distances | None
    shared_seconds: dict[str, float]
    word2vec_seconds: float
    versions: dict[str, str]


def answers_of(row: Finished, classes: list[Any]) -> np.ndarray:
    """The class positions that a result gave, in a row for each seed."""
    seeds = [row["predictions"], *row.get("further_predictions", ())]
    size = sum(int(counts["support"]) for counts in row["per_class"].values())
    answers = np.array([positions(labels, [*classes, None]) for labels in seeds])
    return answers.reshape(len(seeds), size)


def groups_of(test: TestFacts) -> np.ndarray:
    """For each text of a test set, a number that it shares with its near-copies."""
    return np.array(test.get("groups", test["rows"]))


def over_seeds(runs: list[Run]) -> Run:
    """Runs of the same methods on the same test rows, as one.

    A method that was asked only in the first run gives the same answers in the others.
    """
    first = runs[0]
    by_method = [{row.method: row for row in run.predictions} for run in runs]
    rows = [_joined([run.get(row.method, row) for run in by_method]) for row in first.predictions]
    curve = first.curve and [
        (each[0][0], _joined([found for _, found in each]))
        for each in zip(*(run.curve or () for run in runs), strict=False)
    ]
    shared: dict[str, float] = {}
    for run in runs:
        shared |= {name: shared.get(name, 0) + s for name, s in run.shared_seconds.items()}
    trained = sum(run.word2vec_seconds for run in runs)
    return replace(
        first, predictions=rows, curve=curve, shared_seconds=shared, word2vec_seconds=trained
    )


def _joined(seeds: Sequence[Predictions]) -> Predictions:
    if stopped := [each for each in seeds if each.stopped]:
        return stopped[0]
    first = seeds[0]
    class_scores = {}
    for test in first.class_scores if all(each.class_scores for each in seeds) else ():
        class_scores[test] = np.array([each.class_scores[test] for each in seeds])
    return replace(
        first,
        class_scores=class_scores,
        probabilistic=all(each.probabilistic for each in seeds),
        answers={test: np.array([each.answers[test] for each in seeds]) for test in first.answers},
        usage={test: _mean([each.usage[test] for each in seeds]) for test in first.usage},
        remarks=list(dict.fromkeys(text for each in seeds for text in each.remarks)),
        resumed=all(each.resumed for each in seeds),
        chosen=[choice for each in seeds for choice in each.chosen],
    )


def _mean(usages: list[Any]) -> Any:
    columns = {name: [usage[name] for usage in usages] for name in usages[0]}
    return {name: None if None in seen else float(np.mean(seen)) for name, seen in columns.items()}
