"""Each part against the whole table, for a given split beside a random one."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from .. import _native
from .drawing import COLOURS, colour, label, legend_below, panels

MOST_PARTS = len(COLOURS) + 1
MOST_LEVELS = 12
MOST_DOTS = 3000
MOST_DIFFERENCES = 40
MOST_ROWS_FOR_DIRECTIONS = 5000
CURVE_STEPS = 150
FARTHEST = 4

Splits = dict[str, NDArray[Any]]
"""Each row's part, by the split's title."""


@dataclass(frozen=True)
class ColumnView:
    name: str
    values: NDArray[Any]
    """Numbers or dates; for text, an index into `levels`."""
    present: NDArray[np.bool_]
    levels: list[str]


def love_plot(balance: list[dict[str, Any]], chance: str) -> Figure:
    """The features' standardised differences, the largest on top, beside those of `chance`."""
    drawn = sorted(balance, key=lambda entry: -float(entry["smd"]))[:MOST_DIFFERENCES]
    places = range(len(drawn))
    figure, (axes,) = panels(1, height=0.8 + 0.2 * len(drawn), width=6)
    own, random = ([entry[key] for entry in drawn] for key in ("smd", "random_smd"))
    axes.plot(own, places, "o", color=colour(0), clip_on=False, zorder=3, label="this split")
    axes.plot(random, places, "D", color=colour(1), fillstyle="none", label=f"mean of {chance}")
    axes.axvline(_native.negligible_difference, color="#525c6b", linestyle="--", linewidth=0.9)
    axes.set_yticks(places, [label(entry["name"], 32, most_lines=1) for entry in drawn])
    axes.set(xlim=(0, None), ylim=(len(drawn) - 0.5, -0.5), xlabel="standardised difference")
    legend_below(figure)
    return figure


def column_chart(columns: list[ColumnView], splits: Splits, parts: list[str]) -> Figure:
    """A row of panels per column, with a panel per split."""
    figure, all_axes = panels(len(columns) * len(splits), across=len(splits), height=1.9)
    for place, column in enumerate(columns):
        row = all_axes[place * len(splits) : (place + 1) * len(splits)]
        # Numbers are sorted once, so that each part's come out in order too.
        rows = np.arange(len(column.values))[column.present]
        rows = rows if column.levels else rows[np.argsort(column.values[rows])]
        for axes, (title, labels) in zip(row, splits.items()):
            _draw_excess(axes, column, column.values[rows], labels[rows], parts)
            axes.set_title(f"{label(column.name, 40, most_lines=2)}: {title}")
        reach = max(abs(limit) for axes in row for limit in axes.get_ylim())
        for axes in row:
            axes.set_ylim(-reach, reach)
        row[0].set_ylabel(
            "share \N{MINUS SIGN} whole's" if column.levels else "CDF \N{MINUS SIGN} whole's"
        )
    legend_below(figure)
    return figure


def _draw_excess(
    axes: Axes, column: ColumnView, values: NDArray[Any], labels: NDArray[Any], parts: list[str]
) -> None:
    if column.levels:
        commonest = np.sort(np.argsort(-np.bincount(values), kind="stable")[:MOST_LEVELS])
        x = np.arange(len(commonest))
        names = [label(column.levels[level], 14, most_lines=2) for level in commonest]
        crowded = sum(map(len, names)) > 50
        if crowded:  # slanted labels of two lines would overlap
            names = [name.replace("\n", " ") for name in names]
        axes.set_xticks(
            x, names, rotation=30 if crowded else 0, ha="right" if crowded else "center"
        )
        axes.set_xlim(-0.5, len(x) - 0.5)
    else:
        x = np.unique(values[np.linspace(0, len(values) - 1, CURVE_STEPS).astype(int)])

    def shares(sample: NDArray[Any]) -> NDArray[Any]:
        if column.levels:
            counts = np.bincount(sample, minlength=len(column.levels))[commonest]
        else:
            counts = np.searchsorted(sample, x, side="right")
        return np.divide(counts, len(sample)) if len(sample) else np.full(len(x), np.nan)

    whole = shares(values)
    for part, name in enumerate(parts[:MOST_PARTS]):
        style = {"linestyle": "", "marker": "o"} if column.levels else {"drawstyle": "steps-post"}
        axes.plot(
            x,
            shares(values[labels == part]) - whole,
            color=colour(part),
            linewidth=1,
            label=label(name),
            **style,
        )
    if values.dtype.kind == "M":
        locator = dates.AutoDateLocator(minticks=3, maxticks=8)
        axes.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))
    axes.axhline(0, color="#8a94a3", linewidth=0.8)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))


def projection_chart(points: NDArray[Any], splits: Splits, parts: list[str]) -> Figure:
    """The rows on the table's first two principal directions, coloured by part."""
    points = points.clip(-FARTHEST, FARTHEST)  # or a few outliers would take the whole picture
    order = np.random.RandomState(0).permutation(len(points))
    sample = points[order[:MOST_ROWS_FOR_DIRECTIONS]].astype(float)
    directions = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2][:2]
    plane = np.zeros((len(points), 2))
    plane[:, : len(directions)] = points @ directions.T.astype(points.dtype)
    shown = order[:MOST_DOTS]
    figure, all_axes = panels(len(splits), height=4.2)
    for axes, (title, labels) in zip(all_axes, splits.items()):
        drawn = shown[labels[shown] < MOST_PARTS]
        inks = [colour(part) for part in labels[drawn]]
        axes.scatter(
            *plane[drawn].T,
            c=inks,
            s=np.clip(8000 / len(shown), 5, 24),
            linewidths=0,
            alpha=0.75,
            rasterized=True,
        )
        for part, name in enumerate(parts[:MOST_PARTS]):
            centre = plane[labels == part].mean(axis=0)
            axes.plot(
                *centre,
                "X",
                color=colour(part),
                markersize=11,
                markeredgecolor="black",
                label=label(name),
            )
        axes.set(title=title, xlabel="principal direction 1", ylabel="principal direction 2")
    legend_below(figure)
    return figure
