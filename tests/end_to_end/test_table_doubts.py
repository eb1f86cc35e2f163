"""Where a text can be read in two ways, the likelier is taken, and a doubt gets a warning."""

import pytest
from harness import refusal, summary
from table_files import read_as, save

PAIRS = "1.5,2.5\n2.5,1.1\n0.5,3.3\n4.1,2.2\n"
NAMED = "A,1.5,2.5,3.1\nB,2.5,1.1,4.2\nC,0.5,3.3,1.2\nD,4.1,2.2,0.7\n"
SALES = "brand,litres,price\nShell,40,71.2\nBP,35,60.1\nEsso,50,88\n"
ANSWERS = "q1,q2,q3\nyes,no,no\nno,no,yes\nyes,yes,no\nno,yes,yes\n"


@pytest.fixture
def read(tmp_path):
    def run(text, *options):
        result = summary("split", save(tmp_path / "t.csv", text), "--folds", 2, *options)
        result["warnings"] = " ".join(w for w in result["warnings"] if "duplicate" not in w)
        return result

    return run


@pytest.mark.parametrize(
    "text, rows",
    [
        ("country,2010,2015,2019\n" + NAMED, 4),
        ("sample,0,1,4\n" + NAMED, 4),
        ("sample,400.5,402.5,407\n" + NAMED, 4),
        ("name,100m,200m,400m\n" + NAMED, 4),
        ("shop,2024-01-31,2024-02-29,2024-03-31\n" + NAMED, 4),
        ("Survey,wave 2,\n" + ANSWERS, 4),
        ("Survey, wave 2, May\n" + ANSWERS, 4),
        (NAMED, 4),
        (",x,y,z\nE,,,\n" + NAMED, 5),
        ("shop,Jan-24,Feb-24\nA,5%,1%\nB,6%,2%\nC,7%,4%\n", 3),
        ("Al,1950,2010\nBo,1940,2001\nCy,1962,2020\nDi,1931,1999\n", 4),
        ('x\n""\n1.5\n""\n2.5\n""\n', 5),
        ("rating,x\naverage,1\ngood,3\naverage,2\n", 3),
        ("x,y\n1.215,1\n3,2\n0.512,3\n", 3),
        ('x,y\n1,"two\nlines"\n2,b\n3,b\n', 3),
        (SALES + "Q8 Easy,,\n", 4),
    ],
)
def test_a_clear_table_keeps_its_rows_without_a_warning(text, rows, read):
    result = read(text)
    assert (result["rows"], result["warnings"]) == (rows, "")


@pytest.mark.parametrize(
    "text, rows, warning",
    [
        ("0,1\n" + PAIRS, 4, "t.csv:1: this line is taken as the header"),
        ("0\n1.5\n2.5\n0.5\n", 3, "--no-header"),
        ("0,1\n5,2\n3,7\n1,1\n", 4, "t.csv:1: this line is taken as data"),
        ("x,y\nkg,cm\n" + PAIRS, 4, "t.csv:2: this line is skipped as a row of units"),
        (",x,x,y\n,min,max,min\nid,,,\n" + NAMED, 4, "t.csv:3: this line is taken as the names"),
        (",x,x,x\n,min,max,sum\nid,,,\n" + NAMED, 4, "t.csv:3: this line is taken as the names"),
        ("id,x,y\na,1,2\n#b,3\nc,4,5\n", 2, "t.csv:3: this line is skipped as a comment"),
        (SALES + "Total,125,219.3\n", 3, "t.csv:5: from 'Total' on"),
        (SALES + "Total,42,73\n", 4, "holds no sums"),
        (SALES + "Total,30,52.9\n", 4, "t.csv:5: this row starts with 'Total'"),
        ("x,y,note\n1,2\n3,4,hi\n5,6\n", 3, "t.csv:2: this row ends early"),
        ('a\tb\tc\n1\tok\t3\n2\t"Hi\t4\n3\tok\t5\n4\ta 6"\t6\n5\tok\t1\n', 3, "t.csv:3: a quote"),
        ("a\tb\n4.501\t4\n1.215\t4\n719\t1\n", 3, "'4.501' may have a decimal point"),
        ("x,t\n1,42:51\n2,25:33\n3,55:30\n4,31:07\n", 4, "'42:51' are mostly digits"),
    ],
)
def test_a_doubt_gets_a_warning(text, rows, warning, read):
    result = read(text)
    assert result["rows"] == rows and warning in result["warnings"]


@pytest.mark.parametrize("first", ["C,<0.1,<0.1", "A,low,low"])
def test_a_first_row_with_stray_words_is_no_row_of_units(first, tmp_path):
    table = save(tmp_path / "t.csv", f"site,pb,cd\n{first}\nB,1.2,3\nA,2.2,4\nB,0.4,1\n")
    assert "t.csv:2: row 1, column 'pb'" in refusal("split", table, "--folds", 2)


@pytest.mark.parametrize(
    "text", ["a b\n1,5 2,5\n3,1 4,2\n", '"a" "b"\n"1" 1,5 "x, y"\n"2" 3,1 "u, v"\n"3" 2,2 "x, y"\n']
)
def test_blanks_separate_cells_that_hold_commas(text, read):
    assert read_as(read(text))["a"] == "number"


def test_a_given_decimal_mark_binds(tmp_path):
    text = "a;b\n1,5;1.234\n2;2.500\n3;0.5\n"
    said = refusal("split", save(tmp_path / "t.csv", text), "--folds", 2, "--decimal", "comma")
    assert "t.csv:4: row 3, column 'b': '0.5'" in said


def test_groups_keep_their_spelling(read):
    result = read("id,x\n1.1,1\n1.10,2\n007,3\n7,4\n7,5\n", "--group", "id")
    assert read_as(result)["id"].startswith("4 groups")
    assert "both '1.1' and '1.10'" in result["warnings"]
