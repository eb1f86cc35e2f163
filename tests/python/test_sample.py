"""Samples have their stated chances, and estimates from them keep their word."""

import pickle

import harness  # noqa: F401
import numpy as np
import pandas as pd
import pytest

from epitome import EpitomeWarning, estimate, sample

pytestmark = pytest.mark.filterwarnings("ignore::epitome.EpitomeWarning")
QUICK = {"effort": 1, "threads": 1}


def towns(rows=600):
    """A skewed frame, and an outcome that grows with the size and differs by county."""
    random = np.random.default_rng(3)
    frame = pd.DataFrame(
        {
            "people": np.exp(random.normal(7, 1.2, rows)).round(),
            "age": random.normal(40, 5, rows),
            "zone": random.choice(["north", "south", "west"], rows, p=[0.2, 0.5, 0.3]),
            "county": random.integers(0, rows // 6, rows),
        }
    )
    rate = (
        frame.age / 10 + (frame.zone == "north") + np.sin(frame.county) + random.normal(size=rows)
    )
    return frame, rate.to_numpy()


def coverage(found, truth):
    return np.mean([each.low <= truth <= each.high for each in found])


@pytest.mark.parametrize(
    "rows, design",
    [
        (60, {}),
        (60, {"proportional_to": "people"}),
        ({"north": 30, "*": 15}, {"stratify": "zone"}),
        (150, {"group": "county"}),
        (25, {"group": "county", "count": "groups", "proportional_to": "people"}),
    ],
)
def test_rows_come_as_often_as_stated_and_intervals_cover(rows, design):
    frame, rate = towns()
    outcome = rate * frame.people.to_numpy() if "proportional_to" in design else rate
    counts, chances, found = np.zeros(len(frame)), np.full(len(frame), np.nan), []
    draws = 200
    for seed in range(draws):
        drawn = sample(frame, rows, seed=seed, ignore="county", **design, **QUICK)
        counts[drawn.rows] += 1
        chances[drawn.rows] = drawn.probabilities
        found.append(estimate(frame, drawn, outcome=outcome[drawn.rows]))
    often = (chances > 0.02) & (chances < 1)
    due = draws * chances[often]
    assert 0.6 < np.mean((counts[often] - due) ** 2 / (due * (1 - chances[often]))) < 1.4
    assert coverage(found, outcome.mean()) >= 0.91
    errors = np.array([each.mean for each in found]) - outcome.mean()
    assert np.mean([each.high - each.low for each in found]) < 6.5 * np.sqrt(np.mean(errors**2))


def test_chances_follow_the_size_until_they_reach_one():
    drawn = sample(pd.DataFrame({"x": [1, 1, 2, 4, 100, 9]}), 4, proportional_to="x")
    expected = np.array([0.25, 0.25, 0.5, 1, 1, 1])
    assert len(drawn.rows) == 4 and {3, 4, 5} < set(drawn.rows)
    assert np.allclose(drawn.weights, 1 / expected[drawn.rows])


def test_a_stratum_that_is_smaller_than_the_size_for_all_others_is_taken_whole():
    frame = pd.DataFrame({"x": np.arange(43) % 7, "kind": ["rare"] * 3 + ["usual"] * 40})
    assert sample(frame, {"*": 10}, stratify="kind").weights.tolist() == [1] * 3 + [4] * 10
    with pytest.raises(ValueError, match="cannot draw 10 of the 3 rows"):
        sample(frame, {"rare": 10, "*": 10}, stratify="kind")


@pytest.mark.parametrize("index", [np.arange(600), np.arange(600)[::-1] * 2])
def test_answers_in_a_series_go_to_the_rows_that_its_index_names(index):
    frame, rate = towns()
    frame.index = index
    drawn = sample(frame, 60, proportional_to="people", **QUICK)
    answers = pd.Series(rate, index).iloc[drawn.rows].mask(np.arange(60) % 9 == 0)
    plain = estimate(frame, drawn, outcome=answers.to_numpy()).mean
    for given in (answers.sort_values(), answers.dropna(), answers.reset_index(drop=True)):
        assert estimate(frame, drawn, outcome=given).mean == plain


def test_words_are_counted_in_any_letter_case_but_short_codes_are_not():
    frame, _ = towns(60)
    census = sample(frame, "100%")
    typed = estimate(frame, census, outcome=["yes", "Yes", "yes", "NO", "no", "no"] * 10)
    assert typed.shares["mean"].to_dict() == pytest.approx({"yes": 0.5, "no": 0.5})
    assert len(estimate(frame, census, outcome=["AA", "Aa", "aa"] * 20).shares) == 3


def test_groups_are_whole_and_their_rows_near_the_number_asked_for():
    frame, _ = towns()
    for seed in range(10):
        drawn = sample(frame, 120, group=frame.county.to_numpy(), seed=seed, **QUICK)
        assert set(drawn.rows) == set(np.flatnonzero(frame.county.isin(frame.county[drawn.rows])))
        assert abs(len(drawn.rows) - 120) <= 12 and np.allclose(drawn.probabilities, 0.2)


def test_a_long_frame_keeps_its_size_and_its_strata_in_every_phase():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=240_000), "size": random.uniform(1, 9, 240_000)})
    frame["kind"] = np.arange(len(frame)) % 8 == 0
    for rows in (80, 8000):
        drawn = sample(frame, rows, stratify="kind", **QUICK)
        assert len(set(drawn.rows)) == rows and frame.kind[drawn.rows].sum() == rows // 8
        assert abs(frame.x[drawn.rows].mean()) < 0.5 / np.sqrt(rows)
        drawn = sample(frame, rows, proportional_to="size", **QUICK)
        assert len(set(drawn.rows)) == rows
        assert drawn.weights.sum() == pytest.approx(len(frame), rel=0.3 / np.sqrt(rows))


