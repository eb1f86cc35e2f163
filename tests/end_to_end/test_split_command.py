"""`epitome split`: its options, its summary and the files that it writes."""

import resource

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import ROOT, epitome, refusal, summary
from table_files import labels_of, read_as, sample_table, save

PATIENTS = ROOT / "examples" / "patients.csv"
VISITS = ROOT / "examples" / "visits.csv"
NORMAL = np.random.default_rng(1).normal(size=(200, 3))


def test_json_alone_takes_standard_output_and_the_labels_go_to_the_file(tmp_path):
    result = summary("split", PATIENTS, "--parts", "80,20", "-o", tmp_path / "labels.csv")
    assert (result["rows"], result["columns"], result["sizes"]) == (240, 14, [192, 48])
    assert result["method"] == "holdout" and set(result["seconds"]) == {"read", "split"}
    labels = labels_of(PATIENTS, "--parts", "80,20")
    assert (pd.read_csv(tmp_path / "labels.csv").part == labels).all()
    epitome("split", PATIENTS, "--parts", "80,20", "-o", tmp_path / "labels.npy")
    assert (np.load(tmp_path / "labels.npy") == labels).all()


def test_the_mean_gap_is_that_of_the_standardised_columns(tmp_path):
    table = save(tmp_path / "t.npy", NORMAL)
    standard = (NORMAL - NORMAL.mean(0)) / NORMAL.std(0)
    means = pd.DataFrame(standard).groupby(labels_of(table, "--folds", 3)).mean()
    expected = means.abs().to_numpy().max()
    assert summary("split", table, "--folds", 3)["mean_gap"] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    "rows, task, sizes",
    [
        (7, ["--folds", 3], [3, 2, 2]),
        (7, ["--parts", "70,30"], [5, 2]),
        (20, ["--parts", "0.7,0.15,0.15"], [14, 3, 3]),
        (20, ["--parts", "75%, 25%"], [15, 5]),
        (20, ["--parts", "13/7"], [13, 7]),
        (20, ["--folds", "010"], [2] * 10),
    ],
)
def test_sizes_follow_the_shares_by_largest_remainder(rows, task, sizes, tmp_path):
    assert np.bincount(labels_of(save(tmp_path / "t.npy", NORMAL[:rows]), *task)).tolist() == sizes


@pytest.mark.parametrize(
    "options, message",
    [
        ([], "--parts"),
        (["--parts", "1,1", "--folds", 2], "excludes"),
        (["--folds", 241], "241 folds of 240 rows"),
        (["--folds", 1], "--folds takes"),
        (["--parts", "80,0"], "share"),
        (["--parts", "1000,1"], "no rows"),
        (["--parts", "80,twenty"], "'twenty'"),
        (["--folds", 2, "--method", "hpm"], "did you mean 'hmp'"),
        (["--folds", 2, "--effort", 10], "from 1 to 9"),
        (["--folds", 2, "--seed", -1], "--seed takes"),
        (["--folds", 2, "--ignore", "ages"], "did you mean 'age'"),
        (["--folds", 2, "--weight", "age"], "COL=NUMBER"),
        (["--folds", 5, "--group", "site"], "groups"),
    ],
)
def test_options_that_cannot_be_met_are_refused(options, message):
    assert message in refusal("split", PATIENTS, *options)


@pytest.mark.parametrize(
    "values",
    [
        np.ones((200, 3)),
        NORMAL[np.arange(200) % 40],
        np.vstack([NORMAL[1:], [1e12, 0, 0]]),
        NORMAL + 1e9,
    ],
    ids=["all equal", "mostly duplicates", "an outlier", "a large offset"],
)
def test_degenerate_tables_get_exact_sizes_and_a_finite_gap(values, tmp_path):
    result = summary("split", save(tmp_path / "t.npy", values), "--parts", "70,30")
    assert result["sizes"] == [140, 60] and 0 <= result["mean_gap"] < 0.3


