"""Graphs and attributes, as people and other tools write them."""

import math

import pytest
from correspondence_files import pair_list, table_pairs, write
from harness import epitome, refusal, summary

# Two inputs that differ in two sources, so the least SOD is the distance between them.
IMAGES = [[0, 1, 2, 3, 4], [1, 0, 2, 3, 4]]
NAMES = "pqrst"
POINTS = [(0, 0), (3, 4), (3, 0), (7, 4), (7, 7)]
ATTRIBUTE_SOD = 2 * math.dist(POINTS[0], POINTS[1])
# Both sides have this graph. The first input preserves every edge; the second breaks the two at
# element 0.
EDGES = [(0, 2), (2, 3), (3, 4), (0, 4)]
STRUCTURE_SOD = 2 + 2


def named_inputs(folder):
    texts = [pair_list(zip("abcde", (NAMES[i] for i in row))) for row in IMAGES]
    return [write(folder / f"{k}.tsv", text) for k, text in enumerate(texts)]


def numbered_inputs(folder, base=0):
    rows = [[image + base for image in row] for row in IMAGES]
    return [write(folder / "rows.txt", pair_list(rows, " "))]


def lines(template, items):
    """One line for each pair: i and n count from 0 and 1; own, name and other are letters."""
    return "".join(
        template.format(
            *item, i=i, n=i + 1, own=NAMES[i], name=NAMES[item[0] % 5], other=NAMES[item[1] % 5]
        )
        + "\n"
        for i, item in enumerate(items)
    )


def with_attributes(folder, inputs, head, template):
    table = write(folder / "a.csv", head + lines(template, POINTS))
    return ["median", *inputs, "--distance", "attribute", "--attributes", table]


def with_named_graph(folder, name, text):
    sources = write(folder / "s.txt", pair_list(("abcde"[a], "abcde"[b]) for a, b in EDGES))
    graphs = ["--source-graph", sources, "--target-graph", write(folder / name, text)]
    return ["median", *named_inputs(folder), "--distance", "structure", *graphs]


def with_numbered_graph(folder, name, text, base=0):
    sources = write(folder / "s.txt", pair_list((a + base, b + base) for a, b in EDGES))
    graphs = ["--source-graph", sources, "--target-graph", write(folder / name, text)]
    return ["median", *numbered_inputs(folder, base), "--distance", "structure", *graphs]


def check(arguments, sod, warning):
    found = summary(*arguments)
    assert found["sod"] == pytest.approx(sod)
    assert len(found["warnings"]) == (1 if warning else 0), found["warnings"]
    assert not warning or warning in found["warnings"][0]


def test_unanimous_inputs_are_the_median_though_targets_share_attributes(tmp_path):
    inputs = [write(tmp_path / f"{k}.csv", "a,q\nb,p\nc,s\nd,r\n") for k in range(3)]
    table = write(tmp_path / "a.csv", "p,6\nq,6\nr,8\ns,8\n")
    done = epitome("median", *inputs, "--distance", "attribute", "--attributes", table)
    assert table_pairs(done.stdout) == {"a": "q", "b": "p", "c": "s", "d": "r"}


@pytest.mark.parametrize(
    "head, template, warning",
    [
        ("target,x,y\n", "{own},{0},{1}", None),
        (",name,x,y\n", "{i},{own},{0},{1}", None),
        (",0,1\n", "{own},{0},{1}", None),
        ('"x" "y"\n', '"{own}" {0} {1}', None),
        ('"target" "x" "y"\n', '"{n}" "{own}" {0} {1}', None),
        (",target,x,y\n", ",{own},{0},{1}", None),
        ("Year,2024,\ntarget,x,y\n", "{own},{0},{1}", None),
        ("vertex ID,name,x,y\n", "{i},{own},{0},{1}", "column 1 identifies the rows"),
        ("id,target,x,y\n", "{n},{own},{0},{1}", "column 1 identifies the rows"),
        ("Id,Label,x,y\n", "{n}7,{own},{0},{1}", "column 1 identifies the rows"),
        ("Unnamed: 0,target,x,y\n", "{i},{own},{0},{1}", "column 1 identifies the rows"),
        ("No.,target,x,y\n", "{n},{own},{0},{1}", "column 1 counts the rows"),
        ("", "{i},{own},{0},{1}", "column 1 counts the rows"),
        ("node,x,y,target\n", "{own},{0},{1},A", "column 4 has no numbers"),
        ("city,2019,2020\n", "{own},{0},{1}", "a.csv:1: taken for a header"),
    ],
)
def test_attributes_of_named_targets(tmp_path, head, template, warning):
    check(with_attributes(tmp_path, named_inputs(tmp_path), head, template), ATTRIBUTE_SOD, warning)


