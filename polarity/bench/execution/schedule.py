"""Turning rows of the table into tasks, and keeping every core busy with them."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import cloudpickle
import joblib
import numpy as np

from polarity.bench.candidates import Candidate
from polarity.bench.checks import tested_rows
from polarity.bench.execution.answering import is_asked_once
from polarity.bench.execution.journal import Journal, code_digest, digest
from polarity.bench.execution.outcome import Outcome
from polarity.bench.execution.pool import Parcel
from polarity.bench.execution.shipping import Setting, pack, send_by_value
from polarity.bench.execution.tasks import Rows, Task
from polarity.bench.splitting.splits import Protocol
from polarity.errors import NotApplicable, PolarityError
from polarity.model import estimators
from polarity.model.base import PolarityClassifier
from polarity.model.scorer import Guard, seen_by
from polarity.model.targets import sample_per_class
from polarity.text.corpus import Corpus
from polarity.utils.terminal import printable, progress_bars

_QUERIES_PER_TASK = 600


@dataclass
class Answered:
    """What a plugin has said about each text, for the further protocols of a run."""

    positions: dict[str, int] = field(default_factory=dict)
    class_scores: dict[str, np.ndarray] = field(default_factory=dict)
    probabilistic: bool = True


@dataclass
class Job:
    """The candidates that share a fit. `size` limits the training rows, for a learning curve."""

    candidates: list[Candidate]
    size: int | None = None
    done: list[tuple[int, Task, Outcome]] = field(default_factory=list)
    stopped: Outcome | None = None
    seconds: float = 0.0
    origins: dict[str, None] = field(default_factory=dict)
    outside_labels: bool = False
    seen_rows: set[int] = field(default_factory=set)
    resumed: int = 0
    answered: Answered | None = None

    @property
    def model(self) -> Any:
        return self.candidates[0].model

    @property
    def asked_once(self) -> bool:
        return is_asked_once(self.model, self.candidates[0].family)


@dataclass
class _Ready:
    job: Job
    split: int
    task: Task
    resources: dict[str, Parcel]
    key: str


class Schedule:
    """Each lane is a thread that gathers resources here, or waits on one task in a worker."""

    def __init__(
        self,
        protocol: Protocol,
        execute: Callable[..., Outcome],
        journal: Journal,
        timeout: float | None,
        seed: int,
        probes: Corpus | None = None,
    ) -> None:
        self.protocol, self.execute, self.journal = protocol, execute, journal
        self.timeout, self.seed = timeout, seed
        rows = Rows(protocol.corpus, protocol.data.labels, protocol.data.classes, probes)
        self._probes = None if probes is None else digest(*probes)
        self._common = (pack(Setting()), pack(rows))
        self.shared_seconds: defaultdict[str, float] = defaultdict(float)
        self.first_training: dict[str, float] = {}
        self._parcels: dict[int, tuple[Any, Parcel, str]] = {}
        self._guards: dict[int, tuple[Corpus, Guard]] = {}
        self._to_gather: deque[tuple[Job, int]] = deque()
        self._ready: deque[_Ready] = deque()
        self._gathering = 0
        self._error: BaseException | None = None
        self._changed = threading.Condition()
        self._packing = threading.Lock()
        self._code: dict[int, str] = {}

    def run(self, jobs: list[Job], lanes: int, progress: bool) -> None:
        splits = range(len(self.protocol.splits))
        for job in jobs:
            send_by_value(type(job.model))
            self._code[id(job)] = code_digest(job.model)
        self._to_gather.extend(sorted(((job, n) for n in splits for job in jobs), key=_turn))
        threads = [threading.Thread(target=self._lane, daemon=True) for _ in range(lanes)]
        with progress_bars(progress) as self._bars:
            self._bar = self._bars.add_task("starting", total=len(self._to_gather))
            for thread in threads:
                thread.start()
            try:
                while self._error is None and any(thread.is_alive() for thread in threads):
                    next((t for t in threads if t.is_alive()), threads[0]).join(0.1)
            except KeyboardInterrupt as interrupt:
                self._error = interrupt
        if self._error is not None:
            raise self._error

    @cached_property
    def first_copies(self) -> np.ndarray:
        """For each row that is tested, the first tested row with the very same text."""
        texts, firsts = self.protocol.data.texts, dict[str, int]()
        copies = np.arange(len(texts))
        for row in tested_rows(self.protocol).tolist():
            copies[row] = firsts.setdefault(texts[row], row)
        return copies

    def _lane(self) -> None:
        try:
            while (work := self._next()) is not None:
                if isinstance(work, _Ready):
                    self._run(work)
                else:
                    self._gather(*work)
        except BaseException as error:
            self._error = error

    def _next(self) -> _Ready | tuple[Job, int] | None:
        with self._changed:
            while self._error is None:
                # A second lane gathers only when idle: it would likely wait for the same vectors.
                if self._to_gather and not (self._gathering and self._ready):
                    self._gathering += 1
                    return self._to_gather.popleft()
                if self._ready:
                    return self._ready.popleft()
                if not self._gathering:
                    break
                self._changed.wait(0.5)
        return None

    def _gather(self, job: Job, split: int) -> None:
        tasks: list[_Ready] = []
        try:
            if job.stopped is None:
                tasks = self._tasks(job, split, self._resources(job, split))
        except (Exception, SystemExit) as error:
            # A file that the user named and that cannot be read is bad input, not a method's fault.
            if isinstance(error, PolarityError) and not isinstance(error, NotApplicable):
                raise
            job.stopped = Outcome.of_error(error)
        with self._changed:
            self._ready.extend(tasks)
            # Divisible work goes last, where it can fill the gaps.
            self._ready = deque(sorted(self._ready, key=lambda ready: _divisible(ready.job.model)))
            self._gathering -= 1
            self._bars.update(self._bar, total=(self._bars.tasks[0].total or 0) + len(tasks) - 1)
            self._changed.notify_all()

    def _resources(self, job: Job, split: int) -> dict[str, Any]:
        if not _gathers(job.model):
            return {}
        self._bars.update(self._bar, description=f"preparing {_shown(job)}")
        corpus, rows = self.protocol.corpus, self.protocol.splits[split]
        tested = np.concatenate(list(rows.tests.values()))
        if split not in self._guards:
            guard = Guard(
                corpus, corpus.take(tested), self.protocol.periods, self.protocol.test_sources
            )
            self._guards[split] = (corpus.take(rows.train), guard)
        started = time.perf_counter()
        training, guard = self._guards[split]
        resources = estimators.gather(job.model, training, guard)
        unscreened = (each for each in resources.values() if not getattr(each, "screened", False))
        seen = tested[seen_by(unscreened, guard.test)]
        with self._packing:
            new = {name: item for name, item in resources.items() if id(item) not in self._parcels}
            # Work on the texts themselves is counted in the rows' own times.
            ahead = estimators.seconds_ahead(new, corpus)
            names = {
                n.split(" #")[0] for n, r in new.items() if not isinstance(r, estimators.Ahead)
            }
            if names:
                seconds = max(time.perf_counter() - started - ahead, 0)
                self.shared_seconds[" and ".join(sorted(names))] += seconds
            for item in resources.values():
                if id(item) not in self._parcels:
                    self._parcels[id(item)] = (item, pack(item), joblib.hash(item))
                    if isinstance(item, estimators.Trained):
                        self.first_training[self._parcels[id(item)][2]] = item.seconds
            job.origins |= dict.fromkeys(estimators.origins(resources))
            job.outside_labels |= estimators.has_outside_labels(resources)
            job.seen_rows.update(seen.tolist())
        return resources

    def _tasks(self, job: Job, split: int, resources: dict[str, Any]) -> list[_Ready]:
        model, rows = job.model, self.protocol.splits[split]
        train = rows.train if job.size is None else self._subsample(rows.train, job.size)
        sweep = (
            [getattr(c.model, model.sweepable) for c in job.candidates]
            if len(job.candidates) > 1
            else []
        )
        parcels = {name: self._parcels[id(item)][1] for name, item in resources.items()}
        contents = {name: self._parcels[id(item)][2] for name, item in resources.items()}
        fit_key = digest(
            self._code[id(job)],
            cloudpickle.dumps(model),
            self.protocol.data.digest,
            train.tobytes(),
            contents,
        )
        ready: list[_Ready] = []
        for tests in self._pieces(job, split):
            first = not (split or job.size or ready)
            measures = isinstance(model, estimators.MeasuresDistances)
            task = Task(
                model,
                train,
                tests,
                fit_key,
                sweep,
                wants_distances=first and measures and estimators.is_native(model),
                wants_probes=first and self._probes is not None,
                asked_once=job.asked_once,
            )
            wanted = task.wants_distances, task.wants_probes and self._probes, task.asked_once
            key = digest(
                fit_key, sweep, wanted, list(tests), *(test.tobytes() for test in tests.values())
            )
            ready.append(_Ready(job, split, task, parcels, key))
        return ready

    def _pieces(self, job: Job, split: int) -> list[dict[str, np.ndarray]]:
        """The test rows of each of the split's tasks."""
        tests = self.protocol.splits[split].tests
        if job.asked_once:
            is_new = self.first_copies == np.arange(len(self.first_copies))
            if job.answered is not None:
                is_new &= [text not in job.answered.positions for text in self.protocol.data.texts]
            distinct = {name: rows[is_new[rows]] for name, rows in tests.items()}
            tests = {name: rows for name, rows in distinct.items() if len(rows)}
        if not tests or not _divisible(job.model):
            return [tests]
        return [
            {name: piece}
            for name, rows in tests.items()
            for piece in np.array_split(rows, -(-len(rows) // _QUERIES_PER_TASK))
        ]

    def _subsample(self, train: np.ndarray, size: int) -> np.ndarray:
        y = self.protocol.y[train]
        sizes = np.maximum(np.round(np.bincount(y) * size / len(y)).astype(int), 1)
        return train[sample_per_class(y, sizes, self.seed)]

    def _run(self, ready: _Ready) -> None:
        job = ready.job
        if job.stopped is None:
            self._bars.update(self._bar, description=_shown(job))
            outcome = self.journal.find(ready.key)
            if outcome is None:
                outcome = self._execute(ready)
            else:
                job.resumed += 1
            if outcome.status == "ok":
                job.done.append((ready.split, ready.task, outcome))
            elif job.stopped is None:
                job.stopped = outcome
        self._bars.advance(self._bar)

    def _execute(self, ready: _Ready) -> Outcome:
        job = ready.job
        left = None if self.timeout is None else max(self.timeout - job.seconds, 0)
        setting, rows = self._common
        keys = (setting.key, rows.key, {name: p.key for name, p in ready.resources.items()})
        task = cloudpickle.dumps(ready.task)
        outcome = self.execute(task, keys, left, setting, rows, *ready.resources.values())
        if outcome.status == "timeout":
            outcome.reason = f"stopped after {self.timeout:g} s"
        if outcome.status == "ok":
            job.seconds += outcome.fit_seconds + sum(outcome.predict_seconds.values())
            self.shared_seconds["compiled code"] += outcome.compile_seconds
            self.journal.keep(ready.key, outcome)
        return outcome


def _turn(work: tuple[Job, int]) -> tuple[bool, bool]:
    """Jobs with nothing to gather come first, so that no core waits behind word2vec.

    Then one with costly queries gathers for its first split, since the run will end with it.
    """
    job, split = work
    return _gathers(job.model), split > 0 or not _divisible(job.model)


def _gathers(model: Any) -> bool:
    return estimators.is_native(model) and type(model).gather is not PolarityClassifier.gather


def _divisible(model: Any) -> bool:
    return estimators.is_native(model) and model.costly_queries


def _shown(job: Job) -> str:
    from rich.markup import escape

    return escape(printable(job.candidates[0].label[:40]))
