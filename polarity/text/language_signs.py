"""Whether a text's own words show it to be in the expected language, with no identifier."""

from collections.abc import Callable
from functools import cache
from struct import Struct

import numpy as np

from polarity import languages
from polarity.languages import Language, read_list
from polarity.text.corpus import Corpus
from polarity.text.kernels.table import TokenTable
from polarity.text.rules.words import NAME
from polarity.utils.compiling import kernel

#: The verdicts on a text. One that is too short could be in any language.
DOUBTFUL, PLAIN, TOO_SHORT = range(3)
#: A text is plain if this share of its words are common in the language.
FAMILIAR_WORDS = 0.7

# Or if this share are function words of that language alone.
_FUNCTION_WORDS = 0.2
_FEWEST_WORDS = 3
# A word's signs, as bits: it is spelled in letters, in a script other than Latin; it is common in
# the language; it is a function word of that language alone, or of others alone.
_SPELLED, _SCRIPTED, _COMMON, _OWN, _FOREIGN = 1, 2, 4, 8, 16
_ROW = Struct("i")


def judge_texts(corpus: Corpus, expected: Language) -> np.ndarray:
    return _table(expected.code, corpus.edition).tokens(corpus).map(_judge_rows)


def has_common_words(language: Language) -> bool:
    return bool(read_list(language.code, "common-words"))


@cache
def word_signs(code: str) -> Callable[[str], int]:
    """Gives the signs of a word in lower case."""
    own = languages.get(code)["stopwords"] | languages.get(code)["negators"]
    others: set[str] = set()
    for other in set(languages.CODES) - {code}:
        others |= read_list(other, "stopwords").keys()

    listed = dict.fromkeys(read_list(code, "common-words"), _COMMON)
    listed |= {word: listed.get(word, 0) | _OWN for word in own.keys() - others}
    listed |= {word: listed.get(word, 0) | _FOREIGN for word in others - own.keys()}
    listed[NAME] = _SPELLED

    def signs(word: str) -> int:
        if not word[0].isalpha():
            return listed.get(word, 0)
        return listed.get(word, 0) | (_SPELLED | _SCRIPTED if word[0] > "\u024f" else _SPELLED)

    return signs


@cache
def _table(code: str, edition: int) -> TokenTable:
    signs = word_signs(code)
    return TokenTable(lambda token: _ROW.pack(signs(token.lower())), 1, edition)


@kernel()
def _judge_rows(ids: np.ndarray, offsets: np.ndarray, rows: np.ndarray) -> np.ndarray:
    signs = np.empty(offsets[-1], np.int32)
    for at in range(len(signs)):
        signs[at] = rows[ids[at]]
    return judge(signs, offsets)


@kernel()
def judge(signs: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The verdict on each text, from the signs of its tokens."""
    verdicts = np.empty(len(offsets) - 1, np.int8)
    for text in range(len(verdicts)):
        lead = spelled = scripted = common = 0
        for at in range(offsets[text], offsets[text + 1]):
            word = int(signs[at])
            lead += (word & _OWN != 0) - (word & _FOREIGN != 0)
            spelled += word & _SPELLED != 0
            scripted += word & _SCRIPTED != 0
            common += word & _COMMON != 0

        has_function_words = lead >= 2 and lead >= _FUNCTION_WORDS * spelled
        if has_function_words or (common > 0 and common >= FAMILIAR_WORDS * spelled):
            verdicts[text] = PLAIN
        # Two words say enough where their script is another.
        elif spelled >= _FEWEST_WORDS or 2 * scripted > spelled:
            verdicts[text] = DOUBTFUL
        else:
            verdicts[text] = TOO_SHORT
    return verdicts
