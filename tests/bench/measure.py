"""What the benchmark scripts share: their flag, clocks, peak memory and tables."""

import argparse
import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from harness import BUILD, call


@dataclass(frozen=True)
class Usage:
    stdout: str
    wall: float
    cpu: float
    peak_mb: float  # of the largest process, not of their sum


def wants_full_run(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--full", action="store_true", help="all cases, not the quick subset")
    return parser.parse_args().full


def bench(name, *arguments, **options):
    """The JSON that the program built from `name`_bench.cpp prints."""
    return json.loads(call(BUILD / "bin" / f"{name}_bench", *arguments, **options).stdout)


def usage_of(*command, **options):
    """Run a command under GNU time, as a child forked from Python would inherit its peak memory."""
    with tempfile.NamedTemporaryFile("r") as figures:
        start = time.perf_counter()
        done = call("time", "-q", "-f", "%U %S %M", "-o", figures.name, *command, **options)
        wall = time.perf_counter() - start
        user, system, peak_kib = map(float, figures.read().split())
    return Usage(done.stdout, wall, user + system, peak_kib * 1024 / 1e6)


def cpu_seconds(work, repeats=3):
    """The least processor time of several calls."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def two_at_once(work, repeats=5):
    """The speed-up that this machine gives two independent copies of `work`: at most 2."""

    def wall(copies):
        with ThreadPoolExecutor(copies) as pool:
            start = time.perf_counter()
            for started in [pool.submit(work) for _ in range(copies)]:
                started.result()
            return time.perf_counter() - start

    one, two = map(min, zip(*((wall(1), wall(2)) for _ in range(repeats))))
    return 2 * one / two


def print_table(title, header, rows):
    """A Markdown table, with floats to three digits."""

    def text(cell):
        if isinstance(cell, float):
            return f"{cell:,.0f}" if abs(cell) >= 1000 else f"{cell:.3g}"
        return str(cell)

    lines = [[text(cell) for cell in row] for row in [header, *rows]]
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    print(f"\n{title}\n")
    for line in lines:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |", flush=True)
