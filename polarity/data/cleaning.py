"""A column of labels as people type them, reduced to one value for each class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from polarity.errors import PolarityError
from polarity.labels import number, strength
from polarity.languages import in_any_language
from polarity.tabular.cells import SHEET_ERRORS, only_item

_MISSING = {"", "na", "n/a", "<na>", "nan", "null", "?", "\\n", *map(str.lower, SHEET_ERRORS)}
_MISSING |= in_any_language("no-labels").keys()
_DASHES = {"-", "–", "—"}
#: These are classes beside words such as "+" and "p", but gaps among numbers.
_MISSING_NUMBER = {*_DASHES, "none"}
_WRAPPING = "'\"\ufeff\u200b"
_FLAGS = in_any_language("flags")
_RATING_WORDS = in_any_language("ratings")
_OUT_OF = "|".join(word for word, role in _RATING_WORDS.items() if role == "scale")
_UNIT = "|".join(word for word, role in _RATING_WORDS.items() if role == "unit")
_RATING = re.compile(rf"(\d+(?:[.,]\d+)?) ?(?:(?:/|{_OUT_OF}) ?(\d+))? ?({_UNIT}|★)?")
_STAR_SIGNS = re.compile(r"([★⭐*]+)(☆*)")
# Labels of another kind are strays up to this share, or in a small file up to a few rows.
_STRAY_SHARE, _FEW_ROWS, _SMALL_FILE_SHARE = 0.05, 3, 0.2
_MOST_NAMED = 5


class Labels(NamedTuple):
    #: One for each cell, and None where it is missing or a stray.
    values: list[Any]
    #: The top of the scale, if the cells spell one, as in 4/5.
    top: int | None
    #: What was made of misspelt and stray labels.
    notes: list[str]


def clean_labels(cells: Sequence[str]) -> Labels:
    sizes = Counter(cells)
    spelling = {cell: tidy(only_item(cell)) for cell in sizes}
    words: Counter[str] = Counter()
    for cell, size in sizes.items():
        if spelling[cell] not in _MISSING:
            words[spelling[cell]] += size
    if "+" not in words and not _is_dash_a_label(words):
        words = _without(words, _DASHES)
    if several := [word for word in words if _lists_several(word, words)]:
        example = min(several).replace(" __label__", " and ")
        raise PolarityError(f"some rows have several labels, such as {example}; a text needs one")

    strays = _strays(words)
    values: dict[str, Any] = {}
    notes, top = [], None
    if strays is None:
        _check_not_mixed(words)
        values = _as_written(sizes, spelling, words)
    else:
        kept = _without(words, strays)
        if any(map(_rating, kept)):
            values, top = _as_numbers(kept)
        else:
            values = _as_polar_words(kept)
        slips = _slips(words)
        values |= {slip: values[meant] for slip, meant in slips.items() if meant in values}
        notes = _about_strays({word: words[word] for word in strays}, values)

    by_cell = {cell: values.get(word) for cell, word in spelling.items()}
    return Labels([by_cell[cell] for cell in cells], top, notes)


def is_flag(label: Any) -> bool:
    """Whether it says only yes or no."""
    return number(label) in (0, 1) or str(label).casefold() in _FLAGS


def spells_ratings(cells: Iterable[str]) -> bool:
    """Whether they are written as "4 stars" or "★★★★" are, and cannot be a count or a date."""
    return any(number(cell) is None and is_rating(cell) for cell in cells)


def is_rating(cell: str) -> bool:
    return len(cell) < 40 and _rating(tidy(cell)) is not None


def _is_dash_a_label(words: Counter[str]) -> bool:
    """Beside `pos`, a dash is negative. Beside `neg` as well, it may be that or a gap."""
    strengths = [strength(word) or 0 for word in words.keys() - _DASHES]
    if "-" not in words or max(strengths, default=0) <= 0:
        return False
    if min(strengths) < 0 and words["-"] > _allowed_strays(words):
        raise PolarityError(
            f"'-' in {words['-']:,} rows may mean negative, or no label; write the label as a "
            "word, or leave the cell empty"
        )
    return True


def _allowed_strays(words: Counter[str]) -> float:
    total = words.total()
    return max(_STRAY_SHARE * total, min(_FEW_ROWS, _SMALL_FILE_SHARE * total))


def _without(words: Counter[str], left_out: set[str]) -> Counter[str]:
    return Counter({word: size for word, size in words.items() if word not in left_out})


def _strays(words: Counter[str]) -> set[str] | None:
    """The few words among ratings or among degrees of polarity. None if it holds neither kind."""
    ratings = {word for word in words if _rating(word)}
    polar = {word for word in words if strength(word) is not None}
    if sum(map(words.__getitem__, ratings)) > sum(map(words.__getitem__, polar)):
        strays, harmless = words.keys() - ratings, _MISSING_NUMBER
    else:
        if "+" not in words and any((strength(word) or 0) < 0 for word in polar - _DASHES):
            polar -= _DASHES
        strays, harmless = words.keys() - polar, set(_slips(words))

    count = sum(words[word] for word in strays - harmless)
    # Beside one class alone, a rare word is the other class.
    if count > _allowed_strays(words) or (count and len(words) - len(strays) < 2):
        return None
    return strays


def _slips(words: Counter[str]) -> dict[str, str]:
    """The commoner degree of polarity that each word such as "postive" was meant to be."""
    polar = [word for word in words if len(word) > 5 and strength(word) is not None]
    slips = {}
    for word in words if polar else ():
        if strength(word) is not None:
            continue
        for meant in get_close_matches(word, polar, 1, cutoff=0.85):
            is_near = word[0] == meant[0] and abs(len(word) - len(meant)) <= 1
            if is_near and words[word] <= words[meant]:
                slips[word] = meant
    return slips


def _about_strays(strays: dict[str, int], values: dict[str, Any]) -> list[str]:
    notes = []
    if read := sorted(strays.keys() & values.keys()):
        pairs = [f"{word!r} as {values[word]}" for word in read[:_MOST_NAMED]]
        notes.append(f"read {', '.join(pairs)}")
    if unread := sorted(strays.keys() - values.keys() - {"none"}):
        sizes = [f"{word[:40]!r} ({strays[word]:,})" for word in unread[:_MOST_NAMED]]
        if len(unread) > _MOST_NAMED:
            sizes.append(f"{len(unread) - _MOST_NAMED:,} more")
        notes.append(f"left out the stray labels {', '.join(sizes)}")
    return notes


def _check_not_mixed(words: Counter[str]) -> None:
    ratings = {word for word in words if _rating(word)}
    others = words.keys() - ratings - _MISSING_NUMBER
    # Among many names, as of products, some may be numbers.
    if ratings and others and not (len(words) > 50 and len(others) > len(ratings)):
        raise PolarityError(
            f"it mixes numbers such as {min(ratings)!r} with words such as {min(others)[:40]!r}; "
            "use one kind, and leave a cell empty where there is no label"
        )


def _as_written(
    sizes: Counter[str], spelling: dict[str, str], words: Counter[str]
) -> dict[str, str]:
    """Each class under its commonest spelling, in the user's own letter case."""
    values: dict[str, str] = {}
    for cell, _ in sizes.most_common():
        if spelling[cell] in words:
            written = " ".join(only_item(cell).split()).strip(_WRAPPING)
            values.setdefault(spelling[cell], written.removeprefix("__label__"))
    return values


