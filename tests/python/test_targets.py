"""Targets, several strata, tags and the cosine metric, in the package and the command."""

import epitome
import numpy as np
import pandas as pd
import pytest
from harness import epitome as command
from harness import summary


@pytest.fixture
def frame():
    random = np.random.default_rng(1)
    table = pd.DataFrame(random.normal(size=(240, 3)), columns=["a", "b", "c"])
    table["sex"] = random.choice(["f", "m"], 240)
    table["site"] = random.choice(["N", "S", "W"], 240)
    table["y"] = table.a + table.b * random.normal(size=240)
    return table


@pytest.mark.parametrize("names", [["y"], ["sex"], ["sex", "y"]])
def test_a_target_by_name_by_values_and_by_flag_gives_one_split(frame, names, tmp_path):
    named = epitome.split(frame, [80, 20], target=names)
    assert named.method == "holdout" and named.columns[names[0]] == "the target; not a feature"
    given = epitome.split(frame.drop(columns=names), [80, 20], target=frame[names])
    assert (named.labels == given.labels).all()
    table, labels = tmp_path / "t.csv", tmp_path / "labels.csv"
    frame.to_csv(table, index=False)
    result = summary("split", table, "--parts", "80,20", "--target", ",".join(names), "-o", labels)
    assert result["method"] == "holdout" and (pd.read_csv(labels).part == named.labels).all()


def test_the_target_changes_the_split_and_false_means_none(frame):
    y = frame.pop("y").to_numpy()
    plain = epitome.split(frame, [80, 20], method="holdout").labels
    assert (epitome.split(frame, [80, 20], target=y).labels != plain).any()
    assert (epitome.split(frame, [80, 20], target=False).labels == plain).all()


def test_faulty_targets_are_named(frame):
    with pytest.raises(ValueError, match="239 values"):
        epitome.split(frame, [80, 20], target=frame.y[1:])
    with pytest.raises(ValueError, match="the target 'y' is infinite"):
        epitome.split(frame.assign(y=frame.y.mask(frame.index == 3, np.inf)), [4, 1], target="y")
    with pytest.warns(UserWarning, match="missing in 2 rows"):
        epitome.split(frame.assign(y=frame.y.mask(frame.index < 2)), [80, 20], target="y")
    with pytest.warns(UserWarning, match="only leaves the"):
        epitome.split(frame, [80, 20], target="y", method="fair")


def test_the_summary_offers_a_target_only_for_unequal_parts_without_one(frame, tmp_path):
    table = tmp_path / "t.csv"
    frame.to_csv(table, index=False)
    assert "--target" in command("split", table, "--parts", "80,20").stderr
    assert "--target" not in command("split", table, "--folds", 2).stderr
    assert "--target" not in command("split", table, "--parts", "80,20", "--target", "y").stderr


@pytest.mark.parametrize("stratify", ["sex,site", ["sex", "site"]])
def test_several_columns_give_strata_of_their_combinations(frame, stratify):
    labels = epitome.split(frame, [3, 1], stratify=stratify).labels
    counts = pd.crosstab([frame.sex, frame.site], labels)
    assert len(counts) == 6 and (abs(counts[1] - counts.sum(axis=1) / 4) < 1).all()


@pytest.mark.parametrize("count", [2, 15])
def test_each_tag_is_within_one_row_of_its_share(frame, count):
    tags = np.random.default_rng(2).random((240, count)) < np.linspace(0.4, 0.03, count)
    labels = epitome.split(frame, [80, 20], stratify=tags).labels
    assert abs(tags[labels == 1].sum(axis=0) - tags.sum(axis=0) / 5).max() <= 1


def test_classes_that_the_training_part_lacks_are_named(frame):
    frame["kind"] = [f"rare{row}" if row < 20 else "common" for row in range(240)]
    for stratify in ("kind", frame.kind):
        with pytest.warns(UserWarning, match="no row of 4 of the classes") as caught:
            labels = epitome.split(frame, [80, 20], stratify=stratify).labels
        lacking = set(frame.kind) - set(frame.kind[labels == 0])
        assert all(f"'{name}'" in str(caught[0].message) for name in lacking)


def test_hmp_says_that_it_ignores_a_seed(frame):
    with pytest.warns(UserWarning, match="hmp ignores the"):
        epitome.split(frame, [80, 20], method="hmp", seed=3)


def test_the_cosine_metric_sees_the_angles_alone():
    random = np.random.default_rng(3)
    vectors = random.normal(size=(300, 4)) * [1, 1, 5, 0.1] + [2, 0, 0, 0]
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    distances = np.linalg.norm(directions[:, None] - directions, axis=2)
    stretched = vectors * 10 ** random.uniform(-3, 3, (300, 1))
    labels = epitome.split(stretched, [1, 1], metric="cosine", method="fair").labels
    weights = labels / 150 - 1 / 300
    ratio = -weights @ distances @ weights / (distances.sum() / (300 * 299) / 300)
    assert ratio < 0.2
    scored = epitome.score(stretched, labels, metric="cosine", measures=["energy_ratio"])
    assert scored["energy_ratio"] == pytest.approx(ratio, rel=1e-3)
