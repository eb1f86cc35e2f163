"""The ranking of the methods over many data sets, on results whose values the tests choose."""

import itertools
import re
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from reports import FAILED, NOT_RUN, SKIPPED, report, results_of, results_page, results_with
from scipy import stats

from epitome import load_results
from epitome._report.request import Names, Request


def page_of(values, request=None, **contents):
    return results_page(Path(results_with(values, **contents)), request)


def table(page, name):
    found = page.tables[name]
    return pd.DataFrame(found.rows, columns=found.header).set_index(found.header[0])


def curves(page, name):
    """Each line of a chart by its entry in the legend."""
    figure = page.figures[name]
    names = [" ".join(text.get_text().split()) for text in figure.legends[0].get_texts()]
    return dict(zip(names, (line.get_xydata().tolist() for line in figure.axes[0].lines)))


def test_a_real_run_is_ranked_as_pandas_and_scipy_rank_it():
    random = np.random.default_rng(0)
    for number in range(12):
        rows = random.permuted(np.tile(np.arange(15 + number), (9, 1)), axis=1)
        np.savetxt(f"set{number}.txt", rows, fmt="%d")
    config = f"""
        workload: median
        repeats: 3
        instances: {{files: {[f"set{number}.txt" for number in range(12)]}}}
        methods: [set-median, {{name: evolutionary, variant: paper, iterations: 1}}, minimisation]
    """
    report(results_of(config), "-o", "page.html", "--tables", "tables", "--rank", "gap")
    gaps = load_results("results.h5").trials.pivot_table("gap", "files", "method")

    ranking = pd.read_csv("tables/ranking_gap.csv")
    ranking.index = ranking.pop("method").str.split(",").str[0]
    assert list(ranking.index) == ["minimisation", "evolutionary", "set-median"]
    assert ranking["mean rank"].to_dict() == pytest.approx(gaps.rank(axis=1).mean().to_dict())
    assert ranking["mean"].to_dict() == pytest.approx(gaps.mean().to_dict())
    friedman = pd.read_csv("tables/friedman.csv").iloc[0]
    expected = stats.friedmanchisquare(*gaps.to_numpy().T)
    assert (friedman["chi-square"], friedman["p"]) == pytest.approx(tuple(expected))
    pairs = pd.read_csv("tables/pairs_gap.csv")
    differences = [gaps[a] - gaps[b] for a, b in itertools.combinations(ranking.index, 2)]
    p_values = [stats.wilcoxon(each[each != 0], method="exact").pvalue for each in differences]
    assert list(pairs["p"]) == pytest.approx(p_values)
    assert pairs["Holm's p"].min() == pytest.approx(3 * min(p_values))
    assert list(pairs["winner"]) == ["A" if p < 0.05 else "neither" for p in pairs["Holm's p"]]


def test_many_files_get_no_panel_each():
    page = page_of({"a": [1.0] * 30, "b": [2.0] * 30})
    assert all(len(figure.axes) <= 2 for figure in page.figures.values())
    assert list(table(page, "data_sets_sod").index) == [f"set{number}" for number in range(30)]
    assert set(table(page, "data_sets_sod")["sources"]) == {7}


UNSOLVED = {
    "exact": [1, 1, SKIPPED, [1, FAILED], 1, FAILED, 1],
    "quick": [2, 2, 9, 9, 1, SKIPPED, 2],
    "broken": [3, 3, FAILED, 10, 1, FAILED, np.nan],
}


def test_a_method_ranks_last_where_it_has_no_answer_and_means_are_of_common_data_sets():
    page = page_of(UNSOLVED)
    ranks = [[1, 2, 3], [1, 2, 3], [2.5, 1, 2.5], [3, 1, 2], [2, 2, 2], [1, 2, 3]]
    found = table(page, "ranking_sod").loc[list(UNSOLVED)]
    assert list(found["mean rank"]) == pytest.approx(np.mean(ranks, axis=0))
    assert list(found["mean"]) == pytest.approx([1, 5 / 3, 7 / 3])
    assert list(found["best on"]) == [4, 3, 1] and list(found["no value on"]) == [2, 0, 2]
    assert list(found["common rank"]) == pytest.approx([4 / 3, 2, 8 / 3])
    overview = table(page, "ranking").loc[list(UNSOLVED)]
    assert list(overview["failed"]) == [2, 0, 2] and list(overview["skipped"]) == [1, 1, 0]
    cells = table(page, "data_sets_sod")
    assert list(cells["exact"][2:4]) == ["skipped", "failed"]
    assert cells["broken"].iloc[6] == "undefined"
    assert "no method has a value: 1." in page.html() and "too large" in page.html()


