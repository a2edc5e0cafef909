"""Leaving a user's own words out of texts."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from polarity.errors import PolarityError
from polarity.text.corpus import Corpus
from polarity.utils.mending import mended

#: Words and phrases, as a list or joined by "+".
Ignored = str | list | tuple | None

_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"


def without(corpus: Corpus, ignored: Ignored) -> Corpus:
    """The texts without these words, in any letter case, and also as hashtags or possessives."""
    if not ignored:
        return corpus
    remove = _remover(listed(ignored))

    def strip(texts: Corpus) -> Corpus:
        stripped = list(texts)
        for row, text in enumerate(mended(texts, texts.edition)):
            if (rest := remove(text)) != text:
                stripped[row] = rest
        return texts if stripped == list(texts) else Corpus.of(stripped, texts.edition)

    return corpus.derived(remove, strip)


def listed(ignored: Ignored) -> tuple[str, ...]:
    words = ignored.split("+") if isinstance(ignored, str) else ignored or ()
    if not all(isinstance(word, str) and word.strip("#@ ") for word in words):
        raise PolarityError(f"the words to ignore must be text, and none blank: {ignored!r:.60}")
    return tuple(words)


@lru_cache(maxsize=8)
def _remover(phrases: tuple[str, ...]) -> Callable[[str], str]:
    spelled = (
        r"[\s_-]*".join(map(re.escape, phrase.lstrip("#@ ").split())).replace("'", "['’]")
        for phrase in sorted(phrases, key=len, reverse=True)
    )
    letter = rf"[^\W{_UNSPACED}]"
    pattern = rf"[#@]?(?<!{letter})(?:{'|'.join(spelled)})(?:['’]s)?(?!{letter})"
    return partial(re.compile(pattern, re.IGNORECASE).sub, " ")
