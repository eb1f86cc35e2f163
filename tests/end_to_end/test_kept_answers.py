"""`keep: true`, measures that are added later, and `epitome replay`."""

import shutil

import numpy as np
import pytest
from harness import ROOT, epitome, refusal, summary
from runs import assert_same_trials, hamming_sod, run_config, table, unbroken_run, write_config

METHODS = ["set-median", {"name": "minimisation", "min_votes": 3}, "evolutionary"]
NOISY = {"generator": "noisy", "n": 12, "m": 5, "noise": 0.8}
KEPT_TABLES = "answers", "answer_values", "iterations"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def config(tmp_path):
    return write_config(tmp_path, instances=NOISY, methods=METHODS, repeats=4, keep=True)


def assert_same_answers(results, expected):
    for name in KEPT_TABLES:
        assert len(table(expected, name)) > 0
        np.testing.assert_array_equal(table(results, name), table(expected, name))


def test_a_replay_exports_the_instance_that_the_kept_answer_solves(config):
    results = run_config(config)
    for trial in results.trials[-3:].itertuples():
        report = summary("replay", "results.h5", trial.task, "-o", "deep/task")
        inputs, answer = np.load("deep/task/input.npy"), np.load("deep/task/answer.npy")
        assert inputs.shape == (5, 12) and list(answer) == list(results.answers[trial.task])
        assert hamming_sod(inputs, answer) == trial.sod
        assert report["figures"]["sod"] == report["stored"]["sod"] == trial.sod
    assert "from 0 to 11" in refusal("replay", "results.h5", 12)


def test_the_sod_at_an_iteration_is_that_of_a_search_that_stops_there(tmp_path):
    (tmp_path / "rows.txt").write_text(
        "".join(
            " ".join(map(str, np.random.default_rng(k).permutation(20))) + "\n" for k in range(6)
        )
    )
    instances = {"files": "rows.txt", "weights": [0.5, 1, 1, 1, 1, 1]}
    methods = [{"name": "evolutionary", "variant": "paper", "iterations": [0, 1, 2, 3]}]
    results = run_config(write_config(tmp_path, instances=instances, methods=methods, keep=True))
    longest = results.iterations[results.iterations.task == 3]
    assert list(longest.iteration) == [0, 1, 2, 3]
    assert list(longest.sod) == list(results.trials.sod) and longest.sod.nunique() > 1


def test_answers_survive_ranks_widening_and_merging(config, tmp_path):
    expected = unbroken_run(config)
    run_config(config, "--set", "repeats=2", "--set", "methods=[evolutionary]")
    run_config(config, ranks=2)
    assert_same_answers("results.h5", expected)
    for shard in range(2):
        epitome("run", config, "--shard", f"{shard}/2")
    epitome("merge", *tmp_path.glob("config.shard-*"), "-o", "merged.h5")
    assert_same_answers("merged.h5", expected)


def test_answers_larger_than_a_block_are_carried_over(tmp_path):
    instances = {"generator": "uniform", "n": 300_000, "dimension": 1}
    keys = {"methods": ["random"], "parts": [2, 1], "measures": ["mean_gap"], "keep": True}
    config = write_config(tmp_path, "split", instances=instances, repeats=2, **keys)
    first = dict(run_config(config).answers)
    answers = run_config(config, "--set", "repeats=3").answers
    assert [answers[task].sum() for task in answers] == [100_000] * 3
    assert all((answers[task] == first[task]).all() for task in first)


def test_a_later_measure_comes_from_the_answers_and_no_method_runs_again(config, tmp_path):
    seconds = list(run_config(config).trials.seconds)
    (tmp_path / "m.py").write_text("def size(inputs, answer): return (answer >= 0).sum()")
    more = ["--set", "measures=[m.py:size, optimal, f1, lower_bound, set_median_sod]"]
    assert summary("run", config, "-o", "results.h5", *more)["ran"] == 0
    assert_same_trials("results.h5", unbroken_run(config, *more))

    (tmp_path / "m.py").write_text("def size(inputs, answer): return -1")
    trials = run_config(config, *more).trials
    assert set(trials["size"]) == {-1} and list(trials.seconds) == seconds

    before = (tmp_path / "results.h5").read_bytes()
    (tmp_path / "m.py").write_text("def size(inputs, answer): return 1 / 0")
    assert "ZeroDivisionError" in refusal("run", config, "-o", "results.h5", *more)
    assert "this config drops" in refusal("run", config, "-o", "results.h5")
    assert (tmp_path / "results.h5").read_bytes() == before


