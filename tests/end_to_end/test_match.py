"""`epitome match`, the same in Python, and pairs of graphs in `epitome run`."""

import importlib.util
import json
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from harness import SHARED, epitome, refusal, summary
from runs import run_config, write_config

from epitome import Graph, match, median, random_graph_pair, weighted_means


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


def points(seed=0, n=12):
    """Points, a noisy copy in another frame and order, and each point's place in the copy."""
    random = np.random.default_rng(seed)
    first, order = random.uniform(0, 100, (n, 2)), random.permutation(n)
    return first, (3 * first + 40 + random.normal(0, 1, (n, 2)))[order], np.argsort(order)


def pairs_in(path="out.tsv"):
    table = pd.read_csv(path, sep="\t", dtype=str)
    return dict(zip(table["source"], table["target"]))


def graphml(atoms, bonds):
    keys = '<key id="s" for="node" attr.name="symbol" attr.type="string"><default>C</default></key>'
    keys += '<key id="o" for="edge" attr.name="order" attr.type="int"/>'
    data = {name: f'<data key="s">{symbol}</data>' * (symbol != "C") for name, symbol in atoms}
    nodes = "".join(f'<node id="{name}">{text}</node>' for name, text in data.items())
    edges = (
        f'<edge source="{a}" target="{b}"><data key="o">{o}</data></edge>' for a, b, o in bonds
    )
    return f"<graphml>{keys}<graph>{nodes}{''.join(edges)}</graph></graphml>"


def gxl(atoms, bonds):
    nodes = (
        f'<node id="{n}"><attr name="symbol"><string>{s}</string></attr></node>' for n, s in atoms
    )
    edges = (
        f'<edge from="{a}" to="{b}"><attr name="order"><int>{o}</int></attr></edge>'
        for a, b, o in bonds
    )
    return f'<gxl><graph edgemode="undirected">{"".join(nodes)}{"".join(edges)}</graph></gxl>'


def gexf(atoms, bonds):
    keys = "".join(
        f'<attributes class="{owner}"><attribute id="0" title="{name}" type="{kind}"/></attributes>'
        for owner, name, kind in [("node", "symbol", "string"), ("edge", "order", "integer")]
    )
    value = '<attvalues><attvalue for="0" value="{}"/></attvalues>'.format
    nodes = "".join(f'<node id="{n}">{value(s)}</node>' for n, s in atoms)
    edges = "".join(f'<edge source="{a}" target="{b}">{value(o)}</edge>' for a, b, o in bonds)
    return f"<gexf><graph>{keys}<nodes>{nodes}</nodes><edges>{edges}</edges></graph></gexf>"


@pytest.mark.parametrize("write", [graphml, gxl, gexf])
def test_labels_and_bonds_match_molecules_of_unequal_size(write):
    # Only the double bond tells the two oxygens apart.
    bonds = [("a", "b", 1), ("b", "c", 1), ("c", "d", 2), ("c", "e", 1), ("b", "f", 1)]
    Path("a.xml").write_text(graphml(zip("abcdef", "CCCOON"), bonds))
    truth = dict(zip("abcdef", "utsqrp"))
    other = [(truth[a], truth[b], order) for a, b, order in bonds] + [("u", "v", 1)]
    Path("b.xml").write_text(write(zip("pqrstuv", "NOOCCCS"), other))
    epitome("match", "a.xml", "b.xml", "-o", "out.tsv")
    assert pairs_in() == truth


@pytest.mark.parametrize(
    "save, name",
    [
        (lambda p, f: pd.DataFrame(p, columns=["x", "y"]).to_csv(f, index=False), "{}.csv"),
        (
            lambda p, f: pd.DataFrame(p, columns=["X", "Y"]).to_csv(f, sep=";", decimal=","),
            "{}.csv",
        ),
        (lambda p, f: pd.DataFrame(p).to_csv(f, index=False), "{}.csv"),
        (lambda p, f: pd.DataFrame(p).to_csv(f), "{}.csv"),
        (lambda p, f: np.savetxt(f, p), "{}.txt"),
        (lambda p, f: np.save(f, p), "{}.npy"),
    ],
)
def test_points_as_users_save_them_give_what_python_gives(save, name):
    first, second, truth = points()
    save(first, name.format("a"))
    save(second, name.format("b"))
    epitome("match", name.format("a"), name.format("b"), "-o", "out.tsv")
    found = match(first, second)
    assert list(found.images) == list(truth)
    assert pairs_in() == {str(source): str(target) for source, target in found.to_dict().items()}
    assert list(pd.read_csv("out.tsv", sep="\t")["votes"]) == list(found.pairs["votes"])


