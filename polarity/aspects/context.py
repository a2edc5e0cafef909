"""The features of a mention: the words of its sentence, weighted by their distance from it."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from polarity import languages
from polarity.aspects.clauses import contrasts
from polarity.aspects.nouns import listed
from polarity.languages import Language
from polarity.learners.counts import scaled
from polarity.lexical.lexicon import Lexicon
from polarity.storable import Storable
from polarity.text import tags
from polarity.text.corpus import Corpus
from polarity.text.ngrams import NgramIndex
from polarity.text.rules.reading import Reading
from polarity.text.view import stemmed

# In steps: a word is one, and weight falls by a factor of e over `_REACH` of them.
_REACH, _COMMA_STEPS, _CONTRAST_STEPS = 8, 1, 8
_NEGATION_REACH = 4
_LETTER_GRAM = 4


def letter_grams(word: str, sizes: Sequence[int] = (_LETTER_GRAM,)) -> list[str]:
    padded = f"<{word}>"
    return [padded[at : at + n] for n in sizes for at in range(max(len(padded) - n + 1, 1))]


class MentionContext(Storable):
    """`lexicons` add the valence near the mention, which few labels cannot teach word by word."""

    def __init__(self, language: Language, lexicons: list[Lexicon]) -> None:
        self.language, self.lexicons = language, lexicons
        self.indexes: dict[str, NgramIndex] = {}

    def migrate_from(self, format: int) -> None:
        if format <= 2:
            self.language = languages.of_format_2(self.language)

    def features(self, sentences: Corpus, starts: np.ndarray, ends: np.ndarray) -> csr_array:
        """A row for each mention, given by its token positions in lower-case `sentences`.

        The first call fixes the columns.
        """
        rows = sentences.rows[starts]
        words = sentences.take(rows)
        first = words.offsets[:-1] + starts - sentences.offsets[rows]
        last = first + ends - starts - 1

        def offsets(place: np.ndarray) -> np.ndarray:
            return place - place.clip(place[first][words.rows], place[last][words.rows])

        steps = 1 + _COMMA_STEPS * listed(words, [*",;:()-", "--", "..."])
        steps += _CONTRAST_STEPS * listed(words, contrasts(self.language))
        offset = offsets(np.arange(len(steps)))
        near, inside = np.exp(-np.abs(offsets(np.cumsum(steps))) / _REACH), offset == 0
        stems = stemmed(self.language, negation=True)(words)
        grams = np.array([len(letter_grams(word)) for word in words.words])[words.ids]
        beside = (offset >= -2) & (offset <= 4)
        blocks = [
            *self._bags(
                "stems", stems, 2, (near * ~inside, 1), (np.ones(len(near)), 1), (inside, 0.7)
            ),
            *self._bags("letters", words.rewrite(letter_grams), 1, (near.repeat(grams), 1)),
            *self._bags("shapes", self._shapes(words, inside), 3, (beside, 0.6)),
            *(self._valences(lexicon, words, near, inside) * 0.5 for lexicon in self.lexicons),
        ]
        return hstack(blocks, format="csr")

    def _bags(
        self, name: str, words: Corpus, order: int, *weightings: tuple[np.ndarray, float]
    ) -> list[csr_array]:
        """N-grams under each weighting of the tokens, scaled to that weighting's length."""
        if name not in self.indexes:
            self.indexes[name], _ = NgramIndex.build(words, order)
        index = self.indexes[name]
        codes = index.codes(words)
        bags = []
        for weights, length in weightings:
            bag = index.counts(words, np.where(weights > 0, codes, -1), weights * 1.0, add=False)
            bags.append(scaled(bag, norm=1) * length)
        return bags

    def _shapes(self, words: Corpus, inside: np.ndarray) -> Corpus:
        """Each word as its sign or its tag, so that "was <good>" is learnt once for all praise."""
        kinds = tags.word_tags(words).tolist() if self.language.tagged else words.words
        signs = np.sign(words.lookup(self.lexicons[0] if self.lexicons else {}, 0, np.float64))
        names = [f"<{s:+.0f}>" if s else kind for s, kind in zip(signs, kinds, strict=True)]
        shapes = words.rename(names)
        return shapes.replace(inside, "<aspect>")

    def _valences(
        self, lexicon: Lexicon, words: Corpus, near: np.ndarray, inside: np.ndarray
    ) -> csr_array:
        reading = Reading.of(words, self.language)
        entries = lexicon.valences(reading, reach=_NEGATION_REACH)
        at, negated = reading.read.origins[entries.starts], entries.negated
        values = entries.values / np.abs(list(lexicon.values())).mean() * ~inside[at]
        parts = [
            (sign * values).clip(0) * (negated == state) * weight
            for weight in (near[at], 0.3)
            for state in (False, True)
            for sign in (1, -1)
        ]
        sums = [np.bincount(words.rows[at], part, len(words)) for part in parts]
        return csr_array(np.sqrt(np.column_stack(sums)))
