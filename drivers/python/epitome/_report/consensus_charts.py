"""The figures of a consensus: its inputs' quality and agreement, and its pairs' probabilities."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from .drawing import colour, label, legend_below, marker, panels

MOST_INPUTS_WITH_NUMBERS = 20


def quality_chart(estimates: pd.DataFrame) -> Figure:
    """A line for each input, with a mark for each column of `estimates`."""
    figure, (axes,) = panels(1, height=0.8 + 0.24 * len(estimates))
    places = np.arange(len(estimates))
    for index, name in enumerate(estimates):
        style = {"color": colour(index), "label": f"estimated {name}", "clip_on": False}
        axes.plot(estimates[name], places, marker(index), **style)
    axes.set_yticks(places, _short_names(estimates))
    axes.set(xlim=(0, 1), ylim=(len(estimates) - 0.5, -0.5))
    legend_below(figure)
    return figure


def agreement_chart(agreement: pd.DataFrame, families: list[str]) -> Figure:
    """The members of a family must stand side by side."""
    count = len(agreement)
    figure, (axes,) = panels(1, height=min(2.2 + 0.3 * count, 7))
    shares, places = agreement.to_numpy(), np.arange(count)
    axes.grid(False)
    mesh = axes.pcolormesh(100 * shares, cmap="Blues", vmin=0, vmax=100)
    figure.colorbar(mesh, ax=axes, label="shared pairs (%)")
    for (row, column), share in np.ndenumerate(shares):
        if count <= MOST_INPUTS_WITH_NUMBERS and row != column:
            style = {"ha": "center", "va": "center", "color": "white" if share > 0.6 else "black"}
            axes.text(column + 0.5, row + 0.5, f"{100 * share:.0f}", fontsize=8, **style)
    for family in dict.fromkeys(families):
        first, size = families.index(family), families.count(family)
        if size > 1:
            frame = Rectangle((first, first), size, size, fill=False, color=colour(4), lw=2.5)
            axes.add_patch(frame).set_clip_on(False)
    names = _short_names(agreement)
    axes.set_xticks(places + 0.5, names, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(places + 0.5, names)
    axes.invert_yaxis()
    return figure


def probability_chart(probabilities: pd.Series, kept: pd.Series) -> Figure:
    figure, (axes,) = panels(1)
    edges = np.linspace(0, 1, 41)
    for index, (name, chosen) in enumerate([("kept", kept), ("rejected", ~kept)]):
        if chosen.any():
            axes.hist(probabilities[chosen], edges, color=colour(index), alpha=0.75, label=name)
    axes.set(xlabel="probability", ylabel="pairs", xlim=(0, 1), yscale="log")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_formatter("")
    axes.set_ylim(bottom=0.7)
    legend_below(figure)
    return figure


def _short_names(inputs: pd.DataFrame) -> list[str]:
    return [label(name, 30, most_lines=1) for name in inputs.index]
