import pandas as pd
import pytest
from sklearn.metrics import recall_score

import polarity


@pytest.fixture
def answers(reviews):
    """Wrong on every seventh row."""
    other = {"negative": "positive", "positive": "negative"}
    return [
        other[label] if row % 7 == 0 else label for row, label in enumerate(reviews.labels.tolist())
    ]


def row_of(reviews, given, **options):
    report = polarity.compare("majority", reviews, predictions={"mine": given}, **options)
    return next(row for row in report.results if row["method"] == "mine")


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [
        ("p.txt", "", "{label}\n"),
        ("p.txt", "\ufeff", "{upper}\r\n"),
        ("p.txt", "", "{code}\n"),
        ("p.txt", "", "__label__{label}\n"),
        ("p.csv", "Prediction\n", "{short}\n\n"),
        ("p.csv", "id;label;predicted_label\n", "{row};positive;{label}\n"),
        ("p.tsv", "index\tprediction\n", "{row}\t{code}.0\n"),
        ("p.jsonl", "", '{{"label": "{label}", "score": 0.5}}\n'),
    ],
)
def test_files_as_models_write_them(reviews, answers, save, name, header, line):
    lines = [
        line.format(row=row, label=a, upper=a.upper(), short=a[:3], code=int(a == "positive"))
        for row, a in enumerate(answers)
    ]
    assert row_of(reviews, save(header + "".join(lines), name))["predictions"] == answers


def test_the_row_has_every_statistic(reviews, answers):
    row = row_of(reviews, answers, metric="macro_recall", against="majority")
    assert row["balanced_accuracy"] == pytest.approx(
        recall_score(reviews.labels, answers, average="macro")
    )
    assert row["interval"][0] < row["balanced_accuracy"] < row["interval"][1]
    assert 0 < row["difference_interval"][0] < row["difference"] < row["difference_interval"][1]
    assert row["tied_with_best"] and row["difference_p_value"] < 0.001


def test_bad_predictions_name_the_cause(reviews, answers):
    for given, cause in [
        (answers[1:], "299 labels, and 300 texts"),
        (["maybe", *answers[1:]], "has the label 'maybe'"),
        (["neutral", *answers[1:]], "has the label 'neutral'"),
        ([1] * 300, "has the label '1'"),
    ]:
        with pytest.raises(polarity.PolarityError, match=cause):
            row_of(reviews, given)


def test_a_model_trained_on_the_exported_folds_equals_our_own_row(reviews_csv, run):
    assert run("bench", reviews_csv, "--methods", "majority", "--export-splits", "s.csv")[0] == 0
    table = pd.read_csv("s.csv")
    for _, held in table.groupby("fold"):
        rest = table.drop(held.index)
        model = polarity.create("nb").fit(rest.text, rest.label)
        table.loc[held.index, "prediction"] = model.predict(held.text)
    table.to_csv("p.csv", index=False)
    arguments = [
        "--predictions",
        "mine=p.csv",
        "--against",
        "nb",
        "--json",
        "r.json",
        "--html",
        "r.html",
    ]
    code, out, notes = run("bench", reviews_csv, "--methods", "nb", *arguments)
    ours, theirs = polarity.Report.load("r.json").results
    assert (code, "paired 95% CI" in out) == (0, True), notes
    assert ours["predictions"] == theirs["predictions"]
    assert (theirs["difference"], theirs["difference_interval"]) == (0, [0, 0])


def test_robertas_published_figure(mirror):
    given = {"roberta": mirror / "tweeteval" / "roberta_predictions.txt"}
    best = polarity.compare("majority", "semeval-2017", predictions=given).ranked()[0]
    assert (best["method"], round(100 * best["balanced_accuracy"], 2)) == ("roberta", 72.86)


def test_a_table_with_the_texts_may_be_in_any_order(reviews, answers, tmp_path):
    table, path = pd.DataFrame({"Text": reviews.texts, "pred": answers}), tmp_path / "p.csv"
    expected, shuffled = (
        row_of(reviews, answers)["predictions"],
        table.sample(frac=1, random_state=0),
    )
    rewritten = table.assign(Text=table.Text.str.replace("was", "be"))
    for given in (shuffled.assign(Text=shuffled.Text.str.lower()), rewritten):
        given.to_csv(path, index=False)
        assert row_of(reviews, path)["predictions"] == expected
    shuffled.iloc[0, 0] = "A text of another corpus"
    shuffled.to_csv(path, index=False)
    with pytest.raises(polarity.PolarityError, match="another order"):
        row_of(reviews, path)
