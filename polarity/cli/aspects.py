"""`polarity aspects FILE`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from polarity.cli.data import add_reading_options, reading_options, text_options
from polarity.cli.options import add_ignore_option, add_language_option, add_plugin_option
from polarity.errors import PolarityError
from polarity.utils.files import write_text
from polarity.utils.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="reviews: a file, a corpus name, or - for stdin"
    )

    group = parser.add_argument_group("which aspects (default: found in the reviews)")
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--aspect",
        action="append",
        metavar="NAME=WORD,WORD",
        help="an aspect and its keywords; may be repeated",
    )
    add("--keywords", metavar="FILE", help="a line for each aspect, such as food: pizza, pasta")
    add(
        "--train", metavar="DATA", help="labelled aspects: SemEval XML, a table or absa-restaurants"
    )
    add("--aspect-model", metavar="FILE", help="a model that --save wrote")
    group.add_argument("--save", metavar="FILE", help="keep the model that --train made")

    add = parser.add_argument_group("polarity").add_argument
    add(
        "--method",
        metavar="METHOD|MODEL",
        help="scores the clauses (default: the trained aspect model, else a word list)",
    )
    add(
        "--method-data",
        metavar="DATA",
        help="labelled texts for a method that needs them (default: FILE's own labels)",
    )

    add = parser.add_argument_group("output").add_argument
    add("--top", type=int, metavar="N", help="the most aspects to show (default: 20, or all named)")
    add("--examples", type=int, default=2, metavar="N", help="clauses of each sign (default: 2)")
    add("--json", metavar="FILE", help="also write JSON; - prints it instead of the table")
    add("-o", "--output", metavar="FILE", help="also write a table of the mentions, by row")
    add("--html", metavar="FILE", help="also write a page")
    add_language_option(parser)
    add_ignore_option(parser)
    add_plugin_option(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from polarity.aspects import analyse
    from polarity.data.load import load_texts

    _check(args)
    notes: list[str] = []
    texts = load_texts(args.file, blanks=True, tell=notes.append, **text_options(args))
    for line in notes:
        note(line)
    aspects = _aspects(args)
    summary = analyse(
        texts,
        aspects,
        method=args.method,
        training=lambda: _labelled_texts(args),
        language=args.language or "auto",
        ignore=args.ignore,
        top=args.top,
        examples=args.examples,
    )
    summary = replace(summary, notes=notes)
    if args.save:
        aspects.save(args.save)
    if args.json not in (None, "-"):
        write_text(args.json, summary.to_json())
    if args.output:
        from polarity.tabular.write import write_batches

        write_batches([summary.to_dataframe()], args.output)
    if args.html:
        name = "the reviews" if args.file == "-" else Path(args.file).name
        write_text(args.html, summary.to_html(f"Aspects of {name}"))
    print(summary.to_json().rstrip() if args.json == "-" else summary)
    return 0


def _check(args: argparse.Namespace) -> None:
    if args.save and not args.train:
        raise PolarityError("--save keeps a trained model, so it needs --train")
    if args.method_data and not args.method:
        raise PolarityError("--method-data trains a method, so it needs --method")


def _aspects(args: argparse.Namespace) -> Any:
    from polarity.aspects import AspectModel, inputs, keywords

    if args.train:
        sentences = inputs.read_labelled(args.train)
        note(f"training on {len(sentences):,} labelled sentences")
        return AspectModel(sentences, args.language or "auto")
    if args.aspect_model:
        return AspectModel.load(args.aspect_model)
    if args.keywords:
        return keywords.read_keywords(args.keywords)
    return keywords.parse_keywords(args.aspect) if args.aspect else None


def _labelled_texts(args: argparse.Namespace) -> Any:
    from polarity.data.load import load_dataset

    if args.method_data:
        data = load_dataset(args.method_data)
    else:
        try:
            if args.file == "-":
                raise PolarityError("standard input can be read only once")
            data = load_dataset(args.file, **reading_options(args))
        except PolarityError as error:
            raise PolarityError(
                f"{args.method} needs labels, from FILE or from --method-data (such as rt): {error}"
            ) from None
    note(f"training {args.method} on {data.name}; {data.describe_classes()}")
    return data
