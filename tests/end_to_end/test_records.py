"""A split's record lies beside its labels, and later commands go on with its design."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from harness import epitome, refusal, summary

import epitome as package

DESIGN = ["--parts", "train=80,test=20", "--group", "ward", "--target", "y", "--id", "id"]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "id": [f"r{row}" for row in range(300)],
            "ward": random.integers(0, 100, 300),
            "x": random.normal(size=300),
            "y": random.integers(0, 2, 300),
        }
    )
    table[:200].to_csv("old.csv", index=False)
    table.to_csv("all.csv", index=False)
    return table


@pytest.mark.parametrize(
    "flag, name", [("-o", "l.csv"), ("-o", "l.npy"), ("--write-table", "l.csv")]
)
def test_an_extension_keeps_the_design_and_the_codes(table, flag, name):
    epitome("split", "old.csv", *DESIGN, flag, name)
    old = np.load(name) if name == "l.npy" else pd.read_csv(name).part == "test"
    found = summary("split", "all.csv", "--extend", name, "-o", "new.npy")
    new = np.load("new.npy")
    assert (found["method"], found["parts"]) == ("holdout", ["train", "test"])
    assert (new[:200] == old).all()
    assert table.assign(part=new).groupby("ward").part.nunique().max() == 1
    assert summary("score", "all.csv", "new.npy")["crossing_groups"] == 0


def test_deleted_rows_are_counted_and_later_columns_left_out(table):
    epitome("split", "old.csv", *DESIGN, "-o", "l.csv")
    table[3:].assign(guess=table.x**2).to_csv("all.csv", index=False)
    table[3:200].to_csv("fewer.csv", index=False)
    extended = summary("split", "all.csv", "--extend", "l.csv", "-o", "new.csv")
    assert extended["read_as"][-1]["features"] == 0
    for said in str(extended["warnings"]), epitome("score", "fewer.csv", "l.csv").stderr:
        assert "3 of these rows are no longer" in said
    assert (pd.read_csv("new.csv").part[:197].values == pd.read_csv("l.csv").part[3:].values).all()


def test_python_extends_and_scores_by_the_design_of_a_split(table):
    old = package.split(table[:200], [80, 20], group="ward", target="y", id="id")
    with pytest.warns(package.EpitomeWarning, match="3 of the split's rows"):
        new = package.split(table[3:], extend=old)
    assert list(new.labels[:197]) == list(old.labels[3:])
    assert package.score(table[3:], new).crossing_groups == 0
    assert package.score(table[3:][["x"]], new).crossing_groups is None
    with pytest.raises(ValueError, match="give group again"):
        package.split(table, extend=package.split(table[:200], [1, 1], group=table.ward[:200]))


def test_a_record_of_other_labels_is_not_used_and_standard_output_gets_none():
    epitome("split", "old.csv", *DESIGN)
    assert not list(Path().glob("*.json"))
    epitome("split", "old.csv", *DESIGN, "-o", "l.csv")
    labels = pd.read_csv("l.csv")
    labels.sort_values("part").to_csv("l.csv", index=False)
    assert "crossing_groups" in summary("score", "old.csv", "l.csv")
    labels.assign(part=labels.part[::-1].values).to_csv("l.csv", index=False)
    assert "crossing_groups" not in summary("score", "old.csv", "l.csv")
    assert "not the record of l.csv" in epitome("score", "old.csv", "l.csv").stderr


def test_labels_that_were_edited_still_go_by_their_ids_and_keep_their_design(table):
    epitome("split", "old.csv", *DESIGN, "-o", "l.csv")
    labels = pd.read_csv("l.csv")
    labels.loc[table.ward[:200] == table.ward[0], "part"] = "test"
    labels[:-1].to_csv("l.csv", index=False)
    table[::-1].to_csv("all.csv", index=False)
    assert "have changed" in epitome("split", "all.csv", "--extend", "l.csv", "-o", "n.csv").stderr
    new = pd.read_csv("n.csv").set_index("id").part
    assert list(new[labels.id[:-1]]) == list(labels.part[:-1])
    assert table.assign(part=new[table.id].values).groupby("ward").part.nunique().max() == 1
    table[:199][::-1].to_csv("back.csv", index=False)
    assert summary("score", "back.csv", "l.csv", "--group", "ward")["crossing_groups"] == 0


def test_without_ids_rows_that_have_moved_are_refused(table):
    table = table.drop(columns="id")
    table[:200].to_csv("old.csv", index=False)
    epitome("split", "old.csv", "--parts", "80,20", "-o", "l.csv")
    split = package.split(table[:200], [80, 20])
    for moved in table.drop(index=198), table.sort_values("x"):
        moved.to_csv("moved.csv", index=False)
        assert "--id" in refusal("split", "moved.csv", "--extend", "l.csv")
        with pytest.raises(ValueError, match="not those that were split"):
            package.split(moved, extend=split)
    table[:200][::-1].to_csv("moved.csv", index=False)
    assert "another order" in refusal("score", "moved.csv", "l.csv")
    table.assign(x=table.x * 2).to_csv("scaled.csv", index=False)
    assert summary("split", "scaled.csv", "--extend", "l.csv")["sizes"] == [240, 60]


def test_with_ids_the_order_of_the_rows_changes_no_part_in_spite_of_copies(table):
    table = pd.concat([table, table[:40].assign(id=table.id[:40] + "b", x=table.x[:40] + 1e-4)])
    table = table.assign(z=np.sin(table.x * 50), w=np.cos(table.x * 31))
    parts = [
        pd.Series(package.split(rows, [4, 1], target="y", id="id").labels, rows.id).sort_index()
        for rows in (table, table.sample(frac=1, random_state=1))
    ]
    assert parts[0].equals(parts[1])


def test_the_labels_to_extend_may_be_any_column_of_the_table():
    arms = ["placebo", "drug"] * 5 + [None] * 4
    pd.DataFrame({"age": np.arange(14) * 5 % 9, "arm": arms}).to_csv("t.csv", index=False)
    found = summary("split", "t.csv", "--extend", "t.csv", "--label-column", "arm")
    assert (found["sizes"], found["read_as"][1]["features"]) == ([7, 7], 0)


@pytest.mark.parametrize("name", ["l.csv", "l.npy"])
def test_rows_in_a_gap_stay_without_a_part_and_are_left_out_of_the_score(table, name):
    table = table.assign(day=np.arange(300) // 10).drop(columns="id")
    table.to_csv("all.csv", index=False)
    epitome("split", "all.csv", "--parts", "80,20", "--order", "day", "--gap", 2, "-o", name)
    assert summary("score", "all.csv", name)["sizes"] == [220, 60]
    split = package.split(table, [80, 20], order="day", gap=2)
    assert package.score(table, split).parts == [0, 1]
