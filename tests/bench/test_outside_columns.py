"""Which column of a predictions file is read, and predictions for several seeds and corpora."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import polarity
from polarity.bench.outside.classes import meanings

OTHER = {"negative": "positive", "positive": "negative"}


def flipped(labels, every):
    return [OTHER[label] if at % every == 0 else label for at, label in enumerate(labels)]


@pytest.fixture
def data(reviews):
    """Its own columns hold the true labels twice more, once under a name for scores."""
    liked = reviews.labels == "positive"
    own = {"Sentiment": reviews.labels, "score": np.where(liked, 5, 1), "fold": np.arange(300)}
    return replace(reviews, columns=own)


@pytest.fixture
def exported(data, tmp_path):
    polarity.compare("majority", data, export_splits=tmp_path / "splits.csv")
    return pd.read_csv(tmp_path / "splits.csv")


@pytest.fixture
def score(data, tmp_path):
    def scored(table, name="mine", **options):
        table.to_csv(tmp_path / "p.csv", index=False)
        given = {name: tmp_path / "p.csv"}
        report = polarity.compare("majority", data, predictions=given, **options)
        return next(row for row in report.results if row["method"] == name)

    return scored


def test_exported_splits_keep_the_files_own_columns(exported, data):
    assert list(exported) == [
        "text",
        "label",
        "test",
        "fold",
        "Sentiment",
        "score",
        "original_fold",
    ]
    assert exported.original_fold.tolist() == list(range(300))


@pytest.mark.parametrize(
    ("column", "name"),
    [("electra", "electra"), ("Electra", "electra"), ("electra", "mine"), ("y_pred", "mine")],
)
def test_the_added_column_is_read_and_named(exported, score, column, name):
    answers = flipped(exported.label, 5)
    row = score(exported.assign(**{column: answers}).sample(frac=1, random_state=0), name)
    assert row["predictions"] == answers
    assert repr(column) in row["read_from"]
    assert "auc" not in row


@pytest.mark.parametrize("name", ["mine", "label", "sentiment"])
def test_the_true_labels_are_never_scored(exported, score, name):
    coded = exported.assign(target=(exported.label == "positive").astype(int))
    for table in (exported, coded, exported[["label"]], exported[["text", "label"]][::-1]):
        with pytest.raises(polarity.PolarityError, match="holds the true labels"):
            score(table, name)


def test_doubt_between_columns_is_an_error(exported, score):
    table = exported.assign(big=flipped(exported.label, 9), small=flipped(exported.label, 4))
    with pytest.raises(polarity.PolarityError, match="could be 'big' or 'small'"):
        score(table)
    assert score(table, "small")["accuracy"] == 0.75
    assert score(table.add_suffix("_pred").assign(text=table.text), "small")["accuracy"] == 0.75
    with pytest.raises(polarity.PolarityError, match="has the label 'unsure'"):
        score(exported.assign(big=["unsure", *table.big[1:]]))
    with pytest.raises(polarity.PolarityError, match="another order"):
        score(table[["label", "small"]].sample(frac=1, random_state=0), "small")


def test_an_index_a_flag_and_a_header_are_not_predictions(exported, score):
    table = exported.assign(electra=flipped(exported.label, 4))
    for given in (table.reset_index(names=""), table.assign(sure=True), table[["electra"]]):
        assert score(given)["accuracy"] == 0.75
    with pytest.raises(polarity.PolarityError, match="holds the true labels"):
        score(exported[["label"]].rename(columns={"label": "gold"}))


def test_the_output_of_predict_is_read_with_its_probabilities(reviews_csv, run):
    assert run("predict", "general", reviews_csv, "--classes", 2, "-o", "p.csv")[0] == 0
    row = polarity.compare("majority", reviews_csv, predictions={"ready": "p.csv"}).results[0]
    assert row["method"] == "ready" and 0.8 < row["accuracy"] < row["auc"] < 1
    assert "calibration_error" in row


def test_predictions_written_over_the_labels_are_read(exported, score):
    assert score(exported.assign(label=flipped(exported.label, 4)))["accuracy"] == 0.75


def test_predictions_for_the_training_rows_are_ignored(reviews, tmp_path):
    data = replace(reviews, parts=["train"] * 200 + ["test"] * 100)
    polarity.compare("majority", data, export_splits=tmp_path / "s.jsonl")
    table = pd.read_json(tmp_path / "s.jsonl", lines=True)
    given = {"mine": table.assign(mine=flipped(table.label, 4))}
    assert polarity.compare("majority", data, predictions=given).results[0]["accuracy"] == 0.75


def test_scores_in_the_forms_that_models_write(exported, score):
    liked = (exported.label == "positive").to_numpy()
    margin = np.random.default_rng(0).normal(liked - 0.5)
    chance = 1 / (1 + np.exp(-margin))
    table = exported.drop(columns="score").assign(mine=(margin > 0).astype(int))
    calibrated = [
        {"probability": chance},
        {"confidence": np.maximum(chance, 1 - chance)},
        {" p_neg ": 1 - chance},
        {"prob_0": 1 - chance, "prob_1": chance},
        {"positive": chance, "negative": 1 - chance},
        {"mine_score": chance, "probability": 1 - chance},
    ]
    for columns in [*calibrated, {"logit": margin}, {"logit_0": -margin, "logit_1": margin}]:
        row = score(table.assign(**columns))
        assert row["auc"] == pytest.approx(roc_auc_score(liked, margin)), list(columns)
        if "logit" not in next(iter(columns)):
            assert np.array(row["probabilities"])[:, 1] == pytest.approx(chance, abs=1e-6)
        else:
            assert "calibration_error" not in row
    backwards = score(table.assign(probability=1 - chance))
    assert "auc" not in backwards and "runs against the labels" in backwards["read_from"]


def test_a_model_trained_on_each_seeds_folds_equals_our_own_row(reviews_csv, run):
    options = ["bench", reviews_csv, "--methods", "nb", "--folds", 2, "--seed", 3, "--seeds", 2]
    assert run(*options, "--export-splits", "s.csv")[0] == 0
    table = pd.read_csv("s.csv")
    assert table.fold.equals(table.fold_seed_3) and not table.fold.equals(table.fold_seed_4)
    for seed in (3, 4):
        for _, held in table.groupby(f"fold_seed_{seed}"):
            rest = table.drop(held.index)
            model = polarity.create("nb").fit(rest.text, rest.label)
            table.loc[held.index, f"wide_seed_{seed}"] = model.predict(held.text)
        table[f"wide_seed_{seed}"].to_csv(f"{seed}.txt", index=False, header=False)
    table.to_csv("wide.csv", index=False)
    long = [pd.DataFrame({"seed": s, "prediction": table[f"wide_seed_{s}"]}) for s in (4, 3)]
    pd.concat(long).to_csv("long.csv", index=False)

    given = ["wide=wide.csv", "long=long.csv", "files=3.txt", "files=4.txt"]
    code, out, notes = run(*options, "--json", "r.json", "--predictions", *given)
    assert code == 0, notes
    assert "wide: read the column 'wide_seed_3' of wide.csv" in out
    assert "long: read the column 'prediction' of long.csv" in notes
    ours, *theirs = polarity.Report.load("r.json").results
    assert len(theirs) == 3
    for key in ("predictions", "further_predictions", "deviation", "interval"):
        assert [row[key] for row in theirs] == [ours[key]] * 3
    code, _, notes = run(*options[:-2], "--predictions", "wide=wide.csv")
    assert code == 2 and "2 sets of predictions" in notes


def test_predictions_for_several_corpora(reviews, tmp_path):
    coded = polarity.Dataset("b", reviews.texts[100:], (reviews.labels[100:] == "positive") * 1)
    corpora = {"first": reviews.take(slice(100)), "second": coded}
    polarity.compare("majority", corpora, export_splits=tmp_path / "s.csv")
    table = pd.read_csv(tmp_path / "s.csv")
    assert table.dataset.tolist() == ["first"] * 100 + ["second"] * 200

    first, second = flipped(reviews.labels[:100], 4), flipped(reviews.labels[100:], 10)
    predictions = {
        "table": table.assign(prediction=first + second)[::-1],
        "in order": [first, second],
        "by name": {"second": second, "first": first},
        "partly": {"second": second},
    }
    suite = polarity.compare("majority", corpora, predictions=predictions)
    scores = suite.to_dataframe().pivot(index="method", columns="train", values="accuracy")
    assert scores.loc[["table", "in order", "by name"]].to_numpy().tolist() == [[0.75, 0.9]] * 3
    assert scores.loc["partly"].isna().tolist() == [True, False]
    for wrong, cause in [(first, "column called dataset"), ({"frist": first}, "mean 'first'")]:
        with pytest.raises(polarity.PolarityError, match=cause):
            polarity.compare("majority", corpora, predictions={"mine": wrong})


def test_exporting_never_replaces_an_input(reviews_csv):
    before = reviews_csv.read_bytes()
    with pytest.raises(polarity.PolarityError, match="is an input"):
        polarity.compare("majority", reviews_csv, export_splits=reviews_csv)
    assert reviews_csv.read_bytes() == before


@pytest.fixture
def chance(exported):
    """A model's probability of positive."""
    margin = np.random.default_rng(0).normal((exported.label == "positive") - 0.5)
    return 1 / (1 + np.exp(-margin))


