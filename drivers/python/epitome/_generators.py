"""The generators of `epitome run`. The same arguments give the same instance on every machine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from . import _native
from ._graphs import Graph

MOST_VALUES = 2 * 10**9


@dataclass(frozen=True, eq=False)
class GraphPair:
    inputs: NDArray[Any]
    """The matchers' outputs, as M rows of N images."""
    truth: NDArray[Any]
    source_graph: NDArray[Any]
    """A row for each edge."""
    target_graph: NDArray[Any]
    source_attributes: NDArray[Any]
    target_attributes: NDArray[Any]
    """What the distance `attribute` takes."""

    @property
    def source(self) -> Graph:
        """With its attributes, as `match` and the distance `graph` take it."""
        return Graph(self.source_graph, attributes=self.source_attributes)

    @property
    def target(self) -> Graph:
        return Graph(self.target_graph, attributes=self.target_attributes)


def _check(seed: int, **sizes: int) -> None:
    if not 0 <= seed < 2**64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    values = 1
    for name, size in sizes.items():
        if size < 1:
            raise ValueError(f"{name} must be at least 1, not {size}")
        values *= int(size)
    if values > MOST_VALUES:
        raise ValueError(f"{' times '.join(sizes)} may be at most {MOST_VALUES}")


def uniform_correspondences(n: int, m: int, seed: int = 0) -> NDArray[Any]:
    """An m x n array of independent random permutations."""
    _check(seed, n=n, m=m)
    return _native.uniform_correspondences(n, m, seed)


def noisy_correspondences(
    n: int, m: int, seed: int = 0, *, noise: float = 0.3, unmatched: float = 0
) -> tuple[NDArray[Any], NDArray[Any]]:
    """An m x n array of noisy copies of one permutation, and that permutation.

    In each copy the share `noise` of the images is shuffled, and then the share `unmatched` is -1.
    """
    _check(seed, n=n, m=m)
    return _native.noisy_correspondences(n, m, seed, noise, unmatched)


def mallows_rankings(
    n: int,
    m: int,
    seed: int = 0,
    *,
    dispersion: float = 0.8,
    unmatched: float = 0,
    top: int = 0,
    tied: float = 0,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """An m x n array of the items' positions from 0 under the Mallows model, and the true ones.

    A voter misses the share `unmatched` of the items and lists the `top` of the rest, or all for 0.
    The others are -1. An item ties with the one before it with the chance `tied`.
    """
    _check(seed, n=n, m=m)
    if top < 0:
        raise ValueError(f"top must be at least 0, not {top}")
    return _native.mallows_rankings(n, m, seed, dispersion, unmatched, top, tied)


def random_graph_pair(
    n: int,
    m: int,
    seed: int = 0,
    *,
    noise: float = 0.3,
    edge_noise: float = 0.1,
    degree: float = 4,
    dimension: int = 3,
) -> GraphPair:
    """Two attributed graphs of n nodes with a true matching, and m imperfect matchers' outputs."""
    _check(seed, n=n, m=m)
    _check(seed, dimension=dimension)
    return GraphPair(**_native.random_graph_pair(n, m, seed, noise, edge_noise, degree, dimension))


def gaussian_points(n: int, dimension: int, seed: int = 0) -> NDArray[Any]:
    """n rows of standard normal values."""
    _check(seed, n=n, dimension=dimension)
    return _native.gaussian_points(n, dimension, seed)


def uniform_points(n: int, dimension: int, seed: int = 0) -> NDArray[Any]:
    """n rows of values that are uniform from 0 to 1."""
    _check(seed, n=n, dimension=dimension)
    return _native.uniform_points(n, dimension, seed)


def mixture_points(n: int, dimension: int, seed: int = 0, *, clusters: int = 5) -> NDArray[Any]:
    """n rows from Gaussian clusters of unequal size and width."""
    _check(seed, n=n, dimension=dimension)
    _check(seed, clusters=clusters, dimension=dimension)
    return _native.mixture_points(n, dimension, clusters, seed)
