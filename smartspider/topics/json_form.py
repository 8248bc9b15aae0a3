"""A topic as `topic show --json` prints it, and back."""

import json
from dataclasses import asdict
from typing import Any

from smartspider.topics.terms import Mistake
from smartspider.topics.topic import Concept, Label, Topic
from smartspider.topics.writing import to_yaml


def description(topic: Topic) -> dict[str, Any]:
    concepts = [
        {"term": concept.name, **asdict(concept), "level": level}
        | {"weight": None if concept.excludes else weight, "weight_given": concept.weight is not None}
        for concept, level, weight in zip(topic.concepts, topic.levels(), topic.weights(), strict=True)
    ]
    return {"name": topic.name, "language": topic.language, "concepts": concepts, "thesaurus": topic.search_synonyms}


def read_description(text: str, name: str) -> Topic:
    """It passes through the reader of YAML, so that an edited file is checked like any other."""
    from smartspider.topics.yaml_form import read_yaml

    try:
        shown, end = json.JSONDecoder().raw_decode(text := text.strip())
        if text[end:].lstrip().startswith("{"):
            raise Mistake(None, "this holds several topics: write one with `smartspider topic show NAME --json`")
        concepts = tuple(map(_concept, shown["concepts"]))
        topic = Topic(shown["name"], shown["language"], concepts, tuple(map(tuple, shown["thesaurus"])))
        if len(topic.in_tree_order().concepts) != len(concepts):
            raise Mistake(None, "a concept's parent is not in the topic: give the position of another, from 0")
        return read_yaml(to_yaml(topic), name)
    except Mistake as mistake:
        raise Mistake(None, str(mistake)) from None  # its line is not one of this file
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Mistake(None, "this is not as `topic show --json` wrote it: to edit a topic, use --yaml") from None


def _concept(shown: dict[str, Any]) -> Concept:
    first, *others = (Label(**label) for label in shown["labels"])
    weight = shown["weight"] if shown["weight_given"] else None
    labels = (Label(shown["term"], first.language), *others)
    return Concept(labels, shown["parent"], weight, shown["excludes"], shown["learned"])
