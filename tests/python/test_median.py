import itertools

import numpy as np
import pandas as pd
import pytest
from harness import summary

import epitome

ALIGNMENTS = {
    "first": [("cat", "chat"), ("dog", "chien"), ("cow", "vache")],
    "second": [("cat", "chat", 0.9), ("cat", "chien", 0.2), ("dog", "chien", 0.8)],
    "third": {"cat": "chien", "dog": "chat", "cow": "vache"},
}


def permutations(count, size, seed=1):
    generator = np.random.default_rng(seed)
    return np.array([generator.permutation(size) for _ in range(count)])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"distance": "footrule"},
        {"distance": "kendall"},
        {"distance": "hamming-both", "min_votes": 2},
        {"method": "set-median"},
        {"method": "evolutionary", "seed": 5},
        {"method": "evolutionary", "variant": "paper", "iterations": 1, "omega": 2},
        {"weights": [1, 0.5, 2, 1, 1, 1, 3]},
    ],
    ids=str,
)
@pytest.mark.parametrize("base", [0, 1])
def test_rows_give_the_result_of_the_command(tmp_path, options, base):
    rows = permutations(7, 12) + base
    np.savetxt(tmp_path / "rows.txt", rows, fmt="%d")
    flags = [
        f"--{key.replace('_', '-')}={','.join(map(str, np.atleast_1d(value)))}"
        for key, value in options.items()
    ]
    command = summary("median", tmp_path / "rows.txt", "-o", tmp_path / "out.tsv", *flags)
    written = pd.read_csv(tmp_path / "out.tsv", sep="\t")
    result = epitome.median(rows, base=base, **options)
    for key in ("sod", "lower_bound", "optimal", "set_median_sod"):
        assert getattr(result, key) == command[key]
    assert (result.pairs.to_numpy(float) == written[result.pairs.columns].to_numpy(float)).all()
    assert {i + base: y for i, y in enumerate(result.images) if y >= 0} == result.to_dict()


def test_pairs_dicts_and_frames_mix_and_are_made_one_to_one():
    frame = pd.DataFrame(ALIGNMENTS["first"], columns=["Source", "Target"]).iloc[:, ::-1]
    result = epitome.median({**ALIGNMENTS, "first": frame}, reference=[("cat", "chat")])
    assert result.to_dict() == {"cat": "chat", "cow": "vache", "dog": "chien"}
    assert (result.sod, result.optimal, result.dropped_pairs) == (3, True, 1)
    assert result.inputs["distance"].to_dict() == {"first": 0, "second": 1, "third": 2}
    assert (result.precision, result.recall) == (pytest.approx(1 / 3), 1)
    assert result.images is None


def test_elements_come_back_as_the_objects_that_they_were():
    pairs = [((0, 1), 7), ((2, 3), 9)]
    assert epitome.median([pairs, pairs]).to_dict() == dict(pairs)


def test_a_frame_of_ranks_names_its_elements_and_may_have_gaps():
    ranks = pd.DataFrame({"pear": [1, 1, 2], "fig": [2, 2, 1], "plum": [None, None, 3]})
    result = epitome.median(ranks)
    assert result.to_dict() == {"pear": 1, "fig": 2}
    assert result.images.tolist() == [1, 2, -1]


def test_a_python_function_can_be_the_distance():
    def chebyshev(a, b):
        return max(abs(a[source] - b[source]) for source in a)

    rows = permutations(5, 5)
    inputs = [dict(enumerate(row)) for row in rows]

    def sod(candidate):
        return sum(chebyshev(candidate, each) for each in inputs)

    least = min(sod(dict(enumerate(each))) for each in itertools.permutations(range(5)))
    result = epitome.median(rows, distance=chebyshev)
    assert result.lower_bound <= least == result.sod == sod(result.to_dict())


def test_what_the_distance_raises_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        epitome.median(permutations(3, 4), distance=lambda a, b: 1 / 0)


def test_attributes_and_graphs_are_taken_by_name():
    inputs = [{"a": "x"}, {"a": "y"}, {"a": "z"}]
    attributes = pd.DataFrame({"height": [0, 10, 4]}, index=["x", "y", "z"])
    assert epitome.median(inputs, distance="attribute", attributes=attributes).sod == 10
    graphs = {"source_graph": [(0, 1)], "target_graph": [(0, 1)]}
    assert (
        epitome.median([[0, 1, 2], [0, 2, 1]], distance="structure", lambda_=3, **graphs).sod == 5
    )


@pytest.mark.parametrize(
    "inputs, options, cause",
    [
        ([], {}, "input"),
        ("a.rdf", {}, "list"),
        ([[0, 1], [0]], {}, "equal length"),
        ([[0, 0]], {}, "twice|repeat"),
        ([[0.5, 1]], {}, "whole numbers"),
        (np.array([[2**32, 1]]), {}, "whole numbers"),
        ([[("a",)]], {}, "neither"),
        ([[0, 1]], {"distance": "haming"}, "did you mean 'hamming'"),
        ([[0, 1]], {"min_votes": "two"}, "min_votes"),
        ([[0, 1]], {"weights": [1, 2]}, "weights"),
        ({"a": [0, 1]}, {"weights": {"b": 1}}, "no entry for the input 'a'"),
        ([[0, 1, 2]], {"source_graph": 1 - np.eye(3)}, "adjacency"),
        ([[0, 1, 2]], {"source_graph": np.eye(5).tolist()}, "adjacency"),
        ([pd.DataFrame({"from": ["a"], "to": "x", "score": "high"})], {}, r"inputs\[0\], row 1"),
        ([[0, 1]], {"threads": -1}, "threads"),
        ([[0, 1], [1, 0]], {"distance": lambda a, b: None}, "not a number"),
        ([[0, 1], [1, 0]], {"distance": lambda a, b: float("nan")}, "distance"),
    ],
)
def test_bad_input_is_a_value_error(inputs, options, cause):
    with pytest.raises(ValueError, match=cause):
        epitome.median(inputs, **options)


