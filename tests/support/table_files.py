"""Tables to test with, and the labels that the program gives them."""

import numpy as np
import pandas as pd
from harness import epitome


def sample_table(rows=60, seed=1):
    """Numbers, text, dates and gaps."""
    random = np.random.default_rng(seed)
    days = pd.to_timedelta(random.integers(0, 400, rows), "D")
    return pd.DataFrame(
        {
            "site": random.choice(["north", "south", "far east"], rows),
            "age": random.integers(18, 90, rows),
            "cost": (random.normal(2000, 9000, rows)).round(2),
            "ratio": np.where(random.random(rows) < 0.1, np.nan, random.random(rows).round(3)),
            "day": pd.Timestamp("2023-01-01") + days,
        }
    )


def save(path, content, **dialect):
    """Write a frame, an array or a text, and return the path."""
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(**{"index": False, **dialect})
    if isinstance(content, str):
        path.write_bytes(content.encode())
    else:
        np.save(path, content)
    return path


def labels_of(table, *options):
    """Each row's part, from the standard output of `epitome split`."""
    header, *lines = epitome("split", table, *options).stdout.splitlines()
    rows, parts = np.array([line.split(",") for line in lines], dtype=int).T
    assert header == "row,part" and rows.tolist() == list(range(len(lines)))
    return parts


def read_as(summary):
    """How each column was read, by its name."""
    return {column["name"]: column["as"] for column in summary["read_as"]}
