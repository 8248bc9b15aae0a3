"""What every topic file is turned into, whatever its format."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from smartspider.base.errors import UserError

# Databases hold topics in this form: raise the number when an older release would misread it.
_JSON_VERSION = 1
_LEVEL_WEIGHTS = (0.1, 0.2, 0.4, 0.8)


@dataclass(frozen=True, slots=True)
class Label:
    text: str
    language: str | None = None  # ISO 639-1; None where the file does not say


@dataclass(frozen=True, slots=True)
class Concept:
    """One idea of a topic. A mention of any of its labels is a mention of the concept."""

    labels: tuple[Label, ...]  # the preferred one first, then alternatives and translations
    parent: int | None = None  # the position in `Topic.concepts` of an earlier concept; None for a root
    weight: float | None = None  # None leaves it to the scoring method
    excludes: bool = False  # a mention speaks against the topic
    learned: bool = False  # found in kept pages, not written by the user

    @property
    def name(self) -> str:
        return self.labels[0].text


@dataclass(frozen=True, slots=True)
class Topic:
    """A tree of concepts, held flat with parents first so that no depth or size needs recursion."""

    name: str
    language: str | None  # ISO 639-1
    concepts: tuple[Concept, ...]
    search_synonyms: tuple[tuple[str, ...], ...] = ()  # groups that name no concept, so only searching uses them

    def levels(self) -> list[int]:
        """Each concept's distance from its root."""
        levels: list[int] = []
        for concept in self.concepts:
            levels.append(0 if concept.parent is None else levels[concept.parent] + 1)
        return levels

    def weights(self) -> list[float]:
        """Each concept's own weight, or else that of its level."""
        return [
            _LEVEL_WEIGHTS[min(level, len(_LEVEL_WEIGHTS) - 1)] if concept.weight is None else concept.weight
            for concept, level in zip(self.concepts, self.levels(), strict=True)
        ]

    def in_tree_order(self) -> "Topic":
        """The same topic with each concept directly followed by all that stands under it."""
        children: dict[int | None, list[int]] = {}
        for position, concept in enumerate(self.concepts):
            children.setdefault(concept.parent, []).append(position)
        concepts: list[Concept] = []
        waiting: list[tuple[int, int | None]] = [(root, None) for root in reversed(children.get(None, []))]
        while waiting:
            position, parent = waiting.pop()
            waiting += [(child, len(concepts)) for child in reversed(children.get(position, []))]
            concepts.append(replace(self.concepts[position], parent=parent))
        return replace(self, concepts=tuple(concepts))

    def synonym_groups(self) -> list[list[str]]:
        """The groups of terms that mean the same, for a search thesaurus."""
        groups = [tuple(dict.fromkeys(label.text for label in c.labels)) for c in self.concepts if not c.excludes]
        return [list(group) for group in dict.fromkeys([*groups, *self.search_synonyms]) if len(group) > 1]

    def to_json(self) -> str:
        return json.dumps({"version": _JSON_VERSION, **asdict(self)}, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Topic":
        try:
            saved = json.loads(text)
            if saved["version"] > _JSON_VERSION:
                raise UserError("The collection's topic was saved by a newer SmartSpider: upgrade to use it.")
            concepts = tuple(_concept_from_json(concept) for concept in saved["concepts"])
            return cls(saved["name"], saved["language"], concepts, tuple(map(tuple, saved["search_synonyms"])))
        except (ValueError, KeyError, TypeError) as error:
            raise UserError("The collection's saved topic is damaged: give it again with --topic FILE.") from error


def _concept_from_json(saved: dict[str, Any]) -> Concept:
    return Concept(**{**saved, "labels": tuple(Label(**label) for label in saved["labels"])})
