"""Recognises what a file holds by its content, and hands it to its reader."""

import io
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote

from smartspider.base.errors import UserError
from smartspider.exchange.csv_reading import find_heading, read_csv
from smartspider.exchange.entries import Entry
from smartspider.exchange.json_lines import read_json
from smartspider.exchange.packing import plain_name
from smartspider.exchange.parquet import read_parquet
from smartspider.exchange.saved_page import MOST_PAGE_BYTES, NOWHERE, TOO_LARGE, Addresses, page_entry
from smartspider.exchange.streams import START_BYTES, Damaged, Source, Text, open_input, unpacked
from smartspider.pages import File, Form, Unreadable, form_of, parse_html
from smartspider.pages.files import saved_type

_PACKAGES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_TAR_MARKS = (b"ustar\0", b"ustar  \0")
_JSON_START = re.compile(r'\s*(?:\{\s*(?:["\']|$)|\[\s*(?:[{\]]|$))')
_HAS_ADDRESS = re.compile(r'"(?:url|link)"\s*:', re.IGNORECASE)
_HAS_ID = re.compile(r'"_?id"\s*:', re.IGNORECASE)
_HAS_TEXT = re.compile(r'"(?:text|content|body)"\s*:', re.IGNORECASE)
_PAGE_PARTS = re.compile(r"(.+)[_-](?:files|berkas)")  # where a browser puts a page's pictures and frames
_TEXT_ENDINGS = (".txt", ".text", ".md", ".rst")
_OTHER_ENDINGS = (".css", ".js", ".svg", ".xml", ".rss", ".orig")
_UNKNOWN = 'not a known format; give JSON Lines, CSV with "text" and "url" or "id", Parquet, WARC or saved pages'


def read_entries(root: Path, base_url: str | None, warn: Callable[[str], None]) -> Iterator[tuple[Path, Entry]]:
    """Everything in a file, or in a folder and those below it."""
    addresses, in_folder = Addresses(root, base_url, warn), root.is_dir()
    for path in _files(root, warn) if in_folder else [root]:
        entry = Entry("")
        try:
            with open_input(path) as stream:
                for entry in _entries(path, unpacked(stream), addresses, in_folder):
                    yield path, entry
        except Damaged as error:
            yield path, Entry(entry.place and f"after {entry.place}", problem=str(error))
        except (UserError, OSError) as error:
            if not in_folder:
                raise
            yield path, Entry("", problem=str(error))


def _files(root: Path, warn: Callable[[str], None]) -> Iterator[Path]:
    for folder, folders, names in os.walk(root, onerror=lambda error: warn(f"{error.filename}: {error.strerror}")):
        pages = {Path(name).stem for name in names}
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".") and not ((parts := _PAGE_PARTS.fullmatch(name)) and parts[1] in pages)
        )
        paths = (Path(folder, name) for name in sorted(names) if not name.startswith("."))
        yield from filter(Path.is_file, paths)


def _entries(path: Path, source: Source, addresses: Addresses, in_folder: bool) -> Iterator[Entry]:
    """In a folder, a file that holds no articles is no mistake."""
    start, name = source.start, plain_name(path)
    if start.startswith(b"WARC/"):
        from smartspider.exchange.warc_reading import read_warc

        return read_warc(source)
    if start.startswith(b"PAR1"):
        return read_parquet(source, path if path.is_file() and _is_plain(path) else None)
    if start.startswith(_PACKAGES) or start.startswith(_TAR_MARKS, 257):
        problem = "a workbook or a packed file; save the sheet as CSV, or unpack it"
        return iter([Entry("", problem=None if in_folder else problem)])
    if in_folder and name.partition("?")[0].endswith(_OTHER_ENDINGS):
        return iter([Entry("")])
    content_type = saved_type(start, name)
    if start.startswith(b'{"') or (content_type == "text/plain" and not start.startswith(b"%PDF-")):
        is_named_text = name.endswith(_TEXT_ENDINGS)
        if records := _records(Text(source), name, strictly=in_folder or is_named_text):
            return records
        if not is_named_text:
            io.BufferedReader(source).read(START_BYTES)  # raises Damaged, if that is why nothing was recognised
            return iter([Entry("", problem=None if in_folder or not start.strip() else _UNKNOWN)])
    if not (form := form_of(start, content_type)):
        return iter([Entry("", problem=None if in_folder else _UNKNOWN)])
    return iter([_page(path, io.BufferedReader(source).read(MOST_PAGE_BYTES + 1), form, addresses)])


def _is_plain(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _records(text: Text, name: str, strictly: bool) -> Iterator[Entry] | None:
    """`strictly` asks for the fields of an article, where the file may well be something else."""
    lines = [line for line in text.first_lines if line.strip()]
    heading = None if lines and _JSON_START.match(lines[0]) else find_heading(text)
    if heading and {"url", "text"} <= heading.fields:
        return read_csv(text, heading)
    if strictly:
        start = "".join(lines)
        is_table = name.endswith((".csv", ".tsv"))
        # Much else has an id and a body, such as the replies of a mirrored site's API.
        is_named = _HAS_ADDRESS.search(start) or (name.endswith((".jsonl", ".ndjson")) and _HAS_ID.search(start))
        is_json = lines and _JSON_START.match(lines[0]) and is_named and _HAS_TEXT.search(start)
        return read_json(text) if is_json else read_csv(text, heading) if heading and is_table else None
    if any(line.lstrip().startswith(("{", "[{")) or _JSON_START.match(line) for line in lines):
        return read_json(text)
    return read_csv(text, heading) if heading else None


def _page(path: Path, body: bytes, form: Form, addresses: Addresses) -> Entry:
    if len(body) > MOST_PAGE_BYTES:
        return Entry("", problem=TOO_LARGE)
    try:
        unplaced = f"{NOWHERE}/{quote(path.name, errors='replace')}"
        page = parse_html(body, unplaced) if form is Form.HTML else None
        url = addresses.of(path, body, page)
        # Its relative links, and its site's name in its title, can only be read once its address is known.
        return page_entry("", url, parse_html(body, url) if page else File(form, body, url), body)
    except (ValueError, Unreadable) as error:
        return Entry("", problem=str(error))
