"""Classic sentiment baselines, compared on the same splits."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Resolved on first use, so that `--help` and `--list` never load the numerical libraries.
_HOMES = {
    "Corpus": "polarity.text.corpus",
    "Dataset": "polarity.data.dataset",
    "Lexicon": "polarity.lexical.lexicon",
    "NotApplicable": "polarity.errors",
    "PolarityClassifier": "polarity.base",
    "PolarityError": "polarity.errors",
    "Report": "polarity.bench.report",
    "available": "polarity.registry",
    "compare": "polarity.bench.runner",
    "create": "polarity.registry",
    "load_dataset": "polarity.data.load",
    "load_model": "polarity.storage",
    "register": "polarity.registry",
    "tokenize": "polarity.text.view",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("polarity.testing")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'polarity' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "testing"]
