"""From an allocation to its p-value and interval."""

import itertools
import json
from pathlib import Path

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


def enrol(*design, command="allocate"):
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
    epitome(command, "before.csv", *design, "-o", "arms.csv", "--record", "design.json")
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
    plain = analyse(table, *NAMED, "--unadjusted")
    means = table.pain.groupby(arms).mean()
    assert plain["estimate"] == pytest.approx(means["10mg"] - means["placebo"])
    assert (found["adjusted_for"], plain["adjusted_for"]) == (["site", "age"], [])
    assert [each["part"] for each in found["contrasts"]] == ["10mg", "20mg"]
    assert [found[name] for name in FIGURES] == figures_of(found)[0]
    for each, truth in zip(found["contrasts"], [4, 8]):
        assert 0 < each["low"] < truth < each["high"]
        assert (each["p_value"], each["p_adjusted"]) == (0.01, 0.02)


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
    assert analyse(table, "--id", "id", ranks=2)["draws"] == 0
    assert analyse(table, "--stratify", "pain", call=refusal, ranks=2).count("cannot also") == 1


def test_python_gives_the_result_of_the_command():
    table, arms = enrol(*NAMED)
    expected = figures_of(analyse(table, *NAMED))
    design = {
        "parts": {"placebo": 2, "10mg": 1, "20mg": 1},
        "id": "id",
        "stratify": "site",
        "seed": 5,
    }
    split = package.allocate(table.drop(columns="pain"), **design, record="python.json")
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
    foreign = np.arange(10) % 2
    with pytest.warns(package.EpitomeWarning, match="taken to be a shuffle"):
        design = {"parts": [1, 1], "method": "random", "unadjusted": True, "draws": 9999}
        found = package.effect(table, foreign, outcome=pain + 20 * foreign, **design)
    assert found.p_value == pytest.approx(2 / 252, abs=0.003)
    exact = np.mean(np.array(gaps) >= abs(2 * pain[split.rows_of(1)].sum() - pain.sum()))
    assert package.effect(
        table, split, outcome=pain, draws=9999, unadjusted=True
    ).p_value == pytest.approx(exact, abs=0.02)


def test_words_are_counted_and_missing_outcomes_are_said():
    table, arms = enrol("--folds", 2, "--id", "id")
    hurts = table.pain > table.pain.median()
    hurts = hurts.mask(table.index < 3)
    design = ["--record", "design.json", "--unadjusted"]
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
    message = analyse(table.assign(pain=hurts.astype(float).fillna("UNK")), *design, call=refusal)
    assert "--missing UNK" in message and "--event" not in message


@pytest.mark.parametrize(
    "command, made_by, change, method",
    [
        ("split", [], lambda t: t, "holdout"),
        ("split", ["--method", "fair"], lambda t: t, "fair"),
        ("split", ["--method", "random"], lambda t: t, "random"),
        ("allocate", [], lambda t: t.assign(later=np.arange(ROWS) % 5), "nearly-random"),
    ],
)
def test_without_a_record_the_method_and_later_columns_are_found(command, made_by, change, method):
    design = ["--folds", 2, "--id", "id", "--seed", 3]
    table, _ = enrol(*design, *made_by, command=command)
    found = analyse(change(table), *design)
    shows_columns = method in ("fair", "nearly-random")
    assert (found["method"], found["adjusted_for"]) == (method, ["site", "age"] * shows_columns)
    assert ("which columns are the baseline" in str(found["warnings"])) != shows_columns


@pytest.mark.parametrize(
    "made_by, given, adjusted_for",
    [
        (["--method", "random"], ["--folds", 2, "--method", "random"], []),
        ([], ["--folds", 2], []),
        ([], [], []),
        ([], ["--stratify", "site"], ["site"]),
        ([], ["--columns", "age"], ["age"]),
    ],
)
def test_without_a_record_a_column_from_after_the_allocation_takes_no_effect_away(
    made_by, given, adjusted_for
):
    table, _ = enrol("--folds", 2, "--id", "id", *made_by, command="split")
    table = table.assign(sleep=table.pain + np.arange(ROWS) % 3 / 100)
    found = analyse(table, "--id", "id", *given)
    assert found["adjusted_for"] == adjusted_for
    # The effect is 4, and adjusting for sleep would leave none of it.
    assert found["estimate"] > 2


def test_labels_that_cannot_be_drawn_again_get_the_robust_interval_of_a_regression():
    table, _ = enrol("--folds", 2, "--id", "id", "--seed", 1)
    treated = np.arange(ROWS) % 3 == 0
    table = table.assign(arm=np.where(treated, "new", "usual"))
    design = np.column_stack([treated, np.ones(ROWS), table.age, table.site == "north"])
    solved = np.linalg.pinv(design.astype(float))
    residuals = table.pain - design @ solved @ table.pain
    error = np.sqrt(solved[0] ** 2 @ (residuals**2 / (1 - (design * solved.T).sum(axis=1))))
    for given in [], ["--parts", "usual=1,new=1"]:
        given += ["--columns", "site,age"]
        found = analyse(table, "--id", "id", "--label-column", "arm", *given, labels="after.csv")
        assert found["estimate"] == pytest.approx(solved[0] @ table.pain, rel=1e-5)
        assert 2 < (found["high"] - found["estimate"]) / error < 2.1
        assert found["draws"] == 0 and "robust errors" in found["warnings"][-1]


