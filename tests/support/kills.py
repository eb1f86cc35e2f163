"""Kills runs at random instants, and checks that they end as an unbroken run does."""

import contextlib
import random
import subprocess

from harness import epitome
from runs import BackgroundRun, assert_same_trials, attributes, status, synthetic, unbroken_run


def strike(config, results, chance):
    """Start a run and kill one rank or all. False if it ended first."""
    ranks = chance.choice([None, None, 1, 2, 3])
    with BackgroundRun(config, results, ranks=ranks) as run:
        try:
            assert run.wait(chance.uniform(0, 1.4 if ranks else 0.7)) == 0, run.log.read_text()
            return False
        except subprocess.TimeoutExpired:
            victims = run.rank_ids()
        if ranks and victims and chance.random() < 0.6:
            run.kill(chance.choice(victims))
            # mpirun now ends the others, but can hang if the victim was still starting.
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.wait(5)
    return True


def survive_kills(folder, kills, seed):
    """Return how many experiments that took. Many trivial tasks make the copying and the final
    writing long enough to be hit, beside the tasks themselves."""
    chance = random.Random(seed)
    config = synthetic(folder, cost=[0, 1e-6], methods=["spin"], repeats=200_000)
    expected = unbroken_run(config)
    results = folder / "killed.h5"
    experiments = 0
    while kills > 0:
        stored = 0
        while kills > 0 and strike(config, results, chance):
            kills -= 1
            done = (status(results) or {}).get("done", 0)
            assert done >= stored, "a kill lost trials that were stored before"
            stored = done
        epitome("run", config, "-o", results)
        assert attributes(results)["complete"]
        assert_same_trials(results, expected)
        assert [path.name for path in folder.glob("killed*")] == [results.name]
        results.unlink()
        experiments += 1
    return experiments