@pytest.mark.parametrize(
    "head, template, warning",
    [
        ("", "{i},{0},{1}", None),
        (",0,1\n", "{i},{0}.0,{1}.0", None),
        ("id,x,y\n", "{i}.0,{0},{1}", None),
        ("id,x,y,target\n", "{i},{0},{1},1", "column 4 is read as an attribute"),
        (",x,y,kind\n", "{i},{0},{1},{own}", "column 4 has no numbers"),
        ("", "{0:.18e} {1:.18e}", "the rows are taken in their order"),
    ],
)
def test_attributes_of_numbered_targets(tmp_path, head, template, warning):
    arguments = with_attributes(tmp_path, numbered_inputs(tmp_path), head, template)
    check(arguments, ATTRIBUTE_SOD, warning)


def test_an_attribute_may_rise_by_one(tmp_path):
    arguments = with_attributes(tmp_path, named_inputs(tmp_path), "target,floor\n", "{own},{n}")
    check(arguments, 2, None)


def test_attributes_that_count_from_another_base_are_refused(tmp_path):
    arguments = with_attributes(tmp_path, numbered_inputs(tmp_path, 1), ",x,y\n", "{i},{0},{1}")
    assert "a.csv: this seems to count from 0" in refusal(*arguments, "--allow-unknown")


@pytest.mark.parametrize(
    "head, template, warning",
    [
        ("", "{name} {other}", None),
        ("", "{name} {other} {{}}", None),
        ("", "{name} {other} {{'weight': 1.5, 'color': 'dark red'}}", "in braces are left out"),
        ("", "{name},{other},{{'weight': 1.5, 'color': 'dark red'}}", "in braces are left out"),
        ("", "{name} {other} 0.{n}", "'weight' counts only under --distance graph"),
        ("% sym unweighted\n% 4 5 5\n", "{name} {other}", None),
        ('"","V1","V2"\n', '"{n}","{name}","{other}"', None),
        ('"from" "to"\n', '"{n}" "{name}" "{other}"', None),
        (",0,1\n", "{i},{name},{other}", None),
        ("Source,Target,Type,Id,Label,Weight\n", "{name},{other},Undirected,{i},,1", None),
        ("", "{name} -> {other}", None),
        ("", "{name} - {other}", None),
        ("", "{i},{name},{other}", None),
        ("u,v\n", "{name},{other}", "g.csv:1: taken for a header"),
        ("0,1\n", "{name},{other}", "g.csv:1: taken for a header"),
        ("Node A,Node B,kind\n", "{name},{other},road", "g.csv:1: taken for a header"),
    ],
)
def test_edges_between_names(tmp_path, head, template, warning):
    arguments = with_named_graph(tmp_path, "g.csv", head + lines(template, EDGES))
    check(arguments, STRUCTURE_SOD, warning)


def test_a_row_of_sif_has_all_of_a_nodes_neighbours(tmp_path):
    text = "p pp r t\nq\ns pp r t\n"
    check(with_named_graph(tmp_path, "g.sif", text), STRUCTURE_SOD, None)


