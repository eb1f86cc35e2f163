"""Frames of correspondences take the options that say how the command reads a table."""

import tempfile

import harness  # noqa: F401
import pandas as pd
import pytest

import epitome

pytestmark = pytest.mark.filterwarnings("error::epitome.EpitomeWarning")

AX_BY = {"a": "x", "b": "y"}
RANKS = pd.DataFrame(
    {"ann": [1, 2, 3], "bob": [1, 2, 3], "cy": [2, 3, 1]}, index=["tea", "coffee", "milk"]
)
TEA_FIRST = {"tea": 1, "coffee": 2, "milk": 3}


def test_a_frame_needs_no_temporary_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert epitome.median([pd.DataFrame({"from": [*"ab"], "to": [*"xy"]})]).to_dict() == AX_BY


def test_roles_choose_the_columns_of_the_inputs_and_of_a_reference_that_has_them():
    frame = pd.DataFrame({"n": [5, 6, 7], "fr": [*"wxy"], "en": [*"aab"], "fit": [1, 2, 1]})
    with pytest.raises(ValueError, match="Name two with source and target"):
        epitome.median([frame])
    for reference in frame.iloc[1:, 1:3], pd.DataFrame({"from": [*"ab"], "to": [*"xy"]}):
        roles = {"source": "en", "target": "fr", "confidence": "fit"}
        result = epitome.median([frame], reference=reference, **roles)
        assert (result.to_dict(), result.f1) == (AX_BY, 1)


def test_a_long_frame_holds_an_input_for_each_judge():
    long = RANKS.rename_axis("item").reset_index().melt("item", var_name="who", value_name="rank")
    result = epitome.median(long, judge="who")
    assert result.to_dict() == TEA_FIRST
    assert result.inputs["distance"].to_dict() == {"ann": 0, "bob": 0, "cy": 2}
    weighted = epitome.median(long, judge="who", weights={"cy": 5, "ann": 1, "bob": 1})
    assert weighted.to_dict() == RANKS["cy"].to_dict()


def test_a_wide_frame_is_read_in_the_direction_given():
    by_columns = epitome.median(RANKS, kind="ranks", by="column")
    assert by_columns.to_dict() == TEA_FIRST and list(by_columns.inputs.index) == list(RANKS)
    assert epitome.median(RANKS.T, kind="ranks", by="row").to_dict() == TEA_FIRST
    assert (
        epitome.median(RANKS, kind="ranks", by="column", columns=["cy"]).to_dict()
        == RANKS["cy"].to_dict()
    )
    counted = RANKS.T.assign(n=[1, 1, 5])
    assert epitome.median(counted, kind="ranks", count="n").to_dict() == RANKS["cy"].to_dict()


def test_swap_turns_the_inputs_that_it_names():
    turned = {"frame": pd.DataFrame({"from": [7, 8], "to": [*"ab"]}), "dict": {7: "a", 8: "b"}}
    result = epitome.median({"plain": {"a": 7, "b": 8}, **turned}, swap=["frame", "dict"])
    assert (result.to_dict(), result.sod) == ({"a": 7, "b": 8}, 0)
    with pytest.raises(ValueError, match="swap has 2"):
        epitome.median([AX_BY, AX_BY], swap=[2])


def test_a_doubt_names_the_keyword_that_settles_it():
    frame = pd.DataFrame({"from": [*"aa"], "to": [*"xy"], "score": ["2,500", "30"]})
    with pytest.raises(ValueError, match='inputs.0., row 1.*decimal="point"'):
        epitome.median([frame])
    assert epitome.median([frame, {"a": "x"}], decimal="point").sod == 0
    assert epitome.median([frame, {"a": "y"}], decimal="comma").sod == 0
