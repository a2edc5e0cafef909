"""What a newcomer waits for: first and later runs, each from a new install with empty caches.

python benchmarks/first_runs.py                    this checkout
python benchmarks/first_runs.py --against FOLDER   beside another checkout, such as the last release
"""

import argparse
import compileall
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tabulate import tabulate

import polarity

ROWS, LATER_RUNS = 20, 5
PREDICT = ["-m", "polarity", "predict", "general", "in.csv", "-o", "out.csv"]
BENCH = ["-m", "polarity.bench", "--methods", "all"]
# Kernels run as plain Python at first, so the slowest call of a loop is the one that loads numba.
LOOP = """
import json, time
started = time.perf_counter()
import polarity
model = polarity.load_model("general")
model.predict(["The crew went the extra mile"])
first, slowest = time.perf_counter() - started, 0.0
for text in json.load(open("texts.json")):
    started = time.perf_counter()
    model.predict([text])
    slowest = max(slowest, time.perf_counter() - started)
print(json.dumps([first, slowest]))
"""


@contextmanager
def installed(checkout: Path) -> Iterator[Path]:
    """A folder with the package as pip leaves it, and the input files."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        stale = shutil.ignore_patterns("__pycache__")
        shutil.copytree(checkout / "polarity", folder / "polarity", ignore=stale)
        shutil.copytree(checkout / "lexicons", folder / "polarity" / "lexicons", ignore=stale)
        compileall.compile_dir(folder, quiet=1)

        data = polarity.load_dataset("rt")
        data.to_dataframe()[["text"]].head(ROWS).to_csv(folder / "in.csv", index=False)
        (folder / "texts.json").write_text(json.dumps(data.texts[:3000]))
        yield folder


def run(arguments: list[str], folder: Path) -> tuple[float, bytes]:
    env = os.environ | {"PYTHONPATH": str(folder), "POLARITY_CACHE": str(folder / "cache")}
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=env, check=True, capture_output=True
    )
    return time.perf_counter() - started, done.stdout


def seconds(checkout: Path) -> dict[str, float]:
    found = {}
    with installed(checkout) as folder:
        found[f"predict general, {ROWS} rows: first run"] = run(PREDICT, folder)[0]
        later = [run(PREDICT, folder)[0] for _ in range(LATER_RUNS)]
        found[f"predict general, {ROWS} rows: later runs"] = median(later)

    with installed(checkout) as folder:
        for when in ("first run", "later runs"):
            first, slowest = json.loads(run(["-c", LOOP], folder)[1])
            found[f"from import to the first answer: {when}"] = first
            found[f"the slowest of the next 3,000 calls: {when}"] = slowest

    with installed(checkout) as folder:
        for when in ("first run", "later runs"):
            found[f"bench --methods all: {when}"] = run(BENCH, folder)[0]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--against", type=Path, help="the folder of another checkout")
    against = parser.parse_args().against

    ours = seconds(Path(__file__).parents[1])
    rows = [[work, taken] for work, taken in ours.items()]
    if against:
        theirs = seconds(against)
        rows = [[work, ours[work], theirs[work], theirs[work] / ours[work]] for work in ours]
    headers = ["work", "ours s", "theirs s", "ratio"][: len(rows[0])]
    print(tabulate(rows, headers, "github", floatfmt=".2f"))


if __name__ == "__main__":
    main()
