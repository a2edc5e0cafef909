"""The results document: what `--json` writes, and all that a view may know.

Descriptions, notes, remarks and reasons are only shown. What code decides by has a key of its own.
Keys may be added within a format, and `migration` fills them in for older files.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict, cast

if TYPE_CHECKING:
    from polarity.bench.behaviour import FailureRate

FORMAT = 1
#: The name of the test set that all folds make up together.
CROSS_VALIDATION = "cv"

Label = Any
Metric = Literal["accuracy", "macro_f1", "f1_pn", "balanced_accuracy", "mae"]
#: By their names in `--metric`.
METRICS: dict[str, Metric] = {
    "accuracy": "accuracy",
    "macro_f1": "macro_f1",
    "f1_pn": "f1_pn",
    "macro_recall": "balanced_accuracy",
    "mae": "mae",
}
#: Those that count every class alike, whatever its size.
MACRO_METRICS = ("macro_f1", "f1_pn", "balanced_accuracy")
#: In a row's `weighting`, the value of a setting that tuning chose. `chosen` has the choices.
TUNED = "tuned"
StoppedStatus = Literal["skipped", "failed", "timeout"]


class DatasetFacts(TypedDict):
    name: str
    documents: int
    classes: list[Label]
    language: str
    #: By code, the share of the texts that are plainly in each other language.
    other_languages: NotRequired[dict[str, float]]
    citation: str
    notes: list[str]
    #: Those of the notes that bear on the scores: rows left out, and tests in another language.
    caveats: list[str]
    #: Those that say which columns were read, and which that looked like labels were not.
    read: list[str]


class ProtocolFacts(TypedDict):
    description: str
    task: str
    ranked_by: Metric
    splits: int
    training_documents: int
    #: In a time gap, the test set of the training period.
    same_period: str | None
    #: Whether the folds were drawn here, which keeps the copies of a text together.
    stratified_folds: bool
    #: The row that the others' `difference` is from.
    against: NotRequired[str]
    #: How many seeds each score is the mean of, counting up from the signature's.
    seeds: NotRequired[int]
    #: Whether each method was asked to choose from its own grid.
    tuned: NotRequired[bool]
    #: What the rows that have `chosen` were tuned on.
    tuned_on: NotRequired[str]


class Checks(TypedDict):
    duplicates: int
    conflicting_duplicates: int
    #: The largest class of the training rows over the smallest.
    imbalance: float
    imbalanced: bool


class Signature(TypedDict):
    data: str
    splits: str
    seed: int
    versions: dict[str, str]


class Drift(TypedDict, total=False):
    """Only the test sets of a time gap have these."""

    unseen_words: float
    class_shift: list[float]
    rising_words: list[str]
    falling_words: list[str]


class SliceFacts(TypedDict):
    name: str
    #: What its texts have in common. It is empty for a group of `--by`.
    description: str
    rows: list[int]
    #: The true classes of its texts. A macro metric is the mean over these.
    classes: list[Label]


class SliceScore(TypedDict):
    """The ranking metric on the texts of one slice."""

    name: str
    texts: int
    score: float
    interval: list[float]


class SliceDifference(TypedDict):
    """Two rows that differ on a slice. The p-value is corrected over all slices and pairs."""

    test: str
    slice: str
    better: str
    worse: str
    difference: float
    p_value: float


class TestFacts(Drift):
    documents: int
    overlap: float
    overlapping_rows: NotRequired[list[int]]
    #: The share of the texts that differ from a training text in only a few words, or in none.
    near_copies: NotRequired[float]
    #: A number for each text, which it shares with its near-copies. Absent if none has any.
    groups: NotRequired[list[int]]
    class_shares: list[float]
    rows: list[int]
    labels: list[Label]
    slices: NotRequired[list[SliceFacts]]


class _Row(TypedDict):
    method: str
    family: str
    test: str
    #: Whether the row chooses among a sweep inside the training rows.
    nested: bool


class Stopped(_Row):
    status: StoppedStatus
    reason: str


class Usage(TypedDict):
    """What running a method showed, beside its answers. None where it was not measured."""

    coverage: float | None
    fit_seconds: float | None
    predict_seconds: float | None
    documents_per_second: float | None


class RatingErrors(TypedDict, total=False):
    """Only the task `rating` has these."""

    mae: float
    macro_mae: float


class Finished(_Row, Usage, RatingErrors):
    status: Literal["ok"]
    accuracy: float
    balanced_accuracy: float
    macro_f1: float
    f1_pn: float | None
    accuracy_interval: list[float]
    #: Of the ranking metric.
    interval: list[float]
    #: Whether it learnt from other labels than those of the training rows.
    outside_labels: bool
    #: How many test texts were among those other labels. The score below leaves them out too.
    seen_texts: NotRequired[int]
    score_without_overlap: NotRequired[float]
    remarks: list[str]
    learned_from: list[str]
    sweep: str | None
    resumed: bool
    parameters: dict[str, Any]
    #: The settings by which it weighted the classes. None if it has no setting for that.
    weighting: NotRequired[dict[str, Any] | None]
    per_class: dict[str, dict[str, float]]
    confusion: list[list[int]]
    fold_accuracy: list[float]
    #: None stands for a text that the method declined.
    predictions: list[Label]
    #: How many those were. They count as wrong, and `confusion` leaves them out.
    declined: NotRequired[int]
    #: For each text, each class's lead over the others. With two classes, only the second's.
    scores: NotRequired[list[Any]]
    probabilities: NotRequired[list[list[float] | None]]
    auc: NotRequired[float]
    calibration_error: NotRequired[float]
    slices: NotRequired[list[SliceScore]]
    behaviour: NotRequired[list["FailureRate"]]
    #: Of outside predictions: the file and the columns that were read.
    read_from: NotRequired[str]
    p_value: float
    tied_with_best: bool
    change: NotRequired[float]
    change_interval: NotRequired[list[float]]
    #: The part of `change` that the shift in class balance explains.
    change_from_balance: NotRequired[float]
    #: The rest of it: the change with the classes at the sizes of the training period.
    ageing: NotRequired[float]
    ageing_interval: NotRequired[list[float]]
    #: Corrected over all methods and periods.
    ageing_p_value: NotRequired[float]
    difference: NotRequired[float]
    difference_interval: NotRequired[list[float]]
    difference_p_value: NotRequired[float]
    #: With several seeds: each metric's standard deviation, and the answers of all but the first.
    deviation: NotRequired[dict[str, float]]
    further_predictions: NotRequired[list[list[Label]]]
    #: The settings that tuning chose, for each fit.
    chosen: NotRequired[list[str]]
    #: The one of the remarks that sums those up, which is shown below the table.
    choice: NotRequired[str]


Result = Finished | Stopped


class CurvePoint(TypedDict):
    method: str
    test: str
    labels: int
    score: float


class Example(TypedDict):
    row: int
    text: str
    label: Label
    lexicon: Label
    trained: Label


class Disagreements(TypedDict):
    test: str
    lexicon: str
    trained: str
    documents: int
    lexicon_right: int
    trained_right: int
    examples: list[Example]


class Quote(TypedDict):
    row: int
    text: str
    label: Label
    #: One for each of the methods.
    answers: list[Label]


class Quotes(TypedDict):
    """Texts that only one of two methods gets right, or the errors of a single method."""

    test: str
    methods: list[str]
    #: How many such texts there are for each method.
    texts: list[int]
    examples: list[Quote]


class DistanceSample(TypedDict):
    rows: list[int]
    labels: list[Label]
    matrix: list[list[float]]


class Distances(DistanceSample):
    method: str


class Document(TypedDict):
    format: int
    dataset: DatasetFacts
    protocol: ProtocolFacts
    checks: Checks
    shared_seconds: dict[str, float]
    word2vec_seconds: float
    seconds: float
    signature: Signature
    results: list[Result]
    tests: dict[str, TestFacts]
    learning_curve: list[CurvePoint]
    disagreements: Disagreements | None
    distances: Distances | None
    slice_differences: NotRequired[list[SliceDifference]]
    quotes: NotRequired[list[Quotes]]
    #: Why a slice or a behaviour test that was asked for is missing.
    omitted: list[str]


class Ranks(TypedDict):
    #: Of the methods that finished on every corpus, best first.
    mean: dict[str, float]
    corpora: int
    friedman_p_value: float
    critical_difference: float


class Change(TypedDict):
    """A difference in the ranking metric."""

    change: float
    interval: list[float]
    p_value: float


class Ageing(Change):
    """A method's mean change from a training period to later ones, less that of `against`."""

    method: str
    against: str | None
    #: The further change that class balance makes. In files without it, `change` includes that.
    from_balance: NotRequired[float]


