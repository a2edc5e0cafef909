"""What the rules know of each token, and the two oldest rules: negation and contrast.

Each rule is a loop over the rows that `words.py` makes. Negation follows Das and Chen (2001).
"""

from typing import NamedTuple

import numpy as np

from polarity.utils.compiling import kernel

#: A word's role in negation. A transparent one is not negated, and does not end a negation.
WORD, NEGATOR, PUNCTUATION, TRANSPARENT = range(4)
#: As a reach, it lets a negation run on to the next punctuation mark.
UNLIMITED = 1 << 40

#: The columns of a word's row. The last two are its ids in a model's n-grams and in a word list.
CAPITAL, PARTS, ROLE, TRAITS, NAME_SYMBOL, IDIOM_SYMBOL, WORD_ID, ENTRY_ID = range(8)
WIDTH = 8
#: `PARTS` says how many rows follow, with the words of a hashtag or a compound. Those have this.
IS_PART = -1
#: The first row stands for every name.
NAME_ROW = 0

# The bits of `TRAITS`.
FUNCTION_WORD = 1 << 0
#: Such as "very", after which a capital is emphasis.
LEADS_VERDICT = 1 << 1
SHOUTED = 1 << 2
#: Such as "Hope", which is a name or a word by what is next to it.
FIRST_NAME = 1 << 3
POSSESSIVE = 1 << 4
FOLLOWS_NAME = 1 << 5
ENDS_AS_VERB = 1 << 6
COPULA = 1 << 7
INTENSIFIER = 1 << 8
CONTRAST = 1 << 9
SENTENCE_END = 1 << 10
CONJUNCTION = 1 << 11
#: A comma, a colon or a dash.
PAUSE = 1 << 12
#: Set by `read`, on the first token of a text.
OPENS_TEXT = 1 << 13

#: Whether a word's opinion is the writer's own, here and now. Where two apply, the later wins.
FELT, ASKED, CONCEDED, PAST, ELSEWHERE, WISHED, DENIED, CONFIRMED, ASIDE = range(9)
#: What a phrase makes of one of its words: nothing, the start of an opinion, or its silent rest.
#: A cue is the word that sets a mood.
ORDINARY, PRAISE, BLAME, SILENT, CUE = range(5)


class Read(NamedTuple):
    """Texts with each name as one token, and with hashtags and compounds in their parts."""

    offsets: np.ndarray
    #: The position of the token that each one came from.
    origins: np.ndarray
    word_ids: np.ndarray
    entry_ids: np.ndarray
    traits: np.ndarray
    roles: np.ndarray
    #: Whether an idiom makes it count for nothing.
    muted: np.ndarray
    #: From `FELT` to `ASIDE`.
    moods: np.ndarray
    #: From `ORDINARY` to `CUE`.
    uses: np.ndarray


@kernel()
def negated_words(roles: np.ndarray, offsets: np.ndarray, reach: int) -> np.ndarray:
    """Mark each word after a negator, up to the next punctuation mark or `reach` words."""
    negated = np.empty(len(roles), np.bool_)
    for text in range(len(offsets) - 1):
        left = 0
        for at in range(offsets[text], offsets[text + 1]):
            role = int(roles[at])
            # Arithmetic in place of branches, which punctuation would mislead.
            is_word = role <= NEGATOR
            negated[at] = is_word & (left > 0)
            left = (left - is_word) * (role != PUNCTUATION)
            left = reach if role == NEGATOR else left
    return negated


@kernel()
def negated_or_denied(roles: np.ndarray, texts: Read, reach: int) -> np.ndarray:
    """As `negated_words`, and the other way round where a phrase denies a whole clause."""
    negated = negated_words(roles, texts.offsets, reach)
    for at in range(len(roles)):
        if texts.moods[at] == DENIED and roles[at] <= NEGATOR:
            negated[at] = not negated[at]
    return negated


@kernel()
def counted_entries(
    spans: np.ndarray, texts: Read, heeds_negators: bool, reach: int
) -> tuple[np.ndarray, np.ndarray]:
    """Those of a word list's matches that count, and whether each is negated.

    A span is a start, an end and an entry. With `heeds_negators`, a negator counts as such and not
    as a word, unless it is part of a listed phrase.
    """
    roles, count = np.empty(len(texts.roles), np.uint8), 0
    for at in range(len(roles)):
        roles[at] = texts.roles[at]
    for span in range(len(spans)):
        start, end = spans[span, 0], spans[span, 1]
        if texts.uses[start] in (PRAISE, BLAME):
            if _is_answer(texts, start) and count and _is_denied(texts, spans[count - 1, 0], start):
                continue
            while end < len(roles) and texts.uses[end] == SILENT:
                end += 1
        elif heeds_negators and end - start == 1:
            if texts.muted[start] or roles[start] == NEGATOR:
                continue
        elif heeds_negators:
            for at in range(start, end):
                if roles[at] == NEGATOR:
                    roles[at] = WORD
        spans[count, 0], spans[count, 1], spans[count, 2] = start, end, spans[span, 2]
        count += 1

    by_token = negated_or_denied(roles, texts, reach)
    negated = np.empty(count, np.bool_)
    for span in range(count):
        negated[span] = by_token[spans[span, 0]] and not _is_answer(texts, spans[span, 0])
    return spans[:count], negated


@kernel()
def _is_answer(texts: Read, at: int) -> bool:
    """Whether this is the "no" that denies the clause before it. Other such blame is muted."""
    return texts.uses[at] == BLAME and not texts.muted[at]


@kernel()
def _is_denied(texts: Read, start: int, end: int) -> bool:
    """Whether one denial in one text covers all these tokens."""
    for at in range(end, start - 1, -1):
        if texts.moods[at] != DENIED or (at > start and texts.traits[at] & OPENS_TEXT):
            return False
    return True


@kernel()
def contrast_sides(traits: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """1 for the tokens from a sentence's last contrast word on, -1 before it, and 0 elsewhere."""
    sides = np.empty(len(traits), np.int8)
    for text in range(len(offsets) - 1):
        start, turn = offsets[text], -1
        for at in range(start, offsets[text + 1]):
            sides[at] = 0
            if traits[at] & CONTRAST:
                turn = at
            if traits[at] & SENTENCE_END or at + 1 == offsets[text + 1]:
                for word in range(start, at + 1 if turn >= start else start):
                    sides[word] = 1 if word >= turn else -1
                start = at + 1
    return sides
