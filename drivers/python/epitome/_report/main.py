"""The command line of `epitome-report`."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .. import _native
from .flags import add_flags
from .request import Names, Request, parse_filter, parse_width
from .table_input import columns_of_scores, file_of_table, is_results_file, read_table
from .tables import as_csv, as_latex, printable

# The libraries that draw take longer to import than a page takes to make. So each is imported by
# the page that needs it, and the help and most refusals wait for none.
if TYPE_CHECKING:
    from .._results import Results
    from .page import Page

FLAGS_FOR_RESULTS = ("rank", "unsolved", "rename", "width", "where", "without", "x")
EXAMPLES = """examples:
  epitome-report results.h5 -o report.html --figures figures
  epitome-report results.h5 -o report.html --tables tables --rank f1 --rename f1 'F1 score'
  epitome-report ours.h5 theirs.h5 --where n=30 --without method=random --x noise -o both.html
  epitome-report accuracies.csv --rank accuracy:max -o ranks.html
  epitome-report patients.csv labels.csv -o split.html
  epitome-report consensus.tsv -o consensus.html"""


def main(words: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_intermixed_args(words)
    # Imports and figures make many objects and little garbage, and the end frees them all.
    gc.set_threshold(1_000_000)
    gc.enable()
    atexit.register(gc.freeze)
    try:
        _check_outputs(arguments)
        with warnings.catch_warnings():
            # The page's text is drawn by the browser, which has the fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            page, files = _draw(arguments)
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
    add(
        "inputs",
        metavar="INPUT",
        nargs="+",
        help="results files, or tables with the columns method and dataset, to be joined; a"
        " consensus; or a table and then its labels",
    )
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
    for flag, kept in (
        ("--where", "only the trials with these"),
        ("--without", "no trial with any of these"),
    ):
        add(flag, metavar="KEY=VALUE,...", action="append", help=f"count {kept} values")
    add("--x", metavar="KEY", help="the key on the horizontal axis")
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


def _draw(arguments: argparse.Namespace) -> tuple[Page, dict[Path, bytes]]:
    """The page, and the files of figures and tables."""
    import matplotlib

    from .drawing import SETTINGS

    with matplotlib.rc_context(SETTINGS):
        page = _page(arguments)
        files = _figure_files(page, arguments.figures) if arguments.figures else {}
    return page, files | (_table_files(page, arguments.tables) if arguments.tables else {})


def _page(arguments: argparse.Namespace) -> Page:
    first, *others = arguments.inputs
    if len(others) == 1 and _holds_labels(others[0], arguments):
        from .split_page import split_page

        _refuse_flags_for_results(arguments)
        return split_page(first, Path(others[0]), vars(arguments))
    if not others and not is_results_file(first):
        from .consensus_page import consensus_page, separator_of_consensus

        if separator := separator_of_consensus(first):
            _refuse_flags_for_results(arguments)
            return consensus_page(Path(first), separator)
    if arguments.record:
        raise ValueError("--record is for a split, not for a results file")
    return _results_page(arguments)


def _holds_labels(name: str, arguments: argparse.Namespace) -> bool:
    if arguments.label_column or name == arguments.inputs[0]:
        return not is_results_file(name)
    return not is_results_file(name) and _scores_in(name, arguments) is None


def _scores_in(name: str, arguments: argparse.Namespace) -> _native.Table | None:
    """The table, if it is one of methods and data sets."""
    if name.endswith(".h5"):
        return None
    try:
        table = read_table(name, vars(arguments))
    except ValueError:
        if len(arguments.inputs) == 2:  # The reader of labels may make more of it.
            return None
        raise
    return table if columns_of_scores(table) else None


def _results_in(name: str, arguments: argparse.Namespace) -> Results:
    from .._results import load_results
    from .score_table import score_table

    if is_results_file(name):
        return load_results(name)
    if table := _scores_in(name, arguments):
        return score_table(name, table)
    raise ValueError(
        f"{name}: not a results file, nor a table with the columns method and dataset. To draw a"
        " split, give the table and then its labels. To draw a consensus, give its .tsv or .csv"
    )


def _results_page(arguments: argparse.Namespace) -> Page:
    from .results_page import results_page

    request = Request(
        names=Names(arguments.rename or ()),
        width=None if arguments.width is None else parse_width(arguments.width),
        rank_by=arguments.rank or (),
        drops_unsolved=arguments.unsolved == "drop",
        where=parse_filter("--where", arguments.where or ()),
        without=parse_filter("--without", arguments.without or ()),
        axis=arguments.x,
    )
    page = results_page({name: _results_in(name, arguments) for name in arguments.inputs}, request)
    request.names.check_all_used()
    return page


def _refuse_flags_for_results(arguments: argparse.Namespace) -> None:
    for flag in FLAGS_FOR_RESULTS:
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
    inputs = [*map(file_of_table, arguments.inputs), *filter(None, [arguments.record])]
    for output in outputs:
        if output.exists() and any(map(output.samefile, inputs)):
            raise ValueError(f"{output}: the output would replace an input; name another")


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
