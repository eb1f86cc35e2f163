"""The options and the summary of `epitome median`."""

import itertools
import random

import numpy as np
import pytest
from correspondence_files import pair_list, table_pairs, table_rows, write
from harness import ROOT, epitome, refusal, summary

GRAPHS = ROOT / "examples" / "graphs"
ALIGNMENTS = ROOT / "examples" / "alignments"
STRUCTURE = ["median", GRAPHS / "matchings", "--distance", "structure"]
ATTRIBUTE = ["median", GRAPHS / "matchings", "--distance", "attribute", "--attributes"]
SOURCE_GRAPH = ["--source-graph", GRAPHS / "source.graphml"]
TARGET_GRAPH = ["--target-graph", GRAPHS / "target.tsv"]


def lists(folder, *matchings):
    """One pair list for each text such as "ax by"."""
    return [write(folder / f"{k}.tsv", pair_list(text.split())) for k, text in enumerate(matchings)]


def example_matchings():
    return [table_pairs(path.read_text()) for path in (GRAPHS / "matchings").iterdir()]


def least_sod(distance):
    candidates = (dict(zip("abcde", images)) for images in itertools.permutations("pqrst"))
    inputs = example_matchings()
    return min(sum(distance(f, g) for g in inputs) for f in candidates)


def test_one_input_is_its_own_median_and_two_are_their_distance_apart(tmp_path):
    first, second = lists(tmp_path, "ax by cz", "ax bz dw")
    assert table_pairs(epitome("median", first).stdout) == {"a": "x", "b": "y", "c": "z"}
    assert summary("median", first, second)["sod"] == 3
    assert summary("median", first, first, first)["sod"] == 0


def test_an_input_with_no_pairs_leaves_all_unmatched(tmp_path):
    full, empty, other = lists(tmp_path, "ax by", "", "")
    found = summary("median", full, empty, other)
    assert (found["inputs"], found["pairs"], found["sod"]) == (3, 0, 2)
    assert epitome("median", empty).stdout == "source\ttarget\tvotes\tcertain\n"


@pytest.mark.parametrize("method", ["minimisation", "evolutionary", "set-median"])
def test_the_order_of_files_and_rows_changes_no_byte(tmp_path, method):
    shuffler = random.Random(1)
    inputs = [
        [(f"s{shuffler.randrange(9)}", f"t{shuffler.randrange(9)}") for _ in range(9)]
        for _ in range(4)
    ]
    outputs = set()
    for _ in range(5):
        for rows in [inputs, *inputs]:
            shuffler.shuffle(rows)
        paths = [write(tmp_path / f"{k}.tsv", pair_list(rows)) for k, rows in enumerate(inputs)]
        outputs.add(epitome("median", *paths, "--method", method).stdout)
    assert len(outputs) == 1


def test_each_pair_has_its_votes_and_whether_it_is_certain(tmp_path):
    rows = table_rows(epitome("median", *lists(tmp_path, "ax by", "ax bz")).stdout)
    assert [(row["votes"], row["certain"]) for row in rows] == [("2", "true"), ("1", "false")]


def test_the_summary_has_the_fixed_keys_and_takes_standard_output_alone(tmp_path):
    found = summary("median", *lists(tmp_path, "ax ay", "ax", "ay"))
    expected = dict(inputs=3, pairs=1, sod=1, lower_bound=1, set_median_sod=1, dropped_pairs=1)
    assert {key: found[key] for key in expected} == expected
    assert found["optimal"] is True and found["seconds"].keys() == {"read", "solve"}
    assert [entry["distance"] for entry in found["per_input"]] == [0, 0, 1]


def test_weights_and_a_minimum_of_votes_decide_what_is_kept(tmp_path):
    paths = lists(tmp_path, "ax by", "az by", "az", "cw", "cw")
    assert table_pairs(epitome("median", *paths, "--min-votes", 2).stdout) == dict(
        a="z", b="y", c="w"
    )
    done = epitome("median", *paths, "--weights", "2.5,0.5,0.5,0.5,0.5")
    assert [list(row.values())[:3] for row in table_rows(done.stdout)] == [
        ["a", "x", "2.5"],
        ["b", "y", "3"],
    ]


def test_search_options_reach_the_search_and_are_not_ignored_in_silence(tmp_path):
    rows = np.random.default_rng(1).permuted(np.tile(np.arange(30), (12, 1)), axis=1)
    arguments = ["median", write(tmp_path / "rows.txt", pair_list(rows)), "--variant", "paper"]
    assert "no effect on minimisation" in summary(*arguments)["warnings"][0]
    arguments += ["--method", "evolutionary"]
    searched = summary(*arguments, "--iterations", 3)
    assert searched["sod"] < searched["set_median_sod"]
    for stop in (["--iterations", 0], ["--sod-threshold", 30 * 12], ["--time-limit", 0]):
        assert summary(*arguments, *stop)["sod"] == searched["set_median_sod"], stop


