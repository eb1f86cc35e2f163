"""`epitome consensus` on small files: its outputs, its options and the curator's sheets."""

import random
import re
from pathlib import Path

import consensus_model as model
import pytest
from correspondence_files import sssom_parts
from curator import rows_of, write_rows
from harness import ROOT, epitome, refusal, summary

EXAMPLE = ROOT / "examples" / "alignments" / "systems"
FRAGILE = ["007", "7", "SEPT2", "=1+1", "#x", "Zürich", "NA", "1E5", "a,b", "Total"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(inputs):
    """Write each input, a dict from pair to confidence, under its name."""
    for name, pairs in inputs.items():
        cells = [[f'"{s}"', f'"{t}"', str(value)] for (s, t), value in pairs.items()]
        lines = map("\t".join, [["source", "target", "confidence"], *cells])
        Path(name).write_text("\n".join(lines) + "\n")
    return list(inputs)


def matchers(seed=1, size=120):
    """Unequal inputs, some many-to-many, of which the last shares the mistakes of the first."""
    draw, inputs = random.Random(seed), {}
    for k, (coverage, noise) in enumerate([(0.9, 0.3), (0.6, 0.05), (0.8, 0.2), (0.7, 0.5)]):
        pairs = inputs[f"m{k}.tsv"] = {}
        for x in [*range(size), *range(0, size, 7)]:
            if draw.random() < coverage:
                y = draw.randrange(size) if draw.random() < noise else x
                pairs[f"s{x}", f"t{y}"] = draw.randint(1, 9) / 10
    inputs["twin.tsv"] = dict(list(inputs["m0.tsv"].items())[15:])
    return inputs


def table(*arguments):
    epitome("consensus", *arguments, "-o", "out.tsv")
    return {(row["source"], row["target"]): row for row in rows_of("out.tsv")}


def fragile_queue(name="queue.tsv"):
    files = save({f"m{k}.tsv": {(s, f"t{s}{k}"): 1 for s in FRAGILE} for k in range(3)})
    epitome("consensus", *files, "--review", 30, "--queue", name)
    return files, rows_of(name, "," if name.endswith(".csv") else "\t")


@pytest.mark.parametrize("seed", range(4))
def test_probabilities_and_kept_pairs_are_those_of_the_plain_model(seed):
    inputs = matchers(seed)
    found = table(*save(inputs), "--all")
    expected = model.probabilities(model.features(list(inputs.values()))[0])
    assert {pair: float(row["probability"]) for pair, row in found.items()} == pytest.approx(
        expected, abs=2e-6
    )
    assert {pair for pair in found if found[pair]["kept"] == "true"} == model.kept_pairs(expected)


@pytest.mark.parametrize("kept, replaces", [(0.9, False), (0.8, False), (0.9, True), (0.8, True)])
def test_a_dozen_variants_of_a_poor_input_count_about_as_one(kept, replaces):
    draw, size = random.Random(1), 400

    def matcher(coverage, noise):
        sources = [x for x in range(size) if draw.random() < coverage]
        return {(x, draw.randrange(size) if draw.random() < noise else x): 1 for x in sources}

    def variant(base):
        same = {pair: 1 for pair in base if draw.random() < kept}
        return same | {(p[0], draw.randrange(size)): 1 for p in base if replaces and p not in same}

    def f1_and_chances(inputs):
        rows = table(*save({f"m{k}.tsv": each for k, each in enumerate(inputs)}), "--all")
        found = [s == t for (s, t), row in rows.items() if row["kept"] == "true"]
        chances = {(int(s), int(t)): float(row["probability"]) for (s, t), row in rows.items()}
        return 2 * sum(found) / (len(found) + size), chances

    inputs = [*(matcher(0.8, 0.1) for _ in range(3)), matcher(1, 0.7)]
    with_one, _ = f1_and_chances(inputs)
    inputs += [variant(inputs[-1]) for _ in range(11)]
    with_all, chances = f1_and_chances(inputs)
    assert with_all > with_one - 0.03 > 0.9
    assert chances == pytest.approx(model.probabilities(model.features(inputs)[0]), abs=2e-3)
    families = summary("consensus", *Path().glob("m*.tsv"))["families"]
    assert list(map(len, families.values())) == [12]


def test_good_inputs_that_err_apart_are_no_variants():
    draw = random.Random(2)
    inputs = {
        f"m{k}.tsv": {
            (x, draw.randrange(300) if draw.random() < noise else x): 1 for x in range(300)
        }
        for k, noise in enumerate([0.1] * 6 + [0.7] * 3)
    }
    assert summary("consensus", *save(inputs))["families"] == {}


def test_what_a_consensus_leaves_in_the_folder_of_its_inputs_has_no_vote():
    Path("in").mkdir()
    files = save({f"in/{name}": pairs for name, pairs in matchers().items()})
    expected = table("in")
    for name in ("old.tsv", "old.csv", "old.rdf", "old.sssom.tsv"):
        epitome("consensus", "in", "-o", f"in/{name}", "--review", 9, "--queue", "in/queue.csv")
    Path("in/typed.tsv").write_text("Source\tTarget\tVerdict\ns1\tt2\tno\n", encoding="utf-16")
    assert table("in") == expected
    assert sum("is left out" in each for each in summary("consensus", "in")["warnings"]) == 6
    assert "--verdicts" in refusal("consensus", *files, "in/queue.csv")
    epitome("median", *files, "-o", "median.rdf")
    for earlier in ("in/old.tsv", "median.rdf"):
        assert "votes as an input" in summary("consensus", *files, earlier)["warnings"][0]


@pytest.mark.parametrize("output", [["-o"], ["--review", 5, "--queue"]])
@pytest.mark.parametrize("word", ["yes", "yse"])
def test_no_output_replaces_a_sheet_whose_verdicts_would_be_lost(output, word):
    files = save(matchers())
    sheet = f"source\ttarget\tverdict\ns1\tt1\t{word}\n"
    Path("sheet.tsv").write_text(sheet)
    Path("other.tsv").write_text(sheet.replace(word, "no"))
    for given in ([], ["--verdicts", "other.tsv"]):
        assert "would replace" in refusal("consensus", *files, *given, *output, "sheet.tsv")
    assert Path("sheet.tsv").read_text() == sheet


def test_a_table_names_proposers_and_rivals_and_keeps_many_to_many_pairs():
    shared = {(f"s{i}", f"t{i}"): 1 for i in range(9)}
    both = {("a", "x"): 1, ("a", "y"): 1}
    files = save({f"{n}.tsv": shared | both | {(n, n): 1, ("b", n): 1} for n in "pqr"})
    rows = table(*files)
    assert list(rows["a", "x"]) == "source target probability votes proposers rivals".split()
    assert (rows["a", "y"]["votes"], rows["a", "y"]["proposers"]) == ("3", "p.tsv|q.tsv|r.tsv")
    assert re.fullmatch(r"a -> y \(0\.\d\d\)", rows["a", "x"]["rivals"])
    assert len(table(*files, "--one-to-one").keys() & both) == 1


def test_an_element_in_many_pairs_names_only_its_likeliest_rivals():
    files = save({"hub.tsv": {("a", f"t{i}"): i + 1 for i in range(9)}})
    rivals = table(*files, "--all")["a", "t0"]["rivals"].split("|")
    assert rivals[0].startswith("a -> t8 ") and rivals[5:] == ["3 more"]


def test_order_and_threads_change_no_byte():
    files = save(matchers())
    for name, order, threads in [("a", files, 1), ("b", files[::-1], 2)]:
        outputs = ["-o", f"{name}.tsv", "--review", 20, "--queue", f"{name}.csv"]
        epitome("consensus", *order, "--all", "--threads", threads, *outputs)
    for ending in ("tsv", "csv"):
        assert Path(f"a.{ending}").read_bytes() == Path(f"b.{ending}").read_bytes()


def test_the_probability_is_the_confidence_in_rdf_and_sssom():
    expected = {pair: float(row["probability"]) for pair, row in table(EXAMPLE).items()}
    epitome("consensus", EXAMPLE, "-o", "out.sssom.tsv")
    assert {(s, t): float(c) for s, t, c in sssom_parts(Path("out.sssom.tsv"))[1]} == expected
    rdf = epitome("consensus", EXAMPLE, "--format", "rdf").stdout
    cells = re.findall(r'resource="(.*?)".*?resource="(.*?)".*?float">(.*?)<', rdf, re.DOTALL)
    assert {(s, t): float(c) for s, t, c in cells} == expected


def test_rows_of_images_give_a_row_when_one_to_one():
    Path("rows.txt").write_text("2 1 3 4\n2 1 4 3\n1 2 3 4\n2 3 1 4\n4 1 3 2\n")
    assert epitome("consensus", "rows.txt", "--one-to-one", "--format", "txt").stdout == "2 1 3 4\n"


def test_families_are_found_from_pairs_unless_they_are_declared():
    files = save(matchers())
    assert summary("consensus", *files)["families"] == {"m0.tsv": ["m0.tsv", "twin.tsv"]}
    declared = summary("consensus", *files, "--family", "x=m[01]*", "--family", "x=m2")
    assert declared["families"] == {"x": ["m0.tsv", "m1.tsv", "m2.tsv"]}


@pytest.mark.parametrize("command", ["consensus", "median"])
def test_undecided_cells_of_a_reference_count_neither_way(command):
    files = save({f"{n}.tsv": {("a", "x"): 1, ("b", "y"): 1, ("c", "z"): 1} for n in "pq"})
    Path("truth.tsv").write_text("source\ttarget\trelation\na\tx\t=\nb\ty\t?\nd\tw\t=\ne\tv\t?\n")
    found = summary(command, *files, "--reference", "truth.tsv")
    for scored in (found, found["per_input"][0]):
        assert (scored["precision"], scored["recall"]) == (0.5, 0.5)


def test_verdicts_fix_their_pairs_and_are_not_asked_again():
    files = save(matchers())
    epitome("consensus", *files, "--review", 9, "--queue", "first.tsv")
    rows = rows_of("first.tsv")
    assert [row["verdict"] for row in rows] == [""] * 9
    for row, word in zip(rows, ["yes", "Y", "TRUE", " No", "n", "0", "unsure", "?"]):
        row["verdict"] = word
    write_rows("first.tsv", rows)
    found = table(
        *files, "--all", "--verdicts", "first.tsv", "--review", 999, "--queue", "next.tsv"
    )
    asked = [(row["source"], row["target"]) for row in rows]
    fixed = [(float(found[pair]["probability"]), found[pair]["kept"]) for pair in asked[:6]]
    assert fixed == [(1, "true")] * 3 + [(0, "false")] * 3
    queued = {(row["source"], row["target"]) for row in rows_of("next.tsv")}
    assert queued == found.keys() - asked[:8]


@pytest.mark.parametrize("name", ["queue.tsv", "queue.csv"])
def test_no_cell_of_a_queue_is_a_formula(name):
    rows = fragile_queue(name)[1]
    assert "'=1+1" in [row["source"] for row in rows]
    assert not [cell for row in rows for cell in row.values() if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize("separator, encoding", [(";", "cp1252"), (",", "utf-8-sig")])
def test_a_sheet_survives_what_a_spreadsheet_does_to_it(separator, encoding):
    files, rows = fragile_queue()
    respelt = {"007": "7", "SEPT2": "2-Sep", "1E5": "1,00E+05", "'=1+1": "=1+1"}
    for row in rows:
        row["verdict"] = "Yes" if row["target"].endswith("1") else "No"
        row["source"] = respelt.get(row["source"], row["source"])
        row["probability"] = row["probability"].replace(".", ",")
        row["my note"] = "seen"
    resorted = [dict(reversed(row.items())) for row in sorted(rows, key=lambda row: row["source"])]
    write_rows("back.csv", resorted, separator, encoding)
    assert table(*files, "--verdicts", "back.csv").keys() == {(s, f"t{s}1") for s in FRAGILE}


def test_a_typed_sheet_may_add_a_pair_that_no_input_has():
    files = save(matchers())
    Path("mine.csv").write_text("My checks\n\nSource,Target,Verdict\nnew,t1,yes\ns2,t2,no\n")
    found = table(*files, "--verdicts", "mine.csv")
    assert found["new", "t1"]["votes"] == "0" and ("s2", "t2") not in found
    warnings = summary("consensus", *files, "--verdicts", "mine.csv")["warnings"]
    assert any("mine.csv:4: no input proposes 'new' -> 't1'" in each for each in warnings)


def test_a_retyped_name_is_not_taken_for_the_pair_of_its_id():
    files, rows = fragile_queue()
    write_rows("back.tsv", [rows[0] | {"target": rows[1]["target"], "verdict": "yes"}])
    assert "back.tsv:2: this row names" in refusal("consensus", *files, "--verdicts", "back.tsv")


def test_a_new_queue_replaces_an_old_one_only_if_no_verdict_is_lost():
    files, rows = fragile_queue()
    again = ["consensus", *files, "--review", 5, "--queue", "queue.tsv"]
    epitome(*again)
    for word in ("yse", "yes"):
        write_rows("queue.tsv", [rows[0] | {"verdict": word}])
        before = Path("queue.tsv").read_bytes()
        assert "would replace" in refusal(*again)
        assert Path("queue.tsv").read_bytes() == before
    Path("copy.tsv").write_bytes(before)
    epitome(*again, "--verdicts", "copy.tsv")


@pytest.mark.parametrize(
    "sheet, options, words",
    [
        ("s1,t1,perhaps", [], "v.csv:2: 'perhaps' is no verdict"),
        (
            "s1,t1,yes\ns1,t1,no",
            [],
            "v.csv:3: 's1' -> 't1' has the verdict no here, but yes at v.csv:2",
        ),
        ("s1,t1,yes\ns2,t1,yes", ["--one-to-one"], "v.csv:3: 's2' -> 't1' is confirmed here"),
        ("s1,,yes", [], "v.csv:2: a verdict needs a source and a target"),
        ("s1,t1,no\ns2,t2,,yes", [], "v.csv:3: this verdict stands one cell to the right"),
        ("", ["--verdicts", "m0.tsv"], "the columns source, target and verdict"),
        ("", ["--review", 5], "--queue FILE"),
        ("", ["--queue", "q.tsv"], "--review N"),
        ("", ["--review", 5, "--queue", "out.tsv"], "share this file"),
        ("", ["--review", 5, "--queue", "q.xlsx"], "a .tsv or a .csv"),
        ("", ["--family", "m*"], "takes NAME=GLOB"),
        ("", ["--family", "x=z*"], "'z*' fits no input"),
        ("", ["--family", "x=m*", "--family", "y=m1*"], "m1.tsv in both 'x' and 'y'"),
        ("", ["--all", "--format", "rdf"], "--all needs a .tsv"),
        ("", ["--format", "txt"], "--one-to-one"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(sheet, options, words):
    files = save(matchers(size=20))
    Path("v.csv").write_text(f"source,target,verdict\n{sheet}\n")
    assert words in refusal("consensus", *files, "--verdicts", "v.csv", "-o", "out.tsv", *options)
    assert {path.name for path in Path().iterdir()} == {*files, "v.csv"}


def test_too_little_evidence_is_said():
    files = save({f"m{k}.tsv": {("a", f"x{k}"): 1} for k in range(3)})
    assert "no two inputs share a pair" in epitome("consensus", *files).stderr
    assert "only two inputs are distinct" in epitome("consensus", *files[:2], files[0]).stderr
