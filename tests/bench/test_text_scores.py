"""Scores for each text, what they show, and the table with a row for each text."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.calibration import calibration_curve
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

import polarity
from polarity.stats import scores


@given(st.integers(0, 10**6), st.integers(2, 4))
def test_auc_and_calibration_error_match_scikit_learn(seed, classes):
    random = np.random.default_rng(seed)
    truth = np.append(np.arange(classes), random.integers(classes, size=60))
    # Few distinct values, so that there are ties.
    weights = random.integers(1, 8, (len(truth), classes)) ** 2
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    expected = np.mean([roc_auc_score(truth == c, probabilities[:, c]) for c in range(classes)])
    assert scores.auc(truth, probabilities) == pytest.approx(expected)

    confidence, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    observed, claimed = calibration_curve(right, confidence, n_bins=10, strategy="uniform")
    sizes = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], confidence))
    expected = np.average(abs(observed - claimed), weights=sizes[sizes > 0])
    assert scores.calibration_error(truth, probabilities) == pytest.approx(expected)


@pytest.mark.parametrize("classes", [["negative", "positive"], ["very bad", "bad", "good"]])
def test_each_texts_scores_are_the_models_own(rt_sample, classes):
    """The second set of classes is not in the alphabetical order that estimators use."""
    liked = rt_sample.labels == "positive"
    is_long = np.array([len(text) > 110 for text in rt_sample.texts])
    labels = np.array(classes)[np.where(liked, -1, is_long * (len(classes) - 2))]
    parts = ["train"] * 900 + ["test"] * 300
    data = polarity.Dataset("sample", rt_sample.texts, labels, parts=parts)
    pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression())
    models = {"nb": polarity.create("nb", balance="weight"), "pipeline": pipeline}

    for row in polarity.compare(models, data, metric="accuracy").results:
        model = models[row["method"]].fit(data.texts[:900], labels[:900])
        probabilities = model.predict_proba(data.texts[900:])
        ours = [model.classes_.tolist().index(label) for label in data.classes]
        assert np.array(row["probabilities"]) == pytest.approx(probabilities[:, ours], abs=1e-6)
        ranked_by = probabilities[:, 1] if len(classes) == 2 else probabilities
        expected = roc_auc_score(labels[900:], ranked_by, multi_class="ovr")
        assert row["auc"] == pytest.approx(expected, abs=1e-4)


def test_margins_give_an_auc_but_no_calibration_error(rt_sample):
    data = replace(rt_sample, parts=["train"] * 900 + ["test"] * 300)
    report = polarity.compare(["svm:C=0.5|1", "afinn"], data, tune=True)
    tuned, lexicon = sorted(report.results, key=lambda row: row["family"], reverse=True)
    model = polarity.create("svm", C=float(tuned["chosen"][0][2:]))
    margins = model.fit(data.texts[:900], data.labels[:900]).decision_function(data.texts[900:])
    assert tuned["scores"] == pytest.approx(margins, abs=1e-5)
    assert lexicon["auc"] == pytest.approx(roc_auc_score(data.labels[900:], lexicon["scores"]))
    assert "calibration_error" not in tuned and "probabilities" not in lexicon
    assert f"afinn {100 * lexicon['auc']:.1f}" in report.table()
    json.dumps(report.data, allow_nan=False)


def test_a_row_for_each_text_with_the_files_own_columns(reviews_csv):
    report = polarity.compare(["nb", "afinn"], reviews_csv, slices=True)
    source, frame = pd.read_csv(reviews_csv), report.to_dataframe("texts")
    assert frame.text.tolist() == source.text.tolist()
    assert frame.stars.astype(int).tolist() == source.stars.tolist()
    for row in report.results:
        assert (frame[row["method"]] == frame.label).mean() == row["accuracy"]
        mixed = frame[frame["slice mixed words"]]
        expected = next(part for part in row["slices"] if part["name"] == "mixed words")
        assert (mixed[row["method"]] == mixed.label).mean() == expected["score"]
    assert ((frame["nb probability positive"] > 0.5) == (frame["nb score"] > 0)).all()

    report.save("r.json")
    assert source.text[0] not in report.to_json()
    loaded = polarity.Report.load("r.json")
    assert "text" not in loaded.to_dataframe("texts")
    assert loaded.to_dataframe("texts", reviews_csv).equals(frame)
    with pytest.raises(polarity.PolarityError, match="other data"):
        loaded.to_dataframe("texts", source[1:])


def test_the_rows_of_a_test_file_keep_its_columns(reviews_csv):
    source = pd.read_csv(reviews_csv)
    test = source[200:].assign(shop=[f"shop {row % 2}" for row in range(100)])
    test.loc[200, "label"] = "neutral"
    report = polarity.compare("nb", source[:200], test={"later": test}, by="shop")
    frame = report.to_dataframe("texts")
    assert frame[["text", "shop"]].to_numpy().tolist() == test[["text", "shop"]][1:].values.tolist()
    assert set(frame.test) == {"later"}
    assert report.to_dataframe("slices").texts.tolist() == [50, 49]


def test_the_files_own_columns_come_back_typed_and_once(reviews, save, tmp_path):
    lines = ["text,label,weight,year,zip"]
    for row, (text, label) in enumerate(zip(reviews.texts, reviews.labels, strict=True)):
        lines.append(f'"{text} ",{label},{"3.0" if row else ""},2011,0{row}')
    path = save("\n".join(lines), "own.csv")
    report = polarity.compare("majority", path, export_splits=tmp_path / "s.csv")
    texts = report.to_dataframe("texts")
    assert (texts.weight.sum(), texts.year.dtype.kind, texts.zip[7]) == (897, "i", "07")
    assert "original_text" not in [*texts, *(tmp_path / "s.csv").read_text().split(",")]
