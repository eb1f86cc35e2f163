"""One measured column over a sweep: a panel per condition, a line or a dot per series."""

from __future__ import annotations

import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .design import SERIES, Design, grouped
from .drawing import (
    SHARES,
    colour,
    fitted,
    in_legend,
    is_wide,
    legend_below,
    make_logarithmic,
    marker,
    panel_width,
    panels,
)
from .estimates import means

MOST_PANELS = 24
MOST_SERIES = 24
MOST_MARKERS = 15


def sweep_chart(
    design: Design,
    trials: pd.DataFrame,
    column: str,
    name: str,
    width: float | None,
    may_be_logarithmic: bool = True,
) -> tuple[Figure, str]:
    """The chart of `column` in `trials`, and a sentence on what it had no room for."""
    groups = grouped(trials, design.panel_keys, design.names)
    series = design.series[:MOST_SERIES]
    keys = [SERIES, design.axis] if design.axis else [SERIES]
    tables = {title: means(rows, keys, column) for title, rows in groups[:MOST_PANELS]}
    if design.axis:
        figure, all_axes = panels(len(tables), height=2.1 if width else 2.8, width=width)
    else:
        figure, all_axes = panels(len(tables), across=2, height=1 + 0.3 * len(series), width=width)
    for axes, (title, table) in zip(all_axes, tables.items()):
        is_logarithmic = may_be_logarithmic and is_wide(table["mean"])
        if is_logarithmic:  # where an interval cannot reach 0
            table = table.assign(low=table["low"].clip(lower=table["mean"].min() / 2))
        room = panel_width(axes) - 0.8 if design.axis else panel_width(axes) / 2
        axes.set_title(fitted(title, room))
        if design.axis:
            _draw_lines(axes, table, series)
            axes.set_xlabel(fitted(design.names(design.axis), room))
        else:
            _draw_dots(axes, table, series)
        values = axes.yaxis if design.axis else axes.xaxis
        values.set_label_text(fitted(design.names(name), min(room, 1.8)))
        if is_logarithmic:
            make_logarithmic(values)
        elif column in SHARES:
            values.set_major_formatter(ticker.PercentFormatter(1))
    legend_below(figure)
    if len(groups) > MOST_PANELS or len(design.series) > MOST_SERIES:
        return figure, (
            f" Shown: {len(tables)} of {len(groups)} conditions and"
            f" {len(series)} of {len(design.series)} methods."
        )
    return figure, ""


def _draw_lines(axes: Axes, table: pd.DataFrame, series: list[str]) -> None:
    steps = table.index.get_level_values(1).to_series()
    has_one_step = steps.nunique() == 1
    for index, name in enumerate(series):
        if name not in table.index.get_level_values(0):
            continue
        line, ink = table.loc[name], colour(index)
        # At a single step the series stand side by side, or their intervals would hide each other.
        x = [index] if has_one_step else line.index.to_numpy()
        symbol = marker(index) if len(x) <= MOST_MARKERS else ""
        axes.plot(
            x,
            line["mean"].to_numpy(),
            marker=symbol,
            markersize=4,
            color=ink,
            label=in_legend(name),
        )
        if len(x) == 1:
            axes.vlines(x, line["low"], line["high"], color=ink)
        else:
            axes.fill_between(x, line["low"], line["high"], color=ink, alpha=0.2, linewidth=0)
    if has_one_step:
        axes.set_xticks([(len(series) - 1) / 2], [f"{steps.iloc[0]:.10g}"])
        axes.set_xlim(-len(series), 2 * len(series) - 1)
    elif is_wide(steps):
        make_logarithmic(axes.xaxis)
    elif pd.api.types.is_integer_dtype(steps):
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))


def _draw_dots(axes: Axes, table: pd.DataFrame, series: list[str]) -> None:
    present = [name for name in series if name in table.index]
    for place, name in enumerate(present):
        row = table.loc[name]
        ink = colour(series.index(name))
        axes.plot([row["low"], row["high"]], [place, place], color=ink)
        axes.plot(row["mean"], place, marker="o", color=ink)
    axes.set_yticks(
        range(len(present)), [fitted(name, 0.42 * panel_width(axes)) for name in present]
    )
    axes.set_ylim(max(len(present), 1) - 0.5, -0.5)
