"""The English words that a hashtag runs together."""

import math
from functools import cache

from polarity import languages
from polarity.text import tokens
from polarity.utils.files import package_file

_LONGEST_SPLIT = 40
# Uses in a million words, for a word that the counts lack.
_MODERN_COUNT = "20"


def words_of(tag: str) -> list[str]:
    """The likeliest English words that spell it, or the tag itself if none do."""
    costs = _costs()
    if len(tag) > _LONGEST_SPLIT or not tag.isalpha() or costs.get(tag, math.inf) < math.inf:
        return [tag]

    # For each length: the least cost of words that spell so much, and where the last one starts.
    best, starts = [0.0] + [math.inf] * len(tag), [0] * (len(tag) + 1)
    for start in range(len(tag)):
        if best[start] == math.inf:
            continue
        for end in range(start + 1, len(tag) + 1):
            cost = costs.get(tag[start:end])
            if cost is None:
                break
            if best[start] + cost < best[end]:
                best[end], starts[end] = best[start] + cost, start

    words, end = [], len(tag)
    while end:
        words.append(tag[starts[end] : end])
        end = starts[end]
    return words[::-1]


@cache
def _costs() -> dict[str, float]:
    """The surprise of each word. The start of a word that is none itself costs infinity."""
    counts = dict.fromkeys(_modern_words(), _MODERN_COUNT) | tokens.word_counts()
    english = languages.english()
    short = {*english["stopwords"], *english["negators"], "go", "up", "ok"}

    costs: dict[str, float] = {}
    for word, count in counts.items():
        if word.isascii() and word.isalpha() and (len(word) > 2 or word in short):
            costs[word] = math.log(1e6 / int(count))
            while (word := word[:-1]) and word not in costs:
                costs[word] = math.inf
    return costs


def _modern_words() -> list[str]:
    """The counts are of old books, which lack "awesome" and "dont"."""
    afinn = package_file("afinn", "data", "AFINN-en-165.txt").read_text(encoding="utf-8")
    listed = [line.partition("\t")[0] for line in afinn.splitlines()]
    english = languages.english()
    identities = languages.read_list(english.code, "identities")
    return [*listed, *english["negators"], *english["generic"], *identities]
