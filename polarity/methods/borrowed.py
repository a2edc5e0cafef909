"""What labelled film reviews teach about sentiment in general, for `hybrid` to borrow."""

import numpy as np

from polarity.caching import cached
from polarity.data.labels import POSITIVE
from polarity.learners.batch import RatioSvm
from polarity.learners.counts import presence
from polarity.methods.background import Background
from polarity.methods.features import text_frequencies
from polarity.storable import Storable
from polarity.text.corpus import Corpus
from polarity.text.ngrams import NgramIndex
from polarity.text.view import lowered

_ORDER, _MIN_TEXTS = 3, 5


class ReviewModel(Storable):
    """A trigram NBSVM trained on outside reviews."""

    def __init__(self, reviews: Background) -> None:
        words = lowered(reviews.corpus)
        index, codes = NgramIndex.build(words, _ORDER)
        counts = index.counts(words, codes)
        frequent = np.flatnonzero(text_frequencies(counts) >= _MIN_TEXTS)
        self.index = index.restrict(frequent)
        y = np.asarray(reviews.labels == POSITIVE, np.intp)
        self.svm = RatioSvm(presence(counts[:, frequent]), y, 2, C=1.0, seed=0)
        self.origin = ""


def review_model(reviews: Background) -> ReviewModel:
    def load(corpus: Corpus) -> ReviewModel:
        key = (corpus.digest, _ORDER, _MIN_TEXTS)
        model = cached("reviews", key, lambda: ReviewModel(reviews))
        model.origin = reviews.origin("the labels and n-grams")
        return model

    return reviews.corpus.derived("review model", load)
