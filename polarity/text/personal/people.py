"""People's names, found by lists of names, by capitals, and by the words around them."""

import re
from collections.abc import Iterator

from polarity.languages import Language
from polarity.text.personal.vocabulary import Kind, Vocabulary, folded, vocabulary_of

# Letters of the scripts that have capitals, and their accents.
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏ\u0300-\u036f\u0386-\u0481\u048a-\u052f\u1e00-\u1eff]"
# A possessive's "s" and an elided article are words of their own: "Jane's", "d'Anne".
_WORD = re.compile(
    rf"((?<!{_LETTER})(?:[dlj]|qu|dell|all)(?='{_LETTER})"
    rf"|{_LETTER}++(?:(?:-|'(?![sS]\b)){_LETTER}++)*+)"
)
_SENTENCE_BREAK = re.compile(r"[.!?…:\n|\"“«]|  ")
_INSIDE_A_NAME = re.compile(r"[ \u00a0]{1,2}|[._]|\r?\n")
_AFTER_AN_INITIAL = re.compile(r"\.?[ \u00a0]?")
_AFTER_A_TITLE = re.compile(r"\.?[\s:,\"'“«(-]{0,4}")
_AFTER_A_PREFIX = re.compile(r"\.? ")
_AFTER_A_ROLE = re.compile(r"[\s:,\"'“«(–—-]{1,6}")
_AFTER_A_GREETING = re.compile(r"[\s:,.!~–—-]{1,8}")
_SIGNATURE_DASH = re.compile(r"(?:\s[-–—~]{1,2} ?|\n\s*|\^)$")
_LIST_MARK = re.compile(r"\s?[,&/+]\s?")
_LONGEST_CUE, _LONGEST_ACRONYM, _LONGEST_WORD = 4, 4, 40
_WEAK_SIGN = 0.2

_MAYBE_NAMES = (Kind.FIRST_NAME_OR_WORD, Kind.NAME_OR_THING, Kind.UNKNOWN)
_PLAIN_WORDS = (Kind.WORD, Kind.FUNCTION_WORD)


