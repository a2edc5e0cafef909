"""Details that have a shape: e-mail addresses, links, @names, numbers and street addresses."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from polarity.languages import Language
from polarity.text.personal.vocabulary import Kind, Vocabulary, vocabulary_of

# Every repeat is bounded or possessive, so that the time stays linear in the length of the text.

# Scripts without spaces are left out, or a match would swallow the sentence around it.
_ALNUM = r"[^\W\u0e00-\u0eff\u3040-\ud7ff]"
_LOCAL_PART = rf"(?<!{_ALNUM}){_ALNUM}(?:{_ALNUM}|[.+%'’*-]){{0,63}}"
_LABEL = rf"(?:{_ALNUM}|-){{1,63}}+"
_ENDING = r"(?:com|net|org|edu|gov|info|biz|io|co|uk|de|fr|es|ru|pt|br|nl|eu|ca|au|ly|рф)\b"
_PROVIDER = r"(?:gmail|googlemail|hotmail|yahoo|outlook|icloud|aol|gmx|proton|protonmail|yandex)"
_DOT = r"(?:\.|\ ?[(\[]dot[)\]]\ ?|\ dot\ |\ \.\ |\.\ (?=com\b))"
_EMAIL = re.compile(
    rf"""{_LOCAL_PART} (?:\ dot\ {_LABEL}){{0,3}} (?:
        (?:[@＠]|&\#64;|%40|\ ?[(\[]at[)\]]\ ?) (?=[^\W\d]|\d++[a-z.]) {_LABEL} (?:{_DOT}{_LABEL})*+
      | (?:\ @\ ?|@\ ) (?:{_LABEL}{_DOT}){{1,4}} {_ENDING}
      | \ at\ (?:{_LABEL}\ dot\ ){{1,4}} {_ENDING}
      | \ at\ {_PROVIDER} (?:{_DOT}{_LABEL})++ )""",
    re.VERBOSE | re.IGNORECASE,
)
_HINT_OF_EMAIL = re.compile(rf"\w ?[@＠]|&#64;|%40|[(\[]at[)\]]| dot | at {_PROVIDER}", re.I)
_PATH = r"""[^\s<>"]*(?<![.,;:!?)\]'’”])"""
_LINK = re.compile(
    rf"""(?:https?://|\bwww\.) {_PATH}
      | (?<![\w.-]) (?P<site>{_LABEL}) (?:\.{_LABEL}){{0,4}}?
        (?: \.[a-z]{{2,6}} (?P<path>/[\w@~]{_PATH})
          | (?:\.(?-i:{_ENDING}|COM\b)){{1,2}} (?![./]\w) )""",
    re.VERBOSE | re.IGNORECASE,
)
_HINT_OF_LINK = re.compile(r"://|\.\w")
_HANDLE = re.compile(
    rf"[@＠](?!\d{{1,4}}(?:[ap]m)?\b){_ALNUM}++(?:[.-]{_ALNUM}++)*+|\bu/[\w-]{{3,}}+"
)

_CURRENCY = r"(?:[$€£¥₽₹]|(?<![^\W\d])(?:usd|eur|euros?|gbp|dollars?|pounds?|rs|руб\w*+|р)\b)"
_DAY = r"(?:[012]?\d|3[01])"
_CLOCK = r"(?:[01]?\d|2[0-4])[:.h][0-5]\d(?::\d\d)?(?:\ ?[ap]m)?"
# Dates, times, spans of years and amounts have digits enough, and say nothing of a person.
_HARMLESS = re.compile(
    rf"""(?<![\w.+/#-]) (?<!\d{{3}}\ ) (?:
        (?:19|20)\d\d ([./-]) [01]?\d \1 [0-3]?\d (?:T[\d:]++Z?)?
      | {_DAY} ([./-]) {_DAY} \2 (?:19|20)?\d\d
      | (?:19|20)\d\d (?:\ ?[-–/]\ ?|\ ) (?:19|20)\d\d (?!\ \d)
      | {_CLOCK} (?:\ ?[-–]\ ?{_CLOCK})?
      | (?P<round> [1-9]\d{{0,2}} (?:[,.\ ]?\d00|[,.\ ]?\d\d0)? [,.\ ]?000 ) (?!\ ?{_CURRENCY})
      | [012]\d[0-5][05] \ ?[-–]\ ? [012]\d[0-5][059] (?:\ ?h(?:rs)?)?
      | [1-9]\d?[05]0 [-–] [1-9]\d?[05]00
      ) (?!\w|[./-]\d|\ \d{{3}})
    | {_CURRENCY} \ ? \d{{1,7}}+ (?:[,.]\d{{2,3}}+){{0,4}}+ (?!\d) (?:[-–]\d{{1,5}}+(?![\d-]))?
    | (?<![\w.+/#-]) \d{{1,7}}+ (?:[,.\ ]\d{{3}}\b){{0,2}} (?:[,.-]\d{{1,4}})? \ ? {_CURRENCY}""",
    re.VERBOSE | re.IGNORECASE,
)
_IBAN = re.compile(
    r"\b[A-Z]{2}\d\d(?:[ -]?[A-Z]{4})?(?:[ -]?(?=[A-Z]{0,3}\d)[A-Z\d]{4}){2,7}"
    r"(?:[ -]?(?=[A-Z]{0,2}\d)[A-Z\d]{1,3})?\b",
    re.IGNORECASE,
)
_PART_OF_A_CARD = re.compile(
    r"""(?:\b\d{4,6}[ -]?)? (?<![xX*•])
        (?: (?:[xX*•]{4}[ -]?){1,4} | [xX*•]{2,12}+[ -]? | (?<!\d)[*•] ) \d{4}\b (?!\*)""",
    re.VERBOSE,
)
# Digits in groups, or letters and digits joined by hyphens. Which are details is decided below.
_GROUPS = re.compile(
    r"(?<![A-Za-z\d])(?<![A-Za-z]-)(?:\(?\+ ?|[(#])?\d++"
    r"(?:(?:\)?\s{0,2}[-‐‑–]\s?|\)?\s{1,2}\(?|[.()/])\d++(?![A-Za-z]{2}))*+"
    r"(?:\s?(?:x|ext\.?\s?)\d{1,5}\b)?"
)
_CODE = re.compile(r"#?(?<![A-Za-z\d])[A-Za-z\d]++(?:[-_/][A-Za-z\d]++)*+")
_LETTERS = re.compile(r"[^\W\d_]+")
_RUNS = re.compile(r"\d+|[A-Za-z]+")
_POSTCODE = r"(?-i:[A-Z]{1,2}\d[A-Z\d]?\ \d[ABD-HJLNP-UW-Z]{2}|[A-Z]\d[A-Z]\ \d[A-Z]\d)\b"
_DIGIT = re.compile(r"\d")
_DIGITS_OF_A_PHONE, _DIGITS_OF_A_CODE = 7, 5

_Span = tuple[int, int, str]


def find_patterns(text: str, language: Language) -> list[_Span]:
    """Each detail's start, end and kind, from left to right. Those that overlap become one."""
    vocabulary = vocabulary_of(language.code)
    spans = list(_contacts(text, vocabulary))
    if _DIGIT.search(text):
        spans += _addresses(text, vocabulary)
    spans += _numbers(text, vocabulary)

    merged: list[_Span] = []
    for start, end, kind in sorted(spans, key=lambda span: (span[0], -span[1])):
        if merged and start < merged[-1][1]:
            start, earlier_end, kind = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end, kind))
    return merged


