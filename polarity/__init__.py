"""Classic sentiment baselines, compared on the same splits."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from polarity.utils.version import __version__ as __version__

# Resolved on first use, so that `--help` and `--list` never load the numerical libraries.
_HOMES = {
    "Corpus": "polarity.text.corpus",
    "Dataset": "polarity.data.dataset",
    "Lexicon": "polarity.lexical.lexicon",
    "NotApplicable": "polarity.errors",
    "PolarityClassifier": "polarity.model.base",
    "PolarityError": "polarity.errors",
    "Report": "polarity.bench.report",
    "Suite": "polarity.bench.report",
    "audit": "polarity.analysis.auditing",
    "available": "polarity.core.registry",
    "compare": "polarity.bench.runner",
    "create": "polarity.core.registry",
    "load_dataset": "polarity.data.load",
    "load_model": "polarity.model.resolve",
    "predict": "polarity.model.answers",
    "register": "polarity.core.registry",
    "sample": "polarity.analysis.labelling",
    "summarise": "polarity.analysis.summarising",
    "tokenize": "polarity.text.view",
    "train": "polarity.bench.training",
}

if TYPE_CHECKING:
    from polarity import testing as testing
    from polarity.analysis.auditing import audit as audit
    from polarity.analysis.labelling import sample as sample
    from polarity.analysis.summarising import summarise as summarise
    from polarity.bench.report import Report as Report
    from polarity.bench.report import Suite as Suite
    from polarity.bench.runner import compare as compare
    from polarity.bench.training import train as train
    from polarity.core.registry import available as available
    from polarity.core.registry import create as create
    from polarity.core.registry import register as register
    from polarity.data.dataset import Dataset as Dataset
    from polarity.data.load import load_dataset as load_dataset
    from polarity.errors import NotApplicable as NotApplicable
    from polarity.errors import PolarityError as PolarityError
    from polarity.lexical.lexicon import Lexicon as Lexicon
    from polarity.model.answers import predict as predict
    from polarity.model.base import PolarityClassifier as PolarityClassifier
    from polarity.model.resolve import load_model as load_model
    from polarity.text.corpus import Corpus as Corpus
    from polarity.text.view import tokenize as tokenize
else:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name in ("storable", "testing"):
            return import_module(f"polarity.{name}")
        if name in _HOMES:
            return getattr(import_module(_HOMES[name]), name)
        raise AttributeError(f"module 'polarity' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "testing"]
