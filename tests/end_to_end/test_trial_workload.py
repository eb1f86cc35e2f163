"""Simulated trials keep their level, and their yardsticks are what they are called."""

import numpy as np
import pandas as pd
import pytest
import yaml
from harness import epitome, refusal

from epitome import load_results

NOISE = 0.5


def write_config(folder, instances, **keys):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(400, 2)), columns=["a", "b"])
    table = table.assign(site=np.arange(400) // 8, y=table.a + NOISE * random.normal(size=400))
    table.assign(y=table.y + NOISE * np.sin(table.site) * ("group" in instances)).to_csv(
        folder / "t.csv", index=False
    )
    instances = {"files": "t.csv", "outcome": "y", "columns": ["a", "b"], **instances}
    (folder / "c.yaml").write_text(
        yaml.safe_dump({"workload": "trial", "instances": instances, **keys})
    )
    return folder / "c.yaml"


def simulate(folder, instances, methods, **keys):
    keys = {"repeats": 4, "allocations": 100, "draws": 99, **keys}
    config = write_config(folder, instances, methods=[{"name": name} for name in methods], **keys)
    epitome("run", config, "-o", folder / "r.h5")
    return load_results(folder / "r.h5").trials.groupby("method").mean(numeric_only=True)


@pytest.mark.parametrize(
    "instances, parts",
    [({"n": 40}, [1, 1]), ({"n": 40}, [2, 1, 1]), ({"group": "site", "clusters": 20}, [1, 1])],
)
def test_valid_analyses_reject_about_one_true_null_in_twenty(tmp_path, instances, parts):
    means = simulate(
        tmp_path,
        instances,
        ["allocate", "enrolment", "rerandomisation", "t-test", "regression"],
        parts=parts,
    )
    # 400 trials, of which a hundred may share their 99 draws, give a standard error of 0.016.
    assert means.rejects.between(0.005, 0.1).all()
    assert means.covers.between(0.9, 0.995).all()


def test_balance_and_adjustment_leave_only_the_noise_and_a_t_test_wastes_the_balance(tmp_path):
    means = simulate(tmp_path, {"n": 120}, ["allocate", "t-test", "regression", "fair-then-t-test"])
    unexplained = NOISE / np.hypot(1, NOISE)
    assert means.width["t-test"] == pytest.approx(
        2 * 1.98 * np.hypot(1, NOISE) * np.sqrt(4 / 120), rel=0.15
    )
    assert means.width_ratio["regression"] == pytest.approx(unexplained, rel=0.2)
    assert means.width_ratio["allocate"] == pytest.approx(unexplained, rel=0.2)
    assert means.rejects["fair-then-t-test"] < 0.005


@pytest.mark.parametrize(
    "instances, cause", [({"n": 500}, "cannot draw 500"), ({"clusters": 5}, "with a 'group'")]
)
def test_a_cohort_that_cannot_be_drawn_is_refused(tmp_path, instances, cause):
    config = write_config(tmp_path, instances, methods=[{"name": "fair"}])
    assert cause in refusal("run", config, "--dry-run")
