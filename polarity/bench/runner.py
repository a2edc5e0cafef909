"""`polarity.compare`: every method on the same splits."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from polarity import languages
from polarity.bench.comparison import Comparison
from polarity.bench.diagnosis.slices import column_named
from polarity.bench.execution import pool
from polarity.bench.matrix import run_matrix
from polarity.bench.outside import splits
from polarity.bench.outside.reading import outside_rows
from polarity.bench.plan import Plan, reading_notes
from polarity.bench.predictions import Predictions
from polarity.bench.report import Report, Suite
from polarity.bench.splitting.protocols import choose_protocol, part_of
from polarity.bench.splitting.sources import are_several, listed, name_of_test_set, sources
from polarity.data.dataset import Dataset
from polarity.data.load import load_dataset
from polarity.errors import PolarityError, unknown
from polarity.tabular.names import distinct_names
from polarity.utils.guard import guarding
from polarity.utils.threads import thread_count

_TASKS = ("polarity", "rating")
_MOST_SEEDS = 100


def compare(
    methods: Any = "all",
    dataset: Any = "rt",
    *,
    test: Any = None,
    folds: int | None = None,
    train_period: str | int | None = None,
    test_period: Any = None,
    task: str = "polarity",
    metric: str | None = None,
    against: str | None = None,
    predictions: Mapping[str, Any] | None = None,
    export_splits: str | os.PathLike[str] | None = None,
    examples: int = 0,
    slices: bool = False,
    by: str | Sequence[str] | None = None,
    behaviour: Any = False,
    language: str | None = None,
    vectors: Any = None,
    unlabelled: Any = None,
    ignore: Any = None,
    nested: bool = False,
    tune: bool = False,
    dev: Any = None,
    matrix: bool = False,
    learning_curve: bool = False,
    seed: int = 0,
    seeds: int = 1,
    jobs: int | None = None,
    timeout: float | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    progress: bool = False,
    tell: Callable[[str], object] | None = None,
    **reading: Any,
) -> Any:
    """Run methods on the same splits and rank them, as `polarity bench` does.

    Parameters
    ----------
    methods
        "all", or a list of specs such as `"nb:alpha=0.5"`, model files and estimators, or a
        dictionary of names and estimators.
    dataset
        Whatever `load_dataset` takes, a list of such, or a dictionary of short names and such.
    test : optional
        Further datasets to test on, after training on all of `dataset`. They may have names too.
    folds : int, optional
        The number of stratified folds.
    train_period, test_period : optional
        The periods of a time gap, such as 2013 and [2014, 2015].
    task : {"polarity", "rating"}
        Whether to predict classes or stars.
    metric : str, optional
        `accuracy`, `macro_f1`, `f1_pn`, `macro_recall` or `mae`.
    against : str, optional
        The row from which every other row's difference is shown.
    predictions : dict, optional
        For each further row's name, a file, a DataFrame or a list of labels. A list of those has
        one for each seed, and a dictionary one for each dataset.
    export_splits : path, optional
        Where to write the splits, for an outside model to train on.
    examples : int
        How many texts to quote for each pair of rows that is compared.
    slices : bool
        Whether to score each row on kinds of text, such as those with a negation.
    by : str or list of str, optional
        Columns of the data, whose groups are scored in the same way.
    behaviour : bool, path or list of paths
        Whether to run the behaviour suite. Files add templates of your own to it.
    language, vectors, unlabelled, ignore : optional
        Are given to each method that has such a parameter and has not set it.
    nested : bool
        Whether each sweep gets a row that chooses its value without the test rows.
    tune : bool
        Whether each method chooses from its own grid, on `dev` or on inner folds.
    dev : optional
        The dataset to choose on.
    matrix : bool
        Whether to train on each period or dataset, and test on all.
    learning_curve : bool
        Whether to also train on 25, 50, 100 and more labels.
    seed, seeds : int
        The first seed, and how many to run.
    jobs : int, optional
        The number of worker processes. The default is one for each core.
    timeout : float, optional
        The seconds after which a method is stopped.
    resume : bool
        Whether to reuse the finished work of an interrupted run.
    scheduler : str, optional
        The address of a Dask scheduler.
    progress : bool
        Whether to show a progress bar on a terminal.
    tell : callable, optional
        Is called with each note about the data as soon as it is read.
    **reading
        The options of `load_dataset`.

    Returns
    -------
    Report or Suite
        A `Suite` for a list of datasets or a `matrix`.

    Examples
    --------
    >>> polarity.compare(["majority", "nb"], "rt", folds=2).ranked()[0]["method"]
    'nb'
    """
    _check_options(task, language, seed, seeds, jobs, timeout, examples)
    if matrix and (predictions or export_splits or slices or by or behaviour not in (None, False)):
        raise PolarityError(
            "--matrix takes no --predictions, --export-splits, --slices, --by or --behaviour; "
            "use them with --test or --test-period"
        )
    datasets = sources(dataset)
    if dev is not None and len(datasets) > 1:
        raise PolarityError(
            "--dev belongs to one dataset; run each with --json, and join them with polarity report"
        )
    lanes = jobs if jobs and jobs > 0 else thread_count()
    comparison = Comparison(
        list(methods) if isinstance(methods, Iterator) else methods,
        task=task,
        metric=metric,
        language=language,
        nested=nested,
        tune=tune or (dev is not None and not nested),
        seed=seed,
        seeds=seeds,
        against=against,
        examples=examples,
        slices=slices,
        by=listed(by),
        behaviour=_template_files(behaviour),
        settings={"vectors": vectors, "unlabelled": unlabelled, "ignore": ignore},
        running={
            "learning_curve": learning_curve,
            "lanes": lanes,
            "timeout": timeout,
            "resume": resume,
            "scheduler": scheduler,
            "progress": progress,
            "answered": {},
        },
    )
    rows = [candidate.label for candidate in comparison.candidates()]
    _check_rows(rows, list(predictions or ()), against)
    if scheduler is None:
        pool.warm_up(min(lanes, len(rows) * (folds or 2)))
    if task == "rating" and reading.get("stars") is None:
        reading["stars"] = "keep"
    tell = tell or (lambda note: None)

    with guarding([export_splits] if export_splits else []):
        corpora = [load_dataset(source.given, **reading) for source in datasets]
        tests = {}
        for position, source in enumerate(sources(test)):
            tests[name_of_test_set(source, position)] = load_dataset(source.given, **reading)
        if dev is not None:
            comparison = replace(comparison, dev=_dev_part(load_dataset(dev, **reading)))
        for data in corpora:
            for note in reading_notes(data, tests):
                tell(note)
        short_names = {
            data: source.short_name
            for data, source in zip(corpora, datasets, strict=True)
            if source.short_name
        }
        comparison = replace(comparison, short_names=short_names)

        periods = listed(test_period)
        if matrix:
            if tests or folds is not None:
                raise PolarityError(
                    "--matrix makes its own splits, so it takes no --test or --folds"
                )
            return Suite(run_matrix(comparison, corpora, [*listed(train_period), *periods]))

        plans = []
        for data in corpora:
            split = partial(choose_protocol, data, tests, folds, train_period, periods, seed)
            plans.append(comparison.plan(data, tests, split))
        reports = _run_plans(comparison, corpora, plans, predictions or {}, export_splits, tell)
    return Suite.joining(reports) if are_several(dataset) else reports[0]


def _run_plans(
    comparison: Comparison,
    corpora: list[Dataset],
    plans: list[Plan],
    predictions: Mapping[str, Any],
    splits_file: str | os.PathLike[str] | None,
    tell: Callable[[str], object],
) -> list[Report]:
    """All that the user gave is read and checked before the first method runs."""
    names = distinct_names(plan.dataset["name"] for plan in plans)
    protocols = {name: plan.protocol for name, plan in zip(names, plans, strict=True)}
    for protocol in protocols.values():
        for column in comparison.by:
            column_named(protocol.data, column)

    outside: dict[str, list[Predictions]] = {name: [] for name in names}
    for method, given in predictions.items():
        for name, row in outside_rows(method, given, protocols, comparison.seeds).items():
            outside[name].append(row)
            if row.read_from:
                note = f"{method}: read {row.read_from}"
                plans[names.index(name)].dataset["notes"].append(note)
                tell(note)
    if splits_file is not None:
        seeds = range(comparison.seed, comparison.seed + comparison.seeds)
        splits.export_splits(protocols, seeds, splits_file)

    reports = []
    for name, data, plan in zip(names, corpora, plans, strict=True):
        reports.append(Report(comparison.run_plan(data, plan, outside[name]), plan.protocol.data))
    return reports


def _template_files(behaviour: Any) -> Sequence[Any] | None:
    if behaviour is None or behaviour is False:
        return None
    return [] if behaviour is True else listed(behaviour)


def _dev_part(data: Dataset) -> Dataset:
    """Of a corpus with an official split: its dev rows, or else its training rows."""
    return part_of(data, "dev" if data.parts is not None and "dev" in data.parts else "train")


def _check_rows(methods: list[str], given: list[str], against: str | None) -> None:
    if taken := [name for name in given if name in methods]:
        raise PolarityError(f"{taken[0]} names both a method and some predictions")
    if against is not None and against not in methods + given:
        raise unknown("row for --against", against, methods + given)


def _check_options(
    task: str,
    language: str | None,
    seed: int,
    seeds: int,
    jobs: int | None,
    timeout: float | None,
    examples: int,
) -> None:
    if task not in _TASKS:
        raise unknown("task", task, _TASKS)
    if language is not None:
        languages.get(language)
    if not 0 <= seed < 2**31:
        raise PolarityError(f"--seed must be from 0 to {2**31 - 1}, not {seed}")
    if not 1 <= seeds <= _MOST_SEEDS:
        raise PolarityError(f"--seeds must be from 1 to {_MOST_SEEDS}, not {seeds}")
    if examples < 0:
        raise PolarityError(f"--examples must be 0 or more, not {examples}")
    if jobs is not None and (jobs == 0 or jobs < -1):
        raise PolarityError(f"--jobs must be at least 1, or -1 for all cores, not {jobs}")
    if timeout is not None and not 0 < timeout < 1e9:
        raise PolarityError(f"--timeout must be a number of seconds above 0, not {timeout}")
