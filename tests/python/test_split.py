import numpy as np
import pandas as pd
import pytest
from harness import ROOT, summary
from scipy import sparse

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
        (PATIENTS, "--parts 1,1 --ignore age", {"parts": [1, 1], "ignore": "age"}),
        (PATIENTS, "--parts 1,1 --columns 2,5", {"parts": [1, 1], "columns": [1, 4]}),
        (PATIENTS, "--parts 1,1 --weight age=3", {"parts": [1, 1], "weights": {"age": 3}}),
        (VISITS, "--folds 3 --group patient", {"folds": 3, "group": "patient"}),
    ],
)
def test_a_frame_gives_the_labels_of_the_command(tmp_path, table, flags, options):
    expected = labels_of_command(tmp_path, table, *flags.split())
    assert epitome.split(pd.read_csv(table), **options).labels.tolist() == expected


def test_the_dtypes_of_a_frame_do_not_matter():
    plain = pd.read_csv(PATIENTS)
    typed = pd.read_csv(PATIENTS, parse_dates=["enrolled"], dtype={"site": "category"})
    expected = epitome.split(plain, folds=3, method="fair").labels
    for frame in (typed, plain.convert_dtypes(), pd.read_csv(PATIENTS, dtype=str)):
        assert (epitome.split(frame, folds=3, method="fair").labels == expected).all()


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


def test_repeats_of_few_values_are_free_unless_all_duplicates_are_to_stay_together():
    table = np.repeat(np.arange(50), 2)
    assert epitome.split(table, folds=2).crossing_copies > 0
    assert epitome.split(table, folds=2, keep_duplicates_together=True).crossing_copies == 0


@pytest.mark.parametrize(
    "table, options, cause",
    [
        (np.eye(4), {}, "parts"),
        (np.eye(4), {"folds": 5}, "folds"),
        (np.eye(4), {"parts": [1, 0]}, "share"),
        (np.eye(4), {"parts": "most"}, "parts"),
        (np.eye(4), {"folds": 2, "method": "hpm"}, "did you mean 'hmp'"),
        (np.eye(4), {"folds": 2, "seed": -1}, "seed"),
        (np.eye(4), {"folds": 2, "ignore": [4]}, "no column 4"),
        (np.eye(4), {"folds": 2, "group": [1, 2]}, "2 values"),
        (np.eye(4), {"folds": 2, "extend": [0, 1, 0, 1, 0]}, "5 labels"),
        (np.array(1.0), {"folds": 2}, "dimensions"),
        (np.eye(4), {"folds": 2, "ignore": True}, "True is not a column"),
        (np.eye(4), {"folds": 2, "ignore": [True, False]}, "2 booleans"),
        (np.eye(4), {"folds": 2, "columns": [False] * 4}, "no column"),
        (np.eye(4), {"folds": 2, "stratify": True}, "a value for each row"),
        (sparse.eye(10**6), {"folds": 2, "ignore": [0]}, "250,000,000 cells"),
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


@pytest.mark.parametrize("labels", [[0, 1], [0, 0, 0, 0], [0, 1, None, 1], "site", np.eye(4)])
def test_labels_that_are_no_split_are_a_value_error(labels):
    with pytest.raises(ValueError):
        epitome.score(np.eye(4), labels)


@pytest.mark.parametrize("option", ["columns", "ignore", "categorical"])
@pytest.mark.parametrize("form", [pd.Series, np.array, list, lambda mask: mask.iloc[::-1]])
def test_a_mask_selects_the_columns_that_it_marks(option, form):
    frame = pd.read_csv(PATIENTS)
    mask = pd.Series(frame.columns.isin(["sex", "age"]), frame.columns)
    masked = epitome.split(
        frame, folds=2, method="fair", keep_duplicates_together=True, **{option: form(mask)}
    )
    named = epitome.split(
        frame, folds=2, method="fair", keep_duplicates_together=True, **{option: ["sex", "age"]}
    )
    assert masked.columns.equals(named.columns)


@pytest.mark.parametrize("mark", [-99.9, "-99.90"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64, object])
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_a_missing_mark_is_compared_by_value(form, dtype, mark):
    gaps = np.random.default_rng(3).normal(size=(60, 2)).astype(dtype)
    marked = gaps.copy()
    gaps[:7, 1], marked[:7, 1] = np.nan, -99.9
    result = epitome.split(form(marked), folds=2, method="fair", missing=mark)
    assert "7 missing" in result.columns[1]
    assert (result.labels == epitome.split(form(gaps), folds=2, method="fair").labels).all()
    assert not pd.isna(marked).any()


@pytest.mark.parametrize("spelling", [int, str])
def test_a_category_of_numbers_is_categorical(spelling):
    frame = pd.DataFrame({"ward": np.arange(60) % 4, "x": np.arange(60)})
    typed = frame.assign(ward=frame.ward.map(spelling).astype("category"))
    result = epitome.split(typed, folds=3, method="fair")
    assert "4 levels" in result.columns["ward"]
    assert (
        result.labels == epitome.split(frame, folds=3, method="fair", categorical="ward").labels
    ).all()


def test_a_category_of_many_numbers_can_be_the_group_or_be_ignored():
    frame = pd.DataFrame({"id": pd.Categorical(np.arange(5000)), "x": np.arange(5000)})
    for option in ("group", "ignore"):
        assert epitome.split(frame, folds=2, method="hmp", **{option: "id"}).sizes == [2500, 2500]


def test_readings_are_keyed_as_the_user_gives_columns():
    table = np.random.default_rng(4).normal(size=(20, 2))
    assert "ignored" in epitome.split(table, folds=2, ignore=[0]).columns[0]
    frame = pd.DataFrame(table, columns=pd.MultiIndex.from_product([["a"], ["x", "y"]]))
    assert "ignored" in epitome.split(frame, folds=2, ignore=("a", "y")).columns["a", "y"]


def test_score_takes_any_labels_and_checks_groups_and_strata():
    frame = pd.DataFrame({"x": range(6), "who": list("ppqqrr"), "kind": list("uuuuvv")})
    expected = epitome.score(frame, [1, 1, 1, 0, 0, 0], measures="mean_gap")
    for labels in ([2, 2, 2, 1, 1, 1], [1, 1, 1, -1, -1, -1], pd.Series(list("bbbaaa"))):
        score = epitome.score(frame, labels, measures="mean_gap")
        assert score.details == expected.details
        assert score.parts == sorted(set(labels))
    for group, stratify in [("who", "kind"), (frame.who, tuple(frame.kind))]:
        score = epitome.score(frame, labels, measures="mean_gap", group=group, stratify=stratify)
        assert (score.crossing_groups, score.stratum_error) == (1, 1)


def test_groups_that_spell_one_number_stay_apart():
    table = pd.DataFrame({"id": ["007", "7", "1.1", "1.10"], "x": [1, 2, 3, 5]})
    for group in "id", table["id"]:
        assert epitome.split(table, folds=4, group=group).sizes == [1, 1, 1, 1]


def test_a_score_calls_the_parts_of_a_split_by_their_names():
    points = np.random.default_rng(0).normal(size=(40, 2))
    split = epitome.split(points, {"train": 3, "test": 1})
    assert epitome.score(points, split).parts == ["train", "test"]


def test_a_score_refuses_rows_that_were_sorted_since_the_split():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=list("abc"))
    result = epitome.split(frame, [2, 1])
    assert epitome.score(frame, result).parts == [0, 1]
    with pytest.raises(ValueError, match="in another order"):
        epitome.score(frame.sort_values("a"), result)
