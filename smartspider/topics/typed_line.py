"""One typed line of terms: `color | colour = 0.5, layout, -casino`. Text lists and --keywords share it."""

import re

from smartspider.topics import terms
from smartspider.topics.terms import MAX_TERM_LENGTH
from smartspider.topics.topic import Concept, Label

# A quote opens only where a term begins, and a comma between digits belongs to a number.
_QUOTED = r"""(?:"[^"\n]{1,300}"|“[^”\n]{1,300}”|(?:'[^'\n]{1,300}'|‘[^’\n]{1,300}’)(?!\w))"""
_ITEM = re.compile(rf"(?:(?<!\w){_QUOTED}|(?<=\d),(?=\d)|\([^()\n]{{1,100}}\)|[^,;\n，、])+")
_WEIGHT = re.compile(r"(?:= ?(-?[\d.,]+%?)|: (-?[\d.,]+%?)|[(\[](\d+[.,]\d+)[)\]])$")
_CONJUNCTION = re.compile(r"^(?:and|or|dan|atau) ")
_MAX_WORDS = 15
# What people type into a search box. Quoted text is matched first, so that nothing is found inside it.
_OPERATOR = re.compile(
    rf"(?<!\w){_QUOTED}|(?P<either> (?:OR|ATAU|\|\|) )|(?P<both> (?:AND|DAN|&&) )|(?P<word> (?:or|atau) )"
    r"""|(?<![:=|])(?P<sign> )(?=[-−!+](?:[^\W\d]|["“(]))|(?P<negation> )(?=NOT )"""
)
_PHRASES = re.compile(rf"{_QUOTED}(?: {_QUOTED})+")


def concepts_in(typed: str, line: int | None, parent: int | None = None, excludes: bool = False) -> list[Concept]:
    items = [term for part in _ITEM.findall(typed) if (item := terms.clean(part)) for term in _without_operators(item)]
    if len(items) > 2:
        items[-1] = _CONJUNCTION.sub("", items[-1])
    concepts = []
    for item in items:
        heading, colon, rest = item.partition(":")
        if colon and rest and heading.lower() in terms.EXCLUDE_HEADINGS:
            item, excludes = rest.strip(), True
        concepts.append(_concept(item, line, parent, excludes))
    return concepts


def _without_operators(item: str) -> list[str]:
    """The terms of `(bee OR honey) -casino`. `trick or treat` and `SEARCH AND RESCUE` are one term each."""
    found = [match for match in _OPERATOR.finditer(item) if match.lastgroup]
    kinds = {"either", "sign"} | (set() if item.isupper() else {"both", "negation"})
    if sum(match.lastgroup == "word" for match in found) > 1:
        kinds.add("word")
    cuts = [0, *(at for match in found if match.lastgroup in kinds for at in match.span()), len(item)]
    parts = [item[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
    if len(parts) > 1:
        parts = _ungrouped(parts)
    return [term for part in parts for term in (re.findall(_QUOTED, part) if _PHRASES.fullmatch(part) else [part])]


def _ungrouped(parts: list[str]) -> list[str]:
    """Without the brackets that span several terms. `NOT (a OR b)` excludes both."""
    ungrouped, mark = [], ""
    for part in parts:
        unclosed = part.count("(") - part.count(")")
        if unclosed > 0 and (opening := re.match(r"(NOT |[-!])?\(+", part)):
            part, mark = part[opening.end() :], "!" if opening[1] else mark
        ungrouped.append(mark + (part.rstrip(")") if unclosed < 0 else part.removeprefix("+")))
        mark = "" if unclosed < 0 else mark
    return ungrouped


def _concept(item: str, line: int | None, parent: int | None, excludes: bool) -> Concept:
    item, marked = terms.without_exclusion_mark(item)
    weight = None
    if len(item) <= 20 * MAX_TERM_LENGTH and (found := _WEIGHT.search(item)):
        item, number = item[: found.start()].strip(), found[found.lastindex or 0]
        weight = None if number.startswith("-") else terms.weight_of(number, item, line)
        marked |= weight is None
    names = [item] if re.fullmatch(_QUOTED, item) else [name for name in re.split(r"\|| = ", item) if name.strip()]
    labels = dict.fromkeys(Label(typed_term(name, line)) for name in names or [item])
    return Concept(tuple(labels), parent, weight, excludes or marked)


def typed_term(typed: str, line: int | None) -> str:
    term = terms.clean(typed)
    if len(term) > MAX_TERM_LENGTH or term.count(" ") >= _MAX_WORDS:
        raise terms.Mistake(line, f"'{term[:40]}...' is too long for a term: put commas between the terms")
    if re.fullmatch(_QUOTED, term):
        term = term[1:-1].strip()
    elif term.endswith(".") and term.count(".") == 1:
        term = term[:-1]
    return terms.checked(term, line)
