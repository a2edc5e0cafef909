import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import polarity
from polarity import Corpus, Dataset, PolarityError, languages
from polarity.aspects import analyse, read_keywords
from polarity.aspects.clauses import LONGEST_SENTENCE, split_clauses
from polarity.cli import main
from polarity.text.tokens import BREAK

MIXED = "The food was great but the service was awful"
BOTH = {"food": (1, 0, 0), "service": (0, 1, 0)}
TRAINING = Dataset("tiny", ["great", "awful"] * 3, ["pos", "neg"] * 3)


def counts(summary):
    return {a.name: (a.positive, a.negative, a.neutral) for a in summary}


@pytest.mark.parametrize(
    "clauses",
    [
        ["The food was great", "but the service was awful"],
        ["Great food,", "awful service."],
        ["The food was tasty, fresh and cheap,", "and the waiter was rude."],
        ["The food, wine and service were good but expensive"],
        ["I loved the pizza and the pasta.", "Mr. Rossi charged 3.50 for it!"],
    ],
)
def test_clauses(clauses):
    assert list(split_clauses([" ".join(clauses)], languages.english()).texts) == clauses


@given(st.lists(st.lists(st.sampled_from(["food", "good", "but", ",", ".", "and", "\n", ":)"]))))
def test_clauses_keep_every_token_in_its_review(reviews):
    texts = [" ".join(words) for words in reviews]
    clauses = split_clauses(texts, languages.english())
    for review in range(len(texts)):
        rows = (clauses.review == review).nonzero()[0]
        found = [token for row in rows for token in clauses.texts.tokens(row)]
        assert found == [t for t in Corpus.of(texts).tokens(review) if t != BREAK]
    assert len(clauses.sentences) == len(set(clauses.sentence))


def test_text_with_no_punctuation_is_cut():
    clauses = split_clauses(["good food " * 1000, "x" * 5000], languages.english())
    assert max(map(len, clauses.texts)) <= LONGEST_SENTENCE


@pytest.mark.parametrize("method", [None, "afinn:negation=-1", "vader", "nb"])
def test_each_aspect_gets_its_own_clause(method):
    summary = analyse([MIXED], method=method, training=TRAINING)
    assert counts(summary) == BOTH
    assert summary["food"].examples["positive"] == ["The food was great"]


def test_outside_estimators_and_model_files(tmp_path):
    outside = make_pipeline(CountVectorizer(), MultinomialNB())
    assert counts(analyse([MIXED], method=outside, training=TRAINING)) == BOTH
    polarity.create("nb").fit(TRAINING.texts, TRAINING.labels).save(tmp_path / "m.polarity")
    summary = analyse([MIXED, "Some wine."], ["food", "wine"], method=tmp_path / "m.polarity")
    assert counts(summary) == {"food": (1, 0, 0), "wine": (0, 0, 1)}


def test_inflections_merge_and_frequent_compounds_stand_alone():
    texts = ["Great pizzas.", "The pizza was not good.", "Nice wine list."] * 2 + ["A good time."]
    assert counts(analyse(texts)) == {"pizzas": (2, 2, 0), "wine list": (2, 0, 0)}


def test_keywords():
    aspects = {"food": ["pizza", "ice cream"], "sweets": "ice creams", "parking": []}
    summary = analyse(["Great PIZZAS and pizza. Awful ice cream."], aspects)
    assert counts(summary) == {"food": (1, 1, 0), "sweets": (0, 1, 0), "parking": (0, 0, 0)}
    assert (summary["food"].reviews, summary["food"].share("positive")) == (1, 0.5)


@pytest.mark.parametrize(
    ("text", "language", "words"),
    [
        (
            "La comida es excelente pero el servicio es horrible",
            "es",
            "comida servicio excelente horrible",
        ),
        ("Номер отличный, но персонал ужасный", "ru", "номер персонал отличный ужасный"),
    ],
)
def test_spanish_and_russian(text, language, words):
    liked, disliked, good, bad = words.split()
    method = polarity.create("afinn", lexicon={good: 1, bad: -1})
    summary = analyse([text], method=method, language=language)
    assert counts(summary) == {liked: (1, 0, 0), disliked: (0, 1, 0)}


@pytest.mark.parametrize("text", ["!!!", "so so", "12"])
def test_nothing_found(text):
    summary = analyse([text])
    assert "No aspect" in str(summary)
    assert "No aspect" in summary.to_html()


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        ([], {}, "no words"),
        (MIXED, {}, "single string"),
        ([MIXED], {"method": "nb"}, "needs labelled texts"),
        ([MIXED], {"method": "vadr"}, "Did you mean 'vader'"),
        ([MIXED], {"language": "other"}, "keywords"),
        ([MIXED], {"top": 0}, "at least 1"),
        ([MIXED], {"method": "nb", "training": Dataset("", ["a", "b"], ["x", "z"])}, "degrees"),
    ],
)
def test_bad_input_names_the_cause(texts, options, message):
    with pytest.raises(PolarityError, match=message):
        analyse(texts, **options)


def test_users_text_stays_text():
    text = "Great food &lt;script&gt;x&lt;/script&gt; \x1b[2J"
    summary = analyse([text], {"<img src=x>": "food"})
    page = summary.to_html("<b>")
    assert "&lt;script&gt;" in page
    assert not any(raw in page for raw in ("<script", "<img", "<b>", "\x1b"))
    assert "\\x1b[2J" in str(summary)


@pytest.mark.parametrize(
    "text",
    [
        "# mine\nfood: pizza, ice cream\n\nstaff = waiter\n",
        "Our aspects\r\nAspect;Keyword\r\nfood;pizza\r\nFood;ice cream\r\n;\r\nstaff;waiter\r\n",
        'aspect,keywords\nfood,"pizza, ice cream"\nstaff,waiter',
        'id,Keywords,Aspect,Remarks\n1,"pizza, ice cream",food,checked\n2,waiter,staff,',
        "topic,words\nfood,pizza\nFood.,\xa0ice cream\nstaff,waiter,",
        "# Aspect: keywords\nfood: pizza, ice cream\nstaff: waiter",
        '{"food": ["pizza", "ice cream"], "staff": "waiter"}',
    ],
)
def test_keyword_files(tmp_path, text):
    (tmp_path / "k.txt").write_bytes(text.encode("utf-8-sig"))
    expected = {"food": ["food", "pizza", "ice cream"], "staff": ["staff", "waiter"]}
    assert read_keywords(tmp_path / "k.txt") == expected


def test_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    content = f"text,label\n{MIXED},neg\nso great,pos\nso awful,neg\nit was great,pos\n"
    (tmp_path / "r.csv").write_text(content)
    assert main(["aspects", "r.csv", "--html", "a.html", "--json", "a.json"]) == 0
    assert "- but the service was awful" in capsys.readouterr().out
    food = json.loads((tmp_path / "a.json").read_text())["aspects"][0]
    assert (food["name"], food["mentions"], food["positive_share"]) == ("food", 1, 1)
    assert "The food was great" in (tmp_path / "a.html").read_text()
    assert (
        main(["aspects", "r.csv", "--aspect", "staff=service", "--method", "nb", "--json", "-"])
        == 0
    )
    assert json.loads(capsys.readouterr().out)["aspects"][0]["negative"] == 1
    for options in (["--html", "r.csv"], ["--html", "x", "--json", "x"], ["--save", "m"]):
        assert main(["aspects", "r.csv", *options]) == 2
    assert (tmp_path / "r.csv").read_text() == content
