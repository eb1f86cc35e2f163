"""Real rankings with ties and unranked items, against an independent solver's optima."""

import csv

import pytest
from harness import judge, summary

COLUMNS = {
    "optimal_sod": [],
    "optimal_sod_with_ties": ["--ties"],
    "optimal_sod_ignoring_unranked": ["--unranked", "ignore"],
}


@pytest.fixture
def expected(real_data):
    folder = real_data / "rankings"
    with open(folder / "expected.csv", newline="") as file:
        return {folder / row["file"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize("column", COLUMNS)
def test_every_known_optimum_is_found_and_proved(expected, column):
    for path, row in expected.items():
        if row[column]:
            found = summary("median", path, *COLUMNS[column])
            assert (found["sod"], found["optimal"]) == (float(row[column]), True), path.name
            assert found["inputs"] == int(row["voters"])


def test_the_largest_are_no_worse_than_bioconserts_by_the_judges_count(expected, tmp_path):
    for path, row in expected.items():
        if not row["optimal_sod"]:
            found = summary("median", path, "--ties", "-o", tmp_path / "m.toc")
            verdict = judge("rankings", path, "--candidate", tmp_path / "m.toc")
            assert found["sod"] == verdict["candidate_sod"] <= float(row["bioconsert_sod"])
