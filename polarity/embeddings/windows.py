"""Cutting texts into windows that fit a network."""

import re
from typing import Any, NamedTuple

# A longer run with no space, as in Chinese, may be cut inside.
_PIECE = re.compile(r"\s*\S{1,16}")


class Window(NamedTuple):
    #: The position of the text that it is part of.
    owner: int
    text: str
    tokens: int


def cut(texts: list[str], tokenizer: Any, limit: int | None) -> list[Window]:
    """At least one window for each text. `limit` counts the tokenizer's special tokens too."""
    if limit is None:
        return [Window(owner, text, max(len(text), 1)) for owner, text in enumerate(texts)]
    if tokenizer.is_fast:
        return _by_offsets(texts, tokenizer, limit)

    windows = []
    for owner, text in enumerate(texts):
        windows += _by_words(owner, text, tokenizer, limit)
    return windows


def _by_offsets(texts: list[str], tokenizer: Any, limit: int) -> list[Window]:
    encoded = tokenizer(
        texts,
        truncation=True,
        max_length=limit,
        return_overflowing_tokens=True,
        return_offsets_mapping=True,
    )
    windows = []
    owners, offsets = encoded["overflow_to_sample_mapping"], encoded["offset_mapping"]
    for owner, spans in zip(owners, offsets, strict=True):
        # Special tokens have the span (0, 0).
        start = min((start for start, end in spans if end), default=0)
        end = max((end for _, end in spans), default=0)
        windows.append(Window(owner, texts[owner][start:end], max(len(spans), 1)))
    return windows


def _by_words(owner: int, text: str, tokenizer: Any, limit: int) -> list[Window]:
    """For a tokenizer that cannot say where its tokens stand in the text."""
    special = tokenizer.num_special_tokens_to_add()
    tokens = special + len(tokenizer.tokenize(text))
    if tokens <= limit:
        return [Window(owner, text, max(tokens, 1))]

    windows, start, tokens = [], 0, special
    for piece in _PIECE.finditer(text):
        more = len(tokenizer.tokenize(piece[0]))
        if tokens + more > limit and tokens > special:
            windows.append(Window(owner, text[start : piece.start()].strip(), tokens))
            start, tokens = piece.start(), special
        tokens += more
    return [*windows, Window(owner, text[start:].strip(), max(tokens, 1))]
