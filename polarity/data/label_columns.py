"""Which column holds the labels. A name and the cells must both speak for it."""

import re
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from polarity.data import scales
from polarity.data.agreement import Agreement, TextValences
from polarity.data.cleaning import clean_labels, is_flag, spells_ratings
from polarity.data.profiles import Profile, several_fit
from polarity.errors import PolarityError
from polarity.labels import number, polarities, strength
from polarity.tabular import names
from polarity.tabular.layout import holds_classes

_MOST_VALUES, _LONGEST_VALUE = 21, 40
_LISTED_IDS = re.compile(r"\d\d?(, ?\d\d?){2,}")
_WRITTEN_BY_PREDICT = re.compile(r"((?:predicted_)*)(label|score|evidence|probability(_.+)?)")

NOT_POLAR = "the values do not seem to be degrees of sentiment"
_UNRELATED = "nothing shows that the values follow the sentiment of the texts"


class Content(Enum):
    #: Such as "negative" or "4 stars", which say by themselves what they are.
    OPINIONS = auto()
    #: True and false, yes and no, or 0 and 1.
    FLAGS = auto()
    NUMBERS = auto()
    #: Words that recur, and are no degrees of polarity.
    CLASSES = auto()
    OTHER = auto()


class Claim(IntEnum):
    """Why a column may hold the labels. The strongest claim comes first."""

    LABEL = auto()
    MENTIONS_LABEL = auto()
    RATING = auto()
    OVERALL_RATING = auto()
    MENTIONS_RATING = auto()
    VERDICT = auto()
    OPINIONS = auto()
    FOLLOWS_TEXTS = auto()
    DOUBTFUL_RATING = auto()
    UNNAMED = auto()
    # These are classes to learn, but say nothing of sentiment.
    LABEL_CLASSES = auto()
    NAMED_CLASSES = auto()
    RECURRING = auto()
    UNREADABLE = auto()

    @property
    def is_polar(self) -> bool:
        return self < Claim.LABEL_CLASSES

    @property
    def is_rating(self) -> bool:
        return Claim.RATING <= self <= Claim.MENTIONS_RATING or self is Claim.DOUBTFUL_RATING


class LabelChoice(NamedTuple):
    column: Profile | None
    #: Why each other column that looks like labels is not used, by its name.
    unused: dict[str, str]


def choose_label(
    profiles: list[Profile],
    texts: list[str],
    *,
    polar_only: bool,
    prefer_ratings: bool,
    other_texts: list[Profile],
) -> LabelChoice:
    """`profiles` are the columns that have no role yet, and `other_texts` those not being read."""
    unused = dict.fromkeys(_model_labels(profiles), "a model wrote it")
    profiles = [profile for profile in profiles if not _is_from_a_model(profile, unused)]
    for profile in profiles:
        if not profile.cells and profile.is_named(names.LABEL):
            unused[profile.name] = "it is empty"
    valences = TextValences(texts)
    claims = _claims(profiles, valences, unused, prefer_ratings)

    if other_texts:
        reason = f"it may speak of {other_texts[0].name!r} as well as of this text"
        for profile, claim in list(claims.items()):
            if claim.is_polar and claim > Claim.MENTIONS_LABEL:
                unused[profile.name] = reason
                del claims[profile]

    rivals = _strongest(claims, prefer_ratings)
    if unused and rivals and claims[rivals[0]] in (Claim.NAMED_CLASSES, Claim.RECURRING):
        rivals = []  # The user more likely meant a column that was passed over.
    # Reading such a column gives the cause.
    is_unreadable = [claims[rival] for rival in rivals] == [Claim.UNREADABLE]
    if polar_only and not is_unreadable and not any(claims[rival].is_polar for rival in rivals):
        if len(rivals) == 1 or any(claims[rival] < Claim.RECURRING for rival in rivals):
            unused |= {rival.name: NOT_POLAR for rival in rivals}
        return LabelChoice(None, unused)
    if len(rivals) > 1:
        way_out = ", or pass --label-column none" if polar_only else ""
        raise several_fit(rivals, "label", way_out)
    if not rivals:
        return LabelChoice(None, unused)
    if claims[rivals[0]].is_polar and not prefer_ratings:
        _check_direction(rivals[0], valences)

    for profile, claim in claims.items():
        if profile is not rivals[0] and claim <= Claim.LABEL_CLASSES:
            unused[profile.name] = f"{rivals[0].name!r} fits better"
    return LabelChoice(rivals[0], unused)


def says_negative(name: str) -> bool:
    """Whether true means negative under this name, as under `is_negative` or `not recommended`."""
    return _leaning(name) < 0


def _check_direction(profile: Profile, valences: TextValences) -> None:
    """In school marks and some surveys, 1 is the best."""
    numbers = _numbers(profile)
    if not numbers or says_negative(profile.own_name):
        return
    if valences.agreement(profile) is Agreement.OPPOSITE:
        low, high = min(numbers), max(numbers)
        raise PolarityError(
            f"in {profile.name!r} of {profile.columns.source}, the lower numbers go with the more "
            f"positive texts. Set --scale {high:g}..{low:g} if {low:g} is the best, or else name "
            "the column with --label-column"
        )


