"""Groups of near-copies are the sample."""

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as oracle

from polarity.stats import significance
from polarity.stats.metrics import Metrics
from polarity.stats.significance import Sample

TWO = Metrics([0, 1])


def retweeted(random, ordinary, bursts, accuracy=0.75, positive=0.5):
    """True labels, two equally good systems, and groups. A burst is one text 40 times."""
    groups = np.repeat(np.arange(ordinary + bursts), [1] * ordinary + [40] * bursts)
    truth = (random.random(ordinary + bursts) < positive).astype(int)
    first, second = truth ^ (random.random((2, len(truth))) > accuracy)
    return truth[groups], first[groups], second[groups], groups


def misses(interval, value=0):
    return not interval[0] <= value <= interval[1]


@pytest.mark.parametrize("name", ["accuracy", "macro_f1"])
@pytest.mark.parametrize("ordinary", [0, 400])
def test_the_level_holds_with_a_few_huge_groups(name, ordinary):
    random, errors = np.random.default_rng(5), []
    for _ in range(100):
        old_truth, old, _, old_groups = retweeted(random, ordinary, 10)
        truth, first, second, groups = retweeted(random, ordinary, 10)
        periods = Sample(old_truth, old, old_groups), Sample(truth, first, groups)
        errors.append(
            [
                misses(significance.interval(TWO, name, truth, first, groups), 0.75),
                misses(significance.difference_interval(TWO, name, truth, first, second, groups)),
                significance.paired_p_value(TWO, name, truth, first, second, groups) < 0.05,
                misses(significance.change_interval(TWO, name, *periods)),
            ]
        )
    assert np.mean(errors, axis=0).max() <= 0.1


def test_bursts_that_are_all_right_by_luck_are_no_sign_of_ageing():
    groups, truth = np.repeat(np.arange(10), 40), np.repeat(np.arange(10) % 2, 40)
    before, after = Sample(truth, truth, groups), Sample(truth, truth ^ (groups < 4), groups)
    assert not misses(significance.change_interval(TWO, "accuracy", before, after))


def test_a_real_fall_is_found_among_bursts():
    random = np.random.default_rng(0)
    periods = [retweeted(random, 2000, 10, accuracy) for accuracy in (0.85, 0.6)]
    before, after = (Sample(truth, answers, groups) for truth, answers, _, groups in periods)
    assert significance.change_interval(TWO, "macro_f1", before, after)[1] < 0


def test_repeating_every_text_adds_no_certainty():
    truth, first, second, groups = retweeted(np.random.default_rng(1), 0, 60)
    once = truth[::40], first[::40], second[::40]
    exact = stats.binomtest(int(np.sum(once[0] == once[1])), 60).proportion_ci(method="wilson")
    assert significance.interval(TWO, "accuracy", truth, first, groups) == pytest.approx(exact)
    assert significance.paired_p_value(
        TWO, "accuracy", truth, first, second, groups
    ) == pytest.approx(significance.paired_p_value(TWO, "accuracy", *once), abs=0.03)


@pytest.mark.parametrize("name", ["accuracy", "macro_f1"])
def test_groups_of_one_text_change_nothing(name):
    truth, first, second, groups = retweeted(np.random.default_rng(2), 200, 0)
    for figure, systems in [
        (significance.interval, [first]),
        (significance.difference_interval, [first, second]),
        (significance.paired_p_value, [first, second]),
    ]:
        assert figure(TWO, name, truth, *systems, -groups) == figure(TWO, name, truth, *systems)


def test_a_shift_of_class_balance_alone_is_set_apart():
    def period(negative, positive):
        truth = np.repeat([0, 1], [negative, positive])
        # Right on half of the negative texts, and on nine in ten positive ones.
        return Sample(truth, truth ^ (np.arange(len(truth)) % np.where(truth, 10, 2) == 0))

    before, after = period(500, 500), period(900, 100)
    sizes = significance.shared_class_sizes(TWO, before.truth, after.truth)
    assert significance.change_interval(TWO, "accuracy", before, after)[1] < -0.1
    assert significance.score(TWO, "accuracy", *after[:2], sizes) == pytest.approx(0.7)
    rest = significance.resampled_changes(TWO, "accuracy", before, after, sizes)
    half = 1.96 * 0.5 * np.sqrt(0.25 / 500 + 0.09 / 500 + 0.25 / 900 + 0.09 / 100)
    assert significance.central(rest) == pytest.approx([-half, half], abs=0.008)
    assert significance.resampled_p_value(rest) > 0.5


def test_a_declined_text_is_wrong_and_no_false_alarm():
    random, metrics = np.random.default_rng(0), Metrics([1, 3, 5])
    truth, answers = random.integers(3, size=90), random.integers(4, size=90)
    expected = {
        "accuracy": oracle.accuracy_score(truth, answers),
        "macro_f1": oracle.f1_score(truth, answers, labels=[0, 1, 2], average="macro"),
        "f1_pn": oracle.f1_score(truth, answers, labels=[0, 2], average="macro"),
        "mae": np.where(answers == 3, np.where(truth == 1, 2, 4), 2 * abs(truth - answers)).mean(),
    }
    for name, value in expected.items():
        assert significance.score(metrics, name, truth, answers) == pytest.approx(value)
