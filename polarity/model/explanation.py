"""Why a model gave a text its label."""

from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any

import numpy as np

from polarity.errors import PolarityError
from polarity.model.decisions import as_decisions, choose, per_class
from polarity.text.corpus import Corpus
from polarity.text.rules.scopes import PREFIXES
from polarity.utils.terminal import printable

BIAS = "(bias)"

_MOST_WORDS_OCCLUDED = 200
_SILENCED = tuple(filter(None, PREFIXES))


@dataclass
class Neighbour:
    """A training text near the query. A move is (query word, its word, mass, cost).

    `text` is empty unless the model keeps `excerpts`.
    """

    index: int
    distance: float
    label: Any
    text: str
    moves: list[tuple[str, str, float, float]] = field(default_factory=list)


@dataclass
class Explanation:
    """A decision and its grounds.

    A higher `score` favours `towards`: the most positive class, or where the classes have no
    polarity, the second of two or the chosen one. If `additive`, the contributions sum to it.
    Otherwise each is what the score loses without that word.
    """

    label: Any
    score: float
    towards: Any
    contributions: dict[str, float] = field(default_factory=dict)
    additive: bool = True
    votes: dict[str, Any] = field(default_factory=dict)
    neighbours: list[Neighbour] = field(default_factory=list)

    def __str__(self) -> str:
        return self.describe()

    def describe(self, top: int = 15) -> str:
        lines = [f"{self.label}  (score {self.score:+.4f}; higher favours {self.towards})"]
        if self.contributions:
            lines.append("Contributions:" if self.additive else "Score lost without each word:")
            items = list(self.contributions.items())
            lines += [f"  {value:+9.4f}  {name}" for name, value in items[:top]]
            if self.additive and items[top:]:
                rest = sum(value for _, value in items[top:])
                lines.append(f"  {rest:+9.4f}  ({len(items) - top} others)")
        if self.votes:
            lines += ["Votes:", *(f"  {member}: {label}" for member, label in self.votes.items())]
        if self.neighbours:
            lines.append("Nearest training texts:")
        for near in self.neighbours[:top]:
            shown = shorten(near.text[:400], 72) or f"row {near.index}"
            lines.append(f"  {near.distance:.4f}  {near.label}  {shown}")
            moves = [f"{word} > {to} {mass * cost:.3f}" for word, to, mass, cost in near.moves[:3]]
            if moves:
                lines.append(f"          {', '.join(moves)}")
        return printable("\n".join(lines))


def explain(model: Any, text: Corpus) -> Explanation:
    """A PolarityClassifier's `evidence` about one text, or else what each word's loss changes."""
    decisions = model.decision_function(text)
    chosen = int(choose(decisions)[0])
    (score,), towards = model.reported(decisions, chosen)
    evidence = model.evidence(text)
    if evidence is not None:
        names, values = evidence[0], model.reported(as_decisions(evidence[1]), chosen)[0]
    else:
        names, shortened = _without_each_word(text[0])
        values = score - model.reported(model.decision_function(shortened), chosen)[0]
    totals: dict[str, float] = {}
    for name, value in zip(names, values.tolist(), strict=True):
        totals[name] = totals.get(name, 0.0) + value
    # A word that a rule has silenced is shown, since its nought is the explanation.
    shown = [item for item in totals.items() if item[1] or item[0].startswith(_SILENCED)]
    ranked = sorted(shown, key=lambda item: -abs(item[1]))
    labels = model.classes_.tolist()
    return Explanation(labels[chosen], float(score), labels[towards], dict(ranked), bool(evidence))


def strongest_features(model: Any, n: int) -> dict[Any, dict[str, float]]:
    found = model.feature_weights()
    if found is None:
        raise PolarityError(f"{type(model).__name__} has no feature weights; explain a text")
    names, weights = found[0], as_decisions(found[1])
    weights = per_class(weights) if weights.ndim == 1 else weights - weights.mean(1)[:, None]
    strongest = {}
    for label, column in zip(model.classes_.tolist(), weights.T, strict=True):
        best = [i for i in np.argsort(-column, kind="stable")[:n].tolist() if column[i] > 0]
        strongest[label] = dict(zip(names(best), column[best].tolist(), strict=True))
    return strongest


def _without_each_word(text: str) -> tuple[list[str], list[str]]:
    chunks = text.split()
    words = list(dict.fromkeys(chunks))[:_MOST_WORDS_OCCLUDED]
    return words, [" ".join(chunk for chunk in chunks if chunk != word) for word in words]
