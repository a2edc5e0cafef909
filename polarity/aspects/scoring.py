"""The polarity of clauses, by any method."""

import os
from typing import Any

import numpy as np
from sklearn.base import clone

from polarity.data.load import load_dataset
from polarity.errors import PolarityError
from polarity.labels import require_polarities
from polarity.languages import Language
from polarity.model import estimators, resolve
from polarity.model.scorer import is_fitted, needs_labels
from polarity.text.corpus import Corpus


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
