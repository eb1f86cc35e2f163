"""Ballots, leaderboards and other files that are easily misread, under the default options."""

import h5py
import pytest
from correspondence_files import write
from harness import epitome, refusal, summary

PLACES = "rank1,rank2,rank3"


def order_in(figures):
    return " ".join(row["name"] for row in figures["ranking"])


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.soc", "3: 1,2,3,4\n2: 3,2,4,1\n2: 4,2,3,1\n"),
        ("a.soi", "3: 1,2,3,4\n2: 3,2,4,1\n2: 4,2,3,1\n"),
        ("a.csv", "tea,milk,gin\n2,1,3\n2,1,3\n1,2,3\n"),
        ("a.csv", "judge,wine,place\nA,x,2\nA,y,1\nB,x,1\nB,y,1\n"),
        ("a.csv", "item,rank,note\nx,2,hm\ny,1,so\n"),
        ("a.csv", "user,film,rating\nA,x,2\nA,y,5\nB,x,1\nB,y,4\n"),
    ],
)
def test_rankings_default_to_kendall_in_every_format(tmp_path, name, text):
    found = summary("median", write(tmp_path / name, text))
    assert found["distance"] == "kendall" and order_in(found).split()[0] in ("2", "milk", "y")


@pytest.mark.parametrize("header", [PLACES + ",wt", "a1,a2,a3,weight"])
@pytest.mark.parametrize("weights", [(9, 2, 3), (1.5, 0.5, 0.25)])
def test_a_column_of_weights_counts_whole_or_not(tmp_path, header, weights):
    rows = map(",".join, zip(["x,y,z", "y,x,z", "y,z,x"], map(str, weights)))
    path = write(tmp_path / "a.csv", "\n".join([header, *rows]))
    found = summary("median", path, "--distance", "kendall")
    assert (order_in(found), found["sod"]) == ("x y z", weights[1] + 2 * weights[2])


@pytest.mark.parametrize("header", [PLACES + ",mult\n", "a1,a2,a3,mult\n", ""])
def test_other_numbers_beside_ballots_are_no_items_and_are_named(tmp_path, header):
    path = write(tmp_path / "a.csv", header + "x,y,z,9\ny,x,z,2\ny,z,x,3\n")
    found = summary("median", path, "--distance", "kendall")
    assert order_in(found) == "y x z" and "--count" in " ".join(found["warnings"])
    assert "left out" in found["readings"][0]


def test_marks_and_repeats_on_ballots_are_no_votes(tmp_path):
    rows = "x,x,x\nx,y,undervote\nOvervote,y,x\nx,skipped,z\ny,x,y\n"
    found = summary("median", write(tmp_path / "a.csv", PLACES + "\n" + rows))
    assert (order_in(found), found["sod"]) == ("x y z", 3)
    said = " ".join(found["warnings"])
    assert "a.csv:2 ranks 'x' more than once" in said and "--missing x" not in said


@pytest.mark.parametrize("word", ["UnMatched", '"unmatched"', "NO_MATCH"])
def test_a_word_for_no_match_is_no_element(tmp_path, word):
    truth = write(tmp_path / "truth.csv", f"source,target\na,x\nb,{word}\nc,{word}\n")
    path = write(tmp_path / "a.csv", "source,target\na,x\n")
    assert summary("median", path, "--reference", truth)["recall"] == 1


def test_a_leaderboard_needs_the_columns_in_which_less_is_better(tmp_path):
    text = "model,f1,error,size\nx,0.9 ± 0.1,1,5\ny,**0.8** (0.2),2,7\nz,0.1 ± 0.3,3,9\n"
    command = ["median", write(tmp_path / "a.csv", text), "--as", "scores", "--by", "column"]
    assert "--less-is-better error,size" in refusal(*command)
    found = summary(*command, "--less-is-better", "error,size")
    assert (order_in(found), found["sod"]) == ("x y z", 0)
    assert order_in(summary(*command, "--less-is-better", "none")) == "z y x"
    assert "--less-is-better size" in summary(*command, "--ignore", "error")["warnings"][-1]
    assert "names no column" in refusal(*command, "--less-is-better", "eror")


def test_a_ranking_is_scored_by_kendalls_tau_on_the_items_that_it_shares(tmp_path):
    path = write(tmp_path / "a.txt", "b > c > d > a\n" * 2)
    truth = write(tmp_path / "truth.txt", "e > a > b > c > d\n")
    assert summary("median", path, "--as", "orderings", "--reference", truth)["kendall_tau"] == 0
    truth.write_text("b > c = d > a\n")
    found = summary("median", path, "--as", "orderings", "--reference", truth)
    assert found["kendall_tau"] == pytest.approx(5 / 30**0.5)


