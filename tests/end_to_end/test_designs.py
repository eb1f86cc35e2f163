"""Plates, clusters and rows that enrol one by one."""

import warnings

import numpy as np
import pandas as pd
import pytest
from harness import ROOT, summary
from table_files import labels_of, save

import epitome

SAMPLES = ROOT / "examples" / "samples.csv"
PLATES = ["--folds", 4, "--group", "pair", "--apart", "specimen", "--stratify", "kind"]


def villages(sizes):
    village = np.repeat(range(len(sizes)), sizes)
    age = np.random.default_rng(1).normal(size=len(village))
    return pd.DataFrame({"village": village, "age": age})


def shares_over_seeds(table, seeds, part, **design):
    """How often each row is in the part."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", epitome.EpitomeWarning)
        splits = [epitome.split(table, seed=seed, threads=1, **design) for seed in range(seeds)]
    return np.mean([split.labels == part for split in splits], axis=0)


@pytest.mark.parametrize("method", ["fair", "random"])
def test_plates_keep_pairs_together_and_replicates_apart(method):
    table = pd.read_csv(SAMPLES)
    table["plate"] = labels_of(SAMPLES, *PLATES, "--blank-groups", "free", "--method", method)
    assert table.plate.value_counts().tolist() == [95] * 4
    assert table.groupby("pair").plate.nunique().max() == 1
    assert not table.duplicated(["specimen", "plate"]).any()
    kinds = pd.crosstab(table.kind, table.plate)
    assert (kinds.max(axis=1) - kinds.min(axis=1)).max() <= 1


def test_replicates_that_are_kept_apart_are_not_warned_of_as_duplicates():
    found = summary("split", SAMPLES, *PLATES, "--blank-groups", "free")
    assert found["crossing_copies"] >= 2 * 24 + 16 and found["warnings"] == []


def test_replicates_that_a_group_binds_are_named_by_their_samples(tmp_path):
    table = pd.read_csv(SAMPLES)
    table.loc[1, "specimen"] = table.specimen[0]
    path = save(tmp_path / "t.csv", table)
    found = summary("split", path, *PLATES, "--blank-groups", "free", "--id", "sample")
    (warning,) = [each for each in found["warnings"] if "should be apart" in each]
    assert "for 1 value: 'B001' ('S001', 'S002', which their group binds)" in warning


def test_rows_kept_apart_leave_the_other_rows_equal_chances_of_a_small_part():
    points = np.random.default_rng(2).normal(size=(120, 4))
    design = {"parts": [9, 1], "apart": np.r_[0, 0, 1, 1, 2:118], "effort": 1}
    chance = 10 / 116  # Each of the two pairs takes one of the 12 places.

    def dispersion(method):
        shares = shares_over_seeds(points, 150, 1, method=method, **design)[4:]
        return np.mean((shares - chance) ** 2) / (chance * (1 - chance) / 150)

    assert dispersion("fair") < 1.5 and dispersion("refined") > 3


def test_shares_may_count_groups():
    table = villages(np.arange(20) ** 2 // 8 + 1)
    split = epitome.split(table, [2, 1, 1], group="village", count="groups")
    assert table.village.groupby(split.labels).nunique().tolist() == split.groups == [10, 5, 5]


@pytest.mark.parametrize(
    "sizes, options, warns",
    [
        (range(5, 13), [], True),
        (range(5, 13), ["--count", "groups"], False),
        (range(5, 13), ["--method", "refined"], False),
        ([10] * 8, [], False),
        (range(5, 25), [], False),
        ([10, 12], [], False),
    ],
)
def test_few_unequal_groups_get_the_advice_to_count_them(tmp_path, sizes, options, warns):
    path = save(tmp_path / "t.csv", villages(sizes))
    found = summary("split", path, "--folds", 2, "--group", "village", *options)
    assert any("give --count groups" in each for each in found["warnings"]) == warns


def test_random_gives_large_and_small_groups_the_same_chance():
    table = villages([24] * 2 + [12] * 4 + [2] * 24)
    shares = shares_over_seeds(table, 400, 1, parts=[3, 1], group="village", method="random")
    # The standard error is 0.022.
    assert shares == pytest.approx(0.25, abs=0.08)


def enrolled(points, seed, **options):
    """The parts of rows that come one at a time, after the first two."""
    labels = np.array([0, 1])
    for rows in range(3, len(points) + 1):
        labels = epitome.split(points[:rows], [1, 1], extend=labels, seed=seed, **options).labels
    return labels


@pytest.mark.parametrize("slack", [0, 1, 2])
def test_the_slack_bounds_the_gap_between_two_arms(slack):
    points = np.random.default_rng(3).normal(size=(200, 2))
    gaps = np.cumsum(2 * enrolled(points, 1, slack=slack, method="random") - 1)
    assert np.abs(gaps).max() == 1 + 2 * slack


@pytest.mark.parametrize("method, chance", [("fair", 0.8), ("random", 0.5)])
def test_a_coin_favours_the_arm_that_the_new_row_evens_out(method, chance):
    points = np.array([[0.0], [1], [8], [9], [10]])
    design = {"parts": [1, 1], "extend": [0, 0, 1, 1], "method": method}
    assert shares_over_seeds(points, 600, 0, **design)[-1] == pytest.approx(chance, abs=0.06)
