"""What `--slices` adds to the time of a run. The target is at most a tenth.

python benchmarks/slices.py

Each run is made with and without slices in turn, as a whole command and as a call in a process
that has its workers started already. The figure is the median of five.
"""

import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from tabulate import tabulate

import polarity

QUICK = "nb,svm,nbsvm,afinn"
# Long texts make the slices costly, and a macro metric on several test sets their statistics.
RUNS = [
    ("rt", QUICK),
    ("imdb", QUICK),
    ("semeval", QUICK),
    ("semeval", f"{QUICK},vader,maxent,general,hybrid"),
]
REPEATS = 5


def command(dataset: str, methods: str, slices: bool) -> None:
    arguments = shlex.split(f"-m polarity bench {dataset} --methods {methods}")
    if slices:
        arguments.append("--slices")
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def call(dataset: str, methods: str, slices: bool) -> None:
    polarity.compare(methods, dataset, slices=slices).table()


def seconds(run: Callable[[bool], None]) -> tuple[float, float]:
    """Without slices and with them, after a run that fills the caches."""
    run(True)
    times: dict[bool, list[float]] = {False: [], True: []}
    for _ in range(REPEATS):
        for slices, taken in times.items():
            started = time.perf_counter()
            run(slices)
            taken.append(time.perf_counter() - started)
    return median(times[False]), median(times[True])


def main() -> None:
    rows = []
    for dataset, methods in RUNS:
        for way in (command, call):
            plain, sliced = seconds(partial(way, dataset, methods))
            rows.append(
                [dataset, methods, way.__name__, plain, sliced, f"{sliced / plain - 1:.0%}"]
            )
    print(tabulate(rows, ["dataset", "methods", "as", "s", "with slices", "added"], floatfmt=".2f"))


if __name__ == "__main__":
    main()
