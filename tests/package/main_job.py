"""What every kind of installation must be able to do, from the current folder."""

import json
import shutil
from pathlib import Path

from harness import ROOT, call

PYTHON_JOB = """
import epitome
print(epitome.median([[0, 1, 2], [0, 1, 2], [1, 0, 2]]).sod)
print(epitome.split([[x] for x in range(10)], parts=[80, 20]).sizes)
"""


def check_library(*cmake_flags):
    shutil.copytree(ROOT / "examples" / "cpp", "user")
    call("cmake", "-S", "user", "-B", "built", "-G", "Ninja", *cmake_flags)
    call("cmake", "--build", "built", timeout=1700)
    assert call("built/both_jobs").stdout.startswith("SOD 4, optimal\nsizes 800 and 200")
    assert call("built/merge_alignments").stdout == "cat = chat, 2 votes\ndog = chien, 2 votes\n"


def check_programs(prefix):
    program, shared = prefix / "bin" / "epitome", prefix / "share" / "epitome"
    Path("rows.txt").write_text("0 1 2\n0 1 2\n1 0 2\n")
    assert json.loads(call(program, "median", "rows.txt", "--json").stdout)["sod"] == 2
    config = shared / "configs" / "smoke" / "split.yaml"
    call("mpirun", "--oversubscribe", "-n", 2, program, "run", config, "-o", "results.h5")
    call(prefix / "bin" / "epitome-report", "results.h5", "-o", "report.html")
    assert "The run is complete" in Path("report.html").read_text()
    assert {p.name for p in (shared / "slurm").iterdir()} == {
        p.name for p in (ROOT / "slurm").iterdir()
    }


def check_python(python, **options):
    assert call(python, "-c", PYTHON_JOB, **options).stdout.splitlines() == ["2.0", "[8, 2]"]
