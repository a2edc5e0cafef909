"""The figures of docs/vectors.md: what word vectors add, against random ones.

python benchmarks/word_vectors.py controls   the default methods, on each corpus's usual protocol
python benchmarks/word_vectors.py long       settings for long texts, on development rows
python benchmarks/word_vectors.py study      García Chávez (2018) in its own form
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from ablations import development_splits
from sklearn.metrics import balanced_accuracy_score, f1_score
from tabulate import tabulate

import polarity
from polarity import Corpus

CONTROLS = [
    *("wmd-knn", "wmd-knn:vectors=random", "tfidf-knn"),
    *("embedding-lr", "embedding-lr:vectors=random"),
]
LONG = [
    {},
    {"weighting": "tfidf"},
    {"max_words": 10},
    {"max_words": 10, "weighting": "tfidf"},
    {"max_words": 40, "weighting": "tfidf"},
    {"keywords": 300, "weighting": "tfidf"},
    {"max_references": 200},
    {"max_words": None, "max_references": 200},
]
STUDY = {"remove_shared": True, "balance": "downsample", "max_words": None, "language": "es"}
TESTED, POOLS, KS = 150, (100, 300, 600), (1, 5, 15, 45)


def controls():
    rows = []
    for corpus in ("rt", "muchocine", "coah"):
        results = polarity.compare(CONTROLS, corpus, folds=5, metric="macro_f1").results
        found = {row["method"]: 100 * row["macro_f1"] for row in results}
        rows.append([corpus, *map(found.get, CONTROLS)])
    print(tabulate(rows, ["macro F1", *CONTROLS], "github", floatfmt=".1f"))


def long():
    random, (*_, (_, train, held)) = np.random.default_rng(0), development_splits()
    splits = {
        "imdb": (train.take(random.permutation(len(train))[:1500]), held.take(slice(0, None, 3)))
    }
    for name in ("coah", "skytrax"):
        data = polarity.load_dataset(name)
        order = random.permutation(len(data))
        splits[name] = data.take(order[:1000]), data.take(order[1000:1500])

    def score(train, held, **settings):
        model = polarity.create("wmd-knn", **settings).fit(train.texts, train.labels)
        return 100 * f1_score(held.labels, model.predict(held.texts), average="macro")

    rows = []
    for settings in LONG:
        found = [
            [score(*s, vectors=v, **settings) for v in (None, "random")] for s in splits.values()
        ]
        pairs = [*found, np.mean(found, axis=0)]
        rows.append([settings, *(f"{real:.1f} / {control:.1f}" for real, control in pairs)])
    print(tabulate(rows, ["real / random", *splits, "mean"], "github"))


def study():
    """Whole reviews, shared words removed, a balanced pool. No space has seen a tested review."""
    splits = {}
    for name, corpus in (("films", "muchocine"), ("hotels", "coah")):
        data = polarity.load_dataset(corpus)
        order = np.random.default_rng(0).permutation(len(data))
        train, test = data.take(order[TESTED:]), data.take(order[:TESTED])
        splits[name] = Corpus.of(train.texts), train.labels, Corpus.of(test.texts), test.labels

    def scores(name, pool, ks, **space):
        texts, labels, tested, truth = splits[name]
        model = polarity.create("wmd-knn", max_references=pool, **STUDY, **space).fit(texts, labels)
        return [100 * balanced_accuracy_score(truth, y) for y in model.predict_each(tested, ks)]

    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, f"{name}.jsonl") for name in splits}
        for name, (texts, *_) in splits.items():
            pd.DataFrame({"text": list(texts)}).to_json(files[name], orient="records", lines=True)
        rows, both = [], list(files.values())
        for mix, forms in product((["films"], ["hotels"], list(splits)), ("words", "lemmas")):
            text = {"unlabelled": [files[name] for name in mix], "forms": forms}
            spaces = (
                {"architecture": "skip-gram"},
                {"architecture": "cbow"},
                {"vectors": "random"},
            )
            found = [scores(n, POOLS[0], [15], **text, **s)[0] for n in splits for s in spaces]
            rows.append([" and ".join(mix), forms, *found])
        headers = [f"{n}: {s}" for n in splits for s in ("skip-gram", "CBOW", "random")]
        print(tabulate(rows, ["space", "forms", *headers], "github", floatfmt=".1f"), "\n")
        rows = []
        for name, pool in product(splits, POOLS):
            found = [scores(name, pool, KS, unlabelled=both, vectors=v) for v in (None, "random")]
            rows.append([name, pool, *(f"{a:.1f} / {b:.1f}" for a, b in zip(*found, strict=True))])
        print(tabulate(rows, ["real / random", "pool", *(f"k={k}" for k in KS)], "github"))


if __name__ == "__main__":
    parts = {each.__name__: each for each in (controls, long, study)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()
