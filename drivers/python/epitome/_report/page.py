"""A report as a list of blocks, and its HTML. Every text is escaped here and nowhere else."""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from html import escape

from matplotlib.figure import Figure

from .tables import Table, as_read, is_winner, printable

MOST_TABLE_ROWS = 500
MOST_NAME_LETTERS = 80
WIDEST_SMALL_FIGURE = 5  # inches

STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
       max-width: 68rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; }
h2 { font-size: 1.2rem; margin-top: 2.2rem; border-bottom: 1px solid #d5dae1; }
.table { overflow-x: auto; margin: 0.8rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: break-word; }
th, td { padding: 0.2rem 0.7rem; text-align: left; vertical-align: top; }
th { border-bottom: 1px solid #8a94a3; } tbody tr:nth-child(even) { background: #f4f6f8; }
td { white-space: pre-line; } h3 { font-size: 1rem; margin-bottom: 0; }
.number { text-align: right; } td.number { white-space: nowrap; }
.notice { background: #fff4d6; border-left: 4px solid #d99a00; padding: 0.6rem 0.9rem; }
.verdict { font-size: 1.25rem; font-weight: 600; margin-bottom: 0; }
pre { background: #f4f6f8; padding: 0.8rem; overflow-x: auto; }
figure { margin: 1.4rem 0; } figure svg { max-width: 100%; height: auto; }
.small { display: inline-block; vertical-align: top; width: min(31rem, 100%); margin-right: 2rem; }
.small svg { width: 100%; } .winner { font-weight: 700; } summary { cursor: pointer; }
figcaption, .note { color: #525c6b; font-size: 0.9rem; }
"""
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Page:
    def __init__(self, title: str) -> None:
        self.figures: dict[str, Figure] = {}
        self.drawings: dict[str, str] = {}  # each figure as SVG
        self.tables: dict[str, Table] = {}
        self._title = title
        self._section = "table"
        self._blocks = [_element("h1", title)]

    def heading(self, text: str) -> None:
        self._section = text
        self._blocks.append(_element("h2", text))

    def subheading(self, text: str) -> None:
        self._blocks.append(_element("h3", text))

    def paragraph(self, text: str) -> None:
        self._blocks.append(_element("p", text))

    def verdict(self, finding: str, reasons: str) -> None:
        self._blocks += [_element("p", finding, "verdict"), _element("p", reasons)]

    def note(self, text: str) -> None:
        self._blocks.append(_element("p", text, "note"))

    def notice(self, text: str) -> None:
        self._blocks.append(_element("p", text, "notice"))

    def listing(self, text: str) -> None:
        self._blocks.append(_element("pre", text))

    @contextlib.contextmanager
    def folded(self, summary: str, is_open: bool = False) -> Iterator[None]:
        """What is added inside the `with` block opens and closes at a click on `summary`."""
        self._blocks.append(f"<details{' open' * is_open}>{_element('summary', summary)}")
        yield
        self._blocks.append("</details>")

    def table(
        self, header: Sequence[str], rows: Iterable[Sequence[object]], name: str = ""
    ) -> None:
        """Add a table, which `--tables` saves under `name` or else under its heading."""
        rows = list(rows)
        if not rows:
            return
        table = Table(header, rows)
        self.tables[_file_stem(name or self._section.lower(), self.tables)] = table
        kinds = ["number" * is_number for is_number in table.numeric_columns()]
        head = "".join(_element("th", as_read(text), kind) for text, kind in zip(header, kinds))
        body = "".join(
            f"<tr>{''.join(map(_cell, row, texts, kinds))}</tr>\n"
            for row, texts in zip(rows[:MOST_TABLE_ROWS], table.texts())
        )
        self._blocks.append(
            f'<div class="table"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'
        )
        if len(rows) > MOST_TABLE_ROWS:
            self.paragraph(f"The first {MOST_TABLE_ROWS} of {len(rows):,} rows are shown.")

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Add a figure, which `--figures` saves under `name`."""
        stem = _file_stem(name, self.figures)
        # Each save would otherwise lay the figure out again, and draw it twice.
        if engine := figure.get_layout_engine():
            engine.execute(figure)
            figure.set_layout_engine(None)
        drawing = io.StringIO()
        figure.savefig(
            drawing, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
        )
        self.figures[stem] = figure
        self.drawings[stem] = svg = drawing.getvalue()
        kind = ' class="small"' * bool(figure.get_figwidth() <= WIDEST_SMALL_FIGURE)
        self._blocks.append(
            f"<figure{kind}>{svg[svg.index('<svg'):]}{_element('figcaption', caption)}</figure>"
        )

    def html(self) -> str:
        head = (
            '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
            f"{_element('title', self._title)}<style>{STYLE}</style>"
        )
        body = "\n".join(self._blocks)
        return (
            f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'
        )


def _file_stem(name: str, taken: Container[str]) -> str:
    stem = plain = re.sub(r"\W+", "_", name)[:MOST_NAME_LETTERS]
    number = 1
    while stem in taken:
        number += 1
        stem = f"{plain}_{number}"
    return stem


def _cell(cell: object, text: str, kind: str) -> str:
    return _element("td", text, kind + " winner" * is_winner(cell))


def _element(tag: str, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f"<{tag}{attribute}>{escape(printable(text))}</{tag}>"
