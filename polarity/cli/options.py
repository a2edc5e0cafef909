"""Options that several commands share."""

import argparse

FORMATS = ("plain", "markdown", "latex", "csv")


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
        choices=["en", "es", "ru", "other"],
        help="of the texts (default: detected)",
    )


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_language_option(parser)
    add("--vectors", metavar="FILE", help="word vectors: word2vec, GloVe, fastText .vec or gensim")
    add("--unlabelled", nargs="+", metavar="NAME|PATH", help="text to train word vectors on")
    add("--seed", type=int, default=0, metavar="N", help="for folds and shuffling (default: 0)")
    add_plugin_option(parser)
