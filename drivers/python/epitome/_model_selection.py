"""Splitters with scikit-learn's interfaces. They do not need scikit-learn itself."""

from __future__ import annotations

import inspect
import math
import numbers
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import is_bool
from ._consecutive_folds import can_follow_one_another, codes_by_appearance, consecutive_folds
from ._fold_classes import classes_to_cover, lacking_classes_warning
from ._frames import take_rows
from ._learning_split import split_for_learning, with_target_as_column
from ._messages import warn
from ._split import split

DEFAULT_TEST_SHARE = 0.25

NEED_A_SHUFFLE = ["apart", "method", "extend", "keep_duplicates_together"]
"""The keywords that a cut in the order of the rows cannot honour."""
Fold = tuple[NDArray[np.intp], NDArray[np.intp]]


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
    """scikit-learn's `train_test_split`, with a test set that estimates a model's error closely.

    The first array holds the features. The second is the target, unless `target` gives another or
    is False. The sizes are scikit-learn's. Without `random_state` the result is always the same.
    With `shuffle=False` the test set is the last rows, and with `order` the latest. Rows with equal
    `groups` stay together, and so do copies.
    A later array may be None, as weights often are, and then both its parts are None.
    `options` go to `epitome.split`.
    """
    _check_options(options)
    lengths = {_length_of(array) for array in arrays if array is not None}
    if len(lengths) != 1 or arrays[0] is None:
        raise ValueError("give one or more arrays with the same number of rows")
    settings = _settings({**options, "stratify": stratify}, random_state, groups)
    sizes = _sizes(lengths.pop(), train_size, test_size)
    is_cut = not shuffle and _is_cut_as_it_stands(settings)
    if is_cut and stratify is not None:
        raise ValueError("shuffle=False cuts the rows as they stand, so it cannot go with stratify")
    if is_cut and settings.get("group") is None:
        train, test = np.arange(sizes[0]), sizes[0] + np.arange(sizes[1])
    else:
        if is_cut and can_follow_one_another(settings, sum(sizes)):
            order = codes_by_appearance(arrays[0], settings, "group", sum(sizes))
            settings.update(order=order, group=None)
        result = split_for_learning(
            arrays[0], arrays[1] if len(arrays) > 1 else None, {**settings, "parts": sizes}
        )
        train, test = result.rows_of(0), result.rows_of(1)
        if shuffle:
            # Unlike Generator, RandomState promises the same stream in every NumPy release.
            generator = np.random.RandomState(result.seed % 2**32)
            train, test = generator.permutation(train), generator.permutation(test)
    return [
        None if array is None else take_rows(array, rows)
        for array in arrays
        for rows in (train, test)
    ]


