from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._correspondences import Converter, input_names
from ._frames import as_pandas
from ._messages import warn
from ._options import takes_options
from ._pair_frames import is_missing, name_of

COLUMNS = ["source", "target", "probability", "votes", "proposers", "rivals", "kept"]


@dataclass(frozen=True, eq=False)
class Consensus:
    pairs: pd.DataFrame = field(repr=False)
    """Columns source, target, probability, votes, proposers and rivals; with `all`, also kept.
    Any labels are in source_label and target_label."""
    queue: pd.DataFrame = field(repr=False)
    """The pairs to review, with an empty column verdict. Filled in, it serves as `verdicts`."""
    inputs: pd.DataFrame = field(repr=False)
    """Per input: pairs, the three estimates, family, and any precision, recall and f1."""
    agreement: pd.DataFrame = field(repr=False)
    """For two inputs, the pairs of both over the pairs of either."""
    estimated_precision: float
    estimated_recall: float
    """It counts only the true pairs that some input proposes."""
    estimated_f1: float
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None


@takes_options("consensus", "sheets", "meaning", "cells")
def consensus(
    inputs: Any,
    *,
    reference: Any = None,
    family: Mapping[str, Any] | Sequence[str] | str | None = None,
    verdicts: Any = None,
    labels: Any = None,
    queue: str | os.PathLike[str] | None = None,
    swap: Sequence[Any] = (),
    threads: int | None = None,
    **options: Any,
) -> Consensus:
    """The pairs of `inputs` that are probably true, each with its probability.

    `inputs`, `reference` and `swap` are as for `median`, but an element may be in several pairs.
    `family` maps a name to a glob, or to a list of them, for the inputs' names.

    `verdicts` is a DataFrame with the columns source, target and verdict, a dict from
    (source, target) to a verdict, the path of a sheet, or a list of these. A verdict is True or
    "yes", False or "no", or "unsure".

    `labels` is a dict or Series from elements to what people call them, a DataFrame of both, the
    path of such a table, or a list of these.
    """
    convert = Converter(options, swap)
    data: dict[str, Any] = {"inputs": convert.inputs(inputs), "verdicts": [], "labels": []}
    if reference is not None:
        data["reference"] = convert.one(reference, "reference")
    sheets = []
    for each in verdicts if isinstance(verdicts, (list, tuple)) else [verdicts]:
        if isinstance(each, (str, os.PathLike)):
            sheets.append(os.fsencode(each))
        elif each is not None:
            data["verdicts"] += _verdict_rows(as_pandas(each), convert)
    label_files = []
    for each in labels if isinstance(labels, (list, tuple)) else [labels]:
        if isinstance(each, (str, os.PathLike)):
            label_files.append(os.fsencode(each))
        elif each is not None:
            data["labels"].append(_label_table(as_pandas(each)))
    options.update(
        labels=label_files or None,
        family=_declarations(family),
        verdicts=sheets or None,
        queue=queue and os.fsencode(queue),
        threads=threads,
    )
    answer = _native.consensus(data, options)
    warn(convert.warnings + answer["warnings"])

    sources = convert.sources.objects(answer["sources"])
    targets = convert.targets.objects(answer["targets"])

    def frame_of(columns: dict[str, Any]) -> pd.DataFrame:
        ends = {side: columns.pop(side) for side in ("source", "target")}
        frame = {"source": sources[ends["source"]], "target": targets[ends["target"]]}
        for (side, elements), texts in zip(ends.items(), answer["labels"]):
            if texts:
                frame[f"{side}_label"] = np.array([texts[i] or None for i in elements], object)
        frame["probability"] = columns["probability"]
        frame["votes"] = np.fromiter(map(len, columns["proposers"]), int)
        for name in ("proposers", "rivals"):
            frame[name] = np.fromiter(columns[name], object)
        return pd.DataFrame({**frame, "kept": columns["kept"]})

    figures = pd.DataFrame(answer["inputs"])
    labels, names = figures.pop("label").rename(None), input_names(convert.named(as_pandas(inputs)))
    figures.index = pd.Index(labels if names is None else names)
    pairs = frame_of(answer["pairs"])
    return Consensus(
        pairs=pairs if options.get("all") else pairs.drop(columns="kept"),
        queue=frame_of(answer["queue"]).drop(columns="kept").assign(verdict=None),
        inputs=figures,
        agreement=pd.DataFrame(
            np.reshape(answer["agreement"], (len(figures), -1)), figures.index, figures.index
        ),
        **{name: value for name, value in answer["kept"].items() if name != "pairs"},
    )


def _declarations(family: Mapping[str, Any] | Sequence[str] | str | None) -> Sequence[str] | None:
    if isinstance(family, Mapping):
        return [
            f"{name}={glob}"
            for name, globs in family.items()
            for glob in (globs if isinstance(globs, (list, tuple, set)) else [globs])
        ]
    return [family] if isinstance(family, str) else family


def _label_table(labels: Any) -> tuple[list[str], list[list[Any]]]:
    """The headings and the columns."""
    if isinstance(labels, (Mapping, pd.Series)):
        labels = pd.DataFrame(labels.items(), columns=["id", "label"], dtype=object)
    if not isinstance(labels, pd.DataFrame):
        raise ValueError(
            f"labels must be a dict, a Series, a DataFrame or a path, not {labels!r:.60}"
        )
    return list(map(str, labels)), [column.tolist() for _, column in labels.items()]


def _verdict_rows(verdicts: Any, convert: Converter) -> list[tuple[str, ...]]:
    """For each verdict: its source, its target, its text, its pair's id and its place."""
    if isinstance(verdicts, Mapping) and all(
        isinstance(k, tuple) and len(k) == 2 for k in verdicts
    ):
        rows = [(*pair, verdict, None) for pair, verdict in verdicts.items()]
    elif isinstance(verdicts, pd.DataFrame) and {"source", "target", "verdict"} <= {*verdicts}:
        if [*verdicts].count("verdict") > 1:
            raise ValueError("verdicts has two columns called verdict. Give a frame for each")
        wanted = verdicts.reindex(columns=["source", "target", "verdict", "pair_id"])
        rows = list(wanted.itertuples(index=False))
    else:
        raise ValueError(
            "verdicts must be a DataFrame with the columns source, target and verdict, a dict"
            f" from (source, target) to a verdict, or a path, not {verdicts!r:.60}"
        )
    return [
        (
            convert.sources.of(source),
            convert.targets.of(target),
            name_of(verdict),
            "" if is_missing(pair_id) else str(pair_id),
            f"verdicts, row {number}",
        )
        for number, (source, target, verdict, pair_id) in enumerate(rows, 1)
        if not is_missing(verdict)
    ]
