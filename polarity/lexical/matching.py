"""Finding a word list's entries in text, in any of their inflections."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from statistics import fmean

import numpy as np

from polarity.languages import Language
from polarity.text import tags
from polarity.text.corpus import Corpus
from polarity.text.kernels.table import tokens_of
from polarity.text.kernels.trie import Trie, longest_matches, trie_of
from polarity.text.language_signs import DOUBTFUL, judge, word_signs
from polarity.text.rules.context import BLAME, ORDINARY, PRAISE, Read, counted_entries
from polarity.text.rules.idioms import Patterns
from polarity.text.rules.reading import Reader, read
from polarity.text.rules.scopes import as_felt
from polarity.text.rules.slips import speller
from polarity.text.rules.words import word_rules
from polarity.utils.compiling import kernel

MAX_PHRASE_TOKENS = 7

_LENGTHENED = re.compile(r"(\w)\1\1")

# The first two words of every trie stand for the praise and the blame of a phrase such as "9/10".
# Their valence is this many times the mean size of the list's own.
_OPINIONS, _OPINION_SIZE = {"<praise>": 1, "<blame>": -1}, 1.6

Phrase = tuple[str, ...]


class Matcher:
    """A word list as a trie, with the valence of each of its columns in `values`.

    With `inflections`, a word that is no entry stands for the entry that it is a form of. With
    `rules`, entries are cut into parts as hashtags and compounds in a text are.
    """

    def __init__(
        self,
        entries: Mapping[str, float],
        edition: int,
        language: Language | None = None,
        inflections: bool = False,
        rules: bool = False,
    ) -> None:
        self._language, self._rules = language, rules
        phrases = {entry: self._phrase(entry, edition) for entry in entries}
        phrases = {
            e: phrase for e, phrase in phrases.items() if 0 < len(phrase) <= MAX_PHRASE_TOKENS
        }
        words = dict.fromkeys(word for phrase in phrases.values() for word in phrase)
        # Before edition 2, a word of a phrase hid the entry that it is a form of.
        anchors = {p[0] for p in phrases.values() if len(p) == 1} if edition > 1 else set(words)

        self._listed_form: Callable[[str], str] = str
        if language is not None and inflections and language.stemmed:
            forms = _SpelledForms if language.tagged else _StemmedForms
            self._listed_form = forms(list(words), anchors, entries, language).listed_form
        self._meant = speller(language) if language is not None and rules else str
        self._word_ids = {word: word_id for word_id, word in enumerate(_OPINIONS)}
        for word in words:
            self._word_ids.setdefault(self._listed_form(word), len(self._word_ids))
        self.trie, self.values = self._trie(phrases, entries)

    def entry_id(self, word: str) -> int:
        """The id in the trie of a word in lower case, or -1."""
        word_id = self._word_ids.get(self._listed_form(word), -1)
        if word_id < 0 and (meant := self._meant(word)) != word:
            return self._word_ids.get(self._listed_form(meant), -1)
        return word_id

    def entry_ids(self, words: Corpus) -> np.ndarray:
        """The id of each token."""
        return np.fromiter(map(self.entry_id, words.words), np.int32, len(words.words))[words.ids]

    @cached_property
    def reader(self) -> Reader:
        """Its `WORD_ID` holds the signs of a word's language, for `summed_valences`."""
        assert self._language is not None
        signs, entry_id = word_signs(self._language.code), self.entry_id
        return Reader(self._language, self._rules, lambda word: (signs(word), entry_id(word)))

    def _phrase(self, entry: str, edition: int) -> Phrase:
        words = [token.lower() for token in tokens_of(entry, edition)]
        if self._language is None or not self._rules:
            return tuple(words)
        parts = word_rules(self._language).parts
        return tuple([part for word in words for part in parts(word) or [word]])

    def _trie(
        self, phrases: dict[str, Phrase], entries: Mapping[str, float]
    ) -> tuple[Trie, np.ndarray]:
        size = len(self._word_ids)
        children: dict[int, int] = {}
        sums: dict[int, float] = defaultdict(float)
        weights: dict[int, float] = defaultdict(float)
        for entry, phrase in phrases.items():
            node = self.entry_id(phrase[0])
            for word in phrase[1:]:
                node = children.setdefault(node << 32 | self.entry_id(word), size + len(children))
            # A lengthened entry such as "yeees" counts only where the plain word is not listed.
            weight = 1e-12 if _LENGTHENED.search(entry) else 1.0
            sums[node] += weight * entries[entry]
            weights[node] += weight

        usual = fmean([abs(value) for value in entries.values() if value] or [0])
        for word, sign in _OPINIONS.items():
            sums[self._word_ids[word]], weights[self._word_ids[word]] = (
                sign * _OPINION_SIZE * usual,
                1,
            )

        columns = np.full(size + len(children), -1, np.int32)
        columns[list(sums)] = np.arange(len(sums))
        values = np.divide(list(sums.values()), list(weights.values())).round(9)
        return trie_of(size, np.array(list(children), np.int64), columns), values


