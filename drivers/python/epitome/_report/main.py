"""The command line of `epitome-report`."""

from __future__ import annotations

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

import h5py
import matplotlib

from .. import _native
from .drawing import SETTINGS
from .flags import add_flags
from .page import Page, printable
from .results_page import results_page
from .split_page import split_page
from .table_input import file_of_table

EXAMPLES = """examples:
  epitome-report results.h5 -o report.html --figures figures
  epitome-report patients.csv labels.csv -o split.html"""


def main(words: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(words)
    try:
        _check_outputs(arguments)
        with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
            # The page's text is drawn by the browser, which has the fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            if arguments.labels:
                page = split_page(arguments.input, arguments.labels, vars(arguments))
            else:
                _refuse_lone_table(arguments.input)
                page = results_page(Path(arguments.input))
            files = _figure_files(page, arguments.figures) if arguments.figures else {}
    except (ValueError, OSError) as error:
        return _fail(error, status=2)
    try:
        _write(page, files, arguments)
    except OSError as error:
        return _fail(error, status=1)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="epitome-report",
        description="Draw a results file, or a split of a table, as one self-contained page.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("input", metavar="RESULTS|TABLE", help="a results file, or a table")
    add("labels", metavar="LABELS", nargs="?", type=Path, help="the table's parts")
    add("-o", "--output", metavar="FILE", type=Path, help="the page (default: standard output)")
    add("--figures", metavar="DIR", type=Path, help="also write each figure as PDF and SVG")
    add("--version", action="version", version=f"epitome-report {_native.version}")

    tables = parser.add_argument_group("tables, as in `epitome score`")
    tables.add_argument("--label-column", metavar="COL", default="", help="where the parts are")
    add_flags(tables, "columns", "text")
    return parser


def _check_outputs(arguments: argparse.Namespace) -> None:
    output, folder = arguments.output, arguments.figures
    inputs = [file_of_table(arguments.input), *filter(None, [arguments.labels])]
    if output and output.exists() and any(map(output.samefile, inputs)):
        raise ValueError(f"{output}: the output would replace an input; name another")
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise ValueError(f"{output}: the output must be a file in a folder that exists")
    if folder and folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder}: --figures takes a folder")


def _refuse_lone_table(name: str) -> None:
    if os.path.isfile(name) and not name.endswith(".journal") and not h5py.is_hdf5(name):
        raise ValueError(
            f"{name}: not a results file. To draw a split, give the table and then its labels"
        )


def _figure_files(page: Page, folder: Path) -> dict[Path, bytes]:
    files = {}
    for name, figure in page.figures.items():
        stem = re.sub(r"\W", "_", name)
        for kind, date in (("pdf", "CreationDate"), ("svg", "Date")):
            drawing = io.BytesIO()
            figure.savefig(drawing, format=kind, metadata={date: None})
            files[folder / f"{stem}.{kind}"] = drawing.getvalue()
    return files


def _write(page: Page, figures: dict[Path, bytes], arguments: argparse.Namespace) -> None:
    if arguments.figures:
        arguments.figures.mkdir(parents=True, exist_ok=True)
    for path, content in [*figures.items(), (arguments.output or "", page.html().encode())]:
        _native.write_file(os.fsencode(path), content)
    if arguments.output:
        print(f"wrote {arguments.output}", file=sys.stderr)


def _fail(error: Exception, status: int) -> int:
    message = getattr(error, "with_flags", str(error))
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    print(f"epitome-report: {printable(message)}", file=sys.stderr)
    return status
