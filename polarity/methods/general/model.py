"""The weights of `general`, and how they score a text."""

import math
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from polarity.core.storage import read_object
from polarity.languages import ENGLISH, Language, english
from polarity.lexical.lexicon import Lexicon, Valences, aside_names
from polarity.lexical.matching import Matcher, find_entries
from polarity.model.explanation import BIAS
from polarity.model.scorer import Evidence
from polarity.storable import Storable, require
from polarity.text import overlap
from polarity.text.corpus import Corpus
from polarity.text.kernels.counting import tally, weighted_sums
from polarity.text.kernels.table import Tokens
from polarity.text.kernels.trie import Trie, find_ngrams
from polarity.text.ngrams import NgramIndex
from polarity.text.rules.context import (
    ASIDE,
    BLAME,
    CUE,
    DENIED,
    FELT,
    INTENSIFIER,
    NEGATOR,
    PRAISE,
    Read,
    contrast_sides,
    negated_or_denied,
)
from polarity.text.rules.idioms import Patterns
from polarity.text.rules.reading import Reader, Reading, read
from polarity.text.rules.scopes import MOODS, as_felt
from polarity.text.rules.slips import speller
from polarity.text.rules.words import PREFIX
from polarity.utils.arrays import unchecked
from polarity.utils.compiling import kernel
from polarity.utils.files import lexicons_folder

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: Its name among a method's resources.
GENERAL = "general model"
#: The constant in the strength of a model that saw no neutral text.
NEVER_NEUTRAL = 100.0

_NEGATION_REACH = np.int64(5)
# Words count for this much more after a "but", and less before it.
_CONTRAST = 0.3
# What a valence is multiplied by when negated, and after a word such as "very".
_NEGATED, _INTENSIFIED = -0.8, 2.0
# The summed valence at which the word list has half of its say.
_HALF_MASS = 1.5
_USUAL_TOKENS, _PADDING = 16, 2

#: The columns of `figures`: the lean and the strength; the word list's part in each, before it is
#: weighted; and whether the text has a word with a weight or a valence.
LEAN, STRENGTH, LISTED_LEAN, LISTED_STRENGTH, KNOWS = range(5)

# After the n-grams come three features for each mood: its cue, and blame and praise within it.
# Under `FELT`, the last two stand for the phrases that give an opinion as a whole, such as "2/10".
MOOD_FEATURES = [f"({mood}{kind})" for mood in MOODS for kind in ("", " blame", " praise")]
_MOODS, _FEATURES_OF_A_MOOD = len(MOODS), 3


class Signals(NamedTuple):
    """What a model sees in some texts. Arrays with two columns are for the lean and the strength.

    `ngrams` has each n-gram twice: as it stands, and negated. Then it has `MOOD_FEATURES`.
    `scales` multiply its sums.
    """

    ngrams: "csr_array"
    scales: np.ndarray
    listed: np.ndarray


class _Details(NamedTuple):
    """All that the kernel works out, in the order in which it returns them."""

    figures: np.ndarray
    #: The n-grams, as the arrays of a CSR matrix.
    values: np.ndarray
    columns: np.ndarray
    pointers: np.ndarray
    scales: np.ndarray
    #: For each token: the column of the n-gram of each order that ends there and of its mood's
    #: feature, its negation, and its mood.
    codes: np.ndarray
    negated: np.ndarray
    moods: np.ndarray
    #: For each of the word list's entries: its span, its negation, and what it adds to its text.
    spans: np.ndarray
    negated_spans: np.ndarray
    shares: np.ndarray


