"""`epitome median` on real alignments and rankings, against an independent judge."""

import csv

import pytest
from correspondence_files import pair_list, sssom_parts, table_pairs, write
from harness import epitome, judge, summary

LARGE_SETS = ["anatomy2019", "fma-nci2021"]


@pytest.fixture
def data(real_data):
    return real_data / "correspondences"


def summaries(data, name, distance):
    """The summary of one set, or of each of the sets in a folder."""
    path = data / name
    if path.is_file():
        return [summary("median", path, "--distance", distance)]
    return [
        summary("median", one, "--distance", distance, "--reference", one.parent / "reference.rdf")
        for one in path.glob("**/systems")
    ]


def test_every_expected_figure_is_met(data):
    rows = list(csv.DictReader((data / "expected.csv").read_text().splitlines()))
    assert rows
    for row in rows:
        found = summaries(data, row["set"], row["distance"])
        assert all(one["optimal"] and one["inputs"] == int(row["inputs"]) for one in found), row
        assert sum(one["sod"] for one in found) == int(row["optimal_sod"]), row
        assert sum(one["set_median_sod"] for one in found) == int(row["set_median_sod"]), row


@pytest.mark.parametrize("name, options", zip(LARGE_SETS, [[], ["--min-votes", 2]]))
def test_the_judge_agrees_with_a_written_alignment(data, tmp_path, name, options):
    inputs = [*sorted((data / name / "systems").iterdir()), *options]
    inputs += ["--reference", data / name / "reference.rdf"]
    found = summary("median", *inputs, "-o", tmp_path / "out.rdf")
    verdict = judge("median", *inputs, "--candidate", tmp_path / "out.rdf")
    assert verdict["candidate_is_one_to_one"] and verdict["candidate_sod"] == found["sod"]
    assert verdict["optimal_sod"] == found["lower_bound"]
    if options:
        assert verdict["candidate_gain"] == verdict["optimal_gain"]
    for path, scored in [(tmp_path / "out.rdf", found), (inputs[1], found["per_input"][1])]:
        # This judge leaves out the reference's ? cells, which fma-nci2021 has.
        verdict = judge("consensus", data / name / "reference.rdf", path)
        for score in ("precision", "recall", "f1"):
            assert scored[score] == pytest.approx(verdict[score])


def test_the_judge_agrees_with_a_table_and_with_sssom(data, tmp_path):
    """It reads neither a header nor prefixes, so the pairs are taken out for it."""
    inputs = sorted((data / "conference2018" / "cmt-ekaw" / "systems").iterdir())
    pairs = table_pairs(epitome("median", *inputs).stdout)
    epitome("median", *inputs, "-o", tmp_path / "out.sssom.tsv")
    assert {s: t for s, t, _ in sssom_parts(tmp_path / "out.sssom.tsv")[1]} == pairs
    candidate = write(tmp_path / "pairs.tsv", pair_list(pairs.items()))
    verdict = judge("median", *inputs, "--candidate", candidate)
    assert verdict["candidate_sod"] == verdict["optimal_sod"]


@pytest.mark.parametrize("ending", ["txt", "soc"])
def test_the_judge_agrees_with_a_written_ranking(data, tmp_path, ending):
    arguments = [data / "preflib" / "00015-00000002.soc", "--distance", "footrule"]
    epitome("median", *arguments, "-o", tmp_path / f"out.{ending}")
    verdict = judge("median", *arguments, "--candidate", tmp_path / f"out.{ending}")
    assert verdict["candidate_sod"] == verdict["optimal_sod"]


@pytest.mark.parametrize(
    "name, pairs", [("mp_hp_eye_impc.sssom.tsv", 12), ("cob-to-external.tsv", 71)]
)
def test_real_sssom_keeps_its_pairs_and_prefixes(data, tmp_path, name, pairs):
    path = data / "sssom" / name
    found = summary("median", path, "-o", tmp_path / "out.sssom.tsv")
    assert (found["pairs"], found["warnings"]) == (pairs, [])
    assert judge("median", path, "--candidate", tmp_path / "out.sssom.tsv")["candidate_sod"] == 0


def test_only_the_swapped_alignment_is_called_swapped(data):
    found = summaries(data, ".", "hamming")
    swapped = [text for one in found for text in one["warnings"] if "swapped" in text]
    assert len(swapped) == 1 and "conference-confof/systems/Holontology.rdf" in swapped[0]
