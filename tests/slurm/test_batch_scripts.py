"""The scripts in slurm/, submitted as they are to a real two-node SLURM."""

import os
import pty
import re
import signal
import subprocess

import minislurm
import numpy as np
import pytest
from conference import conference_config, finish_after_kill
from harness import PROGRAM, ROOT, epitome
from runs import (
    ENDLESS,
    assert_same_trials,
    attributes,
    synthetic,
    table,
    unbroken_run,
    wait_for_trials,
    wait_until,
)


@pytest.fixture(scope="module")
def started_cluster():
    if obstacle := minislurm.obstacle():
        (pytest.fail if os.environ.get("EPITOME_REQUIRE_SLURM") else pytest.skip)(obstacle)
    with minislurm.running_cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(started_cluster, tmp_path):
    yield started_cluster
    started_cluster.cancel_jobs()
    for output in tmp_path.glob("slurm-*.out"):
        print(output.read_text())


class Job:
    def __init__(self, cluster, script, config, *arguments, options=()):
        self.cluster = cluster
        command = ["sbatch", "--parsable", *options, ROOT / "slurm" / script, config, *arguments]
        self.id = cluster.call(*command, cwd=config.parent).stdout.strip()

    def field(self, name):
        description = self.cluster.call("scontrol", "show", "job", self.id).stdout
        return re.search(rf"\b{name}=(\S+)", description)[1]

    def update(self, *changes):
        self.cluster.call("scontrol", "update", f"JobId={self.id}", *changes)

    def exit_code(self):
        wait_until(lambda: not self.cluster.call("squeue", "--noheader").stdout, "the job ends")
        return self.field("ExitCode")


def stuck_config(folder):
    """20 tasks that end, then 20 that do not."""
    return synthetic(folder, cost=[0.01, ENDLESS], methods=["sleep"], repeats=20)


def finite_config(folder):
    return synthetic(folder, cost=[0.01, 0.02], methods=["sleep"], repeats=20)


@pytest.mark.parametrize("script, target", [("srun.sbatch", []), ("mpirun.sbatch", ["--batch"])])
def test_a_job_on_two_nodes_saves_at_the_warning_and_goes_on(cluster, tmp_path, script, target):
    results = tmp_path / "results.h5"
    job = Job(cluster, script, stuck_config(tmp_path), "-o", results)
    wait_for_trials(results, 20)
    cluster.call("scancel", "--signal=USR1", *target, job.id)
    assert job.exit_code() == "75:0"
    assert not attributes(results)["complete"] and len(table(results)) == 20

    config = finite_config(tmp_path)
    assert Job(cluster, script, config, "-o", results).exit_code() == "0:0"
    assert (attributes(results)["hosts"], attributes(results)["ranks"]) == ("n1,n2", 4)
    assert_same_trials(results, unbroken_run(config))


def test_the_shards_of_an_array_merge_into_one_run(cluster, tmp_path):
    config = finite_config(tmp_path)
    assert Job(cluster, "array.sbatch", config, options=["--array=1-3"]).exit_code() == "0:0"
    shards = sorted(tmp_path.glob("config.shard-*-of-3.h5"))
    assert len(shards) == 3
    epitome("merge", *shards, "-o", tmp_path / "merged.h5")
    assert_same_trials(tmp_path / "merged.h5", unbroken_run(config))


def test_srun_without_pmix_is_refused(cluster, tmp_path):
    command = ["srun", "--mpi=none", "--nodes=2", PROGRAM, "run", finite_config(tmp_path)]
    assert "srun --mpi=pmix" in cluster.call(*command, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.glob("*.h5*"))


def test_srun_without_pmix_is_refused_from_an_interactive_shell_too(cluster, tmp_path):
    command = ["env", "SLURM_PTY_PORT=1", "srun", "--mpi=none", "--nodes=2", PROGRAM, "run"]
    said = cluster.call(*command, finite_config(tmp_path), status=2, cwd=tmp_path).stderr
    assert "srun --mpi=pmix" in said


def test_own_methods_on_two_nodes_survive_a_kill_and_end_in_a_table(cluster, real_data, tmp_path):
    config, results = conference_config(real_data, tmp_path), tmp_path / "results.h5"
    job = Job(cluster, "srun.sbatch", config, "-o", results)
    wait_for_trials(results, 5)
    os.kill(int((tmp_path / "results.h5.lock").read_text().split()[1]), signal.SIGKILL)
    assert job.exit_code() != "0:0"

    def resume():
        assert Job(cluster, "srun.sbatch", config, "-o", results).exit_code() == "0:0"
        assert attributes(results)["hosts"] == "n1,n2"

    finish_after_kill(config, resume)


