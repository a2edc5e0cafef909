"""Published figures beside ours.

python benchmarks/reproduce.py            every table
python benchmarks/reproduce.py hybrid     one of them, by name
"""

import argparse
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from tabulate import tabulate

import polarity
from polarity.bench.splitting.protocols import part_of
from polarity.data.corpora.catalogue import CATALOGUE
from polarity.text.detection import foreign_rows

NB = "nb-binary:negation=false"
NB_BIGRAMS = "nb-binary:negation=false,ngrams=2"
NBSVM = "nbsvm:negation=false,ngrams=2,alpha=1,C=1,beta=0.25"
TFIDF_SVM = "svm:negation=false,balance=none"
WANG, REFERENCE = "Wang and Manning 2012", "scikit-learn's TF-IDF SVM"
# Marks a figure that has not been checked against its paper.
UNCHECKED = " †"


def wang_and_manning(corpus, *figures):
    methods = (NB, NB_BIGRAMS, NBSVM)
    return [(corpus, None, m, f, WANG) for m, f in zip(methods, figures, strict=True)]


# Each row: corpus, test set, our method, the figure to compare with, and its source.
PAPERS = [
    ("rt", None, TFIDF_SVM, 77.2, REFERENCE),
    *wang_and_manning("pang-lee", 83.45, 85.85, 89.45),
    ("pang-lee", None, TFIDF_SVM, 86.9, REFERENCE),
    ("pang-lee", None, "turney", 66, "Turney 2002, on other film reviews"),
    *wang_and_manning("mr", 77.9, 79.0, 79.4),
    ("mr", None, TFIDF_SVM, 78.5, REFERENCE),
    *wang_and_manning("subjectivity", 92.58, 93.56, 93.18),
    *wang_and_manning("imdb", 83.55, 86.59, 91.22),
    ("imdb", None, "nbsvm:ngrams=3", 91.82, "Mesnil et al. 2015"),
    ("imdb", None, TFIDF_SVM, 90.8, REFERENCE),
    ("sst2", None, NB_BIGRAMS, 83.1, "Socher et al. 2013, with phrases" + UNCHECKED),
    ("sst2", None, TFIDF_SVM, 81.5, REFERENCE),
    ("semeval", "2013", TFIDF_SVM, 60.7, REFERENCE),
    ("semeval", "2015", TFIDF_SVM, 55.0, REFERENCE),
    ("muchocine", None, TFIDF_SVM, 88.0, REFERENCE),
    ("coah", None, TFIDF_SVM, 95.1, REFERENCE),
    ("sentirueval-banks", None, "svm:balance=weight,forms=stems", 52.52, "best SVM entry"),
    ("sentirueval-banks", None, TFIDF_SVM, 48.7, REFERENCE),
    ("sentirueval-telecom", None, "svm:balance=weight,forms=stems", 54.93, "best SVM entry"),
    ("sentirueval-telecom", None, TFIDF_SVM, 51.3, REFERENCE),
]
BEST_CLASSIC = [
    ("pang-lee", None, 91.6, "Nguyen et al. 2014"),
    ("mr", None, 79.4, WANG),
    ("imdb", None, 91.82, "Mesnil et al. 2015"),
    ("sst2", None, 83.1, "Socher et al. 2013" + UNCHECKED),
    ("semeval", "2013", 70.45, "Kiritchenko et al. 2014"),
    ("semeval", "2015", 64.84, "Webis" + UNCHECKED),
    ("muchocine", None, 88.6, "best classic result" + UNCHECKED),
    ("sentirueval-banks", None, 55.17, "the winning entry"),
    ("sentirueval-telecom", None, 55.94, "the winning entry"),
]
HYBRID = [(corpus, test, "hybrid", *rest) for corpus, test, *rest in BEST_CLASSIC] + [
    (corpus, test, "hybrid:borrow=false", *rest)
    for corpus, test, *rest in BEST_CLASSIC
    if corpus in ("pang-lee", "mr", "sst2", "semeval")
]
NEURAL = ("transformer", "encoder-lr", "hybrid:encoder=auto")
RESTAURANTS = {
    "category F1, trained": (63.9, 88.6),
    "term polarity, trained": (64.3, 81.0),
    "term F1, no labels": (47.2, 84.0),
}
AGEING = ["hybrid", "svm", "nb", "embedding-lr", "embedding-lr:vectors=random", "afinn"]
TIME_GAPS = {
    "semeval": (2013, [2013, 2014, 2015]),
    "sentirueval-banks": ("2013-12..2014-08", [2015]),
    "sentirueval-telecom": ("2013-12..2014-08", [2015]),
    "skytrax": (2013, [2015]),
}


