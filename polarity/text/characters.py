"""Words as sequences of characters, so that character n-grams reuse the word machinery."""

import numpy as np

from polarity.text.corpus import Corpus
from polarity.text.interning import renumber

# No real word is longer, and one pasted blob should not fill the index.
_LONGEST = 40


def spelled(words: list[str]) -> Corpus:
    """A corpus with one text per word, whose tokens are its characters between two spaces."""
    padded = [f" {word[:_LONGEST]} " for word in words]
    ids = np.frombuffer("".join(padded).encode("utf-32-le"), np.int32).copy()
    used = renumber(ids, int(ids.max(initial=0)) + 1)
    offsets = np.cumsum([0, *map(len, padded)], dtype=np.int64)
    return Corpus(padded, ids, offsets, list(map(chr, used.tolist())))
