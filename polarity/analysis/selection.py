"""Whether the labelled rows can pass for a random sample of all the rows."""

from enum import Enum
from typing import Any

import numpy as np
from scipy.stats import mannwhitneyu

from polarity.analysis.judging import chances_of
from polarity.analysis.rows import Rows
from polarity.text.corpus import Corpus, lowered
from polarity.text.ngrams import count_matrix

_ROWS_A_SIDE, _FALSE_ALARMS = 5000, 1e-4


class Picked(Enum):
    """Each value is how far the model's error on the other rows may then differ, as a deviation."""

    AT_RANDOM = 0.0
    #: Such as one brand's rows, or the earliest ones.
    BY_SUBJECT = 0.1
    #: Such as mostly complaints. The other rows could be of any class.
    BY_SENTIMENT = 0.3


def how_picked(
    rows: Rows, sides: tuple[np.ndarray, np.ndarray], chances: np.ndarray, witness: Any, seed: int
) -> Picked:
    """`sides` marks the labelled rows and the others, and `chances` are cross-fitted.

    A `witness` is a model that needs no labels. It is heard first, because lopsided labels teach
    little, and one brand's labels make its name look like an opinion.
    """
    random = np.random.default_rng(seed)
    ours, others = (random.permutation(np.flatnonzero(side))[:_ROWS_A_SIDE] for side in sides)
    chosen = random.permutation(np.append(ours, others))
    labelled, texts = sides[0][chosen], Corpus.of([rows.texts[row] for row in chosen.tolist()])
    if _differ(chances[chosen] if witness is None else chances_of(witness, texts), labelled):
        return Picked.BY_SENTIMENT
    days = None if rows.dates is None else rows.dates[chosen, None].astype(np.int64)
    if (days is not None and _differ(days, labelled)) or _words_differ(lowered(texts), labelled):
        return Picked.BY_SUBJECT
    if witness is not None and _differ(chances[chosen], labelled):
        return Picked.BY_SENTIMENT
    return Picked.AT_RANDOM


def _words_differ(texts: Corpus, labelled: np.ndarray) -> bool:
    """Whether the words that go with a label in half of the texts do so in the other half too."""
    words = count_matrix(texts.ids[None], texts.offsets, len(texts.words), add=False)
    half = len(texts) // 2
    taught, held = words[:half], words[half:]
    excess = taught.T @ (labelled[:half] - labelled[:half].mean())
    weights = excess / np.sqrt(taught.sum(axis=0) + 1)
    leanings = held @ weights / np.sqrt(held.sum(axis=1) + 1)
    return _differ(leanings[:, None], labelled[half:])


def _differ(columns: np.ndarray, labelled: np.ndarray) -> bool:
    if labelled.all() or not labelled.any():
        return False
    p_values = mannwhitneyu(columns[labelled], columns[~labelled]).pvalue
    return bool((p_values * columns.shape[1] < _FALSE_ALARMS).any())
