"""Gives a function the keywords that the library declares for its job."""

from __future__ import annotations

import functools
import inspect
import textwrap
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from . import _native

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def declared(*lists: str) -> list[_native.Option]:
    """The options in the library's lists of these names."""
    return [option for name in lists for option in _native.options(name)]


def takes_options(
    *lists: str,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """The function's `**options` become the options in these lists, in its signature and its help.

    It then refuses any other keyword, as if it had been written out.
    """

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        written = inspect.signature(function)
        parameters = {p.name: p for p in written.parameters.values() if p.kind != p.VAR_KEYWORD}
        lines = []
        for option in declared(*lists):
            default = option.parse(option.default) if option.default else None
            keyword = inspect.Parameter(
                option.keyword, inspect.Parameter.KEYWORD_ONLY, default=default
            )
            parameters.setdefault(option.keyword, keyword)
            lines += textwrap.wrap(
                f"{option.keyword}: {option.description}", 92, subsequent_indent="    "
            )

        @functools.wraps(function)
        def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
            for name in keywords.keys() - parameters.keys():
                raise TypeError(
                    f"{function.__name__}() got an unexpected keyword argument {name!r}"
                )
            return function(*arguments, **keywords)

        vars(checked)["__signature__"] = written.replace(parameters=list(parameters.values()))
        heading = "The options are those of the command, and None stands for the default:"
        checked.__doc__ = "\n".join([inspect.getdoc(function) or "", "", heading, "", *lines])
        return checked

    return decorate
