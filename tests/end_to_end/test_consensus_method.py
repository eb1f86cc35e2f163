"""`consensus` as a method of the median workload."""

from pathlib import Path

import h5py
import pytest
from harness import epitome, refusal, summary


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def config(instances, methods):
    text = f"workload: median\nmeasures: [f1]\ninstances: {instances}\nmethods: {methods}\n"
    Path("config.yaml").write_text(text)
    return "run", "config.yaml", "-o", "results.h5"


def f1_of_trials(instances, methods, **options):
    epitome(*config(instances, methods), **options)
    with h5py.File("results.h5") as results:
        return results["trials"]["f1"].tolist()


def test_a_run_scores_what_the_command_does():
    Path("systems").mkdir()
    for k, extra in enumerate(["d,w,1\ne,v,0.1", "d,w,0.5\nf,u,1", "e,t,1", "g,s,1\nf,r,0.2"]):
        pairs = f"source,target,confidence\na,x,0.9\na,y,0.8\nb,z,1\nc,q,1\n{extra}\n"
        Path(f"systems/m{k}.csv").write_text(pairs)
    Path("truth.csv").write_text("source,target,relation\na,x,=\na,y,=\nb,z,=\nc,q,?\nd,w,=\n")
    methods = """[{name: consensus, one_to_one: [false, true]},
                  {name: consensus, family: ["f=m[01]*"]}, {name: minimisation}]"""
    found = f1_of_trials("{files: systems, reference: truth.csv}", methods, ranks=2)
    commands = [[], ["--one-to-one"], ["--family", "f=m[01]*"]]
    expected = [
        summary(*words, "systems", "--reference", "truth.csv")["f1"]
        for words in [*(["consensus", *flags] for flags in commands), ["median"]]
    ]
    assert found == pytest.approx(expected) and len({*expected[:3]}) == 3


def test_a_consensus_of_generated_inputs_finds_the_truth():
    instances = "{generator: noisy, n: 200, m: 9, noise: 0.4, unmatched: 0.3}"
    ours, best_input = f1_of_trials(instances, "[{name: consensus}, {name: set-median}]")
    assert ours > 0.9 > 0.6 > best_input


@pytest.mark.parametrize(
    "keys, words", [("distance: kendall", "cannot measure it"), ("family: [f=z]", "fits no input")]
)
def test_what_a_consensus_cannot_do_is_refused_before_any_work(keys, words):
    message = refusal(*config("{generator: uniform, n: 5, m: 3}", f"[{{name: consensus, {keys}}}]"))
    assert "config.yaml:4" in message and words in message
