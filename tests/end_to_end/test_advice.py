"""No message advises an option that its command lacks.

The messages are checked in the sources, and as commands say them of inputs that are hard to read.
"""

import functools
import re

import pytest
from harness import PROGRAM, ROOT, call, epitome

ON_TABLES = "split score effect allocate sample estimate"
ON_PAIRS = "median consensus"
# The commands that the messages of a folder may reach. The innermost folder counts.
REACH = {
    "drivers/hdf5": ON_TABLES,
    "drivers/io/src/bytes": f"{ON_TABLES} {ON_PAIRS}",
    "drivers/io/src/delimited": f"{ON_TABLES} {ON_PAIRS}",
    "drivers/io/src/tables": ON_TABLES,
    "drivers/io/src/labels": "split score effect allocate",
    "drivers/io/src/correspondences": ON_PAIRS,
    "drivers/io/src/correspondences/consensus": "consensus",
    "lib/src/table": "split score effect allocate sample",
    "lib/src/correspondence": ON_PAIRS,
    "lib/src/ranking": "median",
    "lib/src/median": "median",
    "lib/src/match": "match",
    "lib/src/consensus": "consensus",
    "lib/src/score": "split score",
    "lib/src/split": "split allocate",
    "lib/src/effect": "effect",
    "lib/src/estimate": "estimate",
    "lib/src/sample": "sample",
}
# What a file names only in work that this option starts, or beside the name of its command.
KNOWN_TO_APPLY = {
    "scratch_file.cpp": "--scratch",
    "parts_folder.cpp": "--write-parts",
    "joined_table.cpp": "--write-parts --write-table",
    "table_file.cpp": "--write-parts --write-table",
    "record_file.cpp": "--record --extend",
    "allocation_rules.cpp": "--capacity",
    "batch_options.cpp": "--gap",
    "ordered_split.cpp": "--gap",
    "median_input.cpp": "--verdicts",
    "roles.cpp": "--apart",
    "table_encoder.cpp": "--order",
    "side_data.cpp": "--allow-unknown --distance",
}


@functools.cache
def commands():
    listed = call(PROGRAM, "--help").stdout.lower().split("subcommands:")[1]
    return re.findall(r"^  ([a-z]+) ", listed, re.MULTILINE)


@functools.cache
def flags_of(command):
    listed = call(PROGRAM, command, "--help").stdout
    return set(re.findall(r"^ +(?:-\w, ?)?(--[a-z-]+)", listed, re.MULTILINE))


def foreign_advice(words, said):
    """The flags of other commands in what one has said, but for sentences that name theirs."""
    faults = []
    for sentence in re.split(r"\. |\n", said) if words and words[0] in commands() else []:
        named = [command for command in commands() if f"epitome {command}" in sentence]
        for flag in re.findall(r"(?<![\w-])--[a-z][a-z-]*", sentence):
            is_right = any(flag in flags_of(command) for command in [words[0], *named])
            if not is_right and flag not in words and any(flag in flags_of(c) for c in commands()):
                faults.append(flag)
    return faults


def mentions():
    for folder in "lib", "drivers":
        for file in sorted((ROOT / folder).rglob("*.?pp")):
            for option in re.findall(r'\bmention\(\s*"([a-z-]+)"', file.read_text()):
                yield str(file.relative_to(ROOT)), f"--{option}"


def test_every_option_that_a_message_names_exists():
    known = set().union(*map(flags_of, commands()))
    assert len(set(mentions())) > 50
    assert [mention for mention in mentions() if mention[1] not in known] == []


def test_a_message_names_only_options_of_every_command_that_it_may_reach():
    faults = set()
    for file, flag in mentions():
        start = max((start for start in REACH if file.startswith(start)), key=len, default=None)
        if start and flag not in KNOWN_TO_APPLY.get(file.split("/")[-1], "").split():
            lacking = [
                c for c in REACH[start].split() if c in commands() and flag not in flags_of(c)
            ]
            faults |= {f"{file}: {flag} in {' '.join(lacking)}"} if lacking else set()
    assert not faults, "\n".join(sorted(faults))


@pytest.mark.parametrize(
    "said, faults",
    [
        ("give --skip 2, or --memory 1G", ["--memory"]),
        ("there is no row. Run epitome split --memory 1G. Or give --folds", ["--folds"]),
        ("Launch with 'srun --mpi=pmix'", []),
    ],
)
def test_advice_for_another_command_is_found_unless_it_names_that_command(said, faults):
    assert foreign_advice(["score", "table.csv"], said) == faults


HARD_TABLES = {
    "decimals": "a;b\n1,234;1\n2,345;2\n3,456;4\n5,678;7\n",
    "dates": "a,b\n01/02/2024,1\n02/03/2024,2\n03/04/2024,4\n04/05/2024,7\n",
    "stray": "a,b\n1,1\n2,2\nabout 3,4\n4,7\n",
    "ragged": "a,b\n1,1\n2,2,2\n3,4\n4,7\n",
    "units": "a,b\nkg,cm\n1,1\n2,2\n3,4\n4,7\n",
    "copies": "a,b\n1,1\n1,1\n1,1\n3,4\n",
}


@pytest.mark.parametrize("table", HARD_TABLES)
@pytest.mark.parametrize(
    "line", ["split t.csv --folds 2", "score t.csv parts.csv", "median t.csv", "consensus t.csv"]
)
def test_what_a_command_says_of_a_hard_table_is_of_use_in_it(tmp_path, line, table):
    (tmp_path / "t.csv").write_text(HARD_TABLES[table])
    (tmp_path / "parts.csv").write_text("part\n0\n1\n0\n1\n")
    said = epitome(*line.split(), cwd=tmp_path, status=None).stderr
    assert said and not foreign_advice(line.split(), said), said


def test_a_stray_word_in_an_outcome_is_no_reason_to_ignore_the_outcome(tmp_path):
    (tmp_path / "t.csv").write_text("x\n" + "".join(f"{x * x % 31}\n" for x in range(30)))
    epitome("sample", "t.csv", "--rows", 8, "-o", "s.csv", cwd=tmp_path)
    lines = (tmp_path / "s.csv").read_text().splitlines()
    answers = ["y", "about 4", *range(7)]
    (tmp_path / "s.csv").write_text("".join(f"{line},{y}\n" for line, y in zip(lines, answers)))
    said = epitome("estimate", "t.csv", "s.csv", "--outcome", "y", cwd=tmp_path, status=2).stderr
    assert "--missing" in said and not foreign_advice(["estimate"], said)
