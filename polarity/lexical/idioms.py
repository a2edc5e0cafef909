"""Phrases in which a word does not mean what it does alone. lexicons/README.md has their form."""

from functools import lru_cache

import numpy as np

from polarity.errors import PolarityError
from polarity.languages import Language
from polarity.text.corpus import Corpus
from polarity.text.negation import PUNCTUATION
from polarity.utils.compiling import compiled

#: What an idiom does to its words: they do not negate, count for nothing, end a negation, or are
#: exempt from all three.
AFFIRM, MUTE, STOP, KEEP = 1, 2, 4, 8

_ACTIONS = {"affirm": AFFIRM, "mute": MUTE, "stop": STOP, "keep": KEEP}
_GAP, _END = "...", "$"
_LONGEST_GAP = 5
# Each word of a corpus has a symbol. These two are for the words that no idiom names.
_OTHER, _MARK = 0, 1


class Idioms:
    """The idioms of a language, as one row of slots, each of which fits some symbols."""

    def __init__(self, language: Language) -> None:
        slots: list[list[str]] = []
        actions, gaps, starts = [], [], [0]
        for pattern, action in language["idioms"].items():
            if action not in _ACTIONS:
                raise PolarityError(f"the idiom {pattern!r} needs one of {', '.join(_ACTIONS)}")
            parts = pattern.split()
            for before, part in zip(["", *parts], parts, strict=False):
                if part != _GAP:
                    slots.append(part.strip("[]").split("|"))
                    actions.append(_ACTIONS[action] if "[" in part or "[" not in pattern else 0)
                    gaps.append(_LONGEST_GAP if before == _GAP else 0)
            starts.append(len(slots))
        atoms = dict.fromkeys(atom for slot in slots for atom in slot if atom != _END)
        self.symbols = {atom: symbol for symbol, atom in enumerate(atoms, _MARK + 1)}
        self.endings = {atom[1:]: self.symbols[atom] for atom in atoms if atom[0] == "*"}
        fits = np.zeros((len(atoms) + _MARK + 1, len(slots)), bool)
        for at, slot in enumerate(slots):
            endings = tuple(atom[1:] for atom in slot if atom[0] == "*")
            fits[_MARK + 1 :, at] = [atom in slot or atom.endswith(endings) for atom in atoms]
            fits[_MARK, at] = _END in slot
        symbols, opened = np.nonzero(fits[:, starts[:-1]])
        opening = (np.searchsorted(symbols, np.arange(len(fits) + 1)), np.ascontiguousarray(opened))
        self.tables = (
            fits,
            *opening,
            *(np.array(each, np.int64) for each in (starts, gaps, actions)),
        )

    def actions(self, words: Corpus, kinds: np.ndarray) -> np.ndarray:
        """The actions on each token, as bits. `kinds` has each word's part in negation."""
        symbols = words.lookup(self.symbols, _OTHER, np.int32)
        for ending, symbol in self.endings.items():
            for at in words.ending(ending):
                symbols[at] = symbols[at] or symbol
        symbols[(kinds == PUNCTUATION) & (symbols == _OTHER)] = _MARK
        found = np.zeros(len(words.ids), np.uint8)
        _match(words.ids, words.offsets, symbols, *self.tables, found)
        return found


@lru_cache(maxsize=32)
def idioms_of(language: Language) -> Idioms:
    return Idioms(language)


@compiled()
def _match(
    ids: np.ndarray,
    offsets: np.ndarray,
    symbols: np.ndarray,
    fits: np.ndarray,
    first_opened: np.ndarray,
    opened: np.ndarray,
    starts: np.ndarray,
    gaps: np.ndarray,
    actions: np.ndarray,
    found: np.ndarray,
) -> None:
    places = np.empty(len(gaps), np.int64)
    for text in range(len(offsets) - 1):
        end = offsets[text + 1]
        for start in range(offsets[text], end):
            opener = symbols[ids[start]]
            for k in range(first_opened[opener], first_opened[opener + 1]):
                first, last = starts[opened[k]], starts[opened[k] + 1]
                at, slot, skipped = start, first, 0
                while slot < last:
                    # The end of a text is as good as a punctuation mark, and no gap crosses either.
                    symbol = symbols[ids[at]] if at < end else _MARK
                    if fits[symbol, slot]:
                        places[slot], slot, skipped = at, slot + 1, 0
                    elif skipped < gaps[slot] and symbol != _MARK:
                        skipped += 1
                    else:
                        break
                    at += 1
                for filled in range(first, last if slot == last else first):
                    if places[filled] < end:
                        found[places[filled]] |= actions[filled]
