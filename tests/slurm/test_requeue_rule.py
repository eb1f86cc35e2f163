"""When requeue.sbatch asks for another start, with stand-ins for SLURM's two commands."""

import os

import pytest
from harness import PROGRAM, ROOT, call
from runs import synthetic

# It runs the program, and gives the status of a run that the time limit has stopped.
SRUN = '#!/bin/bash\nwhile [[ $1 == --* ]]; do shift; done\n"$@"\nexit 75\n'


@pytest.mark.parametrize("failures, requeues", [(0.5, True), (1, False)])
def test_a_job_that_only_failed_is_not_requeued(tmp_path, failures, requeues):
    for name, script in ("srun", SRUN), ("scontrol", "#!/bin/sh\ntouch requeued\n"):
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "EPITOME": str(PROGRAM)}
    command = [
        "bash",
        ROOT / "slurm" / "requeue.sbatch",
        synthetic(tmp_path, failures=failures, repeats=20),
    ]
    call(*command, cwd=tmp_path, env=os.environ | variables, status=75)
    assert (tmp_path / "requeued").exists() == requeues
