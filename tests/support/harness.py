"""Where the program and the real data are, and how tests and benchmarks call them."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EPITOME_BUILD_DIR", ROOT / "build" / "release"))
PROGRAM = BUILD / "bin" / "epitome"
SHARED = Path(os.environ.get("EPITOME_SHARED", ROOT.parent / "shared"))

sys.path.insert(0, str(BUILD / "python"))
os.environ.setdefault("OMPI_ALLOW_RUN_AS_ROOT", "1")
os.environ.setdefault("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")


def call(*command, status=0, timeout=900, **options):
    """Run a command, and fail unless it exits with `status` (None accepts any)."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, capture_output=True, text=True, errors="replace", timeout=timeout, **options
    )
    assert status in (
        None,
        done.returncode,
    ), f"{words}: {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def epitome(*arguments, ranks=None, **options):
    """Run the program, under mpirun if `ranks` is given."""
    launcher = ["mpirun", "--oversubscribe", "-n", ranks] if ranks else []
    return call(*launcher, PROGRAM, *arguments, **options)


def summary(*arguments, **options):
    """The program's --json summary."""
    return json.loads(epitome(*arguments, "--json", **options).stdout)


def refusal(*arguments, **options):
    """The message with which the program refuses bad input."""
    return epitome(*arguments, status=2, **options).stderr


def judge(name, *arguments):
    """The verdict of the independent scorer `name`: median or split."""
    return json.loads(call(sys.executable, SHARED / "judge" / f"{name}.py", *arguments).stdout)
