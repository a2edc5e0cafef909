"""How well a model that was just trained can be expected to do."""

from dataclasses import replace
from typing import Any

import numpy as np

from polarity.bench.document import Metric
from polarity.bench.splitting.protocols import held_out
from polarity.bench.views.notes import METRIC_NAMES, written
from polarity.core.registry import described
from polarity.data.dataset import Dataset
from polarity.errors import PolarityError
from polarity.labels import ordered, positions
from polarity.model import estimators
from polarity.model.scorer import Guard
from polarity.stats import significance
from polarity.stats.metrics import Metrics
from polarity.text.corpus import Corpus
from polarity.text.near_copies import near_copy_groups

# More rows than these would make the check take longer than the training.
_MOST_ROWS = 10_000
_LARGE, _SET_ASIDE = 50_000, 1000


def set_aside(whole: Dataset, seed: int) -> Dataset:
    """Large data with a few rows, which have no near-copy, as its test part. It saves a fit."""
    if whole.parts is not None or len(whole) < _LARGE:
        return whole
    parts, groups = np.full(len(whole), "train"), near_copy_groups(Corpus.of(whole.texts))
    alone = np.flatnonzero(np.bincount(groups)[groups] == 1)
    parts[np.random.default_rng(seed).permutation(alone)[:_SET_ASIDE]] = "test"
    # Every class stays among the training rows.
    parts[~np.isin(whole.labels, whole.labels[parts == "train"])] = "train"
    return replace(whole, parts=parts) if "test" in parts else whole


def held_out_score(model: Any, whole: Dataset, metric: Metric, seed: int) -> str:
    """A sentence with its score on the data's test rows, or with a copy's on a held-out fifth."""
    try:
        train, test = held_out(whole, seed, _MOST_ROWS)
        texts, how = Corpus.of(test.texts), f"{len(test):,} rows that it was not trained on"
        if whole.parts is None:
            training = Corpus.of(train.texts)
            guard = Guard(Corpus.of(train.texts + test.texts), texts)
            resources = estimators.gather(model, training, guard)
            model = estimators.fitted(model, training, train.labels, resources)
            how = f"{len(test):,} rows, by a copy that was trained on {len(train):,} others"
        predicted = model.predict(estimators.given(model, texts))
    except Exception as error:
        # The model is saved by now, and too few rows to hold any out are no reason to fail.
        cause = error if isinstance(error, PolarityError) else described(error)
        return f"no held-out score: {cause}"
    classes = ordered({*train.classes, *test.classes})
    truth, answers = (positions(np.asarray(y).tolist(), classes) for y in (test.labels, predicted))
    names: list[Metric] = ["macro_f1" if metric == "accuracy" else metric, "accuracy"]
    groups, parts = near_copy_groups(texts), []
    for name in names:
        scored = Metrics(classes), name, truth, answers
        low, high = (written(name, end) for end in significance.interval(*scored, groups))
        parts.append(
            f"{METRIC_NAMES[name]} {written(name, significance.score(*scored))} ({low} to {high})"
        )
    return f"held-out {' and '.join(parts)}, on {how}"
