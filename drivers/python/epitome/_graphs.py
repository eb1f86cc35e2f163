"""Turns users' graphs and sets of points into the library's."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import _native
from ._frames import as_pandas
from ._messages import warn
from ._pair_frames import is_missing, name_of
from ._tables import job_table

Namer = Callable[[Any], str]
"""Gives a node's name, and remembers the node by it."""


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph for `match` and `median`. Each part may be left out."""

    edges: Any = ()
    """Pairs of nodes. A third value is the weight, or a dict of attributes."""
    positions: Any = None
    """A row of one to three coordinates for each node."""
    attributes: Any = None
    """An array or DataFrame with a row for each node, or a dict of columns. Text is a label."""
    edge_attributes: Any = None
    """The same for the edges."""
    nodes: Sequence[Any] | None = None
    """In the order of the rows. By default they count from 0."""
    directed: bool = False


def side_graph(given: Any, name: str, namer: Namer, data: dict[str, Any]) -> _native.Graph:
    """A median's: a list of edges, or whatever else `match` takes but for an array of points."""
    given = as_pandas(given)
    if isinstance(given, (str, os.PathLike)):
        read = _native.side_graph_of_file(os.fsencode(given), name == "source_graph", data)
        return _named(*read, namer)
    labels = {str(label).lower() for label in getattr(given, "columns", ())}
    if {"x", "y"} <= labels or (hasattr(given, "edges") and not labels):
        return graph_from(given, name, namer)
    if _is_adjacency_matrix(given):
        raise ValueError(
            f"{name} looks like an adjacency matrix. Give a list of edges, such as"
            " numpy.transpose(matrix.nonzero()) for nodes counted from 0"
        )
    return _of_edges(given, name, namer)


def graph_from(given: Any, name: str, namer: Namer) -> _native.Graph:
    """From a file, a `Graph`, one of NetworkX's, a DataFrame of edges, or a table of points."""
    given = as_pandas(given)
    if isinstance(given, (str, os.PathLike)):
        return _named(*_native.graph_of_file(os.fsencode(given)), namer)
    if isinstance(given, pd.DataFrame):
        return (_of_edges if _ends_among(given.columns) else _of_frame)(given, name, namer)
    graph = _as_graph(given, name)
    own = _parts_of(graph, name)
    names = [namer(node) for node in own.places] if own.has_names else None
    return _native.graph_of_parts(
        name,
        len(own.places),
        names,
        own.edges,
        own.positions,
        own.attributes,
        own.edge_attributes,
        graph.directed,
    )


def _named(graph: _native.Graph, warnings: list[_native.Message], namer: Namer) -> _native.Graph:
    warn(warnings)
    for node in graph.names():
        namer(node)
    return graph


def _of_edges(given: Any, name: str, namer: Namer) -> _native.Graph:
    """The columns beside the ends count as they do in a file."""
    ends, others = _edges(given, name)
    kept = [k for k, edge in enumerate(ends) if not any(map(is_missing, edge))]
    columns = [[namer(ends[k][side]) for k in kept] for side in (0, 1)]
    for cells in others.values():
        columns.append(["" if is_missing(cells[k]) else name_of(cells[k]) for k in kept])
    header = ["source", "target", *map(str, others)]
    return _named(*_native.graph_of_edges(name, header, columns), namer)


def _is_adjacency_matrix(given: Any) -> bool:
    """A square of numbers, unless it is small enough for edges and does not look like links."""
    if hasattr(given, "toarray"):
        return True
    try:
        matrix = np.asarray(given, dtype=float)
    except (TypeError, ValueError):
        return False
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        return False
    if isinstance(given, pd.DataFrame) and not isinstance(given.columns, pd.RangeIndex):
        return set(given.columns) == set(given.index)
    is_like_links = np.isin(matrix, (0, 1)).all() or not matrix.diagonal().any()
    return len(matrix) > 3 or (len(matrix) == 3 and bool(is_like_links))


def _ends_among(columns: Any) -> list[Any]:
    """The two columns of a frame that hold the ends of edges, or none."""
    by_name = {str(label).lower(): label for label in columns}
    for ends in _native.edge_headings:
        if all(end in by_name for end in ends):
            return [by_name[end] for end in ends]
    return []


