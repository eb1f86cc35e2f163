import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import model_selection
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.utils import _safe_indexing

import epitome

X, Y = make_classification(203, 6, n_informative=4, n_classes=3, weights=[0.6, 0.3], random_state=0)
GROUPS = np.arange(len(X)) // 7


@pytest.mark.parametrize(
    "sizes",
    [
        {},
        {"test_size": 0.2},
        {"train_size": 0.7},
        {"test_size": 31},
        {"train_size": 0.5, "test_size": 0.1},
    ],
    ids=str,
)
def test_sizes_are_those_of_scikit_learn(sizes):
    ours = epitome.train_test_split(X, Y, **sizes)
    theirs = model_selection.train_test_split(X, Y, **sizes)
    assert [part.shape for part in ours] == [part.shape for part in theirs]


@pytest.mark.parametrize("form", [np.array, pd.DataFrame, sparse.csr_matrix, np.ndarray.tolist])
def test_arrays_keep_their_type_and_stay_aligned(form):
    table = form(X)
    train, _, train_rows, test_rows = epitome.train_test_split(table, list(range(len(X))))
    assert type(train) is type(table)
    assert sorted(train_rows + test_rows) == list(range(len(X)))
    dense = train.toarray() if sparse.issparse(train) else np.asarray(train)
    assert (dense == _safe_indexing(X, train_rows)).all()


def test_a_split_repeats_until_the_random_state_changes():
    def held_out(**options):
        return set(epitome.train_test_split(X, np.arange(len(X)), **options)[3])

    assert held_out() == held_out() != held_out(random_state=1)


def test_strata_and_groups_are_kept():
    _, _, _, test = epitome.train_test_split(X, Y, stratify=Y, test_size=50)
    assert np.abs(np.bincount(test) - np.bincount(Y) * 50 / len(Y)).max() < 1
    _, _, train, test = epitome.train_test_split(X, GROUPS, groups=GROUPS)
    assert not set(train) & set(test)


def test_folds_partition_the_rows_by_class():
    folds = list(epitome.HomogeneousKFold(4, stratify=True).split(X, Y.astype(str)))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(X)))
    for train, test in folds:
        assert sorted([*train, *test]) == list(range(len(X)))
        assert np.abs(np.bincount(Y[test]) - np.bincount(Y) * len(test) / len(Y)).max() < 1


def test_a_balanced_target_has_closer_fold_means():
    target = np.random.default_rng(0).normal(size=len(X))

    def spread(**options):
        folds = epitome.HomogeneousKFold(**options).split(X, target)
        return np.ptp([target[test].mean() for _, test in folds])

    assert spread(balance_y=True) < spread() / 3


def test_cross_val_score_passes_groups_on():
    cv = epitome.HomogeneousKFold(3, stratify=True)
    scores = model_selection.cross_val_score(LogisticRegression(), X, Y, groups=GROUPS, cv=cv)
    for score, (train, test) in zip(scores, cv.split(X, Y, GROUPS), strict=True):
        assert not set(GROUPS[train]) & set(GROUPS[test])
        assert score == LogisticRegression().fit(X[train], Y[train]).score(X[test], Y[test])


def test_grid_search_runs_in_several_processes():
    cv = epitome.HomogeneousKFold(3, effort=1)
    search = model_selection.GridSearchCV(LogisticRegression(), {"C": [1e-6, 1]}, cv=cv, n_jobs=2)
    assert search.fit(pd.DataFrame(X), pd.Series(Y), groups=GROUPS).best_params_ == {"C": 1}
    assert "HomogeneousKFold(n_splits=3" in repr(cv)


@pytest.mark.parametrize(
    "call",
    [
        lambda: epitome.train_test_split(),
        lambda: epitome.train_test_split(X, Y[1:]),
        lambda: epitome.train_test_split(X, test_size=1.5),
        lambda: epitome.train_test_split(X, test_size=0.6, train_size=0.6),
        lambda: epitome.train_test_split(X, Y, stratify=True),
        lambda: epitome.train_test_split(X, seed=1, random_state=2),
        lambda: epitome.HomogeneousKFold(1),
        lambda: next(epitome.HomogeneousKFold(stratify=True).split(X)),
    ],
)
def test_bad_input_is_a_value_error(call):
    with pytest.raises(ValueError):
        call()


def folds_of(table, y=None, **options):
    return [test.tolist() for _, test in epitome.HomogeneousKFold(3, **options).split(table, y)]


def test_keywords_go_by_either_name():
    rows = np.arange(len(X))
    ours = epitome.train_test_split(X, rows, seed=1, group=GROUPS)
    assert (ours[3] == epitome.train_test_split(X, rows, random_state=1, groups=GROUPS)[3]).all()
    assert folds_of(X, shuffle=True, random_state=42) == folds_of(X, seed=42)


