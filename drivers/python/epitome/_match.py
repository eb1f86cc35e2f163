"""Matches two graphs, and finds the correspondences that lie between two others."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from . import _native
from ._correspondences import Converter
from ._graphs import graph_from
from ._median import Median, _add_side_data, _median_from, _Sides
from ._messages import warn
from ._options import takes_options


@takes_options("match")
def match(
    source: Any, target: Any, *, reference: Any = None, threads: int | None = None, **options: Any
) -> Median:
    """The median of several matchers' correspondences between two graphs or sets of points.

    Each of the two is an array or DataFrame with a row for each point, a `Graph`, one of NetworkX's
    graphs, or the path of a file. The rows of an array count from 0. The result's `inputs` has a
    row for each matcher, and `reference` adds their accuracies to it.
    """
    convert = Converter()
    graphs = (
        graph_from(source, "source", convert.sources.of),
        graph_from(target, "target", convert.targets.of),
    )
    data: dict[str, Any] = {"inputs": []}
    if reference is not None:
        data["reference"] = convert.one(reference, "reference")
    for name in ("matchers", "ignore"):
        if isinstance(options.get(name), str):
            options[name] = options[name].split(",")
    sides = _Sides(convert)
    answer = _native.match(*graphs, data, {**options, "threads": threads}, sides.learn)
    warn(convert.warnings + answer["warnings"])
    found = _median_from(answer, sides, dict.fromkeys(answer["matchers"]), [{}])
    are_counted = all(np.array_equal(s, range(len(s))) for s in (sides.sources, sides.targets))
    return replace(found, images=answer["images"].astype(int) if are_counted else None)


def weighted_means(
    first: Any,
    second: Any,
    count: int = 1,
    *,
    distance: str = "hamming",
    seed: int = 0,
    attributes: Any = None,
    source_graph: Any = None,
    target_graph: Any = None,
) -> list[Any]:
    """`count` correspondences between two, the i-th nearest to i / (count + 1) of the way.

    Each mean m has d(first, m) + d(m, second) = d(first, second), under the distance with the
    arguments of `median`. Rows of images give rows, and other correspondences give dicts.
    """
    convert = Converter({"distance": distance})
    data: dict[str, Any] = {"inputs": convert.inputs([first, second])}
    _add_side_data(data, convert, attributes, source_graph, target_graph)
    sides = _Sides(convert)
    means = _native.weighted_means(data, {"distance": distance, "seed": seed}, count, sides.learn)
    sources, targets = sides.sources.tolist(), sides.targets.tolist()
    if "images" in data["inputs"][0]:
        return [np.array([targets[j] if j >= 0 else -1 for j in mean]) for mean in means]
    return [{sources[i]: targets[j] for i, j in enumerate(mean) if j >= 0} for mean in means]
