"""What `epitome median` makes of the headers, columns and cells of TSV and CSV files."""

import numpy as np
import pytest
from correspondence_files import table_pairs, write
from harness import epitome, refusal, summary

AX_BY = {"a": "x", "b": "y"}
TEA_FIRST = {"tea": "1", "coffee": "2", "milk": "3"}


@pytest.fixture
def read(tmp_path):
    """The median of a CSV text, and the warnings on it."""

    def read(text):
        path = write(tmp_path / "a.csv", text)
        found = summary("median", path, "-o", tmp_path / "out.tsv")
        return table_pairs((tmp_path / "out.tsv").read_text()), " ".join(found["warnings"])

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,mouse,human,score\n1,MA_1,NCI_1,0.9\n",
        "team,points,rank\nA,10,1\nB,7,2\n",
        "item,ann,bob,cy\ntea,1,2,3\nmilk,2,3,1\n",
        "source_id,source_name,target\n1,a,x\n",
        "item,judge1,judge2,judge3\ntea,1,2,2\ncoffee,1,1,3\nmilk,3,3,1\n",
    ],
)
def test_a_header_that_leaves_the_sides_open_is_refused(tmp_path, text):
    message = refusal("median", write(tmp_path / "a.csv", text))
    assert "a.csv:1: more than two columns" in message and "source and target" in message


@pytest.mark.parametrize(
    "text, said",
    [
        ("source_code,source_label,target_code,target_label\na,A,x,X\nb,B,y,Y\n", "'target_code'"),
        ("source_name,source_id,target_id,target_name\nA,a,x,X\nB,b,y,Y\n", "'source_id' is read"),
        ("mouse,human,score\na,x,1\nb,y,1\n", "'mouse' is read as the source and 'human'"),
        ("mouse,human,fit\na,w,0.1\na,x,0.9\nb,y,1\n", "'fit' is read as the confidence"),
        (",0,1\n0,a,x\n1,b,y\n", "a.csv:1: taken for a header"),
        ("0,1\na,x\nb,y\n", "a.csv:1: taken for a header"),
        ("Results,run 3\nsource,target\na,x\nb,y\n", "a.csv:2: what stands above"),
        ("a,x\n#Person,#Human\nb,y\n", "a.csv:2: left out as a comment"),
        ("#Person,#Human\na,x\nb,y\n", "a.csv:1: left out as a comment"),
        ("a,x,1,5\nb,y,1,7\n", "columns 1, 2 and 3 are read as"),
        ("a,x\nb,y\nTotal,2\n", "a.csv:3: left out as a row of sums"),
        *[
            (f"a,x\nb,y\nc,{mark}\n{mark},z\n", f"a.csv:3: '{mark}' is read as unmatched")
            for mark in ["NA", "#N/A", "NULL", "None", "N/A", "\\N"]
        ],
    ],
)
def test_a_guess_is_said(read, text, said):
    pairs, warnings = read(text)
    assert pairs == AX_BY and said in warnings


@pytest.mark.parametrize(
    "text",
    [
        "source,target,distance\na,w,9\na,x,1\nb,y,2\n",
        "cost,source,target\n0.9,a,w\n0.1,a,x\n2,b,y\n",
        "source,target,rank\na,w,2\na,x,1\nb,y,1\n",
        "source,target,score\na,x,NA\nb,y,1\n",
        "a,x,0.9,=\nb,y,1,=\nc,z,0.8,<\n",
        "a,=,x\nb,=,y\nc,<,z\n",
        "source,predicate,target\na,skos:exactMatch,x\nb,owl:sameAs,y\nc,skos:broadMatch,z\n",
        "source,target,relation\na,x,equivalent\nb,y,exactMatch\nc,z,broader\n",
        "source,source_label,target,target_label\na,A,x,X\nb,B,y,Y\n",
        "# by hand, today\na,x\n# a note\nb,y\n",
    ],
)
def test_costs_and_relations_are_understood_without_a_warning(read, text):
    assert read(text) == (AX_BY, "")


