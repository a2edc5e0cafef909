"""The ways in which a method can look at a corpus."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

import numpy as np

from polarity import languages
from polarity.errors import NotApplicable, unknown
from polarity.languages import Language
from polarity.storable import Storable
from polarity.text import detection, tags
from polarity.text.corpus import Corpus, lowered
from polarity.text.rules.context import WORD
from polarity.text.rules.reading import negated_tokens, word_roles
from polarity.text.rules.words import PREFIX, SENTENCE_ENDS
from polarity.text.tokens import BREAK

Forms = Literal["words", "stems", "lemmas"]

_MARKS = ".,;:!?¡¿-()[]\"'/*&" + BREAK


@dataclass(frozen=True)
class View(Storable):
    """A recipe that turns the tokenizer's output into the words that a method counts."""

    language: Language
    lowercase: bool = True
    negation: bool = False
    forms: Forms = "words"
    content_only: bool = False  # drop stop words and punctuation
    adjectives_only: bool = False
    join_particles: bool = False
    rewrite: bool = False  # expand contractions and merge variants

    def __post_init__(self) -> None:
        if self.adjectives_only and not self.language.tagged:
            raise NotApplicable(
                f"adjectives are tagged in English only, and this text is in {self.language}"
            )
        if self.forms != "words" and not self.language.stemmed:
            raise NotApplicable(f"there are no {self.forms} for {self.language}")

    def migrate_from(self, format: int) -> None:
        if format <= 2:
            vars(self)["language"] = languages.of_format_2(self.language)

    def __call__(self, corpus: Corpus) -> Corpus:
        return corpus.derived(self, self._apply)

    def _apply(self, corpus: Corpus) -> Corpus:
        language = self.language
        if self.lowercase:
            corpus = lowered(corpus)
        if self.rewrite:
            corpus = corpus.rewrite(partial(_rewritten, language["rewrites"]))
        if self.join_particles:
            corpus = _with_joined_particles(corpus, language)
        # Scopes and stop words are read from whole words, before any is dropped or stemmed.
        negated = negated_tokens(corpus, language) if self.negation else None
        kept = None
        if self.content_only or self.adjectives_only:
            kept = corpus.flags(self.keeps)[corpus.ids]
        if self.forms != "words":
            shorten = self.shortener()
            corpus = corpus.rename([shorten(word) or word for word in corpus.words])
        if negated is not None and negated.any():
            corpus = corpus.prefix(negated, PREFIX)
        return corpus if kept is None else corpus.keep(kept)

    def shortener(self) -> Callable[[str], str]:
        """Gives a word in the form that is counted."""
        if self.forms == "words":
            return str
        return self.language.stemmer() if self.forms == "stems" else self.language.lemma

    def keeps(self, word: str) -> bool:
        """Whether a word counts, in a view that drops some."""
        if self.adjectives_only:
            return tags.tag(word) in tags.ADJECTIVES
        is_face = len(word) > 1 and word[-1] in "()"
        return is_face or (word.strip(_MARKS) != "" and word not in self.language["stopwords"])


def stemmed(language: Language, negation: bool = False) -> View:
    """Stems, or whole words in a language that has no stemmer."""
    return View(language, negation=negation, forms="stems" if language.stemmed else "words")


def sentences(corpus: Corpus) -> tuple[Corpus, np.ndarray]:
    """Each text's sentences, and the text that each came from."""
    return corpus.split(corpus.flags(SENTENCE_ENDS.__contains__)[corpus.ids])


def _with_joined_particles(corpus: Corpus, language: Language) -> Corpus:
    """Join each negating particle to the next word, as in `не_нравится`."""
    for particle in language["particles"]:
        if particle not in corpus.words:
            continue
        is_word = word_roles(corpus, language) == WORD
        joined = np.zeros(len(corpus.ids), bool)
        joined[1:] = corpus.ids[:-1] == corpus.words.index(particle)
        joined[1:] &= is_word[corpus.ids[1:]] & (corpus.rows[1:] == corpus.rows[:-1])
        corpus = corpus.prefix(joined, f"{particle}_").keep(~np.roll(joined, -1))
    return corpus


def _rewritten(rules: dict[str, str], word: str) -> tuple[str, ...]:
    if word not in rules and "'" not in word:
        return (word,)
    parts = [word]
    if word not in rules:
        for pattern, replacement in rules.items():
            if pattern.startswith("*") and word.endswith(pattern[1:]):
                parts = replacement.replace("*", word[: 1 - len(pattern)]).split()
                break
    # Twice, because a replacement can hold a word with a rule of its own: isn't, is not, be not.
    for _ in range(2):
        parts = [new for part in parts for new in rules.get(part, part).split()]
    return tuple(parts)


def tokenize(
    text: str, negation: bool = False, language: str = "auto", forms: Forms = "words"
) -> list[str]:
    """Split a text as the built-in methods do.

    Parameters
    ----------
    text : str
        One text.
    negation : bool
        Whether to put `NOT_` before each word that is negated.
    language : str
        A code such as `de`. By default it is detected.
    forms : {"words", "stems", "lemmas"}
        Whether to shorten the words.

    Returns
    -------
    list of str
        The tokens.

    Examples
    --------
    >>> polarity.tokenize("not good", negation=True)
    ['not', 'NOT_good']
    """
    corpus = Corpus.of([text])
    if forms not in get_args(Forms):
        raise unknown("forms", forms, get_args(Forms))
    if language == "auto" and not negation and forms == "words":
        return corpus.tokens(0)
    view = View(
        detection.settled(language, corpus),
        lowercase=forms != "words",
        negation=negation,
        forms=forms,
    )
    return view(corpus).tokens(0)
