"""What a curator sees in a queue, and what becomes of the answers."""

import csv
from pathlib import Path

import pytest
from curator import rows_of, write_rows
from harness import ROOT, epitome, refusal, summary

HEAD = "#curie_map:\n#  A: http://a.org/\n#  B: http://b.org/\n"
COLUMNS = "subject_id subject_label predicate_id object_id object_label".split()
INPUTS = ["m2.sssom.tsv", "m3.sssom.tsv", "m4.sssom.tsv"]


@pytest.fixture(autouse=True)
def labelled_inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for k, name in enumerate(INPUTS, 2):
        rows = [
            COLUMNS,
            ["A:1", "eye", "skos:exactMatch", "B:1", "Eye"],
            ["A:9", "=ear", "skos:exactMatch", f"B:{k}", f"Part {k}" if k < 4 else ""],
        ]
        Path(name).write_text(HEAD + "".join("\t".join(row) + "\n" for row in rows))


def queue(*arguments):
    epitome("consensus", *arguments, "--review", 99, "--queue", "queue.tsv")
    return rows_of("queue.tsv")


def labels_in(rows):
    return {row[side]: row[f"{side}_label"] for row in rows for side in ("source", "target")}


def mappings(*arguments):
    lines = epitome("consensus", *INPUTS, *arguments, "--format", "sssom").stdout.splitlines()
    rows = csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t")
    return {(row["subject_id"], row["object_id"]): row for row in rows}


def test_the_labels_of_the_inputs_stand_beside_the_names():
    rows = queue(*INPUTS, "-o", "out.tsv")
    assert list(rows[0])[:4] == ["source", "target", "source_label", "target_label"]
    ids = ["a.org/1", "a.org/9", "b.org/1", "b.org/2", "b.org/3", "b.org/4"]
    expected = ["eye", "'=ear", "Eye", "Part 2", "Part 3", ""]
    assert labels_in(rows) == {f"http://{name}": label for name, label in zip(ids, expected)}
    assert any("http://b.org/2 [Part 2]" in row["rivals"] for row in rows)
    assert labels_in(rows_of("out.tsv"))["http://b.org/1"] == "Eye"


def test_labels_follow_their_side_when_a_list_is_swapped():
    Path("a.csv").write_text("source_id,source_label,target_id,target_name\n1,one,x,ex\n")
    Path("b.csv").write_text("source,target,source_label\ny,2,why\n")
    found = labels_in(queue("a.csv", "b.csv", "--swap", "b.csv"))
    assert found == {"1": "one", "x": "ex", "2": "", "y": "why"}


@pytest.mark.parametrize(
    "table",
    [
        "A:1\toculus\nhttp://b.org/4\tfour, at last\n",
        'kind,Label,ID\nx,oculus,http://a.org/1\nx,"four, at last",B:4\n',
        "id;name\nA:1;oculus\nB:4;four, at last\n",
    ],
)
def test_a_table_of_labels_goes_before_those_of_the_inputs(table):
    Path("labels.txt").write_text(table)
    found = labels_in(queue(*INPUTS, "--labels", "labels.txt"))
    assert found["http://a.org/1"] == "oculus" and found["http://b.org/4"] == "four, at last"
    assert found["http://b.org/1"] == "Eye"


def test_a_table_of_labels_may_be_for_one_side_and_is_named_if_it_fits_nothing():
    Path("a.tsv").write_text("source\ttarget\n1\t1\n")
    Path("labels.csv").write_text("target,label\n1,one\n")
    (row,) = queue("a.tsv", "--labels", "labels.csv")
    assert (row["source_label"], row["target_label"]) == ("", "one")
    assert "names no element" in epitome("consensus", *INPUTS, "--labels", "labels.csv").stderr


def test_verdicts_reach_sssom_and_a_rejection_never_votes():
    rows = queue(*INPUTS)
    for row in rows:
        row["verdict"] = {"2": "yes", "3": "no"}.get(row["target"][-1], "")
    unproposed = {"source": "http://a.org/7", "target": "http://b.org/7", "verdict": "no"}
    write_rows("sheet.tsv", [*rows, unproposed])
    found = mappings("--verdicts", "sheet.tsv")
    manual = "semapv:ManualMappingCuration"
    assert {
        pair: (row["predicate_modifier"], row["mapping_justification"], row["object_label"])
        for pair, row in found.items()
        if pair != ("A:9", "B:4")
    } == {
        ("A:1", "B:1"): ("", "semapv:CompositeMatching", "Eye"),
        ("A:9", "B:2"): ("", manual, "Part 2"),
        ("A:9", "B:3"): ("Not", manual, "Part 3"),
        ("A:7", "B:7"): ("Not", manual, ""),
    }
    for name in ("out.sssom.tsv", "out.rdf"):
        epitome("consensus", *INPUTS, "--verdicts", "sheet.tsv", "-o", name)
        assert summary("consensus", name)["proposed_pairs"] == len(found) - 2