def _contacts(text: str, vocabulary: Vocabulary) -> Iterator[_Span]:
    if _HINT_OF_EMAIL.search(text):
        for match in _EMAIL.finditer(text):
            yield *match.span(), "email"

    if _HINT_OF_LINK.search(text):
        for match in _LINK.finditer(text):
            # A site such as "booking.com" is a brand. A page on it may be somebody's.
            is_site = match["site"] and not match["path"]
            if not is_site or vocabulary.kind(match["site"]) is Kind.NAME:
                yield *match.span(), "link"

    for match in _HANDLE.finditer(text):
        yield *match.span(), "name"


def _numbers(text: str, vocabulary: Vocabulary) -> Iterator[_Span]:
    rest = text
    if _DIGIT.search(text):
        for pattern in (_IBAN, _PART_OF_A_CARD):
            for match in pattern.finditer(text):
                yield *match.span(), "number"

        rest = _HARMLESS.sub(_blank, text)
        for match in _GROUPS.finditer(rest):
            if _is_long_number(match[0]):
                yield *match.span(), "number"
        for match in _CODE.finditer(rest):
            if not match[0].isalpha() and _is_code(match[0]):
                yield *match.span(), "number"

    # Few texts have such a word, and looking for it is far quicker than the search.
    if _reference_words(vocabulary).isdisjoint(_LETTERS.findall(rest.lower())):
        return
    yield from _references(text, vocabulary)


