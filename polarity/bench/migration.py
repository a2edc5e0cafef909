"""Filling in the keys that older results files lack."""

from typing import Any

from polarity.bench.document import TUNED, Document, Finished, finished


def fill_in(document: Document) -> None:
    """Releases up to 0.2.0 said these things only in words, so their wording is read here."""
    dataset, protocol = document["dataset"], document["protocol"]
    caveats = [note for note in dataset["notes"] if "left out" in note or "models are for" in note]
    dataset.setdefault("caveats", caveats)
    dataset.setdefault("read", [])
    document.setdefault("omitted", [])
    protocol.setdefault("stratified_folds", "stratified" in protocol["description"])
    for row in document["results"]:
        row.setdefault("nested", row["method"].endswith("(nested)"))
    for done in finished(document["results"]):
        done.setdefault("outside_labels", any("the labels" in o for o in done["learned_from"]))
        if "weighting" not in done and "balance" in done["parameters"]:
            done["weighting"] = _weighting(done)
        if "interval" not in done:
            done["interval"] = _interval(document, done)


def _weighting(done: Finished) -> dict[str, Any]:
    """Releases up to 0.3.0 had these two settings, and `balance=weight` overrode the other."""
    balance, correction = (done["parameters"].get(key) for key in ("balance", "prior_correction"))
    if balance is not None:
        return {"balance": balance}
    if any("prior_correction" in choice for choice in done.get("chosen", ())):
        return {"prior_correction": TUNED}
    return {"prior_correction": correction} if correction else {}


def _interval(document: Document, done: Finished) -> Any:
    # Loading the numerical libraries would treble the time to print a current file's table.
    from polarity.bench.predictions import answers_of
    from polarity.labels import positions
    from polarity.stats.metrics import Metrics
    from polarity.stats.significance import interval

    classes, metric = document["dataset"]["classes"], document["protocol"]["ranked_by"]
    truth = positions(document["tests"][done["test"]]["labels"], classes)
    return interval(Metrics(classes), metric, truth, answers_of(done, classes))
