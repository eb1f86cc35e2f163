"""The library's errors and warnings, in Python's terms."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class EpitomeWarning(UserWarning):
    """What the command would print as a warning."""


def _with_keywords(message: str) -> str:
    """The library names the command's flags: --min-votes becomes min_votes."""
    return re.sub(r"(?<=[ (])--([a-z-]+)", lambda flag: flag[1].replace("-", "_"), message)


@contextmanager
def keywords_in_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if error.args and isinstance(error.args[0], str):
            error.args = (_with_keywords(error.args[0]), *error.args[1:])
        raise


def warn(messages: Iterable[str]) -> None:
    """Warn, on the line that called this function's caller."""
    for message in messages:
        warnings.warn(_with_keywords(message), EpitomeWarning, stacklevel=3)
