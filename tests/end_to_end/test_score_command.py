"""`epitome score`: labels from any tool, and each part against the whole."""

import numpy as np
import pandas as pd
import pytest
from harness import epitome, refusal, summary
from table_files import read_as, sample_table, save

FRAME = sample_table()
PARTS = np.random.default_rng(1).permutation(np.arange(60) % 4 == 0).astype(int)
LABELS = pd.DataFrame({"row": range(60), "part": PARTS})
SHUFFLED = LABELS.sample(frac=1, random_state=1)
QUICK = ("--measures", "energy_ratio,mean_gap")


@pytest.fixture
def table(tmp_path):
    return save(tmp_path / "t.csv", FRAME)


@pytest.fixture
def labels(tmp_path):
    return save(tmp_path / "labels.csv", LABELS)


def test_the_energy_ratio_is_that_of_the_standardised_rows(labels, tmp_path):
    values = np.random.default_rng(2).normal(size=(60, 3)) * [1, 10, 1000]
    points = (values - values.mean(0)) / values.std(0)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    surplus = PARTS / 15 - 1 / 60
    expected = -surplus @ distances @ surplus / (distances.sum() / (60 * 59) * (1 / 15 - 1 / 60))
    result = summary("score", save(tmp_path / "t.npy", values), labels)
    assert result["energy_ratio"] == pytest.approx(expected, rel=1e-4)
    assert {"hausdorff", "kl", "jensen_shannon", "renyi", "bhattacharyya"} <= set(result["random"])


