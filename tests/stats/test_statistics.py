import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as oracle

from polarity.stats import ranks, significance
from polarity.stats.metrics import Metrics, confusion

PAIRS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=40)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(PAIRS)
def test_metrics_match_scikit_learn(pairs):
    truth, predicted = np.array(pairs).T
    metrics, table = Metrics([1, 3, 5]), confusion(truth, predicted, 3)
    errors = 2 * np.abs(truth - predicted)
    expected = {
        "accuracy": oracle.accuracy_score(truth, predicted),
        "balanced_accuracy": oracle.balanced_accuracy_score(truth, predicted),
        "macro_f1": oracle.f1_score(truth, predicted, average="macro"),
        "f1_pn": oracle.f1_score(truth, predicted, labels=[0, 2], average="macro"),
        "mae": errors.mean(),
        "macro_mae": np.mean([errors[truth == c].mean() for c in set(truth)]),
    }
    assert {name: getattr(metrics, name)(table) for name in expected} == pytest.approx(expected)
    lowest = metrics.per_class(table)["1"]
    assert lowest["precision"] == pytest.approx(oracle.precision_score(truth == 0, predicted == 0))
    assert lowest["recall"] == pytest.approx(oracle.recall_score(truth == 0, predicted == 0))
    assert lowest["specificity"] == pytest.approx(oracle.recall_score(truth != 0, predicted != 0))


def test_f1_pn_needs_polarity():
    assert Metrics(["fear", "joy"]).f1_pn(np.eye(2)) is None


@given(st.integers(0, 500), st.integers(1, 500))
def test_wilsons_bounds_are_where_the_score_test_just_rejects(right, wrong):
    total = right + wrong
    for bound in significance.wilson_interval(right, total):
        spread = 1.959964**2 * bound * (1 - bound) / total
        assert (right / total - bound) ** 2 == pytest.approx(spread, abs=1e-6)


@given(st.integers(1, 60), st.integers(0, 60))
def test_mcnemar_matches_scipy(wins, losses):
    first = np.array([1] * wins + [0] * losses + [1, 0])
    second = np.array([0] * wins + [1] * losses + [1, 0])
    ours = significance.paired_p_value(
        Metrics([0, 1]), "accuracy", np.ones_like(first), first, second
    )
    assert ours == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


@pytest.mark.parametrize("name", ["macro_f1", "mae"])
def test_randomisation_matches_full_enumeration(name):
    truth, first, second = np.random.default_rng(3).integers(0, 3, (3, 11))
    first[:6] = truth[:6]
    metrics = Metrics([0, 1, 2])

    def gap(a, b):
        return abs(
            metrics.merit(name, confusion(truth, a, 3))
            - metrics.merit(name, confusion(truth, b, 3))
        )

    swaps = itertools.product([False, True], repeat=11)
    gaps = np.array([gap(np.where(s, second, first), np.where(s, first, second)) for s in swaps])
    exact = np.mean(gaps >= gap(first, second) - 1e-12)
    assert significance.paired_p_value(metrics, name, truth, first, second) == pytest.approx(
        exact, abs=0.03
    )


@pytest.mark.parametrize("name", ["accuracy", "macro_f1", "mae"])
def test_identical_systems_do_not_differ(name):
    truth, same = np.random.default_rng(0).integers(0, 2, (2, 50))
    assert significance.paired_p_value(Metrics([0, 1]), name, truth, same, same) == 1


def test_holm_worked_example():
    assert significance.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_the_change_interval_matches_the_normal_approximation():
    before, after = np.array([[400, 100], [100, 400]]), np.array([[350, 150], [150, 350]])
    half = 1.96 * np.sqrt((0.8 * 0.2 + 0.7 * 0.3) / 1000)
    pairs = (np.divmod(np.repeat(range(4), table.ravel()), 2) for table in (before, after))
    found = significance.change_interval(Metrics([0, 1]), "accuracy", *pairs)
    assert found == pytest.approx([-0.1 - half, -0.1 + half], abs=0.004)


def test_several_seeds_against_enumeration_and_the_normal_approximation():
    random, metrics = np.random.default_rng(1), Metrics([0, 1])
    truth = random.integers(2, size=2000)
    first, second = (truth ^ (random.random((3, 2000)) < wrong) for wrong in (0.2, 0.215))
    gains = (first == truth).mean(axis=0) - (second == truth).mean(axis=0)
    expected = gains.mean() + np.array([-1.96, 1.96]) * gains.std() / np.sqrt(2000)
    found = significance.difference_interval(metrics, "accuracy", truth, first, second)
    assert found == pytest.approx(expected, abs=0.002)
    few = slice(12)
    exact = stats.permutation_test([gains[few]], np.mean, permutation_type="samples").pvalue
    pair = first[:, few], second[:, few]
    found = significance.paired_p_value(metrics, "accuracy", truth[few], *pair)
    assert found == pytest.approx(exact, abs=0.03)


@given(st.integers(0, 10**6))
def test_friedmans_test_matches_scipy_with_ties(seed):
    merits = np.random.default_rng(seed).integers(4, size=(7, 4))
    expected = stats.friedmanchisquare(*merits.T).pvalue
    assert ranks.friedman_p_value(ranks.ranks(merits)) == pytest.approx(expected)


def test_the_critical_difference_of_demsars_example():
    assert ranks.critical_difference(4, 14) == pytest.approx(1.25, abs=0.005)
