"""Rankings as people save them. The layouts of `TABLES` all hold the same five ballots."""

import pytest
from harness import epitome, refusal, summary

BALLOTS = ["tea milk cola", "tea cola milk", "milk tea", "tea milk cola", "cola"]
ORDER = ["tea", "milk", "cola"]
SOD = 4  # The second ballot reverses one pair, the third one and the last two.


def median_of(folder, text, *options, name="t.csv"):
    (folder / name).write_text(text)
    return summary("median", folder / name, "--distance", "kendall", *options)


def refusal_of(folder, text, *options, name="t.csv"):
    (folder / name).write_text(text)
    return refusal("median", folder / name, "--distance", "kendall", *options)


def order_in(figures):
    return [row["name"] for row in figures["ranking"]]


def long_table(header, row):
    rows = [
        row.format(judge=f"j{k}", item=item, rank=place + 1, score=9.5 - place)
        for k, ballot in enumerate(BALLOTS)
        for place, item in enumerate(ballot.split())
    ]
    return "\n".join([header, *rows]).strip()


ROWS = "tea,milk,cola\ntea,cola,milk\nmilk,tea,\ntea,milk,cola\ncola,,\n"
COLUMNS = "tea,tea,milk,tea,cola\nmilk,cola,tea,milk,\ncola,milk,,cola,\n"
RANKS = "1,2,3\n1,3,2\n2,1,\n1,2,3\n,,1\n"


def numbered(text, prefix):
    return "".join(f"{prefix}{k},{line}\n" for k, line in enumerate(text.splitlines(), 1))


TABLES = {
    "orderings in rows": (ROWS, "--by row"),
    "orderings in columns": (COLUMNS, "--as orderings --by column"),
    "choices": ("1st choice,2nd choice,3rd choice\n" + ROWS, ""),
    "choices by voters": ("Time,Rank 1,Rank 2,Rank 3\n" + numbered(ROWS, "t"), ""),
    "choices out of order": (
        "second,first,third,count\nmilk,tea,cola,2\ncola,tea,milk,1\ntea,milk,,1\n,cola,,1\n",
        "",
    ),
    "voters before bare rows": (numbered(ROWS, "v"), "--by row"),
    "lists beside their ranks": ("rank,a,b,c,d,e\n" + numbered(COLUMNS, ""), ""),
    "lists under names": ("Ann,Bob,Cy,Di,Ed\n" + COLUMNS, "--by column"),
    "ranks in rows": ("tea,milk,cola\n" + RANKS, ""),
    "ranks by voters": ("voter,tea,milk,cola\n" + numbered(RANKS, ""), ""),
    "ranks under unknown words": ("who,tea,milk,cola\n" + numbered(RANKS, "p"), ""),
    "ranks in columns": ("drink,A,B,C,D,E\ntea,1,1,2,1,NA\nmilk,2,3,1,2,NA\ncola,3,2,NA,3,1\n", ""),
    "ordinals": ("tea,milk,cola\n1st,2nd,3rd\n1st,3rd,2nd\n2nd,1st,\n1st,2nd,3rd\n,,1st\n", ""),
    "counted ranks": ("n,tea,milk,cola\n2,1,2,3\n1,1,3,2\n1,2,1,\n0,3,2,1\n1,,,1\n", "--count n"),
    "zero for unranked": ("tea,milk,cola\n1,2,3\n1,3,2\n2,1,0\n1,2,3\n0,0,1\n", "--missing 0"),
    "scores in rows": (
        "judge;tea;milk;cola\nA;9,5;7;1\nB;8;2;3\nC;4;5;\nD;3;2;1\nE;;;0\n",
        "--as scores",
    ),
    "scores in columns": (
        "drink,A,B,C,D,E\ntea,9,8,4,3,\nmilk,7,2,5,2,\ncola,1,3,,1,-1\n",
        "--as scores --by column",
    ),
    "long ranks": (long_table("judge,drink,rank", "{judge},{item},{rank}"), ""),
    "long scores": (long_table("rating,drink,rater", "{score},{item},{judge}"), ""),
    "long bare scores": (long_table("", "{judge},{item},{score}"), "--as scores"),
    "long by roles": (
        long_table("a,b,c,d", "{judge},{item},{rank},{score}"),
        "--as scores --judge a --source b --target d",
    ),
    "typed": (ROWS.replace(",,", "").replace(",\n", "\n").replace(",", ">"), ""),
    "typed with counts": ("2: tea > milk > cola\ntea > cola > milk\nmilk > tea\n1: cola\n", ""),
    "a form's export": (
        "ID,Name,Rank these\n1,A,tea;milk;cola;\n2,B,tea;cola;milk;\n3,C,milk;tea;\n"
        "4,D,tea;milk;cola;\n5,E,cola;\n6,F,\n",
        "",
    ),
    "rows of words": (ROWS.replace(",", " "), "--as orderings --by row"),
    "ranks beside IDs and totals": (
        "No.,tea,milk,cola,Total\n1,1,2,3,6\n2,1,3,2,6\n3,2,1,,3\n4,1,2,3,6\n5,,,1,1\n",
        "--as ranks --by row",
    ),
    "counted scores": (
        "judge,tea,milk,cola,count\nA,9,7,1,2\nB,8,2,3,1\nC,4,5,,1\nE,,,1,1\n",
        "--as scores",
    ),
    "scores beside their sum": (
        "drink,A,B,C,D,E,Total points\ntea,9,8,4,3,,24\nmilk,7,2,5,2,,16\ncola,1,3,,1,1,6\n",
        "--as scores --by column",
    ),
    "long orderings": (long_table("voter,drink", "{judge},{item}"), "--as orderings"),
}


