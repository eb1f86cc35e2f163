"""The words that stand for the results' columns in headings, axes and sentences."""

from __future__ import annotations

WORDS = {
    # Keys
    "n": "size",
    "m": "number of inputs",
    "lambda": "weight of the graphs",
    "sources": "number of sources",
    "targets": "number of targets",
    "inputs": "number of inputs",
    # Figures of medians
    "sod": "sum of distances",
    "gap": "gap to the optimum",
    "agreement": "agreement with the truth",
    "f1": "F1 score",
    "optimal": "share proved optimal",
    "set_median_sod": "best input's sum of distances",
    # Figures of splits
    "energy_ratio": "energy distance against chance",
    "mean_gap": "largest gap in means",
    "hausdorff": "Hausdorff distance",
    "hmp_divergence": "HMP divergence",
    "kl": "Kullback-Leibler divergence",
    "jensen_shannon": "Jensen-Shannon divergence",
    "renyi": "Rényi divergence",
    "bhattacharyya": "Bhattacharyya distance",
    "energy_test": "p-value of the energy test",
    "friedman_rafsky": "Friedman-Rafsky score",
    "size_error": "rows off the sizes",
    "crossing_copies": "copies across parts",
    "knn_error": "k-NN error",
    "knn_error_gap": "k-NN error less leave-one-out",
    "knn_miss": "miss of the k-NN error",
    # Figures of samples
    "design_effect": "squared error against a simple random sample",
    "plain_design_effect": "plain squared error against a simple random sample",
    # Costs
    "seconds": "time in seconds",
    "peak_mb": "peak memory in MB",
}

SHARES = {"gap", "agreement", "optimal"}
"""The figures that are shown as percentages."""


def in_words(column: str) -> str:
    return WORDS.get(column, column.replace("_", " "))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
