"""One loader chooses the columns, by their names and their cells together."""

import json
import random

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polarity
from polarity import PolarityError, load_dataset
from polarity.analysis.rows import read_rows

THINGS = ["soup", "bread", "table", "waiter", "terrace", "menu", "wine", "cake", "music", "tea"]
GOOD = [f"The {thing} was {word} on our visit" for thing in THINGS for word in ("superb", "lovely")]
BAD = [f"The {thing} was {word} on our visit" for thing in THINGS for word in ("awful", "terrible")]
TEXTS = GOOD * 2 + BAD * 2
TEXTS = [f"{text} number {row}" for row, text in enumerate(TEXTS)]
QUESTION = [f"I would move table {row} nearer to the door" for row in range(80)]
NAMES = [f"Guest {row}" for row in range(80)]


def sides(good, bad):
    return [good] * 40 + [bad] * 40


def unrelated(*values):
    return [values[row % len(values)] for row in range(80)]


def frame(**columns):
    return pd.DataFrame({"text": TEXTS} | columns)


def first_note(table, **options):
    """What was read, on which the commands that need labels and those that do not must agree."""
    note = read_rows(table, **options).notes[0]
    if "labels from" in note:
        assert load_dataset(table, **options).notes[0] == note
    else:
        with pytest.raises(PolarityError, match="--label-column"):
            load_dataset(table, **options)
    return note.partition(": ")[2]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Recommendation", sides("Recommended", "Not Recommended")),
        ("is_positive", sides(True, False)),
        ("voted_up", sides("yes", "no")),
        ("Q7", sides(5, 1)),
        ("How was it?", sides("Very satisfied", "Dissatisfied")),
        ("punteggio", sides("4 su 5 stelle", "2 su 5 stelle")),
        ("score", sides(9, 2)),
        ("review.rating.value", sides(5, 2)),
    ],
)
def test_every_command_finds_the_same_labels(name, cells):
    table = frame(**{name: cells, "verified": unrelated(True, False), "wave": unrelated(1, 2, 3)})
    assert first_note(table) == f"text from 'text', labels from {name!r}"
    labels = read_rows(table).by_sign().labels.tolist()
    assert labels == sides("positive", "negative")


def test_stars_need_no_header(save):
    path = save(frame(stars=sides(4, 1), wave=unrelated(1, 2)).to_csv(header=False, index=False))
    assert first_note(path) == "text from 'column 1', labels from 'column 2'"


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("verified", sides(True, False)),
        ("labels.check.isVerified", unrelated(True, False)),
        ("score", unrelated(1, 1, 0, 33, -4, 512)),
        ("score", unrelated(1, 2, 1, 4, 5)),
        ("score", unrelated(0, 1, 3, 8, 60)),
        ("rating_count", sides(5, 1)),
        ("wave", unrelated(1, 2)),
        ("label_checked", unrelated("yes", "no")),
        ("predicted_sentiment", sides("positive", "negative")),
        ("label", [""] * 80),
    ],
)
def test_a_column_that_only_looks_like_labels_is_named_and_not_used(name, cells):
    table = frame(**{name: cells})
    assert first_note(table) == "text from 'text'"
    assert read_rows(table).notes[1].startswith(f"did not use {name!r} as labels")


@pytest.mark.parametrize("cells", [unrelated("Late Flight", "Lost Bag"), unrelated(0, 1, 2, 3, 4)])
def test_classes_that_are_no_sentiment_are_learnt_but_not_summed_up(cells):
    table = frame(label=cells)
    assert load_dataset(table).classes == sorted(set(cells))
    assert not read_rows(table).labelled.any()
    assert "did not use 'label'" in read_rows(table).notes[1]
    assert read_rows(table, label_column="label").labelled.all()


def test_a_nested_field_goes_by_its_last_name():
    flags = [{"kind": {"isInvited": flag}} for flag in unrelated(True, False)]
    assert first_note(frame(labels=flags, stars=sides(5, 1))).endswith("labels from 'stars'")


