"""Which language a corpus, or each of its texts, is in.

py3langid decides. It takes longer than scoring a text does, so texts whose words already show them
to be in the expected language are not put to it.
"""

import io
import lzma
import re
import threading
from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from polarity import languages
from polarity.languages import ENGLISH, Language
from polarity.text.corpus import Corpus, lowered
from polarity.text.language_signs import (
    DOUBTFUL,
    FAMILIAR_WORDS,
    PLAIN,
    has_common_words,
    judge_texts,
)
from polarity.utils.mending import MENDING_EDITION, mended

# Log-odds against the expected language, above which a text is plainly in another.
_PLAINLY = 13.0
# Made-up words and codes look a little like some language or other, so a whole corpus needs more
# to be taken for one that has no rules here.
_PLAINLY_WITHOUT_RULES = 40.0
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
    plain = judge_texts(sample, expected) == PLAIN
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
    verdicts = judge_texts(corpus, expected)
    if np.count_nonzero(verdicts) == len(verdicts):
        return {}

    identify = cache(lambda row: _identify(_prose(corpus, row), expected.code))
    doubtful = verdicts == DOUBTFUL
    # A few texts are identified sooner than their words are counted.
    if corpus.is_few and all(identify(row)[1] <= _PLAINLY for row in np.flatnonzero(doubtful)):
        return {}
    if not has_common_words(expected):
        # A sample of the doubtful texts shows which words the language has in this corpus.
        plain = verdicts == PLAIN
        for row in _spread(np.flatnonzero(doubtful)).tolist():
            plain[row] = identify(row)[0] == expected.code
        doubtful &= ~_has_familiar_words(lowered(corpus), plain)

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


def _has_familiar_words(words: Corpus, plain: np.ndarray) -> np.ndarray:
    """Whether most of a text's words are as common in the `plain` texts as in the rest."""
    spelled = words.flags(lambda word: word[0].isalpha())[words.ids]
    own = np.bincount(words.ids, plain[words.rows], len(words.words))
    familiar = (own > 0) & (2 * own * len(words) >= plain.sum() * np.bincount(words.ids))
    return words.totals(familiar[words.ids] & spelled) >= FAMILIAR_WORDS * words.totals(spelled)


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
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    # Its own loader would unpack 68 MB into the temporary folder.
    with np.load(io.BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes()))) as model:
        identifier = LanguageIdentifier(
            model["ptc"],
            model["pc"],
            model["classes"].tolist(),
            memoryview(model["nextmove"]),
            model["out_feat"].tolist(),
            tk_row=model["nextmove_row"].tolist(),
        )
    # Among all its languages, dialects and creoles would take short texts from their neighbours.
    identifier.set_languages([code for code in languages.CODES if code in identifier.labels])
    return identifier
