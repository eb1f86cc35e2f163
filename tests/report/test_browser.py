"""Loads the pages in headless Chromium, and asks it what it made of them."""

import html
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import call
from reports import HOSTILE, MEDIAN_CONFIG, hostile_split, report, results_of, results_with

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")

PROBE = """<iframe src="report.html" width="1100" onload="
    const page = this.contentDocument, all = selector => [...page.querySelectorAll(selector)];
    document.querySelector('pre').textContent = JSON.stringify({
        active: all('script, img, b, a, link, iframe').length,
        cells: all('td').map(cell => cell.textContent),
        drawn: all('svg text').map(text => text.textContent),
        widths: all('figure > svg').map(svg => svg.getBoundingClientRect().width),
        cut: all('figure svg text').filter(text => {
            const box = text.getBoundingClientRect();
            const frame = text.closest('svg').getBoundingClientRect();
            return box.left < frame.left - 1 || box.right > frame.right + 1
                || box.top < frame.top - 2 || box.bottom > frame.bottom + 2;
        }).map(text => text.textContent),
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    })"></iframe><pre></pre>"""

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --allow-file-access-from-files --dump-dom""".split()


def seen_by_browser(*inputs):
    report(*inputs, "-o", "report.html")
    Path("probe.html").write_text(PROBE)
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    profile = f"--user-data-dir={Path('profile').resolve()}"
    dom = call("chromium", *FLAGS, *as_root, profile, Path("probe.html").resolve().as_uri()).stdout
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom, re.DOTALL)[1]))


def test_a_results_page_shows_its_figures_within_the_window():
    seen = seen_by_browser(results_of(MEDIAN_CONFIG))
    assert len(seen["widths"]) >= 5 and min(seen["widths"]) > 400
    assert seen["overflow"] == 0 and seen["cut"] == []
    assert "minimisation" in seen["drawn"]


def test_a_ranking_keeps_long_names_within_its_figures_and_as_text():
    names = [HOSTILE, "a_method_with_a_very_long_name_and_no_blank", *"abcdefgh"]
    values = {
        name: [(place * step) % 7 + 1 for step in range(20)] for place, name in enumerate(names)
    }
    seen = seen_by_browser(results_with(values), "--rank", "sod")
    assert (seen["active"], seen["overflow"], seen["cut"]) == (0, 0, [])
    assert HOSTILE in seen["cells"] and "mean rank by sum of distances" in seen["drawn"]


def test_names_from_a_table_stay_text():
    seen = seen_by_browser(*hostile_split())
    assert seen["active"] == 0 and seen["cut"] == []
    assert HOSTILE in seen["cells"]
    assert "<img src=x>" in seen["drawn"]
