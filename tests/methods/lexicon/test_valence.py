"""The lexicon methods, VADER and Turney."""

import itertools
import random

import numpy as np
import pytest
from afinn import Afinn
from vaderSentiment.vaderSentiment import SPECIAL_CASES, SentimentIntensityAnalyzer

import polarity
from polarity.lexical.vader import compound_scores
from polarity.methods.lexicon.turney import phrase_ends
from polarity.text.corpus import Corpus

THREE = ["negative", "neutral", "positive"]
LEXICON = {"good": 3, "bad": -3, "top": 1, "over the top": -2, "not bad": 2, "love": 3}


def score(text, name="afinn", **settings):
    return polarity.create(name, **settings).fit([text]).explain(text).score


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("good GOOD bad", 3),
        ("over the top", -2),
        ("not bad", 2),
        ("not good, but top", -1.5 + 1),
        ("she loves it, loving it most", 6),
        ("zzqx", 0),
    ],
)
def test_worked_sums(text, expected):
    assert score(text, lexicon=LEXICON, negation=-0.5) == pytest.approx(expected, abs=1e-6)


def test_plain_sums_match_the_afinn_package(rt_sample):
    texts = [text for text in rt_sample.texts if not set(text) & set("-'/_:;=(")]
    ours = polarity.load_model(
        "afinn:negation=1,inflections=false,rules=false,language=en", classes=2
    ).decision_function(texts)
    assert len(texts) > 400
    assert np.allclose(ours, list(map(Afinn().score, texts)), atol=1e-6)


def test_vader_matches_its_package(rt_sample, reviews):
    texts = [
        *rt_sample.texts,
        *reviews.texts,
        "Not GOOD at all!!! But kind of the bomb 😀😀, never so nice??",
        "At least it isn't horrible, no good or bad; yeah right, a kiss of death",
    ]
    analyzer = SentimentIntensityAnalyzer()
    expected = [analyzer.polarity_scores(text)["compound"] for text in texts]
    assert np.allclose(
        polarity.load_model("vader", classes=2).decision_function(texts), expected, atol=1e-6
    )


def test_vader_matches_its_package_where_its_rules_collide():
    words = "no or nor never so this without doubt least at very kind of but BUT good bad GOOD love"
    words += " hate VERY isn't not 😀 ! ?? :) x Y a\x01b \xa0 okay barely"
    pieces = [*words.split(" "), *SPECIAL_CASES, "just enough", "sort of", "kind of"]
    chance = random.Random(0)
    texts = [" ".join(chance.choices(pieces, k=chance.randint(0, 9))) for _ in range(10_000)]
    analyzer = SentimentIntensityAnalyzer()
    expected = [analyzer.polarity_scores(text)["compound"] for text in texts]
    for corpus in (polarity.Corpus.of(texts), polarity.Corpus.of(texts).encoded()):
        assert compound_scores(corpus)[:, 0].tolist() == expected


@pytest.mark.parametrize("name", ["afinn", "wordnet", "vader"])
@pytest.mark.parametrize("classes", [THREE, THREE[::2]])
def test_repeating_a_text_keeps_its_label(name, classes):
    model = polarity.create(name).fit(classes, classes)
    assert len(set(model.predict(["nice awful", "nice awful " * 200]))) == 1


@pytest.mark.parametrize("name", ["afinn", "vader"])
def test_fifty_thousand_emoji(name):
    assert score("great " + "😀" * 50_000, name) > 0


@pytest.mark.parametrize(
    "classes",
    [
        THREE,
        [0, 2, 4],
        [-1, 0, 1],
        ["rotten", "mixed", "fresh"],
        ["negativo", "neutro", "positivo"],
    ],
)
def test_labels_are_read_in_the_right_order(classes):
    model = polarity.create("afinn").fit(["", "", ""], classes)
    assert model.predict(["awful", "a table", "good bad", "superb"]).tolist() == [
        classes[at] for at in (0, 1, 1, 2)
    ]
    assert model.coverage(["awful", "a table", "good bad"]).tolist() == [True, False, True]


@pytest.mark.parametrize("name", ["afinn", "wordnet", "vader", "turney"])
def test_labels_are_not_learned_from(name, rt_sample):
    texts, labels = rt_sample.texts, rt_sample.labels
    first, second = (
        polarity.create(name).fit(texts, y).predict(texts) for y in (labels, labels[::-1])
    )
    assert np.array_equal(first, second)


def test_calibration_finds_the_best_thresholds():
    random = np.random.default_rng(0)
    good = random.integers(0, 9, 200)
    texts = ["good " * n + "bad " * (8 - n) for n in good]
    labels = np.digitize(good + random.normal(size=200), [5, 7])
    model = polarity.create("afinn", lexicon=LEXICON, calibrate=True).fit(texts, labels)
    cuts = itertools.combinations_with_replacement(np.arange(-0.5, 9), 2)
    assert model.score(texts, labels) == max(np.mean(np.digitize(good, c) == labels) for c in cuts)


def test_labels_that_are_not_polarity_cannot_be_served():
    with pytest.raises(polarity.NotApplicable, match="not degrees of polarity"):
        polarity.create("afinn").fit(["a", "b"], ["joy", "fear"])


@pytest.mark.parametrize("name", ["wordnet", "vader", "turney"])
def test_english_methods_refuse_russian(name):
    with pytest.raises(polarity.NotApplicable, match="Russian"):
        polarity.create(name).fit(["очень хорошо", "плохо"], [1, 0])


@pytest.mark.parametrize(
    "texts",
    [
        [
            "la película es aburridísima y horrible",
            "las actrices son maravillosas y la obra excelente",
        ],
        ["ужасные сотрудники", "прекрасного качества"],
    ],
)
def test_spanish_and_russian_use_their_own_lists(mirror, texts):
    assert polarity.create("afinn").fit(texts).predict(texts).tolist() == THREE[::2]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("a good story", ["good story"]),
        ("very good .", ["very good"]),
        ("very good story", ["good story"]),
        ("big bad .", ["big bad"]),
        ("the story good", ["story good"]),
        ("badly written story", ["badly written"]),
        ("the story ends", []),
    ],
)
def test_turneys_patterns(text, phrases):
    words = Corpus.of([text, "story"])
    tokens = words.tokens(0)
    assert [
        " ".join(tokens[at - 1 : at + 1]) for at in np.flatnonzero(phrase_ends(words))
    ] == phrases


def test_turneys_formula_on_a_worked_example(tmp_path):
    far = "good story" + " and" * 10 + " poor"
    lines = ["an excellent and good story"] * 6 + ["good story" + " and" * 9 + " poor"] * 2 + [far]
    (tmp_path / "hits.txt").write_text("\n".join([*lines, "excellent , a new idea"]))
    settings = {"name": "turney", "literal": True, "unlabelled": str(tmp_path / "hits.txt")}
    expected = np.log2((6.01 * 3.01) / (2.01 * 7.01))
    assert score("a good story", **settings) == pytest.approx(expected, abs=1e-6)
    assert score("a new idea", **settings) == pytest.approx(0, abs=1e-6)
    swapped = {"positive": "poor", "negative": "excellent"}
    assert score("a good story", **settings, **swapped) == pytest.approx(-expected, abs=1e-6)


def test_backing_off_covers_more(rt_sample):
    literal, without, default = (
        polarity.create("turney", **settings).fit(rt_sample.texts).coverage(rt_sample.texts).mean()
        for settings in ({"literal": True}, {"back_off": False}, {})
    )
    assert literal < 0.1 < without < 0.6 < default
