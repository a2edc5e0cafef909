"""New lexicon entries from a corpus. Each function lists the most confident words first."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from polarity.errors import PolarityError
from polarity.languages import Language
from polarity.lexical import conjunctions
from polarity.lexical.lexicon import Lexicon
from polarity.lexical.pmi import seed_hits
from polarity.text import detection
from polarity.text.corpus import Corpus, lowered
from polarity.text.ngrams import count_matrix
from polarity.text.rules.context import WORD
from polarity.text.rules.reading import negated_tokens, word_roles

SIZE, MIN_COUNT, WINDOW = 2000, 5, 10
#: Valences are on AFINN's scale, so that the lists can be merged.
SEED_VALENCE, _MEDIAN_VALENCE, _STRONGEST_VALENCE = 3.0, 1.5, 5.0

_NEGATION_REACH = 4
# Each word starts with this many sightings, divided between the sides as all sightings are.
_PRIOR_COUNT = 5
_SPELLED = re.compile(r"[^\W\d_]++(?:-[^\W\d_]++)*+")

Seeds = Mapping[str, float] | None


def default_seeds(language: Language) -> Lexicon:
    signs = language.seeds
    if not signs:
        raise PolarityError(f"there are no seed words for {language}; give some")
    return Lexicon(
        {w: sign * SEED_VALENCE for w, sign in signs.items()}, "seed words", language.code
    )


def by_pmi(
    texts: Iterable[str],
    seeds: Seeds = None,
    *,
    size: int = SIZE,
    min_count: int = MIN_COUNT,
    window: int = WINDOW,
    language: str = "auto",
) -> Lexicon:
    """Words within `window` tokens of one side's seeds more than the other's (Turney 2002)."""
    if window < 1:
        raise PolarityError("the window must be at least 1")
    source = _Source(texts, language, size, min_count)
    signs = source.seed_signs(seeds)
    plain = source.not_negated()
    near = dict(zip(source.words.words, signs.tolist(), strict=True))
    hits, _ = seed_hits(source.words.keep(plain), source.words.ids[plain], near, min(window, 10**6))
    hits = np.pad(hits, ((0, len(signs) - len(hits)), (0, 0)))
    return source.strongest(*_log_odds(hits), signs, "PMI with seed words")


def by_conjunctions(
    texts: Iterable[str],
    seeds: Seeds = None,
    *,
    size: int = SIZE,
    min_count: int = MIN_COUNT,
    language: str = "auto",
) -> Lexicon:
    """Adjectives that "and" and "but" link to the seeds, directly or through others."""
    source = _Source(texts, language, size, min_count)
    signs = source.seed_signs(seeds)
    scores = conjunctions.orientations(source.words, signs, source.language)
    return source.strongest(scores, scores, signs, "conjunctions")


def by_neighbours(
    texts: Iterable[str],
    vectors: Any,
    seeds: Seeds = None,
    *,
    size: int = SIZE,
    min_count: int = MIN_COUNT,
    language: str = "auto",
) -> Lexicon:
    """Words whose `WordVectors` lie nearer to one side's seeds than to the other's."""
    from sklearn.preprocessing import normalize

    source = _Source(texts, language, size, min_count)
    listed = source.seeds(seeds)
    # All vectors share a direction that tells frequency and not meaning.
    centred = normalize(vectors.unit - vectors.unit.mean(axis=0))
    poles = []
    for side, sign in (("negative", -1), ("positive", 1)):
        rows = [vectors.rows[w] for w, v in listed.items() if v * sign > 0 and w in vectors.rows]
        if not rows:
            raise PolarityError(f"no {side} seed word has a vector; give other seeds")
        poles.append(centred[rows].mean(axis=0))
    scores = np.append(centred @ (poles[1] - poles[0]), 0)[
        source.words.lookup(vectors.rows, -1, np.int64)
    ]
    # A rare word's vector is mostly noise.
    confidence = scores * np.log1p(source.counts)
    signs = source.words.lookup(listed, 0.0, np.float64)
    return source.strongest(scores, confidence, signs, "embedding neighbours")


def from_labels(
    texts: Iterable[str],
    labels: Iterable[Any],
    *,
    positive: Collection[Any] = ("positive",),
    negative: Collection[Any] = ("negative",),
    size: int = SIZE,
    min_count: int = MIN_COUNT,
    language: str = "auto",
) -> Lexicon:
    """Words found in more texts with a `positive` label than with a `negative` one, or fewer."""
    source = _Source(texts, language, size, min_count)
    labels, words = list(labels), source.words
    if len(labels) != len(words):
        raise PolarityError(f"got {len(words):,} texts but {len(labels):,} labels")
    sides = np.array([[label in negative, label in positive] for label in labels], np.float64)
    for name, wanted, rows in zip(
        ("negative", "positive"), (negative, positive), sides.T, strict=True
    ):
        if not rows.any():
            raise PolarityError(f"no text has a {name} label: looked for {list(wanted)!r:.60}")
    codes = np.where(source.not_negated(), words.ids, -1).astype(np.int32)
    present = count_matrix(codes[None], words.offsets, len(words.words))
    present.data[:] = 1
    return source.strongest(*_log_odds(present.T @ sides), np.zeros(len(words.words)), "labels")


def _log_odds(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From each word's negative and positive counts: smoothed log-odds, and their z-score."""
    shares = (counts.sum(axis=0) + 1) / (counts.sum() + 2)
    smoothed = counts + _PRIOR_COUNT * shares
    odds = np.diff(np.log(smoothed / shares))[:, 0] * counts.any(axis=1)
    return odds, odds / np.sqrt((1 / smoothed).sum(axis=1))


