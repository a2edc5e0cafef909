"""What other labelled corpora teach about sentiment, for `hybrid` to borrow."""

import os
from datetime import date

import numpy as np

from polarity.core.caching import cached
from polarity.core.storage import FORMAT
from polarity.errors import NotApplicable
from polarity.labels import POSITIVE
from polarity.languages import Language
from polarity.learners.batch import RatioSvm
from polarity.methods.general.model import GeneralModel, ready_made
from polarity.methods.general.scorer import trained_model
from polarity.model.scorer import Guard
from polarity.resources.background import Background, imdb_rows, is_from, is_imdb_test
from polarity.storable import Storable
from polarity.text.corpus import Corpus, lowered
from polarity.text.ngrams import NgramIndex

_ORDER, _MIN_TEXTS = 3, 5
# The last of the general model's corpora.
_GENERAL_PUBLISHED = date(2020, 7, 31)


class ReviewModel(Storable):
    """A trigram NBSVM trained on outside reviews."""

    outside_labels = True
    # Reviews that overlap a run's rows are left out of the one that is trained for that run.
    screened = True

    def __init__(self, reviews: Background) -> None:
        words = lowered(reviews.corpus)
        self.index, codes = NgramIndex.build(words, _ORDER, min_texts=_MIN_TEXTS)
        y = np.asarray(reviews.labels == POSITIVE, np.intp)
        self.svm = RatioSvm(
            self.index.counts(words, codes, add=False), y, np.ones(len(y)), C=1.0, seed=0
        )
        self.origin = ""

    def has_seen(self, texts: Corpus) -> bool:
        return is_from(texts, "imdb")

    def seen_rows(self, texts: Corpus) -> np.ndarray:
        return imdb_rows(texts)


def general_model(
    source: bool | str | os.PathLike, training: Corpus, language: Language, guard: Guard | None
) -> GeneralModel | None:
    """The ready-made model or a user's own, unless language, dates or a source rule it out."""
    if isinstance(source, bool):
        if not language.is_english or (guard and guard.begins_by(_GENERAL_PUBLISHED)):
            return None
        model = ready_made()
    else:
        model = trained_model(source)
        if not model.language.covers(language):
            raise NotApplicable(f"{source} is for {model.language}, and this text is in {language}")
    if guard and (set(model.sources) & set(guard.test_sources) or is_imdb_test(guard.test)):
        return None
    # Training rows that it has seen would make it look better to the stacker than it is.
    parts = [training, guard.test] if guard else [training]
    return None if any(map(model.has_seen, parts)) else model


def review_model(reviews: Background) -> ReviewModel:
    def load(corpus: Corpus) -> ReviewModel:
        key = (corpus.digest, _ORDER, _MIN_TEXTS, FORMAT)
        model = cached("reviews", key, lambda: ReviewModel(reviews))
        model.origin = reviews.origin("the labels and n-grams")
        return model

    return reviews.corpus.derived("review model", load)
