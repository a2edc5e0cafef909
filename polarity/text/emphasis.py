"""Where in a text the verdict tends to be: late, and after a "but"."""

import numpy as np

from polarity.languages import Language
from polarity.text.corpus import Corpus
from polarity.text.rules.reading import contrast


def lateness(corpus: Corpus) -> np.ndarray:
    """How far through its text each token is, up to 1 for the last."""

    def measure(texts: Corpus) -> np.ndarray:
        before = np.repeat(texts.offsets[:-1], texts.lengths)
        return (np.arange(1, len(texts.ids) + 1) - before) / np.repeat(texts.lengths, texts.lengths)

    return corpus.derived("lateness", measure)


def emphasis(corpus: Corpus, language: Language) -> np.ndarray:
    """A weight near 1 for each token."""
    late = lateness(corpus)
    return (0.8 + 0.5 * late * late * late) * (1 + 0.2 * contrast(corpus, language))
