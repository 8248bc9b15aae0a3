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


def concepts_in(typed: str, line: int | None, parent: int | None = None, excludes: bool = False) -> list[Concept]:
    items = [item for part in _ITEM.findall(typed) if (item := terms.clean(part))]
    if len(items) > 2:
        items[-1] = _CONJUNCTION.sub("", items[-1])
    concepts = []
    for item in items:
        heading, colon, rest = item.partition(":")
        if colon and rest and heading.lower() in terms.EXCLUDE_HEADINGS:
            item, excludes = rest.strip(), True
        concepts.append(_concept(item, line, parent, excludes))
    return concepts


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
