import numpy as np
import pandas as pd
import pytest
from harness import ROOT, summary

import epitome

PATIENTS = ROOT / "examples" / "patients.csv"
VISITS = ROOT / "examples" / "visits.csv"


def labels_of_command(folder, table, *flags):
    summary("split", table, *flags, "-o", folder / "labels.csv")
    return pd.read_csv(folder / "labels.csv")["part"].tolist()


@pytest.mark.parametrize(
    "table, flags, options",
    [
        (PATIENTS, "--parts 80,20", {"parts": [80, 20]}),
        (PATIENTS, "--folds 3 --method hmp", {"folds": 3, "method": "hmp"}),
        (PATIENTS, "--folds 3 --seed 4 --effort 1", {"folds": 3, "seed": 4, "effort": 1}),
        (PATIENTS, "--folds 4 --stratify site", {"folds": 4, "stratify": "site"}),
        (PATIENTS, "--folds 2 --ignore age", {"folds": 2, "ignore": "age"}),
        (PATIENTS, "--folds 2 --columns 2,5", {"folds": 2, "columns": [1, 4]}),
        (PATIENTS, "--folds 2 --weight age=3", {"folds": 2, "weights": {"age": 3}}),
        (VISITS, "--folds 3 --group patient", {"folds": 3, "group": "patient"}),
    ],
)
def test_a_frame_gives_the_labels_of_the_command(tmp_path, table, flags, options):
    expected = labels_of_command(tmp_path, table, *flags.split())
    assert epitome.split(pd.read_csv(table), **options).labels.tolist() == expected


def test_the_dtypes_of_a_frame_do_not_matter():
    plain = pd.read_csv(PATIENTS)
    typed = pd.read_csv(PATIENTS, parse_dates=["enrolled"], dtype={"site": "category"})
    expected = epitome.split(plain, folds=3).labels
    for frame in (typed, plain.convert_dtypes(), pd.read_csv(PATIENTS, dtype=str)):
        assert (epitome.split(frame, folds=3).labels == expected).all()


@pytest.mark.parametrize("form", [np.array, np.asfortranarray, np.ndarray.tolist, pd.DataFrame])
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int16])
def test_an_array_gives_the_labels_of_the_command(tmp_path, form, dtype):
    array = np.random.default_rng(1).normal(0, 100, (200, 3)).astype(dtype)
    np.save(tmp_path / "table.npy", array)
    expected = labels_of_command(tmp_path, tmp_path / "table.npy", "--parts", "3,1")
    assert epitome.split(form(array), [3, 1]).labels.tolist() == expected


def test_score_gives_the_figures_of_the_command(tmp_path):
    labels = labels_of_command(tmp_path, PATIENTS, "--parts", "80,20")
    command = summary("score", PATIENTS, tmp_path / "labels.csv")
    score = epitome.score(pd.read_csv(PATIENTS), labels, random_baseline=True)
    assert {"energy_ratio", "mean_gap", "kl"} < set(score)
    assert score == {name: command[name] for name in score}
    assert score["energy_ratio"] < score.details["energy_ratio"].random


def test_extending_moves_no_old_row_and_keeps_the_shares():
    table = np.random.default_rng(2).normal(size=(200, 2))
    old = epitome.split(table[:100], [80, 20])
    new = epitome.split(table, extend=old)
    assert (new.labels[:100] == old.labels).all()
    assert new.sizes == [160, 40]


def test_copies_that_cross_parts_are_warned_of():
    table = np.repeat(np.arange(50), 2)
    with pytest.warns(epitome.EpitomeWarning, match="keep_duplicates_together"):
        assert epitome.split(table, folds=2).crossing_copies > 0
    assert epitome.split(table, folds=2, keep_duplicates_together=True).crossing_copies == 0


@pytest.mark.parametrize(
    "table, options, cause",
    [
        (np.eye(4), {}, "parts"),
        (np.eye(4), {"folds": 5}, "folds"),
        (np.eye(4), {"parts": [1, 0]}, "share"),
        (np.eye(4), {"parts": "80,20"}, "parts"),
        (np.eye(4), {"folds": 2, "method": "hpm"}, "did you mean 'hmp'"),
        (np.eye(4), {"folds": 2, "seed": -1}, "seed"),
        (np.eye(4), {"folds": 2, "ignore": [4]}, "no column 4"),
        (np.eye(4), {"folds": 2, "group": [1, 2]}, "2 values"),
        (np.eye(4), {"folds": 2, "extend": [0, 1, 0, 1, 0]}, "5 labels"),
        (np.zeros((2, 2, 2)), {"folds": 2}, "dimensions"),
        (np.zeros((0, 2)), {"folds": 2}, "rows"),
        ([[1, 2], [3]], {"folds": 2}, "length"),
        ([1, np.inf, 3], {"folds": 2}, "row 2"),
        ([*range(40), "oops"], {"folds": 2}, "oops"),
        ("table.csv", {"folds": 2}, "read the file"),
    ],
)
def test_bad_input_is_a_value_error(table, options, cause):
    with pytest.raises(ValueError, match=cause):
        epitome.split(table, **options)


@pytest.mark.parametrize("labels", [[0, 1], [0, 0, 0, 0], [0, 1, 0.5, 1], [0, 1, -1, 1]])
def test_labels_that_are_no_split_are_a_value_error(labels):
    with pytest.raises(ValueError):
        epitome.score(np.eye(4), labels)
