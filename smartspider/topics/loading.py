"""From --topic and --keywords to a topic: finds the file, and hands it to the reader of its format."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from indexer.io.decoding import decode_text, read_saved
from smartspider.base.errors import UsageError, UserError
from smartspider.base.phrases import phrase
from smartspider.topics import catalogue, terms
from smartspider.topics.terms import Mistake, clean, without_editor_marks
from smartspider.topics.topic import Topic
from smartspider.topics.typed_line import concepts_in

_MAX_MEGABYTES = 64
_MAX_TYPED_MEGABYTES = 5
Format = Literal["xml", "turtle", "json-ld", "shown", "obo", "yaml", "rows"]

_OPENING = 200_000
_TRIPLE = re.compile(r"^(?:<(?:urn:|[^\s<>]+[/#]|#)[^\s<>]*>|_:\w+)\s+(?:<[^\s<>]+>|a\s)", re.MULTILINE)
_PREFIX = re.compile(r"^ *@?(?:prefix\s+[\w.-]*:|base)\s*<", re.MULTILINE | re.IGNORECASE)
_OTHER_OWL = re.compile(r"^(?:Prefix|Ontology)(?:\(|: *(?:[\w-]*: *)?<)", re.MULTILINE)
_OBO = re.compile(r"^ *(?:\[Term\] *$|format-version:)", re.MULTILINE)
_YAML = re.compile(
    r"""^(?:[ \t{]*["']?concepts["']?|concept|name|language|synonyms|weights|description) *:""",
    re.MULTILINE | re.IGNORECASE,
)

_FEW_TERMS = 3
_LONG_PHRASE = 4


def load_topic(source: str | Path) -> Topic:
    """Read a topic file in any known format, or a shipped topic by its name.

    A file that cannot be understood raises UserError, naming the file and the line.
    """
    path = _locate(source)
    try:
        topic = _read(read_saved(path, UserError, _MAX_MEGABYTES), Path(path.name.removesuffix(".gz")))
        if all(concept.excludes for concept in topic.concepts):
            raise Mistake(None, "every term excludes, so nothing would be kept: add the terms to look for")
    except Mistake as mistake:
        raise UserError(f"{path}{f', line {mistake.line}' if mistake.line else ''}: {mistake}.") from mistake
    return topic


def _locate(source: str | Path) -> Path:
    typed = str(source)
    if re.match("https?:/", typed, re.IGNORECASE):
        raise UserError(f"{typed} is an address, and topics are never fetched: download it and give the file.")
    try:
        path = Path(source).expanduser()
        if path.exists() and not path.is_dir():
            return path
        if shipped := catalogue.find(typed):
            return shipped
        if path.is_dir():
            raise UserError(f"{path} is a folder: give the path of a topic file.")
    except PermissionError:
        return Path(source)
    except (OSError, RuntimeError, ValueError):
        pass  # no file can have such a name
    remedy = "for a list of terms use --keywords" if "," in typed else "check the path"
    raise UserError(f"There is no topic file {typed[:300]}: {remedy}, or name one of {', '.join(catalogue.NAMES)}.")


def _read(content: bytes, path: Path) -> Topic:
    # Readers are imported here because a crawl that carries on with its remembered topic needs none.
    text, name, suffix = decode_text(content).lstrip("\ufeff").rstrip("\x1a"), clean(path.stem), path.suffix.lower()
    form = _format_of(text, suffix)
    if form == "xml":
        from smartspider.topics.formats.xml_forms import read_xml

        return read_xml(content, name)
    if form in ("turtle", "json-ld"):
        from smartspider.topics.formats.rdf import read_json_ld, read_turtle

        return read_turtle(text, name) if form == "turtle" else read_json_ld(text, name)
    if form == "shown":
        from smartspider.topics.json_form import read_description

        return read_description(text, name)
    if form == "obo":
        from smartspider.topics.formats.obo import read_obo

        return read_obo(text, name)
    if len(text) > _MAX_TYPED_MEGABYTES * 2**20:
        raise Mistake(None, f"over {_MAX_TYPED_MEGABYTES} MB, the limit for YAML, lists and CSV: check the path")
    if form == "yaml":
        from smartspider.topics.yaml_form import read_yaml

        return read_yaml(text, name)
    if control := re.search("[\x00-\x08\x0e-\x19\x1b-\x1f]", text):
        raise Mistake(text.count("\n", 0, control.start()) + 1, "this is not plain text: save the topic as UTF-8 text")
    from smartspider.topics.formats.table import read_table
    from smartspider.topics.formats.text_list import read_list

    text = without_editor_marks(text)
    return read_table(text, name, suffix) or read_list(text, name)


def _format_of(text: str, suffix: str) -> Format:
    """The file's suffix only settles what the content leaves open."""
    opening = without_editor_marks(text[:_OPENING]).lstrip()
    if re.match(r"<(?:[?!]|[\w:.-]+(?:\s|/?>(?!\s+(?:<\w+:\S*[:/]|a\s))))", opening):
        return "xml"
    if opening.startswith(("{", "[")) and re.search(r'"@(?:context|graph|id)"\s*:', text):
        return "json-ld"
    if opening.startswith("{") and re.search(r'"weight_given"\s*:', opening):
        return "shown"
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


def phrase_doubt(topic: Topic) -> str | None:
    """A hint where a term looks like a list without its commas. A lone `web design` may be meant, so it is no error."""
    wanted = [concept for concept in topic.concepts if not concept.excludes]
    if not 0 < len(wanted) <= _FEW_TERMS:
        return None
    longest = max((concept.name for concept in wanted), key=lambda name: name.count(" "))
    alone = len(wanted) == len(wanted[0].labels) == 1
    if len(longest.split()) < (2 if alone else _LONG_PHRASE):
        return None
    return phrase("notice.one_phrase", term=longest)


def chosen_topic(source: str | None, keywords: str | None) -> Topic:
    """A file or a shipped topic's name, typed keywords, or the first with the second added to it."""
    topic = load_topic(source) if source and source != "none" else None
    if topic and keywords is None:
        return topic
    typed = terms.without_editor_marks(keywords or "").strip()
    # Windows' command prompt passes single quotes on.
    if typed[:1] == typed[-1:] == "'" and typed.count("'") == 2:
        typed = typed[1:-1]
    try:
        added = tuple(concepts_in(typed, None))
    except terms.Mistake as mistake:
        raise UsageError(f"--keywords: {mistake}.") from mistake
    if topic:
        return replace(topic, concepts=topic.concepts + added)
    wanted = [concept.name for concept in added if not concept.excludes]
    if not wanted:
        raise UsageError('--keywords names nothing to look for: give terms between commas, such as "css, web design".')
    return Topic(", ".join(wanted[:3]) + ", ..." * (len(wanted) > 3), None, added)