class GeneralModel(Storable):
    """Gives each text a lean, from blame to praise, and a strength, from neutral to opinionated.

    Both are linear in stemmed n-grams and in a word list's valences. `sketch` holds hashes by which
    the training texts can be recognised, and `sources` the names of their corpora.
    """

    outside_labels = True

    def __init__(self, language: Language, index: NgramIndex, lexicon: Lexicon) -> None:
        self.language, self.index, self.lexicon = language, index, lexicon
        self.weights = np.zeros((2 * len(index) + len(MOOD_FEATURES), 2), np.float32)
        self.lexicon_weights, self.intercepts = np.zeros(2), np.zeros(2)
        self.sketch = np.empty(0, np.uint32)
        self.sources: list[str] = []
        self.origin = ""

    def migrate_from(self, format: int) -> None:
        if format <= 3:
            self.weights = np.pad(self.weights, [(0, len(MOOD_FEATURES)), (0, 0)])

    def check_loaded(self) -> None:
        require(self.weights.shape == (2 * len(self.index) + len(MOOD_FEATURES), 2), "weights")
        require(self.lexicon_weights.shape == self.intercepts.shape == (2,), "weights")
        require(self.sketch.ndim == 1 and self.sketch.dtype == np.uint32, "hashes")

    @property
    def has_neutral(self) -> bool:
        return bool(self.intercepts[1] != NEVER_NEUTRAL)

    def figures(self, texts: Corpus) -> np.ndarray:
        """A row for each text, with the columns from `LEAN` to `KNOWS`."""
        return texts.derived(self, self._figures)

    def signals(self, texts: Corpus) -> Signals:
        seen = self._details(texts)
        pointers = seen.pointers.astype(np.int32 if len(seen.values) < 2**31 else np.int64)
        ngrams = unchecked(seen.values, seen.columns, pointers, (len(texts), len(self.weights)))
        return Signals(ngrams, seen.scales, seen.figures[:, LISTED_LEAN:KNOWS])

    def evidence(self, text: Corpus) -> Evidence:
        """Named rows that sum to one text's lean and strength."""
        seen = self._details(text)
        words = Reading.of(Corpus.of(text, self.language.edition), self.language).words
        shown = words.prefix(seen.negated, PREFIX).tokens(0)
        features = dict(enumerate(MOOD_FEATURES, 2 * len(self.index)))
        for order, at in np.argwhere(seen.codes[:-1] >= 0):
            features[seen.codes[order, at]] = " ".join(shown[at - order : at + 1])

        starts, ends, _ = seen.spans.T
        entries = Valences(
            words, starts, ends, seen.shares[:, LEAN], seen.negated_spans, seen.moods[starts]
        )
        asides = aside_names(words, seen.moods)
        names = [*map(features.__getitem__, seen.columns), *entries.names(), *asides, BIAS]
        ngrams = seen.values[:, None] * self.weights[seen.columns] * seen.scales
        listed = seen.shares * self.lexicon_weights
        return names, np.vstack([ngrams, listed, np.zeros((len(asides), 2)), self.intercepts])

    def has_seen(self, texts: Corpus) -> bool:
        return overlap.recognised(texts, self.sketch)

    def seen_rows(self, texts: Corpus) -> np.ndarray:
        return overlap.recognised_rows(texts, self.sketch)

    def _figures(self, texts: Corpus) -> np.ndarray:
        return self._tokens(texts).map(_figures, *self._tables())

    def _details(self, texts: Corpus) -> _Details:
        figures, details = _find(*self._tokens(texts), *self._tables(), True)
        return _Details(figures, *details)

    def _tokens(self, texts: Corpus) -> Tokens:
        return self._reader.tokens(Corpus.of(texts, self.language.edition))

    def _tables(self) -> tuple[object, ...]:
        index, matcher = self.index, self._matcher
        return (
            self._reader.patterns,
            index.trie,
            len(index.pairs) + 1,
            matcher.trie,
            matcher.values,
            self.weights,
            self.lexicon_weights,
            self.intercepts,
        )

    @cached_property
    def _matcher(self) -> Matcher:
        return self.lexicon.matcher(self.language.edition, self.language, True, True)

    @cached_property
    def _reader(self) -> Reader:
        stem, meant = self.language.stemmer(), speller(self.language)
        word_ids, entry_id = self.index.word_ids, self._matcher.entry_id

        def ids_of(word: str) -> tuple[int, int]:
            return word_ids.get(stem(meant(word)), -1), entry_id(word)

        return Reader(self.language, True, ids_of)


def _figures(*arguments: object) -> np.ndarray:
    return _find(*arguments, False)[0]


