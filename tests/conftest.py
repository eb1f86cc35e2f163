import pytest
from harness import SHARED

CTEST_SKIP_STATUS = 77


@pytest.fixture
def real_data():
    """The folder of real tables and correspondences, which is no part of the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip(f"no real data in {SHARED} (set EPITOME_SHARED)")
    return SHARED / "data"


def pytest_sessionfinish(session, exitstatus):
    """Make ctest list a file as skipped if nothing in it failed but something did not run."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus == 0 and reporter.stats.get("skipped"):
        session.exitstatus = CTEST_SKIP_STATUS