def _strongest(claims: dict[Profile, Claim], prefer_ratings: bool) -> list[Profile]:
    ratings = {profile: claim for profile, claim in claims.items() if claim.is_rating}
    if prefer_ratings and ratings:
        claims = ratings
    best = min(claims.values(), default=None)
    rivals = [profile for profile, claim in claims.items() if claim == best]
    if best is not None and best.is_polar and best > Claim.LABEL and not prefer_ratings:
        # Emotions under `label`, beside a rating, are a second reading and not a worse one.
        rivals += [profile for profile, claim in claims.items() if claim is Claim.LABEL_CLASSES]
    return rivals


def _claims(
    profiles: list[Profile], valences: TextValences, unused: dict[str, str], expects_ratings: bool
) -> dict[Profile, Claim]:
    """Each column's claim. One that looks like labels and has none is added to `unused`."""
    candidates = [p for p in profiles if p.cells and not p.holds_dates and not _is_id(p)]
    claims = {}
    for profile in candidates:
        claim = _claim(profile, valences, is_alone=len(candidates) == 1)
        if expects_ratings and not isinstance(claim, Claim) and _could_be_ratings(profile):
            claim = Claim.UNNAMED
        if isinstance(claim, str):
            unused[profile.name] = claim
        elif claim is not None:
            claims[profile] = claim
    return claims


def _claim(profile: Profile, valences: TextValences, is_alone: bool) -> Claim | str | None:
    """The column's claim, or the reason to pass over one that a reader might take for labels."""
    content = _content(profile)
    if profile.is_named(names.LABEL) and not profile.is_named(names.CLASS_ID):
        return _claim_of_label(profile, content, valences)
    if content is Content.OTHER:
        # Several labels a row are refused later, with that as the cause.
        is_listed = any(map(_LISTED_IDS.fullmatch, profile.cells))
        return Claim.UNREADABLE if is_listed or profile.is_named(names.LABEL) else None
    if content is Content.CLASSES:
        return _claim_of_classes(profile, is_alone)
    if profile.is_aside or (profile.mentions(names.FACT) and not profile.is_question):
        return "its name says that it holds no opinions" if is_alone else None
    if content is not Content.OPINIONS and profile.mentions(names.CLASS_ID):
        return _claim_of_class_numbers(profile, valences)

    if profile.is_named(names.LABEL):
        return Claim.LABEL
    if profile.mentions(names.STARS) and not profile.mentions(names.LABEL):
        return _claim_of_rating(profile, content, valences)
    if not _has_few_values(profile):
        return None
    if content is Content.FLAGS and (profile.is_named(names.VERDICT) or _leaning(profile.own_name)):
        return Claim.VERDICT

    # Part of a name proves less, as in `label_checked` and `thumbs_up`.
    if profile.mentions(names.LABEL | names.VERDICT):
        if content is not Content.OPINIONS and valences.agreement(profile) <= Agreement.NONE:
            return _UNRELATED
        return Claim.MENTIONS_LABEL if profile.mentions(names.LABEL) else Claim.VERDICT
    return _claim_by_content(profile, content, valences, is_alone)


def _claim_of_label(profile: Profile, content: Content, valences: TextValences) -> Claim:
    if content is Content.OTHER:
        return Claim.UNREADABLE
    if content is Content.CLASSES:
        return Claim.LABEL_CLASSES
    # Numbers under `label` may stand for emotions, or for spam.
    is_plain = content is Content.OPINIONS or profile.is_named(names.POLARITY)
    if not is_plain and valences.agreement(profile) <= Agreement.NONE:
        return Claim.LABEL_CLASSES
    return Claim.LABEL


def _claim_of_classes(profile: Profile, is_alone: bool) -> Claim | str | None:
    if profile.is_named(names.LABEL | names.CATEGORY) or profile.mentions(names.LABEL):
        return Claim.NAMED_CLASSES
    if profile.mentions(names.STARS | names.VERDICT) and _has_few_values(profile) and not is_alone:
        return NOT_POLAR
    if profile.is_aside or profile.mentions(names.FACT | names.TEXT | names.DATE):
        return NOT_POLAR if profile.mentions(names.STARS) else None
    if len(profile.distinct) < 2 and not is_alone:
        return None
    is_mostly_filled = 2 * profile.filled >= profile.columns.rows
    if is_mostly_filled and _has_few_values(profile) and (is_alone or holds_classes(profile.cells)):
        return Claim.RECURRING
    return None


def _claim_of_class_numbers(profile: Profile, valences: TextValences) -> Claim | None:
    """Under `class`, `target` or `category`, numbers may as well stand for topics."""
    if not profile.is_named(names.LABEL | names.CATEGORY) and not _has_few_values(profile):
        return None
    agreement = valences.agreement(profile)
    if profile.is_named(names.LABEL) and agreement > Agreement.NONE:
        return Claim.LABEL
    return Claim.FOLLOWS_TEXTS if agreement is Agreement.CLEAR else Claim.NAMED_CLASSES


