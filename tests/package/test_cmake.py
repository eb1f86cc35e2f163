import os
import shutil

from harness import BUILD, ROOT, call
from main_job import check_library, check_programs
from runs import table, write_config


def test_an_installation_serves_find_package_and_runs_after_a_move(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    check_library(f"-DCMAKE_PREFIX_PATH={prefix}")
    check_programs(prefix)


def test_a_short_main_outside_the_checkout_has_the_whole_program(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    main = shutil.copytree(ROOT / "examples" / "own-program", tmp_path / "user") / "main.cpp"
    crash = 'add_median_method("crash", [](auto&&...) -> Correspondence { __builtin_trap(); });'
    main.write_text(main.read_text().replace("return run_", f"{crash} return run_"))
    call("cmake", "-S", "user", "-B", "built", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", "built")
    config = write_config(tmp_path, methods=["crash", "first-come", "minimisation"], repeats=4)
    call("mpirun", "--oversubscribe", "-n", 2, "built/my_epitome", "run", config, status=1)
    trials, failures = table("config.h5"), table("config.h5", "failures")
    assert len(trials) == 8 and trials["gap"].min() == 0 < trials["gap"].max()
    assert len(failures) == 4 and all(b"killed by signal" in text for text in failures["message"])


def test_the_installed_headers_can_all_be_included_together(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path)
    headers = sorted((tmp_path / "include").rglob("*.hpp"))
    assert headers
    source = "".join(f'#include "{header}"\n' for header in headers)
    compiler = os.environ.get("CXX", "c++")
    call(compiler, "-std=c++20", "-fsyntax-only", "-Iinclude", "-xc++", "-", input=source)


def test_fetch_content_builds_the_library_without_mpi_or_hdf5(git_url):
    absent = ["MPI", "HDF5", "Boost", "yaml-cpp", "LibXml2", "Python"]
    check_library(
        f"-DEPITOME_URL={git_url}", *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent)
    )
