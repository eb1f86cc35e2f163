"""The page that `epitome-report` draws of a consensus."""

import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, epitome, summary
from reports import HOSTILE, report
from test_browser import seen_by_browser

EXAMPLE = ROOT / "examples" / "alignments" / "systems"


def rows_on_page(path):
    rows = re.findall("<tr>(.*?)</tr>", report(path).stdout, re.DOTALL)
    return [re.findall("<td.*?>(.*?)</td>", row, re.DOTALL) for row in rows]


@pytest.mark.parametrize("name", ["all.tsv", "all.csv"])
def test_the_page_has_the_estimates_and_families_of_the_summary(name):
    systems = shutil.copytree(EXAMPLE, "systems")
    shutil.copy(EXAMPLE / "labels.rdf", "systems/twin.rdf")
    found = summary("consensus", systems, "--all", "-o", name)
    rows = {row[0]: row[1:] for row in rows_on_page(name)}
    for each in found["per_input"]:
        *figures, family = rows.pop(each["label"])
        expected = [each["pairs"], each["estimated_precision"], each["estimated_recall"]]
        assert list(map(float, figures)) == pytest.approx(expected, abs=1e-3)
        assert family == (each["family"] or "")
    doubts = [abs(float(row[0]) - 0.5) for row in rows.values()]
    assert len(doubts) == found["proposed_pairs"] and doubts[0] == min(doubts)


def test_kept_pairs_alone_give_no_precision_and_a_queue_no_page():
    epitome("consensus", EXAMPLE, "-o", "kept.tsv", "--review", 3, "--queue", "queue.tsv")
    page = report("kept.tsv").stdout
    assert "with --all" in page and "estimated precision" not in page
    assert "this is a queue" in report("queue.tsv", status=2).stderr


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_names_stay_text_and_the_page_fits_the_window():
    names = ["<b>.tsv", "=$x$.tsv", "c.tsv"]
    for k, name in enumerate(names):
        Path(name).write_text(f"source\ttarget\n{HOSTILE}\tx\nb\t{'y' * 200}{k}\n")
    epitome("consensus", *names, "--all", "-o", "all.tsv")
    seen = seen_by_browser("all.tsv")
    assert (seen["active"], seen["overflow"], len(seen["widths"])) == (0, 0, 3)
    assert {*names} <= {*seen["drawn"]} and any(HOSTILE in cell for cell in seen["cells"])
