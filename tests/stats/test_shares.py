import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, fisher_exact

from polarity.stats.periods import calendar
from polarity.stats.shares import Shares, shrunken
from polarity.stats.significance import fisher_p_values


def overall(chances, labels):
    return Shares(chances, labels).of(np.zeros(len(labels), int), 1)


def biased(random, truth, flips):
    """A model that calls this share of class 0 class 1."""
    return np.eye(2)[truth | (random.random(len(truth)) < flips)]


@pytest.mark.parametrize("hits, size", [(0, 10), (3, 10), (640, 1000)])
def test_with_every_label_the_interval_is_wilsons(hits, size):
    labels = (np.arange(size) >= hits).astype(int)
    found = overall(np.full((size, 2), 0.5), labels)
    assert found.shares[0, 0] == pytest.approx(hits / size)
    expected = binomtest(hits, size).proportion_ci(method="wilson")
    assert (found.low[0, 0], found.high[0, 0]) == pytest.approx(expected, abs=1e-9)


def test_the_estimate_is_the_regression_estimator():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=1000)
    chances = biased(random, truth, 0.4)
    slope, intercept = np.polyfit(chances[:100, 1], truth[:100], 1)
    found = overall(chances, np.where(np.arange(1000) < 100, truth, -1))
    assert found.shares[0, 1] == pytest.approx(intercept + slope * chances[:, 1].mean())


def test_intervals_hold_the_truth_where_the_models_error_differs_by_group():
    random = np.random.default_rng(0)
    groups = np.arange(4000) % 4
    truth = (random.random(4000) < np.array([0.2, 0.4, 0.6, 1])[groups]).astype(int)
    chances = biased(random, truth, np.array([0, 0.1, 0.5, 0])[groups])
    real, covered, widths = np.bincount(groups, truth) / 1000, [], []
    for _ in range(300):
        labels = np.where(random.permutation(4000) < 300, truth, -1)
        found, whole = Shares(chances, labels).of(groups, 4), overall(chances, labels)
        covered.append((found.low[:, 1] <= real) & (real <= found.high[:, 1]))
        widths.append(whole.high[0, 1] - whole.low[0, 1])
    assert np.mean(covered, axis=0).min() >= 0.92
    assert np.mean(widths) < 0.8 * np.ptp(binomtest(165, 300).proportion_ci(method="wilson"))


@given(st.integers(0, 999), st.integers(1, 60), st.integers(0, 60), st.integers(2, 4))
def test_shares_add_up_and_lie_in_their_intervals(seed, size, known, classes):
    random = np.random.default_rng(seed)
    labels = np.where(np.arange(size) < known, random.integers(classes, size=size), -1)
    groups = np.unique(random.integers(3, size=size), return_inverse=True)[1]
    found = Shares(random.dirichlet([0.3] * classes, size), labels).of(groups, groups.max() + 1)
    assert found.shares.sum(axis=1) == pytest.approx(1)
    assert ((found.low <= found.shares + 1e-9) & (found.shares <= found.high + 1e-9)).all()


def test_a_small_extreme_group_does_not_outrank_a_large_bad_one():
    sizes, hits = [22, 600, 500, 500, 500], [17, 400, 250, 260, 240]
    labels = np.concatenate([np.arange(n) >= k for n, k in zip(sizes, hits, strict=True)]) * 1
    found = Shares(np.eye(2)[labels], labels).of(np.repeat(range(5), sizes), 5)
    assert (found.shares[:, 0].argmax(), shrunken(found, 0).argmax()) == (0, 1)


@given(st.lists(st.integers(1, 40), min_size=4, max_size=4))
def test_fishers_test_is_twice_scipys_smaller_tail(cells):
    a, b, c, d = cells
    tails = [fisher_exact([[a, b], [c, d]], side).pvalue for side in ("less", "greater")]
    found = fisher_p_values(np.array([a]), a + b, a + c, sum(cells))
    assert found[0] == pytest.approx(min(1, 2 * min(tails)))


@pytest.mark.parametrize(
    "unit, names",
    [
        ("day", ["2020-12-31", "2021-01-03", "2021-01-04"]),
        ("week", ["2020-12-28", "2020-12-28", "2021-01-04"]),
        ("quarter", ["2020-Q4", "2021-Q1", "2021-Q1"]),
    ],
)
def test_calendar_periods(unit, names):
    days = np.array(["2020-12-31", "2021-01-03", "2021-01-04", "NaT"], "datetime64[D]")
    codes, found = calendar(days, unit)
    assert ([found[code] for code in codes[:3]], codes[3]) == (names, -1)
