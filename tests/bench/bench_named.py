"""`median` and `consensus` on named pairs, by each interface, beside polars counting the votes."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from bench_parts import PYTHON
from harness import PROGRAM, call
from measure import bench, cpu_seconds, print_table, usage_of, wants_full_run

import epitome

REPEATS = 3
SOURCE, TARGET = "http://example.org/a#", "http://example.org/b#"

# Its imports are not timed.
PEER = """
import polars, sys, time
start = time.process_time()
frames = [polars.read_csv(name, separator="\\t") for name in sys.argv[1:]]
read = time.process_time()
votes = polars.concat(frames).group_by("source", "target").len().filter(polars.col("len") > 5)
counted = time.process_time()
votes.write_csv("votes.tsv", separator="\\t")
print(time.process_time() - start, counted - read)
"""

FORMATS = {
    ".tsv": ("source\ttarget\n", f"{SOURCE}{{:07}}\t{TARGET}{{:07}}\n", ""),
    "-scored.tsv": (
        "source\ttarget\tconfidence\n",
        f"{SOURCE}{{0:07}}\t{TARGET}{{1:07}}\t0.{{2:03}}\n",
        "",
    ),
    "-worded.tsv": (
        "source\ttarget\n",
        f"{SOURCE}Part_{{}}_of_the_body\t{TARGET}{{}}_anatomical_structure\n",
        "",
    ),
    "-numbered.tsv": ("source\ttarget\n", "{}\t{}\n", ""),
    "-quoted.tsv": ('"source"\t"target"\r\n', '"café {:x}"\t"{:x}-Z"\r\n', ""),
    ".sssom.tsv": (
        f'# curie_map:\n#   l: "{SOURCE}"\n#   r: "{TARGET}"\n'
        "subject_id\tpredicate_id\tobject_id\tmapping_justification\n",
        "l:{:07}\tskos:exactMatch\tr:{:07}\tsemapv:LexicalMatching\n",
        "",
    ),
    ".rdf": (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment>\n',
        f'<map><Cell>\n<entity1 rdf:resource="{SOURCE}{{:07}}"/>\n'
        f'<entity2 rdf:resource="{TARGET}{{:07}}"/>\n'
        "<relation>=</relation>\n<measure>1.0</measure>\n</Cell></map>\n",
        "</Alignment></rdf:RDF>\n",
    ),
}


def write_pairs(path, ending, *columns):
    head, line, foot = FORMATS[ending]
    Path(path).write_text(head + "".join(map(line.format, *(x.tolist() for x in columns))) + foot)
    return path


def noisy_copy(truth, noise, random):
    images = truth.copy()
    moved = np.flatnonzero(random.random(len(truth)) < noise)
    images[moved] = random.permutation(images[moved])
    return images


def write_lists(ending, count, size):
    """Each list is in random order. In a scored one, a wrong target is also another source's."""
    random, files = np.random.default_rng(1), []
    truth = random.permutation(size)
    for k in range(count):
        order, images = random.permutation(size), noisy_copy(truth, 0.3, random)
        if "scored" in ending:
            images = np.where(images == truth, truth, random.integers(size, size=size))
        scores = random.integers(1000, size=size)
        files.append(write_pairs(f"{k}{ending}", ending, order, images[order], scores))
    os.sync()
    return files


def runs_of(command, *arguments, threads=1):
    words = [PROGRAM, command, *arguments, "--threads", threads, "-o", "out.tsv", "--json"]
    return [usage_of(*words) for _ in range(REPEATS)]


def seconds_of_polars(files):
    """From the files to a file, and for the count alone."""
    one_thread = os.environ | {"POLARS_MAX_THREADS": "1"}
    runs = [call(PYTHON, "-c", PEER, *files, env=one_thread).stdout for _ in range(REPEATS)]
    return np.array([run.split() for run in runs], float).min(axis=0)


def compare_formats(size):
    rows = []
    for ending in FORMATS:
        files = write_lists(ending, 10, size)
        megabytes = sum(map(os.path.getsize, files)) / 1e6
        is_list = ending not in (".sssom.tsv", ".rdf")
        peer = seconds_of_polars(files)[0] if is_list and PYTHON.exists() else None
        for command in ["median", "consensus"] if is_list else ["median"]:
            one, two = (runs_of(command, *files, threads=count) for count in (1, 2))
            cpu = min(run.cpu for run in one)
            gain = min(run.wall for run in one) / min(run.wall for run in two)
            figures = [megabytes, cpu, 1e3 * cpu / megabytes, one[0].peak_mb, gain]
            rows.append([ending, command, *figures, peer / cpu if peer else ""])
        for name in files:
            os.remove(name)
    print_table(
        f"Ten lists of {size:,} named pairs (CPU seconds on one thread; two threads by the clock)",
        ["format", "command", "MB", "s", "ns a byte", "peak, MB", "two threads", "times polars"],
        rows,
    )


def compare_interfaces(sizes):
    rows = []
    for size in sizes:
        files = write_lists(".tsv", 10, size)
        peer = seconds_of_polars(files)[1] if PYTHON.exists() else float("nan")
        frames = [pd.read_csv(name, sep="\t") for name in files]
        dicts = [dict(zip(frame.source, frame.target)) for frame in frames]
        library = bench("named", *files)
        for job in epitome.median, epitome.consensus:
            python = [cpu_seconds(lambda: job(given, threads=1)) for given in (frames, dicts)]
            times = [peer, library[job.__name__], *python]
            rows.append([size, job.__name__, *(1e3 * seconds for seconds in times)])
    header = ["pairs", "job", "polars", "C++", "Python, frames", "Python, dicts"]
    print_table("Ten lists that are in memory (CPU ms on one thread)", header, rows)


def compare_input_counts(size):
    rows = []
    for count in (10, 100):
        run = min(runs_of("consensus", *write_lists(".tsv", count, size)), key=lambda run: run.cpu)
        rows.append([f"consensus, {size:,} pairs", count, run.cpu, run.peak_mb])
    random = np.random.default_rng(1)
    for count in (300, 3000):
        Path(f"in{count}").mkdir()
        for k in range(count):
            sources = random.choice(20 * count, 40, replace=False)
            write_pairs(f"in{count}/{k}.tsv", ".tsv", sources, sources)
        run = min(runs_of("median", f"in{count}", "--min-votes", 2), key=lambda run: run.cpu)
        rows.append(["median, 40 pairs", count, run.cpu, run.peak_mb])
    print_table("Ten times the inputs", ["job", "inputs", "CPU s", "peak, MB"], rows)


def main():
    size = 500_000 if wants_full_run(__doc__) else 100_000
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        compare_formats(size)
        compare_interfaces([100, 10_000, size])
        compare_input_counts(size // 10)


if __name__ == "__main__":
    main()
