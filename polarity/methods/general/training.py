"""Training a `general` model on a mix of labelled corpora."""

from collections.abc import Sequence
from itertools import chain, compress

import numpy as np
from scipy.sparse import bmat, csr_array, diags_array, eye_array, hstack

from polarity.data.dataset import Dataset
from polarity.errors import PolarityError
from polarity.labels import polarities, positions
from polarity.languages import Language, read_list
from polarity.learners import three_way
from polarity.learners.three_way import Targets
from polarity.lexical.lexicon import Lexicon
from polarity.methods.general.model import MOOD_FEATURES, NEVER_NEUTRAL, GeneralModel, Signals
from polarity.resources import word_lists
from polarity.text import overlap
from polarity.text.corpus import Corpus, lowered
from polarity.text.encoding import number
from polarity.text.ngrams import NgramIndex
from polarity.text.rules.reading import Reading
from polarity.text.rules.words import NAME

_MOST_NGRAMS = 100_000
# Each further word of the longest entry costs another pass over every text.
_LONGEST_PHRASE = 4
# A word that has a capital inside a clause this often is a name wherever it stands.
_NAME_SHARE = 0.3
# The n-grams learn what the word list leaves over, when its lean and strength have these weights.
_LEXICON_PRIOR = np.array([0.8, 2.0])
# A negated n-gram starts from these multiples of its plain lean and strength.
_NEGATED_SHARES = (-0.4, 1.0)
_INERTIA = (1.0, 300.0)
_PASSES, _VISITS, _FOLDS = 3, 20_000, 5


def train(texts: Corpus, corpora: Sequence[Dataset], language: Language, seed: int) -> GeneralModel:
    """Learn from the texts of these corpora, whose labels must be degrees of polarity.

    Each corpus gets biases of its own, which are then dropped. How far to trust the n-grams and the
    word list is fitted on corpora that the n-grams have not seen.
    """
    rows = np.unique(overlap.copy_groups(texts))
    sources = np.repeat(np.arange(len(corpora)), list(map(len, corpora)))[rows]
    texts, signs = texts.take(rows), np.concatenate(list(map(_signs, corpora)))[rows]
    model = _untrained(texts, language)
    signals, random = model.signals(texts), np.random.default_rng(seed)
    learner = _NgramLearner(signals, sources, _targets(signs, sources, 0.5), random)
    unseen, parts = np.empty((len(texts), 2)), _parts(signs, sources, random)
    for part in np.unique(parts):
        held = parts == part
        unseen[held] = signals.ngrams[held] @ learner.fit(~held) * signals.scales[held]
    trust, model.lexicon_weights, model.intercepts = _calibrated(
        unseen, signals.listed, _targets(signs, sources, 0), random
    )
    model.weights = (learner.fit(np.ones(len(texts), bool)) * trust).astype(np.float32)
    model.sketch = overlap.sketch(texts)
    model.sources = [data.name for data in corpora]
    names = ", ".join(model.sources)
    model.origin = f"the general model, from {len(texts):,} labelled texts of {names}"
    return model


def _signs(data: Dataset) -> np.ndarray:
    places = polarities(data.classes)
    if places is None or min(places) >= 0 or max(places) <= 0:
        names = ", ".join(map(str, data.classes[:4]))
        raise PolarityError(f"{data.name} needs negative and positive labels, and has {names}")
    return np.sign(places).astype(np.int64)[positions(data.labels.tolist(), data.classes)]


def _targets(signs: np.ndarray, sources: np.ndarray, power: float) -> Targets:
    """A corpus weighs its size to this power, shared equally among its classes."""
    sizes = np.zeros((sources.max() + 1, 3))
    np.add.at(sizes, (sources, signs + 1), 1)
    per_class = sizes.sum(axis=1)[sources] ** power / np.count_nonzero(sizes, axis=1)[sources]
    costs = per_class / sizes[sources, signs + 1]
    return Targets(signs, costs / costs.mean(), sizes[sources, 1] > 0)


