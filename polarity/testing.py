"""The conformance suite. `check_method(Mine())` raises AssertionError on the first breach."""

import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline

from polarity.core.specs import create_from_spec
from polarity.errors import PolarityError
from polarity.model import estimators
from polarity.model.base import PolarityClassifier
from polarity.model.decisions import choose
from polarity.model.resolve import load_model

_SUBJECTS = ("film", "story", "cast", "music", "ending")
_ADJECTIVES = {
    "negative": ("awful", "terrible", "boring", "bad"),
    "positive": ("wonderful", "excellent", "great", "superb"),
    "neutral": ("french", "recent", "second", "annual"),
}
_AWKWARD = ["", " ", "zzqx", "NA", ":(", "5", "<b>café</b> 👍", "очень\nplain", "word " * 500]
_QUERIES = ["a truly wonderful plot", "a really awful plot", "the recent film", *_AWKWARD]


def check_method(method: Any) -> None:
    """Check that a method keeps the rules of a classifier, or raise `AssertionError`.

    Parameters
    ----------
    method
        An unfitted classifier, its class, or a spec such as `"nb:alpha=0.5"`.

    Examples
    --------
    >>> polarity.testing.check_method("nb")
    """
    if isinstance(method, str):
        method = create_from_spec(method)
    model = method() if isinstance(method, type) else method
    for check in CHECKS:
        try:
            check(model)
        except Exception as error:
            detail = str(error) if isinstance(error, AssertionError) else repr(error)
            raise AssertionError(
                f"{type(model).__name__} fails {check.__name__}: {detail}"
            ) from error


def sample(classes: tuple[Any, ...] = ("negative", "positive")) -> tuple[list[str], list[Any]]:
    """Easy texts for two or three classes: negative, positive, then neutral."""
    rows = [
        (f"a {adverb} {adjective} {subject} , it was {adjective} indeed", label)
        for label, adjectives in zip(classes, _ADJECTIVES.values(), strict=False)
        for adverb, adjective, subject in product(("really", "truly"), adjectives, _SUBJECTS)
    ]
    order = np.random.default_rng(0).permutation(len(rows))
    return [rows[at][0] for at in order], [rows[at][1] for at in order]


def _fit(model: Any, *classes: Any) -> Any:
    copy = clone(model, safe=False)
    copy.fit(*(sample(classes) if classes else sample()))
    return copy


def _labels(model: Any, texts: Any = _QUERIES) -> list[Any]:
    return np.asarray(model.predict(texts)).tolist()


def _require(condition: object, breach: str) -> None:
    # Not `assert`, which `python -O` would remove.
    if not condition:
        raise AssertionError(breach)


def one_known_label_per_text(model: Any) -> None:
    for classes in [
        ("negative", "positive"),
        ("neg", "pos", "neutral"),
        (0, 1),
        (-1, 1, 0),
        (False, True),
    ]:
        labels = _labels(_fit(model, *classes))
        _require(len(labels) == len(_QUERIES), f"{len(labels)} labels for {len(_QUERIES)} texts")
        labels = [label for label in labels if label is not None]
        _require(labels, "it declined every text")
        _require(set(labels) <= set(classes), f"trained on {classes}, predicted {set(labels)}")
        _require({type(label) for label in labels} == {type(classes[0])}, "labels changed type")


def inputs_are_left_alone(model: Any) -> None:
    texts, labels = sample()
    copy = clone(model, safe=False)
    before = repr(estimators.settings_of(copy))
    copy.fit(texts, labels)
    copy.predict(texts)
    _require((texts, labels) == sample(), "fit or predict changed its input")
    _require(repr(estimators.settings_of(copy)) == before, "fit changed a parameter")


def results_repeat(model: Any) -> None:
    first, second = _fit(model), _fit(model)
    _require(_labels(first) == _labels(second), "two fits on the same rows disagree; set a seed")
    _require(_labels(first) == _labels(first), "two calls of predict disagree")


