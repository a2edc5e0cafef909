"""The figures of docs/summary.md.

python benchmarks/summary.py coverage   do the intervals hold the true shares, given 300 labels?
python benchmarks/summary.py findings   false findings on shuffled files, and a planted jump
python benchmarks/summary.py audit      how many planted wrong labels are listed
python benchmarks/summary.py sample     600 sampled labels against 600 random ones
python benchmarks/summary.py million    time and memory for a million tweets

`general` was trained on none of these texts. Settings were chosen on the corpora of `--dev`.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import f1_score
from sklearn.model_selection import cross_val_predict
from tabulate import tabulate

import polarity

LABELS, SAMPLED, ROWS = 300, 600, 3000


def table(name, part=None, most=ROWS):
    """A random sample of a corpus's distinct texts."""
    data = polarity.load_dataset(name)
    data = data.take(data.parts == part) if part else data
    frame = pd.DataFrame({"text": data.texts, "label": data.labels.astype(object)} | data.columns)
    frame = frame.drop_duplicates("text")
    return frame.sample(min(most, len(frame)), random_state=0).reset_index(drop=True)


def grouped():
    """In the last, the model's error differs greatly between the groups."""
    banks, tweets = table("sentirueval-banks"), table("semeval-2017", "test")
    lengths = pd.qcut(tweets.text.str.len(), 4, ["short", "shorter", "longer", "long"])
    sources = {"rt": None, "absa-restaurants": None, "semeval-2017": "test"}
    mixed = [table(name, part, ROWS // 3).assign(group=name) for name, part in sources.items()]
    return {
        "sentirueval-banks, by bank": banks.assign(group=banks.company),
        "2017 tweets, by length": tweets.assign(group=lengths.astype(str)),
        "rt, restaurants and tweets, by source": pd.concat(mixed, ignore_index=True),
    }


def hidden(frame, seed):
    kept = np.random.default_rng(seed).permutation(len(frame)) < LABELS
    return frame.assign(label=frame.label.where(kept, None))


def coverage(seeds=100):
    rows = []
    for name, frame in grouped().items():
        found = {"overall": [], "groups": []}
        for seed in range(seeds):
            given = hidden(frame, seed)
            data = polarity.summarise(given, "group", examples=0, seed=seed).data
            for kind, entry in [("overall", data["overall"])] + [
                ("groups", group) for group in data["groups"] if group["rank"]
            ]:
                own = frame.index if kind == "overall" else frame.group == entry["name"]
                known = given.label[own].dropna()
                for label, (low, high) in entry["intervals"].items():
                    truth, alone = np.mean(frame.label[own] == label), 1
                    if len(known):
                        test = binomtest(int(sum(known == label)), len(known))
                        alone = np.ptp(test.proportion_ci(method="wilson"))
                    found[kind].append((entry["name"], low <= truth <= high, high - low, alone))
        row = [name]
        for each in found.values():
            runs = pd.DataFrame(each, columns=["name", "covers", "width", "alone"])
            narrower = 1 - runs.width.mean() / runs.alone.mean()
            row += [runs.covers.mean(), runs.groupby("name").covers.mean().min(), narrower]
        rows.append([row[0], row[1], *row[3:]])
    headers = ["", "covers", "narrower by", "groups covered", "worst group", "narrower by"]
    print(tabulate(rows, headers, "github", floatfmt=".1%"))


def finds(frame, jump, labels, seed):
    """The kinds of finding, with eight random groups and the negative share up from July on."""
    random, negative = np.random.default_rng(seed), (frame.label == "negative").to_numpy()
    share, size = negative.mean(), len(frame)
    later = 0.5 + np.where(negative, jump / 4 / share, -jump / 4 / (1 - share))
    given = hidden(frame, seed).assign(group=random.integers(8, size=size))
    months = random.integers(1, 7, size) + 6 * (random.random(size) < later)
    given["date"] = [f"2020-{month:02}-15" for month in months]
    summary = polarity.summarise(given, "group", "month", label_column=labels, seed=seed)
    return [each["kind"] for each in summary.data["findings"]]


def findings():
    small, large = (table("semeval-2017", "test", n)[["text", "label"]] for n in (ROWS, 10_000))
    rows = [
        [
            title,
            np.mean([bool(finds(small, 0, labels, seed)) for seed in range(300)]),
            np.mean(["change" in finds(small, 0.15, labels, seed) for seed in range(50)]),
            np.mean(["change" in finds(large, 0.15, labels, seed) for seed in range(20)]),
        ]
        for title, labels in (("no labels", "none"), (f"{LABELS} labels", "label"))
    ]
    headers = ["", "any false finding", "jump found in 3,000", "in 10,000"]
    print(tabulate(rows, headers, "github", floatfmt=".1%"))


def labelling_corpora(dev):
    if dev:
        names = {"sentirueval-telecom": "train", "absa-restaurants": None, "sst2": "train"}
    else:
        names = {"sentirueval-banks": "train", "semeval-2017": "test", "rt": None, "coah": None}
    return {name: table(name, part, 8000)[["text", "label"]] for name, part in names.items()}


def audit(dev=False, seeds=3):
    """A tenth of the labels are changed to another class at random."""
    rows = []
    for name, frame in labelling_corpora(dev).items():
        classes, y = np.unique(frame.label, return_inverse=True)
        found = []
        for seed in range(seeds):
            random = np.random.default_rng(seed)
            wrong, noisy = random.permutation(len(y))[: len(y) // 10], y.copy()
            noisy[wrong] = (y[wrong] + random.integers(1, len(classes), len(wrong))) % len(classes)
            listed = polarity.audit(frame.assign(label=classes[noisy]), len(wrong)).row - 1
            model = polarity.create("maxent")
            chances = cross_val_predict(model, frame.text.tolist(), noisy, method="predict_proba")
            plain = np.argsort(chances[np.arange(len(y)), noisy])[: len(wrong)]
            found.append([np.isin(each, wrong).mean() for each in (listed, plain)])
        rows.append([name, *np.mean(found, axis=0)])
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0)])
    print(tabulate(rows, ["", "audit", "plain probabilities"], "github", floatfmt=".1%"))


