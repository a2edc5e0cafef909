"""Kinds of text on which methods are known to differ, and the user's own groups."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from polarity.bench.checks import tested_rows
from polarity.bench.splitting.splits import Protocol
from polarity.data.dataset import Dataset
from polarity.errors import NotApplicable, PolarityError, unknown
from polarity.labels import number
from polarity.languages import Language
from polarity.resources.word_lists import word_list
from polarity.tabular.cells import cell_text
from polarity.tabular.dates import parse_dates
from polarity.text.corpus import Corpus, lowered
from polarity.text.rules.context import NEGATOR
from polarity.text.rules.reading import Reading, word_roles

MOST_GROUPS = 50

# This share of unseen words is many. Where few texts reach it, the highest fifth has many.
_MANY_UNSEEN, _HIGHEST_FIFTH = 0.2, 0.8
_LONGEST_NAME = 80


@dataclass
class Slice:
    name: str
    #: What its texts have in common. A group of the user's needs none.
    description: str
    #: Over the tested rows, in the data's order.
    mask: np.ndarray


@dataclass
class Slicing:
    slices: list[Slice] = field(default_factory=list)
    #: Why a slice that was asked for is missing.
    omitted: list[str] = field(default_factory=list)

    def add(self, name: str, description: str, mask: np.ndarray) -> None:
        self.slices.append(Slice(name, description, mask))


def slice_by_kind(protocol: Protocol, language: Language) -> Slicing:
    """No slice depends on a method's answers."""
    slicing, tested, corpus = Slicing(), tested_rows(protocol), protocol.corpus
    if len(tested) < len(corpus):
        corpus = corpus.take(tested)
    words = lowered(corpus)
    kinds = word_roles(words, language)
    lengths = words.lengths - _counts(words, kinds > NEGATOR)
    _add_grammar(slicing, words, kinds, language)
    _add_lexicon(slicing, corpus, language)
    _add_unseen(slicing, _unseen(protocol, words, kinds <= NEGATOR) / np.maximum(lengths, 1))
    _add_lengths(slicing, lengths)
    return slicing


def slice_by_columns(protocol: Protocol, by: Sequence[str]) -> list[Slice]:
    slicing, tested = Slicing(), tested_rows(protocol)
    for column in dict.fromkeys(column_named(protocol.data, name) for name in by):
        _add_groups(slicing, column, _groupable(protocol.data)[column][tested].tolist())
    return slicing.slices


def column_named(data: Dataset, wanted: str) -> str:
    """The column that the user means, by its name in any letter case or its number from 1."""
    columns = _groupable(data)
    spellings = {str(number): name for number, name in enumerate(data.columns, 1)}
    spellings |= {name.strip().casefold(): name for name in columns}
    if wanted in columns:
        return wanted
    if (name := spellings.get(str(wanted).strip().casefold())) is None:
        raise PolarityError(f"{data.name}: {unknown('column for --by', wanted, columns)}")
    return name


def _groupable(data: Dataset) -> dict[str, np.ndarray]:
    return {"label": data.labels} | data.columns


def _add_grammar(slicing: Slicing, words: Corpus, kinds: np.ndarray, language: Language) -> None:
    opposing = [word for word, sign in language["conjunctions"].items() if float(sign) < 0]
    contrasts = dict.fromkeys([*language["contrast"], *opposing], True)
    if language["negators"]:
        slicing.add("negation", "has a negating word", _counts(words, kinds == NEGATOR) > 0)
    else:
        slicing.omitted.append(f"No slice for negation: there are no rules for {language}.")
    if contrasts:
        mask = _counts(words, words.lookup(contrasts, False, bool)) > 0
        slicing.add("contrast", "has a word that turns the sentence", mask)
    else:
        slicing.omitted.append(f"No slice for contrast: there are no rules for {language}.")


def _counts(words: Corpus, word_mask: np.ndarray) -> np.ndarray:
    """How many of each text's tokens are among the marked words."""
    return _by_text(words, np.flatnonzero(word_mask.take(words.ids)))


def _by_text(words: Corpus, tokens: np.ndarray) -> np.ndarray:
    """How many of these token positions, which ascend, are in each text."""
    return np.diff(np.searchsorted(tokens, words.offsets))


