"""`polarity.train`: one method, set up and fitted as the benchmark would."""

from collections.abc import Mapping
from typing import Any

from polarity.bench.candidates import Candidate, single_candidate
from polarity.bench.checks import IMBALANCE, imbalance
from polarity.bench.plan import ranking_metric
from polarity.bench.splitting.protocols import check_classes, part_of
from polarity.bench.weighting import Goal
from polarity.core import registry
from polarity.core.specs import single_spec
from polarity.data.dataset import Dataset
from polarity.data.load import load_dataset
from polarity.errors import unknown
from polarity.model import estimators
from polarity.model.base import PolarityClassifier
from polarity.model.scorer import Guard
from polarity.text import detection
from polarity.text.corpus import Corpus

_TASKS = ("polarity", "rating")
# A model labels rows of another language if this share of its training rows were in it.
_LEARNT_SHARE = 0.1


def train(
    method: Any,
    dataset: Any,
    *,
    metric: str | None = None,
    task: str | None = None,
    language: str | None = None,
    vectors: Any = None,
    unlabelled: Any = None,
    ignore: Any = None,
    seed: int = 0,
    **reading: Any,
) -> Any:
    """Fit the model that `compare` scores, with the class weights that serve the metric.

    Parameters
    ----------
    method
        A spec such as `"nb:alpha=0.5"`, or an estimator, which is copied.
    dataset
        Whatever `load_dataset` takes. Of an official split, only the training rows are learnt.
    metric : str, optional
        `accuracy`, `macro_f1`, `f1_pn`, `macro_recall` or `mae`. The default is the one that
        `compare` would rank this data by.
    task : {"polarity", "rating"}, optional
        Whether to predict classes or stars. The default is the method's own.
    language, vectors, unlabelled, ignore : optional
        Are given to the method if it has such a parameter and has not set it.
    seed : int
        For shuffling and word vectors.
    **reading
        The options of `load_dataset`.

    Returns
    -------
    classifier
        The fitted model.

    Examples
    --------
    >>> polarity.train("svm", "rt", metric="macro_f1").balance
    'weight'
    """
    task = task or usual_task(method)
    if task not in _TASKS:
        raise unknown("task", task, _TASKS)
    if task == "rating" and reading.get("stars") is None:
        reading["stars"] = "keep"
    whole = load_dataset(dataset, **reading)

    candidate = single_candidate(method, goal_for(whole, metric, task))
    settings = {"vectors": vectors, "unlabelled": unlabelled, "ignore": ignore}
    return fit(candidate, whole, language, settings | {"random_state": seed})


def usual_task(method: Any) -> str:
    """The first task that a spec or an estimator's class is registered for."""
    name = single_spec(method).name if isinstance(method, str) else registry.name_of(type(method))
    tasks = registry.entry(name).tasks if name else ()
    return tasks[0] if tasks else "polarity"


def goal_for(whole: Dataset, metric: str | None, task: str) -> Goal:
    training = part_of(whole, "train")
    check_classes(training)
    imbalanced = imbalance(training.labels) > IMBALANCE
    return Goal(ranking_metric(whole, metric, task), training.classes, imbalanced)


def fit(
    candidate: Candidate, whole: Dataset, language: str | None, settings: Mapping[str, Any]
) -> Any:
    """The candidate's model, fitted on the training rows."""
    data, model = part_of(whole, "train"), candidate.model
    texts = Corpus.of(data.texts)
    spoken = detection.settled(language or data.language or "auto", texts)
    candidate.offer({**settings, "language": spoken.code})

    if not estimators.is_native(model):
        model.fit(data.texts, data.labels)
        if isinstance(model, PolarityClassifier):
            model.note_training_texts(texts)
        return model

    resources = None
    if whole.parts is not None and type(model).gather is not PolarityClassifier.gather:
        # As in the benchmark, its outside text must not hold the official test rows.
        guard = Guard(Corpus.of(whole.texts), Corpus.of(part_of(whole, "test").texts))
        resources = estimators.gather(model, texts, guard)
    model.fit(texts, data.labels, resources=resources)
    note_languages(model, texts)
    return model


def note_languages(model: PolarityClassifier, texts: Corpus) -> None:
    """Let the model label the further languages that many of its training texts were in."""
    shares = detection.foreign_shares(texts, model.language_)
    learnt = [language.code for language, share in shares.items() if share >= _LEARNT_SHARE]
    model.other_languages_ = frozenset(learnt)