def sampled(pool, rounds, seed):
    given = pool.assign(label=None)
    for _ in range(rounds):
        sheet = polarity.sample(given, SAMPLED // rounds, purpose="training", seed=seed)
        given.loc[sheet.source_row - 1, "label"] = pool.label
    return given.dropna()


def sample(dev=False, seeds=5):
    """Macro F1 on a held-out quarter. Of three sheets, each is filled in before the next."""
    rows, methods = [], ("hybrid", "svm")
    for name, frame in labelling_corpora(dev).items():
        test, pool = frame[: len(frame) // 4], frame[len(frame) // 4 :].reset_index(drop=True)
        scores = []
        for seed in range(seeds):
            draws = [pool.sample(SAMPLED, random_state=seed)]
            draws += [sampled(pool, rounds, seed) for rounds in (1, 3)]
            models = [polarity.create(m).fit(d.text, d.label) for m in methods for d in draws]
            scores.append(
                [f1_score(test.label, m.predict(test.text), average="macro") for m in models]
            )
        rows.append([name, *100 * np.mean(scores, axis=0)])
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0)])
    headers = [f"{m}: {how}" for m in methods for how in ("random", "one sheet", "three")]
    print(tabulate(rows, ["", *headers], "github", floatfmt=".1f"))


def million():
    """Each text is a tweet's first half and another's second, so that no two are the same."""
    words = [text.split() for text in polarity.load_dataset("semeval-2017").texts]
    random, size = np.random.default_rng(0), 1_000_000
    pairs = random.integers(len(words), size=(size, 2)).tolist()
    halves = [(" ".join(w[: len(w) // 2]), " ".join(w[len(w) // 2 :])) for w in words]
    columns = {
        "text": [f"{halves[a][0]} {halves[b][1]}" for a, b in pairs],
        "brand": random.choice(list("ABCDEFGH"), size),
        "date": np.datetime64("2020-01-01") + random.integers(730, size=size),
    }
    with tempfile.TemporaryDirectory() as folder:
        file, page = Path(folder, "tweets.csv"), Path(folder, "page.html")
        pd.DataFrame(columns).to_csv(file, index=False)
        del columns, pairs
        command = ["summary", file, "--by", "brand", "--every", "month", "--html", page]
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "polarity", *command], check=True, capture_output=True
        )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
    print(f"{time.perf_counter() - started:.0f} s, {peak:.2f} GB")


if __name__ == "__main__":
    parts = {each.__name__: each for each in (coverage, findings, audit, sample, million)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--dev", action="store_true", help="for audit and sample")
    args = parser.parse_args()
    parts[args.part](*[True] * args.dev)
