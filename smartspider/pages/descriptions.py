"""The text of a vacancy or an event that is only in its page's markup."""

import html
import re

from selectolax.lexbor import LexborHTMLParser

from indexer.io import outline
from indexer.io.decoding import undoubled
from smartspider.pages.body.blocks import read_layout
from smartspider.pages.body.outlining import outline_of
from smartspider.pages.body.page import Page
from smartspider.pages.body.selection import MainText
from smartspider.pages.cleaning import letters, without_controls
from smartspider.pages.nesting import Unreadable, parse_within_limit
from smartspider.pages.schema_org import Item

SHORTEST_DESCRIPTION = 40
PLACEHOLDER = re.compile(r"\b(?:javascript|loading|please wait|memuat|(?:mohon|harap) tunggu)\b", re.IGNORECASE)
_LONGEST_DESCRIPTION = 200_000
_LONGEST_NOTICE = 150
_MOST_LINKS = 3
_MOST_ESCAPINGS = 3
_TAGS = "p|br|div|span|ul|ol|li|h[1-6]|b|strong|i|em|u|a|table|section|font|pre"
_TAG = re.compile(rf"</?(?:{_TAGS})(?=[\s/>])", re.I)
_ESCAPED_TAG = re.compile(rf"&(?:amp;)*(?:lt|#0*60|#x3c);/?(?:{_TAGS})(?=[\s/&>])", re.I)
_BREAKS = re.compile(r"<(?:p|br|div|li)[\s/>]", re.I)


def is_blank(tree: LexborHTMLParser, title: str, text: str) -> bool:
    """Whether a page has neither a text of its own nor a list of links."""
    if text not in ("", title) and not (len(text) <= _LONGEST_NOTICE and PLACEHOLDER.search(text)):
        return False
    return len(tree.css("a[href]:not(:is(nav, header, footer, aside, noscript) a)")) <= _MOST_LINKS


def described(advert: Item, shown: MainText) -> MainText | None:
    """Its description, if that says far more than the page shows, and then what else the page says."""
    stated = advert.get("description")
    stated = stated[0] if isinstance(stated, list) and stated else stated
    stated = stated.get("@value") if isinstance(stated, dict) else stated
    size = sum(map(len, shown.lines))
    least = max(SHORTEST_DESCRIPTION, 2 * size if size > _LONGEST_NOTICE else size + 1)
    if not isinstance(stated, str) or len(stated) < least:
        return None
    try:
        found = _read(stated[:_LONGEST_DESCRIPTION])
    except Unreadable:
        return None
    if sum(map(len, found.lines)) < least:
        return None
    said = letters("".join(found.lines))
    own = shown.lines if size > _LONGEST_NOTICE else [line for line in shown.lines if not PLACEHOLDER.search(line)]
    rest = [line for line in own if letters(line) not in said]
    return found._replace(lines=found.lines + rest, around_headline=shown.around_headline)


def _read(stated: str) -> MainText:
    layout = read_layout(parse_within_limit(_as_markup(stated).encode()))
    texts = (without_controls(undoubled(html.unescape(text))) for text in layout.texts)
    lines = {block: text for block, text in enumerate(texts) if text.strip()}
    found = outline.blocks(outline_of(Page(layout), lines)) if lines else []
    # The page itself has none of these anchors.
    plain = (block._replace(anchor="") for block in found if block.kind not in (outline.ENTRY, outline.LEFT_OUT))
    return MainText(list(lines.values()), outline=outline.written(plain))


def _as_markup(stated: str) -> str:
    """Boards give HTML, HTML that was escaped once or twice, or plain text."""
    stated = without_controls(stated)
    for _ in range(_MOST_ESCAPINGS):
        if len(_ESCAPED_TAG.findall(stated)) > len(_TAG.findall(stated)):
            stated = html.unescape(stated)
    if not _TAG.search(stated):
        stated = stated.replace("<", "&lt;")
    return stated if _BREAKS.search(stated) else stated.replace("\n", "<br>")
