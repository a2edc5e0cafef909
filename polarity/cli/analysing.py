"""What `polarity summary`, `sample` and `audit` share."""

import argparse
from typing import Any

from polarity.cli.data import add_reading_options, reading_options
from polarity.cli.options import add_ignore_option, add_language_option, add_plugin_option
from polarity.errors import PolarityError
from polarity.utils.terminal import note


def add_shared_options(parser: argparse.ArgumentParser, sheets: bool = True) -> None:
    add = parser.add_argument
    model = "general for English, otherwise afinn" if sheets else "hybrid"
    add(
        "file", metavar="FILE", help="a file or a named corpus" + ", or a filled-in sample" * sheets
    )
    add("--model", metavar="METHOD|MODEL", help=f"default: {model}")
    if sheets:
        add(
            "--labels", action="append", metavar="SHEET", help="a filled-in sample; may be repeated"
        )
    add("--seed", type=int, default=0, metavar="N", help="for what is random (default: 0)")
    add_language_option(parser)
    add_ignore_option(parser)
    add_plugin_option(parser)
    add_reading_options(parser, emoticons=False)


def shared_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments."""
    sheets = getattr(args, "labels", None)
    if not 0 <= args.seed < 2**31:
        raise PolarityError(f"--seed must be from 0 to {2**31 - 1}, not {args.seed}")
    options = {name: getattr(args, name) for name in ("model", "language", "ignore", "seed")}
    return options | reading_options(args) | {"tell": note} | ({"labels": sheets} if sheets else {})
