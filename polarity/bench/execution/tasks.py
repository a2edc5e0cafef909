"""A worker's unit of work: fit one estimator on one split, and predict some test rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numba.core import event

from polarity.bench.document import DistanceSample
from polarity.bench.execution.outcome import Outcome
from polarity.labels import positions
from polarity.model import estimators
from polarity.model.targets import sample_per_class
from polarity.model.tuning import NestedSelection
from polarity.text.corpus import Corpus

T = TypeVar("T")

_HEAT_MAP_TEXTS = 24


@dataclass
class Rows:
    """Every row of the run. Each worker gets it once."""

    corpus: Corpus
    labels: np.ndarray
    classes: list[Any]


@dataclass
class Task:
    model: Any
    train: np.ndarray
    tests: dict[str, np.ndarray]
    # Tasks with the same key fit the same model, which a worker keeps between them.
    fit_key: str
    # Values of the model's `sweepable` parameter, if one fit serves several rows of the table.
    sweep: list[Any] = field(default_factory=list)
    wants_distances: bool = False


_last_fit: dict[str, tuple[Any, float]] = {}


def run_task(task: Task, rows: Rows, resources: dict[str, Any]) -> Outcome:
    outcome = Outcome()
    if task.fit_key not in _last_fit:
        _last_fit.clear()
        texts, labels = rows.corpus.take(task.train), rows.labels[task.train]
        model, seconds = _timed(outcome, estimators.fitted, task.model, texts, labels, resources)
        _last_fit[task.fit_key] = model, seconds + estimators.seconds_ahead(resources, texts)
    model, outcome.fit_seconds = _last_fit[task.fit_key]
    native = estimators.is_native(model)
    for name, test in task.tests.items():
        texts = estimators.given(model, rows.corpus.take(test))
        labels, outcome.predict_seconds[name] = _timed(outcome, _predict, model, texts, task.sweep)
        outcome.predict_seconds[name] += estimators.seconds_ahead(resources, texts)
        outcome.predicted[name] = np.array(
            [estimators.predicted_positions(row, rows.classes, len(test)) for row in labels]
        )
        outcome.covered[name] = int(model.coverage(texts).sum()) if native else None
    outcome.remarks = list(model.remarks()) if native else []
    if isinstance(model, NestedSelection):
        outcome.chosen = model.chosen_
    if task.wants_distances:
        outcome.distances = _distances(model, rows, task.train)
    if not (native and model.costly_queries):
        _last_fit.clear()
    return outcome


def _predict(model: Any, texts: Any, sweep: list[Any]) -> list[Any]:
    return model.predict_each(texts, sweep) if sweep else [model.predict(texts)]


def _timed(outcome: Outcome, work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """The result and its seconds. Compiling is paid once per machine, so it is counted apart."""
    compiling: list[float] = []
    started = time.perf_counter()
    with event.install_timer("numba:compiler_lock", compiling.append):
        result = work(*arguments)
    outcome.compile_seconds += sum(compiling)
    return result, time.perf_counter() - started - sum(compiling)


def _distances(model: Any, rows: Rows, train: np.ndarray) -> DistanceSample:
    """The distances among a few training texts of each class, for a heat map."""
    y = positions(rows.labels[train].tolist(), rows.classes)
    sample = sample_per_class(y, max(_HEAT_MAP_TEXTS // len(rows.classes), 2), 0)
    sample = train[sample[np.argsort(y[sample], kind="stable")]]
    sample = sample[model.coverage(rows.corpus.take(sample))]
    texts = rows.corpus.take(sample)
    matrix = model.distances(texts, texts).round(4).tolist()
    return {"rows": sample.tolist(), "labels": rows.labels[sample].tolist(), "matrix": matrix}