@pytest.mark.parametrize("column", ["y", "true", "positive", "probability", "n"])
def test_the_true_labels_are_never_scores(exported, score, column):
    truth = exported.label == ("negative" if column == "n" else "positive")
    table = exported.assign(mine=flipped(exported.label, 4), **{column: truth.astype(int)})
    row = score(table)
    assert row["accuracy"] == 0.75 and "auc" not in row
    with pytest.raises(polarity.PolarityError, match="holds the true labels"):
        score(exported.assign(gold=[None, *exported.label[1:]]))


@pytest.mark.parametrize("flag", ["correct", "agrees"])
def test_a_mark_of_right_and_wrong_is_not_the_predictions(exported, score, chance, flag):
    right = (chance > 0.5) == (exported.label == "positive")
    for marks in (right, ~right):
        table = exported.assign(**{flag: marks.astype(int)})
        with pytest.raises(polarity.PolarityError, match=f"'{flag}' only says which"):
            score(table.assign(bert=chance))
        assert score(table.assign(probability=chance))["accuracy"] == right.mean()
    with pytest.raises(polarity.PolarityError, match="'is_correct' only says which"):
        score(exported.assign(is_correct=right.astype(int)))
    labelled = exported.assign(bert=(chance > 0.5).astype(int), bert_raw=chance)
    assert score(labelled)["accuracy"] == right.mean()


