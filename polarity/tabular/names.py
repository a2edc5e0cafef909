"""What people call their columns, in any of the languages."""

import re
from collections.abc import Iterable

from polarity.languages import in_any_language


def of_role(role: str) -> frozenset[str]:
    listed = in_any_language("columns")
    return frozenset(name for name, roles in listed.items() if role in roles.split())


TEXT = of_role("text")
LABEL = of_role("label")
#: Those names of labels that speak of sentiment itself.
POLARITY = of_role("sentiment")
STARS = of_role("stars")
STAR_COUNT = of_role("star-count")
VERDICT = of_role("verdict")
CATEGORY = of_role("category") | {"y"}
DATE = of_role("date")
MAIN_DATE = of_role("main-date")
ID = of_role("id")
TITLE = of_role("title")
NPS = of_role("nps")
CLASS_ID = of_role("class-id")
SPLIT = of_role("split")
PROS = of_role("pros")
CONS = of_role("cons")
#: A rating's name that votes have too.
SCORE = of_role("score")
#: What makes one rating the main one, as in `overall_rating`.
OVERALL = of_role("overall")
#: What marks a model's labels.
PREDICTED = of_role("predicted")
#: Flags and counts, whose values look like labels.
FACT = of_role("fact")
#: The last word of a name such as `product_name`.
DETAIL = of_role("detail")
DESCRIPTION = of_role("description")
#: Someone other than the text's writer, as in `owner_reply`.
OTHER_VOICE = of_role("other-voice")
#: Words in the names of dates, from the nearest to a text's own date to the furthest.
POSTED = of_role("posted")
DATE_PART = of_role("date-part")
CHANGED = of_role("changed")
OTHER_DATE = of_role("other-date")
#: What may stand beside the polar word of a name such as `is_positive`.
FILLER = of_role("filler")
PARTS = ("train", "dev", "test")
#: What people call each part of a split.
SPLITS = {name: part for part in PARTS for name in of_role(part)}
#: Names that mark a row as the header. Verdicts and "y" do not, since they are also labels.
KNOWN = (TEXT | LABEL | STARS | CATEGORY | DATE | {"id"}) - {"y"}


def words(name: str) -> list[str]:
    """`reviewText`, `review_text` and `Review Text` all give review, text."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_named(name: str, among: frozenset[str]) -> bool:
    return len(name) < 80 and "".join(words(name)) in among


def mentions(name: str, among: frozenset[str]) -> bool:
    return is_named(name, among) or not among.isdisjoint(words(name))


def distinct_names(header: Iterable[str]) -> list[str]:
    """A name of its own for every column, the blank and the repeated included."""
    names: dict[str, None] = {}
    for position, name in enumerate(header, 1):
        name = name if name.strip() else f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
