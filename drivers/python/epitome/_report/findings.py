"""What a run found, in a few sentences and one table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from .design import DRAW, INSTANCE, SERIES, SETTING, Design, codes_of, grouped
from .estimates import means
from .page import Page
from .ranking import Best
from .tables import Spread, Term, format_number
from .words import SHARES, capitalised, counted

TRUTHS = ["agreement", "f1", "precision"]
"""Figures that mean the same under every distance, and that say more than any other."""
MOST_FIGURES = 5
MOST_SENTENCES = 4
MOST_ROWS = 30


def add_findings(
    page: Page, design: Design, columns: Sequence[str], ranked: Mapping[str, Best], is_asked: bool
) -> None:
    """The first of `ranked` leads if the user has asked for them, and else the most telling."""
    order = list(ranked) if is_asked else [c for c in (*TRUTHS, "gap", *ranked) if c in ranked]
    order = [name for name in dict.fromkeys([*order, *columns]) if name in columns]
    timed = ["seconds"] * ("seconds" in order[MOST_FIGURES:])
    shown = order[: MOST_FIGURES - len(timed)] + timed
    if not shown:
        return
    trials = design.trials
    # Answers under different distances can be compared by the truth alone.
    groups = grouped(trials, [] if shown[0] in TRUTHS else design.problem_keys, design.names)
    groups = [(title, _met_by_all(rows)) for title, rows in groups]
    page.heading("What the run found")
    methods, settings = trials["method"].nunique(), trials[SETTING].nunique()
    page.paragraph(
        f"{counted(methods, 'method')}{f' in {settings:,} settings' * (settings > methods)} met"
        f" {counted(trials[INSTANCE].nunique(), 'instance')} in {counted(len(trials), 'trial')}."
    )
    for title, rows in groups[:MOST_SENTENCES]:
        if shown[0] in ranked and rows[SETTING].nunique() > 1:
            if title:
                rows = rows.assign(
                    **{SETTING: rows[SETTING].str.replace(f", {title}", "", regex=False)}
                )
            text = _lead(rows, shown[0], ranked[shown[0]], design) + _speed(rows, shown[0])
            page.paragraph(f"With {title}: {text}" if title else capitalised(text))
    table = [row for _, rows in groups for row in _rows(rows, shown, ranked, design)]
    header = ["method", "instances", *shown]
    terms = [design.names.term(name) for name in header]
    terms = [Term(term, "time") if term == "seconds" else term for term in terms]
    page.table(terms, table[:MOST_ROWS], "findings")
    page.note(
        "Mean ± standard deviation over the instances that all methods solved, with the best in"
        " bold. A file counts once, whatever its repeats."
        + f" The first {MOST_ROWS} of {len(table):,} rows are shown." * (len(table) > MOST_ROWS)
    )


def add_means(page: Page, design: Design, columns: Sequence[str]) -> None:
    """Every setting's mean and deviation over its repeats."""
    keys = [*design.conditions, SERIES]
    groups = design.trials.replace([np.inf, -np.inf], np.nan).groupby(
        keys, sort=False, dropna=False
    )
    average, deviation = groups[list(columns)].mean(), groups[list(columns)].std()
    settings = design.with_blanks(average.index.to_frame(index=False))
    rows = [
        [*setting, int(count), *map(Spread, centres, spreads)]
        for setting, count, centres, spreads in zip(
            settings.to_numpy(object), groups.size(), average.to_numpy(), deviation.to_numpy()
        )
    ]
    header = [*design.conditions, "method", "repeats", *columns]
    with page.folded("Mean ± standard deviation of each setting, over its repeats"):
        page.table([*map(design.names.term, header)], rows, "means")


def _met_by_all(trials: pd.DataFrame) -> pd.DataFrame:
    """To average only what a method has solved would flatter it. If none is left, all count."""
    is_common = trials.groupby(DRAW)[SETTING].transform("nunique") == trials[SETTING].nunique()
    return trials[is_common] if is_common.any() else trials


def _shown(value: float, column: str, unit: str = "%") -> str:
    return f"{100 * value:.3g}{unit}" if column in SHARES else format_number(value)


def _lead(trials: pd.DataFrame, column: str, best: Best, design: Design) -> str:
    values = trials[np.isfinite(trials[column])].pivot_table(column, INSTANCE, SETTING, sort=False)
    average = values.mean()
    order = best.costs(average).sort_values(kind="stable")
    figure = design.names.words(column)
    if len(order) < 2:
        return f"fewer than two methods have a value of {figure}."
    level = order.index[np.isclose(order, order.iloc[0], rtol=1e-11, atol=1e-13)]
    value = _shown(average[level[0]], column)
    if len(level) == len(order):
        return f"by {figure}, all methods are level at {value}."
    leaders = " and ".join(f"“{name}”" for name in level[:3])
    leaders += f" and {len(level) - 3} more" * (len(level) > 3)
    second = order.index[len(level)]
    # Near 0, it is the means that are compared and not each instance's distance from 0.
    signs = np.sign(average) if best is Best.ZERO else best.costs(average * 0 + 1)
    behind = (values[second] * signs[second] - values[level[0]] * signs[level[0]]).rename(column)
    text = (
        f"by {figure}, {leaders} {'is' if len(level) == 1 else 'are'} best at {value},"
        f" and “{second}” is next at {_shown(average[second], column)}."
    )
    lead = means(behind.reset_index().assign(**{SERIES: ""}), [SERIES], column)
    if lead.empty or lead["count"].iloc[0] < 2:
        return f"{text} One instance cannot say whether that is chance."
    _, mean, low, high = lead[["count", "mean", "low", "high"]].iloc[0]
    interval = f"95% interval {_shown(low, column, '')} to {_shown(high, column, '')}"
    verdict = "is more than chance" if low > 0 else "may be chance"
    return f"{text} The lead of {_shown(mean, column, ' points')} {verdict} ({interval})."


def _speed(trials: pd.DataFrame, lead: str) -> str:
    seconds = trials.groupby(SETTING, sort=False)["seconds"].mean().dropna()
    if lead == "seconds" or len(seconds) < 2 or seconds.min() <= 0:
        return ""
    return (
        f" The fastest is “{seconds.idxmin()}”, and “{seconds.idxmax()}” takes"
        f" {float(f'{seconds.max() / seconds.min():.2g}'):,g} times as long."
    )


def _rows(
    trials: pd.DataFrame, columns: Sequence[str], ranked: Mapping[str, Best], design: Design
) -> list[list[object]]:
    counts = trials.groupby(SETTING, sort=False)[INSTANCE].nunique()
    has_one_problem = not codes_of(trials, design.problem_keys).any()
    cells = {}
    for column in reversed(columns):
        table = means(trials, [SETTING], column).reindex(counts.index)
        costs = ranked[column].costs(table["mean"]) if column in ranked else table["mean"] * np.nan
        # A sum under one distance is no rival of a sum under another.
        is_comparable = column in (*TRUTHS, "seconds") or has_one_problem
        is_best = (costs == costs.min()) & (is_comparable and costs.nunique() > 1)
        unit = (100, "%") if column in SHARES else (1, "")
        if column == "seconds":
            unit = (1000, " ms") if table["mean"].max() < 1 else (1, " s")
        cells[column] = [
            Spread(*figures, unit=unit) for figures in zip(table["mean"], table["std"], is_best)
        ]
    order = np.argsort(costs.to_numpy(), kind="stable")
    return [
        [counts.index[k], int(counts.iloc[k]), *(cells[column][k] for column in columns)]
        for k in order
    ]
