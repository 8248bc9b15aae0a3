"""Who wrote a page."""

import re
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborHTMLParser

from smartspider.pages.body.selection import Surroundings
from smartspider.pages.bylines import LONGEST_BYLINE
from smartspider.pages.cleaning import letters, one_line
from smartspider.pages.schema_org import Item, Schema

MAX_AUTHOR = 200

_META_NAMES = ("author", "article:author", "content_author", "parsely-author", "citation_author", "dc.creator", "byl")
_ROLE = (
    r"(?:(?:written|posted|story|words) )?by|(?:(?:ditulis|diposting|diposkan) )?oleh|penulis|reporter|pewarta|author"
)
_CREDIT = re.compile(rf"(?:^|[|•·/,–—-] |(?<=\d) |(?<=WIB) )(?:{_ROLE})(?: ?: ?| |$)", re.I)
_REPORT = re.compile(r"Laporan (?:Wartawan|Reporter|Kontributor) [^,]{1,40}, ")
_NAME_END = re.compile(
    r" [-–—/] |[|•·(\d]|\b(?:on|in|at|for|pada|di|pukul|editor|published|posted|updated|last|reviewed"
    r"|senin|selasa|rabu|kamis|jum'?at|sabtu|minggu|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
    r"|\b(?:jan|feb|mar|apr|may|jun"
    r"|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d"
    r"|, (?:\w+ ){0,2}(?:writers?|reporters?|correspondents?|contributors?|press)\b",
    re.I,
)
_PARTICLES = frozenset({"and", "dan", "&", "bin", "binti", "de", "del", "da", "van", "von", "der", "al", "dr."})
_NOBODY = frozenset({"", "admin", "administrator", "author", "editor", "unknown", "anonymous", "user", "null", "none"})
_ADDRESS = re.compile(r"://|@|^www\.|^/|[{}<>]")


def find_author(
    tree: LexborHTMLParser, meta: dict[str, str], schema: Schema, items: list[Item], near: Surroundings, site: set[str]
) -> str | None:
    """The writers' names. The site's own name, an address or an account such as "admin" is no author."""

    def candidates() -> Iterator[list[str]]:
        yield from (schema.names(item.get("author")) for item in items)
        yield from ([name] for name in _credited(near.between))
        yield from ([name] for name in _beside_site([*near.between, *near.before[-2:]], site))
        # Templates fill these with the publisher's name: "Kabar Cyber Media".
        stated = (one_line(meta[name]) for name in _META_NAMES if name in meta)
        yield from ([name] for name in stated if site.isdisjoint(map(letters, name.split())))
        yield from ([name] for name in _credited(near.before[-2:]))
        lines = [line for line in (*near.between, *near.before[-2:]) if len(line) <= LONGEST_BYLINE]
        for node in tree.css("a[rel~=author], .author-name, .author, .byline a")[:5] if lines else ():
            if _is_name(name := one_line(node.text())) and any(name in line for line in lines):
                yield [name]
        # After the text, a bare "by" credits a teaser or a comment.
        yield from ([name] for name in _credited([line for line in near.after if ":" in line[:12]]))

    for names in candidates():
        names = [name.strip('"“” ') for name in names]
        names = [name[credit.end() :] if (credit := _CREDIT.match(name)) else name for name in names]
        names = [name for name in names if letters(name) not in _NOBODY | site and not _ADDRESS.search(name)]
        if names := [name for name in names if len(name) <= 100 and not name.isdigit()]:
            return ", ".join(names)[:MAX_AUTHOR]
    return None


def _credited(lines: Sequence[str]) -> Iterator[str]:
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if len(line) <= LONGEST_BYLINE and (credit := _CREDIT.search(line) or _REPORT.match(line)):
            name = one_line(_NAME_END.split(line[credit.end() :] or following[:LONGEST_BYLINE])[0]).strip(" ,:-–—")
            if _is_name(name):
                yield name


def _beside_site(lines: Sequence[str], site: set[str]) -> Iterator[str]:
    """Indonesian portals sign "Sari Dewi - kabarNews"."""
    for line in lines:
        name, _, outlet = line.partition(" - ")
        signed = 0 < len(outlet.split()) <= 2 and letters(outlet).startswith(tuple(one for one in site if len(one) > 3))
        if signed and len(name.split()) <= 4 and _is_name(name):
            yield name


def _is_name(text: str) -> bool:
    words = text.split()
    return 0 < len(words) <= 10 and words[0][0].isupper() and all(w[0].isupper() or w in _PARTICLES for w in words)
