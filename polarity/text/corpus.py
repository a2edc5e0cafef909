"""Texts as one array of token ids."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, repeat
from typing import Any, cast

import numpy as np

from polarity.errors import PolarityError
from polarity.languages import EDITION
from polarity.text import tokens
from polarity.text.encoding import Encoded, encode, number
from polarity.text.interning import expand, recode, renumber
from polarity.utils.compiling import is_interpreting
from polarity.utils.limits import TEXT_CHARACTERS

# A table this many times smaller than the vocabulary is quicker to walk than the vocabulary.
_FEW = 8
# Up to this many characters, a model's own table of chunks is quicker than encoding the texts.
_FEW_CHARACTERS = 20_000


class Corpus(Sequence[str]):
    """A sequence of texts, with their tokens coded as integers. Make one with `Corpus.of`.

    Text `i` has the tokens `[words[t] for t in ids[offsets[i]:offsets[i + 1]]]`. Ids follow first
    appearance and every word occurs, so a slice equals the same texts encoded afresh: nothing about
    the other rows can reach a model through it.

    Parameters
    ----------
    texts : sequence of str
        The raw texts. Garbled ones stay so here, and are mended for their tokens.
    ids : array
        Every token's id.
    offsets : array
        Where each text's tokens start, and then where the last ends.
    words : list of str
        The word of each id.
    capitals : array, optional
        Marks the tokens that were written with a capital first. It is None once words have been
        rewritten.
    edition : int
        The edition of the token rules.

    Examples
    --------
    >>> corpus = polarity.Corpus.of(["Good food", "good"])
    >>> corpus.words, corpus.ids.tolist()
    (['good', 'food'], [0, 1, 0])
    """

    #: Whether these are a few texts whose tokens nobody has asked for yet.
    is_few = False

    def __init__(
        self,
        texts: Sequence[str],
        ids: np.ndarray,
        offsets: np.ndarray,
        words: list[str],
        capitals: np.ndarray | None = None,
        edition: int = EDITION,
    ) -> None:
        self.texts, self.ids, self.offsets, self.words = texts, ids, offsets, words
        self.capitals, self.edition = capitals, edition
        self._derived: dict[Any, Any] = {}

    @classmethod
    def of(cls, texts: Iterable[str], edition: int | None = None) -> Corpus:
        """Encode texts. A Corpus is returned as it is, unless another `edition` is asked for."""
        if not isinstance(texts, Corpus):
            corpus = cls.unread(texts, edition)
            return corpus if corpus.is_few else corpus.encoded()
        if edition in (None, texts.edition):
            return texts
        return texts.derived(("edition", edition), lambda corpus: cls.of(corpus.texts, edition))

    @classmethod
    def unread(cls, texts: Iterable[str], edition: int | None = None) -> Corpus:
        """Texts that are encoded only if their tokens are asked for."""
        corpus = cls.__new__(cls)
        corpus.texts, characters = _checked(texts)
        corpus.edition, corpus._derived = edition or EDITION, {}
        corpus.is_few = characters <= _FEW_CHARACTERS or is_interpreting.get()
        return corpus

    def encoded(self) -> Corpus:
        """The corpus itself, now with its tokens."""
        if "ids" not in vars(self):
            vars(self).update(encode(self.texts, self.edition)._asdict(), is_few=False)
        return self

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for an attribute that is not there yet."""
        if name not in Encoded._fields:
            raise AttributeError(f"a Corpus has no attribute {name!r}")
        return vars(self.encoded())[name]

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: Any) -> Any:
        return self.texts[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self.texts, self.ids, self.offsets, self.words, self.capitals, self.edition)

    def __repr__(self) -> str:
        return f"Corpus({len(self):,} texts, {len(self.ids):,} tokens, {len(self.words):,} words)"

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.offsets[1:] - self.offsets[:-1]

    @cached_property
    def rows(self) -> np.ndarray:
        """The text that each token belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the tokens."""
        state = hashlib.sha256(tokens.END.join(self.words).encode())
        state.update(self.ids.tobytes())
        state.update(self.offsets.tobytes())
        return state.hexdigest()

    @cached_property
    def _ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def derived[T](self, key: Hashable, derive: Callable[[Corpus], T]) -> T:
        """`derive(self)`, computed once for each `key`."""
        if key not in self._derived:
            result = derive(self)
            # None stands for the corpus itself: a cycle would keep large batches in memory.
            self._derived[key] = None if result is self else result
        return cast(T, self if self._derived[key] is None else self._derived[key])

    def tokens(self, row: int) -> list[str]:
        """The tokens of one text."""
        return [self.words[t] for t in self.ids[self.offsets[row] : self.offsets[row + 1]].tolist()]

    def lookup(self, table: Mapping[str, Any], default: Any, dtype: Any) -> np.ndarray:
        """Each word's entry in `table`. Index the result by `ids` for each token's."""
        if len(table) * _FEW > len(self.words):
            return np.fromiter(map(table.get, self.words, repeat(default)), dtype, len(self.words))
        found, listed = np.full(len(self.words), default, dtype), self._ids.keys() & table.keys()
        found[[self._ids[word] for word in listed]] = [table[word] for word in listed]
        return found

    def codes(self, table: Mapping[str, int]) -> np.ndarray:
        """Each token's code in another vocabulary, or -1."""
        return recode(self.ids, self.lookup(table, -1, np.int32))

    def flags(self, test: Callable[[str], object]) -> np.ndarray:
        """Whether each word passes `test`."""
        return np.fromiter(map(test, self.words), bool, len(self.words))

    def totals(self, token_values: np.ndarray) -> np.ndarray:
        """The sum of a value per token over each text."""
        return np.bincount(self.rows, token_values, len(self))

    def take(self, rows: Any) -> Corpus:
        """The texts at the given positions."""
        rows = np.asarray(rows, np.int32)
        if "ids" not in vars(self):
            return Corpus.of([self.texts[row] for row in rows.tolist()], self.edition)
        spans = partial(expand, rows, np.arange(len(rows) + 1), part_offsets=self.offsets)
        ids, offsets = spans(self.ids)
        capitals = None if self.capitals is None else spans(self.capitals)[0]
        return self._compact([self.texts[row] for row in rows.tolist()], ids, offsets, capitals)

    def keep(self, token_mask: np.ndarray) -> Corpus:
        """The same texts with only the marked tokens."""
        offsets = _offsets(token_mask)[self.offsets]
        capitals = None if self.capitals is None else self.capitals[token_mask]
        return self._compact(self.texts, self.ids[token_mask], offsets, capitals)

    def regroup(self, texts: Sequence[str], offsets: np.ndarray) -> Corpus:
        """The same tokens, divided among other texts."""
        return Corpus(texts, self.ids, offsets, self.words, self.capitals, self.edition)

    def rename(self, names: list[str]) -> Corpus:
        """Give each word a new name. Words that get the same name merge."""
        if names == self.words:
            return self
        codes, words = number(names)
        return self._respelled(recode(self.ids, codes), words)

    def rewrite(self, rule: Callable[[str], Sequence[str]]) -> Corpus:
        """Replace each word by any number of words."""
        replacements = list(map(rule, self.words))
        sizes = np.fromiter(map(len, replacements), np.int64, len(replacements))
        codes, words = number(chain.from_iterable(replacements))
        ids, offsets = expand(self.ids, self.offsets, codes, _offsets(sizes))
        return Corpus(self.texts, ids, offsets, words, None, self.edition)

    def prefix(self, token_mask: np.ndarray, prefix: str) -> Corpus:
        """Put `prefix` before the marked tokens, which makes them words of their own."""
        size, words = len(self.words), self.words
        ids = token_mask * np.int32(size)
        ids += self.ids
        old = renumber(ids, 2 * size)
        names = [words[t] if t < size else prefix + words[t - size] for t in old.tolist()]
        return self._respelled(ids, names)

    def replace(self, token_mask: np.ndarray, word: str) -> Corpus:
        """Put a word that the corpus lacks in place of the marked tokens."""
        ids = self.ids.copy()
        ids[token_mask] = len(self.words)
        words = [*self.words, word]
        return self._respelled(
            ids, list(map(words.__getitem__, renumber(ids, len(words)).tolist()))
        )

    def split(self, token_ends: np.ndarray) -> tuple[Corpus, np.ndarray]:
        """Cut texts after each marked token. Returns the parts and the text each came from.

        The parts have tokens only: their raw texts are empty.
        """
        offsets = np.union1d(self.offsets, np.flatnonzero(token_ends) + 1)
        parts = self.regroup([""] * (len(offsets) - 1), offsets)
        return parts, self.rows[offsets[:-1]]

    def _respelled(self, ids: np.ndarray, words: list[str]) -> Corpus:
        return Corpus(self.texts, ids, self.offsets, words, self.capitals, self.edition)

    def _compact(
        self,
        texts: Sequence[str],
        ids: np.ndarray,
        offsets: np.ndarray,
        capitals: np.ndarray | None,
    ) -> Corpus:
        words = list(map(self.words.__getitem__, renumber(ids, len(self.words)).tolist()))
        return Corpus(texts, ids, offsets, words, capitals, self.edition)


def lowered(corpus: Corpus) -> Corpus:
    """The corpus without its all-capitals emphasis."""
    return corpus.derived("lowered", lambda c: c.rename(list(map(str.lower, c.words))))


def _offsets(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def _checked(texts: Any) -> tuple[list[str], int]:
    """The texts as a list, and how many characters they have in all."""
    if isinstance(texts, (str, bytes)):
        raise PolarityError("expected a list of texts, got a single string: pass [text]")
    if getattr(texts, "ndim", 1) != 1:
        raise PolarityError(f"expected one column of texts, got a table of shape {texts.shape}")
    listed = texts.tolist() if hasattr(texts, "tolist") else list(texts)
    characters = 0
    for row, text in enumerate(listed):
        if not isinstance(text, str):
            raise PolarityError(f"text {row} is not a string: {text!r:.40}")
        if len(text) > TEXT_CHARACTERS:
            raise PolarityError(f"text {row} is longer than {TEXT_CHARACTERS:,} characters")
        characters += len(text)
    return listed, characters
