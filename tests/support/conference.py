"""The guide's experiment on the real conference pairs, from its config to the paper's table."""

import shutil
import sys

from harness import BUILD, ROOT, call
from runs import assert_same_trials, status, table, unbroken_run


def conference_config(real_data, folder):
    shutil.copytree(ROOT / "examples" / "own-methods", folder, dirs_exist_ok=True)
    (folder / "conference").symlink_to(real_data / "correspondences" / "conference2018")
    config = folder / "conference.yaml"
    config.write_text(config.read_text().replace("python3", sys.executable))
    return config


def finish_after_kill(config, resume):
    """Check that `resume()` completes the killed run beside `config`, and report on it."""
    results = config.with_name("results.h5")
    killed = status(results)
    assert 0 < killed["done"] < killed["tasks"] == 21 * 6
    resume()
    assert_same_trials(results, unbroken_run(config))
    assert (
        table(results, "answer_values") == table(config.with_name("unbroken.h5"), "answer_values")
    ).all()

    options = ["-o", "page.html", "--rank", "f1", "--tables", "tables", "--figures", "figures"]
    call(BUILD / "bin" / "epitome-report", results, *options, cwd=config.parent)
    latex = (config.parent / "tables" / "ranking_f1.tex").read_text()
    assert all(word in latex for word in ("tabular", "greedy", "majority", "minimisation"))
    assert (config.parent / "figures" / "critical_difference_f1.pdf").stat().st_size > 0
