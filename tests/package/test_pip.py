import os
import re
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from harness import BUILD, ROOT, call
from main_job import check_python

pytestmark = pytest.mark.skipif(
    not find_spec("scikit_build_core"), reason="needs scikit-build-core, as in environment.yml"
)

OFFLINE = ["--no-build-isolation", "--no-index", "--no-deps"]
PYTHON = "venv/bin/python"
OF_EVERY_LINUX = {"libc", "libm", "libdl", "libpthread", "libgcc_s", "libstdc++", "libz"}


def check_installation():
    check_python(PYTHON)
    call(
        "venv/bin/epitome-report",
        next((ROOT / "tests" / "samples").glob("*.h5")),
        "-o",
        "report.html",
    )
    assert "<svg" in Path("report.html").read_text()


def test_pip_finds_the_project_at_a_git_url_and_installs_it_from_its_folder(git_url):
    call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    install = [PYTHON, "-m", "pip", "install", *OFFLINE]
    assert "Would install epitome-" in call(*install, "--dry-run", f"git+{git_url}").stdout
    # Beside the other builds, a compiler cache knows the objects.
    with tempfile.TemporaryDirectory(dir=BUILD.parent) as folder:
        options = {"env": {"CXX": "c++"} | dict(os.environ), "timeout": 1700}
        call(*install, f"--config-settings=build-dir={folder}", ROOT, **options)
    check_installation()


@pytest.mark.skipif(
    not find_spec("auditwheel") or not Path("/usr/include/hwy").exists(),
    reason="needs auditwheel, and the system's packages of the libraries",
)
def test_the_wheel_carries_its_libraries():
    call(ROOT / "packaging" / "build_wheel.sh", sys.executable, ".", timeout=1700)
    (wheel,) = Path().glob("epitome-*manylinux*.whl")
    call(sys.executable, "-m", "venv", "--without-pip", "venv")
    call(sys.executable, "-m", "pip", "--python", PYTHON, "install", *OFFLINE, wheel)
    (module,) = Path("venv").resolve().glob("lib/python3.??/site-packages/epitome/_native*.so")
    libraries = dict(
        re.findall(r"(lib[\w+]+)\S* => (\S+)", call("ldd", module, env={"PATH": os.defpath}).stdout)
    )
    outside = {name for name, path in libraries.items() if "epitome.libs" not in path}
    assert "libhwy" in libraries and outside <= OF_EVERY_LINUX
    # There is no index here, so NumPy and the rest are borrowed.
    (module.parents[1] / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    check_installation()
