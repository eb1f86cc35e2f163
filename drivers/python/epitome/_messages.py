"""The library's warnings, in Python's terms."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable

from . import _native


class EpitomeWarning(UserWarning):
    """What the command would print as a warning."""


def warn(messages: Iterable[str | _native.Message]) -> None:
    """Warn, on the line of the user's code that called the package."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        level, frame = level + 1, frame.f_back
    for message in messages:
        text = message if isinstance(message, str) else message.with_keywords()
        warnings.warn(text, EpitomeWarning, stacklevel=level)
