"""Which columns hold the text and its title."""

from polarity.data.profiles import Profile, several_fit, shown, without
from polarity.errors import PolarityError
from polarity.tabular import names

# In mean words a cell: what is more than a name or a code, and what is plainly running text.
_PHRASE, _PROSE, _SENTENCE = 2, 3, 5


def choose_text(profiles: list[Profile], source: str) -> list[Profile]:
    """The title if there is one, then the body, then any pros and cons."""
    if len(profiles) == 1:
        return profiles

    sides = _pros_and_cons(profiles)
    titles = [profile for profile in profiles if _holds_titles(profile)]
    others = without(profiles, [profile.name for profile in sides + titles])
    if sides:
        named = [profile for profile in others if profile.is_named(names.TEXT)]
        return titles[:1] + [profile for profile in named if _is_prose(profile)] + sides

    bodies = _bodies(others)
    if titles and not any(map(_can_follow_a_title, bodies)):
        bodies, titles = _bodies(titles + [b for b in bodies if b.is_named(names.TEXT)]), []
    if len(bodies) > 1:
        raise several_fit(bodies, "text")
    if not bodies:
        raise PolarityError(
            f"{source} has no column that looks like the text among {shown(profiles)}. "
            "Name one with --text-column"
        )
    return titles[:1] + bodies


def other_texts(profiles: list[Profile], chosen: list[Profile]) -> list[Profile]:
    """The columns with as good a claim as those chosen, such as a survey's other questions."""
    bodies = [profile for profile in chosen if not profile.is_named(names.TITLE)]
    if not bodies:
        return []
    has_text_name = any(body.is_named(names.TEXT) for body in bodies)

    others = []
    for profile in without(profiles, [profile.name for profile in chosen]):
        if profile.is_aside or profile.has_no_name or profile.mentions(names.TITLE):
            continue
        if has_text_name and not (profile.is_named(names.TEXT) or profile.is_question):
            continue
        if _is_prose(profile) and not any(_is_version(profile, body) for body in bodies):
            others.append(profile)
    return others


def describe_texts(chosen: list[str]) -> str:
    *others, last = map(repr, chosen)
    if others:
        return f"text from {', '.join(others)} and {last}, joined"
    return f"text from {last}"


def _bodies(profiles: list[Profile]) -> list[Profile]:
    """The one column that holds the texts, or else all that could."""
    worded = [profile for profile in profiles if profile.holds_words]
    own = [profile for profile in worded if not profile.is_aside]
    written = [profile for profile in own if _is_prose(profile) and not profile.holds_choices]

    named = _by_name(own)
    if written:
        # A tick box called "Content" is no text, where another column holds what people wrote.
        named = [profile for profile in named if _is_prose(profile) or not profile.recurs]
    if named and max(profile.words for profile in named) < _PHRASE:
        return list(dict.fromkeys(named + written))
    if named:
        return named

    phrases = [profile for profile in own if profile.words >= _PHRASE]
    if written:
        return _longest([profile for profile in phrases if not profile.holds_choices])
    sentences = [profile for profile in worded if profile.words >= _SENTENCE]
    if prose := list(filter(_is_prose, own)) or sentences:
        return _longest(prose)

    # With no running text anywhere, a name is all that there is to go by.
    named = [profile for profile in profiles if profile.is_named(names.TEXT)]
    rest = [profile for profile in own if not profile.mentions(names.ID | names.LABEL)]
    return named or _longest(phrases) or rest


def _by_name(profiles: list[Profile]) -> list[Profile]:
    exact = [profile for profile in profiles if profile.is_named(names.TEXT)]
    related = [p for p in profiles if p.mentions(names.TEXT) and p.words >= _PHRASE]
    if not exact:
        # Beside a much longer column with no such name, "review_topic" settles nothing.
        longest = max((profile.words for profile in profiles), default=0)
        return _longest([profile for profile in related if 3 * profile.words > longest])
    if not related or any(profile.name_words == ["text"] for profile in exact):
        return exact
    # Nor does "message", beside a longer "customer review".
    return list(dict.fromkeys([*exact, max(related, key=lambda profile: profile.words)]))


def _longest(profiles: list[Profile]) -> list[Profile]:
    """The one with far more words than the next, or else all of them."""
    profiles = sorted(profiles, key=lambda profile: profile.words, reverse=True)
    if len(profiles) < 2:
        return profiles
    first, second = profiles[:2]
    lead = 3 if second.words >= _PROSE else 2
    return [first] if first.words >= lead * second.words else profiles


def _is_prose(profile: Profile) -> bool:
    """A short phrase that recurs is a choice from a list."""
    return profile.holds_words and profile.words >= (_SENTENCE if profile.recurs else _PROSE)


def _holds_titles(profile: Profile) -> bool:
    """Of reviews, that is. The titles of products recur."""
    is_title = profile.is_named(names.TITLE) and not profile.is_aside
    return is_title and profile.holds_words and not profile.recurs


def _can_follow_a_title(body: Profile) -> bool:
    if body.mentions(names.TEXT):
        return body.holds_words and body.words >= _PHRASE
    return _is_prose(body)


def _is_version(first: Profile, second: Profile) -> bool:
    """As `clean_text` is of `text`."""
    ours, theirs = set(first.name_words), set(second.name_words)
    return ours < theirs or theirs < ours


def _pros_and_cons(profiles: list[Profile]) -> list[Profile]:
    """The two halves of a review, in the file's order. Either one may be empty."""
    pros = [profile for profile in profiles if _is_side(profile, names.PROS, names.CONS)]
    cons = [profile for profile in profiles if _is_side(profile, names.CONS, names.PROS)]
    if len(pros) != 1 or len(cons) != 1:
        return []
    if all(side.words < _PHRASE for side in pros + cons):
        return []
    return [profile for profile in profiles if profile in pros + cons]


def _is_side(profile: Profile, side: frozenset[str], opposite: frozenset[str]) -> bool:
    if not profile.mentions(side) or profile.mentions(opposite):
        return False
    # `Positive_Review` and "What did you like?" are halves, and `positive_words` is not.
    fits = profile.is_question or set(profile.name_words) <= side | names.TEXT
    return (fits or profile.is_named(side)) and (profile.holds_words or not profile.cells)
