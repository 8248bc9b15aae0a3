"""YAML as people type it, read as nodes.

Nodes keep their line for messages, and their text as typed: `no`, `1.10` and `12:30` are terms like any other.
"""

import re
from collections.abc import Iterator

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from smartspider.topics.terms import Mistake, clean, without_editor_marks

_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)
_CURLY_QUOTED = re.compile(r"(?<![^\s\[{,:])(?:“([^“”\"\n]*)”|‘([^‘’\"\n]*)’)(?![^\s\]},:])")
_BULLET = re.compile(r"^( *)(?:[–—•*] +|-(?=[^\W\d]))", re.MULTILINE)
_TIGHT_COLON = re.compile(r"^( *[^\W\d][\w -]*:(?=[\[{])|(?:name|language):(?=\S))", re.MULTILINE | re.IGNORECASE)
# To YAML, `!casino` is a tag on nothing.
_EXCLAMATION = re.compile(r"(^ *(?:- +)?|[\[,] *|: +)! ?(?=[^\W_])", re.MULTILINE)
_NOTHING = {"", "~", "null", "Null", "NULL", "None"}


def line_of(node: Node) -> int:
    return int(node.start_mark.line) + 1


def parse(text: str) -> Node | None:
    text = _tidy(text)
    try:
        documents = [node for node in yaml.compose_all(text, yaml.BaseLoader) if not is_nothing(node)]
    except yaml.MarkedYAMLError as error:
        raise _explain(error) from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Mistake(line, "this is not plain text: save the topic as UTF-8 text") from error
    if len(documents) > 1:
        raise Mistake(line_of(documents[1]), "a second document starts here: keep one topic in a file")
    return documents[0] if documents else None


def _tidy(text: str) -> str:
    """Undo what editors and word processors do to YAML, keeping every line in its place."""
    text = without_editor_marks(text)
    text = _INDENT.sub(lambda indent: indent[0].expandtabs(4), text).replace("\t", " ")
    text = _CURLY_QUOTED.sub(lambda quoted: f'"{quoted[1] or quoted[2] or ""}"', text)
    text = _TIGHT_COLON.sub(r"\1 ", _BULLET.sub(r"\1- ", text))
    return "\n".join(line if '"' in line else _EXCLAMATION.sub(r"\1NOT ", line) for line in text.split("\n"))


def _explain(error: yaml.MarkedYAMLError) -> Mistake:
    context, problem = error.context or "", error.problem or ""
    noticed = error.problem_mark.line + 1 if error.problem_mark else 1
    opened = error.context_mark.line + 1 if error.context_mark else noticed
    if "flow sequence" in context or "flow mapping" in context:
        closer = "]" if "sequence" in context else "}"
        return Mistake(opened, f"the list that starts here is broken: put commas between its terms and {closer} after")
    if "quoted scalar" in context:
        return Mistake(opened, "the quoted text that starts here is broken: close its quotes, and drop any backslash")
    if "simple key" in context:
        return Mistake(opened, "a colon is missing: write 'term:', with a space before anything that follows it")
    if "mapping values" in problem:
        return Mistake(noticed, "unexpected colon: check the indentation, and that the line above has its colon")
    if "block" in context:
        return Mistake(noticed, "this does not line up with the lines above: check its indentation and brackets")
    return Mistake(noticed, f"not valid YAML ({problem}): put quotes around a term that holds punctuation")


def is_nothing(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and node.value in _NOTHING


def text_of(node: Node, what: str) -> str:
    if not isinstance(node, ScalarNode):
        raise Mistake(line_of(node), f"{what} must be plain text, not a list")
    return clean(node.value)


def entries(node: Node) -> Iterator[tuple[str, Node, Node | None]]:
    """The terms directly in a mapping, list or line, each with its own node and whatever stands under it."""
    if isinstance(node, MappingNode):
        for key, value in node.value:
            yield text_of(key, "a term"), key, None if is_nothing(value) else value
    elif isinstance(node, SequenceNode):
        for item in node.value:
            if isinstance(item, SequenceNode):
                raise Mistake(line_of(item), "this list is inside another: put a term and a colon before it")
            yield from entries(item)
    elif not is_nothing(node):
        for term in _split(node):
            yield term, node, None


def _split(node: Node) -> list[str]:
    """Terms typed without brackets, between commas or one a line, which YAML would run together into one."""
    assert isinstance(node, ScalarNode)
    if node.style in ("'", '"'):
        return [clean(node.value)]
    typed = node.value if node.style else (node.start_mark.buffer or "")[node.start_mark.index : node.end_mark.index]
    if not node.style and typed.startswith(("&", "!")):  # an anchor or a tag is no part of the term
        typed = node.value
    parts = (clean(part).removeprefix("- ") for part in re.split(r"\n|[,;](?!\d)|(?<!\d)[,;]", typed))
    return [part for part in parts if part]
