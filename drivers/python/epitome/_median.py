from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._correspondences import Converter, input_names, weights_in_order
from ._frames import as_pandas
from ._graphs import side_graph
from ._messages import warn
from ._options import takes_options

Distance = Callable[[dict[Any, Any], dict[Any, Any]], float]


@dataclass(frozen=True, eq=False)
class Median:
    pairs: pd.DataFrame = field(repr=False)
    """Columns source, target, votes, and certain (in every optimal median)."""
    images: NDArray[Any] | None = field(repr=False)
    """If the inputs were rows of images, the median as such a row, with -1 for unmatched."""
    inputs: pd.DataFrame = field(repr=False)
    """Per input: pairs, dropped_pairs, distance to the median, and any precision, recall, f1."""
    method: str
    sod: float
    lower_bound: float
    optimal: bool
    set_median_sod: float
    dropped_pairs: int
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    distance: str | None = None
    """The name of the distance, unless it was a function."""
    ranking: pd.DataFrame | None = field(default=None, repr=False)
    """Under kendall and footrule, best first: item, position, margin over the next, certain."""
    kendall_tau: float | None = None
    """With `ranking` and a reference, their rank correlation."""
    readings: tuple[str, ...] = field(default=(), repr=False)
    """What each DataFrame's columns were read as."""

    def to_dict(self) -> dict[Any, Any]:
        """Each matched source's target."""
        return dict(zip(self.pairs["source"], self.pairs["target"]))


@takes_options("median", "inputs", "meaning", "cells")
def median(
    inputs: Any,
    *,
    distance: str | Distance | None = None,
    weights: Sequence[float] | Mapping[Any, float] | pd.Series | None = None,
    reference: Any = None,
    attributes: Any = None,
    source_graph: Any = None,
    target_graph: Any = None,
    swap: Sequence[Any] = (),
    threads: int | None = None,
    **options: Any,
) -> Median:
    """The correspondence with the least sum of distances (SOD) to `inputs`.

    `inputs` is an M x N array or DataFrame of images, with -1 or NaN for unmatched. Or it is a
    list, or a dict by name, of correspondences: each a row of images, a dict, a list of
    (source, target[, confidence]), a 0/1 matrix, SciPy's (rows, columns), or a DataFrame,
    whose columns count as they do in a file.
    One DataFrame may also be a long or a wide table, as `kind` and the columns' roles say.
    `swap` exchanges the sides of the inputs with these keys or positions.
    `weights` are in the order of the inputs, or by their names in a dict or Series.

    A ranking may also be a list of names, best first, in which a set holds tied items. With
    `kind`, lists of numbers are "orderings" too, and dicts or rows hold "ranks" or "scores".

    `distance` is a name, or a metric that takes two dicts from source to target. By default it is
    "hamming", "kendall" for inputs that are plainly rankings, or "graph" with graphs. `attributes`
    has a row for each target. A graph is a list of edges, a `Graph`, one of NetworkX's, or a file.
    """
    convert = Converter(
        {**options, "distance": "hamming" if callable(distance) else distance}, swap
    )
    data: dict[str, Any] = {"inputs": convert.inputs(inputs)}
    inputs = convert.named(as_pandas(inputs))
    options.update(weights=weights_in_order(weights, inputs), threads=threads)
    if reference is not None:
        data["reference"] = convert.one(reference, "reference")
    _add_side_data(data, convert, attributes, source_graph, target_graph)
    answer, sides = _solve(data, options, distance, convert)
    warn(convert.warnings + answer["warnings"])
    if callable(distance):
        answer["distance"] = None
    answer["readings"] = tuple(convert.readings)
    return _median_from(answer, sides, inputs, data["inputs"])


@takes_options("median", "inputs", "meaning", "cells")
def sod(
    inputs: Any,
    candidate: Any,
    *,
    distance: str | Distance | None = None,
    weights: Sequence[float] | Mapping[Any, float] | pd.Series | None = None,
    attributes: Any = None,
    source_graph: Any = None,
    target_graph: Any = None,
    swap: Sequence[Any] = (),
    threads: int | None = None,
    **options: Any,
) -> float:
    """The sum of distances from `candidate` to `inputs`, with the arguments of `median`.

    `candidate` is one correspondence, in any form that an input may have. It must be one-to-one.
    """
    convert = Converter(
        {**options, "distance": "hamming" if callable(distance) else distance}, swap
    )
    converted = convert.inputs(inputs)
    judged = convert.one(candidate, "candidate")
    if "images" in judged:
        if "images" not in converted[0]:
            raise ValueError("the inputs name their elements, so candidate must be a dict or pairs")
        if judged["images"].shape != (1, converted[0]["images"].shape[1]):
            raise ValueError(f"candidate must be a row of {converted[0]['images'].shape[1]} images")
        judged["columns"] = converted[0].get("columns")
    weights = weights_in_order(weights, convert.named(as_pandas(inputs)))
    options.update(weights=None if weights is None else [*weights, 1], threads=threads)
    data: dict[str, Any] = {"inputs": [*converted, judged], "judges_last_input": True}
    _add_side_data(data, convert, attributes, source_graph, target_graph)
    answer, _ = _solve(data, options, distance, convert)
    if answer["inputs"][-1]["dropped_pairs"]:
        raise ValueError("candidate is not one-to-one: it has an element in several pairs")
    warn(convert.warnings)
    return float(answer["sod"])


