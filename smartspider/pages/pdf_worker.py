"""A program of its own: a PDF on standard input, its raw text as JSON on standard output.

PDFium is C++, and a damaged file can crash it, stall it or fill the memory. Here that costs one process.
It is run by its path and imports next to nothing of the project, so that it starts quickly.
"""

import contextlib
import json
import sys
import time
from typing import Any

from indexer.io.orphans import end_with

_MOST_MEMORY = 2**30
_OPENING_LINES = 25


def read(body: bytes, most_pages: int, most_characters: int, seconds: float) -> dict[str, Any]:
    import pypdfium2 as pdfium

    deadline = time.monotonic() + seconds
    try:
        document = pdfium.PdfDocument(body)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        return {"problem": "encrypted" if locked else "damaged"}
    pages: list[str] = []
    opening: list[tuple[str, float]] = []
    characters = damaged = 0
    for number in range(min(len(document), most_pages)):
        try:
            with contextlib.closing(document[number]) as page:
                layer = page.get_textpage()
                pages.append(layer.get_text_range()[:most_characters])
                opening = opening or _opening(pdfium.raw, layer, pages[-1])
        except pdfium.PdfiumError:
            pages.append("")
            damaged += 1
        characters += len(pages[-1])
        if characters >= most_characters or time.monotonic() > deadline:
            break
    if damaged == len(pages):
        return {"problem": "damaged"}
    stated = {}
    for name in ("Title", "Author", "CreationDate"):
        with contextlib.suppress(UnicodeError):
            stated[name] = document.get_metadata_value(name)
    return {"pages": pages, "count": len(document), "damaged": damaged, "opening": opening, "stated": stated}


def _opening(raw: Any, layer: Any, text: str) -> list[tuple[str, float]]:
    """The first lines of a page, each with the size of its type."""
    lines, start = [], 0
    for line in text.split("\r\n")[:_OPENING_LINES]:
        if letters := [place for place, character in enumerate(line) if character.isalnum()]:
            index = raw.FPDFText_GetCharIndexFromTextIndex(layer, start + letters[len(letters) // 2])
            matrix = raw.FS_MATRIX()
            raw.FPDFText_GetMatrix(layer, index, matrix)
            # Some programs set every font at size 1 and scale it.
            lines.append((line, round(raw.FPDFText_GetFontSize(layer, index) * abs(complex(matrix.c, matrix.d)), 1)))
        start += len(line) + 2
    return lines


def _limit_resources(seconds: float) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: int(3 * seconds) + 1, resource.RLIMIT_AS: _MOST_MEMORY}
        for name, most in limits.items():
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(name, (most, most))


if __name__ == "__main__":
    end_with(int(sys.argv[4]))
    _limit_resources(float(sys.argv[3]))
    json.dump(read(sys.stdin.buffer.read(), int(sys.argv[1]), int(sys.argv[2]), float(sys.argv[3])), sys.stdout)
