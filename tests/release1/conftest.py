import os
import shutil
import sys
from pathlib import Path

import pytest
from harness import BUILD

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def a_users_folder(tmp_path, monkeypatch):
    """Work in a copy of release 1.0's files, with the present build on the paths."""
    for folder in ("inputs", "interface"):
        shutil.copytree(HERE / folder, tmp_path, dirs_exist_ok=True)
    shutil.copytree(HERE / "stored", tmp_path / "stored")
    monkeypatch.chdir(tmp_path)
    path = [str(BUILD / "bin"), os.path.dirname(sys.executable), os.environ["PATH"]]
    monkeypatch.setenv("PATH", os.pathsep.join(path))
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"))
