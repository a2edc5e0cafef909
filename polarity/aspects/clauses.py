"""Reviews cut into clauses, each with a thing and what is said of it."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from polarity.aspects.nouns import noun_tokens, opinion_tokens
from polarity.languages import Language
from polarity.text import breaks
from polarity.text.corpus import Corpus, lowered
from polarity.text.ignoring import Ignored, without
from polarity.text.personal import Usage
from polarity.utils.mending import mended

#: Text with no punctuation is cut here, so that the work on each mention stays bounded.
LONGEST_SENTENCE = 600

# The mark comes first, so that the search skips quickly over everything else.
_SENTENCE_END = re.compile(
    r"""[.!?…] (?:
        (?<![Mm]r\.)(?<![Mm]rs\.)(?<![Dd]r\.)(?<![Ss]t\.)(?<!vs\.)(?<!\b[A-Za-z]\.) (?=\s)
      | (?<!…) ["')”»] (?=\s)
      | (?<=[a-zа-я]{2}[.!?]) (?=[A-ZА-Я][a-zа-я\ ]) )""",
    re.VERBOSE,
)
_WRAP = re.compile(rf"\S.{{0,{LONGEST_SENTENCE - 1}}}(?!\S)|\S{{{LONGEST_SENTENCE}}}", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Clauses:
    """`texts` holds the clauses. Clause `i` is in sentence `sentence[i]` of review `review[i]`."""

    texts: Corpus
    sentence: np.ndarray
    review: np.ndarray
    language: Language
    #: The whole texts.
    reviews: Sequence[str]
    #: Shows the names that one text alone does not.
    usage: Usage

    @property
    def words(self) -> Corpus:
        return lowered(self.texts)

    @property
    def sentences(self) -> Corpus:
        """The same lower-case tokens, with a row for each sentence."""

        def join(words: Corpus) -> Corpus:
            firsts = np.flatnonzero(np.diff(self.sentence, prepend=-1, append=-1))
            offsets = words.offsets[firsts] if len(words) else words.offsets
            return words.regroup([""] * (len(offsets) - 1), offsets)

        return self.words.derived("sentences", join)


def plain_text(text: str) -> str:
    return html.unescape(breaks.plain_lines(text))


def split_sentences(text: str) -> list[str]:
    plain = plain_text(text)
    lines = _SENTENCE_END.sub(lambda end: end[0] + "\n", plain).replace("\r", "\n").split("\n")
    sentences = [" ".join(words) for line in lines if (words := line.split())]
    if len(plain) <= LONGEST_SENTENCE:
        return sentences
    return [part for sentence in sentences for part in _WRAP.findall(sentence)]


def split_clauses(
    reviews: Iterable[str],
    language: Language,
    one_sentence: bool = False,
    ignore: Ignored = None,
    usage: Usage | None = None,
) -> Clauses:
    """Cut at commas and conjunctions, where each side has its own noun and its own opinion.

    "Great food, awful service" is two clauses. "The food and the wine were good but dear" is one.
    Where the reviews are only a part of a file, give the `usage` of the whole.
    """
    # Garbled emoji hold spaces and ellipses, so they are mended before any cut.
    reviews = mended(list(reviews), language.edition)
    pieces, owners, sentences = [], [], 0
    for review, text in enumerate(reviews):
        for sentence in [text] if one_sentence else split_sentences(text):
            parts = _cuts(language).split(sentence)
            pieces += parts
            owners += [(sentences, review)] * len(parts)
            sentences += 1
    corpus = without(Corpus.of(pieces, language.edition), ignore)
    sentence_of, review_of = np.array(owners, np.int64).reshape(-1, 2).T
    firsts = _first_pieces(lowered(corpus), sentence_of, language)
    bounds = [*firsts, len(pieces)]
    texts = [" ".join(pieces[start:end]) for start, end in pairwise(bounds)]
    clauses = corpus.regroup(texts, corpus.offsets[bounds])
    usage = usage or Usage(reviews, language)
    return Clauses(clauses, sentence_of[firsts], review_of[firsts], language, reviews, usage)


def contrasts(language: Language) -> list[str]:
    signs = language["conjunctions"]
    opposing = [word for word, sign in signs.items() if float(sign) < 0]
    return [*language["contrast"], *opposing, *language["joins"]]


@lru_cache(maxsize=32)
def _cuts(language: Language) -> re.Pattern[str]:
    """Every cut is at a space, so a clause has the same tokens whole as in pieces."""
    joins = sorted({*contrasts(language), *language["conjunctions"]})
    before = "|".join(map(re.escape, [*joins, "-", "--", "—", "–"]))
    return re.compile(rf" (?:(?<=[,;:] )|(?=(?:{before}),? ))", re.IGNORECASE)


def _first_pieces(words: Corpus, sentence_of: np.ndarray, language: Language) -> list[int]:
    """The piece with which each clause starts."""
    nouns, opinions = noun_tokens(words, language), opinion_tokens(words, language)
    has_noun, has_opinion = (
        (words.totals(marks) > 0).tolist() for marks in (nouns & ~opinions, opinions)
    )
    turning = words.flags(set(contrasts(language)).__contains__)[words.ids]
    turns = (np.append(turning, False)[words.offsets[:-1]] & (words.lengths > 0)).tolist()
    sentences = [*sentence_of.tolist(), -1]
    firsts: list[int] = []
    # `waiting` is where the next clause would start, once it has shown both its parts.
    waiting, noun, opinion, complete = 0, False, False, False
    for piece in range(len(words)):
        if sentences[piece] != sentences[piece - 1]:
            firsts.append(piece)
            waiting, noun, opinion, complete = piece, False, False, False
        elif turns[piece] and (complete or noun):
            # After "but", a noun is enough: "the food was great but the service took hours".
            waiting, noun, opinion, complete = piece, False, True, True
        noun, opinion = noun or has_noun[piece], opinion or has_opinion[piece]
        if noun and opinion:
            if complete:
                firsts.append(waiting)
            waiting, noun, opinion, complete = piece + 1, False, False, True
        elif complete and not noun:
            waiting, opinion = piece + 1, False
    return firsts
