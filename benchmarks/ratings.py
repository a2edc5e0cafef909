"""The figures of docs/ratings.md: python benchmarks/ratings.py [CORPUS ...] [--jobs N]

Exits with 1 if no method reaches the accuracy wanted on sst5, or if on another corpus no ordered
method has a lower mean absolute error than one-vs-rest.
"""

import argparse

from tabulate import tabulate

import polarity

CORPORA = ["sst5", "scale", "muchocine", "coah"]
ORDERED = [
    "ordinal-regression",
    "ordinal-regression:rule=likeliest",
    "linear-regression",
    "metric-labelling",
    "ordinal-hybrid",
]
CONTROLS = ["one-vs-rest", "one-vs-rest:second_stage=false"]
SST5_ACCURACY = 0.43


def measure(corpus: str, jobs: int | None) -> bool:
    report = polarity.compare(ORDERED + CONTROLS, corpus, task="rating", jobs=jobs, progress=True)
    if len(report.ranked()) < len(ORDERED + CONTROLS):
        raise SystemExit(report.table())
    rows = {row["method"]: row for row in report.ranked()}
    body = [
        [name + " *" * row["tied_with_best"], 100 * row["accuracy"], row["mae"], row["macro_mae"]]
        for name, row in rows.items()
    ]
    print(f"\n{corpus}: {report.data['protocol']['description']}\n")
    headers = ["method", "accuracy", "MAE", "macro MAE"]
    print(tabulate(body, headers, floatfmt=["", ".1f", ".3f", ".3f"]))
    if corpus == "sst5":
        aim = f"an ordered method reaches accuracy {100 * SST5_ACCURACY:.0f}"
        met = max(rows[name]["accuracy"] for name in ORDERED) >= SST5_ACCURACY
    else:
        aim = "an ordered method has a lower MAE than one-vs-rest"
        met = min(rows[name]["mae"] for name in ORDERED) < min(rows[n]["mae"] for n in CONTROLS)
    print(f"\n{'Met' if met else 'MISSED'}: {aim}.", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=CORPORA, metavar="CORPUS")
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()
    met = [measure(corpus, args.jobs) for corpus in args.corpora]
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
