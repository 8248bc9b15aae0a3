"""Reading JSON: an object a line, or objects in an array or spread over many lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from smartspider.exchange.entries import FIELD_OF, MOST_RECORD_BYTES, TOO_LONG, Entry, bare_name
from smartspider.exchange.streams import Text

_DECODER = json.JSONDecoder(strict=False)
_MARK = re.compile(r'\\.?|["{}]', re.DOTALL)
_REMARKS = ("#", "//", "```")
_BETWEEN = "[],\n\t \x1a\ufeff\xef\xbb\xbf"
_OPENS_A_BLOCK = re.compile(r'\[|\{\s*$|\{.*[\[{]$|\{\s*"[^"]*"\s*:\s*\[\s*\{')


def read_json(text: Text) -> Iterator[Entry]:
    lines = [line for line in map(str.strip, text.first_lines) if line and not line.startswith(_REMARKS)]
    is_spread = bool(lines and _OPENS_A_BLOCK.match(lines[0])) or any(line.startswith('"') for line in lines[1:2])
    # A first record that lost its end looks like the start of a block.
    one_a_line = len(lines) > 1 and lines[0].startswith("{") and lines[1].startswith("{") and lines[1].endswith("}")
    for number, written in _objects(text) if is_spread and not one_a_line else enumerate(text.lines(), 1):
        place = f"line {number}"
        if written is None:
            yield Entry(place, problem=TOO_LONG)
        elif (written := written.strip()) and not written.startswith(_REMARKS):
            try:
                values = list(_values(written))
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "too large or deep").removesuffix(" at")
                yield Entry(place, problem=f"not JSON ({cause}); write one object a line")
            else:
                yield from (Entry(place, record if record is not None else ()) for record in values)


def _values(written: str) -> Iterator[Any]:
    """Files that were joined can leave two objects on a line."""
    end = 0
    while end < len(written):
        value, end = _DECODER.raw_decode(written, end)
        yield from _records(value)
        while end < len(written) and written[end] in ", \t\ufeff":
            end += 1


def _records(value: Any) -> list[Any]:
    """An array, also one such as {"articles": [...]}, holds many."""
    if isinstance(value, dict) and "url" not in value:
        lists = [one for one in value.values() if one and isinstance(one, list) and isinstance(one[0], dict)]
        fields = {FIELD_OF.get(bare_name(name), bare_name(name)): one for name, one in value.items()}
        if len(lists) == 1 and "url" not in fields and not ("id" in fields and isinstance(fields.get("text"), str)):
            return lists[0]
    return value if isinstance(value, list) else [value]


def _objects(text: Text) -> Iterator[tuple[int, str | None]]:
    """The text of each outermost object, and of what does not belong between them, with its first line.

    Unlike a parser, this carries on after a faulty object.
    """
    parts: list[str] = []
    line = first_line = 1
    depth = size = 0
    in_string = escaped = False
    for piece in text.pieces():
        start, marks, escaped = 0, _MARK.finditer(piece, int(escaped)), False
        for mark in marks:
            if mark[0] in ('"', "\\"):
                in_string ^= mark[0] == '"'
                escaped = mark[0] == "\\"
            elif mark[0] == "{" and not in_string:
                if not depth:
                    if stray := piece[start : mark.start()].strip(_BETWEEN):
                        yield line, text.decoded(stray)
                    start, first_line = mark.start(), line
                depth += 1
            elif mark[0] == "}" and not in_string and depth and not (depth := depth - 1):
                parts.append(piece[start : mark.end()])
                yield first_line, None if size > MOST_RECORD_BYTES else text.decoded("".join(parts))
                parts, size, start = [], 0, mark.end()
        if depth:
            size += len(piece) - start
            if size <= MOST_RECORD_BYTES:
                parts.append(piece[start:])
        elif stray := piece[start:].strip(_BETWEEN):
            yield line, text.decoded(stray)
        if piece.endswith("\n"):
            line, in_string = line + 1, False
    if depth:
        yield first_line, None if size > MOST_RECORD_BYTES else text.decoded("".join(parts))
