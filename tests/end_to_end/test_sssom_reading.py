"""SSSOM files as curators and their tools write them."""

import pytest
import yaml
from correspondence_files import pair_list, table_pairs, write
from harness import epitome, summary

PREFIXES = "curie_map:\n  s: http://s/\n  t: http://t/\n  u: http://u/\n"
COLUMNS = ("subject_id", "predicate_id", "object_id")
EXACT = "skos:exactMatch"


def sssom(path, rows, columns=COLUMNS, metadata=PREFIXES):
    head = "".join(f"#{line}\n" for line in metadata.splitlines())
    return write(path, head + pair_list([columns, *rows]))


def read(*paths):
    done = epitome("median", *paths, "--format", "tsv")
    return table_pairs(done.stdout), [w for w in done.stderr.splitlines() if "warning" in w]


@pytest.mark.parametrize(
    "predicate",
    [
        "owl:sameAs",
        "owl:equivalentProperty",
        "skos:exactmatch",
        "http://www.w3.org/2002/07/owl#sameAs",
    ],
)
def test_each_equivalence_votes(tmp_path, predicate):
    rows = [("s:1", predicate, "t:1"), ("s:2", "rdfs:subClassOf", "t:2")]
    assert read(sssom(tmp_path / "m.tsv", rows)) == ({"http://s/1": "http://t/1"}, [])


@pytest.mark.parametrize("joint", ["|", ";", ","])
def test_the_header_gives_the_separator_of_short_rows(tmp_path, joint):
    rows = [(f"s:{i}", EXACT, f"t:{i}", f"x{joint}y", *["note"] * (i % 3 == 0)) for i in range(9)]
    path = sssom(tmp_path / "m.sssom.tsv", rows, (*COLUMNS, "author_label", "comment", "other"))
    assert len(read(path)[0]) == 9


@pytest.mark.parametrize("side", ["subject", "object"])
def test_a_literal_has_no_vote(tmp_path, side):
    literal = ("", EXACT, "t:2") if side == "subject" else ("s:2", EXACT, "")
    rows = [("s:1", EXACT, "t:1", "owl class"), (*literal, "rdfs literal")]
    by_row = sssom(tmp_path / "a.tsv", rows, (*COLUMNS, f"{side}_type"))
    assert read(by_row) == ({"http://s/1": "http://t/1"}, [])
    columns = [name.replace(f"{side}_id", f"{side}_label") for name in COLUMNS]
    metadata = f'{PREFIXES}{side}_type: "rdfs literal"\n'
    by_set = sssom(tmp_path / "b.sssom.tsv", [("s:3", EXACT, "t:3")], columns, metadata)
    assert summary("median", by_set)["per_input"][0]["other_relations"] == 1


@pytest.mark.parametrize(
    "row", [("s: 1", EXACT, "t:1"), ("s:1", "skos :exactMatch", "t:1"), ("s:1", EXACT, "t : 1")]
)
def test_a_blank_beside_a_colon_is_dropped_and_named(tmp_path, row):
    pairs, (warning,) = read(sssom(tmp_path / "m.tsv", [row]))
    assert pairs == {"http://s/1": "http://t/1"} and "m.tsv:6:" in warning and "blank" in warning


@pytest.mark.parametrize("predicate", ["skos:exactMach", "owl:exactMatch", "skos:exact Match"])
def test_a_misspelt_predicate_is_named(tmp_path, predicate):
    _, warnings = read(sssom(tmp_path / "m.tsv", [("s:1", predicate, "t:1")]))
    assert any(f"predicate '{predicate}' have no vote" in warning for warning in warnings)


def test_rows_that_map_the_other_way_are_named(tmp_path):
    forward = [("s:1", EXACT, "t:1"), ("s:2", EXACT, "u:2"), ("s:3", EXACT, "u:3")]
    first = sssom(tmp_path / "a.tsv", forward)
    second = sssom(tmp_path / "b.tsv", [forward[0], forward[1][::-1]])
    (warning,) = read(first, second)[1]
    assert "b.tsv:7: 1 row maps from u to s" in warning
    turned = sssom(tmp_path / "c.tsv", [row[::-1] for row in forward])
    found = summary("median", first, turned, "--swap", turned)
    assert (found["sod"], found["warnings"]) == (0, [])


@pytest.mark.parametrize("name", ["e.tsv", "e.sssom.tsv"])
def test_the_metadata_may_stand_beside_the_table(tmp_path, name):
    write(tmp_path / "e.sssom.yml", PREFIXES)
    path = sssom(tmp_path / name, [("s:1", EXACT, "t:1")], metadata="a remark")
    assert read(path) == ({"http://s/1": "http://t/1"}, [])


def test_written_prefixes_stay_text_in_yaml(tmp_path):
    names = ["no", "true", "NULL", "On", "y", "12", "1e3"]
    metadata = "curie_map:\n" + "".join(f'  "{name}": http://{name}.org/\n' for name in names)
    rows = [(f"{name}:1", EXACT, f"{name}:2") for name in names]
    written = epitome(
        "median", sssom(tmp_path / "m.tsv", rows, COLUMNS, metadata), "--format", "sssom"
    )
    head = "\n".join(line[1:] for line in written.stdout.splitlines() if line.startswith("#"))
    assert yaml.safe_load(head)["curie_map"] == {name: f"http://{name}.org/" for name in names}


@pytest.mark.parametrize(
    "metadata",
    [
        "curie_map:\n  s: http://s/\n# the second\n  t: http://t/\n",
        'curie_map: {\n  s: "http://s/",\n  t: "http://t/"\n}\n',
        '"curie_map":\n  s: http://s/\n  t: http://t/\n',
        "---\nsee: &s http://s/\ncurie_map : {s: *s, t: 'http://t/'}\n",
        "comment: |\n  curie_map: as before\n  subject_type: rdfs literal\n" + PREFIXES,
        "Made by hand: see [1, 2\ncurie_map:\n  s: http://s/\n# the second\n  t: http://t/\n",
    ],
)
def test_the_header_is_yaml_in_any_style(tmp_path, metadata):
    path = sssom(tmp_path / "m.sssom.tsv", [("s:1", EXACT, "t:1")], metadata=metadata)
    assert read(path) == ({"http://s/1": "http://t/1"}, [])


def test_a_fence_of_markdown_hides_no_prefix(tmp_path):
    path = sssom(tmp_path / "m.sssom.tsv", [("s:1", EXACT, "t:1")])
    write(path, f"```tsv\n{path.read_text()}```\n")
    assert read(path)[0] == {"http://s/1": "http://t/1"}


def test_a_prefix_in_use_that_has_two_meanings_is_named(tmp_path):
    rows = [("s:1", EXACT, "t:1")]
    first = sssom(tmp_path / "a.tsv", rows)
    unused = sssom(tmp_path / "b.tsv", rows, metadata=PREFIXES.replace("http://u", "https://u"))
    used = sssom(tmp_path / "c.tsv", rows, metadata=PREFIXES.replace("http://t", "https://t"))
    assert read(first, unused)[1] == []
    for words in ([used], ["--reference", used]):
        warning = read(first, unused, *words)[1][0]
        assert "prefix 't'" in warning and f"https://t/ in {used}" in warning
