import shutil

import pytest
from harness import ROOT, call


@pytest.fixture(scope="session")
def git_url(tmp_path_factory):
    """A repository with the working tree's files, which may be uncommitted or from an archive."""
    folder = tmp_path_factory.mktemp("repository") / "epitome"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    call("git", "init", "--initial-branch=main", cwd=folder)
    call("git", "add", ".", cwd=folder)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    call("git", *identity, "commit", "--no-gpg-sign", "-m", "Test", cwd=folder)
    return folder.as_uri()


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
