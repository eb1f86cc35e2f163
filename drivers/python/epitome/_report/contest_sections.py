"""The sections of the report that compare the methods over all data sets."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from . import contest_charts
from .contest import Contest
from .convergence import convergence_of
from .design import FAILED, SKIPPED
from .page import Page
from .rank_statistics import LEVEL, groups_alike, nemenyi_difference, ranks_of
from .ranking import MOST_METHODS_IN_PAIRS, Best, Ranking, has_unlike_bounds, profile, rank
from .request import Request
from .tables import Winner, format_number

MOST_CURVES = 9
MOST_BOXES = 24
MOST_LINKS = 10


def add_rankings(
    page: Page, contest: Contest, figures: Mapping[str, Best], request: Request
) -> None:
    """Add a ranking by each of `figures`, where two methods and two data sets allow one."""
    if len(contest.methods) < 2:
        return
    found = (rank(contest, name, best, request.drops_unsolved) for name, best in figures.items())
    rankings = [ranking for ranking in found if ranking]
    if not rankings:
        if request.drops_unsolved or request.rank_by:
            page.notice(_with_problem("No ranking: fewer than two data sets have values", contest))
        return
    page.heading(_with_problem(f"Ranking over {len(contest.data_sets):,} data sets", contest))
    if "gap" in figures and has_unlike_bounds(contest):
        page.notice(
            "There is no ranking by gap: these trials measure it against each method's own lower"
            " bound, so the better answer can have the larger gap. Go by sod."
        )
        rankings = [ranking for ranking in rankings if ranking.column != "gap"]
        if not rankings:
            return
    _add_notices(page, contest, request)
    _add_overview(page, contest, rankings, request)
    for ranking in rankings:
        title = f"By {request.names.words(ranking.column)} ({ranking.best.value})"
        page.subheading(title)
        _add_ranking(page, contest, ranking, request)
        _add_diagrams(page, contest, ranking, request)
        _add_pairs(page, contest, ranking, request)
        _add_values(page, contest, ranking, request)


def add_spreads(page: Page, contest: Contest, columns: Sequence[str], request: Request) -> None:
    page.heading(_with_problem("The figures over the data sets", contest))
    shown = range(min(len(contest.methods), MOST_BOXES))
    for column in columns:
        values = contest.means(column)
        if np.isfinite(values[:, shown]).any():
            page.figure(
                _file_name(contest, column),
                contest_charts.spread_chart(contest, values, column, shown, request),
                f"The median, the quartiles and the range of {request.names.words(column)} over"
                f" the data sets.{_omission(len(shown), len(contest.methods), 'first')}",
            )


def add_convergence(
    page: Page, contest: Contest, iterations: pd.DataFrame, request: Request
) -> None:
    convergence = convergence_of(contest, iterations)
    if convergence is None:
        return
    shown = list(convergence.curves)[:MOST_CURVES]
    page.heading(_with_problem("Convergence", contest))
    page.figure(
        _file_name(contest, "convergence"),
        contest_charts.convergence_chart(convergence, contest.methods, shown, request),
        "Each search's best SOD so far, above the least that any method found on that instance:"
        " the mean over the data sets on which all searches have a record and that SOD is not 0"
        f" ({convergence.data_sets:,} of {len(contest.data_sets):,}). A search that has stopped"
        " keeps its last value. The methods' iterations do not cost the same time."
        + _omission(len(shown), len(convergence.curves), "first"),
    )


def _add_notices(page: Page, contest: Contest, request: Request) -> None:
    if contest.unfinished:
        page.notice(
            f"Data sets left out, as not every method has tried them: {contest.unfinished:,}."
        )
    if contest.unfit:
        page.notice(f"Data sets left out, as every method skipped them: {contest.unfit:,}.")
    if contest.shares_files:
        page.paragraph("The settings of one file are averaged, so that it counts once.")
    if any(contest.count(FAILED) + contest.count(SKIPPED)):
        page.notice(
            "Data sets on which a method failed or was skipped are left out, which favours that"
            " method."
            if request.drops_unsolved
            else "A method ranks last on a data set where it was skipped or any repeat failed."
            " `--unsolved drop` leaves those data sets out instead."
        )


def _add_overview(
    page: Page, contest: Contest, rankings: Sequence[Ranking], request: Request
) -> None:
    page.paragraph(
        "The methods' mean ranks by each figure, where 1 is the best. A data set's repeats are"
        " averaged first, and equal values share their ranks."
    )
    columns: dict[str, Sequence[object]] = {"method": contest.methods}
    for ranking in rankings:
        columns[ranking.column] = _with_winners(ranking.mean_ranks, ranking.mean_ranks)
    for name, outcome in (("failed", FAILED), ("skipped", SKIPPED)):
        if any(contest.count(outcome)):
            columns[name] = contest.count(outcome)
    _add_by_method(page, _file_name(contest, "ranking"), columns, rankings[0], request)

    page.paragraph(
        "Friedman's test asks whether the methods differ at all. The last column is the difference"
        f" in mean rank that Nemenyi's test would need at the {LEVEL:.0%} level. The diagrams rest"
        " on Wilcoxon's test instead, whose p-value for two methods does not depend on the others."
    )
    header = ["figure", "data sets", "methods", "chi-square", "p", "critical difference"]
    rows = [
        [
            request.names.term(ranking.column),
            *ranking.costs.shape,
            ranking.friedman.statistic,
            ranking.friedman.p_value,
            nemenyi_difference(*ranking.costs.shape),
        ]
        for ranking in rankings
    ]
    page.table([*map(request.names, header)], rows, _file_name(contest, "friedman"))


def _add_ranking(page: Page, contest: Contest, ranking: Ranking, request: Request) -> None:
    costs, values = ranking.costs, ranking.values[ranking.is_ranked]
    is_best = (costs == costs.min(axis=1, keepdims=True)) & ~np.isnan(values)
    is_common = ~np.isnan(values).any(axis=1)
    columns: dict[str, Sequence[object]] = {
        "method": contest.methods,
        "mean rank": _with_winners(ranking.mean_ranks, ranking.mean_ranks),
        "best on": is_best.sum(axis=0).tolist(),
    }
    if is_common.any():
        columns["mean"] = values[is_common].mean(axis=0).tolist()
        columns["median"] = np.median(values[is_common], axis=0).tolist()
    if len(costs) < len(contest.data_sets):
        lacking = "some method has no value" if request.drops_unsolved else "no method has a value"
        page.paragraph(
            f"Data sets left out, as {lacking}: {len(contest.data_sets) - len(costs):,}."
        )
    if not is_common.all():
        columns["no value on"] = np.isnan(values).sum(axis=0).tolist()
        if is_common.any():
            columns["common rank"] = ranks_of(costs[is_common]).mean(axis=0).tolist()
            page.paragraph(
                "A method without a value ranks last. The mean, the median and the common rank are"
                f" over the {is_common.sum():,} data sets on which every method has one."
            )
    _add_by_method(page, _file_name(contest, "ranking", ranking.column), columns, ranking, request)


def _add_diagrams(page: Page, contest: Contest, ranking: Ranking, request: Request) -> None:
    if ranking.pairs:
        alike = {(pair.first, pair.second) for pair in ranking.pairs if not ranking.differs(pair)}
        bars, links = groups_alike(ranking.order, alike)
        caption = (
            f"Mean ranks over {len(ranking.costs):,} data sets (Friedman's p ="
            f" {format_number(ranking.friedman.p_value)}). A bar joins methods of which no two"
            f" differ at the {LEVEL:.0%} level, by Wilcoxon's test with Holm's correction."
        )
        if ranking.friedman.p_value >= LEVEL:
            caption += " As Friedman's test finds no difference, no pair counts as different."
        elif len(ranking.pairs) * 2 * 0.5 ** len(ranking.costs) >= LEVEL:
            caption += " With so few data sets, no pair can reach that level."
        if len(links) > MOST_LINKS:
            caption += f" {len(links)} more pairs do not differ either: see the table of pairs."
            links = []
        elif links:
            caption += " A dotted line joins two more that do not differ."
        page.figure(
            _file_name(contest, "critical_difference", ranking.column),
            contest_charts.critical_difference_diagram(
                ranking, contest.methods, bars, links, request
            ),
            caption,
        )
    shown = sorted(ranking.order[:MOST_CURVES])
    page.figure(
        _file_name(contest, "profile", ranking.column),
        contest_charts.profile_chart(ranking, contest.methods, shown, request),
        "The performance profile: the share of the data sets on which a method is within that"
        f" {'factor' if profile(ranking)[1] else 'distance'} of the best one. Higher is better."
        + " A curve ends below 100% where a method has no value."
        * bool(np.isinf(ranking.costs).any())
        + _omission(len(shown), len(contest.methods), "best"),
    )


def _add_pairs(page: Page, contest: Contest, ranking: Ranking, request: Request) -> None:
    if not ranking.pairs:
        page.paragraph(f"Pairs are tested only among at most {MOST_METHODS_IN_PAIRS} methods.")
        return
    header = ["A", "B", "A better", "equal", "B better", "p", "Holm's p", "winner"]
    rows = [
        [
            contest.methods[pair.first],
            contest.methods[pair.second],
            pair.wins,
            pair.ties,
            pair.losses,
            pair.p_value,
            pair.adjusted_p_value,
            request.names(
                ("A" if pair.favours_first else "B") if ranking.differs(pair) else "neither"
            ),
        ]
        for pair in ranking.pairs
    ]
    name = _file_name(contest, "pairs", ranking.column)
    with page.folded("Wilcoxon's test of each pair", is_open=len(rows) <= 10):
        page.table([*map(request.names, header)], rows, name)


def _add_values(page: Page, contest: Contest, ranking: Ranking, request: Request) -> None:
    sizes = contest.sizes.loc[:, (contest.sizes >= 0).any()]
    costs = np.full(ranking.values.shape, np.nan)
    costs[ranking.is_ranked] = ranking.costs
    rows = []
    for row, (name, size) in enumerate(zip(contest.data_sets, sizes.to_numpy(float))):
        cells = [
            contest.cause_of_gap(row, method) if np.isnan(value) else value
            for method, value in enumerate(_with_winners(ranking.values[row], costs[row]))
        ]
        rows.append([name, *(int(count) if count >= 0 else np.nan for count in size), *cells])
    header = [*map(request.names, ["data set", *sizes]), *contest.methods]
    with page.folded("The value on each data set, with the best in bold"):
        page.table(header, rows, _file_name(contest, "data_sets", ranking.column))


def _add_by_method(
    page: Page,
    name: str,
    columns: Mapping[str, Sequence[object]],
    ranking: Ranking,
    request: Request,
) -> None:
    rows = [[column[method] for column in columns.values()] for method in ranking.order]
    page.table([*map(request.names.term, columns)], rows, name)


def _with_winners(values: Iterable[float], costs: Iterable[float]) -> list[float]:
    least = min(costs)
    return [(Winner if cost == least else float)(value) for value, cost in zip(values, costs)]


def _with_problem(heading: str, contest: Contest) -> str:
    return f"{heading}, with {contest.title}" if contest.title else heading


def _file_name(contest: Contest, *words: str) -> str:
    return " ".join([*words, contest.problem]).strip()


def _omission(shown: int, methods: int, which: str) -> str:
    return f" Shown: the {which} {shown} of {methods:,} methods." if shown < methods else ""
