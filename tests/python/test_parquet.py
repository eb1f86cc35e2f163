"""Parquet through the command: read and written where CMake found Arrow, and else refused."""

import numpy as np
import pandas as pd
import pytest
from harness import BUILD, epitome, refusal

HAS_ARROW = "with_arrow" in (BUILD / "compile_commands.json").read_text()
with_arrow = pytest.mark.skipif(not HAS_ARROW, reason="this build has no Arrow")


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(3)
    frame = pd.DataFrame(
        {
            "x": np.where(random.random(90) < 0.1, np.nan, random.random(90).round(3)),
            "town": pd.Categorical(random.choice(["Ely", "Rye", None], 90), ordered=True),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 999, 90), "D"),
            "family": 2**60 + random.integers(0, 30, 90),
            "name": [f"n{row}" for row in range(90)],
        }
    )
    frame.to_csv("t.csv", index=False)
    return frame


def test_a_file_that_cannot_be_read_is_named_as_parquet(frame, tmp_path):
    (tmp_path / "t.parquet").write_bytes(b"PAR1\0\0\0\0PAR1")
    message = refusal("split", "t.parquet", "--folds", 2)
    assert ("cannot read it as Parquet" if HAS_ARROW else "without Arrow, which Parquet") in message


@with_arrow
@pytest.mark.parametrize("memory", [[], ["--memory", "1G"]])
def test_a_table_in_parquet_is_split_as_in_text(frame, memory):
    frame.to_parquet("t.parquet", row_group_size=40)
    options = ["--folds", 3, "--method", "fair", "--group", "family", *memory]
    assert (
        epitome("split", "t.parquet", *options).stdout == epitome("split", "t.csv", *options).stdout
    )


@with_arrow
def test_labels_parts_and_the_table_are_written_as_parquet(frame):
    frame.to_parquet("t.parquet", row_group_size=40)
    options = ["--parts", "train=2,test=1", "--id", "name"]
    epitome("split", "t.csv", *options, "-o", "labels.csv")
    outputs = ["-o", "labels.parquet", "--write-parts", "out", "--write-table", "all.parquet"]
    epitome("split", "t.parquet", *options, *outputs)
    labels = pd.read_csv("labels.csv")
    assert pd.read_parquet("labels.parquet").to_dict() == labels.to_dict()
    pd.testing.assert_frame_equal(pd.read_parquet("all.parquet"), frame.assign(part=labels.part))
    test = frame[labels.part == "test"].reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_parquet("out/test.parquet"), test)
    scores = [
        epitome("score", f"t.{end}", f"labels.{end}", "--id", "name") for end in ("csv", "parquet")
    ]
    assert scores[0].stdout == scores[1].stdout


@with_arrow
def test_parts_keep_the_schema_and_the_dictionaries(frame):
    import pyarrow as pa
    import pyarrow.parquet as pq

    levels = ["low", "medium", "high", "unused"]
    frame["grade"] = pd.Categorical(levels[2::-1] * 30, categories=levels, ordered=True)
    keys = pa.array([row.to_bytes(16) for row in range(90)], pa.uuid())
    whole = pa.Table.from_pandas(frame).append_column("key", keys)
    pq.write_table(whole, "t.parquet", row_group_size=40)
    epitome("split", "t.parquet", "--folds", 2, "--write-parts", "parts", "-o", "labels.csv")
    whole, labels = pq.read_table("t.parquet"), pd.read_csv("labels.csv").part
    for part in 0, 1:
        found = pq.read_table(f"parts/part-{part}.parquet")
        assert found.schema == whole.schema
        assert found.to_pylist() == whole.filter(labels.to_numpy() == part).to_pylist()
        assert list(found["grade"].to_pandas().cat.categories) == levels
