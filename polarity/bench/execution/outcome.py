"""What comes back from a task. It loads no numerical library, so that workers can start first."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from polarity.bench.document import DistanceSample, StoppedStatus
from polarity.core import registry
from polarity.errors import NotApplicable
from polarity.storable import Storable

if TYPE_CHECKING:
    import numpy as np


@dataclass
class Outcome(Storable):
    """`predicted` holds class positions, one row for each value of the sweep."""

    status: Literal["ok"] | StoppedStatus = "ok"
    reason: str = ""
    fit_seconds: float = 0.0
    compile_seconds: float = 0.0
    predict_seconds: dict[str, float] = field(default_factory=dict)
    predicted: dict[str, "np.ndarray"] = field(default_factory=dict)
    #: For each test set, as `answering.class_scores` gives them, if the model has any.
    class_scores: dict[str, "np.ndarray"] = field(default_factory=dict)
    probabilistic: bool = False
    #: Like `predicted`, for the texts of the behaviour suite.
    probe_answers: "np.ndarray | None" = None
    covered: dict[str, int | None] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    #: The settings that tuning chose.
    chosen: str = ""
    distances: DistanceSample | None = None

    @classmethod
    def of_error(cls, error: BaseException) -> "Outcome":
        if isinstance(error, NotApplicable):
            return cls("skipped", str(error))
        return cls("failed", registry.described(error))
