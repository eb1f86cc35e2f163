"""The model of docs/methods/consensus.md, written as plainly as it can be.

Tests compare the library with it, and the benchmark fits its five coefficients. An input is a
dict from (source, target) to a confidence. Declared families and verdicts are left out.
"""

import math
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.stats import rankdata

# The base, per log support, per best recall, the log odds in doubt, and the weight of doubt.
COEFFICIENTS = np.array([0, 3.2, 3.6, -0.85, 40])


def overlaps(inputs, weight):
    def total(pairs):
        return math.fsum(map(weight, pairs))

    return np.array([[total(a.keys() & b) / total(a.keys() | b) for b in inputs] for a in inputs])


def families_of(agreement, mistakes=None):
    family = np.arange(len(agreement))
    links = list(combinations(range(len(agreement)), 2))
    for a, b in links:
        if agreement[a, b] >= 0.9:
            family[family == family[b]] = family[a]
    for a, b in [] if mistakes is None else sorted(links, key=lambda link: -mistakes[link]):
        if mistakes[np.ix_(family == family[a], family == family[b])].min() >= 0.5:
            family[family == family[b]] = family[a]
    return family if len(set(family)) > 1 else np.arange(len(agreement))


def with_variants_as_copies(agreement, coalitions):
    """`coalitions` counts the pairs of each tuple of proposers."""
    agreement = agreement.copy()
    for twentieths in range(17, 7, -1):
        _, groups = connected_components(agreement >= twentieths / 20)
        _, family = connected_components(agreement >= 0.9)
        for group in np.flatnonzero(np.bincount(groups) >= 4):
            inside = groups == group
            majority = minority = outsiders = lacked = 0
            for voters, pairs in coalitions.items():
                votes = inside[[*voters]].sum()
                is_majority = 2 * votes > inside.sum()
                is_shared = len({family[k] for k in voters if not inside[k]}) > 1
                majority += pairs * is_majority
                minority += pairs * (votes > 1 and not is_majority)
                outsiders += pairs * is_shared
                lacked += pairs * (is_shared and not is_majority)
            if minority <= 0.1 * majority and lacked > 0.05 * outsiders:
                agreement[np.ix_(inside, inside)] = 1
    return agreement


def novelties(voters, similarity, family, merit):
    order = sorted(voters, key=lambda k: -merit[k])
    added = {k: 1 - similarity[k, order[:i]].max(initial=0) for i, k in enumerate(order)}
    for name in set(family[order]):
        followers = {k: added[k] for k in [k for k in order if family[k] == name][1:]}
        for k in followers if any(followers.values()) else []:
            added[k] *= max(followers.values()) / sum(followers.values())
    return added


def features(inputs):
    """For each pair, its log support, its best recall and the doubt; and each input's family."""
    pairs = sorted(set().union(*inputs))
    voters = {pair: tuple(k for k, each in enumerate(inputs) if pair in each) for pair in pairs}
    at_end = defaultdict(list)
    for pair in pairs:
        for end in enumerate(pair):
            at_end[end].append(pair)
    rivals = {p: [q for end in enumerate(p) for q in at_end[end] if q != p] for p in pairs}
    sizes = np.array([len(each) for each in inputs])

    plain = overlaps(inputs, lambda pair: 1)
    agreement = with_variants_as_copies(plain, Counter(voters.values()))
    near = families_of(agreement)
    added = {each: novelties(each, agreement**4, near, sizes) for each in set(voters.values())}
    votes = {pair: sum(added[voters[pair]].values()) for pair in pairs}
    guess = {
        p: 0.1 + 0.88 * (1 - math.exp(1 - v)) * v / max(votes[q] for q in [p, *rivals[p]])
        for p, v in votes.items()
    }

    true_pairs = sum(guess.values())
    hits = np.array([sum(map(guess.get, each)) for each in inputs])
    recall, f1 = (hits + 0.5) / (true_pairs + 1), (2 * hits + 1) / (sizes + true_pairs + 2)
    mistakes = overlaps(inputs, lambda pair: 1 - guess[pair])
    family = families_of(agreement, mistakes)
    added = {each: novelties(each, mistakes, family, f1) for each in added}

    whole, left = defaultdict(float), defaultdict(float)
    for k, each in enumerate(inputs):
        ranks = (rankdata(list(each.values())) - 0.5) / len(each) - 0.5
        top = max(each.values())
        strength = {pair: max(value / top, 0.05) for pair, value in each.items()}
        for pair, rank in zip(each, ranks):
            own = sum(strength.get(rival, 0) for rival in rivals[pair]) / strength[pair]
            leaders = [max(at_end[end], key=guess.get) for end in enumerate(pair)]
            passed_over = sum(guess[q] - guess[pair] for q in leaders if q not in each)
            weight = added[voters[pair]][k] * f1[k] * (1 + 0.3 * rank)
            whole[pair] += weight
            left[pair] += weight / (1 + own + passed_over)
    usual = max(sum(guess[pair] * whole[pair] for pair in pairs) / true_pairs, 0.5)
    shared = [pair for pair in pairs if len(set(family[[*voters[pair]]])) > 1]
    dissent = sum(max(0, 1 - whole[pair] / usual) for pair in shared) / true_pairs
    share = 1 / np.bincount(family)[family]
    apart = np.outer(share, share) * (family[:, None] != family)
    doubt = (apart * plain).sum() / max(apart.sum(), 1e-9) * dissent / math.sqrt(true_pairs)
    rows = {p: (math.log(left[p] / usual), recall[[*voters[p]]].max(), doubt) for p in pairs}
    return rows, family


def log_odds(rows, coefficients):
    (support, recall, doubt), (base, a, b, centre, weight) = np.transpose(rows), coefficients
    return centre + (base + a * support + b * recall - centre) / (1 + weight * doubt)


def probabilities(rows, coefficients=COEFFICIENTS):
    odds = np.exp(log_odds(list(rows.values()), coefficients))
    return dict(zip(rows, np.clip(odds / (1 + odds), 1e-4, 1 - 1e-4)))


def kept_pairs(chances):
    """The likeliest pairs, as many as give the greatest expected F1."""
    falling = np.sort(list(chances.values()))[::-1]
    expected = falling.cumsum() / (np.arange(1, len(falling) + 1) + falling.sum())
    return {pair for pair, chance in chances.items() if chance >= falling[expected.argmax()]}
