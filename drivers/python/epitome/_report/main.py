"""The command line of `epitome-report`."""

from __future__ import annotations

import argparse
import difflib
import io
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import h5py
import matplotlib

from .. import _native
from .consensus_page import consensus_page, separator_of_consensus
from .drawing import SETTINGS
from .flags import add_flags
from .page import Page
from .request import Names, Request, parse_width
from .results_page import results_page
from .split_page import split_page
from .table_input import file_of_table
from .tables import as_csv, as_latex, printable

EXAMPLES = """examples:
  epitome-report results.h5 -o report.html --figures figures
  epitome-report results.h5 -o report.html --tables tables --rank f1 --rename f1 'F1 score'
  epitome-report patients.csv labels.csv -o split.html
  epitome-report consensus.tsv -o consensus.html"""


def main(words: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(words)
    try:
        _check_outputs(arguments)
        with matplotlib.rc_context(SETTINGS), warnings.catch_warnings():
            # The page's text is drawn by the browser, which has the fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            if arguments.labels:
                _refuse_flags_for_results(arguments)
                page = split_page(arguments.input, arguments.labels, vars(arguments))
            elif separator := separator_of_consensus(arguments.input):
                _refuse_flags_for_results(arguments)
                page = consensus_page(Path(arguments.input), separator)
            else:
                _refuse_lone_table(arguments.input)
                if arguments.record:
                    raise ValueError("--record is for a split, not for a results file")
                page = _results_page(arguments)
            files = _figure_files(page, arguments.figures) if arguments.figures else {}
            files |= _table_files(page, arguments.tables) if arguments.tables else {}
            _refuse_to_replace_inputs(files, arguments)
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
        description="Draw a results file, a consensus or a split as one self-contained page.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("input", metavar="RESULTS|TABLE", help="a results file, a consensus, or a table")
    add("labels", metavar="LABELS", nargs="?", type=Path, help="the table's parts")
    add("-o", "--output", metavar="FILE", type=Path, help="the page (default: standard output)")
    add("--figures", metavar="DIR", type=Path, help="also write each figure as PDF and SVG")
    add("--tables", metavar="DIR", type=Path, help="also write each table as LaTeX and CSV")
    add("--version", action="version", version=f"epitome-report {_native.version}")

    add = parser.add_argument_group("results files").add_argument
    add(
        "--rank",
        metavar="FIGURE,...",
        action="extend",
        type=lambda text: [name.strip() for name in text.split(",")],
        help="rank the methods by these; add :min, :max or :zero to say which value is best",
    )
    add(
        "--unsolved",
        choices=["last", "drop"],
        help="where a method has no answer, rank it last (the default) or drop the data set",
    )
    add(
        "--rename",
        metavar=("OLD", "NEW"),
        nargs=2,
        action="append",
        help="your own name for a method, a data set, a column or an axis; may repeat",
    )
    add("--width", metavar="LENGTH", help="of every figure, such as 85mm, 3.3in or 241pt")

    tables = parser.add_argument_group("tables, as in `epitome score`")
    tables.add_argument("--label-column", metavar="COL", default="", help="where the parts are")
    tables.add_argument(
        "--record", metavar="FILE", type=Path, help="the design, from `epitome split --record`"
    )
    add_flags(tables, "columns", "text")
    return parser


def _results_page(arguments: argparse.Namespace) -> Page:
    request = Request(
        names=Names(arguments.rename or ()),
        width=None if arguments.width is None else parse_width(arguments.width),
        rank_by=arguments.rank or (),
        drops_unsolved=arguments.unsolved == "drop",
    )
    page = results_page(Path(arguments.input), request)
    for old in request.names.unused():
        nearest = difflib.get_close_matches(old, request.names.seen(), cutoff=0.4)
        hint = f"; the nearest names are {', '.join(map(repr, nearest))}" if nearest else ""
        raise ValueError(f"--rename: nothing in the report is called {old!r}{hint}")
    return page


def _refuse_flags_for_results(arguments: argparse.Namespace) -> None:
    for flag in ("rank", "unsolved", "rename", "width"):
        if getattr(arguments, flag) is not None:
            raise ValueError(f"--{flag} is for a results file, not for a split or a consensus")


def _check_outputs(arguments: argparse.Namespace) -> None:
    output = arguments.output
    _refuse_to_replace_inputs([output] if output else [], arguments)
    if output and (output.is_dir() or not output.parent.is_dir()):
        raise ValueError(f"{output}: the output must be a file in a folder that exists")
    for flag, folder in (("--figures", arguments.figures), ("--tables", arguments.tables)):
        if folder and folder.exists() and not folder.is_dir():
            raise ValueError(f"{folder}: {flag} takes a folder")


def _refuse_to_replace_inputs(outputs: Iterable[Path], arguments: argparse.Namespace) -> None:
    inputs = [file_of_table(arguments.input), *filter(None, [arguments.labels, arguments.record])]
    for output in outputs:
        if output.exists() and any(map(output.samefile, inputs)):
            raise ValueError(f"{output}: the output would replace an input; name another")


def _refuse_lone_table(name: str) -> None:
    if os.path.isfile(name) and not name.endswith(".journal") and not h5py.is_hdf5(name):
        raise ValueError(
            f"{name}: not a results file. To draw a split, give the table and then its labels."
            " To draw a consensus, give its .tsv or .csv"
        )


def _figure_files(page: Page, folder: Path) -> dict[Path, bytes]:
    files = {}
    for stem, figure in page.figures.items():
        drawing = io.BytesIO()
        figure.savefig(drawing, format="pdf", metadata={"CreationDate": None})
        files[folder / f"{stem}.pdf"] = drawing.getvalue()
        files[folder / f"{stem}.svg"] = page.drawings[stem].encode()
    return files


def _table_files(page: Page, folder: Path) -> dict[Path, bytes]:
    return {
        folder / f"{stem}.{kind}": write(table).encode()
        for stem, table in page.tables.items()
        for kind, write in (("tex", as_latex), ("csv", as_csv))
    }


def _write(page: Page, files: dict[Path, bytes], arguments: argparse.Namespace) -> None:
    for folder in (arguments.figures, arguments.tables):
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
    for path, content in [*files.items(), (arguments.output or "", page.html().encode())]:
        _native.write_file(os.fsencode(path), content)
    if arguments.output:
        print(f"wrote {arguments.output}", file=sys.stderr)


def _fail(error: Exception, status: int) -> int:
    message = getattr(error, "with_flags", str(error))
    if isinstance(error, OSError) and error.filename:
        message = f"{error.filename}: {error.strerror}"
    print(f"epitome-report: {printable(message)}", file=sys.stderr)
    return status
