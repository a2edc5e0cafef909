"""What `polarity summary --json` writes, and all that its views may know. Shares are fractions."""

from typing import Literal, NotRequired, TypedDict

FORMAT = 1


class Entry(TypedDict):
    """The whole file, a group or a period."""

    name: str
    texts: int
    #: How many of them have labels that enter the estimate.
    labelled: int
    shares: dict[str, float]
    intervals: dict[str, list[float]]
    #: A group's place from the most negative on, or None if it has too few texts.
    rank: NotRequired[int | None]
    #: A group's own commonest complaints.
    complaints: NotRequired[list[Count]]


class Count(TypedDict):
    name: str
    texts: int


class Topic(Count):
    words: list[str]
    #: Of the negative texts, or for praise of the positive ones.
    share: float
    examples: list[str]
    rising: bool


class Finding(TypedDict):
    """A difference that is more than noise."""

    kind: Literal["group", "change", "spike", "topic"]
    sentence: str
    #: The class or topic whose share differs, and where. `group` is None for the whole file.
    about: str
    group: str | None
    period: str | None
    #: The share there, and in the other groups or periods.
    share: float
    against: float
    #: Corrected for the number of comparisons.
    p_value: float


class Accuracy(TypedDict):
    labels: int
    accuracy: float
    interval: list[float]
    macro_f1: float


class Document(TypedDict):
    format: int
    name: str
    #: Which columns were read, and then any that look like labels or texts and were not.
    read: NotRequired[list[str]]
    model: str
    language: str
    classes: list[str]
    by: str | None
    every: str | None
    #: Whether the shares rest on labels, so that the intervals include the model's error.
    corrected: bool
    accuracy: Accuracy | None
    overall: Entry
    groups: list[Entry]
    periods: list[Entry]
    findings: list[Finding]
    complaints: list[Topic]
    praise: list[Topic]
    notes: list[str]
