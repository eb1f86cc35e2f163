"""A second run onto the same file adds to it, or is refused."""

import shutil
import time

import h5py
import pytest
from harness import ROOT, epitome, refusal, summary
from runs import BackgroundRun, assert_same_trials, attributes, synthetic, table, unbroken_run

FIRST = {"cost": [0, 2e-6], "scale": [1, 3], "repeats": 4, "files": ["data"]}


@pytest.fixture
def results(tmp_path):
    (tmp_path / "data").write_text("abc")
    epitome("run", synthetic(tmp_path, **FIRST), "-o", tmp_path / "results.h5")
    return tmp_path / "results.h5"


@pytest.mark.parametrize(
    "change, tasks",
    [
        ({}, 16),
        ({"repeats": 7}, 28),
        ({"cost": [1e-6, 2e-6, 0]}, 24),
        ({"scale": [3, 2, 1], "methods": ["sleep", "spin"]}, 48),
        ({"failures": 0, "files": "./data"}, 16),
    ],
)
def test_only_the_new_tasks_run(results, tmp_path, change, tasks):
    times = set(table(results)["seconds"])
    config = synthetic(tmp_path, **FIRST | change)
    report = summary("run", config, "-o", results)
    assert (report["resumed"], report["ran"]) == (16, tasks - 16)
    assert times <= set(table(results)["seconds"])
    assert_same_trials(results, unbroken_run(config))


@pytest.mark.parametrize(
    "change, message",
    [
        ({"seed": 2}, "the seed 1, not 2"),
        ({"repeats": 3}, "leaves out, such as repeat 3"),
        ({"cost": [0, 1e-6]}, "cost=2e-06"),
        ({"scale": 1}, "scale=3"),
        ({"methods": ["sleep"]}, "of spin"),
    ],
)
def test_a_config_that_would_lose_trials_is_refused(results, tmp_path, change, message):
    before = results.read_bytes()
    assert message in refusal("run", synthetic(tmp_path, **FIRST | change), "-o", results)
    assert results.read_bytes() == before
    assert list(tmp_path.glob("results*")) == [results]


def test_changed_data_is_refused(results, tmp_path):
    before = results.read_bytes()
    (tmp_path / "data").write_text("bbc")
    assert "files=data has changed" in refusal("run", tmp_path / "config.yaml", "-o", results)
    assert results.read_bytes() == before


def test_a_run_goes_on_after_its_folder_has_moved(results, tmp_path_factory):
    folder = shutil.copytree(results.parent, tmp_path_factory.mktemp("elsewhere") / "copy")
    assert summary("run", "config.yaml", "-o", results.name, cwd=folder)["resumed"] == 16


def test_a_damaged_results_file_is_refused(results, tmp_path):
    stored = bytearray(results.read_bytes())
    stored[stored.index(table(results)[5].tobytes()) + 50] ^= 1
    results.write_bytes(stored)
    assert "damaged" in refusal("run", tmp_path / "config.yaml", "-o", results)
    assert results.read_bytes() == stored


@pytest.mark.parametrize("sample", ["version1.h5", "version1.h5.journal"])
def test_the_files_of_version_1_open_and_their_run_goes_on(tmp_path, sample):
    """Both are from a run of version1.yaml that was stopped after 6 of its 12 tasks."""
    samples = ROOT / "tests" / "samples"
    shutil.copy(samples / sample, tmp_path)
    results = tmp_path / "version1.h5"
    found = summary("status", results)
    assert (found["state"], found["done"], found["remaining"]) == ("stopped", 6, 6)

    for name in "version1.yaml", "version1.txt":
        shutil.copy(samples / name, tmp_path)
    config = tmp_path / "version1.yaml"
    quick = ["--set", "instances.cost=[0, 0.001]"]
    assert summary("run", config, "-o", results, *quick)["resumed"] == 6
    assert "node1" in attributes(results)["hosts"]
    assert_same_trials(results, unbroken_run(config, *quick))


def test_a_complete_file_is_left_alone(results, tmp_path):
    with h5py.File(results, "a") as file:
        file["mine"] = [1, 2]
    before = results.read_bytes()
    epitome("run", tmp_path / "config.yaml", "-o", results, ranks=2)
    assert results.read_bytes() == before
    assert list(tmp_path.glob("results*")) == [results]


def test_a_dry_run_looks_at_the_output(results, tmp_path):
    dry_run = ["run", tmp_path / "config.yaml", "--dry-run", "-o"]
    found = summary(*dry_run, results, "--set", "repeats=5")
    assert (found["tasks"], found["stored"]) == (20, 16)
    assert "the seed 1, not 2" in refusal(*dry_run, results, "--set", "seed=2")
    assert "cannot write" in refusal(*dry_run, tmp_path / "absent" / "results.h5")


def test_the_advice_on_a_damaged_file_keeps_its_journal(tmp_path):
    results = tmp_path / "version1.h5"
    for name in "yaml", "txt", "h5.journal":
        shutil.copy(ROOT / "tests" / "samples" / f"version1.{name}", tmp_path)
    results.write_bytes((ROOT / "tests" / "samples" / results.name).read_bytes()[:1000])
    said = refusal("run", tmp_path / "version1.yaml", "-o", results)
    assert "keep its journal" in said and "any journal" not in said
    assert "would replace an input" in refusal("status", results, "-o", f"{results}.journal")


def test_a_run_outlives_the_removal_of_its_journal(tmp_path):
    results, journal = tmp_path / "results.h5", tmp_path / "results.h5.journal"
    with BackgroundRun(synthetic(tmp_path, 0.01, ["sleep"], repeats=100), results) as run:
        while not journal.exists():
            assert run.process.poll() is None
            time.sleep(0.005)
        journal.unlink()
        assert run.process.wait() == 0
    assert len(table(results)) == 100
