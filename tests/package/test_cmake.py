import os

from harness import BUILD, call
from main_job import check_library, check_programs


def test_an_installation_serves_find_package_and_runs_after_a_move(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    prefix = (tmp_path / "first").rename(tmp_path / "moved here")
    check_library(f"-DCMAKE_PREFIX_PATH={prefix}")
    check_programs(prefix)


def test_the_installed_headers_can_all_be_included_together(tmp_path):
    call("cmake", "--install", BUILD, "--prefix", tmp_path)
    headers = sorted((tmp_path / "include").rglob("*.hpp"))
    assert headers
    source = "".join(f'#include "{header}"\n' for header in headers)
    compiler = os.environ.get("CXX", "c++")
    call(compiler, "-std=c++20", "-fsyntax-only", "-Iinclude", "-xc++", "-", input=source)


def test_fetch_content_builds_the_library_without_mpi_or_hdf5(git_url):
    absent = ["MPI", "HDF5", "Boost", "yaml-cpp", "pugixml", "Python"]
    check_library(
        f"-DEPITOME_URL={git_url}", *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent)
    )