def test_unsolved_data_sets_can_be_dropped_instead():
    page = page_of(UNSOLVED, Request(drops_unsolved=True))
    assert list(table(page, "ranking_sod")["mean rank"]) == pytest.approx([4 / 3, 2, 8 / 3])
    assert "favours that method" in page.html()


def test_a_method_that_never_answers_is_still_ranked():
    page = page_of({"broken": [FAILED] * 7, "unfit": [SKIPPED] * 7, "sound": [5] * 7})
    found = table(page, "ranking_sod")["mean rank"]
    assert found.to_dict() == {"sound": 1, "broken": 2.5, "unfit": 2.5}


def test_a_data_set_that_every_method_skipped_is_counted_as_left_out():
    page = page_of({"a": [1] * 7 + [SKIPPED], "b": [2] * 7 + [SKIPPED]})
    assert table(page, "friedman")["data sets"]["sod"] == 7
    assert "every method skipped them: 1." in page.html()


def test_the_settings_of_one_file_are_one_data_set():
    for name in "tu":
        Path(f"{name}.csv").write_text("x\n" + "\n".join(map(str, range(40))))
    config = """
        workload: split
        instances: {files: [t.csv, u.csv], n: [20, 30]}
        folds: 2
        methods: [hmp, random]
        measures: [mean_gap]
    """
    page = results_page(Path(results_of(config)), Request(rank_by=["mean_gap"]))
    expected = load_results("results.h5").trials.pivot_table("mean_gap", "files", "method")
    found = table(page, "data_sets_mean_gap")[["hmp", "random"]]
    assert list(found.index) == ["t.csv", "u.csv"]
    assert found.to_numpy() == pytest.approx(expected.to_numpy())


def test_tasks_that_have_yet_to_run_count_against_nobody():
    page = page_of({"a": [1, 1, 1, 1, 1, 1, [1, NOT_RUN], NOT_RUN], "b": [2] * 6 + [[2, 0], 0]})
    assert table(page, "ranking_sod")["mean rank"].to_dict() == {"a": 1, "b": 2}
    assert "has tried them: 1." in page.html()


def test_repeats_on_a_file_are_averaged_and_add_no_evidence():
    page = page_of({"a": [[1, 2, 9]] * 3, "b": [[3, 3, 3]] * 3})
    pair = table(page, "pairs_sod").iloc[0]
    assert (pair.name, pair["A better"], pair["p"], pair["winner"]) == ("b", 3, 0.25, "neither")


def test_each_repeat_of_a_lone_generator_is_a_data_set():
    config = """
        workload: median
        repeats: 9
        instances: {generator: uniform, n: 8, m: 5}
        methods: [minimisation, set-median]
    """
    assert table(results_page(Path(results_of(config))), "friedman")["data sets"]["sod"] == 9


def test_options_make_methods_and_a_distance_makes_a_ranking_of_its_own():
    settings = itertools.product(["mine", "peer"], ["hamming", "kendall"], [1, 2])
    values = {setting: [place] * 7 for place, setting in enumerate(settings)}
    page = page_of(values, Request(rank_by=["sod"]), options=["distance", "passes"])
    for distance in ("hamming", "kendall"):
        assert table(page, f"ranking_sod_distance_{distance}")["mean rank"].to_dict() == {
            "mine, passes = 1": 1,
            "mine, passes = 2": 2,
            "peer, passes = 1": 3,
            "peer, passes = 2": 4,
        }
        assert table(page, f"friedman_distance_{distance}")["data sets"]["sod"] == 7


@pytest.mark.parametrize(
    "figure, asked, best",
    [
        ("f1", [], "high"),
        ("gap", [], "low"),
        ("knn_error_gap", [], "middle"),
        ("mine", ["mine:max"], "high"),
        ("f1", ["f1:min"], "low"),
    ],
)
def test_the_best_value_of_a_figure_ranks_first(figure, asked, best):
    values = {"low": [-0.5] * 7, "middle": [0.1] * 7, "high": [0.9] * 7}
    page = page_of(values, Request(rank_by=asked), figure=figure)
    assert table(page, f"ranking_{figure}").index[0] == best


def test_a_figure_of_unknown_direction_is_not_ranked_by_a_guess():
    values = {"a": [1] * 7, "b": [2] * 7}
    assert "ranking_mine" not in page_of(values, figure="mine").tables
    with pytest.raises(ValueError, match="mine:min, mine:max"):
        page_of(values, Request(rank_by=["mine"]), figure="mine")


def test_gaps_against_unlike_bounds_are_not_ranked():
    config = """
        workload: median
        instances: {generator: uniform, n: [6, 7, 8], m: 5}
        methods: [minimisation, set-median]
    """
    with h5py.File(results_of(config), "r+") as file:
        trials = file["trials"][:]
        trials["gap"][trials["method"] == b"minimisation"] = 0.9
        file["trials"][:] = trials
    page = results_page(Path("results.h5"))
    assert "ranking_sod" in page.tables and "ranking_gap" not in page.tables
    assert "own lower bound" in page.html()


