import os
import shutil
import sys
from pathlib import Path

import pytest
from harness import BUILD

HERE = Path(__file__).parent


@pytest.fixture
def release():
    """Whose samples are in the folder `stored`. A test may take it as a parameter."""
    return "1.0"


@pytest.fixture(autouse=True)
def a_users_folder(tmp_path, monkeypatch, release):
    """Work in a copy of a release's files, with the present build on the paths."""
    for folder in ("inputs", "interface"):
        shutil.copytree(HERE / folder, tmp_path, dirs_exist_ok=True)
    shutil.copytree(HERE.parent / "samples" / release, tmp_path / "stored")
    monkeypatch.chdir(tmp_path)
    path = [str(BUILD / "bin"), os.path.dirname(sys.executable), os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(path))
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"))
