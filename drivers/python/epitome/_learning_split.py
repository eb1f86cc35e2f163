"""Splits the X and y of a learning task, which may be any arrays that a model could take."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sized
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from ._columns import Columns
from ._messages import warn
from ._sparse import reduced_if_sparse
from ._split import Split, split
from ._tables import SKIPS_FAULTY_COLUMNS, as_table


def split_for_learning(X: Any, y: Any, settings: dict[str, Any]) -> Split:
    """`split` with y as its target, by the columns of X that it can read."""
    with skipping_faulty_columns():
        return _split_with_target(X, y, settings)


@contextmanager
def skipping_faulty_columns() -> Iterator[None]:
    token = SKIPS_FAULTY_COLUMNS.set(True)
    try:
        yield
    finally:
        SKIPS_FAULTY_COLUMNS.reset(token)


def _split_with_target(X: Any, y: Any, settings: dict[str, Any]) -> Split:
    features = usable_features(X)
    takes_target = settings.get("method") in (None, "holdout") and settings.get("order") is None
    if y is None or settings.get("target") is not None or not takes_target:
        return split(features, **settings)
    try:
        aimed: dict[str, Any] = {**settings, "target": as_table(y)}
        return split(features, **aimed)
    except ValueError as error:
        # The second array need not be a target at all. If the fault lies elsewhere, it recurs here.
        result = split(features, **settings)
        warn([f"y is not used as the target, so only the features are balanced: {error}"])
        return result


def with_target_as_column(
    X: Any, y: Any, settings: dict[str, Any]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """X with y beside it, and settings whose masks and positions still mean the columns of X."""
    features = pd.DataFrame(as_table(reduced_if_sparse(usable_features(X), settings)))
    target = pd.DataFrame(as_table(y))
    if len(features) != len(target):
        raise ValueError(f"y has {len(target)} values, but X has {len(features)} rows")
    target = target.set_axis([f"(y{j})" for j in range(target.shape[1])], axis=1)
    own, settings = Columns(features), dict(settings)
    for option, value in settings.items():
        if option in ("columns", "ignore", "categorical") and value is not None:
            settings[option] = own.labels_of(value, option)
        elif option in ("group", "stratify", "order") and own.is_key(value):
            settings[option] = own.label_of(value, option)
        elif option == "weights" and hasattr(value, "items"):
            settings[option] = {own.label_of(key, option): w for key, w in value.items()}
    if settings.get("columns") is not None:
        settings["columns"] += list(target.columns)
    frames = [features.reset_index(drop=True), target.reset_index(drop=True)]
    return pd.concat(frames, axis=1), settings


def usable_features(X: Any) -> Any:
    """X, unless its items are lists or arrays of different shapes. Then only their sizes."""
    is_list = isinstance(X, (list, tuple)) or (getattr(X, "ndim", 0) == 1 and X.dtype == object)
    if not is_list or not all(
        isinstance(item, Sized) and not isinstance(item, (str, bytes, Mapping)) for item in X
    ):
        return X
    shapes = [getattr(item, "shape", (len(item),)) for item in X]
    if len(set(shapes)) <= 1:
        return X
    warn(["the items of the first array differ in length, so only their lengths are balanced"])
    return pd.DataFrame({"length": [np.prod(shape) for shape in shapes]})
