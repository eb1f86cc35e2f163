"""`run --shard` and `merge`."""

import pytest
from harness import ROOT, call, epitome, refusal, summary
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


def test_a_second_merge_takes_the_shards_as_they_are_now(config, tmp_path):
    merged = tmp_path / "merged.h5"
    shards = run_shards(config, [0, 1, 2])
    epitome("merge", *shards, "-o", merged)
    shards[1].unlink()
    assert "missing shards: 1/3" in refusal("merge", shards[0], shards[2], "-o", merged)
    (again,) = map(table, run_shards(config, [1]))
    epitome("merge", *shards, "-o", merged)
    assert list(table(merged)["seconds"][again["task"]]) == list(again["seconds"])


def test_the_status_of_shards_is_their_sum(config):
    found = summary("status", *run_shards(config, [0, 1, 2]))
    assert (found["state"], found["tasks"], found["done"]) == ("complete", 42, 42)


@pytest.mark.parametrize("first, last, count", [(0, 0, 1), (3, 4, 2), (0, 5, 2)])
def test_the_array_script_asks_for_the_number_of_shards_if_it_has_only_some(first, last, count):
    array = {"ID": first, "MIN": first, "MAX": last, "COUNT": count}
    environment = {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in array.items()}
    environment |= {"EPITOME": "echo"}
    script = ROOT / "slurm" / "array.sbatch"
    assert "set SHARDS" in call("bash", script, env=environment, status=2).stderr
    resubmitted = call("bash", script, env=environment | {"SHARDS": "8"})
    assert resubmitted.stdout == f"run --shard {first}/8\n"