def test_shuffled_ids_are_refused(reviews):
    keys = np.array([f"r{row}" for row in range(300)])
    numbers = np.random.default_rng(1).permutation(300)
    data = replace(reviews, columns={"key": keys, "number": numbers})
    table = pd.DataFrame({"id": range(300), "key": keys, "number": numbers})
    table["pred"] = flipped(reviews.labels, 4)
    shuffled = table.sample(frac=1, random_state=0)

    def accuracy(given):
        report = polarity.compare("majority", data, predictions={"mine": given})
        return report.results[0]["accuracy"]

    refused = [shuffled[[by, "pred"]].reset_index(drop=True) for by in ("id", "key", "number")]
    for given in (*refused, shuffled.pred, shuffled[["pred"]]):
        with pytest.raises(polarity.PolarityError, match="another order"):
            accuracy(given)
    with_texts = table.assign(text=reviews.texts).sample(frac=1, random_state=0)
    for given in (table, table[["number", "pred"]], table.pred, with_texts):
        assert accuracy(given) == 0.75


def test_probabilities_alone_give_the_likeliest_class(exported, score, chance, data):
    expected = np.where(chance > 0.5, "positive", "negative").tolist()
    for columns in ({"probability": chance}, {"prob_0": 1 - chance, "prob_1": chance}):
        row = score(exported.assign(**columns))
        assert row["predictions"] == expected and "likeliest class" in row["read_from"]
    with pytest.raises(polarity.PolarityError, match="does not say which class"):
        score(exported.assign(confidence=np.maximum(chance, 1 - chance)))
    with pytest.raises(polarity.PolarityError, match="an array of scores"):
        polarity.compare("majority", data, predictions={"mine": np.c_[1 - chance, chance]})


def test_blank_cells_are_declined_texts(exported, score, chance):
    answers = [None] * 30 + flipped(exported.label, 4)[30:]
    row = score(exported.assign(bert=answers, probability=chance))
    assert (row["predictions"], row["declined"]) == (answers, 30)


def test_the_default_labels_of_a_transformer(exported, score):
    codes = [f"LABEL_{int(label == 'positive')}" for label in flipped(exported.label, 4)]
    assert score(exported.assign(pred=codes))["accuracy"] == 0.75
    assert meanings(["LABEL_1"], [0, 1]) == {"LABEL_1": 1}
    assert meanings(["LABEL_1", "LABEL_2"], [1, 2, 3]) is None


def test_a_series_that_pandas_saved_keeps_its_first_rows(reviews, tmp_path):
    answers = pd.Series(np.resize([1, 0, 0], len(reviews)))
    answers.to_csv(tmp_path / "mine.csv")
    from_file, given = (
        polarity.compare("majority", reviews, folds=2, predictions={"mine": source})
        for source in (tmp_path / "mine.csv", answers)
    )
    assert (
        from_file.to_dataframe()["accuracy"].tolist() == given.to_dataframe()["accuracy"].tolist()
    )
