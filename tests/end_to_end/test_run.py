"""What `epitome run` computes and stores."""

import os
import pty
import subprocess
import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from harness import PROGRAM, epitome, summary
from runs import assert_same_trials, attributes, synthetic, table, unbroken_run

METHODS = [{"name": "spin", "scale": [1, 2]}, "sleep"]


@pytest.fixture
def config(tmp_path):
    return synthetic(tmp_path, cost=[0, 1e-4], methods=METHODS, repeats=30)


@pytest.mark.parametrize("ranks", [1, 2, 3])
def test_any_number_of_ranks_gives_the_same_trials(config, tmp_path, ranks):
    results = tmp_path / "ranks.h5"
    epitome("run", config, "-o", results, ranks=ranks)
    assert_same_trials(results, unbroken_run(config))
    assert attributes(results)["ranks"] == ranks


def test_more_ranks_than_tasks_give_the_same_trials(tmp_path):
    config = synthetic(tmp_path)
    epitome("run", config, "-o", tmp_path / "ranks.h5", ranks=4)
    assert_same_trials(tmp_path / "ranks.h5", unbroken_run(config))


def test_pandas_reads_the_trials_in_task_order(config):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        trials = pd.read_hdf(unbroken_run(config), "trials")
    assert list(trials) == "task method repeat cost scale value bytes seconds rank peak_mb".split()
    expected = [
        (cost, repeat, method, scale)
        for cost in (0, 1e-4)
        for repeat in range(30)
        for method, scale in [("spin", 1), ("spin", 2), ("sleep", 1)]
    ]
    assert list(trials[["cost", "repeat", "method", "scale"]].itertuples(index=False)) == expected
    assert list(trials.task) == list(range(180))


def test_every_method_meets_the_same_instances_and_no_two_instances_are_alike(config):
    trials = pd.read_hdf(unbroken_run(config), "trials")
    assert (trials.groupby(["cost", "repeat"]).value.nunique() == 1).all()
    assert trials.value.nunique() == 60


def test_the_summary_has_students_intervals(config):
    results = unbroken_run(config)
    groups = pd.read_hdf(results, "trials").groupby(["method", "cost", "scale"])
    rows = pd.read_hdf(results, "summary")
    assert len(rows) == 6
    for row in rows.itertuples():
        values = groups.get_group((row.method, row.cost, row.scale)).value
        low, high = scipy.stats.t.interval(0.95, 29, values.mean(), values.sem())
        assert (row.count, row.value_count) == (30, 30)
        assert (row.value_mean, row.value_sd) == pytest.approx((values.mean(), values.std()))
        assert (row.value_low, row.value_high) == pytest.approx((low, high))


def test_the_stored_config_with_its_overrides_repeats_the_run(config, tmp_path):
    results = tmp_path / "first.h5"
    overrides = ["--set", "repeats=2", "--set", "methods.spin.scale={from: 1, to: 3}"]
    epitome("run", *overrides, config, "-o", results)
    assert len(table(results)) == 2 * 2 * 4
    stored = tmp_path / "stored.yaml"
    stored.write_text(attributes(results)["config"])
    assert_same_trials(results, unbroken_run(stored))


def test_the_default_output_is_named_after_the_config_and_is_all_that_stays(config, tmp_path):
    epitome("run", config, cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["config.h5", "config.yaml"]
    found = attributes(tmp_path / "config.h5")
    assert (found["complete"], found["format_version"], found["tasks"]) == (1, 2, 180)
    assert all(found[name] for name in "version hosts processor vector_target start_time".split())


def test_a_dry_run_lists_the_work_once_and_writes_nothing(config, tmp_path):
    listing = epitome("run", config, "--dry-run", ranks=2, cwd=tmp_path)
    assert listing.stdout.splitlines()[:2] == [f"30 x spin scale={s} on cost=0" for s in (1, 2)]
    assert listing.stderr.count("180 tasks") == 1
    assert summary("run", config, "--dry-run", "--set", "repeats=1e8")["tasks"] == 600_000_000
    assert list(tmp_path.iterdir()) == [config]


def test_only_rank_0_needs_the_config_and_the_data(tmp_path):
    near, far = tmp_path / "near", tmp_path / "far"
    (near / "data").mkdir(parents=True)
    far.mkdir()
    (near / "data" / "blob").write_bytes(bytes(99_999) + b"\x07")
    synthetic(near / "data", cost=0.05, methods=["sleep"], files=["blob"], repeats=40)
    run = [PROGRAM, "run", "data/config.yaml"]
    ranks = ["-n", "1", "--wdir", near, *run, ":", "-n", "1", "--wdir", far, *run]
    subprocess.run(["mpirun", "--oversubscribe", *ranks], check=True)
    trials = table(near / "config.h5")
    assert set(trials["rank"]) == {0, 1}
    assert set(trials["bytes"]) == {100_000} and set(np.floor(trials["value"])) == {7}
    assert not list(far.iterdir())


def test_a_task_that_throws_is_recorded_and_tried_again(tmp_path):
    config = synthetic(tmp_path, failures=0.3, repeats=50)
    results = tmp_path / "results.h5"
    assert "a synthetic failure" in epitome("run", config, "-o", results, ranks=2, status=1).stderr
    trials, failures = table(results), table(results, "failures")
    assert len(trials) > 0 and set(failures["message"]) == {b"a synthetic failure"}
    assert sorted([*trials["task"], *failures["task"]]) == list(range(50))
    assert not attributes(results)["complete"]
    assert summary("status", results)["failed"] == len(failures)

    repaired = os.environ | {"EPITOME_SYNTHETIC_REPAIRED": "1"}
    assert summary("run", config, "-o", results, env=repaired)["ran"] == len(failures)
    assert attributes(results)["complete"] and len(table(results, "failures")) == 0


def test_a_terminal_shows_progress_and_then_a_table(tmp_path):
    config = synthetic(tmp_path, cost=0.05, methods=["sleep"], repeats=16)
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "run", config], stderr=terminal, cwd=tmp_path, check=True)
    shown = b""
    while b"16 of 16 trials" not in shown:
        shown += os.read(screen, 4096)
    assert shown.index(b"run [#") < shown.index(b"sleep on cost=0.05")
