"""`epitome.consensus`, against the command."""

import harness
import numpy as np
import pandas as pd
import pytest

import epitome


@pytest.fixture
def frames(tmp_path, monkeypatch):
    """Inputs by the names of the files that hold them too."""
    monkeypatch.chdir(tmp_path)
    generator, inputs = np.random.default_rng(1), {}
    for k in range(4):
        sources = generator.integers(60, size=70)
        targets = np.where(generator.random(70) < 0.3, generator.integers(60, size=70), sources)
        columns = {"source": sources, "target": targets, "confidence": generator.random(70)}
        inputs[f"m{k}.csv"] = pd.DataFrame(columns)
        inputs[f"m{k}.csv"].to_csv(f"m{k}.csv", index=False)
    return inputs


def test_the_function_and_the_command_agree(frames):
    pd.DataFrame({"source": [1, 2], "target": [1, 2]}).to_csv("truth.tsv", sep="\t", index=False)
    options = {"one_to_one": True, "all": True, "review": 7, "queue": "ours.csv"}
    result = epitome.consensus(frames, reference={1: 1, 2: 2}, family={"f": "m[01]*"}, **options)
    flags = "--one-to-one --all --review 7 --queue its.csv --family f=m[01]* --reference truth.tsv"
    summary = harness.summary("consensus", *frames, *flags.split(), "-o", "out.csv")

    joined = {
        name: ["|".join(each) for each in result.pairs[name]] for name in ("proposers", "rivals")
    }
    written = pd.read_csv("out.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(result.pairs.assign(**joined), written, atol=1e-6)
    pd.testing.assert_frame_equal(pd.read_csv("ours.csv"), pd.read_csv("its.csv"))
    assert result.queue["source"].tolist() == pd.read_csv("its.csv")["source"].tolist()
    assert (result.f1, result.estimated_f1) == (summary["f1"], summary["estimated_f1"])
    assert result.inputs["family"].fillna("").tolist() == ["f", "f", "", ""]
    assert result.inputs["estimated_recall"].tolist() == [
        each["estimated_recall"] for each in summary["per_input"]
    ]
    first, second = ({*zip(frames[n]["source"], frames[n]["target"])} for n in ("m0.csv", "m1.csv"))
    assert result.agreement.loc["m0.csv", "m1.csv"] == len(first & second) / len(first | second)


def test_verdicts_may_be_a_frame_a_dict_or_a_sheet(frames):
    queue = epitome.consensus(frames, review=10).queue
    queue["verdict"] = queue["source"] == queue["target"]
    queue.to_csv("sheet.csv", index=False)
    by_pair = queue.set_index(["source", "target"])["verdict"].to_dict()
    forms = [queue, by_pair, "sheet.csv", [queue[:4], queue[4:]]]
    first, *others = (epitome.consensus(frames, verdicts=form, all=True).pairs for form in forms)
    for other in others:
        pd.testing.assert_frame_equal(other, first)
    fixed = first.merge(queue[["source", "target", "verdict"]])
    assert len(fixed) == 10 and (fixed["probability"] == fixed["verdict"]).all()


def test_rows_of_images_are_inputs_too():
    result = epitome.consensus(
        [[1, 0, 2, 3], [1, 0, 3, 2], [0, 1, 2, 3], [1, 2, 0, 3], [3, 0, 2, 1]]
    )
    assert result.pairs["target"].tolist() == [1, 0, 2, 3]
    assert len(result.inputs) == 5 and result.queue.empty


@pytest.mark.parametrize(
    "options, words",
    [
        ({"verdicts": {(1, 1): "perhaps"}}, "verdicts, row 1: 'perhaps' is no verdict"),
        ({"verdicts": [(1, 1, True)]}, "verdicts must be a DataFrame"),
        ({"family": "f=z*"}, "family: 'z\\*' fits no input"),
        ({"queue": "q.tsv"}, "queue needs review"),
    ],
)
def test_mistakes_are_named_by_their_keywords(frames, options, words):
    with pytest.raises(ValueError, match=words):
        epitome.consensus(frames, **options)


@pytest.mark.parametrize("form", [dict, pd.Series, lambda labels: pd.DataFrame(labels.items())])
def test_labels_come_from_frames_or_are_given(form):
    first = pd.DataFrame({"source": [1, 2], "target": ["x", "y"], "source_label": ["one", "two"]})
    inputs = [first, first[:1], [(1, "x"), (2, "z")]]
    result = epitome.consensus(inputs, labels=form({2: "zwei", "x": "ex"}), review=3)
    rows = result.queue.sort_values("target").iloc[:, :4].fillna("").to_numpy().tolist()
    assert rows == [[1, "x", "one", "ex"], [2, "y", "zwei", ""], [2, "z", "zwei", ""]]


@pytest.mark.parametrize("count", [5, 70])
def test_rivals_and_proposers_are_those_of_a_plain_search(count):
    """Some elements are in few pairs and some in dozens."""
    generator = np.random.default_rng(2)
    ends = generator.geometric(0.04, size=(count, 1500 // count, 2)).tolist()
    inputs = {f"m{k:02}": {*map(tuple, pairs)} for k, pairs in enumerate(ends)}
    found = epitome.consensus({name: [*each] for name, each in inputs.items()}, all=True).pairs
    rows = sorted(zip(-found.probability, found.source, found.target))
    for row in found.itertuples():
        rivals = [f"{s} -> {t}" for _, s, t in rows if (s == row.source) != (t == row.target)]
        assert [each.partition(" (")[0] for each in row.rivals[:5]] == rivals[:5]
        assert row.rivals[5:] == ([f"{len(rivals) - 5} more"] if len(rivals) > 5 else [])
        assert row.proposers == [k for k in inputs if (row.source, row.target) in inputs[k]]


@pytest.mark.parametrize("types", [(str, str), (int, int), (str, int), (float, str)])
@pytest.mark.parametrize("form", [list, dict, "frame"])
def test_long_inputs_give_back_their_own_objects(types, form):
    pairs = [(types[0](i), types[1](7 * i % 503)) for i in range(500)]
    given = pd.DataFrame(pairs, columns=["source", "target"]) if form == "frame" else form(pairs)
    for found in epitome.median([given] * 3), epitome.consensus(
        [given, pairs[1:], pairs[2:]], all=True
    ):
        rows = [*zip(found.pairs.source.tolist(), found.pairs.target.tolist())]
        assert [*map(repr, rows)] == [*map(repr, pairs)]
