"""Seeds as people type them, on the command line or in a file."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from indexer.analysis import decode_text
from smartspider.errors import UsageError, UserError
from smartspider.urls import Address, parse_address
from smartspider.urls.address import ip_literal

MOST_FILE_BYTES = 10 * 2**20

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?://|(?!\d))", re.IGNORECASE)
_URL_HEADING = re.compile(
    r"(?:(?:seed|start|site|web)[ _-]?)?(?:urls?|seeds?|links?|tautan|domains?)|website|situs(?: web)?"
)
_LIST_MARK = re.compile(r"(?:[-*•]|\d+[.)])\s+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


class Seed(NamedTuple):
    address: Address
    scheme_guessed: bool = False


def gather_seeds(typed: Sequence[str], file: Path | None) -> list[Seed]:
    seeds = []
    for text in typed:
        try:
            seeds.append(parse_seed(text))
        except ValueError as error:
            hint = f"; for a list of seeds use --seeds {text}" if _is_file(text) else ""
            raise UsageError(f"the seed {error}{hint}") from None
    seeds += read_seeds(file) if file else []
    return list({seed.address.key: seed for seed in seeds}.values())


def parse_seed(text: str) -> Seed:
    """Raises ValueError with the end of a sentence that says what is wrong."""
    text = text.translate(_INVISIBLE).strip().strip("\"'<>“”‘’").strip()
    scheme = _SCHEME.match(text)
    if scheme and scheme[1].lower() not in ("http", "https"):
        raise ValueError(f"{text!r} is not an http or https address")
    address = parse_address(text if scheme else "http://" + text.removeprefix("//"))
    if not address or (not scheme and not _looks_like_a_site(text, address)):
        raise ValueError(f"{text!r} is not a web address such as https://example.com/")
    if "@" in text.split("//", 1)[-1].split("/")[0]:
        raise ValueError(f"for {address.host} holds a user name; send it with --header 'Authorization: ...' instead")
    local = address.host == "localhost" or ip_literal(address.host)
    if scheme or (address.port != 443 and (local or address.port != 80 or ":80" in text.split("/")[0])):
        return Seed(address)
    return Seed(parse_address("https://" + text.removeprefix("//")) or address, scheme_guessed=True)


def read_seeds(file: Path) -> list[Seed]:
    rows = list(_rows(_read(file)))
    seeds: list[Seed] = []
    column = None
    for line, cells in rows:
        headings = [n for n, cell in enumerate(cells) if _URL_HEADING.fullmatch(cell.lower())]
        if not seeds and headings:
            column = headings[0]
            continue
        chosen = cells[column : column + 1] if column is not None else cells
        found, problems = _seeds_among(chosen)
        seeds += found
        # Words above the first seed are a title or headings. Below it they would be a site silently left out.
        if not found and problems and (seeds or column is not None or any(map(_SCHEME_TYPO.match, chosen))):
            raise UserError(f"{file}, line {line}: {problems[0]}; correct it, or start the line with #")
    if not seeds:
        raise UserError(f"{file} holds no web address; write one a line, such as https://example.com/")
    return seeds


_SCHEME_TYPO = re.compile(r"\w+:/|https?\W|www\.", re.IGNORECASE)


def _seeds_among(cells: Sequence[str]) -> tuple[list[Seed], list[str]]:
    """In a row with a full address, a bare "Kompas.com" is the site's name and not another seed."""
    full = [cell for cell in cells if "://" in cell]
    seeds, problems = [], []
    for cell in filter(None, full or cells):
        try:
            seeds.append(parse_seed(cell))
        except ValueError as error:
            problems.append(str(error))
    return seeds, problems


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    lines = ["" if line.lstrip('" \t').startswith(("#", "sep=")) else line for line in text.split("\n")]
    delimiter = _delimiter([line for line in lines if line.strip()])
    if not delimiter:
        for number, line in enumerate(lines, 1):
            line = _LIST_MARK.sub("", re.split(r"\s#", line)[0].strip(), count=1).rstrip(",;")
            if line:
                yield number, re.split(r"[,;]?\s+|[,;](?=https?://)", line) if "://" in line else [line]
        return
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        if any(cell.strip() for cell in cells):
            yield reader.line_num, [cell.strip() for cell in cells]


def _delimiter(lines: Sequence[str]) -> str | None:
    """A comma or semicolon is legal inside a URL, so one only divides cells if some line shows it outside a URL."""
    for mark in "\t;,|":
        outside = re.compile(rf"^[^/]*{re.escape(mark)}|\"{re.escape(mark)}|{re.escape(mark)}\"")
        inside = re.compile(rf"{re.escape(mark)}(?:$|[^/]*\s)|/{re.escape(mark)}") if mark != "\t" else re.compile("\t")
        on_most_lines = 2 * sum(mark in line for line in lines) > len(lines)
        if on_most_lines and any(outside.search(line) or inside.search(re.split(r"\s#", line)[0]) for line in lines):
            return mark
    return None


def _read(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            content = stream.read(MOST_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"cannot read the seeds file {file}: {error.strerror}; check the path") from None
    if len(content) > MOST_FILE_BYTES:
        raise UserError(f"{file} is over {MOST_FILE_BYTES >> 20} MB, the limit for a seeds file; split it")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{file} is a workbook or document; save it as CSV or plain text")
    return decode_text(content)


def _looks_like_a_site(text: str, address: Address) -> bool:
    if _is_file(text) or any(map(str.isspace, text)):
        return False
    ending = address.host.rpartition(".")[2]
    named = "." in address.host and len(ending) > 1 and ending[0].isalpha() and ending not in ("txt", "csv", "yaml")
    return (
        named
        or address.host == "localhost"
        or bool(ip_literal(address.host))
        or (address.port != 80 and ending[0].isalpha())
    )


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except (OSError, ValueError):
        return False