@pytest.mark.parametrize(
    "name, content",
    [
        ("shuffled.csv", SHUFFLED),
        ("from-one.csv", SHUFFLED + 1),
        ("pandas-index.csv", SHUFFLED.part.to_csv(header=[0])),
        *[
            (f"{name}.csv", SHUFFLED.rename(columns={"row": name}))
            for name in ["row_id", "Index", "Unnamed: 0"]
        ],
        ("swapped.csv", SHUFFLED[["part", "row"]].to_csv(header=False, index=False)),
        ("id-last.csv", pd.DataFrame({"group": PARTS, "id": range(60)})),
        ("series.csv", pd.Series(PARTS).to_csv(index=False)),
        ("bare.txt", "".join(f"{part}\r\n" for part in PARTS)),
        ("savetxt.txt", "".join(f"{part:.18e}\n" for part in PARTS)),
        ("words.txt", "".join(["fit\n", "test\n"][part] for part in PARTS)),
        ("table.tsv", FRAME.assign(Fold=PARTS).to_csv(sep="\t", index=False)),
        ("ids.csv", pd.DataFrame({"id": [f"P{i}" for i in range(60)], "arm": PARTS})),
        ("mask.npy", PARTS == 1),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_labels_from_other_tools_give_the_same_score(name, content, table, labels, tmp_path):
    expected = summary("score", table, labels, *QUICK)
    result = summary("score", table, save(tmp_path / name, content), *QUICK)
    assert (result["sizes"], result["energy_ratio"]) == ([45, 15], expected["energy_ratio"])


@pytest.mark.parametrize(
    "content, message",
    [
        (LABELS[:59], "59 labels for a table of 60 rows"),
        (LABELS.assign(part=0), "one part"),
        (LABELS.replace({"row": {7: 8}}), "bad.csv:10: row 8 is listed twice"),
        (LABELS.assign(part=LABELS.part.mask(LABELS.row == 3)), "bad.csv:5: the part is missing"),
        (LABELS.assign(part=LABELS.part.mask(LABELS.row == 3, "x")), "bad.csv:5: this part is"),
        (FRAME, "--label-column"),
        (SHUFFLED.rename(columns={"row": "id"}), "'id' may number the table's rows"),
        (SHUFFLED[["row"]], "no two labels are equal"),
    ],
)
def test_labels_that_are_no_split_of_the_table_are_refused(content, message, table, tmp_path):
    assert message in refusal("score", table, save(tmp_path / "bad.csv", content))


def test_a_column_of_the_table_can_be_the_labels_and_is_then_no_feature(table):
    result = summary("score", table, table, "--label-column", "site", *QUICK)
    assert dict(zip(result["parts"], result["sizes"])) == FRAME.site.value_counts().to_dict()
    assert read_as(result)["site"] == "ignored"


def test_a_table_with_its_own_labels_is_not_reordered_by_its_index(table, labels, tmp_path):
    own = save(
        tmp_path / "own.csv", FRAME.assign(part=PARTS).sample(frac=1, random_state=1), index=True
    )
    expected = summary("score", table, labels, *QUICK)["energy_ratio"]
    assert summary("score", own, own, *QUICK)["energy_ratio"] == pytest.approx(expected, rel=1e-4)


def test_parts_that_differ_only_in_case_get_a_warning(table, tmp_path):
    labels = save(tmp_path / "l.txt", "part\n" + "train\nTrain\ntest\n" * 20)
    assert "both 'Train' and 'train'" in epitome("score", table, labels, *QUICK).stderr


def test_labels_are_written_as_their_name_says_or_refused(table, tmp_path):
    epitome("split", table, "--folds", 2, "-o", tmp_path / "l.tsv")
    assert list(pd.read_csv(tmp_path / "l.tsv", sep="\t").row) == list(range(60))
    assert "not as .h5" in refusal("split", table, "--folds", 2, "-o", tmp_path / "l.h5")


def test_each_column_shows_its_means_in_its_own_unit(table, labels):
    result = summary("score", table, labels, "--weight", "cost=3", *QUICK)
    shown = {entry["name"]: entry for entry in result["by_column"]}
    for name, values in {
        "cost": FRAME.cost,
        "ratio": FRAME.ratio,
        "ratio is missing": FRAME.ratio.isna(),
        "site = north": FRAME.site == "north",
    }.items():
        assert shown[name]["whole"] == pytest.approx(values.mean())
        assert shown[name]["parts"] == pytest.approx(list(values.groupby(PARTS).mean()), rel=1e-5)
    assert max(entry["gap"] for entry in shown.values()) == pytest.approx(result["mean_gap"], 1e-5)
    report = epitome("score", table, labels).stdout
    assert f"{FRAME.age[PARTS == 1].mean():.1f}" in report and "random" in report
    assert str(FRAME.day.mean().date()) in report


def test_a_mean_of_zero_has_no_sign(labels, tmp_path):
    rare = pd.DataFrame({f"x{n}": PARTS & (PARTS.cumsum() <= n) for n in range(2, 8)})
    rare = rare.join(rare.replace({0: "usual", 1: "rare"}), rsuffix=" as text")
    report = epitome("score", save(tmp_path / "rare.csv", rare), labels, *QUICK).stdout
    assert " 0.000 " in report and " 0 (0.0%) " in report
    assert " -0.0" not in report


def test_groups_and_strata_are_checked(table, labels):
    result = summary("score", table, labels, "--group", "age", "--stratify", "site", *QUICK)
    assert result["crossing_groups"] == (LABELS.part.groupby(FRAME.age).nunique() > 1).sum() > 0
    counts = pd.crosstab(FRAME.site, PARTS)
    assert result["stratum_error"] == pytest.approx(
        (counts[1] - counts.sum(axis=1) / 4).abs().max()
    )


def test_an_estimate_says_so_with_its_error(tmp_path):
    random = np.random.default_rng(3)
    table = save(tmp_path / "t.npy", random.normal(size=(40_000, 2)))
    labels = save(tmp_path / "labels.npy", random.integers(0, 2, 40_000))
    task = ("score", table, labels, "--measures", "kl,mean_gap")
    assert list(summary(*task)["estimates"]) == ["kl"]
    assert "kl is an estimate from" in epitome(*task).stdout
