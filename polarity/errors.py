"""The errors that a user can act on. The command line prints them as one line."""

from collections.abc import Iterable
from difflib import get_close_matches


class PolarityError(ValueError):
    """Bad usage or bad input. It is a `ValueError`, whose message names the cause.

    Examples
    --------
    >>> try:
    ...     polarity.load_model("nb")
    ... except polarity.PolarityError as error:
    ...     print(error)
    nb needs labels: make a model with polarity train, or fit it
    """


class NotApplicable(PolarityError):
    """A method cannot serve this data. The benchmark shows a skipped row with the reason.

    Examples
    --------
    >>> try:
    ...     polarity.load_model("vader", language="es")
    ... except polarity.NotApplicable as error:
    ...     print(error)
    VADER's rules are English, and this text is in Spanish
    """


def unknown(kind: str, name: object, known: Iterable[object]) -> PolarityError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = sorted(map(str, known))
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.4)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return PolarityError(f"unknown {kind} {name!r}.{hint} Known: {', '.join(names) or 'none'}")


def too_new(path: object, found: object, newest: int) -> PolarityError:
    """The error for a file whose format number is past ours."""
    return PolarityError(
        f"{path} has format {found}, from a newer release than this one, which reads up to "
        f"format {newest}; upgrade polarity-baselines"
    )
