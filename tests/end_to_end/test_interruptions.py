"""Signals, kills, full disks, damaged journals and rival runs lose nothing that was stored."""

import functools
import os
import resource
import signal
import threading

import pytest
from harness import epitome, refusal, summary
from kills import survive_kills
from runs import (
    ENDLESS,
    BackgroundRun,
    assert_same_trials,
    attributes,
    status,
    synthetic,
    table,
    unbroken_run,
    wait_for_trials,
    wait_until,
)


@pytest.fixture
def results(tmp_path):
    return tmp_path / "results.h5"


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "results.h5.journal"


def stuck_run(results, method="sleep", ranks=None):
    """40 tasks that end, then 40 that do not."""
    config = synthetic(results.parent, cost=[0, ENDLESS], methods=[method], repeats=40)
    return BackgroundRun(config, results, ranks=ranks)


def finish(results, method="sleep"):
    """Go on with tasks that end, check the outcome, and return what the run said."""
    config = synthetic(results.parent, cost=[0, 1e-5], methods=[method], repeats=40)
    said = epitome("run", config, "-o", results).stderr
    assert_same_trials(results, unbroken_run(config))
    return said


def kill_when_stuck(results):
    with stuck_run(results):
        wait_for_trials(results, 40)


@pytest.mark.parametrize(
    "number, method",
    [(signal.SIGTERM, "sleep"), (signal.SIGINT, "spin"), (signal.SIGUSR1, "sleep")],
)
def test_a_signal_saves_a_partial_file_without_waiting_for_the_task(results, number, method):
    with stuck_run(results, method) as run:
        wait_for_trials(results, 40)
        run.process.send_signal(number)
        assert run.wait() == 75
    assert not attributes(results)["complete"]
    assert (len(table(results)), len(table(results, "failures"))) == (40, 0)
    assert "Resuming: 40 of 80" in finish(results, method)


@pytest.mark.parametrize("rank", [None, 0, 2])
def test_a_signal_to_mpirun_or_any_one_rank_stops_all(results, rank):
    with stuck_run(results, ranks=3) as run:
        wait_for_trials(results, 40)
        os.kill(run.process.pid if rank is None else run.id_of_rank(rank), signal.SIGUSR1)
        assert run.wait() == 75, run.log.read_text()
    assert len(table(results)) == 40


def test_no_rank_waits_for_a_long_task_of_another(results):
    """Rank 0 deals itself the first task, which never ends."""
    instances = [{"cost": ENDLESS}, {"cost": {"from": 0, "to": 99e-6, "step": 1e-6}}]
    config = synthetic(results.parent, methods=["sleep"], instances=instances)
    with BackgroundRun(config, results, ranks=2):
        wait_for_trials(results, 100)


def test_kills_at_random_instants_end_with_the_trials_of_an_unbroken_run(tmp_path):
    assert survive_kills(tmp_path, kills=8, seed=1) >= 1


def test_status_tells_how_far_a_run_is_during_and_after_it(results):
    assert "no such results file" in refusal("status", results)
    with stuck_run(results):
        wait_for_trials(results, 40)
        during = status(results)
    assert [during[key] for key in ("state", "done", "failed", "remaining")] == [
        "running",
        40,
        0,
        40,
    ]
    assert during["seconds_left"] > 0
    assert status(results) == during | {"state": "stopped"}
    finish(results)
    assert (status(results)["state"], status(results)["seconds_left"]) == ("complete", 0)
    assert "done       80\n" in epitome("status", results).stdout


def test_a_second_run_onto_one_file_is_refused_also_through_a_link(results, tmp_path):
    with stuck_run(results) as run:
        wait_for_trials(results, 40)
        assert "another run" in refusal("run", tmp_path / "config.yaml", "-o", results)
        run.process.terminate()
        run.wait()
    (tmp_path / "link.h5").symlink_to(results)
    with stuck_run(results) as run:
        wait_until(lambda: status(results)["state"] == "running", "it runs again")
        assert "another run" in refusal("run", tmp_path / "config.yaml", "-o", tmp_path / "link.h5")


def test_without_kernel_locks_a_living_holder_is_respected_and_a_dead_one_replaced(results):
    lock = results.with_name("results.h5.lock")
    lock.write_text("far-node 7 0\n")
    has_died = threading.Event()

    def count_up():
        count = 0
        while not has_died.wait(0.05):
            with lock.open("r+") as file:
                file.write(f"far-node 7 {(count := count + 1)}\n")

    holder = threading.Thread(target=count_up)
    holder.start()
    try:
        assert "far-node 7" in refusal("run", synthetic(results.parent), "-o", results)
    finally:
        has_died.set()
        holder.join()
    finish(results)
    assert not lock.exists()


def test_a_run_that_was_taken_for_dead_leaves_the_results_alone(results):
    with stuck_run(results) as run:
        wait_for_trials(results, 40)
        usurper = results.with_name("usurper")
        usurper.write_text("far-node 7 1\n")
        usurper.replace(results.with_name("results.h5.lock"))
        run.process.terminate()
        assert run.wait() == 1
    assert "taken over" in run.log.read_text() and not results.exists()


@pytest.mark.parametrize("damage", [lambda b: b[:-5], lambda b: b[:-9] + b"\xff" + b[-8:]])
def test_a_torn_or_damaged_record_is_reported_and_its_tasks_run_again(results, journal, damage):
    kill_when_stuck(results)
    journal.write_bytes(damage(journal.read_bytes()))
    assert "torn or damaged" in finish(results)


def test_a_journal_with_a_damaged_header_is_refused_and_kept(results, journal):
    kill_when_stuck(results)
    damaged = journal.read_bytes().replace(b"synthetic", b"synthetiC")
    journal.write_bytes(damaged)
    assert "header is damaged" in refusal("run", results.with_name("config.yaml"), "-o", results)
    assert journal.read_bytes() == damaged


@pytest.mark.parametrize("lose", [os.remove, lambda path: os.truncate(path, 900)])
def test_a_partial_file_keeps_its_trials_without_its_journal(results, journal, lose):
    with stuck_run(results) as run:
        wait_for_trials(results, 40)
        run.process.terminate()
        run.wait()
    lose(journal)
    assert status(results)["done"] == 40
    assert "Resuming: 40 of 80" in finish(results)


@pytest.mark.parametrize(
    "limit, full_file",
    [(2_000, "results.h5.journal"), (100_000, "results.h5.journal"), (500_000, "results.h5")],
)
def test_a_full_disk_leaves_the_earlier_results_whole(results, limit, full_file):
    """The limits fall in the copying of 100 trials, in the run, and in the final writing."""
    epitome("run", synthetic(results.parent, repeats=100), "-o", results)
    before = results.read_bytes()
    config = synthetic(results.parent, repeats=10_000)
    limit_files = functools.partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
    said = epitome("run", config, "-o", results, status=1, preexec_fn=limit_files).stderr
    assert f"{full_file}: File too large" in said
    assert results.read_bytes() == before and not list(results.parent.glob("*.tmp"))
    assert summary("run", config, "-o", results)["resumed"] >= 100
    assert_same_trials(results, unbroken_run(config))


def test_a_full_disk_on_rank_0_ends_all_ranks(results):
    config = synthetic(results.parent, cost=0.01, methods=["sleep"], repeats=100_000)
    with BackgroundRun(config, results, ranks=3) as run:
        wait_for_trials(results, 1)
        resource.prlimit(run.id_of_rank(0), resource.RLIMIT_FSIZE, (100, 100))
        assert run.wait() == 1
    assert run.log.read_text().count("File too large") == 1
