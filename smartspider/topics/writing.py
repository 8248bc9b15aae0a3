"""A topic as a YAML file that a person can edit."""

import json
import re

from smartspider.topics.topic import Concept, Label, Topic

# Deeper nesting would exhaust the stack of a YAML parser, so such a tree is written flat, with ids.
_DEEPEST_NESTING = 40
_PLAIN = re.compile(r"[^\W\d_][\w +./'-]*")
# Other YAML readers take these for something else, and ours takes a bare `term:` for the start of a record.
_NEEDS_QUOTES = re.compile(r"null|none|true|false|yes|no|on|off|y|n|term|name|label|not .*|exclu\w+|except|kecuali\w*")


def to_yaml(topic: Topic) -> str:
    """The text from which `load_topic` reads `topic.in_tree_order()`."""
    topic = topic.in_tree_order()
    lines = [f"name: {_quoted(topic.name)}"]
    if topic.language:
        lines.append(f"language: {_quoted(topic.language)}")
    lines += ["concepts:", *_concept_lines(topic)]
    if topic.search_synonyms:
        lines += ["thesaurus:", *(f"  - [{', '.join(map(_quoted, group))}]" for group in topic.search_synonyms)]
    return "\n".join(lines) + "\n"


def _concept_lines(topic: Topic) -> list[str]:
    levels = topic.levels()
    flat = max(levels, default=0) > _DEEPEST_NESTING
    parents = {concept.parent for concept in topic.concepts}
    lines = []
    for position, concept in enumerate(topic.concepts):
        fields = _fields(concept, concept.parent is not None and topic.concepts[concept.parent].excludes)
        indent = "  " if flat else "  " + "    " * levels[position]
        if flat:
            fields += [f"id: {position}"] + ([] if concept.parent is None else [f"parent: {concept.parent}"])
        if len(fields) == 1:
            lines.append(f"{indent}- {_quoted(concept.name)}{':' * (position in parents)}")
        elif flat or position not in parents:
            lines.append(f"{indent}- {{{', '.join(fields)}}}")
        else:
            lines += [f"{indent}- {fields[0]}", *(f"{indent}  {field}" for field in [*fields[1:], "narrower:"])]
    return lines


def _fields(concept: Concept, parent_excludes: bool) -> list[str]:
    preferred, *others = concept.labels
    fields = [f"term: {_quoted(preferred.text)}"]
    if preferred.language:
        fields.append(f"language: {_quoted(preferred.language)}")
    if others:
        fields.append(f"synonyms: [{', '.join(map(_label, others))}]")
    if concept.weight is not None:
        fields.append(f"weight: {float(concept.weight)!r}")
    if concept.excludes != parent_excludes:
        fields.append(f"exclude: {str(concept.excludes).lower()}")
    if concept.learned:
        fields.append("learned: true")
    return fields


def _label(label: Label) -> str:
    return f"{{{_quoted(label.language)}: {_quoted(label.text)}}}" if label.language else _quoted(label.text)


def _quoted(text: str) -> str:
    if _PLAIN.fullmatch(text) and not _NEEDS_QUOTES.fullmatch(text.lower()):
        return text
    # The reader straightens curly quotes, unless they are escaped.
    return re.sub("[“”‘’]", lambda quote: f"\\u{ord(quote[0]):04x}", json.dumps(text, ensure_ascii=False))