def test_a_job_requeues_itself_at_its_time_limit_until_it_is_done(cluster, tmp_path):
    results = tmp_path / "results.h5"
    job = Job(cluster, "requeue.sbatch", stuck_config(tmp_path), "-o", results)
    wait_for_trials(results, 20)
    config = finite_config(tmp_path)  # for the second start
    # That brings the warning due, which SLURM sends at its next check, within half a minute.
    job.update("TimeLimit=2")
    wait_until(lambda: job.field("JobState") == "PENDING", "the job is requeued")
    assert not attributes(results)["complete"]
    # Not at once: a node refuses a job in the second in which it ended the job's last start.
    job.update("TimeLimit=60", "StartTime=now+3")
    assert (job.exit_code(), job.field("Restarts")) == ("0:0", "1")
    assert_same_trials(results, unbroken_run(config))


def test_a_split_on_two_nodes_gives_the_labels_of_one_process(cluster, tmp_path):
    table = tmp_path / "table.npy"
    np.save(table, np.random.default_rng(1).standard_normal((300_000, 2)))
    options = ["--parts", "80,20", "--effort", "1"]
    job = Job(cluster, "split.sbatch", table, *options, "-o", tmp_path / "labels.csv")
    assert job.exit_code() == "0:0"
    said = (tmp_path / f"slurm-{job.id}.out").read_text()
    assert said.count("2 parts of 240000, 60000 rows") == 1 and "alone" not in said
    assert (tmp_path / "labels.csv").read_text() == epitome("split", table, *options).stdout


def type_in_shell(cluster, folder, launcher, line):
    """Type a line into the shell that `launcher` opens on a terminal, and return its status."""
    (folder / "typed.sh").write_text(f"{line}\necho $? > status\n")
    terminal, shell_side = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], shell_side)
    with subprocess.Popen(
        launcher.split(), cwd=folder, env=cluster.environment, start_new_session=True, **streams
    ) as shell:
        os.write(terminal, b". ./typed.sh > slurm-typed.out 2>&1; exit\n")
        try:
            wait_until((folder / "status").exists, "the typed command has ended", seconds=120)
        finally:
            cluster.cancel_jobs()
            shell.kill()
    return int((folder / "status").read_text())


PMIX_SHELL = "srun --mpi=pmix -n2 --pty bash --norc"
BATCH = "sbatch --wait -n1 --wrap 'epitome run config.yaml'"


@pytest.mark.parametrize(
    "launcher, line, ranks",
    [
        (PMIX_SHELL, "epitome run config.yaml", 1),
        (PMIX_SHELL, "setsid --wait epitome run config.yaml < /dev/null", 1),
        (PMIX_SHELL, BATCH, 1),
        ("srun --mpi=none -n2 --pty bash --norc", BATCH, 1),
        (PMIX_SHELL, "srun --overlap --mpi=pmix -n2 epitome run config.yaml", 2),
    ],
)
def test_a_shell_is_no_launcher(cluster, tmp_path, launcher, line, ranks):
    finite_config(tmp_path)
    assert type_in_shell(cluster, tmp_path, launcher, line) == 0
    assert attributes(tmp_path / "config.h5")["ranks"] == ranks


def test_a_step_without_pmix_does_not_use_that_of_its_shell(cluster, tmp_path):
    line = f"srun --overlap --mpi=none -n2 epitome run {finite_config(tmp_path)}"
    assert type_in_shell(cluster, tmp_path, PMIX_SHELL, line) == 2
    assert "srun --mpi=pmix" in (tmp_path / "slurm-typed.out").read_text()


@pytest.mark.parametrize("tasks", [1, 2])
def test_each_task_of_a_script_runs_all_its_commands(cluster, tmp_path, tasks):
    run = f"epitome run {finite_config(tmp_path)}"
    line = f"{run} -o a$SLURM_PROCID.h5; {run} -o b$SLURM_PROCID.h5"
    cluster.call("srun", "--mpi=pmix", f"-n{tasks}", "sh", "-ec", line, cwd=tmp_path, timeout=120)
    assert [attributes(path)["complete"] for path in tmp_path.glob("*.h5")] == [True] * 2 * tasks


@pytest.mark.parametrize("mpi", ["pmix", "none"])
def test_no_task_of_a_farm_is_dropped(cluster, tmp_path, mpi):
    (tmp_path / "rows.txt").write_text("1 2 0\n")
    line = "exec epitome median rows.txt -o $SLURM_PROCID.tsv"
    cluster.call("srun", f"--mpi={mpi}", "-n2", "sh", "-c", line, cwd=tmp_path, timeout=120)
    assert len(list(tmp_path.glob("*.tsv"))) == 2