def test_the_frame_makes_up_for_answers_that_go_missing_with_age():
    frame, rate = towns(2000)
    outcome = rate + frame.age.to_numpy() / 2
    found, plain = [], []
    for seed in range(60):
        drawn = sample(frame, 150, seed=seed, **QUICK)
        willing = 1 / (1 + np.exp((40 - frame.age.to_numpy()[drawn.rows]) / 5))
        answers = np.where(
            np.random.default_rng(seed).random(150) < willing, outcome[drawn.rows], np.nan
        )
        found.append(estimate(frame, drawn, outcome=answers))
        plain.append(np.nanmean(answers))
    assert np.mean(plain) - outcome.mean() > 1
    assert abs(np.mean([each.mean for each in found]) - outcome.mean()) < 0.1
    assert coverage(found, outcome.mean()) > 0.88


@pytest.mark.parametrize("is_in_frame", [True, False])
def test_shares_add_up_and_subgroups_cover(is_in_frame):
    frame, rate = towns()
    vote = pd.Series(np.select([rate > 5, rate > 3], ["red", "blue"], "none"))
    truth = pd.crosstab(frame.zone, vote, normalize="index").stack()
    known = frame if is_in_frame else frame.drop(columns="zone")
    hits = []
    for seed in range(40):
        drawn = sample(known, 120, seed=seed, **QUICK)
        by = "zone" if is_in_frame else frame.zone[drawn.rows]
        result = estimate(known, drawn, outcome=vote[drawn.rows], by=by)
        assert result.shares["mean"].sum() == pytest.approx(1) and result.value == "blue"
        own = result.by.loc[truth.index]
        hits += list((own.low <= truth.values) & (truth.values <= own.high))
    assert 0.92 < np.mean(hits) < 0.995


def test_a_census_is_exact_and_unanimous_answers_are_not():
    frame, rate = towns(60)
    census = estimate(frame.assign(y=rate), sample(frame, "100%"), outcome="y")
    assert census.low == census.high == pytest.approx(rate.mean())
    assert census.total == pytest.approx(rate.sum())
    nobody = estimate(frame, sample(frame, 20), outcome=np.zeros(20, bool))
    assert nobody.mean == nobody.low == 0 and 0.05 < nobody.high < 0.2


