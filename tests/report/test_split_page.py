import re
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pandas as pd
import pytest
from harness import ROOT, epitome, summary
from reports import hostile_split, report

from epitome._report.tables import format_number
from epitome._report.split_page import split_page

PATIENTS = ROOT / "examples" / "patients.csv"


def test_the_page_has_the_score_of_the_command_and_every_column():
    epitome("split", PATIENTS, "--parts", "80,20", "-o", "labels.csv")
    page = report(PATIENTS, "labels.csv", "--ignore", "weight").stdout
    score = summary("score", PATIENTS, "labels.csv", "--ignore", "weight")
    assert f'against chance</td><td class="number">{format_number(score["energy_ratio"])}<' in page
    for name in ("site", "enrolled", "age"):
        assert f"{name}: this split" in page and f"{name}: a random split" in page
    assert "weight: this split" not in page and "principal direction 2" in page


@pytest.mark.parametrize("weight", [None, ["x=3"]])
def test_curves_are_each_parts_shares_less_the_whole_tables(weight):
    pd.DataFrame({"x": [10, 20, 30, 40, None], "kind": list("aabbb")}).to_csv("t.csv", index=False)
    Path("labels.csv").write_text("part\n0\n0\n1\n1\n1\n")
    numbers, _, levels, _ = (
        split_page("t.csv", Path("labels.csv"), {"label_column": "", "weight": weight})
        .figures["columns_1"]
        .axes
    )
    assert numbers.lines[0].get_xdata() == pytest.approx([10, 20, 30, 40])
    assert numbers.lines[0].get_ydata() == pytest.approx([0.25, 0.5, 0.25, 0])
    assert levels.lines[0].get_ydata() == pytest.approx([0.6, -0.6])


def test_names_stay_text_in_the_figures():
    report(*hostile_split(), "--figures", "figures")
    texts = list(ElementTree.parse("figures/columns_1.svg").getroot().itertext())
    assert {"<img src=x>", "$_{$", "_plain"} < set(texts)


def test_hdf5_and_npy_tables_give_the_same_page():
    table = np.random.default_rng(0).normal(size=(40, 1))
    np.save("t.npy", table)
    with h5py.File("t.h5", "w") as file:
        file["group/x"] = table
    epitome("split", "t.npy", "--folds", 2, "-o", "labels.csv")
    pages = [report(name, "labels.csv").stdout for name in ("t.npy", "t.h5:/group/x")]
    assert pages[0].split("</h1>")[1] == pages[1].split("</h1>")[1]
    assert "group/x" in report("t.h5:/y", "labels.csv", status=2).stderr


def test_labels_of_another_table_are_refused():
    Path("labels.csv").write_text("part\n0\n1\n")
    assert "labels.csv" in report(PATIENTS, "labels.csv", status=2).stderr


def test_weights_groups_and_strata_count_as_in_the_command():
    epitome("split", PATIENTS, "--folds", 3, "-o", "labels.csv")
    arguments = PATIENTS, "labels.csv", "--weight", "age=9", "--group", "site", "--stratify", "sex"
    page, score = report(*arguments).stdout, summary("score", *arguments)
    assert f'chance</td><td class="number">{format_number(score["energy_ratio"])}<' in page
    assert f"cross parts: {score['crossing_groups']}." in page
    assert f"within {score['stratum_error']:.2f} rows" in page


def test_a_record_orders_the_arms_and_leaves_out_later_columns():
    design = ["--parts", "placebo=2,low=1,high=1", "--id", "id", "--seed", 3]
    epitome("split", PATIENTS, *design, "-o", "arms.csv", "--record", "design.json")
    later = pd.read_csv(PATIENTS).assign(outcome=np.arange(240) % 17)
    later.to_csv("later.csv", index=False)
    page = report("later.csv", "arms.csv", "--record", "design.json").stdout
    assert re.findall(r">(placebo|low|high)</th>", page)[:3] == ["placebo", "low", "high"]
    assert re.findall(r">(\d+)<", page.partition("<td>rows")[2])[:4] == ["240", "120", "60", "60"]
    assert "age: this split" in page and "outcome: this split" not in page
    assert "not those that the record" not in page

    later.assign(age=later.age[::-1].to_numpy()).to_csv("later.csv", index=False)
    page = report("later.csv", "arms.csv", "--record", "design.json").stdout
    assert "not those that the record" in page