def test_yes_under_a_negative_name_is_negative():
    assert load_dataset(frame(is_negative=sides(0, 1))).labels[0] == "positive"
    assert load_dataset(frame(neg_pos=sides(1, 0))).labels[0] == 1


@pytest.mark.parametrize(
    "columns",
    [
        {"label": sides("pos", "neg"), "sentiment": unrelated("pos", "neg")},
        {"food_rating": sides(5, 1), "room_rating": sides(4, 2)},
        {"rating": sides(5, 1), "label": unrelated("joy", "fear")},
    ],
)
@pytest.mark.parametrize(
    "read", [load_dataset, polarity.summarise, polarity.sample, polarity.audit]
)
def test_where_two_columns_fit_every_command_stops_and_names_both(columns, read):
    with pytest.raises(PolarityError, match=".*".join(map(repr, columns))):
        read(frame(**columns))


def test_the_overall_rating_wins_and_the_rest_are_named():
    table = frame(food_rating=sides(4, 2), overall_rating=sides(5, 1), recommended=sides(1, 0))
    assert first_note(table).endswith("labels from 'overall_rating'")
    assert "'food_rating', 'recommended'" in load_dataset(table).notes[1]


def test_a_rating_is_the_label_of_no_single_question():
    survey = pd.DataFrame({"Food": TEXTS, "Seating": QUESTION, "Rating": sides(5, 1)})
    assert first_note(survey, text_column="Food") == "text from 'Food'"
    assert "'Rating'" in first_note(survey, text_column="Food", label_column="Rating")
    assert "'Rating'" in first_note(survey, text_column=["Food", "Seating"])
    replied = survey.rename(columns={"Seating": "Owner reply"})
    assert first_note(replied) == "text from 'Food', labels from 'Rating'"


@pytest.mark.parametrize("model", ["general", "afinn", "vader"])
@pytest.mark.parametrize("own", [{}, {"score": sides(5, 1)}, {"Label": sides("pos", "neg")}])
def test_what_predict_wrote_is_not_taken_for_labels(save, run, tmp_path, model, own):
    source, output = save(frame(**own).to_csv(index=False)), tmp_path / "out.csv"
    run("predict", model, source, "-o", output)
    assert first_note(output) == first_note(source)


@pytest.mark.parametrize(
    ("columns", "read"),
    [
        ({"Comments": unrelated("Food", "", "Price"), "Why?": TEXTS}, "'Why?'"),
        (
            {"a": ["料理がとても美味しかったです" + n[6:] for n in NAMES], "b": NAMES, "id": 7},
            "'a'",
        ),
        ({"review": TEXTS, "product_description": [" ".join(GOOD)] * 80}, "'review'"),
        ({"text": range(80), "words": TEXTS}, "'words'"),
        ({"headline": TEXTS, "source": unrelated("The Daily Post", "Town News")}, "'headline'"),
        ({"subject": NAMES, "description": TEXTS}, "'subject' and 'description', joined"),
        ({"liked": TEXTS, "disliked": [None] * 79 + ["Cold"]}, "'liked' and 'disliked', joined"),
        ({"Negative_Review": QUESTION, "Positive_Review": TEXTS}, "'Positive_Review', joined"),
        ({"review": TEXTS, "positive_words": TEXTS, "negative_words": TEXTS}, "from 'review'"),
    ],
)
def test_the_text_is_the_prose(save, run, columns, read):
    path = save(pd.DataFrame(columns).to_csv(index=False))
    assert first_note(path).endswith(read)
    assert run("predict", "afinn", path)[2].splitlines()[0].endswith(read)


def test_short_answers_beside_prose_are_not_guessed_between():
    table = pd.DataFrame({"comment": [name[-2:] + "x" for name in NAMES], "why": TEXTS})
    with pytest.raises(PolarityError, match=r"'comment'.*'why'"):
        read_rows(table)


@pytest.mark.parametrize(
    ("own", "other"),
    [
        ("review_date", "scraped_at"),
        ("created_at", "user.created_at"),
        ("at", "repliedAt"),
        ("posted", "updated"),
        ("user_review_date", "date_of_stay"),
    ],
)
def test_the_date_is_that_of_the_text(own, other):
    table = frame(**{other: "2020-01-01", own: "2024-03-05"})
    assert str(read_rows(table).dates[0]) == "2024-03-05"


