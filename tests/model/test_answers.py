"""What `predict` gives, and what a saved model does not give away."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import polarity
from polarity.testing import sample

SECRET = "zebra yankee xray whiskey victor uniform tango sierra"


@pytest.mark.parametrize("classes", [("neg", "pos", "neutral"), ("rotten", "fresh"), (1, 5, 3)])
@pytest.mark.parametrize("name", [name for name in polarity.available() if name != "majority"])
def test_a_higher_score_is_more_positive(offline, name, classes):
    texts, labels = sample(classes)
    answers = polarity.predict(offline(name).fit(texts, labels), texts)
    means = answers.groupby(np.array(labels))["score"].mean()
    assert means.sort_values().index.tolist() == [classes[0], *classes[2:], classes[1]]


def test_a_missing_text_gets_a_missing_label_under_its_own_index():
    texts = pd.Series(["lovely", None, " ", np.nan, "awful"], index=[7, 3, 3, 9, 1])
    answers = polarity.predict("general", texts)
    assert answers.index.equals(texts.index)
    assert answers["label"].fillna("").tolist() == ["positive", "", "", "", "negative"]
    chances = answers.filter(like="probability_").dropna()
    assert list(chances) == [f"probability_{c}" for c in ("negative", "neutral", "positive")]
    expected = polarity.load_model("general").predict_proba(["lovely", "awful"])
    assert chances.to_numpy() == pytest.approx(expected, abs=1e-6)
    with pytest.raises(polarity.PolarityError, match="not fitted"):
        polarity.predict(polarity.create("nb"), texts)


def test_predict_ends_with_totals(run, save):
    notes = run("predict", "afinn", save("id,text\n1,lovely\n2,\n3,awful\n4,superb\n"))[2]
    assert notes.endswith(
        "left 1 row blank, with no text\n4 rows: negative 1, positive 2, blank 1\n"
    )


@pytest.mark.parametrize("name", polarity.available())
def test_a_saved_model_does_not_spell_out_a_training_text(offline, name, tmp_path):
    texts, labels = sample()
    offline(name).fit([SECRET, SECRET, *texts], [labels[0], labels[0], *labels]).save(
        tmp_path / "m"
    )
    listed = json.dumps(json.loads(zipfile.ZipFile(tmp_path / "m").read("model.json")))
    assert "zebra yankee" not in listed.replace('", "', " ")


def test_the_order_of_the_training_rows_leaves_no_trace(reviews, tmp_path):
    for name, data in (("a", reviews), ("b", reviews.take(slice(None, None, -1)))):
        polarity.create("nb", ngrams=3).fit(data.texts, data.labels).save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_excerpts_are_kept_on_request(reviews):
    for excerpts, shown in ((False, "row 0"), (True, reviews.texts[0][:30])):
        model = polarity.create("tfidf-knn", excerpts=excerpts).fit(reviews.texts, reviews.labels)
        assert shown in str(model.explain(reviews.texts[0]))
