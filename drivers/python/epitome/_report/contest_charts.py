"""The figures that sum up a contest over all its data sets, each one column wide."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .contest import Contest
from .convergence import Convergence
from .drawing import (
    LINE_HEIGHT,
    colour,
    dashes,
    fitted,
    in_legend,
    is_wide,
    legend_below,
    make_logarithmic,
    panels,
)
from .rank_statistics import Floats
from .ranking import Ranking, profile
from .request import Request
from .words import SHARES

Span = tuple[int, int]

MARGIN = 0.27
"""The share of a diagram's width, on each side, that is kept for the methods' names."""
BAR_SPACING = 0.075
AXIS_LABEL_MARGIN = 0.7
ROUND_STEPS = [1, 2, 5, 10]


def critical_difference_diagram(
    ranking: Ranking,
    methods: Sequence[str],
    bars: Sequence[Span],
    links: Sequence[Span],
    request: Request,
) -> Figure:
    """Each method hangs from its mean rank. It is drawn in inches, downwards from the axis."""
    width, count = request.column_width, len(methods)
    left, right = MARGIN * width, (1 - MARGIN) * width
    places = left + (ranking.mean_ranks - 1) / (count - 1) * (right - left)
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()

    axes.plot([left, right], [0, 0], color="black", linewidth=0.8)
    step = math.ceil(count * 0.22 / (right - left))
    for rank, x in enumerate(np.linspace(left, right, count), start=1):
        axes.plot([x, x], [0, -0.04], color="black", linewidth=0.8)
        if (rank - 1) % step == 0:
            axes.text(x, -0.06, str(rank), ha="center", va="bottom")
    title = fitted(request.names(f"mean rank by {request.names.words(ranking.column)}"), width)
    axes.text(width / 2, -0.22, title, ha="center", va="bottom")

    depth = 0.02
    for span in [*bars, *links]:
        depth += BAR_SPACING
        ends = places[list(span)]
        if span in bars:
            axes.plot(ends + [-0.02, 0.02], [depth] * 2, color="black", linewidth=2.2, zorder=3)
        else:
            axes.plot(ends, [depth] * 2, "o:", color="black", linewidth=1, markersize=2.5, zorder=3)

    half = math.ceil(count / 2)
    bottoms = []
    for side, members in (
        ("left", ranking.order[:half]),
        ("right", ranking.order[: half - 1 : -1]),
    ):
        y, edge = depth, 0.02 if side == "left" else width - 0.02
        for method in members:
            name = f"{methods[method]} ({ranking.mean_ranks[method]:.2f})"
            text = fitted(name, abs(places[method] - edge) - 0.05)
            y += LINE_HEIGHT * (text.count("\n") + 1) + 0.06
            x = places[method]
            axes.plot([x, x, edge], [0, y, y], color=colour(method), linewidth=0.9)
            axes.text(edge, y - 0.015, text, ha=side, va="bottom")
        bottoms.append(y + 0.05)
    top = -0.26 - LINE_HEIGHT * (title.count("\n") + 1)
    axes.set(xlim=(0, width), ylim=(max(bottoms), top))
    figure.set_size_inches(width, max(bottoms) - top)
    return figure


def profile_chart(
    ranking: Ranking, methods: Sequence[str], shown: Sequence[int], request: Request
) -> Figure:
    behind, is_ratio = profile(ranking)
    start = float(is_ratio)
    farthest = float(behind[np.isfinite(behind)].max(initial=start))
    is_logarithmic = is_ratio and farthest > 10
    end = farthest**1.04 if is_logarithmic else farthest + (0.04 * (farthest - start) or 1)
    figure, axes = _line_chart(request)
    for method in shown:
        steps, counts = np.unique(
            behind[np.isfinite(behind[:, method]), method], return_counts=True
        )
        shares = np.concatenate([[0], counts.cumsum()]) / len(behind)
        axes.step(
            [start, *steps, end],
            [*shares, shares[-1]],
            where="post",
            **_line_style(method, methods),
        )
    if is_logarithmic:
        make_logarithmic(axes.xaxis)
    elif ranking.column in SHARES:
        axes.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.margins(x=0.02)
    axes.set_ylim(-0.03, 1.03)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    relation = "ratio to" if is_ratio else "difference from"
    _label_axes(
        axes, f"{relation} the best {request.names.words(ranking.column)}", "data sets", request
    )
    legend_below(figure)
    return figure


def convergence_chart(
    convergence: Convergence, methods: Sequence[str], shown: Sequence[int], request: Request
) -> Figure:
    figure, axes = _line_chart(request)
    for method in shown:
        curve = convergence.curves[method]
        symbol = "o" if len(curve) == 1 else ""
        axes.plot(curve, marker=symbol, **_line_style(method, methods))
    axes.update_datalim([(0, 0)])
    axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    _label_axes(axes, "iteration", "SOD above the best found", request)
    legend_below(figure)
    return figure


def spread_chart(
    contest: Contest, values: Floats, column: str, shown: Sequence[int], request: Request
) -> Figure:
    """For each method, a box of its values on the data sets where it has one."""
    width = request.column_width
    samples = [values[np.isfinite(values[:, method]), method] for method in shown]
    counts = [f" ({len(each)} of {len(values)})" * (len(each) < len(values)) for each in samples]
    names = [fitted(contest.methods[m] + count, 0.42 * width) for m, count in zip(shown, counts)]
    row_height = LINE_HEIGHT * max(name.count("\n") + 1 for name in names) + 0.1
    figure, (axes,) = panels(1, height=0.55 + row_height * len(shown), width=width)
    for place, (method, sample) in enumerate(zip(shown, samples)):
        if len(sample):
            least, low, middle, high, most = np.percentile(sample, [0, 25, 50, 75, 100])
            axes.plot([least, most], [place] * 2, color=colour(method), linewidth=0.9)
            axes.plot([low, high], [place] * 2, color=colour(method), lw=7, solid_capstyle="butt")
            axes.plot(middle, place, marker="|", color="black", markersize=10)
    axes.set_yticks(range(len(shown)), names)
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.set_xlabel(fitted(request.names.words(column), width / 2))
    axes.xaxis.set_major_locator(ticker.MaxNLocator(4, steps=ROUND_STEPS))
    if is_wide(np.concatenate(samples)):
        make_logarithmic(axes.xaxis)
    elif column in SHARES:
        axes.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    return figure


def _line_style(method: int, methods: Sequence[str]) -> dict[str, str]:
    return {"color": colour(method), "ls": dashes(method), "label": in_legend(methods[method])}


def _line_chart(request: Request) -> tuple[Figure, Axes]:
    width = request.column_width
    figure, (axes,) = panels(1, height=min(0.66 * width, 3.2), width=width)
    axes.xaxis.set_major_locator(ticker.MaxNLocator(7, steps=ROUND_STEPS))
    return figure, axes


def _label_axes(axes: Axes, x: str, y: str, request: Request) -> None:
    width, height = axes.figure.get_size_inches()
    axes.set_xlabel(fitted(request.names(x), width - AXIS_LABEL_MARGIN))
    axes.set_ylabel(fitted(request.names(y), height - AXIS_LABEL_MARGIN / 2))
