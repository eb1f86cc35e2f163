"""The figures of the split workload that train a model."""

import json

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import epitome, refusal
from table_files import labels_of


def config_in(folder, instances, **keys):
    path = folder / "config.yaml"
    path.write_text(json.dumps({"workload": "split", "instances": instances, **keys}))
    return path


def trials_of(config):
    output = config.with_suffix(".h5")
    epitome("run", config, "-o", output)
    with h5py.File(output) as file:
        return pd.DataFrame(file["trials"][:])


@pytest.mark.parametrize("has_classes", [False, True])
def test_the_linear_model_and_the_tree_make_scikit_learns_errors(tmp_path, has_classes):
    linear, trees = pytest.importorskip("sklearn.linear_model"), pytest.importorskip("sklearn.tree")
    random = np.random.default_rng(1)
    # With one column no two cuts tie, which scikit-learn would settle at random.
    x = random.normal(size=(300, 1))
    x, y = (x - x.mean()) / x.std(), np.sin(2 * x[:, 0]) + random.normal(size=300) / 2
    y = np.where(y > 0, "yes", "no") if has_classes else (y - y.mean()) / y.std()
    pd.DataFrame({"x": x[:, 0], "y": y}).to_csv(tmp_path / "t.csv", index=False)
    methods, measures = [{"name": "holdout", "split_seed": 0}], ["linear_error", "tree_error"]
    instances = {"files": ["t.csv"], "target": "y"}
    config = config_in(tmp_path, instances, methods=methods, parts=[2, 1], measures=measures)
    trial = trials_of(config).iloc[0]
    test = labels_of(tmp_path / "t.csv", "--parts", "2,1", "--target", "y") == 1
    models = (
        (linear.RidgeClassifier(10), trees.DecisionTreeClassifier(min_samples_leaf=5))
        if has_classes
        else (linear.Ridge(10), trees.DecisionTreeRegressor(min_samples_leaf=5))
    )
    for measure, model in zip(measures, models):
        answers = model.fit(x[~test], y[~test]).predict(x[test])
        losses = answers != y[test] if has_classes else (answers - y[test]) ** 2
        assert trial[measure] == pytest.approx(losses.mean(), rel=1e-4)


def test_holdout_misses_the_error_on_fresh_rows_by_less_than_a_random_split(tmp_path):
    instances = {"generator": "regression", "n": 300, "dimension": 5}
    methods = [{"name": "holdout", "effort": 1}, {"name": "random"}]
    keys = {"methods": methods, "parts": [9, 1], "repeats": 40, "measures": ["linear_miss"]}
    trials = trials_of(config_in(tmp_path, instances, **keys))
    misses = (trials.linear_miss**2).groupby(trials.method).mean() ** 0.5
    assert 0 < misses[b"holdout"] < 0.8 * misses[b"random"]


def test_a_miss_is_refused_where_no_rows_are_left_over(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{i},{i % 7}\n" for i in range(30)))
    keys = {"methods": [{"name": "fair"}], "folds": 2, "measures": ["tree_miss"]}
    config = config_in(tmp_path, {"files": ["t.csv"], "target": "y"}, **keys)
    assert "'n' below" in refusal("run", config, "-o", tmp_path / "out.h5")
