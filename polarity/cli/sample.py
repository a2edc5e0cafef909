"""`polarity sample`."""

import argparse
import os
from pathlib import Path

from polarity.cli.analysing import add_shared_options, shared_options
from polarity.errors import PolarityError
from polarity.utils.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", type=int, default=200, metavar="N", help="how many rows (default: 200)")
    add("-o", "--output", required=True, metavar="OUT", help="the sheet, such as labels.xlsx")
    add(
        "--for",
        dest="purpose",
        choices=["both", "estimating", "training"],
        default="both",
        help="random rows, ones that teach most, or half of each (the default)",
    )
    add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    options = shared_options(args)
    if Path(args.output).is_file():
        raise PolarityError(
            f"{args.output} exists, and may hold labels; name another file or delete it"
        )

    from polarity.analysis.labelling import sample
    from polarity.analysis.sheets import SOURCE
    from polarity.tabular.write import write_batches

    sheet = sample(args.file, args.n, purpose=args.purpose, **options)
    if Path(source := sheet[SOURCE][0]).exists() and source:
        # From the sheet's own folder, so that the two files can move together.
        sheet[SOURCE] = Path(os.path.relpath(source, Path(args.output).parent)).as_posix()
    write_batches([sheet], args.output)
    note(
        f"wrote {len(sheet):,} rows to {args.output}; fill in the column label, and give the file "
        "to polarity summary or polarity train"
    )
    return 0