@pytest.mark.parametrize(
    "given, change, cause",
    [
        (["--stratify", "pain"], lambda t: t, "cannot also be in --stratify"),
        ([], lambda t: t.iloc[1:], "no row with the ID '000'"),
        ([], lambda t: t.assign(age=t.age + (t.index == 3)), "baseline in 'age' is not as it was"),
        ([], lambda t: t.assign(age=t.age[::-1].values), "a value was changed"),
    ],
)
def test_a_table_that_does_not_fit_the_record_is_refused_with_the_cause(given, change, cause):
    table, _ = enrol("--folds", 2, "--id", "id")
    assert cause in analyse(change(table), "--record", "design.json", *given, call=refusal)


def test_a_corrected_baseline_is_taken_once_its_columns_are_listed():
    table, _ = enrol(*NAMED)
    corrected = table.assign(age=table.age + table.index % 2)
    assert analyse(corrected, "--record", "design.json", "--columns", "age")["draws"] == 0


def test_the_results_may_have_another_layout_and_fill_columns_that_were_blank():
    table, _ = enrol(*NAMED)
    before = table.assign(pain=None, sleep=None, room=np.arange(ROWS) % 7)
    Path("export.csv").write_text("Export\ntoday\n" + before.to_csv(sep=";", index=False))
    layout = ["--skip", 2, "--separator", ";", "--ignore", 6, "--stratify", 2]
    epitome("allocate", "export.csv", *NAMED[:4], *layout, "-o", "a.csv")
    found = analyse(table.assign(sleep=table.pain % 3).iloc[:, ::-1], labels="a.csv")
    assert (found["draws"], found["adjusted_for"]) == (99, ["age", "site"])


