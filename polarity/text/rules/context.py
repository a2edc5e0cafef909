"""The rules that look at a word's neighbours: names, idioms, negation and contrast.

Each is a loop over the rows that `words.py` makes. Negation follows Das and Chen (2001).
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

#: What an idiom does to its words: they do not negate, count for nothing, end a negation, or are
#: exempt from all three.
AFFIRM, MUTE, STOP, KEEP = 1, 2, 4, 8
#: The symbols of the words and of the punctuation marks that no idiom names.
OTHER_WORD, OTHER_MARK = 0, 1


#: A language's idioms as one row of slots, which `idioms.py` makes, and then by the name symbols of
#: two words, whether they follow a name. Each call would take longer to check a named tuple.
Patterns = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]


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


@kernel()
def read(ids: np.ndarray, offsets: np.ndarray, flat_rows: np.ndarray, patterns: Patterns) -> Read:
    rows = flat_rows.reshape((len(flat_rows) // WIDTH, WIDTH))
    chosen, origins, new_offsets = _names_and_parts(ids, offsets, rows, patterns[-1])

    size = new_offsets[-1]
    word_ids, entry_ids = np.empty(size, np.int32), np.empty(size, np.int32)
    traits, symbols = np.empty(size, np.int32), np.empty(size, np.int32)
    roles, muted = np.empty(size, np.uint8), np.empty(size, np.uint8)
    for at in range(size):
        row = chosen[at]
        word_ids[at], entry_ids[at] = rows[row, WORD_ID], rows[row, ENTRY_ID]
        traits[at], symbols[at] = rows[row, TRAITS], rows[row, IDIOM_SYMBOL]
        roles[at], muted[at] = rows[row, ROLE], 0

    _apply_idioms(symbols, new_offsets, patterns, roles, muted)
    return Read(new_offsets, origins[:size], word_ids, entry_ids, traits, roles, muted)


@kernel()
def _names_and_parts(
    ids: np.ndarray, offsets: np.ndarray, rows: np.ndarray, follow_name: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row of each token that is read, the token that it came from, and the texts' offsets."""
    size = longest = 0
    for text in range(len(offsets) - 1):
        longest = max(longest, offsets[text + 1] - offsets[text])
        for at in range(offsets[text], offsets[text + 1]):
            size += max(int(rows[ids[at], PARTS]), 1)

    chosen, origins = np.empty(size, np.int32), np.empty(size, np.int32)
    new_offsets = np.empty(len(offsets), np.int64)
    words, is_name = np.empty(longest, np.int32), np.empty(longest, np.uint8)
    filled = new_offsets[0] = 0
    for text in range(len(offsets) - 1):
        count = np.int64(0)
        for at in range(offsets[text], offsets[text + 1]):
            if rows[ids[at], PARTS] != IS_PART:
                words[count] = ids[at]
                count += 1
        _mark_names(words, count, rows, follow_name, is_name)

        for at in range(count):
            first, parts = words[at], 1
            if is_name[at]:
                first = NAME_ROW
            elif rows[first, PARTS]:
                first, parts = first + 1, rows[first, PARTS]
            for part in range(parts):
                chosen[filled], origins[filled] = first + part, offsets[text] + at
                filled += 1
        new_offsets[text + 1] = filled
    return chosen, origins, new_offsets


@kernel()
def _mark_names(
    words: np.ndarray, count: int, rows: np.ndarray, follow_name: np.ndarray, is_name: np.ndarray
) -> None:
    """Mark the words with a capital inside a clause, unless all have one, as in a title."""
    start, has_small = 0, False
    for at in range(count + 1):
        if at < count:
            is_name[at] = False
        if at == count or rows[words[at], ROLE] > NEGATOR:
            if not has_small:
                for earlier in range(start, at):
                    is_name[earlier] = False
            start, has_small = at + 1, False
            continue

        traits = rows[words[at], TRAITS]
        if not rows[words[at], CAPITAL]:
            has_small = has_small or not traits & FUNCTION_WORD
        elif at > start and not traits & (FUNCTION_WORD | LEADS_VERDICT | SHOUTED):
            is_name[at] = not rows[words[at - 1], TRAITS] & LEADS_VERDICT

    for at in range(count):
        is_listed = rows[words[at], TRAITS] & FIRST_NAME and rows[words[at], CAPITAL]
        if is_listed and _is_first_name(words, count, at, rows, follow_name):
            is_name[at] = True


@kernel()
def _is_first_name(
    words: np.ndarray, count: int, at: int, rows: np.ndarray, follow_name: np.ndarray
) -> bool:
    """Whether a word such as "Hope" is a name here, where any other capital would not be."""
    if rows[words[at], TRAITS] & POSSESSIVE:
        return True
    if at > 0 and rows[words[at - 1], TRAITS] & COPULA:
        return True
    if at + 1 == count:
        return False

    after = words[at + 1]
    if rows[after, TRAITS] & FOLLOWS_NAME:
        return True
    # A capital marks a name such as "Mohammed", whose ending is no verb's.
    if rows[after, TRAITS] & ENDS_AS_VERB and not rows[after, CAPITAL]:
        return True
    if at + 2 == count:
        return False
    return follow_name[rows[after, NAME_SYMBOL], rows[words[at + 2], NAME_SYMBOL]]


@kernel()
def _apply_idioms(
    symbols: np.ndarray,
    offsets: np.ndarray,
    patterns: Patterns,
    roles: np.ndarray,
    muted: np.ndarray,
) -> None:
    """Change `roles` and `muted` as the idioms say. `muted` holds their actions meanwhile."""
    fits, first_opened, opened, starts, slots, _ = patterns
    places = np.empty(len(slots), np.int64)
    for text in range(len(offsets) - 1):
        end = offsets[text + 1]
        for start in range(offsets[text], end):
            for option in range(first_opened[symbols[start]], first_opened[symbols[start] + 1]):
                first, last = starts[opened[option]], starts[opened[option] + 1]
                at, slot, skipped = start, first, 0
                while slot < last:
                    # The end of a text is as good as a punctuation mark, and no gap crosses either.
                    symbol = symbols[at] if at < end else OTHER_MARK
                    if fits[symbol, slot]:
                        places[slot], slot, skipped = at, slot + 1, 0
                    elif skipped < slots[slot, 0] and symbol != OTHER_MARK:
                        skipped += 1
                    else:
                        break
                    at += 1
                for filled in range(first, last if slot == last else first):
                    if places[filled] < end:
                        muted[places[filled]] |= slots[filled, 1]

    for at in range(len(roles)):
        actions, muted[at] = muted[at], False
        if 0 < actions < KEEP:
            muted[at] = actions & MUTE != 0
            if actions & STOP:
                roles[at] = PUNCTUATION
            elif roles[at] == NEGATOR and actions & (AFFIRM | MUTE):
                roles[at], muted[at] = WORD, True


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
        if heeds_negators and end - start == 1:
            if texts.muted[start] or roles[start] == NEGATOR:
                continue
        elif heeds_negators:
            for at in range(start, end):
                if roles[at] == NEGATOR:
                    roles[at] = WORD
        spans[count, 0], spans[count, 1], spans[count, 2] = start, end, spans[span, 2]
        count += 1

    by_token = negated_words(roles, texts.offsets, reach)
    negated = np.empty(count, np.bool_)
    for span in range(count):
        negated[span] = by_token[spans[span, 0]]
    return spans[:count], negated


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