def test_the_diagram_hangs_each_method_at_its_mean_rank_and_bars_those_alike():
    values = {"a": [1] * 12, "b": [2, 3] * 6, "c": [3, 2] * 5 + [3, 3], "d": [4] * 12}
    page = page_of(values)
    axis, *lines = page.figures["critical_difference_sod"].axes[0].lines

    def as_ranks(x):
        return list(np.interp(x, axis.get_xdata(), [1, 4]))

    hung = [as_ranks(line.get_xdata()[:1])[0] for line in lines if len(line.get_xdata()) == 3]
    expected = pd.DataFrame(values).rank(axis=1).mean()
    assert sorted(hung) == pytest.approx(list(expected))
    (bar,) = [as_ranks(line.get_xdata()) for line in lines if line.get_linewidth() > 2]
    assert 1 < bar[0] < expected["b"] < expected["c"] < bar[1] < 4


def test_a_profile_counts_the_data_sets_within_each_factor_of_the_best():
    page = page_of({"a": [10, 20, 30, 0], "b": [20, 10, FAILED, 0]})
    found = curves(page, "profile_sod")
    assert found["a"][1:3] == [[1, 0.75], [2, 1]] and found["b"][1:3] == [[1, 0.5], [2, 0.75]]
    assert found["b"][-1][1] == 0.75


def test_a_profile_takes_differences_where_there_is_no_ratio():
    page = page_of({"a": [1, 0.5], "b": [0.75, 0.5]}, figure="f1")
    assert curves(page, "profile_f1")["b"][1:3] == [[0, 0.5], [0.25, 1]]
    assert curves(page_of({"a": [0, 4], "b": [3, 4]}), "profile_sod")["b"][2] == [3, 1]


def test_convergence_carries_stopped_searches_on_and_weighs_data_sets_alike():
    values = {"exact": [100, [10, 10], 50], "search": [100, [11, 12], FAILED]}
    records = {1: [150, 120, 100], 3: [14, 11], 5: [12]}
    steps = [(task, *step) for task, sods in records.items() for step in enumerate(sods)]
    found = curves(page_of(values, iterations=steps), "convergence")
    expected = [(0.5 + 0.3) / 2, (0.2 + 0.15) / 2, (0 + 0.15) / 2]
    assert list(found) == ["search"] and [y for _, y in found["search"]] == pytest.approx(expected)


def test_the_user_names_methods_data_sets_columns_and_axes():
    names = {
        "mine, passes = 2": "_Ours",
        "peer": "Theirs",
        "passes": "k",
        "set0": "First",
        "sod": "Cost",
        "mean rank": "Rang",
        "ratio to the best Cost": "Faktor",
    }
    values = {("mine", 2): [1] * 7, ("peer", 1): [2] * 7, ("peer", 2): [3] * 7}
    request = Request(Names(names.items()))
    page = page_of(values, request, options=["passes"])
    methods = ["_Ours", "Theirs, k = 1", "Theirs, k = 2"]
    assert list(table(page, "ranking_sod")["Rang"].index) == methods
    assert list(curves(page, "profile_sod")) == methods
    assert table(page, "data_sets_sod").index[0] == "First" and "Cost" in table(page, "ranking")
    assert page.figures["profile_sod"].axes[0].get_xlabel() == "Faktor"
    request.names.check_all_used()


@pytest.mark.parametrize("flags, points", [([], 85 / 25.4 * 72), (["--width", "2.5in"], 180)])
def test_figures_are_written_at_the_width_of_a_column(flags, points):
    report(results_with({"a": [1] * 7, "b": [2] * 7}), "--figures", "out", "--rank", "sod", *flags)
    for name in ("critical_difference_sod", "profile_sod", "sod", *["load"] * len(flags[:1])):
        box = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", Path(f"out/{name}.pdf").read_bytes())
        assert float(box[1]) == pytest.approx(points)


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--rank", "f1"], "the file has sod, seconds"),
        (["--width", "85"], "with its unit"),
        (["--rename", "Greedy", "G"], "the nearest names are 'greedy'"),
        (["--rename", "greedy", "exact"], "would both be 'exact'"),
        (["--tables", "results.h5"], "takes a folder"),
    ],
)
def test_a_wrong_flag_is_refused_and_nothing_is_written(flags, cause):
    results = results_with({"greedy": [2] * 7, "exact": [1] * 7})
    assert cause in report(results, "-o", "out.html", *flags, status=2).stderr
    assert not Path("out.html").exists()
