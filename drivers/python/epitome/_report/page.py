"""A report as a list of blocks, and its HTML. Every text is escaped here and nowhere else."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Sequence
from html import escape

from matplotlib.figure import Figure

MOST_TABLE_ROWS = 200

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
.number { text-align: right; white-space: nowrap; }
.notice { background: #fff4d6; border-left: 4px solid #d99a00; padding: 0.6rem 0.9rem; }
pre { background: #f4f6f8; padding: 0.8rem; overflow-x: auto; }
figure { margin: 1.4rem 0; } figure svg { max-width: 100%; height: auto; }
figcaption { color: #525c6b; font-size: 0.9rem; }
"""
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def printable(text: str) -> str:
    """`text` without the characters that XML and fonts cannot hold."""
    return "".join(c if c.isprintable() or c == "\n" else "\N{REPLACEMENT CHARACTER}" for c in text)


def format_number(value: float) -> str:
    if math.isnan(value):
        return "\N{EN DASH}"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"


class Page:
    def __init__(self, title: str) -> None:
        self.figures: dict[str, Figure] = {}
        self._title = title
        self._blocks = [_element("h1", title)]

    def heading(self, text: str) -> None:
        self._blocks.append(_element("h2", text))

    def subheading(self, text: str) -> None:
        self._blocks.append(_element("h3", text))

    def paragraph(self, text: str) -> None:
        self._blocks.append(_element("p", text))

    def notice(self, text: str) -> None:
        self._blocks.append(_element("p", text, "notice"))

    def listing(self, text: str) -> None:
        self._blocks.append(_element("pre", text))

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        rows = list(rows)
        if not rows:
            return
        kinds = ["number" if isinstance(cell, (int, float)) else "" for cell in rows[0]]
        head = "".join(_element("th", name, kind) for name, kind in zip(header, kinds))
        body = "".join(
            "<tr>"
            + "".join(_element("td", _text(cell), kind) for cell, kind in zip(row, kinds))
            + "</tr>\n"
            for row in rows[:MOST_TABLE_ROWS]
        )
        self._blocks.append(
            f'<div class="table"><table><thead>{head}</thead><tbody>{body}</tbody></table></div>'
        )
        if len(rows) > MOST_TABLE_ROWS:
            self.paragraph(f"The first {MOST_TABLE_ROWS} of {len(rows):,} rows are shown.")

    def figure(self, name: str, figure: Figure, caption: str) -> None:
        """Add a figure, which `--figures` saves under `name`."""
        self.figures[name] = figure
        drawing = io.StringIO()
        figure.savefig(
            drawing, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"])
        )
        svg = drawing.getvalue()
        self._blocks.append(
            f"<figure>{svg[svg.index('<svg'):]}{_element('figcaption', caption)}</figure>"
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


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return format_number(cell)
    return f"{cell:,}" if isinstance(cell, int) else str(cell)


def _element(tag: str, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f"<{tag}{attribute}>{escape(printable(text))}</{tag}>"