def _as_graph(given: Any, name: str) -> Graph:
    if isinstance(given, Graph):
        return given
    if hasattr(given, "nodes") and hasattr(given, "edges"):
        return _of_networkx(given)
    points = _matrix(given.toarray() if hasattr(given, "toarray") else given, name)
    return Graph(positions=points) if points.shape[1] <= 3 else Graph(attributes=points)


def _matrix(values: Any, name: str) -> Any:
    try:
        matrix = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        matrix = np.empty(())
    if matrix.ndim not in (1, 2):
        raise ValueError(f"{name} must be a graph, or have a row of numbers for each point")
    return matrix if matrix.ndim == 2 else matrix[:, None]


def _of_frame(frame: pd.DataFrame, name: str, namer: Namer) -> _native.Graph:
    """A column may name the points, as in a file. Otherwise an index of the user's own does."""
    if isinstance(frame.columns, pd.RangeIndex):
        frame = frame.rename(columns=lambda place: f"column {place:04}")
    graph, names = _native.graph_of_table(job_table(frame, {}).table, name)
    if names is None and not frame.index.equals(pd.RangeIndex(len(frame))):
        frame, names = frame.assign(id=frame.index), frame.shape[1]
    if names is not None:  # Once more, so that a name such as 007 keeps its spelling.
        table = job_table(frame, {"id": frame.columns[names]}).table
        graph, names = _native.graph_of_table(table, name)
    for node in [] if names is None else frame.iloc[:, names].tolist():
        namer(node)
    return graph


def _of_networkx(graph: Any) -> Graph:
    if not callable(graph.nodes):
        return Graph([edge[:2] for edge in graph.edges], nodes=list(graph.nodes))
    edges = list(graph.edges(data=True))
    columns = pd.DataFrame([data for _, data in graph.nodes(data=True)])
    return Graph(
        edges=[edge[:2] for edge in edges],
        positions=columns.pop("pos").tolist() if "pos" in columns else None,
        attributes=columns,
        edge_attributes=pd.DataFrame([data for *_, data in edges]),
        nodes=list(graph.nodes),
        directed=graph.is_directed(),
    )


def _columns(table: Any, name: str) -> dict[str, Any]:
    """An array of numbers or a list of labels for each attribute. A vector becomes several."""
    table = as_pandas(table)
    if table is None:
        return {}
    if not isinstance(table, (pd.DataFrame, Mapping)):
        return {str(j + 1): column for j, column in enumerate(_matrix(table, name).T)}
    columns: dict[str, Any] = {}
    for key, values in table.items():
        cells = pd.Series(list(values)).infer_objects()
        if pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells):
            columns[str(key)] = cells.to_numpy(float, na_value=np.nan)
        elif len(cells) and isinstance(cells[0], (list, tuple, np.ndarray)):
            vectors = _matrix(cells.tolist(), f"{name}: {key}")
            columns |= {f"{key} {j + 1}": column for j, column in enumerate(vectors.T)}
        else:
            columns[str(key)] = [str(cell) for cell in cells]
    return columns


class _Parts(NamedTuple):
    places: dict[Any, int]
    """Each node's number."""
    has_names: bool
    edges: list[tuple[int, int]]
    positions: Any
    attributes: dict[str, Any]
    edge_attributes: dict[str, Any]


def _edges(
    edges: Any, name: str, longest: float = np.inf
) -> tuple[list[tuple[Any, Any]], dict[Any, list[Any]]]:
    """The ends of each edge, and the columns of whatever else the edges have."""
    others = {}
    if isinstance(frame := as_pandas(edges), pd.DataFrame):
        if ends := _ends_among(frame.columns):
            frame, others = frame[ends], frame.drop(columns=ends).to_dict("list")
        elif not isinstance(frame.columns, pd.RangeIndex):
            frame, others = frame.iloc[:, :2], frame.iloc[:, 2:].to_dict("list")
        edges = frame.itertuples(index=False)
    try:
        rows = [tuple(edge) for edge in edges]
    except TypeError:
        rows = [()]
    if not all(2 <= len(row) <= longest for row in rows):
        raise ValueError(
            f"the edges of {name} must each be a pair of nodes. Transpose two rows of ends, and"
            " give numpy.transpose(matrix.nonzero()) for an adjacency matrix"
        )
    if any(len(row) > 2 for row in rows):
        thirds = (row[2] if len(row) > 2 else {} for row in rows)
        data = [each if isinstance(each, Mapping) else {"weight": each} for each in thirds]
        others = pd.DataFrame(data).to_dict("list")
    return [(row[0], row[1]) for row in rows], others


