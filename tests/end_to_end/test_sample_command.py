"""From a frame's file to a sample's, and from its answers to an estimate."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from harness import call, epitome, refusal, summary

import epitome as package

FIGURES = ["mean", "low", "high", "total"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lakes(rows=60):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "lake": [f"L{row}" for row in range(rows)],
            "zone": np.where(np.arange(rows) < rows // 5, "high", "low"),
            "area": random.uniform(1, 99, rows).round(2),
            "basin": np.arange(rows) // 3,
        }
    )
    frame.to_csv("frame.csv", index=False)
    return frame


def draw(*design, frame="frame.csv", **reading):
    epitome("sample", frame, *design, "-o", "sample.csv")
    return pd.read_csv("sample.csv", **reading)


def answered(*design):
    drawn = draw("--rows", 30, *design)
    return drawn.assign(fish=drawn.area / 3 + drawn.basin % 4)


def analyse(answers, *options, name="sample.csv", call=summary, **saving):
    answers.to_csv(name, index=False, **saving)
    return call("estimate", "frame.csv", name, "--outcome", "fish", *options)


def test_each_stratum_gets_its_own_size_and_the_rows_are_as_they_came():
    lakes()
    drawn = draw("--rows", "high=5,low=5", "--stratify", "zone")
    assert drawn.zone.tolist() == ["high"] * 5 + ["low"] * 5
    assert np.allclose(drawn.probability, [5 / 12] * 5 + [5 / 48] * 5)
    assert np.allclose(drawn.weight * drawn.probability, 1)
    lines = [line.rsplit(",", 2)[0] for line in Path("sample.csv").read_text().splitlines()]
    assert set(lines) < set(Path("frame.csv").read_text().splitlines())


def test_the_command_and_python_agree():
    frame = lakes()
    answers = answered("--proportional-to", "area", "--seed", 4)
    drawn = package.sample(frame, 30, proportional_to="area", seed=4)
    assert frame.lake[drawn.rows].tolist() == answers.lake.tolist()
    own = package.estimate(frame, drawn, outcome=answers.fish, by="zone")
    result = analyse(answers, "--by", "zone")
    assert [result[key] for key in FIGURES] == pytest.approx([vars(own)[key] for key in FIGURES])
    assert result["by"]["low"]["high"] == pytest.approx(own.by.high["low"])


def test_answers_may_be_sorted_renamed_and_saved_in_another_layout():
    lakes()
    epitome("sample", "frame.csv", "--rows", 20, "-o", "other.csv")
    answers = answered("--group", "basin")
    plain = analyse(answers)
    shuffled = answers.sample(frac=1, random_state=1)
    for table in (shuffled[shuffled.columns[::-1]], shuffled[["lake", "fish"]]):
        result = analyse(table, name="answers.csv", sep=";", decimal=",")
        assert [result[key] for key in FIGURES] == pytest.approx([plain[key] for key in FIGURES])


def test_rows_that_are_left_out_have_not_answered():
    lakes()
    epitome("sample", "frame.csv", "--rows", "100%", "-o", "census.csv")
    answers = answered("--proportional-to", "area").assign(boat=["oar", "sail"] * 15)
    answers.loc[::4, ["fish", "boat"]] = np.nan
    blank = analyse(answers, "--by", "boat")
    assert blank["answers"] == 22
    assert analyse(answers.dropna()[::-1], "--by", "boat", name="answers.csv") == blank


def test_rows_with_a_name_are_known_though_a_spreadsheet_changed_some_cells():
    lakes()
    answers = answered()
    plain = analyse(answers)
    answers.loc[3, "zone"] = "middle"
    result = analyse(answers.round({"area": 0})[::-1])
    assert [result[key] for key in FIGURES] == [plain[key] for key in FIGURES]
    assert "'zone', 'area' differ" in result["warnings"][0]


def test_a_draw_with_a_random_seed_is_not_replaced():
    lakes()
    command = ["sample", "frame.csv", "--rows", 9, "--seed", "random", "-o", "sample.csv"]
    epitome(*command)
    record = Path("sample.csv.record.json").read_text()
    assert "remove this record" in refusal(*command)
    assert Path("sample.csv.record.json").read_text() == record


def test_each_record_in_the_folder_says_why_it_does_not_fit():
    frame = lakes()
    answered()
    epitome("sample", "frame.csv", "--rows", 9, "-o", "pilot.csv")
    message = analyse(frame.assign(fish=1), name="answers.csv", call=refusal)
    assert "pilot.csv.record.json: answers.csv:" in message and "sample.csv.record.json" in message


def test_answers_whose_rows_are_not_the_samples_are_refused():
    frame = lakes()
    answers = answered()
    stranger = frame[~frame.lake.isin(answers.lake)].head(1).assign(fish=1)
    for table, message in [
        (pd.concat([answers[1:], stranger]), "sample.csv:31: row 30, this row is not one"),
        (pd.concat([answers, answers[:1]]), "more often than it was drawn"),
        (answers.assign(lake=answers.lake.to_numpy()[::-1]), "this row is not one"),
        (answers[["zone", "fish"]], "too few of the frame's columns"),
        (answers.assign(fish=np.nan), "0 rows have an answer"),
    ]:
        assert message in analyse(table, call=refusal)
    frame[::-1].to_csv("frame.csv", index=False)
    assert "have changed since the draw" in analyse(answers, call=refusal)
    Path("sample.csv.record.json").unlink()
    assert "--record" in analyse(answers, call=refusal)


def test_a_mark_of_the_frame_does_not_blank_an_answer():
    lakes()
    answers = answered("--missing", 0)
    assert analyse(answers.assign(fish=np.arange(30) % 3))["answers"] == 30


@pytest.mark.parametrize("size", ["0", "-3", "", "inf"])
@pytest.mark.parametrize("limit", [[], ["--memory", "200M"]])
def test_a_size_that_gives_no_chance_is_refused_with_its_line(size, limit):
    Path("frame.csv").write_text(f"a,size\n1,5\n2,6\n4,{size}\n3,7\n")
    message = refusal("sample", "frame.csv", "--rows", 2, "--proportional-to", "size", *limit)
    assert "frame.csv:4" in message


def test_a_sample_is_replaced_only_while_it_holds_no_answers():
    lakes().assign(fish=np.nan, birds=np.nan).to_csv("frame.csv", index=False)
    draw("--rows", 10)
    answers = answered()
    assert analyse(answers.assign(birds=2))["answers"] == 30
    assert "may hold answers" in refusal("sample", "frame.csv", "--rows", 9, "-o", "sample.csv")
    assert len(pd.read_csv("sample.csv")) == 30


def test_the_added_columns_suit_the_frames_layout():
    Path("frame.csv").write_bytes(b'weight;note\r\n1,5;"a;b"\r\n2,5;c\r\n3,5;d')
    draw("--rows", 3, sep=";")
    assert Path("sample.csv").read_bytes().splitlines(True)[::3] == [
        b"weight;note;probability;sample_weight\r\n",
        b"3,5;d;1;1\r\n",
    ]
    assert draw("--rows", 2, sep=";", decimal=",").sample_weight.tolist() == [1.5, 1.5]


@pytest.mark.parametrize("frame", ["frame.npy", "frame.txt", "frame.parquet"])
def test_a_frame_without_a_header_or_in_binary_gives_a_table_for_answers(frame):
    values = np.random.default_rng(0).normal(size=(200, 2))
    np.save("frame.npy", values)
    np.savetxt("frame.txt", values, delimiter=",")
    if frame.endswith("parquet"):
        pytest.importorskip("pyarrow")
        pd.DataFrame(values, columns=["column_1", "column_2"]).to_parquet(frame, row_group_size=50)
        epitome("sample", frame, "--rows", "20%", "-o", "sample.parquet")
        assert pd.read_parquet("sample.parquet").weight.tolist() == [5] * 40
    drawn = draw("--rows", "20%", frame=frame)
    drawn.assign(y=drawn.column_1 - 2 * drawn.column_2).to_csv("sample.csv", index=False)
    result = summary("estimate", frame, "sample.csv", "--outcome", "y")
    assert result["mean"] == pytest.approx((values @ [1, -2]).mean(), abs=0.01)


@pytest.mark.parametrize(
    "design",
    [
        ["--rows", 50, "--proportional-to", "size"],
        ["--rows", "2%", "--stratify", "kind"],
        ["--rows", 900, "--group", "home"],
    ],
)
def test_ranks_memory_and_files_change_no_row(design):
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.integers(1, 999, (180_000, 2)), columns=["x", "size"])
    frame = frame.assign(kind=frame.x % 3, home=random.integers(0, 50_000, len(frame)))
    frame.to_csv("frame.csv", index=False)
    frame[:70_000].to_csv("a.csv", index=False)
    frame[70_000:].to_csv("b.csv", index=False)
    design = [*design, "--effort", 1]
    alone = epitome("sample", "frame.csv", *design).stdout
    assert epitome("sample", "a.csv", "b.csv", *design, "--memory", "200M").stdout == alone
    epitome("sample", "frame.csv", *design, "-o", "shared.csv", ranks=3)
    assert Path("shared.csv").read_text() == alone


def test_rs_survey_package_takes_the_file_as_it_is():
    if (
        not shutil.which("Rscript")
        or call("Rscript", "-e", "library(survey)", status=None).returncode
    ):
        pytest.skip("R's survey package is not installed")
    frame = lakes()
    draw("--rows", 12, "--proportional-to", "area")
    design = "survey::svydesign(~1, weights=~weight, data=read.csv('sample.csv'))"
    total = call("Rscript", "-e", f"cat(coef(survey::svytotal(~area, {design})))").stdout
    assert float(total) == pytest.approx(frame.area.sum())


def test_a_run_compares_samplers_on_ranks():
    frame = lakes(300)
    frame.assign(fish=frame.area + frame.basin % 7).to_csv("frame.csv", index=False)
    instances = {"files": "frame.csv", "outcome": "fish"}
    config = {"workload": "sample", "instances": instances, "rows": 30, "effort": 1, "repeats": 150}
    Path("c.yaml").write_text(yaml.safe_dump({**config, "methods": ["fair", "random"]}))
    epitome("run", "c.yaml", "-o", "r.h5", ranks=2)
    means = package.load_results("r.h5").trials.groupby("method").mean(numeric_only=True)
    assert means.plain_design_effect["random"] == pytest.approx(1, abs=0.35)
    assert means.plain_design_effect["fair"] < 0.1 and means.design_effect["random"] < 0.1
    assert (means.covers > 0.9).all()
