"""Choosing clauses to quote."""

import numpy as np

from polarity.aspects.clauses import Clauses
from polarity.aspects.privacy import quote
from polarity.learners.counts import scaled
from polarity.lexical import packaged
from polarity.text.ngrams import count_matrix
from polarity.text.view import View

_MOST_CANDIDATES = 400
_SHORTEST, _LONGEST = 5, 35
# AFINN gives this valence and lower to little but obscenities.
_RUDE = -4
_TOO_ALIKE = 0.6


def typical(clauses: Clauses, rows: np.ndarray, most: int) -> list[str]:
    """Those whose words the others share most, if they are polite, readable and not alike.

    Their personal details are masked.
    """
    if not (most and len(rows)):
        return []
    rows = rows[:: len(rows) // _MOST_CANDIDATES + 1]
    texts = clauses.texts.take(rows)
    words = View(clauses.language, content_only=True)(texts)
    X = scaled(count_matrix(words.ids[None], words.offsets, len(words.words), add=False), norm=1)
    alike = (X @ X.T).toarray()
    # Copies of one text do not make it typical, and the root keeps the topic's own word modest.
    shared = np.where(alike < _TOO_ALIKE, alike, 0).sum(axis=1) * np.sqrt(words.lengths.clip(0, 8))
    rude = words.totals(words.lookup(packaged.afinn().entries, 0, float)[words.ids] <= _RUDE) > 0
    awkward = (texts.lengths < _SHORTEST) | (texts.lengths > _LONGEST)
    chosen: list[int] = []
    for row in np.lexsort((-shared, awkward, rude)).tolist():
        if len(chosen) < most and (alike[row, chosen] < _TOO_ALIKE).all():
            chosen.append(row)
    return list(dict.fromkeys(quote(clauses, rows[row]).strip(" ,;:") for row in chosen))
