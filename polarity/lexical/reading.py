"""Texts as a word list should see them: no names, and hashtags and compounds in their parts."""

from functools import cached_property, lru_cache

import numpy as np

from polarity.languages import Language
from polarity.lexical import hashtags
from polarity.lexical.idioms import AFFIRM, KEEP, MUTE, STOP, idioms_of
from polarity.text.corpus import Corpus, lowered
from polarity.text.negation import NEGATOR, PUNCTUATION, WORD, scopes, word_kinds
from polarity.utils.compiling import compiled

NAME = "<name>"
#: For `scopes`, where each token is given by its role.
ROLES = np.arange(4, dtype=np.uint8)

# A word's part in telling names: punctuation, a word that is never one, a word such as "very" after
# which a capital is emphasis, and any other.
_MARK, _FUNCTION, _LEADS_VERDICT, _CONTENT = range(4)


class Reading:
    """`words` are the tokens after these rules. Without `rules` they are only put in lower case."""

    def __init__(self, texts: Corpus, language: Language, rules: bool) -> None:
        self.language, self.rules = language, rules
        self.whole = _without_names(texts, language) if rules else lowered(texts)
        self.words = in_parts(self.whole, language) if rules else self.whole

    @classmethod
    def of(cls, texts: Corpus, language: Language, rules: bool = True) -> "Reading":
        rules = rules and language.edition > 1
        return texts.derived(("reading", language, rules), lambda _: cls(texts, language, rules))

    @cached_property
    def roles(self) -> tuple[np.ndarray, np.ndarray]:
        """Each token's part in negation, and whether an idiom makes it count for nothing."""
        words = self.words
        kinds = word_kinds(words, self.language)
        kinds[words.lookup({NAME: True}, False, bool)] = WORD
        actions = np.zeros(len(words.ids), np.uint8)
        if self.rules:
            actions = idioms_of(self.language).actions(words, kinds)
        return _after_idioms(words.ids, kinds, actions)

    def negated(self, reach: int) -> np.ndarray:
        """Whether each token is within this many words after a negator."""
        return scopes(self.roles[0], self.words.offsets, ROLES, reach)

    def origins(self, positions: np.ndarray) -> np.ndarray:
        """The token of the texts that each of these tokens of `words` came from."""
        if self.words is self.whole:
            return positions
        sizes = np.ones(len(self.whole.words), np.int64)
        for word, spelling in _spaced(self.whole.words, self.language).items():
            sizes[word] += spelling.count(" ")
        return np.searchsorted(sizes[self.whole.ids].cumsum(), positions, side="right")


def in_parts(words: Corpus, language: Language) -> Corpus:
    """Lower-case words, with each hashtag and compound as the words that it is made of."""
    return words.spell_out(_spaced(words.words, language))


def _spaced(words: list[str], language: Language) -> dict[int, str]:
    """By position, each word that may have parts, with spaces between them."""
    found = {at: w for at, w in enumerate(words) if ("#" in w or "-" in w) and len(w) > 1}
    tags = [at for at in found if words[at][0] == "#"]
    inner = [words[at][1:].replace("_", " ") for at in tags]
    for at, parts in zip(
        tags, hashtags.spaced(inner) if tags and language.tagged else inner, strict=True
    ):
        # Like a compound, a tag is a phrase by itself, so its negation ends with it.
        found[at] = " ".join(f"# {parts} #".split())
    for at in found:
        if words[at][0].isalpha() and "-" in words[at]:
            found[at] = " ".join(_compound(words[at], language["affixes"]))
    return found


def _compound(word: str, affixes: dict[str, str]) -> list[str]:
    first, *middle, last = word.split("-")
    if negator := affixes.get(f"{first}-"):
        return ["#", negator, *middle, last, "#"]
    if negator := affixes.get(f"-{last}"):
        return ["#", negator, first, *middle, "#"]
    return [first, *middle, last]


def _without_names(texts: Corpus, language: Language) -> Corpus:
    words = lowered(texts)
    if texts.capitals is None or language.capital_nouns:
        return words
    kinds = word_kinds(words, language)
    listed = dict.fromkeys(language["stopwords"], _FUNCTION)
    listed |= dict.fromkeys(language["copulas"] | language["intensifiers"], _LEADS_VERDICT)
    parts = words.lookup(listed, _CONTENT, np.int8)
    parts[(kinds == NEGATOR) & (parts == _CONTENT)] = _FUNCTION
    parts[kinds > NEGATOR] = _MARK
    shouted = texts.flags(str.isupper)
    names = _names(words.ids, words.offsets, parts, texts.capitals, texts.ids, shouted)
    names[_first_names(texts, words, language)] = True
    return words.replace(names, NAME) if names.any() else words


def _first_names(texts: Corpus, words: Corpus, language: Language) -> list[int]:
    """The tokens at which a word such as "Hope" is a name, where any other capital would not be."""
    assert texts.capitals is not None
    listed = words.lookup(_with_possessives(language), False, bool)[words.ids]
    found, after_names = [], language["after-names"]
    for at in np.flatnonzero(listed & texts.capitals).tolist():
        row, word = words.rows[at], texts.words[texts.ids[at]]
        before, after, next_but_one = (
            words.words[words.ids[near]] if near in range(*words.offsets[row : row + 2]) else ""
            for near in (at - 1, at + 1, at + 2)
        )
        # A capital marks a name such as "Mohammed", whose ending is no verb's.
        ends_as_verb = len(after) > 4 and f"*{after[-2:]}" in after_names
        follows = after in after_names or (ends_as_verb and not texts.capitals[at + 1])
        follows |= f"{after} {next_but_one}" in after_names
        if word.islower() and (follows or "'" in word or before in language["copulas"]):
            found.append(at)
    return found


@lru_cache(maxsize=32)
def _with_possessives(language: Language) -> dict[str, bool]:
    return {form: True for name in language["first-names"] for form in (name, f"{name}'s")}


@compiled()
def _names(
    ids: np.ndarray,
    offsets: np.ndarray,
    parts: np.ndarray,
    capitals: np.ndarray,
    cased_ids: np.ndarray,
    shouted: np.ndarray,
) -> np.ndarray:
    """Mark the words with a capital inside a clause, unless all have one, as in a title."""
    names = np.zeros(len(ids), np.bool_)
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        has_small = False
        for at in range(start, end + 1):
            part = parts[ids[at]] if at < end else _MARK
            if part == _MARK:
                if not has_small:
                    names[start:at] = False
                start, has_small = at + 1, False
            elif not capitals[at]:
                has_small |= part != _FUNCTION
            elif part == _CONTENT and at > start and not shouted[cased_ids[at]]:
                names[at] = parts[ids[at - 1]] != _LEADS_VERDICT
    return names


@compiled()
def _after_idioms(
    ids: np.ndarray, kinds: np.ndarray, actions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    roles, muted = np.empty(len(ids), np.uint8), np.zeros(len(ids), np.bool_)
    for at in range(len(ids)):
        roles[at] = kinds[ids[at]]
        if 0 < actions[at] < KEEP:
            muted[at] = actions[at] & MUTE
            if actions[at] & STOP:
                roles[at] = PUNCTUATION
            elif roles[at] == NEGATOR and actions[at] & (AFFIRM | MUTE):
                roles[at], muted[at] = WORD, True
    return roles, muted
