"""One measured column over a sweep: a panel per condition, a line or a dot per series."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .design import SERIES, Design, applies, grouped
from .drawing import (
    colour,
    fitted,
    in_legend,
    is_wide,
    label,
    legend_below,
    make_logarithmic,
    marker,
    panel_width,
    panels,
)
from .estimates import means
from .words import SHARES

MOST_PANELS = 24
MOST_SERIES = 24
MOST_MARKERS = 15
NO_STEP = -np.inf
"""Where on the axis the trials stand to which its key does not apply."""


def sweep_chart(
    design: Design,
    trials: pd.DataFrame,
    column: str,
    name: str,
    width: float | None,
    may_be_logarithmic: bool = True,
) -> tuple[Figure, str]:
    """The chart of `column` in `trials`, and a sentence on what it had no room for."""
    keys, steps = [SERIES], []
    if design.axis:
        keys.append(design.axis)
        cells = trials[design.axis]
        if not pd.api.types.is_numeric_dtype(cells):
            steps = list(cells[applies(cells)].unique())
        places = cells.map({step: k for k, step in enumerate(steps)}) if steps else cells
        trials = trials.assign(**{design.axis: places.astype(float).where(applies(cells), NO_STEP)})
    groups = grouped(trials, design.panel_keys, lambda key: _in_title(design, key))
    series = design.series[:MOST_SERIES]
    tables = {title: means(rows, keys, column) for title, rows in groups[:MOST_PANELS]}
    if design.axis:
        figure, all_axes = panels(len(tables), height=2.1 if width else 2.8, width=width)
    else:
        figure, all_axes = panels(len(tables), across=2, height=1 + 0.3 * len(series), width=width)
    everything = pd.concat(table["mean"] for table in tables.values())
    is_logarithmic = may_be_logarithmic and is_wide(everything)
    for axes, (title, table) in zip(all_axes, tables.items()):
        if axes is not all_axes[0]:  # All panels have one scale of values.
            (axes.sharey if design.axis else axes.sharex)(all_axes[0])
        if is_logarithmic:  # where an interval cannot reach 0
            table = table.assign(low=table["low"].clip(lower=everything.min() / 2))
        room = panel_width(axes) - 0.8 if design.axis else panel_width(axes) / 2
        axes.set_title(fitted(title, room))
        if not design.axis:
            _draw_dots(axes, table, series)
        elif _draw_lines(axes, table, series, steps):
            axes.set_xlabel(_axis_label(design, design.axis, room))
        values = axes.yaxis if design.axis else axes.xaxis
        if not design.axis or axes.get_subplotspec().is_first_col():
            values.set_label_text(
                fitted(design.names.words(name), min(room, 1.8 if design.axis else 4))
            )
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


def _in_title(design: Design, key: str) -> str:
    return design.names(key) if len(key) == 1 else design.names.words(key)


def _axis_label(design: Design, key: str, room: float) -> str:
    """The papers' letters n and m stand under their words, as the titles of panels use them."""
    words = fitted(design.names.words(key), room)
    return f"{words}\n{key}" if len(key) == 1 and design.names(key) == key != words else words


def _draw_lines(axes: Axes, table: pd.DataFrame, series: list[str], words: list[str]) -> bool:
    """`words` name the steps from 0, if they are no numbers. Returns whether there is any step."""
    steps = table.index.get_level_values(1).unique()
    steps = steps[steps != NO_STEP]
    has_one_step = len(steps) <= 1
    for index, name in enumerate(series):
        if name not in table.index.get_level_values(0):
            continue
        line, ink = table.loc[name], colour(index)
        # At a single step the series stand side by side, or their intervals would hide each other.
        x = np.full(len(line), index) if has_one_step else line.index.to_numpy()
        style = {"marker": marker(index) if len(x) <= MOST_MARKERS else "", "markersize": 4}
        if x[0] == NO_STEP:  # The series is the same all along the axis.
            x, line = np.array([steps.min(), steps.max()]), line.iloc[[0, 0]]
            style = {"linestyle": "--"}
        axes.plot(x, line["mean"].to_numpy(), color=ink, label=in_legend(name), **style)
        if line["low"].isna().all():  # One instance has no interval.
            continue
        if len(x) == 1:
            axes.vlines(x, line["low"], line["high"], color=ink)
        else:
            axes.fill_between(x, line["low"], line["high"], color=ink, alpha=0.2, linewidth=0)
    texts = [label(words[int(step)], 16, 2) if words else f"{step:.10g}" for step in steps]
    if has_one_step:
        axes.set_xticks([(len(series) - 1) / 2] * len(texts), texts)
        axes.set_xlim(-len(series), 2 * len(series) - 1)
    elif words:
        slant = {"rotation": 40, "ha": "right"} if len(texts) > 3 else {}
        axes.set_xticks(steps, texts, **slant)
    elif is_wide(steps):
        make_logarithmic(axes.xaxis)
    elif (steps % 1 == 0).all():
        axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))
    return len(steps) > 0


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