def ring(n=12):
    """Two weighted rings, in which only the weights tell the nodes apart, and the truth."""
    random = np.random.default_rng(3)
    first = pd.DataFrame({"source": range(n), "target": np.roll(range(n), -1)})
    first["weight"], truth = random.permutation(n) + 1.5, random.permutation(n)
    second = first.assign(source=truth[first["source"]], target=truth[first["target"]])
    return first, second.iloc[random.permutation(n)], dict(enumerate(truth))


def adjacency(edges):
    matrix = np.zeros((len(edges), len(edges)))
    matrix[edges["source"], edges["target"]] = edges["weight"]
    return matrix


@pytest.mark.parametrize(
    "save, name",
    [
        (lambda e, f: e.to_csv(f), "{}.csv"),
        (lambda e, f: Path(f).write_text("A ring,,\n,,\n" + e.to_csv(index=False)), "{}.csv"),
        (lambda e, f: Path(f).write_text("sep=,\n" + e.to_csv(index=False)), "{}.csv"),
        (lambda e, f: e.to_csv(f, index=False, header=["Node1", "Node2", "w"]), "{}.csv"),
        (lambda e, f: e.to_csv(f, index=False, header=False, sep=" "), "{}.edges"),
        (lambda e, f: pd.DataFrame(adjacency(e) + adjacency(e).T).to_csv(f), "{}.csv"),
        (lambda e, f: np.savetxt(f, adjacency(e)), "{}.txt"),
        (lambda e, f: np.save(f, adjacency(e)), "{}.npy"),
    ],
)
def test_weighted_edges_are_read_from_lists_and_matrices(save, name):
    first, second, truth = ring()
    save(first, name.format("a"))
    save(second, name.format("b"))
    epitome("match", name.format("a"), name.format("b"), "-o", "out.tsv")
    assert pairs_in() == {str(i): str(j) for i, j in truth.items()}


def test_a_stray_word_among_the_weights_of_edges_is_refused():
    first, second, _ = ring()
    first = first.astype({"weight": object})
    first.loc[first.index[4], "weight"] = "#VALUE!"
    first.to_csv("a.csv", index=False)
    second.to_csv("b.csv", index=False)
    assert "a.csv:6: " in refusal("match", "a.csv", "b.csv")
    with pytest.raises(ValueError, match="#VALUE!"):
        match(first, second)


def test_python_takes_frames_of_edges_and_adjacency_matrices():
    first, second, truth = ring()
    assert match(first, second).to_dict() == truth
    assert match(adjacency(first), adjacency(second)).to_dict() == truth
    graphs = [Graph(edges, edge_attributes=edges[["weight"]]) for edges in (first, second)]
    assert match(*graphs).to_dict() == truth
    for edges in (adjacency(first), first[["source", "target"]].to_numpy().T):
        with pytest.raises(ValueError, match="must each be a pair of nodes"):
            match(Graph(edges), second)


@pytest.mark.parametrize("header", [False, ["u", "v", "w"]])
@pytest.mark.parametrize("name", [int, "protein{}".format])
def test_edges_without_a_telling_header_are_not_taken_for_points(header, name):
    edges = pd.concat([ring()[0], ring()[1]])
    edges = edges.assign(source=edges["source"].map(name), target=edges["target"].map(name))
    edges.to_csv("a.txt", sep=" ", index=False, header=header)
    assert "edges or points" in refusal("match", "a.txt", "a.txt")


