"""Real sets of alignments, and a curator who answers a queue from their references."""

import csv
import importlib
import sys
from pathlib import Path

from harness import SHARED

LARGE_SETS = [
    SHARED / "data" / "correspondences" / "anatomy2019",
    SHARED / "data" / "correspondences" / "fma-nci2021",
    SHARED / "data" / "consensus" / "fma-nci-whole2019",
    SHARED / "data" / "consensus" / "fma-snomed2019",
]


def conference_sets():
    return sorted((SHARED / "data" / "correspondences" / "conference2018").iterdir())


def independent(name):
    """The independent scorer `name`, as a module."""
    if str(SHARED / "judge") not in sys.path:
        sys.path.append(str(SHARED / "judge"))
    return importlib.import_module(name)


def reference_of(folder):
    return next(folder.glob("reference.*"))


def rows_of(path, separator="\t"):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter=separator))


def write_rows(path, rows, separator="\t", encoding="utf-8"):
    with open(path, "w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, rows[0], delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)


def pairs_in(path):
    return independent("consensus").pairs(Path(path))


def answer(queue, relations, undecided="unsure"):
    """Fill in the verdicts of `queue`, with `undecided` where the reference has `?`."""
    words = {"=": "yes", "?": undecided}
    rows = rows_of(queue)
    for row in rows:
        row["verdict"] = words.get(relations.get((row["source"], row["target"])), "no")
    write_rows(queue, rows)


def pooled_f1(found, references):
    """Of several sets of pairs, each against its own relations by pair."""
    hits = total = 0
    for pairs, relations in zip(found, references, strict=True):
        kinds = [relations.get(pair) for pair in pairs]
        hits += kinds.count("=")
        total += len(kinds) - kinds.count("?") + list(relations.values()).count("=")
    return 2 * hits / total
