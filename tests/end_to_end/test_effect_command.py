"""From an allocation to its p-value and interval."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from harness import ROOT, epitome, refusal, summary

import epitome as package

ROWS = 48
FIGURES = ["estimate", "p_value", "low", "high"]
NAMED = ["--parts", "placebo=2,10mg=1,20mg=1", "--id", "id", "--stratify", "site", "--seed", 5]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def enrol(*design):
    """Allocate patients, many of them equal, and return their table with an outcome."""
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "id": [f"{row:03}" for row in range(ROWS)],
            "site": random.choice(["north", "south"], ROWS),
            "age": random.choice([30, 40, 50, 60, 70], ROWS),
        }
    )
    table.to_csv("before.csv", index=False)
    epitome("split", "before.csv", *design, "-o", "arms.csv", "--record", "design.json")
    arms = pd.read_csv("arms.csv", dtype=str).part
    shift = arms.map({"1": 4, "10mg": 4, "20mg": 8}).fillna(0)
    return table.assign(pain=(table.age / 2 + shift + random.normal(size=ROWS)).round(2)), arms


def analyse(table, *options, call=summary, labels="arms.csv", **settings):
    table.to_csv("after.csv", index=False)
    return call(
        "effect", "after.csv", labels, "--outcome", "pain", "--draws", 99, *options, **settings
    )


def figures_of(found):
    return [[each[name] for name in FIGURES] for each in found["contrasts"]]


def test_each_later_arm_is_compared_with_the_first_of_the_design():
    table, arms = enrol(*NAMED)
    found = analyse(table, *NAMED)
    means = table.pain.groupby(arms).mean()
    assert [each["part"] for each in found["contrasts"]] == ["10mg", "20mg"]
    assert [found[name] for name in FIGURES] == figures_of(found)[0]
    for each, truth in zip(found["contrasts"], [4, 8]):
        assert each["estimate"] == pytest.approx(means[each["part"]] - means["placebo"])
        assert 0 < each["low"] < truth < each["high"]
        assert each["p_value"] < 0.05


def test_a_record_stands_for_the_options_in_a_sorted_table_with_more_columns():
    table, _ = enrol(*NAMED)
    expected = figures_of(analyse(table, *NAMED))
    later = table.assign(visits=np.arange(ROWS) % 7).sort_values("pain")
    assert figures_of(analyse(later, "--record", "design.json")) == expected


def test_ranks_and_threads_give_one_result():
    table, _ = enrol(*NAMED)
    alone = figures_of(analyse(table, *NAMED, "--threads", 1))
    assert figures_of(analyse(table, *NAMED, "--threads", 3)) == alone
    assert figures_of(analyse(table, *NAMED, ranks=3)) == alone
    assert analyse(table, "--folds", 2, call=refusal, ranks=2).count("does not give") == 1


def test_python_gives_the_result_of_the_command():
    table, arms = enrol(*NAMED)
    expected = figures_of(analyse(table, *NAMED))
    design = {
        "parts": {"placebo": 2, "10mg": 1, "20mg": 1},
        "id": "id",
        "stratify": "site",
        "seed": 5,
    }
    split = package.split(table.drop(columns="pain"), **design, record="python.json")
    assert list(np.array(split.names)[split.labels]) == list(arms)
    for found in (
        package.effect(table, arms, outcome="pain", draws=99, **design),
        package.effect(table, arms, outcome="pain", draws=99, record="design.json"),
        package.effect(table.drop(columns="pain"), split, outcome=table.pain, draws=99),
        package.effect(
            table.assign(x=range(ROWS)).sort_values("pain"), split, outcome="pain", draws=99
        ),
    ):
        assert found.contrasts[FIGURES].to_numpy().tolist() == expected
        assert found.low == expected[0][2]
    assert figures_of(analyse(table, "--record", "python.json")) == expected


def test_the_p_value_of_a_random_design_is_near_that_of_all_allocations():
    pain = np.array([3, 9, 4, 7, 8, 1, 6, 12, 2, 5.5])
    table = pd.DataFrame({"x": range(10)})
    split = package.split(table, [1, 1], method="random", seed=2)
    gaps = [
        abs(2 * pain[list(rows)].sum() - pain.sum())
        for rows in itertools.combinations(range(10), 5)
    ]
    exact = np.mean(np.array(gaps) >= abs(2 * pain[split.rows_of(1)].sum() - pain.sum()))
    assert package.effect(table, split, outcome=pain, draws=9999).p_value == pytest.approx(
        exact, abs=0.02
    )


def test_words_are_counted_and_missing_outcomes_are_said():
    table, arms = enrol("--folds", 2, "--id", "id")
    hurts = table.pain > table.pain.median()
    hurts = hurts.mask(table.index < 3)
    design = ["--record", "design.json"]
    as_numbers = analyse(table.assign(pain=hurts.astype(float)), *design)
    means = hurts.astype(float).groupby(arms).mean()
    assert as_numbers["estimate"] == pytest.approx(means["1"] - means["0"])
    assert sum(arm["missing"] for arm in as_numbers["arms"]) == 3
    assert any("outcomes are missing" in warning for warning in as_numbers["warnings"])
    for words, event in ({True: "Yes", False: "no"}, []), (
        {True: "ill", False: "well"},
        ["--event", "ill"],
    ):
        assert figures_of(
            analyse(table.assign(pain=hurts.map(words)), *design, *event)
        ) == figures_of(as_numbers)
    message = analyse(
        table.assign(pain=hurts.map({True: "ill", False: "well"})), *design, call=refusal
    )
    assert "after.csv:" in message and "--event" in message


@pytest.mark.parametrize(
    "made_by, given, change, cause",
    [
        (["--seed", 1], [], None, "--seed"),
        (["--method", "random"], [], None, "made with --method random"),
        (["--method", "refined"], [], None, "default of release 1.0"),
        (["--method", "hmp"], ["--method", "hmp"], None, "same chance"),
        ([], [], lambda t: t.assign(later=np.arange(ROWS) % 5), "--ignore later"),
        ([], ["--stratify", "pain"], None, "cannot also be in --stratify"),
        ([], [], lambda t: t.iloc[1:], "no row with the ID '000'"),
        (
            [],
            ["--record", "design.json"],
            lambda t: t.assign(age=t.age + t.index),
            "a value was changed",
        ),
        ([], ["--record", "arms.csv"], None, "not a record"),
    ],
)
def test_labels_that_the_design_does_not_give_are_refused_with_the_cause(
    made_by, given, change, cause
):
    table, _ = enrol("--folds", 2, "--id", "id", *made_by)
    table = change(table) if change else table
    assert cause in analyse(table, "--folds", 2, "--id", "id", *given, call=refusal)


def test_a_record_of_another_release_is_named_only_if_its_labels_differ():
    table, _ = enrol("--folds", 2, "--id", "id")
    with open("design.json") as file:
        record = {**json.load(file), "version": "0.9.0"}
    for seed, call, expected in (0, summary, "p_value"), (1, refusal, "release 0.9.0"):
        with open("old.json", "w") as file:
            json.dump({**record, "seed": seed}, file)
        assert expected in analyse(table, "--record", "old.json", call=call)


def test_a_table_may_hold_its_own_labels():
    table, arms = enrol(*NAMED)
    expected = figures_of(analyse(table, *NAMED))
    assert figures_of(analyse(table.assign(part=arms), *NAMED, labels="after.csv")) == expected


def test_clusters_are_drawn_whole():
    random = np.random.default_rng(2)
    village = np.repeat(range(16), 10)
    table = pd.DataFrame({"village": village, "age": random.normal(size=160)})
    outcome = random.normal(size=16)[village]

    def width(**design):
        split = package.split(table, [1, 1], columns="age", **design)
        found = package.effect(table, split, outcome=outcome, draws=199)
        return found.high - found.low

    # Sixteen villages tell much less than 160 people.
    assert width(group="village") > 2 * width()


@pytest.mark.parametrize("ranks", [None, 3])
def test_draws_that_repeat_few_allocations_are_counted_in_a_warning(ranks):
    table = pd.DataFrame({"x": range(6), "pain": [1, 0, 0, 1, 1, 0]})
    design = ["--folds", 2, "--method", "random"]
    table[["x"]].to_csv("before.csv", index=False)
    epitome("split", "before.csv", *design, "-o", "arms.csv")
    table.to_csv("after.csv", index=False)
    found = summary("effect", "after.csv", "arms.csv", "--outcome", "pain", *design, ranks=ranks)
    # Three of six rows can be chosen in 20 ways.
    assert "999 draws gave only 20 different allocations" in found["warnings"][0]


def test_few_draws_of_a_rich_design_give_no_warning():
    table, _ = enrol(*NAMED)
    assert analyse(table, *NAMED)["warnings"] == []


def test_an_outcome_series_is_matched_to_the_rows_by_its_index_or_their_ids():
    table, _ = enrol(*NAMED)
    table.index = table.index[::-1] + 100
    before = table.drop(columns="pain")
    split = package.split(before, [1, 1], id="id")
    means = table.pain.groupby(split.labels).mean()

    def estimate(outcome):
        return package.effect(before, split, outcome=outcome, draws=19).estimate

    by_pain = table.sort_values("pain")
    for outcome in by_pain.pain, by_pain[["pain"]], by_pain.set_index("id").pain, list(table.pain):
        assert estimate(outcome) == pytest.approx(means[1] - means[0])
    with pytest.raises(ValueError, match="does not name each of the table's rows once"):
        estimate(by_pain.pain.reset_index(drop=True))


def test_a_shuffled_outcome_series_is_refused_for_a_table_without_an_index():
    points = np.random.default_rng(3).normal(size=(30, 2))
    split = package.split(points, [1, 1])
    outcome = pd.Series(points[:, 0])
    found = package.effect(points, split, outcome=outcome, draws=19)
    assert found.estimate == pytest.approx(outcome.groupby(split.labels).mean().diff()[1])
    with pytest.raises(ValueError, match="sort_index"):
        package.effect(points, split, outcome=outcome.sort_values(), draws=19)


@pytest.mark.parametrize(
    "given, change, cause",
    [
        (["--folds", 2], lambda t: t, "balanced 'pain' itself"),
        (["--folds", 2], lambda t: t.assign(later=np.arange(ROWS) % 5), "balanced 'pain' itself"),
        (["--record", "design.json"], lambda t: t, "balanced 'pain' itself"),
        (["--record", "design.json"], lambda t: t.assign(pain=t.age), "had 'pain' at the split"),
    ],
)
def test_an_outcome_that_the_split_balanced_is_named(given, change, cause):
    table, _ = enrol("--folds", 2)
    table.drop(columns="id").to_csv("before.csv", index=False)
    epitome("split", "before.csv", "--folds", 2, "-o", "arms.csv", "--record", "design.json")
    assert cause in analyse(change(table.drop(columns="id")), *given, call=refusal)


def test_a_stored_record_still_gives_its_labels():
    """If this fails, trials that were allocated with the sample's release cannot be analysed."""
    samples = ROOT / "tests" / "samples"
    table = pd.read_csv(samples / "design.csv")
    found = analyse(table, "--record", samples / "design.json", labels="after.csv")
    means = table.pain.groupby(table.part).mean()
    assert (found["method"], found["seed"]) == ("fair", 2024)
    assert {each["part"]: each["estimate"] for each in found["contrasts"]} == pytest.approx(
        dict(means[["low", "high"]] - means["placebo"])
    )
