import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from polarity.learners import ordinal


def latent_sample(rows, thresholds):
    random = np.random.default_rng(0)
    X = random.normal([3, -1], [1, 4], (rows, 2))
    return X, np.searchsorted(thresholds, X @ [1.5, -0.25] + random.logistic(size=rows))


def test_least_squares_solves_the_weighted_normal_equations():
    random = np.random.default_rng(0)
    X, y, costs = random.normal(size=(40, 3)), random.normal(size=40), random.uniform(1, 3, 40)
    A = np.column_stack([X, np.ones(40)])
    expected = np.linalg.solve(A.T * costs @ A + np.diag([2, 2, 2, 0]), A.T * costs @ y)
    weights, intercepts = ordinal.least_squares(csr_array(X), y, costs, C=0.25)
    assert np.r_[weights[:, 0], intercepts] == pytest.approx(expected, abs=1e-3)


def test_least_squares_with_no_features_gives_the_weighted_mean():
    fit = ordinal.least_squares(csr_array((2, 0)), np.array([0.0, 4.0]), np.array([3.0, 1.0]), 1)
    assert fit[0].shape == (0, 1)
    assert fit[1].tolist() == [1.0]


def test_each_cumulative_svm_changes_sign_at_its_step():
    X, ranks = np.array([[-3.0], [-2], [-0.5], [0.5], [2], [3]]), np.array([0, 0, 1, 1, 2, 2])
    weights, intercepts = ordinal.cumulative_svms(csr_array(X), ranks, np.ones(6), 100, 0)
    assert ((X @ weights + intercepts > 0) == (ranks[:, None] > [0, 1])).all()


def test_mean_ratios_on_a_worked_example():
    X = csr_array(np.array([[3.0, 0], [1, 1], [0, 3]]))
    # Smoothed, the first cut sets (4, 1) against (2, 5), and the second (5, 2) against (1, 4).
    expected = (np.log((4 / 5) / (2 / 7)) + np.log((5 / 7) / (1 / 5))) / 2
    sides = np.array([[False, True, True], [False, False, True]])
    assert ordinal.mean_ratios(X, np.arange(3), sides, np.ones(3)) == pytest.approx([expected] * 2)


def test_proportional_odds_recovers_the_model_that_made_the_data():
    X, ranks = latent_sample(20_000, [3, 4, 6.5])
    weights, thresholds = ordinal.proportional_odds(X, ranks, np.ones(len(X)), 1.0)
    assert weights == pytest.approx([1.5, -0.25], rel=0.04)
    assert thresholds == pytest.approx([3, 4, 6.5], rel=0.04)


def test_proportional_odds_agrees_with_a_search_of_the_textbook_likelihood():
    X, ranks = latent_sample(60, [4, 6])
    costs = np.array([1.0, 2.0, 0.5])[ranks]

    def loss(point):
        at_most = expit(np.sort(point[2:]) - (X @ point[:2])[:, None])
        chances = np.diff(at_most, prepend=0, append=1)[np.arange(60), ranks]
        return np.sum((point[:2] * X.std(axis=0)) ** 2) / (2 * 0.5) - costs @ np.log(chances)

    expected = minimize(loss, [1, 0, 3, 5], method="Nelder-Mead", tol=1e-8).x
    found = np.concatenate(ordinal.proportional_odds(X, ranks, costs, 0.5))
    assert found == pytest.approx(expected, abs=2e-3)


def test_proportional_odds_of_two_classes_is_logistic_regression():
    X, ranks = latent_sample(200, [5])
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    oracle = LogisticRegression(tol=1e-9).fit(X, ranks, sample_weight=np.full(200, 0.1))
    weights, thresholds = ordinal.proportional_odds(X, ranks, np.ones(200), 0.1)
    assert weights == pytest.approx(oracle.coef_[0], abs=1e-3)
    assert -thresholds == pytest.approx(oracle.intercept_, abs=1e-3)


def test_proportional_odds_stays_finite_on_separable_and_constant_columns():
    ranks = np.repeat([0, 1, 2], 20)
    X = np.column_stack([ranks * 1e6, np.ones(60)])
    weights, thresholds = ordinal.proportional_odds(X, ranks, np.ones(60), 1e6)
    assert weights[1] == 0
    assert (np.searchsorted(thresholds, X @ weights) == ranks).all()


@given(st.sets(st.integers(-9, 9), min_size=1), st.integers(-20, 20))
def test_the_highest_band_is_the_one_that_holds_the_score(cuts, score):
    thresholds = np.array(sorted(cuts), float)
    weights, intercepts = ordinal.bands(np.array([0.5]), thresholds)
    assert (np.array([score]) @ weights + intercepts).argmax() == np.sum(thresholds < score / 2)


@given(st.integers(0, 1000), st.integers(1, 40))
def test_neighbours_agree_with_brute_force_cosines(seed, k):
    random = np.random.default_rng(seed)
    shares, y, queries = np.sort(random.random(30)), random.integers(3, size=30), random.random(5)
    ours, theirs = (np.column_stack([s, 1 - s]) for s in (queries, shares))
    cosines = ours @ theirs.T / np.outer(np.hypot(*ours.T), np.hypot(*theirs.T))
    expected = [
        np.bincount(y[near], row[near], 3) / len(near)
        for row in cosines
        for near in [np.argsort(-row)[:k]]
    ]
    found = ordinal.neighbour_classes(queries, shares, np.eye(3)[y], k)
    assert found == pytest.approx(np.array(expected))


def test_neighbours_that_tie_divide_the_last_places():
    shares, counts = np.array([0, 0.5, 1]), np.array([[3.0, 0, 0], [0, 1, 0], [0, 0, 1]])
    found = ordinal.neighbour_classes(np.array([0.5]), shares, counts, k=2)
    assert found[0] == pytest.approx(np.array([0.75 * 0.5**0.5, 1, 0.25 * 0.5**0.5]) / 2)
