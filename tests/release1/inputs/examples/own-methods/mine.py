"""A median method, a measure and a generator for `epitome run`."""

import numpy as np


def greedy(inputs, seed, min_votes=1):
    """Keep pairs by falling votes, while both of their ends are free. Ties fall at random."""
    _, sources = np.nonzero(inputs >= 0)
    pairs, votes = np.unique(np.c_[sources, inputs[inputs >= 0]], axis=0, return_counts=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(votes)), -votes))
    images, taken = np.full(inputs.shape[1], -1), set()
    for source, target in pairs[order[votes[order] >= min_votes]]:
        if images[source] < 0 and target not in taken:
            images[source] = target
            taken.add(target)
    return images


def matched(inputs, answer):
    """The share of the sources that the answer matches."""
    return np.mean(answer >= 0)


def two_camps(seed, n, m, minority):
    """Copies of two permutations, of which the first is the truth."""
    random = np.random.default_rng(seed)
    truth, rival = random.permutation(n), random.permutation(n)
    return np.where(random.random((m, 1)) < minority, rival, truth), truth
