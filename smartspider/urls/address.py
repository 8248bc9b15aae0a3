"""One key for every spelling of a page's address (RFC 3986, section 6.2)."""

import ipaddress
import re
import string
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

import idna

DEFAULT_PORTS = {"http": 80, "https": 443}

_PARTS = re.compile(r"(https?)://([^/?#\\]*)([^?#]*)(?:\?([^#]*))?", re.IGNORECASE)
_AUTHORITY = re.compile(r"(?:.*@)?(\[[^\]]+\]|[^:]+)(?::([0-9]{0,5}))?")
_HOST = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*")
_NEEDS_QUOTING = re.compile(r"[^!#-;=?-_a-~]")
_LEFT_AS_LINKED = "".join(mark for mark in string.punctuation if mark not in '"<>`')
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})?")
# The unreserved characters, and the marks that some programs escape and others do not, with no change of meaning.
_SAME_ESCAPED = frozenset(string.ascii_letters + string.digits + "-._~" + "!'()*[]{}|^")
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid)=[^/;]*|/\(S\([a-z0-9]{24}\)\)(?=/)", re.IGNORECASE)
# Names such as `ref`, `source` and a short `sid` often choose the content, so they stay.
_IGNORED_PARAMETER = re.compile(
    r"""(?: utm_\w+ | mtm_\w+ | pk_(?:campaign|kwd|source|medium) | mc_[ce]id | _ga | _gl | _hsenc | _hsmi | mkt_tok
          | (?:fb|g|d|y|ms|tt|tw)cl(?:k)?id | gclsrc | gad_source | [gw]braid | igshid | srsltid
          | phpsessid | jsessionid | aspsessionid\w* | cfid | cftoken | oscsid | zenid ) (?:=|$)
      | (?: sid | sessid | session_?id ) = [\w-]{16,} $""",
    re.IGNORECASE | re.VERBOSE,
)


class Address(NamedTuple):
    url: str  # as it was linked, with only what HTTP cannot carry escaped
    key: str
    origin: str  # scheme://host, and :port unless it is the scheme's own
    host: str  # lower-case ASCII; IPv6 in brackets
    port: int


def parse_address(url: str) -> Address | None:
    """None unless `url` is a well-formed absolute http or https address."""
    parts = _PARTS.match(url.strip())
    if not parts:
        return None
    scheme, authority, path, query = parts.groups()
    server = _parse_server(scheme.lower(), authority)
    if not server:
        return None
    origin, host, port = server
    path = _without_dot_segments(_quoted(path.replace("\\", "/")) or "/")
    linked = origin + path
    key = origin + _without_dot_segments(_PATH_SESSION.sub("", _normal_escapes(path)) or "/")
    if query is not None:
        linked += "?" + "`".join(map(_quoted, query.split("`")))  # browsers escape a backtick only in the path
        pairs = _normal_escapes(_quoted(query)).replace("%20", "+").split("&")
        # A stable sort by name: the order of one name's values can carry meaning.
        kept = sorted((p for p in pairs if p and not _IGNORED_PARAMETER.match(p)), key=lambda p: p.partition("=")[0])
        key += "?" + "&".join(kept) if kept else ""
    return Address(linked, key, origin, host, port)


def ip_literal(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    if ":" not in host and not host.rstrip("]")[-1:].isdigit():
        return None  # as for nearly every host, without the cost of two exceptions
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


@lru_cache(maxsize=4096)
def _parse_server(scheme: str, authority: str) -> tuple[str, str, int] | None:
    parts = _AUTHORITY.fullmatch(authority)
    host = _ascii_host(parts[1]) if parts else None
    if not parts or not host:
        return None
    port = int(parts[2] or DEFAULT_PORTS[scheme])
    if not 0 < port < 65536:
        return None
    return f"{scheme}://{host}" + ("" if port == DEFAULT_PORTS[scheme] else f":{port}"), host, port


def _ascii_host(host: str) -> str | None:
    if host.startswith("["):
        address = ip_literal(host)
        return f"[{address}]" if address and address.version == 6 and "%" not in host else None
    host = unquote(host).lower()
    if not host.isascii():
        try:
            host = idna.encode(host, uts46=True).decode()
        except UnicodeError:
            return None
    host = host.removesuffix(".")
    return host if len(host) <= 253 and _HOST.fullmatch(host) else None


def _quoted(text: str) -> str:
    return quote(text, safe=_LEFT_AS_LINKED, errors="replace") if _NEEDS_QUOTING.search(text) else text


def _normal_escapes(text: str) -> str:
    def normal(escape: re.Match[str]) -> str:
        if not escape[1]:
            return "%25"
        character = chr(int(escape[1], 16))
        return character if character in _SAME_ESCAPED else escape[0].upper()

    return _ESCAPE.sub(normal, text) if "%" in text else text


def _without_dot_segments(path: str) -> str:
    if "/." not in path:
        return path
    segments = path.split("/")[1:]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/" + "/".join(kept)
