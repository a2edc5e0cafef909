"""Whether a column rises and falls with the sentiment of the texts, as a word list sees it.

This tells ratings from votes, waves and flags, whose numbers look just the same.
"""

import re
from enum import IntEnum, auto
from functools import cache

import numpy as np

from polarity.data.cleaning import clean_labels
from polarity.data.profiles import Profile
from polarity.labels import polarities
from polarity.languages import ENGLISH, in_any_language, read_list

_WORD = re.compile(r"[^\W\d_]+")
_READ_CHARACTERS = 2_000
# With fewer of the texts holding a listed word, they are in a language that we have no list for.
_LEAST_COVERAGE, _FEWEST_TEXTS = 0.25, 4
# People's labels correlate with a word list by more than this, even on hard sentences.
_USUAL = 0.25
# So few texts cannot speak against a column's name.
_FEW_TEXTS = 15


class Agreement(IntEnum):
    #: Its numbers plainly fall as the texts grow more positive.
    OPPOSITE = auto()
    #: People's labels would hardly ever agree so little.
    NONE = auto()
    #: It may be chance, either way.
    WEAK = auto()
    #: It agrees as labels do, but on too few texts to rule chance out.
    LIKELY = auto()
    #: The word lists cannot read these texts, or the column has one value.
    UNKNOWN = auto()
    #: Chance would hardly ever agree so well.
    CLEAR = auto()


class TextValences:
    """The sign of each text's summed valences, worked out only for the rows that are asked for."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = texts
        self._signs: dict[int, float] = {}

    def agreement(self, profile: Profile) -> Agreement:
        labels = clean_labels(profile.cells).values
        classes = list(set(labels) - {None})
        # Ranks, so that one huge count cannot decide.
        ranks = np.unique(polarities(classes) or [0] * len(classes), return_inverse=True)[1]
        rank_of = dict(zip(classes, ranks.tolist(), strict=True))

        places, signs = [], []
        for row, label in zip(profile.rows, labels, strict=True):
            if label is not None and self._sign(row):
                places.append(rank_of[label])
                signs.append(self._sign(row))
        if len(signs) < max(_LEAST_COVERAGE * len(labels), _FEWEST_TEXTS) or len(set(places)) < 2:
            return Agreement.UNKNOWN

        # Where all the texts lean one way, no column can follow them.
        correlation = np.corrcoef(places, signs)[0, 1] if len(set(signs)) > 1 else 0.0
        noise = len(signs) ** -0.5
        if abs(correlation) >= np.clip(3 * noise, 0.15, 0.7):
            return Agreement.CLEAR if correlation > 0 else Agreement.OPPOSITE
        if correlation < min(0.1, _USUAL - 1.65 * noise):
            return Agreement.NONE
        is_likely = correlation >= min(_USUAL, 2 * noise) or len(signs) < _FEW_TEXTS
        return Agreement.LIKELY if is_likely else Agreement.WEAK

    def _sign(self, row: int) -> float:
        if row not in self._signs:
            valences = _valences()
            words = _WORD.findall(self._texts[row][:_READ_CHARACTERS].lower())
            self._signs[row] = float(np.sign(sum(valences.get(word, 0) for word in words)))
        return self._signs[row]


@cache
def _valences() -> dict[str, float]:
    """Our own word lists of every language as one, since the language is not known yet."""
    from polarity.lexical import packaged

    listed = in_any_language("valences") | read_list(ENGLISH, "broad")
    return packaged.afinn().entries | {word: float(value) for word, value in listed.items()}
