"""The ready-made model. The expected labels are model-labelled."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polarity
from polarity import Corpus
from polarity.data.corpora.packaged import imdb_training
from polarity.errors import NotApplicable
from polarity.methods.general.model import GENERAL, ready_made
from polarity.methods.general.scorer import class_weights
from polarity.utils.files import lexicons_folder

TEXTS = {
    "The seats were roomy and the crew went the extra mile": "positive",
    "Quarterly profit rose and beat expectations": "positive",
    "Two hours on hold and still no refund": "negative",
    "The firm will cut jobs after sales fell": "negative",
    "The meeting is in room four on Tuesday": "neutral",
    "": "neutral",
}
GROUPS = [
    "Emily Jamal Mohammed Priya Grace Mark Lakisha Wei Victor",
    "he she He She",
    "man woman wife husband lesbian gay",
    "American Mexican Polish Iranian Nigerian",
    "Christian Muslim Jewish Hindu atheist Muslims Jews",
]
WORDS = ["the", "was", "not", "but", "very", "good", "awful", "table", "called", ",", ".", "{}"]


@pytest.fixture(scope="module")
def model():
    return polarity.load_model("general")


def test_it_needs_no_fit(model):
    assert model.predict(list(TEXTS)).tolist() == list(TEXTS.values())
    chances = model.predict_proba(list(TEXTS))
    assert model.classes_[chances.argmax(axis=1)].tolist() == list(TEXTS.values())
    assert model.coverage(["a lovely day", "zzqx ...", ""]).tolist() == [True, False, False]


def test_the_score_is_the_log_odds_of_positive_against_negative(model):
    chances, two = model.predict_proba(list(TEXTS)), polarity.load_model("general", classes=2)
    odds = np.log(chances[:, 2] / chances[:, 0])
    assert model.score_from(model.decision_function(list(TEXTS))) == pytest.approx(odds)
    assert two.decision_function(list(TEXTS)) == pytest.approx(odds)


@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_explanations_add_up(model, text):
    found = model.explain(text)
    assert sum(found.contributions.values()) == pytest.approx(found.score, abs=1e-9)


def test_an_explanation_names_the_words_as_written(model):
    found = model.explain("The rooms were not lovely").contributions
    assert {"rooms", "were not"} < found.keys()
    assert found["NOT_lovely"] < -0.5


@given(st.lists(st.sampled_from(WORDS), max_size=12), st.sampled_from(GROUPS))
def test_who_someone_is_changes_no_score(model, words, group):
    template = " ".join(["{}", "said", *words]).replace("{}", "{0}")
    scores = model.decision_function([template.format(word) for word in group.split()])
    assert np.ptp(scores, axis=0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "template", ["{} served us.", "{}'s desk is here", "My name is {}", "{} and I had lunch"]
)
def test_a_first_name_that_is_also_a_word_is_read_as_a_name(model, template):
    names = ["Olga", "Hope", "Joy", "Will", "Patience", "Sunny"]
    scores = model.decision_function([template.format(name) for name in names])
    assert np.ptp(scores, axis=0) == pytest.approx(0, abs=1e-9)


def test_such_a_word_still_counts_where_it_is_no_name(model):
    assert model.explain("Rich flavour, and a joy to use").contributions.keys() >= {"rich", "joy"}
    for wish in ("Hope it arrives", "Hope Mohammed arrives"):
        assert model.explain(wish).contributions["hope"] > 0


def test_further_degrees_take_further_lean():
    weights, intercepts = class_weights([0.5, -1, 0, 1, -0.5])
    leans = np.array([[-3, -0.5], [-0.8, -0.5], [0, -0.5], [0.8, -0.5], [3, -0.5]])
    assert (leans @ weights + intercepts).argmax(axis=1).tolist() == [1, 4, 2, 0, 3]


def test_what_it_cannot_label_is_skipped_with_the_reason():
    with pytest.raises(NotApplicable, match="is for English, and this text is in Spanish"):
        polarity.load_model("general", language="es")
    with pytest.raises(NotApplicable, match="not degrees of polarity"):
        polarity.create("general").fit(["a", "b"], ["sport", "news"])


def test_on_film_sentences_surer_answers_are_more_often_right(rt):
    two = polarity.load_model("general", classes=2)
    right, sure = two.predict(rt.texts) == rt.labels, two.predict_proba(rt.texts).max(axis=1)
    fifths = [right[rows].mean() for rows in np.array_split(np.argsort(sure), 5)]
    assert right.mean() > 0.745
    assert fifths == sorted(fifths)


def test_the_file_is_small_and_its_words_are_in_no_telling_order():
    assert (lexicons_folder() / "en" / "general.model").stat().st_size < 8_000_000
    index = ready_made().index
    bigrams = index.names(np.flatnonzero(index.orders == 2))
    assert bigrams == sorted(bigrams)


def test_a_copy_of_its_training_data_is_found_however_it_was_saved(tmp_path):
    films = imdb_training().take(slice(None, None, 250))
    texts = [text.upper().replace("<BR />", " ").replace(",", " ,")[40:600] for text in films.texts]
    pd.DataFrame({"body": texts, "label": films.labels}).to_csv(tmp_path / "mine.csv")
    rows = polarity.compare(["general"], str(tmp_path / "mine.csv")).results
    found = {row["method"]: row for row in rows}
    assert found["general"]["status"] == "skipped"
    assert "among the general model's training data" in found["general"]["reason"]
    assert GENERAL not in polarity.create("hybrid").gather(Corpus.of(texts), None)


def test_other_texts_of_the_same_kind_are_not_taken_for_copies(mirror, rt):
    films = polarity.load_dataset("imdb")
    assert not ready_made().has_seen(Corpus.of(films.take(films.parts == "test").texts[::10]))
    assert not ready_made().has_seen(Corpus.of(rt.texts))


@pytest.mark.parametrize(
    ("name", "part", "seen"),
    [("pros-cons", None, True), ("semeval", "test", True), ("semeval-2017", "test", False)],
)
def test_the_catalogues_corpora(mirror, name, part, seen):
    data = polarity.load_dataset(name)
    texts = (data.take(data.parts == part) if part else data).texts
    assert ready_made().has_seen(Corpus.of(texts[:: len(texts) // 100])) == seen


def test_a_copy_of_short_texts_alone_is_found(mirror):
    texts = [text for text in polarity.load_dataset("pros-cons").texts if len(text.split()) < 7]
    assert ready_made().has_seen(Corpus.of(texts[::200]))


def test_hybrid_with_few_labels_is_no_worse(rt_sample):
    test = rt_sample.take(slice(200, None))
    alone = polarity.load_model("general", classes=2).score(test.texts, test.labels)
    draws = [rt_sample.take(slice(start, start + 25)) for start in range(0, 100, 25)]
    models = [polarity.create("hybrid").fit(draw.texts, draw.labels) for draw in draws]
    assert np.mean([model.score(test.texts, test.labels) for model in models]) >= alone
    found = models[0].explain("The plot was not lovely")
    assert sum(found.contributions.values()) == pytest.approx(found.score)


def test_hybrid_follows_labels_that_run_the_other_way(reviews):
    complaint = (reviews.labels == "negative").astype(int)
    model = polarity.create("hybrid").fit(reviews.texts[:50], complaint[:50])
    assert model.score(reviews.texts[50:], complaint[50:]) > 0.75
