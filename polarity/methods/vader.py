"""VADER (Hutto and Gilbert 2014), scored by its authors' own rules."""

from bisect import bisect
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from polarity.guard import Guard
from polarity.methods.valence import ValenceMethod
from polarity.parameters import Share, parameters
from polarity.text.corpus import Corpus

# No rule looks further from a word than this.
_BEHIND, _AHEAD = 3, 2


@parameters
class Vader(ValenceMethod):
    """The lean of a text is VADER's compound score."""

    neutral_band: Share = 0.05

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        self.require_english(training, "VADER's rules are English")
        return {}

    def sums(self, texts: Corpus) -> np.ndarray:
        return texts.derived("vader", lambda c: np.array(list(map(compound, c))).reshape(-1, 2))

    def evidence(self, text: Corpus) -> None:
        return None


def compound(text: str) -> tuple[float, bool]:
    """`polarity_scores(text)["compound"]`, and whether any word counted.

    The package hands the whole text to its rules for every word, which takes quadratic time. Here
    they see only the listed words, each with its neighbours.
    """
    vader, rules = _package()
    if not text.isascii():
        text = "".join(f" {rules.emojis[c]}" if c in rules.emojis else c for c in text)
    words = list(map(vader.SentiText._strip_punc_if_word, text.split()))
    lower = list(map(str.lower, words))
    listed = [at for at, word in enumerate(lower) if word in rules.lexicon]
    if not listed:
        return 0.0, False
    context = SimpleNamespace(is_cap_diff=vader.allcap_differential(words))
    values: list[float] = []
    for at in listed:
        if lower[at] in vader.BOOSTER_DICT or lower[at : at + 2] == ["kind", "of"]:
            values.append(0)
            continue
        start = max(at - _BEHIND, 0)
        context.words_and_emoticons = words[start : at + _AHEAD + 1]
        rules.sentiment_valence(0, context, words[at], at - start, values)
    if "but" in lower:
        before = bisect(listed, lower.index("but"))
        values.insert(before, 0)
        rules._but_check([""] * before + ["but"], values)
    total = sum(values)
    total += rules._punctuation_emphasis(text) * ((total > 0) - (total < 0))
    return round(vader.normalize(total), 4), any(values)


@cache
def _package() -> tuple[Any, Any]:
    from vaderSentiment import vaderSentiment

    return vaderSentiment, vaderSentiment.SentimentIntensityAnalyzer()
