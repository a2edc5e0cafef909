"""Topics without labels: noun phrases and events, with synonyms merged and names left out."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from polarity.aspects.clauses import Clauses
from polarity.aspects.nouns import listed, previous
from polarity.aspects.privacy import without_details
from polarity.aspects.terms import Mentions, find_keywords, find_terms, noun_phrases
from polarity.languages import Language, read_list
from polarity.text.rules.reading import Reading

# A word is a name if it has a capital inside a clause this often.
_NAME_SHARE, _NAME_USES = 0.3, 3
# Or if it has one this often anywhere, as a brand does that opens headlines or is an acronym.
_CAPITAL_SHARE, _CAPITAL_USES = 0.8, 20
# A noun is the thing under review if "this" or "these" comes before it this often.
_POINTED_SHARE = 0.12
# An account that this share of the clauses address is taken for the brand's own.
_HANDLE_SHARE = 0.005
_HANDLE = re.compile(r"(?<!\w)@(\w+)")


def find_topics(
    clauses: Clauses, most: int, names: Iterable[str] = (), broad: bool = False
) -> Mentions:
    """The mentions of the `most` commonest topics. Each topic goes by its commonest spelling.

    The nouns are those that opinions are about, or if `broad`, all but those for the whole thing
    under review. The words of `names` are no topics, and nor is any part of a personal detail.
    """
    language, words = clauses.language, clauses.words
    lemmas = noun_phrases(clauses)[0]
    nouns = find_terms(clauses, lemmas.words if broad else None)
    out = _are_names(clauses, names) | (broad and _are_wholes(clauses))
    events = _events(clauses)
    in_event = np.zeros(len(words.ids), bool)
    in_event[events.starts] = in_event[events.ends - 1] = True
    kept = ~(out | in_event)[nouns.ends - 1]
    keys = np.array(_merged(nouns.names, language), np.int64) + len(events.names)
    _, topic = np.unique(np.append(events.aspect, keys[nouns.aspect[kept]]), return_inverse=True)
    # A noun's modifier belongs to the mention only where the two are a topic by themselves.
    starts = nouns.ends - np.array([name.count(" ") + 1 for name in nouns.names], int)[nouns.aspect]
    starts, ends = np.append(events.starts, starts[kept]), np.append(events.ends, nouns.ends[kept])
    found = without_details(clauses, Mentions([], topic, starts, ends), most)
    found = found._replace(aspect=np.unique(found.aspect, return_inverse=True)[1])
    return found._replace(names=[each[0] for each in spellings(clauses, found)])


def spellings(clauses: Clauses, found: Mentions) -> list[list[str]]:
    """Each topic's words as the texts have them, commonest first, or an event's plainest name."""
    words, ids = clauses.words.words, clauses.words.ids.tolist()
    spans = zip(found.aspect.tolist(), found.starts.tolist(), found.ends.tolist(), strict=True)
    listings: list[list[str]] = [[] for _ in range(found.aspect.max(initial=-1) + 1)]
    for (topic, *phrase), _ in Counter((t, *ids[a:b]) for t, a, b in spans).most_common():
        listings[topic].append(" ".join(words[word] for word in phrase))
    heads = {
        _key(line.split("|")[0], clauses.language)
        for line in read_list(clauses.language.code, "events")
    }
    for each in listings:
        each[:3] = sorted(each[:3], key=lambda phrase: _key(phrase, clauses.language) not in heads)
    return listings


def is_event(name: str, language: Language) -> bool:
    return _key(name, language) in _groups(language, "events")


def _events(clauses: Clauses) -> Mentions:
    lines = read_list(clauses.language.code, "events")
    if not lines:
        return Mentions([], *np.empty((3, 0), np.int64))
    return find_keywords(clauses, {line: line.split("|") for line in lines})


def _merged(names: list[str], language: Language) -> list[int]:
    """A number for each name, which synonyms and other forms of it share."""
    groups, numbers = _groups(language, "synonyms"), dict[str, int]()
    keys = (_key(name, language) for name in names)
    return [numbers.setdefault(groups.get(key, key), len(numbers)) for key in keys]


@lru_cache(maxsize=32)
def _groups(language: Language, name: str) -> dict[str, str]:
    lines = read_list(language.code, name)
    return {_key(phrase, language): line for line in lines for phrase in line.split("|")}


def _key(phrase: str, language: Language) -> str:
    return " ".join(language.stems(phrase.split()))


def _are_names(clauses: Clauses, names: Iterable[str]) -> np.ndarray:
    """Mark the words that are mostly written as names, or are in `names` or in a common @name."""
    language, words = clauses.language, clauses.words
    is_name = Reading.of(clauses.texts, language).is_name
    stems = words.rename(language.stems(words.words))
    as_name, uses = np.bincount(stems.ids, is_name), np.bincount(stems.ids)
    handles = Counter(_HANDLE.findall(" ".join(clauses.texts).lower()))
    common = [h for h, n in handles.items() if n >= max(_HANDLE_SHARE * len(words), _NAME_USES)]
    given = language.stems([word for name in names for word in re.findall(r"\w+", name.lower())])
    starts = [handle[:end] for handle in common for end in range(4, len(handle) + 1)]
    mostly = as_name >= np.maximum(_NAME_SHARE * uses, _NAME_USES)
    if clauses.texts.capitals is not None and not language.capital_nouns:
        capitals = np.bincount(stems.ids, clauses.texts.capitals)
        usual = stems.flags(_groups(language, "synonyms").__contains__)[: len(uses)]
        mostly |= ~usual & (capitals >= np.maximum(_CAPITAL_SHARE * uses, _CAPITAL_USES))
    return mostly[stems.ids] | listed(stems, given) | listed(words, [*starts, *language["months"]])


def _are_wholes(clauses: Clauses) -> np.ndarray:
    code, lemmas = clauses.language.code, noun_phrases(clauses)[0]
    pointed = previous(lemmas, listed(clauses.words, read_list(code, "demonstratives")))
    often = np.bincount(lemmas.ids, pointed) >= np.maximum(
        _POINTED_SHARE * np.bincount(lemmas.ids), _NAME_USES
    )
    return often[lemmas.ids] | listed(lemmas, read_list(code, "wholes"))