def test_only_the_drawn_rows_and_the_columns_of_the_draw_count():
    points = np.random.default_rng(0).normal(size=(300, 3))
    drawn = pickle.loads(pickle.dumps(sample(points, 40)))
    outcome = points[:, 0] + points[:, 1] ** 2
    answers = np.where(np.isin(np.arange(300), drawn.rows), outcome, np.nan)
    plain = estimate(points, drawn, outcome=outcome[drawn.rows])
    assert (
        estimate(np.column_stack([points, -answers, answers]), drawn, outcome=-1).low == plain.low
    )
    with pytest.warns(EpitomeWarning, match="not used there"):
        assert estimate(points, drawn, outcome=outcome).low == plain.low
    with pytest.raises(ValueError, match="not one of the sample's"):
        estimate(points, drawn, outcome=answers[::-1])
    with pytest.raises(ValueError, match="sorted or changed"):
        estimate(points[::-1], drawn, outcome=outcome[drawn.rows])
    with pytest.raises(ValueError, match="frame of 300 rows"):
        estimate(points[1:], drawn, outcome=answers[1:])


@pytest.mark.parametrize(
    "rows, design, message",
    [
        (0.1, {}, "such as 200, 5%"),
        (0, {}, "above 0"),
        (601, {}, "cannot draw 601 of 600 rows"),
        ({"north": 5}, {}, "need stratify"),
        ({"north": 5, "west": 5}, {"stratify": "zone"}, "no size for the stratum 'south'"),
        ({"nort": 5, "*": 5}, {"stratify": "zone"}, "did you mean 'north'"),
        ({"*": 20}, {"stratify": "zone", "group": "county"}, "several strata"),
        (2, {"group": "county"}, "mean group"),
        (5, {"proportional_to": "zone"}, "needs numbers"),
        (5, {"proportional_to": "county"}, "is 0, but"),
    ],
)
def test_a_design_that_cannot_be_drawn_is_refused(rows, design, message):
    with pytest.raises(ValueError, match=message):
        sample(towns()[0], rows, **design)


def skewed_outcomes(rows):
    random = np.random.default_rng(8)
    for share, spread in (0.01, 1), (0.03, 1.2), (0.1, 1.5), (1, 2):
        yield (random.random(rows) < share) * random.lognormal(3, spread, rows)


def test_intervals_cover_outcomes_that_are_mostly_zero_or_rarely_huge():
    frame = pd.DataFrame({"x": np.arange(3000) % 7})
    samples = [sample(frame, 100, seed=seed, method="random") for seed in range(150)]
    for sign, outcome in zip([1, 1, -1, 1], skewed_outcomes(len(frame))):
        outcome = sign * outcome + (sign < 0) * 1e4
        found = [estimate(frame, drawn, outcome=outcome[drawn.rows]) for drawn in samples]
        assert coverage(found, outcome.mean()) >= 0.92


def test_an_ordinary_outcome_gets_about_the_textbook_interval():
    frame = pd.DataFrame({"x": np.arange(3000) % 7})
    random = np.random.default_rng(9)
    drawn = sample(frame, 200, method="random")
    for outcome, most in (random.normal(size=200), 1.04), (random.exponential(size=200), 1.2):
        found = estimate(frame, drawn, outcome=outcome)
        textbook = 2 * 1.972 * outcome.std(ddof=1) * np.sqrt(1 / 200 - 1 / 3000)
        assert 0.95 < (found.high - found.low) / textbook < most


def test_equal_amounts_are_bounded_only_by_the_other_answers():
    frame, _ = towns()
    drawn = sample(frame, 100, **QUICK)
    for amount in 0, 1, 5:
        with pytest.warns(EpitomeWarning, match=f"every answer is {amount}"):
            found = estimate(frame, drawn, outcome=np.full(100, amount))
        assert 0.95 * amount <= found.low <= found.mean == amount and found.high == np.inf
    paid = np.where(frame.zone[drawn.rows] == "north", 0, np.arange(100))
    north = estimate(frame, drawn, outcome=paid, by="zone").by.loc["north"]
    # Of about 20 rows none has paid, so up to a sixth of all may have.
    assert north.low == north["mean"] == 0 and 10 < north.high < 20


def test_ratings_have_no_far_tail_and_amounts_no_negative_mean():
    frame = pd.DataFrame({"x": np.arange(1000) * 37 % 101})
    drawn = sample(frame, 30, **QUICK)
    stars = estimate(frame, drawn, outcome=np.array([1, 4] + 28 * [5]))
    assert 4 < stars.low < stars.mean
    assert estimate(frame, drawn, outcome=np.array([250.5] + 29 * [0])).low == 0
