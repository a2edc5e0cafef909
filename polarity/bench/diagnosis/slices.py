"""Kinds of text on which methods are known to differ, and the user's own groups."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from polarity.bench.checks import tested_rows
from polarity.bench.splitting.splits import Protocol
from polarity.data.dataset import Dataset
from polarity.errors import NotApplicable, PolarityError, unknown
from polarity.languages import Language
from polarity.lexical.reading import Reading
from polarity.resources.word_lists import word_list
from polarity.tabular.cells import cell_text
from polarity.text.corpus import Corpus, lowered
from polarity.text.negation import NEGATOR, word_kinds

MOST_GROUPS = 50

# This share of unseen words is many. Where few texts reach it, the highest fifth has many.
_MANY_UNSEEN, _HIGHEST_FIFTH = 0.2, 0.8
_LONGEST_NAME = 80


@dataclass
class Slice:
    name: str
    #: What its texts have in common. A group of the user's needs none.
    description: str
    #: Over all rows of the protocol.
    mask: np.ndarray


@dataclass
class Slicing:
    slices: list[Slice] = field(default_factory=list)
    #: Why a slice that was asked for is missing.
    omitted: list[str] = field(default_factory=list)

    def add(self, name: str, description: str, mask: np.ndarray) -> None:
        self.slices.append(Slice(name, description, mask))


def slice_rows(protocol: Protocol, language: Language, by_kind: bool, by: Sequence[str]) -> Slicing:
    """No slice depends on a method's answers."""
    slicing = Slicing()
    if by_kind:
        words = lowered(protocol.corpus)
        kinds = word_kinds(words, language)
        is_word = kinds <= NEGATOR
        _add_grammar(slicing, words, kinds, language)
        _add_lexicon(slicing, protocol.corpus, language)
        _add_unseen(slicing, protocol, words, is_word)
        _add_lengths(slicing, words.totals(is_word[words.ids]), tested_rows(protocol))
    for column in dict.fromkeys(column_named(protocol.data, name) for name in by):
        _add_groups(slicing, protocol, column)
    return slicing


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
        slicing.add("negation", "has a negating word", _has(words, kinds == NEGATOR))
    else:
        slicing.omitted.append(f"No slice for negation: there are no rules for {language}.")
    if contrasts:
        mask = _has(words, words.lookup(contrasts, False, bool))
        slicing.add("contrast", "has a word that turns the sentence", mask)
    else:
        slicing.omitted.append(f"No slice for contrast: there are no rules for {language}.")


def _has(words: Corpus, word_mask: np.ndarray) -> np.ndarray:
    return words.totals(word_mask[words.ids]) > 0


def _add_lexicon(slicing: Slicing, corpus: Corpus, language: Language) -> None:
    try:
        lexicon = word_list(None, language)
    except NotApplicable:
        slicing.omitted.append(f"No slices by lexicon words: no list is at hand for {language}.")
        return
    valences = lexicon.valences(Reading.of(corpus, language))
    rows = valences.words.rows[valences.starts]
    positive = np.bincount(rows[valences.values > 0], minlength=len(corpus)) > 0
    negative = np.bincount(rows[valences.values < 0], minlength=len(corpus)) > 0
    slicing.add("no lexicon word", f"has no word of {lexicon.origin}", ~positive & ~negative)
    slicing.add(
        "mixed words", "has both positive and negative words of that list", positive & negative
    )


def _add_unseen(slicing: Slicing, protocol: Protocol, words: Corpus, is_word: np.ndarray) -> None:
    """Each text is held against the training rows of the split that tests it."""
    unseen = np.zeros(len(words))
    for split in protocol.splits:
        trains = np.zeros(len(words), bool)
        trains[split.train] = True
        is_new = is_word.copy()
        is_new[words.ids[trains[words.rows]]] = False
        tested = np.concatenate(list(split.tests.values()))
        unseen[tested] = np.bincount(words.rows[is_new[words.ids]], minlength=len(words))[tested]

    shares = unseen / np.maximum(words.totals(is_word[words.ids]), 1)
    many = min(np.quantile(shares[tested_rows(protocol)], _HIGHEST_FIFTH), _MANY_UNSEEN)
    mask = (shares >= many) & (shares > 0)
    least = shares[mask].min(initial=_MANY_UNSEEN)
    slicing.add("many unseen words", f"{least:.0%} or more of its words are not in training", mask)


def _add_lengths(slicing: Slicing, lengths: np.ndarray, tested: np.ndarray) -> None:
    """Thirds of the tested texts, as nearly as texts of equal length allow."""
    short, medium = np.quantile(lengths[tested], [1 / 3, 2 / 3], method="lower").astype(int)
    slicing.add("short", f"up to {short:,} words", lengths <= short)
    between = (lengths > short) & (lengths <= medium)
    slicing.add("medium", f"{short + 1:,} to {medium:,} words", between)
    slicing.add("long", f"over {medium:,} words", lengths > medium)


def _add_groups(slicing: Slicing, protocol: Protocol, column: str) -> None:
    """Values that differ only in letter case or spaces are one group, as it is most often spelt."""
    cells = _groupable(protocol.data)[column][tested_rows(protocol)].tolist()
    spellings = list(map(_group_name, cells))
    names: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for spelling, count in Counter(spellings).most_common():
        names.setdefault(spelling.casefold(), spelling)
        sizes[spelling.casefold()] += count
    if list(sizes) == [""]:
        raise PolarityError(f"--by {column}: none of the tested rows has a value in that column")

    largest = [key for key, _ in sizes.most_common(MOST_GROUPS)]
    numbers = {key: number for number, key in enumerate(largest)}
    groups = np.full(len(protocol.y), -1)
    groups[tested_rows(protocol)] = [
        numbers.get(each.casefold(), len(largest)) for each in spellings
    ]
    for key, number in numbers.items():
        slicing.add(f"{column}: {names[key] or '(blank)'}", "", groups == number)
    if len(sizes) > len(largest):
        rest = f"{column}: ({len(sizes) - len(largest):,} smaller groups)"
        slicing.add(rest, "", groups == len(largest))


def _group_name(cell: object) -> str:
    # A column of whole numbers turns into floats where it has a blank.
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return " ".join(cell_text(cell).split())[:_LONGEST_NAME]
