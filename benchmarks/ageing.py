"""How often ageing is found where there is none, and where some was planted.

python benchmarks/ageing.py                 100 draws of every scenario
python benchmarks/ageing.py bursts -n 20    fewer, of one

Each draw deals the sentences of `rt` at random among three years, so that only what is planted
can age a method.
"""

import argparse
import os
import tempfile
from functools import cache

import numpy as np
from tabulate import tabulate

import polarity
from polarity.stats import ALPHA

METHODS = ["nb", "svm", "afinn"]
YEARS = (2013, 2014, 2015)
# In a year of bursts, this many texts are each retweeted so many times.
BURSTS, RETWEETS = 10, 40
RESPELLED = str.maketrans("eao", "340")
COLUMNS = ["time gap", "intervals", "matrix", "intervals", "pairs", "remedies", "intervals"]
SCENARIOS = {
    "bursts": {"bursts": True},
    "class balance": {"positive_shares": (0.5, 0.3, 0.1)},
    "growing years": {"sizes": (200, 1000, 2500)},
    "planted drift": {"drift": True, "bursts": True},
}


@cache
def sentences():
    return polarity.load_dataset("rt")


def draw(seed, sizes=(1000,) * 3, positive_shares=(0.5,) * 3, bursts=False, drift=False):
    """Three years of dated texts. With `drift`, the later years spell most words anew."""
    data, random = sentences(), np.random.default_rng(seed)
    pools = {
        label: list(random.permutation(np.flatnonzero(data.labels == label)))
        for label in data.classes
    }

    rows = []
    for year, size, share in zip(YEARS, sizes, positive_shares, strict=True):
        for number in range(size):
            label = "positive" if random.random() < share else "negative"
            text = data.texts[pools[label].pop()]
            if drift and year > YEARS[0]:
                text = text.translate(RESPELLED)
            day = np.datetime64(f"{year}-01-01") + random.integers(365)
            rows.append((text, label, day))
            for _ in range(RETWEETS if bursts and number < BURSTS else 0):
                rows.append((f"RT @user{random.integers(10**6)}: {text}", label, day))
    texts, labels, dates = zip(*rows, strict=True)
    return polarity.Dataset("draw", texts, np.array(labels), dates=dates, language="en")


def findings(data, methods=METHODS):
    """For each table, whether it claims a change in either direction for any method, and the
    share of its intervals that leave out zero.
    """
    # Thousands of finished tasks would otherwise pile up in the user's cache.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["POLARITY_CACHE"] = folder
        suite = polarity.compare(methods, data, matrix=True, test_period=YEARS, jobs=1)
    # The first row of a matrix is the time gap from the first year.
    gap = [row for row in suite.reports[0].results if "ageing" in row]
    ageing = suite.data["matrix"]["ageing"]
    alone = [row for row in ageing if row["against"] is None]
    remedies = [row for row in suite.data["matrix"]["remedies"] if row["remedy"] != "none"]
    trained = [row for row in remedies if row["method"] != "afinn"]
    return [
        any(row["ageing_p_value"] < ALPHA for row in gap),
        share_without_zero(row["ageing_interval"] for row in gap),
        any(row["p_value"] < ALPHA for row in alone),
        share_without_zero(row["interval"] for row in alone),
        any(row["p_value"] < ALPHA for row in ageing if row["against"]),
        any(row["p_value"] < ALPHA for row in remedies),
        share_without_zero(row["interval"] for row in trained),
    ]


def share_without_zero(intervals):
    return np.mean([low > 0 or high < 0 for low, high in intervals])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("scenario", nargs="?", choices=SCENARIOS)
    parser.add_argument("-n", "--draws", type=int, default=100)
    args = parser.parse_args()
    table = []
    for name in [args.scenario] if args.scenario else SCENARIOS:
        draws = [findings(draw(seed, **SCENARIOS[name])) for seed in range(args.draws)]
        table.append([name, *100 * np.mean(draws, axis=0)])
    print(tabulate(table, ["% of draws", *COLUMNS], "github", floatfmt=".1f"))
