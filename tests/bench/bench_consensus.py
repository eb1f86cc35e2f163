"""How true a consensus of real alignments is, how well calibrated, and how its cost grows."""

import os
import random
import tempfile
from pathlib import Path
from statistics import fmean

import consensus_model as model
import numpy as np
from curator import (
    LARGE_SETS,
    answer,
    conference_sets,
    independent,
    pairs_in,
    pooled_f1,
    reference_of,
    rows_of,
)
from harness import PROGRAM, epitome
from measure import print_table, usage_of, wants_full_run
from sklearn.linear_model import LogisticRegression

ROUNDS = 2
# How many inputs, the share of the sources that each matches, and the share that it gets wrong.
SIMULATED = [
    (3, 1, 0.2),
    (5, 0.9, 0.05),
    (10, 1, 0.6),
    (30, 1, 0.7),
    (8, 0.4, 0.2),
    (20, 0.25, 0.3),
]
BIN_EDGES = [0.1, 0.3, 0.5, 0.7, 0.9]


class RealSet:
    def __init__(self, folder):
        self.name, self.systems = folder.name, folder / "systems"
        self.verdicts_a_round = 50 if folder in LARGE_SETS else 5
        self.relations = independent("consensus").relations(reference_of(folder))
        self.inputs = [
            {
                (s, t): confidence
                for s, t, confidence in sorted(independent("median").read_one(path))
            }
            for path in sorted(self.systems.iterdir())
        ]

    def pairs(self, command, *options):
        epitome(command, self.systems, "-o", "pairs.tsv", *options)
        return pairs_in("pairs.tsv")

    def review(self, undecided):
        """The options that hold the verdicts of all rounds."""
        sheets = []
        for _ in range(ROUNDS):
            queue = f"{self.name}-{undecided}-{len(sheets)}.tsv"
            self.pairs("consensus", *sheets, "--review", self.verdicts_a_round, "--queue", queue)
            answer(queue, self.relations, undecided)
            sheets += ["--verdicts", queue]
        return sheets

    def forecasts(self, *options):
        """The probability and the truth of each pair that has neither a verdict nor a `?`."""
        epitome("consensus", self.systems, "--all", "-o", "all.tsv", *options)
        found = [
            (float(row["probability"]), self.relations.get((row["source"], row["target"])))
            for row in rows_of("all.tsv")
        ]
        return np.array([(p, kind == "=") for p, kind in found if 0 < p < 1 and kind != "?"])


def f1_of(group, rule):
    return pooled_f1(map(rule, group), [each.relations for each in group])


def print_f1(title, groups, rules):
    rows = []
    for name, rule in rules.items():
        scores = [f1_of(group, rule) for group in groups.values()]
        scores.insert(len(LARGE_SETS), fmean(scores[: len(LARGE_SETS)]))
        rows.append([name, *(f"{score:.3f}" for score in scores)])
    header = ["F1", *groups]
    header.insert(len(LARGE_SETS) + 1, "mean")
    print_table(title, header, rows)


def examples_of(cases):
    """Features, truths and weights, from cases of inputs and relations. The weights are such that
    the true pairs of all the cases weigh 1."""
    true_pairs = sum(list(relations.values()).count("=") for _, relations in cases)
    return np.array(
        [
            (*row, relations.get(pair) == "=", 1 / true_pairs)
            for inputs, relations in cases
            for pair, row in model.features(inputs)[0].items()
            if relations.get(pair) != "?"
        ]
    )


def examples_of_group(group, draw):
    """Half the weight is on random subsets of the inputs, as users often have fewer."""
    subsets = [
        (draw.sample(each.inputs, size), each.relations)
        for each in group
        for size in (range(2, 9) if len(group) == 1 else [draw.randint(3, 9)])
    ]
    whole = [(each.inputs, each.relations) for each in group]
    return np.concatenate([examples_of(whole), examples_of(subsets)])


def simulated_examples(draw, size=200, weight=0.3):
    """Independent inputs, which also cover cases that the real sets lack, such as a low recall."""

    def matcher(coverage, noise):
        sources = [x for x in range(size) if draw.random() < coverage]
        return {(x, draw.randrange(size) if draw.random() < noise else x): 1 for x in sources}

    truth = {(x, x): "=" for x in range(size)}
    cases = [([matcher(*rates) for _ in range(count)], truth) for count, *rates in SIMULATED]
    return examples_of(cases) * [1, 1, 1, 1, weight]


