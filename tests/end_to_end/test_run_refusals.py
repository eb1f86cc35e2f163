"""Configs and launches that `epitome run` refuses before any work."""

import os

import h5py
import pytest
from harness import epitome, refusal, summary
from runs import synthetic, table

START = "workload: synthetic\ninstances: {cost: 0}\nmethods: [spin]\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))


@pytest.mark.parametrize(
    "text, message",
    [
        (START + "repeets: 3", "c.yaml:4: unknown key 'repeets'; did you mean 'repeats'?"),
        (START.replace("cost", "cots"), "c.yaml:2: unknown key 'cots'; did you mean 'cost'?"),
        (START.replace("workload", "worklaod"), "c.yaml:1: unknown key 'worklaod'; did you mean"),
        (START.replace("spin", "spni"), "c.yaml:3: unknown method 'spni'; did you mean 'spin'?"),
        (START + "seed: 1\nseed: 2", "c.yaml:5: the key 'seed' is repeated; it is also on line 4"),
        (START + "scale: &loop [1, *loop]", "c.yaml:4: an alias cycle"),
        (START + "cost: 1", "c.yaml:4: 'cost' belongs under 'instances'"),
        (START.replace("cost", "repeats"), "c.yaml:2: 'repeats' belongs at the top level"),
        (START + BOMB, "aliases are expanded"),
        (START + "repeats: 1e12", "c.yaml:4: this sweep has 1000000000000 tasks"),
        (START + "scale: {from: 1, to: 1e12}", "c.yaml:4: the range of 'scale' has"),
        (START + "repeats: 0", "c.yaml:4: 'repeats' must be at least 1"),
        (START + "failures: 2", "c.yaml:4: 'failures' must be at most 1"),
        (START + "scale: [1, 1.0]", "c.yaml:4: 'scale' has the value '1' twice"),
        (START + "scale: []", "c.yaml:4: 'scale' has no value"),
        (START.replace("[spin]", "[spin, spin]"), "c.yaml:3: an earlier entry"),
        (START.replace("cost: 0", "files: [absent.csv]"), "absent.csv: cannot read it"),
        (START.replace("cost: 0", "files: '*.csv'"), "c.yaml:2: nothing matches *.csv"),
        (START.replace("cost: 0", "cost:0"), "c.yaml:2: put a space after the colon in 'cost:0'"),
        (START + "repeats:3\nseed: 1", "a space after the colon"),
        (START + "scale: 2..5", "c.yaml:4: 'scale' must be a number, not '2..5'; write a range"),
        (START.replace("[spin]", "[spin: {scale: 2}]"), "c.yaml:3: 'spin' is a method"),
        (START.replace("[spin]", "{name: spin, scale: 2}") + "scale: 3", ":4: 'scale' has no eff"),
        ("", "a config is a YAML map"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_bad_config_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    assert message in refusal("run", "c.yaml", cwd=tmp_path)
    assert os.listdir(tmp_path) == ["c.yaml"]


def test_numbers_anchors_and_merge_keys_mean_what_users_expect(tmp_path):
    config = tmp_path / "c.yaml"
    config.write_text(
        "workload: synthetic\n"
        "common: &common {scale: 010, failures: 1}\n"
        "instances: {cost: 0}\n"
        "methods:\n"
        "  - {<<: *common, name: spin, failures: 0}\n"
    )
    assert summary("run", config, "--dry-run", "--set", "repeats=1e6")["tasks"] == 1_000_000
    epitome("run", config, cwd=tmp_path)
    assert table(tmp_path / "c.h5")[["scale", "failures"]].tolist() == [(10, 0)]


@pytest.mark.parametrize(
    "options, message",
    [
        (["--set", "instances.files=absent.csv"], "absent.csv: cannot read it"),
        (["-o", "absent/results.h5"], "cannot write"),
        (["--shard", "3/2"], "a shard is I/K"),
    ],
)
def test_all_ranks_end_with_one_message(tmp_path, options, message):
    said = refusal("run", synthetic(tmp_path), *options, ranks=3, cwd=tmp_path)
    assert said.count(message) == said.count("epitome: ") == 1
    assert os.listdir(tmp_path) == ["config.yaml"]


def test_a_file_that_is_not_ours_is_never_replaced(tmp_path):
    config = synthetic(tmp_path)
    (tmp_path / "notes.txt").write_text("a year's work")
    with h5py.File(tmp_path / "foreign.h5", "w") as file:
        file["trials"] = [1, 2, 3]
    for name in "notes.txt", "foreign.h5", "config.yaml":
        before = (tmp_path / name).read_bytes()
        assert name in refusal("run", config, "-o", tmp_path / name)
        assert (tmp_path / name).read_bytes() == before
    assert len(os.listdir(tmp_path)) == 3


@pytest.mark.parametrize("size", ["SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE"])
def test_a_copy_that_believes_it_is_alone_is_refused_with_the_cure(tmp_path, size):
    said = refusal("run", synthetic(tmp_path), cwd=tmp_path, env=os.environ | {size: "4"})
    assert "4 copies" in said and "srun --mpi=pmix" in said


def test_one_process_in_a_batch_script_is_no_lone_copy(tmp_path):
    in_batch_script = os.environ | {"SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
    assert summary("run", synthetic(tmp_path), cwd=tmp_path, env=in_batch_script)["complete"]


def test_an_override_removes_a_key_and_reaches_a_bare_method(tmp_path):
    config = synthetic(tmp_path, scale=[1, 2], methods=["spin", "sleep"])
    overrides = ["--set", "scale=", "--set", "methods.sleep.scale=[3,4]"]
    listed = epitome("run", config, "--dry-run", *overrides).stdout.splitlines()
    assert [line.split()[2:4] for line in listed] == [
        ["spin", "scale=1"],
        ["sleep", "scale=3"],
        ["sleep", "scale=4"],
    ]
