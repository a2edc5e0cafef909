"""The few dense features of `hybrid`: lexicon summaries, style, a borrowed model, word vectors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from polarity.embeddings.vectors import WordVectors
from polarity.languages import Language
from polarity.learners.counts import with_values
from polarity.lexical.lexicon import Lexicon
from polarity.methods.general.model import KNOWS, GeneralModel
from polarity.methods.hybrid.borrowed import ReviewModel
from polarity.text import tokens
from polarity.text.corpus import Corpus, lowered
from polarity.text.emphasis import emphasis, lateness
from polarity.text.ngrams import count_matrix
from polarity.text.rules.reading import Reading, contrast, negated_tokens
from polarity.text.view import View
from polarity.utils.compiling import compiled

VECTORS, REVIEWS, STYLE = "word vectors", "review model", "style"

_NEGATED = -0.5


def signals(
    texts: Corpus, language: Language, resources: dict[str, Any], view: View
) -> Iterator[tuple[str, np.ndarray]]:
    """Named blocks of columns, one row per text. `view` gives the words that have vectors."""
    words = lowered(texts)
    negated = negated_tokens(words, language)
    yield STYLE, _style(texts, negated)
    for name, resource in resources.items():
        if isinstance(resource, Lexicon):
            reading = Reading.of(texts, language)
            found = resource.valences(reading)
            at = reading.read.origins[found.starts]
            yield name, _summary(texts, language, at, found.values, found.negated)
        elif isinstance(resource, ReviewModel):
            yield name, _borrowed(texts, language, resource)
        elif isinstance(resource, GeneralModel):
            yield name, resource.figures(texts)[:, :KNOWS]
        elif isinstance(resource, WordVectors):
            weights = np.where(negated, _NEGATED, 1.0) * (1 + 0.35 * contrast(texts, language))
            yield name, _summed_vectors(view(texts), weights, resource)


def _style(texts: Corpus, negated: np.ndarray) -> np.ndarray:
    kinds = [
        ("!" in w, "?" in w, len(w) > 1 and w.isupper(), w == tokens.URL, w == tokens.USER)
        for w in texts.words
    ]
    counts = count_matrix(texts.ids[None], texts.offsets, len(texts.words))
    found = counts @ np.array(kinds, np.float64).reshape(-1, 5)
    return np.log1p(np.column_stack([texts.lengths, texts.totals(negated), found]))


def _borrowed(texts: Corpus, language: Language, model: ReviewModel) -> np.ndarray:
    """The model's score comes first, then variants of it, then its weights read as a lexicon."""
    words = lowered(texts)
    codes = model.index.codes(words)
    weighted = model.index.counts(words, codes, emphasis(texts, language), add=False)
    plain = with_values(weighted, np.ones(len(weighted.data)))
    ratios = model.svm.ratios[:, 0]
    valences = ratios * model.svm.weights[:, 0]
    sums = np.column_stack([plain @ valences, plain @ ratios]) / _size(words)
    by_token = np.where(codes >= 0, valences[codes], 0).sum(axis=0)
    at = np.flatnonzero(by_token)
    summary = _summary(texts, language, at, by_token[at], np.zeros(len(at), bool))
    return np.hstack([model.svm.scores(weighted), model.svm.scores(plain), sums, summary])


def _summed_vectors(words: Corpus, weights: np.ndarray, vectors: WordVectors) -> np.ndarray:
    codes = words.codes(vectors.rows)
    counts = count_matrix(codes[None], words.offsets, len(vectors.words), weights)
    counts = counts.astype(np.float32)
    # Without its common direction, the sum no longer measures the length of the text.
    return (
        counts @ vectors.matrix - (counts @ np.ones(counts.shape[1]))[:, None] * vectors.centre
    ) / _size(words)


def _size(texts: Corpus) -> np.ndarray:
    return np.sqrt(texts.lengths + 1)[:, None]


def _summary(
    texts: Corpus, language: Language, at: np.ndarray, values: np.ndarray, negated: np.ndarray
) -> np.ndarray:
    place = (texts.rows[at], lateness(texts)[at], contrast(texts, language)[at])
    return _summarise(*place, values, negated, texts.lengths)


@compiled()
def _summarise(
    rows: np.ndarray,
    late: np.ndarray,
    turn: np.ndarray,
    values: np.ndarray,
    negated: np.ndarray,
    lengths: np.ndarray,
) -> np.ndarray:
    """Per text: six sums over the root of its length, the extremes, the last value and the lean."""
    out = np.zeros((len(lengths), 10))
    for i, row in enumerate(rows):
        value = values[i] * (_NEGATED if negated[i] else 1.0)
        out[row, 0 if value > 0 else 1] += value
        if negated[i]:
            out[row, 2 if values[i] > 0 else 3] += values[i]
        out[row, 4] += value * late[i] ** 2
        out[row, 5] += value * turn[i]
        out[row, 6], out[row, 7] = max(out[row, 6], value), min(out[row, 7], value)
        out[row, 8] = value
    for row, length in enumerate(lengths):
        out[row, 9] = (out[row, 0] + out[row, 1]) / (out[row, 0] - out[row, 1] + 1)
        for column in range(6):
            out[row, column] /= np.sqrt(length + 1)
    return out
