"""The example configs on the real conference pairs and PrefLib files."""

import shutil

from conference import conference_config, finish_after_kill
from harness import ROOT, epitome
from runs import BackgroundRun, run_config, wait_for_trials


def test_own_methods_on_the_conference_pairs_survive_a_kill_and_end_in_a_table(real_data, tmp_path):
    config = conference_config(real_data, tmp_path)
    with BackgroundRun(config, tmp_path / "results.h5", ranks=2):
        wait_for_trials(tmp_path / "results.h5", 5)
    finish_after_kill(
        config, lambda: epitome("run", config, "-o", tmp_path / "results.h5", ranks=3)
    )


def test_a_folder_of_preflib_files_is_one_config(real_data, tmp_path):
    shutil.copy(ROOT / "examples" / "own-methods" / "preflib.yaml", tmp_path)
    (tmp_path / "preflib").symlink_to(real_data / "correspondences" / "preflib")
    results = run_config(tmp_path / "preflib.yaml")
    assert results.trials.files.nunique() == len(list(tmp_path.glob("preflib/*.soc"))) > 1
    assert (
        results.complete
        and len(results.trials) + len(results.skipped) == 3 * results.trials.files.nunique()
    )
    assert (results.trials.gap[results.trials.method == "minimisation"] == 0).all()
