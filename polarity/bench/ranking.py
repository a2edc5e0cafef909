"""The methods' mean ranks over several corpora."""

import numpy as np

from polarity.bench.document import Document, Ranks, ranked, ranking_score


def mean_ranks(documents: list[Document]) -> Ranks | None:
    """Each corpus counts once, by a method's mean score on its test sets."""
    from polarity.stats import ranks

    merits = list(map(_merits, documents))
    methods = [method for method in merits[0] if all(method in each for each in merits)]
    if min(len(methods), len(documents)) < 2:
        return None
    table = ranks.ranks(np.array([[each[method] for method in methods] for each in merits]))
    means = zip(methods, table.mean(axis=0).tolist(), strict=True)
    return {
        "mean": dict(sorted(means, key=lambda pair: pair[1])),
        "corpora": len(documents),
        "friedman_p_value": ranks.friedman_p_value(table),
        "critical_difference": ranks.critical_difference(len(methods), len(documents)),
    }


def _merits(document: Document) -> dict[str, float]:
    sign = -1 if document["protocol"]["ranked_by"] == "mae" else 1
    merits: dict[str, list[float]] = {}
    for test in document["tests"]:
        for row in ranked(document, test):
            merits.setdefault(row["method"], []).append(sign * ranking_score(document, row))
    return {method: float(np.mean(scores)) for method, scores in merits.items()}
