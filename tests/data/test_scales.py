import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from polarity import PolarityError, load_dataset
from polarity.labels import polarities

FIVE = [1, 2, 3, 4, 4, 5, 5, 5] * 50


def load(ratings, column="rating", **options):
    texts = [f"text number {row}" for row in range(len(ratings))]
    return load_dataset(pd.DataFrame({"text": texts, column: ratings}), **options)


def sides(ratings, column="rating", **options):
    """The first letters of the classes of the distinct ratings, lowest first."""
    data = load(ratings, column, **options)
    read = dict(zip(data.columns[column].tolist(), data.labels.tolist(), strict=True))
    return "".join(
        {"negative": "-", "neutral": "=", "positive": "+"}[read[r]] for r in sorted(read)
    )


@given(
    st.integers(-100, 1000).filter(lambda n: not 1 <= n <= 5), st.sampled_from(["rating", "label"])
)
def test_no_stray_value_sets_the_scale(stray, column):
    assert sides([*FIVE, stray], column) == "--=++"
    assert (
        f"left out 1 rows whose label is off the scale: {stray}" in load([*FIVE, stray]).left_out[0]
    )


def test_nor_does_it_make_a_negative_code_neutral():
    assert load([0, 1] * 200 + [-1], "label").classes == [0, 1]


def test_a_rare_rating_on_the_scale_is_no_stray():
    assert sides([1, *[4, 5] * 200]) == "-++"
    assert sides([10, *[1, 4, 6, 8] * 100]) == "--=++"


@pytest.mark.parametrize(
    ("ratings", "scale", "read"),
    [
        ([*FIVE, *[0] * 40], "1..5", "--=++"),
        ([1, 2, 3] * 20, "1..3", "-=+"),
        ([1, 2, 3] * 20, (1, 5), "--="),
        ([1, 2, 3, 4] * 20, "1-4", "--++"),
        ([1, 2, 4, 5, 4, 5, 9], "1..10", "---=+"),
        ([10, 30, 50] * 20, "10..50", "-=+"),
    ],
)
def test_two_readings_are_not_guessed_between(ratings, scale, read):
    with pytest.raises(PolarityError, match="--scale"):
        load(ratings)
    assert sides(ratings, scale=scale) == read


def test_scales_that_are_plain():
    assert sides(list(range(0, 101, 10)) * 3, "score") == "-----=+++++"
    for column in ("NPS", "How likely are you to recommend us?"):
        assert sides(list(range(11)) * 3, column) == "-------==++"
    assert sides(list(range(1, 11)) * 3) == "----==++++"


@pytest.mark.parametrize("column", ["class", "label", "category"])
def test_numbered_classes_are_not_merged(column):
    assert len(load(list(range(1, 11)) * 3, column).classes) == 10


def test_cut_points(run, save):
    assert sides(FIVE, cuts="3,5") == "---=+"
    assert sides([0.1, 0.45, 0.9] * 3, "x", cuts=(0.4, 0.6)) == "-=+"
    path = save("text,x\n" + "bad one,-2\ngood one,2\nodd one,9\n" * 5)
    notes = run("train", path, "--scale", "-2..2", "--method", "nb", "-o", f"{path}.m")[2]
    assert "negative (5), positive (5)" in notes
    with pytest.raises(PolarityError, match="two rising numbers"):
        load(FIVE, cuts="4,2")


def test_the_answers_of_a_satisfaction_survey():
    answers = "Very dissatisfied,Somewhat dissatisfied,Neither satisfied nor dissatisfied,Satisfied"
    assert polarities([*answers.split(","), "Very satisfied"]) == [-1, -0.25, 0, 0.5, 1]
