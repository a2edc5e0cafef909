"""The weights of `general`, and how they score a text."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from polarity.core.storage import read_object
from polarity.languages import ENGLISH, Language, english
from polarity.lexical.lexicon import Lexicon, Valences
from polarity.lexical.reading import Reading
from polarity.model.base import Evidence
from polarity.model.explanation import BIAS
from polarity.storable import Storable, require
from polarity.text import overlap
from polarity.text.corpus import Corpus
from polarity.text.emphasis import contrast
from polarity.text.negation import NEGATOR, PREFIX
from polarity.text.ngrams import NgramIndex, count_matrix
from polarity.utils.files import lexicons_folder

#: Its name among a method's resources.
GENERAL = "general model"
#: The constant in the strength of a model that saw no neutral text.
NEVER_NEUTRAL = 100.0

_NEGATION_REACH = 5
# Words count for this much more after a "but", and less before it.
_CONTRAST = 0.3
# What a valence is multiplied by when negated, and after a word such as "very".
_NEGATED, _INTENSIFIED = -0.8, 2.0
# The summed valence at which the word list has half of its say.
_HALF_MASS = 1.5
_USUAL_TOKENS, _PADDING = 16, 2


class Signals(NamedTuple):
    """What a model sees in some texts. Arrays with two columns are for the lean and the strength.

    `ngrams` has each n-gram twice: as it stands, and negated. `scales` multiply its sums.
    """

    ngrams: csr_array
    scales: np.ndarray
    #: The word list's entries, and what each adds to its text's `listed`.
    entries: Valences
    shares: np.ndarray
    listed: np.ndarray


class GeneralModel(Storable):
    """Gives each text a lean, from blame to praise, and a strength, from neutral to opinionated.

    Both are linear in stemmed n-grams and in a word list's valences. `sketch` holds hashes by which
    the training texts can be recognised, and `sources` the names of their corpora.
    """

    outside_labels = True

    def __init__(self, language: Language, index: NgramIndex, lexicon: Lexicon) -> None:
        self.language, self.index, self.lexicon = language, index, lexicon
        self.weights = np.zeros((2 * len(index), 2), np.float32)
        self.lexicon_weights, self.intercepts = np.zeros(2), np.zeros(2)
        self.sketch = np.empty(0, np.uint32)
        self.sources: list[str] = []
        self.origin = ""

    def check_loaded(self) -> None:
        require(self.weights.shape == (2 * len(self.index), 2), "weights")
        require(self.lexicon_weights.shape == self.intercepts.shape == (2,), "weights")
        require(self.sketch.ndim == 1 and self.sketch.dtype == np.uint32, "hashes")

    @property
    def has_neutral(self) -> bool:
        return bool(self.intercepts[1] != NEVER_NEUTRAL)

    def scores(self, texts: Corpus) -> np.ndarray:
        """Each text's lean and strength."""
        found = self.signals(texts)
        ngrams = found.ngrams @ self._wide_weights * found.scales
        return ngrams + found.listed * self.lexicon_weights + self.intercepts

    def evidence(self, text: Corpus) -> Evidence:
        """Named rows that sum to one text's `scores`."""
        found, (reading, codes, negated) = self.signals(text), self._codes(text)
        shown = reading.words.prefix(negated, PREFIX).tokens(0)
        phrases = {
            codes[n, at]: " ".join(shown[at - n : at + 1]) for n, at in np.argwhere(codes >= 0)
        }
        row = found.ngrams
        names = [*map(phrases.__getitem__, row.indices), *found.entries.names(), BIAS]
        ngrams = row.data[:, None] * self.weights[row.indices] * found.scales
        return names, np.vstack([ngrams, found.shares * self.lexicon_weights, self.intercepts])

    def knows(self, texts: Corpus) -> np.ndarray:
        """Whether each text has a word with a weight or a valence."""
        reading, codes, _ = self._codes(texts)
        known = reading.words.totals((codes[0] >= 0) & (reading.roles[0] <= NEGATOR)) > 0
        return known | (self.signals(texts).listed[:, 1] > 0)

    def has_seen(self, texts: Corpus) -> bool:
        return overlap.recognised(texts, self.sketch)

    def seen_rows(self, texts: Corpus) -> np.ndarray:
        return overlap.recognised_rows(texts, self.sketch)

    def signals(self, texts: Corpus) -> Signals:
        return texts.derived(self, self._signals)

    @cached_property
    def _wide_weights(self) -> np.ndarray:
        # scipy would widen them again in every product.
        return self.weights.astype(np.float64)

    def _signals(self, texts: Corpus) -> Signals:
        reading, codes, _ = self._codes(texts)
        words = reading.words
        stress = 1 + _CONTRAST * contrast(words, self.language)
        ngrams = count_matrix(codes, words.offsets, len(self.weights), stress, add=False)
        # The strength of a long text fades to a constant, where neutral means a mixed verdict.
        brevity = np.sqrt((_USUAL_TOKENS + _PADDING) / (words.lengths + _PADDING))
        entries = self.lexicon.valences(reading, reach=_NEGATION_REACH)
        rows, values = words.rows[entries.starts], self._values(entries) * stress[entries.starts]
        mass = np.bincount(rows, np.abs(values), len(words)) + _HALF_MASS
        shares = np.column_stack([values, np.abs(values) * brevity[rows]]) / mass[rows, None]
        listed = np.column_stack([np.bincount(rows, part, len(words)) for part in shares.T])
        scales = np.column_stack([brevity, brevity**3]) / np.sqrt(_USUAL_TOKENS + _PADDING)
        return Signals(ngrams, scales, entries, shares, listed)

    def _values(self, entries: Valences) -> np.ndarray:
        words, starts = entries.words, entries.starts
        intensifiers = words.lookup(dict.fromkeys(self.language["intensifiers"], True), False, bool)
        intensified = intensifiers[words.ids[starts - 1]] & (
            starts > words.offsets[words.rows[starts]]
        )
        values = entries.values * np.where(entries.negated, _NEGATED, 1)
        return values * np.where(intensified, _INTENSIFIED, 1)

    def _codes(self, texts: Corpus) -> tuple[Reading, np.ndarray, np.ndarray]:
        """The column of the n-gram of each order that ends at each token, and which are negated."""
        reading = Reading.of(Corpus.of(texts, self.language.edition), self.language)
        words, negated = reading.words, reading.negated(_NEGATION_REACH)
        codes = self.index.codes(words, self.language.stems(words.words))
        # An idiom has said that these words do not mean what they usually do.
        codes[0, reading.roles[1]] = -1
        codes += ((codes >= 0) & negated) * np.int32(len(self.index))
        return reading, codes, negated


@cache
def ready_made() -> GeneralModel:
    """The English model that comes with the package, and so reads by the package's rules."""
    model = read_object(lexicons_folder() / ENGLISH / "general.model").resources_[GENERAL]
    model.language = english()
    return model
