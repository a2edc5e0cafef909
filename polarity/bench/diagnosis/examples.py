"""The texts on which two rows differ. Nothing else in the results quotes a text."""

from collections.abc import Callable

import numpy as np

from polarity import languages
from polarity.bench.document import (
    Disagreements,
    Document,
    Example,
    Finished,
    Quote,
    Quotes,
    ranked,
)
from polarity.bench.predictions import answers_of
from polarity.bench.splitting.splits import Protocol
from polarity.text.personal import Usage, masked

_EXCERPT = 400


def disagreements(document: Document, protocol: Protocol, most: int) -> Disagreements | None:
    """Texts of the first test set on which the best lexicon and best trained method differ."""
    test, rows = next(iter(protocol.tests.items()))
    leaders: dict[str, Finished] = {}
    for result in ranked(document, test):
        leaders.setdefault(result["family"], result)
    if "lexicon" not in leaders or "supervised" not in leaders:
        return None

    classes, truth = protocol.data.classes, protocol.y[rows]
    lexicon, trained = leaders["lexicon"], leaders["supervised"]
    by_lexicon, by_training = answers_of(lexicon, classes)[0], answers_of(trained, classes)[0]
    differ = np.flatnonzero(by_lexicon != by_training)
    excerpt = _quoter(document, protocol)
    examples: list[Example] = []
    for at in np.sort(np.random.default_rng(0).permutation(differ)[:most]):
        examples.append(
            {
                "row": int(rows[at]),
                "text": excerpt(rows[at]),
                "label": classes[truth[at]],
                "lexicon": lexicon["predictions"][at],
                "trained": trained["predictions"][at],
            }
        )
    return {
        "test": test,
        "lexicon": lexicon["method"],
        "trained": trained["method"],
        "documents": len(differ),
        "lexicon_right": int(np.sum(by_lexicon[differ] == truth[differ])),
        "trained_right": int(np.sum(by_training[differ] == truth[differ])),
        "examples": examples,
    }


def quotes(document: Document, protocol: Protocol, most: int) -> list[Quotes]:
    """With `against`, each other row beside that one, on every test set.

    Otherwise, unless the disagreements quote texts already: the best row beside the next that
    differs from it, or else its own errors.
    """
    against = document["protocol"].get("against")
    compared = []
    for test in protocol.tests:
        results = ranked(document, test)
        for base in (result for result in results if result["method"] == against):
            others = [result for result in results if result is not base]
            compared += [_compare(document, protocol, [other, base], most) for other in others]
    if compared:
        return compared

    already = document["disagreements"]
    if not ranked(document) or (already and already["examples"]):
        return []
    best, *others = ranked(document)
    for other in others:
        pair = _compare(document, protocol, [best, other], most)
        if pair["examples"]:
            return [pair]
    return [_compare(document, protocol, [best], most)]


def _compare(document: Document, protocol: Protocol, results: list[Finished], most: int) -> Quotes:
    test = results[0]["test"]
    rows, classes = protocol.tests[test], protocol.data.classes
    right = np.array([answers_of(result, classes)[0] == protocol.y[rows] for result in results])
    if len(results) == 1:
        sides = [np.flatnonzero(~right[0])]
    else:
        sides = [np.flatnonzero(right[0] & ~right[1]), np.flatnonzero(right[1] & ~right[0])]

    excerpt = _quoter(document, protocol)
    examples: list[Quote] = []
    for at in _taking_turns(sides, [protocol.data.texts[row] for row in rows], most):
        examples.append(
            {
                "row": int(rows[at]),
                "text": excerpt(rows[at]),
                "label": classes[protocol.y[rows[at]]],
                "answers": [result["predictions"][at] for result in results],
            }
        )
    return {
        "test": test,
        "methods": [result["method"] for result in results],
        "texts": list(map(len, sides)),
        "examples": examples,
    }


def _taking_turns(sides: list[np.ndarray], texts: list[str], most: int) -> list[int]:
    """Distinct texts at random, shared evenly between the sides, and listed side by side."""
    random = np.random.default_rng(0)
    turns = []
    for side, places in enumerate(sides):
        distinct = {texts[at]: at for at in random.permutation(places).tolist()}
        turns += [(turn, side, at) for turn, at in enumerate(distinct.values())]
    chosen = sorted(turns)[:most]
    return [at for _, at in sorted((side, at) for _, side, at in chosen)]


def _quoter(document: Document, protocol: Protocol) -> Callable[[int], str]:
    """Gives the start of a row's text, without personal details."""
    texts, language = protocol.data.texts, languages.get(document["dataset"]["language"])
    usage = Usage(texts, language)

    def excerpt(row: int) -> str:
        text = usage.mask(masked(texts[row], language))
        return text if len(text) <= _EXCERPT else f"{text[:_EXCERPT].rsplit(None, 1)[0]} …"

    return excerpt
