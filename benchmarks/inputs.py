"""The inputs of speed.py, as plain lists so that any interpreter can read them."""

import random

import numpy as np

import polarity
from polarity import languages


def split(train, test):
    return {
        "train": train.texts,
        "labels": train.labels.tolist(),
        "test": test.texts,
        "truth": test.labels.tolist(),
    }


def official(name):
    data = polarity.load_dataset(name)
    return data.take(data.parts == "train"), data.take(data.parts == "test")


def with_vectors(train, test, sampled_queries, sampled_references):
    """Both sides get the default vectors and stop words. The peers time a sample, scaled up."""
    model = polarity.create("wmd-knn")
    space = model.gather(polarity.Corpus.of(train.texts), None)["word vectors"]
    return split(train, test) | {
        "words": space.words,
        "vectors": space.matrix.tobytes(),
        "stop_words": list(languages.english()["stopwords"]),
        "sampled_queries": sampled_queries,
        "sampled_references": sampled_references,
    }


def imdb():
    return split(*official("imdb"))


def some_imdb():
    return split(*(part.take(slice(None, 24_000, 12)) for part in official("imdb")))


def semeval():
    return split(*official("semeval"))


def mixed(names, with_test_parts):
    """100,000 of these texts, in three classes, for training. The rest are for testing."""
    texts, labels = [], []
    for name in names:
        data = polarity.load_dataset(name)
        if data.parts is not None and not with_test_parts:
            data = data.take(data.parts != "test")
        texts, labels = texts + data.texts, labels + data.labels.tolist()
    data = polarity.Dataset("short", texts, labels)
    order = np.random.default_rng(0).permutation(len(data))
    return split(data.take(order[:100_000]), data.take(order[100_000:]))


def short_texts():
    return mixed(["semeval-2017", "goemotions", "tweet-extraction"], with_test_parts=False)


def mixed_tweets():
    """Tweets alone, a sixth of them not in English. They have many more distinct words."""
    tongues = ["arabic", "french", "german", "italian", "portuguese", "spanish"]
    names = ["semeval-2017", "tweet-extraction", *(f"umsab-{tongue}" for tongue in tongues)]
    return mixed(names, with_test_parts=True)


def all_tweets():
    data = polarity.load_dataset("semeval")
    return split(data, data)


def tweets():
    train, test = official("semeval")
    return with_vectors(train, test.take(slice(1000)), 30, 500)


def reviews():
    data = polarity.load_dataset("pang-lee")
    return with_vectors(data.take(data.folds > 0), data.take(data.folds == 0), 3, 200)


def folds():
    data = polarity.load_dataset("pang-lee")
    return split(data, data) | {"folds": data.folds.tolist()}


def sentences():
    data = polarity.load_dataset("rt")
    held = np.arange(len(data)) % 4 == 0
    return split(data.take(~held), data.take(held))


def ten_times_imdb():
    """Nine more copies, each with its own spelling for the rarer half of the running vocabulary."""
    data = imdb()
    counts = {}
    for text in data["train"]:
        for word in text.split():
            counts[word] = counts.get(word, 0) + 1
    grown = {key: list(values) for key, values in data.items()}
    for suffix in "bcdfghjkm":
        chance = random.Random(suffix)
        new = {
            w: w + "q" + suffix
            for w, n in counts.items()
            if n < 1000 and w.isalpha() and chance.random() < 0.5
        }
        for part in ("train", "test"):
            grown[part] += [
                " ".join([new.get(word, word) for word in text.split()]) for text in data[part]
            ]
        grown["labels"] += data["labels"]
        grown["truth"] += data["truth"]
    return grown
