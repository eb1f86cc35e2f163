"""Rankings in lists, sets, dicts and frames."""

import warnings

import epitome
import numpy as np
import pandas as pd
import pytest

BALLOTS = [["tea", "milk", "cola"], ["tea", "cola", "milk"], ["milk", "tea"], ["cola"]]
BALLOTS.append(BALLOTS[0])
RANKS = [{item: place for place, item in enumerate(ballot, 1)} for ballot in BALLOTS]
LONG = pd.DataFrame(
    [(k, item, rank) for k, ranks in enumerate(RANKS) for item, rank in ranks.items()],
    columns=["judge", "drink", "rank"],
)
WIDE = pd.DataFrame(RANKS)

FORMS = {
    "lists": (BALLOTS, {}),
    "named lists": (dict(zip("abcde", BALLOTS)), {}),
    "lists of sets": ([[{item} for item in ballot] for ballot in BALLOTS], {}),
    "arrays": ([np.array(ballot) for ballot in BALLOTS], {}),
    "series": ([pd.Series(ballot) for ballot in BALLOTS], {"kind": "orderings"}),
    "dicts of ranks": (RANKS, {"distance": "kendall"}),
    "dicts of scores": ([{i: -2.5 * r for i, r in d.items()} for d in RANKS], {"kind": "scores"}),
    "long ranks": (LONG, {"distance": "kendall"}),
    "long scores": (LONG.assign(score=10 - LONG["rank"]).drop(columns="rank"), {"kind": "scores"}),
    "a frame each": ([f[["drink", "rank"]] for _, f in LONG.groupby("judge")], {"kind": "ranks"}),
    "wide ranks": (WIDE, {"distance": "kendall"}),
    "wide scores": (-WIDE.T, {"kind": "scores", "by": "column"}),
    "wide orderings": (pd.DataFrame(BALLOTS, columns=["Rank1", "Rank2", "Rank3"]), {}),
    "orderings in columns": (pd.DataFrame(BALLOTS).T.to_numpy(), {"by": "column"}),
    "zero for unranked": (
        [dict.fromkeys(BALLOTS[0], 0) | ranks for ranks in RANKS],
        {"kind": "ranks", "missing": [0]},
    ),
    "a frame with IDs": (WIDE.assign(id=range(11, 16)), {"distance": "kendall"}),
    "bare orderings": (pd.DataFrame(BALLOTS), {"kind": "orderings", "by": "row"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_same_ballots_gives_the_same_ranking(form):
    inputs, options = FORMS[form]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = epitome.median(inputs, **options)
    assert found.ranking["item"].tolist() == ["tea", "milk", "cola"]
    assert found.ranking["position"].tolist() == [1, 2, 3]
    assert found.ranking["margin"].tolist()[:2] == [2, 1]
    assert (found.sod, found.optimal, found.distance) == (4, True, "kendall")
    assert found.inputs["distance"].tolist() == [0, 1, 1, 2, 0]
    assert found.to_dict() == {"tea": 1, "milk": 2, "cola": 3}


def test_sets_tie_and_items_keep_their_types():
    found = epitome.median([[30, {10, 20}], [{30}, {10, 20}], [30, {10}, 20]], ties=True)
    assert found.to_dict() == {30: 1, 10: 2, 20: 2}
    assert found.sod == 0.5


def test_numbers_name_items_on_request():
    found = epitome.median([[672, 324], [672, 5290, 324]], kind="orderings", unranked="ignore")
    assert found.ranking["item"].tolist() == [672, 5290, 324]
    with pytest.warns(UserWarning, match='kind="orderings"'):
        epitome.median([[672, 324], [324, 672]], distance="kendall")


def test_rows_of_ranks_may_tie_and_have_gaps():
    found = epitome.median([[2, 1, 2], [2, 1, -1], [1, 2, 3]], distance="kendall")
    assert found.images.tolist() == [2, 1, 3]
    assert found.sod == 1.5


def test_an_item_that_recurs_counts_at_its_best_rank():
    with pytest.warns(UserWarning, match="row 2 ranks 'x' more than once"):
        assert epitome.median([["x", "y"], ["x", "y", "x"]]).sod == 0


@pytest.mark.parametrize("options", [{}, {"distance": "kendall"}])
@pytest.mark.parametrize("nested", [False, True])
def test_scores_and_dicts_do_not_become_names(options, nested):
    runs = [{"p": 0.8, "q": 0.3}, {"p": 7.25, "q": 1.5}]
    with pytest.raises(ValueError, match='kind="scores"'):
        epitome.median([{"query": run} for run in runs] if nested else runs, **options)


def test_scores_may_be_costs_and_a_reference_gives_kendalls_tau():
    board = {"recall": {"a": 0.9, "b": 0.5, "c": 0.1}, "loss": {"a": 0.2, "b": 0.4, "c": 0.7}}
    with pytest.raises(ValueError, match="less_is_better"):
        epitome.median(board, kind="scores")
    truth = {"a": 2, "b": 2, "c": 1}
    found = epitome.median(board, kind="scores", less_is_better=["loss"], reference=truth)
    assert (found.ranking["item"].tolist(), found.sod) == (["a", "b", "c"], 0)
    assert found.kendall_tau == pytest.approx(2 / np.sqrt(3 * 2))


@pytest.mark.parametrize("frames", [WIDE.dropna(), LONG, [f for _, f in LONG.groupby("judge")]])
def test_frames_of_ranks_default_to_kendall(frames):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert epitome.median(frames).distance == "kendall"


def test_sod_judges_a_candidate_against_rankings_with_gaps():
    assert epitome.sod(BALLOTS, BALLOTS[0]) == 4
    assert epitome.sod(BALLOTS, BALLOTS[0][::-1]) == 10


@pytest.mark.parametrize("form", [np.array, list, pd.DataFrame])
def test_an_array_may_have_a_ranking_in_each_column(form):
    scores = form([[1, 2, 1, 1], [9, 8, 2, 9], [5, 5, 5, 5]])
    found = epitome.median(scores, kind="scores", by="column")
    assert (found.ranking["item"].tolist(), found.sod) == ([1, 2, 0], 1)


def test_a_numeric_index_names_the_items():
    scores = pd.DataFrame({"Ann": [1, 9, 5], "Bob": [2, 8, 5]}, index=[672, 324, 5290])
    for inputs, by in [(scores, "column"), ([scores[["Ann"]], scores[["Bob"]]], None)]:
        found = epitome.median(inputs, kind="scores", by=by)
        assert found.ranking["item"].tolist() == [324, 5290, 672]


def test_an_array_refuses_options_that_need_columns():
    with pytest.raises(ValueError, match="count"):
        epitome.median(np.array([[1, 2, 5], [2, 1, 7]]), kind="ranks", count="3")


def test_mallows_rankings_are_as_far_from_the_truth_as_the_model_says():
    n, dispersion = 6, 0.5
    inputs, truth = epitome.mallows_rankings(n, 4000, dispersion=dispersion)
    in_true_order = inputs[:, np.argsort(truth)]
    reversed_pairs = np.triu(in_true_order[:, :, None] > in_true_order[:, None]).sum(axis=(1, 2))
    expected = sum(
        np.average(range(k), weights=dispersion ** np.arange(k)) for k in range(1, n + 1)
    )
    assert reversed_pairs.mean() == pytest.approx(expected, rel=0.04)
    assert ((epitome.mallows_rankings(9, 5, top=3)[0] >= 0).sum(axis=1) == 3).all()


def test_numbers_from_1_to_n_are_not_taken_for_ranks_in_silence():
    wide = pd.DataFrame({"tea": [3, 3], "gin": [2, 2], "rum": [1, 1]}, index=["ann", "bob"])
    for inputs, options in ((wide, {}), ([wide.loc["ann"]], {"distance": "kendall"})):
        with pytest.warns(epitome.EpitomeWarning, match='1 is best. Give kind="scores"'):
            assert [*epitome.median(inputs, **options).ranking["item"]] == ["rum", "gin", "tea"]
    with pytest.warns(epitome.EpitomeWarning, match="read as scores"):
        found = epitome.median([wide.loc["ann"].rename("score")], distance="kendall")
    assert [*found.ranking["item"]] == ["tea", "gin", "rum"]
    with pytest.warns(epitome.EpitomeWarning, match="one ranking a column"):
        assert [*epitome.median(wide.T, distance="kendall").ranking["item"]][0] == "rum"
