import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, hstack
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from polarity.learners import solver
from polarity.learners.solver import solve


def problem(seed, classes):
    """Noisy labels, unequal costs, and some columns that only one row has."""
    random = np.random.default_rng(seed)
    X = csr_array(random.random((150, 200), np.float32) * (random.random((150, 200)) < 0.03))
    y = (X @ random.normal(size=(200, classes)) + random.normal(size=(150, classes))).argmax(axis=1)
    return X, y, random.uniform(0.2, 3, 150)


def objective(X, targets, costs, weights, intercepts, logistic):
    scores = X @ weights + intercepts
    if logistic:
        losses = -log_softmax(scores, axis=1)[targets]
    else:
        losses = np.square(np.maximum(1 - np.where(targets, scores, -scores), 0)).sum(axis=1)
    return (np.sum(weights**2) + np.sum(intercepts**2)) / 2 + costs @ losses


@settings(max_examples=20)
@given(st.integers(0, 999), st.integers(3, 5), st.booleans())
def test_the_objective_is_as_low_as_scikit_learns(seed, classes, logistic):
    X, y, costs = problem(seed, classes)
    targets = y[:, None] == np.unique(y)
    kind = LogisticRegression if logistic else LinearSVC
    theirs = kind(fit_intercept=False, tol=1e-9, max_iter=10_000)
    theirs.fit(hstack([X, np.ones((len(y), 1))]).toarray(), y, sample_weight=costs)
    best = objective(X, targets, costs, theirs.coef_.T[:-1], theirs.coef_.T[-1], logistic)
    ours = solve(X, targets, costs, logistic=logistic)
    assert objective(X, targets, costs, *ours[:2], logistic) == pytest.approx(best, rel=1e-3)


@pytest.mark.parametrize("logistic", [False, True])
def test_a_warm_start_ends_at_the_same_place(logistic):
    X, y, costs = problem(0, 3)
    targets = y[:, None] == np.arange(3)
    start = solve(X, targets, costs / 3, logistic=logistic).duals
    cold, warm = (solve(X, targets, costs, logistic=logistic, start=s) for s in (None, start))
    assert warm.weights == pytest.approx(cold.weights, abs=0.03)


def test_a_row_that_costs_nothing_teaches_nothing():
    X, y, costs = problem(1, 3)
    targets, kept = y[:, None] == np.arange(3), np.arange(150) % 3 > 0
    whole, part = solve(X, targets, costs * kept), solve(X[kept], targets[kept], costs[kept])
    assert whole.weights == pytest.approx(part.weights, abs=1e-6)


@pytest.mark.parametrize("name", ["svm", "maxent", "stack", "hybrid"])
def test_results_do_not_depend_on_the_number_of_threads(name, rt_sample, offline, monkeypatch):
    found = []
    for threads in ("1", "3"):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        model = offline(name).fit(rt_sample.texts[:600], rt_sample.labels[:600])
        found.append(model.decision_function(rt_sample.texts[600:]))
    assert np.array_equal(*found)


def test_a_rare_class_among_many_rows_is_found_as_scikit_learn_finds_it():
    random = np.random.default_rng(0)
    rows, width, length = 100_000, 20_000, 12
    columns = (width * random.random((rows, length)) ** 3).astype(np.int32)
    starts = np.arange(0, rows * length + 1, length, dtype=np.int32)
    values = np.full(rows * length, length**-0.5, np.float32)
    X = csr_array((values, columns.ravel(), starts), shape=(rows, width))
    X.sum_duplicates()
    leaning = X @ random.normal(size=width) + random.normal(size=rows)
    y = leaning > np.quantile(leaning, 0.99)
    costs = np.where(y, 50, 0.5)
    train, test = slice(90_000), slice(90_000, None)

    theirs = LinearSVC(dual=False, tol=1e-6).fit(X[train], y[train], costs[train])
    ours = solve(X[train], y[train, None], costs[train])
    expected = theirs.predict(X[test])
    predicted = (X[test] @ ours.weights + ours.intercepts)[:, 0] > 0
    assert np.sum(predicted != expected) <= 0.05 * expected.sum()


@pytest.mark.parametrize("classes", [2, 3, 20])
def test_classes_of_like_sizes_leave_the_stopping_rule_loose(classes):
    y = np.arange(60_000) % classes
    assert solver._tolerance(y[:, None] == np.arange(classes == 2, classes)) == pytest.approx(0.06)
