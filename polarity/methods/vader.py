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
        def score(corpus: Corpus) -> np.ndarray:
            seen = _Words()
            return np.array([compound(text, seen) for text in corpus]).reshape(-1, 2)

        return texts.derived("vader", score)

    def evidence(self, text: Corpus) -> None:
        return None


class _Words(dict):
    """Each chunk as VADER reads it, its listed valence, and whether any rule reacts to it."""

    def __missing__(self, chunk: str) -> tuple[str, float | None, bool]:
        vader, rules, modifiers = _package()
        word = vader.SentiText._strip_punc_if_word(chunk)
        lower = word.lower()
        found = self[chunk] = (word, rules.lexicon.get(lower), lower in modifiers or "n't" in lower)
        return found


def compound(text: str, seen: _Words) -> tuple[float, bool]:
    """`polarity_scores(text)["compound"]`, and whether any word counted.

    The package hands the whole text to its rules for every word, which takes quadratic time. Here
    they see a listed word only if something near it can change it, and only with its neighbours.
    """
    vader, rules, _ = _package()
    if not text.isascii():
        text = "".join([f" {rules.emojis[c]}" if c in rules.emojis else c for c in text])
    read = list(map(seen.__getitem__, text.split()))
    listed = [at for at, found in enumerate(read) if found[1] is not None]
    if not listed:
        return 0.0, False
    words, valences, modifies = zip(*read, strict=True)
    context = SimpleNamespace(is_cap_diff=not all(map(str.isupper, words)))
    values: list[float] = []
    for at in listed:
        start, end = max(at - _BEHIND, 0), at + _AHEAD + 1
        if not (words[at].isupper() or any(modifies[start:end])):
            values.append(valences[at])
        elif (
            words[at].lower() in vader.BOOSTER_DICT
            or " ".join(words[at : at + 2]).lower() == "kind of"
        ):
            values.append(0)
        else:
            context.words_and_emoticons = words[start:end]
            rules.sentiment_valence(0, context, words[at], at - start, values)
    if "but" in text.lower() and "but" in (lower := list(map(str.lower, words))):
        before = bisect(listed, lower.index("but"))
        values.insert(before, 0)
        rules._but_check([""] * before + ["but"], values)
    total = sum(values)
    total += rules._punctuation_emphasis(text) * ((total > 0) - (total < 0))
    return round(vader.normalize(total), 4), any(values)


@cache
def _package() -> tuple[Any, Any, set[str]]:
    from vaderSentiment import vaderSentiment as vader

    phrases = [*vader.NEGATE, *vader.BOOSTER_DICT, *vader.SPECIAL_CASES, "no", "least", "this"]
    # One word of a phrase is enough to notice it, and the longest is the rarest.
    return vader, vader.SentimentIntensityAnalyzer(), {max(p.split(), key=len) for p in phrases}
