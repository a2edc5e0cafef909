"""`polarity explain`."""

import argparse
import json
import sys
from dataclasses import asdict

from polarity.cli.models import add_model_argument
from polarity.errors import PolarityError
from polarity.utils.limits import ROW_CHARACTERS
from polarity.utils.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    add = parser.add_argument
    add(
        "text",
        nargs="*",
        metavar="TEXT",
        help="- for standard input; none for the strongest features",
    )
    add("--top", type=int, default=15, metavar="N", help="how many items to list (default: 15)")
    add("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    from polarity.model import resolve
    from polarity.model.base import PolarityClassifier
    from polarity.text.corpus import Corpus
    from polarity.text.ignoring import without
    from polarity.utils.decoding import decode

    if args.top < 1:
        raise PolarityError(f"--top must be at least 1, not {args.top}")
    model = resolve.label_free(args.model)
    text = " ".join(args.text) if args.text else None
    if text == "-":
        text = decode(sys.stdin.buffer.read(ROW_CHARACTERS))
    model = resolve.prepared(model, [text or ""], args.language, args.classes)
    if not isinstance(model, PolarityClassifier):
        raise PolarityError(f"{args.model} cannot explain: it is not a PolarityClassifier")
    if text is not None:
        [text] = without(Corpus.of([text], model.language_.edition), args.ignore)
        explanation = model.explain(text)
        print(json.dumps(asdict(explanation)) if args.json else explanation.describe(args.top))
    elif args.json:
        print(json.dumps(model.strongest_features(args.top)))
    else:
        for label, features in model.strongest_features(args.top).items():
            lines = [f"  {weight:9.4f}  {name}" for name, weight in features.items()]
            print(printable("\n".join([f"{label}:", *lines])))
    return 0
