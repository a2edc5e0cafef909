"""`polarity predict`."""

import argparse
from itertools import chain

from polarity.cli.data import add_text_options, text_options
from polarity.cli.models import add_model_argument
from polarity.cli.options import file_or_standard_output
from polarity.utils.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    add = parser.add_argument
    add("file", nargs="?", default="-", metavar="FILE", help="the texts (default: standard input)")
    add(
        "-o",
        "--output",
        type=file_or_standard_output,
        metavar="OUT",
        help="its suffix sets the format (default: standard output)",
    )
    add("--raw", action="store_true", help="write CSV for a program, with no guarding apostrophes")
    add_text_options(parser)


def run(args: argparse.Namespace) -> int:
    from polarity.data.stream import read_batches
    from polarity.model import resolve
    from polarity.model.answers import Answers
    from polarity.tabular.write import write_batches

    # A mistake in the argument should not wait on standard input.
    model = resolve.label_free(args.model, scorer_only=True)
    batches = read_batches(args.file, tell=note, **text_options(args))
    first = next(batches)
    answers = Answers.ready(model, first.texts, args.language, args.classes, args.ignore)
    write_batches(answers.added_to(chain([first], batches)), args.output, args.file, args.raw)
    for line in answers.notes():
        note(line)
    return 0
