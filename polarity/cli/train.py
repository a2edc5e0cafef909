"""`polarity train`."""

import argparse
import time
from typing import Any

from polarity.cli.data import add_reading_options, reading_options
from polarity.cli.options import add_model_options
from polarity.core.registry import described
from polarity.errors import PolarityError
from polarity.utils.terminal import note

# A model labels rows of another language if this share of its training rows were in it.
_LEARNT_SHARE = 0.1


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
    add_model_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from polarity.bench.candidates import single_candidate
    from polarity.bench.held_out import held_out_score, set_aside
    from polarity.bench.splitting.protocols import part_of
    from polarity.methods.general.method import General
    from polarity.model import estimators
    from polarity.model.base import PolarityClassifier
    from polarity.text import detection
    from polarity.text.corpus import Corpus

    candidate, tasks = single_candidate(args.method)
    model = candidate.model
    if not isinstance(model, PolarityClassifier):
        raise PolarityError(
            f"{candidate.label} cannot be saved: it is not a PolarityClassifier (docs/plugins.md)"
        )
    if len(args.data) > 1 and not isinstance(model, General):
        raise PolarityError(f"{candidate.label} learns from one DATA; only general takes several")
    reading = reading_options(args)
    if rating := args.task == "rating" or (not args.task and tasks[:1] == ("rating",)):
        reading["stars"] = reading["stars"] or "keep"
    wholes = [_read(source, reading) for source in args.data]
    if not isinstance(model, General):
        wholes = [set_aside(wholes[0], args.seed)]
    corpora = [part_of(whole, "train") for whole in wholes]
    settings = {"language": args.language or corpora[0].language, "random_state": args.seed}
    candidate.offer(
        settings | {"vectors": args.vectors, "unlabelled": args.unlabelled, "ignore": args.ignore}
    )
    started = time.perf_counter()
    texts = Corpus.of([text for data in corpora for text in data.texts])
    try:
        if isinstance(model, General):
            model.train(corpora, args.seed)
        else:
            model.fit(estimators.given(model, texts), corpora[0].labels)
    except (PolarityError, OSError, MemoryError):
        raise
    except Exception as error:
        note(f"polarity: error: {candidate.label} failed: {described(error)}")
        return 1
    if estimators.is_native(model):
        shares = detection.foreign_shares(texts, model.language_)
        learnt = [language for language, share in shares.items() if share >= _LEARNT_SHARE]
        model.other_languages_ = frozenset(language.code for language in learnt)
        note(f"the model reads {' and '.join(map(str, [model.language_, *learnt]))}")
    else:
        model.note_training_texts(texts)
    model.save(args.output)
    for origin in estimators.origins(model.resources_ if estimators.is_native(model) else {}):
        note(f"uses {origin}")
    for remark in model.remarks():
        note(remark)
    seconds = time.perf_counter() - started
    note(
        f"trained {candidate.label} on {len(texts):,} texts in {seconds:.1f} s; wrote {args.output}"
    )
    if not isinstance(model, General):
        note(held_out_score(model, wholes[0], rating, args.seed))
    return 0


def _read(source: str, reading: dict[str, Any]) -> Any:
    from polarity.bench.splitting.protocols import check_classes, part_of
    from polarity.data.load import load_dataset

    whole = load_dataset(source, **reading)
    for line in whole.notes:
        note(line)
    check_classes(part_of(whole, "train"))
    return whole