def refitting_forgets(model: Any) -> None:
    used = _fit(model, 1, -1, 0)
    used.predict(_QUERIES)
    used.fit(*sample())
    _require(_labels(used) == _labels(_fit(model)), "a second fit remembers the first")


def batch_does_not_matter(model: Any) -> None:
    if _reads_batch(model):
        return
    fitted, queries = _fit(model), _QUERIES + sample()[0][:10]
    together = _labels(fitted, queries)
    alone = [_labels(fitted, [text])[0] for text in queries]
    _require(together == alone, "a text's label depends on the others in its batch")
    _require(together == _labels(fitted, queries[::-1])[::-1], "labels depend on the order")
    _require(together == _labels(fitted, np.array(queries, object)), "an array reads differently")


def scores_agree_with_labels(model: Any) -> None:
    for fitted in (_fit(model), _fit(model, -1, 1, 0)):
        labels = _labels(fitted)
        if hasattr(fitted, "decision_function") and not _lacks_scores(fitted):
            scores, size = np.asarray(fitted.decision_function(_QUERIES)), len(fitted.classes_)
            shape = (len(_QUERIES),) if size == 2 else (len(_QUERIES), size)
            _require(scores.shape == shape, f"decision_function has shape {scores.shape}")
            _require(np.isfinite(scores).all(), "a score is not finite")
            for best, label in zip(fitted.classes_[choose(scores)].tolist(), labels, strict=True):
                _require(label in (best, None), "scores contradict labels")
        if hasattr(fitted, "predict_proba"):
            chances = np.asarray(fitted.predict_proba(_QUERIES))
            _require((chances >= 0).all() and np.allclose(chances.sum(1), 1), "bad probabilities")


def survives_the_trip_to_a_worker(model: Any) -> None:
    copy = cloudpickle.loads(cloudpickle.dumps(model))
    _require(_labels(_fit(copy)) == _labels(_fit(model)), "a pickled copy behaves differently")


def works_in_scikit_learn(model: Any) -> None:
    if hasattr(model, "get_params"):
        pipeline = Pipeline([("method", clone(model))])
        cross_val_score(pipeline, *sample(), cv=2, scoring=_accuracy, error_score="raise")


def _accuracy(model: Any, texts: list[str], labels: list[Any]) -> float:
    """Unlike scikit-learn's own, it takes the None of a declined text."""
    return float(np.mean(np.array(_labels(model, texts), object) == labels))


def explains_and_saves(model: Any) -> None:
    if not estimators.is_native(model) or _lacks_scores(model):
        return
    for fitted in (_fit(model), _fit(model, -1, 1, 0)):
        for text, label in zip(_QUERIES[:5], _labels(fitted, _QUERIES[:5]), strict=True):
            why = fitted.explain(text)
            _require(label in (why.label, None) or _reads_batch(model), "explain disagrees")
            total = sum(why.contributions.values())
            _require(
                not why.additive or np.isclose(total, why.score), "contributions do not add up"
            )
    with tempfile.TemporaryDirectory() as folder:
        try:
            fitted.save(Path(folder, "model"))
        except PolarityError:
            # Saving is optional for a plugin, and the refusal says what stands in the way.
            return
        scores = [
            m.decision_function(_QUERIES) for m in (fitted, load_model(Path(folder, "model")))
        ]
    _require(np.array_equal(*scores), "a loaded model scores differently")


def _reads_batch(model: Any) -> bool:
    return isinstance(model, PolarityClassifier) and model.reads_batch


def _lacks_scores(model: Any) -> bool:
    """Whether a PolarityClassifier has its own `predict` in place of the scoring hook."""
    return (
        isinstance(model, PolarityClassifier)
        and type(model).class_scores is PolarityClassifier.class_scores
    )


CHECKS: list[Callable[[Any], None]] = [
    one_known_label_per_text,
    inputs_are_left_alone,
    results_repeat,
    refitting_forgets,
    batch_does_not_matter,
    scores_agree_with_labels,
    survives_the_trip_to_a_worker,
    works_in_scikit_learn,
    explains_and_saves,
]
