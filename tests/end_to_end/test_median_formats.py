"""Each format of `epitome median`, as people and other tools write it."""

from urllib.parse import urljoin

import numpy as np
import pytest
from correspondence_files import (
    ALIGNMENT,
    alignment,
    alignment_cells,
    cell,
    pair_list,
    sssom_parts,
    table_pairs,
    table_rows,
    write,
)
from harness import epitome, refusal, summary

PAIRS = {"http://s#a": "http://t/x", "http://s#b": "http://t/y"}
CELLS = [cell(*pair) for pair in PAIRS.items()]
ROWS = [[1, 2, 0, 3], [1, 2, 3, 0], [1, 0, 2, 3], [1, 2, 0, 3]]
SSSOM_HEAD = "# curie_map:\n#   s: http://s#\n#   t: http://t/\n"


def pairs_in(*paths):
    return table_pairs(epitome("median", *paths, "--format", "tsv").stdout)


@pytest.mark.parametrize("namespace", [f'xmlns="{ALIGNMENT}#"', f"xmlns='{ALIGNMENT}'", ""])
def test_an_alignment_is_read_in_any_namespace(tmp_path, namespace):
    assert pairs_in(write(tmp_path / "a.rdf", alignment(CELLS, namespace))) == PAIRS


def test_entities_expand_and_an_ampersand_stays_text(tmp_path):
    doctype = """<!DOCTYPE rdf:RDF [<!-- it's <!ENTITY s "no"> -->
        <!ENTITY h 'http://'> <!ENTITY s "&h;s#">]>"""
    cells = [
        cell("&s;a", "http://t?p=1&amp;q=&#x3C;", measure=1.5),
        cell("&s;b", "http://t?p=2&q=3", measure=None),
        cell("&s;c", "http://t/&amp;s;"),
    ]
    path = write(tmp_path / "a.xml", alignment(cells, doctype=doctype))
    epitome("median", path, "-o", tmp_path / "out.rdf")
    assert alignment_cells(tmp_path / "out.rdf") == [
        ("http://s#a", "http://t?p=1&q=<", 1),
        ("http://s#b", "http://t?p=2&q=3", 1),
        ("http://s#c", "http://t/&s;", 1),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1"])
def test_names_survive_any_encoding_and_any_form_of_text(tmp_path, encoding):
    bare = "&amp;" if encoding == "utf-16" else "&"
    sides = [
        ("<entity1>&s;é</entity1>", "<entity2><![CDATA[http://t?a&b]]></entity2>"),
        ('<entity1 rdf:resource="&s;b"/>', f"<entity2>http://t?c{bare}d</entity2>"),
    ]
    cells = "".join(f"<map><Cell>{source}{target}</Cell></map>" for source, target in sides)
    head = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    text = f'{head}<!DOCTYPE r [<!ENTITY s "http://s#">]><Alignment>{cells}</Alignment>'
    (tmp_path / "a.rdf").write_text(text if encoding == "utf-16" else "\n" + text, encoding)
    expected = {"http://s#é": "http://t?a&b", "http://s#b": "http://t?c&d"}
    assert pairs_in(tmp_path / "a.rdf") == expected


def test_a_false_claim_of_utf16_is_passed_over_and_a_second_document_is_refused(tmp_path):
    text = "<Alignment><Cell><entity1>é</entity1><entity2>x</entity2></Cell></Alignment>"
    claim = '<?xml version="1.0" encoding="utf-16"?>'
    assert pairs_in(write(tmp_path / "a.rdf", claim + text)) == {"é": "x"}
    assert "a file of its own" in refusal("median", write(tmp_path / "b.rdf", text + text))


def test_a_long_alignment_keeps_each_bare_ampersand_and_counts_its_lines(tmp_path):
    expected = {f"http://s?{i}&{'x' * (i % 7)}=1": f"http://t?{i}&" for i in range(3000)}
    cells = [cell(source, target) for source, target in expected.items()]
    assert pairs_in(write(tmp_path / "a.rdf", alignment(cells))) == expected
    text = alignment([*cells, cell("a", "x", "high")])
    line = text[: text.index("high")].count("\n") + 1
    assert f"b.rdf:{line}: " in refusal("median", write(tmp_path / "b.rdf", text))
    assert "well-formed" in refusal("median", write(tmp_path / "c.rdf", text[:200_000]))


def test_an_outside_entity_is_never_loaded(tmp_path):
    outside = write(tmp_path / "outside.txt", "CONTENT")
    doctype = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{outside}">]>'
    message = refusal(
        "median", write(tmp_path / "a.rdf", alignment([cell("&e;", "x")], "", doctype))
    )
    assert "a.rdf:3" in message and "outside this file" in message and "CONTENT" not in message


@pytest.mark.parametrize("seed, cause", [("xx", "longer than"), ("&e9;", "refer to themselves")])
def test_entities_that_explode_or_loop_are_refused(tmp_path, seed, cause):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    doctype = f'<!DOCTYPE r [<!ENTITY e0 "{seed}">{entities}]>'
    text = alignment([cell("&e9;", "x")], doctype=doctype)
    assert cause in refusal("median", write(tmp_path / "a.rdf", text))


def test_repeats_conflicts_and_other_relations_are_dropped_and_counted(tmp_path):
    cells = [
        cell("a", "x", 0.5),
        cell("a", "y", 0.9),
        cell("a", "y", 0.9),
        cell("c", "z"),
        cell("b", "z"),
        cell("d", "w", relation="&gt;"),
    ]
    path = write(tmp_path / "a.rdf", alignment(cells))
    assert pairs_in(path) == {"a": "y", "b": "z"}
    (only,) = summary("median", path)["per_input"]
    assert (only["dropped_pairs"], only["repeated_pairs"], only["other_relations"]) == (3, 1, 1)


@pytest.mark.parametrize("name", ["m.sssom.tsv", "m.tsv"])
def test_sssom_mixes_with_rdf_and_only_exact_rows_vote(tmp_path, name):
    rows = [
        ("object_id", "predicate_modifier", "subject_id", "predicate_id", "confidence"),
        ("t:x", "", "s:a", "skos:exactMatch", ""),
        ("t:y", "", "s:b", "owl:equivalentClass", 0.8),
        ("t:z", "", "s:b", "skos:exactMatch", 0.7),
        ("t:z", "Not", "s:c", "skos:exactMatch", 1),
        ("t:w", "", "s:d", "skos:closeMatch", 1),
        ("sssom:NoTermFound", "", "s:e", "skos:exactMatch", 1),
    ]
    sssom = write(tmp_path / name, "# a free comment: [\n" + SSSOM_HEAD + pair_list(rows))
    found = summary("median", sssom, write(tmp_path / "a.rdf", alignment(CELLS)))
    assert (found["sod"], found["pairs"], found["warnings"]) == (0, 2, [])


def test_sssom_takes_its_prefixes_from_a_file_beside_it_or_warns(tmp_path):
    rows = [("subject_id", "predicate_id", "object_id"), ("s:a", "skos:exactMatch", "t:x")]
    path = write(tmp_path / "m.sssom.tsv", pair_list(rows))
    assert "no prefix for 's:a'" in epitome("median", path).stderr
    write(tmp_path / "m.sssom.yml", SSSOM_HEAD.replace("# ", ""))
    assert pairs_in(tmp_path) == {"http://s#a": "http://t/x"}


@pytest.mark.parametrize(
    "name, text",
    [
        ("plain.tsv", "a\tx\t0.9\na\tz\t0.1\nb\ty\n"),
        ("windows.CSV", "\ufeffSource;Target;Confidence\r\na;z;0,1\r\n;;\r\na;x;0,9\r\nb;y;\r\n"),
        ("titled.csv", 'Results\n\nscore,tgt,src\n0.9,x,a\n1,"y",b\n0.1,w,a\n'),
        ("pandas.csv", ",mouse,human,score\n0,a,w,0.1\n1,a,x,0.9\n2,b,y,1\n"),
        (
            "votes.tsv",
            "source\ttarget\tvotes\tcertain\na\tx\t1\ttrue\na\tz\t9\ttrue\nb\ty\t1\ttrue\n",
        ),
        ("relations.csv", "# made by hand\na|x|=|0.9\nc|z|<|1\nb|y|=|1\n"),
        ("unmatched.csv", "a,x\nb,y\nc,\nd,-1\n"),
        ("blanks.tsv", "a x\rb  y\r"),
    ],
)
def test_a_pair_list_is_read_however_it_was_saved(tmp_path, name, text):
    assert pairs_in(write(tmp_path / name, text)) == {"a": "x", "b": "y"}


def test_whole_numbers_are_read_as_pandas_and_r_write_them(tmp_path):
    pandas = write(tmp_path / "a.csv", "item,rank\na,2.0\nb,1.0\nc,\n")
    r = write(tmp_path / "b.csv", '"item","rank"\n"a",2\n"b",1\n"c",NA\n')
    assert pairs_in(pandas) == pairs_in(r) == {"a": "2", "b": "1"}


@pytest.mark.parametrize(
    "relation, votes",
    [
        ('><relation rdf:resource="http://www.w3.org/2000/01/rdf-schema#subClassOf"/>', False),
        (' relation="&lt;">', False),
        (' relation="=">', True),
        ("><relation>Equivalence</relation>", True),
        ('><relation rdf:resource="http://www.w3.org/2002/07/owl#equivalentClass"/>', True),
    ],
)
def test_a_cell_may_state_its_relation_in_any_form_of_rdf(tmp_path, relation, votes):
    text = f'<Cell{relation}<entity1 rdf:resource="a"/><entity2 rdf:resource="x"/></Cell>'
    assert pairs_in(write(tmp_path / "a.rdf", alignment([text]))) == ({"a": "x"} if votes else {})


@pytest.mark.parametrize("base", ["http://s/dir/onto.owl", "http://s", "http://s/dir/?v=1#top"])
def test_relative_iris_are_resolved_against_the_base(tmp_path, base):
    names = ["#a", "b", "../c#d", "/e", "//other/f", "http://t/g"]
    text = alignment([cell(name, name) for name in names], f'xml:base="{base}"')
    expected = {urljoin(base, name): urljoin(base, name) for name in names}
    assert pairs_in(write(tmp_path / "a.rdf", text)) == expected


def test_rdf_gets_an_iri_for_each_name(tmp_path):
    path = write(tmp_path / "a.tsv", "heart valve\thttp://t/x\nlung_1\thttp://t/y\n")
    assert summary("median", path, "-o", tmp_path / "out.rdf")["warnings"] == []
    expected = [("urn:epitome:local:heart%20valve", "http://t/x", 1), ("lung_1", "http://t/y", 1)]
    assert alignment_cells(tmp_path / "out.rdf") == expected


@pytest.mark.parametrize("ending", ["rdf", "sssom.tsv"])
def test_a_written_prefix_that_nobody_declared_gets_a_warning(tmp_path, ending):
    path = write(tmp_path / "a.tsv", "MP:1\tHP:2\n")
    (warning,) = summary("median", path, "-o", tmp_path / f"out.{ending}")["warnings"]
    assert "'MP:1'" in warning and "prefix" in warning


@pytest.mark.parametrize("separator", ",;")
def test_sssom_is_read_as_a_spreadsheet_saves_it(tmp_path, separator):
    text = (
        '#curie_map:,,,\n"#  s: ""http://s#""",,,\n#  t: http://t/,,,\n,,,\n'
        "subject_id,predicate_id,object_id,confidence\n"
        "s:a,skos:exactMatch,t:x,NA\ns:b,skos:exactMatch,t:y,1\n"
    )
    assert pairs_in(write(tmp_path / "a.csv", text.replace(",", separator))) == PAIRS


def test_preflib_files_must_number_their_alternatives_alike(tmp_path):
    def soc(name, first, second):
        head = f"# ALTERNATIVE NAME 1: {first}\n# ALTERNATIVE NAME 2: {second}\n"
        return write(tmp_path / name, head + "1: 1,2\n")

    tea_first = soc("a.soc", "Tea", "Milk")
    message = refusal("median", tea_first, soc("b.soc", "Milk", "Tea"))
    assert "b.soc:1: alternative 1 is 'Milk' here, but 'Tea'" in message
    assert summary("median", tea_first, soc("c.soc", "tea", "milk"), soc("d.soc", 1, 2))["sod"] == 0


def test_an_element_may_be_called_subject_id(tmp_path):
    path = write(tmp_path / "a.tsv", "source\ttarget\nsubject_id\tpatient\n")
    assert pairs_in(path) == {"subject_id": "patient"}


def test_a_header_of_unusual_words_is_told_from_iris_with_a_warning(tmp_path):
    done = epitome(
        "median", write(tmp_path / "a.tsv", pair_list([("mouse", "man"), *PAIRS.items()]))
    )
    assert table_pairs(done.stdout) == PAIRS
    assert "a.tsv:1: taken for a header" in done.stderr


@pytest.mark.parametrize("base", [0, 1])
@pytest.mark.parametrize(
    "separator, end", [(" ", "\n"), (",", "\r\n"), (", ", "\r"), ("\t", "\n\n"), (";", ";\n")]
)
def test_permutation_rows_give_a_row_in_their_own_base(tmp_path, base, separator, end):
    text = pair_list(np.array(ROWS) + base, separator).replace("\n", end)
    done = epitome("median", write(tmp_path / "rows.txt", text))
    assert done.stdout == pair_list([np.array(ROWS[0]) + base], " ")


def test_rows_are_read_as_numpy_and_python_write_them(tmp_path):
    np.savetxt(tmp_path / "floats.txt", ROWS, header="rows")
    write(tmp_path / "lists.txt", "\n".join(map(str, ROWS)))
    write(tmp_path / "rows.csv", pair_list(ROWS, ","))
    np.save(tmp_path / "columns.npy", np.asfortranarray(ROWS, dtype=">i2"))
    np.save(tmp_path / "vector.npy", ROWS[0])
    np.save(tmp_path / "column.npy", np.transpose(ROWS[:1]))
    np.savetxt(tmp_path / "vector.txt", ROWS[0])
    np.savetxt(tmp_path / "vector.csv", ROWS[0])
    np.savetxt(tmp_path / "floats.csv", ROWS, delimiter=",")
    for path in tmp_path.iterdir():
        assert epitome("median", path, "--format", "txt").stdout == "1 2 0 3\n", path


def test_an_array_with_unmatched_elements_comes_back_as_one(tmp_path):
    np.save(tmp_path / "in.npy", [[4, -1, 0], [4, -1, 1], [4, 2, 0]])
    epitome("median", tmp_path / "in.npy", "-o", tmp_path / "out.npy")
    assert np.load(tmp_path / "out.npy").tolist() == [4, -1, 0]


@pytest.mark.parametrize(
    "array, cause", [(np.empty((10**12, 0), int), "is empty"), ([[0, 1], [1, 0.5]], "row 2: 0.5")]
)
def test_an_array_that_holds_no_images_is_refused(tmp_path, array, cause):
    np.save(tmp_path / "in.npy", array)
    assert cause in refusal("median", tmp_path / "in.npy")


def test_preflib_counts_are_weights_and_an_alternative_maps_to_its_position(tmp_path):
    text = "# ALTERNATIVE NAME 2: two\n3: 2,3,1\n0: 3,2,1\n1: 1,2,3\n1: 1, 2, 3\n"
    path = write(tmp_path / "a.soc", text)
    found = summary("median", path, "-o", tmp_path / "out.soc")
    assert (found["inputs"], found["sod"]) == (5, 4)
    assert pairs_in(path) == {"1": "3", "2": "1", "3": "2"}
    written = (tmp_path / "out.soc").read_text()
    assert written.endswith("\n1: 2,3,1\n") and "# ALTERNATIVE NAME 2: two\n" in written


@pytest.mark.parametrize(
    "name, text, line, cause",
    [
        ("a.txt", "0 1 2\n\n1 1 2\n", 3, "image 1 is repeated"),
        ("a.txt", "0 1 2\r0 1\r", 2, "2 elements"),
        ("a.txt", "0 1 2\n0 1.5 2\n", 2, "'1.5'"),
        ("a.txt", "0,1,2\n0,,2,1\n", 2, "cell 2 is empty"),
        ("a.txt", "0 1 2\n1 2 3\n", 2, "counts from 1"),
        ("a.txt", "0 99999999999\n", 1, "below 2,147,483,647"),
        ("a.tsv", "a\tx\nb\nc\tz\n", 2, "a source and a target"),
        ("a.tsv", "a\tx\thigh\nb\ty\t1\n", 1, "'high'"),
        ("a.tsv", "a\tx\t1\nb\ty\tinf\n", 2, "'inf'"),
        ("a.txt", "1\t\t3\t4\n1\t2\t\t4\n", 1, "cell 2 is empty"),
        ("a.tsv", "1\t\t3\t4\n1\t2\t\t4\n", 1, "cell 2 is empty"),
        ("a.txt", "1\t2\t3\n\t2\t3\n", 2, "cell 1 is empty"),
        ("a.tsv", "subject_id\tpredicate_id\tobject_id\nA:5\tskos:exa", 2, "cut short"),
        ("a.csv", "source,target\na,x\nb,y,z\n", 3, "3 cells"),
        ("a.soc", "1: 1,2,3\n1: 1,2\n", 2, "complete orders"),
        ("a.soc", "1: 1,2,3\n0: 1,2,2\n", 2, "repeated"),
        ("a.soc", "1: 1,2,3\n1: 1,2,4\n", 2, "not in the first"),
        ("a.soc", "# x\n1: {1,2},3\n", 2, "a tie"),
        ("a.soc", "1: 1,2\n-1: 2,1\n", 2, "a count"),
        ("a.rdf", alignment([cell("a", "x"), cell("b", "y", "high")]), 4, "'high'"),
        ("a.rdf", alignment([cell("a", "")]), 3, "no entity2"),
        ("a.rdf", alignment([cell("&s;a", "x")]), 3, "not declared"),
        ("a.rdf", alignment(CELLS).replace("</Cell>", "", 1), 3, "not well-formed"),
        ("a.tsv", "Title\nsubject_id\tpredicate_id\tobject_id\n", 1, "SSSOM needs a header"),
        ("a.sssom.tsv", SSSOM_HEAD + "subject_id\tobject_id\n", 4, "predicate_id"),
        ("a.tsv", "subject_id\tpredicate_id\tobject_id\na\tskos:exactMatch\n", 2, "object_id"),
    ],
)
def test_a_malformed_input_is_named_with_its_line(tmp_path, name, text, line, cause):
    message = refusal("median", write(tmp_path / name, text), "-o", tmp_path / "out.tsv")
    assert f"{name}:{line}: " in message and cause in message
    assert not (tmp_path / "out.tsv").exists()


@pytest.mark.parametrize(
    "name, data",
    [
        ("a.txt", b""),
        ("a.rdf", b""),
        ("a.xml", b"<html/>"),
        ("a.xml", b"<Alignment>" * 300 + b"</Alignment>" * 300),
        ("a.npy", b"0 1"),
        ("a.csv", b"\xe9,x"),
    ],
)
def test_a_file_that_holds_something_else_is_named(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert name in refusal("median", tmp_path / name)


@pytest.mark.parametrize("ending", ["tsv", "csv", "rdf", "xml", "sssom.tsv"])
def test_awkward_names_survive_each_output(tmp_path, ending):
    names = ['"#a"', "=1+1", "'=2", '"say ""hi"""', "<b>&amp;", "größe 50%", "HP:1", "http://a/b,c"]
    names += ['"two\nlines"', "http://x/one#a", "http://y/one#a", "7"]
    names += ['"NA"', "heart valve", "urn:epitome:local:a%20b", "bell\a"]
    rows = [("source", "target"), *zip(names, names[1:] + names[:1])]
    path = write(tmp_path / "in.tsv", pair_list(rows))
    epitome("median", path, "-o", tmp_path / f"out.{ending}")
    found = summary("median", path, tmp_path / f"out.{ending}")
    assert (found["sod"], found["pairs"]) == (0, len(names))


@pytest.mark.parametrize("ending", ["tsv", "csv", "rdf", "sssom.tsv", "soc", "txt", "npy"])
@pytest.mark.parametrize("base", [0, 1])
def test_a_permutation_survives_each_output(tmp_path, ending, base):
    path = write(tmp_path / "in.txt", pair_list([np.array([2, 0, 3, 1, 10, *range(4, 10)]) + base]))
    epitome("median", path, "-o", tmp_path / f"out.{ending}")
    assert summary("median", path, tmp_path / f"out.{ending}", "--distance", "kendall")["sod"] == 0


def test_a_name_in_a_csv_is_no_formula(tmp_path):
    done = epitome("median", write(tmp_path / "a.tsv", "=1+1\t@x\n"), "--format", "csv")
    assert table_rows(done.stdout, ",")[0]["source"] == "'=1+1"


def test_rdf_and_sssom_carry_the_vote_share(tmp_path):
    paths = [write(tmp_path / f"{k}.rdf", alignment(CELLS[: 2 - k // 3])) for k in range(4)]
    expected = [("http://s#a", "http://t/x", 1), ("http://s#b", "http://t/y", 0.75)]
    epitome("median", *paths, "-o", tmp_path / "out.rdf")
    epitome("median", *paths, "-o", tmp_path / "out.sssom.tsv")
    metadata, mappings = sssom_parts(tmp_path / "out.sssom.tsv")
    assert alignment_cells(tmp_path / "out.rdf") == mappings == expected
    assert {"mapping_set_id", "license"} <= metadata.keys()


@pytest.mark.parametrize("ending", ["txt", "npy", "soc", "pdf"])
def test_an_output_that_cannot_hold_names_is_refused(tmp_path, ending):
    refusal("median", write(tmp_path / "a.tsv", "a\tx\n"), "-o", tmp_path / f"out.{ending}")
    assert [path.name for path in tmp_path.iterdir()] == ["a.tsv"]


def test_exports_that_were_joined_with_their_marks_give_no_false_pair(tmp_path):
    for quote in "", '"':
        header = f"\ufeff{quote}source{quote},{quote}target{quote}\r\n"
        (tmp_path / "joined.csv").write_text(f"{header}a,x\r\n{header}c,z\r\n", newline="")
        lines = epitome("median", tmp_path / "joined.csv").stdout.splitlines()
        assert [line.split("\t")[:2] for line in lines[1:]] == [["a", "x"], ["c", "z"]]


def test_an_unclosed_tag_among_repeated_cells_is_named_with_its_line(tmp_path):
    cell = "<map><Cell><entity1 resource='a{0}'/><entity2 resource='b{0}'/></Cell></map>"
    lines = ["<Alignment>", *map(cell.format, range(100)), "</Alignment>"]
    lines[90] = lines[90].removesuffix("</map>")
    (tmp_path / "open.rdf").write_text("\n".join(lines))
    assert "<map> of line 91 is not closed" in refusal("median", tmp_path / "open.rdf")
