"""What releases stored opens, reports, merges and resumes whole. See tests/samples/README.md."""

from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import call, epitome, refusal, summary
from runs import attributes, table

SAMPLES = Path(__file__).parents[1] / "samples"
NAMES = ["median-generated", "median-files", "split-generated", "split-files"]
for_each_config = pytest.mark.parametrize(
    "release, name", [(release, name) for release in ("1.0", "1.1") for name in NAMES]
)
of_release_1_1 = pytest.mark.parametrize("release", ["1.1"])
of_release_2_0 = pytest.mark.parametrize("release", ["2.0"])


def assert_holds(results, old, without=()):
    """`results` has each of the trials `old`, with every column that it had."""
    found = table(results)
    found = found[np.isin(found["task"], old["task"])]
    assert len(found) == len(old) > 0
    for column in set(old.dtype.names) - set(without):
        np.testing.assert_array_equal(found[column], old[column], column)


def assert_is_finished(results, release, name):
    """Every task has a trial, on the instance that the release would have made for it."""
    found, old = table(results), table(SAMPLES / release / f"{name}.complete.h5")
    assert attributes(results)["complete"] and len(found) == len(old)
    figures = attributes(SAMPLES / release / f"{name}.complete.h5")["figures"].split(",")
    assert_holds(results, old, without=[*figures, "seconds", "rank", "peak_mb"])
    if name == "split-files":
        return  # Its rows are scaled as the command would; the next test holds which are drawn.
    # These two figures follow from the instance alone: an optimum, and a rule without choices.
    method, figure = (b"minimisation", "sod") if "median" in name else (b"hmp", "energy_ratio")
    rows = old["method"] == method
    assert rows.any()
    np.testing.assert_allclose(found[figure][rows], old[figure][rows], rtol=1e-6)


def test_the_rows_drawn_from_a_file_are_those_of_release_1_1():
    Path("drawn.yaml").write_text(
        "{workload: split, seed: 6, repeats: 2, folds: 3, methods: [random],"
        " instances: {files: [examples/patients.csv], n: 150, ignore: [enrolled]}}"
    )
    epitome("run", "drawn.yaml", "-o", "drawn.h5")
    np.testing.assert_allclose(table("drawn.h5")["energy_ratio"], [1.1559406, 1.2075059], rtol=1e-6)


@for_each_config
@pytest.mark.parametrize("state", ["complete", "stopped"])
def test_results_open_whole_in_status_and_in_python(name, state):
    from epitome import load_results

    path = f"stored/{name}.{state}.h5"
    Path(path + ".journal").unlink()
    status = summary("status", path)
    assert (status["state"], status["done"]) == (state, len(table(path)))
    results = load_results(path)
    assert results.complete == (state == "complete")
    with h5py.File(path) as file:
        assert set(file.attrs) <= set(results.provenance)
        for part in ("trials", "summary"):
            for column in file[part].dtype.names:
                old = file[part][column]
                old = old.astype(str) if old.dtype.kind == "S" else old
                np.testing.assert_array_equal(getattr(results, part)[column], old, column)


@pytest.mark.parametrize(
    "release, file",
    [
        ("1.0", "median-generated.stopped.h5"),
        ("1.0", "median-files.complete.h5"),
        ("1.0", "split-generated.complete.h5"),
        ("1.0", "split-files.shard-1.h5"),
        ("1.1", "median-generated.complete.h5"),
        ("1.1", "trial.complete.h5"),
    ],
)
def test_results_are_reported_with_each_method(file):
    page = call("epitome-report", f"stored/{file}").stdout
    assert "<svg" in page
    assert all(method.decode() in page for method in set(table(f"stored/{file}")["method"]))


