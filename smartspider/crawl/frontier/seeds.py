"""Seeds as people type them, on the command line or in a file."""

import re
from collections.abc import Iterator, Sequence
from os.path import isfile
from pathlib import Path
from typing import NamedTuple

from indexer.io.decoding import decode_text, read_saved
from indexer.io.tables import Cells, OpenQuote, readings, split_rows
from smartspider.base.errors import UsageError, UserError
from smartspider.urls import Address, parse_address
from smartspider.urls.address import ip_literal

MOST_FILE_BYTES = 10 * 2**20

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?://|(?!\d))", re.IGNORECASE)
_URL_HEADING = re.compile(
    r"(?:(?:seed|start|site|web)[ _-]?)?(?:urls?|seeds?|links?|tautan|domains?)|website|situs(?: web)?"
)
_MEANT_AS_ADDRESS = re.compile(r"\w+:/|https?\W|www\.|[\w-]+\.[a-z]{2,}(?:[\s/]|$)", re.IGNORECASE)
_FULL = re.compile(r"\W*\w+://")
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
            hint = f"; for a list of seeds use --seeds {text}" if isfile(text) else ""  # noqa: PTH113 - no OSError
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
    has_port = address.port != 80 or text.removeprefix("//").partition("/")[0].endswith(":80")
    if scheme or (address.port not in (443, 8443) and (local or has_port)):
        return Seed(address)
    return Seed(parse_address("https://" + text.removeprefix("//")) or address, scheme_guessed=True)


def read_seeds(file: Path) -> list[Seed]:
    try:
        rows = list(_rows(decode_text(read_saved(file, UserError, MOST_FILE_BYTES >> 20))))
    except OpenQuote as error:
        raise UserError(f"{file} is not readable as CSV; line {error.line}: {error}") from None
    seeds: list[Seed] = []
    column = None
    for line, cells in rows:
        if not seeds and (headings := [n for n, cell in enumerate(cells) if _URL_HEADING.fullmatch(cell.lower())]):
            # Beside "URL", a "Website" column holds names. A heading on its own may be a title.
            column = min(headings, key=lambda n: "url" not in cells[n].lower()) if sum(map(bool, cells)) > 1 else None
            continue
        chosen = cells if column is None else cells[column : column + 1]
        found, problems = _seeds_among(chosen)
        # Words above the first seed are a title or headings. Below it they would be a site silently left out.
        expected = seeds or column is not None or any(map(_MEANT_AS_ADDRESS.match, chosen))
        if problems and (any(map(_FULL.match, chosen)) or (expected and not found)):
            raise UserError(f"{file}, line {line}: {problems[0]}; correct it, or start the line with #")
        seeds += found
    if not seeds:
        raise UserError(f"{file} holds no web address; write one a line, such as https://example.com/")
    return seeds


def _seeds_among(cells: Sequence[str]) -> tuple[list[Seed], list[str]]:
    """In a row with a full address, a bare "Kompas.com" is the site's name and not another seed."""
    full = list(filter(_FULL.match, cells))
    seeds, problems = [], []
    for cell in filter(None, full or cells):
        try:
            seeds.append(parse_seed(cell))
        except ValueError as error:
            problems.append(str(error))
    return seeds, problems


def _rows(text: str) -> Iterator[Cells]:
    lines = ["" if line.lstrip('" \t').startswith(("#", "sep=")) else line for line in text.split("\n")]
    bare = [re.split(r"\s#", line)[0].strip(" ") for line in lines]
    filled = list(filter(str.strip, bare))
    for delimiter in readings("\n".join(bare)):
        if _divides_cells(delimiter, filled):
            yield from split_rows("\n".join(lines), delimiter)
            return
    for number, line in enumerate(bare, 1):
        if line := _LIST_MARK.sub("", line.strip(), count=1).rstrip(",;"):
            several = "://" in line or _MEANT_AS_ADDRESS.match(line)
            yield number, re.split(r"[,;]?\s+|[,;](?=https?://)", line) if several else [line]


def _divides_cells(mark: str, lines: Sequence[str]) -> bool:
    """A comma or semicolon is legal inside a URL, so one only divides cells if some line shows it outside a URL."""
    # Before any path, beside a quote or a slash, at the end, or followed by words.
    divides = re.compile(rf'\t|^[^/]*[{mark}]|["/][{mark}]|[{mark}](?:"|$|(?!\d)[^/]*\s)')
    marked = [line for line in lines if mark in line]
    return 2 * len(marked) > len(lines) and any(map(divides.search, marked))


def _looks_like_a_site(text: str, address: Address) -> bool:
    if isfile(text) or any(map(str.isspace, text)):  # noqa: PTH113
        return False
    ending = address.host.rpartition(".")[2]
    named = "." in address.host and len(ending) > 1 and ending[0].isalpha() and ending not in ("txt", "csv", "yaml")
    return (
        named
        or address.host == "localhost"
        or bool(ip_literal(address.host))
        or (address.port != 80 and ending[0].isalpha())
    )
