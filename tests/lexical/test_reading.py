"""Sentences as people write them. The expected labels are model-labelled."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polarity
from polarity import Corpus, languages
from polarity.aspects import analyse
from polarity.text.rules import hashtags
from polarity.text.rules.reading import Reading

POSITIVE = [
    "Without question the nicest hotel in town",
    "Our driver was not just polite but kind",
    "The room is not big but I loved the view",
    "No wait\nLovely waiter",
    "no fuss<br>great value",
    "No complaints about the lamp",
    "I cannot praise the nurses enough",
    "They could not have been friendlier",
    "we could n't be more pleased",
    "I have never had such a wonderful meal",
    "Nothing but praise for the crew",
    "our new puppy 🥰",
    "👏🏿",
    "♥️",
    "back home #bestholidayever",
    "a hassle-free, worry-free move",
    "a beautifully-lit room",
    "Absolutely Wonderful Stay",
    "the soup was Excellent",
    "I really like the handle",
]
NEGATIVE = [
    "Not only was the food cold but the waiter was nasty",
    "We didn't stay since the room was filthy",
    "I don't go there and I hate the owner",
    "I've never felt so insulted",
    "It couldn't be worse",
    "The tea wasn`t nice",
    "We came at six.\\n\\nHorrible.",
    "Not a hotel\\r\\nAwful",
    "my train again 🤬",
    "👎🏻",
    "the lift #broken",
    "third delay today #nothappy",
    "a poorly-run place",
    "I can't stand the awful music",
    "I don't think I like it",
    "They kept us in the lobby for two hours and in the end the food was not\ngood",
]
NO_OPINION = [
    "It looks like a shed",
    "I would like a table",
    "We booked with Spirit for the trip",
    "I parked at the Comfort Inn near the station",
    "united moved my seat",
    "it is kind of blue",
]


@pytest.fixture(scope="module", params=["afinn", "wordnet"])
def model(request):
    return polarity.load_model(request.param)


@pytest.mark.parametrize(
    ("texts", "label"), [(POSITIVE, "positive"), (NEGATIVE, "negative"), (NO_OPINION, "neutral")]
)
def test_english(model, texts, label):
    assert {
        t: found for t, found in zip(texts, model.predict(texts), strict=True) if found != label
    } == {}


def test_general_reads_by_the_same_rules():
    model = polarity.load_model("general", classes=2)
    assert model.predict(POSITIVE).tolist() == ["positive"] * len(POSITIVE)
    assert model.predict(NEGATIVE).tolist() == ["negative"] * len(NEGATIVE)


@pytest.mark.parametrize(
    ("language", "positive", "negative"),
    [
        (
            "es",
            [
                "La cama es buena",
                "Unas vistas buenísimas",
                "Sin embargo es genial",
                "Lo recomiendo",
            ],
            ["Un servicio malo", "Muy malas camas", "No la recomendamos", "Una sopa malísima"],
        ),
        ("ru", ["Хорошее место", "Не только удобная кровать"], ["Сплошные проблемы", "Плохая еда"]),
    ],
)
def test_spanish_and_russian(mirror, language, positive, negative):
    found = polarity.load_model("afinn", language=language).predict(positive + negative).tolist()
    assert found == ["positive"] * len(positive) + ["negative"] * len(negative)


def test_a_word_of_a_phrase_is_still_matched_by_its_stem():
    entries = {"bueno": 2, "buena suerte": 3}
    model = polarity.create("afinn", lexicon=entries, language="es").fit([])
    sums = model.sums(Corpus.of(["cama buena", "buena suerte", "buenas suertes"]))
    assert sums[:, 0].tolist() == [2, 3, 3]


def test_the_rules_can_be_turned_off():
    model = polarity.load_model("afinn:rules=false")
    assert model.predict(["we flew with United", "😍"]).tolist() == ["positive", "neutral"]


def test_aspects_read_by_the_same_rules():
    texts = ["Without a doubt the best pizza", "No queue<br>Great pizza", "Their pizza 😍"]
    assert analyse(texts, ["pizza"])["pizza"].positive == 3


@pytest.mark.parametrize(
    ("joined", "words"),
    [("neveragain", "never again"), ("awesomeservice", "awesome service"), ("zzqx", "zzqx")],
)
def test_hashtags_are_cut_into_words(joined, words):
    assert hashtags.words_of(joined) == words.split()


WORDS = [
    "not",
    "only",
    "good",
    "Good",
    "but",
    "#notbad",
    "non-toxic",
    "a-b",
    ".",
    "like",
    "I",
    "\n",
]


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), max_size=5))
def test_a_text_reads_the_same_alone_and_in_a_batch(texts):
    model, corpus = polarity.load_model("afinn", language="en"), Corpus.of(texts)
    alone = [model.sums(Corpus.of([text]))[0] for text in texts]
    assert np.allclose(model.sums(corpus), np.reshape(alone, (-1, 2)))
    reading = Reading.of(corpus, languages.english())
    origins = reading.read.origins
    assert np.array_equal(corpus.rows[origins], reading.words.rows)