def _as_numbers(words: Counter[str]) -> tuple[dict[str, float], int | None]:
    ratings = {word: rating for word in words if (rating := _rating(word))}
    tops = {top for _, top in ratings.values() if top}
    if len(tops) > 1:
        raise PolarityError(f"it mixes ratings out of {min(tops)} and out of {max(tops)}")
    whole = all(value % 1 == 0 and abs(value) < 2**53 for value, _ in ratings.values())
    values = {word: int(value) if whole else value for word, (value, _) in ratings.items()}
    return values, max(tops, default=None)


def _as_polar_words(words: Counter[str]) -> dict[str, str]:
    """Spellings of one strength, such as "pos", "+" and "positive", go by the longest."""
    longest_first = sorted(words, key=lambda word: (-len(word), word))
    values = {}
    for word in words:
        same = [other for other in longest_first if strength(other) == strength(word)]
        if strength(word) == 0:
            # "Mixed" is not a spelling of "neutral".
            same = [other for other in same if other[0] == word[0]]
        values[word] = same[0]
    return values


def _lists_several(word: str, words: Container[str]) -> bool:
    if " __label__" in word or (word[0] == "[" and "," in word and len(word) < 200):
        return True
    if re.fullmatch(r"\d+( \d+)+", word):
        return all(part in words for part in word.split())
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
    return cell.strip(_WRAPPING).rstrip(".").removeprefix("__label__")


def _rating(word: str) -> tuple[float, int | None] | None:
    if (value := number(word)) is not None:
        return value, None
    if _RATING_WORDS.get(word, "").isdigit():
        return int(_RATING_WORDS[word]), None
    if found := _STAR_SIGNS.fullmatch(word):
        return len(found[1]), len(word) if found[2] else None
    if len(word) < 40 and (found := _RATING.fullmatch(word)):
        return float(found[1].replace(",", ".")), int(found[2]) if found[2] else None
    return None