class _Source:
    """A corpus, and which of its words may become entries."""

    def __init__(self, texts: Iterable[str], language: str, size: int, min_count: int) -> None:
        if size < 1 or min_count < 1:
            raise PolarityError("the size and the minimum count must be at least 1")
        self.words, self.size, self.min_count = lowered(Corpus.of(texts)), size, min_count
        if not self.words.words:
            raise PolarityError("the texts have no words")
        self.language = detection.settled(language, self.words)
        self.counts = np.bincount(self.words.ids)

    def seeds(self, seeds: Seeds) -> dict[str, float]:
        """The seeds that are one token, spelled as the tokenizer spells them."""
        seeds = default_seeds(self.language) if seeds is None else seeds
        spelled = lowered(Corpus.of(list(seeds)))
        values = enumerate(seeds.values())
        return {spelled.tokens(row)[0]: value for row, value in values if spelled.lengths[row] == 1}

    def seed_signs(self, seeds: Seeds) -> np.ndarray:
        signs = np.sign(self.words.lookup(self.seeds(seeds), 0.0, np.float64))
        for side, sign in (("negative", -1), ("positive", 1)):
            if sign not in signs:
                raise PolarityError(f"no {side} seed word occurs in the texts; give other seeds")
        return signs

    def not_negated(self) -> np.ndarray:
        return ~negated_tokens(self.words, self.language, _NEGATION_REACH)

    def strongest(
        self, scores: np.ndarray, confidence: np.ndarray, seeds: np.ndarray, how: str
    ) -> Lexicon:
        words = self.words
        function_words = {
            *self.language["stopwords"],
            *self.language["contrast"],
        }
        eligible = words.flags(lambda w: w not in function_words and bool(_SPELLED.fullmatch(w)))
        eligible &= (word_roles(words, self.language) == WORD) & (seeds == 0)
        found = np.flatnonzero(eligible & (self.counts >= self.min_count) & (abs(scores) > 1e-9))
        if not len(found):
            raise PolarityError(
                f"{how} gave no word that occurs {self.min_count} times or more; "
                "give more text or a lower minimum count"
            )
        best = found[np.argsort(-np.abs(confidence[found]), kind="stable")[: self.size]]
        strengths = np.abs(scores[best]) * _MEDIAN_VALENCE / np.median(np.abs(scores[best]))
        values = np.sign(scores[best]) * strengths.clip(0.01, _STRONGEST_VALENCE)
        entries = {words.words[t]: round(v, 2) for t, v in zip(best, values.tolist(), strict=True)}
        return Lexicon(entries, f"a lexicon induced from {how}", self.language.code)
