"""A choice of methods and options, run on any splits."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from polarity.bench import outside
from polarity.bench.candidates import Candidate, list_candidates
from polarity.bench.document import Document
from polarity.bench.execution.run import run_methods
from polarity.bench.plan import Plan, make_plan
from polarity.bench.predictions import over_seeds
from polarity.bench.scoring import score
from polarity.bench.splitting.protocols import dev_rows, redrawn
from polarity.bench.splitting.splits import Protocol
from polarity.bench.weighting import Goal
from polarity.data.dataset import Dataset
from polarity.model.tuning import NestedSelection


@dataclass(frozen=True)
class Comparison:
    """The fields are arguments of `compare`."""

    methods: Any
    task: str = "polarity"
    metric: str | None = None
    language: str | None = None
    nested: bool = False
    tune: bool = False
    dev: Dataset | None = None
    seed: int = 0
    seeds: int = 1
    against: str | None = None
    examples: int = 0
    predictions: Mapping[str, Any] = field(default_factory=dict)
    export_splits: Any = None
    #: Offered to every method.
    settings: Mapping[str, Any] = field(default_factory=dict)
    #: For `run_methods`.
    running: Mapping[str, Any] = field(default_factory=dict)
    #: If set, only the methods that take this setting are run.
    only_taking: str | None = None

    def candidates(self, goal: Goal | None = None) -> list[Candidate]:
        found = list_candidates(self.methods, self.task, self.nested, self.tune, goal)
        return [each for each in found if not self.only_taking or each.takes(self.only_taking)]

    def run(
        self, data: Dataset, tests: dict[str, Dataset], split: Callable[[], Protocol]
    ) -> Document:
        """The results on the protocol that `split` makes from the data and further test sets."""
        started = time.perf_counter()
        protocol = split()
        plan = make_plan(
            data,
            tests,
            protocol,
            task=self.task,
            metric=self.metric,
            language=self.language,
            seed=self.seed,
            encoding_seconds=time.perf_counter() - started,
        )
        if self.export_splits is not None:
            outside.export_splits(protocol, self.export_splits)
        given = [outside.outside_row(*each, protocol) for each in self.predictions.items()]
        dev, tuned_on = self._dev(data, protocol)
        runs = []
        for seed in range(self.seed, self.seed + self.seeds):
            drawn = protocol if seed == self.seed else redrawn(protocol, seed)
            runs.append(run_methods(drawn, self._prepared(plan, seed, dev), seed, **self.running))
        run = over_seeds(runs)
        run.predictions += given
        document = score(plan, run, started, self.examples, self.against)
        if self.seeds > 1:
            document["protocol"]["seeds"] = self.seeds
        if self.tune:
            document["protocol"]["tuned"] = True
        if any(row.chosen for row in run.predictions):
            document["protocol"]["tuned_on"] = tuned_on
        return document

    def _dev(self, data: Dataset, protocol: Protocol) -> tuple[Dataset | None, str]:
        if self.dev is not None:
            dev = dev_rows(self.dev, protocol)
            return dev, f"{len(dev):,} rows of {dev.name}"
        # In a time gap, official dev rows may be training rows, or come from the future.
        if self.tune and data.parts is not None and "dev" in data.parts and not protocol.periods:
            dev = dev_rows(data.take(data.parts == "dev"), protocol)
            return dev, f"{len(dev):,} official dev rows"
        return None, "three folds inside each training set"

    def _prepared(self, plan: Plan, seed: int, dev: Dataset | None) -> list[Candidate]:
        run = {"language": plan.dataset["language"], "random_state": seed}
        goal = Goal(plan.ranked_by, plan.dataset["classes"], plan.checks["imbalanced"])
        candidates = self.candidates(goal)
        for candidate in candidates:
            candidate.offer({**run, "ranked_by": plan.ranked_by, **self.settings})
            if isinstance(candidate.model, NestedSelection):
                candidate.model.dev = dev
        return candidates
