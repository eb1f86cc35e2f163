"""Medians of correspondences and homogeneous splits of tables.

The functions give the same results as the `epitome` command. They release the GIL, answer Ctrl-C,
and raise ValueError on bad input. Modules whose names begin with _ are internal.
"""

from . import _native
from ._consensus import Consensus, consensus
from ._effect import Effect, effect
from ._generators import (
    GraphPair,
    gaussian_points,
    mallows_rankings,
    mixture_points,
    noisy_correspondences,
    random_graph_pair,
    uniform_correspondences,
    uniform_points,
)
from ._graphs import Graph
from ._match import match, weighted_means
from ._median import Median, median, sod
from ._messages import EpitomeWarning
from ._model_selection import (
    HomogeneousGroupKFold,
    HomogeneousKFold,
    RepeatedHomogeneousKFold,
    train_test_split,
)
from ._readers import Correspondences, read_correspondences, read_points
from ._results import Results, load_results
from ._sample import Estimate, Sample, estimate, sample
from ._score import Measurement, Score, score
from ._split import Split, allocate, split
from ._standard_error import standard_error

__version__: str = _native.version
__all__ = [
    "Consensus",
    "Correspondences",
    "Effect",
    "EpitomeWarning",
    "Graph",
    "Estimate",
    "GraphPair",
    "HomogeneousGroupKFold",
    "HomogeneousKFold",
    "Measurement",
    "Median",
    "RepeatedHomogeneousKFold",
    "Results",
    "Sample",
    "Score",
    "Split",
    "allocate",
    "consensus",
    "effect",
    "estimate",
    "gaussian_points",
    "load_results",
    "mallows_rankings",
    "match",
    "median",
    "mixture_points",
    "noisy_correspondences",
    "random_graph_pair",
    "read_correspondences",
    "read_points",
    "sample",
    "score",
    "sod",
    "split",
    "standard_error",
    "train_test_split",
    "uniform_correspondences",
    "uniform_points",
    "weighted_means",
]
