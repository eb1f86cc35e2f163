"""`epitome consensus` on real alignments, scored by an independent judge."""

import shutil
from statistics import fmean

import pytest
from curator import (
    LARGE_SETS,
    answer,
    conference_sets,
    independent,
    pairs_in,
    pooled_f1,
    reference_of,
    rows_of,
)
from harness import epitome, judge, summary


@pytest.fixture(autouse=True)
def in_scratch_folder(real_data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def relations_of(folder):
    return independent("consensus").relations(reference_of(folder))


def test_a_consensus_is_about_as_good_as_the_best_input_and_better_with_verdicts():
    scores = []
    for folder in LARGE_SETS:
        sheets, rounds, relations = [], [], relations_of(folder)
        for number in range(3):
            queue = f"{folder.name}-{number}.tsv"
            outputs = ["-o", "out.tsv", "--review", 50, "--queue", queue]
            epitome("consensus", folder / "systems", *sheets, *outputs)
            rounds.append(pooled_f1([pairs_in("out.tsv")], [relations]))
            answer(queue, relations)
            sheets += ["--verdicts", queue]
        scores.append(rounds)
    without, _, with_all = map(fmean, zip(*scores))
    assert without >= 0.88 and with_all >= 0.90


def test_small_sets_do_no_worse_than_by_two_votes():
    def score(*words):
        found = []
        for folder in conference_sets():
            epitome(*words, folder / "systems", "-o", "out.tsv")
            found.append(pairs_in("out.tsv"))
        return pooled_f1(found, list(map(relations_of, conference_sets())))

    assert score("consensus") >= score("median", "--min-votes", 2)


def test_the_probabilities_of_small_sets_are_calibrated():
    gaps, count = [0.0] * 10, 0
    for folder in conference_sets():
        relations = relations_of(folder)
        epitome("consensus", folder / "systems", "--all", "-o", "all.tsv")
        for row in rows_of("all.tsv"):
            chance, count = float(row["probability"]), count + 1
            gaps[int(10 * chance)] += chance - ((row["source"], row["target"]) in relations)
    assert sum(map(abs, gaps)) / count <= 0.06


def test_the_summary_agrees_with_the_judge_and_finds_a_known_family():
    folder = LARGE_SETS[1]
    reference = reference_of(folder)
    found = summary("consensus", folder / "systems", "--reference", reference, "-o", "out.rdf")
    verdict = judge("consensus", reference, "out.rdf")
    for score in ("precision", "recall", "f1"):
        assert found[score] == pytest.approx(verdict[score])
    assert ["LogMap.rdf", "LogMapBio.rdf"] in found["families"].values()


def test_ten_copies_of_the_worst_input_count_as_one():
    systems = LARGE_SETS[2] / "systems"
    copies = [shutil.copy(systems / "AGM.tsv", f"copy{k}.tsv") for k in range(9)]
    epitome("consensus", systems, "-o", "one.tsv")
    epitome("consensus", systems, *copies, "-o", "ten.tsv")
    assert pairs_in("ten.tsv") == pairs_in("one.tsv")
