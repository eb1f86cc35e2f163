"""Enrolment one by one, beside Pocock and Simon's minimisation with a coin of 0.8."""

import numpy as np
import pandas as pd
from measure import print_table, wants_full_run

import epitome

ROWS, LEVELS = 100, (2, 3, 4)


def cohort(random, kind):
    """A table, and the categories by which minimisation balances it."""
    if kind == "numbers":
        numbers = random.normal(size=(ROWS, 4))
        return pd.DataFrame(numbers).add_prefix("x"), np.digitize(numbers, [-0.43, 0.43])
    codes = np.column_stack([random.integers(0, count, ROWS) for count in LEVELS])
    return pd.DataFrame(np.array(list("abcd"))[codes]).add_prefix("x"), codes


def by_minimisation(random, codes):
    """The arms, and the mean chance of the likelier one."""
    leads, arms, likelier = np.zeros((codes.shape[1], 4)), [], []
    for row in codes:
        cells = np.arange(len(row)), row
        chance = 0.5 - 0.3 * np.sign(leads[cells].sum())
        arms.append(int(random.random() < chance))
        leads[cells] += 2 * arms[-1] - 1
        likelier.append(max(chance, 1 - chance))
    return np.array(arms), np.mean(likelier)


def by_allocate(random, table):
    """The guesser runs the program: at some steps, each of 42 seeds is guessed from the rest."""
    arms, hits = epitome.allocate(table[:1], [1, 1], seed=int(random.integers(2**32))), []
    offset = random.integers(14)
    for rows in range(2, ROWS + 1):
        seeds = random.integers(2**32, size=42 if rows % 14 == offset else 1)
        draws = [epitome.allocate(table[:rows], extend=arms, seed=int(seed)) for seed in seeds]
        arms, last = draws[0], np.array([each.labels[-1] for each in draws])
        hits += list((last.sum() - last > 20) == last) if len(last) > 1 else []
    return arms.labels, np.mean(hits)


def figures(table, arms, guessed):
    points = pd.get_dummies(table).astype(float)
    differences = (points[arms == 1].mean() - points[arms == 0].mean()).abs() / points.std()
    return 100 * guessed, differences.mean(), differences.max()


def main():
    trials = 40 if wants_full_run(__doc__) else 3
    lines = []
    for kind in "numbers", "categories":
        found = {"allocate": [], "minimisation": []}
        for seed in range(trials):
            random = np.random.default_rng(seed)
            table, codes = cohort(random, kind)
            found["allocate"].append(figures(table, *by_allocate(random, table)))
            found["minimisation"].append(figures(table, *by_minimisation(random, codes)))
        for name, rows in found.items():
            errors = np.std(rows, axis=0, ddof=1) / trials**0.5
            lines.append([kind, name, *map("{:.3g} ± {:.1g}".format, np.mean(rows, 0), errors)])
    print_table(
        f"{trials} trials of {ROWS} rows, with standard errors",
        ["columns", "rule", "guessed, %", "mean SMD", "largest SMD"],
        lines,
    )


if __name__ == "__main__":
    main()
