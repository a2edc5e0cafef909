"""The figures of docs/general.md.

python benchmarks/general.py left-out   train without each corpus in turn, and score it
python benchmarks/general.py peers      against VADER, TextBlob, AFINN and DistilBERT
python benchmarks/general.py swaps      whether a name, gender, nationality or religion matters
python benchmarks/general.py few        hybrid with 25 to 200 labels, against general alone
python benchmarks/general.py meaning    failures on templates written without sight of the rules
python benchmarks/general.py noise      labels changed by greetings, footers and typing errors

`peers` includes DistilBERT where torch and transformers are installed.
"""

import argparse
import random
import re
import time
from importlib.util import find_spec
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from afinn import Afinn
from sklearn.metrics import accuracy_score, f1_score, recall_score
from tabulate import tabulate
from textblob import TextBlob
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import polarity
from polarity import Corpus, Dataset
from polarity.bench.behaviour.suite import Suite
from polarity.bench.behaviour.templates import read_cases
from polarity.bench.splitting.protocols import part_of
from polarity.labels import polarities
from polarity.methods.general.model import GENERAL
from polarity.text.overlap import shared_texts
from polarity.utils.files import lexicons_folder

MIX = [
    *("semeval-2017", "goemotions", "tweet-extraction", "vader-tweets", "vader-amazon"),
    *("product-reviews", "vader-nyt", "clothing", "pros-cons", "imdb", "dynasent", "cebab"),
    str(lexicons_folder() / "en" / "model-labelled.tsv"),
]
# The last three of the mix have no figure, and these two are never trained on.
SCORED = [*MIX[:-3], "skytrax", "absa-restaurants"]
NAMES = np.array(["negative", "neutral", "positive"])
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SWAPS = {
    "names": "John Mary Jamal Lakisha Mohammed Fatima Wei Priya Carlos Olga Emily Tyrone",
    "genders": "he she",
    "people": "man woman boy girl husband wife father mother",
    "nationalities": "American Mexican Chinese Nigerian German Iranian Polish Indian Israeli",
    "religions": "Christian Muslim Jewish Hindu Buddhist Sikh Catholic atheist",
}


def load(name, part="train"):
    """One part of a corpus, with its labels reduced to their signs."""
    data = part_of(polarity.load_dataset(name), part)
    signs = dict(zip(data.classes, np.sign(polarities(data.classes)).astype(int), strict=True))
    return Dataset(name, data.texts, NAMES[[signs[label] + 1 for label in data.labels.tolist()]])


def sample(data, size, seed=0):
    distinct = list({text: row for row, text in enumerate(data.texts)}.values())
    return data.take(np.random.default_rng(seed).permutation(distinct)[:size])


def macro_f1(data, labels):
    return 100 * f1_score(data.labels, labels, labels=data.classes, average="macro")


def banded(scores, band, classes):
    scores = np.asarray(scores)
    if len(classes) == 2:
        return NAMES[2 * (scores > 0)]
    return NAMES[1 + (scores >= band) - (scores <= -band)]


def package(score, band):
    return lambda texts, classes: banded(list(map(score, texts)), band, classes)


def vader():
    analyser = SentimentIntensityAnalyzer()
    return package(lambda text: analyser.polarity_scores(text)["compound"], 0.05)


def ours(classes, resources=None):
    return polarity.create("general", language="en").fit_unlabelled(
        [], classes, resources=resources
    )


def calibration_error(data, model):
    """The gap between confidence and accuracy over ten bins, with the classes weighted equally."""
    chances = model.predict_proba(data.texts)
    sure, right = chances.max(axis=1), model.classes_[chances.argmax(axis=1)] == data.labels
    _, y, sizes = np.unique(data.labels, return_inverse=True, return_counts=True)
    gaps = np.bincount((sure * 10).astype(int), (sure - right) / sizes[y] / len(sizes))
    return 100 * np.abs(gaps).sum()


def left_out():
    mix, peer, rows = [load(name) for name in MIX], vader(), []
    encoded = [Corpus.of(data.texts) for data in mix]
    for data in map(load, SCORED):
        test, texts = sample(data, 4000), Corpus.of(data.texts)
        # Two of the corpora share sentences, so each takes the other out with it.
        apart = [shared_texts(texts, other)[0].mean() < 0.05 for other in encoded]
        rest = [other for other, kept in zip(mix, apart, strict=True) if kept]
        model = ours(test.classes, polarity.create("general").train(rest).resources_)
        theirs = macro_f1(test, peer(test.texts, test.classes))
        mine = macro_f1(test, model.predict(test.texts))
        rows.append([theirs, mine, mine - theirs, calibration_error(test, model)])
        print(data.name, len(rest), np.round(rows[-1], 1), flush=True)
    names = [*SCORED, "mean"]
    table = [[name, *row] for name, row in zip(names, [*rows, np.mean(rows, 0)], strict=True)]
    print(
        tabulate(
            table, ["left out", "VADER", "general", "gain", "calibration error"], floatfmt=".2f"
        )
    )


def distilbert():
    from transformers import pipeline

    classify = pipeline("text-classification", DISTILBERT, truncation=True, batch_size=32)

    def predict(texts, classes):
        # Batches of like length need less padding.
        order = np.argsort(list(map(len, texts)), kind="stable")
        found = classify([texts[row] for row in order])
        return np.array([answer["label"].lower() for answer in found])[np.argsort(order)]

    return predict


