"""What a user would write in place of allocate, effect, sample and estimate.

As a program, it reads a table and does one of these jobs: trial_peers.py JOB TABLE [ROWS]
"""

import sys

import numpy as np
import pandas as pd


def encoded(table):
    columns = pd.get_dummies(table.drop(columns="y"), drop_first=True).to_numpy(float)
    return np.column_stack([np.ones(len(table)), columns])


def allocate(table):
    """Rerandomisation: of 100 shuffles, the one of least Mahalanobis distance."""
    basis = np.linalg.qr(encoded(table))[0]
    random = np.random.default_rng(0)
    shuffles = (random.permutation(len(table)) % 2 for _ in range(100))
    return min(shuffles, key=lambda arms: np.square(arms @ basis).sum())


def effect(table, draws=0):
    """Least squares with an HC2 error, and the same for so many shuffles of the arms."""
    basis = np.linalg.qr(encoded(table))[0]
    arms = np.tile(np.arange(len(table)) % 2.0, (1 + draws, 1))
    arms[1:] = np.random.default_rng(0).permuted(arms[1:], axis=1)
    left = arms - arms @ basis @ basis.T
    y = table.y.to_numpy() - basis @ (table.y.to_numpy() @ basis)
    information = np.square(left).sum(axis=1, keepdims=True)
    slopes = left @ y[:, None] / information
    unexplained = 1 - np.square(basis).sum(axis=1) - np.square(left) / information
    squares = np.square(left / information * (y - slopes * left)) / unexplained
    return slopes[:, 0], np.sqrt(squares.sum(axis=1))


def sample(table, rows):
    """A simple random sample."""
    return table.sample(rows, random_state=0)


def estimate(table, rows):
    """The linear regression estimator of the mean, and its error."""
    columns, y = encoded(table), table.y.to_numpy()[:rows]
    slopes = np.linalg.lstsq(columns[:rows], y, rcond=None)[0]
    return columns.mean(axis=0) @ slopes, np.std(y - columns[:rows] @ slopes) / np.sqrt(rows)


if __name__ == "__main__":
    globals()[sys.argv[1]](pd.read_csv(sys.argv[2]), *map(int, sys.argv[3:]))
