"""A column of labels as people type them, reduced to one value for each class."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from polarity.errors import PolarityError
from polarity.labels import number, strength
from polarity.languages import in_any_language
from polarity.tabular.cells import only_item

_SHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_MISSING = {"", "na", "n/a", "<na>", "nan", "null", "?", "\\n", *_SHEET_ERRORS}
#: These are classes beside words such as "+" and "p", but gaps among numbers.
_MISSING_NUMBER = {"-", "–", "—", "none"}
_RATING_WORDS = in_any_language("ratings")
_OUT_OF = "|".join(word for word, role in _RATING_WORDS.items() if role == "scale")
_UNIT = "|".join(word for word, role in _RATING_WORDS.items() if role == "unit")
_RATING = re.compile(rf"(\d+(?:[.,]\d+)?) ?(?:(?:/|{_OUT_OF}) ?(\d+))? ?({_UNIT}|★)?")
_STAR_SIGNS = re.compile(r"([★⭐*]+)(☆*)")


def clean_labels(cells: Sequence[str]) -> tuple[list[Any], int | None]:
    """The labels, None where missing; and the top of the scale if they spell one, as in 4/5."""
    spelling = {cell: tidy(only_item(cell)) for cell in set(cells)}
    words = {word for word in spelling.values() if word not in _MISSING}
    if several := [word for word in words if _lists_several(word, words)]:
        example = min(several).replace(" __label__", " and ")
        raise PolarityError(f"some rows have several labels, such as {example}; a text needs one")
    ratings = {word: rating for word in words if (rating := _rating(word))}
    values: dict[str, Any]
    if not ratings:
        values = _merge_short_forms(words if "+" in words else words - {"-", "–", "—"})
        return _apply(cells, spelling, values), None
    if strays := words - ratings.keys() - _MISSING_NUMBER:
        if len(words) > 50 and len(strays) > len(ratings):
            return _apply(cells, spelling, {word: word for word in words}), None
        raise PolarityError(
            f"it mixes numbers such as {min(ratings)!r} with words such as {min(strays)[:40]!r}; "
            "use one kind, and leave a cell empty where there is no label"
        )
    tops = {top for _, top in ratings.values() if top}
    if len(tops) > 1:
        raise PolarityError(f"it mixes ratings out of {min(tops)} and out of {max(tops)}")
    whole = all(value % 1 == 0 and abs(value) < 2**53 for value, _ in ratings.values())
    values = {word: int(value) if whole else value for word, (value, _) in ratings.items()}
    return _apply(cells, spelling, values), max(tops, default=None)


def _lists_several(word: str, words: set[str]) -> bool:
    if " __label__" in word or (word[0] == "[" and "," in word and len(word) < 200):
        return True
    parts = [part.strip() for part in re.split("[,;|#]", word)]
    if len(parts) < 2 or not all(parts):
        return False
    if all(map(str.isdecimal, parts)) and len(word) < 200:
        # 4,5 is a number, and so are 3,25 and 1,000. 4,15 beside a 15 is two classes.
        is_pair = len(parts[1]) > 1 and parts[1] in words and int(parts[0]) < int(parts[1])
        return number(word) is None or is_pair
    return all(part in words or strength(part) is not None for part in parts)


def tidy(cell: str) -> str:
    """One spelling for a name, whatever its case, spacing, accents' form or final stop."""
    cell = " ".join(unicodedata.normalize("NFKC", cell).lower().split()).replace("\ufe0f", "")
    return cell.strip("'\"\ufeff\u200b").rstrip(".").removeprefix("__label__")


def _apply(cells: Sequence[str], spelling: dict[str, str], values: dict[str, Any]) -> list[Any]:
    by_cell = {cell: values.get(word) for cell, word in spelling.items()}
    return [by_cell[cell] for cell in cells]


def _rating(word: str) -> tuple[float, int | None] | None:
    if (value := number(word)) is not None:
        return value, None
    if found := _STAR_SIGNS.fullmatch(word):
        return len(found[1]), len(word) if found[2] else None
    if len(word) < 40 and (found := _RATING.fullmatch(word)):
        return float(found[1].replace(",", ".")), int(found[2]) if found[2] else None
    return None


def _merge_short_forms(words: set[str]) -> dict[str, str]:
    """Where both "pos" and "positive" occur, they are one class."""
    polar = sorted(
        (word for word in words if strength(word) is not None), key=lambda w: (len(w), w)
    )
    longest = {
        short: full
        for full in polar
        for short in polar
        if full.startswith(short) and strength(full) == strength(short)
    }
    return {word: longest.get(word, word) for word in words}
