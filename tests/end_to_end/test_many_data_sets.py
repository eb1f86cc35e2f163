"""Patterns of files, their sizes, unfit instances, moved data, and one bound for all methods."""

import shutil

import numpy as np
import pytest
from harness import epitome, refusal, summary
from runs import assert_same_trials, run_config, table, unbroken_run, write_config

DENSE_LIMIT = 10_000


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_rows(path, items, rows=3):
    path.parent.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(items)
    np.savetxt(path, [random.permutation(items) for _ in range(rows)], fmt="%d")


def files_of(tmp_path, pattern):
    config = write_config(tmp_path, instances={"files": pattern}, methods=["set-median"])
    listing = epitome("run", config, "--dry-run").stdout
    return [line.split("files=")[1] for line in listing.splitlines()]


def test_a_pattern_gives_its_matches_in_order(tmp_path):
    for name in "b.txt", "B.txt", "a[1].txt", ".hidden.txt", "x/c.txt", "x/y/d.txt":
        write_rows(tmp_path / "data" / name, 4)
    assert files_of(tmp_path, "data/*.txt") == ["data/B.txt", "data/a[1].txt", "data/b.txt"]
    assert files_of(tmp_path, ["data/a[1].txt"]) == ["data/a[1].txt"]
    assert files_of(tmp_path, "data/**/[cd].txt") == ["data/x/c.txt", "data/x/y/d.txt"]
    assert files_of(tmp_path, [["data/?.txt"]]) == ["data/B.txt,data/b.txt"]
    assert files_of(tmp_path, f"{tmp_path}/*/x/?.txt") == [f"{tmp_path}/data/x/c.txt"]


@pytest.mark.parametrize(
    "files, reference",
    [("*/systems", "{files}/../truth.txt"), ("*/systems/*.txt", "{files}/../../{stem}.txt")],
)
def test_each_match_has_its_own_reference_and_sizes(tmp_path, files, reference):
    for name, rows, truth in ("a", "0 1 2\n" * 2, "0 1 2"), ("b", "1 0 2 3\n" * 5, "0 1 2 3"):
        (tmp_path / name / "systems").mkdir(parents=True)
        (tmp_path / name / "systems" / "truth.txt").write_text(rows)
        (tmp_path / name / "truth.txt").write_text(truth)
    instances = [{"files": files, "reference": reference}, {"generator": "uniform", "n": 2, "m": 2}]
    config = write_config(tmp_path, instances=instances, methods=["minimisation"], measures=["f1"])
    results = run_config(config)
    assert list(results.trials.f1[:2]) == [1, 0.5]
    for frame in results.trials, results.summary:
        assert frame[results.size_columns].values.tolist() == [[3, 3, 2], [4, 4, 5], [-1, -1, -1]]