def _references(text: str, vocabulary: Vocabulary) -> Iterator[_Span]:
    """Numbers after a word that says what they are. There, even a round one is no amount."""
    rest = _HARMLESS.sub(lambda match: match["round"] or _blank(match), text)
    for first in _reference_pattern(vocabulary).finditer(rest):
        if not _DIGIT.search(first["code"]) and vocabulary.kind(first["code"]) is not Kind.UNKNOWN:
            continue
        match: re.Match[str] | None = first
        while match:
            yield *match.span("code"), "number"
            match = _next_in_a_list(vocabulary).match(rest, match.end())


def _blank(match: re.Match[str]) -> str:
    return "|" * len(match[0])


def _is_long_number(number: str) -> bool:
    groups = re.findall(r"\d+", number)
    digits = sum(map(len, groups))
    if len(groups) == 1:
        return digits > _DIGITS_OF_A_CODE or (number[0] == "#" and digits > 3)
    # "10/10 10/10" and "sizes 8 10 12 14" are several numbers. A phone number has longer groups, or
    # starts as no quantity does.
    is_dialled = number[0] in "0+(" or max(map(len, groups)) > 2
    return digits >= _DIGITS_OF_A_PHONE and (is_dialled or (digits > 9 and "/" not in number))


def _is_code(code: str) -> bool:
    """Whether it is like "ORD-48213" or "X7K9PQ", and not like "BA249", "128GB" or "2-year-old"."""
    runs = _RUNS.findall(code)
    digit_runs = [run for run in runs if run.isdigit()]
    if len(digit_runs) in (0, len(runs)):
        return False
    if max(map(len, digit_runs)) >= _DIGITS_OF_A_CODE:
        return True
    if sum(map(len, digit_runs)) >= _DIGITS_OF_A_PHONE:
        return True
    return len(runs) > 3 and len(code) > 5 and code.lstrip("#").isalnum()


def _addresses(text: str, vocabulary: Vocabulary) -> Iterator[_Span]:
    for match in _address_pattern(vocabulary).finditer(text):
        # "5 minutes down the road" is no address.
        words = (match["street"] or "").split()
        if not any(vocabulary.kind(word) is Kind.FUNCTION_WORD for word in words):
            yield *match.span(), "address"


@cache
def _reference_words(vocabulary: Vocabulary) -> frozenset[str]:
    return frozenset(_LETTERS.findall(cue)[-1] for cue in vocabulary.cues["reference"])


@cache
def _reference_pattern(vocabulary: Vocabulary) -> re.Pattern[str]:
    """A short number or code after a word that says what it is: "booking ref. is QX7PLM"."""
    cues = vocabulary.cues
    label = _any_of(cues["number-word"])
    return re.compile(
        rf"""\b {_any_of(cues["reference"])} (?![^\W\d])
        (?: [\s.:,(-]{{0,3}}
            (?: (?P<label>[\#№]|{label}(?![^\W\d])) | {_any_of(cues["filler"])}\b ) ){{0,4}}
        [\s.…:=("'-]{{0,4}} {_not_a_measure(vocabulary)}
        (?P<code>
            (?: (?=[a-z/-]{{0,12}}\d) (?!\d++(?:[a-z]{{1,2}}|-[a-z]{{3,}}+)\b) [a-z\d]
                (?(label) [a-z\d/-]{{2,40}}+ | [a-z\d/-]{{3,40}}+ )
              | (?<=cv[vc]\ ) \d{{3}}\b
              | (?:(?-i:[A-Z]{{1,4}})|\d{{2,3}}) (?=\ \d{{3}})
              | (?-i:[A-Z]{{5,8}}) \b
              | (?(label) [a-z]{{6}}\b | (?!) ) )
            (?: \ (?-i:[A-Z]{{0,3}}) \d{{2,}}+ (?-i:[A-Z\d]*+) \b ){{0,8}} )""",
        re.VERBOSE | re.IGNORECASE,
    )


