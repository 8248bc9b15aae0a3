"""The query language. Whatever is not a well-formed operator is read as plain words, so no query is an error."""

import re
from datetime import date
from typing import NamedTuple

from indexer.analysis import ANALYSIS_VERSION, tokenize
from indexer.model.labels import LABELS, label_key
from indexer.query.amounts import SPACED_AMOUNT, parse_pay
from indexer.query.conditions import (
    CONNECTIVES,
    FILTERS,
    PAY,
    Condition,
    Connective,
    Group,
    Operand,
    combined,
    leaves,
    negation,
)
from indexer.query.notices import Notice, notice

MOST_CHARACTERS = 10_000
MOST_WORDS = 500
MOST_OPERATORS = 30
MOST_BOOLEAN_TERMS = 100

_QUOTES = str.maketrans(dict.fromkeys("“”„«»＂", '"'))
# Ordinary sentences have a blank after these too, as "unhashable type: list" has.
_NO_BLANK = "".join(f"(?<!{label}:)" for label in LABELS if label != "topic") + rf"(?!(?<={PAY}:)\s(?![<>\d$]|rp))"
_FIELD = rf"(?:(?P<field>title|{'|'.join(FILTERS)}):(?:(?P<exact>=)|{_NO_BLANK}\s)?)?"
_AMOUNT = rf"(?:(?<={PAY}:)|(?<={PAY}:[\s=])){SPACED_AMOUNT}"
_INITIAL = r"(?<![\w.])[a-z]\. (?=[a-z]\.(?!\w))"  # J. K. is one word
# Most queries need neither, so they are compiled when they are first used.
_PIECE = (
    rf'(?i)(?P<sign>(?<!\S)[-+](?=[\w".]))?{_FIELD}'
    rf'(?:"(?P<quoted>[^"]*)"|(?P<bare>{_AMOUNT}|(?:{_INITIAL}|[^\s"])+))'
)
_BOOLEAN_PIECE = (
    rf'(?i)(?P<sign>(?<![^\s(])[-+](?=[\w".(]))?{_FIELD}'
    rf'(?:"(?P<quoted>[^"]*)"|(?P<bare>{_AMOUNT}|(?:{_INITIAL}|[^\s"()])+|\())|\)'
)
_OPERATOR_SIGN = re.compile("|".join(['[-+:"]', *CONNECTIVES]))
_WORD = re.compile(r"\.?\w.*")
_JOINED = re.compile(r"\b\w++(?:[-\u2010\u2011./&@:]\w++)*+")
_MAY_JOIN = re.compile(r"[^a-zA-Z ?]")  # Most queries have nothing else.
_MOST_PARTS = 8
_DAY = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_LANGUAGE_NAMES = {"indonesia": "id", "indonesian": "id", "english": "en", "inggris": "en"}


class Query(NamedTuple):
    tokens: list[str]  # all that is to be scored, in order
    conditions: list[Condition | Group]
    notices: list[Notice]
    joined: list[tuple[str, ...]]  # the tokens of each word that was typed in parts, as covid-19 is
    typed: list[str]  # the text that the tokens come from
    analysis_version: int = ANALYSIS_VERSION  # that of the model
    is_boolean: bool = False  # The conditions alone say which articles are hits.


def parse_query(text: str, operators: bool = True, analysis_version: int = ANALYSIS_VERSION) -> Query:
    query = Query([], [], [], [], [], analysis_version)
    used = text[:MOST_CHARACTERS].translate(_QUOTES)
    if not operators or not _OPERATOR_SIGN.search(used):
        _add_words(used, query)
    elif pieces := _boolean_pieces(used, query.notices):
        query = query._replace(is_boolean=True)
        _read_boolean(pieces, query)
    else:
        _read_plain(used, query)
    if len(text) > MOST_CHARACTERS or len(query.tokens) > MOST_WORDS or len(query.conditions) > MOST_OPERATORS:
        query.notices.append(notice("too_long", words=MOST_WORDS, operators=MOST_OPERATORS))
    del query.tokens[MOST_WORDS:], query.conditions[MOST_OPERATORS:], query.joined[MOST_OPERATORS:]
    return query


def with_words_required(text: str) -> str:
    """The query with a + before each plain word. AND, OR and NOT say for themselves what is required."""
    if parse_query(text).is_boolean:
        return text

    def required(piece: re.Match[str]) -> str:
        is_plain = piece["bare"] and not piece["sign"] and not piece["field"]
        return " ".join(f"+{word}" for word in _WORD.findall(piece[0])) if is_plain else piece[0]

    return re.sub(_PIECE, required, text.translate(_QUOTES))