def test_what_is_not_done_is_named(tmp_path):
    run = "7 Q0 d1 1 9.5 s\n7 Q0 d2 2 8.5 s\n"
    advice = ["--as", "scores", "--source", "3", "--target", "5"]
    for options in ([], advice):
        path = write(tmp_path / "a.run", run + run.replace("7", "8"))
        assert " ".join(advice) in refusal("median", path, *options)
    assert order_in(summary("median", write(path, run), *advice)) == "d1 d2"
    path = write(tmp_path / "k.csv", "cell,type\na,T\nb,T\nc,B\nd,B\ne,NK\nf,NK\n")
    assert "clustering" in refusal("median", path)


def test_no_file_votes_twice(tmp_path):
    a, b = (write(tmp_path / name, "source,target\na,x\n") for name in ("a.csv", "b.csv"))
    assert summary("median", tmp_path, a)["inputs"] == 2
    assert f"--swap {a},{b}" in refusal("median", tmp_path, "--swap", a, b)


def test_a_written_preflib_file_has_its_own_name_and_the_strictest_type(tmp_path):
    epitome("median", write(tmp_path / "a.soc", "2: 1,2,3\n"), "-o", tmp_path / "best.toc")
    lines = (tmp_path / "best.toc").read_text().splitlines()
    assert {"# FILE NAME: best.toc", "# DATA TYPE: soc"} <= set(lines)


@pytest.mark.parametrize("ending", ["soc", "soi"])
@pytest.mark.parametrize("distance, sod", [("", 15), ("distance: hamming\n", 10)])
def test_a_run_on_rankings_defaults_to_kendall_and_has_its_tau(tmp_path, ending, distance, sod):
    write(tmp_path / f"a.{ending}", "3: 1,2,3,4\n2: 3,2,4,1\n2: 4,2,3,1\n")
    write(tmp_path / "truth.soc", "1: 2,3,1,4\n")
    config = f"workload: median\ninstances: {{files: a.{ending}, reference: truth.soc}}\n"
    config += "methods: [minimisation]\nmeasures: [kendall_tau]\n" + distance
    epitome("run", write(tmp_path / "c.yaml", config), "-o", tmp_path / "r.h5")
    with h5py.File(tmp_path / "r.h5") as file:
        (trial,) = file["trials"][:]
    assert trial["sod"] == sod and (distance or trial["kendall_tau"] == pytest.approx(4 / 6))


@pytest.mark.parametrize(
    "text",
    [
        "pupil,grade\nx,70\ny,95\nz,80\n",
        "x,70\ny,95\nz,80\n",
        "gene,change\nx,-1.5\ny,2\nz,1\n",
        "judge,film,liking\nA,x,1\nA,y,3\nA,z,2\nB,x,2\nB,y,3\nB,z,2\n",
    ],
)
def test_numbers_that_nothing_shows_to_be_ranks_need_their_kind(tmp_path, text):
    command = ["median", write(tmp_path / "a.csv", text), "--distance", "kendall"]
    assert "--as scores" in refusal(*command)
    assert order_in(summary(*command, "--as", "scores")) == "y z x"
    assert order_in(summary(*command, "--as", "ranks")) == "x z y"


@pytest.mark.parametrize(
    "options", [[], ["--as", "rows"], ["--as", "ranks"], ["--as", "orderings"]]
)
@pytest.mark.parametrize("text", ["0,1,2\n2,1,0\n1,2,0\n", "0,1,2,3\n1,0,2,3\n1,0,3,2\n"])
def test_a_first_row_that_may_be_the_header_of_pandas_needs_an_option(tmp_path, text, options):
    command = ["median", write(tmp_path / "a.csv", text), *options]
    command += ["--by", "row"] if options else []
    assert "--header or --no-header" in refusal(*command)
    assert summary(*command, "--header")["inputs"] == 2
    assert summary(*command, "--no-header")["inputs"] == 3


@pytest.mark.parametrize(
    "costs", ["rmse,mape", "test_mse,valLoss", "TER ↓,time (s)", "padj,p-value"]
)
def test_costs_are_refused_though_nothing_runs_against_them(tmp_path, costs):
    path = write(tmp_path / "a.csv", f"model,{costs}\nx,1,5\ny,2,7\nz,3,9\n")
    command = ["median", path, "--as", "scores", "--by", "column"]
    assert costs in refusal(*command)
    assert order_in(summary(*command, "--less-is-better", costs)) == "x y z"
    write(path, "model,terror,gloss\nx,1,5\ny,2,7\nz,3,9\n")
    assert order_in(summary(*command)) == "z y x"


