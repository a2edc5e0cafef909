"""`polarity report`."""

import argparse

from polarity.cli.options import add_format_option, check_suffix
from polarity.errors import PolarityError
from polarity.utils.terminal import note


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "results",
        nargs="+",
        metavar="RESULTS.json",
        help="what `polarity bench --json` wrote; several files give one table of them all",
    )
    add("-o", "--output", metavar="REPORT.html", help="write the page (default: print the table)")
    add("--figures", metavar="FOLDER", help="also write every figure as SVG and PDF")
    add_format_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.output and args.format != "plain":
        raise PolarityError(
            f"-o writes an HTML page; to save the table, use --format {args.format} > FILE"
        )

    page = "an HTML page; see --format and --figures"
    check_suffix(args.output, page, ".pdf .png .svg .tex .md .csv .xlsx .docx")
    from polarity.bench.report import Report, Suite

    loaded = list(map(Report.load, args.results))
    report = Suite.joining(loaded) if len(loaded) > 1 else loaded[0]
    if args.figures:
        written = report.save_figures(args.figures)
        note(f"wrote {len(written)} files to {args.figures}")
    if args.output:
        report.save_html(args.output)
        note(f"wrote {args.output}")
    else:
        print(report.table(args.format))
    return 0
