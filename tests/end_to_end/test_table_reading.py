"""A table saved in any ordinary way gives the same split, or a message that names the cause."""

import csv

import h5py
import numpy as np
import pytest
from harness import epitome, refusal, summary
from table_files import labels_of, read_as, sample_table, save

TASK = ("--parts", "2,1,1")
FRAME = sample_table()
CLEAN = FRAME.to_csv(index=False)
HEADER, BODY = CLEAN.split("\n", 1)
TOTALS = f"Total,{FRAME.age.sum()},{FRAME.cost.sum():.2f},,\n"
MATRIX = np.random.default_rng(2).integers(0, 100, (50, 3))


def written(frame=FRAME, **dialect):
    return frame.to_csv(**{"index": False, **dialect})


def with_cost(spell, **dialect):
    return written(FRAME.assign(cost=FRAME.cost.map(spell)), **dialect)


def german(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


SPELLINGS = {
    "semicolons and decimal commas": written(sep=";", decimal=","),
    "quoted decimal commas": written(decimal=","),
    "tabs": written(sep="\t"),
    "bars": written(sep="|"),
    "blanks": written(sep=" ", na_rep="NA"),
    "comma and space": CLEAN.replace(",", ", "),
    "all quoted": written(quoting=csv.QUOTE_ALL),
    "line breaks in quotes": CLEAN.replace("far east", '"far\neast"'),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n  \n", 3) + ",,,,\n\n",
    "title": "Patients, by site\n\n" + CLEAN,
    "padded title": "Patients,,,,\nExported,2024-05-06,,,\n,,,,\n" + CLEAN,
    "title without header": "Patients\n" + BODY,
    "comments": "# by a tool, v2\n" + HEADER + "\n# first batch\n" + BODY + "# end\n",
    "names of column groups": "who,who,what,what,when\n" + CLEAN,
    "units": HEADER + "\n,years,$,,\n" + BODY,
    "one unit among dashes": HEADER + "\n,-,$,-,\n" + BODY,
    "totals": CLEAN + TOTALS,
    "totals and a source": CLEAN + TOTALS + "Source: a survey,,,,\n",
    "totals and averages": CLEAN + TOTALS + f"Average,{FRAME.age.mean():.1f},,,\n",
    "notes below a gap": CLEAN + ",,,,\nMade by us,,,,\nAll rights reserved,,,,\n",
    "psql's count of rows": written(sep="|") + "(60 rows)\n",
    "title with commas": "Patients, ward 3, May, by day, in full\n" + CLEAN,
    "no trailing empty cells": written(FRAME.iloc[:, [0, 1, 2, 4, 3]]).replace(",\n", "\n"),
    "R's blanks and decimal commas": written(sep=" ", decimal=",", na_rep="NA"),
    "sep line": "sep=;\n" + written(sep=";"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators below the header": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "no header": BODY,
    "pandas' index": written(index=True),
    "pandas' index read and saved again": written(index=True, index_label="Unnamed: 0"),
    "R's row names": written(index=True, index_label=False),
    "numbered columns": written(header=list("01234")),
    "reversed columns": written(FRAME.iloc[:, ::-1]),
    "thousands commas": with_cost("{:,.2f}".format),
    "thousands points": with_cost(german, sep=";", decimal=","),
    "currency": with_cost(lambda x: f"${x:,.2f}" if x > 0 else f"(${-x:,.2f})"),
    **{f"gaps as {mark}": written(na_rep=mark) for mark in ["NA", "NaN", "?", "n/a", "NULL", "-"]},
    **{
        f"dates as {form}": written(date_format=form)
        for form in ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%Y-%m-%dT%H:%M:%SZ"]
    },
}


@pytest.fixture(scope="module")
def clean_labels(tmp_path_factory):
    return labels_of(save(tmp_path_factory.mktemp("clean") / "t.csv", CLEAN), *TASK).tolist()


@pytest.fixture(scope="module")
def matrix_labels(tmp_path_factory):
    text = "a,b,c\n" + "".join(f"{a},{b},{c}\n" for a, b, c in MATRIX)
    return labels_of(save(tmp_path_factory.mktemp("matrix") / "t.csv", text), *TASK).tolist()


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_another_spelling_gives_the_same_split(spelling, clean_labels, tmp_path):
    table = save(tmp_path / "t.csv", SPELLINGS[spelling])
    assert labels_of(table, *TASK).tolist() == clean_labels


def test_a_table_comes_through_a_pipe(clean_labels):
    lines = epitome("split", "/dev/stdin", *TASK, input=CLEAN).stdout.split()[1:]
    assert [int(line.split(",")[1]) for line in lines] == clean_labels


@pytest.mark.parametrize(
    "text, rows",
    [
        ("M,0.5\nF,0.7\nM,0.1\n", 3),
        ("a,x\nb,y\na,y\nb,x\n", 4),
        ("1,2,3\n5,1,7\n", 2),
        ("colour,shape\nred,round\nblue,flat\n", 2),
        ("country,2019,2020\nPeru,1.5,2.5\nChad,3,4\n", 2),
        ("# x,y\n1,2\n3,4\n", 2),
    ],
)
def test_a_first_row_is_data_only_if_it_plainly_is(text, rows, tmp_path):
    result = summary("split", save(tmp_path / "t.csv", text), "--folds", 2)
    assert result["rows"] == rows
    assert any("no header" in note for note in result["layout"]) == (rows == text.count("\n"))


@pytest.mark.parametrize(
    "text, names",
    [
        ("A study, 2024, by us\nx,y,z\n1,2,3\n4,5,7\n", ["x", "y", "z"]),
        ("Exported,today\nBy,us\n\nx,y\n1,2\n3,4\n5,6\n7,8\n", ["x", "y"]),
        ("x,y\nkg,cm\n1,2\n3,4\n", ["x", "y"]),
        ("Title\ncolour,shape\nred,round\nblue,flat\n", ["colour", "shape"]),
        ("when\n" + "".join(f"2024-01-0{day} 10:00\n" for day in range(1, 6)), ["when"]),
        ("```csv\nx,y\n1,2\n3,4\n```\n", ["x", "y"]),
    ],
)
def test_the_header_is_found_among_the_first_lines(text, names, tmp_path):
    assert list(read_as(summary("split", save(tmp_path / "t.csv", text), "--folds", 2))) == names


def test_options_settle_the_layout(tmp_path):
    table = save(tmp_path / "t.csv", BODY)
    assert "no header" in epitome("split", table, *TASK).stderr
    assert summary("split", table, *TASK, "--header")["rows"] == 59
    assert summary("split", table, *TASK, "--skip", 10)["rows"] == 50
    totals = save(tmp_path / "totals.csv", SPELLINGS["totals"])
    assert summary("split", totals, *TASK, "--skip-footer", 0)["rows"] == 61
    assert summary("split", totals, *TASK, "--skip-footer", 3)["rows"] == 58
    words = save(tmp_path / "w.csv", "red,round\nblue,flat\ngrey,long\n")
    assert summary("split", words, "--folds", 2, "--no-header")["rows"] == 3


def test_the_summary_says_how_each_column_was_read(tmp_path):
    frame = FRAME.assign(
        id=[f"P{i}" for i in range(60)],
        remark=[f"seen, by doctor {i % 40} today" for i in range(60)],
        serial=range(60),
        nothing="NA",
        always=7,
    )
    table = save(tmp_path / "t.csv", frame, index=True)
    result = summary("split", table, *TASK)
    assert read_as(result) == {
        "1": "left out: an unnamed index",
        "site": "text, 3 levels",
        "age": "number",
        "cost": "number",
        "ratio": f"number, {FRAME.ratio.isna().sum()} missing",
        "day": "date, as a number",
        "id": "left out: an ID or free text, 60 distinct values",
        "remark": "left out: an ID or free text, 40 distinct values",
        "serial": "left out: a running number",
        "nothing": "left out: all missing",
        "always": "left out: constant",
    }
    assert result["columns"] == 3 + 1 + 1 + 2 + 1
    spoken = epitome("split", table, *TASK).stderr
    assert all(phrase in spoken for phrase in read_as(result).values())


def test_levels_that_differ_only_in_case_get_a_warning(tmp_path):
    table = save(tmp_path / "t.csv", CLEAN.replace("north", "North", 1))
    assert "both 'North' and 'north'" in epitome("split", table, *TASK).stderr


@pytest.mark.parametrize(
    "text, message, cure",
    [
        ("x,y\n1,2\n\n3,abc\n5,6\n", "t.csv:4: row 2, column 'y': 'abc'", ["--missing", "abc"]),
        ("x,y\n1,2\n3,-inf\n", "t.csv:3: row 2, column 'y': the value is inf", ["--ignore", "y"]),
        ("x,y\n1,2\n3,1e999\n", "t.csv:3: row 2, column 'y'", ["--ignore", "y"]),
        ("x\n1\n2\n3+\n", "t.csv:4: row 3, column 'x': '3+'", ["--categorical", "x"]),
        ("x,d\n1,01/02/2024\n2,03/04/2024\n", "t.csv:2: row 1", ["--dates", "day-first"]),
        ("x;y\n1;1,234\n2;2,500\n", "t.csv:2: row 1, column 'y'", ["--decimal", "comma"]),
        ("x;y\n1;987\n2;2.500\n", "t.csv:3: '2.500' may have", ["--decimal", "comma"]),
        ("x,y,g\nabc,,a\n3,1,b\n5,2,a\n", "t.csv:2: row 1, column 'x'", ["--ignore", "x"]),
        ("x,y\n1,2\n3,4\n5,6\nend\n\n", "t.csv:5: this row has 1", ["--skip-footer", "1"]),
        ("5m,1\n10s,2\n11s,3\n12s,5\n", "t.csv:1: row 1, column '1'", ["--header"]),
        ("x\n1,5\n2,25\n3,5\n", "t.csv:2: this may be two columns", ["--separator", ";"]),
        ("a,b\n1,2,3,4\n5,6,7,9\n", "t.csv:1: the header has 2 cells", ["--skip", "1"]),
    ],
)
def test_a_doubtful_cell_is_named_with_the_option_that_helps(text, message, cure, tmp_path):
    table = save(tmp_path / "t.csv", text)
    said = refusal("split", table, "--folds", 2)
    assert message in said and cure[0] in said
    assert sum(summary("split", table, "--folds", 2, *cure)["sizes"]) >= 2


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "t.csv: the file is empty"),
        ("x,y\n", "t.csv:1: there is a header, but no row"),
        ("x,y\n1,2\n3\n4,5\n", "t.csv:3: this row has 1 cell,"),
        ("x,y\na,1,234\nb,2,500\na,3,100\n", "Put quotes around"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "t.csv:3: this row has 3 cells"),
        ('x,y\n1,2\n"3,4\n5,6\n', "t.csv:3: a cell opens a quote"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(text, message, tmp_path):
    assert message in refusal("split", save(tmp_path / "t.csv", text), "--folds", 2)


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "<u4", "i8", "f2", ">f4", "f8", "g"])
@pytest.mark.parametrize("order", "CF")
def test_any_npy_array_gives_the_split_of_its_csv(dtype, order, matrix_labels, tmp_path):
    table = save(tmp_path / "t.npy", MATRIX.astype(dtype, order=order))
    assert labels_of(table, *TASK).tolist() == matrix_labels