@pytest.mark.parametrize("case", TABLES)
def test_every_layout_of_the_same_ballots_gives_the_same_median(tmp_path, case):
    text, options = TABLES[case]
    found = median_of(tmp_path, text, *options.split())
    assert (order_in(found), found["sod"], found["inputs"]) == (ORDER, SOD, 5)
    assert [row["margin"] for row in found["ranking"]] == [2, 1, None]
    assert found["optimal"] and all(row["certain"] for row in found["ranking"])


@pytest.mark.parametrize("header", ["", "gene\n"])
@pytest.mark.parametrize("ending", ["txt", "csv"])
def test_each_file_may_be_one_list_of_names(tmp_path, header, ending):
    for k, ballot in enumerate(BALLOTS):
        (tmp_path / f"{k}.{ending}").write_text(header + "\n".join(ballot.split()) + "\n")
    found = summary("median", tmp_path, "--as", "orderings")
    assert (order_in(found), found["sod"], found["distance"]) == (ORDER, SOD, "kendall")


@pytest.mark.parametrize("ids", [("2", "3", "1"), ("672", "5290", "324")])
def test_lists_of_numbers_are_orderings_on_request_and_else_get_a_warning(tmp_path, ids):
    a, b, c = ids
    for k, order in enumerate([(a, b, c), (a, c, b), (b, a, c)]):
        (tmp_path / f"{k}.txt").write_text("\n".join(order))
    found = summary("median", tmp_path, "--as", "orderings")
    assert (order_in(found), found["sod"], found["warnings"]) == ([a, b, c], 2, [])
    (warning,) = summary("median", tmp_path, "--distance", "kendall")["warnings"]
    assert "--as orderings" in warning


def test_headings_tell_orderings_of_ids_from_two_judges_ranks(tmp_path):
    assert order_in(median_of(tmp_path, "Rank1,Rank2,Rank3\n2,3,1\n2,3,1\n")) == ["2", "3", "1"]
    found = median_of(tmp_path, "fruit,rank1,rank2\nfig,2,3\nkiwi,3,2\nplum,1,1\n")
    assert order_in(found)[0] == "plum"


def test_mean_ranks_are_ties_and_a_tied_median_is_written_as_such(tmp_path):
    text = "a,b,c,d\n1,2.5,2.5,4\n1,2,2,4\n2,3,1,4\n"
    found = median_of(tmp_path, text, "--ties", "-o", tmp_path / "m.toc")
    assert found["sod"] == 1.5
    assert (tmp_path / "m.toc").read_text().splitlines()[-1] == "1: 1,{2,3},4"
    assert median_of(tmp_path, text)["sod"] == 2
    table = epitome("median", tmp_path / "t.csv", "--as", "ranks", "--ties").stdout
    assert [line.split("\t")[:2] for line in table.splitlines()[1:]] == [
        ["a", "1"],
        ["b", "2"],
        ["c", "2"],
        ["d", "4"],
    ]
    assert median_of(tmp_path, table, "--ties", name="back.tsv")["sod"] == 0
    assert ".toc" in refusal_of(tmp_path, text, "--ties", "-o", tmp_path / "m.soc")


