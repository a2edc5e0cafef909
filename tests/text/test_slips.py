from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance

import polarity
from polarity import languages
from polarity.text.rules.slips import CommonWords, speller

words = st.text("abc", min_size=5, max_size=7)


@given(words, words)
def test_one_slip_is_an_edit_distance_of_one(typed, meant):
    is_near = edit_distance(typed, meant, transpositions=True) <= 1
    assert (CommonWords([meant]).nearest(typed) == meant) is is_near


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("filhty", "filthy"),
        ("usless", "useless"),
        ("dissapointed", "disappointed"),
        *(
            (sound, sound)
            for sound in ("batter", "tapas", "mics", "windings", "maria", "bda", "zzqxzz")
        ),
    ],
)
def test_english(typed, meant):
    assert speller(languages.english())(typed) == meant


def test_a_language_saved_without_the_rule_keeps_its_slips():
    assert speller(replace(languages.english(), mends_slips=False))("filhty") == "filhty"


def test_a_word_of_the_users_own_list_is_no_slip():
    lexicon = polarity.Lexicon({"filhty": 2, "filthy": -2})
    model = polarity.create("afinn", lexicon=lexicon).fit_unlabelled([], ["negative", "positive"])
    assert model.predict(["filhty", "flithy"]).tolist() == ["positive", "negative"]
