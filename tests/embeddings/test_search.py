import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from polarity import PolarityError
from polarity.embeddings import transport
from polarity.embeddings.dimensions import evolve
from polarity.embeddings.search import WmdIndex
from polarity.embeddings.vectors import unit_length


def random_bags(random, rows, words, longest):
    counts = np.zeros((rows, words))
    for row in counts:
        np.add.at(row, random.zipf(1.3, random.integers(1, longest + 1)) % words, 1)
    return counts / counts.sum(axis=1, keepdims=True)


def brute_force(vectors, references, query, remove_shared):
    distances = []
    for reference in references:
        a, b, shared = query, reference, (query > 0) & (reference > 0)
        if remove_shared and a[~shared].any() and b[~shared].any():
            a, b = (np.where(shared, 0, side) / side[~shared].sum() for side in (a, b))
        distances.append(ot.emd2(a[a > 0], b[b > 0], cdist(vectors[a > 0], vectors[b > 0])))
    return np.array(distances)


@given(
    seed=st.integers(0, 10**6),
    words=st.sampled_from([3, 12, 300]),
    longest=st.sampled_from([1, 4, 25, 250]),
    dimensions=st.sampled_from([1, 3, 50]),
    k=st.integers(1, 9),
    remove_shared=st.booleans(),
)
def test_pruned_search_equals_brute_force(seed, words, longest, dimensions, k, remove_shared):
    random = np.random.default_rng(seed)
    # The offset crowds the vectors together, as trained ones are, and so makes the bounds work.
    vectors = unit_length(random.normal(size=(words, dimensions)) + seed % 3)
    references = random_bags(random, 40, words, longest)
    references[30:] = references[:10]
    queries = np.vstack([random_bags(random, 2, words, longest), references[3]])
    index = WmdIndex(vectors, csr_array(references), remove_shared)
    distances, nearest = index.nearest(csr_array(queries), k)
    unpruned = index.distances(csr_array(queries))
    assert np.array_equal(nearest, np.argsort(unpruned, axis=1, kind="stable")[:, :k])
    for query, row, found in zip(queries, unpruned, distances, strict=True):
        expected = brute_force(vectors, references, query, remove_shared)
        assert np.allclose(row, expected, atol=1e-8)
        assert np.allclose(found, np.sort(expected)[:k], atol=1e-8)


@pytest.mark.parametrize("remove_shared", [False, True])
def test_long_texts_are_searched_exactly(monkeypatch, remove_shared):
    random = np.random.default_rng(0)
    vectors = unit_length(random.normal(size=(3000, 20)) + 1)
    references, queries = (random_bags(random, n, 3000, 900) for n in (60, 4))
    solves, solve = [], transport.solve_from
    monkeypatch.setattr(transport, "solve_from", lambda *given: solves.append(1) or solve(*given))
    index = WmdIndex(vectors, csr_array(references), remove_shared)
    distances, nearest = index.nearest(csr_array(queries), 5)
    expected = np.array([brute_force(vectors, references, q, remove_shared) for q in queries])
    assert solves and np.array_equal(nearest, np.argsort(expected, axis=1)[:, :5])
    assert np.allclose(distances, np.sort(expected)[:, :5], rtol=0, atol=1e-9)


@given(
    seed=st.integers(0, 10**6),
    shape=st.tuples(*[st.sampled_from([1, 2, 30, 90])] * 2),
    spread=st.sampled_from([0, 0.05, 2]),
    has_ties=st.booleans(),
)
def test_any_guess_leads_to_the_least_cost(seed, shape, spread, has_ties):
    random = np.random.default_rng(seed)
    counts = [random.integers(1, 3, size) if has_ties else random.random(size) for size in shape]
    supply, demand = (side / side.sum() for side in counts)
    costs = random.random(shape).round(1 if has_ties else 15)
    found = transport.solve_from(supply, demand, costs, spread * random.normal(size=shape[1]))
    assert found == pytest.approx(ot.emd2(supply, demand, costs), abs=1e-10)


def test_nearly_identical_vectors_are_told_apart():
    random = np.random.default_rng(0)
    vectors = unit_length(random.normal(size=300) + random.normal(size=(60, 300)) * 1e-4)
    references, queries = (csr_array(random_bags(random, n, 60, 8)) for n in (200, 10))
    index = WmdIndex(vectors, references)
    expected = np.argsort(index.distances(queries), axis=1, kind="stable")[:, :5]
    assert np.array_equal(index.nearest(queries, 5)[1], expected)


def test_most_references_are_never_solved(monkeypatch):
    random = np.random.default_rng(0)
    vectors = unit_length(random.normal(size=(2000, 50)))
    references, queries = (csr_array(random_bags(random, n, 2000, 30)) for n in (2000, 5))
    solves, solve = [], transport.solve
    monkeypatch.setattr(transport, "solve", lambda *problem: solves.append(1) or solve(*problem))
    WmdIndex(vectors, references).nearest(queries, 5)
    assert 5 <= len(solves) < 250


def test_a_solve_that_hits_its_cap_is_never_used(monkeypatch):
    monkeypatch.setattr(transport, "MAX_PIVOTS", 2)
    masses, costs = np.full(30, 1 / 30), np.random.default_rng(0).random((30, 30))
    with pytest.raises(RuntimeError, match="stopped short"):
        transport.solve(masses, masses, costs)
    with pytest.raises(RuntimeError, match="stopped short"):
        transport.solve_from(masses, masses, costs, np.zeros(30))


def test_an_enormous_bag_is_refused():
    with pytest.raises(PolarityError, match="max_words"):
        WmdIndex(np.ones((6000, 1), np.float32), csr_array(np.full((1, 6000), 1 / 6000)))


def test_the_genetic_search_keeps_to_its_budget_and_finds_the_useful_dimensions():
    useful, calls = np.arange(12) < 6, []

    def fitness(mask):
        calls.append(mask)
        return np.sum(mask == useful)

    assert np.array_equal(evolve(12, fitness, 300, seed=0), useful)
    assert len(calls) == 300