@pytest.mark.parametrize("way", ["--folds 3 --method fair", "--parts 2,1 --id name"])
def test_shuffling_the_file_changes_no_rows_part(tmp_path, way):
    frame = sample_table(300).assign(name=[f"n{row}" for row in range(300)])
    shuffled = frame.sample(frac=1, random_state=1)
    task = (*way.split(), "--stratify", "site", "-o", tmp_path / "labels.npy")
    epitome("split", save(tmp_path / "a.csv", frame), *task)
    before = np.load(task[-1])
    epitome("split", save(tmp_path / "b.csv", shuffled), *task)
    assert (np.load(task[-1]) == before[shuffled.index]).all()


def test_a_seed_gives_another_split_and_threads_do_not():
    usual = labels_of(PATIENTS, "--folds", 2, "--threads", 1)
    assert (labels_of(PATIENTS, "--folds", 2, "--threads", 3) == usual).all()
    assert 0.2 < (labels_of(PATIENTS, "--folds", 2, "--seed", 1) == usual).mean() < 0.8


def test_selecting_columns_equals_removing_the_others(tmp_path):
    fewer = save(tmp_path / "t.csv", pd.read_csv(PATIENTS)[["age", "sex"]])
    expected = labels_of(fewer, "--parts", "1,1").tolist()
    for selection in [
        ["--columns", "age,SEX"],
        ["--ignore", "site,enrolled", "--ignore", "6,7", "--weight", "systolic=0"],
    ]:
        assert labels_of(PATIENTS, "--parts", "1,1", *selection).tolist() == expected
    assert summary("split", "--ignore", "site", PATIENTS, "--folds", 2)["columns"] == 10


def test_a_heavier_column_is_split_more_evenly(tmp_path):
    values = np.random.default_rng(2).normal(size=(200, 20))
    table = save(tmp_path / "t.npy", values)

    def quantile_gap(*options):
        labels = labels_of(table, "--folds", 2, "--method", "fair", *options)
        return np.abs(np.sort(values[labels == 0, 0]) - np.sort(values[labels == 1, 0])).mean()

    assert quantile_gap("--weight", "1=100") < 0.6 * quantile_gap()


def test_groups_stay_whole_and_classes_get_their_shares():
    visits = pd.read_csv(VISITS)
    grouped = visits.assign(part=labels_of(VISITS, "--folds", 4, "--group", "patient"))
    assert (grouped.groupby("patient").part.nunique() == 1).all()
    counts = pd.crosstab(visits.outcome, labels_of(VISITS, "--folds", 4, "--stratify", "outcome"))
    assert (counts.max(axis=1) - counts.min(axis=1) <= 1).all()


