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
    MOST_DIFFERENCES,
    MOST_DOTS,
    MOST_PARTS,
    ColumnView,
    Splits,
    column_chart,
    love_plot,
    projection_chart,
)
from .split_record import read_record
from .table_input import read_table
from .tables import Figures, Term
from .words import in_words

MEASURES = ["energy_ratio", "mean_gap", "hausdorff"]
MOST_COLUMNS_DRAWN = 24
COLUMNS_PER_FIGURE = 6


def split_page(table_name: str, labels_file: Path, options: dict[str, Any]) -> Page:
    record = read_record(options["record"]) if options.get("record") else None
    if record:
        options = record.completed(options)
    read = read_table(table_name, options)
    is_table = os.path.exists(table_name) and labels_file.samefile(table_name)
    labels, names, doubts, column = _native.read_labels(
        os.fsencode(labels_file), read, is_table, options
    )
    left_out = [column] if is_table else []
    if record:
        labels, names = record.in_order(labels, names)
        left_out += [] if options.get("columns") else record.later_columns(read.names())
    if left_out:
        options = {**options, "ignore": [*(options.get("ignore") or []), *left_out]}
    asked = {"measures": MEASURES, "random_baseline": True, "part_names": names}
    if record:
        asked["record_text"] = _native.read_record(os.fsencode(options["record"]))
    found = _native.score(read, labels, {**options, **asked})
    parts = found["baseline_table"]["header"][2 : 2 + len(names)]

    page = Page(f"Split of {Path(table_name).name} by {labels_file.name}")
    page.verdict(found["verdict"][0], " ".join(found["verdict"][1:]))
    if record:
        page.paragraph(record.describe())
    if record and record.checksum not in found["checksums"]:
        page.notice(
            "The columns in use are not those that the record was made from. The table may have"
            " been edited, or the record may be another split's."
        )
    for warning in doubts + found["warnings"]:
        page.notice(warning.with_flags())
    _add_table_1(page, found, parts)
    _add_scores(page, found["measurements"], labels, parts)
    _add_constraints(page, found)
    page.heading("Columns")
    readings = [(each["name"], each["reading"].with_flags()) for each in found["table"].columns()]
    page.table(["column", "read as"], readings)
    if found["balance"]:
        chance = "a random split of whole groups" if found["groups"] else "a random split"
        _add_charts(page, found, {"this split": labels, chance: found["random_labels"]}, parts)
    return page


def _add_table_1(page: Page, found: dict[str, Any], parts: list[str]) -> None:
    text, balance = found["baseline_table"], found["balance"]
    page.heading("Table 1")
    page.table(text["header"], ([name, *map(Figures, cells)] for name, *cells in text["rows"]))
    page.paragraph(" ".join(text["notes"]))
    if not balance:
        return
    with page.folded("Table 1 with one figure to a cell"):
        page.table(
            ["column", "part", "count", "mean or share", "standard deviation", "SMD"],
            (
                (entry["name"], part, *summary, entry["smd"])
                for entry in balance
                for part, summary in zip(["whole", *parts], entry["summaries"])
            ),
            name="table_1_figures",
        )
    cut = f" The {MOST_DIFFERENCES} largest are drawn." if len(balance) > MOST_DIFFERENCES else ""
    page.figure(
        "love_plot",
        love_plot(balance, "random splits of whole groups" if found["groups"] else "random splits"),
        "Love plot: the standardised differences of Table 1. Those left of the dashed line are"
        f" commonly taken as negligible.{cut}",
    )


def _add_charts(page: Page, found: dict[str, Any], splits: Splits, parts: list[str]) -> None:
    table = found["table"]
    points = table.points()
    if len(parts) > MOST_PARTS:
        page.notice(f"The figures show the first {MOST_PARTS} of {len(parts):,} parts.")
    by_rising_difference = sorted(found["balance"], key=lambda entry: float(entry["smd"]))
    differences = {entry["column"]: entry["smd"] for entry in by_rising_difference}
    _add_column_charts(page, table, points / _feature_weights(table), differences, splits, parts)
    page.heading("Projection")
    sampled = f" {MOST_DOTS:,} rows are drawn." if len(points) > MOST_DOTS else ""
    page.figure(
        "projection",
        projection_chart(points, splits, parts),
        f"The encoded rows, clipped at {FARTHEST} standard deviations, on their first two"
        " principal directions."
        f" Crosses are the parts' means.{sampled}",
    )


def _add_scores(
    page: Page, scores: list[dict[str, Any]], labels: NDArray[Any], parts: list[str]
) -> None:
    page.heading("Measures")
    page.table(
        ["measure", "this split", "random splits", ""],
        [(_term(each), each["value"], each["random"], _remark(each)) for each in scores],
    )
    by_part = [each for each in scores if each["by_part"]]
    page.table(
        ["", "rows", *(_term(each) for each in by_part)],
        zip(parts, np.bincount(labels).tolist(), *(each["by_part"] for each in by_part)),
    )


def _term(measurement: dict[str, Any]) -> Term:
    return Term(measurement["name"], in_words(measurement["name"]))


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


def _add_column_charts(
    page: Page,
    table: _native.EncodedTable,
    points: NDArray[Any],
    differences: dict[int, float],
    splits: Splits,
    parts: list[str],
) -> None:
    drawn = sorted(sorted(differences, key=lambda j: -differences[j])[:MOST_COLUMNS_DRAWN])
    if len(drawn) < len(differences):
        page.paragraph(f"The {len(drawn)} columns with the largest differences are drawn.")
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
