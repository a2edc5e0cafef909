"""From reviews to a summary of their aspects."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from polarity.aspects import scoring
from polarity.aspects.clauses import Clauses, split_clauses
from polarity.aspects.examples import typical
from polarity.aspects.model import AspectModel
from polarity.aspects.privacy import without_details
from polarity.aspects.summary import Aspect, Summary
from polarity.aspects.terms import Mentions, find_keywords, has_nouns
from polarity.aspects.topics import find_topics
from polarity.errors import PolarityError
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE
from polarity.languages import Language
from polarity.text import detection
from polarity.text.corpus import Corpus
from polarity.text.ignoring import Ignored

TOP, EXAMPLES = 20, 2

# Aspects are ranked by their clauses, which is nearly but not quite by their mentions.
_CANDIDATES_PER_ASPECT = 2
_SIDES = {POSITIVE: 1, NEGATIVE: -1, NEUTRAL: 0}


def analyse(
    texts: Iterable[str],
    aspects: Mapping[str, Sequence[str] | str] | Sequence[str] | AspectModel | None = None,
    *,
    method: Any = None,
    training: Any = None,
    language: str = "auto",
    ignore: Ignored = None,
    top: int | None = None,
    examples: int = EXAMPLES,
) -> Summary:
    """Find each aspect's mentions, and the polarity of the clause around each.

    Parameters
    ----------
    texts : iterable of str
        The reviews.
    aspects : optional
        None to discover them, names with their keywords, or a trained `AspectModel`.
    method : optional
        A spec such as "vader", a model file or an estimator.
    training : optional
        The dataset that a method learns from, if it needs labels.
    language : str
        A code such as `es`. By default it is detected.
    ignore : list of str, optional
        Words that are neither aspects nor opinions.
    top : int, optional
        The most aspects to give. The default is 20 if they were not named.
    examples : int
        How many clauses to quote for each aspect and polarity. Personal details are masked.

    Returns
    -------
    Summary
        The aspects, most mentioned first. `summary["food"]` is one of them.

    Examples
    --------
    >>> analyse(["The food was great but the service was awful"])["service"].negative
    1
    """
    if examples < 0 or (top is not None and top < 1):
        raise PolarityError("top must be at least 1, and examples at least 0")
    texts = Corpus.of(texts)
    model = aspects if isinstance(aspects, AspectModel) else None
    spoken = _language(texts, language, model)
    clauses = split_clauses(texts, spoken, ignore=ignore)
    if not len(clauses.texts.ids):
        raise PolarityError("the reviews have no words")
    found = _mentions(clauses, aspects, _CANDIDATES_PER_ASPECT * (top or TOP))
    named = aspects is not None and (model is None or model.classifier is not None)
    # An aspect that one clause names twice has one mention.
    clause = clauses.texts.rows[found.starts]
    at = np.unique(found.aspect * len(clauses.texts) + clause, return_index=True)[1]
    counts = np.bincount(found.aspect[at], minlength=len(found.names))
    ranked = np.argsort(-counts, kind="stable")
    shown = ranked[:top] if named else ranked[counts[ranked] > 0][: top or TOP]
    at = at[np.isin(found.aspect[at], shown)]

    if method is None and model is not None and model.context is not None:
        scores = model.scores(clauses.sentences, found.starts[at], found.ends[at])
        sides = np.array([_SIDES.get(label, 0) for label in model.classes])
        signs, scorer = sides[scores.argmax(1)], "the aspect model"
    else:
        if method is None:
            method = "general" if spoken.is_english else "afinn"
        fitted = scoring.scorer(method, clauses.texts, spoken, training)
        signs = scoring.judge_mentions(fitted, clauses, found.starts[at], ignore)
        scorer = str(method) if isinstance(method, str | os.PathLike) else type(method).__name__

    # The mentions are in order of aspect, so each aspect has one run of them.
    bounds = np.searchsorted(found.aspect[at], [shown, shown + 1]).T
    summaries = [
        _aspect(found.names[number], clauses, clause[at[a:b]], signs[a:b], examples)
        for number, (a, b) in zip(shown, bounds, strict=True)
    ]
    order = np.argsort(clause[at], kind="stable")
    sides_of = {sign: side for side, sign in _SIDES.items()}
    mentions = {
        "row": clauses.review[clause[at][order]] + 1,
        "aspect": [found.names[number] for number in found.aspect[at][order].tolist()],
        "polarity": [sides_of[sign] for sign in signs[order].tolist()],
        "clause": [clauses.texts[row] for row in clause[at][order].tolist()],
    }
    return Summary(
        summaries, sum(map(bool, texts)), len(clauses.texts), spoken.code, scorer, mentions
    )


def _language(texts: Corpus, given: str, model: AspectModel | None) -> Language:
    if model is None:
        return detection.settled(given, texts)
    found = detection.settled(given, texts, model.language.code)
    if not model.language.covers(found):
        raise PolarityError(
            f"the aspect model is for {model.language}, and this text is in {found}"
        )
    return model.language


def _mentions(clauses: Clauses, aspects: Any, most: int) -> Mentions:
    if aspects is None:
        if not has_nouns(clauses.language):
            raise PolarityError(
                f"aspects cannot be found in {clauses.language}; name them with keywords"
            )
        return find_topics(clauses, most)
    if isinstance(aspects, AspectModel):
        mentions = aspects.mentions(clauses)
        # Categories are the user's own names, but terms are words of the texts.
        return mentions if aspects.classifier else without_details(clauses, mentions, most)
    if not isinstance(aspects, Mapping):
        aspects = {name: [name] for name in ([aspects] if isinstance(aspects, str) else aspects)}
    return find_keywords(clauses, aspects)


def _aspect(
    name: str,
    clauses: Clauses,
    rows: np.ndarray,
    signs: np.ndarray,
    most: int,
) -> Aspect:
    examples = {side: typical(clauses, rows[signs == sign], most) for side, sign in _SIDES.items()}
    positive, negative, neutral = (int((signs == sign).sum()) for sign in _SIDES.values())
    reviews = len(set(clauses.review[rows].tolist()))
    return Aspect(name, reviews, positive, negative, neutral, examples)
