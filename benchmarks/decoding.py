"""The encoding figures of docs/data.md: python benchmarks/decoding.py [--choosing]

It needs POLARITY_DATA. The settings in utils/decoding.py were chosen on the files of --choosing,
which share no row with the reported ones. Exits with 1 if an aim is missed.
"""

import argparse
import io
from collections import Counter, defaultdict

from encoded_files import EncodedFile, encoded_files
from tabulate import tabulate

from polarity.errors import PolarityError
from polarity.tabular.opening import text_blocks
from polarity.utils.mending import mended

OUTCOMES = RIGHT, MENDED, REFUSED, WRONG = "right", "right once mended", "refused", "wrong"
MOST_WRONG, FEWEST_READ = 0.02, 0.95
ENOUGH_ROWS = 50
DRAWS = 5


def outcome(file: EncodedFile) -> str:
    """One wrong character makes a file wrong, unless it is in the line that was damaged."""
    try:
        lines = "".join(text_blocks(io.BytesIO(file.data), None, [])).split("\n")
    except PolarityError:
        return REFUSED

    written = list(file.lines)
    if file.damaged_line is not None and len(lines) == len(written):
        del lines[file.damaged_line], written[file.damaged_line]
    if lines == written:
        return RIGHT
    # The header is compared as it is, since only texts are mended.
    if lines[0] == written[0] and mended(lines) == mended(written):
        return MENDED
    return WRONG


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--choosing", action="store_true")
    args = parser.parse_args()

    by_kind: dict[str, Counter[str]] = defaultdict(Counter)
    sound: Counter[str] = Counter()
    for file in encoded_files(0 if args.choosing else 1, DRAWS):
        result = outcome(file)
        if file.damaged_line is None:
            by_kind[file.encoding][result] += 1
        else:
            by_kind[f"{file.encoding}, with a cut emoji"][result] += 1
        if file.damaged_line is None and file.rows >= ENOUGH_ROWS:
            sound[result] += 1

    total = sum(by_kind.values(), Counter())
    rows = [*by_kind.items(), ("all", total), (f"undamaged, {ENOUGH_ROWS} rows or more", sound)]
    table = [[kind, counts.total(), *(counts[name] for name in OUTCOMES)] for kind, counts in rows]
    print(tabulate(table, ["files", "number", *OUTCOMES]))

    wrong, read = total[WRONG] / total.total(), sound[RIGHT] / sound.total()
    print(f"\nSilently wrong: {wrong:.1%}. The aim is at most {MOST_WRONG:.0%}.")
    print(f"Undamaged files read: {read:.1%}. The aim is at least {FEWEST_READ:.0%}.")
    return 0 if wrong <= MOST_WRONG and read >= FEWEST_READ else 1


if __name__ == "__main__":
    raise SystemExit(main())
