"""What is settled before any method runs: the splits, the language and the ranking metric."""

from dataclasses import dataclass, replace
from functools import partial

from polarity.bench.checks import IMBALANCE, data_checks, imbalance, training_rows
from polarity.bench.document import METRICS, Checks, DatasetFacts, Metric, TestFacts
from polarity.bench.splitting.protocols import part_of
from polarity.bench.splitting.splits import Protocol
from polarity.data.dataset import Dataset
from polarity.errors import PolarityError, unknown
from polarity.labels import polarities
from polarity.languages import Language
from polarity.text import detection

_NOTABLE_SHARE = 0.01


@dataclass(frozen=True)
class Plan:
    """It names no method, so it serves predictions from anywhere."""

    dataset: DatasetFacts
    protocol: Protocol
    task: str
    ranked_by: Metric
    seed: int
    checks: Checks
    tests: dict[str, TestFacts]
    encoding_seconds: float
    #: How long it took to make, the encoding included.
    seconds: float = 0.0


def make_plan(
    data: Dataset,
    tests: dict[str, Dataset],
    protocol: Protocol,
    *,
    task: str = "polarity",
    metric: str | None = None,
    language: str | None = None,
    seed: int = 0,
    encoding_seconds: float = 0.0,
) -> Plan:
    if task == "rating" and polarities(data.classes) is None:
        raise PolarityError(
            f"--task rating needs ordered labels, and {data.name} has {data.classes[:5]}"
        )
    training = protocol.corpus.take(protocol.splits[0].train)
    spoken = detection.settled(language or data.language or "auto", training)
    checks, test_facts = data_checks(protocol, spoken)
    trained_on = replace(
        protocol.data.take(training_rows(protocol)), metric=data.metric, parts=None
    )
    ranked_by = ranking_metric(trained_on, metric, task)
    dataset = _describe(data, tests, protocol, spoken)
    return Plan(dataset, protocol, task, ranked_by, seed, checks, test_facts, encoding_seconds)


def ranking_metric(data: Dataset, asked: str | None = None, task: str = "polarity") -> Metric:
    """The metric that `--metric` asks for, or else the dataset's default.

    Methods train for this metric, so of an official split only the training rows have a say.
    """
    data = part_of(data, "train")
    name = asked or _default_metric(data, task)
    if name not in METRICS:
        raise unknown("metric", name, METRICS)
    if name == "mae" and task != "rating":
        raise PolarityError("--metric mae needs --task rating")
    if name == "f1_pn" and polarities(data.classes) is None:
        raise PolarityError(
            f"f1_pn needs degrees of polarity, and {data.name} has {data.classes[:5]}"
        )
    return METRICS[name]


def _default_metric(training: Dataset, task: str) -> str:
    if task == "rating":
        return "mae"
    if training.metric:
        return training.metric
    return "macro_f1" if imbalance(training.labels) > IMBALANCE else "accuracy"


def reading_notes(data: Dataset, tests: dict[str, Dataset]) -> list[str]:
    return [*data.notes, *(f"{name}: {note}" for name, t in tests.items() for note in t.notes)]


def _what_was_read(data: Dataset, tests: dict[str, Dataset]) -> list[str]:
    lines = _first_notes(data)
    for name, test in tests.items():
        lines += [f"{name}: {note}" for note in _first_notes(test)]
    return lines


def _first_notes(data: Dataset) -> list[str]:
    unused = [note for note in data.notes[1:] if note.startswith("did not use")]
    return [*data.notes[:1], *unused]


def _describe(
    data: Dataset, tests: dict[str, Dataset], protocol: Protocol, language: Language
) -> DatasetFacts:
    left_out = [f"{name}: {note}" for name, test in tests.items() for note in test.left_out]
    # A matrix makes many plans on one corpus.
    measure = partial(detection.foreign_shares, expected=language)
    shares = protocol.corpus.derived(("foreign shares", language.code), measure)
    other_languages = _mix(language, shares) + _other_languages(protocol, language, tests)
    return {
        "name": data.name,
        "documents": len(data),
        "classes": protocol.data.classes,
        "language": language.code,
        "other_languages": {found.code: share for found, share in shares.items()},
        "citation": data.citation,
        "read": _what_was_read(data, tests),
        "notes": [*reading_notes(data, tests), *protocol.notes, *other_languages],
        "caveats": [*data.left_out, *left_out, *protocol.left_out, *other_languages],
    }


def _mix(language: Language, shares: dict[Language, float]) -> list[str]:
    named = [f"{share:.0%} {found}" for found, share in shares.items() if share >= _NOTABLE_SHARE]
    return (
        [f"the models are for {language}, but the texts are also {', '.join(named)}"]
        if named
        else []
    )


def _other_languages(
    protocol: Protocol, language: Language, tests: dict[str, Dataset]
) -> list[str]:
    found = {
        name: detection.detect(protocol.corpus.take(protocol.tests[name]), language.code)
        for name in tests
    }
    return [
        f"{name} is in {other}, but the models are for {language}"
        for name, other in found.items()
        if other.code != language.code
    ]
