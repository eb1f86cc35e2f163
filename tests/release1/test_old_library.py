"""C++ that was written against release 1.0 builds on an installation of the present one."""

from pathlib import Path

from harness import BUILD, call

PROJECT = Path(__file__).parent / "cpp"


def test_the_examples_and_every_public_declaration_compile_link_and_run(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", "prefix")
    call("cmake", "-S", PROJECT, "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}")
    call("cmake", "--build", "build")
    assert call("build/both_jobs").stdout.startswith("SOD 4, optimal\nsizes 800 and 200")
    call("build/own_distance")
    call("build/declarations")
