"""Ranks are one job only if they have one command. tests/slurm has the same under SLURM."""

import os
import shutil
from pathlib import Path

import pytest
from harness import PROGRAM, ROOT, call, epitome
from runs import attributes, synthetic, table

RANK = "$OMPI_COMM_WORLD_RANK"
for_each_shell = pytest.mark.parametrize("form", ["exec {}", "{}; true"], ids=["exec", "script"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}:{os.environ['PATH']}")
    shutil.copy(ROOT / "examples" / "patients.csv", "table.csv")
    return tmp_path


def on_ranks(line, ranks=2):
    return call("mpirun", "--oversubscribe", "-n", ranks, "sh", "-ec", line, timeout=120)


@for_each_shell
def test_ranks_with_their_own_outcomes_are_not_pooled(folder, form):
    epitome("split", "table.csv", "--folds", 2, "--seed", 7, "-o", "arms.csv")
    rows = (folder / "table.csv").read_text().splitlines()
    grown = [f"{rows[0]},y0,y1", *(f"{r},{i % 7},{i % 11}" for i, r in enumerate(rows[1:]))]
    (folder / "grown.csv").write_text("\n".join(grown))
    line = "epitome effect grown.csv arms.csv --folds 2 --seed 7 --draws 19 --ignore y0,y1"
    on_ranks(form.format(f"{line} --outcome y{RANK} -o {RANK}.txt"))
    for rank in 0, 1:
        alone = call(*line.split(), "--outcome", f"y{rank}").stdout
        assert (folder / f"{rank}.txt").read_text() == alone


@for_each_shell
def test_each_rank_may_run_its_own_shard(folder, form):
    on_ranks(form.format(f"epitome run {synthetic(folder, repeats=4)} --shard {RANK}/2"))
    shards = sorted(folder.glob("*.h5"))
    assert len(shards) == 2 and all(attributes(shard)["complete"] for shard in shards)


def test_a_command_that_cannot_share_its_work_runs_on_each_rank_that_has_its_own(folder):
    for rank, row in enumerate(["1 2 0\n", "2 0 1\n"]):
        (folder / f"in{rank}.txt").write_text(row)
    on_ranks(f"exec epitome median in{RANK}.txt -o out{RANK}.txt")
    assert [(folder / f"out{rank}.txt").read_text() for rank in (0, 1)] == ["1 2 0\n", "2 0 1\n"]


@pytest.mark.parametrize(
    "line",
    [
        f"cd {RANK}; exec epitome split table.csv --folds 2 -o labels.csv",
        f"exec epitome split - --folds 2 < {RANK}/table.csv > {RANK}/labels.csv",
    ],
    ids=["folder", "input"],
)
def test_the_same_words_on_other_data_are_another_command(folder, line):
    for rank in 0, 1:
        (folder / str(rank)).mkdir()
        (folder / f"{rank}/table.csv").write_text("x\n" + "1\n2\n" * (rank + 2))
    on_ranks(line)
    assert [len((folder / f"{r}/labels.csv").read_text().split()) for r in (0, 1)] == [5, 7]


def test_a_run_joins_its_copies_from_a_script_and_later_calls_work_alone(folder):
    run = f"epitome run {synthetic(folder)}"
    on_ranks(f"{run} -o joint.h5; {run} -o {RANK}.h5; exec epitome split table.csv --folds 2")
    assert [attributes(f"{name}.h5")["ranks"] for name in ("joint", 0, 1)] == [2, 1, 1]


def test_one_rank_may_call_the_program_twice(folder):
    run = f"epitome run {synthetic(folder)}"
    on_ranks(f"{run} -o a.h5; {run} -o b.h5", ranks=1)
    assert len(table("a.h5")) == len(table("b.h5")) > 0


def test_a_script_may_call_the_program_on_one_rank_only(folder):
    on_ranks(f"if [ {RANK} = 1 ]; then epitome split table.csv --folds 2 -o labels.csv; true; fi")
    assert (folder / "labels.csv").exists()


def test_libraries_of_absent_fabrics_are_loaded_only_under_a_setting_of_the_users(folder):
    def loads_them(*options, home=folder):
        line = ["mpirun", "--oversubscribe", *options, "-n", 2, "env", "LD_DEBUG=files"]
        line += [f"HOME={home}", PROGRAM, "run", synthetic(folder), "--dry-run"]
        return "libpsm" in call(*line).stderr

    if any(Path("/dev").glob("hfi1*")) or not loads_them("--mca", "mtl", "^ofi"):
        pytest.skip("this MPI has no library for a fabric that this machine lacks")
    assert not loads_them()
    (folder / "own" / ".openmpi").mkdir(parents=True)
    (folder / "own" / ".openmpi" / "mca-params.conf").write_text("mtl = ^ofi  # mine\n")
    assert loads_them(home=folder / "own")
