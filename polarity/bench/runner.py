"""`polarity.compare`: every method on the same splits."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Any

from polarity import languages
from polarity.bench.comparison import Comparison
from polarity.bench.execution import pool
from polarity.bench.matrix import run_matrix
from polarity.bench.plan import reading_notes
from polarity.bench.report import Report, Suite
from polarity.bench.splitting.protocols import choose_protocol, part_of
from polarity.data.dataset import Dataset
from polarity.data.load import load_dataset
from polarity.errors import PolarityError, unknown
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
        Whatever `load_dataset` takes, or a list of such.
    test : optional
        Further datasets to test on, after training on all of `dataset`.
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
        For each further row's name, a file or a list of labels.
    export_splits : path, optional
        Where to write the splits, for an outside model to train on.
    examples : int
        How many texts the results may quote.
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
    sources, several = _listed(dataset), matrix or isinstance(dataset, list | tuple)
    if several and (predictions or export_splits or (dev is not None and len(sources) > 1)):
        raise PolarityError(
            "--predictions, --export-splits and --dev belong to one dataset and one protocol; "
            "run each with --json, and join them with polarity report"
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
        predictions=predictions or {},
        export_splits=export_splits,
        settings={"vectors": vectors, "unlabelled": unlabelled, "ignore": ignore},
        running={
            "learning_curve": learning_curve,
            "lanes": lanes,
            "timeout": timeout,
            "resume": resume,
            "scheduler": scheduler,
            "progress": progress,
        },
    )
    rows = [candidate.label for candidate in comparison.candidates()]
    _check_rows(rows, list(predictions or ()), against)
    if scheduler is None:
        pool.warm_up(min(lanes, len(rows) * (folds or 2)))
    if task == "rating" and reading.get("stars") is None:
        reading["stars"] = "keep"
    corpora = [load_dataset(source, **reading) for source in sources]
    tests = {
        _name(source, at): load_dataset(source, **reading)
        for at, source in enumerate(_listed(test))
    }
    if dev is not None:
        comparison = replace(comparison, dev=_dev_part(load_dataset(dev, **reading)))
    for data in corpora if tell else ():
        for note in reading_notes(data, tests):
            tell(note)  # type: ignore[misc]
    periods = _listed(test_period)
    if matrix:
        if tests or folds is not None:
            raise PolarityError("--matrix makes its own splits, so it takes no --test or --folds")
        return Suite(run_matrix(comparison, corpora, [*_listed(train_period), *periods]))
    splitters = [
        partial(choose_protocol, data, tests, folds, train_period, periods, seed)
        for data in corpora
    ]
    documents = list(map(comparison.run, corpora, repeat(tests), splitters))
    return Suite.of(documents) if several else Report(documents[0])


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


def _listed(given: Any) -> Sequence[Any]:
    if given is None:
        return []
    return given if isinstance(given, list | tuple | range) else [given]


def _name(source: Any, position: int) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    name = source.name if isinstance(source, Dataset) else "test"
    return f"{name} #{position + 1}" if position else name