def _claim_of_rating(
    profile: Profile, content: Content, valences: TextValences
) -> Claim | str | None:
    is_exact = profile.is_named(names.STARS)
    if not is_exact and not _has_few_values(profile):
        return None
    if content is Content.NUMBERS:
        numbers, agreement = _numbers(profile), valences.agreement(profile)
        # A score may as well count votes.
        if profile.mentions(names.SCORE):
            needed = Agreement.LIKELY if scales.is_usual(numbers) else Agreement.UNKNOWN
            if not scales.is_bounded(numbers) or agreement < needed:
                return "it looks like a count, and not like a rating of the texts"
        is_mean = any(2 * value % 1 for value in numbers)
        if is_mean and agreement <= Agreement.WEAK and profile.recurs:
            return "it looks like a mean rating, and not like the rating of each text"
        if agreement is Agreement.NONE:
            return Claim.DOUBTFUL_RATING
    if is_exact:
        return Claim.RATING
    if profile.mentions(names.OVERALL) or set(profile.name_words) <= names.STARS | names.TEXT:
        return Claim.OVERALL_RATING
    return Claim.MENTIONS_RATING


def _claim_by_content(
    profile: Profile, content: Content, valences: TextValences, is_alone: bool
) -> Claim | str | None:
    """For a column whose name says nothing."""
    if content is Content.NUMBERS and not scales.is_bounded(_numbers(profile), top=10):
        return None
    if len(profile.distinct) < 2 and not (is_alone or content is Content.OPINIONS):
        return None

    agreement = valences.agreement(profile)
    if content is Content.OPINIONS and agreement > Agreement.NONE:
        return Claim.OPINIONS
    if agreement is Agreement.CLEAR:
        return Claim.FOLLOWS_TEXTS
    if profile.has_no_name and agreement > Agreement.NONE:
        return Claim.UNNAMED
    if is_alone and agreement is Agreement.UNKNOWN:
        return Claim.UNNAMED
    if is_alone or content is Content.OPINIONS or agreement is Agreement.UNKNOWN:
        return _UNRELATED
    return None


def _content(profile: Profile) -> Content:
    try:
        classes = set(clean_labels(profile.cells).values) - {None}
    except PolarityError:
        return Content.OTHER
    if not classes:
        return Content.OTHER
    if polarities(list(classes)) is None:
        is_short = max(map(len, profile.distinct)) < 100
        is_few = len(classes) <= max(_MOST_VALUES, len(profile.cells) / 2)
        return Content.CLASSES if is_short and is_few else Content.OTHER
    if all(map(is_flag, classes)):
        return Content.FLAGS
    if all(isinstance(label, str) for label in classes) or spells_ratings(profile.distinct):
        return Content.OPINIONS
    return Content.NUMBERS


def _could_be_ratings(profile: Profile) -> bool:
    return _content(profile) is Content.NUMBERS and not profile.mentions(names.FACT)


def _has_few_values(profile: Profile) -> bool:
    # `Pos`, `pos ` and `4.0` beside `4` are rare enough not to matter here.
    is_short = max(map(len, profile.distinct)) < _LONGEST_VALUE
    return is_short and len(profile.distinct) <= _MOST_VALUES


def _numbers(profile: Profile) -> list[float]:
    return [value for value in map(number, profile.cells) if value is not None]


def _is_id(profile: Profile) -> bool:
    if profile.mentions(names.LABEL | names.STARS | names.VERDICT):
        return False
    pairs = zip(profile.rows, profile.cells, strict=True)
    is_count = len(profile.cells) > 2 and all(number(cell) == row for row, cell in pairs)
    return is_count or (profile.mentions(names.ID) and not profile.is_question)


def _leaning(name: str) -> float:
    """The polarity of a name such as `is_positive`. It is 0 for `best_seller` and `neg_pos`."""
    fillers = names.FILLER | names.TEXT | names.LABEL
    phrase = " ".join(word for word in names.words(name) if word not in fillers)
    if is_flag(phrase):
        return 0.0
    return strength(phrase) or 0.0


def _model_labels(profiles: list[Profile]) -> list[str]:
    """The labels that `polarity predict` wrote, and those whose name calls them predictions."""
    by_name = {"_".join(profile.name_words): profile for profile in profiles}
    labels = []
    for name, profile in by_name.items():
        if profile.mentions(names.PREDICTED) and _content(profile) is Content.OPINIONS:
            labels.append(profile.name)
        elif name.endswith("label"):
            prefix = name.removesuffix("label")
            evidence = by_name.get(f"{prefix}evidence")
            has_evidence = evidence is not None and all(map(is_flag, evidence.distinct))
            if has_evidence or {f"{prefix}score", f"{prefix}probability"} <= by_name.keys():
                labels.append(profile.name)
    return labels


def _is_from_a_model(profile: Profile, model_labels: dict[str, str]) -> bool:
    if profile.name in model_labels or profile.mentions(names.PREDICTED):
        return True
    # Beside `predicted_label`, the columns `label` and `score` are the user's own.
    has_own_label = any(names.words(name) == ["label"] for name in model_labels)
    return has_own_label and bool(_WRITTEN_BY_PREDICT.fullmatch("_".join(profile.name_words)))
