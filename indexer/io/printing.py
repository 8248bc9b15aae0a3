"""Keeps crawled text from acting on a terminal or a spreadsheet."""

import re

_ESCAPE_SEQUENCE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_BREAK = re.compile(r"[\t-\r\x85\u2028\u2029]+")
# Control characters, the marks that reorder text, and lone surrogates, which cannot be encoded.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ODD_BREAK = re.compile(r"[\v\f\x1c-\x1e\x85]")
_CONTROL_IN_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f]")


def without_controls(text: str) -> str:
    """`text` with its line breaks and tabs, but no escape sequence, other control character or mark of direction."""
    return _CONTROL_IN_TEXT.sub("", _ODD_BREAK.sub("\n", _ESCAPE_SEQUENCE.sub("", text)))


def printable(text: str) -> str:
    """`text` on one line, without escape sequences or control characters."""
    if text.isprintable():
        return text
    return _CONTROL.sub("", _BREAK.sub(" ", _ESCAPE_SEQUENCE.sub("", text)))
