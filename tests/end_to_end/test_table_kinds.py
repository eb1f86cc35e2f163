"""Cells and files that look like something other than what they are."""

import unicodedata
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import epitome, refusal, summary


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def features(table, *options):
    found = summary("split", table, "--folds", 2, *options)
    return {column["name"]: column["features"] for column in found["read_as"]}


def features_of_cells(cells):
    Path("t.csv").write_text("x,c\n" + "".join(f"{i},{c}\n" for i, c in enumerate(cells * 4)))
    return features("t.csv")["c"]


@pytest.mark.parametrize(
    "codes", ["1A 2A 3A 3A 1A 2A 3B", "1A 2A 3A", "1a 2a 3a 1a 2a 3a 3b", "7a-x 8a-x 9a-x"]
)
def test_a_code_is_no_number_with_a_unit(codes):
    assert features_of_cells(codes.split()) == len(set(codes.split()))


@pytest.mark.parametrize(
    "cells", [["1 A", "2 A", "4 A"], ["1.5V", "2.5V", "3.0V"], ["1g", "2g", "5g"]]
)
def test_a_quantity_is_a_number(cells):
    assert features_of_cells(cells) == 1


def test_composed_and_decomposed_accents_are_one_level_but_an_id_keeps_its_bytes():
    forms = [unicodedata.normalize(form, "Zürich") for form in ("NFC", "NFD")]
    assert features_of_cells([*forms, "Bern", "Genf"]) == 3
    Path("t.csv").write_text("x,id\n" + "".join(f"{i},{forms[1]}{i}\n" for i in range(4)))
    assert epitome("split", "t.csv", "--folds", 2, "--id", "id").stdout.count(forms[1]) == 4


def test_a_file_with_sections_names_the_lines_to_skip():
    rows = "".join(f"s{i},{'ab'[i % 2]},p{i % 3}\n" for i in range(8))
    Path("t.csv").write_text(
        "[Header],,\nRun,pilot,x\n[Reads],,\n51,,\n[Data],,\nid,kind,n\n" + rows
    )
    assert "--skip 5" in refusal("split", "t.csv", "--folds", 2)
    assert summary("split", "t.csv", "--folds", 2, "--skip", 5)["rows"] == 8


@pytest.mark.parametrize("ranks", [None, 2])
def test_any_two_files_with_different_decimal_marks_are_named(ranks):
    for name, cell in zip("abcd", ["2", "2,5", "3", "2.5"]):
        Path(f"{name}.csv").write_text(f"x;y\n1;{cell}\n2;{cell}\n")
    said = refusal("split", *(f"{name}.csv" for name in "abcd"), "--folds", 2, ranks=ranks)
    assert "d.csv: it has decimal points, unlike b.csv" in said


def test_an_enumeration_is_a_category_and_a_boolean_a_number():
    colour = h5py.enum_dtype({"red": 0, "green": 1, "blue": 300}, basetype=">i2")
    records = np.zeros(30, [("colour", colour), ("flag", bool)])
    records["colour"], records["flag"] = [0, 1, 300] * 10, [0, 1] * 15
    with h5py.File("t.h5", "w") as file:
        file["records"] = records
        file.create_dataset("matrix", data=[[0, 1], [1, 300], [300, 1]] * 10, dtype=colour)
    assert features("t.h5:/records") == {"colour": 3, "flag": 1}
    assert features("t.h5:/matrix") == {"1": 3, "2": 2}


@pytest.mark.parametrize("dtype", ["<i8", ">u8"])
@pytest.mark.parametrize("table", ["t.npy", "t.h5:/matrix", "t.h5:/records"])
def test_long_group_numbers_stay_apart(table, dtype):
    groups = 2**60 + np.arange(40) // 4
    matrix = np.column_stack([groups, np.arange(40) % 7]).astype(dtype)
    np.save("t.npy", matrix)
    with h5py.File("t.h5", "w") as file:
        file["matrix"] = matrix
        file["records"] = np.rec.fromarrays(matrix.T, names="group,x")
    epitome("split", table, "--folds", 5, "--group", 1, "-o", "labels.csv")
    parts = pd.read_csv("labels.csv").part
    assert parts.value_counts().tolist() == [8] * 5 and parts.groupby(groups).nunique().max() == 1