def test_the_day_of_an_export_dates_no_text():
    assert read_rows(frame(scraped_at="2020-01-01")).dates is None


def test_the_order_of_the_columns_changes_nothing():
    table = frame(stars=sides(5, 1), helpful=unrelated(0, 1, 2), name=NAMES, day="2024-01-02")
    notes = set()
    for seed in range(10):
        shuffled = random.Random(seed).sample(list(table), len(table.columns))
        notes.add(first_note(table[shuffled]))
    assert notes == {"text from 'text', labels from 'stars', dates from 'day'"}


@given(
    st.lists(
        st.sampled_from(["Pos", "+", "positive", "POSITIVE ", "good"]), min_size=40, max_size=40
    ),
    st.lists(st.sampled_from(["neg", "Negative", "bad", "NEG."]), min_size=38, max_size=38),
)
def test_spellings_of_a_class_merge_and_strays_are_named(good, bad):
    data = load_dataset(frame(label=[*good, *bad, "unsure", "#SPILL!"]))
    assert [list(data.labels).count(label) for label in data.classes] == [38, 40]
    assert "left out the stray labels 'unsure' (1)" in data.left_out


def test_a_slip_is_read_and_a_common_class_is_no_stray():
    assert len(load_dataset(frame(label=[*sides("positive", "negative")[1:], "negitive"]))) == 80
    classes = load_dataset(frame(label=unrelated("positive", "negative", "Spam"))).classes
    assert classes == ["Spam", "negative", "positive"]
    assert len(load_dataset(frame(label=unrelated("mixed", "neutral", "pos"))).classes) == 3


def test_a_few_rows_with_several_labels_are_no_strays():
    with pytest.raises(PolarityError, match="several labels"):
        load_dataset(frame(labels=[*unrelated(0, 1, 2)[1:], "0 2"]))


def test_a_spreadsheets_error_is_no_text():
    table = frame(label=sides("pos", "neg"))
    table.loc[:2, "text"] = ["#DIV/0!", "#WERT!", "#WINNING!"]
    assert load_dataset(table).texts[0] == "#WINNING!"


def test_the_splits_of_a_folder_may_have_their_own_codes(save, tmp_path):
    save(frame(label=sides(1, 0)).to_csv(index=False), "train.csv")
    save(frame(label=sides(2, 1)).to_csv(index=False), "test.csv")
    data = load_dataset(tmp_path)
    assert data.labels.tolist() == sides(1, 0) * 2
    assert "in the test rows, read 1 as 0, 2 as 1" in data.notes

    save(frame(label=[1, *sides(2, 0)[1:]]).to_csv(index=False), "train.csv")
    save(frame(label=sides(1, 0)).to_csv(index=False), "test.csv")
    with pytest.raises(PolarityError, match="write them as words"):
        load_dataset(tmp_path)


def test_a_test_set_may_spell_a_class_in_another_case():
    train, test = frame(label=sides("Late Flight", "Lost Bag")), frame(label="late flight")
    test["text"] += " again and again, so unlike the rest"
    report = polarity.compare("majority", train, test=test, jobs=1)
    assert set(report.data["tests"]["test"]["labels"]) == {"Late Flight"}


def test_tables_and_texts_in_memory():
    table = frame(stars=sides(5, 1)).set_axis(range(100, 180))
    polars_table = pl.DataFrame({"text": TEXTS, "stars": sides(5, 1)})
    assert load_dataset(polars_table).digest == load_dataset(table).digest
    for texts in (table.text.rename("label"), TEXTS, polars_table["text"]):
        assert read_rows(texts).texts == TEXTS

    answers = polarity.predict("afinn", table)
    assert answers.index.equals(table.index)
    assert answers.label.tolist() == sides("positive", "negative")
    for texts in (polars_table, polars_table["text"]):
        assert polarity.predict("afinn", texts).label.tolist() == answers.label.tolist()


