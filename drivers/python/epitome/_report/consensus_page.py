"""The report on the table that `epitome consensus` writes."""

from __future__ import annotations

import os
import re
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from .._consensus import COLUMNS, consensus
from .._messages import EpitomeWarning
from .consensus_charts import agreement_chart, probability_chart, quality_chart
from .page import Page

MOST_INPUTS_DRAWN = 30
MOST_DISPUTED = 50
# A queue may have labels after its names, and is known so that it can be refused.
HEADER = re.compile(
    r"([\t,])".join(COLUMNS[:-1])
    .replace("target", r"target(?:.source_label.target_label)?")
    .encode()
)


def separator_of_consensus(name: str) -> str | None:
    """None unless the file begins as the table of a consensus does."""
    if not os.path.isfile(name):
        return None
    with open(name, "rb") as file:
        found = HEADER.match(file.read(200).removeprefix(b"\xef\xbb\xbf"))
    return found[1].decode() if found else None


def consensus_page(path: Path, separator: str) -> Page:
    pairs = _read_pairs(path, separator)
    page = Page(f"Consensus in {path.name}")
    is_whole = "kept" in pairs
    if is_whole:
        page.paragraph(f"It keeps {pairs['kept'].sum():,} of the {len(pairs):,} proposed pairs.")
    else:
        pairs["kept"] = True
        page.notice(
            f"This file has only the {len(pairs):,} kept pairs. For the inputs'"
            " precision, their families and the rejected pairs, run epitome consensus with --all."
        )
    _add_inputs(page, pairs, is_whole)
    _add_disputed(page, pairs)
    return page


def _read_pairs(path: Path, separator: str) -> pd.DataFrame:
    try:
        pairs = pd.read_csv(
            path, sep=separator, dtype=str, keep_default_na=False, encoding_errors="replace"
        )
        pairs["probability"] = pairs["probability"].astype(float)
    except ValueError as error:
        raise ValueError(f"{path}: not as epitome consensus wrote it: {error}") from None
    if "verdict" in pairs:
        raise ValueError(f"{path}: this is a queue. Give the consensus, which went to -o")
    if not pairs["probability"].between(0, 1).all() or not pairs["proposers"].any():
        raise ValueError(f"{path}: a consensus needs pairs with proposers, and probabilities to 1")
    if "kept" in pairs:
        pairs["kept"] = pairs["kept"].str.lower() == "true"
    names = ["source", "target"] if separator == "," else []
    for column in pairs.columns.intersection(
        ["proposers", "rivals", "source_label", "target_label", *names]
    ):
        # An apostrophe kept the cell from being a formula.
        pairs[column] = pairs[column].str.replace(r"^'(?='*[=+@-])", "", regex=True)
    return pairs


def _add_inputs(page: Page, pairs: pd.DataFrame, is_whole: bool) -> None:
    rows_of = defaultdict(list)
    for row, names in enumerate(pairs["proposers"]):
        for name in filter(None, str(names).split("|")):
            rows_of[name].append(row)
    # Agreement and families follow from the pairs alone, so they can be found again.
    ends = list(
        zip(pairs["source"].factorize()[0].tolist(), pairs["target"].factorize()[0].tolist())
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EpitomeWarning)
        again = consensus({name: [ends[row] for row in rows] for name, rows in rows_of.items()})

    chances = pairs["probability"].to_numpy()
    hits = pd.Series({name: chances[rows].sum() for name, rows in rows_of.items()})
    sizes = again.inputs["pairs"]
    inputs = pd.DataFrame(
        {"pairs": sizes, "precision": hits / sizes, "recall": hits / (chances.sum() or 1)}
    )
    inputs["family"] = again.inputs["family"].fillna("") if is_whole else ""
    inputs = inputs.loc[(hits / (sizes + chances.sum())).sort_values(ascending=False).index]
    drawn = inputs.head(MOST_INPUTS_DRAWN)

    page.heading("The inputs' estimated quality")
    page.paragraph(
        "These are rough estimates from the pairs' probabilities, with the best input first."
        " Recall counts only the true pairs that some input proposes, so it is too high."
    )
    shown = inputs if is_whole else inputs[["pairs", "recall"]]
    page.table(["input", *shown], shown.itertuples())
    if len(drawn) < len(inputs):
        page.notice(f"The figures show the best {len(drawn)} of {len(inputs):,} inputs.")
    page.figure(
        "quality",
        quality_chart(drawn[["precision", "recall"] if is_whole else ["recall"]]),
        "Estimated from the inputs' agreement and any verdicts, without a reference.",
    )

    page.heading("Agreement between the inputs")
    groups = drawn["family"].where(drawn["family"] != "", drawn.index.to_series())
    order = drawn.index[np.argsort(groups.factorize()[0], kind="stable")]
    page.figure(
        "agreement",
        agreement_chart(again.agreement.loc[order, order], list(groups[order])),
        "The pairs of both inputs, as a percentage of the pairs of either. A frame marks a family"
        " that the pairs show; one that was only declared with --family is not marked.",
    )


def _add_disputed(page: Page, pairs: pd.DataFrame) -> None:
    page.heading("Disputed pairs")
    page.figure(
        "probabilities",
        probability_chart(pairs["probability"], pairs["kept"]),
        "The pairs by their probability. Those in the middle are disputed.",
    )
    estimated = pairs[(pairs["probability"] > 0) & (pairs["probability"] < 1)]
    disputed = estimated.loc[(estimated["probability"] - 0.5).abs().nsmallest(MOST_DISPUTED).index]
    page.paragraph(
        f"The {len(disputed)} pairs whose probability is nearest to one half. To settle such pairs,"
        " use --review."
    )
    for side in ("source", "target"):
        if f"{side}_label" in disputed:
            labels = disputed[f"{side}_label"]
            disputed[side] += (" [" + labels + "]").where(labels != "", "")
    page.table(
        ["pair", "probability", "kept", "proposers", "rivals"],
        [
            (
                f"{pair.source}\n\N{RIGHTWARDS ARROW}{pair.target}",
                pair.probability,
                "yes" if pair.kept else "no",
                pair.proposers.replace("|", "\n"),
                pair.rivals.replace("|", "\n"),
            )
            for pair in disputed.itertuples()
        ],
    )
