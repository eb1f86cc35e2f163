"""The tables as CSV and LaTeX."""

import csv
import io
import shutil
from pathlib import Path

import pytest
from harness import call
from reports import FAILED, hostile_split, report, results_with

from epitome._report.tables import Table, Winner, as_csv, as_latex

NAMES = ["[a]_b & 50% #1", r"*\input{absent} $x^2$", "=1+1", "<a|b> ~c --d", "@café"]


def test_csv_keeps_every_digit_and_makes_no_formula():
    rows = [[" =SUM(A1)", -0.1 - 0.2], ['-a,"b"', float("nan")], ["+c", Winner(1e-7)], ["d", 12345]]
    assert list(csv.reader(io.StringIO(as_csv(Table(["@name", "x"], rows))))) == [
        ["'@name", "x"],
        ["' =SUM(A1)", "-0.30000000000000004"],
        ['\'-a,"b"', ""],
        ["'+c", "1e-07"],
        ["d", "12345"],
    ]


def test_latex_sets_numbers_as_formulas_and_the_best_in_bold():
    rows = [["a_b", Winner(-1.5), 12345], ["c", 2e-7, "failed"], ["d", 3.0, 2.0]]
    lines = as_latex(Table(["name", "x", "y"], rows)).splitlines()
    assert r"\begin{tabular}{lrr}" in lines
    assert r"a\_b & $\mathbf{-1.500}$ & $12{,}345$ \\" in lines
    assert r"c & $2.000 \times 10^{-7}$ & failed \\" in lines
    assert r"d & $3.000$ & $2$ \\" in lines


def test_every_table_of_a_split_is_written_too():
    page = report(*hostile_split(), "--tables", "tables").stdout
    for kind in ("csv", "tex"):
        assert len(list(Path("tables").glob(f"*.{kind}"))) == page.count("<table>") > 0


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX and Poppler"
)
def test_latex_compiles_every_table_and_figure_and_prints_the_names_as_they_are():
    values = {
        name: [place + 0.5] * 59 + [FAILED if place else 1] for place, name in enumerate(NAMES)
    }
    results = results_with(values, files=[f"set_{number}%.soc" for number in range(60)])
    report(results, "--tables", "out", "--figures", "out", "--rank", "sod")
    body = [rf"\input{{{file}}}" for file in Path("out").glob("*.tex")]
    body += [rf"\includegraphics{{{file}}}" for file in Path("out").glob("*.pdf")]
    preamble = r"\documentclass{article}\usepackage{longtable,graphicx}\begin{document}"
    Path("paper.tex").write_text("\n\n".join([preamble, *body, r"\end{document}"]))
    call("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex")
    # A figure holds the names too, so only a document of one table shows how LaTeX prints them.
    Path("paper.tex").write_text(preamble + r"\input{out/ranking}\end{document}")
    call("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex")
    printed = call("pdftotext", "-layout", "paper.pdf", "-").stdout
    for part in ("[a]", "b & 50% #1", r"*\input{absent} $x", "=1+1", "<a|b>", "--d", "@caf"):
        assert part in printed
