"""The report on a results file."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import ticker

from .._results import Results, load_results
from .design import SERIES, Design, design_of
from .drawing import colour, panels
from .estimates import differences, means
from .page import Page
from .sweep_chart import MOST_PANELS, sweep_chart

MOST_SERIES_IN_ALL_PAIRS = 5
PROVENANCE = [
    "workload",
    "start_time",
    "elapsed_seconds",
    "ranks",
    "threads",
    "hosts",
    "processor",
    "vector_target",
    "data_sets",
    "shard",
    "version",
    "format_version",
]
PAPER = "Moreno-García, Serratosa and Cortés (2016)"


def results_page(path: Path) -> Page:
    results = load_results(path)
    page = Page(f"Results: {path.name}")
    _add_provenance(page, results)
    if results.trials.empty:
        return page
    design = design_of(results)
    columns = [name for name in results.figures if np.isfinite(results.trials[name]).any()]
    _add_charts(page, design, columns)
    if any(len(problem.series) > 1 for _, problem in design.problems()):
        _add_comparisons(page, design, columns)
    _add_load(page, results.trials)
    return page


def _add_provenance(page: Page, results: Results) -> None:
    facts = results.provenance
    counted = f"{len(results.trials):,} of {facts['tasks']:,} trials"
    is_shard = not facts["shard"].endswith("/1")
    subject = f"Shard {facts['shard']}" if is_shard else "The run"
    if results.complete:
        page.paragraph(f"{subject} is complete: {counted}.")
    else:
        page.notice(f"{subject} is not complete: {counted}. The same command resumes it.")
    if is_shard:
        page.notice("A shard holds only a share of the run's trials. `epitome merge` joins them.")
    page.heading("What was run, and where")
    page.table(
        ["", ""],
        [(name.replace("_", " "), facts[name]) for name in PROVENANCE if facts.get(name, "") != ""],
    )
    page.listing(facts["config"])
    if not results.failures.empty:
        page.heading("Failed tasks")
        counts = results.failures.groupby(["method", "message"]).size()
        page.table(["method", "message", "tasks"], [(*key, int(n)) for key, n in counts.items()])


def _follows_median_paper(design: Design) -> bool:
    return (
        design.axis == "m"
        and design.series[0] == "minimisation"
        and any(name.startswith("evolutionary") for name in design.series)
    )


def _add_charts(page: Page, design: Design, columns: list[str]) -> None:
    for column in columns:
        page.heading(column)
        figure, omitted = sweep_chart(design, design.trials, column, column)
        caption = f"Mean {column} over the repeats, with 95% intervals.{omitted}"
        if column == "gap" and _follows_median_paper(design):
            caption += f" This is the measure of figure 4 in {PAPER}."
        page.figure(column, figure, caption)

    problems = [problem for _, problem in design.problems()]
    baselines = " or ".join(dict.fromkeys(p.series[0] for p in problems if len(p.series) > 1))
    extra = pd.concat([differences(each, "seconds", each.series[0]) for each in problems])
    if not extra.empty:
        figure, omitted = sweep_chart(
            design, extra, "seconds", "extra seconds", may_be_logarithmic=False
        )
        caption = f"Mean time beyond that of the first method ({baselines}) on the same instance."
        caption += omitted
        if _follows_median_paper(design):
            caption += f" This is the measure of figure 5 in {PAPER}."
        page.figure("extra_seconds", figure, caption)


def _add_comparisons(page: Page, design: Design, columns: list[str]) -> None:
    page.heading("Paired comparisons")
    page.paragraph(
        "A less B on the same instances, over the whole sweep: the mean difference with its 95%"
        " interval, and how often A was lower, equal and higher."
    )
    header = [
        "figure",
        "A",
        "B",
        "pairs",
        "A \N{MINUS SIGN} B",
        "from",
        "to",
        "lower",
        "equal",
        "higher",
    ]
    contested = [(title, each) for title, each in design.problems() if len(each.series) > 1]
    for title, problem in contested[:MOST_PANELS]:
        if title:
            page.subheading(title)
        page.table(header, [row for column in columns for row in _comparisons(problem, column)])
    if len(contested) > MOST_PANELS:
        page.paragraph(f"The first {MOST_PANELS} of {len(contested):,} tables are shown.")


def _comparisons(design: Design, column: str) -> Iterator[list[object]]:
    """One row for each pair of series."""
    in_all_pairs = len(design.series) <= MOST_SERIES_IN_ALL_PAIRS
    for place, baseline in enumerate(design.series[: -1 if in_all_pairs else 1]):
        paired = differences(design, column, baseline)
        table = means(paired, [SERIES], column)
        for name in design.series[place + 1 :]:
            if name in table.index:
                signs = np.sign(paired.loc[paired[SERIES] == name, column])
                yield [
                    column,
                    name,
                    baseline,
                    len(signs),
                    *map(float, table.loc[name, ["mean", "low", "high"]]),
                    *(int((signs == sign).sum()) for sign in (-1, 0, 1)),
                ]


def _add_load(page: Page, trials: pd.DataFrame) -> None:
    page.heading("The ranks' load")
    load = trials.groupby("rank")["seconds"].agg(seconds="sum", trials="size")
    figure, all_axes = panels(2, height=2.2)
    for axes, column in zip(all_axes, load):
        axes.bar(load.index, load[column], color=colour(0))
        axes.set(xlabel="rank", ylabel=column)
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    page.figure("load", figure, "The methods' time and the number of trials on each rank.")