@pytest.mark.parametrize("release, name", [*for_each_config.args[1], ("1.1", "trial")])
def test_a_complete_run_has_nothing_left_to_do_and_can_be_widened(name):
    results = Path(f"stored/{name}.complete.h5")
    Path(f"{results}.journal").unlink()
    old = table(results)
    assert summary("run", f"stored/{name}.yaml", "-o", results)["ran"] == 0
    assert_holds(results, old)

    widened = summary("run", f"stored/{name}.yaml", "-o", results, "--set", "repeats=5")
    assert (widened["resumed"], widened["ran"]) == (len(old), len(old) // 4)
    kept = table(results)[table(results)["repeat"] < 4]
    for column in set(old.dtype.names) - {"task"}:
        np.testing.assert_array_equal(kept[column], old[column], column)


@for_each_config
@pytest.mark.parametrize(
    "state, lost",
    [("stopped", ""), ("stopped", "h5"), ("stopped", "h5.journal"), ("complete", "h5")],
)
def test_a_run_goes_on_from_its_results_or_its_journal_or_both(release, name, state, lost):
    results = f"stored/{name}.{state}.h5"
    old = table(results)
    if lost:
        Path(f"stored/{name}.{state}.{lost}").unlink()
    assert summary("run", f"stored/{name}.yaml", "-o", results)["resumed"] == len(old)
    assert_holds(results, old)
    assert_is_finished(results, release, name)
    assert "node1" in attributes(results)["hosts"]


@for_each_config
def test_shards_merge_with_each_other_and_with_a_new_shard(release, name):
    first, second = f"stored/{name}.shard-0.h5", f"stored/{name}.shard-1.h5"
    epitome("merge", first, second, "-o", "old.h5")
    assert_holds("old.h5", table(first))
    assert_holds("old.h5", table(second))
    assert_is_finished("old.h5", release, name)

    epitome("run", f"stored/{name}.yaml", "--shard", "1/2", "-o", "new.h5")
    epitome("merge", first, "new.h5", "-o", "mixed.h5")
    assert_holds("mixed.h5", table(first))
    assert_is_finished("mixed.h5", release, name)


@of_release_1_1
def test_a_run_on_rankings_goes_on_under_the_distance_that_it_began_with():
    results, shard = "stored/rankings.complete.h5", "stored/rankings.shard-0.h5"
    run = ["run", "stored/rankings.yaml"]
    assert summary(*run, "-o", results, "--dry-run")["stored"] == 8
    for repeats in (5, 6):
        assert summary(*run, "-o", results, "--set", f"repeats={repeats}")["ran"] == 2
    assert list(table(results)["sod"]) == [35, 38] * 6

    # A shard that is begun now has the new default, unless it is told otherwise.
    epitome(*run, "--shard", "1/2", "-o", "new.h5")
    assert "'distance: hamming'" in refusal("merge", shard, "new.h5", "-o", "all.h5")
    assert "'distance: hamming'" in refusal("merge", "new.h5", shard, "-o", "all.h5")
    epitome(*run, "--shard", "1/2", "-o", "told.h5", "--set", "distance=hamming")
    epitome("merge", shard, "told.h5", "-o", "all.h5")
    assert list(table("all.h5")["sod"]) == [35, 38] * 4


def test_a_config_with_rankings_among_other_instances_says_its_distance():
    assert "hamming for all" in epitome("run", "stored/median-files.yaml", "--dry-run").stderr


@for_each_config
def test_a_journal_alone_merges_into_its_trials(name):
    results = Path(f"stored/{name}.stopped.h5")
    old = table(results)
    results.unlink()
    epitome("merge", "--partial", f"{results}.journal", "-o", "partial.h5")
    assert len(table("partial.h5")) == len(old)
    assert_holds("partial.h5", old)


def test_failed_tasks_keep_their_messages_and_are_tried_again(monkeypatch):
    from epitome import load_results

    old, failures = table("stored/failed.h5"), table("stored/failed.h5", "failures")
    messages = list(load_results("stored/failed.h5").failures["message"])
    assert messages and messages == list(failures["message"].astype(str))
    monkeypatch.setenv("EPITOME_SYNTHETIC_REPAIRED", "1")
    assert summary("run", "stored/failed.yaml", "-o", "stored/failed.h5")["ran"] == len(failures)
    assert_holds("stored/failed.h5", old)


@pytest.mark.parametrize("labels", ["labels.csv", "labels.npy"])
def test_labels_are_scored_as_the_split_that_they_hold(labels):
    found = summary("score", "examples/patients.csv", f"stored/{labels}", "--columns", "age")
    ages, parts = pd.read_csv("examples/patients.csv").age, np.load("stored/labels.npy")
    gap = (ages.groupby(parts).mean() - ages.mean()).abs().max() / ages.std(ddof=0)
    assert found["sizes"] == [168, 72] and found["mean_gap"] == pytest.approx(gap, abs=1e-6)


def test_labels_are_extended_and_no_old_row_moves():
    epitome("split", "examples/patients.csv", "--extend", "stored/first-200.csv", "-o", "all.csv")
    assert Path("all.csv").read_text().startswith(Path("stored/first-200.csv").read_text())
    assert pd.read_csv("all.csv").part.value_counts().tolist() == [168, 72]


@of_release_1_1
@pytest.mark.parametrize("design", ["plain", "strata", "groups", "random"])
def test_a_trial_is_analysed_by_its_record(design):
    source = "examples/visits.csv" if design == "groups" else "examples/patients.csv"
    frame = pd.read_csv(source, dtype=str, keep_default_na=False)
    labels, record = f"stored/design-{design}.csv", f"stored/design-{design}.json"
    parts = pd.read_csv(labels).part
    frame["after"] = 100 * ~parts.isin([0, "placebo"]) + np.arange(len(frame)) % 3
    frame.to_csv("results.csv", index=False)
    options = ["--outcome", "after", "--record", record, "--draws", 99]
    found = summary("effect", "results.csv", labels, *options)
    assert found["estimate"] == pytest.approx(100, abs=1) and found["p_value"] < 0.05


@of_release_1_1
def test_labels_that_were_extended_are_extended_again():
    rows = Path("examples/patients.csv").read_text().splitlines()
    Path("grown.csv").write_text("\n".join([*rows, *(f"N{row}" for row in rows[1:5])]))
    epitome("split", "grown.csv", "--extend", "stored/design-extended.csv", "-o", "all.csv")
    assert Path("all.csv").read_text().startswith(Path("stored/design-extended.csv").read_text())
    assert len(pd.read_csv("all.csv")) == 244


@of_release_1_1
@pytest.mark.parametrize("queue, separator", [("queue.csv", ","), ("queue.tsv", "\t")])
def test_the_verdicts_of_a_queue_decide_their_pairs(queue, separator):
    options = ["--verdicts", f"stored/{queue}", "-o", "merged.tsv"]
    epitome("consensus", "examples/alignments/systems", *options)
    merged = pd.read_csv("merged.tsv", sep="\t")
    kept = set(zip(merged.source, merged.target))
    answered = pd.read_csv(f"stored/{queue}", sep=separator).dropna(subset="verdict")
    assert len(answered) == 4
    for row in answered.itertuples():
        assert ((row.source, row.target) in kept) == (row.verdict == "yes")


@of_release_2_0
def test_a_sample_is_analysed_by_its_record():
    drawn = pd.read_csv("stored/sample.csv", dtype=str, keep_default_na=False)
    drawn.assign(months=12 * drawn.age.astype(int)).to_csv("stored/sample.csv", index=False)
    found = summary("estimate", "examples/patients.csv", "stored/sample.csv", "--outcome", "months")
    truth = 12 * pd.read_csv("examples/patients.csv").age.mean()
    assert found["answers"] == 60 and found["mean"] == pytest.approx(truth, rel=0.002)


@of_release_2_0
@pytest.mark.parametrize(
    "command, labels, sizes",
    [("split", "split.csv", [168, 72]), ("allocate", "arms.csv", [120, 120])],
)
def test_labels_are_extended_by_their_record(command, labels, sizes):
    epitome(command, "examples/patients.csv", "--extend", f"stored/{labels}", "-o", "all.csv")
    assert Path("all.csv").read_text().startswith(Path(f"stored/{labels}").read_text())
    assert pd.read_csv("all.csv").part.value_counts().tolist() == pytest.approx(sizes, abs=8)


@of_release_2_0
def test_an_allocation_is_analysed_by_the_record_beside_it():
    frame = pd.read_csv("examples/patients.csv", dtype=str, keep_default_na=False)[:200]
    frame["after"] = 100 * (pd.read_csv("stored/arms.csv").part == "drug") + np.arange(200) % 3
    frame.to_csv("results.csv", index=False)
    found = summary("effect", "results.csv", "stored/arms.csv", "--outcome", "after", "--draws", 99)
    assert found["estimate"] == pytest.approx(100, abs=1) and found["p_value"] < 0.05