def _add_side_data(
    data: dict[str, Any], convert: Converter, attributes: Any, source_graph: Any, target_graph: Any
) -> None:
    if attributes is not None:
        data["attributes"] = convert.attributes(attributes)
    if source_graph is not None:
        data["source_graph"] = side_graph(source_graph, "source_graph", convert.sources.of, data)
    if target_graph is not None:
        data["target_graph"] = side_graph(target_graph, "target_graph", convert.targets.of, data)


def _solve(
    data: dict[str, Any],
    options: dict[str, Any],
    distance: str | Distance | None,
    convert: Converter,
) -> tuple[dict[str, Any], _Sides]:
    if "attributes" in data and data["attributes"]["targets"] is None:
        options["base"] = options.get("base") or 0
    options["distance"] = None if callable(distance) else distance
    sides = _Sides(convert)
    own_distance = sides.on_images(distance) if callable(distance) else None
    return _native.median(data, options, sides.learn, own_distance), sides


class _Sides:
    """The user's own objects, by the library's numbers."""

    sources: NDArray[Any]
    targets: NDArray[Any]

    def __init__(self, converter: Converter) -> None:
        self._converter = converter

    def learn(self, sources: range | list[str], targets: range | list[str]) -> None:
        self.sources = self._converter.sources.objects(sources)
        self.targets = self._converter.targets.objects(targets)

    def on_images(self, distance: Distance) -> Callable[[NDArray[Any], NDArray[Any]], float]:
        @functools.cache
        def objects() -> tuple[list[Any], list[Any]]:
            return self.sources.tolist(), self.targets.tolist()

        def as_dict(images: NDArray[Any]) -> dict[Any, Any]:
            sources, targets = objects()
            return {s: targets[image] for s, image in zip(sources, images.tolist()) if image >= 0}

        def measure(a: NDArray[Any], b: NDArray[Any]) -> float:
            value = distance(as_dict(a), as_dict(b))
            try:
                return float(value)
            except TypeError:
                raise ValueError(f"the distance returned {value!r:.60}, not a number") from None

        return measure


def _ranking_from(answer: dict[str, Any], sides: _Sides) -> pd.DataFrame | None:
    if not answer["ranking"]:
        return None
    items, positions, margins = map(np.array, zip(*answer["ranking"]))
    margins[-1] = np.nan
    return pd.DataFrame(
        {
            "item": sides.sources[items],
            "position": positions.astype(int) if (np.mod(positions, 1) == 0).all() else positions,
            "margin": margins,
            "certain": answer["certain"][items],
        }
    )


def _median_from(
    answer: dict[str, Any], sides: _Sides, inputs: Any, converted: list[dict[str, Any]]
) -> Median:
    matched = answer["images"] >= 0
    ranking = _ranking_from(answer, sides)
    if answer["counts_positions"] and ranking is not None:
        # The positions are the library's, and none of the user's objects.
        sides.targets = np.arange(len(ranking)) + ranking["position"].iloc[0]
    votes, scale = answer["votes"][matched], answer["weight_scale"]
    pairs = pd.DataFrame(
        {
            "source": sides.sources[matched],
            "target": sides.targets[answer["images"][matched]],
            "votes": votes if scale == 1 else votes / scale,
            "certain": answer["certain"][matched],
        }
    )
    images = None
    if all("images" in each for each in converted):
        images = np.full(len(matched), -1)
        images[matched] = pairs["target"]
        if converted[0].get("columns"):
            images = images[pd.Index(sides.sources).get_indexer(inputs.columns)]
    figures = ("method", "sod", "lower_bound", "optimal", "set_median_sod", "dropped_pairs")
    return Median(
        pairs=pairs,
        images=images,
        distance=answer["distance"],
        readings=answer.get("readings", ()),
        ranking=ranking,
        inputs=pd.DataFrame(answer["inputs"], index=input_names(inputs)),
        **{name: answer[name] for name in figures},
        **{
            name: answer["median"].get(name)
            for name in ("precision", "recall", "f1", "kendall_tau")
        },
    )
