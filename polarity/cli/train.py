"""`polarity train`."""

import argparse
import time
from functools import partial
from typing import TYPE_CHECKING, Any

from polarity.bench.document import METRICS
from polarity.cli.data import add_reading_options, reading_options
from polarity.cli.options import add_model_options, check_suffix
from polarity.core.registry import described
from polarity.errors import PolarityError
from polarity.utils.terminal import note

if TYPE_CHECKING:
    from polarity.data.dataset import Dataset


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "data",
        nargs="+",
        metavar="DATA",
        help="a labelled file, or a named corpus (its training rows); general takes several",
    )
    add("--method", default="hybrid", metavar="SPEC", help="such as nb:alpha=0.5 (default: hybrid)")
    add("-o", "--output", required=True, metavar="MODEL", help="the file to write")
    add("--task", choices=["polarity", "rating"], help="rating keeps stars as they are")
    add("--metric", choices=METRICS, help="what to train for (default: what bench would rank by)")
    add_model_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    check_suffix(args.output, "a model", ".csv .tsv .xlsx .xls .ods .json .jsonl .parquet .txt")

    from polarity.bench import training
    from polarity.bench.candidates import single_candidate
    from polarity.bench.held_out import held_out_score, set_aside
    from polarity.bench.splitting.protocols import part_of
    from polarity.bench.views.notes import METRIC_NAMES, weighting_words
    from polarity.methods.general.method import General
    from polarity.model.base import PolarityClassifier

    candidate = single_candidate(args.method)
    if not isinstance(candidate.model, PolarityClassifier):
        raise PolarityError(
            f"{candidate.label} cannot be saved: it is not a PolarityClassifier (docs/plugins.md)"
        )
    task = args.task or training.usual_task(args.method)
    settings = {
        "random_state": args.seed,
        "vectors": args.vectors,
        "unlabelled": args.unlabelled,
        "ignore": args.ignore,
    }

    if isinstance(candidate.model, General):
        if args.metric:
            raise PolarityError(f"{candidate.label} weights its classes in one way; drop --metric")
        corpora = [part_of(_read(source, args, task), "train") for source in args.data]
        candidate.offer(settings | {"language": args.language or corpora[0].language})
        fit = partial(_fit_general, candidate.model, corpora, args.seed)
        return _write(fit, candidate.label, sum(map(len, corpora)), args.output)

    if len(args.data) > 1:
        raise PolarityError(f"{candidate.label} learns from one DATA; only general takes several")
    whole = _read(args.data[0], args, task)
    goal = training.goal_for(whole, args.metric, task)
    candidate = single_candidate(args.method, goal)
    if candidate.weighting is not None and goal.imbalanced:
        note(f"for {METRIC_NAMES[goal.metric]}, classes are {weighting_words(candidate.weighting)}")

    whole = set_aside(whole, args.seed)
    fit = partial(training.fit, candidate, whole, args.language, settings)
    code = _write(fit, candidate.label, len(part_of(whole, "train")), args.output)
    if code == 0:
        note(held_out_score(candidate.model, whole, goal.metric, args.seed))
    return code


def _read(source: str, args: argparse.Namespace, task: str) -> "Dataset":
    from polarity.bench.splitting.protocols import check_classes, part_of
    from polarity.data.load import load_dataset

    reading = reading_options(args)
    if task == "rating":
        reading["stars"] = reading["stars"] or "keep"
    whole = load_dataset(source, **reading)
    for line in whole.notes:
        note(line)
    check_classes(part_of(whole, "train"))
    return whole


def _fit_general(model: Any, corpora: list["Dataset"], seed: int) -> Any:
    from polarity.bench.training import note_languages
    from polarity.text.corpus import Corpus

    model.train(corpora, seed)
    note_languages(model, Corpus.of([text for data in corpora for text in data.texts]))
    return model


def _write(fit: "partial[Any]", label: str, texts: int, output: str) -> int:
    """Fit the model, save it and say what it is. Returns the exit code."""
    from polarity import languages
    from polarity.model import estimators

    started = time.perf_counter()
    try:
        model = fit()
    except PolarityError, OSError, MemoryError:
        raise
    except Exception as error:
        note(f"polarity: error: {label} failed: {described(error)}")
        return 1
    model.save(output)

    if estimators.is_native(model):
        read = [model.language_, *map(languages.get, sorted(model.other_languages_))]
        note(f"the model reads {' and '.join(map(str, read))}")
        for origin in estimators.origins(model.resources_):
            note(f"uses {origin}")
    for remark in model.remarks():
        note(remark)
    seconds = time.perf_counter() - started
    note(f"trained {label} on {texts:,} texts in {seconds:.1f} s; wrote {output}")
    return 0
