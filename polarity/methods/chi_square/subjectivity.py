"""Dropping the sentences that only tell the plot (Pang and Lee 2004)."""

import numpy as np

from polarity.errors import NotApplicable
from polarity.languages import Language
from polarity.methods.linear import BinaryNaiveBayes
from polarity.model.scorer import Guard
from polarity.resources.background import subjectivity_sentences
from polarity.storable import Storable
from polarity.text.corpus import Corpus
from polarity.text.view import sentences


class SubjectivityFilter(Storable):
    def __init__(self, model: BinaryNaiveBayes, origin: str) -> None:
        self.model, self.origin = model, origin

    def subjective(self, texts: Corpus) -> Corpus:
        """Each text's subjective sentences, or all of a text that has none."""
        return texts.derived(self, self._filter)

    def _filter(self, texts: Corpus) -> Corpus:
        parts, rows = sentences(texts)
        keep = self.model.predict(parts)
        keep |= (np.bincount(rows, keep, len(texts)) == 0)[rows]
        return texts.keep(np.repeat(keep, parts.lengths))


def subjectivity_filter(
    training: Corpus, language: Language, guard: Guard | None
) -> SubjectivityFilter:
    if not language.is_english:
        raise NotApplicable("the subjectivity filter is trained on English")
    text = subjectivity_sentences(training, guard)

    def train(corpus: Corpus) -> SubjectivityFilter:
        model = BinaryNaiveBayes(language=language.code, negation=False, ngrams=2, balance="weight")
        model.fit(corpus, text.labels == "subjective")
        return SubjectivityFilter(model, text.origin("a subjectivity filter"))

    return text.corpus.derived("subjectivity filter", train)
