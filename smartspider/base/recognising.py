"""Finds the phrase in a reason that an earlier release stored as English text."""

import re
from functools import cache, lru_cache
from string import Formatter
from typing import Any

from smartspider.base.phrases import Phrase, joined, wordings

_LONGEST = 600
_MOST_CLAUSES = 8
_NOT_REASONS = ("notice.", "summary.", "remedy.", "outcome.", "import.", "status.", "why.", "field.", "error.")
_COUNTS = ("n", "total", "status")
_MAY_BE_PHRASES = ("reason", "terms", "kind", "how")
_NUMBER = r"-?\d[\d,]{0,15}(?:\.\d{1,9})?"


def recognised(text: str) -> str:
    """Always the same English sentence. It stays plain text where no wording fits."""
    if isinstance(text, Phrase) or len(text) > _LONGEST or text.count("; ") > _MOST_CLAUSES:
        return text
    return _recognised(text)


@lru_cache(maxsize=1024)
def _recognised(text: str) -> str:
    for code, pattern, numbers in _patterns():
        if (found := pattern.fullmatch(text)) and (whole := _filled(code, found.groupdict(), numbers)) == text:
            return whole
    head, _, last = text.rpartition("; ")
    return joined("; ", [_recognised(head), _recognised(last)]) if head and last else text


def _filled(code: str, parts: dict[str, str], numbers: frozenset[str]) -> str:
    """Empty if the reason inside it is not known, as then the likeness may be chance."""
    values: dict[str, Any] = {}
    for name, part in parts.items():
        if name in numbers:
            values[name] = (float if "." in part else int)(part.replace(",", ""))
        else:
            values[name] = _recognised(part) if name in _MAY_BE_PHRASES else part
    if "score" in parts:
        values["digits"] = len(parts["score"].partition(".")[2])
    return Phrase(code, values) if "reason" not in values or isinstance(values["reason"], Phrase) else ""


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], frozenset[str]]]:
    """Those with the most fixed text come first."""
    known = [
        (code, list(Formatter().parse(wording)))
        for code, wording in wordings("en").items()
        if isinstance(wording, str) and not code.startswith(_NOT_REASONS)
    ]
    known.sort(key=lambda entry: -sum(len(piece[0]) for piece in entry[1]))
    patterns = []
    for code, pieces in known:
        numbers = frozenset(name for _, name, spec, _ in pieces if name and (spec or name in _COUNTS))
        pattern, seen = "", set()
        for literal, name, _, _ in pieces:
            pattern += re.escape(literal)
            if name:
                value = _NUMBER if name in numbers else ".+?" if name == "reason" else "(?:(?!; ).)+?"
                pattern += f"(?P={name})" if name in seen else f"(?P<{name}>{value})"
                seen.add(name)
        patterns.append((code, re.compile(pattern), numbers))
    return patterns