def test_copies_stay_together_unless_freed_and_score_leads_with_their_leak(tmp_path):
    frame = pd.DataFrame(NORMAL[np.arange(100) // 2], columns=list("abc")).assign(id=range(100))
    task = ("split", save(tmp_path / "t.csv", frame), "--folds", 2)
    done = epitome(*task, "-o", tmp_path / "kept.npy")
    assert "left out: a running number" in done.stderr and "in 50 sets" in done.stderr
    assert (np.ptp(np.load(tmp_path / "kept.npy").reshape(50, 2), axis=1) == 0).all()
    assert "leak" not in epitome("score", task[1], tmp_path / "kept.npy").stdout
    np.save(tmp_path / "free.npy", parts := labels_of(*task[1:], "--copies", "free"))
    leaked = 2 * (parts[::2] != parts[1::2]).sum()
    assert epitome("score", task[1], tmp_path / "free.npy").stdout.startswith(
        f"The split leaks: {leaked} rows"
    )
    together = (*task, "--ignore", "id", "--keep-duplicates-together")
    labels = labels_of(*together[1:])
    assert (labels[::2] == labels[1::2]).all() and summary(*together)["warnings"] == []


def test_an_extended_split_keeps_its_rows_and_its_shares(tmp_path):
    old = tmp_path / "old.csv"
    epitome("split", save(tmp_path / "a.npy", NORMAL[:100]), "--parts", "70,30", "-o", old)
    grown = save(tmp_path / "b.npy", NORMAL)
    for task, sizes in [([], [140, 60]), (["--folds", 2], [100, 100])]:
        labels = labels_of(grown, "--extend", old, *task)
        assert (labels[:100] == pd.read_csv(old).part).all()
        assert np.bincount(labels).tolist() == sizes
    some = save(tmp_path / "some.csv", "row,part\n150,1\n0,\n7,0\n9,-1\n")
    assert labels_of(grown, "--extend", some)[[150, 7]].tolist() == [1, 0]


@pytest.mark.parametrize(
    "text, message",
    [
        ("row,part\n0,0\n240,1\n", "old.csv:3: there is no row 240"),
        ("row,part\n0,0\n0,1\n", "old.csv:3: row 0 is listed twice"),
        ("row,part\n1,0\n2,1\n", "counted from 1"),
        ("row,part\n0,0\n1,2\n", "there is no part 2"),
        ("row,part\n0,0\n1,1\n2,0\n3,test\n", "numbers from 0"),
        ("part\n" + "0\n1\n" * 121, "242 labels for a table of 240 rows"),
    ],
)
def test_labels_that_do_not_fit_are_not_extended(text, message, tmp_path):
    old = save(tmp_path / "old.csv", text)
    assert message in refusal("split", PATIENTS, "--folds", 2, "--extend", old)


def test_parts_hold_the_header_and_their_rows_byte_for_byte(tmp_path):
    header = '\ufeff"x"; note\r\n'
    rows = [f' {i},50 ;"caf\u00e9\n""{i % 3}"""\r\n' for i in range(12)]
    table = save(tmp_path / "t.txt", header + "\r\n".join(rows).rstrip())
    labels = labels_of(table, "--folds", 3, "--write-parts", tmp_path / "new" / "parts")
    for part in range(3):
        expected = header + "".join(np.array(rows)[labels == part])
        assert (tmp_path / "new" / "parts" / f"part-{part}.txt").read_bytes() == expected.encode()


@pytest.mark.parametrize(
    "array", [np.asfortranarray(NORMAL.astype(">f4")), np.arange(9) * 2**59 + 1, NORMAL > 0]
)
def test_parts_of_an_array_keep_its_type(array, tmp_path):
    labels = labels_of(save(tmp_path / "t.npy", array), "--folds", 2, "--write-parts", tmp_path)
    for part in range(2):
        rows = np.load(tmp_path / f"part-{part}.npy")
        assert rows.dtype == array.dtype and np.array_equal(rows, array[labels == part])


@pytest.mark.parametrize(
    "array",
    [
        NORMAL.astype(">f4"),
        np.array(
            [(b"x" * (i % 3), i, i % 2) for i in range(30)],
            [("word", h5py.string_dtype()), ("n", "i2"), ("flag", "?")],
        ),
    ],
    ids=["matrix", "records"],
)
def test_parts_of_a_data_set_keep_its_path_and_type(array, tmp_path):
    with h5py.File(tmp_path / "t.h5", "w") as file:
        file["a/b"] = array
    labels = labels_of(tmp_path / "t.h5:/a/b", "--folds", 2, "--write-parts", tmp_path)
    for part in range(2):
        with h5py.File(tmp_path / f"part-{part}.h5") as file:
            assert file["a/b"].dtype == array.dtype
            assert file["a/b"][:].tolist() == array[labels == part].tolist()


def test_a_failed_write_leaves_no_file_and_no_folder(tmp_path):
    def limit_file_size():  # the labels and the first part fit, but not the second
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    outputs = ("-o", tmp_path / "labels.csv", "--write-parts", tmp_path / "a" / "b")
    task = ("split", PATIENTS, "--parts", "1,9", *outputs)
    assert "cannot write" in epitome(*task, status=1, preexec_fn=limit_file_size).stderr
    assert list(tmp_path.iterdir()) == []


def test_no_output_replaces_an_input_or_mixes_with_old_parts(tmp_path):
    table = save(tmp_path / "part-0.csv", sample_table())
    task = ("split", table, "--folds", 2)
    assert "replace an input" in refusal(*task, "-o", table)
    assert "replace an input" in refusal(*task, "--write-parts", tmp_path)
    parts = tmp_path / "parts"
    epitome("split", table, "--folds", 3, "--write-parts", parts, "-o", parts / "labels.csv")
    assert "share this file" in refusal(
        *task, "--write-parts", parts / "a", "-o", parts / "a/part-1.csv"
    )
    assert "part-2.csv: this is left from" in refusal(*task, "--write-parts", parts)


@pytest.mark.parametrize(
    "parts, first, sizes", [("1,1", 20, [30, 30]), ("2,1", 21, [40, 20]), ("4,1", 30, [48, 12])]
)
def test_extending_again_and_again_keeps_the_proportions(tmp_path, parts, first, sizes):
    table, labels, earlier = (tmp_path / name for name in ("t.csv", "new.csv", "old.csv"))
    for rows in range(first, 61):
        table.write_text("x\n" + "".join(f"{row * 37 % 101}\n" for row in range(rows)))
        how = ["--parts", parts] if rows == first else ["--extend", labels.rename(earlier)]
        found = summary("split", table, *how, "-o", labels)
    assert found["sizes"] == sizes


@pytest.mark.parametrize(
    "parts, warns",
    [("100,40", True), ("0.8,0.1", True), ("200,40", False), ("70,30", False), ("7,3", False)],
)
def test_shares_with_an_odd_total_get_a_warning(parts, warns):
    found = summary("split", ROOT / "examples" / "patients.csv", "--parts", parts)
    assert any("add up to" in warning for warning in found["warnings"]) == warns


def test_a_name_may_hold_a_comma_or_be_wrapped(tmp_path):
    frame = pd.DataFrame(NORMAL, columns=["Age, years", "BMI\n(kg/m2)", "x"])
    table = save(tmp_path / "t.csv", frame)
    result = summary("split", table, "--folds", 2, "--ignore", "Age, years,BMI (kg/m2)")
    assert list(read_as(result).values()) == ["ignored", "ignored", "number"]
    by_name = labels_of(table, "--folds", 2, "--weight", "Age, years=5,x=2")
    assert (by_name == labels_of(table, "--folds", 2, "--weight", "1=5,3=2")).all()


def test_a_repeating_id_and_a_fill_value_are_named_with_their_options(tmp_path):
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"PatientID": random.integers(0, 60, 200), "valid": np.arange(200) % 30})
    frame["level"] = np.where(random.random(200) < 0.1, -999, random.normal(100, 25, 200).round())
    task = ("split", save(tmp_path / "t.csv", frame), "--parts", "4,1")
    fill, repeated = summary(*task)["warnings"]
    assert "--missing -999" in fill and "--group PatientID" in repeated
    assert summary(*task, "--group", "PatientID", "--missing=-999")["warnings"] == []


def test_rows_that_share_a_value_of_either_group_stay_together(tmp_path):
    rows = np.random.default_rng(4).permutation(120)
    frame = pd.DataFrame(
        {"drug": rows // 2, "cell": (rows + 1) // 2 + rows // 6 * 100, "x": NORMAL[:120, 0]}
    )
    table = save(tmp_path / "t.csv", frame)
    parts = pd.Series(labels_of(table, "--parts", "4,1", "--group", "drug,cell"))
    assert (parts.groupby(rows // 6).nunique() == 1).all() and parts.sum() == 24
