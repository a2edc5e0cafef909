"""Which words of a text are names, and which tokens stand for their parts."""

import numpy as np

from polarity.text.rules.context import (
    CAPITAL,
    COPULA,
    ENDS_AS_VERB,
    FIRST_NAME,
    FOLLOWS_NAME,
    FUNCTION_WORD,
    IS_PART,
    LEADS_VERDICT,
    NAME_ROW,
    NAME_SYMBOL,
    NEGATOR,
    PARTS,
    POSSESSIVE,
    ROLE,
    SHOUTED,
    TRAITS,
)
from polarity.utils.compiling import kernel


@kernel()
def names_and_parts(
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
