import json
from itertools import product

import pytest

import polarity
from polarity import PolarityError
from polarity.aspects import AspectModel, analyse, read_labelled
from polarity.cli import main
from polarity.data.corpora.absa import AspectCategory, AspectSentence, AspectTerm, load_absa

TERMS = {"pizza": "food", "soup": "food", "waiter": "service", "staff": "service"}
VERDICTS = {"great": "pos", "lovely": "pos", "awful": "neg", "horrible": "neg"}
MIXED = "The pizza was great but the waiter was awful"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    rows = [f"The {t} was {v},{TERMS[t]},{t},{VERDICTS[v]}" for t, v in product(TERMS, VERDICTS)]
    rows += [f"We came on {day},,," for day in ("Monday", "Friday", "foot", "time")]
    path = tmp_path_factory.mktemp("aspects") / "labelled.csv"
    path.write_text("\n".join(["text,aspect,term,polarity", *rows]))
    return path


@pytest.fixture(scope="module")
def model(table):
    return AspectModel(read_labelled(table))


def counts(summary):
    return {a.name: (a.positive, a.negative) for a in summary}


def test_a_table_is_read_as_sentences(tmp_path):
    (tmp_path / "t.csv").write_text(
        "Sentence;Aspect Category;Aspect Term;Sentiment\n"
        "Steak and Tea;Food;tea;1\nSteak and Tea;food|drinks;;-1\nHello;none;;\n"
    )
    topics = [("Food", "positive"), ("Food", "negative"), ("drinks", "negative")]
    assert read_labelled(tmp_path / "t.csv") == [
        ("Steak and Tea", (("Tea", 10, 13, "positive"),), tuple(topics)),
        ("Hello", (), ()),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,label\ngood food,pos\nbad food,neg\n", "aspect or term"),
        ("text,term,label\ngood food,wine,pos\n", "'wine' is not in its text"),
        ("text,aspect,label\ngood food,food,joy\n", "degrees of polarity"),
        ("text,aspect,label\ngood food,food,pos\nbad food,food,neg\n", "every sentence"),
        ("text,aspect,label\ngood food,,pos\n", "no sentence is labelled"),
    ],
)
def test_bad_tables_name_the_cause(tmp_path, text, message):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(PolarityError, match=message):
        AspectModel(read_labelled(tmp_path / "t.csv"))


def test_categories_and_polarities(model):
    found = model.categories(["Lovely soup", "We came on Friday", "zzqx", ""])
    assert found == [["food"], [], [], []]
    assert model.polarities([MIXED] * 2, [(4, 9), (28, 34)]) == ["positive", "negative"]
    assert counts(analyse(["zzqx"], model)) == {"food": (0, 0), "service": (0, 0)}


@pytest.mark.parametrize("method", [None, "vader"])
def test_a_summary_from_a_model(model, method):
    assert counts(analyse([MIXED], model, method=method)) == {"food": (1, 0), "service": (0, 1)}


def test_terms_alone_and_categories_alone(table):
    terms = tuple(AspectTerm(term, 0, len(term), "") for term in ("pizzas", "pizza", "waiter"))
    by_terms = AspectModel([AspectSentence(term.term, (term,)) for term in terms])
    assert counts(analyse([MIXED], by_terms)) == {"pizza": (1, 0), "waiter": (0, 1)}
    by_topics = AspectModel([s._replace(terms=()) for s in read_labelled(table)])
    assert counts(analyse([MIXED], by_topics)) == {"food": (1, 0), "service": (0, 1)}


def test_a_model_file_answers_as_the_model_did(table, tmp_path, capsys):
    reviews, saved = tmp_path / "r.txt", str(tmp_path / "a.polarity")
    reviews.write_text(f"{MIXED}\nThe soup was horrible\n")
    outputs = []
    for options in (["--train", str(table), "--save", saved], ["--aspect-model", saved]):
        assert main(["aspects", str(reviews), "--json", "-", *options]) == 0
        outputs.append(json.loads(capsys.readouterr().out))
    assert outputs[0] == outputs[1]
    assert outputs[0]["aspects"][0]["mentions"] == 2
    polarity.create("majority").fit(["a", "b"], [0, 1]).save(saved)
    with pytest.raises(PolarityError, match="not a model of aspects"):
        AspectModel.load(saved)


def test_any_language_can_be_trained():
    rows = [("Essen gut", "food", "positive"), ("Kellner schlecht", "staff", "negative")]
    sentences = [AspectSentence(t, (), (AspectCategory(c, p),)) for t, c, p in rows] * 5
    summary = analyse(["Essen gut"], AspectModel(sentences, "other"))
    assert counts(summary) == {"food": (1, 0), "staff": (0, 0)}


def test_restaurants(mirror):
    model = AspectModel(load_absa("train")[:1000])
    summary = analyse(["The food was great but the service was awful"], model, top=2)
    assert counts(summary) == {"food": (1, 0), "service": (0, 1)}


@pytest.mark.parametrize("format", [2, 3])
def test_a_model_of_a_released_format_answers_as_it_did(format, fixtures, tmp_path):
    folder = fixtures / f"aspects-format-{format}"
    expected = json.loads((folder / "expected.json").read_text())
    AspectModel.load(folder / "model.aspects").save(tmp_path / "again")
    model, texts = AspectModel.load(tmp_path / "again"), expected["texts"]
    assert model.categories(texts) == expected["categories"]
    assert model.polarities(texts, expected["spans"]) == expected["polarities"]
    summary = counts(analyse(texts, model))
    assert {name: list(sides) for name, sides in summary.items()} == expected["summary"]