def test_a_score_with_a_spread_is_spelt_as_any_number(tmp_path):
    path = write(tmp_path / "a.tsv", "model\tscore\nx\t1,200 ± 5\ny\t900 ± 5\n")
    assert "--decimal" in refusal("median", path, "--as", "scores")
    assert order_in(summary("median", path, "--as", "scores", "--decimal", "point")) == "x y"
    write(path, "model\tscore\nx\t$8.5 \\pm 0.5$\ny\t9.5†\nz\t7\n")
    assert order_in(summary("median", path, "--as", "scores")) == "y x z"


@pytest.mark.parametrize("heading", ["n_voters", "pweight", "mult"])
def test_a_column_of_counts_beside_ranks_is_no_candidate(tmp_path, heading):
    path = write(tmp_path / "a.csv", f'x,y,z,{heading}\n1,2,3,"1,000,300"\n2,1,3,2\n3,1,2,3\n')
    assert f"--count {heading}" in refusal("median", path, "--as", "ranks")
    assert order_in(summary("median", path, "--as", "ranks", "--count", heading)) == "x y z"


@pytest.mark.parametrize("options", [[], ["--as", "ranks"]])
def test_the_weights_of_a_long_table_are_named(tmp_path, options):
    rows = "A,x,1,9\nA,y,2,9\nB,y,1,1\nB,x,2,1\nC,y,1,1\nC,x,2,1\n"
    command = ["median", write(tmp_path / "a.csv", "judge,item,rank,weight\n" + rows), *options]
    assert "--count weight" in " ".join(summary(*command)["warnings"])
    assert order_in(summary(*command, "--count", "weight")) == "x y"


def test_marks_in_brackets_and_other_trec_runs_are_known(tmp_path):
    found = summary(
        "median", write(tmp_path / "a.csv", PLACES + "\nx,$UNDERVOTE,y\nx,(skipped),y\n")
    )
    assert order_in(found) == "x y"
    for word in ("q0", "0"):
        run = f"7 {word} d1 1 9.5 s\n8 {word} d2 1 8.5 s\n"
        assert "TREC" in refusal("median", write(tmp_path / "a.run", run))


@pytest.mark.parametrize(
    "text, flags, order, doubt",
    [
        ("item,quality\ntea,3\ngin,2\nrum,1\n", [], "rum gin tea", "no heading says rank"),
        ("item,right\ntea,3\ngin,2\nrum,1\n", [], "rum gin tea", "no heading says rank"),
        (
            "judge,item,q,n\nA,tea,2,5\nA,gin,1,5\n",
            ["--count", "n", "--target", "q"],
            "gin tea",
            "no heading says rank",
        ),
        ("tea,gin,rum\n3,2,1\n3,2,1\n", [], "rum gin tea", "Scores would give the reverse"),
        ("item,score_a,score_b\ntea,3,3\ngin,2,2\nrum,1,1\n", [], "tea gin rum", "as scores"),
        ("item,score 1,score 2\ntea,3,3\ngin,2,2\nrum,2,1\n", [], "tea gin rum", "as scores"),
        ("item,final_rank\ntea,3\ngin,2\nrum,1\n", [], "rum gin tea", None),
        ("source,target\ntea,3\ngin,2\nrum,1\n", [], "rum gin tea", None),
    ],
)
def test_numbers_from_1_to_n_are_not_taken_for_ranks_in_silence(
    tmp_path, text, flags, order, doubt
):
    found = summary("median", write(tmp_path / "a.csv", text), "--distance", "kendall", *flags)
    assert " ".join(row["item"] for row in found["ranking"]) == order
    doubts = [warning for warning in found["warnings"] if "--as scores" in warning]
    assert len(doubts) == (doubt is not None) and all(doubt in each for each in doubts)


def test_a_judge_is_one_in_both_forms_of_an_accent_and_two_cases_get_a_warning(tmp_path):
    judges = ["Zo\u00e9", "Zoe\u0301", "ann", "ann", "ANN", "ANN"]
    rows = [f"{judge},{'ab'[i % 2]},{1 + i % 2}\n" for i, judge in enumerate(judges)]
    (tmp_path / "long.csv").write_text("".join(["judge,item,rank\n", *rows]))
    done = epitome("median", tmp_path / "long.csv")
    assert "3 inputs" in done.stderr and "has both 'ann' and 'ANN'" in done.stderr
