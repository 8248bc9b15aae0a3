"""Telling a topic's format from its content."""

import re
from typing import Literal

from smartspider.topics.terms import Mistake, without_editor_marks

Format = Literal["xml", "turtle", "json-ld", "obo", "yaml", "rows"]

_OPENING = 200_000
_TRIPLE = re.compile(r"^(?:<(?:urn:|[^\s<>]+[/#]|#)[^\s<>]*>|_:\w+)\s+(?:<[^\s<>]+>|a\s)", re.MULTILINE)
_PREFIX = re.compile(r"^ *@?(?:prefix\s+[\w.-]*:|base)\s*<", re.MULTILINE | re.IGNORECASE)
_OTHER_OWL = re.compile(r"^(?:Prefix|Ontology)(?:\(|: *(?:[\w-]*: *)?<)", re.MULTILINE)
_OBO = re.compile(r"^ *(?:\[Term\] *$|format-version:)", re.MULTILINE)
_YAML = re.compile(
    r"""^(?:[ \t{]*["']?concepts["']?|concept|name|language|synonyms|weights|description) *:""",
    re.MULTILINE | re.IGNORECASE,
)


def format_of(text: str, suffix: str) -> Format:
    """The file's suffix only settles what the content leaves open."""
    opening = without_editor_marks(text[:_OPENING]).lstrip()
    if re.match(r"<(?:[?!]|[\w:.-]+(?:\s|/?>(?!\s+(?:<\w+:\S*[:/]|a\s))))", opening):
        return "xml"
    if opening.startswith(("{", "[")) and re.search(r'"@(?:context|graph|id)"\s*:', text):
        return "json-ld"
    if _PREFIX.search(opening) or _TRIPLE.search(opening):
        return "turtle"
    if _OBO.search(opening):
        return "obo"
    if _OTHER_OWL.search(opening):
        raise Mistake(None, "OWL's functional and Manchester syntaxes are not read: save it as Turtle or RDF/XML")
    if opening.startswith("{") or _YAML.search(opening):
        return "yaml"
    if suffix in (".yaml", ".yml") and re.search(r"^\w[^\n:]*:", opening, re.MULTILINE):
        return "yaml"
    return "rows"  # a table or a list
