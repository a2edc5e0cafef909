import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarity import NotApplicable, PolarityError, languages
from polarity.bench.behaviour import load_suite

THREE = ["negative", "neutral", "positive"]
MANUAL = (Path(__file__).parents[2] / "docs/behaviour.md").read_text(encoding="utf-8")

TEMPLATES = """\
dish = soup | pie
[Verdicts]
negative: Bad {dish}
Not  Negative: Fine {Dish}
[Facts]
neutral: A {hot|} pie
[Typos]
same: Nice {dish} => {Ncie|Nicee} {dish}
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """The suite of one file, in a language that has no tests of ours."""
    path = tmp_path_factory.mktemp("templates") / "mine.txt"

    def load(text, code="de"):
        path.write_text(text, encoding="utf-8")
        return load_suite(languages.get(code), [path])

    return load


def rates(suite, answer, classes=THREE):
    entries = suite.failure_rates(map(answer, suite.texts), classes)
    return {entry["name"]: (entry["texts"], entry["failed"]) for entry in entries}


def test_slots_are_filled_in_every_way_and_each_text_is_asked_once(own):
    assert own(TEMPLATES).texts == [
        *("Bad soup", "Bad pie", "Fine soup", "Fine pie", "A hot pie", "A pie"),
        *("Nice soup", "Ncie soup", "Nicee soup", "Nice pie", "Ncie pie", "Nicee pie"),
    ]


def test_failure_rates_of_a_worked_example(own):
    answers = {"Bad soup": "negative", "Fine pie": "positive", "A pie": "positive"}
    answers |= dict.fromkeys(["Nice soup", "Nicee soup"], "positive")
    assert rates(own(TEMPLATES), lambda text: answers.get(text, "neutral")) == {
        "Verdicts": (4, 0.25),
        "Facts": (2, 0.5),
        "Typos": (4, 0.25),
    }


def test_two_classes_are_not_failed_for_lacking_neutral(own):
    expected = {"Verdicts": (4, 0.0), "Typos": (4, 0.0)}
    assert rates(own(TEMPLATES), lambda text: int("Bad" not in text), [0, 1]) == expected


def test_stars_count_by_their_sign(own):
    stars = {"Bad soup": 1, "Bad pie": 2, "A hot pie": 3, "A pie": 3, "Nice soup": 4}
    result = rates(own(TEMPLATES), lambda text: stars.get(text, 5), [1, 2, 3, 4, 5])
    assert [failed for _, failed in result.values()] == [0, 0, 0]


def test_a_declined_text_fails_even_beside_another(own):
    assert [failed for _, failed in rates(own(TEMPLATES), lambda _: None).values()] == [1, 1, 1]


def test_classes_must_be_polarities(own):
    with pytest.raises(NotApplicable, match="not degrees of polarity"):
        rates(own(TEMPLATES), lambda _: "sport", ["sport", "money"])


def test_another_language_does_not_get_the_english_tests():
    with pytest.raises(NotApplicable, match="no behaviour tests for Spanish"):
        load_suite(languages.get("es"))


def test_own_templates_join_a_capability_in_any_letter_case(own):
    before = rates(load_suite(languages.english()), lambda _: "neutral")
    after = rates(own("[plain NEGATION]\nnegative: No {fun|joy}", "en"), lambda _: "neutral")
    assert after.keys() == before.keys()
    assert after["Plain negation"][0] == before["Plain negation"][0] + 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("negative: Bad", r"line 1: a line such as \[Negation\]"),
        ("[A]\n\nnegtive: Bad", "line 3: unknown expectation 'negtive'. Did you mean 'negative'"),
        ("[A]\nJust a text", "line 2: 'Just a text' is none of"),
        ("dish = a\n[A]\nnegative: {dsh}", "line 3: unknown list 'dsh'. Did you mean 'dish'"),
        ("[A]\nnegative: {a|b", "line 2: a brace has no partner"),
        ("[A]\nnegative: {a|{b|c}}", "line 2: a brace has no partner"),
        ("[A]\nsame: Good", "line 2: same needs two texts"),
        ("[A]\npositive: Good => Goood", "line 2: => belongs only"),
        ("[A]\npositive: {a|}", "line 2: the template makes an empty text"),
        ("[A]\npositive: " + "a" * 5001, "line 2: a text is longer than 5,000"),
        ("dish =", "line 1: the list 'dish' is empty"),
        ("dish = {a|b}", "line 1: the list 'dish' has a brace"),
        ("[A]\npositive: " + "".join(f"{{a|{n}}}" for n in range(200)), "more than 50,000"),
        ("# Nothing yet\n[A]", "has no template"),
        ("#" * 1_000_001, "larger than 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files_name_the_cause(own, text, message):
    with pytest.raises(PolarityError, match=message):
        own(text)


@given(st.lists(st.sampled_from([*"{}|[]=:\n a", "=>", "same:", "neutral:"])).map("".join))
def test_any_file_gives_texts_or_a_clear_error(own, text):
    with suppress(PolarityError):
        assert all(own("[A]\n" + text).texts)


def test_no_constant_answer_passes_a_capability_that_has_a_direction():
    suite = load_suite(languages.english())
    directed = {case.capability for case in suite.cases if case.expected not in ("same", "neutral")}
    assert len(directed) == 15
    for label in THREE:
        result = rates(suite, lambda _, label=label: label)
        assert min(result[name][1] for name in directed) > 0.25


def test_no_text_of_ours_has_two_expectations_and_every_change_is_one():
    cases = load_suite(languages.english()).cases
    direct = [case.text for case in cases if case.original is None]
    assert len(direct) == len(set(direct))
    assert all(case.text != case.original for case in cases)


def test_the_manual_shows_every_capability_with_one_of_its_tests(own):
    cases = load_suite(languages.english()).cases
    table = MANUAL.split("## The capabilities")[1].split("##")[0]
    shown = re.findall(r"^\| (.*) \| (.*) \| (.*?)(?: as .*)? \|$", table, re.MULTILINE)[1:]
    assert [row[0] for row in shown] == list(dict.fromkeys(case.capability for case in cases))
    assert set(shown) <= {(case.capability, case.text, case.expected) for case in cases}
    assert len(own(MANUAL.split("```text")[1].split("```")[0]).cases) == 12
