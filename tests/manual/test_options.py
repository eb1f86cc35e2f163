"""The manual's tables of options, the flags and the keywords all follow the declarations."""

import inspect
import os
import re

import pytest
from harness import ROOT, epitome

from epitome import _native, median, score, split

PAGE = ROOT / "docs" / "reference" / "options.md"
TABLE = re.compile(r"(<!-- options: (\w+) -->\n)(?:\|.*\n)*")
COMMANDS = {
    "split": ["split", "columns", "text"],
    "allocate": ["allocate", "columns", "text"],
    "score": ["score", "columns", "text"],
    "effect": ["effect", "split", "columns", "text"],
    "sample": ["sample", "frame", "text"],
    "estimate": ["estimate", "text"],
    "median": ["median", "inputs", "files"],
    "match": ["match", "text"],
    "consensus": ["consensus", "sheets", "meaning", "text"],
}


def row_of(option):
    value = option.placeholder + (",..." if option.type in ("words", "numbers") else "")
    flag = f"{option.flag} {value}".strip()
    is_usual = option.keyword == option.flag[2:].replace("-", "_")
    notes = [] if is_usual else [f"In Python: `{option.keyword}`"]
    if option.methods:
        notes.append(f"For {', '.join(option.methods)}")
    return f"| `{flag}` | {'. '.join([option.description, *notes])} |\n"


def table_of(name):
    return "| Option | Meaning |\n|---|---|\n" + "".join(map(row_of, _native.options(name)))


def test_the_tables_of_options_are_those_that_are_declared():
    current = TABLE.sub(lambda table: table[1] + table_of(table[2]), PAGE.read_text())
    if os.environ.get("EPITOME_REFRESH_MANUAL"):
        PAGE.write_text(current)
    assert PAGE.read_text() == current, "run ./dev manual"


@pytest.mark.parametrize("command", COMMANDS)
def test_the_page_has_every_flag_of_the_command(command):
    shown = epitome(command, "--help").stdout.partition("Examples:")[0]
    flags = set(re.findall(r"^  (?:-\w,\s*)?\s*(--[a-z-]+)", shown, re.MULTILINE)) - {"--help"}
    assert {flag for flag in flags if f"`{flag}" not in PAGE.read_text()} == set()
    for name in COMMANDS[command]:
        for option in _native.options(name):
            assert {option.flag, f"--no-{option.flag[2:]}"} & flags


@pytest.mark.parametrize(
    "function, lists",
    [
        (split, ["split", "columns", "cells"]),
        (score, ["score", "columns", "cells"]),
        (median, ["median", "inputs"]),
    ],
)
def test_a_function_shows_its_keywords_and_refuses_others(function, lists):
    keywords = {option.keyword for name in lists for option in _native.options(name)}
    assert keywords <= set(inspect.signature(function).parameters)
    assert all(f"\n{keyword}: " in function.__doc__ for keyword in keywords)
    with pytest.raises(TypeError, match="unexpected keyword argument 'sede'"):
        function([[0, 1]], sede=1)
