"""The pattern that URLs made by one script have in common."""

import re

_NUMBER = re.compile(r"\d+")
_DISTINCT_LEVELS = 3


def shape_of(key: str) -> str:
    """`https://a.test/cari?ukuran=2&warna=1` becomes `https://a.test/cari?*&*`."""
    address, _, query = key.partition("?")
    scheme, _, server, *segments = address.split("/")
    if len(segments) > 1 and not segments[-1]:
        segments.pop()
    first, *rest = segments or [""]
    # A lone segment is a page's own name, unless it is a script or a numbered series.
    head = _NUMBER.sub("*", first) if rest or query or not first or _is_numbered(first) else "*"
    shape = f"{scheme}//{server}/{head}" + "/*" * min(len(rest), _DISTINCT_LEVELS)
    if not query:
        return shape
    return shape + ("?*&*" if "&" in query else f"?{_NUMBER.sub('*', query.partition('=')[0])[:40]}=*")


def _is_numbered(segment: str) -> bool:
    return bool(_NUMBER.search(segment)) and len(re.findall(r"[A-Za-z]+", segment)) <= 2
