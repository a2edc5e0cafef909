"""English grammar: one Penn tag per word, from Brill's lexicon, and the regular endings."""

from functools import cache

import numpy as np

from polarity.text.corpus import Corpus
from polarity.utils.files import package_file

ADJECTIVES = ("JJ", "JJR", "JJS")
ADVERBS = ("RB", "RBR", "RBS")
NOUNS = ("NN", "NNS")

_ADJECTIVE_ENDINGS = ("ous", "ful", "less", "ive", "able", "ible", "ish", "ic", "al", "esque")
_BY_ENDING = (("ly", "RB"), (_ADJECTIVE_ENDINGS, "JJ"), ("ing", "VBG"), ("ed", "VBN"), ("s", "NNS"))


@cache
def brill_lexicon() -> dict[str, str]:
    # Reading the file skips textblob's import, which loads all of NLTK.
    listing = package_file("textblob", "en", "en-lexicon.txt").read_text(encoding="utf-8")
    rows = (line.split() for line in listing.splitlines() if not line.startswith(";;;"))
    return {row[0]: row[1] for row in rows if len(row) > 1}


def tag(word: str) -> str:
    """A lower-case word's commonest tag, or a guess from its form."""
    known = brill_lexicon().get(word) or brill_lexicon().get(word.capitalize())
    if known:
        return known
    if not word[0].isalpha():
        return "CD" if word[0].isdigit() else "SYM"
    if "-" in word:
        return "JJ"
    return next((guess for ending, guess in _BY_ENDING if word.endswith(ending)), "NN")


def regular_forms(word: str) -> list[str]:
    """The forms in -s, -ed, -ing, -est and -ly. Short words give too many false ones."""
    if len(word) < 4 or not word.isalpha():
        return []
    turned = word[:-1] + "i" if word[-1] == "y" and word[-2] not in "aeiou" else word
    plural = turned + ("es" if turned != word or word.endswith(("s", "x", "sh", "ch")) else "s")
    adverb = word[:-1] + "y" if word.endswith("le") else turned + "ly"
    base = turned.removesuffix("e")
    return [plural, base + "ed", word.removesuffix("e") + "ing", base + "est", adverb]


def word_tags(corpus: Corpus) -> np.ndarray:
    """The tag of each word of a lower-case corpus."""
    return corpus.derived("tags", lambda c: np.array(list(map(tag, c.words)), "U5"))


def tagged(corpus: Corpus, *tags: str) -> np.ndarray:
    """Mark the tokens that have one of `tags`."""
    return np.isin(word_tags(corpus), tags)[corpus.ids]