@cache
def scores(corpus, methods):
    report = polarity.compare(list(methods), corpus, progress=True)
    return {(row["method"], row["test"]): row for row in report.results}, report.results[0]["test"]


def metric_of(corpus):
    return "f1_pn" if corpus.startswith(("semeval", "sentirueval")) else "accuracy"


def side_by_side(rows):
    table = []
    for corpus, test, method, theirs, source in rows:
        found, only_test = scores(corpus, tuple(row[2] for row in rows if row[0] == corpus))
        metric = metric_of(corpus)
        ours = 100 * found[method, test or only_test][metric]
        table.append(
            [f"{corpus} {test or ''}", metric, method, ours, theirs, ours - theirs, source]
        )
    headers = ["corpus", "metric", "method", "ours", "theirs", "gap", "source"]
    print(tabulate(table, headers, "github", floatfmt=["", "", "", ".2f", ".2f", "+.2f"]), "\n")


def languages(methods=("hybrid", "svm")):
    names = [name for name in CATALOGUE if name.startswith("umsab-")]
    rows = [[name] for name in names]
    for row in rows:
        found, test = scores(row[0], methods)
        row += [100 * found[method, test]["macro_f1"] for method in methods]
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0)])
    print(tabulate(rows, ["macro F1", *methods], "github", floatfmt=".2f"), "\n")


def neural():
    if NEURAL[0] not in polarity.available():
        return print("the neural rows need: pip install '.[neural]'\n")
    for corpus in ("sst2", "semeval"):
        print(polarity.compare(NEURAL[corpus != "sst2" :], corpus), "\n")
    return languages(NEURAL[1:])


def tweets():
    """What outside tweets add to hybrid on semeval, as unlabelled text and as labelled."""
    from general import load

    mix = [
        "goemotions",
        "tweet-extraction",
        "vader-tweets",
        "vader-amazon",
        "vader-nyt",
        "pros-cons",
    ]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "others.polarity")
        polarity.create("general").train(list(map(load, mix))).save(file)
        methods = {
            "plain": polarity.create("hybrid"),
            "vectors": polarity.create("hybrid", unlabelled=mix[:3]),
            "labels": polarity.create("hybrid", borrow=file),
        }
        results = polarity.compare(methods, "semeval").results
    rows = [[row["method"], row["test"], 100 * row["f1_pn"]] for row in results]
    print(tabulate(rows, ["hybrid", "test", "F1-PN"], "github", floatfmt=".2f"), "\n")


def mixed_tweets():
    """How well `polarity predict` tells German tweets from English ones in the same file."""
    english = part_of(polarity.load_dataset("semeval-2017"), "test").texts
    german = part_of(polarity.load_dataset("umsab-german"), "test").texts
    order = np.random.default_rng(0).permutation(len(english) + len(german))
    texts = polarity.Corpus.of(np.array(english + german, object)[order])
    codes = np.full(len(texts), "en")
    for language, rows in foreign_rows(texts, polarity.languages.english()).items():
        codes[order[rows]] = language.code
    print(f"English kept: {100 * np.mean(codes[: len(english)] == 'en'):.2f}%")
    print(f"German named as German: {100 * np.mean(codes[len(english) :] == 'de'):.1f}%\n")


def restaurants():
    from aspects import load_absa, measure

    ours = measure(load_absa("train"), load_absa("test"))
    rows = [[task, 100 * ours[task], *published] for task, published in RESTAURANTS.items()]
    headers = ["absa-restaurants", "ours", "baseline" + UNCHECKED, "best" + UNCHECKED]
    print(tabulate(rows, headers, "github", floatfmt=".1f"), "\n")


def time_gaps():
    for corpus, (train, tests) in TIME_GAPS.items():
        print(polarity.compare(AGEING, corpus, train_period=train, test_period=tests), "\n")


TABLES = {
    "papers": lambda: side_by_side(PAPERS),
    "hybrid": lambda: side_by_side(HYBRID),
    "languages": languages,
    "mixed": mixed_tweets,
    "aspects": restaurants,
    "time-gap": time_gaps,
    "tweets": tweets,
    "neural": neural,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("table", nargs="?", choices=TABLES)
    chosen = parser.parse_args().table
    for name in [chosen] if chosen else TABLES:
        TABLES[name]()
    print("† not checked against its paper")