def test_preflib_ties_gaps_and_unmentioned_alternatives_are_read(tmp_path):
    names = "".join(f"# ALTERNATIVE NAME {k}: {n}\n" for k, n in enumerate("wxyz", 1))
    text = names + "3: 3,{1, 2}\n2: 2\n"
    last = median_of(tmp_path, text, name="t.toi")
    assert (order_in(last), last["sod"]) == (list("yxwz"), 3.5)
    assert median_of(tmp_path, text, "--unranked", "ignore", "--ties", name="t.toi")["sod"] == 0
    assert "t.toi:5" in refusal_of(tmp_path, names + "1: {1,2\n", name="t.toi")
    (tmp_path / "t.toi").write_text(text)
    assert "tie" in refusal("median", tmp_path / "t.toi", "--distance", "hamming")


def test_footrule_takes_mid_ranks(tmp_path):
    # Against 1, 2, 3 the mid-ranks are (1, 2.5, 2.5), (1.5, 1.5, 3) and (1, 2, 3).
    (tmp_path / "t.toi").write_text("1: 1\n1: {1,2}\n1: 1,2,3\n")
    found = summary("median", tmp_path / "t.toi", "--distance", "footrule")
    assert (order_in(found), found["sod"]) == (["1", "2", "3"], 2)


def test_a_surveys_export_needs_only_its_columns(tmp_path):
    text = (
        "Date,Seconds,Q4_1,Q4_2\nDate,Seconds,Order these - tea,Order these - milk\n"
        + ",".join(['"{""ImportId"":""x""}"'] * 4)
        + "\n2025-01-01,31,2,1\n2025-01-02,44,2,1\n2025-01-02,12,1,2\n"
    )
    assert "'Seconds'" in refusal_of(tmp_path, text)
    found = median_of(tmp_path, text, "--columns", "Q4_1,Q4_2")
    assert (order_in(found), found["sod"]) == (["milk", "tea"], 1)


@pytest.mark.parametrize(
    "text, options, words",
    [
        ("judge,x,y,z\nA,9,7,4\nB,8,9,2\n", "", ["t.csv:2", "'x'", "--as scores"]),
        ("judge,x,y,z\nA,1,2,3\nB,2,oops,1\n", "", ["t.csv:3", "oops"]),
        ("judge,x,y,z\nA,1,2,3\nB,0,0,1\n", "", ["t.csv:3", "--missing 0"]),
        ("wine,A,B\nx,9,7\ny,8,9\n", "--as scores", ["--by row", "--by column"]),
        ("x,y\ny,x\n", "--as orderings", ["--by row"]),
        ("item,A,B\nx,1,2\nx,2,1\n", "--as ranks", ["t.csv:3", "'x'"]),
        ("x,y,n\n1,2,3\n2,1,many\n", "--count n", ["t.csv:3", "'many'"]),
        ("who,wine,score\nA,x,1\nB,x,2\n", "", ["'who'", "--judge"]),
        ("11,52,7,30\n52,11\n", "", ["t.csv:1", "--as orderings"]),
    ],
)
def test_a_refused_table_names_the_place_or_the_option(tmp_path, text, options, words):
    message = refusal_of(tmp_path, text, *options.split())
    assert all(word in message for word in words), message


def test_items_that_differ_only_in_case_get_a_warning(tmp_path):
    (warning,) = median_of(tmp_path, "Rank1,Rank2\nTea,milk\ntea,milk\n")["warnings"]
    assert "'Tea' and 'tea'" in warning


