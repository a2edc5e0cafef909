"""`general` as a scikit-learn classifier, which can also be trained afresh."""

from collections.abc import Sequence
from typing import Self

from polarity.core.parameters import parameters
from polarity.data.dataset import Dataset
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE
from polarity.methods.general import training
from polarity.methods.general.model import GENERAL
from polarity.methods.general.scorer import GeneralScorer
from polarity.model.base import PolarityClassifier
from polarity.text.corpus import Corpus
from polarity.text.ignoring import without


@parameters
class General(GeneralScorer, PolarityClassifier):
    """A ready-made linear model over n-grams and word lists."""

    def train(self, corpora: Sequence[Dataset], seed: int = 0) -> Self:
        """Learn a new model from all the rows of these corpora, in place of the ready-made one."""
        texts = without(Corpus.of([text for data in corpora for text in data.texts]), self.ignore)
        model = training.train(texts, corpora, self.language_of(texts), seed)
        classes = [NEGATIVE, POSITIVE, *[NEUTRAL] * model.has_neutral]
        return self.fit_unlabelled(texts, classes, resources={GENERAL: model})
