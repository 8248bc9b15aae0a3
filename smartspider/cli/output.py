"""Results on standard output, with crawled text kept harmless."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from indexer.io.printing import printable

# JSON allows these as they are, but terminals act on some, and some readers of lines split at others.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_json(value: Any) -> None:
    print(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False)))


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
