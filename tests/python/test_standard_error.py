import numpy as np
import pandas as pd
import pytest

import epitome

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(1000, 3))
Y = X[:, 0] + RANDOM.standard_t(5, size=1000)


def plain(losses):
    return losses.std(ddof=1) / len(losses) ** 0.5


def test_losses_that_no_difficulty_explains_get_about_the_plain_formula():
    arrays = epitome.train_test_split(X, Y, test_size=0.3)
    losses = RANDOM.random(300)
    assert epitome.standard_error(losses, *arrays) == pytest.approx(plain(losses), rel=0.03)


def test_a_balanced_test_set_is_as_sure_as_the_whole_table_and_a_hard_one_is_not():
    losses = np.abs(Y - X[:, 0])
    *arrays, _, tested = epitome.train_test_split(
        pd.DataFrame(X), pd.Series(Y), losses, test_size=200
    )
    assert epitome.standard_error(tested, *arrays) == pytest.approx(plain(losses), rel=0.25)
    train, test = np.split(np.argsort(losses + 3 * RANDOM.normal(size=1000)), [800])
    error = epitome.standard_error(losses[test], X[train], X[test], Y[train], Y[test])
    assert error == pytest.approx(losses[test].mean() - losses.mean(), rel=0.1)


def test_a_group_counts_once():
    groups = np.arange(1000) // 20
    of_groups = RANDOM.random(10)
    arrays = [part for array in (X, Y, groups) for part in np.split(array, [800])]
    error = epitome.standard_error(np.repeat(of_groups, 20), *arrays)
    assert error == pytest.approx(plain(of_groups))


@pytest.mark.parametrize("losses", [np.ones(3), np.full(250, np.nan)])
def test_each_test_row_needs_a_loss(losses):
    with pytest.raises(ValueError, match="each of the 250 test rows"):
        epitome.standard_error(losses, *epitome.train_test_split(X, Y))
