"""The look that all figures share."""

from __future__ import annotations

import math
import textwrap
from typing import Any

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from .tables import printable

FONT_SIZE = 8
LINE_HEIGHT = 1.25 * FONT_SIZE / 72  # inches, as are all lengths here

SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # a name with two $ signs is no formula
    "svg.fonttype": "none",
    "svg.hashsalt": "epitome",
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "font.size": FONT_SIZE,
    "axes.titlesize": FONT_SIZE,
    "axes.formatter.useoffset": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e9ee",
    "legend.frameon": False,
    "savefig.dpi": 150,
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
# So that the curves stay apart in print without colour, and where they coincide.
DASHES = ["-", "--", "-.", ":"]
LEAST_PANEL_WIDTH = 2.2
LEGEND_KEY_WIDTH = 0.55
LEGEND_MARK = "\0"
LOG_SCALE_RANGE = 50
_RULER = TextToPath()


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def dashes(index: int) -> str:
    return DASHES[index % len(DASHES)]


def label(text: str, width: int = LABEL_WIDTH, most_lines: int = MOST_LABEL_LINES) -> str:
    """Users' text, wrapped outside of any "key = value". Too many lines lose the middle ones."""
    text = printable(" ".join(text.split()))
    lines = textwrap.wrap(text.replace(" = ", "\0=\0"), width, break_on_hyphens=False)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = ["\N{HORIZONTAL ELLIPSIS}" + text[1 - width :]]
    return "\n".join(lines).replace("\0", " ")


def fitted(text: str, width: float) -> str:
    """`text` as a label that is at most `width` inches wide."""
    letters = max(len(text), 1)
    while True:
        wrapped = label(text, letters)
        excess = _width_of(wrapped) / width
        if excess <= 1 or letters <= 2:
            return wrapped
        longest = max(map(len, wrapped.split("\n")))
        letters = max(2, min(letters - 1, math.ceil(longest / excess)))


def _width_of(text: str) -> float:
    font = FontProperties(size=FONT_SIZE)
    lines = text.split("\n")
    return float(max(_RULER.get_text_width_height_descent(x, font, False)[0] for x in lines)) / 72


def panels(
    count: int, across: int = 3, height: float = 2.8, width: float | None = None
) -> tuple[Figure, list[Axes]]:
    """A figure with `count` panels in rows of at most `across`, or of as many as fit in `width`."""
    if width:
        across = max(1, min(across, int(width / LEAST_PANEL_WIDTH)))
    columns = 2 if count == 4 and across == 3 else min(count, across)
    rows = math.ceil(count / columns)
    size = (width or (10.5 if columns > 1 else 7), rows * height)
    figure = Figure(figsize=size, layout="constrained")
    FigureCanvasAgg(figure)  # which keeps the sizes of texts that the layout has measured
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def panel_width(axes: Axes) -> float:
    """With the panel's labels."""
    return float(axes.figure.get_figwidth() / axes.get_gridspec().ncols)


def legend_below(figure: Figure) -> None:
    """One entry for each label in any panel. The figure grows taller to hold them."""
    entries = {
        artist.get_label().removeprefix(LEGEND_MARK): artist
        for axes in figure.axes
        for artist in axes.get_legend_handles_labels()[0]
    }
    if not entries:
        return
    width, height = figure.get_size_inches()
    texts = [fitted(text, min(width - LEGEND_KEY_WIDTH, 4)) for text in entries]
    across = max(1, int(width / (max(map(_width_of, texts)) + LEGEND_KEY_WIDTH)))
    legend = figure.legend(
        entries.values(),
        [""] * len(texts),
        loc="lower center",
        ncols=across,
        columnspacing=1.2,
        borderaxespad=0,
    )
    for entry, text in zip(legend.get_texts(), texts):
        entry.set_text(text)
    added = legend.get_window_extent().height / figure.dpi + 0.05
    figure.set_figheight(height + added)
    share = added / (height + added)
    figure.get_layout_engine().set(rect=(0, share, 1, 1 - share))


def in_legend(text: str) -> str:
    """The label that gives an artist the entry `text`, even one that starts with an underscore."""
    return LEGEND_MARK + text


def is_wide(values: Any) -> bool:
    """Whether a logarithmic axis suits these values."""
    return bool(values.min() > 0 and values.max() > LOG_SCALE_RANGE * values.min())


def make_logarithmic(axis: Axis) -> None:
    (axis.axes.set_xscale if axis is axis.axes.xaxis else axis.axes.set_yscale)("log")
    axis.set_major_locator(ticker.LogLocator(numticks=5))
    # The default labels are formulas, which are switched off.
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:g}"))
    axis.set_minor_locator(ticker.NullLocator())
