"""Results on standard output, with crawled text kept harmless."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from indexer.io.printing import printable
from smartspider.base.console import json_line


def print_json(value: Any) -> None:
    print(json_line(value))


def print_fields(fields: Mapping[str, Any]) -> None:
    """A name and a value a line. Empty values are left out, and a list takes a line for each item."""
    shown = {name: value for name, value in fields.items() if value not in (None, "", [], {})}
    width = max(map(len, shown)) + 2
    for name, value in shown.items():
        for place, item in enumerate(value if isinstance(value, list) else [value]):
            label = "" if place else name.replace("_", " ") + ":"
            print(f"{label:<{width}}{printable(f'{item:.4g}' if isinstance(item, float) else str(item))}")


def print_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [heading, *([printable(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))