@pytest.mark.parametrize(
    "head, template, warning",
    [
        ("", "{0} {1} 1", None),
        ("source,target\n", "{0}.0,{1}.0", None),
        ("", "{0:.18e} {1:.18e}", None),
        (",u,v\n", "{i},{0},{1}", None),
        (",0,1\n", "{i},{0},{1}", None),
        ("edge ID,source,target\n", "{i},{0},{1}", None),
        ("5 5\n", "{0} {1}", "g.csv:1: taken for a header"),
    ],
)
def test_edges_between_numbers(tmp_path, head, template, warning):
    arguments = with_numbered_graph(tmp_path, "g.csv", head + lines(template, EDGES))
    check(arguments, STRUCTURE_SOD, warning)


@pytest.mark.parametrize(
    "text, base, warning",
    [
        ("0,1\n0,2\n2,3\n", 0, "g.csv:1: read as an edge, but it may be pandas' header"),
        ("0,0,2\n1,2,3\n2,3,4\n", 0, "g.csv:1: column 1 is read as nodes, but may count the rows"),
        ("5 3\n1 3\n3 4\n4 5\n", 1, "g.csv:1: read as an edge, but it may count the nodes"),
    ],
)
def test_numbers_that_could_be_read_two_ways_get_a_warning(tmp_path, text, base, warning):
    assert warning in summary(*with_numbered_graph(tmp_path, "g.csv", text, base))["warnings"][0]


def test_a_graph_that_counts_from_another_base_is_noticed(tmp_path):
    arguments = with_numbered_graph(tmp_path, "g.txt", pair_list(EDGES), base=1)
    cause = "g.txt: this seems to count from 0, but the inputs' targets are 1 to 5"
    assert cause in refusal(*arguments)
    assert cause in summary(*arguments, "--allow-unknown")["warnings"][0]


def graphml(ids, names):
    nodes = [f'<node id="{i}"><data key="v">{name}</data></node>' for i, name in zip(ids, names)]
    edges = [f'<edge source="{ids[a]}" target="{ids[b]}"/>' for a, b in EDGES]
    key = '<key id="v" for="node" attr.name="name" attr.type="string"/>'
    return f"<graphml>{key}<graph>{''.join(nodes + edges)}</graph></graphml>"


def test_graphml_nodes_go_by_their_ids_or_their_names(tmp_path):
    ids = [f"n{i}" for i in range(5)]
    for text in graphml(ids, NAMES), graphml(NAMES, ids), graphml(NAMES, NAMES[::-1]):
        check(with_named_graph(tmp_path, "g.graphml", text), STRUCTURE_SOD, None)
    assert "(such as 'n0')" in refusal(*with_named_graph(tmp_path, "g.xml", graphml(ids, "vwxyz")))


@pytest.mark.parametrize(
    "name, text, cause",
    [
        ("g.gml", "graph [\n]\n", "GML is not supported"),
        ("g.net", "*vertices 5\n", "Pajek's format is not supported"),
        ("g.dot", "graph G {\np -- q;\n}\n", "DOT is not supported"),
        ("g.txt", "P Q\nQ R\n", "g.txt:1: no edge joins two of the inputs' targets"),
        ("g.txt", "p r t\nr s\n", "g.txt:1: this row has 3 cells, but an edge is two nodes"),
        ("g.csv", ",p,q,r\np,0,1,1\n", "g.csv:1: this looks like an adjacency matrix"),
        ("g.txt", "p r\nr,s\ns t\np t\n", "g.txt:2: an edge needs two nodes"),
    ],
)
def test_what_is_no_list_of_edges_is_refused_with_the_cause(tmp_path, name, text, cause):
    assert cause in refusal(*with_named_graph(tmp_path, name, text), "--allow-unknown")


def test_an_unmatched_cost_that_would_drown_the_distances_is_refused(tmp_path):
    for name, text in {"a": "s,p\nt,q", "b": "s,q", "attributes": "p,0\nq,2"}.items():
        (tmp_path / f"{name}.csv").write_text(text + "\n")
    command = "median a.csv b.csv --distance attribute --attributes attributes.csv".split()
    assert "at most 2e+06" in refusal(*command, "--unmatched-cost", "1e18", cwd=tmp_path)
