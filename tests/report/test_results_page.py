import html
import re
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import ROOT
from reports import MEDIAN_CONFIG, report, results_of, results_page
from scipy import stats

import epitome
from epitome._report.tables import format_number


def table_rows(page):
    return [
        [html.unescape(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", row)]
        for row in re.findall(r"<tr>(.*?)</tr>", page)
    ]


def test_load_results_gives_what_pandas_reads_and_the_provenance():
    results = epitome.load_results(results_of(MEDIAN_CONFIG))
    pd.testing.assert_frame_equal(
        results.trials, pd.read_hdf("results.h5", "trials"), check_dtype=False
    )
    assert results.complete and results.failures.empty
    assert len(results.summary) == 2 * 4 * 3
    assert "evolutionary" in results.provenance["config"]


def test_the_papers_figures_are_written_for_publication():
    page = report(results_of(MEDIAN_CONFIG), "--figures", "figures").stdout
    assert "figure 4" in page and "figure 5" in page
    for name in ("gap", "extra_seconds", "load"):
        assert Path(f"figures/{name}.pdf").read_bytes().startswith(b"%PDF")
    texts = set(ElementTree.parse("figures/gap.svg").getroot().itertext())
    assert {"n = 5", "n = 8", "m", "minimisation"} < texts


def test_a_chart_draws_the_means_and_intervals_of_the_summary():
    summary = epitome.load_results(results_of(MEDIAN_CONFIG)).summary
    expected = summary.query("n == 8 and iterations == 2")
    axes = results_page(Path("results.h5")).figures["gap"].axes[1]
    assert axes.lines[2].get_xydata() == pytest.approx(expected[["m", "gap_mean"]].to_numpy())
    band = axes.collections[2].get_paths()[0].vertices[:, 1]
    assert (band.min(), band.max()) == pytest.approx(
        (expected.gap_low.min(), expected.gap_high.max())
    )


def test_a_paired_comparison_agrees_with_scipy():
    rows = table_rows(report(results_of(MEDIAN_CONFIG)).stdout)
    trials = pd.read_hdf("results.h5", "trials")
    ours, exact = trials.query("iterations == 1").sod, trials.query("method == 'minimisation'").sod
    excess = ours.to_numpy() - exact.to_numpy()
    interval = stats.t.interval(0.95, len(excess) - 1, excess.mean(), stats.sem(excess))
    counts = [str(np.sum(np.sign(excess) == sign)) for sign in (-1, 0, 1)]
    (row,) = [
        row for row in rows if row[0] == "sum of distances" and row[1].endswith("iterations = 1")
    ]
    assert row[2:] == [
        "minimisation",
        "48",
        *map(format_number, [excess.mean(), *interval]),
        *counts,
    ]


def test_a_partial_file_is_drawn_and_marked():
    results_of(MEDIAN_CONFIG)
    for kept in (4, 1, 0):
        with h5py.File("results.h5", "r+") as file:
            file["trials"] = file.pop("trials")[:kept]
            file.attrs["complete"] = 0
        done = report("results.h5")
        assert f"not complete: {kept} of 144 trials" in done.stdout
        assert ("<svg" in done.stdout) == (kept > 0)
        assert not done.stderr


def test_a_sweep_over_files_and_parts_alone_is_drawn():
    table = ROOT / "examples" / "patients.csv"
    config = f"""
        workload: split
        instances: {{files: ["{table}"]}}
        parts: [[50, 50], [80, 20]]
        methods: [{{name: hmp}}, {{name: random}}]
        measures: [energy_ratio]
    """
    assert "parts = 80,20" in report(results_of(config)).stdout


def test_stored_samples_of_every_format_version_are_drawn():
    samples = list((ROOT / "tests" / "samples").glob("*.h5"))
    assert samples
    for sample in samples:
        assert "<svg" in report(sample).stdout


def test_bad_input_is_named_and_nothing_is_written():
    Path("text.h5").write_text("no")
    Path("killed.h5.journal").touch()
    h5py.File("other.h5", "w").close()
    for name, cause in [
        ("text.h5", "the table and then its labels"),
        ("killed.h5", "epitome merge --partial killed.h5.journal"),
        ("killed.h5.journal", "epitome merge --partial killed.h5.journal"),
        ("other.h5", "not written by"),
        ("absent.h5", "No such"),
    ]:
        message = report(name, "-o", "out.html", status=2).stderr
        assert name in message and cause in message
    assert "replace an input" in report("text.h5", "-o", "./text.h5", status=2).stderr
    assert not Path("out.html").exists()


def test_methods_are_compared_only_under_the_same_distance():
    config = """
        workload: median
        repeats: 3
        instances: {generator: uniform, n: 6, m: 3}
        methods:
          - {name: minimisation, distance: hamming}
          - {name: set-median, distance: [hamming, kendall]}
          - {name: evolutionary, distance: kendall}
    """
    page = results_page(Path(results_of(config)))
    titles = [axes.get_title() for axes in page.figures["sod"].axes]
    assert titles == ["distance = hamming", "distance = kendall"]
    paired = [page.tables[f"paired_distance_{name}"] for name in ("hamming", "kendall")]
    assert [row[1:4] for table in paired for row in table.rows if row[0] == "sod"] == [
        ["set-median", "minimisation", 3],
        ["evolutionary", "set-median", 3],
    ]
    assert len(page.figures["extra_seconds"].axes) == 2


def test_files_go_by_the_ends_of_their_paths_that_tell_them_apart():
    for site in ("north", "south"):
        Path("data", site).mkdir(parents=True)
        Path("data", site, "t.csv").write_text("x\n1\n2\n4\n8\n")
    config = """
        workload: split
        instances: {files: [data/north/t.csv, data/south/t.csv]}
        folds: 2
        methods: [hmp]
    """
    titles = [a.get_title() for a in results_page(Path(results_of(config))).figures["seconds"].axes]
    assert titles == ["files = north/t.csv", "files = south/t.csv"]


def test_a_panel_with_one_step_shows_its_interval():
    config = """
        workload: median
        repeats: 5
        instances: [{generator: uniform, n: [6, 7, 8], m: 3}, {generator: uniform, n: 9, m: 4}]
        methods: [minimisation]
    """
    expected = epitome.load_results(results_of(config)).summary.iloc[-1]
    axes = results_page(Path("results.h5")).figures["sod"].axes[1]
    (bar,) = axes.collections[0].get_segments()
    assert bar[:, 1] == pytest.approx([expected.sod_low, expected.sod_high])
    assert [tick.get_text() for tick in axes.get_xticklabels()] == ["9"]


def test_a_shard_is_not_taken_for_the_whole_run():
    page = report(results_of(MEDIAN_CONFIG, "--shard", "1/2")).stdout
    assert "Shard 1/2 is complete" in page and "The run is complete" not in page
