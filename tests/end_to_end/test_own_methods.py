"""Users' Python functions and commands as methods, measures and generators of `epitome run`."""

import os
import shutil
import sys
import textwrap

import numpy as np
import pytest
from harness import PROGRAM, ROOT, call, epitome, refusal, summary
from runs import assert_same_trials, hamming_sod, run_config, unbroken_run, write_config


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


def write_python(folder, text):
    (folder / "mine.py").write_text("import numpy as np\n" + textwrap.dedent(text))


def python(name, **keys):
    return {"name": name, "python": f"mine.py:{name}"} | keys


def shell(name, script, **keys):
    return {"name": name, "command": ["sh", "-c", script, "sh", "{input}", "{output}"]} | keys


def messages(results):
    return dict(zip(results.failures.method, results.failures.message))


def test_the_framework_computes_the_figures_of_a_function_and_of_a_command(tmp_path):
    write_python(tmp_path, "def nth(inputs, seed, k): print('noise'); return inputs[k]")
    script = (
        "import sys, numpy as n; n.save(sys.argv[2], n.load(sys.argv[1])[int(sys.argv[3][2:])])"
    )
    command = [sys.executable, "-c", script, "{input}", "{output}", "k={k}"]
    methods = [
        "minimisation",
        python("nth", options={"k": [0, 3]}),
        {"name": "peer", "command": command, "options": {"k": 3}},
    ]
    config = write_config(tmp_path, methods=methods, repeats=2, keep=True)
    assert summary("run", config, "-o", "results.h5")["complete"]
    results = run_config(config)
    assert list(results.trials.k) == [-1, 0, 3, 3] * 2 and results.method_keys == ["k"]
    for repeat, trials in results.trials.groupby("repeat"):
        epitome("replay", "results.h5", 4 * repeat, "-o", "task")
        inputs = np.load("task/input.npy")
        for trial in list(trials.itertuples())[1:]:
            assert list(results.answers[trial.task]) == list(inputs[trial.k])
            assert trial.sod == hamming_sod(inputs, inputs[trial.k])
            assert trial.gap == pytest.approx(trial.sod / trials.sod.iloc[0] - 1)


@pytest.mark.parametrize("timeout", [{}, {"timeout": 600}])
def test_each_way_to_fail_costs_one_task_and_tells_why(tmp_path, timeout):
    write_python(
        tmp_path,
        """\
        import os, sys
        def raises(inputs, seed): return 1 / 0
        def crashes(inputs, seed): os.abort()
        def exits(inputs, seed): sys.exit(0)
        def repeats(inputs, seed): return [0] * 6
        def short(inputs, seed): return [0, 1]
        def beyond(inputs, seed): return range(1, 7)
        def huge(inputs, seed): return inputs[0] + 2**32
        def halves(inputs, seed): return inputs[0] + 0.5
        def nothing(inputs, seed): pass
        def matrix(inputs, seed): return inputs
        def spoils(inputs, seed): inputs[:] = 0; raise KeyError("k")
        def sound(inputs, seed): return inputs[0].astype(float)
        """,
    )
    expected = {
        "raises": "mine.py:3: ZeroDivisionError",
        "crashes": "Python was killed by signal 6",
        "exits": "SystemExit",
        "repeats": "the image 0 twice",
        "short": "2 images for 6 sources",
        "beyond": "the image 6",
        "huge": "out of range",
        "halves": "no whole number",
        "nothing": "returned None",
        "matrix": "shape 5 x 6",
        "spoils": "KeyError",
    }
    methods = [*map(python, expected), python("sound"), "minimisation"]
    for name, script, message in [
        ("status", "echo out of ink >&2; exit 3", "status 3: out of ink"),
        ("signal", "kill -KILL $$", "signal 9"),
        ("silent", "true", "wrote no {output}"),
        ("garbage", 'echo 1 2 3 > "$2"', "no .npy file"),
    ]:
        methods.append(shell(name, script))
        expected[name] = message
    results = run_config(write_config(tmp_path, methods=methods, **timeout), status=1)
    assert list(results.trials.method) == ["sound", "minimisation"]
    for name, message in expected.items():
        assert message in messages(results)[name]


