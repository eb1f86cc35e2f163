"""Splitters with scikit-learn's interfaces. They do not need scikit-learn itself."""

from __future__ import annotations

import inspect
import math
import numbers
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._columns import Columns, is_bool
from ._frames import take_rows
from ._split import split
from ._tables import as_table

DEFAULT_TEST_SHARE = 0.25


def train_test_split(
    *arrays: Any,
    test_size: float | None = None,
    train_size: float | None = None,
    random_state: Any = None,
    shuffle: bool = True,
    stratify: Any = None,
    groups: Any = None,
    **options: Any,
) -> list[Any]:
    """scikit-learn's `train_test_split`, with parts that each look like the whole first array.

    The sizes are scikit-learn's. Without `random_state` the result is the same every time.
    `shuffle` only mixes the order of the rows within each part. Rows with equal `groups` stay
    together. `options` go to `epitome.split`.

    The default method gives the smaller part the more typical rows, so any model's test error comes
    out too low. To estimate that error, pass `method="hmp"`. See
    docs/performance/split-experiments.md#the-error-that-a-validation-part-estimates.
    """
    _check_options(options)
    lengths = {array.shape[0] if hasattr(array, "shape") else len(array) for array in arrays}
    if len(lengths) != 1:
        raise ValueError("give one or more arrays with the same number of rows")
    settings = _settings(options, random_state, groups)
    sizes = _sizes(lengths.pop(), train_size, test_size)
    result = split(arrays[0], sizes, stratify=stratify, **settings)
    train, test = result.rows_of(0), result.rows_of(1)
    if shuffle:
        # Unlike Generator, RandomState promises the same stream in every NumPy release.
        generator = np.random.RandomState(settings["seed"] % 2**32)
        train, test = generator.permutation(train), generator.permutation(test)
    return [take_rows(array, rows) for array in arrays for rows in (train, test)]


class HomogeneousKFold:
    """A cross-validator whose folds each look like the whole of X.

    With `stratify=True`, each fold has its share of each class of y; a column of X may stand in its
    place. Rows with equal `groups` stay in one fold. With `balance_y`, y counts as one more column,
    which suits regression. `shuffle` changes nothing, as folds never follow the order of the rows.
    `options` go to `epitome.split`.
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        stratify: Any = False,
        balance_y: bool = False,
        shuffle: bool = False,
        random_state: Any = None,
        **options: Any,
    ) -> None:
        if not isinstance(n_splits, (int, np.integer)) or n_splits < 2:
            raise ValueError(f"n_splits must be a whole number from 2, not {n_splits!r}")
        _check_options(options)
        self.n_splits = n_splits
        self.stratify = stratify
        self.balance_y = balance_y
        self.shuffle = shuffle
        self.random_state = random_state
        self.options = options

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """The positions of the training rows and of the test rows, for each fold."""
        by_class = is_bool(self.stratify) and self.stratify
        if y is None and (by_class or self.balance_y):
            raise ValueError("stratify and balance_y need y")
        settings = _settings(self.options, self.random_state, groups)
        if not is_bool(self.stratify):
            settings["stratify"] = self.stratify
        elif by_class:
            settings["stratify"] = y
        if self.balance_y:
            X, settings = _with_target(X, y, settings)
        labels = split(X, folds=self.n_splits, **settings).labels
        for fold in range(self.n_splits):
            yield np.flatnonzero(labels != fold), np.flatnonzero(labels == fold)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def get_metadata_routing(self) -> Any:
        """Asks for `groups`, where scikit-learn's metadata routing is switched on."""
        from sklearn.model_selection import GroupKFold

        return GroupKFold().get_metadata_routing()

    def __repr__(self) -> str:
        settings = {**vars(self), **self.options}
        listed = (f"{name}={value!r}" for name, value in settings.items() if name != "options")
        return f"HomogeneousKFold({', '.join(listed)})"


def _check_options(options: dict[str, Any]) -> None:
    """Refuse at once what `split` would refuse only in the midst of a cross-validation."""
    accepted = inspect.signature(split).parameters.keys() - {"table", "parts", "folds"}
    for name in options.keys() - accepted:
        raise TypeError(f"unexpected keyword argument {name!r}")


def _settings(options: dict[str, Any], random_state: Any, groups: Any) -> dict[str, Any]:
    """Keywords for `split`, whose `seed` and `group` may stand in for scikit-learn's names."""
    for ours, theirs, value in (
        ("seed", "random_state", random_state),
        ("group", "groups", groups),
    ):
        if ours in options and value is not None:
            raise ValueError(f"give either {theirs} or {ours}")
    return {"group": groups, **options, "seed": _seed_of(options.get("seed", random_state))}


def _with_target(X: Any, y: Any, settings: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    """X with y beside it, and settings whose masks and positions still mean the columns of X."""
    features, target = pd.DataFrame(as_table(X)), pd.DataFrame(as_table(y))
    if len(features) != len(target):
        raise ValueError(f"y has {len(target)} values, but X has {len(features)} rows")
    target = target.set_axis([f"(y{j})" for j in range(target.shape[1])], axis=1)
    own, settings = Columns(features), dict(settings)
    for option, value in settings.items():
        if option in ("columns", "ignore", "categorical") and value is not None:
            settings[option] = own.labels_of(value, option)
        elif option in ("group", "stratify") and own.is_key(value):
            settings[option] = own.label_of(value, option)
        elif option == "weights" and hasattr(value, "items"):
            settings[option] = {own.label_of(key, option): w for key, w in value.items()}
    if settings.get("columns") is not None:
        settings["columns"] += list(target.columns)
    frames = [features.reset_index(drop=True), target.reset_index(drop=True)]
    return pd.concat(frames, axis=1), settings


def _seed_of(random_state: Any) -> int:
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is not None and not isinstance(random_state, numbers.Integral):
        raise ValueError(f"random_state must be a whole number or a RandomState: {random_state!r}")
    return int(random_state or 0)


def _sizes(rows: int, train_size: Any, test_size: Any) -> list[int]:
    """The rows to train on, to test on and, if any are left, to leave out."""

    def count(size: Any, name: str, rounded: Any) -> int:
        if isinstance(size, numbers.Integral) and 0 < int(size) < rows:
            return int(size)
        if isinstance(size, numbers.Real) and 0 < float(size) < 1:
            return int(rounded(size * rows))
        raise ValueError(f"{name} must be a share below 1 or a count below {rows}, not {size!r}")

    if train_size is None:
        test = count(DEFAULT_TEST_SHARE if test_size is None else test_size, "test_size", math.ceil)
        train = rows - test
    else:
        train = count(train_size, "train_size", math.floor)
        test = rows - train if test_size is None else count(test_size, "test_size", math.ceil)
    if train == 0 or train + test > rows:
        raise ValueError(f"cannot take {train} training and {test} test rows from {rows}")
    return [size for size in (train, test, rows - train - test) if size > 0]
