"""One side of one comparison of speed.py. Each function returns the work to be timed."""

import gc
import json
import os
import pickle
import re
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

K = 9
PUNCTUATION = re.compile(r"([.,!?()\"/;:])")
FOLD_METHODS = ["nb", "nb-binary", "svm", "pa"]
# Quick work is repeated, and the median counts.
REPEAT_UNDER_SECONDS, REPEATS = 6, 5


def method(data, name):
    import polarity

    return lambda: polarity.create(name).fit(data["train"], data["labels"]).predict(data["test"])


def uncached(data, name):
    """As `method`, but what it learns from outside text must be made afresh."""
    work = method(data, name)

    def afresh():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["POLARITY_CACHE"] = folder
            return work()

    return afresh


def lexicon(data, name):
    import polarity

    model = polarity.load_model(name, language="en", classes=2)
    return lambda: model.predict(data["test"])


def one(data, name):
    import numba  # noqa: F401  Without it, the first texts would be scored as plain Python.

    import polarity

    if name in ("afinn", "vader", "general"):
        model = polarity.load_model(name)
    else:
        model = polarity.create(name).fit(data["train"], data["labels"])
    return lambda: [model.predict([text])[0] for text in data["test"]]


def compare(data):
    import polarity

    dataset = polarity.Dataset("folds", data["train"], data["labels"], folds=data["folds"])
    return lambda: polarity.compare(FOLD_METHODS, dataset) and None


def wmd(data):
    import polarity

    vectors = dict(zip(data["words"], matrix_of(data), strict=True))
    settings = {"k": K, "max_words": None, "max_references": None}
    model = polarity.create("wmd-knn", vectors=vectors, **settings)
    return lambda: model.fit(data["train"], data["labels"]).predict(data["test"])


def scikit_learn(name):
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.feature_selection import SelectKBest, chi2
    from sklearn.linear_model import LogisticRegression, SGDClassifier
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    steps = {
        "nb": [CountVectorizer(), MultinomialNB()],
        "nb-binary": [CountVectorizer(binary=True), MultinomialNB()],
        "svm": [TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC()],
        "maxent": [CountVectorizer(ngram_range=(1, 2), binary=True), LogisticRegression()],
        "pa": [
            CountVectorizer(ngram_range=(1, 3)),
            SelectKBest(chi2, k=50_000),
            SGDClassifier(
                loss="hinge", penalty=None, learning_rate="pa1", eta0=1.0, random_state=0
            ),
        ],
        "knn": [
            TfidfVectorizer(stop_words="english", sublinear_tf=True, norm="l1"),
            KNeighborsClassifier(31, metric="manhattan", n_jobs=-1),
        ],
    }
    return make_pipeline(*steps[name])


def pipeline(data, name):
    return lambda: scikit_learn(name).fit(data["train"], data["labels"]).predict(data["test"])


def one_pipeline(data, name):
    model = scikit_learn(name).fit(data["train"], data["labels"])
    return lambda: [model.predict([text])[0] for text in data["test"]]


def cross_val(data):
    from sklearn.model_selection import PredefinedSplit, cross_val_score

    def work():
        for name in FOLD_METHODS:
            folds = PredefinedSplit(data["folds"])
            cross_val_score(scikit_learn(name), data["train"], data["labels"], cv=folds, n_jobs=-1)

    return work


def fasttext_line(text):
    """The preprocessing of fastText's own tutorial."""
    return " ".join(PUNCTUATION.sub(r" \1 ", text.lower()).split()) + "\n"


def fasttext_model(data):
    from fasttext import train_supervised

    # It reads the file in order, so rows that are sorted by class must be shuffled.
    order = np.random.default_rng(0).permutation(len(data["train"]))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "train.txt")
        lines = [f"__label__{data['labels'][i]} {fasttext_line(data['train'][i])}" for i in order]
        file.write_text("".join(lines), encoding="utf-8")
        settings = {"wordNgrams": 2, "dim": 10, "epoch": 5, "lr": 0.5, "thread": 2}
        return train_supervised(str(file), verbose=0, **settings).f


def fasttext(data):
    def work():
        lines = list(map(fasttext_line, data["test"]))
        found = fasttext_model(data).multilinePredict(lines, 1, 0.0, "strict")[0]
        return [labels[0].removeprefix("__label__") for labels in found]

    return work


def one_fasttext(data):
    predict = fasttext_model(data).predict
    return lambda: [
        predict(fasttext_line(text), 1, 0.0, "strict")[0][1].removeprefix("__label__")
        for text in data["test"]
    ]


def afinn(data):
    from afinn import Afinn

    scorer = Afinn(emoticons=True)
    return lambda: ["positive" if scorer.score(text) > 0 else "negative" for text in data["test"]]


def vader(data):
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    scores = SentimentIntensityAnalyzer().polarity_scores
    return lambda: ["positive" if scores(t)["compound"] > 0 else "negative" for t in data["test"]]


def matrix_of(data):
    return np.frombuffer(data["vectors"], np.float32).reshape(len(data["words"]), -1)


def keyed_vectors(data):
    from gensim.models import KeyedVectors

    matrix = matrix_of(data)
    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(data["words"], matrix)
    return vectors


def gensim_seconds(data):
    """A sample of all pairs on one core, scaled up as if it divided perfectly over every core."""
    from joblib import cpu_count

    vectors, stop = keyed_vectors(data), set(data["stop_words"])
    random = np.random.default_rng(0)

    def sample(texts, size):
        words = [
            re.findall(r"[\w'-]+", texts[row].lower())
            for row in random.permutation(len(texts))[:size]
        ]
        return [[word for word in text if word not in stop and word in vectors] for text in words]

    queries = sample(data["test"], data["sampled_queries"])
    references = sample(data["train"], data["sampled_references"])
    vectors.wmdistance(["good"], ["bad", "film"])
    started = time.perf_counter()
    for query in queries:
        for reference in references:
            vectors.wmdistance(query, reference)
    each = (time.perf_counter() - started) / (len(queries) * len(references))
    return each * len(data["test"]) * len(data["train"]) / cpu_count()


def forget_chunks():
    """So that a repeat meets its texts for the first time, as the first pass did."""
    table = sys.modules.get("polarity.text.kernels.table")
    for thing in gc.get_objects() if table else ():
        if type(thing) is table.BoundedTable:
            thing.clear()


def main(side, data_file):
    warnings.simplefilter("ignore")
    data = pickle.loads(Path(data_file).read_bytes())
    if side == "gensim_wmd":
        return {"seconds": gensim_seconds(data)}
    name, *arguments = side.split(":")
    step = max(len(data["train"]) // 500, 1) | 1
    rows = ("train", "labels", "test", "truth", "folds")
    few = {key: values[::step] if key in rows else values for key, values in data.items()}
    globals()[name](few, *arguments)()
    work, times = globals()[name](data, *arguments), []
    while len(times) < REPEATS and sum(times) < REPEAT_UNDER_SECONDS:
        forget_chunks()
        started = time.perf_counter()
        predicted = work()
        times.append(time.perf_counter() - started)
    found = {"seconds": float(np.median(times))}
    if predicted is not None:
        found["accuracy"] = float(np.mean(np.asarray(predicted) == data["truth"]))
    return found


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
