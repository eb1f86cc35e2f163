"""What Python must know of a design's record. The library restores the rest."""

from __future__ import annotations

import json
from typing import Any

from ._columns import Columns
from ._options import declared
from ._tables import as_table


def _recorded(record: str) -> dict[str, Any]:
    options = json.loads(record)["options"] if record else {}
    return {name.replace("-", "_"): value for name, value in options.items()}


def spelling_options(record: str) -> dict[str, Any]:
    """The recorded options that are needed already to read the cells."""
    needed = {"group", "id", "categorical", *(option.keyword for option in declared("cells"))}
    return {name: value for name, value in _recorded(record).items() if name in needed}


def lists_by_row(record: str, design: dict[str, Any]) -> dict[str, Any]:
    """The keywords of a design that gave a value for each row, which no record holds."""
    recorded = _recorded(record)
    return {
        name: design[name]
        for name in ("group", "stratify", "apart", "target", "order")
        if design.get(name) is not None and design[name] is not False and name not in recorded
    }


def scoring_options(record: str, design: dict[str, Any], table: Any) -> dict[str, Any]:
    """The design's columns and constraints, as far as the table has those columns."""
    if not record or hasattr(table, "toarray"):
        return {}
    data = as_table(table)
    own = Columns(data)
    label_of = dict(zip(own.names, own.labels))
    recorded = _recorded(record)
    options = {each.keyword: recorded.get(each.keyword) for each in declared("cells")}
    for option in declared("columns"):
        value = recorded.get(option.keyword)
        if option.keyword == "weights" and value:
            pairs = (each.rpartition("=") for each in value)
            value = {label_of[name]: float(w) for name, _, w in pairs if name in label_of}
        elif isinstance(value, list):
            value = [label_of[name] for name in value if name in label_of] or None
        elif option.placeholder == "COL" and value is not None:
            has_all = all(name in label_of for name in value.split(","))
            value = label_of.get(value, value if has_all else None)
        options[option.keyword] = value
    options["copies"] = recorded.get("copies", "free" if json.loads(record)["allocation"] else None)
    by_row = lists_by_row(record, design)
    return options | {
        name: values
        for name, values in by_row.items()
        if name in ("group", "stratify", "apart") and len(values) == len(data)
    }
