"""Cues, and the spans that they govern: what is asked, wished, past, denied or not the message.

These are the valence shifters of Polanyi and Zaenen (2006) and the irrealis of Taboada et al.
(2011). The cues are patterns in each language's `scopes.tsv`, which `idioms.py` matches.
"""

import numpy as np

from polarity.errors import PolarityError
from polarity.text.rules.context import (
    ASIDE,
    BLAME,
    CONJUNCTION,
    CONTRAST,
    CUE,
    DENIED,
    FELT,
    NEGATOR,
    PAUSE,
    PRAISE,
    PUNCTUATION,
    SENTENCE_END,
    SILENT,
    TRANSPARENT,
    WORD,
    Read,
)
from polarity.utils.compiling import kernel

#: The moods by their numbers, from `FELT` to `ASIDE`.
MOODS = ("felt", "asked", "conceded", "past", "elsewhere", "wished", "denied", "confirmed", "aside")
#: What an explanation puts before the words in each mood. A denial shows as a negation.
PREFIXES = ("", "ASKED_", "CONCEDED_", "PAST_", "ELSEWHERE_", "WISHED_", "", "", "ASIDE_")
#: What blame and praise are multiplied by in each mood. A denial is a negation, and so has none.
FACTORS = np.array(
    [[1, 1], [0, 0], [0.3, 0.3], [0, -0.5], [-0.2, -0.8], [0, -0.5], [1, 1], [1, 1], [0, 0]], float
)

#: The columns of a slot: what it does to its word, and how far that reaches back and forward.
EFFECT, BACK, FORWARD = range(3)
type Cue = tuple[int, int, int]
NO_CUE: Cue = (0, 0, 0)

# The effects on one word come after the moods.
_PLAIN, _RESUMES, _TURN, _NEGATES, _PRAISES, _BLAMES, _SILENT = range(len(MOODS), len(MOODS) + 7)
_EFFECTS = {mood: effect for effect, mood in enumerate(MOODS) if effect != FELT} | {
    "plain": _PLAIN,
    "resumes": _RESUMES,
    "turn": _TURN,
    "negator": _NEGATES,
    "praise": _PRAISES,
    "blame": _BLAMES,
    "silent": _SILENT,
}
# `_FURTHER` is the clause before the cue's own, or the rest of the text.
_NONE, _CLAUSE, _SENTENCE, _FURTHER = range(4)
_EXTENTS = {
    "": (_NONE, _NONE),
    "after": (_NONE, _CLAUSE),
    "before": (_CLAUSE, _NONE),
    "clause": (_CLAUSE, _CLAUSE),
    "onward": (_NONE, _SENTENCE),
    "sentence": (_SENTENCE, _SENTENCE),
    "previous": (_FURTHER, _CLAUSE),
    "earlier": (_FURTHER, _NONE),
    "rest": (_NONE, _FURTHER),
    "tail": (_SENTENCE, _FURTHER),
}
# In text with no punctuation, a cue governs no more tokens than this on either side.
_LONGEST_SCOPE = 30


def cue_of(meaning: str, pattern: str) -> Cue:
    """The slot's columns for a meaning such as "wished after"."""
    effect, _, extent = meaning.partition(" ")
    if effect not in _EFFECTS or extent not in _EXTENTS:
        raise PolarityError(f"the idiom {pattern!r} has the unknown action {meaning!r}")
    return _EFFECTS[effect], *_EXTENTS[extent]


def continued(cue: Cue) -> Cue:
    """For the further words of a cue. Only its first gives an opinion or opens a scope."""
    effect = cue[EFFECT]
    return _SILENT if effect > _TURN else effect, _NONE, _NONE


@kernel(inline="always")
def as_felt(valence: float, mood: int) -> float:
    return valence * FACTORS[mood, 1 if valence > 0 else 0]


