"""Cues and their scopes: first with patterns of this file, and then with those of English."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polarity
from polarity import Corpus, PolarityError, languages
from polarity.aspects import analyse
from polarity.bench.behaviour import load_suite
from polarity.text.rules.reading import Reading
from polarity.text.rules.scopes import MOODS
from polarity.utils.files import lexicons_folder


def governed(text, scopes, mood="past"):
    english = languages.english()
    language = replace(english, lists=english.lists | {"idioms": {}, "scopes": scopes})
    reading = Reading.of(Corpus.of([text]), language)
    pairs = zip(reading.words.tokens(0), reading.read.moods, strict=True)
    return " ".join(token for token, its_mood in pairs if MOODS[its_mood] == mood)


@pytest.mark.parametrize(
    ("extent", "expected"),
    [
        ("", "cue"),
        (" after", "cue f"),
        (" before", "e cue"),
        (" clause", "e cue f"),
        (" onward", "cue f , g"),
        (" sentence", "c , d , e cue f , g"),
        (" earlier", "d , e cue"),
        (" previous", "d , e cue f"),
        (" rest", "cue f , g but h . k"),
        (" tail", "c , d , e cue f , g but h . k"),
    ],
)
def test_each_extent(extent, expected):
    assert governed("b. c, d, e cue f, g but h. k", {"cue": f"past{extent}"}) == expected


@pytest.mark.parametrize(
    ("pattern", "text", "matches"),
    [
        ("^ [x]", "x b", True),
        ("^ [x]", "b and x", True),
        ("^ [x]", "b x", False),
        ("^^ [x]", "x b", False),
        ("^^ [x]", "b, x", True),
        ("[x] (b) c", "x c", True),
        ("[x] (b) c", "x b c", True),
        ("[x] (b) c", "x d c", False),
        ("[x] (_) c", "x c", True),
        ("[x] (_) c", "x d d c", False),
        ("[x] ... c", "x d, c", False),
        ("[x] .... c", "x d d d d d d d c", True),
        ("[x] _", "x!", False),
        ("[x] $", "x?", True),
        ("[x] $$", "x? b", False),
        ("[x] {end}", "x?", True),
        ("[x] *", "x b", False),
    ],
)
def test_the_form_of_a_pattern(pattern, text, matches):
    scopes = {"{end} =": "?|!", "[z] ?": "plain", pattern: "past"}
    assert bool(governed(text, scopes)) is matches


def test_a_later_line_wins_and_a_turn_ends_a_scope():
    scopes = {"x": "past after", "b [x]": "plain", "now": "turn"}
    assert governed("b x c. x d now e", scopes) == "x d"


@pytest.mark.parametrize("scopes", [{"x": "past nowhere"}, {"x": "sad"}, {"{none}": "past"}])
def test_a_fault_in_the_patterns_is_named(scopes):
    with pytest.raises(PolarityError, match="idiom"):
        governed("x", scopes)


def test_an_aside_is_the_message_where_there_is_no_other():
    assert governed("thanks! b", {"thanks": "aside"}, "aside") == "thanks !"
    assert governed("@ann thanks!", {"thanks": "aside"}, "aside") == ""


@pytest.fixture(scope="module", params=["general", "afinn", "wordnet"])
def model(request):
    return polarity.load_model(request.param)


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("I wish the sofa were more beautiful", "negative neutral"),
        ("The ferry was anything but comfortable", "negative"),
        ("Our old kettle was much better", "negative"),
        ("This used to be a wonderful bakery", "negative neutral"),
        ("I thought the gig would be great, but it wasn't", "negative"),
        ("Was it enjoyable? Not really.", "negative"),
        ("Does it fold? No.", "negative"),
        ("Any complaints? None.", "positive neutral"),
        ("Does anyone know a good locksmith?", "neutral"),
        ("I can't honestly say that any of us had a lovely time", "negative"),
        ("The lemonade was too sweet", "negative"),
        ("2/10 for the burger", "negative"),
        ("⭐⭐⭐⭐⭐ from me", "positive"),
        ("The meeting is on 2/10", "neutral"),
        ("They charged my card twice", "negative"),
        ("A spectacular failure", "negative"),
        ("The towels were disgustnig", "negative"),
        ("Nice lamp. -- Sadly it broke, awful, avoid.", "negative"),
        ("It came. Kind regards, Al. PS: the service was horrible", "negative"),
        ("Please fix this terrible app.", "negative"),
        ("I can't say enough good things about it", "positive"),
        ("Can someone look, my order arrived damaged?", "negative"),
        ("I didn't feel too safe.", "negative"),
        ("1 out of 5 stars", "negative"),
        ("I did not expect it to be so good!", "positive"),
    ],
)
def test_what_people_mean(model, text, allowed):
    assert model.predict([text])[0] in allowed.split()

    explanation = model.explain(text)
    assert sum(explanation.contributions.values()) == pytest.approx(explanation.score, abs=1e-5)


def test_a_denial_does_not_reach_back_into_another_text(model):
    texts = ["I don't think it is good", "? No."] * 300
    assert np.array_equal(model.decision_function(texts)[1], model.decision_function(texts[1:2])[0])


MESSAGES = ["The tap drips.", "The staff were lovely!", "It opens at nine.", "Not worth it."]
OPENINGS = ["", "Hello, ", "Good morning team. ", "Dear Sir or Madam,\n"]
CLOSINGS = [
    "",
    " Many thanks and best regards",
    " Thank you!",
    "\nKind regards,\nJoy Best",
    " This email is confidential. We accept no liability for any virus or damage.",
]


@given(st.sampled_from(OPENINGS), st.sampled_from(MESSAGES), st.sampled_from(CLOSINGS))
def test_what_surrounds_a_message_changes_no_score(model, opening, message, closing):
    scores = model.decision_function([message, opening + message + closing])
    assert np.allclose(*scores)


def test_an_explanation_shows_what_the_rules_did(model):
    shown = model.explain("Hello, I wish the room was nicer. Is the pool good?").contributions
    assert shown["WISHED_nicer"] < 0
    assert shown["ASKED_good"] == shown["ASIDE_hello ,"] == 0


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("Everything was excellent apart from the tea", "negative"),
        ("Everything was dreadful except the tea", "positive"),
        ("Unlike the tea, the cake was superb", "negative"),
        ("The cake was far better than the tea", "negative"),
        ("Despite the delicious tea, it was an awful day", "positive"),
    ],
)
def test_an_aspect_that_is_an_exception(text, side):
    assert getattr(analyse([text], ["tea"])["tea"], side) == 1


def test_the_training_sentences_are_none_of_the_behaviour_tests():
    trained = polarity.load_dataset(lexicons_folder() / "en" / "model-labelled.tsv").texts
    tested = load_suite(languages.english()).texts
    assert not set(map(str.lower, trained)) & set(map(str.lower, tested))