def held_out_rule(groups):
    """The pairs of each set, by a logistic regression that was fitted without its group."""
    draw = random.Random(1)
    examples = {name: examples_of_group(group, draw) for name, group in groups.items()}
    examples["simulated"] = simulated_examples(draw)
    coefficients, rows = {}, []
    for name, group in [*groups.items(), ("none", [])]:
        *features, truths, weights = np.concatenate([examples[n] for n in examples if n != name]).T
        fit = LogisticRegression(C=1e9, fit_intercept=False, tol=1e-7)
        (fitted,) = fit.fit(np.transpose(features), truths, weights).coef_
        coefficients.update(dict.fromkeys(group, fitted))
        rows.append([name, *(f"{value:.2f}" for value in fitted)])
    print_table("Coefficients", ["left out", "base", "log support", "best recall"], rows)
    return lambda each: model.kept_pairs(
        model.probabilities(model.features(each.inputs)[0], coefficients[each])
    )


def calibration_row(name, forecasts):
    chances, truths = np.concatenate(forecasts).T
    bins = np.digitize(chances, BIN_EDGES)
    shares = [
        f"{truths[bins == b].mean():.2f}" if (bins == b).sum() >= 20 else ""
        for b in range(len(BIN_EDGES) + 1)
    ]
    error = np.abs(np.bincount(bins, chances - truths)).sum() / len(bins)
    return [name, *shares, f"{error:.3f}"]


def print_calibration(groups, sheets):
    rows = [calibration_row(name, [s.forecasts() for s in group]) for name, group in groups.items()]
    for (each,) in list(groups.values())[: len(LARGE_SETS)]:
        rows.append(calibration_row(f"{each.name}, verdicts", [each.forecasts(*sheets[each])]))
    bins = [f"{low}-{high}" for low, high in zip([0, *BIN_EDGES], [*BIN_EDGES, 1])]
    print_table("The share of true pairs, by probability", ["set", *bins, "mean error"], rows)


def print_quality(full):
    groups = {folder.name: [RealSet(folder)] for folder in LARGE_SETS}
    groups["conference2018"] = list(map(RealSet, conference_sets()))
    sheets = {each: each.review("unsure") for group in groups.values() for each in group}
    rules = {
        "median --min-votes 2": lambda each: each.pairs("median", "--min-votes", 2),
        "best input": lambda each: max(each.inputs, key=lambda x: pooled_f1([x], [each.relations])),
        "consensus": lambda each: each.pairs("consensus"),
        "--one-to-one": lambda each: each.pairs("consensus", "--one-to-one"),
        "verdicts": lambda each: each.pairs("consensus", *sheets[each]),
    }
    if full:
        rules["verdicts, no for ?"] = lambda each: each.pairs("consensus", *each.review("no"))
        rules["fitted without the set"] = held_out_rule(groups)
    print_f1("Real alignments", groups, rules)
    print_calibration(groups, sheets)


def print_cost(sizes):
    """Ten inputs, each with a wrong target for a fifth of the sources."""
    generator, rows = np.random.default_rng(1), []
    for size in sizes:
        files = [f"input{k}.tsv" for k in range(10)]
        for name in files:
            is_wrong = generator.random(size) < 0.2
            targets = np.where(is_wrong, generator.integers(size, size=size), np.arange(size))
            lines = map("s{}\tt{}\t{:.3f}\n".format, range(size), targets, generator.random(size))
            Path(name).write_text("source\ttarget\tconfidence\n" + "".join(lines))
        row = [f"{10 * size:,}"]
        for words in (["median"], ["consensus"], ["consensus", "--one-to-one"]):
            usage = usage_of(PROGRAM, *words, *files, "--threads", 1, "-o", "out.tsv")
            row.append(f"{usage.cpu:.2f} s, {usage.peak_mb:.0f} MB")
        rows.append(row)
    print_table("Files to file", ["pairs given", "median", "consensus", "--one-to-one"], rows)


def main():
    full = wants_full_run(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_quality(full)
        print_cost([10_000, 100_000, 1_000_000] if full else [10_000, 100_000])


if __name__ == "__main__":
    main()
