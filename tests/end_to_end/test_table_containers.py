"""Tables that are compressed, piped, in several files, or in a format that is not read."""

import bz2
import gzip
import lzma
import zipfile

import numpy as np
import pytest
from harness import call, epitome, refusal

HEADER = "age,town,paid\n"
RANDOM = np.random.default_rng(2)
ROWS = [
    f"{RANDOM.integers(18, 90)},{RANDOM.choice(['Ely', 'Rye'])},{RANDOM.random():.3f}\n"
    for _ in range(60)
]
TEXT = HEADER + "".join(ROWS)
EVEN = ["--folds", 3, "--method", "fair"]  # Its labels depend on every cell.


def zstd(data):
    """A frame with one stored block (RFC 8878), as Python has no zstd of its own."""
    return b"\x28\xb5\x2f\xfd\x00\x58" + (len(data) << 3 | 1).to_bytes(3, "little") + data


PACKERS = {".gz": gzip.compress, ".xz": lzma.compress, ".bz2": bz2.compress, ".zst": zstd}


@pytest.fixture
def labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain.csv").write_text(TEXT)
    return epitome("split", "plain.csv", *EVEN).stdout


@pytest.mark.parametrize("ending", PACKERS)
@pytest.mark.parametrize("memory", [[], ["--memory", "1G"]])
def test_a_compressed_table_is_split_as_the_plain_one(tmp_path, labels, ending, memory):
    (tmp_path / f"t.csv{ending}").write_bytes(PACKERS[ending](TEXT.encode()))
    done = epitome("split", f"t.csv{ending}", *EVEN, "--write-parts", "out", *memory)
    assert done.stdout == labels
    assert (tmp_path / "out" / "part-2.csv").read_text().count("\n") == 21


@pytest.mark.parametrize("ending", PACKERS)
def test_a_compressed_table_that_is_cut_short_is_refused(tmp_path, labels, ending):
    (tmp_path / f"t.csv{ending}").write_bytes(PACKERS[ending](TEXT.encode())[:-30])
    assert "cut short" in refusal("split", f"t.csv{ending}", *EVEN)


def test_compressed_inputs_of_a_median_keep_their_format(tmp_path, labels):
    for name in "ab":
        (tmp_path / f"{name}.tsv.gz").write_bytes(gzip.compress(b"source\ttarget\ncat\tchat\n"))
    assert "cat\tchat\t2" in epitome("median", "a.tsv.gz", "b.tsv.gz").stdout


def test_a_dash_is_standard_input(tmp_path, labels):
    done = epitome("split", "-", *EVEN, input=TEXT)
    assert done.stdout == labels and "standard input: 60 rows" in done.stderr
    assert epitome("split", "-", *EVEN, "--memory", "1G", input=TEXT).stdout == labels
    assert epitome("split", "-", *EVEN, input=TEXT, ranks=2).stdout == labels
    assert "standard input: the file is empty" in refusal("split", "-", *EVEN, input="")
    (tmp_path / "packed").write_bytes(gzip.compress(TEXT.encode()))
    with open("packed", "rb") as packed:
        assert epitome("split", "-", *EVEN, stdin=packed).stdout == labels


def test_several_files_are_one_table(tmp_path, labels):
    (tmp_path / "a.csv").write_text(HEADER + "".join(ROWS[:25]).rstrip())
    (tmp_path / "b.csv").write_text("Second half\n\n" + HEADER.upper() + "".join(ROWS[25:]))
    assert epitome("split", "a.csv", "b.csv", *EVEN, "--write-parts", "2").stdout == labels
    epitome("split", "plain.csv", *EVEN, "--write-parts", "1", "-o", "labels.csv")
    call("diff", "-r", "1", "2")
    scores = [
        epitome("score", *files, "labels.csv") for files in (["a.csv", "b.csv"], ["plain.csv"])
    ]
    assert scores[0].stdout == scores[1].stdout


@pytest.mark.parametrize(
    "text, message",
    [
        ("age,paid,town\n30,1,Ely\n", "b.csv: column 2 is 'paid' here, but 'town' in plain.csv"),
        ("age,town\n30,Ely\n", "column 3 is missing here"),
        (HEADER + "30,Ely,1\n31,Rye,2\nold,Ely,2\n", "b.csv:4: row 63, column 'age'"),
    ],
)
def test_a_file_that_does_not_fit_the_first_is_named(tmp_path, labels, text, message):
    (tmp_path / "b.csv").write_text(text)
    assert message in refusal("split", "plain.csv", "b.csv", *EVEN)


def test_a_workbook_is_named_with_the_way_out(tmp_path, labels):
    with zipfile.ZipFile("book.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    (tmp_path / "book.xls").write_bytes(bytes.fromhex("D0CF11E0A1B11AE1") + bytes(500))
    for name in ("book.xlsx", "book.xls"):
        message = refusal("split", name, "--folds", 2)
        assert "workbook" in message and "Save the sheet as CSV" in message


def test_an_output_with_the_name_of_a_compressed_file_is_refused(labels):
    assert "Name it out.csv," in refusal("split", "plain.csv", "--folds", 2, "-o", "out.csv.gz")


@pytest.mark.parametrize("ending", [".gz", ".bz2", ".xz"])
def test_members_are_read_in_turn_and_a_broken_one_is_refused(tmp_path, labels, ending):
    first, second = (PACKERS[ending](each.encode()) for each in (TEXT[:400], TEXT[400:]))
    table = tmp_path / f"t.csv{ending}"
    table.write_bytes(first + second)
    assert epitome("split", table, *EVEN).stdout == labels
    table.write_bytes(first + second[1:])
    assert "may be damaged" in refusal("split", table, *EVEN)


def test_a_gzip_file_with_a_changed_digit_is_refused(tmp_path, labels):
    stored = gzip.compress(TEXT.encode(), compresslevel=0)
    (tmp_path / "t.csv.gz").write_bytes(stored.replace(b",0.", b",1.", 1))
    assert "checksum" in refusal("split", "t.csv.gz", *EVEN)


@pytest.mark.parametrize("place", [0, 1, 2])
def test_one_of_several_files_may_have_no_rows(tmp_path, labels, place):
    texts = [HEADER + "".join(ROWS[:25]), HEADER + "".join(ROWS[25:])]
    texts.insert(place, HEADER.strip())
    for k, text in enumerate(texts):
        (tmp_path / f"{k}.csv").write_text(text)
    found = epitome("split", "0.csv", "1.csv", "2.csv", *EVEN, "--write-parts", "out")
    assert found.stdout == labels
    assert (tmp_path / "out" / "part-1.csv").read_text().count("\n") == 21


def test_files_with_different_decimal_marks_or_joined_with_their_headers_are_refused(
    tmp_path, labels
):
    (tmp_path / "a.csv").write_text(TEXT)
    (tmp_path / "b.csv").write_text(TEXT.replace(",", ";").replace(".", ","))
    assert "b.csv: it has decimal commas" in refusal("split", "a.csv", "b.csv", "--folds", 2)
    (tmp_path / "c.csv").write_text(TEXT + TEXT)
    assert "c.csv:62: this line repeats the header" in refusal("split", "c.csv", "--folds", 2)
    assert "workbooks" in refusal("split", "a.csv", "--folds", 2, "--write-table", "t.xlsx")
