import numpy as np

from polarity.model.decisions import choose


def test_only_a_margin_above_zero_chooses_the_second_class():
    margins = np.array([-np.inf, -1e-300, -0.0, 0.0, 1e-300, np.inf])
    assert choose(margins).tolist() == [0, 0, 0, 0, 1, 1]
