"""Outside text that a method may learn from, less everything that overlaps the test rows."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from polarity.errors import NotApplicable
from polarity.languages import ENGLISH, Language, read_list
from polarity.model.scorer import Guard
from polarity.text.corpus import Corpus
from polarity.text.overlap import recognised, shared_texts


@dataclass(frozen=True, eq=False)
class WithNewer:
    """The usual unlabelled text, and texts that were written after the training rows."""

    usual: Any
    name: str
    texts: list[str] = field(repr=False)


# "auto", None for the training rows alone, or corpora: a list, or names and paths joined by "+".
Sources = str | os.PathLike | list | tuple | WithNewer | None

_IMDB_PUBLISHED = date(2011, 6, 30)
# Above this share of overlapping rows the data comes from the same source, and dropping the copies
# that can be recognised would leave others.
_SAME_SOURCE, _SAMPLE = 0.02, 200
# Training rows this long teach more about their own domain than film reviews can.
_SELF_SUFFICIENT_TOKENS = 5_000_000


@dataclass(frozen=True, eq=False)
class Background:
    """`name` is empty where the texts are the training rows themselves."""

    name: str
    corpus: Corpus
    labels: np.ndarray | None = None

    def origin(self, what: str) -> str:
        return f"{what} from {self.name or 'the training rows'}"

    def without(self, overlapping: np.ndarray) -> Background:
        if not overlapping.any():
            return self
        rows = np.flatnonzero(~overlapping)
        name = f"{self.name}, less {overlapping.sum():,} that overlap this data"
        labels = None if self.labels is None else self.labels[rows]
        return Background(name, self.corpus.take(rows), labels)


def wants_outside_text(sources: Sources) -> bool:
    return bool(sources) and str(sources).casefold() != "none"


def unlabelled_text(
    sources: Sources, training: Corpus, language: Language, guard: Guard | None
) -> Background:
    """The text for word vectors and co-occurrence counts."""
    if isinstance(sources, WithNewer):
        usual = unlabelled_text(sources.usual, training, language, guard)
        name = f"{usual.name or 'the training rows'} and the texts of {sources.name}"
        joined = [*usual.corpus, *sources.texts]
        return training.derived(name, lambda _: Background(name, Corpus.of(joined)))
    if sources == "auto":
        outside = None if is_self_sufficient(training) else film_reviews(training, language, guard)
        return outside or Background("", training)
    if not wants_outside_text(sources):
        return Background("", training)
    given = _mix(_listed(sources), guard.periods[1:] if guard else ())
    if guard is not None:
        given = guard.test.derived(given, lambda test: given.without(_overlap(test, given)[1]))
    if not len(given.corpus.ids):
        raise NotApplicable("no unlabelled text is left once the test rows are taken out of it")
    return given


def is_self_sufficient(training: Corpus) -> bool:
    return len(training.ids) >= _SELF_SUFFICIENT_TOKENS


def film_reviews(training: Corpus, language: Language, guard: Guard | None) -> Background | None:
    """The IMDB training reviews, unless language, dates or a shared source rule them out."""
    if not language.is_english or (guard and guard.begins_by(_IMDB_PUBLISHED)):
        return None
    if guard and is_imdb_test(guard.test):
        return None

    def screen(dataset: Corpus) -> list[Background | None]:
        # A small sample shows plain cases, in a tenth of the time.
        sample = dataset.take(np.arange(0, len(dataset), len(dataset) // _SAMPLE + 1))
        if len(dataset) > 10 * _SAMPLE and _overlap(sample, _imdb())[0].mean() > 5 * _SAME_SOURCE:
            return [None]
        ours, theirs = _overlap(dataset, _imdb())
        return [None if ours.sum() > _SAME_SOURCE * len(ours) else _imdb().without(theirs)]

    return (guard.dataset if guard else training).derived("film reviews", screen)[0]


def is_imdb_test(texts: Corpus) -> bool:
    """Whether these are among the IMDB test reviews, which share a source with the others."""
    return recognised(texts, np.array(list(read_list(ENGLISH, "imdb-test")), np.uint32))


def imdb_rows(texts: Corpus) -> np.ndarray:
    """Mark the texts that overlap the IMDB training reviews."""
    return texts.derived("imdb rows", lambda texts: _overlap(texts, _imdb())[0])


def is_from(texts: Corpus, name: str) -> bool:
    """Whether these texts share a source with a corpus, as far as this machine has that corpus."""
    from polarity.data.corpora.catalogue import CATALOGUE
    from polarity.data.corpora.download import find
    from polarity.data.load import load_dataset

    def overlaps(texts: Corpus) -> bool:
        if name == "imdb":
            return is_imdb_test(texts) or imdb_rows(texts).mean() > _SAME_SOURCE
        if not all(map(find, CATALOGUE[name].files)):
            return False
        return shared_texts(texts, Corpus.of(load_dataset(name).texts))[0].mean() > _SAME_SOURCE

    return bool(texts.derived(("from", name), overlaps))


def subjectivity_sentences(training: Corpus, guard: Guard | None) -> Background:
    """The subjectivity corpus, which shares its source with the `rt`, `mr` and `sst` sentences."""
    whole = _named("subjectivity")
    dataset = guard.dataset if guard else training
    return dataset.derived(whole, lambda rows: whole.without(_overlap(rows, whole)[1]))


def _overlap(rows: Corpus, background: Background) -> tuple[np.ndarray, np.ndarray]:
    return shared_texts(rows, background.corpus)


@cache
def _imdb() -> Background:
    from polarity.data.corpora.packaged import imdb_training

    data = imdb_training()
    name = "the 25,000 IMDB training reviews (Maas et al. 2011)"
    return Background(name, Corpus.of(data.texts), data.labels)


@cache
def _named(name: str) -> Background:
    from polarity.data.load import load_dataset

    data = load_dataset(name)
    return Background(f"the {name} corpus (Pang and Lee 2004)", Corpus.of(data.texts), data.labels)


def _listed(sources: Any) -> tuple[tuple[str, int], ...]:
    """Each source with the time it was last changed, so that an edited file is read again."""
    if isinstance(sources, str) and not Path(sources).exists():
        sources = sources.split("+")
    names: Sequence[Any] = sources if isinstance(sources, list | tuple) else [sources]
    return tuple((str(n), Path(n).stat().st_mtime_ns if Path(n).exists() else 0) for n in names)


@lru_cache(maxsize=4)
def _mix(sources: tuple[tuple[str, int], ...], closed: tuple[tuple[date, date], ...]) -> Background:
    from polarity.data.load import load_texts

    texts = [text for source, _ in sources for text in load_texts(source, not_between=closed)]
    names = " and ".join(Path(source).name for source, _ in sources)
    return Background(f"{len(texts):,} texts of {names}", Corpus.of(texts))
