"""`polarity audit`."""

import argparse

from polarity.cli.analysing import add_shared_options, shared_options
from polarity.cli.options import file_or_standard_output
from polarity.utils.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-n",
        type=int,
        metavar="N",
        help="how many rows (default: those for which another label is far likelier)",
    )
    add(
        "-o",
        "--output",
        type=file_or_standard_output,
        metavar="OUT",
        help="its suffix sets the format (default: standard output)",
    )
    add_shared_options(parser, sheets=False)


def run(args: argparse.Namespace) -> int:
    options = shared_options(args)

    from polarity.analysis.auditing import audit
    from polarity.tabular.write import write_batches

    suspects = audit(args.file, args.n, **options)
    write_batches([suspects], args.output)
    note(
        f"listed {len(suspects):,} rows, most suspect first; read each before you change its label"
    )
    return 0
