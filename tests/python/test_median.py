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
    result = epitome.median(rows, **options)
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
        ([[0, 1]], {"threads": -1}, "threads"),
        ([[0, 1], [1, 0]], {"distance": lambda a, b: None}, "not a number"),
        ([[0, 1], [1, 0]], {"distance": lambda a, b: float("nan")}, "distance"),
    ],
)
def test_bad_input_is_a_value_error(inputs, options, cause):
    with pytest.raises(ValueError, match=cause):
        epitome.median(inputs, **options)