def _parts(signs: np.ndarray, sources: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """What to leave out in turn: whole corpora, if the rest can still teach every class."""
    if len(np.unique(sources)) > 2 and len(np.unique(sources[signs == 0])) != 1:
        return sources
    return random.permutation(len(signs)) % _FOLDS


def _untrained(texts: Corpus, language: Language) -> GeneralModel:
    """The commonest n-grams and the language's word lists, less all that say who someone is."""
    reading = Reading.of(texts, language)
    words, named = lowered(texts), reading.is_name
    identities = {*read_list(language.code, "identities"), NAME}
    banned = _mostly(_stemmed(words, language), named) | set(language.stems(sorted(identities)))
    index, codes = NgramIndex.build(
        _stemmed(reading.words, language), 1 + language.word_length, min_texts=2
    )
    counts = np.bincount(codes[codes >= 0], minlength=len(index))
    counts[index.word_sums(np.array([word in banned for word in index.words], float)) > 0] = 0
    commonest = np.argsort(-counts, kind="stable")[: min(_MOST_NGRAMS, np.count_nonzero(counts))]
    listed = word_lists.broad(language)
    silenced = dict.fromkeys(sorted(identities | _mostly(words, named) & set(listed)), 0.0)
    lengths = Reading.of(Corpus.of(list(map(str.lower, listed))), language).words.lengths
    short = dict(compress(listed.items(), lengths <= _LONGEST_PHRASE))
    lexicon = Lexicon(short | silenced, listed.origin, language.code)
    return GeneralModel(language, _alphabetical(index, commonest), lexicon)


def _stemmed(words: Corpus, language: Language) -> Corpus:
    return words.rename(language.stems(words.words))


def _mostly(words: Corpus, marked: np.ndarray) -> set[str]:
    shares = np.bincount(words.ids, marked) / np.bincount(words.ids)
    return {words.words[word] for word in np.flatnonzero(shares >= _NAME_SHARE)}


def _alphabetical(index: NgramIndex, columns: np.ndarray) -> NgramIndex:
    """An index of these n-grams, in an order that spells out no training text."""
    names = sorted(index.names(columns))
    phrases = [name.split(" ") for name in names]
    ids, words = number(chain.from_iterable(phrases))
    offsets = np.cumsum([0, *map(len, phrases)])
    return NgramIndex.build(Corpus(names, ids, offsets, words), len(index.pairs) + 1)[0]


class _NgramLearner:
    def __init__(
        self, signals: Signals, sources: np.ndarray, targets: Targets, random: np.random.Generator
    ) -> None:
        self.targets, self.random = targets, random
        self.offsets = signals.listed * _LEXICON_PRIOR
        moods = eye_array(len(MOOD_FEATURES))
        same = eye_array((signals.ngrams.shape[1] - len(MOOD_FEATURES)) // 2)
        self.ties = [
            bmat([[same, None, None], [share * same, same, None], [None, None, moods]], "csr")
            for share in _NEGATED_SHARES
        ]
        biases = eye_array(sources.max() + 1, format="csr")[sources]
        self.lean, self.strength = (
            csr_array(hstack([diags_array(scale) @ signals.ngrams @ tie, biases], "csr"))
            for scale, tie in zip(signals.scales.T, self.ties, strict=True)
        )

    def fit(self, chosen: np.ndarray) -> np.ndarray:
        visits = _visits(np.flatnonzero(chosen), self.random)
        found = three_way.fit(
            (self.lean, self.strength), self.offsets, self.targets, visits, _INERTIA
        )
        return np.column_stack(
            [tie @ w[: tie.shape[1]] for tie, w in zip(self.ties, found, strict=True)]
        )


def _calibrated(
    ngrams: np.ndarray, listed: np.ndarray, targets: Targets, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The weights of the n-grams, of the word list and of a constant, for the lean and strength."""
    # The lean has no constant, so that a text with no evidence leans neither way.
    lean, strength = (
        csr_array(np.column_stack([ngrams[:, at], listed[:, at], np.full(len(ngrams), constant)]))
        for at, constant in enumerate([0.0, 1.0])
    )
    visits = np.concatenate([_visits(np.arange(len(ngrams)), random) for _ in range(_FOLDS)])
    found = np.column_stack(three_way.fit((lean, strength), np.zeros_like(ngrams), targets, visits))
    if not targets.three_way.any():
        found[2, 1] = NEVER_NEUTRAL
    # Few held-out rows can suggest that praise is blame.
    return found[0].clip(0), found[1].clip(0), found[2]


def _visits(rows: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Shuffled passes over the rows: more of them where there are few."""
    passes = max(_PASSES, min(_VISITS // max(len(rows), 1), 10))
    return np.concatenate([random.permutation(rows) for _ in range(passes)])
