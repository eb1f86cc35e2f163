"""No command replaces what it reads, or what a user has added to an earlier output."""

import os
import shlex
import shutil

import numpy as np
import pytest
from harness import PROGRAM, ROOT, call, epitome, refusal


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples" / "patients.csv", "table.csv")
    (tmp_path / "rows.txt").write_text("1 2 0\n1 2 0\n0 1 2\n")
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "split - --folds 2 -o table.csv < table.csv",
        "split /dev/stdin --folds 2 --write-table table.csv < table.csv",
        "split table.csv --folds 2 >> table.csv",
        "split table.csv --folds 2 -o soft.csv",
        "split table.csv --folds 2 -o hard.csv",
        "split table.csv --extend labels.csv -o ./labels.csv",
        "split table.csv --folds 2 --record table.csv",
        "score table.csv labels.csv -o labels.csv",
        "effect table.csv labels.csv --outcome age --folds 2 -o labels.csv",
        "median rows.txt -o rows.txt",
        "consensus rows.txt --format tsv -o rows.txt",
    ],
)
def test_an_input_is_never_an_output(folder, line):
    os.symlink("table.csv", "soft.csv")
    os.link("table.csv", "hard.csv")
    (folder / "labels.csv").write_text("part\n" + "0\n1\n" * 120)
    before = contents(folder)
    said = call("sh", "-c", f"{shlex.quote(str(PROGRAM))} {line}", status=2).stderr
    assert "would replace an input" in said and contents(folder) == before


@pytest.mark.parametrize("task", [0, 1])
def test_a_replay_keeps_the_data_of_every_task(folder, task):
    (folder / "data").mkdir()
    for name in "input", "other":
        np.save(f"data/{name}.npy", np.random.default_rng(1).random((50, 2)))
    config = "workload: split\ninstances: {files: data/*.npy}\nparts: [[1, 1]]\nmethods: [fair]\n"
    (folder / "s.yaml").write_text(config)
    epitome("run", "s.yaml")
    before = contents(folder)
    assert "would replace an input" in refusal("replay", "s.h5", task, "-o", "data")
    assert contents(folder) == before


@pytest.mark.parametrize("header", ["row,part,pain", '\ufeff"row";"part";"pain"\r'])
def test_labels_to_which_a_column_was_added_are_not_replaced(folder, header):
    for _ in range(2):
        epitome("split", "table.csv", "--folds", 2, "-o", "labels.csv")
    (folder / "labels.csv").write_text(header + "\n0,1,7\n")
    before = contents(folder)
    assert "'pain' would be lost" in refusal("split", "table.csv", "--folds", 2, "-o", "labels.csv")
    assert contents(folder) == before
