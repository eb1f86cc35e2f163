"""Damaged results, locks of dead nodes, folders that cannot be synced, and SLURM's shells."""

import fcntl
import os
import random
import signal
import struct
import sys

import pytest
from harness import PROGRAM, call, epitome, refusal, summary
from runs import ENDLESS, BackgroundRun, synthetic, table, wait_for_trials

# It fails the call of fsync on a folder whose number FAILING_SYNC gives.
FAILING_SYNC = r"""
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
int fsync(int descriptor) {
    static int calls;
    struct stat status;
    fstat(descriptor, &status);
    errno = EIO;
    return S_ISDIR(status.st_mode) && ++calls == atoi(getenv("FAILING_SYNC")) ? -1 : 0;
}
"""


@pytest.fixture
def results(tmp_path):
    return tmp_path / "results.h5"


def test_a_heap_on_which_hdf5_loops_is_refused_by_every_reader(results, tmp_path):
    from epitome import load_results

    config = synthetic(tmp_path)
    epitome("run", config, "-o", results)
    content = bytearray(results.read_bytes())
    struct.pack_into("<Q", content, content.index(b"GCOL") + 24, 2048)  # The first text's size.
    results.write_bytes(content)
    merged = tmp_path / "merged.h5"
    for words in (
        ["status", results],
        ["merge", results, "-o", merged],
        ["run", config, "-o", results],
    ):
        assert "damaged" in refusal(*words, timeout=120)
    with pytest.raises(ValueError, match="damaged"):
        load_results(results)
    assert results.read_bytes() == content


def test_no_flipped_bit_crashes_or_hangs_a_merge(results, tmp_path):
    epitome("run", synthetic(tmp_path, repeats=5), "-o", results)
    content, chance = results.read_bytes(), random.Random(1)
    statuses = set()
    for offset in chance.sample([i for i, byte in enumerate(content) if byte], 40):
        damaged = bytearray(content)
        damaged[offset] ^= 1 << chance.randrange(8)
        results.write_bytes(damaged)
        merged = tmp_path / f"{offset}.h5"
        statuses.add(epitome("merge", results, "-o", merged, status=None, timeout=120).returncode)
    assert statuses == {0, 2}


def test_a_kernel_lock_whose_holder_is_silent_is_taken_over(results, tmp_path):
    with open(f"{results}.lock", "w") as lock:
        print("far-node 7 12", file=lock, flush=True)
        fcntl.lockf(lock, fcntl.LOCK_EX)
        assert summary("run", synthetic(tmp_path), "-o", results)["complete"]
    assert not os.path.exists(f"{results}.lock")


def test_a_suspended_run_on_this_host_keeps_its_lock(results, tmp_path):
    config = synthetic(tmp_path, cost=[0, ENDLESS], methods=["sleep"])
    with BackgroundRun(config, results) as run:
        wait_for_trials(results, 1)
        run.process.send_signal(signal.SIGSTOP)
        assert "another run" in refusal("run", config, "-o", results)


@pytest.mark.parametrize("failing, stored", [(1, 0), (2, 3)])
def test_a_folder_that_cannot_be_synced_keeps_the_journal(results, tmp_path, failing, stored):
    """The first sync is for the journal's name, and the second for the results file's."""
    library = tmp_path / "failing.so"
    call("cc", "-shared", "-fPIC", "-xc", "-", "-o", library, input=FAILING_SYNC)
    faulty = os.environ | {"LD_PRELOAD": str(library), "FAILING_SYNC": str(failing)}
    faulty["ASAN_OPTIONS"] = "verify_asan_link_order=0:detect_leaks=0"
    config = synthetic(tmp_path, repeats=3)
    assert "cannot sync" in epitome("run", config, "-o", results, env=faulty, status=1).stderr
    assert os.path.exists(f"{results}.journal")
    assert summary("run", config, "-o", results)["resumed"] == stored
    assert len(table(results)) == 3


def test_in_a_slurm_shell_only_a_typed_command_may_be_alone(tmp_path):
    in_shell = os.environ | {"SLURM_PTY_PORT": "1", "SLURM_STEP_NUM_TASKS": "4"}
    run = [PROGRAM, "run", synthetic(tmp_path)]
    as_task = call(*run, cwd=tmp_path, env=in_shell, start_new_session=True, status=2)
    assert "srun --mpi=pmix" in as_task.stderr
    typed = "import pty, sys; sys.exit(pty.spawn(sys.argv[1:]) >> 8)"
    call(sys.executable, "-c", typed, *run, cwd=tmp_path, env=in_shell, input="")
    assert (tmp_path / "config.h5").exists()
