import os
import shutil
import sys

import pytest
from harness import BUILD, call
from main_job import check_programs, check_python


@pytest.mark.skipif(
    not shutil.which("dpkg-shlibdeps") or sys.prefix != "/usr",
    reason="needs dpkg-dev and a build against Debian's packages",
)
def test_the_debian_package_names_its_dependencies_and_runs(tmp_path):
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("epitome_*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends").stdout
    for name in ("openmpi-bin", "libboost-mpi", "libhdf5", "libhwy", "python3-h5py"):
        assert name in depends
    call("dpkg-deb", "--extract", package, "root")
    prefix = tmp_path / "root" / "usr"
    check_programs(prefix)
    modules = prefix / "lib" / "python3" / "dist-packages"
    check_python(sys.executable, env={**os.environ, "PYTHONPATH": str(modules)})
