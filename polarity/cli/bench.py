"""`polarity bench`."""

import argparse
from pathlib import Path
from textwrap import shorten
from typing import Any

from polarity.bench.document import METRICS
from polarity.bench.execution import pool
from polarity.cli.data import add_reading_options, reading_options
from polarity.cli.options import add_format_option, add_model_options, file_or_standard_output
from polarity.core import registry
from polarity.errors import PolarityError
from polarity.utils.terminal import note, printable

_PASSED_ON = (
    "test folds train_period test_period task language vectors unlabelled ignore nested "
    "learning_curve seed jobs timeout resume scheduler metric against export_splits examples "
    "tune dev seeds matrix slices by behaviour"
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    many: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add(
        "--methods",
        metavar="SPEC",
        help="all (default), nb,stack, 'wmd-knn:k=5|15' or a model file",
        **many,
    )
    add("--list", action="store_true", help="list the methods")
    add("data", nargs="*", metavar="DATA", help="the same as --dataset")
    add(
        "--dataset",
        metavar="NAME|PATH",
        help="named corpora or files (default: rt); SHORT=PATH gives one a name for the table",
        **many,
    )
    add("--task", choices=["polarity", "rating"], default="polarity", help="rating predicts stars")
    add_model_options(parser)

    add = parser.add_argument_group("what is tested").add_argument
    add("--folds", type=int, metavar="K", help="default: the corpus's own protocol, or else 5")
    add("--test", metavar="NAME|PATH", help="fixed test sets, in place of folds", **many)
    add("--train-period", metavar="PERIOD", help="a year, a month (2013-06), or FROM..TO")
    add("--test-period", metavar="PERIOD", help="the periods to test on", **many)
    add("--matrix", action="store_true", help="test every period or dataset against every other")
    add("--tune", action="store_true", help="choose each method's settings without the test rows")
    add("--dev", metavar="NAME|PATH", help="tune on this (default: official dev rows, or folds)")
    add("--seeds", type=int, default=1, metavar="N", help="give the mean and deviation of N seeds")
    add("--nested", action="store_true", help="also choose among a sweep inside the training rows")
    add("--learning-curve", action="store_true", help="also train on 25, 50, 100, ... labels")
    add("--metric", choices=METRICS, help="what to rank by (default: the corpus's usual one)")
    add("--against", metavar="METHOD", help="give each row's difference from this one")
    add(
        "--predictions",
        metavar="NAME=FILE",
        help="a row from another model's labels; repeat NAME for each seed or dataset",
        **many,
    )
    add("--export-splits", metavar="FILE", help="write the texts, and where each is tested")

    add = parser.add_argument_group("why a method wins").add_argument
    add("--slices", action="store_true", help="score texts with negation, a contrast and so on")
    add("--by", action="append", metavar="COLUMN", help="score each group of this column")
    add(
        "--behaviour",
        nargs="*",
        action="extend",
        metavar="FILE",
        help="give a failure rate for each capability; files add templates of your own",
    )
    add(
        "--examples",
        type=int,
        default=0,
        metavar="N",
        help="quote N texts on which two rows differ; with --against, for each row",
    )
    add_reading_options(parser)

    add = parser.add_argument_group("running").add_argument
    add("--jobs", type=int, metavar="N", help="worker processes (default: one per core)")
    add("--timeout", type=float, metavar="SECONDS", help="stop a method after this long in all")
    add("--resume", action="store_true", help="reuse the finished work of an interrupted run")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")

    add_format_option(parser)
    parser.add_argument(
        "--json", metavar="FILE", help="write the full results; - prints them instead of the table"
    )
    parser.add_argument("--html", metavar="FILE", help="write a page with tables and figures")


def run(args: argparse.Namespace) -> int:
    if args.list:
        _list_methods()
        return 0
    datasets = [*(args.dataset or ()), *args.data] or ["rt"]
    dataset = datasets if len(datasets) > 1 else datasets[0]
    predictions = _named_files(args.predictions or [])
    json_file = file_or_standard_output(args.json)

    if args.scheduler is None:
        # This worker loads its libraries while this process does the same.
        pool.warm_up(1)
    from polarity.bench.runner import compare

    options = {name: getattr(args, name) for name in _PASSED_ON.split()} | reading_options(args)
    options["predictions"] = predictions
    try:
        report = compare(args.methods or "all", dataset, progress=True, tell=note, **options)
    except KeyboardInterrupt:
        note("The finished work is kept. Add --resume to go on from here.")
        raise
    # Whichever output cannot be written, the other still gets the results.
    try:
        if json_file:
            report.save(json_file)
        if args.html:
            report.save_html(args.html)
    finally:
        print(report.to_json() if args.json == "-" else report.table(args.format))
    return 0 if report.ok else 1


def _named_files(typed: list[str]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for each in typed:
        name, _, path = each.partition("=")
        if not name or not path:
            raise PolarityError(f"--predictions takes NAME=FILE, not {each!r}")
        files.setdefault(name, []).append(Path(path))
    return files


def _list_methods() -> None:
    entries = list(registry.entries().values())
    width = max(len(entry.name) for entry in entries)
    for entry in entries:
        family, summary = entry.describe()
        apart = {("rating",): " (--task rating)", (): " (not in all)"}.get(entry.tasks, "")
        print(printable(f"{entry.name:{width}}  {family:12}  {shorten(summary, 68)}{apart}"))
