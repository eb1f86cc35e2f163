"""Named parts, IDs, the table with its parts, and a seed that is drawn."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from harness import epitome, refusal, summary

import epitome as package

ROWS = 30
TABLE = pd.DataFrame(
    {
        "id": [f"{row:03}" for row in range(ROWS)],
        "x": np.random.default_rng(0).normal(size=ROWS).round(3),
    }
)


@pytest.fixture(autouse=True)
def table_in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("t.csv", index=False)


def labels_of(*options, table="t.csv"):
    epitome("split", table, *options, "-o", "labels.csv")
    return pd.read_csv("labels.csv", dtype=str)


def test_names_stand_for_the_parts_in_labels_and_files():
    plain = labels_of("--parts", "70,20,10")
    named = labels_of("--parts", "train=70%, valid=20%, test=10%", "--write-parts", "out")
    assert list(named.part) == list(plain.part.map({"0": "train", "1": "valid", "2": "test"}))
    assert {file.name: len(pd.read_csv(file)) for file in Path("out").iterdir()} == {
        "train.csv": 21,
        "valid.csv": 6,
        "test.csv": 3,
    }
    assert len(package.split(TABLE, {"train": 7, "test": 3}).rows_of("test")) == 9


@pytest.mark.parametrize("parts", ["a=1,1", "a=1,A=1", "../a=1,b=1", "=A1=1,b=1", "NA=1,b=1"])
def test_names_that_could_not_be_stored_are_refused(parts):
    refusal("split", "t.csv", "--parts", parts, "--write-parts", "out")
    assert not Path("out").exists()


def test_an_id_is_no_feature_and_keeps_its_spelling():
    labels = labels_of("--folds", 2, "--id", "id")
    assert list(labels) == ["row", "part", "id"] and list(labels.id) == list(TABLE.id)
    even = ("--folds", 2, "--method", "fair")
    assert list(labels_of(*even, "--id", "id").part) == list(
        labels_of(*even, "--ignore", "id").part
    )


def test_score_finds_rows_by_id_after_sorting_and_a_spreadsheet():
    labels = labels_of("--folds", 2, "--id", "id")
    expected = summary("score", "t.csv", "labels.csv", "--id", "id")["mean_gap"]
    TABLE.sort_values("x").to_csv("sorted.csv", index=False)
    labels.astype(int).sample(frac=1, random_state=0).to_csv("labels.csv", index=False, sep=";")
    assert summary("score", "sorted.csv", "labels.csv", "--id", "id")["mean_gap"] == pytest.approx(
        expected
    )
    assert summary("score", "sorted.csv", "labels.csv")["mean_gap"] == pytest.approx(expected)
    Path("labels.csv.record.json").unlink()
    assert "--id id" in epitome("score", "sorted.csv", "labels.csv").stderr


def test_an_id_that_is_a_formula_stays_text_and_is_found_again():
    TABLE.assign(id=[f'=A{row},"x"' for row in range(ROWS)]).to_csv("t.csv", index=False)
    assert labels_of("--folds", 2, "--id", "id").id[0] == '\'=A0,"x"'
    assert summary("score", "t.csv", "labels.csv", "--id", "id")["sizes"] == [15, 15]


@pytest.mark.parametrize("id, fault", [("003", "also an earlier row's"), ("", "is missing")])
def test_an_id_must_name_one_row(id, fault):
    TABLE.assign(id=TABLE.id.mask(TABLE.index == 8, id)).to_csv("t.csv", index=False)
    message = refusal("split", "t.csv", "--folds", 2, "--id", "id")
    assert "t.csv:10:" in message and fault in message


@pytest.mark.parametrize("again", [[], ["--parts", "placebo=2,drug=1"]])
def test_a_named_split_is_extended_by_id_wherever_the_new_rows_stand(again):
    TABLE.iloc[6:].to_csv("first.csv", index=False)
    old = labels_of("--parts", "placebo=2,drug=1", "--id", "id", table="first.csv")
    old.to_csv("old.csv", index=False)
    new = labels_of("--extend", "old.csv", "--id", "id", *again)
    assert list(new.part[6:]) == list(old.part)
    assert new.part.value_counts().to_dict() == {"placebo": 20, "drug": 10}


def test_python_extends_by_id():
    old = package.split(TABLE.iloc[6:], {"placebo": 2, "drug": 1}, id="id")
    new = package.split(TABLE, extend=old, id="id")
    assert list(new.labels[6:]) == list(old.labels) and new.names == old.names


@pytest.mark.parametrize(
    "before, after",
    [
        ("x,y\n1,5\n2,7\n3,6\n4,9", "x,y,part\n1,5,{}\n2,7,{}\n3,6,{}\n4,9,{}"),
        (
            '\ufeffStudy\r\n\r\nx;y\r\n1,5;"a;b"\r\n2,5;c\r\n3,5;c\r\n4,5;c\r\n',
            '\ufeffStudy\r\n\r\nx;y;part\r\n1,5;"a;b";{}\r\n2,5;c;{}\r\n3,5;c;{}\r\n4,5;c;{}\r\n',
        ),
        ("x,y\n1,5\n2,7,\n3,6\n4,9\n", "x,y,part\n1,5,{}\n2,7,{}\n3,6,{}\n4,9,{}\n"),
    ],
)
def test_the_table_comes_back_as_it_was_with_one_more_column(before, after):
    Path("t.csv").write_bytes(before.encode())
    labels = labels_of("--parts", "a=1,b=1", "--write-table", "out.csv")
    assert Path("out.csv").read_bytes().decode() == after.format(*labels.part)
    assert summary("score", "out.csv", "out.csv")["sizes"] == [2, 2]
    assert "already" in refusal("split", "out.csv", "--folds", 2, "--write-table", "again.csv")


def test_no_output_replaces_the_table_or_another_output():
    refusal("split", "t.csv", "--folds", 2, "--write-table", "t.csv")
    refusal("split", "t.csv", "--folds", 2, "--write-table", "a.csv", "-o", "./a.csv")
    assert [file.name for file in Path().iterdir()] == ["t.csv"]


def test_a_seed_that_was_drawn_is_reported_and_repeats_the_split():
    seeds = [
        summary("split", "t.csv", "--folds", 2, "--seed", "random", "-o", "drawn.csv")["seed"]
        for _ in range(2)
    ]
    assert seeds[0] != seeds[1]
    assert labels_of("--folds", 2, "--seed", seeds[1]).equals(pd.read_csv("drawn.csv", dtype=str))
    assert "the seed is " in epitome("split", "t.csv", "--folds", 2, "--seed", "random").stderr
    drawn = package.split(TABLE, folds=2, seed="random")
    assert (package.split(TABLE, folds=2, seed=drawn.seed).labels == drawn.labels).all()


def test_a_measurement_is_stratified_by_its_quantiles():
    price = np.random.default_rng(1).lognormal(size=200)
    table = pd.DataFrame(np.random.default_rng(2).normal(size=(200, 20))).assign(price=price)
    table.to_csv("t.csv", index=False)
    assert (
        "quantile"
        in epitome("split", "t.csv", "--parts", "4,1", "--stratify", "price", "-o", "l.csv").stderr
    )
    with pytest.warns(package.EpitomeWarning, match="quantile"):
        in_python = package.split(table.drop(columns="price"), [4, 1], stratify=price).labels
    for labels in (pd.read_csv("l.csv").part, in_python):
        assert (
            list(np.histogram(price[labels == 1], np.quantile(price, np.linspace(0, 1, 6)))[0])
            == [8] * 5
        )


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("odd", [None, "", ",", "# a note", '7,"two\nlines"'])
def test_the_parts_hold_the_rows_as_they_came_whatever_stands_between(tmp_path, end, odd):
    lines = [f"{row},{'ab'[row % 2]}" for row in range(60)]
    lines[30:30] = [] if odd is None else [odd]
    (tmp_path / "t.csv").write_bytes(end.join(["x,y", *lines]).encode())
    done = epitome("split", "t.csv", "--folds", 2, "--write-parts", "parts", cwd=tmp_path)
    parts = [line[-1] for line in done.stdout.split()[1:]]
    rows = [line for line in lines if line[:1].isdigit()]
    for part in "01":
        own = [row for row, label in zip(rows, parts, strict=True) if label == part]
        written = (tmp_path / "parts" / f"part-{part}.csv").read_bytes().decode()
        assert written == end.join(["x,y", *own, ""])
