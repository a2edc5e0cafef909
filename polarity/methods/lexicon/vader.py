"""VADER (Hutto and Gilbert 2014), as a reference row."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from polarity.core.parameters import Share, parameters
from polarity.lexical.vader import compound_scores
from polarity.methods.lexicon.valence import ValenceScorer
from polarity.model.scorer import Guard, is_fitted
from polarity.text.corpus import Corpus


@parameters
class VaderScorer(ValenceScorer):
    """The lean of a text is VADER's compound score."""

    neutral_band: Share = 0.05

    _starts_as_python = True

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        self.require_english(training, "VADER's rules are English")
        return {}

    def sums(self, texts: Corpus) -> np.ndarray:
        return texts.derived("vader", compound_scores)

    def _queries(self, texts: Iterable[str]) -> Corpus:
        # VADER has its own tokens, so ours would be made for nothing.
        if not isinstance(texts, Corpus):
            texts = Corpus.unread(texts, self.language_.edition if is_fitted(self) else None)
        return super()._queries(texts)

    def evidence(self, text: Corpus) -> None:
        return None