@pytest.mark.parametrize("columns", [["No", "lon", "lat"], ["lon", "lat", "No"], ["row", "col"]])
def test_a_running_number_is_no_coordinate_and_a_pixels_row_is_one(columns):
    *sets, truth = points()
    for p, file in zip(sets, ["a.csv", "b.csv"]):
        cells = dict(zip(["lon", "lat", "row", "col"], [*p.T, *p.T]), No=range(12))
        pd.DataFrame(cells)[columns].to_csv(file, index=False)
    epitome("match", "a.csv", "b.csv", "-o", "out.tsv")
    assert pairs_in() == {str(i): str(j) for i, j in enumerate(truth)}


def test_ids_name_the_points_and_are_no_evidence():
    first, second, truth = points()
    names = [f"{k:03}" for k in range(12)]
    frames = [pd.DataFrame({"id": names, "x": p[:, 0], "y": p[:, 1]}) for p in (first, second)]
    expected = {names[i]: names[j] for i, j in enumerate(truth)}
    for frame, file in zip(frames, ["a.csv", "b.csv"]):
        frame.to_csv(file, index=False)
    pd.DataFrame(expected.items(), columns=["source", "target"]).to_csv("truth.csv", index=False)
    told = summary("match", "a.csv", "b.csv", "--reference", "truth.csv", "-o", "out.tsv")
    assert pairs_in() == expected and told["f1"] == 1
    scores = {row["name"]: row["f1"] for row in told["per_input"]}
    assert scores[told["best_matcher"]] == max(scores.values())
    assert (
        match(*frames).to_dict()
        == match(*(f.set_index("id") for f in frames)).to_dict()
        == expected
    )


@pytest.mark.parametrize(
    "text, flags, cause",
    [
        ("x,y\n1,2\n3,\n5,1\n", [], "b.csv:3"),
        ("id,x,y\na,1,2\na,3,4\n", [], "name of its own"),
        ("x,y,z\n1,2,3\n4,5,7\n", [], "2 coordinates"),
        ("x,y\n" + "1,2\n" * 5001, [], "at most 5000"),
        ("source,target\na,b\n", [], "nothing to be compared"),
        ("x,y\n1,2\n3,4\n", ["--matchers", "rwrm"], "rrwm"),
        ("x,y\n1,2\n3,4\n", ["--ignore", "colour"], "unknown attribute"),
        ("x,y\n1,2\n3,4\n", ["--reference", "truth.csv"], "--base 1"),
    ],
    ids=range(8),
)
def test_bad_input_is_refused_with_its_cause(text, flags, cause):
    Path("a.csv").write_text("x,y\n0,0\n5,2\n")
    Path("b.csv").write_text(text)
    Path("truth.csv").write_text("source,target\n1,1\n2,2\n")
    assert cause in refusal("match", "a.csv", "b.csv", "-o", "out.tsv", *flags)
    assert not Path("out.tsv").exists()


def test_the_graphs_mend_and_extend_correspondences_made_elsewhere():
    first, second, truth = points(n=20)
    for name, array in (("a.csv", first), ("b.csv", second)):
        pd.DataFrame(array, columns=["x", "y"]).to_csv(name, index=False)
    given = dict(enumerate(truth[:15])) | {0: truth[1], 1: truth[0]}
    pd.DataFrame(given.items(), columns=["source", "target"]).to_csv("theirs.csv", index=False)
    epitome(
        "median",
        "theirs.csv",
        "--source-graph",
        "a.csv",
        "--target-graph",
        "b.csv",
        "-o",
        "out.tsv",
    )
    assert pairs_in() == {str(i): str(j) for i, j in enumerate(truth)}
    found = median([given], source_graph=Graph(positions=first), target_graph="b.csv")
    assert found.distance == "graph" and found.to_dict() == dict(enumerate(truth))


