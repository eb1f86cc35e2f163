"""The report on a table and its labels."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .page import Page
from .split_charts import (
    FARTHEST,
    MOST_DOTS,
    MOST_PARTS,
    ColumnView,
    Splits,
    column_chart,
    projection_chart,
)
from .table_input import read_table

MEASURES = ["energy_ratio", "mean_gap", "hausdorff"]
MOST_COLUMNS_DRAWN = 24
COLUMNS_PER_FIGURE = 6


def split_page(table_name: str, labels_file: Path, options: dict[str, Any]) -> Page:
    read = read_table(table_name, options)
    labels, names, doubts = _native.read_labels(
        os.fsencode(labels_file), read.rows(), options["label_column"]
    )
    found = _native.score(read, labels, {**options, "measures": MEASURES, "random_baseline": True})
    table = found["table"]
    parts = [f"part {name}" for name in names]
    splits = {"this split": labels, "a random split": np.random.RandomState(1).permutation(labels)}
    points = table.points()

    page = Page(f"Split of {Path(table_name).name} by {labels_file.name}")
    for warning in doubts + found["warnings"]:
        page.notice(warning.with_flags())
    _add_scores(page, found["measurements"], labels, parts)
    _add_constraints(page, found)
    page.heading("Columns")
    standardised = points / _feature_weights(table)
    gaps = _add_gaps(page, table, standardised, splits)
    if not gaps:
        return page
    if len(parts) > MOST_PARTS:
        page.notice(f"The figures show the first {MOST_PARTS} of {len(parts):,} parts.")
    _add_column_charts(page, table, standardised, gaps, splits, parts)
    page.heading("Projection")
    sampled = f" {MOST_DOTS:,} rows are drawn." if len(points) > MOST_DOTS else ""
    page.figure(
        "projection",
        projection_chart(points, splits, parts),
        f"The encoded rows, clipped at {FARTHEST} standard deviations, on their first two"
        " principal directions."
        f" Crosses are the parts' means.{sampled}",
    )
    return page


def _add_scores(
    page: Page, scores: list[dict[str, Any]], labels: NDArray[Any], parts: list[str]
) -> None:
    page.heading("Measures")
    page.table(
        ["measure", "this split", "random splits", ""],
        [(each["name"], each["value"], each["random"], _remark(each)) for each in scores],
    )
    by_part = [each for each in scores if each["by_part"]]
    page.table(
        ["", "rows", *(each["name"] for each in by_part)],
        zip(parts, np.bincount(labels).tolist(), *(each["by_part"] for each in by_part)),
    )


def _add_constraints(page: Page, found: dict[str, Any]) -> None:
    if found["crossing_groups"] is not None:
        page.paragraph(f"Groups that cross parts: {found['crossing_groups']:,}.")
    if found["stratum_error"] is not None:
        page.paragraph(
            f"Every part has its share of every class to within {found['stratum_error']:.2f} rows."
        )


def _feature_weights(table: _native.EncodedTable) -> NDArray[np.float32]:
    columns = table.columns()
    return np.array([columns[each["column"]]["weight"] for each in table.features()], np.float32)


def _remark(measurement: dict[str, Any]) -> str:
    text = _native.measure_description(measurement["name"])
    if measurement["sample"]:
        sample, error = measurement["sample"], measurement["standard_error"]
        text += f" (estimated from {sample}, standard error {error:.2g})"
    return text


def _add_gaps(
    page: Page, table: _native.EncodedTable, points: NDArray[Any], splits: Splits
) -> dict[int, float]:
    """Add the table of columns, and return each used column's gap in the given split."""
    owners = np.array([feature["column"] for feature in table.features()])
    gaps = [_feature_gaps(points, labels) for labels in splits.values()]
    rows = [
        (
            column["name"],
            column["reading"].with_flags(),
            *(float(max(gap[owners == j], default=np.nan)) for gap in gaps),
        )
        for j, column in enumerate(table.columns())
    ]
    page.paragraph(
        "The gap is how far the worst part's mean lies from the whole's, in standard deviations."
    )
    page.table(["column", "read as", *(f"gap in {title}" for title in splits)], rows)
    return {int(j): rows[j][2] for j in np.unique(owners)}


def _feature_gaps(points: NDArray[Any], labels: NDArray[Any]) -> NDArray[Any]:
    sizes = np.bincount(labels)
    return np.array([np.abs(np.bincount(labels, values) / sizes).max() for values in points.T])


def _add_column_charts(
    page: Page,
    table: _native.EncodedTable,
    points: NDArray[Any],
    gaps: dict[int, float],
    splits: Splits,
    parts: list[str],
) -> None:
    drawn = sorted(sorted(gaps, key=lambda j: -gaps[j])[:MOST_COLUMNS_DRAWN])
    if len(drawn) < len(gaps):
        page.paragraph(f"The {len(drawn)} columns with the largest gaps are drawn.")
    for start in range(0, len(drawn), COLUMNS_PER_FIGURE):
        columns = [_decode(table, points, j) for j in drawn[start : start + COLUMNS_PER_FIGURE]]
        page.figure(
            f"columns_{start // COLUMNS_PER_FIGURE + 1}",
            column_chart(columns, splits, parts),
            "Each part less the whole table, so 0 is perfect. For numbers: the share of the rows up"
            " to a value (CDF). For text: the share of each of the commonest levels.",
        )


def _decode(table: _native.EncodedTable, points: NDArray[Any], index: int) -> ColumnView:
    """A column's own values, recovered from its standardised features."""
    column = table.columns()[index]
    own = [(j, feature) for j, feature in enumerate(table.features()) if feature["column"] == index]
    present = np.ones(len(points), dtype=bool)
    numbers = [(j, feature) for j, feature in own if feature["is_value"]]
    if not numbers:
        named = sorted(("(missing)" if f["is_missing"] else f["level"], j) for j, f in own)
        codes = np.full(len(points), len(named))
        for code, (_, j) in enumerate(named):
            codes[points[:, j] > 0] = code
        return ColumnView(
            column["name"], codes, present, [name for name, _ in named] + ["(present)"]
        )
    for j, feature in own:
        if feature["is_missing"]:
            present = points[:, j] < 0
    j, feature = numbers[0]
    values = points[:, j].astype(float) * feature["deviation"] + feature["mean"]
    if column["is_date"]:
        values = values.round().astype(np.int64).astype("datetime64[s]")
    return ColumnView(column["name"], values, present, [])
