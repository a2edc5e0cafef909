"""A choice of methods and options, run on any splits."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any

from polarity import languages
from polarity.bench.behaviour import Suite, load_suite
from polarity.bench.candidates import Candidate, list_candidates
from polarity.bench.diagnosis import examples
from polarity.bench.diagnosis.capabilities import add_behaviour
from polarity.bench.diagnosis.slice_scores import SliceScores
from polarity.bench.diagnosis.slices import Slicing, slice_by_columns, slice_by_kind
from polarity.bench.document import Document
from polarity.bench.execution.answering import is_asked_once
from polarity.bench.execution.run import run_methods
from polarity.bench.plan import Plan, make_plan
from polarity.bench.predictions import Predictions, Run, over_seeds
from polarity.bench.scoring import score
from polarity.bench.splitting.protocols import dev_rows, redrawn
from polarity.bench.splitting.splits import Protocol
from polarity.bench.weighting import Goal
from polarity.data.dataset import Dataset
from polarity.errors import NotApplicable
from polarity.labels import require_polarities
from polarity.model.tuning import NestedSelection
from polarity.text.corpus import Corpus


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
    slices: bool = False
    by: Sequence[str] = ()
    #: The user's files of templates, if the behaviour suite is to run.
    behaviour: Sequence[Any] | None = None
    #: What the table calls a dataset, where that is not its own name.
    short_names: Mapping[Dataset, str] = field(default_factory=dict)
    #: Offered to every method.
    settings: Mapping[str, Any] = field(default_factory=dict)
    #: For `run_methods`.
    running: Mapping[str, Any] = field(default_factory=dict)
    #: If set, only the methods that take this setting are run.
    only_taking: str | None = None

    def candidates(self, goal: Goal | None = None) -> list[Candidate]:
        found = list_candidates(self.methods, self.task, self.nested, self.tune, goal)
        return [each for each in found if not self.only_taking or each.takes(self.only_taking)]

    def name_of(self, data: Dataset) -> str:
        return self.short_names.get(data, data.name)

    def run(
        self, data: Dataset, tests: dict[str, Dataset], split: Callable[[], Protocol]
    ) -> Document:
        """The results on the protocol that `split` makes from the data and further test sets."""
        return self.run_plan(data, self.plan(data, tests, split))

    def plan(self, data: Dataset, tests: dict[str, Dataset], split: Callable[[], Protocol]) -> Plan:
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
        plan.dataset["name"] = self.name_of(data)
        return replace(plan, seconds=time.perf_counter() - started)

    def run_plan(self, data: Dataset, plan: Plan, outside: Sequence[Predictions] = ()) -> Document:
        """`outside` are further rows, whose answers were given."""
        started = time.perf_counter() - plan.seconds
        protocol = plan.protocol
        # These come first, so that a mistake in asking for them costs no training.
        groups = slice_by_columns(protocol, self.by)
        suite, omitted = self._suite(plan)
        dev, tuned_on = self._dev(data, protocol)

        # Slices take up the time in which a core would wait: for a worker, and then for the table.
        with ThreadPoolExecutor(1) as aside:
            slicing = aside.submit(self._slicing, plan)
            run = self._run_seeds(plan, dev, suite)
            run.predictions += outside
            slices = [*slicing.result().slices, *groups]
            slice_scores = aside.submit(SliceScores, plan, run.predictions, slices, self.against)
            document = score(plan, run, started, self.against)
        if self.seeds > 1:
            document["protocol"]["seeds"] = self.seeds
        if self.tune:
            document["protocol"]["tuned"] = True
        if any(row.chosen for row in run.predictions):
            document["protocol"]["tuned_on"] = tuned_on

        document["omitted"] += [*slicing.result().omitted, *omitted]
        if slices:
            slice_scores.result().add_to(document)
        if suite is not None:
            add_behaviour(document, protocol, run.predictions, suite)
        document["disagreements"] = examples.disagreements(document, protocol, self.examples)
        if self.examples:
            document["quotes"] = examples.quotes(document, protocol, self.examples)
        document["seconds"] = time.perf_counter() - started
        return document

    def _run_seeds(self, plan: Plan, dev: Dataset | None, suite: Suite | None) -> Run:
        probes = None if suite is None else Corpus.of(suite.texts)
        candidates = self._prepared(plan, self.seed, dev)
        runs = [run_methods(plan.protocol, candidates, self.seed, probes=probes, **self.running)]
        for seed in range(self.seed + 1, self.seed + self.seeds):
            candidates = self._prepared(plan, seed, dev)
            again = [each for each in candidates if not is_asked_once(each.model, each.family)]
            runs.append(run_methods(redrawn(plan.protocol, seed), again, seed, **self.running))
        return over_seeds(runs)

    def _slicing(self, plan: Plan) -> Slicing:
        language = languages.get(plan.dataset["language"])
        return slice_by_kind(plan.protocol, language) if self.slices else Slicing()

    def _suite(self, plan: Plan) -> tuple[Suite | None, list[str]]:
        """The behaviour suite, or the reason why there is none."""
        if self.behaviour is None:
            return None, []
        try:
            suite = load_suite(languages.get(plan.dataset["language"]), self.behaviour)
            require_polarities(plan.dataset["classes"])
        except NotApplicable as reason:
            return None, [f"No behaviour tests: {reason}."]
        return suite, []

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
