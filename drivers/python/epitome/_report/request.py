"""What the user asks of the report on a results file."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from .tables import Term
from .words import in_words

UNITS_IN_AN_INCH = {"mm": 25.4, "cm": 2.54, "in": 1.0, "pt": 72.27}
COLUMN_WIDTH = 85 / UNITS_IN_AN_INCH["mm"]
LEAST_WIDTH, MOST_WIDTH = 2.0, 20.0


class Names:
    """Gives the user's own name for a method, a data set, a column or an axis."""

    def __init__(self, renamings: Iterable[Sequence[str]] = ()) -> None:
        self._new = {old: new for old, new in renamings}
        self._seen: set[str] = set()

    def __call__(self, old: str) -> str:
        self._seen.add(old)
        return self._new.get(old, old)

    def words(self, column: str) -> str:
        """A column in words, for a heading or an axis. The user may rename it or those words."""
        self._seen.add(column)
        return self._new[column] if column in self._new else self(in_words(column))

    def term(self, column: str) -> Term:
        """A column for a table."""
        return Term(self(column), self.words(column))

    def distinct(self, olds: Sequence[str], defaults: Sequence[str]) -> list[str]:
        """The names of things that must not be taken for one another.

        One that the user has not renamed as a whole gets its entry in `defaults`.
        """
        self._seen.update(olds)
        news = [self._new.get(old, default) for old, default in zip(olds, defaults)]
        owners: dict[str, str] = {}
        for old, new in zip(olds, news):
            if owners.setdefault(new, old) != old:
                raise ValueError(f"--rename: {owners[new]!r} and {old!r} would both be {new!r}")
        return news

    def check_all_used(self) -> None:
        """Raises ValueError at an old name that the report never asked for."""
        for old in (old for old in self._new if old not in self._seen):
            nearest = difflib.get_close_matches(old, sorted(self._seen), cutoff=0.4)
            hint = f"; the nearest names are {', '.join(map(repr, nearest))}" if nearest else ""
            raise ValueError(f"--rename: nothing in the report is called {old!r}{hint}")


@dataclass(frozen=True)
class Request:
    names: Names = field(default_factory=Names)
    width: float | None = None
    """In inches. Without it, rankings are one column wide, and sweeps as wide as the page."""
    rank_by: Sequence[str] = ()
    """Figures, each perhaps with ":min" or ":max". Without any, the report chooses."""
    drops_unsolved: bool = False
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    without: Mapping[str, Sequence[str]] = field(default_factory=dict)
    axis: str | None = None
    """The key on the horizontal axis. Without it, the report chooses."""

    @property
    def column_width(self) -> float:
        return self.width or COLUMN_WIDTH


def parse_filter(flag: str, texts: Sequence[str]) -> dict[str, list[str]]:
    """Each key's values in texts such as "method=hmp,n=10,20"."""
    values: dict[str, list[str]] = {}
    for text in texts:
        key = None
        for piece in text.split(","):
            if "=" in piece:
                key, _, piece = piece.partition("=")
            if key is None:
                raise ValueError(f"{flag} takes KEY=VALUE,..., such as method=hmp, not {text!r}")
            values.setdefault(key.strip(), []).append(piece.strip())
    return values


def parse_width(text: str) -> float:
    """The inches of a length such as "85mm". A point is TeX's: 72.27 make an inch."""
    found = re.fullmatch(r"\s*(\d+(?:\.\d*)?)\s*(mm|cm|in|pt)\s*", text.lower())
    inches = float(found[1]) / UNITS_IN_AN_INCH[found[2]] if found else 0
    if not LEAST_WIDTH <= inches <= MOST_WIDTH:
        raise ValueError(
            f"--width takes a length from {LEAST_WIDTH:g}in to {MOST_WIDTH:g}in with its unit,"
            f" such as 85mm, 8.5cm, 3.3in or 241pt, not {text!r}"
        )
    return inches
