"""`run --shard` and `merge`."""

import pytest
from harness import epitome, refusal, summary
from runs import assert_same_trials, attributes, synthetic, table, unbroken_run


@pytest.fixture
def config(tmp_path):
    return synthetic(tmp_path, cost=[0, 1e-6, 2e-6], scale=[1, 2], repeats=7)


def run_shards(config, indices, *options):
    paths = [config.with_name(f"shard{index}.h5") for index in indices]
    for index, path in zip(indices, paths):
        epitome("run", config, "--shard", f"{index}/3", "-o", path, *options)
    return paths


@pytest.mark.parametrize("indices", [[0, 1, 2], [3, 1, 2]])
def test_disjoint_shards_merge_into_the_file_of_one_run(config, tmp_path, indices):
    shards = run_shards(config, indices)
    assert sorted(task for shard in shards for task in table(shard)["task"]) == list(range(42))
    merged = tmp_path / "merged.h5"
    epitome("merge", *shards, "-o", merged)
    expected = unbroken_run(config)
    assert_same_trials(merged, expected)
    assert list(table(merged, "summary")["value_sd"]) == list(
        table(expected, "summary")["value_sd"]
    )
    for name in "complete", "config", "shard", "tasks", "hosts":
        assert attributes(merged)[name] == attributes(expected)[name]


def test_a_widened_shard_keeps_its_trials(config):
    (shard,) = run_shards(config, [1])
    stored = len(table(shard))
    wider = ["--set", "repeats=9", "--set", "instances.cost=[3e-6, 2e-6, 1e-6, 0]"]
    report = summary("run", config, "--shard", "1/3", "-o", shard, *wider)
    assert (report["resumed"], report["done"]) == (stored, 24)
    assert "another shard" in refusal("run", config, "--shard", "2/3", "-o", shard, *wider)


def test_a_missing_shard_is_named_and_a_partial_merge_can_be_finished(config, tmp_path):
    shards = run_shards(config, [0, 2])
    merged = tmp_path / "merged.h5"
    assert "missing shards: 1/3" in refusal("merge", *shards, "-o", merged)
    assert not list(tmp_path.glob("merged*"))
    partial = summary("merge", *shards, "-o", merged, "--partial")
    assert not attributes(merged)["complete"]
    assert summary("run", config, "-o", merged)["ran"] == partial["remaining"]
    assert_same_trials(merged, unbroken_run(config))


def test_shards_of_different_experiments_are_refused(config, tmp_path):
    shards = run_shards(config, [0, 1]) + run_shards(config, [2], "--set", "seed=5")
    said = refusal("merge", *shards, "-o", tmp_path / "merged.h5")
    assert "shard2.h5: its trials have the seed 5, not 1" in said
    assert "would replace an input" in refusal("merge", *shards[:2], "-o", shards[0])
