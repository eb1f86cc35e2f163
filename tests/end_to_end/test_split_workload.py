"""The split workload of `epitome run`."""

import json
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import ROOT, epitome, refusal, summary

PATIENTS = {"files": ["patients.csv"]}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("patients.csv", "visits.csv"):
        shutil.copy(ROOT / "examples" / name, name)


def write_config(instances, **keys):
    config = {"workload": "split", "instances": instances, "methods": [{"name": "hmp"}], **keys}
    with open("config.yaml", "w") as file:
        json.dump(config, file, indent=1)
    return "config.yaml"


def trials(config, output="out.h5", **options):
    epitome("run", config, "-o", output, **options)
    with h5py.File(output) as file:
        return pd.DataFrame(file["trials"][:])


def test_hmp_beats_random_splits_on_every_generator():
    instances = {"generator": ["gaussian", "uniform", "mixture"], "n": 300, "dimension": 2}
    methods = [{"name": "hmp"}, {"name": "random"}]
    table = trials(write_config(instances, repeats=5, parts=[[1, 1], [80, 20]], methods=methods))
    assert len(table) == 60
    means = table.groupby(["generator", "parts", "method"])["energy_ratio"].mean().unstack()
    assert (means[b"hmp"] < means[b"random"] / 2).all()


def test_files_give_the_same_trials_on_any_number_of_ranks():
    config = write_config(
        {**PATIENTS, "n": 100, "target": "sex"},
        repeats=4,
        folds=[2, 5],
        methods=[{"name": "refined", "effort": [1, 2]}, {"name": "local-search"}],
        measures=["energy_ratio", "kl", "energy_test", "knn_error_gap"],
    )
    alone = trials(config, "alone.h5").drop(columns=["seconds", "rank", "peak_mb"])
    shared = trials(config, "shared.h5", ranks=3).drop(columns=["seconds", "rank", "peak_mb"])
    pd.testing.assert_frame_equal(alone, shared)
    assert alone["energy_ratio"].nunique() > 12


@pytest.mark.parametrize(
    "name, keys, reading, splitting",
    [
        ("patients.csv", {"ignore": ["age", "site"]}, "--ignore age,site", ""),
        ("patients.csv", {"columns": ["age", "sex"]}, "--columns age,sex", ""),
        ("patients.csv", {"weights": ["age=3"]}, "--weight age=3", ""),
        ("patients.csv", {"stratify": "site"}, "--stratify site", ""),
        ("patients.csv", {"skip": 1, "no_header": True}, "--skip 1 --no-header", ""),
        ("patients.csv", {"extend": "old.csv"}, "", "--extend old.csv"),
        ("visits.csv", {"group": "patient"}, "--group patient", ""),
        ("visits.csv", {"categorical": "week"}, "--categorical week", ""),
    ],
)
def test_a_config_gives_the_commands_split(name, keys, reading, splitting):
    pd.DataFrame({"row": range(60), "part": [0, 1, 2] * 20}).to_csv("old.csv", index=False)
    options = f"{reading} {splitting} --folds 3 --seed 7 --effort 2 --method refined".split()
    epitome("split", name, *options, "-o", "labels.csv")
    expected = summary("score", name, "labels.csv", *reading.split())
    methods = [{"name": "refined", "effort": 2, "split_seed": 7}]
    (trial,) = trials(write_config({"files": name, **keys}, folds=3, methods=methods)).itertuples()
    assert trial.energy_ratio == expected["energy_ratio"]
    assert trial.mean_gap == expected["mean_gap"]


def test_copies_stay_together_on_request():
    config = write_config(
        {**PATIENTS, "columns": ["age"]},
        folds=2,
        keep_duplicates_together=[False, True],
        measures=["crossing_copies"],
    )
    apart, together = trials(config)["crossing_copies"]
    assert apart > 100 and together == 0


