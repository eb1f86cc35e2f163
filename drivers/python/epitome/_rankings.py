"""Turns rankings in lists, sets, dicts and arrays into the items and ranks of the library."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from ._pair_frames import is_missing, name_of

RANKING_KINDS = ("orderings", "ranks", "scores")


def is_ordering(given: Any) -> bool:
    """Whether it lists names or sets of tied items, which neither pairs nor images can be."""
    if type(given) is list and given and type(given[0]) is str:
        return True
    if not isinstance(given, (list, tuple, np.ndarray, pd.Index)) or np.ndim(given[:0]) != 1:
        return False
    first = next((each for each in given if not is_missing(each)), None)
    if isinstance(first, numbers.Real) and not isinstance(given, np.ndarray):
        return any(isinstance(each, Set) for each in given)
    return isinstance(first, (str, Set))


def as_told(inputs: Any, options: Mapping[str, Any]) -> Any:
    """Rankings that are in no frame, after the options that say how to read a table."""
    for role in ("judge", "count", "columns", "ignore"):
        if options.get(role) is not None:
            raise ValueError(f"{role} picks columns, so it needs a DataFrame")
    told = options.get("missing")
    marks = {name_of(mark) for mark in np.array([] if told is None else told, dtype=object).flat}

    def unmarked(cell: Any) -> Any:
        return None if name_of(cell) in marks else cell

    def without_marks(given: Any) -> Any:
        if isinstance(given, pd.Series):
            return given.mask(given.map(name_of).isin(marks))
        if isinstance(given, Mapping):
            return {key: unmarked(cell) for key, cell in given.items()}
        return [*map(unmarked, given)] if isinstance(given, (list, tuple, np.ndarray)) else given

    if str(options.get("by")).lower() == "column":
        if not all(isinstance(row, (list, tuple, np.ndarray)) for row in inputs):
            raise ValueError('by="column" needs a DataFrame, an array or a list of rows')
        inputs = inputs.T if isinstance(inputs, np.ndarray) else [*map(list, zip_longest(*inputs))]
    if marks and isinstance(inputs, Mapping):
        return {key: without_marks(each) for key, each in inputs.items()}
    return [*map(without_marks, inputs)] if marks else inputs


def rankings_from(
    given: Iterable[Any], name: str, kind: str, named: Callable[[Any], str]
) -> dict[str, Any]:
    numbers_by_name: dict[str, int] = {}
    rankings: list[tuple[Sequence[int], Sequence[float]]] = []
    texts: dict[str, int] = {}  # The items that have come as plain strings.
    for row, each in enumerate(given, 1):
        if kind == "orderings" and type(each) is list:
            try:  # Most ballots have only known names, and need none of the checks below.
                rankings.append(([texts[item] for item in each], range(1, len(each) + 1)))
                continue
            except (KeyError, TypeError):
                pass
        where = f"{name}, row {row}"
        if isinstance(each, (str, bytes, Set)) or not isinstance(each, Iterable):
            raise ValueError(f"{where}: a ranking is a list, not {each!r:.60}")
        entries = _ordering(each, where) if kind == "orderings" else _numbers(each, kind, where)
        items, ranks = [], []
        for item, rank in entries:
            items.append(numbers_by_name.setdefault(named(item), len(numbers_by_name)))
            ranks.append(rank)
            if type(item) is str:
                texts[item] = items[-1]
        rankings.append((items, ranks))
    names = list(numbers_by_name)
    return {"name": name, "items": names, "rankings": rankings, "are_scores": kind == "scores"}


def _ordering(ordering: Iterable[Any], where: str) -> Iterator[tuple[Any, float]]:
    if isinstance(ordering, Mapping):
        raise ValueError(f'{where}: a dict holds no ordering. Give kind="ranks" or kind="scores"')
    for rank, entry in enumerate(ordering, 1):
        for item in entry if isinstance(entry, (Set, list, tuple, np.ndarray)) else [entry]:
            if not is_missing(item) and item != "":
                yield item, rank


def _numbers(given: Iterable[Any], kind: str, where: str) -> Iterator[tuple[Any, float]]:
    """A dict, a Series or pairs name their items. In a row, the items are counted from 0."""
    entries = list(given.items() if isinstance(given, (Mapping, pd.Series)) else given)
    if not all(isinstance(entry, (tuple, list)) and len(entry) == 2 for entry in entries):
        entries = list(enumerate(entries))
    for item, value in entries:
        try:
            number = np.nan if is_missing(value) else float(value)
        except (TypeError, ValueError):
            raise ValueError(f"{where}: {item!r} has {value!r:.60}, which is no number") from None
        yield item, -number if kind == "scores" else np.nan if number == -1 else number
