"""The median workload of `epitome run`."""

import h5py
import pandas as pd
import pytest
import yaml
from harness import ROOT, epitome, refusal, summary

EXAMPLES = ROOT / "examples"
EXACT = {"name": "minimisation"}


def config(folder, instances, methods, **more):
    path = folder / "config.yaml"
    content = {"workload": "median", "seed": 1, "instances": instances, "methods": methods, **more}
    path.write_text(yaml.safe_dump(content))
    return path


def trials_of(path, folder, ranks=None):
    results = folder / f"results-{ranks}.h5"
    epitome("run", path, "-o", results, ranks=ranks)
    with h5py.File(results) as file:
        trials = pd.DataFrame(file["trials"][:])
    return trials.assign(method=trials.method.str.decode("utf-8"))


def test_the_gap_is_the_excess_over_the_exact_optimum(tmp_path):
    instances = {"generator": "noisy", "n": 9, "m": [2, 7], "noise": 0.8}
    methods = [EXACT, {"name": "set-median"}, {"name": "evolutionary", "variant": "paper"}]
    path = config(tmp_path, instances, methods, repeats=4, distance=["hamming", "kendall"])
    trials = trials_of(path, tmp_path)
    optimum = trials.groupby(["m", "distance", "repeat"]).sod.transform("min")
    assert len(trials) == 48 and trials.gap.max() > 0
    assert trials.gap.tolist() == pytest.approx((trials.sod / optimum - 1).tolist())
    assert not trials[trials.method == "minimisation"].gap.any()


def test_agreement_is_whole_without_noise_and_falls_with_unmatched_elements(tmp_path):
    instances = {"generator": "noisy", "n": 20, "m": 1, "noise": 0, "unmatched": [0, 0.25]}
    trials = trials_of(config(tmp_path, instances, [EXACT], measures=["agreement"]), tmp_path)
    assert trials.agreement.tolist() == [1, 0.75]


def test_without_an_exact_method_the_gap_is_to_the_lower_bound(tmp_path):
    instances = {"generator": "graphs", "n": 15, "m": 5, "noise": 1}
    methods = [{"name": "evolutionary", "distance": "structure", "lambda": [0.5, 2]}]
    trials = trials_of(config(tmp_path, instances, methods, measures=["lower_bound"]), tmp_path)
    assert trials.gap.tolist() == pytest.approx((trials.sod / trials.lower_bound - 1).tolist())


def test_files_give_the_commands_figures_on_any_rank(tmp_path):
    graphs = EXAMPLES / "graphs"
    instances = {
        "files": [str(graphs / "matchings")],
        "weights": [1.5, 1, 1, 1],
        "reference": str(graphs / "matchings" / "third.tsv"),
        "attributes": str(graphs / "attributes.csv"),
        "source_graph": str(graphs / "source.graphml"),
        "target_graph": str(graphs / "target.tsv"),
    }
    methods = [{"name": "set-median", "distance": ["attribute", "structure"]}]
    trials = trials_of(config(tmp_path, instances, methods, measures=["f1"]), tmp_path, ranks=2)
    command = ["median", graphs / "matchings", "--method", "set-median", "--weights", "1.5,1,1,1"]
    needs = {"attribute": ["attributes"], "structure": ["source_graph", "target_graph"]}
    for trial, (distance, keys) in zip(trials.itertuples(), needs.items(), strict=True):
        files = [f"--{key.replace('_', '-')}={instances[key]}" for key in [*keys, "reference"]]
        found = summary(*command, "--distance", distance, *files)
        assert (trial.sod, trial.f1) == (found["sod"], found["f1"])


@pytest.mark.parametrize(
    "instances, method, cause",
    [
        ({"n": 5, "m": 3}, {}, "'generator', 'files' or 'pairs'"),
        ({"generator": "uniform", "n": 5, "m": 3, "noise": 0.5}, {}, "no effect"),
        ({"generator": "noisy", "n": 5, "m": 3, "noise": 30}, {}, "from 0 to 1"),
        ({"generator": "uniform", "n": 10**9, "m": 50}, {}, "n times m"),
        ({"generator": "uniform", "n": 20000, "m": 3}, {"distance": "footrule"}, "evolutionary"),
        ({"generator": "uniform", "n": 5, "m": 3}, {"distance": "attribute"}, "generator graphs"),
        (
            {"files": [str(EXAMPLES / "alignments" / "systems")]},
            {"distance": "footrule"},
            "rankings",
        ),
        ({"files": [str(EXAMPLES / "alignments" / "reference.rdf")]}, {}, "nest a list"),
    ],
)
def test_settings_that_do_not_fit_are_refused_before_any_work(tmp_path, instances, method, cause):
    path = config(tmp_path, instances, [{**EXACT, **method}])
    assert cause in refusal("run", path, "-o", tmp_path / "results.h5")
    assert not (tmp_path / "results.h5").exists()


def test_mallows_rankings_with_ties_and_gaps_are_solved_and_judged(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import numpy as np\n"
        "def mean_rank(inputs, seed):\n"
        "    return np.where(inputs < 0, inputs.shape[1], inputs).sum(0).argsort().argsort()\n"
    )
    instances = {"generator": "mallows", "n": 25, "m": 6, "top": [0, 12], "tied": [0, 0.3]}
    methods = [EXACT, {"name": "set-median"}, {"name": "mean", "python": "mine.py:mean_rank"}]
    path = config(tmp_path, instances, methods, distance="kendall", ties=[False, True])
    trials = trials_of(path, tmp_path)
    exact = trials.method == "minimisation"
    assert len(trials) == 24 and not trials[exact].gap.any() and (trials[~exact].gap > 0).all()
    assert "no rankings with ties" in refusal(
        "run",
        config(tmp_path, instances, [EXACT], distance="hamming"),
        "-o",
        tmp_path / "refused.h5",
    )


def test_files_of_rankings_give_the_sod_of_the_command(tmp_path):
    (tmp_path / "votes.toi").write_text("3: 4,{1,2}\n2: 2,3\n1: 1\n")
    rules = ["last", "ignore"]
    path = config(tmp_path, {"files": ["votes.toi"]}, [EXACT], distance="kendall", unranked=rules)
    expected = [summary("median", tmp_path / "votes.toi", "--unranked", r)["sod"] for r in rules]
    assert trials_of(path, tmp_path, ranks=2).sod.tolist() == expected
