"""Which language a corpus, or each of its texts, is in.

py3langid decides. It takes longer than scoring a text does, so texts whose words already show them
to be in the expected language are not put to it.
"""

import re
import threading
from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from polarity import languages
from polarity.languages import ENGLISH, Language
from polarity.text.corpus import Corpus, lowered
from polarity.utils.mending import MENDING_EDITION, mended

# Log-odds against the expected language, above which a text is plainly in another.
_PLAINLY = 13.0
# Made-up words and codes look a little like some language or other, so a whole corpus needs more
# to be taken for one that has no rules here.
_PLAINLY_WITHOUT_RULES = 40.0
_FEWEST_WORDS = 3
# Shares of a text's words: function words of that language alone, or words of other such texts.
_FUNCTION_WORDS, _FAMILIAR_WORDS = 0.2, 0.7
_SAMPLE_ROWS, _SHARE_ROWS, _SAMPLE_CHARACTERS = 200, 5000, 200
_NOT_LANGUAGE = re.compile(r"https?:\S+|www\.\S+|@\w+|<[^<>]*>|&\w+;|\b\w*\d\w*|#")
_loading = threading.Lock()


def settled(code: str, corpus: Corpus, otherwise: str = ENGLISH) -> Language:
    """The language that was asked for, or the detected one for "auto"."""
    return detect(corpus, otherwise) if code == "auto" else languages.get(code)


def detect(corpus: Corpus, otherwise: str = ENGLISH) -> Language:
    """The language of most of the texts, or `otherwise` if nothing shows it."""
    expected = languages.get(otherwise)
    sample = corpus.take(_spread(np.arange(len(corpus))))
    plain = _by_function_words(sample, expected)
    if 2 * plain.sum() >= len(sample):
        return expected
    texts = [_prose(sample, row) for row in np.flatnonzero(~plain).tolist()]
    guesses = [_identify(text, otherwise)[0] for text in texts]
    votes = Counter({otherwise: int(plain.sum())}) + Counter(guesses)
    found = languages.get(votes.most_common(1)[0][0])
    # One short text proves little, and so the texts of the winning language are judged as one.
    agreeing = " ".join(
        text for text, code in zip(texts, guesses, strict=True) if code == found.code
    )
    code, odds = _identify(" ".join(dict.fromkeys(agreeing.split())), otherwise)
    found = languages.get(code)
    return found if odds > (_PLAINLY if found.lists else _PLAINLY_WITHOUT_RULES) else expected


def foreign_rows(corpus: Corpus, expected: Language) -> dict[Language, np.ndarray]:
    """The texts that are plainly in another language, by language, commonest first."""
    if expected.edition < MENDING_EDITION:
        # A model that was saved before texts were mended leaves the same rows blank as it did.
        corpus = Corpus.of(corpus, MENDING_EDITION - 1)
    words = lowered(corpus)
    spelled = words.flags(lambda word: word[0].isalpha())[words.ids]
    sizes = words.totals(spelled)
    # Two words say enough where their script is another.
    scripted = words.totals(
        words.flags(lambda word: word[0].isalpha() and word[0] > "\u024f")[words.ids]
    )
    plain = _by_function_words(corpus, expected)
    doubtful = ~plain & ((sizes >= _FEWEST_WORDS) | (2 * scripted > sizes))
    identify = cache(lambda row: _identify(_prose(corpus, row), expected.code))
    # A sample of the doubtful texts shows which words the expected language has in this corpus.
    for row in _spread(np.flatnonzero(doubtful)).tolist():
        plain[row] = identify(row)[0] == expected.code
    own = np.bincount(words.ids, plain[words.rows], len(words.words))
    familiar = (own > 0) & (2 * own * len(corpus) >= plain.sum() * np.bincount(words.ids))
    doubtful &= words.totals(familiar[words.ids] & spelled) < _FAMILIAR_WORDS * sizes
    found: dict[str, list[int]] = {}
    for row in np.flatnonzero(doubtful).tolist():
        code, odds = identify(row)
        if odds > _PLAINLY:
            found.setdefault(code, []).append(row)
    ranked = sorted(found, key=lambda code: -len(found[code]))
    return {languages.get(code): np.array(found[code]) for code in ranked}


def foreign_shares(corpus: Corpus, expected: Language) -> dict[Language, float]:
    """The share of the texts in each other language, judged on a sample of a large corpus."""
    sample = corpus.take(_spread(np.arange(len(corpus)), _SHARE_ROWS))
    return {
        found: len(rows) / len(sample) for found, rows in foreign_rows(sample, expected).items()
    }


def load_early() -> None:
    """Start to load the identifier, which takes half a second, beside other work."""
    threading.Thread(target=_identifier, daemon=True).start()


def _spread(rows: np.ndarray, most: int = _SAMPLE_ROWS) -> np.ndarray:
    return rows[:: max(-(-len(rows) // most), 1)]


def _by_function_words(corpus: Corpus, language: Language) -> np.ndarray:
    words = lowered(corpus)
    kinds = words.lookup(_function_words(language.code), 0, np.int8)[words.ids]
    spelled = words.totals(words.flags(lambda word: word[0].isalpha())[words.ids])
    lead = words.totals(kinds)
    return (lead >= 2) & (lead >= _FUNCTION_WORDS * spelled)


@cache
def _function_words(code: str) -> dict[str, int]:
    """1 for the function words of this language alone, and -1 for those that it lacks."""
    own = languages.get(code)["stopwords"] | languages.get(code)["negators"]
    others = {w for c in languages.CODES if c != code for w in languages.get(c)["stopwords"]}
    return dict.fromkeys(own.keys() - others, 1) | dict.fromkeys(others - own.keys(), -1)


def _prose(corpus: Corpus, row: int) -> str:
    [text] = mended([corpus[row]], corpus.edition)
    words = _NOT_LANGUAGE.sub(" ", text[: 2 * _SAMPLE_CHARACTERS]).lower().split()
    return " ".join(words)[:_SAMPLE_CHARACTERS]


def _identify(text: str, expected: str) -> tuple[str, float]:
    """The likeliest language, and its log-odds against the expected one."""
    if not any(map(str.isalpha, text)):
        return expected, 0.0
    ranked = _identifier().rank(text)
    scores = dict(ranked)
    odds = ranked[0][1] - scores.get(expected, scores[ENGLISH])
    return (ranked[0][0], odds) if odds > 0 else (expected, 0.0)


def _identifier() -> Any:
    with _loading:
        return _loaded()


@cache
def _loaded() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Among all its languages, dialects and creoles would take short texts from their neighbours.
    identifier.set_languages([code for code in languages.CODES if code in identifier.labels])
    return identifier
