from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import polarity
from polarity import Dataset, PolarityError
from polarity.bench.splitting.protocols import choose_protocol
from polarity.model.folds import assign_folds
from polarity.stats.periods import Period
from polarity.text.corpus import Corpus


def protocol(data, tests=None, folds=None, train=None, periods=(), seed=0):
    return choose_protocol(data, tests or {}, folds, train, periods, seed)


@given(st.lists(st.integers(0, 2), min_size=5, max_size=80), st.integers(2, 5), st.integers(0, 99))
def test_folds_are_stratified(labels, count, seed):
    y = np.array(labels)
    folds = assign_folds(Corpus.of([f"t{n}" for n in range(len(y))]), y, count, seed)
    for rows in [y >= 0, *(y == label for label in set(labels))]:
        assert np.ptp(np.bincount(folds[rows], minlength=count)) <= 1


@given(st.lists(st.tuples(st.integers(0, 15), st.integers(0, 1)), min_size=1), st.integers(0, 99))
def test_copies_share_a_fold(rows, seed):
    texts, y = np.array(rows).T
    folds = assign_folds(Corpus.of([f"Text {n}" for n in texts]), y, 3, seed)
    assert all(len(set(folds[texts == text])) == 1 for text in texts)


def test_the_seed_decides_the_folds(reviews):
    first, again, other = (protocol(reviews, seed=seed) for seed in (0, 0, 1))
    assert first.digest == again.digest != other.digest
    assert len(first.splits) == 5
    assert first.tests["cv"].tolist() == list(range(300))
    assert all(not set(s.train) & set(s.tests["cv"]) for s in first.splits)


@pytest.mark.parametrize(
    ("texts", "labels", "folds", "cause"),
    [
        ("abcdef", [0, 1] * 3, 10, "10 folds need 10 rows"),
        ("abcdef", [1] * 6, 2, "only one class"),
        ("abcdef", list("uvwxyz"), 2, "all 6 labels .* differ"),
        ("aaabbb", [0, 0, 0, 1, 1, 1], 3, "3 different texts"),
        ("abcdef", [0, 0, 0, 0, 0, 1], 2, "two different texts each"),
        ("abcdef", [0, 1] * 3, 1, "at least 2"),
    ],
)
def test_data_that_cannot_be_split_names_the_cause(texts, labels, folds, cause):
    with pytest.raises(PolarityError, match=cause):
        protocol(Dataset("d", list(texts), labels), folds=folds)


def test_a_test_set_is_read_in_the_training_labels(reviews):
    found = protocol(reviews, {"other": Dataset("other", ["bad", "so-so", "good"], [0, 2, 4])})
    assert found.data.labels[found.tests["other"]].tolist() == ["negative", "positive"]
    assert "left out 1 rows" in found.notes[0]
    with pytest.raises(PolarityError, match="has the classes"):
        protocol(reviews, {"other": Dataset("other", ["a", "b"], ["joy", "fear"])})


@pytest.mark.parametrize("trained", [[0, 1, 2], [-1, 0, 1]])
def test_two_numbers_that_mean_something_else_in_training_are_not_guessed(trained):
    data = Dataset("three", list("abcdef"), trained * 2)
    with pytest.raises(PolarityError, match="write them as words"):
        protocol(data, {"two": Dataset("two", ["bad", "good"], [0, 1])})
    ends = protocol(data, {"two": Dataset("two", ["bad", "good"], trained[::2])})
    assert ends.data.labels[ends.tests["two"]].tolist() == trained[::2]


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        (2013, "2013-01-01", "2014-01-01"),
        ("2014-6", "2014-06-01", "2014-07-01"),
        ("2013-12..2014", "2013-12-01", "2015-01-01"),
        ("..2014-02-28", "0001-01-01", "2014-03-01"),
    ],
)
def test_periods(typed, start, end):
    period = Period.parse(typed)
    assert (str(period.start), str(period.end)) == (start, end)


@pytest.mark.parametrize("typed", ["", "..", "last year", "2014-13", "2015..2013"])
def test_bad_periods(typed):
    with pytest.raises(PolarityError, match="period"):
        Period.parse(typed)


def test_nothing_from_a_test_period_is_trained_on(reviews):
    found = protocol(reviews, train=2013, periods=[2015])
    days = found.data.dates
    years = days.astype("datetime64[Y]").astype(str)
    assert {name: set(years[rows]) for name, rows in found.tests.items()} == {
        "2013": {"2013"},
        "2015": {"2015"},
    }
    assert [len(split.train) for split in found.splits] == pytest.approx([80, 60, 40], abs=1)
    for split in found.splits:
        assert days[split.train].max() < days[split.tests["2013"]].min()
    assert all(len(set(rows)) == len(rows) for rows in found.tests.values())


@pytest.mark.parametrize(
    ("train", "periods", "cause"),
    [
        ("2013..2014", [2014], "overlaps"),
        (2013, [2020], "no rows in 2020"),
        (2013, [], "go together"),
    ],
)
def test_bad_time_gaps(reviews, train, periods, cause):
    with pytest.raises(PolarityError, match=cause):
        protocol(reviews, train=train, periods=periods)


def test_a_time_gap_without_dates_says_why_there_are_none(save):
    path = save("text,label,date\ngood film,pos,soon\nbad film,neg,later\n", "updates.csv")
    with pytest.raises(PolarityError, match=r"has no dates \(cannot read the dates in 'date'"):
        protocol(polarity.load_dataset(path), train=2013, periods=[2014])


def test_day_or_month_matters_only_if_the_split_depends_on_it(reviews):
    march, april = (np.repeat([f"2014-{day}", f"2015-{day}"], 150) for day in ("03-04", "04-03"))
    data = replace(reviews, dates=march, other_dates=april)
    assert len(protocol(data, train=2014, periods=[2015]).tests["2015"]) == 150
    with pytest.raises(PolarityError, match="--date-order"):
        protocol(data, train=2014, periods=["2015-03"])


def test_official_protocols(mirror):
    assert protocol(polarity.load_dataset("pang-lee")).description == "10 official folds"
    assert len(protocol(polarity.load_dataset("sst2")).splits[0].train) == 6920
    semeval = polarity.load_dataset("semeval")
    for found in (protocol(semeval), protocol(semeval, train=2013, periods=[2013, 2014, 2015])):
        assert len(found.splits[0].train) == 11_338
        assert {name: len(rows) for name, rows in found.tests.items()} == {
            "2013": 3547,
            "2014": 1853,
            "2015": 2390,
        }
