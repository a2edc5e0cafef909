"""Which class weights serve each metric. Only training rows are read.

python benchmarks/weighting.py            every method
python benchmarks/weighting.py svm nb     some of them

The choices that it prints stand in the methods' `weightings`.
"""

import argparse
from functools import cache
from itertools import product

import numpy as np
from tabulate import tabulate

import polarity
from polarity import Corpus
from polarity.bench.splitting.protocols import part_of
from polarity.model.folds import assign_folds
from polarity.model.scorer import Guard
from polarity.stats.metrics import Metrics, confusion
from polarity.text.near_copies import near_copies

METHODS = [
    *("nb", "nb-binary", "maxent", "svm", "nbsvm", "ngram-lm", "pa", "winnow", "hybrid"),
    *("tfidf-knn", "embedding-lr", "stack", "wmd-knn", "encoder-lr"),
]
# No figure of the manual tests on any of these rows. The number is that of the classes kept.
CORPORA = [
    ("semeval", 3),
    ("sentirueval-banks", 3),
    ("sentirueval-telecom", 3),
    ("goemotions", 3),
    ("tweet-extraction", 3),
    ("clothing", 3),
    ("absa-restaurants", 3),
    ("clothing", 2),
    ("goemotions", 2),
    ("absa-restaurants", 2),
]
METRICS = ["accuracy", "macro_f1", "f1_pn", "balanced_accuracy"]
POWERS, NEUTRAL_COSTS = (0, 0.25, 0.5, 1), (1, 0.7, 0.5)
SETTINGS = list(product(POWERS, NEUTRAL_COSTS))
MOST_ROWS, FOLDS = 6000, 3
# A method leaves the customary weighting, which any plugin can be given too, only for a mean gain
# of this many points. `hybrid` has a weighting of its own, and so is held to no custom.
WORTHWHILE = 1.0
# Of settings within this many points of the best, the mildest is chosen.
TIE = 0.1


@cache
def splits_of(name, classes):
    """The texts, their labels, and the training and held-out rows of each split."""
    data = part_of(polarity.load_dataset(name), "train")
    if classes == 2:
        data = data.take(data.labels != "neutral")
    data = data.take(np.sort(np.random.default_rng(0).permutation(len(data))[:MOST_ROWS]))
    texts = Corpus.of(data.texts)
    y = np.unique(data.labels, return_inverse=True)[1]

    if data.dates is None or len(np.unique(data.dates)) == 1:
        folds = assign_folds(texts, y, FOLDS, seed=0)
        splits = [(np.flatnonzero(folds != n), np.flatnonzero(folds == n)) for n in range(FOLDS)]
        return texts, data.labels, splits

    # Dated rows are held out after their training rows, as a user's later texts would be.
    fifths = np.array_split(np.argsort(data.dates, kind="stable"), 5)
    splits = []
    for n in range(5 - FOLDS, 5):
        train, held = np.concatenate(fifths[:n]), fifths[n]
        splits.append((train, held[~near_copies(texts, held, train)]))
    return texts, data.labels, splits


def scores_on(method, name, classes):
    """A row for each setting, and a column for each metric."""
    texts, labels, splits = splits_of(name, classes)
    names, y = np.unique(labels, return_inverse=True)
    tables = np.zeros((len(SETTINGS), classes, classes))
    for train, held in splits:
        training, queries = texts.take(train), texts.take(held)
        resources = polarity.create(method).gather(training, Guard(texts, queries))
        for at, (power, neutral_cost) in enumerate(SETTINGS):
            # With no neutral class, its cost changes nothing.
            if classes == 3 or neutral_cost == 1:
                model = polarity.create(method, balance=power, neutral_cost=neutral_cost)
                model.fit(training, labels[train], resources=resources)
                answers = np.searchsorted(names, model.predict(queries))
            tables[at] += confusion(y[held], answers, classes)
    metrics = Metrics(names.tolist())
    return 100 * np.column_stack([getattr(metrics, metric)(tables) for metric in METRICS])


def report(method):
    means = np.mean([scores_on(method, *corpus) for corpus in CORPORA], axis=0)
    rows = [[*setting, *scores] for setting, scores in zip(SETTINGS, means, strict=True)]
    print(f"{method}\n")
    print(tabulate(rows, ["power", "neutral cost", *METRICS], "github", floatfmt=".2f"), "\n")

    for metric, scores in zip(METRICS, means.T, strict=True):
        customary = SETTINGS.index((0, 1) if metric == "accuracy" else (1, 1))
        best = int(np.argmax(scores >= scores.max() - TIE))
        gain = scores[best] - scores[customary]
        departs = gain >= WORTHWHILE or method == "hybrid"
        power, neutral_cost = SETTINGS[best if departs else customary]
        print(f"{metric}: power {power}, neutral cost {neutral_cost}; the best gains {gain:.2f}")
    print(flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("methods", nargs="*", default=METHODS)
    for method in parser.parse_args().methods:
        if method in polarity.available():
            report(method)
        else:
            print(f"{method} is not installed\n")
