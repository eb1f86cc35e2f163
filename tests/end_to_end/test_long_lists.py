"""A long list is read in pieces, and gives what the same table gives when it is read whole."""

import gzip
import random
from pathlib import Path

import pytest
from correspondence_files import alignment, cell, write
from harness import epitome, refusal

ROWS = 24_000
PAD = "x" * 40


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, row, late, seed=1, head="source\ttarget\tconfidence\tnote"):
    """Over a megabyte of rows like `row`, with the line `late` far down."""
    draw = random.Random(seed)
    lines = [
        row.format(draw.randrange(9000), draw.randrange(9000), draw.randrange(1, 9)) + f"\t{PAD}"
        for _ in range(ROWS)
    ]
    lines.insert(ROWS - 500, late)
    Path(name).write_text("\n".join([head, *lines, ""]))
    return name


@pytest.mark.parametrize(
    "row, late",
    [
        ("s{}\tt{}\t0.{}", '"a\t""b""\nc"\tt1\t0.9'),
        ("s{}\tt{}\t0.{}", "# a\tcomment\tthat\tfits\nNA\tt2\nsource\ttarget\tconfidence\tnote"),
        ("{}.0\t{}\t0.{}", "7\t8.0"),
        ("{}.0\t{}\t0.{}", "word\t8.0"),
        ("s{}\tt{}\t{}", "s1\tt1\t2,5"),
    ],
)
@pytest.mark.parametrize("command", ["median", "consensus"])
def test_a_late_row_has_the_effect_that_it_has_in_the_whole_table(command, row, late):
    files = [save(f"{seed}.tsv", row, late, seed) for seed in (1, 2)]
    in_pieces = epitome(command, *files, "--threads", 2)
    # Columns are chosen from a whole table.
    whole = epitome(command, *files, "--threads", 1, "--ignore", "note")
    assert in_pieces.stdout == whole.stdout and len(whole.stdout) > 10_000
    assert [line for line in in_pieces.stderr.splitlines() if "warning" in line] == [
        line for line in whole.stderr.splitlines() if "warning" in line
    ]


@pytest.mark.parametrize("late", ["s1", "s1\tt1\thigh", "s1\tt1\t1\tx\tmore", "s\0\tt"])
def test_a_late_fault_is_named_with_its_line(late):
    assert f"a.tsv:{ROWS - 498}:" in refusal("median", save("a.tsv", "s{}\tt{}\t0.{}", late))


def test_long_sssom_packed_and_swapped_lists_hold_the_same_pairs():
    head = "#curie_map: {s: 'x:s', t: 'x:t'}\nsubject_id\tpredicate_id\tobject_id\tconfidence\tnote"
    save("a.sssom.tsv", "s:{}\tskos:exactMatch\tt:{}\t0.{}", "s:1\tskos:closeMatch\tt:1", head=head)
    plain = save("b.tsv", "x:s{}\tx:t{}\t0.{}", "")
    save("c.tsv", "x:t{1}\tx:s{0}\t0.{2}", "")
    Path("d.tsv.gz").write_bytes(gzip.compress(Path(plain).read_bytes(), 1))
    mixed = epitome("median", "a.sssom.tsv", "c.tsv", "d.tsv.gz", "--swap", "c.tsv").stdout
    assert mixed == epitome("median", plain, "--weights", 3).stdout


def test_a_nul_after_the_last_row_is_found():
    with open(save("a.tsv", "s{}\tt{}\t0.{}", ""), "a") as file:
        file.write("\0" * 100)
    assert f"a.tsv:{ROWS + 3}:" in refusal("median", "a.tsv")


def test_a_cell_added_late_in_a_long_consensus_is_not_replaced():
    files = [save(f"{seed}.tsv", "s{}\tt{}\t0.{}", "", seed) for seed in (1, 2)]
    for _ in range(2):
        epitome("consensus", *files, "--all", "-o", "out.tsv")
    Path("out.tsv").write_text(Path("out.tsv").read_text()[:-1] + "\tmy note\n")
    assert "would replace" in refusal("consensus", *files, "-o", "out.tsv")


ODD_CELLS = [
    cell("s&amp;1", "t'1"),
    cell("é", "\ufb01 ", " 0.5\n"),
    cell("s1", "t1", "", "&lt;"),
    cell("s2", "t2", None),
    cell("s3", "t3?a=1&b=2"),
    "<!-- " + cell("s4", "t4") * 4 + " -->",
    "<![CDATA[" + cell("s5", "t5") * 4 + "]]>",
    cell("s6", "t6").replace("<map>", '<map xml:base="http://x/">') * 3,
    "".join(cell(f"s{i}", "t").replace("<Cell>", f'<Cell xml:base="x:/{i}/">') for i in range(4)),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_cells_that_repeat_their_markup_are_read_as_the_parser_reads_them(line_end):
    draw = random.Random(1)
    cells = [cell(f"s{draw.randrange(900)}", f"t{i}", draw.random()) for i in range(3000)]
    for odd in ODD_CELLS * 3:
        cells.insert(draw.randrange(len(cells)), odd)

    def run(cells, between, **options):
        """A processing instruction between the cells leaves each of them to the parser."""
        text = alignment(cells).replace("</map>", "</map>" + between).replace("\n", line_end)
        write(Path("a.rdf"), text)
        return epitome("consensus", "a.rdf", "--all", **options)

    assert run(cells, "").stdout == run(cells, "<?p?>").stdout != ""
    for fault in [cell("a", "x", "high"), cell("a", ""), cell("a<", "x"), cell("a\1", "x")]:
        faulty = [*cells[:2900], fault, *cells[2900:]]
        assert run(faulty, "", status=2).stderr == run(faulty, "<?p?>", status=2).stderr