def _parts_of(graph: Graph, name: str) -> _Parts:
    positions = np.empty((0, 0)) if graph.positions is None else _matrix(graph.positions, name)
    attributes = _columns(graph.attributes, f"the attributes of {name}")
    ends, others = _edges(graph.edges, name, longest=3)  # Longer rows are those of a matrix.
    rows = max([len(positions), *map(len, attributes.values())])
    nodes = graph.nodes
    if nodes is None and rows == 0:
        nodes = list(dict.fromkeys(end for edge in ends for end in edge))
    places = {node: k for k, node in enumerate(range(rows) if nodes is None else nodes)}
    try:
        edges = [(places[first], places[second]) for first, second in ends]
    except KeyError as error:
        raise ValueError(f"an edge of {name} ends at {error}, which is not a node") from None
    if nodes is not None and len(places) < len(nodes):
        raise ValueError(f"{name} lists a node twice")
    where = f"the edges' attributes of {name}"
    of_edges = _columns(others, where) | _columns(graph.edge_attributes, where)
    return _Parts(places, nodes is not None, edges, positions, attributes, of_edges)


def arrays_of_pair(made: Any) -> list[Any]:
    """What a generator of `epitome run` has returned, as the arrays that the program takes.

    `made` is a `GraphPair`, or a source, a target and perhaps the truth. The arrays are the inputs,
    the truth, and seven for each graph, in the order in which median_graphs.cpp reads them.
    """
    source, target, *truths = (
        made if isinstance(made, tuple) else (made.source, made.target, made.truth)
    )
    for shape in (list(getattr(each, "shape", ())) for each in (source, target)):
        if len(shape) == 2 and shape[0] == shape[1] > 3:
            raise ValueError(
                "a square array may be an adjacency matrix or points. Return"
                " Graph(numpy.transpose(matrix.nonzero()), nodes=range(len(matrix))) or"
                " Graph(attributes=matrix)"
            )
    graphs = [_as_graph(source, "the source"), _as_graph(target, "the target")]
    parts = [_parts_of(graph, name) for graph, name in zip(graphs, ("the source", "the target"))]
    truth = truths[0] if truths else []
    if isinstance(truth, Mapping):
        truth = [parts[1].places.get(truth.get(node), -1) for node in parts[0].places]
    of_nodes = _matrices([each.attributes for each in parts], [len(each.places) for each in parts])
    of_edges = _matrices([p.edge_attributes for p in parts], [len(p.edges) for p in parts])
    arrays = [getattr(made, "inputs", np.empty((0, 0))), truth]
    for graph, own, nodes, edges in zip(graphs, parts, of_nodes, of_edges):
        positions = own.positions if own.positions.size else np.empty((len(own.places), 0))
        arrays += [positions, *nodes, own.edges, *edges, [graph.directed]]
    return arrays


def _matrices(tables: list[dict[str, Any]], rows: list[int]) -> list[tuple[Any, Any]]:
    """For each of two tables, the numbers and the labels' codes that both have, as matrices."""
    numbers, labels = [np.empty(sum(rows))], [np.empty(sum(rows))]
    for name in sorted(tables[0].keys() & tables[1].keys()):
        cells = pd.Series([*tables[0][name], *tables[1][name]])
        is_text = any(isinstance(table[name], list) for table in tables)
        (labels if is_text else numbers).append(pd.factorize(cells)[0] if is_text else cells)
    halves = (np.split(np.column_stack(kind)[:, 1:], rows[:1]) for kind in (numbers, labels))
    return list(zip(*halves))
