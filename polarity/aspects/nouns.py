"""Which tokens are nouns and which voice an opinion, with no model to download."""

from collections.abc import Iterable

import numpy as np

from polarity.lexical import packaged
from polarity.text import languages, tags
from polarity.text.corpus import Corpus
from polarity.text.negation import WORD, word_kinds

_NOUN_TAGS = (*tags.NOUNS, "NNP", "NNPS", "FW")
_DETERMINERS = ("the", "a", "an", "their", "our", "my", "its", "your", "his")
# A word is a noun in this corpus if this share of its uses stand where only a noun can.
_NOUN_SHARE = 0.25
_RUSSIAN_OTHER_ENDINGS = ("ть", "ться", "ти", "чь", "ый", "ий", "ой", "но", "ко", "ро", "шо", "хо")
_RUSSIAN_NOUN_ENDINGS = ("ость", "сеть", "часть", "кровать", "память", "окно", "вино", "кино")


def listed(words: Corpus, names: Iterable[str]) -> np.ndarray:
    """Mark the tokens that are among `names`."""
    return words.flags(set(names).__contains__)[words.ids]


def previous(words: Corpus, marks: np.ndarray) -> np.ndarray:
    """Mark the tokens that follow a marked token of the same text."""
    return np.append(False, marks[:-1] & (words.rows[1:] == words.rows[:-1]))[: len(marks)]


def following(words: Corpus, marks: np.ndarray) -> np.ndarray:
    """Mark the tokens that precede a marked token of the same text."""
    return np.append(marks[1:] & (words.rows[1:] == words.rows[:-1]), False)[: len(marks)]


def content_words(words: Corpus, language: str) -> np.ndarray:
    stop = {*languages.word_list(language, "stopwords"), *languages.word_list(language, "contrast")}
    spelled = words.flags(lambda word: len(word) > 1 and word[0].isalpha() and word not in stop)
    return spelled & (word_kinds(words, language) == WORD)


def noun_tokens(words: Corpus, language: str) -> np.ndarray:
    return words.derived(("nouns", language), lambda _: _nouns(words, language))


def opinion_tokens(words: Corpus, language: str) -> np.ndarray:
    """Adjectives, and listed sentiment words. Outside English: any content word but a noun."""
    if language == "en":
        valence = words.lookup(packaged.afinn().entries, 0.0, np.float64)
        marks = ((valence != 0) | np.isin(tags.word_tags(words), tags.ADJECTIVES))[words.ids]
        return marks & content_words(words, language)[words.ids]
    return content_words(words, language)[words.ids] & ~noun_tokens(words, language)


def _nouns(words: Corpus, language: str) -> np.ndarray:
    content = content_words(words, language)[words.ids]
    if language == "en":
        return content & _english_nouns(words)
    if language == "es":
        after_article = previous(words, listed(words, languages.word_list("es", "determiners")))
        # A few adjectives come before their noun, as in "un buen hotel".
        seeds = listed(words, [*languages.seeds("es"), "gran", "buen", "buena", "mejor", "mal"])
        return (
            content & ~seeds & _usual(words, after_article | previous(words, seeds & after_article))
        )
    if language == "ru":
        lemmas = languages.lemmas(words.words, "ru")
        nouns = [
            len(lemma) > 2
            and not lemma.isascii()
            and (
                lemma.endswith(_RUSSIAN_NOUN_ENDINGS) or not lemma.endswith(_RUSSIAN_OTHER_ENDINGS)
            )
            for lemma in lemmas
        ]
        return content & np.array(nouns, bool)[words.ids]
    return content


def _english_nouns(words: Corpus) -> np.ndarray:
    """Each word has one tag, so its place settles words such as "the wait" and "they taste"."""
    noun = tags.tagged(words, *_NOUN_TAGS) & ~words.flags(lambda word: "'" in word)[words.ids]
    verb = tags.tagged(words, "VB", "VBP", "VBZ", "VBG")
    adjective = tags.tagged(words, *tags.ADJECTIVES)
    determined = previous(words, listed(words, _DETERMINERS))
    as_noun = verb & (determined | previous(words, adjective & determined))
    subject = listed(words, ("i", "we", "they", "you")) | tags.tagged(words, "MD")
    return (noun & ~previous(words, subject)) | as_noun


def _usual(words: Corpus, marks: np.ndarray) -> np.ndarray:
    """Mark all the uses of the words that are often marked."""
    marked = np.bincount(words.ids, marks, len(words.words))
    return (marked >= _NOUN_SHARE * np.bincount(words.ids, None, len(words.words)))[words.ids]
