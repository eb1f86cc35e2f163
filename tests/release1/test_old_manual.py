"""The examples of release 1.1's manual still run."""

import sys
from pathlib import Path

import pytest
from harness import call, summary

MANUAL = Path(__file__).parent / "manual"


@pytest.mark.parametrize("page", sorted({script.stem for script in MANUAL.iterdir()}))
def test_the_commands_and_then_the_python_of_a_page_succeed(page):
    for suffix, interpreter in ((".sh", ["bash", "-e"]), (".py", [sys.executable])):
        script = MANUAL / (page + suffix)
        if script.exists():
            call(*interpreter, script, input="")


@pytest.mark.parametrize(
    "config, tasks",
    [
        ("median", 44_100),
        ("median-distances", 15_200),
        ("split", 1_400),
        ("split-kmeans", 720),
        ("split-methods", 480),
    ],
)
def test_the_papers_configs_plan_the_same_tasks(config, tasks):
    assert summary("run", f"configs/paper/{config}.yaml", "--dry-run")["tasks"] == tasks
