"""Choosing among a sweep's values without the test rows, so that the choice is tested too."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from polarity.core.parameters import Natural, parameters
from polarity.data.dataset import Dataset
from polarity.learners.batch import WarmStart
from polarity.model import estimators
from polarity.model.base import PolarityClassifier
from polarity.model.features import WARM_START
from polarity.model.folds import enough, inner_splits, out_of_fold
from polarity.model.scorer import Guard
from polarity.stats.metrics import Metrics, full_confusion
from polarity.text.corpus import Corpus
from polarity.text.near_copies import near_copy_groups

_INNER_FOLDS = 3


@parameters
class NestedSelection(PolarityClassifier):
    """Fits the candidate with the best `ranked_by` score on `dev`, or else over inner folds.

    With `share_a_fit`, the candidates differ only in their `sweepable` parameter.
    """

    candidates: dict
    share_a_fit: bool = False
    dev: Dataset | None = None
    ranked_by: str = "accuracy"
    random_state: Natural = 0

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        return estimators.gather_each(self.candidates.values(), training, guard)

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        def held_out(train: np.ndarray, held: np.ndarray) -> np.ndarray:
            return np.column_stack([*self._answers(texts.take(train), y[train], texts.take(held))])

        classes = self.classes_.tolist()
        if self.dev is None:
            splits = inner_splits(texts, y, _INNER_FOLDS, self.random_state, near_copy_groups)
            rows, chosen = out_of_fold(enough(splits), held_out)
            truth, answers = y[rows], list(chosen.T)
        else:
            dev = self.dev.take([label in classes for label in self.dev.labels.tolist()])
            truth = self._positions(dev.labels, len(dev))
            answers = list(self._answers(texts, y, Corpus.of(dev.texts)))
        tables = np.array([full_confusion(truth, each, len(classes)) for each in answers])
        best = int(Metrics(classes).merit(self.ranked_by, tables).argmax())
        self.chosen_, self.model_ = list(self.candidates)[best], self._candidate(best, texts, y)

    def predict(self, X: Iterable[str]) -> np.ndarray:
        return self.model_.predict(estimators.given(self.model_, self._queries(X)))

    def covered(self, texts: Corpus) -> np.ndarray:
        native = estimators.is_native(self.model_)
        return self.model_.coverage(texts) if native else super().covered(texts)

    def remarks(self) -> list[str]:
        return self.model_.remarks() if estimators.is_native(self.model_) else []

    def _answers(self, texts: Corpus, y: np.ndarray, queries: Corpus) -> Iterator[np.ndarray]:
        """Each candidate's answers, after training on these texts."""
        if self.share_a_fit:
            model = self._candidate(0, texts, y)
            values = [getattr(each, model.sweepable) for each in self.candidates.values()]
            return (self._positions(p, len(queries)) for p in model.predict_each(queries, values))
        warm = {WARM_START: WarmStart()}
        models = (self._candidate(at, texts, y, **warm) for at in range(len(self.candidates)))
        return (self._predict(model, queries) for model in models)

    def _candidate(self, position: int, texts: Corpus, y: np.ndarray, **more: Any) -> Any:
        model = list(self.candidates.values())[position]
        resources = estimators.share_of(self.resources_, position)
        resources |= more if getattr(model, "starts_warm", False) else {}
        return estimators.fitted(model, texts, self.classes_[y], resources)

    def _predict(self, model: Any, texts: Corpus) -> np.ndarray:
        return self._positions(model.predict(estimators.given(model, texts)), len(texts))

    def _positions(self, labels: Any, rows: int) -> np.ndarray:
        # A declined text has the position after the last class, and so counts as wrong.
        return estimators.predicted_positions(labels, [*self.classes_.tolist(), None], rows)