def test_an_unknown_keyword_is_refused_at_once():
    with pytest.raises(TypeError, match="efort"):
        epitome.HomogeneousKFold(efort=1)


def test_folds_can_be_stratified_by_a_column():
    frame = pd.DataFrame(X).assign(site=GROUPS % 5)
    by_y = folds_of(frame, frame.site, stratify=True, target=Y)
    assert folds_of(frame, Y, stratify="site") == by_y


@pytest.mark.parametrize(
    "selection", [{"columns": [0, 1]}, {"ignore": [-4, -3, -2, -1]}, {"columns": np.arange(6) < 2}]
)
def test_choosing_columns_keeps_the_balanced_target(selection):
    assert folds_of(X, Y, balance_y=True, **selection) == folds_of(
        np.c_[X[:, :2], Y], method="fair"
    )


def test_images_are_split_as_their_pixels():
    images = X.reshape(-1, 2, 3)
    expected = epitome.train_test_split(X, stratify=Y)[1].reshape(-1, 2, 3)
    for form in (images, list(images)):
        assert np.array_equal(epitome.train_test_split(form, stratify=tuple(Y))[1], expected)


@pytest.mark.parametrize(
    "sizes", [{}, {"test_size": 31}, {"train_size": 0.5, "test_size": 0.1}], ids=str
)
def test_without_a_shuffle_the_rows_are_those_of_scikit_learn(sizes):
    ours = epitome.train_test_split(X, Y, shuffle=False, **sizes)
    theirs = model_selection.train_test_split(X, Y, shuffle=False, **sizes)
    assert all(map(np.array_equal, ours, theirs))


def test_without_a_shuffle_the_splitters_do_what_scikit_learns_do():
    with pytest.raises(ValueError, match="shuffle=False .* stratify"):
        epitome.train_test_split(X, Y, stratify=Y, shuffle=False, test_size=50)
    for stratify, peer in ((False, model_selection.KFold), (True, model_selection.StratifiedKFold)):
        ours = epitome.HomogeneousKFold(4, shuffle=False, stratify=stratify).split(X, Y)
        for (_, test), (_, theirs) in zip(ours, peer(4).split(X, Y), strict=True):
            assert test.tolist() == theirs.tolist()
    groups = np.repeat(np.arange(5), [150, 10, 10, 20, len(X) - 190])
    folds = epitome.HomogeneousGroupKFold(3, shuffle=False).split(X, groups=groups)
    assert [sorted(set(groups[test])) for _, test in folds] == [[0], [1], [2, 3, 4]]
    pairs = np.arange(len(X))[::-1] // 2
    train, test = epitome.train_test_split(np.arange(len(X)), groups=pairs, shuffle=False)
    assert train.max() < test.min() and not set(pairs[train]) & set(pairs[test])
    with pytest.raises(ValueError, match="gap needs order"):
        epitome.train_test_split(X, shuffle=False, gap=3)
    folds = epitome.HomogeneousGroupKFold(3, shuffle=False, stratify=True).split(X, Y, pairs)
    assert all(not set(pairs[train]) & set(pairs[test]) for train, test in folds)


def test_the_class_for_groups_refuses_to_go_without_them():
    with pytest.raises(ValueError, match="'groups' parameter"):
        epitome.HomogeneousGroupKFold().split(X, Y)


def test_searches_by_halving_take_constant_folds_only():
    from sklearn.experimental import enable_halving_search_cv  # noqa: F401

    def search(**settings):
        cv = epitome.HomogeneousKFold(2, **settings)
        model_selection.HalvingGridSearchCV(LogisticRegression(), {"C": [1, 2]}, cv=cv).fit(X, Y)

    search()
    search(seed=3)
    for changing in ("random", np.random.RandomState(0)):
        with pytest.raises(ValueError, match="consistent folds"):
            search(random_state=changing)


def test_the_latest_rows_are_the_test_set_of_an_order_and_a_gap_is_in_neither_part():
    days = pd.Series(pd.date_range("2024-01-01", periods=50)).sample(frac=1, random_state=0)
    frame = pd.DataFrame({"day": days, "x": np.arange(50) % 7})
    for order in ("day", days):
        train, test = epitome.train_test_split(frame, test_size=10, order=order, gap=3)
        assert (len(train), len(test)) == (37, 10)
        assert (test.day.min() - train.day.max()).days == 4


@pytest.mark.parametrize("cell", [np.inf, "unknown", "01/02/2024"])
def test_a_column_that_cannot_be_read_is_left_out_with_a_warning(cell):
    odd = [cell] * 100 if "/" in str(cell) else [cell, *range(99)]
    frame = pd.DataFrame({"x": X[:100, 0], "odd": odd})
    with pytest.warns(epitome.EpitomeWarning, match="'odd' has no bearing"):
        test = epitome.train_test_split(frame, Y[:100])[1]
    assert test.index.equals(epitome.train_test_split(frame[["x"]], Y[:100])[1].index)
    with pytest.raises(ValueError, match="odd"):
        epitome.split(frame, folds=2)


