"""An alert's message: as many articles as the service takes at once, with crawled text that cannot act."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from indexer.io.printing import printable
from smartspider.monitoring.targets import escaped
from smartspider.urls.sites import is_stand_in

if TYPE_CHECKING:
    from apprise import NotifyBase

_LONGEST_TITLE = 200
_TITLE_MARKUP = len("<b></b><br />\r\n")  # where Apprise puts the title into the body
# Mail and webhooks take text as it is. A chat may read mentions and links even in what it is told is plain text.
_LITERAL_SERVICES = ("E-Mail", "JSON", "XML", "Form")
_ACTS_IN_A_CHAT = re.compile(r"(?<=@)(?=\S)|(?<=<)(?=[!@#])|(?<=\])(?=\()")
_ACTS_IN_AN_ADDRESS = re.compile(r"[<>\s]|\](?=\()|@(?=everyone|here|channel|all|room)", re.IGNORECASE)
_ZERO_WIDTH_SPACE = "\u200b"


class Headline(NamedTuple):
    title: str
    url: str


class Message(NamedTuple):
    title: str
    body: str
    articles: int  # how many it names


def compose(service: NotifyBase, name: str, headlines: Sequence[Headline], waiting: int) -> Message:
    """Names the first of `headlines`, at least one, and counts the rest of those `waiting`."""
    is_chat = str(service.service_name) not in _LITERAL_SERVICES
    inert = [_inert(headline, is_chat) for headline in headlines]

    def of(some: Sequence[Headline]) -> Message:
        parts = ["\n".join(filter(None, headline)) for headline in some]
        if more := waiting - len(some):
            parts.append(f"{more:,} more will follow.")
        return Message(f"{name}: {len(some):,} new article{'s' * (len(some) != 1)}", "\n\n".join(parts), len(some))

    if _fits(service, whole := of(inert)):
        return whole
    if count := bisect_left(range(1, len(inert)), True, key=lambda count: not _fits(service, of(inert[:count]))):
        return of(inert[:count])
    # Not even one fits, as in an SMS. Its title gives way first, and then an address that is too long by itself.
    title, url = inert[0]
    shorter = (of([Headline(_cut(title, size), link)]) for link in (url, "") for size in range(len(title), -1, -1))
    return next((one for one in shorter if one.body and _fits(service, one)), of(inert[:1]))


def _inert(headline: Headline, is_chat: bool) -> Headline:
    title, url = _cut(printable(headline.title).strip(), _LONGEST_TITLE), printable(headline.url)
    if title and is_stand_in(url):
        url = ""
    if not is_chat:
        return Headline(title, url)
    url = _ACTS_IN_AN_ADDRESS.sub(lambda found: quote(found[0]), url)
    return Headline(_ACTS_IN_A_CHAT.sub(_ZERO_WIDTH_SPACE, title), url)


def _cut(text: str, size: int) -> str:
    return text if len(text) <= size else text[:size] and text[: size - 1] + "…"


def _fits(service: NotifyBase, message: Message) -> bool:
    """Counted as it is sent, escapes and all, and in bytes, which is the most that any service counts."""
    text, room = message.body, service.body_maxlen
    if service.title_maxlen <= 0 or service.overflow_amalgamate_title:
        text, room = f"{message.title}\n{text}", room - _TITLE_MARKUP
    if 0 < service.body_max_line_count <= text.count("\n"):
        return False
    return len(service.dialect_convert(*escaped(service, text)).encode()) <= room