def find_people(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """Where each name starts and ends. The words of a full name make one span."""
    words = _Words(text, vocabulary_of(language.code))
    is_name = [words.shows_a_name(at) for at in range(len(words))]
    if not any(is_name):
        return
    words.complete(is_name)

    start = None
    position = 0
    for at, word in enumerate(words.written):
        position += len(words.gaps[at])
        if is_name[at] and start is None:
            start = position
        position += len(word)
        goes_on = at + 1 < len(words) and is_name[at + 1] and words.adjoins(at + 1)
        if start is not None and not goes_on:
            yield start, position
            start = None


def sign_of_a_person(before: str, rest: str, language: Language) -> float:
    """How surely the proper noun that opens `rest` is a person, from 0 to 1."""
    words = _Words(before + rest, vocabulary_of(language.code))
    at = len(_WORD.findall(before))
    if words.is_a_surname(at):
        return 1
    return _WEAK_SIGN if words.stands_as_a_person(at) else 0


class _Words:
    """The words of one text. `gaps[at]` is what stands before word `at`."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        parts = _WORD.split(text)
        self.gaps, self.written = parts[::2], parts[1::2]
        self.lower = [word.lower() for word in self.written]
        self.kinds = [vocabulary.kind(word[:_LONGEST_WORD]) for word in self.written]
        self.vocabulary, self.cues = vocabulary, vocabulary.cues
        self.capitals_mark_names = not vocabulary.language.capital_nouns

    def __len__(self) -> int:
        return len(self.written)

    def shows_a_name(self, at: int) -> bool:
        """Whether this word is a name by itself or by its place, whatever the other words are."""
        kind = self.kinds[at]
        if kind in _PLAIN_WORDS and not self._has_capital(at):
            return False
        if kind is Kind.FUNCTION_WORD and not self._is_listed(at):
            return False
        if self._follows_a_title_and_particle(at) or self._follows_an_initial(at):
            return True
        if self._follows("title", at, _AFTER_A_TITLE):
            return self._can_follow_a_title(at)
        if kind in (Kind.FUNCTION_WORD, Kind.THING) or self._is_part_of_a_thing(at):
            return False
        if kind is Kind.NAME:
            return True

        if self._has_capital(at) and self._signs_off_with_an_initial(at):
            return True
        if kind is Kind.WORD:
            return self._is_a_word_used_as_a_name(at)
        if self._starts_a_full_name(at):
            return True
        if self._has_capital(at):
            return self._capital_shows_a_name(at)
        return self._context_shows_a_name(at)

    def complete(self, is_name: list[bool]) -> None:
        """Mark the rest of each name, the names in a list with it, and their repeats."""
        for at in range(1, len(self)):
            if is_name[at - 1] and not is_name[at]:
                is_name[at] = self._continues_a_name(at)
        for at in reversed(range(len(self) - 1)):
            if is_name[at + 1] and not is_name[at]:
                is_name[at] = self._opens_a_name(at)

        named = set()
        for at in range(len(self)):
            if self.kinds[at] in _MAYBE_NAMES and not is_name[at]:
                is_name[at] = self._is_listed_with_a_name(at, is_name)
            if is_name[at] and (self.kinds[at] is Kind.UNKNOWN or self._stands_out(at)):
                named.add(self.written[at])
        for at, word in enumerate(self.written):
            if word in named and len(word) > 2:
                is_name[at] = True

    def is_a_surname(self, at: int) -> bool:
        """For a proper noun: as in "Mike Pence", "President Pence" and "with @VP Pence"."""
        if at == 0 or self._goes_on_with_a_capital(at) or self._is_part_of_a_thing(at):
            return False
        if self._follows("title", at, _AFTER_A_TITLE) or self._follows("role", at):
            return True
        if self.gaps[at] != " ":
            return False
        if self.gaps[at - 1] in (" @", "/ @"):
            return at > 1 and self.gaps[at - 2] == " " and self.written[at - 2].islower()
        return self._has_capital(at - 1) and self.vocabulary.is_first_name(self.written[at - 1])

    def stands_as_a_person(self, at: int) -> bool:
        """For a proper noun: as in "ask Ward" and "so Pence said", and not "the Senate said"."""
        if self._follows("determiner", at) or self._follows("place-preposition", at):
            return False
        if self._goes_on_with_a_capital(at) or (self.adjoins(at) and self._has_capital(at - 1)):
            return False
        return self._is_listed(at) or self._precedes("verb", at)

    def adjoins(self, at: int) -> bool:
        """Whether this word and the one before it could be parts of one name."""
        if not 0 < at < len(self):
            return False
        if len(self.written[at - 1]) == 1:
            return bool(_AFTER_AN_INITIAL.fullmatch(self.gaps[at])) or self.gaps[at] == "'"
        if self.gaps[at] != " " and self.kinds[at] in (*_PLAIN_WORDS, Kind.THING):
            return False
        return bool(_INSIDE_A_NAME.fullmatch(self.gaps[at]))

    # One word, in its place.

    def _can_follow_a_title(self, at: int) -> bool:
        if self.kinds[at] is Kind.FUNCTION_WORD:
            return self._has_capital(at) and self._is_listed(at) and self.gaps[at] == " "
        # A title that is also an abbreviation may end a sentence: "I saw the dr. Terrible."
        if self.kinds[at] is Kind.WORD:
            return not self._follows("determiner", at - 1)
        return self._has_capital(at) or self.lower[at] not in self.cues["verb"]

    def _is_a_word_used_as_a_name(self, at: int) -> bool:
        """As in "our waiter Juniper" and "Regards, Juniper"."""
        word = self.lower[at]
        if word in self.cues["thing-noun"] or word in self.cues["anybody"]:
            return False
        if self._follows("greeting", at, _AFTER_A_ROLE):
            return self.capitals_mark_names and self.gaps[at + 1] != " "
        return self._stands_out(at) and self._is_introduced(at) and self._ends_a_name(at)

    def _capital_shows_a_name(self, at: int) -> bool:
        if self._is_introduced(at) or self._is_greeted(at) or self._signs_off(at):
            return self._stands_out(at) or self._ends_a_name(at) or self.kinds[at] is Kind.UNKNOWN
        if self._follows("determiner", at):
            return False
        if self._precedes("deed", at):
            return True
        if self._follows("place-preposition", at) or self.kinds[at] is Kind.NAME_OR_THING:
            return False
        if self._stands_out(at):
            return not self._is_in_a_heading(at)
        if self.kinds[at] is not Kind.UNKNOWN:
            return self._precedes("verb", at)

        if not self.vocabulary.may_be_a_name(self.written[at]):
            return False
        # It may be a brand or a typing error, but a lost word costs less than a leaked name.
        is_last_sentence = 0 < at == len(self) - 1 and _SENTENCE_BREAK.search(self.gaps[at])
        return self.capitals_mark_names or bool(is_last_sentence)

    def _context_shows_a_name(self, at: int) -> bool:
        """For a word in lower case or all in capitals, where the letters say nothing."""
        is_unknown = self.kinds[at] is Kind.UNKNOWN
        if is_unknown and self.written[at].isupper() and len(self.written[at]) <= _LONGEST_ACRONYM:
            return False
        if self._is_introduced(at):
            # After "spoke to", a word such as "mark" would need an article to be a noun.
            if self.kinds[at - 1] is Kind.FUNCTION_WORD and self.gaps[at] == " ":
                is_first_name = self.kinds[at] is Kind.FIRST_NAME_OR_WORD
                if is_unknown or (is_first_name and self._ends_a_name(at)):
                    return True
            # In most of the languages an adjective follows its noun, and may be misspelt.
            if is_unknown:
                return self.vocabulary.language.is_english or self._ends_a_name(at)
            return self._precedes("verb", at) or self._is_last_first_name(at)
        if self._is_greeted(at) or self._signs_off(at):
            is_likely = is_unknown or self.lower[at] in self.cues["likely-name"]
            return (is_likely and self._ends_a_name(at)) or self._is_last_first_name(at)
        return self._precedes("deed", at) and not self._follows("determiner", at)

    def _starts_a_full_name(self, at: int) -> bool:
        """As "bill brown" and "Oluwaseun Adeyemi" do, though neither word would do alone."""
        if not self.adjoins(at + 1) or self._follows("determiner", at):
            return False
        first, second = self.written[at : at + 2]
        is_unknown = self.kinds[at + 1] is Kind.UNKNOWN
        is_surname = is_unknown or self.vocabulary.is_surname(second)

        if self._has_capital(at) and self._has_capital(at + 1):
            if self.kinds[at] is Kind.FIRST_NAME_OR_WORD and self._is_a_pair_in_a_sentence(at):
                return True
            if self.kinds[at] is Kind.UNKNOWN or self.vocabulary.is_surname(first):
                is_surname = is_surname or self.vocabulary.is_first_name(second)
                return is_surname and not self._follows("place-preposition", at)
            return is_surname
        if self.lower[at] in self.cues["verb"] or self.lower[at + 1] in self.cues["verb"]:
            return False
        if not is_surname or self.kinds[at] is Kind.NAME_OR_THING:
            return False
        if self.lower[at] in self.cues["likely-name"] and not is_unknown:
            return True
        # "Olive green" and "sunny day" are a first name and a surname too.
        is_agent = self._is_introduced(at) or self._is_greeted(at) or self._follows("by", at)
        return self._precedes("verb", at + 1) or (is_agent and self._ends_a_name(at + 1))

    def _is_a_pair_in_a_sentence(self, at: int) -> bool:
        """As in "Verity Mount of", where no heading and no place explains the second capital."""
        if not self.capitals_mark_names or self._follows("place-preposition", at):
            return False
        if self.kinds[at + 1] in (Kind.FUNCTION_WORD, Kind.THING) or self.gaps[at + 1] != " ":
            return False
        if self.gaps[at + 2] in (" ", ", ", "'") and at + 2 < len(self):
            return self.written[at + 2].islower()
        return self._stands_out(at) and self.written[at - 1].islower()

    def _is_part_of_a_thing(self, at: int) -> bool:
        """As in "John Lewis", "San Francisco" and "Victoria Station"."""
        for second in (at, at + 1):
            pair = folded(" ".join(self.lower[second - 1 : second + 1]))
            if " " in pair and pair in self.vocabulary.things and self.gaps[second] in (" ", " & "):
                return True
        if self._follows("place-prefix", at, _AFTER_A_PREFIX) and self._has_capital(at - 1):
            is_abbreviated = len(self.written[at - 1]) <= 2
            return (is_abbreviated or self.gaps[at] == " ") and not self._precedes("deed", at)
        return self.kinds[at] is not Kind.NAME and self._precedes("thing-noun", at)

    # The other words of a name.

    def _continues_a_name(self, at: int) -> bool:
        if not self.adjoins(at):
            return False
        if self._is_initial(at):
            return True
        if self.lower[at] in self.cues["particle"]:
            return self.adjoins(at + 1) and self._can_follow_a_particle(at + 1)

        kind = self.kinds[at]
        if kind in _MAYBE_NAMES:
            return self._has_capital(at) or self.lower[at] not in self.cues["verb"]
        if kind is Kind.FUNCTION_WORD or self.lower[at] in self.cues["verb"]:
            return self._has_capital(at) and self._is_listed(at)
        if self._has_capital(at):
            return self.capitals_mark_names or self._ends_a_name(at)
        # In "jane table was rude", nothing else can stand between a first name and its verb.
        return self.vocabulary.is_first_name(self.written[at - 1]) and self._precedes("deed", at)

    def _can_follow_a_particle(self, at: int) -> bool:
        if self.lower[at] in self.cues["particle"]:
            return self.adjoins(at + 1) and self.kinds[at + 1] not in (*_PLAIN_WORDS, Kind.THING)
        return self.kinds[at] in (Kind.NAME, *_MAYBE_NAMES) or self._stands_out(at)

    def _opens_a_name(self, at: int) -> bool:
        if not self.adjoins(at + 1):
            return False
        if self._is_initial(at):
            return "." in self.gaps[at + 1]
        if self.kinds[at] is Kind.UNKNOWN:
            return self._has_capital(at) or self.vocabulary.is_surname(self.written[at + 1])
        if self.kinds[at] in _MAYBE_NAMES:
            is_verb = self.lower[at] in self.cues["verb"]
            before_a_surname = not self.vocabulary.is_first_name(self.written[at + 1])
            return self._stands_out(at) or not is_verb or before_a_surname
        return False

    def _is_listed_with_a_name(self, at: int, is_name: list[bool]) -> bool:
        """As "Hope" is in "Maria and Hope"."""
        if self.kinds[at] is not Kind.UNKNOWN and not self._has_capital(at):
            return False
        for step in (-1, 1):
            other = at + step
            if 0 <= other < len(self) and self.lower[other] in self.cues["and"]:
                other += step
            elif not self._has_capital(at) or not _LIST_MARK.fullmatch(self.gaps[max(at, other)]):
                continue
            if 0 <= other < len(self) and is_name[other]:
                return True
        return False

    # The letters of a word.

    def _has_capital(self, at: int) -> bool:
        word = self.written[at]
        return word[0].isupper() and not word.isupper()

    def _stands_out(self, at: int) -> bool:
        """Whether it has a capital that neither its place nor the language explains."""
        opens_a_sentence = at == 0 or _SENTENCE_BREAK.search(self.gaps[at])
        return self.capitals_mark_names and self._has_capital(at) and not opens_a_sentence

    def _goes_on_with_a_capital(self, at: int) -> bool:
        return at + 1 < len(self) and self.gaps[at + 1] == " " and self._has_capital(at + 1)

    def _is_in_a_heading(self, at: int) -> bool:
        """As "Rose" is in "the Lovely Rose Gold", where ordinary words have capitals too."""
        if self.kinds[at] is Kind.UNKNOWN or not self.adjoins(at + 1):
            return False
        return self.kinds[at + 1] in _PLAIN_WORDS and self._has_capital(at + 1)

    def _is_initial(self, at: int) -> bool:
        word = self.written[at]
        if len(word) > 1 or self.gaps[at] == "'":
            return False
        is_closed = self.gaps[at + 1].startswith(".") or at + 1 == len(self)
        return is_closed or (word.isupper() and self.kinds[at] is not Kind.FUNCTION_WORD)

    def _is_listed(self, at: int) -> bool:
        word = self.written[at]
        return self.vocabulary.is_first_name(word) or self.vocabulary.is_surname(word)

    # The words around it.

    def _follows_a_title_and_particle(self, at: int) -> bool:
        """As in "Sr. de la Cruz"."""
        first = at
        while first > max(at - 2, 0) and self.lower[first - 1] in self.cues["particle"]:
            first -= 1
        is_titled = first < at and self._follows("title", first, _AFTER_A_TITLE)
        return is_titled and self._has_capital(at)

    def _follows_an_initial(self, at: int) -> bool:
        """As in "J. Hartley", and not in "at 5 P.M. Terrible"."""
        if at == 0 or self.kinds[at] not in _MAYBE_NAMES or not self._has_capital(at):
            return False
        is_initial = len(self.written[at - 1]) == 1 and self.written[at - 1].isupper()
        return is_initial and self.gaps[at] in (".", ". ") and self.gaps[at - 1][-1:] in ("", " ")

    def _signs_off_with_an_initial(self, at: int) -> bool:
        """As in "- Wren K."."""
        if at + 2 != len(self) or self.gaps[at + 1] != " " or not self._is_initial(at + 1):
            return False
        return self._is_greeted(at) or bool(_SIGNATURE_DASH.search(self.gaps[at][-8:]))

    def _is_introduced(self, at: int) -> bool:
        return self._follows("role", at, _AFTER_A_ROLE)

    def _is_greeted(self, at: int) -> bool:
        return self._follows("greeting", at, _AFTER_A_GREETING) or self._follows(
            "self", at, _AFTER_A_ROLE
        )

    def _signs_off(self, at: int) -> bool:
        is_last = 0 < at == len(self) - 1
        return is_last and bool(_SIGNATURE_DASH.search(self.gaps[at][-8:]))

    def _is_last_first_name(self, at: int) -> bool:
        return self.vocabulary.is_first_name(self.written[at]) and self.gaps[at + 1] != " "

    def _ends_a_name(self, at: int) -> bool:
        if self.gaps[at + 1] != " " or at + 1 == len(self):
            return True
        return self.kinds[at + 1] is not Kind.WORD or self._precedes("verb", at)

    def _follows(self, role: str, at: int, gap: re.Pattern[str] = _INSIDE_A_NAME) -> bool:
        """Whether a cue of this role ends just before the word."""
        if at < 1 or not gap.fullmatch(self.gaps[at]):
            return False
        starts = range(max(at - _LONGEST_CUE, 0), at)
        return any(" ".join(self.lower[start:at]) in self.cues[role] for start in starts)

    def _precedes(self, role: str, at: int) -> bool:
        """Whether a cue of this role starts just after the word, or after "very"."""
        if at + 1 == len(self) or self.gaps[at + 1] not in (" ", "'", ", "):
            return False
        following = self.lower[at + 1 : at + 2 + _LONGEST_CUE]
        words = [word for word in following if word not in self.cues["adverb"]]
        phrases = {" ".join(words[:end]) for end in range(1, len(words) + 1)}
        if role == "verb":
            is_past = bool(words) and words[0].endswith(tuple(self.cues["verb-ending"]))
            if is_past or not phrases.isdisjoint(self.cues["deed"]):
                return True
        return not phrases.isdisjoint(self.cues[role])