def test_a_split_must_keep_the_sizes_and_the_groups(tmp_path):
    write_python(
        tmp_path,
        """
        def blocks(points, sizes, seed): return np.repeat(range(len(sizes)), sizes)
        def halves(points, sizes, seed): return np.arange(len(points)) % 2
        def by_group(points, sizes, seed, groups): return groups == 0
        """,
    )
    (tmp_path / "t.csv").write_text("x,g\n" + "".join(f"{i},g{i % 5}\n" for i in range(20)))
    sizes = {"name": "sizes", "command": ["sh", "-c", "echo $0; exit 1", "{sizes}", "{output}"]}
    methods = [python("blocks"), python("halves"), sizes]
    keys = {"parts": [80, 20], "measures": ["mean_gap"]}
    instances = {"files": "t.csv", "columns": ["x"]}
    config = write_config(tmp_path, "split", methods=methods, instances=instances, **keys)
    results = run_config(config, status=1)
    assert results.trials.mean_gap[0] == pytest.approx(8 / np.arange(20).std(), rel=0.03)
    assert "parts of 10, 10 rows instead of 16, 4" in messages(results)["halves"]
    assert messages(results)["sizes"].endswith(": 16,4")

    os.remove("results.h5"), os.remove("results.h5.journal")
    methods, instances["group"] = [python("blocks"), python("by_group")], "g"
    config = write_config(tmp_path, "split", methods=methods, instances=instances, **keys)
    results = run_config(config, status=1)
    assert list(results.trials.method) == ["by_group"]
    assert "divided the group" in messages(results)["blocks"]


def test_options_keep_their_types_and_never_meet_a_shell(tmp_path):
    write_python(
        tmp_path,
        """
        def f(inputs, seed, **options):
            open("given", "a").write(repr(options) + "\\n")
            return inputs[0]
        """,
    )
    (tmp_path / "c.yaml").write_text(
        """
        workload: median
        instances: {generator: uniform, n: 3, m: 2}
        methods:
          - name: f
            python: mine.py:f
            options: {n: 1e3, rate: 1.0, word: "7", quick: true, C: null, layers: [[1, 2]],
                      sod: {from: 1, to: 2}}
          - name: c
            command: [sh, -c, 'printf %s "$0" > said', "{word}{unknown}", "{output}"]
            options: {word: "$(touch no); {seed}"}
        """
    )
    trials = run_config(tmp_path / "c.yaml", status=1).trials
    given = {"n": 1000, "rate": 1.0, "word": "7", "quick": True, "C": None, "layers": [1, 2]}
    expected = [repr(given | {"sod": value}) for value in (1, 2)]
    assert (tmp_path / "given").read_text().splitlines() == expected
    assert (tmp_path / "said").read_text() == "$(touch no); {seed}{unknown}"
    assert not (tmp_path / "no").exists()
    assert (list(trials.option_n), list(trials.option_sod)) == ([1000, 1000], [1, 2])


def test_a_function_gets_the_weights_or_else_repeated_rows(tmp_path):
    write_python(
        tmp_path,
        """
        def plain(inputs, seed): assert len(inputs) == 5; return inputs[-1]
        def weighted(inputs, seed, weights, distance):
            assert (list(weights), distance) == ([1, 1.5], "kendall")
            return inputs[1]
        """,
    )
    (tmp_path / "rows.txt").write_text("0 1 2\n2 1 0\n")
    instances = {"files": "rows.txt", "weights": [1, 1.5]}
    methods = [python("plain"), python("weighted")]
    config = write_config(tmp_path, instances=instances, methods=methods, distance="kendall")
    assert list(run_config(config).trials.sod) == [3, 3]


def test_each_rank_starts_one_python_and_the_trials_do_not_depend_on_the_ranks(tmp_path):
    near, far = tmp_path / "near", tmp_path / "far"
    near.mkdir(), far.mkdir()
    write_python(
        near,
        f"""
        import os, time
        assert not any(name.startswith("PMIX_") for name in os.environ)
        open({str(tmp_path / "started")!r}, "a").write("once\\n")
        def f(inputs, seed):
            time.sleep(0.05)
            return np.random.permutation(6)
        """,
    )
    config = write_config(near, methods=[python("f")], repeats=40)
    run = [PROGRAM, "run", "config.yaml"]
    ranks = ["-n", "1", "--wdir", near, *run, ":", "-n", "1", "--wdir", far, *run]
    call("mpirun", "--oversubscribe", *ranks)
    assert (tmp_path / "started").read_text() == "once\n" * 2
    assert_same_trials(near / "config.h5", unbroken_run(config))


