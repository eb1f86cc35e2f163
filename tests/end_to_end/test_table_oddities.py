"""Fill values, lines of dashes, and the less usual forms of .npy and HDF5."""

import h5py
import numpy as np
import pytest
from harness import summary
from table_files import labels_of, read_as, save

TASK = ("--parts", "3,1")
VALUES = np.random.default_rng(5).normal(50, 10, (40, 2)).round(2)


def text_of(array, head="a,b\n"):
    return head + "".join(f"{a},{b}\n" for a, b in array)


@pytest.mark.parametrize("fill", [9.96921e36, -9999.0, 1e20])
@pytest.mark.parametrize("ending", ["csv", "npy", "h5"])
def test_a_fill_value_is_named_with_the_option_that_removes_it(tmp_path, fill, ending):
    filled = VALUES.copy()
    filled[[6, 30], 1] = fill
    table = tmp_path / f"t.{ending}"
    if ending == "h5":
        with h5py.File(table, "w") as file:
            file["x"] = filled.astype("f4")
    else:
        save(table, text_of(filled) if ending == "csv" else filled.astype("f4"))
    (warning,) = [w for w in summary("split", table, *TASK)["warnings"] if "--missing" in w]
    assert "row 7, column" in warning
    for mark in warning.split()[-1], fill:
        cured = summary("split", table, *TASK, f"--missing={mark}")
        assert cured["warnings"] == [] and "number, 2 missing" in read_as(cured).values()


def test_a_long_tail_or_a_rare_flag_is_no_fill_value(tmp_path):
    tail = np.random.default_rng(1).lognormal(0, 3, 500)
    table = save(tmp_path / "t.npy", np.column_stack([tail, 1e6 * (np.arange(500) == 3)]))
    assert not any("--missing" in w for w in summary("split", table, *TASK)["warnings"])


@pytest.mark.parametrize(
    "column",
    [np.r_[0, 0, 5000 + VALUES[2:, 0] / 10], np.r_[np.zeros(36), 1, 2, 3, 900]],
    ids=["zero lies far off", "most are zero"],
)
def test_zeros_make_no_fill_value(tmp_path, column):
    def warns(values):
        table = save(tmp_path / "t.npy", np.column_stack([VALUES[:, 1], values]))
        return any("--missing" in w for w in summary("split", table, *TASK)["warnings"])

    assert warns(column + 1) and not warns(column)


@pytest.mark.parametrize("line", ["-,-", ",-", "---,-----", "–,—", ":--,--:", "===,==="])
def test_dashes_under_the_header_are_skipped_with_a_warning(tmp_path, line):
    result = summary("split", save(tmp_path / "t.csv", text_of(VALUES, f"a,b\n{line}\n")), *TASK)
    assert result["rows"] == 40 and "t.csv:2: this line is skipped" in result["warnings"][0]


@pytest.mark.parametrize("old, new", [(b"(40, 2), }  ", b"(40L, 2L), }"), (b"'", b'"')])
def test_an_npy_header_may_come_from_another_writer(tmp_path, old, new):
    table = save(tmp_path / "t.npy", VALUES)
    expected = labels_of(table, *TASK).tolist()
    header, _, data = table.read_bytes().partition(b"\n")
    assert old in header
    table.write_bytes(header.replace(old, new) + b"\n" + data)
    assert labels_of(table, *TASK).tolist() == expected


def test_bit_fields_are_booleans(tmp_path):
    flags = (VALUES > 50).astype("u1")
    records = np.rec.fromarrays([flags[:, 0], VALUES[:, 1]], names="a,b")
    stored = h5py.h5t.create(h5py.h5t.COMPOUND, 9)
    stored.insert(b"a", 0, h5py.h5t.STD_B8LE)
    stored.insert(b"b", 1, h5py.h5t.IEEE_F64LE)
    with h5py.File(tmp_path / "t.h5", "w") as file:
        for name, kind, array in [
            (b"records", stored, records),
            (b"flags", h5py.h5t.STD_B8LE, flags),
        ]:
            space = h5py.h5s.create_simple(array.shape)
            h5py.h5d.create(file.id, name, kind, space).write(space, space, array, kind)
    for name, array in {"records": records, "flags": flags}.items():
        expected = labels_of(save(tmp_path / "t.csv", text_of(array)), *TASK).tolist()
        assert labels_of(tmp_path / f"t.h5:/{name}", *TASK).tolist() == expected


def test_records_of_many_members_and_types_are_read_as_their_matrix(tmp_path):
    matrix = np.random.default_rng(2).integers(0, 99, (8, 1200))
    types = [(f"m{j}", ["<f8", ">f4", "i1", ">u2", "g"][j % 5]) for j in range(1200)]
    with h5py.File(tmp_path / "t.h5", "w", libver="latest") as file:
        file["x"] = np.array([tuple(row) for row in matrix], types)
    expected = labels_of(save(tmp_path / "t.npy", matrix), *TASK).tolist()
    assert labels_of(tmp_path / "t.h5", *TASK).tolist() == expected
