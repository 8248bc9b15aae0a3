"""What a site's robots directives mean for a visit, whether it is crawled or imported."""

import re
from collections.abc import Iterable

from smartspider.base.phrases import phrase
from smartspider.visits.outcomes import Cause, Status
from smartspider.visits.visit import Visit

PRODUCT = "smartspider"

_VALUED_DIRECTIVES = ("unavailable_after", "max-snippet", "max-image-preview", "max-video-preview")


def header_directives(values: Iterable[str]) -> frozenset[str]:
    """From the X-Robots-Tag headers. A directive after "googlebot:" is for that crawler alone."""
    directives = set()
    for value in values:
        ours = True
        for part in value.lower().split(","):
            name, colon, rest = (piece.strip() for piece in part.partition(":"))
            if colon and (name in _VALUED_DIRECTIVES or " " in name):
                continue
            ours = name.partition("/")[0] in (PRODUCT, "*") if colon else ours
            if ours and ":" not in rest:  # "max-image-preview: none" does not mean "none"
                directives.update(re.split(r"[\s;]+", rest if colon else name))
    return frozenset(directives)


def heed_noindex(visit: Visit, in_headers: frozenset[str], in_page: frozenset[str] = frozenset()) -> None:
    outcome = Status.EXCLUDED, phrase("robots.noindex"), Cause.NOINDEX
    if in_headers & {"noindex", "none"}:
        visit.turn_away(*outcome)  # a header can be lifted while the page stays "not modified"
    elif "noindex" in in_page:
        visit.decide(*outcome)