RemedyName = Literal["none", "all", "recent", "unlabelled"]


class Remedy(Change):
    """A score on the last period, and what it gains over a control of the same size."""

    method: str
    remedy: RemedyName
    score: float
    #: The rest of its gain over the first period's model. In files without it, `change` is all.
    from_size: NotRequired[float]


class Matrix(TypedDict):
    """Each report is trained on one of `names`, and has them all as its test sets."""

    of: Literal["periods", "corpora"]
    names: list[str]
    ageing: list[Ageing]
    remedies: list[Remedy]
    #: How many distinct texts the remedies' control is trained on.
    control_size: NotRequired[int]
    notes: list[str]


class SuiteDocument(TypedDict):
    """What a run over several corpora, or with `--matrix`, writes."""

    format: int
    reports: list[Document]
    ranks: Ranks | None
    matrix: Matrix | None


def ranking_score(document: Document, row: Finished) -> float:
    return cast(float, row[document["protocol"]["ranked_by"]])


def finished(rows: Iterable[Result]) -> list[Finished]:
    return [row for row in rows if row["status"] == "ok"]


def rows_of(document: Document, test: str) -> list[Result]:
    return [row for row in document["results"] if row["test"] == test]


def ranked(document: Document, test: str | None = None) -> list[Finished]:
    """The finished rows of a test set, by default the first, best first."""
    return finished(rows_of(document, next(iter(document["tests"])) if test is None else test))


def stopped(document: Document, test: str) -> list[Stopped]:
    return [row for row in rows_of(document, test) if row["status"] != "ok"]


def curve_points(document: Document, test: str) -> list[CurvePoint]:
    return [point for point in document["learning_curve"] if point["test"] == test]
