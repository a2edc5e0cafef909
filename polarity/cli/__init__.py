"""The command line. A command's module has `configure(parser)` and `run(args)`."""

import argparse
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from polarity.errors import PolarityError, unknown
from polarity.utils.guard import guarding
from polarity.utils.terminal import note
from polarity.utils.version import __version__

COMMANDS = {
    "summary": "find who is doing worst, whether it is changing, and about what",
    "sample": "choose rows for a person to label",
    "audit": "list rows whose labels are probably wrong",
    "bench": "compare methods on the same splits",
    "train": "train one method and save the model",
    "predict": "label the texts of a file",
    "explain": "show why a model labels a text as it does",
    "report": "turn saved results into a page, figures or a table",
    "lexicon": "expand, induce, compare and profile word lists",
    "aspects": "find what reviews talk about, and how they feel about it",
    "data": "list or fetch the named corpora",
}

#: The options, of any command, that name a file to write.
_OUTPUTS = ("output", "json", "html", "save", "plot", "export_splits")

# What a shell reports for a process that Ctrl-C, or a closed pipe, ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _Parser(argparse.ArgumentParser):
    def parse(self, argv: list[str]) -> argparse.Namespace:
        """Options may stand between the positional arguments, as in `MODEL -o OUT FILE`."""
        argv = _spelled_out(argv)
        args, left_over = self.parse_known_args(argv)
        if not left_over:
            return args
        # argparse cannot intermix where there are subcommands, so there this only gives the error.
        return (self.parse_args if hasattr(args, "action") else self.parse_intermixed_args)(argv)

    def error(self, message: str) -> NoReturn:
        raise PolarityError(f"{message} (see {self.prog} --help)")


def _spelled_out(argv: list[str]) -> list[str]:
    """Put in the form that argparse needs `--scale -2..2`, and `--text-column A B`.

    The names of further columns end at an option, a file, a corpus or a method.
    """
    found: list[str] = []
    for word in argv:
        last = found[-1] if found else ""
        if last in ("--scale", "--cuts", "--text-column") and not word.startswith("--"):
            found[-1] += f"={word}"
        elif last.startswith("--text-column=") and not _is_argument(word):
            found.append(f"--text-column={word}")
        else:
            found.append(word)
    return found


def _is_argument(word: str) -> bool:
    if word.startswith("-") or os.path.lexists(word):
        return True
    methods = import_module("polarity.core.registry").entries()
    corpora = import_module("polarity.data.corpora.catalogue").CATALOGUE
    return word.partition(":")[0] in methods or word in corpora


def program(*prefix: str) -> NoReturn:
    """Run `main` as a whole process."""
    # A request to stop, as from a job scheduler, cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Rescanning the libraries' objects, as they load and at exit, takes a fifth of a short run.
    gc.set_threshold(100_000)
    code = main([*prefix, *sys.argv[1:]])
    gc.freeze()
    sys.exit(code)


def main(argv: Sequence[str]) -> int:
    """Exit codes: 0 all ran or skipped, 1 a method failed or timed out, 2 bad usage or input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Redirected output is a file, which must not depend on the console's code page.
            to_file = stream is sys.stdout and not stream.isatty()
            stream.reconfigure(encoding="utf-8" if to_file else None, errors="backslashreplace")
    try:
        code = _run(list(argv))
        sys.stdout.flush()
        return code
    except KeyboardInterrupt:
        note("polarity: interrupted")
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        note("polarity: the output was closed early")
        return _PIPE_CLOSED
    except MemoryError:
        note("polarity: error: not enough memory")
    except PolarityError as error:
        note(f"polarity: error: {error}")
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        note(f"polarity: error: {error.strerror or error}{place}")
        try:
            sys.stdout.flush()
        except OSError:
            _drop_output()
    return 2


def _run(argv: list[str]) -> int:
    parser = _Parser(prog="polarity", description="Classic sentiment baselines.")
    parser.add_argument("--version", action="version", version=f"polarity {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    parsers = {
        name: commands.add_parser(name, help=s, description=s) for name, s in COMMANDS.items()
    }
    if not argv or argv[0].startswith("-"):
        parser.parse_args(argv)
        parser.print_help()
        return 0
    if argv[0] not in COMMANDS:
        raise unknown("command", argv[0], COMMANDS)
    command = import_module(f"polarity.cli.{argv[0]}")
    command.configure(parsers[argv[0]])
    args = parsers[argv[0]].parse(argv[1:])
    with guarding(_outputs(args), _named_files(args)):
        return _with_plugins(command, args)


def _outputs(args: argparse.Namespace) -> list[str]:
    outputs = []
    for option in _OUTPUTS:
        name = getattr(args, option, None)
        is_printed = option == "json" and name == "-"
        if isinstance(name, str) and not is_printed:
            outputs.append(name)
    return outputs


def _named_files(args: argparse.Namespace) -> list[str]:
    """Whatever looks like a file in the other arguments, also inside `afinn:lexicon=words.tsv`."""
    names = []
    for option, given in vars(args).items():
        for typed in given if isinstance(given, list) else [given]:
            if isinstance(typed, str) and option not in _OUTPUTS:
                names += [typed, *re.split("[=,|]", typed)]
    # A bare word is more often a method or a column.
    return [name for name in names if "." in name or os.sep in name]


def _with_plugins(command: ModuleType, args: argparse.Namespace) -> int:
    registry = import_module("polarity.core.registry")
    for plugin in getattr(args, "plugin", None) or ():
        registry.load_plugin(plugin)
    try:
        return int(command.run(args))
    except PolarityError, OSError, MemoryError:
        raise
    except Exception as error:
        if not registry.place_in_plugin(error):
            raise
        note(f"polarity: error: a plugin raised {registry.described(error)}")
        return 1


def _drop_output() -> None:
    """Keep Python from trying, and failing, to flush standard output again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
