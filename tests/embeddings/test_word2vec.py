import numpy as np
import pytest

import polarity
from polarity import Corpus
from polarity.embeddings.vectors import unit_length
from polarity.embeddings.word2vec import Settings, word2vec

WORDS = [f"{topic}{letter}x" for topic in ("pa", "ke", "lo", "mu") for letter in "bcdfghjklm"]


def topic_agreement(matrix):
    """The share of each word's nine nearest that are of its own topic."""
    unit = unit_length(matrix)
    nearest = np.argsort(-unit @ unit.T)[:, 1:10]
    return np.mean(nearest // 10 == np.arange(40)[:, None] // 10)


@pytest.mark.parametrize("skip_gram", [True, False])
def test_it_finds_planted_topics_as_well_as_gensim(skip_gram):
    random = np.random.default_rng(0)
    topics = np.where(
        random.random((800, 8)) < 0.7,
        np.arange(800)[:, None] % 4,
        random.integers(4, size=(800, 8)),
    )
    sentences = np.array(WORDS)[10 * topics + random.integers(10, size=topics.shape)].tolist()
    ours = word2vec(Corpus.of(map(" ".join, sentences)), Settings(skip_gram, 16, epochs=20))
    agreement = topic_agreement(ours.matrix[[ours.rows[word] for word in WORDS]])
    assert agreement >= 0.97  # gensim 4.4 reaches 1 on these sentences, in both forms.


@pytest.mark.parametrize("name", ["embedding-lr", "wmd-knn"])
def test_the_random_control_has_the_same_words_and_no_meaning(name, offline, reviews):
    def space(**settings):
        model = offline(name).set_params(dimensions=200, **settings)
        return model.fit(reviews.texts, reviews.labels).space

    real, control = space(), space(vectors="random")
    assert control.words == real.words and "random" in control.origin
    assert np.abs(control.unit @ control.unit.T - np.eye(len(control.words))).max() < 0.35
    assert np.array_equal(control.matrix, space(vectors="random").matrix)
    assert not np.array_equal(control.matrix, space(vectors="random", random_state=1).matrix)


def test_the_control_is_a_row_of_the_benchmark(reviews):
    report = polarity.compare("embedding-lr:vectors=random,unlabelled=none", reviews, folds=2)
    assert report.results[0]["learned_from"] == [
        "random vectors for the words from the training rows"
    ]
