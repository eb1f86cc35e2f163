"""The whole `median` command: named pairs beside pandas, many short inputs, and dense distances."""

import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from harness import PROGRAM
from measure import print_table, usage_of, wants_full_run

REPEATS = 3
SOURCE, TARGET = "http://example.org/left#C", "http://example.org/right#C"
FORMATS = {
    ".tsv": ("source\ttarget\n", f"{SOURCE}{{:07}}\t{TARGET}{{:07}}\n", ""),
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


def write_pairs(path, ending, sources, targets):
    head, line, foot = FORMATS[ending]
    Path(path).write_text(head + "".join(map(line.format, sources, targets)) + foot)
    return path


def noisy_copy(truth, noise, random):
    images = truth.copy()
    moved = np.flatnonzero(random.random(len(truth)) < noise)
    images[moved] = random.permutation(images[moved])
    return images


def median(*arguments, threads=1, repeats=REPEATS):
    command = [PROGRAM, "median", *arguments, "--threads", threads, "-o", "out.tsv", "--json"]
    best = min((usage_of(*command) for _ in range(repeats)), key=lambda run: run.wall)
    assert json.loads(best.stdout)["optimal"]
    return best


def read_and_number(files):
    start = time.perf_counter()
    pairs = pd.concat([pd.read_csv(name, sep="\t") for name in files])
    pd.factorize(pairs["source"]), pd.factorize(pairs["target"])
    return time.perf_counter() - start


def compare_formats(size):
    rows = []
    for ending in FORMATS:
        random, files = np.random.default_rng(1), []
        truth = random.permutation(size)
        for k in range(10):
            order = random.permutation(size)
            images = noisy_copy(truth, 0.3, random)[order]
            files.append(write_pairs(f"{k}{ending}", ending, order.tolist(), images.tolist()))
        os.sync()
        megabytes = sum(map(os.path.getsize, files)) / 1e6
        one, two = (median(*files, threads=count) for count in (1, 2))
        row = [ending, megabytes, one.wall, 1e3 * one.wall / megabytes, one.wall / two.wall]
        peer = min(read_and_number(files) for _ in range(REPEATS)) if ending == ".tsv" else None
        rows.append([*row, one.peak_mb, *((peer, peer / one.wall) if peer else ("", ""))])
        for name in files:
            os.remove(name)
    print_table(
        f"Ten lists of {size:,} named pairs in random order, wall seconds",
        ["format", "MB", "s", "ns a byte", "two threads", "peak, MB", "pandas, s", "speed-up"],
        rows,
    )


def compare_input_counts():
    random, rows = np.random.default_rng(1), []
    for count in (300, 3000):
        Path(f"in{count}").mkdir()
        for k in range(count):
            sources = random.choice(20 * count, 40, replace=False).tolist()
            write_pairs(f"in{count}/{k}.tsv", ".tsv", sources, sources)
        run = median(f"in{count}", "--min-votes", 2)
        rows.append([count, run.wall, run.wall / (rows[0][1] if rows else run.wall), run.peak_mb])
    print_table("Inputs of 40 pairs each", ["inputs", "s", "times the first", "peak, MB"], rows)


def main():
    full = wants_full_run(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        compare_formats(10**6 if full else 10**5)
        compare_input_counts()


if __name__ == "__main__":
    main()