@pytest.mark.parametrize("target", ["kind", "amount"])
@pytest.mark.parametrize("key, value, held_out", [("parts", [3, 1], [1]), ("folds", 3, [0, 1, 2])])
def test_the_knn_error_is_that_of_the_nearest_row(target, key, value, held_out):
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(120, 3)), columns=["x", "y", "amount"])
    table["kind"] = np.where(table["x"] + table["amount"] > 0, "up", "down")
    table[["x", target, "y"]].to_csv("table.csv", index=False)
    shares = ",".join(map(str, np.atleast_1d(value)))
    epitome("split", "table.csv", "--method", "hmp", f"--{key}", shares, "-o", "labels.csv")
    labels = pd.read_csv("labels.csv")["part"].to_numpy()

    points = (table[["x", "y"]] / table[["x", "y"]].std()).to_numpy()
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    truth = table[target].to_numpy()

    def errors(barred):
        answers = truth[np.where(barred, np.inf, distances).argmin(axis=1)]
        return answers != truth if target == "kind" else (answers - truth) ** 2 / truth.var()

    estimate = errors(labels[:, None] == labels)[np.isin(labels, held_out)].mean()
    config = write_config(
        {"files": "table.csv", "target": target},
        neighbours=1,
        measures=["knn_error", "knn_error_gap"],
        **{key: value},
    )
    (trial,) = trials(config).itertuples()
    assert trial.knn_error == pytest.approx(estimate, abs=1e-5)
    assert trial.knn_error_gap == pytest.approx(estimate - errors(np.eye(120)).mean(), abs=1e-5)


def test_standard_errors_tell_estimates_from_exact_values():
    config = write_config(
        {"generator": "uniform", "n": [100, 40000], "dimension": 2},
        folds=2,
        measures=["hausdorff"],
        standard_errors=True,
    )
    exact, estimate = trials(config).itertuples()
    assert exact.hausdorff_standard_error == 0
    assert 0 < estimate.hausdorff_standard_error < estimate.hausdorff / 20


GAUSSIAN = {"generator": "gaussian", "n": 3000, "dimension": 2}


@pytest.mark.parametrize(
    "instances, keys, cause",
    [
        (GAUSSIAN, {"folds": 2, "methods": [{"name": "matching"}]}, "at most 2000 rows"),
        (GAUSSIAN, {}, "either 'parts: 80,20' or 'folds: 5'"),
        (GAUSSIAN, {"folds": 2, "parts": [1, 1]}, "either 'parts: 80,20' or 'folds: 5'"),
        (GAUSSIAN, {"folds": 3001}, "3001 folds of 3000 rows"),
        (GAUSSIAN, {"parts": [1, 0]}, "positive"),
        (GAUSSIAN, {"folds": 2, "measures": ["hausdorf"]}, "did you mean 'hausdorff'"),
        (GAUSSIAN, {"folds": 2, "measures": ["knn_error"]}, "'target'"),
        ({**GAUSSIAN, "n": 20000}, {"folds": 10001}, "at most 10000 parts"),
        ({**GAUSSIAN, "dimension": 10**6}, {"folds": 2}, "at most 2000000000 values"),
        ({**GAUSSIAN, "group": "1"}, {"folds": 2}, "'group' applies only"),
        ({**GAUSSIAN, "clusters": 3}, {"folds": 2}, "'clusters' applies only"),
        ({"n": 10}, {"folds": 2}, "'generator' or 'files'"),
        ({**PATIENTS, "n": 241}, {"folds": 2}, "241 rows from the 240"),
        ({**PATIENTS, "dimension": 2}, {"folds": 2}, "'dimension' applies only"),
        ({**PATIENTS, "target": "id"}, {"folds": 2}, "the target 'id'"),
    ],
)
def test_a_config_that_cannot_run_is_refused_before_any_work(instances, keys, cause, tmp_path):
    message = refusal("run", write_config(instances, **keys), "-o", "out.h5")
    assert cause in message and "config.yaml:" in message
    assert not (tmp_path / "out.h5").exists()


@pytest.mark.parametrize("name", ["split", "split-kmeans", "split-methods"])
def test_the_papers_configs_on_generated_data_are_valid(name):
    listing = epitome("run", ROOT / "configs" / "paper" / f"{name}.yaml", "--dry-run")
    assert "hmp" in listing.stdout


def test_the_size_error_is_what_groups_force():
    with open("groups.csv", "w") as file:
        file.write("g,x\n" + "".join(f"{'a' if row < 7 else 'b'},{row}\n" for row in range(10)))
    config = write_config({"files": "groups.csv", "group": "g"}, folds=2, measures=["size_error"])
    assert list(trials(config)["size_error"]) == [2]
