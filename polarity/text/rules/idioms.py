"""Phrases in which a word does not mean what it does alone. lexicons/README.md has their form."""

from collections.abc import Mapping

import numpy as np

from polarity.errors import PolarityError
from polarity.text.rules.context import (
    AFFIRM,
    KEEP,
    MUTE,
    OTHER_MARK,
    OTHER_WORD,
    PUNCTUATION,
    STOP,
    Patterns,
)

_ACTIONS = {"affirm": AFFIRM, "mute": MUTE, "stop": STOP, "keep": KEEP}
_GAP, _END = "...", "$"
_LONGEST_GAP = 5


class Idioms:
    """A list of idioms as one row of slots, each of which fits some symbols."""

    def __init__(self, listed: Mapping[str, str]) -> None:
        self._choices: list[list[str]] = []
        self._gaps_and_actions: list[tuple[int, int]] = []
        self._starts = [0]
        for pattern, action in listed.items():
            if action not in _ACTIONS:
                raise PolarityError(f"the idiom {pattern!r} needs one of {', '.join(_ACTIONS)}")
            self._add(pattern, _ACTIONS[action])

        named = dict.fromkeys(word for slot in self._choices for word in slot if word != _END)
        self.symbols = {word: symbol for symbol, word in enumerate(named, OTHER_MARK + 1)}
        self.endings = tuple(word[1:] for word in named if word[0] == "*")

    def symbol(self, word: str, role: int) -> int:
        if word in self.symbols:
            return self.symbols[word]
        if word.endswith(self.endings):
            return self.symbols["*" + next(filter(word.endswith, self.endings))]
        return OTHER_MARK if role == PUNCTUATION else OTHER_WORD

    def patterns(self, follow_name: np.ndarray) -> Patterns:
        fits = np.zeros((len(self.symbols) + OTHER_MARK + 1, len(self._choices)), bool)
        for slot, choices in enumerate(self._choices):
            for choice in choices:
                fits[self._fitting(choice), slot] = True

        symbols, opened = np.nonzero(fits[:, self._starts[:-1]])
        # For each symbol, where the idioms that it can open start among `opened`.
        first_opened = np.searchsorted(symbols, np.arange(len(fits) + 1))
        # For each slot, how many words may be skipped before it, and what is done to its word.
        slots = np.array(self._gaps_and_actions, np.uint8).reshape(-1, 2)
        return fits, first_opened, opened.copy(), np.array(self._starts), slots, follow_name

    def _add(self, pattern: str, action: int) -> None:
        gap = 0
        for part in pattern.split():
            if part == _GAP:
                gap = _LONGEST_GAP
                continue
            is_acted_on = "[" in part or "[" not in pattern
            self._choices.append(part.strip("[]").split("|"))
            self._gaps_and_actions.append((gap, action if is_acted_on else 0))
            gap = 0
        self._starts.append(len(self._choices))

    def _fitting(self, choice: str) -> list[int]:
        if choice == _END:
            return [OTHER_MARK]
        if choice[0] == "*":
            return [symbol for word, symbol in self.symbols.items() if word.endswith(choice[1:])]
        return [self.symbols[choice]]