def test_tables_have_their_rows_and_features_and_extend_needs_no_parts(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{i / 2},{i * i % 7}\n" for i in range(20)))
    (tmp_path / "old.csv").write_text(
        "row,part\n" + "".join(f"{i},{i % 4 // 3}\n" for i in range(8))
    )
    instances = {"files": "t*.csv", "extend": "old.csv"}
    results = run_config(
        write_config(tmp_path, "split", instances=instances, methods="hmp", keep=True)
    )
    assert results.trials[["rows", "features"]].values.tolist() == [[20, 2]]
    assert list(np.bincount(results.answers[0])) == [15, 5]


@pytest.fixture
def unfit(tmp_path):
    for name, items in ("a", 5), ("b", DENSE_LIMIT + 1), ("c", DENSE_LIMIT + 2):
        write_rows(tmp_path / "data" / f"{name}.txt", items)
    methods = ["minimisation-dense", "set-median"]
    return write_config(tmp_path, instances={"files": "data/*"}, methods=methods, repeats=2)


def test_a_refusal_lists_every_unfit_or_unreadable_file(unfit, tmp_path):
    (tmp_path / "data" / "d.txt").write_text("0 1\n0 0\n")
    said = refusal("run", unfit)
    assert all(f"data/{name}.txt" in said for name in "bcd") and "data/a.txt" not in said
    assert "skip_unfit" in said
    assert "data/d.txt" in refusal("run", unfit, "--set", "skip_unfit=true")


def test_unfit_settings_are_skipped_and_the_run_is_complete(unfit, tmp_path):
    skip = ["--set", "skip_unfit=true"]
    planned = summary("run", unfit, "--dry-run", *skip)
    assert (planned["tasks"], planned["skipped"]) == (8, 4)
    results = run_config(unfit, *skip, ranks=2)
    assert results.complete and len(results.trials) == 8 and len(results.failures) == 0
    assert results.skipped[["files", "count"]].values.tolist() == [
        ["data/b.txt", 2],
        ["data/c.txt", 2],
    ]
    assert results.skipped.message[0].startswith("minimisation-dense takes at most")
    assert summary("status", "results.h5")["state"] == "complete"
    assert summary("run", unfit, "-o", "results.h5", *skip)["ran"] == 0

    for shard in range(3):
        epitome("run", unfit, "--shard", f"{shard}/3", *skip)
    shutil.rmtree(tmp_path / "data")
    assert summary("merge", *tmp_path.glob("config.shard-*"), "-o", "merged.h5")["complete"]
    assert_same_trials("merged.h5", "results.h5")
    np.testing.assert_array_equal(table("merged.h5", "skipped"), table("results.h5", "skipped"))


def test_skipping_hides_no_mistake_in_the_config(tmp_path):
    config = write_config(tmp_path, "split", methods=["hmp"], skip_unfit=True)
    assert "every task would be skipped" in refusal("run", config)


def test_a_run_goes_on_with_moved_data_and_with_new_matches(tmp_path):
    for name, items in ("a", 5), ("b", 6):
        write_rows(tmp_path / "old" / name / "rows.txt", items)
    config = write_config(tmp_path, instances={"files": "old/*/*.txt"}, methods=["evolutionary"])
    seconds = list(run_config(config).trials.seconds)
    (tmp_path / "old").rename(tmp_path / "new")
    (tmp_path / "new" / "a").rename(tmp_path / "new" / "z")
    write_rows(tmp_path / "new" / "c" / "rows.txt", 7)
    moved = ["--set", "instances.files=new/*/*.txt"]
    assert list(run_config(config, *moved).trials.seconds[[2, 0]]) == seconds
    assert_same_trials("results.h5", unbroken_run(config, *moved))

    (tmp_path / "new").rename(tmp_path / "old")
    write_rows(tmp_path / "old" / "c" / "rows.txt", 8)
    assert "leaves out" in refusal("run", config, "-o", "results.h5")


@pytest.mark.parametrize(
    "distance, instances",
    [
        ("kendall", {"generator": "uniform", "n": 150}),
        ("structure", {"generator": "graphs", "n": 25}),
    ],
)
def test_all_methods_share_one_bound_whichever_of_them_run(tmp_path, distance, instances):
    hasty = {"name": "evolutionary", "variant": "paper", "time_limit": 0.001}
    keys = {"instances": instances | {"m": 5}, "distance": distance, "measures": ["lower_bound"]}
    config = write_config(tmp_path, methods=[hasty, "set-median", "evolutionary"], **keys)
    trials = run_config(config).trials
    bound = table(unbroken_run(write_config(tmp_path, methods=["set-median"], **keys)))[
        "lower_bound"
    ]
    assert set(trials.lower_bound) == set(bound) and 0 < bound[0] <= trials.sod.min()
    np.testing.assert_allclose(trials.gap, trials.sod / bound[0] - 1, atol=1e-9)


@pytest.mark.parametrize(
    "workload, keys",
    [
        ("median", {"instances": {"n": 4000, "m": 3}, "methods": "minimisation-dense"}),
        ("split", {"instances": {"n": 400_000, "dimension": 40}, "methods": "random", "folds": 2}),
    ],
)
def test_a_dry_run_estimates_the_memory_within_a_factor_of_three(tmp_path, workload, keys):
    keys["instances"]["generator"] = "noisy" if workload == "median" else "uniform"
    config = write_config(tmp_path, workload, **keys, measures=[])
    estimate = summary("run", config, "--dry-run")["memory_mb"]
    assert estimate / 3 < run_config(config).trials.peak_mb[0] < estimate * 3


def test_a_pattern_takes_every_kind_of_preflib_file(tmp_path):
    rows = {"soc": "2,1,3", "soi": "2", "toc": "{1,2},3", "toi": "{2,3}"}
    for ending, row in rows.items():
        (tmp_path / f"a.{ending}").write_text(f"2: 1,2,3\n1: {row}\n")
    methods = [{"name": "minimisation", "distance": "kendall"}]
    config = write_config(tmp_path, instances={"files": "*.[st]o[ci]"}, methods=methods, repeats=1)
    assert list(run_config(config).trials.sod) == [1, 1, 0.5, 2.5]


@pytest.mark.parametrize(
    "swap, sods", [("{files}/c.csv", [0, 0]), ("c.csv", [0, 0]), ("sets/x/c.csv", [0, 4])]
)
def test_swap_applies_to_the_matches_that_have_its_file(tmp_path, monkeypatch, swap, sods):
    for folder in (tmp_path / "sets" / "x", tmp_path / "sets" / "y"):
        folder.mkdir(parents=True)
        for name, rows in {"a": "p,u\nq,v", "b": "p,u\nq,v", "c": "u,p\nv,q"}.items():
            (folder / f"{name}.csv").write_text(f"source,target\n{rows}\n")
    instances = {"files": "sets/*", "swap": [swap]}
    config = write_config(tmp_path, instances=instances, methods=["minimisation"], repeats=1)
    monkeypatch.chdir(tmp_path / "sets")
    assert list(run_config(config).trials.sod) == sods