@pytest.mark.parametrize("shape", [(3000, 50), (20, 300)])
def test_long_and_wide_arrays_are_the_same_in_either_order(shape, tmp_path):
    array = np.random.default_rng(3).normal(size=shape)
    by_rows = labels_of(save(tmp_path / "c.npy", array), *TASK)
    assert (labels_of(save(tmp_path / "f.npy", np.asfortranarray(array)), *TASK) == by_rows).all()


@pytest.mark.parametrize(
    "array, message",
    [
        (np.zeros((4, 2, 2)), "3 dimensions"),
        (np.zeros((0, 2)), "empty"),
        (np.zeros(4, complex), "not real numbers"),
        (np.zeros(4, [("a", int)]), "records"),
        (np.array(["fit", "test"]), "numpy.savetxt"),
        (np.array([[1, 2], [3, np.inf]]), "t.npy: row 2, column '2'"),
    ],
)
def test_an_array_that_is_no_table_is_refused(array, message, tmp_path):
    assert message in refusal("split", save(tmp_path / "t.npy", array), *TASK)


def test_an_hdf5_matrix_gives_the_split_of_its_csv(matrix_labels, tmp_path):
    with h5py.File(tmp_path / "t.h5", "w") as file:
        file.create_dataset("data/x", data=MATRIX.astype(">f4"), compression="gzip")
    for name in ["t.h5:/data/x", "t.h5:data/x", "t.h5"]:
        assert labels_of(tmp_path / name, *TASK).tolist() == matrix_labels


