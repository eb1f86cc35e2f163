"""Medians of correspondences and homogeneous splits of tables.

The functions give the same results as the `epitome` command. They release the GIL, answer Ctrl-C,
and raise ValueError on bad input. Modules whose names begin with _ are internal.
"""

from . import _native
from ._consensus import Consensus, consensus
from ._effect import Effect, effect
from ._median import Median, median
from ._messages import EpitomeWarning
from ._model_selection import HomogeneousKFold, train_test_split
from ._results import Results, load_results
from ._score import Measurement, Score, score
from ._split import Split, split

__version__: str = _native.version
__all__ = [
    "Consensus",
    "Effect",
    "EpitomeWarning",
    "HomogeneousKFold",
    "Measurement",
    "Median",
    "Results",
    "Score",
    "Split",
    "consensus",
    "effect",
    "load_results",
    "median",
    "score",
    "split",
    "train_test_split",
]
