"""`polarity summary`."""

import argparse
from pathlib import Path

from polarity.cli.analysing import add_shared_options, shared_options
from polarity.errors import PolarityError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--by", metavar="C", help="the column to group by")
    add(
        "--every",
        type=str.lower,
        choices=["day", "week", "month", "quarter", "year"],
        help="the length of a period (default: one that suits the dates)",
    )
    add("--html", metavar="FILE", help="write a page to share")
    add("-o", "--output", metavar="FILE.xlsx", help="write a workbook")
    add("--json", metavar="FILE", help="write the full results; - prints them instead of the text")
    add("--examples", type=int, default=3, metavar="N", help="quotes for each topic (default: 3)")
    add("--classes", type=int, choices=[2, 3], default=3, help="with no labels, 2 has no neutral")
    add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.output and Path(args.output).suffix.lower() != ".xlsx":
        raise PolarityError("-o writes an .xlsx workbook; see also --html and --json")
    options = shared_options(args)

    from polarity.text import detection

    detection.load_early()

    from polarity.analysis.summarising import summarise

    summary = summarise(
        args.file, args.by, args.every, classes=args.classes, examples=args.examples, **options
    )
    try:
        if args.json not in (None, "-"):
            summary.save(args.json)
        if args.html:
            summary.save_html(args.html)
        if args.output:
            summary.save_workbook(args.output)
    finally:
        print(summary.to_json() if args.json == "-" else summary)
    return 0
