"""Aspects without labels: the frequent noun phrases that opinions are about (Hu and Liu 2004)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from polarity.aspects.clauses import Clauses
from polarity.aspects.nouns import following, listed, noun_tokens, opinion_tokens, previous
from polarity.errors import PolarityError
from polarity.languages import Language
from polarity.lexical import packaged
from polarity.lexical.lexicon import Lexicon
from polarity.lexical.matching import MAX_PHRASE_TOKENS
from polarity.text.corpus import Corpus, lowered

# A noun is an aspect if this share of its uses come straight after an opinion or before a verdict.
_JUDGED_SHARE = 0.15
# "Wine list" is an aspect of its own, and "lunch menu" is part of "menu", by this share of uses.
_PHRASE_SHARE = 0.25


class Mentions(NamedTuple):
    """Mention `i` is of `names[aspect[i]]`, at the token positions `starts[i]` up to `ends[i]`."""

    names: list[str]
    aspect: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def has_nouns(language: Language) -> bool:
    """Whether anything here tells its nouns from its other words."""
    listed = language["determiners"] or language["noun-endings"]
    return language.tagged or language.capital_nouns or bool(listed)


def noun_phrases(clauses: Clauses) -> tuple[Corpus, np.ndarray, np.ndarray, np.ndarray]:
    """The lemmas, and each noun phrase's start, end and head."""
    return clauses.words.derived(("noun phrases", clauses.language), lambda _: _phrases(clauses))


def _phrases(clauses: Clauses) -> tuple[Corpus, np.ndarray, np.ndarray, np.ndarray]:
    words, language = clauses.words, clauses.language
    forms = language.lemmas if language.stemmed else list
    lemmas = words.derived("lemmas", lambda c: c.rename(forms(c.words)))
    generic = language["generic"]
    nouns = noun_tokens(words, language) & ~listed(lemmas, generic) & ~listed(words, generic)
    if not language.tagged:
        # These languages make compounds with prepositions and cases, not by stacking nouns.
        heads = np.flatnonzero(nouns)
        return lemmas, heads, heads + 1, heads
    nouns &= ~listed(words, packaged.afinn())
    starts, heads = (np.flatnonzero(nouns & ~side(words, nouns)) for side in (previous, following))
    return lemmas, starts, heads + 1, heads


def aspect_heads(clauses: Clauses) -> set[str]:
    """The lemmas of the nouns that these reviews judge."""
    words = clauses.words
    lemmas, starts, _, heads = noun_phrases(clauses)
    opinions = opinion_tokens(words, clauses.language)
    if clauses.language["copulas"]:
        verdicts = listed(words, clauses.language["copulas"])
    else:
        verdicts = opinions | following(words, opinions)
    judged = previous(words, opinions)[starts] | following(words, verdicts)[heads]
    uses, judgements = np.bincount(lemmas.ids[heads]), np.bincount(lemmas.ids[heads], judged)
    chosen = np.flatnonzero((judgements > 0) & (judgements >= _JUDGED_SHARE * uses))
    return {lemmas.words[head] for head in chosen}


def find_terms(clauses: Clauses, heads: Iterable[str] | None = None) -> Mentions:
    """The noun phrases with one of `heads`, which by default come from these same clauses."""
    lemmas, starts, ends, at = noun_phrases(clauses)
    kept = listed(lemmas, aspect_heads(clauses) if heads is None else heads)[at]
    starts, ends, at = starts[kept], ends[kept], at[kept]
    head = lemmas.ids[at].astype(np.int64)
    modifier = np.where(at > starts, lemmas.ids[at - 1], -1)
    _, pair, pair_uses = np.unique(head << 32 | modifier + 1, False, True, True)
    uses = pair_uses[pair]
    compound = (modifier >= 0) & (uses > 1) & (uses >= _PHRASE_SHARE * np.bincount(head)[head])
    _, aspect = np.unique(head << 32 | (modifier + 1) * compound, return_inverse=True)
    # An aspect goes by its commonest spelling, which a lemma need not be.
    words = clauses.words
    spelled = (words.ids[at - 1] + 1).astype(np.int64) * compound << 32 | words.ids[at]
    _, first, uses = np.unique(spelled, return_index=True, return_counts=True)
    ranked = first[np.lexsort((first, -uses, aspect[first]))]
    names = [
        " ".join(words.words[t] for t in words.ids[at[best] - compound[best] : at[best] + 1])
        for best in ranked[np.unique(aspect[ranked], return_index=True)[1]]
    ]
    return Mentions(names, aspect, starts, ends)


def find_keywords(clauses: Clauses, aspects: Mapping[str, Sequence[str] | str]) -> Mentions:
    """Each aspect's keywords, in any letter case or inflection. With none, its name is one."""
    if not aspects:
        raise PolarityError("no aspects were named")
    # One pass finds every keyword. Keywords with the same stems share a number.
    owners: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, (name, given) in enumerate(aspects.items()):
        keywords = [given] if isinstance(given, str) else list(given) or [name]
        stems = _stems(Corpus.of(keywords, clauses.language.edition), clauses.language)
        for row, keyword in enumerate(keywords):
            if not 0 < stems.lengths[row] <= MAX_PHRASE_TOKENS:
                limits = f"1 to {MAX_PHRASE_TOKENS} tokens long"
                raise PolarityError(f"the keyword {keyword!r:.60} of {name!r} must be {limits}")
            owners[tuple(stems.tokens(row))].append(number)
    # Stems are not stable under the tokenizer, so the phrases are spelled in numbered words.
    alias = {stem: f"w{n}" for n, stem in enumerate({s: 0 for phrase in owners for s in phrase})}
    phrases = Lexicon({" ".join(map(alias.__getitem__, p)): n for n, p in enumerate(owners)})
    text = _stems(clauses.words, clauses.language)
    found = phrases.find(text.rename([alias.get(s, "w") for s in text.words]))
    lists = [sorted(set(numbers)) for numbers in owners.values()]
    each = [lists[int(phrase)] for phrase in found.values.tolist()]
    repeats = np.array(list(map(len, each)), np.int64)
    aspect = np.array([number for numbers in each for number in numbers], np.int64)
    return Mentions(list(aspects), aspect, found.starts.repeat(repeats), found.ends.repeat(repeats))


def _stems(texts: Corpus, language: Language) -> Corpus:
    words = lowered(texts)
    return words.rename(language.stems(words.words))
