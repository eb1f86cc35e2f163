"""The look that all figures share."""

from __future__ import annotations

import math
import textwrap
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .page import printable

SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a name with two $ signs is no formula
    "svg.fonttype": "none",
    "svg.hashsalt": "epitome",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ee",
    "legend.frameon": False,
    "savefig.dpi": 150,
    "savefig.bbox": "tight",
}

# Okabe and Ito's colours, which stay apart under colour blindness, and two more.
COLOURS = [
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#5d3a9b",
    "#7a5230",
    "#555555",
]
MARKERS = "os^Dv"
LABEL_WIDTH = 60
MOST_LABEL_LINES = 4


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def label(text: str, width: int = LABEL_WIDTH, most_lines: int = MOST_LABEL_LINES) -> str:
    """Users' text, wrapped outside of any "key = value". Too many lines lose the middle ones."""
    text = printable(" ".join(text.split()))
    lines = textwrap.wrap(text.replace(" = ", "\0=\0"), width, break_on_hyphens=False)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = ["\N{HORIZONTAL ELLIPSIS}" + text[1 - width :]]
    return "\n".join(lines).replace("\0", " ")


def panels(count: int, across: int = 3, height: float = 2.8) -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels in rows of at most `across`."""
    columns = 2 if count == 4 and across == 3 else min(count, across)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(10.5 if columns > 1 else 7, rows * height), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def legend_below(figure: Figure) -> None:
    """One entry for each label in any panel."""
    entries = {
        text: handle
        for axes in figure.axes
        for handle, text in zip(*axes.get_legend_handles_labels())
    }
    if entries:
        widest = min(max(map(len, entries)), LABEL_WIDTH)
        across = max(1, min(len(entries), 120 // (widest + 8)))
        figure.legend(
            entries.values(), entries, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=across
        )