def test_an_input_with_swapped_sides_is_named(tmp_path):
    (warning,) = summary("median", *lists(tmp_path, "ax by", "xa yb", "ax by"))["warnings"]
    assert "1.tsv" in warning and "swapped" in warning


def test_a_folder_stands_for_its_files_and_names_what_it_leaves_out(tmp_path):
    lists(tmp_path, "ax", "ax")
    write(tmp_path / "README.md", "notes")
    write(tmp_path / ".hidden.tsv", "b\n")
    found = summary("median", tmp_path)
    assert found["inputs"] == 2 and ["README.md" in text for text in found["warnings"]] == [True]
    assert "replace an input" in refusal("median", tmp_path, "-o", tmp_path / "0.tsv")


def test_a_reference_scores_the_median_and_each_input():
    arguments = ["median", ALIGNMENTS / "systems", "--reference", ALIGNMENTS / "reference.rdf"]
    found = summary(*arguments, "--min-votes", 2)
    assert (found["precision"], found["recall"]) == (1, 7 / 8)
    assert found["per_input"][0]["f1"] == pytest.approx(2 * 4 / (4 + 8))
    assert "precision" in epitome(*arguments).stderr


def test_the_structure_median_is_the_least_over_all_permutations():
    source_edges = ["ab", "bc", "cd", "da", "ae", "be"]
    target_edges = {frozenset(edge) for edge in ["pq", "qr", "rs", "sp", "pt", "qt"]}

    def kept(f):
        return {(e, frozenset(map(f.get, e))) for e in source_edges} & {
            (e, image) for e in source_edges for image in target_edges
        }

    least = least_sod(lambda f, g: len(f.items() - g.items()) + 0.5 * len(kept(f) ^ kept(g)))
    assert summary(*STRUCTURE, *SOURCE_GRAPH, *TARGET_GRAPH, "--lambda", 0.5)["sod"] == least


def test_the_attribute_median_may_take_a_target_that_no_input_has(tmp_path):
    table = write(tmp_path / "a.csv", "id;0;1\nx;3;4\ny;3;-4\nz;-5;0\nc;0,0;0\n")
    inputs = lists(tmp_path, "ax", "ay", "az")
    arguments = ["median", *inputs, "--distance", "attribute", "--attributes", table]
    assert "a.csv:5: unknown element 'c'" in refusal(*arguments)
    arguments += ["--allow-unknown", "--unmatched-cost", 10]
    assert table_pairs(epitome(*arguments).stdout) == {"a": "c"}
    assert summary(*arguments)["sod"] == 3 * 5


@pytest.mark.parametrize(
    "text",
    [
        "x,0,0\ny,3,4\n",
        "Sizes\n\nwidth;height;target;note\n0;0;x;new\n3,0;4;y;old\n",
        ",id,0,1\n0,x,0,0\n1,y,3,4\n",
        "0 0 x\n3 4 y\n",
    ],
)
def test_attributes_are_read_however_they_were_saved(tmp_path, text):
    options = ["--distance", "attribute", "--attributes", write(tmp_path / "a.csv", text)]
    assert summary("median", *lists(tmp_path, "ax", "ay"), *options)["sod"] == 5


def test_an_array_of_attributes_lists_the_targets_in_order(tmp_path):
    rows = write(tmp_path / "rows.txt", "1 2 3\n2 1 3\n2 3 1\n")
    np.save(tmp_path / "a.npy", [[1.0], [2.0], [3.0]])
    found = summary("median", rows, "--distance", "attribute", "--attributes", tmp_path / "a.npy")
    assert found["sod"] == summary("median", rows, "--distance", "footrule")["sod"] == 6


@pytest.mark.parametrize(
    "text, cause",
    [
        ("p,1\nq,2\nr,3\ns,4\n", "a.csv: no row for 't'"),
        ("p,1\np,2\n", "a.csv:2: a second row"),
        ("p,1,2\nq,2\n", "a.csv:2: column 3 needs a finite number"),
        (
            "id,x\np,1\nq,much\n",
            "a.csv:3: column 2 needs a finite number in each row, but has 'much'",
        ),
    ],
)
def test_attributes_that_do_not_fit_are_refused(tmp_path, text, cause):
    assert cause in refusal(*ATTRIBUTE, write(tmp_path / "a.csv", text))


