"""From each row's answers to the behaviour suite to its failure rates."""

import numpy as np

from polarity.bench.behaviour import Suite
from polarity.bench.document import Document, finished
from polarity.bench.predictions import Predictions
from polarity.bench.splitting.splits import Protocol
from polarity.labels import require_polarities


def add_behaviour(
    document: Document, protocol: Protocol, predictions: list[Predictions], suite: Suite
) -> None:
    classes = protocol.data.classes
    # Numbers take their meaning from the whole scale, so a method's few are given as signed places.
    places = [*require_polarities(classes), None]
    rates = {}
    for row in predictions:
        if row.probe_answers is not None:
            possible = {places[at] for at in range(len(classes))} - _lacking(row, protocol, places)
            answers = [places[at] for at in row.probe_answers]
            rates[row.method] = suite.failure_rates(answers, list(possible))

    unasked: dict[str, None] = {}
    for result in finished(document["results"]):
        if result["method"] in rates:
            result["behaviour"] = rates[result["method"]]
        elif result["family"] == "outside":
            unasked[result["method"]] = None
    if unasked:
        document["omitted"].append(
            f"No behaviour tests for {', '.join(unasked)}: predictions cannot answer new texts, "
            "as a plugin can."
        )


def _lacking(row: Predictions, protocol: Protocol, places: list[float | None]) -> set[float]:
    """The neutral class, if the data has it and this method has not."""
    if 0 not in places:
        return set()
    if row.family == "supervised":
        known = protocol.y[protocol.splits[0].train]
    else:
        # A ready-made model brings its own classes, and only its answers show them.
        known = np.concatenate([row.probe_answers, *map(np.ravel, row.answers.values())])
    return set() if places.index(0) in known else {0.0}
