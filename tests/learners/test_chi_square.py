import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from polarity.learners.chi_square import chi_square, select

CELLS = st.integers(1, 10**7)


def test_a_term_in_every_positive_and_no_negative_document():
    assert chi_square(np.array([[0, 2]]), np.array([2, 2])).tolist() == [[-4, 4]]


@given(CELLS, CELLS, CELLS, CELLS, CELLS, CELLS)
def test_matches_scipy_for_one_class_against_the_rest(a, b1, b2, c, d1, d2):
    expected = chi2_contingency([[a, b1 + b2], [c, d1 + d2]], correction=False).statistic
    ours = chi_square(np.array([[a, b1, b2]]), np.array([a + c, b1 + d1, b2 + d2]))[0, 0]
    assert np.isclose(abs(ours), expected, atol=1e-6)


def test_a_term_in_every_document_scores_zero():
    assert not chi_square(np.array([[3, 5]]), np.array([3, 5])).any()


def test_quotas_hold_places_and_pass_on_those_unfilled():
    merit, groups = np.array([9.0, 8, 7, 6, 1]), np.array([0, 0, 0, 0, 1])
    assert select(merit, 2, groups, np.ones(2)).tolist() == [0, 4]
    assert select(merit, 4, groups, np.ones(2)).tolist() == [0, 1, 2, 4]
    assert select(merit, 9, groups, np.ones(2)).tolist() == [0, 1, 2, 3, 4]