@pytest.mark.parametrize("ending", ["txt", "csv"])
@pytest.mark.parametrize(
    "names", [["New York", "San Diego", "Las Vegas"], ["red wine", "dry wine", "Team 7"]]
)
def test_blanks_within_names_separate_nothing(tmp_path, names, ending):
    a, b, c = names
    for k, order in enumerate([(a, b, c), (a, c, b), (b, a, c)]):
        (tmp_path / f"{k}.{ending}").write_text("\n".join(order))
    found = summary("median", tmp_path, "--as", "orderings")
    assert (order_in(found), found["sod"], found["warnings"]) == (names, 2, [])


def test_blanks_that_could_be_either_are_refused(tmp_path):
    text = "North Dakota\nSouth Carolina\nNorth Carolina\nSouth Dakota\n"
    assert "--separator tab" in refusal_of(tmp_path, text, "--as", "orderings")
    found = median_of(tmp_path, text, "--as", "orderings", "--separator", "tab")
    assert order_in(found) == text.splitlines()


def test_typed_orderings_may_tie_and_a_list_of_variants_is_none(tmp_path):
    found = median_of(tmp_path, "Red oak > Elm = Ash\n" * 2 + "Ash > Red oak > Elm\n", "--ties")
    assert {row["name"]: row["position"] for row in found["ranking"]} == {
        "Red oak": 1,
        "Elm": 2,
        "Ash": 2,
    }
    variants = ["35G>A", "38G>A", "34G>T", "182A>G"]
    assert order_in(median_of(tmp_path, "\n".join(variants), "--as", "orderings")) == variants


@pytest.mark.parametrize("heading", ["Points", "Rank"])
@pytest.mark.parametrize("options", ["", "--as scores"])
def test_a_sheet_with_a_column_of_totals_is_not_taken_for_a_long_table(tmp_path, heading, options):
    text = f"wine,Ann,Bob,Cy,{heading}\nred,9,8,1,2\nwhite,8,7,9,1\nrose,2,3,0,3\n"
    message = refusal_of(tmp_path, text, *options.split())
    assert f"--ignore {heading}" in message and f"--target {heading}" in message
    found = median_of(tmp_path, text, "--as", "scores", "--by", "column")
    assert (order_in(found), found["inputs"]) == (["red", "white", "rose"], 3)


@pytest.mark.parametrize(
    "text, options, words",
    [
        ("x,y,z,all\n9,7,4,20\n8,9,2,19\n7,1,1,9\n", "--as scores", "--ignore all"),
        ("who,x,y\n1,9,7\n2,8,9\n3,7,1\n4,7,2\n", "--as scores", "--ignore who"),
        ("oak,elm,n\n1,2,3\n2,1,1\n", "--as ranks", "--count n"),
        ("x,y,z\n1,2,0\n0,1,2\n", "", "--missing 0"),
        ("x,y,z\n1,0,0\n2,1,3\n", "--as ranks", "--missing 0"),
        ("judge,item,rank\nA,x,1\nA,y,0\nA,z,0\nB,x,1\nB,y,2\n", "", "--missing 0"),
        ("x,y,z\ny,x,x\n", "--as orderings", "t.csv:2: this row has 'x' twice"),
    ],
)
def test_a_doubtful_reading_gets_a_warning(tmp_path, text, options, words):
    warnings = median_of(tmp_path, text, *options.split())["warnings"]
    assert any(words in each for each in warnings), warnings


def test_rows_of_which_only_some_have_a_0_are_refused(tmp_path):
    assert "--missing 0" in refusal_of(tmp_path, "1 2 3\n1 2 0\n")


def test_options_settle_those_doubts(tmp_path):
    text = "Total,Shell,Esso\n1,0,2\n0,1,2\n1,0,2\n"
    found = median_of(tmp_path, text, "--as", "ranks", "--base", 0, "--columns", "Total,Shell,Esso")
    assert (order_in(found), found["warnings"]) == (["Shell", "Total", "Esso"], [])


def test_a_heading_that_all_lists_share_gets_a_warning(tmp_path):
    for k, ballot in enumerate(BALLOTS):
        (tmp_path / f"{k}.csv").write_text("\n".join(["drinks", *ballot.split()]))
    (warning,) = summary("median", tmp_path, "--as", "orderings")["warnings"]
    assert "'drinks'" in warning and "--header" in warning
    found = summary("median", tmp_path, "--as", "orderings", "--header")
    assert (order_in(found), found["sod"], found["warnings"]) == (ORDER, SOD, [])