@pytest.mark.parametrize(
    "header, pairs",
    [
        ('"V1","V2"', {"1": "2", "2": "3"}),
        ("onto1,onto2", {"http://s#a": "http://t#x"}),
        ("mouse,human", {"MA_001": "NCI_1", "MA_002": "NCI_2"}),
    ],
)
def test_a_header_is_told_from_numbers_iris_and_codes(read, header, pairs):
    found, warnings = read(header + "".join(f"\n{s},{t}" for s, t in pairs.items()))
    assert found == pairs and "a.csv:1: taken for a header" in warnings


@pytest.mark.parametrize(
    "text, said",
    [
        ("heart,cor\nvein,V1\nlung,L2\n", "a.csv:1: read as a pair"),
        ("author,writer\npaper,article\nitem,object\nreview,report\n", "a.csv:3: read as a pair"),
        ("price,fee\ntotal,amount\n", "a.csv:2: read as a pair"),
    ],
)
def test_a_doubtful_row_votes_with_a_warning(read, text, said):
    pairs, warnings = read(text)
    assert pairs == dict(line.split(",") for line in text.split()) and said in warnings


def test_quotes_make_a_name_of_any_word_and_the_output_keeps_them(read, tmp_path):
    expected = {"NA": "None", "#a": "x", "Total": "3"}
    assert read('"NA","None"\n"#a",x\n"Total",3\n')[0] == expected
    assert table_pairs(epitome("median", tmp_path / "out.tsv").stdout) == expected


def test_whole_numbers_are_read_by_value_but_codes_are_not(read, tmp_path):
    np.savetxt(tmp_path / "saved", [[2, 30], [1, 4], [5, -1]], delimiter=",")
    assert read((tmp_path / "saved").read_text())[0] == {"2": "30", "1": "4"}
    assert read("007,1E5\n7,100000\n")[0] == {"007": "1E5", "7": "100000"}


@pytest.mark.parametrize(
    "text, images, inputs",
    [
        (",0,1,2,3,4\n0,1,0,2,3,4\n1,1,0,2,4,3\n2,1,0,2,3,4\n", "1 0 2 3 4", 3),
        (",0,1,2,3\n0,1,0,-1,3\n1,1,0,-1,3\n", "1 0 -1 3", 2),
        ("2,0,1\n2,0,1\n0,1,2\n", "2 0 1", 3),
        ("0,1,2,3\n2,1,3,4\n2,1,3,4\n", "2 1 3 4", 2),
        (",0,1,2\n0,1,1,0\n1,0,0,1\n2,2,2,2\n3,3,3,3\n", "1 0 2 3", 3),
    ],
)
def test_permutations_are_read_as_pandas_saves_them(tmp_path, text, images, inputs):
    path = write(tmp_path / "a.csv", text)
    assert summary("median", path, "-o", tmp_path / "out.txt")["inputs"] == inputs
    assert (tmp_path / "out.txt").read_text() == images + "\n"


@pytest.mark.parametrize(
    "text, said",
    [
        ("item,ann,bob,cy\ntea,1,1,2\ncoffee,2,2,1\nmilk,3,3,3\n", "one ranking a column"),
        ("drink,ann,bob\ntea,1,1\ncoffee,2,2\nmilk,3,3\n", "one ranking a column"),
        ("tea,1,1,2\ncoffee,2,2,1\nmilk,3,3,3\n", "one ranking a column"),
        ("judge,tea,coffee,milk\nann,1,2,3\nbob,1,2,3\ncy,2,1,3\n", "permutation rows"),
        ("tea,coffee,milk\n1,2,3\n1,2,3\n2,1,3\n", "permutation rows"),
        ("id,tea,coffee,milk\n1,1,2,3\n2,1,2,3\n3,2,1,3\n", "permutation rows"),
        ("no,tea,coffee,milk\n101,1,2,3\n107,1,2,3\n109,2,1,3\n", "permutation rows"),
        ("Tasting,,\n\ntea,coffee,milk\n1,2,3\n1,2,3\n2,1,3\n", "permutation rows"),
        ("sep=;\nitem;ann;bob\ntea;1;1\ncoffee;2;2\nmilk;3;3\n", "one ranking a column"),
        (
            "time,name,tea,coffee,milk,note\n9:15,ann,1,2,3,hot\n9:20,bob,1,2,3,\n",
            "permutation rows",
        ),
        ("time,tea,coffee,milk,note\n9:15,1,2,3,\n9:20,1,2,3,hot\n", "permutation rows"),
        ("Rank,Drink\n1,tea\n2,coffee\n3,milk\n", "taken for a header"),
    ],
)
def test_a_spreadsheet_of_rankings_is_read_either_way_round(read, text, said):
    pairs, warnings = read(text)
    assert pairs == TEA_FIRST and said in warnings


