"""Every real table works as it is, and the score agrees with the independent judge."""

import runpy

import numpy as np
import pytest
from harness import SHARED, judge, summary

# The rows, and the columns after encoding, as the tables' notes give them.
TABLES = {
    "iris.csv": (150, 7),
    "faithful.csv": (272, 2),
    "penguins.csv": (344, 17),
    "concrete.csv": (1030, 9),
    "digits.csv": (1797, 62),
    "abalone.data": (4177, 11),
    "credit.csv": (4454, 34),
    "winequality-white.csv": (4898, 12),
    "letter.csv": (20000, 42),
    "chem97.csv": (31022, 9),
    "adult.data": (32561, 110),
    "diamonds.csv": (53940, 27),
    "shuttle.csv": (58000, 16),
    "skin.txt": (245057, 4),
}
WITHOUT_HEADER = {"abalone.data", "adult.data", "skin.txt"}
QUICK_TO_JUDGE = [name for name, (rows, _) in TABLES.items() if rows <= 5000]


@pytest.mark.parametrize("name", TABLES)
def test_a_real_table_is_encoded_as_the_judge_does(name, real_data, tmp_path):
    table, labels, matrix = real_data / "tables" / name, tmp_path / "l.csv", tmp_path / "m.npy"
    # The judge takes the students' running number for a feature.
    every = ["--columns", "1,2,3,4,5,6,7,8"] if name == "chem97.csv" else []
    task = ["--folds", 2, "--method", "random", "--copies", "free", *every]
    result = summary("split", table, *task, "-o", labels)
    assert (result["rows"], result["columns"]) == TABLES[name]
    assert not [warning for warning in result["warnings"] if "duplicate" not in warning]

    load = runpy.run_path(str(SHARED / "judge" / "split.py"))["load"]
    np.save(matrix, load(table, name not in WITHOUT_HEADER))
    every_feature = ["--columns", ",".join(map(str, range(1, result["columns"] + 1)))]
    ours, judges = (
        summary("score", source, labels, "--measures", "mean_gap", *listed)["by_column"]
        for source, listed in ((table, every), (matrix, every_feature))
    )
    expected = [feature["gap"] for feature in judges]
    assert [feature["gap"] for feature in ours] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("name", QUICK_TO_JUDGE)
def test_the_score_agrees_with_the_judge(name, real_data, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # the judge crawls when its threads compete
    table, labels = real_data / "tables" / name, tmp_path / "labels.csv"
    split = summary("split", table, "--parts", "80,20", "-o", labels)
    ours = summary("score", table, labels, "--measures", "energy_ratio,mean_gap")
    verdict = judge("split", table, labels, *["--no-header"] * (name in WITHOUT_HEADER))
    assert split["sizes"] == ours["sizes"] == verdict["sizes"]
    assert ours["energy_ratio"] == pytest.approx(verdict["energy_ratio"], rel=1e-4)
    assert ours["mean_gap"] == pytest.approx(verdict["mean_gap"], rel=1e-4)
    assert split["mean_gap"] == pytest.approx(ours["mean_gap"], abs=1e-7)