def test_the_second_array_is_the_target_unless_another_is_given():
    rows = np.arange(len(X))

    def held_out(*arrays, **options):
        return sorted(epitome.train_test_split(X, *arrays, rows, test_size=40, **options)[-1])

    def by_split(**options):
        return list(epitome.split(X, [len(X) - 40, 40], method="holdout", **options).rows_of(1))

    assert held_out(Y) == held_out(target=Y) == held_out(list(Y)) == by_split(target=Y)
    assert held_out(Y, target=False) == by_split() != by_split(target=Y)


def test_a_second_array_that_is_no_target_is_still_split():
    tags = [[0] * (1 + row % 3) for row in range(len(X))]
    with pytest.warns(epitome.EpitomeWarning, match="not used as the target"):
        assert len(epitome.train_test_split(X, tags, test_size=40)[3]) == 40


def test_repeated_folds_are_different_partitions_that_repeat():
    cv = epitome.RepeatedHomogeneousKFold(3, n_repeats=4, stratify=True, random_state=1)
    tests = [test.tolist() for _, test in cv.split(X, Y)]
    assert len(tests) == cv.get_n_splits() == len(set(map(tuple, tests))) == 12
    assert tests[:3] == folds_of(X, Y, stratify=True, random_state=1)
    assert all(sorted(sum(tests[first : first + 3], [])) == list(range(len(X))) for first in (3, 9))
    assert len(model_selection.cross_val_score(LogisticRegression(), X, Y, cv=cv)) == 12


def test_lists_of_tokens_are_split_by_their_lengths():
    texts = [["word"] * (1 + row * row % 17) for row in range(100)]
    with pytest.warns(epitome.EpitomeWarning, match="only their lengths") as caught:
        train, test = epitome.train_test_split(texts, test_size=0.2)
    assert np.mean([*map(len, test)]) == pytest.approx(np.mean([*map(len, train)]), abs=0.7)
    assert not any("duplicate" in str(warning.message) for warning in caught)


@pytest.mark.parametrize("placeholder", [np.zeros(40), [f"scans/{row}.png" for row in range(40)]])
def test_paths_and_placeholders_are_no_duplicates(placeholder, recwarn):
    epitome.train_test_split(placeholder, stratify=[0] * 30 + [1] * 10)
    assert not any("duplicate" in str(warning.message) for warning in recwarn)


def test_a_sparse_matrix_too_large_to_be_dense_is_balanced():
    random = np.random.default_rng(0)
    topics = random.integers(4, size=1000)
    words = np.c_[topics[:, None] * 10 + np.arange(10), random.integers(100, 10**6, (1000, 5))]
    matrix = sparse.csr_matrix(
        (np.ones(words.size), words.ravel(), np.arange(1001) * 15), (1000, 10**6)
    )
    train, _, _, test = epitome.train_test_split(matrix, topics, test_size=0.2, target=False)
    assert sparse.issparse(train)
    # A random split misses a topic's share by 5.5 rows on average.
    assert np.abs(np.bincount(test) - np.bincount(topics) / 5).max() <= 2


def test_an_array_that_is_none_gives_none_twice():
    *parts, train_weights, test_weights = epitome.train_test_split(X, Y, None)
    assert train_weights is None and test_weights is None
    assert all(map(np.array_equal, parts, epitome.train_test_split(X, Y)))
    assert np.array_equal(epitome.train_test_split(X, None)[1], epitome.train_test_split(X)[1])
    with pytest.raises(TypeError, match="0.2 is not an array"):
        epitome.train_test_split(X, Y, 0.2)


@pytest.mark.parametrize("stratify", [False, True, "kind"])
def test_a_class_that_some_folds_lack_is_named_once(stratify):
    kinds = np.where(np.arange(len(X)) < 1, "rare", np.where(Y == 0, "a", "b"))
    table = pd.DataFrame(X).add_prefix("x").assign(kind=kinds)
    folds = epitome.RepeatedHomogeneousKFold(4, n_repeats=2, stratify=stratify)
    with pytest.warns(epitome.EpitomeWarning) as caught:
        list(folds.split(table, X[:, 0] if stratify == "kind" else kinds))
    assert [str(each.message) for each in caught if "every class" in str(each.message)] == [
        "not all 4 folds have every class: rare is in 1 (rows: 1)"
    ]


@pytest.mark.parametrize("y", [Y, X[:, 0], np.arange(len(X)) // 3], ids=["all", "real", "counts"])
def test_full_folds_and_amounts_give_no_warning_of_classes(y, recwarn):
    list(epitome.HomogeneousKFold(4).split(X, y))
    assert not recwarn.list
