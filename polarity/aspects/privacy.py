"""Keeping personal details out of topics and quotes.

Finding details takes far longer than counting words, so only the reviews behind what is shown are
searched. Each is searched whole, because a clause may hold half an address.
"""

import re
import unicodedata
from collections import defaultdict

import numpy as np

from polarity.aspects.clauses import Clauses, plain_text
from polarity.aspects.nouns import listed, previous
from polarity.aspects.terms import Mentions
from polarity.text.corpus import Corpus
from polarity.text.personal import Detail, find_details, mask, vocabulary_of
from polarity.text.tokens import normalise

# A spelling is searched for in this many reviews, and in all of them if that finds it in a detail.
_SAMPLE = 10
# But a common word needs this many finds, since a stray one could not change its rank.
_COMMON_USES, _FINDS_OF_A_COMMON_WORD = 500, 3
# If this share of a word's uses are names, the others are taken for names that were missed.
_NAME_SHARE = 0.5
_PARTS_OF_A_SITE = {"www", "http", "https", "com", "org", "co"}
_LETTERS = re.compile(r"[^\W\d_]+")


def quote(clauses: Clauses, row: int) -> str:
    """A clause, with its personal details masked."""
    review = int(clauses.review[row])
    text, details = _details(clauses, review)
    first, last = np.searchsorted(clauses.review, [review, review + 1]).tolist()
    spans = clauses.texts.derived(("spans", review), lambda c: _spans(text, c[first:last]))
    return clauses.usage.mask(" ".join(mask(text, details, *spans[row - first]).split()))


def without_details(clauses: Clauses, mentions: Mentions, most: int) -> Mentions:
    """The mentions of the `most` commonest topics, less those that are part of a detail."""
    reviews = clauses.review[clauses.texts.rows[mentions.starts]]
    by_topic = np.argsort(mentions.aspect, kind="stable")
    sizes = np.bincount(mentions.aspect)
    ends = np.cumsum(sizes)

    # An unknown word that never follows "the" or "my" is likelier a name than a noun.
    may_be_a_name = vocabulary_of(clauses.language.code).may_be_a_name
    determined = np.ones(len(reviews), bool)
    if clauses.language.tagged:
        determiners = listed(clauses.words, clauses.language["determiners"])
        determined = previous(clauses.words, determiners)[mentions.starts]

    search = _Search(clauses)
    kept = np.zeros(len(reviews), bool)
    topics = 0
    for topic in np.argsort(-sizes, kind="stable").tolist():
        if topics == most:
            break
        own = by_topic[ends[topic] - sizes[topic] : ends[topic]]
        for words, uses in _by_spelling(clauses.words, mentions, own).items():
            if determined[uses].any() or not any(map(may_be_a_name, words)):
                kept[uses] = search.are_harmless(words, reviews[uses])
        topics += bool(kept[own].any())

    return Mentions(
        mentions.names, mentions.aspect[kept], mentions.starts[kept], mentions.ends[kept]
    )


class _Search:
    def __init__(self, clauses: Clauses) -> None:
        self.clauses = clauses
        # Every sample takes its reviews in this one order, so that common words share them.
        self.order = np.random.default_rng(0).permutation(len(clauses.reviews))
        self.kinds_by_review: dict[int, dict[str, str]] = {}

    def are_harmless(self, words: frozenset[str], reviews: np.ndarray) -> np.ndarray:
        """For each of these reviews, whether none of the words is in one of its details."""
        if words & _PARTS_OF_A_SITE or any(map(self.clauses.usage.is_name, words)):
            return np.zeros(len(reviews), bool)

        distinct = np.unique(reviews)
        sample = distinct[np.argsort(self.order[distinct])[:_SAMPLE]]
        kinds = [self._kind(words, review) for review in sample.tolist()]
        needed = _FINDS_OF_A_COMMON_WORD if len(distinct) > _COMMON_USES else 1
        if len(kinds) - kinds.count(None) < needed:
            return np.ones(len(reviews), bool)
        if all(kinds) or kinds.count("name") >= _NAME_SHARE * len(kinds):
            return np.zeros(len(reviews), bool)
        return np.array([not self._kind(words, review) for review in reviews.tolist()])

    def _kind(self, words: frozenset[str], review: int) -> str | None:
        """The kind of the review's detail that has one of the words, if there is one."""
        if review not in self.kinds_by_review:
            text, details = _details(self.clauses, review)
            kinds = {}
            for start, end, kind in details:
                # An @name is one token, which is never a topic: "@support" leaves "support" alone.
                if not re.fullmatch(r"@\w+", text[start:end]):
                    kinds.update(dict.fromkeys(_pieces(text[start:end]), kind))
            self.kinds_by_review[review] = kinds

        kinds = self.kinds_by_review[review]
        return next((kinds[word] for word in sorted(words) if word in kinds), None)


def _details(clauses: Clauses, review: int) -> tuple[str, list[Detail]]:
    def search(_: Corpus) -> tuple[str, list[Detail]]:
        text = plain_text(clauses.reviews[review])
        return text, find_details(text, clauses.language)

    return clauses.texts.derived(("details", review), search)


def _spans(text: str, clauses: list[str]) -> list[tuple[int, int]]:
    """Where each of its clauses is. They have its characters in order, and differ in spaces."""
    spans, end = [], 0
    for clause in clauses:
        starts = []
        for word in clause.split():
            starts.append(text.index(word, end))
            end = starts[-1] + len(word)
        spans.append((min(starts, default=end), end))
    return spans


def _by_spelling(
    words: Corpus, mentions: Mentions, chosen: np.ndarray
) -> dict[frozenset[str], list[int]]:
    """The chosen mentions, by the pieces of their first and last words."""
    firsts = words.ids[mentions.starts[chosen]].tolist()
    lasts = words.ids[mentions.ends[chosen] - 1].tolist()
    by_ids = defaultdict(list)
    for mention, first, last in zip(chosen.tolist(), firsts, lasts, strict=True):
        by_ids[first, last].append(mention)

    by_pieces: dict[frozenset[str], list[int]] = defaultdict(list)
    for (first, last), uses in by_ids.items():
        by_pieces[_pieces(f"{words.words[first]} {words.words[last]}")] += uses
    return by_pieces


def _pieces(text: str) -> frozenset[str]:
    """Its runs of letters, as tokens spell them: "jane.doe4" has "jane" and "doe"."""
    standard = unicodedata.normalize("NFKC", text).replace("ё", "е").replace("Ё", "Е")
    return frozenset(normalise(letters).lower() for letters in _LETTERS.findall(standard))