def test_with_all_sssom_negates_the_pairs_that_are_not_kept():
    Path("more.tsv").write_text("".join(f"http://a.org/{i}\thttp://b.org/{i}\n" for i in (1, 9)))
    more = ["more.tsv", "--all", "--one-to-one"]
    epitome("consensus", *INPUTS, *more, "-o", "all.tsv")
    (row,) = [row for row in rows_of("all.tsv") if row["target"].endswith("4")]
    found = mappings(*more)["A:9", "B:4"]
    assert (row["kept"], found["predicate_modifier"]) == ("false", "Not")
    assert float(found["confidence"]) == pytest.approx(1 - float(row["probability"]))


@pytest.mark.parametrize("heading", ["verdict", "Verdict ", "verdict.1", "Bob's verdict"])
def test_a_second_column_of_verdicts_is_refused(heading):
    Path("two.csv").write_text(f"source,target,verdict,{heading}\na,x,yes,no\nb,y,,no\n")
    assert "columns 3 and 4 both" in refusal("consensus", *INPUTS, "--verdicts", "two.csv")


def test_answers_under_another_heading_get_a_warning_and_notes_get_none():
    Path("v.csv").write_text("source,target,verdict,Ann,verdict note\na,x,,yes,\nb,y,no,,hard\n")
    warnings = summary("consensus", *INPUTS, "--verdicts", "v.csv")["warnings"]
    assert [each for each in warnings if "column" in each] == [
        "v.csv:1: column 4 ('Ann') seems to hold answers, but only those under verdict are read"
    ]


@pytest.mark.parametrize("rows", ["#a,#x,yes\nb,y,yes", "b,y,yes\n#a,x,yes", "#a,x,yes\n#b,y,yes"])
def test_a_typed_row_may_start_with_a_hash(rows):
    Path("v.csv").write_text(f"# by Ann\nsource,target,verdict\n# first round\n{rows}\n")
    assert summary("consensus", *INPUTS, "--verdicts", "v.csv")["verdicts"]["yes"] == 2


@pytest.mark.parametrize("name", ["queue.tsv", "out.tsv"])
@pytest.mark.parametrize("heading", ["Ann", ""])
def test_no_output_replaces_what_was_written_in_an_added_column(name, heading):
    again = ["consensus", *INPUTS, "-o", "out.tsv", "--review", 9, "--queue", "queue.tsv"]
    epitome(*again)
    write_rows(name, [row | {heading: ""} for row in rows_of(name)])
    epitome(*again)
    write_rows(name, [row | {heading: "seen"} for row in rows_of(name)])
    before = Path(name).read_bytes()
    assert "would replace" in refusal(*again)
    assert Path(name).read_bytes() == before


def test_a_queue_that_release_1_1_wrote_is_read_whole():
    folder = ROOT / "tests" / "samples" / "queue-1.1"
    inputs = sorted(folder.glob("m*.tsv"))
    found = summary("consensus", *inputs, "--verdicts", folder / "queue.csv", "-o", "out.tsv")
    assert found["verdicts"] == {"yes": 4, "no": 4, "unsure": 0}
    kept = {row["source"]: row["target"] for row in rows_of("out.tsv")}
    assert kept == {name: f"t{name}1" for name in ["007", "#x", "=1+1", "Zürich"]}


def test_a_median_replaces_no_sheet_and_no_added_column():
    write_rows("queue.tsv", [{**row, "verdict": "yes"} for row in queue(*INPUTS)])
    assert "verdicts" in refusal("median", *INPUTS, "-o", "queue.tsv")
    assert rows_of("queue.tsv")[0]["verdict"] == "yes"
    for _ in range(2):
        epitome("median", *INPUTS, "-o", "m.tsv")
    write_rows("m.tsv", [{**row, "note": "seen"} for row in rows_of("m.tsv")])
    assert "note" in refusal("median", *INPUTS, "-o", "m.tsv")


def test_a_second_table_of_labels_does_not_vote():
    for name in "ab":
        Path(f"{name}.csv").write_text(f"id,label\n{name},Word\n")
    assert "commas" in refusal("consensus", *INPUTS, "--labels", "a.csv", "b.csv")
    assert summary("consensus", *INPUTS, "--labels", "a.csv,b.csv")["inputs"] == 3
    assert summary("consensus", "--labels", "a.csv", *INPUTS)["inputs"] == 3
