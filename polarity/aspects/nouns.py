"""Which tokens are nouns and which voice an opinion, with no model to download."""

from collections.abc import Iterable

import numpy as np

from polarity.languages import Language
from polarity.lexical import packaged
from polarity.text import tags
from polarity.text.corpus import Corpus
from polarity.text.rules.context import WORD
from polarity.text.rules.reading import word_roles

_NOUN_TAGS = (*tags.NOUNS, "NNP", "NNPS", "FW")
# A word is a noun in this corpus if this share of its uses stand where only a noun can.
_NOUN_SHARE = 0.25


def listed(words: Corpus, names: Iterable[str]) -> np.ndarray:
    """Mark the tokens that are among `names`."""
    return words.flags(set(names).__contains__)[words.ids]


def previous(words: Corpus, marks: np.ndarray) -> np.ndarray:
    """Mark the tokens that follow a marked token of the same text."""
    return np.append(False, marks[:-1] & (words.rows[1:] == words.rows[:-1]))[: len(marks)]


def following(words: Corpus, marks: np.ndarray) -> np.ndarray:
    """Mark the tokens that precede a marked token of the same text."""
    return np.append(marks[1:] & (words.rows[1:] == words.rows[:-1]), False)[: len(marks)]


def content_words(words: Corpus, language: Language) -> np.ndarray:
    stop = {*language["stopwords"], *language["contrast"]}
    spelled = words.flags(lambda word: len(word) > 1 and word[0].isalpha() and word not in stop)
    return spelled & (word_roles(words, language) == WORD)


def noun_tokens(words: Corpus, language: Language) -> np.ndarray:
    return words.derived(("nouns", language), lambda _: _nouns(words, language))


def opinion_tokens(words: Corpus, language: Language) -> np.ndarray:
    """Adjectives, and listed sentiment words. With no tagger: any content word but a noun."""
    if language.tagged:
        valence = words.lookup(packaged.afinn().entries, 0.0, np.float64)
        marks = ((valence != 0) | np.isin(tags.word_tags(words), tags.ADJECTIVES))[words.ids]
        return marks & content_words(words, language)[words.ids]
    return content_words(words, language)[words.ids] & ~noun_tokens(words, language)


def _nouns(words: Corpus, language: Language) -> np.ndarray:
    content = content_words(words, language)[words.ids]
    if language.tagged:
        return content & _by_tags(words, language)
    if language.capital_nouns and words.capitals is not None:
        return content & _usual(
            words, words.capitals & previous(words, words.flags(str.isalpha)[words.ids])
        )
    if language["determiners"]:
        return content & _by_articles(words, language)
    if language["noun-endings"]:
        return content & _by_endings(words, language)
    return content


def _by_articles(words: Corpus, language: Language) -> np.ndarray:
    after_article = previous(words, listed(words, language["determiners"]))
    # A few adjectives come before their noun, as in "un buen hotel".
    adjectives = listed(words, [*language["seeds"], *language["prenominal"]])
    return ~adjectives & _usual(words, after_article | previous(words, adjectives & after_article))


def _by_endings(words: Corpus, language: Language) -> np.ndarray:
    endings = language["noun-endings"]

    def is_noun(lemma: str) -> bool:
        known = (endings[lemma[at:]] for at in range(len(lemma)) if lemma[at:] in endings)
        return len(lemma) > 2 and not lemma.isascii() and next(known, "1") == "1"

    return np.fromiter((is_noun(lemma[-20:]) for lemma in language.lemmas(words.words)), bool)[
        words.ids
    ]


def _by_tags(words: Corpus, language: Language) -> np.ndarray:
    """Each word has one tag, so its place settles words such as "the wait" and "they taste"."""
    noun = tags.tagged(words, *_NOUN_TAGS) & ~words.flags(lambda word: "'" in word)[words.ids]
    verb = tags.tagged(words, "VB", "VBP", "VBZ", "VBG")
    adjective = tags.tagged(words, *tags.ADJECTIVES)
    determined = previous(words, listed(words, language["determiners"]))
    as_noun = verb & (determined | previous(words, adjective & determined))
    subject = listed(words, language["subjects"]) | tags.tagged(words, "MD")
    return (noun & ~previous(words, subject)) | as_noun


def _usual(words: Corpus, marks: np.ndarray) -> np.ndarray:
    """Mark all the uses of the words that are often marked."""
    marked = np.bincount(words.ids, marks, len(words.words))
    return (marked >= _NOUN_SHARE * np.bincount(words.ids, None, len(words.words)))[words.ids]