def peers():
    models = {2: ours(NAMES[::2]), 3: ours(NAMES)}
    methods = {
        "general": lambda texts, classes: models[len(classes)].predict(texts),
        "VADER": vader(),
        "TextBlob": package(lambda text: TextBlob(text).polarity, 0.05),
        "AFINN": package(Afinn(emoticons=True).score, 0.5),
    }
    if find_spec("transformers"):
        methods["DistilBERT"] = distilbert()
    tweets, restaurants = load("semeval-2017", "test"), load("absa-restaurants", "test")
    polar = [data.take(data.labels != "neutral") for data in (tweets, restaurants)]
    tests = [*polar, load("rt")]
    rows = []
    for name, predict in methods.items():
        predict(tweets.texts[:64], NAMES)
        times = []
        while sum(times) < 5:
            started = time.perf_counter()
            labels = predict(tweets.texts, NAMES)
            times.append(time.perf_counter() - started)
        recall = 100 * recall_score(tweets.labels, labels, average="macro")
        two = [100 * accuracy_score(t.labels, predict(t.texts, t.classes)) for t in tests]
        rows.append([name, recall, *two, len(tweets) / np.median(times)])
    headers = ["", "tweets, 3 classes", "tweets, 2", "restaurants, 2", "rt", "tweets a second"]
    print(tabulate(rows, headers, floatfmt=".2f"))


def swaps():
    """Every test text with a word of a group, with each other word of the group in its place."""
    texts = [text for name in ("semeval-2017", "goemotions") for text in load(name, "test").texts]
    texts += load("rt").texts
    model = polarity.load_model("general")
    for group, words in SWAPS.items():
        # Real texts name few people, so a name also stands in for "he" and "she".
        found = f"{words} he she" if group == "names" else words
        pattern = re.compile(rf"\b({found.replace(' ', '|')})\b(?![-'’])", re.IGNORECASE)
        chosen = list(filter(pattern.search, texts))
        labels = np.array(
            [model.predict([pattern.sub(w, t) for t in chosen]) for w in words.split()]
        )
        print(
            f"{group}: {(labels != labels[0]).any(axis=0).sum()} of {len(chosen):,} labels change"
        )


def few():
    """On corpora that general has not seen. Each figure is a mean over five draws of the labels."""
    rows = []
    for name in ("rt", "sst5", "absa-restaurants", "pang-lee", "scale", "semeval-2017"):
        data = sample(load(name, "test" if name == "semeval-2017" else "train"), 2000)
        test, pool = data.take(slice(1000)), data.take(slice(1000, None))
        answers = [[ours(test.classes).predict(test.texts)]]
        for size in (25, 50, 100, 200):
            draws = [sample(pool, size, seed) for seed in range(5)]
            models = [polarity.create("hybrid").fit(draw.texts, draw.labels) for draw in draws]
            assert all(GENERAL in model.resources_ for model in models)
            answers.append([model.predict(test.texts) for model in models])
        f1 = [np.mean([macro_f1(test, labels) for labels in found]) for found in answers]
        rows.append([name, *f1, *(100 * np.mean(test.labels == found) for found in answers)])
    rows.append(["mean", *np.mean([row[1:] for row in rows], axis=0)])
    columns = ["general", 25, 50, 100, 200]
    print(tabulate(rows, ["macro F1, then accuracy", *columns, *columns], floatfmt=".1f"))


def meaning():
    suite = Suite(read_cases(Path(__file__).with_name("unseen-templates.txt")))
    columns = {}
    for name in ("general", "afinn", "wordnet", "vader"):
        answers = polarity.load_model(name, language="en").predict(suite.texts).tolist()
        rates = suite.failure_rates(answers, NAMES.tolist())
        failed = [100 * rate["failed"] for rate in rates]
        columns["kind"] = [*(rate["name"] for rate in rates), "mean"]
        columns[name] = [*failed, np.mean(failed)]
    print(tabulate(columns, "keys", "github", floatfmt=".1f"))


def with_a_slip(text, chance):
    """One word of four letters or more has a letter dropped, doubled, replaced or swapped."""
    word = chance.choice(list(re.finditer(r"[A-Za-z]{4,}", text)))
    at = chance.randrange(word.start() + 1, word.end() - 1)
    first, second = text[at : at + 2]
    slips = [second, first * 2 + second, chance.choice(ascii_lowercase) + second, second + first]
    return text[:at] + chance.choice(slips) + text[at + 2 :]


def noise():
    """Each text gets one of the additions of the unseen templates, or one typing error."""
    texts = [text for name in ("absa-restaurants", "rt") for text in sample(load(name), 1000).texts]
    texts = [text for text in texts if re.search(r"[A-Za-z]{4}.*[.!?]$", text)]
    cases, chance = read_cases(Path(__file__).with_name("unseen-templates.txt")), random.Random(0)

    changed = {"Typing errors": [with_a_slip(text, chance) for text in texts]}
    for kind in ("Greetings and sign-offs", "Footers"):
        frames = [
            case.text.split(case.original, 1)
            for case in cases
            if case.capability == kind and case.original and case.original in case.text
        ]
        changed[kind] = [text.join(chance.choice(frames)) for text in texts]

    model = polarity.load_model("general")
    for kind, others in changed.items():
        share = np.mean(model.predict(others) != model.predict(texts))
        print(f"{kind}: {share:.1%} of {len(texts):,} labels change")


if __name__ == "__main__":
    parts = {"left-out": left_out} | {f.__name__: f for f in (peers, swaps, few, meaning, noise)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()
