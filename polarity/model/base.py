"""The interface of a method: a scikit-learn classifier over raw strings."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from polarity.core.parameters import parameters
from polarity.errors import PolarityError
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE
from polarity.model.scorer import Scorer, needs_labels
from polarity.model.targets import encode_labels, label_array, row_weights
from polarity.text.corpus import Corpus


@parameters
class PolarityClassifier(Scorer, ClassifierMixin, BaseEstimator):
    """The base of every method. A subclass supplies `learn` and `class_scores`.

    Parameters
    ----------
    language : str
        A code such as `de`, or `auto` to detect it in the training texts.
    ignore : list of str, optional
        Words to leave out of the texts, such as a brand's name.

    Examples
    --------
    >>> class Cheers(polarity.PolarityClassifier):
    ...     def learn(self, texts, y):
    ...         pass
    ...
    ...     def class_scores(self, texts):
    ...         return [text.count("!") for text in texts]
    >>> Cheers().fit(["Oh", "Yes!"], ["negative", "positive"]).predict(["Wow!"]).tolist()
    ['positive']
    """

    def fit(
        self,
        X: Iterable[str],
        y: Any = None,
        sample_weight: Any = None,
        *,
        resources: dict[str, Any] | None = None,
    ) -> Self:
        """Learn from texts and their labels.

        Parameters
        ----------
        X : iterable of str
            The texts.
        y : array, optional
            Their labels. A method that needs none can do without.
        sample_weight : array, optional
            The cost of an error on each row. A row of weight zero is left out.
        resources : dict, optional
            What `gather` returned, if it has been called already.

        Returns
        -------
        self
            The fitted model.
        """
        if y is None and not needs_labels(self):
            return self.fit_unlabelled(X, (NEGATIVE, NEUTRAL, POSITIVE), resources=resources)
        corpus = Corpus.of(X)
        labels, weights = label_array(y, len(corpus)), row_weights(sample_weight, len(corpus))
        kept = np.flatnonzero(weights)
        if len(kept) < len(corpus):
            corpus, labels, weights = corpus.take(kept), labels[kept], weights[kept]
        if needs_labels(self) and not self.weighs_rows and (weights != 1).any():
            raise PolarityError(f"{type(self).__name__} cannot weigh its training rows")
        self._fit_encoded(corpus, *encode_labels(labels, len(corpus)), weights, resources)
        self._number_rows(kept)
        return self

    @available_if(lambda self: self.probabilistic)
    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        """A row for each text, with the probability of each of `classes_`."""
        return self.probabilities_from(self.decision_function(X))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _number_rows(self, numbers: np.ndarray) -> None:
        """For a method that names training rows: where in `X` each one that it saw stands."""