def test_hdf5_records_give_the_split_of_their_csv(clean_labels, tmp_path):
    types = {"site": h5py.string_dtype(), "day": "S10"}
    records = FRAME.astype({"day": str}).to_records(index=False, column_dtypes=types)
    with h5py.File(tmp_path / "t.h5", "w") as file:
        file["patients"] = records
    assert labels_of(tmp_path / "t.h5:/patients", *TASK).tolist() == clean_labels


def test_a_wrong_hdf5_name_is_refused_with_the_right_ones(tmp_path):
    with h5py.File(tmp_path / "t.h5", "w") as file:
        file["matrix"], file["cube"], file["one"] = MATRIX, np.zeros((2, 2, 2)), 1
    assert "did you mean '/matrix'" in refusal("split", tmp_path / "t.h5:/matirx", *TASK)
    said = refusal("split", tmp_path / "t.h5", *TASK)
    assert "3 data sets" in said and "t.h5:/matrix" in said
    assert "3 dimensions" in refusal("split", tmp_path / "t.h5:/cube", *TASK)
    assert "0 dimensions" in refusal("split", tmp_path / "t.h5:/one", *TASK)
    assert "as HDF5" in refusal("split", save(tmp_path / "text.h5", CLEAN), *TASK)
    assert "No such file" in refusal("split", tmp_path / "absent.h5:/x", *TASK)


def test_hdf5_that_cannot_be_read_is_refused_with_the_cause(tmp_path):
    with h5py.File(tmp_path / "frame.h5", "w") as file:
        file["df/axis0"], file["df/block0_values"] = np.arange(3), MATRIX
        file["df"].attrs["pandas_type"] = "frame"
    for name in ["frame.h5", "frame.h5:/df"]:
        assert "to_csv" in refusal("split", tmp_path / name, *TASK)
    with h5py.File(tmp_path / "packed.h5", "w") as file:
        file.create_dataset("x", data=MATRIX, compression="lzf")
    assert "filter 'lzf'" in refusal("split", tmp_path / "packed.h5", *TASK)
