"""Where a reference leads, by the WHATWG URL standard and HTML's declarative refresh."""

import codecs
import re
from urllib.parse import quote

import can_ada

# A longer wait is a page that is meant to be read before it moves on.
MAX_REFRESH_SECONDS = 10

_LEFT_TO_THE_PARSER = bytes(range(128)).replace(b"#", b"")
_WITHOUT_ENCODER = ("utf", "replacement", "x-user-defined")  # queries go in UTF-8
_REFRESH = re.compile(
    r"""\s* (?: 0*(?P<seconds>\d{1,9}) | (?=\.) ) (?: \.[\d.]*+ )? (?=[;,\s]) \s*+ [;,]? \s*+ (?: url \s*+ = \s*+ )?
        (?: '(?P<single>[^']*) | "(?P<double>[^"]*) | (?P<bare>.*) )""",
    re.ASCII | re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


class Resolver:
    def __init__(self, base: str, encoding: str = "utf-8") -> None:
        """`encoding` is that of the page in which the references stand."""
        self._base = _parse_base(base)
        self._query_encoding = None if encoding.startswith(_WITHOUT_ENCODER) else encoding

    def resolve(self, reference: str | None) -> str | None:
        """The http(s) address without its fragment, or None if there is none."""
        if reference is None:
            return None
        if self._query_encoding and not reference.isascii():
            # The library knows only UTF-8, which is right for all but the query.
            path, mark, query = reference.partition("#")[0].partition("?")
            reference = path + mark + quote(query, _LEFT_TO_THE_PARSER, self._query_encoding, "url-query")
        try:
            url = (self._base + reference).href
        except (ValueError, TypeError):  # the latter for half a surrogate pair
            return None
        return url.partition("#")[0] if url.startswith(("https:", "http:")) else None

    def refresh(self, content: str, page_url: str) -> str | None:
        """The other page to which a Refresh header or meta tag promptly leads."""
        parts = _REFRESH.match(content)
        if not parts or int(parts["seconds"] or 0) > MAX_REFRESH_SECONDS:
            return None
        target = self.resolve(parts["single"] or parts["double"] or parts["bare"] or None)
        return target if target != self.resolve(page_url) else None


def redirect_target(url: str, location: bytes) -> str:
    """Where a Location header leads, byte for byte; "" if that is no web address."""
    reference = quote(location.strip(), _LEFT_TO_THE_PARSER + b"#")
    return Resolver(url).resolve(reference or None) or ""


def _parse_base(base: str) -> can_ada.URL:
    try:
        return can_ada.parse(base)
    except (ValueError, TypeError):
        return can_ada.parse("about:blank")  # against which only absolute references resolve


def _as_character_references(error: UnicodeError) -> tuple[str, int]:
    """A letter that the page's encoding lacks is sent as an escaped `&#1234;`."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(f"%26%23{ord(letter)}%3B" for letter in error.object[error.start : error.end]), error.end


codecs.register_error("url-query", _as_character_references)