def _add_lexicon(slicing: Slicing, corpus: Corpus, language: Language) -> None:
    try:
        lexicon = word_list(None, language)
    except NotApplicable:
        slicing.omitted.append(f"No slices by lexicon words: no list is at hand for {language}.")
        return
    valences = lexicon.valences(Reading.of(corpus, language))
    positive = _by_text(valences.words, valences.starts[valences.values > 0]) > 0
    negative = _by_text(valences.words, valences.starts[valences.values < 0]) > 0
    slicing.add("no lexicon word", f"has no word of {lexicon.origin}", ~positive & ~negative)
    slicing.add(
        "mixed words", "has both positive and negative words of that list", positive & negative
    )


def _unseen(protocol: Protocol, words: Corpus, is_word: np.ndarray) -> np.ndarray:
    """How many words of each tested text are not in the training rows of its own split."""
    whole, tested = protocol.corpus, tested_rows(protocol)
    # Words that no tested text has all share the last place.
    numbers = {word: place for place, word in enumerate(words.words)}
    places = np.array([numbers.get(word.lower(), -1) for word in whole.words], np.intp)
    unseen = np.zeros(len(words))
    for split in protocol.splits:
        trains = np.zeros(len(whole), bool)
        trains[split.train] = True
        known = np.zeros(len(whole.words), bool)
        known[whole.ids[trains.repeat(whole.lengths)]] = True
        is_new = np.append(is_word, False)
        is_new[places[known]] = False
        rows = np.searchsorted(tested, np.concatenate(list(split.tests.values())))
        unseen[rows] = _counts(words, is_new)[rows]
    return unseen


def _add_unseen(slicing: Slicing, shares: np.ndarray) -> None:
    many = min(np.quantile(shares, _HIGHEST_FIFTH), _MANY_UNSEEN)
    mask = (shares >= many) & (shares > 0)
    least = shares[mask].min(initial=_MANY_UNSEEN)
    slicing.add("many unseen words", f"{least:.0%} or more of its words are not in training", mask)


def _add_lengths(slicing: Slicing, lengths: np.ndarray) -> None:
    """Thirds of the tested texts, as nearly as texts of equal length allow."""
    short, medium = np.quantile(lengths, [1 / 3, 2 / 3], method="lower").astype(int)
    slicing.add("short", f"up to {short:,} words", lengths <= short)
    between = (lengths > short) & (lengths <= medium)
    slicing.add("medium", f"{short + 1:,} to {medium:,} words", between)
    slicing.add("long", f"over {medium:,} words", lengths > medium)


def _add_groups(slicing: Slicing, column: str, cells: list[object]) -> None:
    """Values that differ only in letter case or spaces are one group, as it is most often spelt."""
    spellings = list(map(_group_name, cells))
    names: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for spelling, count in Counter(spellings).most_common():
        names.setdefault(spelling.casefold(), spelling)
        sizes[spelling.casefold()] += count
    if list(sizes) == [""]:
        raise PolarityError(f"--by {column}: none of the tested rows has a value in that column")

    largest = _in_order([key for key, _ in sizes.most_common(MOST_GROUPS)])
    places = {key: place for place, key in enumerate(largest)}
    groups = np.array([places.get(spelling.casefold(), len(largest)) for spelling in spellings])
    for key, place in places.items():
        slicing.add(f"{column}: {names[key] or '(blank)'}", "", groups == place)
    if len(sizes) > len(largest):
        rest = f"{column}: ({len(sizes) - len(largest):,} smaller groups)"
        slicing.add(rest, "", groups == len(largest))


def _in_order(groups: list[str]) -> list[str]:
    """Numbers and dates ascend, with the blank group last. Other groups stay as they are."""
    filled = list(filter(None, groups))
    values = np.array(list(map(number, filled)), float)
    if np.isnan(values).any():
        with suppress(PolarityError):
            values = parse_dates(filled).days
    if np.isnan(values).any():
        return groups
    ascending = [group for _, group in sorted(zip(values, filled, strict=True))]
    return [*ascending, ""] if "" in groups else ascending


def _group_name(cell: object) -> str:
    # A column of whole numbers turns into floats where it has a blank.
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(cell_text(cell).split())[:_LONGEST_NAME]
