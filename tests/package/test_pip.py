import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from harness import ROOT, call
from main_job import check_python

pytestmark = pytest.mark.skipif(
    not find_spec("scikit_build_core"), reason="needs scikit-build-core, as in environment.yml"
)

OFFLINE = ["--no-build-isolation", "--no-index", "--no-deps"]
PYTHON = "venv/bin/python"


@pytest.fixture(autouse=True)
def empty_environment(outside_the_checkout):
    call(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")


def check_installation():
    check_python(PYTHON)
    call(
        "venv/bin/epitome-report",
        next((ROOT / "tests" / "samples").glob("*.h5")),
        "-o",
        "report.html",
    )
    assert "<svg" in Path("report.html").read_text()


def test_pip_installs_from_a_git_url(git_url):
    call(PYTHON, "-m", "pip", "install", *OFFLINE, f"git+{git_url}")
    check_installation()


def test_pip_installs_a_wheel(git_url):
    call(PYTHON, "-m", "pip", "wheel", *OFFLINE, f"git+{git_url}")
    (wheel,) = Path().glob("epitome-*.whl")
    call(PYTHON, "-m", "pip", "install", *OFFLINE, wheel)
    check_installation()
