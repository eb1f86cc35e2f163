"""A table of the report, and its text as CSV and LaTeX. Users' text stays text in both."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

MOST_ROWS_ON_A_SHEET = 40
DIGITS = 4

LATEX_CHARACTERS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    # At the start of a row, the \\ that ends the row before would take these for its own.
    "[": "{[}",
    "*": "{*}",
    "\N{MINUS SIGN}": "$-$",
    "\N{REPLACEMENT CHARACTER}": "?",
}
LATEX_RULES = "".join(
    rf"\providecommand{{\{rule}rule}}{{\hline}}" for rule in ("top", "mid", "bottom")
)


class Winner(float):
    """A number that is the best among its peers, and is set in bold."""


class Term(str):
    """A column of the results. CSV keeps its name, and readers see its words."""

    words: str

    def __new__(cls, name: str, words: str) -> Term:
        term = super().__new__(cls, name)
        term.words = words
        return term


def as_read(cell: object) -> str:
    return cell.words if isinstance(cell, Term) else str(cell)


class Figures(str):
    """Numbers that are text already, such as "55.0 (12.1)", and are aligned as numbers are."""

    def __new__(cls, text: str) -> Figures:
        # A true minus sign also keeps a spreadsheet from taking the cell for a formula.
        return super().__new__(cls, re.sub("^-", "\N{MINUS SIGN}", text))


@dataclass(frozen=True)
class Spread:
    """A mean ± a standard deviation, which is NaN for a single value. CSV has a column for each."""

    mean: float
    deviation: float
    is_winner: bool = False
    unit: tuple[float, str] = (1, "")
    """For the page: the factor that gives the unit, and its sign."""

    def __str__(self) -> str:
        if math.isnan(self.mean):
            return format_number(self.mean)
        factor, sign = self.unit
        mean, deviation = factor * self.mean, factor * self.deviation
        if math.isnan(deviation):
            return format_number(mean) + sign
        # What is left of equal values after rounding is no deviation.
        if not deviation > 1e-12 * abs(mean):
            return f"{format_number(mean)} ± 0{sign}"
        places = max(0, 1 - math.floor(math.log10(deviation)))
        return f"{mean:,.{places}f} ± {deviation:,.{places}f}{sign}"


def is_winner(cell: object) -> bool:
    return isinstance(cell, Winner) or (isinstance(cell, Spread) and cell.is_winner)


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]

    def numeric_columns(self) -> list[bool]:
        return [
            any(isinstance(c, (int, float, Figures, Spread)) for c in column)
            for column in zip(*self.rows)
        ]

    def texts(self) -> list[tuple[str, ...]]:
        """Each row as it is printed."""
        return list(zip(*map(_format_column, zip(*self.rows))))


def printable(text: str) -> str:
    """`text` without the characters that XML and fonts cannot hold."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else "\N{REPLACEMENT CHARACTER}" for c in text)


def format_number(value: float) -> str:
    """With four significant digits, or with all before the point."""
    if math.isnan(value):
        return "\N{EN DASH}"
    if value == 0 or 10 ** (DIGITS - 1) - 0.05 <= abs(value) < 1e15:
        return f"{round(value):,}"
    return f"{value:#.{DIGITS}g}"


def _format_column(cells: Sequence[object]) -> list[str]:
    numbers = [cell for cell in cells if isinstance(cell, float) and not math.isnan(cell)]
    is_whole = all(number.is_integer() and abs(number) < 1e15 for number in numbers)

    def text(cell: object) -> str:
        if isinstance(cell, int) or (isinstance(cell, float) and is_whole and not math.isnan(cell)):
            return f"{int(cell):,}"
        return format_number(cell) if isinstance(cell, float) else as_read(cell)

    return [text(cell) for cell in cells]


def as_csv(table: Table) -> str:
    """With every digit of each number, and an empty cell for NaN."""
    rows: list[list[object]] = [[] for _ in range(len(table.rows) + 1)]
    for heading, *cells in zip(table.header, *table.rows):
        rows[0] += [heading, f"{heading} sd"] if isinstance(cells[0], Spread) else [heading]
        for row, cell in zip(rows[1:], cells):
            row += [cell.mean, cell.deviation] if isinstance(cell, Spread) else [cell]
    text = io.StringIO()
    csv.writer(text).writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue()


def _csv_cell(cell: object) -> str:
    if isinstance(cell, (int, float)):
        return "" if math.isnan(cell) else str(float(cell) if isinstance(cell, float) else cell)
    text = printable(str(cell))
    # A spreadsheet would take these for a formula.
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_latex(table: Table) -> str:
    """A `tabular` to put in a float, or a `longtable` if it would not fit on a sheet."""
    is_long = len(table.rows) > MOST_ROWS_ON_A_SHEET
    environment = "longtable" if is_long else "tabular"
    alignment = "".join("r" if is_number else "l" for is_number in table.numeric_columns())
    head, *body = (
        " & ".join(map(_latex_cell, row, texts)) + r" \\"
        for row, texts in [
            (table.header, [*map(as_read, table.header)]),
            *zip(table.rows, table.texts()),
        ]
    )
    lines = [
        *([r"% Needs \usepackage{longtable}."] if is_long else []),
        "% The rules are those of booktabs, where it is loaded.",
        LATEX_RULES + "%",
        rf"\begin{{{environment}}}{{{alignment}}}",
        r"\toprule",
        head,
        r"\midrule" + r"\endhead" * is_long,
        *body,
        r"\bottomrule",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"


def _latex_cell(cell: object, text: str) -> str:
    if not isinstance(cell, (int, float, Spread)):
        text = printable(" ".join(text.split()))
        text = "".join(LATEX_CHARACTERS.get(character, character) for character in text)
        # TeX would join two hyphens into a dash, and likewise these others into quotes.
        return re.sub(r"([-',])(?=\1)", r"\1{}", text)
    if math.isnan(cell.mean if isinstance(cell, Spread) else cell):
        return "--"
    number = text.replace(",", "{,}").replace("inf", r"\infty")
    number = number.replace("±", r"\pm").replace("%", r"\%")
    number = re.sub(" (m?s)$", r"\\,\\mathrm{\1}", number)
    number = re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", number)
    return rf"$\mathbf{{{number}}}$" if is_winner(cell) else f"${number}$"