def test_a_table_of_rankings_that_fits_both_ways_needs_its_items_headed(tmp_path):
    square = ",ann,bob,cy\ntea,1,2,3\ncoffee,2,3,1\nmilk,3,1,2\n"
    assert "both the rows and the columns" in refusal("median", write(tmp_path / "a.csv", square))
    found = summary("median", write(tmp_path / "a.csv", "item" + square))
    assert [entry["name"].split()[-1] for entry in found["per_input"]] == ["ann", "bob", "cy"]


def test_an_item_is_ranked_only_once(tmp_path):
    path = write(tmp_path / "a.csv", "item,ann,bob\ntea,1,2\ntea,2,1\n")
    assert "two of the ranked items are called 'tea'" in refusal("median", path)


def long_table(header, row="{judge},{item},{rank}"):
    """Two judges of three put tea first."""
    orders = {"ann": ["milk", "coffee", "tea"], "bob": [*TEA_FIRST], "cy": [*TEA_FIRST]}
    rows = [
        row.format(judge=judge, merged=judge * (rank == 1), item=item, rank=rank)
        for judge, order in orders.items()
        for rank, item in enumerate(order, 1)
    ]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    "text",
    [
        long_table("judge,item,rank"),
        long_table("Respondent ID,Drink,Rank"),
        long_table("judge,item,rank", "{merged},{item},{rank}"),
        long_table("place,drink,rater", "{rank},{item},{judge}"),
        long_table("source,target,system", "{item},{rank},{judge}"),
    ],
)
def test_a_long_table_holds_one_input_for_each_judge(read, tmp_path, text):
    pairs, warnings = read(text)
    assert pairs == TEA_FIRST and "a.csv:1: read as 3 inputs" in warnings
    found = summary("median", tmp_path / "a.csv", "--distance", "kendall")
    assert [(entry["name"].split()[-1], entry["distance"]) for entry in found["per_input"]] == [
        ("ann", 3),
        ("bob", 0),
        ("cy", 0),
    ]
    assert "3 judges" in refusal("median", tmp_path / "out.tsv", "--reference", tmp_path / "a.csv")


def test_an_alignment_that_names_who_made_each_pair_is_one_input(read):
    assert read("source,target,method\na,x,exact name\nb,y,exact name\n") == (AX_BY, "")
    pairs, warnings = read("source,target,method\na,x,name\nb,y,synonym\n")
    assert pairs == AX_BY and "read as one input" in warnings


def test_a_long_table_under_an_unknown_word_does_not_pass_in_silence(tmp_path):
    path = write(tmp_path / "a.csv", long_table("who,item,rank"))
    warnings = summary("median", path, "--distance", "hamming")["warnings"]
    assert "is the only input, and 6 of its pairs" in " ".join(warnings)
    message = refusal("median", path)
    assert "has several positions" in message and "judge" in message


def test_a_list_of_scores_is_a_ranking_with_the_greatest_first(read):
    assert read("item,score\ntea,9\ncoffee,8\nmilk,7\n")[0] == TEA_FIRST
