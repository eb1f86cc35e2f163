"""The report on a results file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib import ticker

from .._results import Results
from .contest import contests_of
from .contest_sections import add_convergence, add_rankings, add_spreads
from .design import INSTANCE, SERIES, Design, design_of
from .drawing import colour, panels
from .estimates import by_instance, differences, means
from .findings import TRUTHS, add_findings, add_means
from .page import Page
from .ranking import figures_to_rank
from .request import Request
from .selection import filtered, joined, with_pairs_as_files
from .sweep_chart import MOST_PANELS, sweep_chart
from .words import capitalised

MOST_SERIES_IN_ALL_PAIRS = 5
MOST_FILES_IN_PANELS = 6
MOST_PROBLEMS = 24
MOST_OPEN_ROWS = 20
LEAST_MEMORY_RANGE = 5
"""In MB. Peaks that differ by less show only what the process happened to hold before."""
PROVENANCE = [
    "workload",
    "start_time",
    "elapsed_seconds",
    "ranks",
    "threads",
    "hosts",
    "processor",
    "vector_target",
    "shard",
    "version",
    "format_version",
]
PAPER = "Moreno-García, Serratosa and Cortés (2016)"


def results_page(runs: Mapping[str, Results], request: Request | None = None) -> Page:
    """The report on some results, each by the name of its file."""
    request = request or Request()
    whole = joined({name: with_pairs_as_files(run) for name, run in runs.items()})
    results = filtered(whole, request.where, request.without)
    page = Page(f"Results: {', '.join(Path(name).name for name in runs)}")
    for name, run in runs.items():
        if "tasks" in run.provenance:
            _add_state(page, run, f" of {name}" * (len(runs) > 1))
    if request.where or request.without:
        page.notice(f"The filters leave {len(results.trials):,} of {len(whole.trials):,} trials.")
    if not results.trials.empty:
        _add_comparison(page, results, request)
    _add_unsolved(page, results)
    for name, run in runs.items():
        if "config" in run.provenance:
            _add_provenance(page, run, f": {name}" * (len(runs) > 1))
    if len(runs) == 1 and len(set(results.trials.get("rank", []))) > 0:
        _add_load(page, results.trials, request)
    return page


def _figures_of(results: Results, design: Design, request: Request) -> list[str]:
    """Those with a value, the truth first. Memory counts only where it tells the trials apart."""
    trials = design.trials
    columns = [name for name in results.figures if np.isfinite(trials[name]).any()]
    if "peak_mb" in trials and "peak_mb" not in columns:
        peaks = trials.groupby([SERIES, *design.conditions], dropna=False)["peak_mb"].mean()
        is_asked = any(text.startswith("peak_mb") for text in request.rank_by)
        if peaks.max() - peaks.min() > (-1 if is_asked else LEAST_MEMORY_RANGE):
            columns.append("peak_mb")
    return sorted(columns, key=lambda name: name not in TRUTHS)


def _add_comparison(page: Page, results: Results, request: Request) -> None:
    trials = results.trials
    design = design_of(results, request.names)
    columns = _figures_of(results, design, request)
    ranked = figures_to_rank(columns, request.rank_by)
    add_findings(page, design, columns, ranked, is_asked=bool(request.rank_by))
    add_means(page, design, columns)
    if not set(ranked) & set(columns):
        page.notice(f"To rank the methods, say what is best, as in --rank {columns[0]}:max.")
    contests = contests_of(results, design)
    # A panel for each file is worth its room where it shows a curve over the instances' size.
    most_files = MOST_PANELS if design.axis in results.instance_keys else MOST_FILES_IN_PANELS
    has_many_files = "files" in trials and trials["files"].nunique() > most_files
    if request.axis:
        _add_charts(page, design_of(results, request.names, request.axis), columns, request)
    elif not has_many_files:
        _add_charts(page, design, columns, request)
    else:
        for contest in contests[:MOST_PROBLEMS]:
            add_spreads(page, contest, columns, request)
    if any(len(problem.series) > 1 for _, problem in design.problems()):
        _add_comparisons(page, design, columns)
    for contest in contests[:MOST_PROBLEMS]:
        add_rankings(page, contest, ranked, request)
        add_convergence(page, contest, results.iterations, request)
    if len(contests) > MOST_PROBLEMS:
        page.notice(f"Only the first {MOST_PROBLEMS} of {len(contests):,} problems are ranked.")


def _add_state(page: Page, results: Results, origin: str) -> None:
    facts = results.provenance
    counted = f"{len(results.trials):,} of {facts['tasks']:,} trials"
    is_shard = not facts["shard"].endswith("/1")
    subject = (f"Shard {facts['shard']}" if is_shard else "The run") + origin
    if results.complete:
        page.note(f"{subject} is complete: {counted}.")
    else:
        page.notice(f"{subject} is not complete: {counted}. The same command resumes it.")
    if is_shard:
        page.notice("A shard holds only a share of the run's trials. `epitome merge` joins them.")
    if not results.skipped.empty:
        page.notice(
            f"Further tasks that were skipped as unfit: {results.skipped['count'].sum():,}."
        )
    if not results.failures.empty:
        page.notice(f"Failed tasks: {len(results.failures):,}. Their messages are listed below.")


def _add_unsolved(page: Page, results: Results) -> None:
    for name, tasks in (("failed", results.failures.assign(count=1)), ("skipped", results.skipped)):
        if not tasks.empty:
            page.heading(f"{name.capitalize()} tasks")
            counts = tasks.groupby(["method", "message"])["count"].sum()
            rows = [(*key, int(count)) for key, count in counts.items()]
            with page.folded("By method and message", is_open=len(rows) <= 10):
                page.table(["method", "message", "tasks"], rows, name)


def _add_provenance(page: Page, results: Results, origin: str) -> None:
    facts = results.provenance
    page.heading(f"What was run, and where{origin}")
    rows = [
        (name.replace("_", " "), facts[name]) for name in PROVENANCE if facts.get(name, "") != ""
    ]
    if np.isfinite(results.trials.get("peak_mb", np.nan)).any():
        rows.append(("most memory", f"{results.trials['peak_mb'].max():,.0f} MB"))
    page.table(["", ""], rows, "provenance")
    page.listing(facts["config"])
    if facts.get("data_sets"):
        with page.folded("The data sets, with their checksums and sizes"):
            page.listing(facts["data_sets"])


def _follows_median_paper(design: Design) -> bool:
    methods = list(design.trials["method"].unique())
    return design.axis == "m" and methods[0] == "minimisation" and "evolutionary" in methods


def _add_charts(page: Page, design: Design, columns: list[str], request: Request) -> None:
    for column in columns:
        page.heading(capitalised(design.names.words(column)))
        figure, omitted = sweep_chart(design, design.trials, column, column, request.width)
        caption = f"Mean {design.names.words(column)}, with 95% intervals over the instances."
        if (design.trials[INSTANCE] < 0).any():
            caption += " A file is one instance, however often it is repeated."
        caption += omitted
        if column == "gap" and _follows_median_paper(design):
            caption += f" This is the measure of figure 4 in {PAPER}."
        page.figure(column, figure, caption)
        if column == "seconds":
            _add_extra_time(page, design, request)


def _add_extra_time(page: Page, design: Design, request: Request) -> None:
    problems = [problem for _, problem in design.problems()]
    baselines = " or ".join(dict.fromkeys(p.series[0] for p in problems if len(p.series) > 1))
    extra = pd.concat([differences(each, "seconds", each.series[0]) for each in problems])
    if not extra.empty:
        figure, omitted = sweep_chart(
            design,
            extra,
            "seconds",
            "extra time in seconds",
            request.width,
            may_be_logarithmic=False,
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
        " interval, and on how many instances A was lower, equal and higher. Each counts once."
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
        rows = [row for column in columns for row in _comparisons(problem, column)]
        with page.folded("The differences", is_open=len(rows) <= MOST_OPEN_ROWS):
            page.table([*map(design.names, header)], rows, f"paired {title}".strip())
    if len(contested) > MOST_PANELS:
        page.paragraph(f"The first {MOST_PANELS} of {len(contested):,} tables are shown.")


def _comparisons(design: Design, column: str) -> Iterator[list[object]]:
    """One row for each pair of series."""
    in_all_pairs = len(design.series) <= MOST_SERIES_IN_ALL_PAIRS
    for place, baseline in enumerate(design.series[: -1 if in_all_pairs else 1]):
        paired = differences(design, column, baseline)
        table = means(paired, [SERIES], column)
        excesses = by_instance(paired, [SERIES], column)
        for name in design.series[place + 1 :]:
            if name in table.index:
                signs = np.sign(excesses[name])
                yield [
                    design.names.term(column),
                    name,
                    baseline,
                    len(signs),
                    *map(float, table.loc[name, ["mean", "low", "high"]]),
                    *(int((signs == sign).sum()) for sign in (-1, 0, 1)),
                ]


def _add_load(page: Page, trials: pd.DataFrame, request: Request) -> None:
    page.heading("The ranks' load")
    load = trials.groupby("rank")["seconds"].agg(seconds="sum", trials="size")
    figure, all_axes = panels(2, height=2.2, width=request.width)
    for axes, column in zip(all_axes, load):
        axes.bar(load.index, load[column], color=colour(0))
        axes.set(xlabel=request.names("MPI rank"), ylabel=request.names.words(column))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
    page.figure("load", figure, "The methods' time and the number of trials on each rank.")
