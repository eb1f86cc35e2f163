"""Which trials a report counts, and that each instance counts once."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reports import MEDIAN_CONFIG, report, results_of, results_page, results_with
from scipy import stats

from epitome import load_results
from epitome._report.request import Request

NOISY = "workload: median\nrepeats: 4\ninstances: {generator: noisy, n: 9, m: [3, 5], noise: 0.8}\n"


def tables_of(*arguments):
    report(*arguments, "-o", "page.html", "--tables", "tables")
    return {path.stem: pd.read_csv(path) for path in Path("tables").glob("*.csv")}


def test_repeats_on_files_narrow_no_interval():
    ours, theirs = np.array([3, 5, 4, 9, 2]), np.array([4, 4, 6, 9, 3])
    values = {"ours": [[x] * 30 for x in ours], "theirs": [[x] * 30 for x in theirs]}
    page = results_page(results_with(values))
    excess = theirs - ours
    interval = stats.t.interval(0.95, 4, excess.mean(), stats.sem(excess))
    assert page.tables["paired"].rows[0][3:] == pytest.approx(
        [5, excess.mean(), *interval, 1, 1, 3]
    )
    first = page.tables["findings"].rows[0]
    assert first[:2] == ["ours", 5] and first[2].is_winner
    assert (first[2].mean, first[2].deviation) == pytest.approx((ours.mean(), ours.std(ddof=1)))
    assert "may be chance" in page.html()


def test_the_page_opens_with_the_best_method_and_its_lead():
    values = {"weak": [0.5, 0.6, 0.7, 0.6], "strong": [0.8, 0.9, 0.9, 1.0]}
    page = results_page(results_with(values, figure="agreement")).html()
    opening = page[: page.index("<table")]
    assert "By agreement with the truth, “strong” is best at 90%" in opening
    assert "The lead of 30 points is more than chance" in opening


def test_filters_choose_the_trials():
    results = results_of(MEDIAN_CONFIG)
    means = tables_of(results, "--where", "n=8,iterations=2", "--without", "m=2,4")["means"]
    trials = load_results(results).trials.query("n == 8 and m in (3, 6) and iterations != 1")
    expected = trials.groupby(["m", "method"], sort=False)["sod"].agg(["mean", "std"])
    assert means[["sod", "sod sd"]].to_numpy() == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize(
    "flags, cause",
    [
        (["--where", "size=3"], "no key 'size'"),
        (["--without", "method=c"], "the values are a; b"),
        (["--without", "method=a,b"], "leave no trial"),
        (["--where", "a"], "KEY=VALUE"),
        (["--x", "noise"], "no key 'noise'"),
    ],
)
def test_a_filter_or_an_axis_that_names_nothing_is_refused(flags, cause):
    assert cause in report(results_with({"a": [1, 2], "b": [2, 2]}), *flags, status=2).stderr


def test_the_user_chooses_the_axis_and_the_panels_share_a_scale():
    results = results_of(MEDIAN_CONFIG)
    panels = results_page(results, Request(axis="n")).figures["sod"].axes
    assert [axes.get_title() for axes in panels] == ["m = 2", "m = 3", "m = 4", "m = 6"]
    assert list(panels[0].lines[0].get_xdata()) == [5, 8]
    assert len({axes.get_ylim() for axes in panels}) == 1
    exact, search = results_page(results, Request(axis="iterations")).figures["sod"].axes[0].lines
    assert list(exact.get_xdata()) == list(search.get_xdata()) == [1, 2]


def test_joined_files_give_the_comparisons_of_one_run():
    whole = results_of(NOISY + "methods: [minimisation, set-median]", name="whole.h5")
    expected = tables_of(whole)["paired"].query("figure != 'seconds'")
    first = results_of(NOISY + "methods: [minimisation]", name="first.h5")
    second = results_of(NOISY + "distance: hamming\nmethods: [set-median]", name="second.h5")
    for files in ([first, second], [first, whole]):
        pd.testing.assert_frame_equal(
            tables_of(*files)["paired"].query("figure != 'seconds'"), expected
        )


def test_instances_of_another_seed_are_not_paired():
    first = results_of(NOISY + "methods: [minimisation]", name="first.h5")
    second = results_of(NOISY + "seed: 2\nmethods: [set-median]", name="second.h5")
    assert "paired" not in tables_of(first, second)


def test_a_method_whose_figures_differ_between_files_is_two_methods():
    Path(results_with({"mine": [3, 4, 5]})).rename("old.h5")
    Path(results_with({"mine": [2, 4, 4]})).rename("new.h5")
    assert list(tables_of("old.h5", "new.h5")["findings"]["method"]) == ["mine (new)", "mine"]


def test_another_tools_table_is_ranked_as_scipy_ranks_it():
    scores = np.random.default_rng(0).uniform(size=(9, 3, 2)) + np.arange(3)[:, None] / 4
    rows = [(f"m{m}", f"d{d}", seed, x) for (d, m, seed), x in np.ndenumerate(scores)]
    frame = pd.DataFrame(rows, columns=["Model", "data set", "seed", "score"])
    frame.to_csv("scores.csv", sep=";", decimal=",", index=False)
    tables = tables_of("scores.csv", "--rank", "score:max")
    expected = stats.friedmanchisquare(*scores.mean(axis=2).T)
    assert tuple(tables["friedman"].loc[0, ["chi-square", "p"]]) == pytest.approx(tuple(expected))
    assert tables["ranking_score"]["method"][0] == "m2"


def test_memory_is_drawn_only_where_it_differs():
    page = results_page(results_of(MEDIAN_CONFIG))
    assert "peak_mb" not in page.figures and "most memory" in page.html()
    assert list(page.figures).index("extra_seconds") == list(page.figures).index("seconds") + 1
