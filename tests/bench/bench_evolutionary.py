"""The Evolutionary method: how near the optimum it ends, how soon, and in how much memory."""

import json

from harness import BUILD
from measure import bench, print_table, usage_of, wants_full_run

UNIFORM = 1.0


def quality(distance, n, m, noise, instances):
    return bench("evolutionary", "quality", distance, n, m, noise, instances)


def mean(cells, key):
    return sum(cell[key] for cell in cells) / len(cells)


def noise_name(noise):
    return "uniform" if noise == UNIFORM else noise


def quality_table(title, distance, sizes, counts, instances):
    rows = []
    for n in sizes:
        for noise in (UNIFORM, 0.7, 0.3):
            cells = [quality(distance, n, m, noise, instances) for m in counts]
            rows.append(
                [
                    n,
                    noise_name(noise),
                    100 * max(cell["paper_gap"] for cell in cells),
                    100 * max(cell["gap"] for cell in cells),
                    100 * mean(cells, "hits"),
                    1000 * mean(cells, "seconds"),
                ]
            )
    header = ["N", "noise", "paper, worst M (%)", "default, worst M (%)", "optimal (%)", "ms"]
    print_table(f"{title}; {len(counts)} values of M, {instances} instances each", header, rows)


def race_table(full):
    cases = [(10, 5, UNIFORM, 50), (30, 3, UNIFORM, 50), (30, 12, UNIFORM, 50), (30, 50, 0.3, 20)]
    cases += [(1000, 10, 0.7, 2)]
    rows = []
    for distance in ("hamming", "kendall", "structure"):
        large = [(10_000, 50, 0.3, 1)] if full and distance != "kendall" else []
        for n, m, noise, instances in cases + large:
            race = bench("evolutionary", "race", distance, n, m, noise, instances)
            times = [1000 * race["paper_seconds"], race["time_ratio"]]
            rows.append([distance, n, m, noise_name(noise), *times, f"{race['sod_ratio']:.3f}"])
    header = ["distance", "N", "M", "noise", "paper (ms)", "time ÷ paper's", "SOD ÷ paper's"]
    print_table("The default variant within the paper's two iterations", header, rows)


def scale_table(full):
    rows = []
    for distance in ("hamming", "structure"):
        for n in (2500, 10_000, 40_000) if full else (2500, 10_000):
            program = BUILD / "bin" / "evolutionary_bench"
            usage = usage_of(program, "quality", distance, n, 50, 0.7, 1)
            gap = json.loads(usage.stdout)["gap"]
            rows.append([distance, n, 100 * gap, usage.cpu, usage.peak_mb])
    header = ["distance", "N", "above the bound (%)", "CPU seconds", "peak MB"]
    print_table("M = 50 at 70% noise: both variants and their bounds", header, rows)


def kernel_table():
    rows = []
    for n, m in ((30, 300), (1000, 40), (10_000, 4)):
        times = bench("evolutionary", "kernels", n, m)
        rows.append([n, *(times[f"plain_{key}"] / times[key] for key in ("hamming", "kendall"))])
    header = ["N", "Hamming ÷ scalar loop", "Kendall ÷ loop over all pairs"]
    print_table("Speed of a matrix of distances", header, rows)


def main():
    full = wants_full_run(__doc__)
    grid = range(2, 51) if full else (3, 6, 12, 25, 50)
    few = (3, 4, 7, 12)
    instances = 100 if full else 20
    quality_table("Hamming: mean gap to the optimum", "hamming", (5, 10, 30), grid, instances)
    quality_table("Kendall: mean gap to the optimum", "kendall", (10, 16), few, instances)
    quality_table("Structure: mean gap to the optimum", "structure", (8,), few, instances)
    quality_table("Kendall: mean gap to the bound", "kendall", (100,), few, instances // 20)
    quality_table("Structure: mean gap to the bound", "structure", (100,), few, instances // 20)
    race_table(full)
    scale_table(full)
    kernel_table()


if __name__ == "__main__":
    main()