def test_changed_code_is_noticed_and_only_its_trials_run_again(tmp_path):
    write_python(tmp_path, "def f(inputs, seed): return inputs[0]")
    config = write_config(tmp_path, methods=["minimisation", python("f")], repeats=3)
    first = run_config(config).trials
    write_python(tmp_path, "def f(inputs, seed): return [-1] * 6")
    before = (tmp_path / "results.h5").read_bytes()
    said = refusal("run", config, "-o", "results.h5")
    assert "the method f has changed" in said and "--redo-changed" in said
    assert (tmp_path / "results.h5").read_bytes() == before
    for ran in 3, 0:
        assert summary("run", config, "-o", "results.h5", "--redo-changed")["ran"] == ran
    trials = run_config(config).trials
    assert list(trials.sod[1::2]) == [30] * 3
    assert list(trials.seconds[::2]) == list(first.seconds[::2])


def test_a_mended_function_that_had_only_failed_goes_on(tmp_path):
    write_python(tmp_path, "import no_such_package\ndef f(inputs, seed): return inputs[0]")
    config = write_config(tmp_path, methods=["minimisation", python("f")])
    assert "mine.py:2: ModuleNotFoundError" in refusal("run", config, "--dry-run")
    assert "ModuleNotFoundError" in messages(run_config(config, status=1))["f"]
    write_python(tmp_path, "def f(inputs, seed): return inputs[0]")
    assert summary("run", config, "-o", "results.h5")["ran"] == 1


@pytest.mark.parametrize("word", ["rules.txt", "--rules=rules.txt", "{folder}/rules.txt"])
def test_any_file_among_the_words_of_a_command_is_its_code(tmp_path, word):
    shutil.copy(ROOT / "examples" / "own-methods" / "majority.py", tmp_path)
    method = shell("c", 'python3 majority.py "$1" "$2"')
    method["command"].append(word.format(folder=tmp_path))
    config = write_config(tmp_path, methods=[method], repeats=1)
    (tmp_path / "rules.txt").write_text("one")
    run_config(config)
    (tmp_path / "rules.txt").write_text("two")
    assert "the method c has changed" in refusal("run", config, "-o", "results.h5")


def test_the_seed_goes_to_the_parameter_of_that_name(tmp_path):
    write_python(
        tmp_path,
        """
        def placed(inputs, s): return np.random.default_rng(s).permutation(6)
        def late(inputs, targets, seed): return np.random.default_rng(seed).permutation(targets)
        def named(inputs, n=6, *, seed): return np.random.default_rng(seed).permutation(n)
        def loose(inputs, **all): return np.random.default_rng(all["seed"]).permutation(6)
        def without(inputs, row=0): return inputs[row]
        """,
    )
    methods = [python(name) for name in ("placed", "late", "named", "loose", "without")]
    trials = run_config(write_config(tmp_path, methods=methods, repeats=4)).trials
    assert (trials.sod.to_numpy().reshape(4, 5)[:, :4].std(axis=1) == 0).all()


def test_a_measure_gets_the_whole_reference_and_is_named_when_it_fails(tmp_path):
    write_python(
        tmp_path,
        """
        def recall(inputs, answer, reference):
            return np.mean([answer[s] == t for s, t in {*map(tuple, reference)}])
        def broken(inputs, answer): return 1 / 0
        """,
    )
    for name, pairs in {"a": "ax by", "b": "ax by", "truth": "ax cz dw bv"}.items():
        (tmp_path / f"{name}.csv").write_text(
            "\n".join(["source,target", *map(",".join, pairs.split())])
        )
    keys = {"instances": {"files": [["a.csv", "b.csv"]], "reference": "truth.csv"}, "repeats": 1}
    keys["methods"] = ["minimisation"]
    trials = run_config(
        write_config(tmp_path, measures=["agreement", "mine.py:recall"], **keys)
    ).trials
    assert trials.recall[0] == trials.agreement[0] == 0.25
    os.remove("results.h5")
    failed = run_config(write_config(tmp_path, measures=["mine.py:broken"], **keys), status=1)
    assert "the measure broken failed" in failed.failures.message[0]


