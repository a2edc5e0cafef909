"""From a file or a method's name to a model that is ready to predict."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from polarity.core import registry
from polarity.core.specs import create_from_spec, single_spec
from polarity.core.storage import read_object
from polarity.errors import PolarityError, unknown
from polarity.labels import NEGATIVE, NEUTRAL, POSITIVE
from polarity.model import estimators
from polarity.model.scorer import Scorer, is_fitted, needs_labels
from polarity.text import detection
from polarity.text.corpus import Corpus
from polarity.text.ignoring import Ignored, listed
from polarity.utils.compiling import interpreting

Source = str | os.PathLike[str]

_CLASSES = {2: (NEGATIVE, POSITIVE), 3: (NEGATIVE, NEUTRAL, POSITIVE)}


def load_model(
    source: Source, *, language: str | None = None, classes: int = 3, ignore: Ignored = None
) -> Any:
    """Get a saved model, or a method that needs no labels, ready to predict.

    Parameters
    ----------
    source : str or path
        A model file, or a method such as `"general"`. A saved model has its own classes and
        language.
    language : str, optional
        A method reads English unless this names another language, except that `afinn` reads each
        text by its own language's list.
    classes : {3, 2}
        A method answers negative, neutral or positive, and with 2 never neutral.
    ignore : list of str, optional
        Words to leave out of the texts, such as a brand's name.

    Returns
    -------
    classifier
        It needs no `fit`.

    Examples
    --------
    >>> polarity.load_model("general").predict(["A lovely crew"]).tolist()
    ['positive']
    """
    model = prepared(label_free(source), [], language, classes)
    if ignore:
        if not estimators.is_native(model):
            raise PolarityError(f"{source} cannot ignore words: it is not a PolarityClassifier")
        model.ignore = [*listed(model.ignore), *listed(ignore)]
    return model


def label_free(source: Source, scorer_only: bool = False) -> Any:
    """The saved model or the method, not yet prepared. A method that needs labels is refused."""
    model, trainable = named(source, scorer_only)
    if trainable:
        raise PolarityError(f"{source} needs labels: make a model with polarity train, or fit it")
    return model


def named(source: Source, scorer_only: bool = False) -> tuple[Any, bool]:
    """The saved model or unfitted method that `source` names, and whether it still needs labels.

    With `scorer_only`, it need not be a scikit-learn classifier, which is slow to load.
    """
    if isinstance(source, str) and not Path(source).is_file():
        name = source.partition(":")[0]
        if name in registry.entries():
            family = registry.entry(name).describe()[0]
            if scorer_only and name in registry.SCORERS and family != "supervised":
                model = registry.build(name, single_spec(source).values, scorer_only)
            else:
                model = create_from_spec(source)
            return model, needs_labels(model, family)
        if registry.NAME.fullmatch(source) and "." not in source and not Path(source).exists():
            raise unknown("model file or method", name, registry.entries())
    return read_object(source, _try_out, scorer_only), False


def prepared(model: Any, sample: Iterable[str], language: str | None, classes: int = 3) -> Any:
    """The model, ready for texts like the sample. One that is fitted must be for their language."""
    if classes not in _CLASSES:
        raise PolarityError(f"classes must be 2 or 3, not {classes!r}")
    corpus = Corpus.of(sample)
    if isinstance(model, Scorer) and is_fitted(model):
        _check_language(model, corpus, language)
        return model
    if is_fitted(model):
        return model
    if language and isinstance(model, Scorer):
        model.language = language
    elif language:
        estimators.offer(model, {"language": language})
    if estimators.is_native(model):
        return model.fit_unlabelled(corpus, _CLASSES[classes])
    model.fit(list(corpus), None)
    return model


def sparing_numba(model: Any, texts: list[str]) -> AbstractContextManager[None]:
    """Lets a scorer read a few texts as plain Python. Other models may work on far more text."""
    if estimators.is_scorer_only(model):
        return interpreting(sum(map(len, texts)))
    return nullcontext()


def _check_language(model: Scorer, sample: Corpus, claimed: str | None) -> None:
    own = model.language_
    if claimed == own.code:
        return
    found = detection.detect(sample, own.code)
    if not own.covers(found) and found.code not in model.other_languages_:
        raise PolarityError(
            f"the model is for {own}, and this text is in {found}; "
            f"pass --language {own.code} to use it anyway"
        )


def _try_out(model: Any) -> None:
    """A model that cannot answer should fail here, with the file's name, and not in later use."""
    # With one text, or one for each class, arrays of the wrong shape would still broadcast.
    texts = ["a good test"] * (len(model.classes_) + 1)
    with sparing_numba(model, texts):
        model.predict(texts)
