"""The exact median beside LEMON, and the dense solver beside SciPy."""

import json
import signal
import statistics
import tempfile

import numpy as np
from harness import BUILD, call
from measure import bench, cpu_seconds, print_table, wants_full_run
from scipy.optimize import linear_sum_assignment

UNIFORM = 1
LEMON_CAP = 30  # Seconds for each algorithm.
REPEATS = 2


def name_of(noise):
    return "uniform" if noise == UNIFORM else f"{noise:.0%}"


def ours(n, m, noise, max_weight=1, threads=1, repeats=REPEATS):
    figures = bench("median", "sparse", n, m, noise, max_weight, threads, repeats)
    assert figures["proved"]
    return figures


def lemon(case, sod):
    """The seconds and name of LEMON's fastest algorithm, or the cap and None.

    Each algorithm is stopped once it has taken longer than the best before it. The winner then runs
    as often as we do.
    """
    order = ["matching", "simplex", "scaling"]
    if case[1] >= 10 and case[2] <= 0.5:  # Trying the likely winner first saves time.
        order = ["simplex", "scaling", "matching"]
    best, winner = float(LEMON_CAP), None
    for turn in range(len(order) + REPEATS - 1):
        algorithm = order[turn] if turn < len(order) else winner
        if algorithm is None:
            break
        done = call(BUILD / "bin" / "lemon_bench", algorithm, best, *case, status=None)
        if done.returncode != -signal.SIGPROF:
            assert done.returncode == 0, done.stderr
            figures = json.loads(done.stdout)
            assert figures["sod"] == sod, f"{algorithm} found another optimum for {case}"
            if figures["cpu"] < best:
                best, winner = figures["cpu"], algorithm
    return best, winner


def against_lemon(title, cases):
    rows = []
    for n, m, noise, max_weight in cases:
        own = ours(n, m, noise, max_weight)
        seconds, winner = lemon((n, m, noise, max_weight), own["sod"])
        peer = [seconds, winner or "capped: the ratios are lower bounds"]
        ratios = [seconds / own["cpu"], seconds / own["solver"]]
        rows.append([n, m, name_of(noise), own["cpu"], *peer, *ratios])
    header = ["N", "M", "noise", "median(), s", "LEMON, s", "its best", "ratio", "solver alone"]
    print_table(title, header, rows)
    for column in (-2, -1):
        ratios = [row[column] for row in rows]
        mean = statistics.geometric_mean(ratios)
        print(f"\n{header[column]}: geometric mean {mean:.0f}, least {min(ratios):.0f}")


def threads(cases):
    rows = []
    for n, m, noise in cases:
        one, two = (ours(n, m, noise, threads=count, repeats=10) for count in (1, 2))
        assert one["digest"] == two["digest"]
        rows.append([n, m, name_of(noise), one["wall"], two["wall"], one["wall"] / two["wall"]])
    print_table("Threads, by wall time", ["N", "M", "noise", "one, s", "two, s", "ratio"], rows)


def memory(cases):
    rows = []
    for n, m, noise in cases:
        own = ours(n, m, noise, repeats=1)
        inputs_mb = 4 * n * m / 1e6
        rows.append([n, m, name_of(noise), own["cpu"], own["peak_mb"], 4 * inputs_mb + 100])
    header = ["N", "M", "noise", "ours, s", "peak, MB", "4 × inputs + 100, MB"]
    print_table("Peak memory, with the inputs, the verifier and certain pairs", header, rows)


def against_scipy(costs, mode, problems, *shape):
    """Our microseconds on each of `problems`, SciPy's on the matching `costs`, and their ratio."""
    with tempfile.NamedTemporaryFile() as file:
        problems.tofile(file.name)
        own = bench("median", mode, file.name, *shape)
    matrices, solutions = list(costs), []

    def solve_all():
        solutions[:] = map(linear_sum_assignment, matrices)

    seconds = cpu_seconds(solve_all) / len(matrices)
    total = sum(matrix[chosen].sum() for matrix, chosen in zip(matrices, solutions))
    assert np.isclose(total, own["total"], rtol=1e-9)
    return [own["cpu"] * 1e6, seconds * 1e6, seconds / own["cpu"]]


def paper_sizes(random, n=30, count=500):
    rows = []
    for m in (2, 5, 10, 25, 50):
        images = random.random((count, m, n)).argsort().astype(np.int32)
        costs = (images[..., None] != np.arange(n)).sum(axis=1).astype(float)
        rows.append([m, *against_scipy(costs, "small", images, n, m)])
    header = ["M", "ours, µs", "SciPy, µs", "ratio"]
    print_table(f"A whole median beside SciPy's assignment alone, N = {n}", header, rows)


def dense(random, sizes):
    kinds = {
        "random": random.random,
        "100 values": lambda shape: random.integers(100, size=shape).astype(float),
        "3 values": lambda shape: random.integers(3, size=shape).astype(float),
        "all equal": np.ones,
    }
    rows = []
    for n in sizes:
        for kind, draw in kinds.items():
            costs = draw((max(1, 1000**2 // n**2), n, n))
            rows.append([n, kind, *against_scipy(costs, "dense", costs, n)])
    print_table("Dense assignment", ["N", "costs", "ours, µs", "SciPy, µs", "ratio"], rows)


def main():
    full = wants_full_run(__doc__)
    sizes = (10**5, 10**6) if full else (10**5,)
    noises = (0.3, 0.7, UNIFORM)
    cases = [(n, m, noise) for n in sizes for m in (10, 50) for noise in noises]
    against_lemon("The exact median", [(*case, 1) for case in cases])
    threads([(10**6, m, noise) for m in (10, 50) for noise in noises[:2]])
    memory([(10**6, 10, noise) for noise in noises])
    random = np.random.default_rng(1)
    paper_sizes(random)
    dense(random, (100, 1000, 4000) if full else (100, 1000))
    if full:
        weighted = [(10**5, 10, noise, 10**6) for noise in (0.3, 0.7, 0.9, UNIFORM)]
        against_lemon("Weights from 1 to a million", weighted)
        memory(
            [(n, m, noise) for n, m in ((10**6, 50), (10**7, 10)) for noise in (*noises, 0.9)]
        )


if __name__ == "__main__":
    main()
