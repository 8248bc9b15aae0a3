"""Whether a page says anything that the recent pages of its URL pattern did not."""

import re
from collections import OrderedDict
from collections.abc import Iterable
from urllib.parse import unquote

NEW_PHRASES_NEEDED = 6
_MOST_PATTERNS = 200
_MOST_PHRASES = 5000
_MOST_CHARACTERS = 1200

_WORD = re.compile(r"\w+")
# A calendar's pages differ in these alone.
_CALENDAR = re.compile(
    r"\b(?:(?:19|2\d)\d\d|(?:jan|[fp]eb|mar|apr|ma[yi]|mei|ju[nl]|aug|agu|sep|o[ck]t|no[vp]|de[cs])"
    r"(?:uar[yi]|ruar[yi]|ch|et|il|[eyi]|ust|stus|tember|ober|ember)?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|senin|selasa|rabu|kamis|jumat|sabtu|minggu)\b"
)


class Novelty:
    def __init__(self) -> None:
        self._seen: OrderedDict[str, set[int]] = OrderedDict()

    def is_new(self, shape: str, url: str, text: str) -> bool:
        seen = self._memory(shape)
        lines = [line for line in text.split("\n") if hash(line) not in seen]
        seen.update(map(hash, lines))
        fresh = " ".join(lines)
        half = _MOST_CHARACTERS // 2
        sample = fresh if len(fresh) <= _MOST_CHARACTERS else f"{fresh[:half]} {fresh[-half:]}"
        # Generated pages repeat the values in their address.
        echoed = set(_WORD.findall(unquote(url.split("/", 3)[-1]).lower()))
        echoed |= {word.lstrip("0") for word in echoed}
        words = ["" if word in echoed else word for word in _WORD.findall(_CALENDAR.sub("_", sample.lower()))]
        phrases = set(map(hash, zip(words, words[1:], words[2:], strict=False))) - seen
        seen |= phrases
        return len(phrases) >= NEW_PHRASES_NEEDED

    def count_new_links(self, shape: str, url_ids: Iterable[int]) -> int:
        seen = self._memory(shape)
        new = set(url_ids) - seen
        seen |= new
        return len(new)

    def _memory(self, shape: str) -> set[int]:
        seen = self._seen.pop(shape, set())
        self._seen[shape] = seen if len(seen) < _MOST_PHRASES else set()
        if len(self._seen) > _MOST_PATTERNS:
            self._seen.popitem(last=False)
        return self._seen[shape]
