"""Makes flags of the options that the library declares."""

from __future__ import annotations

import argparse
import functools
from typing import Any

from .. import _native
from .._options import declared


def add_flags(group: argparse._ArgumentGroup, *lists: str) -> None:
    """Each value is stored under the option's keyword, and is None if the flag is not given."""
    for option in declared(*lists):
        settings: dict[str, Any] = {"action": "store_true"}
        if option.type != "flag":
            is_list = option.type == "words"
            settings = {
                "action": "extend" if is_list else "store",
                "type": functools.partial(_parse, option),
                "metavar": option.placeholder + (",..." if is_list else ""),
            }
        description = option.description.replace("%", "%%")
        group.add_argument(
            option.flag, dest=option.keyword, default=None, help=description, **settings
        )


def _parse(option: _native.Option, text: str) -> Any:
    try:
        return option.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(getattr(error, "with_flags", error)) from None
