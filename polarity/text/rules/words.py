"""What is true of a word by itself, in one language: its role, its traits and its parts."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from polarity.languages import Language
from polarity.text import tokens
from polarity.text.rules import context, hashtags
from polarity.text.rules.context import NEGATOR, PUNCTUATION, TRANSPARENT, WORD

#: Stands for a name, which says nothing of what its writer thinks.
NAME = "<name>"
#: Goes before a negated word.
PREFIX = "NOT_"
SENTENCE_ENDS = frozenset([".", "!", "?", "!!", "??", "?!", tokens.BREAK])

# Quotation marks and signs inside a clause neither take the prefix nor end the scope.
_TRANSPARENT = (*"\"'$%&/+=#@*€£", tokens.URL, tokens.USER)
_PAUSES = (",", ":", ";", "-", "--", "...")
_SHORTEST_VERB = 5


class WordRules:
    """A language's lists, in the form in which each word is looked up."""

    def __init__(self, language: Language) -> None:
        self._language = language
        negators = [*language["negators"], *map(str.upper, language["negators"])]
        self._roles = dict.fromkeys(_TRANSPARENT, TRANSPARENT) | dict.fromkeys(negators, NEGATOR)
        self._roles[NAME] = WORD
        self._negating_endings = tuple(word[1:] for word in negators if word[0] == "*")

        after_names = language["after-names"]
        self._verb_endings = tuple(word[1:] for word in after_names if word[0] == "*")
        self.listed_traits = _listed_traits(language)

        pairs = [entry.split(" ") for entry in after_names if entry.count(" ") == 1]
        paired = dict.fromkeys(word for pair in pairs for word in pair)
        #: From 1, for the words of a pair that follows a name, such as "and her".
        self.name_symbols = {word: symbol for symbol, word in enumerate(paired, 1)}
        self.follow_name = np.zeros((len(paired) + 1, len(paired) + 1), bool)
        for first, second in pairs:
            self.follow_name[self.name_symbols[first], self.name_symbols[second]] = True

        #: A word of letters that is not listed and has none of these endings has no traits.
        self.listed = self._roles.keys() | self.listed_traits.keys() | self.name_symbols.keys()
        self.endings = self._negating_endings + self._verb_endings

    def role(self, word: str) -> int:
        """Its part in negation."""
        if word in self._roles:
            return self._roles[word]
        if word.endswith(self._negating_endings):
            return NEGATOR
        return WORD if word[:1].isalnum() else PUNCTUATION

    def traits(self, word: str, role: int) -> int:
        """Of a word in lower case, as bits."""
        traits = self.listed_traits.get(word, 0)
        if role == NEGATOR and not traits & context.LEADS_VERDICT:
            traits |= context.FUNCTION_WORD
        if word.endswith(self._verb_endings) and len(word) >= _SHORTEST_VERB:
            traits |= context.ENDS_AS_VERB
        return traits

    def parts(self, word: str) -> list[str]:
        """The words that a hashtag or a compound in lower case is made of. Others have none."""
        # Each is a phrase by itself, so a negation inside it ends with it, at the second "#".
        if word[0] == "#" and len(word) > 1:
            parts = word[1:].replace("_", " ").split()
            if self._language.tagged:
                parts = [inner for part in parts for inner in hashtags.words_of(part)]
            return ["#", *parts, "#"]
        if "-" not in word or not word[0].isalpha():
            return []

        first, *middle, last = word.split("-")
        affixes = self._language["affixes"]
        if negator := affixes.get(f"{first}-"):
            return ["#", *negator.split(), *middle, last, "#"]
        if negator := affixes.get(f"-{last}"):
            return ["#", *negator.split(), first, *middle, "#"]
        return [first, *middle, last]


@lru_cache(maxsize=32)
def word_rules(language: Language) -> WordRules:
    return WordRules(language)


def _listed_traits(language: Language) -> dict[str, int]:
    leading = language["copulas"] | language["intensifiers"]
    possessives = [f"{name}'s" for name in language["first-names"]]
    first_names = [*language["first-names"], *possessives]
    words_by_trait = {
        context.FUNCTION_WORD: language["stopwords"].keys() - leading,
        context.LEADS_VERDICT: leading,
        context.FIRST_NAME: first_names,
        context.POSSESSIVE: [name for name in first_names if "'" in name],
        context.FOLLOWS_NAME: language["after-names"],
        context.COPULA: language["copulas"],
        context.INTENSIFIER: language["intensifiers"],
        context.CONTRAST: language["contrast"],
        context.SENTENCE_END: SENTENCE_ENDS,
        context.CONJUNCTION: language["conjunctions"],
        context.PAUSE: _PAUSES,
    }
    traits: dict[str, int] = defaultdict(int)
    for trait, words in words_by_trait.items():
        for word in words:
            traits[word] |= trait
    return dict(traits)
