"""The figures of docs/aspects.md.

python benchmarks/aspects.py          train on the training sentences, score the test sentences
python benchmarks/aspects.py --dev    five folds of the training sentences, for choosing settings
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from polarity import languages
from polarity.aspects import AspectModel, scoring
from polarity.aspects.clauses import split_clauses
from polarity.aspects.terms import aspect_heads, find_terms
from polarity.data.corpora.absa import load_absa
from polarity.data.corpora.packaged import imdb_training
from polarity.labels import sign_name
from polarity.text.corpus import Corpus

FOLDS, REVIEWS = 5, 10_000


def f1(found, gold):
    return 2 * len(found & gold) / (len(found) + len(gold))


def gold_spans(sentences, words):
    """Each labelled term's token positions. One that splits a token can never be matched."""
    spans = []
    for row, sentence in enumerate(sentences):
        for term in sentence.terms:
            before, length = Corpus.of([sentence.text[: term.start], term.term]).lengths.tolist()
            start = int(words.offsets[row]) + before
            whole = words.tokens(row)[before : before + length]
            matches = whole == [t.lower() for t in Corpus.of([term.term]).tokens(0)]
            spans.append((start, start + length if matches else -1))
    return spans


def measure(train, test):
    texts = [sentence.text for sentence in test]
    model = AspectModel(train)
    gold = {(row, c.category) for row, sentence in enumerate(test) for c in sentence.categories}
    found = {(row, name) for row, names in enumerate(model.categories(texts)) for name in names}
    figures = {"category F1, trained": f1(found, gold)}

    terms = [(sentence.text, term) for sentence in test for term in sentence.terms]
    labels = np.array([term.polarity for _, term in terms])
    answers = model.polarities([text for text, _ in terms], [(t.start, t.end) for _, t in terms])
    commonest = Counter(t.polarity for s in train for t in s.terms).most_common(1)[0][0]
    figures["term polarity, trained"] = np.mean(answers == labels)
    figures["term polarity, commonest class"] = np.mean(labels == commonest)

    clauses = split_clauses(texts, languages.english(), one_sentence=True)
    spans = gold_spans(test, clauses.sentences)
    around = clauses.texts.take(clauses.texts.rows[[start for start, _ in spans]])
    for method in ("general", "wordnet", "afinn", "vader"):
        signs = scoring.judge(scoring.scorer(method, around, languages.english()), around)
        figures[f"term polarity, {method}"] = np.mean(list(map(sign_name, signs)) == labels)

    # The nouns are chosen from the training texts, without their labels.
    heads = aspect_heads(split_clauses([sentence.text for sentence in train], languages.english()))
    mentions = find_terms(clauses, heads)
    found = set(zip(mentions.starts.tolist(), mentions.ends.tolist(), strict=True))
    figures["term F1, no labels"] = f1(found, set(spans))
    return figures


def seconds(texts, *options):
    """The whole command, from start-up to its last line."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["text"], *([text] for text in texts)])
        started = time.perf_counter()
        arguments = [sys.executable, "-m", "polarity", "aspects", path, *options]
        subprocess.run(arguments, check=True, capture_output=True)
        return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true")
    train = load_absa("train")
    if parser.parse_args().dev:
        folds = np.random.default_rng(0).integers(FOLDS, size=len(train))
        splits = [
            [[train[row] for row in np.flatnonzero(rows)] for rows in (folds != k, folds == k)]
            for k in range(FOLDS)
        ]
    else:
        splits = [[train, load_absa("test")]]
    figures = defaultdict(list)
    for split in splits:
        for name, value in measure(*split).items():
            figures[name].append(value)
    for name, values in figures.items():
        print(f"{name:40} {100 * np.mean(values):.1f}", flush=True)
    if len(splits) == 1:
        picks = np.random.default_rng(0).integers(len(train), size=(REVIEWS, 6))
        meals = [" ".join(train[row].text for row in review) for review in picks]
        films = imdb_training().texts[:REVIEWS]
        for name, texts, options in (
            ("six-sentence reviews", meals, []),
            ("six-sentence reviews, --train", meals, ["--train", "absa-restaurants"]),
            ("IMDB reviews", films, []),
        ):
            print(f"{REVIEWS:,} {name:33} {seconds(texts, *options):.1f} s", flush=True)


if __name__ == "__main__":
    main()
