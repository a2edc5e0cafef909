"""The polarity of clauses, by any method."""

import os
from typing import Any

import numpy as np
from sklearn.base import clone

from polarity.aspects.clauses import Clauses
from polarity.aspects.nouns import opinion_tokens
from polarity.data.load import load_dataset
from polarity.errors import PolarityError
from polarity.labels import require_polarities
from polarity.languages import Language
from polarity.model import estimators, resolve
from polarity.model.scorer import is_fitted, needs_labels
from polarity.text.corpus import Corpus
from polarity.text.ignoring import Ignored, without
from polarity.text.rules.context import CONCEDED, CUE
from polarity.text.rules.reading import Reading


def scorer(method: Any, clauses: Corpus, language: Language, training: Any = None) -> Any:
    """A fitted model from a method spec, a model file or an estimator."""
    if isinstance(method, str | os.PathLike):
        model, trainable = resolve.named(method)
    elif is_fitted(method):
        return (
            resolve.prepared(method, clauses, language.code)
            if estimators.is_native(method)
            else method
        )
    else:
        model, trainable = clone(method, safe=False), needs_labels(method)
    if not trainable:
        return resolve.prepared(model, clauses, language.code)
    if training is None:
        raise PolarityError("this method needs labelled texts to train on, or a saved model")
    data = training() if callable(training) else load_dataset(training)
    require_polarities(data.classes)
    model, texts = estimators.offer(model, {"language": language.code}), Corpus.of(data.texts)
    return estimators.fitted(model, texts, data.labels, estimators.gather(model, texts, None))


def judge(model: Any, clauses: Corpus) -> np.ndarray:
    """Each clause's sign. A clause with no evidence is neutral."""
    labels = np.asarray(model.predict(estimators.given(model, clauses)))
    covered = model.coverage(clauses) if estimators.is_native(model) else True
    classes = np.asarray(getattr(model, "classes_", np.unique(labels))).tolist()
    signs = dict(zip(classes, np.sign(require_polarities(classes)).tolist(), strict=True))
    return np.array([signs[label] for label in labels.tolist()], np.int64) * covered


def judge_mentions(model: Any, clauses: Clauses, starts: np.ndarray, ignore: Ignored) -> np.ndarray:
    """The sign of each mention, given by its token position. It is mostly that of its clause."""
    rows, row_of = np.unique(clauses.texts.rows[starts], return_inverse=True)
    signs = judge(model, without(clauses.texts.take(rows), ignore))[row_of]
    _judge_exceptions(model, clauses, starts, signs)
    return signs


def _judge_exceptions(model: Any, clauses: Clauses, starts: np.ndarray, signs: np.ndarray) -> None:
    """Change the `signs` of the mentions that follow words such as "apart from" and "than".

    Such a mention is judged by its own words if they hold an opinion. Otherwise it is the opposite
    of the rest of its sentence.
    """
    reading = Reading.of(clauses.texts, clauses.language)
    read, words = reading.read, clauses.words
    is_conceded, is_cue = np.zeros((2, len(words.ids)), bool)
    is_conceded[read.origins[read.moods == CONCEDED]] = True
    is_cue[read.origins[read.uses == CUE]] = True
    excepted = np.flatnonzero(is_conceded[starts])
    if not len(excepted):
        return

    sentences, has_opinion = clauses.sentences, opinion_tokens(words, clauses.language)
    judged, directions = [], []
    for start in starts[excepted].tolist():
        row = sentences.rows[start]
        places = np.arange(*sentences.offsets[row : row + 2])
        # Each cue opens a span of its own.
        spans = np.cumsum(is_cue[places] | ~is_conceded[places])
        own = places[(spans == spans[start - places[0]]) & is_conceded[places] & ~is_cue[places]]
        is_judged = has_opinion[own].any()
        chosen = own if is_judged else places[~is_conceded[places]]
        judged.append(" ".join(words.words[word] for word in words.ids[chosen]))
        directions.append(1 if is_judged else -1)
    signs[excepted] = judge(model, Corpus.of(judged)) * directions