def test_a_later_measure_of_splits_equals_that_of_a_fresh_run(tmp_path):
    config = write_config(tmp_path, "split", methods=["hmp", "random"], folds=3, keep=True)
    run_config(config)
    more = ["--set", "measures=[hausdorff, mean_gap, energy_ratio]", "--set", "standard_errors=on"]
    assert summary("run", config, "-o", "results.h5", *more)["ran"] == 0
    assert_same_trials("results.h5", unbroken_run(config, *more))
    assert "leaves out" in refusal("run", config, "-o", "results.h5", *more, "--set", "exact=on")


def test_without_answers_a_later_measure_is_refused_with_both_cures(config):
    run_config(config, "--set", "keep=false")
    said = refusal("run", config, "-o", "results.h5", "--set", "measures=[f1]")
    assert "keep: true" in said and "--redo-changed" in said
    assert (
        "12 stored trials ran without 'keep'" in epitome("run", config, "-o", "results.h5").stderr
    )


def test_a_replay_finds_the_data_and_exports_the_input_of_a_failed_task(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (project / "rows.txt").write_text("0 1 2\n2 1 0\n")
    (project / "m.py").write_text("def f(inputs, seed): raise ValueError('no')")
    methods = [{"name": "f", "python": "m.py:f"}]
    config = write_config(project, instances={"files": "rows.txt"}, methods=methods)
    epitome("run", config, "-o", "results.h5", status=1)
    assert "ValueError: no" in epitome("replay", "results.h5", 0, "-o", "task", status=1).stderr
    assert np.load("task/input.npy").tolist() == [[0, 1, 2], [2, 1, 0]]

    moved = project.rename(tmp_path / "moved")
    assert "--folder" in refusal("replay", "results.h5", 0)
    (moved / "m.py").write_text("def f(inputs, seed): return inputs[1]")
    said = epitome("replay", "results.h5", 0, "--folder", moved, "-o", "task").stderr
    assert "the method f has changed" in said and list(np.load("task/answer.npy")) == [2, 1, 0]
    (moved / "rows.txt").write_text("0 1 2\n1 2 0\n")
    assert "has changed since the run" in refusal("replay", "results.h5", 0, "--folder", moved)


def test_answers_of_a_replaced_file_are_not_mixed_up(config):
    stale = run_config(config)
    run_config(config, "--set", "repeats=9")
    with pytest.raises(ValueError, match="load it again"):
        stale.answers[0]


@pytest.mark.parametrize("sample", ["version2.h5", "version2.h5.journal"])
def test_the_files_of_version_2_open_and_their_run_goes_on(tmp_path, sample):
    samples = ROOT / "tests" / "samples"
    for file in samples.glob("version2*"):
        if ".h5" not in file.name or file.name == sample:
            shutil.copy(file, tmp_path)
    found = summary("status", "version2.h5")
    assert (found["tasks"], found["done"], found["failed"]) == (7, 6, 1)
    (tmp_path / "mended").touch()
    assert summary("run", "version2.yaml", "--set", "measures=[optimal]")["ran"] == 1
    from epitome import load_results

    old, new = load_results(samples / "version2.h5"), load_results("version2.h5")
    assert len(old.answers) == 6 and len(old.iterations) > 0 and len(old.skipped) == 2
    kept = new.trials[new.trials.task.isin(old.trials.task)].reset_index(drop=True)
    assert kept[old.trials.columns].equals(old.trials) and new.iterations.equals(old.iterations)
    assert all((new.answers[task] == old.answers[task]).all() for task in old.answers)
