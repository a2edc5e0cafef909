import numpy as np
import pytest

from polarity import languages
from polarity.text.corpus import Corpus
from polarity.text.view import View


@pytest.fixture(scope="session")
def keyed(rt_sample):
    words = View(languages.english(), content_only=True)(
        Corpus.of([*rt_sample.texts, "fine"])
    ).words
    matrix = np.random.default_rng(0).normal(0.3, 1, (len(words), 20)).astype("f")
    return dict(zip(words, matrix, strict=True))


@pytest.fixture(scope="session")
def content_words():
    def of(texts):
        corpus = View(languages.english(), content_only=True)(Corpus.of(texts))
        return [corpus.tokens(row) for row in range(len(corpus))]

    return of
