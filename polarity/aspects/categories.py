"""Which of some given aspects a sentence is about: any number of them, or none."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array, hstack

from polarity import languages
from polarity.aspects.context import letter_grams
from polarity.aspects.nouns import noun_tokens
from polarity.languages import Language
from polarity.learners import batch
from polarity.learners.counts import class_totals, scaled
from polarity.model.ngram_features import NgramFeatures
from polarity.storable import Storable
from polarity.text.corpus import Corpus
from polarity.text.view import View, stemmed

_C = 0.5
# Margins above which a category counts. The best category of a sentence needs less.
_ENOUGH, _ENOUGH_FOR_THE_BEST = -0.15, -0.6
_BLOCK_WEIGHTS = (0.25, 1.0, 0.6)


class CategoryClassifier(Storable):
    """An SVM for each category over stems, letter n-grams and nouns, scaled as in NBSVM."""

    def __init__(self, sentences: Corpus, marks: np.ndarray, language: Language) -> None:
        """`marks` has a row for each lower-case sentence and a column for each category."""
        self.language = language
        stems = stemmed(language)
        self.blocks = [
            NgramFeatures(stems, "binary"),
            NgramFeatures(View(language, lowercase=False), "tfidf"),
            NgramFeatures(stems, "tfidf"),
        ]
        pairs = zip(self.blocks, self._readings(sentences), strict=True)
        X = _joined([block.fit_transform(reading, 1) for block, reading in pairs])
        self.weights = np.empty((X.shape[1], marks.shape[1]), np.float32)
        self.intercepts = np.empty(marks.shape[1])
        for column, y in enumerate(marks.T.astype(np.intp)):
            ratio = np.sqrt(np.abs(batch.log_count_ratios(class_totals(X, y, 2, True), 1.0)[:, 0]))
            weights, intercept = batch.svm(scaled(X, ratio), y, np.ones(len(y)), _C, 0)
            self.weights[:, column], self.intercepts[column] = weights[:, 0] * ratio, intercept[0]

    def migrate_from(self, format: int) -> None:
        if format <= 2:
            self.language = languages.of_format_2(self.language)

    def predict(self, sentences: Corpus) -> np.ndarray:
        pairs = zip(self.blocks, self._readings(sentences), strict=True)
        blocks = [block.transform(reading) for block, reading in pairs]
        margins = _joined(blocks) @ self.weights + self.intercepts
        best = margins == margins.max(axis=1, keepdims=True)
        chosen = margins > np.where(best, _ENOUGH_FOR_THE_BEST, _ENOUGH)
        # With no known word, only the intercept would speak.
        return chosen & (np.diff(blocks[0].indptr) > 0)[:, None]

    def anchors(self, sentences: Corpus, rows: np.ndarray, categories: np.ndarray) -> np.ndarray:
        """For each sentence and category, the position of the token that points to it most."""
        words = self.blocks[0].view(sentences)
        stems, _, nouns = (block.index for block in self.blocks)
        noun_columns = np.where(noun_tokens(sentences, self.language), nouns.codes(words)[0], -1)
        # The added row is for the code -1, which an unknown word has.
        nothing = np.zeros((1, self.weights.shape[1]))
        parts = [
            (np.vstack([self.weights[: len(stems)], nothing]), stems.codes(words)[0]),
            (np.vstack([self.weights[len(self.weights) - len(nouns) :], nothing]), noun_columns),
        ]
        starts, ends = sentences.offsets[rows], sentences.offsets[rows + 1]
        return starts + np.array(
            [
                np.argmax(sum(weights[codes[start:end], category] for weights, codes in parts))
                for start, end, category in zip(starts, ends, categories, strict=True)
            ],
            np.int64,
        )

    def _readings(self, sentences: Corpus) -> list[Corpus]:
        letters = sentences.rewrite(partial(letter_grams, sizes=(3, 4, 5)))
        return [sentences, letters, sentences.keep(noun_tokens(sentences, self.language))]


def _joined(blocks: list[csr_array]) -> csr_array:
    return hstack([b * w for b, w in zip(blocks, _BLOCK_WEIGHTS, strict=True)], format="csr")
