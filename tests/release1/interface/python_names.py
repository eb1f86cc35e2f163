"""Every name, keyword and attribute of release 1.0's Python package."""

import warnings

import epitome
import numpy as np
import pandas as pd


def has(value, names):
    absent = [name for name in names.split() if not hasattr(value, name)]
    assert not absent, f"{type(value).__name__} lacks {absent}"


def refuses(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except ValueError:
        return
    raise AssertionError(f"{function.__name__} raised no ValueError")


def medians():
    rows = np.array([[0, 1, 2], [1, 0, 2], [0, 2, 1]])
    found = epitome.median(inputs=rows, weights=[1, 1, 3], reference=rows[2], base=0, threads=1)
    assert isinstance(found, epitome.Median) and found.images.tolist() == [0, 2, 1]
    assert (found.sod, found.lower_bound, found.optimal, found.f1) == (5, 5, True, 1)
    assert found.to_dict() == {0: 0, 1: 2, 2: 1}
    has(found, "method set_median_sod dropped_pairs precision recall")
    has(found.pairs, "source target votes certain")
    has(found.inputs, "pairs dropped_pairs distance precision recall f1")

    unset = """method min_votes weights reference base attributes unmatched_cost source_graph
        target_graph lambda_ variant omega iterations sod_threshold min_gain time_limit threads"""
    assert epitome.median(rows, **dict.fromkeys(unset.split())).sod == 4
    assert epitome.median(rows, method="minimisation", min_votes=2).to_dict() == {0: 0, 2: 2}
    epitome.median(rows, distance="attribute", attributes=np.eye(3), unmatched_cost=5)
    epitome.median(
        rows,
        method="evolutionary",
        distance="structure",
        source_graph=[(0, 1)],
        target_graph=[(1, 2)],
        lambda_=0.5,
        allow_unknown=True,
        variant="paper",
        omega=2,
        iterations=2,
        sod_threshold=0,
        min_gain=0.1,
        time_limit=60,
        seed=1,
    )
    refuses(epitome.median, rows, distance="no such distance")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        epitome.median([{"a": "x"}, {"a": "x"}, {"b": "y"}])
    assert epitome.EpitomeWarning in [warning.category for warning in caught]


def splits(table):
    reading = {
        "columns": ["site", "age", "weight"],
        "categorical": ["site"],
        "weights": {"age": 2},
        "missing": [-999],
        "decimal": "point",
        "dates": "day-first",
    }
    groups = np.arange(len(table)) // 2
    shared = {"group": groups, "stratify": "sex", "seed": 1, "threads": 1, **reading}
    found = epitome.split(
        table=table, folds=2, method="refined", effort=1, keep_duplicates_together=True, **shared
    )
    assert isinstance(found, epitome.Split) and found.labels.dtype == np.int32
    assert [len(found.rows_of(part=part)) for part in (0, 1)] == found.sizes
    has(found, "mean_gap crossing_copies columns")

    unset = """folds effort group stratify extend columns ignore categorical weights missing decimal
        dates threads"""
    first = epitome.split(table[:100], [3, 1], **dict.fromkeys(unset.split()))
    grown = epitome.split(table, extend=first, ignore=["age"])
    assert grown.sizes == [180, 60] and (grown.labels[:100] == first.labels).all()
    refuses(epitome.split, table, parts=[1, 1], ignore=["no such column"])

    score = epitome.score(
        table=table, labels=found, measures=["kl"], exact=True, random_baseline=True, **shared
    )
    assert isinstance(score, epitome.Score) and list(score) == ["kl"]
    assert (score.parts, score.crossing_groups) == ([0, 1], 0) and score.stratum_error >= 0
    assert isinstance(score.details["kl"], epitome.Measurement)
    has(score.details["kl"], "name value standard_error sample by_part random")


def model_selection(table):
    X, y, groups = table[["age", "systolic"]], table.sex, np.arange(len(table)) // 2
    parts = epitome.train_test_split(
        X, y, test_size=0.25, train_size=0.5, random_state=1, shuffle=True, stratify=y, effort=1
    )
    assert [len(part) for part in parts] == [120, 60, 120, 60]
    train, test = epitome.train_test_split(X, groups=groups, method="hmp", shuffle=False)
    assert not set(groups[train.index]) & set(groups[test.index])

    folds = epitome.HomogeneousKFold(
        n_splits=3, stratify=True, balance_y=True, shuffle=True, random_state=2, effort=1
    )
    assert len(list(folds.split(X=X, y=y, groups=groups))) == 3
    assert folds.get_n_splits(X=X, y=y, groups=groups) == 3
    has(folds, "n_splits stratify balance_y shuffle random_state options get_metadata_routing")


def results():
    found = epitome.load_results(path="stored/median-files.complete.h5")
    assert isinstance(found, epitome.Results) and found.complete
    assert found.figures == ["sod", "gap", "f1", "seconds"]
    has(found, "trials summary failures provenance instance_keys method_keys")


assert isinstance(epitome.__version__, str)
patients = pd.read_csv("examples/patients.csv")
medians()
splits(patients)
model_selection(patients)
results()
