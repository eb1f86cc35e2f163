"""Every kind of frame, and every dtype, gives the result of a plain pandas frame."""

import datetime
import warnings

import numpy as np
import pandas as pd
import pytest

import epitome

RANDOM = np.random.default_rng(3)
ROWS = 60
CELLS = {
    "dose": [
        None if row % 13 == 0 else x for row, x in enumerate(RANDOM.normal(size=ROWS).tolist())
    ],
    "age": RANDOM.integers(20, 90, ROWS).tolist(),
    "site": RANDOM.choice(["north", "south", "east"], ROWS).tolist(),
    "smokes": (RANDOM.random(ROWS) < 0.3).tolist(),
    "seen": [
        datetime.datetime(2020, 1, 1) + datetime.timedelta(row * 7 % 97) for row in range(ROWS)
    ],
    "family": [2**60 + row // 3 if row else None for row in range(ROWS)],
}
FRAME = pd.DataFrame({**CELLS, "family": pd.Series(CELLS["family"], dtype=object)})


@pytest.fixture(params=["polars", "pyarrow"])
def make_frame(request):
    library = pytest.importorskip(request.param)
    return library.DataFrame if request.param == "polars" else library.table


def labels_of(table, **options):
    return epitome.split(table, [2, 1], **options).labels.tolist()


def test_another_librarys_frame_splits_as_that_of_pandas(make_frame):
    frame = make_frame(CELLS)
    options = {"group": "family", "stratify": "site", "weights": {"age": 2}}
    ours, theirs = (epitome.split(each, [2, 1], **options) for each in (FRAME, frame))
    assert theirs.labels.tolist() == ours.labels.tolist()
    assert theirs.columns.to_dict() == ours.columns.to_dict()
    assert labels_of(frame, stratify=frame["site"]) == labels_of(FRAME, stratify=FRAME["site"])
    parts = make_frame({"part": ours.labels})["part"]
    assert dict(epitome.score(frame, parts)) == dict(epitome.score(FRAME, ours.labels))


def test_parts_come_back_in_the_callers_type(make_frame):
    frame = make_frame(CELLS)
    train, _, ages, _ = epitome.train_test_split(frame, frame["age"])
    assert type(train) is type(frame) and type(ages) is type(frame["age"])
    expected = epitome.train_test_split(FRAME, FRAME["age"])[0]
    assert np.asarray(train["age"]).tolist() == np.asarray(ages).tolist() == list(expected["age"])


def test_a_column_of_vectors_is_as_many_columns_of_numbers():
    vectors = RANDOM.normal(size=(ROWS, 3))
    frame = pd.DataFrame({"embedding": list(vectors), "age": CELLS["age"]})
    result = epitome.split(frame, [2, 1])
    assert result.labels.tolist() == labels_of(np.c_[vectors, CELLS["age"]])
    assert result.columns["embedding"].startswith("vector of 3")
    assert result.columns["age"] == "number"
    assert labels_of(frame, ignore="age") == labels_of(vectors)


def test_a_column_of_vectors_may_come_from_another_library(make_frame):
    vectors = RANDOM.normal(size=(ROWS, 3))
    assert labels_of(make_frame({"embedding": vectors.tolist()})) == labels_of(vectors)


def test_sparse_dtypes_take_marks_of_missing_cells():
    dense = pd.DataFrame(
        {"x": np.where(np.arange(ROWS) % 7, RANDOM.normal(size=ROWS), -9), "age": CELLS["age"]}
    )
    sparse = dense.astype(pd.SparseDtype(float, 0))
    assert labels_of(sparse, missing=-9) == labels_of(dense.replace(-9, np.nan))


def test_arrow_dtypes_read_as_those_of_numpy():
    arrow = pytest.importorskip("pyarrow").table(CELLS).to_pandas(types_mapper=pd.ArrowDtype)
    options = {"missing": CELLS["age"][0], "group": "family"}
    assert labels_of(arrow, **options) == labels_of(FRAME, **options)


def test_the_last_date_of_the_calendar_is_a_date():
    days = [f"20{10 + row}-01-01" for row in range(ROWS - 1)] + ["9999-12-31"]
    try:
        frame = pd.DataFrame({"until": np.array(days, "datetime64[s]")})
    except pd.errors.OutOfBoundsDatetime:
        pytest.skip("this pandas cannot hold such a date")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", epitome.EpitomeWarning)
        assert labels_of(frame) == labels_of(pd.DataFrame({"until": days}))


def test_a_message_spells_options_as_keywords_and_keeps_a_users_dashes():
    frame = pd.DataFrame({"--cost": ["1,200", "3,400", "5,600", "7,800"]})
    with pytest.raises(ValueError, match="'--cost'.*decimal=\"comma\""):
        epitome.split(frame, folds=2)