@pytest.mark.parametrize(
    "columns",
    [
        {"source": "aab", "target": "xyz", "score": [0.1, 0.9, 0.5]},
        {"source": "aab", "target": "xyz", "relation": "<=="},
        {"entity2": "yz", "entity1": "ab"},
        {"mouse": "ab", "human": "yz"},
        {"mouse": "aab", "human": "xyz", "p": [0.1, 0.9, 0.5]},
        {"source": "abcd", "target": ["y", "z", "", None]},
        {0: "abc", 1: ["y", "z", ""]},
        {
            "subject_id": "aab",
            "predicate_id": ["skos:broadMatch", "skos:exactMatch", "skos:exactMatch"],
            "object_id": "xyz",
        },
    ],
    ids=lambda columns: ",".join(map(str, columns)),
)
@pytest.mark.filterwarnings("ignore::epitome.EpitomeWarning")
def test_the_columns_of_a_frame_count_as_in_a_file(columns):
    frame = pd.DataFrame({name: list(cells) for name, cells in columns.items()})
    assert epitome.median([frame]).to_dict() == {"a": "y", "b": "z"}


def test_a_frame_gives_back_its_own_objects():
    sources = [(0, 1), '#1, "quoted";', "=A1", "é"]
    frame = pd.DataFrame({"source": sources, "target": [7, 8, 9, 10]})
    assert epitome.median([frame]).to_dict() == dict(zip(sources, [7, 8, 9, 10]))


def test_a_frame_of_edges_counts_as_in_a_file():
    edges = pd.DataFrame({"kind": ["road"], "from": [0], "to": [1], "relation": ["near"]})
    graphs = {"source_graph": edges, "target_graph": edges}
    result = epitome.median([[0, 1, 2], [0, 2, 1]], distance="structure", lambda_=3, **graphs)
    assert result.sod == 5


@pytest.mark.parametrize("form", [dict, pd.Series])
def test_weights_go_by_the_names_of_the_inputs(form):
    weights = form({"third": 5, "first": 1, "second": 1})
    assert epitome.median(ALIGNMENTS, weights=weights).to_dict() == ALIGNMENTS["third"]


def test_whole_floats_of_any_width_name_the_same_element():
    pairs = [(0, 1), (1, 0)]
    assert epitome.median([pairs, np.array([*pairs, (2, np.nan), (3, -1)], np.float32)]).sod == 0


def test_arrays_count_from_0_even_if_no_input_has_that_target():
    inputs, values = np.array([[2, 3, 1], [2, 3, 1], [2, 1, 3]]), np.arange(4.0)
    assert epitome.median(inputs).to_dict() == {0: 2, 1: 3, 2: 1}
    assert epitome.median(inputs, base=1).to_dict() == {1: 2, 2: 3, 3: 1}
    for given in (inputs, [dict(enumerate(row)) for row in inputs.tolist()]):
        options = {"distance": "attribute", "attributes": values**2, "allow_unknown": True}
        assert epitome.median(given, **options).sod == 16


@pytest.mark.parametrize("size", [2, 3, 5])
@pytest.mark.parametrize("form", ["matrix", "booleans", "sparse", "stack", "indices"])
def test_matchings_may_be_matrices_or_rows_and_columns(size, form):
    rows = [np.roll(np.arange(size), shift) for shift in (1, 1, 0)]
    matrices = np.eye(size)[np.array(rows)]
    inputs = {
        "matrix": list(matrices),
        "booleans": dict(zip("abc", matrices > 0)),
        "sparse": [*map(pytest.importorskip("scipy.sparse").csr_matrix, matrices)],
        "stack": matrices,
        "indices": [(np.arange(size), row) for row in rows],
    }[form]
    assert epitome.median(inputs).to_dict() == dict(enumerate(rows[0]))


def test_a_matrix_of_scores_is_no_matching():
    with pytest.raises(ValueError, match="linear_sum_assignment"):
        epitome.median([np.full((3, 3), 0.25)] * 2)


def test_other_forms_of_a_matching_are_not_taken_for_pairs():
    matrix = np.eye(3, dtype=int)[[2, 0, 1]]
    for given in (pd.DataFrame(matrix), ([0, 1, 2], [2, 0, 1])):
        assert epitome.median([given] * 2).to_dict() == {0: 2, 1: 0, 2: 1}
    assert epitome.median([matrix[:2]] * 2).to_dict() == {0: 2, 1: 0}
    labelled = pd.DataFrame(matrix, index=[*"abc"], columns=[*"xyz"])
    assert epitome.median([labelled] * 2).to_dict() == {"a": "z", "b": "x", "c": "y"}


def test_records_and_whole_scores_are_not_taken_for_names_or_ranks():
    with pytest.raises(ValueError, match="records"):
        epitome.median([[{"id": "a", "score": 0.9}]] * 2)
    with pytest.raises(ValueError, match='kind="scores"'):
        epitome.median([{"a": 90, "b": 10}] * 2, distance="kendall")