@cache
def _next_in_a_list(vocabulary: Vocabulary) -> re.Pattern[str]:
    """The next number of "orders 4821, 4830 and #4977"."""
    cues = vocabulary.cues
    return re.compile(
        rf"""(?: \s?[,;&+]\s? | ,?\s{_any_of(cues["and"])}\s )
        (?:[\#№]\ ?|{_any_of(cues["number-word"])}\.?\ ?)? {_not_a_measure(vocabulary)}
        (?P<code> [a-z]{{0,4}}-? \d{{3,}}+ (?:[/-]\d++)*+ ) \b""",
        re.VERBOSE | re.IGNORECASE,
    )


def _not_a_measure(vocabulary: Vocabulary) -> str:
    return rf"(?![\d\ ]{{1,12}}+{_any_of(vocabulary.cues['unit'])}\b)"


@cache
def _address_pattern(vocabulary: Vocabulary) -> re.Pattern[str]:
    cues = vocabulary.cues
    house = r"\d{1,5}[a-zа-я]?(?:[-/]\d{1,4})?\b"
    word = r"(?:[^\W\d][\w'’-]{0,30}+\.?|\d{1,3}(?:st|nd|rd|th))"
    capital = r"(?-i:[A-ZÀ-ÞА-Я])"
    flat = rf"{_any_of(cues['flat'])}\.?\ ?\#?(?:{house}|[a-z]\d{{0,3}}\b)"
    not_a_measure = rf"(?!\ ?{_any_of(cues['unit'])}\b)"
    # "Drive" and "way" need a capital, or a word such as "at" before the number.
    unsure_after = _any_of(cues["street-after-unsure"])
    before = _any_of(cues["street-before"])
    town = rf"(?:{capital}{word},?\ ){{0,3}}"
    lead = "|".join(rf"(?<=\b{re.escape(word)}\ )" for word in sorted(cues["address-lead"]))
    return re.compile(
        rf"""\b (?:{flat},?\ )? (?:
            (?P<led>(?=\d)(?:{lead or "(?!)"}))? {house} {not_a_measure}
            ,?\ (?P<street>(?:{word}\ ){{1,3}}?)
            (?:{_any_of(cues["street-after"])}|(?(led)(?<!s\ ){unsure_after}|(?!)))\b
          | {house} {not_a_measure} ,?\ (?:(?={capital}|\d){word}\ ){{1,3}}
            (?={capital}) {unsure_after}\b
          | {house} ,?\ (?:bis\ )? {before}\.?\ (?:{_any_of(cues["particle"])}[\ '’]){{0,2}}
            {word} (?<!\.) (?:\ (?={capital}){word}(?<!\.)){{0,2}}
          | (?: {before}(?:\.\ ?|\ ) (?:{_any_of(cues["particle"])}\ ){{0,2}} {word}
                (?:\ (?:{_any_of(cues["particle"])}\ ){{0,2}}(?={capital}){word}){{0,3}}
              | (?:{capital}{word}\ )? (?=[^\W\d]) [\w-]{{0,30}}?
                {_any_of(cues["street-ending"])}\.? )
            ,?\ ? (?:{flat}|{house}{not_a_measure})
          | p\.?\ ?o\.?\ box\ \d++
          | {_POSTCODE} )
        (?:\ (?-i:[NS][EW])\b)? (?:\.?,?\ {flat}){{0,3}}
        (?:\.?,?\ {town}(?:{_POSTCODE}|\d{{5}}(?:-\d{{3,4}})?\b))?""",
        re.VERBOSE | re.IGNORECASE,
    )


def _any_of(phrases: Iterable[str]) -> str:
    longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"
