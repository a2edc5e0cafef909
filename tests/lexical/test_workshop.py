import math

import numpy as np
import pytest

import polarity
from polarity import Lexicon, PolarityError
from polarity.cli import main
from polarity.embeddings.vectors import WordVectors
from polarity.lexical import induction
from polarity.lexical.comparison import compare
from polarity.lexical.profiles import profile

TEXTS = ["An excellent and crisp loaf", "A poor and stale roll", "Not crisp, poor"] * 5
LABELS = ["positive", "negative", "negative"] * 5


def signs(lexicon):
    return {word: np.sign(value) for word, value in lexicon.items()}


def test_pmi_leaves_out_seeds_function_words_and_negated_uses():
    assert signs(induction.by_pmi(TEXTS)) == {"crisp": 1, "loaf": 1, "stale": -1, "roll": -1}
    assert signs(induction.by_pmi(TEXTS, window=2)) == {"crisp": 1, "stale": -1}


def test_conjunctions_reach_through_other_adjectives():
    texts = ["excellent and very warm", "warm, but slow", "slow and dull", "poor yet honest"]
    texts += ["not excellent and tall", "excellent", "and wide"]
    lexicon = induction.by_conjunctions(texts, min_count=1)
    assert signs(lexicon) == {"warm": 1, "slow": -1, "dull": -1, "honest": 1}


def test_conjunctions_in_spanish():
    texts = ["es muy limpio", "es muy caro", "bueno y limpio", "limpio pero caro", "malo y hotel"]
    lexicon = induction.by_conjunctions(texts, {"bueno": 1, "malo": -1}, min_count=1, language="es")
    assert signs(lexicon) == {"limpio": 1, "caro": -1}


def test_neighbours():
    vectors = {"excellent": [1, 0], "poor": [-1, 0], "crisp": [1, 0.3], "stale": [-1, -0.3]}
    lexicon = induction.by_neighbours(TEXTS, WordVectors.of(vectors))
    assert list(lexicon.items()) == [("crisp", 1.5), ("stale", -1.5)]


def test_labels_give_smoothed_log_odds():
    texts = ["fresh fresh bread"] * 3 + ["stale bread", "stale"]
    lexicon = induction.from_labels(texts, [5, 5, 5, 1, 1], positive=[5], negative=[1], min_count=1)
    # Six sightings are in positive texts and three in negative ones.
    counts = {"fresh": (3, 0), "bread": (3, 1), "stale": (0, 2)}
    odds = {w: math.log((p * 11 / 7 + 5) / (n * 11 / 4 + 5)) for w, (p, n) in counts.items()}
    assert lexicon == {w: round(1.5 * value / odds["fresh"], 2) for w, value in odds.items()}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: induction.by_pmi(["excellent bread"]), "no negative seed"),
        (lambda: induction.by_pmi(TEXTS, min_count=99), "lower minimum count"),
        (lambda: induction.by_conjunctions(["poor", "excellent"]), "gave no word"),
        (lambda: induction.by_pmi([""]), "no words"),
        (lambda: induction.by_pmi(TEXTS, size=0), "at least 1"),
        (lambda: induction.from_labels(TEXTS, ["joy"] * 15), "no text has a negative label"),
        (lambda: profile("crisp", TEXTS, [1] * 15), "2 to"),
        (lambda: profile("", TEXTS, LABELS), "tokens long"),
        (lambda: compare({"one": {}}), "two different"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(PolarityError, match=message):
        call()


def test_compare():
    ours, theirs = {"Good": 1, "sick": -2, "meh": 0, "x": 1}, {"good": 3, "sick": 1, "meh": -1}
    [overlap] = compare({"a": ours, "b": theirs})
    assert (overlap.shared, overlap.opposite, overlap.disagreement) == (2, {"sick": (-2, 1)}, 0.5)


def test_profile_is_scaled_likelihood(tmp_path):
    texts = ["not good at all", "Good GOOD fun times six words"]
    found = profile(["good", "not good", "$zz$"], texts, [1, 5])
    assert found.likelihoods[:2] == pytest.approx(np.array([[2.5 / 3, 10 / 9], [2.5, 0]]))
    assert found.table().splitlines()[-1].split() == ["$zz$", "0", "-", "-"]
    found.plot(tmp_path / "plot.svg")
    assert "not good" in (tmp_path / "plot.svg").read_text()


@pytest.fixture
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = (f'"{t}",{5 if y == "positive" else 1}\n' for t, y in zip(TEXTS, LABELS, strict=True))
    (tmp_path / "r.csv").write_text("text,stars\n" + "".join(rows))
    return tmp_path / "r.csv"


@pytest.mark.parametrize("by", ["pmi", "conjunctions", "labels", "embeddings --vectors v.txt"])
def test_an_induced_file_is_a_lexicon_for_afinn(reviews, by):
    reviews.with_name("v.txt").write_text("excellent 1 0\npoor -1 0\ncrisp 1 1\nstale -1 -1\n")
    assert main(f"lexicon induce r.csv --by {by} --extend afinn -o out.tsv".split()) == 0
    assert Lexicon.read("out.tsv")["poor"] == -2
    model = polarity.create("afinn", lexicon="out.tsv").fit(TEXTS)
    assert model.predict(["crisp", "stale", "superb"]).tolist() == LABELS[:2] + LABELS[:1]


def test_commands_print_and_never_overwrite_an_input(reviews, capsys):
    before = reviews.read_text()
    assert main(["lexicon", "induce", "r.csv", "-o", "r.csv"]) == 2
    assert reviews.read_text() == before
    assert main(["lexicon", "profile", "loaf", "--dataset", "r.csv"]) == 0
    assert capsys.readouterr().out.split()[-4:] == ["loaf", "5", "0.00", "2.80"]
    reviews.with_name("mine.csv").write_text("good,-1\nbad,-1\n")
    assert main(["lexicon", "compare", "afinn", "mine.csv"]) == 0
    assert "50.0%" in capsys.readouterr().out
