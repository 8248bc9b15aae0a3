"""Raised and lowered text, written so that it changes no word or number. The lists are model-written."""

import re

from selectolax.lexbor import LexborNode

CONTEXT = 40  # the characters before a mark that are looked at

_LABEL = r"(?:\d{1,3}[a-z]?|[a-z]|[ivx]{2,5}|[*†‡§¶]{1,3})"
_SERIES = rf"{_LABEL}(?:(?: ?[,;–—-] ?| ){_LABEL})*"
_LABELS = re.compile(rf"[,;]|[,;(]? ?{_SERIES}[).,]?")
_BRACKETED = re.compile(r"(?:\[[^\[\]]{1,40}\][, –-]*)+")
_BRACKETED_LABEL = re.compile(rf"\[(?:\w{{1,8}} )?{_SERIES}\]")
_NOTE_NAME = re.compile(
    r"(?:foot|end|side)_?-?note|noteref|(?<![a-z])(?:fn|ftn|fnref|citation)(?![a-z])|^reference$", re.I
)
_RAISED = re.compile(r"vertical-align\s*:\s*super|(?<![\w-])(?:sup|superscript)(?![\w-])", re.I)
_BACK_LINKS = ("↩", "↩\ufe0e", "↩\ufe0f", "↑", "^")
_LONGEST_MARK = 16

_NUMBER = re.compile(r"(?<![\w.,])(?<![^\W\d]{2}-)\d[\d.,]*(?<=\d)$|(?<=\dx)10$")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_PRICE = re.compile(r"[$€£] ?[\d,]*\d$")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kcdmnµμ]?m|KM|M|ft|yd|mi|in|inch|met(?:er|re)s?)$")
_SYMBOL = re.compile(
    r"(?<![^\W\d])(?<!\w['’])(?:[a-zA-Zα-ωΑ-Ω]|mc|[abdπ][xyrt]|sin|cos|tan|log|sec|det|detik)$"
    r"|\([^()]*(?:[+−=*/×^]| - |\b\w-\w\b)[^()]*\)$|\(-?[\d.,]{1,3}\)$"
)
_SIGNED = re.compile(r"[-+−–] ?\w[\w.,/]*")
_CHARGE = re.compile(r"\d?[-+−–]")
_ENDING = re.compile(r"st|nd|rd|th|d|e|er|re|ère|[eè]me|nde?|es|[oaºª]s?|an|de|ste")
_SHORTENED = re.compile(r"\b(?:[IVXL]+|[MDNS]r?|Mc|n)\.?$")
_ELEMENT = re.compile(r"(?!(?:A|In|As|At|Di|Ia|No|We|It|So) )m?[A-Z][a-z]?(?![a-z])")
_SIGNS = {"TM": "™", "SM": "℠", "R": "®", "(R)": "®"}
_POWERS = {"2": "²", "3": "³"}


def is_note_link(link: LexborNode, before: str) -> bool:
    """Whether a link to a place in a page is a footnote's mark, or the way back from one."""
    text = link.text().strip()
    if len(text) > _LONGEST_MARK:
        return False
    if text in _BACK_LINKS or _BRACKETED_LABEL.fullmatch(text):
        return True
    if not _LABELS.fullmatch(text):
        return False
    if text.isalpha():
        return link.css_first("sup") is not None
    # After a space it may be a word of the sentence, as in "see table 3".
    attached = before[-1:].isalnum() or before.endswith(tuple('.,;!?)”"’%'))
    return attached or _is_named_note(link) or link.css_first("sup") is not None


def is_raised(span: LexborNode) -> bool:
    """Word processors and some themes raise text by style."""
    if not 0 < len(text := span.text().strip()) <= _LONGEST_MARK:
        return False
    looks = f"{span.attrs.get('style')} {span.attrs.get('class')}"
    return bool(_RAISED.search(looks) or (_NOTE_NAME.search(looks) and _LABELS.fullmatch(text.strip("[]"))))


def raised(node: LexborNode, before: str) -> str | None:
    """What to write for a superscript. None for one that is only small print."""
    written = node.text()
    text = " ".join(written.split())
    if not text or len(text) > CONTEXT:
        return None
    after = node.next.text()[:CONTEXT] if node.next else ""
    if before.strip() and _is_note(node, text):
        mark = ""
    elif text.isdigit() and after.startswith(("/", "⁄")) and not (_UNIT.search(before) or after[1:].strip()):
        mark = " " * before[-1:].isalnum() + text  # of a fraction
    elif before[-1:].strip() and before[-1] not in "([":
        mark = _attached(text, before, after)
    elif text.rstrip("m").isdigit() and _ELEMENT.match(after):
        return text  # an isotope
    elif text in ("o", "0") and re.match(r"[CF]\b", after):
        mark = "°"
    elif before.strip() and _LABELS.fullmatch(text):
        mark = ""
    else:
        mark = text
    if written[-1].isspace() or (after[:1].isalnum() and mark != "°"):
        return mark + " "
    return mark


def _attached(text: str, before: str, after: str) -> str:
    number = _NUMBER.search(before)
    if text in _SIGNS:
        return _SIGNS[text]
    if number and text in ("o", "0", "O") and re.match(r" ?(?:[CFRK]|L[US]|B[TB]|[Cc]el[sc]ius)\b|\d", after):
        return "°"
    if _ENDING.fullmatch(text.lower()) and before.rstrip(".")[-1:].isdigit() and (len(text) > 1 or number):
        return text  # an ordinal
    if text.isalpha() and text.islower() and text not in "nxk" and _SHORTENED.search(before):
        return text
    if len(text) == 2 and text.isdigit() and _PRICE.search(before):
        return f".{text}"
    if _CHARGE.fullmatch(text):
        return "^" * (before[-1].isdigit() and text[0].isdigit()) + text
    if text in _POWERS and not number and (_UNIT.search(before) or _SYMBOL.search(before)):
        return _POWERS[text]
    is_base = (number and not _YEAR.fullmatch(number[0])) or _SYMBOL.search(before) or _SIGNED.fullmatch(text)
    if is_base and any(map(str.isalnum, text)) and not re.fullmatch(r"\(?\d+\)", text):
        return f"^{text}" if re.fullmatch(r"[-+−–]?[\w.,]+|\(.*\)", text) else f"^({text})"
    if _LABELS.fullmatch(text):
        return ""
    return " " * text[0].isalnum() + text


def _is_note(node: LexborNode, text: str) -> bool:
    if _BRACKETED.fullmatch(text):
        return True
    return len(text) <= _LONGEST_MARK and (_is_named_note(node) or node.css_first("a[href*='#']") is not None)


def _is_named_note(node: LexborNode) -> bool:
    return any(_NOTE_NAME.search(node.attrs.get(name) or "") for name in ("class", "id", "role", "rel"))