class _SpelledForms:
    """English stems join too much, such as "unit" and "united", so the forms are spelled out."""

    def __init__(
        self, words: list[str], anchors: set[str], entries: Mapping[str, float], language: Language
    ) -> None:
        self._forms: dict[str, str] = {}
        for group in (set(words) - anchors, anchors):
            ordered = sorted(sorted(group), key=len)
            self._forms |= {form: word for word in ordered for form in tags.regular_forms(word)}
            self._forms |= zip(ordered, ordered, strict=True)

    def listed_form(self, word: str) -> str:
        return self._forms.get(word, word)


class _StemmedForms:
    """A word stands for the shortest listed word that has its stem."""

    def __init__(
        self, words: list[str], anchors: set[str], entries: Mapping[str, float], language: Language
    ) -> None:
        words = sorted(words, key=lambda word: (word not in entries, len(word), word), reverse=True)
        self._forms = dict(zip(language.stems(words), words, strict=True))
        self._exact = anchors | (language["stopwords"].keys() if language.edition > 1 else set())
        self._stem, self._suffixes = language.stemmer(), language["suffixes"]
        self._endings = tuple(self._suffixes)
        self._ending = re.compile(rf"(?<=\w\w)(?:{'|'.join(map(re.escape, self._endings))})$")

    def listed_form(self, word: str) -> str:
        if word in self._exact:
            return word
        plain = word
        # A stemmer leaves on some endings, such as that of "buenísimo".
        if word.endswith(self._endings):
            plain = self._ending.sub(lambda ending: self._suffixes[ending[0]], word)
        return self._forms.get(self._stem(plain), word)


@kernel()
def find_entries(
    texts: Read, trie: Trie, heeds_negators: bool, reach: int
) -> tuple[np.ndarray, np.ndarray]:
    """The start, end and column of each entry that counts, and whether it is negated.

    It overwrites the `entry_ids` of the words that belong to a cue.
    """
    for at in range(len(texts.uses)):
        use = texts.uses[at]
        if use != ORDINARY:
            texts.entry_ids[at] = int(use) - PRAISE if use in (PRAISE, BLAME) else -1
    spans = longest_matches(texts.entry_ids, texts.offsets, trie)
    return counted_entries(spans, texts, heeds_negators, reach)


@kernel()
def summed_valences(
    ids: np.ndarray,
    offsets: np.ndarray,
    rows: np.ndarray,
    patterns: Patterns,
    trie: Trie,
    values: np.ndarray,
    heeds_negators: bool,
    reach: int,
    negation: float,
) -> np.ndarray:
    """Each text's summed valence and absolute valence, and whether its language is in doubt."""
    texts = read(ids, offsets, rows, patterns)
    spans, negated = find_entries(texts, trie, heeds_negators, reach)
    verdicts = judge(texts.word_ids, texts.offsets)

    sums, span = np.empty((len(offsets) - 1, 3)), 0
    for text in range(len(sums)):
        total = mass = 0.0
        while span < len(spans) and spans[span, 0] < texts.offsets[text + 1]:
            value = values[spans[span, 2]] * (negation if negated[span] else 1.0)
            value = as_felt(value, texts.moods[spans[span, 0]])
            total, mass, span = total + value, mass + abs(value), span + 1
        sums[text, 0], sums[text, 1] = total, mass
        sums[text, 2] = verdicts[text] == DOUBTFUL
    return sums
