"""C++ that follows the manual of release 1.1 builds on an installation of the present one."""

import shutil
from pathlib import Path

from harness import BUILD, call


def test_the_examples_and_the_names_of_the_manual_compile_link_and_run(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", "prefix")
    shutil.copy(Path(__file__).parent / "cpp" / "shown_names.cpp", "examples/cpp")
    prefix = f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"
    for project in "cpp", "own-program":
        call("cmake", "-S", f"examples/{project}", "-B", project, "-G", "Ninja", prefix)
        call("cmake", "--build", project)
    assert call("cpp/both_jobs").stdout.startswith("SOD 4, optimal\nsizes 800 and 200")
    assert call("cpp/merge_alignments").stdout == "cat = chat, 2 votes\ndog = chien, 2 votes\n"
    call("cpp/own_distance")
    call("cpp/shown_names")
    call("own-program/my_epitome", "median", "examples/permutations.txt", "--method", "first-come")