def test_a_split_may_round_each_share_up_or_down(tmp_path):
    write_python(tmp_path, "def cut(points, sizes, seed, first): return np.arange(21) >= first")
    keys = {"instances": {"generator": "gaussian", "n": 21, "dimension": 2}, "parts": [80, 20]}
    methods = [python("cut", options={"first": [15, 16, 17, 18]})]
    results = run_config(
        write_config(tmp_path, "split", methods=methods, repeats=1, **keys), status=1
    )
    assert list(results.trials["first"]) == [16, 17]


def test_a_changed_script_of_a_command_is_noticed(tmp_path):
    shutil.copy(ROOT / "examples" / "own-methods" / "majority.py", tmp_path)
    method = {"name": "c", "command": ["python3", "majority.py", "{input}", "{output}"]}
    config = write_config(tmp_path, methods=[method])
    run_config(config)
    with open("majority.py", "a") as script:
        script.write("pass\n")
    assert "the method c has changed" in refusal("run", config, "-o", "results.h5")


@pytest.mark.parametrize(
    "method, message",
    [
        (python("g"), "mine.py has no function 'g'"),
        ({"name": "f", "python": "broken.py:f"}, "broken.py:1: SyntaxError"),
        ({"name": "f", "python": "absent.py:f"}, "absent.py: cannot read it"),
        ({"name": "f", "python": "mine.py"}, "as mine.py:greedy"),
        (python("f") | {"name": "set_median"}, "a name of its own"),
        (python("f", options={"seed": 1}), "each task supplies 'seed'"),
        (python("f", omega=2), "takes no 'omega'"),
        ({"name": "evolutionary", "options": {"omega": 2}}, "beside its name"),
        ({"name": "c", "command": "./peer {input} {output}"}, "as a list"),
        ({"name": "c", "command": ["true", "{input}"]}, 'no "{output}"'),
        ({"name": "c", "command": ["./absent", "{output}"]}, "missing or not executable"),
        (shell("c", "true", options={"k": 1}), 'no "{k}"'),
    ],
)
def test_code_that_cannot_work_is_refused_with_its_line(tmp_path, method, message):
    write_python(tmp_path, "def f(inputs, seed): return inputs[0]")
    (tmp_path / "broken.py").write_text("def f(:")
    said = refusal("run", write_config(tmp_path, methods=[method]))
    assert message in said and "config.yaml:" in said
    assert not list(tmp_path.glob("*.h5*"))


def test_a_python_that_does_not_work_is_named(tmp_path, monkeypatch):
    write_python(tmp_path, "def f(inputs, seed): return inputs[0]")
    monkeypatch.setenv("EPITOME_PYTHON", "false")
    assert "EPITOME_PYTHON" in refusal("run", write_config(tmp_path, methods=[python("f")]))


def test_a_generator_and_a_measure_serve_a_split(tmp_path):
    write_python(
        tmp_path,
        """
        def line(seed, n, step): return step * np.arange(n)[:, None], np.arange(n) < 10
        def total(points, labels): return points.sum()
        def rare(points, labels, strata): return strata[labels == 1].sum()
        """,
    )
    instances = {"python": "mine.py:line", "n": 50, "options": {"step": [1, 2]}}
    measures = ["mine.py:total", {"name": "held_out", "python": "mine.py:rare"}]
    keys = {"instances": instances, "methods": ["random"], "parts": [80, 20], "measures": measures}
    trials = run_config(write_config(tmp_path, "split", **keys)).trials
    assert trials[["step", "total", "held_out"]].values.tolist() == [[1, 1225, 2], [2, 2450, 2]]


def test_the_examples_run_and_rank_their_methods_as_they_must(tmp_path):
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples") / "own-methods"
    trials = run_config(examples / "median.yaml").trials
    assert set(trials.method) == {"minimisation", "greedy", "majority"}
    assert (trials.gap >= 0).all() and (trials.gap[trials.method == "majority"] > 0).any()
    assert (trials.matched[trials.min_votes == 1] > 0.8).all() and trials.f1.notna().all()

    (examples / "results.h5").unlink()
    energy = run_config(examples / "split.yaml").summary.set_index("method").energy_ratio_mean
    assert energy["fair"] < energy["stratified-k-fold"] < 1.5