@kernel()
def set_moods(cues: np.ndarray, slots: np.ndarray, texts: Read) -> None:
    """`cues` has the slot that each token fills, or -1. Asides that leave no message are undone."""
    offsets, moods = texts.offsets, texts.moods
    ends = _scope_ends(cues, slots, texts)
    for text in range(len(offsets) - 1):
        start, end = offsets[text], offsets[text + 1]
        has_aside, set_aside = False, start
        for cue in range(start, end):
            if cues[cue] < 0 or slots[cues[cue], EFFECT] > ASIDE:
                continue
            mood, forward = slots[cues[cue], EFFECT], slots[cues[cue], FORWARD]
            if cue < set_aside:
                continue
            first = _first_governed(ends, texts.traits, start, cue, slots[cues[cue], BACK])

            last = cue + 1
            limit = end if forward == _FURTHER else min(end, cue + _LONGEST_SCOPE)
            while last < limit and forward > ends[last]:
                last += 1
            # The comma after a greeting goes with it.
            while mood == ASIDE and last < end and texts.traits[last] & (PAUSE | SENTENCE_END):
                last += 1

            has_aside |= mood == ASIDE
            if forward == _FURTHER:
                set_aside = last
            for at in range(first, last):
                moods[at] = max(moods[at], mood)

        has_message = not has_aside
        for at in range(start, start if has_message else end):
            has_message |= moods[at] != ASIDE and texts.roles[at] != TRANSPARENT
        for at in range(start, start if has_message else end):
            moods[at], cues[at] = FELT, -1


@kernel()
def _scope_ends(cues: np.ndarray, slots: np.ndarray, texts: Read) -> np.ndarray:
    """For each token, the widest extent that stops at it."""
    ends = np.empty(len(cues), np.uint8)
    for at in range(len(cues)):
        ends[at] = _CLAUSE if texts.roles[at] == PUNCTUATION else _NONE
        is_turn = cues[at] >= 0 and slots[cues[at], EFFECT] == _TURN
        if cues[at] >= 0 and slots[cues[at], EFFECT] > _TURN:
            # "Anything but" sets up no contrast.
            texts.traits[at] &= ~CONTRAST
        if is_turn or texts.traits[at] & (CONTRAST | SENTENCE_END):
            ends[at] = _SENTENCE
        if cues[at] >= 0 and slots[cues[at], EFFECT] == _RESUMES:
            ends[at] = _FURTHER
    return ends


@kernel()
def _first_governed(ends: np.ndarray, traits: np.ndarray, start: int, cue: int, back: int) -> int:
    first, earliest = cue, max(start, cue - _LONGEST_SCOPE)
    while first > earliest and (_CLAUSE if back == _FURTHER else back) > ends[first - 1]:
        first -= 1
    if back == _FURTHER:
        while first > earliest and (ends[first - 1] or traits[first - 1] & CONJUNCTION):
            first -= 1
        while first > earliest and not ends[first - 1]:
            first -= 1
    return first


@kernel()
def set_uses(cues: np.ndarray, slots: np.ndarray, texts: Read) -> None:
    """The words of a cue no longer count or negate by themselves."""
    for at in range(len(cues)):
        effect = slots[cues[at], EFFECT] if cues[at] >= 0 else _PLAIN
        if texts.moods[at] == ASIDE:
            texts.roles[at], texts.uses[at] = PUNCTUATION, CUE
        if ASIDE <= effect <= _TURN:
            continue

        if texts.roles[at] == NEGATOR or effect > _TURN:
            texts.roles[at] = WORD
        texts.uses[at] = CUE
        if effect > _TURN:
            texts.muted[at], texts.uses[at] = True, SILENT
        if effect == DENIED and slots[cues[at], BACK] == _FURTHER:
            # A bare "no" is a complaint, unless it denies an opinion.
            texts.uses[at] = BLAME
        elif effect == _NEGATES:
            texts.roles[at] = NEGATOR
        elif effect in (_PRAISES, _BLAMES):
            texts.uses[at] = PRAISE if effect == _PRAISES else BLAME