def test_a_node_that_no_input_matches_must_be_declared_or_allowed(tmp_path):
    expected = summary(*STRUCTURE, *SOURCE_GRAPH, *TARGET_GRAPH)["sod"]
    edges = write(tmp_path / "h.txt", (GRAPHS / "target.tsv").read_text() + "p\tu\n")
    with_edges = [*STRUCTURE, *SOURCE_GRAPH, "--target-graph", edges]
    assert "h.txt:8: unknown element 'u'" in refusal(*with_edges)
    assert summary(*with_edges, "--allow-unknown")["sod"] == expected

    text = (GRAPHS / "source.graphml").read_text()
    text = text.replace("</graph>", '<edge source="a" target="f"/></graph>')
    with_graphml = [*STRUCTURE, *TARGET_GRAPH, "--source-graph", write(tmp_path / "g.xml", text)]
    assert "g.xml:15: an edge ends at 'f'" in refusal(*with_graphml)
    write(tmp_path / "g.xml", text.replace("</graph>", '<node id="f"/></graph>'))
    found = summary(*with_graphml)
    assert found["sod"] == expected and "'f'" in found["warnings"][0]


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--distance", "kendall"], "needs rankings"),
        (["--distance", "haming"], "did you mean 'hamming'"),
        (["--distance", "attribute"], "attribute"),
        (["--distance", "structure", *SOURCE_GRAPH], "graph"),
        (["--distance", "structure", "--target-graph", SOURCE_GRAPH[1]], "Is it the target graph"),
        (SOURCE_GRAPH, "so give --target-graph"),
        (["--distance", "hamming", *SOURCE_GRAPH], "graphs are for the distance structure"),
        (["--weights", "1,2"], "2 weights for 4 inputs"),
        (["--weights", "1,2,x,4"], "--weights takes a list of numbers from 0, not 'x'"),
        (["--min-votes", 0], "from 1"),
        (["--format", "json"], "unknown format"),
        (["--reference", ROOT / "examples" / "permutations.txt"], "holds 5"),
    ],
)
def test_options_that_do_not_fit_are_refused_with_the_cause(options, cause):
    assert cause in refusal("median", GRAPHS / "matchings", *options)


@pytest.mark.parametrize("option", [[], ["--reference"]])
@pytest.mark.parametrize("row, pairs, base", [("2 1 3", "01 10 22", 0), ("1 0 2", "12 21 33", 1)])
def test_pairs_that_count_from_another_base_than_rows_are_named(tmp_path, option, row, pairs, base):
    (path,) = lists(tmp_path, pairs)
    found = summary("median", write(tmp_path / "rows.txt", row), *option, path)
    assert f"0.tsv seems to count from {base}" in found["warnings"][0]
    alike = write(tmp_path / "alike.txt", " ".join(pair[1] for pair in pairs.split()))
    assert summary("median", alike, *option, path)["warnings"] == []


@pytest.mark.parametrize("weights, kept", [("4.2,3,3", {"a": "x"}), ("4,3,3", dict(a="y", b="x"))])
def test_a_pair_gains_its_votes_over_the_minimum_and_half_a_unit(tmp_path, weights, kept):
    """In tenths, 2.25 beats 1.05 + 1.05. In ones, 2.5 loses to 1.5 + 1.5."""
    paths = lists(tmp_path, "ax", "ay", "bx")
    done = epitome("median", *paths, "--weights", weights, "--min-votes", 2)
    assert table_pairs(done.stdout) == kept


def test_many_inputs_times_sources_are_too_many_only_for_a_search(tmp_path):
    rows = write(tmp_path / "rows.txt", "0 1\n" * 40_000)
    names = write(tmp_path / "a.tsv", pair_list((f"s{i}", f"t{i}") for i in range(25_000)))
    assert summary("median", rows, names)["sod"] == 25_002
    message = refusal("median", rows, names, "--method", "evolutionary")
    assert "40001 inputs times 25002 different sources" in message


def test_options_without_an_effect_get_a_warning(tmp_path):
    paths = lists(tmp_path, "ax", "ax")
    found = summary("median", *paths, "--weights", "0.5,0.4", "--min-votes", 1, "--lambda", 2)
    assert found["pairs"] == 0
    votes, edges = found["warnings"]
    assert "weights sum to 0.9" in votes and "--lambda" in edges


@pytest.mark.parametrize("command", ["median", "consensus"])
@pytest.mark.parametrize("again", ["0.tsv", "hard.tsv", "soft.tsv", "-", "/dev/stdin"])
def test_a_file_votes_once_under_any_name(command, again, tmp_path):
    files = lists(tmp_path, "ax by", "ay bx", "ay bx cz")
    (tmp_path / "hard.tsv").hardlink_to(files[0])
    (tmp_path / "soft.tsv").symlink_to(files[0])
    with open(files[0]) as first:
        done = epitome(command, *files, again, cwd=tmp_path, stdin=first)
    assert done.stdout == epitome(command, *files).stdout
    assert "among the inputs twice" in done.stderr and "votes once" in done.stderr
