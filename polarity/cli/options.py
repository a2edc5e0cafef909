"""Options that several commands share."""

import argparse
from pathlib import Path

from polarity.errors import PolarityError
from polarity.languages import CODES

FORMATS = ("plain", "markdown", "latex", "csv", "bibtex")


def file_or_standard_output(typed: str) -> str | None:
    return None if typed == "-" else typed


def check_suffix(output: str | None, content: str, misleading: str) -> None:
    """Refuse a name that promises another format than the file would have."""
    if output and (suffix := Path(output).suffix.lower()) in misleading.split():
        raise PolarityError(f"{output} would not be a {suffix} file: -o writes {content}")


def add_plugin_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin",
        action="extend",
        nargs=1,
        metavar="MODULE|FILE.py",
        help="code that registers more methods; may be repeated",
    )


def add_format_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, default="plain", help="of the table"
    )


def add_language_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        type=str.lower,
        choices=CODES,
        metavar="CODE",
        help=f"of every text: {', '.join(CODES[:7])} and more (default: detected)",
    )


def add_ignore_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ignore",
        action="extend",
        nargs="+",
        metavar="WORD",
        help="words or quoted phrases to leave out of every text, such as your brand's name",
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_language_option(parser)
    add_ignore_option(parser)
    add("--vectors", metavar="FILE", help="word vectors: word2vec, GloVe, fastText .vec or gensim")
    add("--unlabelled", nargs="+", metavar="NAME|PATH", help="text to train word vectors on")
    add("--seed", type=int, default=0, metavar="N", help="for folds and shuffling (default: 0)")
    add_plugin_option(parser)
