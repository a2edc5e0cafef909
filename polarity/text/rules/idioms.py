"""Phrases in which a word does not mean what it does alone. lexicons/README.md has their form."""

from collections.abc import Callable, Mapping

import numpy as np

from polarity.errors import PolarityError
from polarity.text.rules.context import (
    CONJUNCTION,
    CONTRAST,
    NEGATOR,
    PUNCTUATION,
    WORD,
    Read,
)
from polarity.text.rules.scopes import EFFECT, NO_CUE, continued, cue_of, set_moods, set_uses
from polarity.utils.compiling import kernel

#: What an idiom does to its words: they do not negate, count for nothing, end a negation, or are
#: exempt from all three.
AFFIRM, MUTE, STOP, KEEP = 1, 2, 4, 8
#: The symbols of the words and of the punctuation marks that no idiom names, and of a text's end.
OTHER_WORD, OTHER_MARK, _TEXT_END = range(3)

#: A language's idioms as one row of slots, and then by the name symbols of two words, whether they
#: follow a name. Each call would take longer to check a named tuple.
type Patterns = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]

_ACTIONS = {"affirm": AFFIRM, "mute": MUTE, "stop": STOP, "keep": KEEP}
_GAPS = {"(_)": 1, "...": 5, "....": 25}
_MARK, _END, _ANY_WORD = "$", "$$", "_"
# Where a pattern may start: anywhere, with a clause, or with a clause that is not the text's first.
_ANYWHERE, _CLAUSE, _LATER_CLAUSE = range(3)
_ANCHORS = {"^": _CLAUSE, "^^": _LATER_CLAUSE}
# The columns of a slot, after the three that `scopes` reads.
_ACTION, _GAP, _IS_OPTIONAL, _ANCHOR, _KIND = range(3, 8)


class Idioms:
    """A list of idioms as one row of slots, each of which fits some symbols."""

    def __init__(self, listed: Mapping[str, str], role: Callable[[str], int]) -> None:
        self._groups: dict[str, list[str]] = {}
        self._choices: list[str] = []
        self._slots: list[tuple[int, ...]] = []
        self._starts = [0]
        for pattern, action in listed.items():
            if pattern.startswith("{") and pattern.endswith("} ="):
                self._groups[pattern.removesuffix(" =")] = self._words(action)
            else:
                self._add(pattern, action)

        named = dict.fromkeys(w for each in dict.fromkeys(self._choices) for w in self._words(each))
        words = [word for word in named if word not in (_MARK, _END, _ANY_WORD)]
        self.symbols = {word: symbol for symbol, word in enumerate(words, _TEXT_END + 1)}
        self.endings = tuple(word[1:] for word in words if _is_ending(word))
        self._is_mark = np.array(
            [
                False,
                True,
                True,
                *(not _is_ending(word) and role(word) == PUNCTUATION for word in words),
            ]
        )

    def symbol(self, word: str, role: int) -> int:
        if word in self.symbols:
            return self.symbols[word]
        if word.endswith(self.endings):
            return self.symbols["*" + next(filter(word.endswith, self.endings))]
        return OTHER_MARK if role == PUNCTUATION else OTHER_WORD

    def patterns(self, follow_name: np.ndarray) -> Patterns:
        # Many slots have the same choices, and are of one kind.
        kinds = {choices: kind for kind, choices in enumerate(dict.fromkeys(self._choices))}
        fits = np.zeros((len(self._is_mark), len(kinds)), bool)
        wildcards = {f"*{ending}": self._ending_in(ending) for ending in self.endings}
        wildcards |= {_MARK: self._is_mark, _ANY_WORD: ~self._is_mark, _END: np.array([_TEXT_END])}
        for choices, kind in kinds.items():
            words = self._words(choices)
            fits[[self.symbols[word] for word in words if word in self.symbols], kind] = True
            for word in wildcards.keys() & words:
                fits[wildcards[word], kind] = True

        slots = np.empty((len(self._slots), _KIND + 1), np.int16)
        slots[:, :_KIND] = np.reshape(self._slots, (-1, _KIND))
        slots[:, _KIND] = [kinds[choices] for choices in self._choices]

        # The idioms that each symbol can open: first those that need no anchor.
        starts = np.array(self._starts)
        by_anchor = np.argsort(slots[starts[:-1], _ANCHOR], kind="stable")
        symbols, options = np.nonzero(fits[:, slots[starts[by_anchor], _KIND]])
        first_opened = np.searchsorted(symbols, np.arange(len(fits) + 1))
        # As bits, the table stays in the processor's cache.
        bits = np.packbits(fits, axis=1, bitorder="little")
        return bits, first_opened, by_anchor[options], starts, slots, follow_name

    def _add(self, pattern: str, meaning: str) -> None:
        action = _ACTIONS.get(meaning, 0)
        cue = NO_CUE if action else cue_of(meaning, pattern)
        parts, gap = pattern.split(), 0
        anchor = _ANCHORS[parts.pop(0)] if parts[0] in _ANCHORS else _ANYWHERE
        for part in parts:
            if part in _GAPS:
                gap += _GAPS[part]
                continue
            is_optional = part.startswith("(") and part.endswith(")")
            self._choices.append(part[1:-1].strip("[]") if is_optional else part.strip("[]"))
            if "[" in part or "[" not in pattern:
                self._slots.append((*cue, action, gap, is_optional, anchor))
                cue = continued(cue)
            else:
                self._slots.append((*NO_CUE, 0, gap, is_optional, anchor))
            gap = gap if is_optional else 0
        self._starts.append(len(self._choices))

    def _words(self, choices: str) -> list[str]:
        words = []
        for choice in choices.split("|"):
            if choice.startswith("{") and choice not in self._groups:
                raise PolarityError(f"the idioms use {choice} before they define it")
            words += self._groups.get(choice, [choice])
        return words

    def _ending_in(self, ending: str) -> np.ndarray:
        return np.array([False, False, False, *(word.endswith(ending) for word in self.symbols)])