def test_every_view_of_a_summary_starts_with_what_was_read(tmp_path):
    summary = polarity.summarise(frame(score=unrelated(0, 33, -4, 512)))
    summary.save_workbook(tmp_path / "a.xlsx")
    workbook = " ".join(pd.read_excel(tmp_path / "a.xlsx", engine="calamine").finding)
    page = summary.to_html().partition("<h1>")[2].replace("&#39;", "'")
    for view in (str(summary), page, workbook, json.dumps(summary.data)):
        top = " ".join(view.split())[:400].lower()
        assert "text from 'text'" in top and "did not use 'score'" in top


def test_a_garbled_emoji_at_the_end_of_a_text_stays_whole():
    garbled = "so 😠".encode().decode("cp1252")
    assert polarity.summarise([garbled]).data["overall"]["shares"]["negative"] == 1


@pytest.mark.parametrize(
    ("columns", "read"),
    [
        ({"Ticket Description": TEXTS, "Resolution": QUESTION}, "text from 'Ticket Description'"),
        (
            {"stars": sides("5.0 out of 5 stars", "1.0 out of 5 stars"), "description": TEXTS},
            "text from 'description', labels from 'stars'",
        ),
        (
            {"text": TEXTS, "rating": unrelated(4.1, 3.9), "review_rating": sides(5, 1)},
            "text from 'text', labels from 'review_rating'",
        ),
        ({"text": TEXTS, "rating": unrelated(4.1, 3.9)}, "text from 'text'"),
        ({"text": TEXTS, "starRating": sides("FIVE", "ONE")}, "labels from 'starRating'"),
        ({"text": TEXTS, "Note": sides("10 out of 10", "2 out of 10")}, "labels from 'Note'"),
        ({"text": TEXTS, "CSAT": [*["Offered"] * 30, *sides("Good", "Bad")[30:]]}, "from 'CSAT'"),
        ({"Bewertung": TEXTS, "Datum": unrelated("5. Oktober 2024", "1. März 2023")}, "'Datum'"),
        (
            {"body.label": TEXTS, "rating.label": sides(5, 1), "app.label": unrelated(8.1, 8.2)},
            "text from 'body.label', labels from 'rating.label'",
        ),
    ],
)
def test_the_layouts_of_exports(columns, read):
    assert first_note(pd.DataFrame(columns)).endswith(read)


def test_a_scale_that_runs_backwards_is_not_read_the_usual_way():
    with pytest.raises(PolarityError, match=r"--scale 5\.\.1"):
        read_rows(frame(rating=sides(1, 5)))
    labels = read_rows(frame(rating=sides(1, 5)), scale="5..1").labels
    assert labels.tolist() == sides("positive", "negative")


def test_zero_to_ten_under_an_unknown_name_may_be_nps():
    table = frame(Q1=[7, 8, *sides(10, 0)[2:]])
    with pytest.raises(PolarityError, match="--cuts 6,9"):
        read_rows(table)
    assert read_rows(table.rename(columns={"Q1": "¿Nos recomendaría?"})).labels[0] == "neutral"


def test_a_dash_is_never_dropped_unseen():
    assert load_dataset(frame(label=sides("pos", "-"))).classes == ["-", "pos"]
    assert "'-' (1)" in load_dataset(frame(label=[*sides("pos", "neg")[1:], "-"])).left_out[0]
    table = frame(label=unrelated("pos", "neg", "-"))
    assert "may mean negative, or no label" in read_rows(table).notes[1]


def test_the_filler_of_an_empty_half_is_no_text():
    table = pd.DataFrame({"Negative_Review": "No Negative", "Positive_Review": TEXTS})
    assert read_rows(table).texts == TEXTS


def test_names_and_web_pages_are_not_taken_for_texts(save):
    with pytest.raises(PolarityError, match="no column that looks like the text"):
        read_rows(pd.DataFrame({"Customer Name": NAMES, "rating": sides(5, 1)}))
    with pytest.raises(PolarityError, match="a web page"):
        read_rows(save(frame().to_html(), "export.xls"))
