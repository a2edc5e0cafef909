"""Aspects and their polarity, learnt from labelled sentences."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np

from polarity import languages
from polarity.aspects.categories import CategoryClassifier
from polarity.aspects.clauses import Clauses
from polarity.aspects.context import MentionContext
from polarity.aspects.terms import Mentions, find_keywords
from polarity.core.storage import read_object, write_object
from polarity.data.corpora.absa import AspectSentence
from polarity.data.corpora.packaged import imdb_training
from polarity.errors import PolarityError
from polarity.languages import Language
from polarity.learners import batch
from polarity.lexical.induction import from_labels
from polarity.lexical.lexicon import Lexicon
from polarity.lexical.matching import MAX_PHRASE_TOKENS
from polarity.resources.word_lists import word_lists
from polarity.storable import Storable
from polarity.text import detection
from polarity.text.corpus import Corpus, lowered
from polarity.text.view import stemmed

MAX_CATEGORIES = 200

_C = 0.15
# Where a category is voiced in its sentence is a guess, so its label counts for less than a term's.
_CATEGORY_COST = 0.5
_FILM_WORDS = 6000
_BATCH = 30_000


class AspectModel(Storable):
    """Learns categories, terms and polarities: whichever of them the sentences are labelled with.

    It finds categories if it learnt any, and otherwise the terms that it saw.

    Parameters
    ----------
    sentences
        Labelled sentences, from `read_labelled`.
    language : str
        A code such as `es`. By default it is detected.

    Examples
    --------
    >>> import pandas as pd
    >>> from polarity.aspects import read_labelled
    >>> rows = {"text": ["Tasty pizza", "Rude waiter"] * 5, "aspect": ["food", "service"] * 5}
    >>> pd.DataFrame(rows).to_csv("labelled.csv", index=False)
    >>> AspectModel(read_labelled("labelled.csv")).categories(["The pizza was tasty"])
    [['food']]
    """

    def __init__(self, sentences: Iterable[AspectSentence], language: str = "auto") -> None:
        sentences = list(sentences)
        words = lowered(Corpus.of([sentence.text for sentence in sentences]))
        kept = np.flatnonzero(words.lengths > 0)
        sentences, words = [sentences[row] for row in kept], words.take(kept)
        self.names = sorted({c.category for s in sentences for c in s.categories})
        terms = sorted({term.term.lower() for s in sentences for term in s.terms})
        lengths = zip(terms, Corpus.of(terms).lengths, strict=True)
        self.terms = [term for term, length in lengths if 0 < length <= MAX_PHRASE_TOKENS]
        if not self.names and not self.terms:
            raise PolarityError("no sentence is labelled with an aspect")
        self.language = detection.settled(language, words)
        self.classifier = self._learn_categories(sentences, words) if self.names else None
        self._learn_polarity(sentences, words)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> AspectModel:
        """Read a model that `save` wrote."""

        def check(found: object) -> None:
            if not isinstance(found, AspectModel):
                raise PolarityError(f"{path} holds a method's model, and not a model of aspects")
            if found.classifier:
                found.categories(["a good test"])
            if found.context:
                found.polarities(["a good test"], [(7, 11)])

        return read_object(path, check)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file."""
        write_object(self, path)

    def migrate_from(self, format: int) -> None:
        if format <= 2:
            self.language = languages.of_format_2(self.language)

    def categories(self, sentences: Iterable[str]) -> list[list[str]]:
        """The categories of each sentence."""
        found = self._marks(lowered(Corpus.of(sentences, self.language.edition)))
        return [[self.names[column] for column in np.flatnonzero(row)] for row in found]

    def polarities(self, sentences: Sequence[str], spans: Sequence[tuple[int, int]]) -> list[str]:
        """The polarity towards one term of each sentence, given by its character positions."""
        words = lowered(Corpus.of(sentences, self.language.edition))
        if len(spans) != len(words) or not words.lengths.all():
            raise PolarityError("each term needs one sentence, which must not be empty")
        positions = _token_spans(words, np.arange(len(words)), spans)
        return [self.classes[best] for best in self.scores(words, *positions).argmax(axis=1)]

    def mentions(self, clauses: Clauses) -> Mentions:
        if self.classifier is None:
            return _merged_inflections(clauses, self.terms)
        rows, categories = np.nonzero(self._marks(clauses.sentences))
        anchors = self.classifier.anchors(clauses.sentences, rows, categories)
        return Mentions(self.names, categories, anchors, anchors + 1)

    def scores(self, words: Corpus, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """A score for each mention and each of `classes`."""
        if self.context is None:
            raise PolarityError("this model was not trained on two or more polarities")
        scores = [np.empty((0, len(self.intercepts)))]
        for rows in _batches(len(starts)):
            X = self.context.features(words, starts[rows], ends[rows])
            scores.append(X @ self.weights + self.intercepts)
        found = np.concatenate(scores)
        return np.hstack([-found, found]) if len(self.classes) == 2 else found

    def _marks(self, words: Corpus) -> np.ndarray:
        if self.classifier is None:
            raise PolarityError("this model was trained on terms, and knows no categories")
        found = [self.classifier.predict(words.take(rows)) for rows in _batches(len(words))]
        return np.concatenate([np.empty((0, len(self.names)), bool), *found])

    def _learn_categories(
        self, sentences: list[AspectSentence], words: Corpus
    ) -> CategoryClassifier:
        if len(self.names) > MAX_CATEGORIES:
            raise PolarityError(
                f"there are {len(self.names):,} categories, past the limit of {MAX_CATEGORIES}; "
                "if they are words of the texts, call their column 'term'"
            )
        labelled = ({label.category for label in sentence.categories} for sentence in sentences)
        marks = np.array([[name in labels for name in self.names] for labels in labelled])
        for name, column in zip(self.names, marks.T, strict=True):
            if column.all():
                raise PolarityError(f"every sentence is about {name!r}; add some that are not")
        return CategoryClassifier(words, marks, self.language)

    def _learn_polarity(self, sentences: list[AspectSentence], words: Corpus) -> None:
        terms = [(row, t) for row, s in enumerate(sentences) for t in s.terms if t.polarity]
        topics = [(row, c) for row, s in enumerate(sentences) for c in s.categories if c.polarity]
        labels = [term.polarity for _, term in terms] + [topic.polarity for _, topic in topics]
        self.classes = sorted(set(labels))
        self.context: MentionContext | None = None
        if len(self.classes) < 2:
            return
        rows = np.array([row for row, _ in terms], np.int64)
        starts, ends = _token_spans(words, rows, [(term.start, term.end) for _, term in terms])
        if self.classifier and topics:
            rows, columns = np.array([(r, self.names.index(c.category)) for r, c in topics]).T
            anchors = self.classifier.anchors(words, rows, columns)
            starts, ends = np.append(starts, anchors), np.append(ends, anchors + 1)
        self.context = MentionContext(self.language, _lexicons(self.language))
        costs = np.repeat([1, _CATEGORY_COST if terms else 1], [len(terms), len(topics)])
        X, y = self.context.features(words, starts, ends), np.searchsorted(self.classes, labels)
        self.weights, self.intercepts = batch.svm(X, y, costs, _C, 0)


def _batches(size: int) -> Iterator[np.ndarray]:
    return (np.arange(start, min(start + _BATCH, size)) for start in range(0, size, _BATCH))


def _token_spans(
    words: Corpus, rows: np.ndarray, spans: Sequence[tuple[int, int]]
) -> tuple[np.ndarray, np.ndarray]:
    """Character positions as token positions. A span always gets at least one token."""
    before = [
        words[row][:at] for row, span in zip(rows.tolist(), spans, strict=True) for at in span
    ]
    first, last = Corpus.of(before, words.edition).lengths.reshape(-1, 2).T
    first = first.clip(0, words.lengths[rows] - 1)
    last = last.clip(first + 1, words.lengths[rows])
    return words.offsets[rows] + first, words.offsets[rows] + last


def _merged_inflections(clauses: Clauses, terms: list[str]) -> Mentions:
    """Terms as keywords. "Price" and "prices" are one aspect, under the shorter name."""
    terms = sorted(terms, key=len, reverse=True)
    stems = stemmed(clauses.language)(Corpus.of(terms, clauses.language.edition))
    shortest = {tuple(stems.tokens(row)): term for row, term in enumerate(terms)}
    return find_keywords(clauses, {term: [term] for term in shortest.values()})


@cache
def _lexicons(language: Language) -> list[Lexicon]:
    if not language.is_english:
        return list(word_lists("auto", language).values())
    films = imdb_training()
    induced = from_labels(films.texts, films.labels, size=_FILM_WORDS, language=language.code)
    return [*word_lists("auto", language, ("vader", "wordnet")).values(), induced]
