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


def test_an_item_that_recurs_is_named():
    with pytest.raises(ValueError, match="row 2: 'x' is ranked twice"):
        epitome.median([["x", "y"], ["x", {"x", "y"}]])