def test_a_number_that_marked_a_missing_baseline_blanks_only_outlying_outcomes():
    table, _ = enrol(*NAMED, "--missing", "0,30,-99,none")
    counts = pd.Series(np.arange(ROWS) % 4, dtype=object)
    counts[[5, 6]] = -99, "none"
    found = analyse(table.assign(pain=counts), "--record", "design.json")
    assert sum(arm["missing"] for arm in found["arms"]) == 2
    found = analyse(table.assign(pain=counts), "--record", "design.json", "--missing", 3)
    assert (sum(arm["missing"] for arm in found["arms"]), found["draws"]) == (2 + ROWS // 4, 99)
    arms = package.allocate(table.drop(columns="pain"), [1, 1], id="id", missing=[0, 30])
    with pytest.warns(package.EpitomeWarning, match="counts as an outcome"):
        found = package.effect(table.assign(pain=np.arange(ROWS) % 4), arms, outcome="pain")
    assert found.arms.missing.sum() == 0


def test_censored_times_give_the_difference_in_restricted_means():
    """The means are those of R's survival, as in the unit test."""
    table = pd.DataFrame(
        {
            "pain": [3, 5, 5, 8, 10, 12, 12, 15, 20, 22, 2, 6, 9, 9, 13, 16, 18, 18, 25, 30],
            "lost": [0, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 0, 1, 0],
            "part": [0] * 10 + [1] * 10,
        }
    )
    expected = pytest.approx(15.3875 - 13.2342857143)
    words = table.assign(lost=table.lost.map({0: "dead", 1: "alive"}))
    for each, event in (table, []), (words, ["--event", "dead"]):
        found = analyse(each, "--censored", "lost", "--horizon", 20, *event, labels="after.csv")
        assert found["estimate"] == expected
    assert analyse(table, "--censored", "lost", labels="after.csv")["horizon"] == 22
    with pytest.warns(package.EpitomeWarning, match="robust"):
        found = package.effect(
            table[["pain"]], table.part, outcome="pain", censored=table.lost == 1, horizon=20
        )
    assert found.estimate == expected


@pytest.mark.parametrize("heading", ["status", "Died", "os_event"])
def test_a_column_that_is_named_for_events_is_not_taken_for_censoring(heading):
    table, _ = enrol(*NAMED)
    had_event = table.index % 4 > 0
    design = ["--record", "design.json", "--horizon", 25]
    expected = figures_of(analyse(table.assign(lost=~had_event), *design, "--censored", "lost"))
    design += ["--censored", heading]
    coded = table.assign(**{heading: had_event * 1})
    assert "--event 1" in analyse(coded, *design, call=refusal)
    assert figures_of(analyse(coded, *design, "--event", 1)) == expected
    words = table.assign(**{heading: np.where(had_event, "dead", ["alive", "lost", "left"] * 16)})
    found = analyse(words, *design, "--event", "dead")
    assert figures_of(found) == expected and "count as censored" in found["warnings"][0]
    message = analyse(words, *design, "--event", "death", call=refusal)
    assert "did you mean 'dead'" in message and "--missing" not in message


@pytest.mark.parametrize("values, code", [(np.arange(ROWS) / 7, -999), (np.arange(ROWS) % 2, 9)])
def test_an_outcome_that_looks_like_a_code_for_unknown_is_named(values, code):
    table, _ = enrol(*NAMED)
    table = table.assign(pain=values)
    assert not any("lies far" in each for each in analyse(table, *NAMED)["warnings"])
    table.loc[[3, 8], "pain"] = code
    assert f"--missing {code}" in analyse(table, *NAMED)["warnings"][0]


@pytest.mark.parametrize("first", [ROWS, 10])
def test_labels_by_position_refuse_a_table_that_was_sorted_or_shortened(first):
    table, _ = enrol(*NAMED)
    for rows, options in (first, ["--parts", "new=1,control=1"]), (ROWS, ["--extend", "a.csv"]):
        table[:rows].drop(columns="pain").to_csv("t.csv", index=False)
        epitome("allocate", "t.csv", *options, "-o", "a.csv")
    assert analyse(table, labels="a.csv")["draws"] == 99
    for given in [], ["--columns", "age"]:
        assert "sorted" in analyse(table.sort_values("pain"), *given, labels="a.csv", call=refusal)
    for lost in 1, 3:
        assert "put them back" in analyse(table[lost:], labels="a.csv", call=refusal)


@pytest.mark.filterwarnings("ignore::epitome.EpitomeWarning")
def test_python_never_pairs_labels_with_other_rows():
    table, arms = enrol(*NAMED)
    by_pain = table.sort_values("pain")
    for columns in ["id"], ["site", "age"]:
        split = package.allocate(table[columns], [1, 1], seed=1)
        with pytest.raises(ValueError, match="sorted"):
            package.effect(by_pain, split, outcome="pain")
    known = {"outcome": "pain", "columns": ["site", "age"]}
    expected = package.effect(table, arms, **known)
    with pytest.raises(ValueError, match="another order"):
        package.effect(by_pain, arms, outcome="pain")
    for found in (
        package.effect(table, arms[::-1], **known),
        package.effect(table.assign(part=arms), arms, **known),
    ):
        assert (found.estimate, found.adjusted_for) == (expected.estimate, ["site", "age"])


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
        split = package.allocate(table, [1, 1], columns="age", seed=1, **design)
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
        return package.effect(before, split, outcome=outcome, draws=19, unadjusted=True).estimate

    by_pain = table.sort_values("pain")
    for outcome in by_pain.pain, by_pain[["pain"]], by_pain.set_index("id").pain, list(table.pain):
        assert estimate(outcome) == pytest.approx(means[1] - means[0])
    with pytest.raises(ValueError, match="does not name each of the table's rows once"):
        estimate(by_pain.pain.reset_index(drop=True))


def test_a_shuffled_outcome_series_is_refused_for_a_table_without_an_index():
    points = np.random.default_rng(3).normal(size=(30, 2))
    split = package.split(points, [1, 1])
    outcome = pd.Series(points[:, 0])
    found = package.effect(points, split, outcome=outcome, draws=19, unadjusted=True)
    assert found.estimate == pytest.approx(outcome.groupby(split.labels).mean().diff()[1])
    with pytest.raises(ValueError, match="sort_index"):
        package.effect(points, split, outcome=outcome.sort_values(), draws=19)


@pytest.mark.parametrize(
    "given, change",
    [
        (["--folds", 2], lambda t: t),
        (["--folds", 2], lambda t: t.assign(later=np.arange(ROWS) % 5)),
        (["--record", "own.json"], lambda t: t.assign(pain=t.age)),
    ],
)
def test_an_outcome_that_the_design_balanced_is_named(given, change):
    table = enrol("--folds", 2)[0].drop(columns="id")
    table.to_csv("before.csv", index=False)
    own = ["-o", "own.csv", "--record", "own.json"]
    epitome("allocate", "before.csv", "--folds", 2, "--seed", 0, *own)
    assert "balanced 'pain' itself" in analyse(
        change(table), *given, labels="own.csv", call=refusal
    )


def test_a_record_of_release_1_1_is_analysed_and_still_guards_its_baseline():
    samples = ROOT / "tests" / "samples"
    table = pd.read_csv(samples / "design.csv")
    given = ["--record", samples / "design.json", "--unadjusted"]
    means = table.pain.groupby(table.part).mean()
    record = json.loads(given[1].read_text())
    Path("other.json").write_text(json.dumps({**record, "seed": 1}))
    for path in given[1], "other.json":
        found = analyse(table, "--record", path, "--unadjusted", labels="after.csv")
        assert {each["part"]: each["estimate"] for each in found["contrasts"]} == pytest.approx(
            dict(means[["low", "high"]] - means["placebo"])
        )
    assert "release 1.1.0" in found["warnings"][0]
    changed = table.assign(age=table.age + (table.index == 0))
    assert "a value was changed" in analyse(changed, *given, labels="after.csv", call=refusal)
