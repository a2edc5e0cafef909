"""Turney (2002): phrases picked by their tags, and scored by the company they keep."""

from typing import Any, ClassVar

import numpy as np

from polarity import languages
from polarity.core.caching import cached
from polarity.core.parameters import Count, Natural, parameters
from polarity.errors import NotApplicable, PolarityError
from polarity.lexical import pmi
from polarity.lexical.lexicon import Valences
from polarity.methods.lexicon.valence import ValenceScorer
from polarity.model.base import PolarityClassifier
from polarity.model.scorer import Guard
from polarity.resources.background import Sources, unlabelled_text
from polarity.storable import Storable, require
from polarity.text.corpus import Corpus, lowered
from polarity.text.ngrams import NgramIndex
from polarity.text.rules.reading import negated_tokens
from polarity.text.tags import ADVERBS, NOUNS, tagged


def phrase_ends(words: Corpus) -> np.ndarray:
    """Mark the second word of each pair that fits one of Turney's five tag patterns."""
    adjective, adverb, noun = (tagged(words, *tags) for tags in (["JJ"], ADVERBS, NOUNS))
    verb = tagged(words, "VB", "VBD", "VBN", "VBG")
    same_text = words.rows[1:] == words.rows[:-1]
    noun_follows = np.append(noun[2:] & same_text[1:], False)[: len(same_text)]
    ends = np.zeros(len(words.ids), bool)
    ends[1:] = same_text & (
        (adjective[:-1] & noun[1:])
        | ((adverb | adjective | noun)[:-1] & adjective[1:] & ~noun_follows)
        | (adverb[:-1] & verb[1:])
    )
    return ends


class Orientations(Storable):
    """The semantic orientation of each word and word pair that is near the seeds often enough."""

    def __init__(
        self, corpus: Corpus, seeds: dict[str, float], window: int, floor: int, origin: str
    ) -> None:
        words = lowered(corpus)
        index, codes = NgramIndex.build(words, 2)
        hits = np.zeros((len(index), 2), np.int64)
        for span in (1, 2):
            found, seed_counts = pmi.seed_hits(words, codes[span - 1], seeds, window, span)
            hits[: len(found)] += found
        if not seed_counts.all():
            raise NotApplicable(f"the seeds of one sign never occur in the {origin}")
        usable = np.flatnonzero(hits.max(axis=1) >= floor)
        self.index = index.restrict(usable)
        self.values = pmi.orientation(hits[usable], seed_counts)
        self.origin = origin

    def check_loaded(self) -> None:
        require(self.values.shape == (len(self.index),), "orientations")


@parameters
class Turney(ValenceScorer, PolarityClassifier):
    """Sums the orientation of a text's phrases. It never reads a label.

    `positive` and `negative` are seed words joined by "+". With `back_off`, the words of an unseen
    phrase count instead. `literal` is the paper's rule: "excellent" and "poor", and nothing more.
    """

    literal: bool = False
    positive: str | list | None = None
    negative: str | list | None = None
    back_off: bool = True
    negation: float = -0.5
    window: Count = 10
    min_hits: Natural = 4
    unlabelled: Sources = "auto"

    family: ClassVar[str] = "unsupervised"

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        self.require_english(training, "Turney's phrases need English part-of-speech tags")
        text = unlabelled_text(self.unlabelled, training, languages.english(), guard)
        seeds = self._seeds(self.positive, 1) | self._seeds(self.negative, -1)
        settings = (seeds, self.window, self.min_hits, text.origin("co-occurrence counts"))

        def count(corpus: Corpus) -> Orientations:
            if not text.name:
                return Orientations(corpus, *settings)
            return cached(
                "turney", (corpus.digest, settings), lambda: Orientations(corpus, *settings)
            )

        counted = text.corpus.derived(repr(settings), count)
        return {"co-occurrences": counted}

    def valences(self, texts: Corpus) -> Valences:
        known = self.resources_["co-occurrences"]
        words = lowered(texts)
        singles, pairs = known.index.codes(words)
        ends = phrase_ends(words)
        last = np.flatnonzero(ends & (pairs >= 0))
        first, columns = last - 1, pairs[last]
        if self.back_off and not self.literal:
            unseen = ends & (pairs < 0)
            alone = np.flatnonzero((unseen | np.roll(unseen, -1)) & (singles >= 0))
            first, last = np.append(first, alone), np.append(last, alone)
            columns = np.append(columns, singles[alone])
        negated = negated_tokens(words, self.language_)[first] & (not self.literal)
        values = known.values[columns] * np.where(negated, self.negation, 1.0)
        return Valences(words, first, last + 1, values, negated)

    def feature_weights(self) -> tuple[Any, np.ndarray]:
        known = self.resources_["co-occurrences"]
        return known.index.names, self.class_parts(known.values)

    def _seeds(self, given: str | list | None, sign: int) -> dict[str, float]:
        if given is None:
            listed = [word for word, value in languages.english().seeds.items() if value == sign]
            given = listed[:1] if self.literal else listed
        words = [
            str(w).strip().lower() for w in (given.split("+") if isinstance(given, str) else given)
        ]
        if not words or any(len(word.split()) != 1 for word in words):
            raise PolarityError(f"seeds are single words joined by '+', not {given!r}")
        return dict.fromkeys(words, float(sign))
