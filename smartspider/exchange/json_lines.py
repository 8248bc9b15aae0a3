"""Reading JSON Lines, however it was saved."""

import codecs
import io
import json
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

MOST_LINE_BYTES = 20 * 2**20


class Line(NamedTuple):
    number: int
    record: Any
    problem: str | None = None


def read_json_lines(stream: io.BufferedReader) -> Iterator[Line]:
    for number, text in enumerate(_lines(stream), 1):
        if text is None:
            yield Line(number, None, f"longer than the limit of {MOST_LINE_BYTES >> 20} MB")
        elif text := text.strip().lstrip("\ufeff"):
            try:
                yield Line(number, json.loads(text, strict=False))
            except (ValueError, RecursionError) as error:
                yield Line(
                    number, None, f"not JSON ({getattr(error, 'msg', 'too large or deep')}); write one object a line"
                )


def _lines(stream: io.BufferedReader) -> Iterator[str | None]:
    """None stands for a line that is too long."""
    start = stream.peek(4)[:4]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in start[:2]:
        encoding = "utf-16-be" if start[0] == 0 else "utf-16-le"
    else:
        # Byte for byte, so that each line can be tried as UTF-8 by itself.
        for line in _bounded(io.TextIOWrapper(stream, "latin-1")):
            yield None if line is None else _decoded(line.encode("latin-1"))
        return
    yield from _bounded(io.TextIOWrapper(stream, encoding, "replace"))


def _bounded(text: IO[str]) -> Iterator[str | None]:
    while line := text.readline(MOST_LINE_BYTES):
        too_long = len(line) == MOST_LINE_BYTES and not line.endswith("\n")
        yield None if too_long else line
        while too_long and line and not line.endswith("\n"):
            line = text.readline(MOST_LINE_BYTES)


def _decoded(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", "replace")