class HomogeneousKFold:
    """A cross-validator whose folds keep copies together, and each have their share of each class.

    y is the target, unless `target` gives another or is False; folds are stratified if it holds
    classes. `stratify=True` says that it does, and a column of X may stand in its place. Rows with
    equal `groups` stay in one fold. With `shuffle=False` the folds are consecutive rows, as those
    of `KFold`. Without `random_state` they are always the same. `options` go to `epitome.split`.

    With `balance_y`, the folds are as even in y and X as the method `fair` can make them, so the
    spread of their scores understates the uncertainty.
    """

    def __init__(
        self,
        n_splits: int = 5,
        *,
        stratify: Any = False,
        balance_y: bool = False,
        shuffle: bool = True,
        random_state: Any = None,
        **options: Any,
    ) -> None:
        if not isinstance(n_splits, (int, np.integer)) or n_splits < 2:
            raise ValueError(f"n_splits must be a whole number from 2, not {n_splits!r}")
        _check_options(options)
        if "seed" in options and random_state is not None:
            raise ValueError("give either random_state or seed")
        self.n_splits = n_splits
        self.stratify = stratify
        self.balance_y = balance_y
        self.shuffle = shuffle
        # Searches that need constant folds take only a whole number here for a promise of those.
        self.random_state = options.pop("seed", 0 if random_state is None else random_state)
        self.options = options
        self._groups_request: bool | str | None = True

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Fold]:
        """The positions of the training rows and of the test rows, for each fold."""
        by_class = is_bool(self.stratify) and self.stratify
        if y is None and (by_class or self.balance_y):
            raise ValueError("stratify and balance_y need y")
        settings = _settings(self.options, self.random_state, groups)
        if not is_bool(self.stratify):
            settings["stratify"] = self.stratify
        elif by_class:
            settings["stratify"] = y
        if (
            not self.shuffle
            and _is_cut_as_it_stands(settings)
            and can_follow_one_another(settings, _length_of(X))
        ):
            yield from self._consecutive(X, settings)
            return
        classes = classes_to_cover(X, y, settings.get("stratify"))
        if self.balance_y:
            (X, settings), y = with_target_as_column(X, y, {"method": "fair", **settings}), None
        for _ in range(self.get_n_splits() // self.n_splits):
            result = split_for_learning(X, y, {**settings, "folds": self.n_splits})
            if lacking := lacking_classes_warning(classes, result.labels):
                warn([lacking])
                classes = None  # Once is enough for all repeats.
            for fold in range(self.n_splits):
                yield np.flatnonzero(
                    (result.labels != fold) & (result.labels >= 0)
                ), result.rows_of(fold)
            settings["seed"] = int(np.random.RandomState(result.seed % 2**32).randint(2**62))

    def _consecutive(self, X: Any, settings: dict[str, Any]) -> Iterator[Fold]:
        folds = consecutive_folds(X, _length_of(X), self.n_splits, settings)
        for fold in list(range(self.n_splits)) * (self.get_n_splits() // self.n_splits):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def set_split_request(self, *, groups: bool | str | None = True) -> HomogeneousKFold:
        """Says whether metadata routing is to pass `groups`, or under which name."""
        from sklearn.model_selection import GroupKFold

        GroupKFold().set_split_request(groups=groups)  # It refuses what scikit-learn would.
        self._groups_request = groups
        return self

    def get_metadata_routing(self) -> Any:
        """Asks for `groups`, where scikit-learn's metadata routing is switched on."""
        from sklearn.model_selection import GroupKFold

        routing = GroupKFold().get_metadata_routing()
        routing.split.add_request(param="groups", alias=self._groups_request)
        return routing

    def __repr__(self) -> str:
        settings = {**vars(self), **self.options}
        hidden = ("options", "_groups_request")
        listed = (f"{name}={value!r}" for name, value in settings.items() if name not in hidden)
        return f"{type(self).__name__}({', '.join(listed)})"


class HomogeneousGroupKFold(HomogeneousKFold):
    """`HomogeneousKFold` that refuses to split without groups, as `GroupKFold` does.

    An outer `groups=` does not reach an inner search by itself, which then would leak unseen.
    """

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Fold]:
        if groups is None and self.options.get("group") is None:
            raise ValueError("The 'groups' parameter should not be None.")
        return super().split(X, y, groups)


class RepeatedHomogeneousKFold(HomogeneousKFold):
    """`HomogeneousKFold`, `n_repeats` times with different seeds."""

    def __init__(self, n_splits: int = 5, *, n_repeats: int = 10, **settings: Any) -> None:
        if not isinstance(n_repeats, (int, np.integer)) or n_repeats < 1:
            raise ValueError(f"n_repeats must be a whole number from 1, not {n_repeats!r}")
        super().__init__(n_splits, **settings)
        self.n_repeats = n_repeats

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits * self.n_repeats


def _length_of(array: Any) -> int:
    try:
        return int(array.shape[0] if hasattr(array, "shape") else len(array))
    except (TypeError, IndexError):
        raise TypeError(
            f"{array!r:.60} is not an array. Give sizes and other settings by their keywords"
        ) from None


def _is_cut_as_it_stands(settings: dict[str, Any]) -> bool:
    """Under shuffle=False, whether no other keyword decides the parts."""
    if settings.get("order") is not None:
        return False
    if settings.get("gap"):
        raise ValueError("gap needs order, such as order=numpy.arange(len(X))")
    for name in NEED_A_SHUFFLE:
        if settings.get(name) is not None and settings[name] is not False:
            warn([f"in spite of shuffle=False the parts are not consecutive, as {name} is given"])
            return False
    return True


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


def _seed_of(random_state: Any) -> int | str:
    if isinstance(random_state, str) and random_state == "random":
        return random_state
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
