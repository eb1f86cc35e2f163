"""How often the next arm is guessed when rows enrol one by one, and how even the arms end."""

import numpy as np
from measure import print_table, wants_full_run

import epitome

ROWS, COLUMNS = 100, 4


def arm_that_a_row_evens_out(points, labels):
    """The guess of someone who knows the rule and every row so far, but not the seed."""
    old = points[:-1]
    scaled = (points - old.mean(axis=0)) / points.std(axis=0)
    return int(scaled[-1] @ scaled[:-1][labels == 0].sum(axis=0) > 0)


def enrol(seed, slack, method):
    """The shares of right guesses by the counts and by the rule, and the last mean gap."""
    random = np.random.default_rng(seed)
    points, labels, hits = random.normal(size=(ROWS, COLUMNS)), np.array([0, 1]), []
    for rows in range(3, ROWS + 1):
        lead = 2 * labels.sum() - len(labels)
        by_count = int(lead < 0) if lead else random.integers(2)
        uses_columns = method == "fair" and abs(lead) <= 2 * slack
        by_rule = arm_that_a_row_evens_out(points[:rows], labels) if uses_columns else by_count
        design = {"extend": labels, "seed": seed, "slack": slack, "method": method}
        split = epitome.split(points[:rows], [1, 1], threads=1, **design)
        labels = split.labels
        hits.append([by_count == labels[-1], by_rule == labels[-1]])
    return [*100 * np.mean(hits, axis=0), split.mean_gap]


def main():
    trials = 100 if wants_full_run(__doc__) else 10
    lines = []
    for method in ("fair", "random"):
        for slack in (0, 1, 2):
            found = np.array([enrol(seed, slack, method) for seed in range(trials)])
            errors = found.std(axis=0, ddof=1) / trials**0.5
            lines.append([method, slack, *map("{:.3g} ± {:.1g}".format, found.mean(0), errors)])
    print_table(
        f"{trials} trials of {ROWS} rows and {COLUMNS} columns, with standard errors",
        ["method", "slack", "guessed by the counts, %", "by the rule, %", "mean gap"],
        lines,
    )


if __name__ == "__main__":
    main()