def test_the_weights_of_edges_count_in_every_form_of_a_medians_graphs():
    # Every turn of a ring keeps its edges, so only the weights show that the input is a wrong one.
    n = 12
    weights = np.random.default_rng(0).permutation(n) + 0.5
    rings = [[(f"{s}{i}", f"{s}{(i + 1) % n}", weights[i]) for i in range(n)] for s in "st"]
    right = {f"s{i}": f"t{i}" for i in range(n)}
    turned = {f"s{i}": f"t{(i + 5) % n}" for i in range(n)}
    frames = [pd.DataFrame(ring, columns=["from", "to", "weight"]) for ring in rings]
    for name, frame in zip("ab", frames):
        frame.to_csv(f"{name}.csv", index=False)
        frame.to_csv(f"{name}.txt", index=False, header=False, sep=" ")
    for name, pairs in (("1.csv", turned), ("2.csv", turned), ("3.csv", right)):
        pd.DataFrame(pairs.items(), columns=["source", "target"]).to_csv(name, index=False)
    command = "median 1.csv 2.csv 3.csv --source-graph a.csv --target-graph b.csv -o out.tsv"
    sod = summary(*command.split())["sod"]
    assert pairs_in() == right
    with_dicts = [[(a, b, {"weight": weight}) for a, b, weight in ring] for ring in rings]
    files = [("a.csv", "b.csv"), ("a.txt", "b.txt")]
    for source, target in [rings, with_dicts, frames, map(Graph, rings), *files]:
        found = median([turned, turned, right], source_graph=source, target_graph=target)
        assert found.to_dict() == right and found.sod == pytest.approx(sod)
    source, target = ([edge[:2] for edge in ring] for ring in rings)
    bare = median([turned, turned, right], source_graph=source, target_graph=target)
    assert bare.to_dict() == turned
    with pytest.warns(UserWarning, match="'weight' counts only under distance=.graph"):
        median([right], distance="structure", source_graph=rings[0], target_graph=target)


def test_a_graph_of_networkx_keeps_its_nodes_and_attributes():
    networkx = pytest.importorskip("networkx")
    first = networkx.grid_2d_graph(3, 4)
    first.nodes[0, 1]["colour"] = "red"
    names = {node: f"n{(5 * k) % 12}" for k, node in enumerate(first)}
    assert match(first, networkx.relabel_nodes(first, names)).to_dict() == names


def test_weighted_means_lie_between_their_parents():
    first, second = np.arange(12), np.arange(12).reshape(6, 2)[:, ::-1].ravel()
    means = weighted_means(first, second, 2)
    assert [((m != first).sum(), (m != second).sum()) for m in means] == [(4, 8), (8, 4)]
    (mean,) = weighted_means({"a": "p", "b": "q"}, {"a": "r", "b": "s"})
    assert mean in ({"a": "p", "b": "s"}, {"a": "r", "b": "q"})


def test_real_landmarks_are_matched_better_than_by_any_simple_matcher(real_data):
    spec = importlib.util.spec_from_file_location("matching", SHARED / "judge" / "matching.py")
    spec.loader.exec_module(judge := importlib.util.module_from_spec(spec))
    assert judge.judge(lambda a, b: match(a, b).to_dict(), seed=7).mean() > 0.84
    files = [real_data / "keypoints" / f"house.seq{frame}.gxl" for frame in (0, 90)]
    assert match(*files).to_dict() == {str(k): str(k) for k in range(1, 31)}


def write_pairs(count=3):
    Path("data").mkdir()
    for k in range(count):
        first, second, truth = points(k, 15)
        np.savetxt(f"data/a{k}.txt", first)
        np.savetxt(f"data/b{k}.txt", second[:-2])
        true = [(i, j) for i, j in enumerate(truth) if j < 13]
        pd.DataFrame(true, columns=["source", "target"]).to_csv(f"data/t{k}.csv", index=False)
    rows = "".join(f"a{k}.txt,b{k}.txt,t{k}.csv\n" for k in range(count))
    Path("data/pairs.csv").write_text("source,target,reference\n" + rows)


def test_a_run_on_pairs_has_a_row_for_each_matcher_and_agrees_with_the_command(tmp_path):
    write_pairs()
    Path("mine.py").write_text(
        "def match(source, target): return {k: k for k in range(len(target))}"
    )
    instances = {
        "pairs": "data/pairs.csv",
        "matchers": ["all", {"name": "mine", "python": "mine.py:match"}],
    }
    methods = ["minimisation", "evolutionary", "each-input"]
    config = write_config(tmp_path, instances=instances, methods=methods, measures=["agreement"])
    trials = run_config(config).trials
    assert (trials.groupby("method").size() == 3).all()
    found = trials[trials["pairs"].str.contains("a0")].set_index("method")["agreement"].to_dict()
    told = summary("match", "data/a0.txt", "data/b0.txt", "--reference", "data/t0.csv")
    expected = {row["name"]: row["recall"] for row in told["per_input"]}
    expected["mine"] = np.sum(points(0, 15)[2][:13] == np.arange(13)) / 13
    expected |= dict.fromkeys(methods[:2], told["recall"])
    del found["greedy"], expected["greedy"]  # which draws lots
    assert found == pytest.approx(expected)

    Path("mine.py").write_text("def match(source, target): return [0] * len(source)")
    assert "matcher mine has changed" in refusal("run", config, "-o", "results.h5")
    failures = run_config(config, "--redo-changed", status=1).failures
    assert failures["message"].str.contains("the matcher mine must return").all()