def _add_words(text: str, query: Query) -> None:
    query.typed.append(text)
    query.tokens.extend(tokenize(text, query.analysis_version))
    for word in _JOINED.findall(text) if _MAY_JOIN.search(text) else ():
        if 1 < len(parts := tokenize(word, query.analysis_version)) <= _MOST_PARTS:
            query.joined.append(tuple(parts))


def _read_plain(text: str, query: Query) -> None:
    for piece in re.finditer(_PIECE, text):
        if condition := _condition(piece, "", query):
            if condition.field != "word":
                query.conditions.append(condition)
            if not condition.negated and condition.field not in FILTERS:
                _add_words(condition.value, query)


def _boolean_pieces(text: str, notices: list[Notice]) -> list[re.Match[str]]:
    """Empty unless a capital AND, OR or NOT stands between words, and the words are not all capitals too."""
    if not any(name in text for name in CONNECTIVES):
        return []
    pieces = list(re.finditer(_BOOLEAN_PIECE, text))
    worded = [piece for piece in pieces if tokenize(piece[0])]
    operands = [piece for piece in worded if piece[0] not in CONNECTIVES]
    connectives = [piece for piece in worded if piece[0] in CONNECTIVES]
    words = "".join(piece[0] for piece in operands if (piece["field"] or "").lower() not in FILTERS)
    if not operands or not connectives or words.isupper():
        return []
    if any(operands[0].start() < piece.start() < operands[-1].start() for piece in connectives):
        return pieces
    notices.append(notice("dangling", operator=connectives[0][0]))
    return []


class _Bracket(NamedTuple):
    items: list[Operand | Connective]
    field: str = ""  # title:(a OR b)
    negated: bool = False


def _read_boolean(pieces: list[re.Match[str]], query: Query) -> None:
    """A bracket that is left open ends with the query, and one that closes nothing is ignored."""
    brackets, terms = [_Bracket([])], 0
    for piece in pieces:
        if piece[0] in CONNECTIVES:
            brackets[-1].items.append(Connective(piece[0], piece.start()))
        elif piece["bare"] == "(":
            brackets.append(_Bracket([], piece["field"] or brackets[-1].field, piece["sign"] == "-"))
        elif piece[0] == ")":
            if len(brackets) > 1:
                _close(brackets)
        elif condition := _condition(piece, brackets[-1].field, query):
            if (terms := terms + 1) > MOST_BOOLEAN_TERMS:
                query.notices.append(notice("too_many_terms", terms=MOST_BOOLEAN_TERMS))
                break
            brackets[-1].items.append(Operand(condition, condition.negated or condition.field in FILTERS))
    while len(brackets) > 1:
        _close(brackets)
    if whole := combined(brackets[0].items):
        query.conditions.append(Group("AND", (whole,)))
    for condition, negated in leaves(query.conditions):
        if not negated and condition.field not in FILTERS:
            _add_words(condition.value, query)


def _close(brackets: list[_Bracket]) -> None:
    items, _, negated = brackets.pop()
    if node := combined(items):
        brackets[-1].items.append(Operand(negation(node) if negated else node, negated))


def _condition(piece: re.Match[str], outer_field: str, query: Query) -> Condition | None:
    field, negated = (piece["field"] or outer_field).lower(), piece["sign"] == "-"
    value = piece["bare"] or piece["quoted"]
    if field in FILTERS:
        is_exact = bool(piece["exact"])
        if setting := _setting(field, "=" * (is_exact and field == PAY) + value):
            return Condition(field, (setting,), negated, value, piece.span(), is_exact)
        if field == PAY:
            query.notices.append(notice("no_amount", typed=f"{field}:{'=' * is_exact}{value[:30]}"))
        if field in ("after", "before"):
            query.notices.append(notice("no_date", typed=f"{field}:{value[:20]}", field=field))
    kind = "title" if field == "title" else "phrase" if piece["quoted"] else "text" if piece["sign"] else "word"
    words = tuple(tokenize(value, query.analysis_version)[:MOST_WORDS])
    return Condition(kind, words, negated, value, piece.span()) if words else None


def site_key(host: str) -> str:
    return host.lower().strip("*.").removeprefix("www.")


def _setting(field: str, value: str) -> str | None:
    value = value.strip().rstrip(",;")
    if field in LABELS:
        return label_key(value)
    if field == PAY:
        return value if parse_pay(value) else None
    if field == "site":
        host, slash, path = re.sub(r"^\w+://", "", value).partition("/")
        host = site_key(host)
        return host and host + (slash + path if path else "")
    if field == "lang":
        return _LANGUAGE_NAMES.get(value.lower(), re.split("[-_]", value.lower())[0])
    try:
        day = _DAY.fullmatch(value)
        return date(*(int(part or 1) for part in day.groups())).isoformat() if day else None
    except ValueError:
        return None
