"""Reads files into the arrays that a method gets in `epitome run`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from . import _native
from ._messages import warn
from ._options import takes_options

Path = str | os.PathLike[str]


@dataclass(frozen=True, eq=False)
class Correspondences:
    inputs: NDArray[Any]
    """M rows of N images. Each is a position in `targets`, or -1 for unmatched."""
    weights: NDArray[Any]
    """How much each row counts, such as the voters of a PrefLib line."""
    names: list[str]
    """Where each row came from."""
    sources: list[str]
    targets: list[str]
    reference: NDArray[Any] | None = None
    """A row for each true pair whose ends the inputs name: its source and its target."""
    attributes: NDArray[Any] | None = None
    source_graph: NDArray[Any] | None = None
    target_graph: NDArray[Any] | None = None


@takes_options("inputs", "files")
def read_correspondences(files: Path | Iterable[Path], **options: Any) -> Correspondences:
    """Read a file, a folder or a list of them, as `epitome median` does."""
    paths = [files] if isinstance(files, (str, os.PathLike)) else list(files)
    if options.get("swap") is not None and not isinstance(options["swap"], (str, os.PathLike)):
        options["swap"] = list(map(os.fspath, options["swap"]))
    options = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in options.items()}
    read = _native.read_correspondences(list(map(os.fsencode, paths)), options)
    warn(read.pop("warnings"))
    return Correspondences(**read)


@takes_options("columns", "text")
def read_points(file: Path, **options: Any) -> NDArray[Any]:
    """Read a table of text or a .npy file, and encode it as `epitome split` does."""
    points, warnings = _native.encode_table(
        _native.table_of_file(os.fsencode(file), options), options
    )
    warn(warnings)
    return points
