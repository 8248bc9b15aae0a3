"""The query language. Whatever is not a well-formed operator is read as plain words, so no query is an error."""

import re
from datetime import date
from typing import NamedTuple

from indexer.analysis import ANALYSIS_VERSION, tokenize

MOST_CHARACTERS = 10_000
MOST_WORDS = 500
MOST_OPERATORS = 30

_QUOTES = str.maketrans(dict.fromkeys("“”„«»＂", '"'))
_PIECE = re.compile(
    r'(?P<sign>(?<!\S)[-+](?=[\w".]))?(?:(?P<field>site|title|lang|after|before):\s?)?'
    r'(?:"(?P<quoted>[^"]*)"|(?P<bare>(?:(?<![\w.])[a-z]\. (?=[a-z]\.(?!\w))|[^\s"])+))',  # J. K. is one word
    re.IGNORECASE,
)
_WORD = re.compile(r"\.?\w.*")
_JOINED = re.compile(r"\b\w++(?:[-\u2010\u2011./&@:]\w++)*+")
_MOST_PARTS = 8
_DAY = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_LANGUAGE_NAMES = {"indonesia": "id", "indonesian": "id", "english": "en", "inggris": "en"}


class Condition(NamedTuple):
    field: str  # text, phrase, title, site, lang, after or before
    words: tuple[str, ...]  # tokens that must stand together; for the last four fields, the one value
    negated: bool = False


class Query(NamedTuple):
    tokens: list[str]  # all that is to be scored, in order
    conditions: list[Condition]
    notices: list[str]
    joined: list[tuple[str, ...]]  # the tokens of each word that was typed in parts, as covid-19 is
    analysis_version: int = ANALYSIS_VERSION  # that of the model


def parse_query(text: str, operators: bool = True, analysis_version: int = ANALYSIS_VERSION) -> Query:
    query = Query([], [], [], [], analysis_version)
    if not operators:
        _add_words(text[:MOST_CHARACTERS], query)
    for piece in _PIECE.finditer(text[:MOST_CHARACTERS].translate(_QUOTES)) if operators else ():
        _read_piece(piece, query)
    if len(text) > MOST_CHARACTERS or len(query.tokens) > MOST_WORDS or len(query.conditions) > MOST_OPERATORS:
        query.notices.append(f"Only the first {MOST_WORDS} words and {MOST_OPERATORS} operators were used.")
    return query._replace(
        tokens=query.tokens[:MOST_WORDS],
        conditions=query.conditions[:MOST_OPERATORS],
        joined=query.joined[:MOST_OPERATORS],
    )


def with_words_required(text: str) -> str:
    """The query with a + before each plain word."""

    def required(piece: re.Match[str]) -> str:
        is_plain = piece["bare"] and not piece["sign"] and not piece["field"]
        return " ".join(f"+{word}" for word in _WORD.findall(piece[0])) if is_plain else piece[0]

    return _PIECE.sub(required, text.translate(_QUOTES))


def _add_words(text: str, query: Query) -> None:
    query.tokens.extend(tokenize(text, query.analysis_version))
    joined = (tuple(tokenize(word, query.analysis_version)) for word in _JOINED.findall(text))
    query.joined.extend(parts for parts in joined if 1 < len(parts) <= _MOST_PARTS)


def _read_piece(piece: re.Match[str], query: Query) -> None:
    field, negated = (piece["field"] or "").lower(), piece["sign"] == "-"
    value = piece["bare"] or piece["quoted"]
    if field and field != "title":
        if setting := _setting(field, value):
            query.conditions.append(Condition(field, (setting,), negated))
            return
        if field in ("after", "before"):
            query.notices.append(
                f"{field}:{value[:20]} is not a date such as {field}:2024-03-31, so it was read as words."
            )
    words = tokenize(value, query.analysis_version)[:MOST_WORDS]
    if words and (field == "title" or piece["quoted"] or piece["sign"]):
        kind = "title" if field == "title" else "phrase" if piece["quoted"] else "text"
        query.conditions.append(Condition(kind, tuple(words), negated))
    if not negated:
        _add_words(value, query)


def _setting(field: str, value: str) -> str | None:
    value = value.strip().rstrip(",;")
    if field == "site":
        host, slash, path = re.sub(r"^\w+://", "", value).partition("/")
        host = host.lower().strip("*.").removeprefix("www.")
        return host and host + (slash + path if path else "")
    if field == "lang":
        return _LANGUAGE_NAMES.get(value.lower(), re.split("[-_]", value.lower())[0])
    try:
        day = _DAY.fullmatch(value)
        return date(*(int(part or 1) for part in day.groups())).isoformat() if day else None
    except ValueError:
        return None
