"""How true a consensus of real alignments is, and how well calibrated."""

import os
import random
import tempfile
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
from harness import epitome
from measure import print_table, wants_full_run
from scipy.optimize import minimize
from scipy.special import expit

ROUNDS = 2
# How many inputs, the share of the sources that each matches, and the share that it gets wrong.
SIMULATED = [
    (3, 1, 0.2),
    (5, 0.9, 0.05),
    (10, 1, 0.6),
    (30, 1, 0.7),
    (8, 0.4, 0.2),
    (20, 0.25, 0.3),
    (6, 1, 0.05),
    (10, 1, 0.15),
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


def examples_of(inputs, relations, weight):
    """A row for each pair: its features, its truth and `weight`."""
    rows = model.features([each for each in inputs if each])[0]
    kinds = [relations.get(pair) for pair in rows]
    return np.array(
        [(*row, kind == "=", weight) for row, kind in zip(rows.values(), kinds) if kind != "?"]
    )


def examples_by_set(group, draw):
    """The true pairs of a group weigh 1, and as much again in random subsets of the inputs, as
    users often have fewer."""
    weight = 1 / sum(list(each.relations.values()).count("=") for each in group)
    examples = {}
    for each in group:
        sizes = range(2, 9) if len(group) == 1 else [draw.randint(3, 9)]
        parts = [(draw.sample(each.inputs, size), weight / len(sizes)) for size in sizes]
        examples[each] = np.concatenate(
            [examples_of(x, each.relations, w) for x, w in [(each.inputs, weight), *parts]]
        )
    return examples


def simulated_examples(draw, size, weight=0.3):
    """Independent inputs, which also cover cases that the real sets lack, such as a low recall."""

    def matcher(coverage, noise):
        sources = [x for x in range(size) if draw.random() < coverage]
        return {(x, draw.randrange(size) if draw.random() < noise else x): 1 for x in sources}

    truth, weight = {(x, x): "=" for x in range(size)}, weight / size / len(SIMULATED)
    cases = [[matcher(*rates) for _ in range(count)] for count, *rates in SIMULATED]
    return np.concatenate([examples_of(inputs, truth, weight) for inputs in cases])


def fitted(examples):
    """The coefficients of the greatest likelihood. The start favours none of the built-in ones."""
    rows, truths, weights = examples[:, :3], examples[:, 3], examples[:, 4]
    (support, recall, doubt), scale = rows.T, np.array([1, 1, 1, 1, 20])

    def loss(scaled):
        odds, (centre, weight) = model.log_odds(rows, scaled * scale), (scaled * scale)[3:]
        slope, trust = weights * (expit(odds) - truths), 1 / (1 + weight * doubt)
        terms = [trust, trust * support, trust * recall, 1 - trust, (centre - odds) * trust * doubt]
        return weights @ (np.logaddexp(0, odds) - truths * odds), np.dot(terms, slope) * scale

    bounds = [(None, None)] * 4 + [(0, None)]
    return minimize(loss, [0, 1, 1, 0, 0], jac=True, bounds=bounds).x * scale


def held_out_chances(groups):
    """Each set's probabilities from a fit without it, and from one without its whole group."""
    draw, examples = random.Random(1), {}
    for group in groups.values():
        examples |= examples_by_set(group, draw)
    simulated = [simulated_examples(draw, size) for size in (20, 200)]

    def without(sets):
        return fitted(np.concatenate(simulated + [x for s, x in examples.items() if s not in sets]))

    rows, by_set, by_group = [], {}, {}
    for name, group in [*groups.items(), ("none", [])]:
        coefficients = without(group)
        rows.append([name, *(f"{value:.2f}" for value in coefficients)])
        for each in group:
            features = model.features([x for x in each.inputs if x])[0]
            # A Conference pair goes out with all those that share one of its two ontologies.
            kin = [s for s in group if {*s.name.split("-")} & {*each.name.split("-")}]
            by_set[each] = model.probabilities(
                features, without(kin) if group[1:] else coefficients
            )
            by_group[each] = model.probabilities(features, coefficients)
    print_table("Coefficients", ["left out", "base", "support", "recall", "centre", "doubt"], rows)
    return {"fitted without the set": by_set, "fitted without the track": by_group}


def calibration_row(name, forecasts):
    chances, truths = np.concatenate(forecasts).T
    bins = np.digitize(chances, BIN_EDGES)
    shares = [
        f"{truths[bins == b].mean():.2f}" if (bins == b).sum() >= 20 else ""
        for b in range(len(BIN_EDGES) + 1)
    ]
    error = np.abs(np.bincount(bins, chances - truths)).sum() / len(bins)
    return [name, *shares, f"{error:.3f}"]


def print_calibration(groups, sheets, held_out):
    rows = [calibration_row(name, [s.forecasts() for s in group]) for name, group in groups.items()]
    for (each,) in list(groups.values())[: len(LARGE_SETS)]:
        rows.append(calibration_row(f"{each.name}, verdicts", [each.forecasts(*sheets[each])]))
    for fit, chances in held_out.items():
        for name, group in groups.items():
            kinds = [(p, s.relations.get(pair)) for s in group for pair, p in chances[s].items()]
            forecasts = [(p, kind == "=") for p, kind in kinds if kind != "?"]
            rows.append(calibration_row(f"{name}, {fit}", [forecasts]))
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
    held_out = held_out_chances(groups) if full else {}
    for fit, chances in held_out.items():
        rules[fit] = lambda each, chances=chances: model.kept_pairs(chances[each])
    print_f1("Real alignments", groups, rules)
    print_calibration(groups, sheets, held_out)


def main():
    full = wants_full_run(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        print_quality(full)


if __name__ == "__main__":
    main()
