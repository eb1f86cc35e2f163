"""A trial's allocation is secret, is recorded, grows by enrolment, and is never lost."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from harness import epitome, refusal, summary

import epitome as package

ARMS = ["--parts", "usual=2,drug=1", "--id", "id"]
IN_PLACE = ["--extend", "arms.csv", "-o", "arms.csv"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def patients(rows):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "id": [f"P{row}" for row in range(200)],
            "site": random.choice(["north", "south"], 200),
            "age": random.normal(50, 10, 200).round(1),
        }
    )
    return table[:rows]


def allocate(table, *options, call=summary, name="t.csv", **settings):
    table.to_csv(name, index=False)
    return call("allocate", name, *options, **settings)


def record():
    return json.loads(Path("arms.csv.record.json").read_text())


def test_the_seed_is_secret_unless_given_and_the_record_repeats_the_allocation():
    said = allocate(patients(40), *ARMS, "-o", "arms.csv", call=epitome).stderr
    allocate(patients(40), *ARMS, "-o", "other.csv")
    allocate(patients(40), *ARMS, "-o", "again.csv", "--seed", record()["seed"])
    assert str(record()["seed"]) not in said
    assert Path("arms.csv").read_text() == Path("again.csv").read_text()
    assert Path("arms.csv").read_text() != Path("other.csv").read_text()
    python = package.allocate(patients(40), {"usual": 2, "drug": 1}, id="id", seed=record()["seed"])
    assert list(np.array(python.names)[python.labels]) == list(pd.read_csv("arms.csv").part)


def test_no_command_replaces_an_allocation():
    allocate(patients(40), *ARMS, "-o", "arms.csv")
    before = Path("arms.csv").read_text(), record()
    for command in "allocate", "split":
        for output in ["-o", "arms.csv"], ["--record", "arms.csv.record.json"]:
            assert "never replaced" in refusal(command, "t.csv", *ARMS, *output)
    with pytest.raises(ValueError, match="never replaced"):
        package.allocate(patients(40), [1, 1], record="arms.csv.record.json")
    assert (Path("arms.csv").read_text(), record()) == before
    drawn = ["split", "t.csv", *ARMS, "--seed", "random", "-o", "drawn.csv", "--record", "d.json"]
    epitome(*drawn)
    assert "never replaced" in refusal(*drawn)


@pytest.mark.parametrize("method", ["nearly-random", "fair"])
def test_the_odd_village_goes_by_lot_and_a_hopeless_design_is_named(method):
    table = pd.DataFrame({"village": np.repeat(range(5), 3), "x": np.arange(15) % 4})
    design = {"group": "village", "count": "groups", "method": method}
    with pytest.warns(package.EpitomeWarning, match="To reach 0.05, it needs more groups"):
        counts = [package.allocate(table, [1, 1], seed=s, **design).groups[0] for s in range(20)]
    assert set(counts) == {2, 3}


def test_equal_rows_draw_no_warning_about_models():
    table = pd.DataFrame(np.random.default_rng(1).normal(size=(30, 4))).add_prefix("x")
    assert allocate(pd.concat([table, table]), "--parts", "3,1")["warnings"] == []


def test_enrolment_from_the_first_patient_is_logged_and_replayed():
    table = patients(30).assign(pain=np.nan)
    assert allocate(table[:1], *ARMS, "--stratify", "site", "-o", "arms.csv")["warnings"] == []
    for rows in 2, 3, 10, 11, 30, 30:
        before = pd.read_csv("arms.csv").set_index("id").part
        # Early patients have their outcomes by now, and the table is kept in another order.
        grown = table[:rows].assign(pain=table.age[: len(before)]).sort_values("age")
        allocate(grown, *IN_PLACE)
        assert pd.read_csv("arms.csv").set_index("id").part[before.index].equals(before)
    assert [step["rows"] for step in record()["steps"]] == [1, 1, 1, 7, 1, 19]
    assert record()["steps"][4]["arrivals"] == ["P10"]
    assert len({step["seed"] for step in record()["steps"]}) == 6
    assert record()["options"]["stratify"] == "site"
    treated = pd.read_csv("arms.csv").set_index("id").part[table.id].to_numpy() == "drug"
    table.assign(pain=table.age + 50 * treated + np.arange(30) % 3).to_csv("r.csv", index=False)
    found = summary("effect", "r.csv", "arms.csv", "--outcome", "pain", "--draws", 99)
    assert (found["draws"], found["p_value"], found["warnings"]) == (99, 0.01, [])
    assert found["estimate"] == pytest.approx(50, abs=2)


def test_calls_at_once_lose_no_patient_and_allocate_none_twice():
    allocate(patients(10), *ARMS, "-o", "arms.csv")
    patients(16).to_csv("shared.csv", index=False)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: epitome("allocate", "shared.csv", *IN_PLACE), range(4)))
    assert [step["rows"] for step in record()["steps"]] == [10, 6]
    stale = patients(17).drop(index=15)
    assert "no row with the ID 'P15'" in allocate(stale, *IN_PLACE, call=refusal)
    assert len(pd.read_csv("arms.csv")) == 16
    assert not list(Path().glob(".*"))


def test_an_enrolment_notices_that_earlier_rows_have_changed():
    table = patients(12)
    allocate(table[:10], *ARMS, "-o", "arms.csv")
    corrected = table.assign(age=table.age + (table.index == 2))
    assert "in 'age', the rows" in allocate(corrected, *IN_PLACE)["warnings"][0]
    # Without IDs, another desk's eleventh patient must not pass for the one who has that place.
    allocate(table[:11].drop(columns="id"), "--folds", 2, "-o", "plain.csv")
    other = table.drop(columns="id", index=10)
    said = allocate(other, "--extend", "plain.csv", "-o", "plain.csv", call=refusal)
    assert "may be other rows" in said


def test_an_enrolment_keeps_typed_outcomes_and_says_if_it_finds_no_record():
    copy = ["--write-table", "copy.csv"]
    allocate(patients(10), *ARMS, "-o", "arms.csv", *copy)
    allocate(patients(11), *IN_PLACE, *copy)
    pd.read_csv("copy.csv").assign(pain=1).to_csv("copy.csv", index=False)
    assert "'pain' would be lost" in allocate(patients(12), *IN_PLACE, *copy, call=refusal)
    Path("arms.csv.record.json").unlink()
    assert "no record lies beside" in allocate(patients(12), *IN_PLACE, *ARMS)["warnings"][0]


def test_python_enrols_within_a_session_and_across_sessions():
    table = patients(24)
    arms = package.allocate(table[:1], [1, 1], id="id", stratify="site", record="r.json")
    first = arms = package.allocate(table[:12], extend=arms, record="r.json")
    arms = package.allocate(table, extend=arms.labels, record="r.json")
    assert list(arms.labels[:12]) == list(first.labels)
    with pytest.raises(ValueError, match="never replaced"):
        package.allocate(table, extend=first, record="r.json")
    results = table.assign(pain=table.age + np.arange(24) % 5)
    by_split = package.effect(results, arms, outcome="pain", draws=99)
    by_file = package.effect(results, arms.labels, outcome="pain", draws=99, record="r.json")
    assert (by_split.draws, by_split.low) == (99, by_file.low)


@pytest.mark.parametrize(
    "options, sizes",
    [
        (["--capacity", 70], [66, 67, 67]),
        (["--capacity", "A=150,B=50"], [50, 150]),
        (["--parts", "A=1,B=1,C=1", "--capacity", "C=90,A=20,B=96"], [20, 90, 90]),
    ],
)
def test_plates_keep_to_their_capacities(options, sizes):
    assert sorted(allocate(patients(200), *options, "--write-parts", "plates")["sizes"]) == sizes
    assert len(list(Path("plates").glob("*.csv"))) == len(sizes)


@pytest.mark.parametrize("seed", range(1, 7))
def test_later_samples_fill_the_plates_to_the_last_well(seed):
    options = ["--capacity", "A=24,B=24,C=12", "--id", "id", "--seed", seed]
    allocate(patients(45), *options, "-o", "arms.csv")
    first = pd.read_csv("arms.csv")
    for rows in 55, 57, 58, 59, 60:
        allocate(patients(rows), *IN_PLACE, "--seed", seed)
    last = pd.read_csv("arms.csv")
    assert last[:45].equals(first)
    assert last.part.value_counts().to_dict() == {"A": 24, "B": 24, "C": 12}


def test_overfull_plates_are_refused_or_named():
    plates = ["--parts", "A=96,B=96"]
    assert "room for 192 rows" in allocate(patients(200), *plates, "--capacity", 96, call=refusal)
    assert "more rows than its number" in allocate(patients(200), *plates)["warnings"][0]
    assert sorted(package.allocate(patients(200), capacity={"A": 120, "B": 80}).sizes) == [80, 120]


@pytest.mark.parametrize(
    "heading, visit",
    [(name, "visit") for name in ["record_id", "study_id", "PatientNo", "MRN", "mouse"]]
    + [("screening", "redcap_event_name")],
)
def test_a_long_export_is_refused_until_its_participants_are_groups(heading, visit):
    table = pd.DataFrame({heading: np.repeat(range(1, 13), 3), visit: np.arange(36) % 3})
    assert f"--group {heading}" in allocate(table, "--folds", 2, call=refusal)
    assert allocate(table, "--folds", 2, "--group", heading)["groups"] == [6, 6]


def test_the_standardised_difference_of_two_arms_is_free_of_a_third_arms_spread():
    values = np.linspace(-1, 1, 50) / np.linspace(-1, 1, 50).std(ddof=1)
    table = pd.DataFrame({"x": np.r_[values, values + 0.4, 30 * values + 0.2]})
    found = package.score(table, np.repeat([0, 1, 2], 50), measures="mean_gap")
    assert found.differences.smd["x"] == pytest.approx(0.4, rel=1e-4)
