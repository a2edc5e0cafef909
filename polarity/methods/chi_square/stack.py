"""A perceptron over the verdicts of several methods."""

from copy import copy
from dataclasses import fields
from functools import partial
from operator import call
from typing import Any, ClassVar, Literal

import numpy as np
from sklearn.base import clone

from polarity.core.parameters import Count, Folds, parameters
from polarity.core.specs import create_from_spec, parse_specs
from polarity.errors import PolarityError
from polarity.languages import Language
from polarity.learners.batch import check_weights, row_products
from polarity.learners.online import Perceptron
from polarity.methods.chi_square.members import NgramModel, NgramTally
from polarity.methods.chi_square.selection import Selection
from polarity.model import estimators
from polarity.model.decisions import choose, per_class
from polarity.model.explanation import BIAS, Explanation
from polarity.model.folds import enough, inner_splits, out_of_fold
from polarity.model.scorer import Evidence, Guard
from polarity.model.supervised import Weightings
from polarity.storable import require
from polarity.text.corpus import Corpus
from polarity.utils.threads import in_threads

_PERCEPTRON_EPOCHS = 20


@parameters
class Stack(Selection):
    """Each member puts its margin in the slot of the class it chose. A language model puts 1.

    `members` is names joined by "+", or a list of method specs and estimators. `tally` names the
    simple member that counts each class's n-grams. The perceptron learns from out-of-fold outputs.
    """

    members: str | list | tuple = "winnow+pa+ngram-lm+tally"
    folds: Folds = 5
    min_texts: Count | Literal["auto"] = "auto"

    grid = "ngrams=3|2"
    weightings: ClassVar[Weightings] = {
        "macro_f1": {"balance": 0.5},
        "f1_pn": {"balance": 0.5, "neutral_cost": 0.7},
    }

    def gather(self, training: Corpus, guard: Guard | None) -> dict[str, Any]:
        members = self._members(self.language_of(training))
        return estimators.gather_each(members.values(), training, guard)

    def learn(self, texts: Corpus, y: np.ndarray) -> None:
        members = self._members(self.language_)
        self.names_ = list(members)

        def fit(rows: np.ndarray) -> Stack:
            part = copy(self)
            whole = len(rows) == len(y)
            part._fit_members(
                members, texts if whole else texts.take(rows), y[rows], self.sample_weight_[rows]
            )
            return part

        def held_out(train: np.ndarray, held: np.ndarray) -> np.ndarray:
            return fit(train)._attributes(texts.take(held))

        splits = enough(inner_splits(texts, y, self.folds, self.random_state))
        jobs: list[Any] = [partial(fit, np.arange(len(y))), partial(out_of_fold, splits, held_out)]
        final, (rows, X) = in_threads(call, jobs, len(jobs))
        self.members_, self.largest_margins_ = final.members_, final.largest_margins_
        perceptron = Perceptron(epochs=_PERCEPTRON_EPOCHS, random_state=self.random_state)
        perceptron.fit(X, y[rows], self.row_costs(y)[rows], classes=np.arange(len(self.classes_)))
        self.weights_, self.intercepts_ = perceptron.coef_.T.copy(), perceptron.intercept_

    def class_scores(self, texts: Corpus) -> np.ndarray:
        return row_products(self._attributes(texts), self.weights_) + self.intercepts_

    def covered(self, texts: Corpus) -> np.ndarray:
        native = filter(estimators.is_native, self.members_)
        return np.any([member.coverage(texts) for member in native] or [texts.lengths > 0], axis=0)

    def evidence(self, text: Corpus) -> Evidence:
        parts = self._attributes(text)[0][:, None] * self.weights_
        return [*np.repeat(self.names_, len(self.classes_)).tolist(), BIAS], np.vstack(
            [parts, self.intercepts_]
        )

    def explain(self, text: str) -> Explanation:
        explanation = super().explain(text)
        corpus = self._queries([text])
        for name, member in zip(self.names_, self.members_, strict=True):
            explanation.votes[name] = self.classes_.tolist()[self._verdicts(member, corpus)[0][0]]
        return explanation

    def feature_weights(self) -> tuple[Any, np.ndarray] | None:
        """Those of the first member that has any."""
        found = (m.feature_weights() for m in self.members_ if estimators.is_native(m))
        return next(filter(None, found), None)

    def check_learned(self) -> None:
        check_weights(self.weights_, self.intercepts_)
        require([type(name) for name in self.names_] == [str] * len(self.members_), "members")
        for member in self.members_:
            require(np.array_equal(member.classes_, self.classes_), "members' classes")

    def _members(self, language: Language) -> dict[str, Any]:
        listed = self.members.split("+") if isinstance(self.members, str) else self.members
        if not listed:
            raise PolarityError("a stack needs at least one member")
        shared = {field.name: getattr(self, field.name) for field in fields(Selection)}
        shared |= {
            "language": language.code,
            "balance": None if self.balance == "downsample" else self.balance,
        }
        members: dict[str, Any] = {}
        for position, item in enumerate(listed):
            if isinstance(item, str):
                name = item
                member = NgramTally() if item == "tally" else create_from_spec(item)
                wanted = shared if isinstance(member, Selection) else {"language": language.code}
                if isinstance(member, NgramModel):
                    wanted = wanted | {"adapt": False, "retained": 0.0}
                typed = parse_specs([item])[0].typed
                estimators.offer(member, {k: v for k, v in wanted.items() if k not in typed})
            else:
                name, member = type(item).__name__, clone(item, safe=False)
            if name in members:
                # A repeated member is worth having only if it shuffles differently.
                estimators.offer(member, {"random_state": self.random_state + position})
                name = f"{name} #{position + 1}"
            members[name] = member
        return members

    def _fit_members(
        self, members: dict[str, Any], texts: Corpus, y: np.ndarray, weights: np.ndarray
    ) -> None:
        self.members_ = [
            estimators.fitted(
                m, texts, self.classes_[y], estimators.share_of(self.resources_, i), weights
            )
            for i, m in enumerate(members.values())
        ]
        sample = texts.take(np.arange(min(len(texts), 500))) if self.adapt else texts
        largest = [self._verdicts(member, sample)[1].max() for member in self.members_]
        self.largest_margins_ = [margin or 1.0 for margin in largest]

    def _verdicts(self, member: Any, texts: Corpus) -> tuple[np.ndarray, np.ndarray]:
        """The class that a member chose for each text, and by how much."""
        given = estimators.given(member, texts)
        if isinstance(member, NgramModel) or not hasattr(member, "decision_function"):
            chosen = estimators.predicted_positions(
                member.predict(given), self.classes_.tolist(), len(texts)
            )
            return chosen, np.ones(len(texts))
        decisions = member.decision_function(given)
        ranked = np.sort(per_class(decisions), axis=1)
        return choose(decisions), ranked[:, -1] - ranked[:, -2]

    def _attributes(self, texts: Corpus) -> np.ndarray:
        slots = np.zeros((len(texts), len(self.members_), len(self.classes_)))
        for position, member in enumerate(self.members_):
            chosen, margins = self._verdicts(member, texts)
            slots[np.arange(len(texts)), position, chosen] = (
                margins / self.largest_margins_[position]
            )
        return slots.reshape(len(texts), -1)