def _is_ending(choice: str) -> bool:
    return choice[0] == "*" and len(choice) > 1


@kernel()
def apply_idioms(symbols: np.ndarray, texts: Read, patterns: Patterns) -> None:
    """Change the `roles`, `muted`, `moods` and `uses` of these texts as the idioms say."""
    slots, roles, muted = patterns[4], texts.roles, texts.muted
    # `muted` holds each word's actions meanwhile.
    cues = _match(symbols, texts, patterns, muted)
    for at in range(len(roles)):
        # "Can't recommend it enough" denies nothing.
        if muted[at] & AFFIRM and muted[at] < KEEP:
            cues[at] = -1
    set_moods(cues, slots, texts)

    for at in range(len(roles)):
        actions, muted[at] = muted[at], False
        if 0 < actions < KEEP:
            muted[at] = actions & MUTE != 0
            if actions & STOP:
                roles[at] = PUNCTUATION
            elif roles[at] == NEGATOR and actions & (AFFIRM | MUTE):
                roles[at], muted[at] = WORD, True
    set_uses(cues, slots, texts)


@kernel()
def _match(symbols: np.ndarray, texts: Read, patterns: Patterns, actions: np.ndarray) -> np.ndarray:
    """Add to each word's `actions`. Returns the last slot with a cue that each fills, or -1."""
    fits, first_opened, opened, starts, slots, _ = patterns
    offsets, roles, traits = texts.offsets, texts.roles, texts.traits
    places, cues = np.empty(len(slots), np.int64), np.empty(len(roles), np.int32)
    for at in range(len(cues)):
        cues[at] = -1

    for text in range(len(offsets) - 1):
        end, position, has_begun = offsets[text + 1], _CLAUSE, False
        for start in range(offsets[text], end):
            for option in range(first_opened[symbols[start]], first_opened[symbols[start] + 1]):
                first, last = starts[opened[option]], starts[opened[option] + 1]
                if slots[first, _ANCHOR] > position:
                    break
                places[first], at, slot, skipped = start, start + 1, first + 1, 0
                while slot < last:
                    # The end of a text is as good as a punctuation mark, and no gap crosses either.
                    symbol, kind = symbols[at] if at < end else _TEXT_END, slots[slot, _KIND]
                    if fits[symbol, kind >> 3] >> (kind & 7) & 1:
                        places[slot], slot, skipped, at = at, slot + 1, 0, at + 1
                    elif slots[slot, _IS_OPTIONAL]:
                        places[slot], slot = end, slot + 1
                    elif skipped < slots[slot, _GAP] and at < end and roles[at] != PUNCTUATION:
                        skipped, at = skipped + 1, at + 1
                    else:
                        break

                for filled in range(first, last if slot == last else first):
                    at = places[filled]
                    if at < end:
                        actions[at] |= int(slots[filled, _ACTION])
                        if slots[filled, EFFECT] and filled > cues[at]:
                            cues[at] = filled

            position, has_begun = _ANYWHERE, has_begun or roles[start] <= NEGATOR
            if roles[start] > NEGATOR or traits[start] & (CONJUNCTION | CONTRAST):
                position = _LATER_CLAUSE if has_begun else _CLAUSE
    return cues
