"""A worker's unit of work: fit one estimator on one split, and predict some test rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numba.core import event

from polarity.bench.document import DistanceSample
from polarity.bench.execution import answering
from polarity.bench.execution.outcome import Outcome
from polarity.core import registry
from polarity.labels import positions
from polarity.model import estimators
from polarity.model.targets import sample_per_class
from polarity.model.tuning import NestedSelection
from polarity.text.corpus import Corpus

_HEAT_MAP_TEXTS = 24


@dataclass
class Rows:
    """Every row of the run. Each worker gets it once."""

    corpus: Corpus
    labels: np.ndarray
    classes: list[Any]
    #: The texts of the behaviour suite.
    probes: Corpus | None = None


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
    wants_probes: bool = False
    # Whether the model may see each text only once, even if it then gives no scores.
    asked_once: bool = False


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
        texts = rows.corpus.take(test)
        _answer(task, name, answering.answering_model(model), texts, rows.classes, outcome)
        outcome.predict_seconds[name] += estimators.seconds_ahead(resources, texts)
        outcome.covered[name] = int(model.coverage(texts).sum()) if native else None
    if task.wants_probes:
        _answer_probes(task, answering.answering_model(model), rows, outcome)
    if native:
        outcome.remarks[:0] = model.remarks()
    if isinstance(model, NestedSelection):
        outcome.chosen = model.chosen_
    if task.wants_distances:
        outcome.distances = _distances(model, rows, task.train)
    if not (native and model.costly_queries):
        _last_fit.clear()
    return outcome


def _answer(
    task: Task, test: str, model: Any, corpus: Corpus, classes: list[Any], outcome: Outcome
) -> None:
    texts = estimators.given(model, corpus)
    (labels, decisions), seconds = _timed(outcome, answering.ask, model, texts, task.sweep)
    outcome.predict_seconds[test] = seconds
    outcome.predicted[test] = _positions(task, labels, classes, len(texts), outcome)
    if task.sweep or (decisions is None and task.asked_once):
        return

    try:
        class_scores = answering.class_scores(model, texts, decisions, classes)
    except NotImplementedError:
        # A plugin that defines `predict` itself needs no `class_scores`.
        return
    except Exception as error:
        # Its labels are sound, so the row stands.
        outcome.remarks.append(f"no scores: {registry.described(error)}")
        return
    if class_scores is not None:
        class_scores[outcome.predicted[test][0] == len(classes)] = np.nan
        outcome.class_scores[test] = class_scores
        outcome.probabilistic = answering.has_probabilities(model)


def _answer_probes(task: Task, model: Any, rows: Rows, outcome: Outcome) -> None:
    assert rows.probes is not None
    try:
        labels, _ = answering.ask(model, estimators.given(model, rows.probes), task.sweep)
        outcome.probe_answers = _positions(task, labels, rows.classes, len(rows.probes), outcome)
    except Exception as error:
        outcome.remarks.append(f"no behaviour tests: {registry.described(error)}")


def _positions(
    task: Task, labels: list[Any], classes: list[Any], texts: int, outcome: Outcome
) -> np.ndarray:
    variants = []
    for answers in labels:
        if task.asked_once:
            answers, has_strays = answering.in_our_classes(answers, classes)
            if has_strays:
                outcome.remarks.append("answers that are no label count as declined")
        variants.append(answering.answer_positions(answers, classes, texts))
    return np.array(variants)


def _timed[T](outcome: Outcome, work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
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
