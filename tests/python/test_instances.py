"""The generators, the readers and the SOD of any candidate."""

import itertools

import numpy as np
import pandas as pd
import pytest
from harness import ROOT
from harness import epitome as command
from runs import hamming_sod, write_config

import epitome

EXAMPLES = ROOT / "examples"


def kendall(a, b):
    pairs = itertools.combinations(range(len(a)), 2)
    return sum((a[i] - a[j]) * (b[i] - b[j]) < 0 for i, j in pairs)


@pytest.mark.parametrize(
    "distance, slow",
    [
        ("hamming", lambda a, b: (a != b).sum()),
        ("footrule", lambda a, b: abs(a - b).sum()),
        ("kendall", kendall),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_the_sod_of_a_candidate_is_its_weighted_sum_of_distances(distance, slow, seed):
    *inputs, candidate = epitome.uniform_correspondences(7, 4, seed)
    weights = [2, 0.5, 1]
    expected = sum(weight * slow(row, candidate) for weight, row in zip(weights, inputs))
    assert epitome.sod(inputs, candidate, distance=distance, weights=weights) == expected


def test_a_candidate_may_have_pairs_and_elements_that_no_input_has():
    inputs = {"first": {"a": "x", "b": "y"}, "second": {"a": "x"}}
    assert epitome.sod(inputs, {"a": "x", "c": "z"}) == 3
    assert epitome.sod(inputs, {}, weights={"first": 1, "second": 5}) == 7
    assert epitome.sod([[0, 1, -1], [0, -1, 1]], [0, 7, -1]) == 3
    assert epitome.sod(pd.DataFrame({"b": [0, 0], "a": [1, 1]}), [0, -1]) == 2


@pytest.mark.parametrize(
    "inputs, candidate",
    [
        ([[0, 1], [1, 0]], [0, 0]),
        ([[0, 1], [1, 0]], [0, 1, 2]),
        ([{"a": "x"}], {"a": "x", "b": "x"}),
        ([{"a": "x"}], [0]),
    ],
)
def test_a_candidate_that_is_no_correspondence_of_the_inputs_is_refused(inputs, candidate):
    with pytest.raises(ValueError, match="candidate"):
        epitome.sod(inputs, candidate)


def test_the_median_of_a_graph_pair_has_the_sod_that_it_reports():
    pair = epitome.random_graph_pair(12, 4, seed=1, dimension=2)
    assert pair.target_attributes.shape == (12, 2) and sorted(pair.truth) == list(range(12))
    graphs = {"source_graph": pair.source_graph, "target_graph": pair.target_graph}
    for keys in {"distance": "structure", **graphs}, {
        "distance": "attribute",
        "attributes": pair.target_attributes,
    }:
        found = epitome.median(pair.inputs, **keys)
        assert epitome.sod(pair.inputs, found.images, **keys) == pytest.approx(found.sod)


def test_generators_follow_their_seeds_and_their_options():
    inputs, truth = epitome.noisy_correspondences(100, 3, 5, noise=0, unmatched=0.25)
    assert hamming_sod(inputs, truth) == (inputs == -1).sum() == 75
    for generate in epitome.gaussian_points, epitome.uniform_points, epitome.mixture_points:
        points = generate(50, 3, seed=1)
        assert points.shape == (50, 3) and (points == generate(50, 3, 1)).all()
        assert (points != generate(50, 3, 2)).all()
    assert epitome.gaussian_points(10_000, 1).std() == pytest.approx(1, abs=0.05)
    for n, m in (-1, 2), (10**6, 10**6):
        with pytest.raises(ValueError):
            epitome.uniform_correspondences(n, m)


def exported_input(tmp_path, workload, **keys):
    command("run", write_config(tmp_path, workload, **keys), "-o", tmp_path / "results.h5")
    command("replay", tmp_path / "results.h5", 0, "-o", tmp_path)
    return np.load(tmp_path / "input.npy")


@pytest.mark.filterwarnings("ignore::epitome.EpitomeWarning")
def test_correspondences_are_read_as_a_method_gets_them(tmp_path):
    folder = EXAMPLES / "alignments"
    read = epitome.read_correspondences(folder / "systems", reference=folder / "reference.rdf")
    given = exported_input(
        tmp_path, "median", instances={"files": str(folder / "systems")}, methods="minimisation"
    )
    assert (read.inputs == given).all() and given.shape == (len(read.names), len(read.sources))
    assert read.reference.shape[1] == 2 and given.max() == len(read.targets) - 1


def test_a_file_of_pairs_keeps_its_names(tmp_path):
    (tmp_path / "a.csv").write_text("source,target\ncat,chat\ndog,chien\n")
    (tmp_path / "b.csv").write_text("source,target\ndog,chat\n")
    read = epitome.read_correspondences([tmp_path / "a.csv", tmp_path / "b.csv"], weights=[1.5, 2])
    assert (read.sources, read.targets) == (["cat", "dog"], ["chat", "chien"])
    assert (read.inputs.tolist(), read.weights.tolist()) == ([[0, 1], [-1, 0]], [1.5, 2])


@pytest.mark.filterwarnings("ignore::epitome.EpitomeWarning")
def test_a_table_is_encoded_as_a_method_gets_it(tmp_path):
    instances = {"files": str(EXAMPLES / "patients.csv"), "ignore": ["site"]}
    given = exported_input(tmp_path, "split", instances=instances, methods="random", folds=2)
    assert (epitome.read_points(EXAMPLES / "patients.csv", ignore=["site"]) == given).all()
