"""Release 1.1's flags, JSON keys, exit statuses, config keys and Python names are still there."""

import inspect
import json
import re
import shlex
import signal
import sys
from pathlib import Path

import h5py
import pytest
from harness import call, epitome, summary
from runs import BackgroundRun, wait_until

INTERFACE = Path(__file__).parent / "interface"
SUMMARIES = json.loads((INTERFACE / "summaries.json").read_text())
LAYOUTS = json.loads((INTERFACE / "layouts.json").read_text())
FLAGS = json.loads((INTERFACE / "flags.json").read_text())
PYTHON = json.loads((INTERFACE / "python.json").read_text())
# No better method can change these, so their values must stay as well as their types.
FIXED_KEYS = {"inputs", "set_median_sod", "distance", "rows", "tasks", "done", "state", "complete"}


def kind_of(value):
    return float if type(value) is int else type(value)


def assert_has_the_keys(found, old, where):
    if old is None:
        return
    assert kind_of(found) is kind_of(old), where
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in found, f"{where}.{key}"
            assert_has_the_keys(found[key], value, f"{where}.{key}")
    elif isinstance(old, list) and old and not where.endswith("warnings"):
        assert_has_the_keys(found[0], old[0], f"{where}[0]")


@pytest.mark.parametrize("command", SUMMARIES)
def test_a_command_takes_its_flags_and_gives_its_json_keys(command):
    found, old = summary(*shlex.split(command)), SUMMARIES[command]
    assert_has_the_keys(found, old, "summary")
    for key in FIXED_KEYS & old.keys():
        assert found[key] == pytest.approx(old[key]), key


@pytest.mark.parametrize("config", LAYOUTS)
def test_a_config_takes_its_keys_and_gives_its_columns_and_attributes(config):
    epitome("run", config, "-o", "results.h5")
    old = LAYOUTS[config]
    with h5py.File("results.h5") as file:
        assert len(file["trials"]) == old["tasks"]
        assert set(old["attributes"].split()) <= set(file.attrs)
        for table in ("trials", "summary", "failures"):
            assert set(old[table].split()) <= set(file[table].dtype.names), table


@pytest.mark.parametrize(
    "name, start",
    [
        ("tsv", b"source\ttarget\tvotes\tcertain"),
        ("csv", b"source,target,votes,certain"),
        ("sssom", b"#"),
        ("rdf", b"<?xml"),
        ("xml", b"<?xml"),
        ("soc", b"# "),
        ("txt", b"1 2 3"),
        ("npy", b"\x93NUMPY"),
    ],
)
def test_a_median_is_written_in_each_format(name, start):
    Path("rows.txt").write_text("1 2 3\n1 2 3\n2 1 3\n")
    epitome("median", "rows.txt", "--format", name, "--output", "median")
    assert Path("median").read_bytes().startswith(start)


def test_the_report_takes_its_flags():
    flags = """--columns site,age,weight --ignore weight --categorical site --missing=-999
        --weight age=2 --group id --stratify sex --label-column part --header --skip 0
        --skip-footer 0 --separator , --decimal point --dates day-first --output split.html"""
    call("epitome-report", "examples/patients.csv", "stored/labels.csv", *flags.split())
    assert "<svg" in Path("split.html").read_text()
    Path("bare.csv").write_text("1\n2\n4\n8\n")
    Path("parts.txt").write_text("0\n1\n1\n0\n")
    assert "<svg" in call("epitome-report", "bare.csv", "parts.txt", "--no-header").stdout


@pytest.mark.parametrize(
    "status, command",
    [
        (0, "epitome --version"),
        (0, "epitome -h"),
        (0, "epitome-report --version"),
        (1, "epitome run stored/failed.yaml"),
        (2, "epitome run examples/trial.yaml --set no_such_key=1"),
        (2, "epitome median absent.tsv"),
        (2, "epitome split examples/patients.csv --no-such-flag"),
        (2, "epitome score examples/visits.csv stored/labels.csv"),
        (2, "epitome status absent.h5"),
        (2, "epitome merge stored/split-files.shard-0.h5 -o merged.h5"),
        (2, "epitome-report absent.h5"),
    ],
)
def test_a_command_ends_with_its_exit_status(status, command):
    call(*command.split(), status=status)


def test_a_signal_ends_a_run_with_status_75(tmp_path):
    results = tmp_path / "endless.h5"
    with BackgroundRun("examples/trial.yaml", results, "--set", "instances.cost=3000") as run:
        wait_until(Path("endless.h5.journal").exists, "the run has started")
        run.process.send_signal(signal.SIGUSR1)
        assert run.wait() == 75


def test_python_has_its_names_keywords_and_attributes():
    call(sys.executable, "python_names.py")


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_has_the_flags_that_the_manual_shows(command):
    listed = re.findall(r"^ +(?:-\w, ?)?(--[a-z-]+)", epitome(command, "--help").stdout, re.M)
    assert set(FLAGS[command].split()) <= set(listed)


@pytest.mark.parametrize("name", PYTHON)
def test_python_has_the_parameters_and_members_that_the_manual_shows(name):
    import epitome as package

    found = getattr(package, name)
    if inspect.isclass(found):
        own = [
            *dir(found),
            *(key for base in found.__mro__ for key in inspect.get_annotations(base)),
        ]
    else:
        own = inspect.signature(found).parameters
    assert set(PYTHON[name].split()) <= set(own)
