"""scikit-learn's splitter as a split method for `epitome run`."""

import numpy as np
from sklearn.model_selection import StratifiedKFold


def stratified(points, sizes, seed, strata):
    """Naming the parameter `strata` asks for the codes of the config's `stratify` column."""
    folds = StratifiedKFold(len(sizes), shuffle=True, random_state=seed)
    labels = np.empty(len(points), int)
    for part, (_, rows) in enumerate(folds.split(points, strata)):
        labels[rows] = part
    return labels
