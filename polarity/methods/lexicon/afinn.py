"""Summed valence from a word list."""

from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from polarity.core.parameters import Count, parameters
from polarity.errors import NotApplicable
from polarity.languages import Language
from polarity.lexical import packaged
from polarity.lexical.lexicon import Valences, aside_names
from polarity.lexical.matching import summed_valences
from polarity.methods.lexicon.valence import ValenceScorer
from polarity.model.explanation import BIAS
from polarity.model.scorer import Evidence, Guard
from polarity.resources import word_lists
from polarity.text import detection
from polarity.text.corpus import Corpus
from polarity.text.rules.context import UNLIMITED
from polarity.text.rules.reading import Reading, has_rules


@parameters
class AfinnScorer(ValenceScorer):
    """Sums the valence of listed words and phrases (Nielsen 2011).

    A valence within `negation_reach` words after a negator is multiplied by `negation`. Without
    `rules`, a negator reaches to the next punctuation mark, and names and idioms count as words.
    """

    lexicon: word_lists.Source = None
    negation: float = -0.5
    negation_reach: Count | None = None
    inflections: bool = True
    rules: bool = True

    # True where no text showed the language, so that each is read by the list of its own.
    by_text_ = False
    _starts_as_python = True

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        language = self.language_of(training)
        if self.lexicon is None and not self.rules and language.is_english:
            return {"lexicon": packaged.afinn()}
        return {"lexicon": word_lists.word_list(self.lexicon, language)}

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        super().learn(texts, y)
        self.by_text_ = self.language == "auto" and self.lexicon is None and not len(texts)

    def for_language(self, language: Language) -> AfinnScorer | None:
        if self.lexicon is not None or self.calibrate:
            return None
        if language.code not in self._others:
            other = copy(self)
            other.language, other.language_, other.by_text_ = language.code, language, False
            try:
                other.resources_ = other.gather(Corpus.of([]), None)
            except NotApplicable:
                self._others[language.code] = None
            else:
                self._others[language.code] = other
        return self._others[language.code]

    def _figures(self, texts: Corpus) -> np.ndarray:
        language, rules = self.language_, has_rules(self.language_, self.rules)
        matcher = self.resources_["lexicon"].matcher(
            texts.edition, language, self.inflections, rules
        )
        tables = matcher.reader.patterns, matcher.trie, matcher.values, rules
        negation = self.negation_reach or UNLIMITED, float(self.negation)
        return matcher.reader.tokens(texts).map(summed_valences, *tables, *negation)

    def sums(self, texts: Corpus) -> np.ndarray:
        figures = self._figures(texts)

        sums, is_doubtful = figures[:, :2], figures[:, 2]
        if self.by_text_ and np.count_nonzero(is_doubtful):
            doubtful = np.flatnonzero(is_doubtful)
            for model, rows in self._foreign(texts.take(doubtful)):
                sums[doubtful[rows]] = model.sums(texts.take(doubtful[rows])) if model else 0
        return sums

    def evidence(self, text: Corpus) -> Evidence:
        for model, _ in self._foreign(text) if self._figures(text)[0, 2] else ():
            return model.evidence(text) if model else ([BIAS], self.intercepts_[None])

        names, parts = self.valence_evidence(text)
        reading = Reading.of(text, self.language_, self.rules)
        asides = aside_names(reading.words, reading.read.moods)
        return [*asides, *names], np.pad(parts, [(len(asides), 0), (0, 0)])

    def valences(self, texts: Corpus) -> Valences:
        reading = Reading.of(texts, self.language_, self.rules)
        found = self.resources_["lexicon"].valences(reading, self.inflections, self.negation_reach)
        return found.felt(self.negation)

    def feature_weights(self) -> tuple[Any, np.ndarray]:
        words, values = zip(*self.resources_["lexicon"].items(), strict=True)
        return (lambda rows: [words[row] for row in rows]), self.class_parts(np.array(values))

    def _foreign(self, texts: Corpus) -> list[tuple[AfinnScorer | None, np.ndarray]]:
        found = detection.foreign_rows(texts, self.language_) if self.by_text_ else {}
        return [(self.for_language(language), rows) for language, rows in found.items()]

    @cached_property
    def _others(self) -> dict[str, AfinnScorer | None]:
        return {}