@pytest.mark.parametrize("inputs", [{"m": 4}, {"matchers": ["greedy", "edges"]}])
def test_the_time_of_a_median_of_matchers_includes_theirs(tmp_path, inputs):
    Path("mine.py").write_text("def first(inputs): return inputs[0]")
    medians = ["minimisation", "consensus", {"name": "first", "python": "mine.py:first"}]
    instances = {"generator": "graphs", "n": 60, **inputs}
    config = write_config(tmp_path, instances=instances, methods=[*medians, "each-input"])
    seconds = run_config(config).trials["seconds"]
    assert (seconds[:3] > seconds[3:].sum()).all() and (seconds[3:] > 0).all()


def test_a_generator_may_return_graphs_and_a_distance_may_be_in_python(tmp_path):
    Path("mine.py").write_text(
        "import epitome, numpy\n"
        "def pair(seed): return epitome.random_graph_pair(8, 4, 1)\n"
        "def shapes(seed):\n"
        "    points = numpy.random.default_rng(seed).uniform(size=(9, 2))\n"
        "    return points, epitome.Graph(positions=points[::-1]), numpy.arange(9)[::-1]\n"
        "def differing(a, b): return (a != b).sum()\n"
    )
    methods = [{"name": "set-median", "distance": ["hamming", "mine.py:differing", "graph"]}]
    instances = {"generator": ["mine.py:pair", "mine.py:shapes"]}
    config = write_config(tmp_path, instances=instances, methods=methods, measures=["agreement"])
    trials = run_config(config).trials
    sods, pair = trials["sod"].to_numpy().reshape(2, 3), random_graph_pair(8, 4, 1)
    assert list(sods[:, 0]) == list(sods[:, 1])
    graphs = {"source_graph": pair.source, "target_graph": pair.target}
    assert sods[0, 2] == pytest.approx(median(pair.inputs, method="set-median", **graphs).sod)
    assert trials["agreement"].iloc[-1] == 1


def test_a_generator_must_say_what_a_square_array_is(tmp_path):
    Path("mine.py").write_text("import numpy\ndef pair(seed): return (1 - numpy.eye(5),) * 2")
    config = write_config(tmp_path, instances={"generator": "mine.py:pair"}, methods=["set-median"])
    failures = run_config(config, status=1).failures
    assert len(failures) > 0 and failures["message"].str.contains("adjacency matrix").all()


def test_a_changed_import_counts_as_changed_code(tmp_path):
    Path("core.py").write_text("from deeper.part import pick")
    Path("deeper").mkdir()
    Path("deeper/part.py").write_text("def pick(inputs): return inputs[0]")
    Path("mine.py").write_text(
        "import os, core as c\ndef first(inputs, seed): return c.pick(inputs)"
    )
    config = write_config(tmp_path, methods=[{"name": "first", "python": "mine.py:first"}])
    run_config(config)
    Path("other.py").write_text("")
    run_config(config)
    Path("deeper/part.py").write_text("def pick(inputs): return inputs[-1]")
    assert "method first has changed" in refusal("run", config, "-o", "results.h5")


def test_a_file_has_no_value_for_the_keys_of_a_generator(tmp_path):
    Path("real.txt").write_text("0 1 2\n0 2 1\n")
    instances = [{"generator": "noisy", "n": 5, "m": 3, "noise": 0.6}, {"files": "real.txt"}]
    results = run_config(write_config(tmp_path, instances=instances, methods=["minimisation"]))
    assert json.dumps(list(results.trials["noise"])) == "[0.6, NaN]"
