"""`polarity data list|fetch`, and the options by which every command reads a user's file."""

import argparse
from typing import Any

_READING_OPTIONS = (
    "text_column",
    "label_column",
    "date_column",
    "date_order",
    "stars",
    "emoticons",
    "sheet",
    "scale",
    "cuts",
    "encoding",
)


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="list|fetch")
    actions.add_parser("list", help="show the named corpora, and which are on this machine")
    fetch = actions.add_parser("fetch", help="download corpora or word lists, to work offline")
    fetch.add_argument("names", nargs="+", metavar="NAME", help="a name from the list, or 'all'")


def run(args: argparse.Namespace) -> int:
    if args.action == "fetch":
        _fetch(args.names)
    else:
        _list()
    return 0


def _list() -> None:
    from tabulate import tabulate

    from polarity.data.corpora.catalogue import CATALOGUE, RESOURCES
    from polarity.data.corpora.download import find

    rows = [
        [
            name,
            entry.language,
            entry.summary,
            entry.citation,
            "yes" if all(map(find, entry.files)) else "no",
        ]
        for name, entry in (CATALOGUE | RESOURCES).items()
    ]
    print(tabulate(rows, headers=["name", "language", "content", "credit", "on disk"]))


def _fetch(names: list[str]) -> None:
    from polarity.data.corpora.catalogue import CATALOGUE, RESOURCES, load_corpus
    from polarity.data.corpora.download import fetch
    from polarity.errors import unknown
    from polarity.utils.terminal import printable

    known = CATALOGUE | RESOURCES
    for name in names:
        if name not in known and name != "all":
            raise unknown("dataset", name, [*known, "all"])
    for name in known if "all" in names else names:
        paths = [str(fetch(file)) for file in known[name].files]
        if name in CATALOGUE:
            load_corpus(name)  # Checks the rows now, while the network is still there.
        print(printable(f"{name}: {', '.join(paths) or 'installed with the package'}"))


def add_text_options(parser: argparse.ArgumentParser) -> Any:
    """For a command that reads texts alone. Returns the function that adds to their group."""
    add = parser.add_argument_group("reading your own file").add_argument
    add(
        "--text-column",
        action="append",
        metavar="C",
        help="its name, or its number from 1; several are joined (default: detected)",
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook, by name or number from 1")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252 (default: detected)")
    return add


def text_options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("text_column", "sheet", "encoding")}


def add_reading_options(parser: argparse.ArgumentParser, emoticons: bool = True) -> None:
    add = add_text_options(parser)
    add("--label-column", metavar="C", help="the column of classes or star ratings")
    add("--date-column", metavar="C", help="the column of dates")
    add(
        "--date-order",
        type=str.lower,
        choices=["dmy", "mdy", "ymd"],
        help="how to read a date such as 03/04/2015",
    )
    add(
        "--stars",
        metavar="2|3|keep|1v5",
        help="ratings as two classes, three (the default), themselves, or a chosen pair",
    )
    add("--scale", metavar="WORST..BEST", help="the ends of a rating scale, such as 1..5 or 5..1")
    add("--cuts", metavar="N,P", help="ratings up to N are negative, and from P on positive")
    if emoticons:
        add("--emoticons", action="store_true", help="take labels from :) and :( in the texts")


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `load_dataset`."""
    return {name: getattr(args, name) for name in _READING_OPTIONS if name in args}
