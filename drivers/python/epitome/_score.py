from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._arrays import whole_numbers
from ._messages import keywords_in_errors
from ._split import Split
from ._tables import ColumnKey, encode, one_or_many


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    standard_error: float
    sample: str
    """Empty for an exact value; for an estimate, what it rests on."""
    by_part: list[float]
    """Each part's figure, where `value` is the worst part's."""
    random: float | None
    """What random splits of the same sizes give, if that was asked for."""


@dataclass(frozen=True, eq=False, repr=False)
class Score(Mapping[str, float]):
    """Maps each measure's name to its value."""

    details: dict[str, Measurement]

    def __getitem__(self, name: str) -> float:
        return self.details[name].value

    def __iter__(self) -> Iterator[str]:
        return iter(self.details)

    def __len__(self) -> int:
        return len(self.details)

    def __repr__(self) -> str:
        return f"Score({dict(self)})"


def score(
    table: Any,
    labels: Any,
    *,
    measures: Iterable[str] | None = None,
    exact: bool = False,
    random_baseline: bool = False,
    seed: int = 0,
    columns: Iterable[ColumnKey] | None = None,
    ignore: Iterable[ColumnKey] | None = None,
    categorical: Iterable[ColumnKey] | None = None,
    weights: Mapping[Any, float] | None = None,
    missing: Iterable[str] | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    threads: int | None = None,
) -> Score:
    """Measure how closely the parts of any split resemble the whole table.

    `labels` is a `Split`, or each row's part from 0. The default is every measure. The other
    options are those of `split`, and the flags of `epitome score`.
    """
    parts = whole_numbers(labels.labels if isinstance(labels, Split) else labels, "labels", 1)
    options = {
        "measures": None if measures is None else one_or_many(measures),
        "exact": exact,
        "random_baseline": random_baseline,
        "seed": seed,
        "threads": threads,
    }
    with keywords_in_errors():
        encoded = encode(
            table,
            columns=columns,
            ignore=ignore,
            categorical=categorical,
            weights=weights,
            missing=missing,
            decimal=decimal,
            dates=dates,
        )
        measurements = _native.score(encoded, parts, options)
    return Score({each["name"]: Measurement(**each) for each in measurements})