@kernel()
def _find(
    ids: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    patterns: Patterns,
    ngrams: Trie,
    orders: int,
    entries: Trie,
    valences: np.ndarray,
    weights: np.ndarray,
    lexicon_weights: np.ndarray,
    intercepts: np.ndarray,
    in_detail: bool,
) -> tuple[np.ndarray, tuple[np.ndarray, ...] | None]:
    """The figures, and if asked for, the other fields of `_Details`."""
    texts = read(ids, offsets, rows, patterns)
    size, count = len(texts.roles), len(offsets) - 1
    negated = negated_or_denied(texts.roles, texts, _NEGATION_REACH)
    spans, negated_spans = find_entries(texts, entries, np.True_, _NEGATION_REACH)
    sides, stress = contrast_sides(texts.traits, texts.offsets), np.empty(size)
    for at in range(size):
        stress[at] = 1 + _CONTRAST * int(sides[at])

    codes = np.empty((orders + 1, size), np.int32)
    first_mood = len(weights) - _MOODS * _FEATURES_OF_A_MOOD
    _find_felt_ngrams(texts, negated, ngrams, first_mood // 2, codes[:orders])
    _find_moods(texts, spans, negated_spans, valences, first_mood, codes[orders])
    values, columns = np.empty(codes.size), np.empty(codes.size, np.int32)
    pointers = tally(codes, texts.offsets, stress, np.False_, values, columns)
    sums = weighted_sums(values, columns, pointers, weights)

    figures, scales = np.empty((count, KNOWS + 1)), np.empty((count, 2))
    shares = _list_shares(texts, spans, negated_spans, valences, stress, figures)
    for text in range(count):
        start, end = texts.offsets[text], texts.offsets[text + 1]
        brevity = _brevity(texts.moods, start, end)
        scales[text, LEAN] = brevity / math.sqrt(_USUAL_TOKENS + _PADDING)
        scales[text, STRENGTH] = scales[text, LEAN] * brevity * brevity
        for side in range(2):
            listed = figures[text, LISTED_LEAN + side] * lexicon_weights[side]
            figures[text, side] = sums[text, side] * scales[text, side] + listed + intercepts[side]

        knows = figures[text, LISTED_STRENGTH] > 0
        for at in range(start, end):
            knows |= (codes[0, at] >= 0) & (texts.roles[at] <= NEGATOR) | (codes[orders, at] >= 0)
        figures[text, KNOWS] = knows

    values, columns = values[: pointers[-1]], columns[: pointers[-1]]
    details = values, columns, pointers, scales, codes, negated, texts.moods
    return figures, (*details, spans, negated_spans, shares) if in_detail else None


@kernel()
def _find_felt_ngrams(
    texts: Read, negated: np.ndarray, ngrams: Trie, first_negated: int, codes: np.ndarray
) -> None:
    """Fill `codes` with each token's n-grams, but for those that the writer does not assert."""
    for at in range(len(negated)):
        is_cue = texts.uses[at] == CUE or (texts.uses[at] == BLAME and texts.moods[at] == DENIED)
        if is_cue or FELT < texts.moods[at] < DENIED:
            texts.word_ids[at] = -1
    find_ngrams(texts.word_ids, texts.offsets, ngrams, codes)

    for at in range(len(negated)):
        # An idiom has said that this word does not mean what it usually does.
        if texts.muted[at]:
            codes[0, at] = -1
        for order in range(len(codes) if negated[at] else 0):
            if codes[order, at] >= 0:
                codes[order, at] += first_negated


@kernel()
def _find_moods(
    texts: Read,
    spans: np.ndarray,
    negated: np.ndarray,
    valences: np.ndarray,
    first_mood: int,
    codes: np.ndarray,
) -> None:
    """Fill `codes` with the column among `MOOD_FEATURES` of each cue and each entry in a mood."""
    for at in range(len(codes)):
        codes[at] = -1
        if texts.uses[at] == CUE and texts.moods[at] != ASIDE:
            codes[at] = first_mood + _FEATURES_OF_A_MOOD * int(texts.moods[at])

    for span in range(len(spans)):
        at, valence = spans[span, 0], valences[spans[span, 2]]
        if valence and (texts.moods[at] != FELT or texts.uses[at] in (PRAISE, BLAME)):
            is_praise = (valence > 0) != negated[span]
            codes[at] = first_mood + _FEATURES_OF_A_MOOD * int(texts.moods[at]) + 1 + is_praise


@kernel()
def _list_shares(
    texts: Read,
    spans: np.ndarray,
    negated: np.ndarray,
    valences: np.ndarray,
    stress: np.ndarray,
    figures: np.ndarray,
) -> np.ndarray:
    """What each of the word list's entries adds. Their sums go into `figures`."""
    offsets, traits = texts.offsets, texts.traits
    shares, last = np.empty((len(spans), 2)), 0
    for text in range(len(figures)):
        first, mass = last, 0.0
        while last < len(spans) and spans[last, 0] < offsets[text + 1]:
            start, value = spans[last, 0], valences[spans[last, 2]]
            if negated[last]:
                value *= _NEGATED
            if start > offsets[text] and traits[start - 1] & INTENSIFIER:
                value *= _INTENSIFIED
            shares[last, LEAN] = as_felt(value, texts.moods[start]) * stress[start]
            mass += abs(shares[last, LEAN])
            last += 1

        brevity = _brevity(texts.moods, offsets[text], offsets[text + 1])
        lean = strength = 0.0
        for span in range(first, last):
            shares[span, LEAN] /= mass + _HALF_MASS
            shares[span, STRENGTH] = abs(shares[span, LEAN]) * brevity
            lean, strength = lean + shares[span, LEAN], strength + shares[span, STRENGTH]
        figures[text, LISTED_LEAN], figures[text, LISTED_STRENGTH] = lean, strength
    return shares


@kernel()
def _brevity(moods: np.ndarray, start: int, end: int) -> float:
    """The strength of a long text fades to a constant, where neutral means a mixed verdict."""
    tokens = 0
    for at in range(start, end):
        tokens += moods[at] != ASIDE
    return math.sqrt((_USUAL_TOKENS + _PADDING) / (tokens + _PADDING))


@cache
def ready_made() -> GeneralModel:
    """The English model that comes with the package, and so reads by the package's rules."""
    path = lexicons_folder() / ENGLISH / "general.model"
    model = read_object(path, scorer_only=True).resources_[GENERAL]
    model.language = english()
    return model
