"""The options that say what a collection keeps."""

import argparse
import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True)
class RuleChoices:
    """None means "as before"."""

    topic: str | None = None
    keywords: str | None = None
    scoring: str | None = None
    threshold: float | None = None
    learning: bool | None = None
    duplicates: str | None = None
    simhash_bits: int | None = None
    sentence_difference: int | None = None
    meaning: bool | None = None
    meaning_model: str | None = None

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> Self:
        return cls(**{field.name: getattr(arguments, field.name, None) for field in fields(cls)})


class Joined(argparse.Action):
    """A repeated option adds to its comma-separated list."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        earlier = getattr(namespace, self.dest, None)
        setattr(namespace, self.dest, f"{earlier}, {values}" if earlier else values)


def add_scoring_arguments(parser: argparse.ArgumentParser) -> Callable[..., object]:
    add = parser.add_argument_group("what to keep (the collection remembers these)").add_argument
    add("--topic", metavar="FILE|NAME", help="a topic file, or a name from `topic list`; 'none' keeps every article")
    add("--keywords", metavar="'A, B, C'", action=Joined, help="a topic typed in place; -term excludes")
    add("--scoring", choices=["balanced", "weighted"], help="how pages are scored (at first: balanced)")
    add("--threshold", metavar="X", type=at_least(0, float), help="the score that a page needs")
    add("--learning", action=argparse.BooleanOptionalAction, help="learn the topic from its clear cases (at first: on)")
    add("--meaning", action=argparse.BooleanOptionalAction, help="judge other languages by meaning (at first: off)")
    add("--meaning-model", metavar="NAME|DIR", help="the encoder for --meaning: a Hugging Face name, or a folder")
    return add


def add_rule_arguments(parser: argparse.ArgumentParser) -> None:
    add = add_scoring_arguments(parser)
    add("--duplicates", choices=["overlap", "simhash", "off"], help="how copies are found (at first: overlap)")
    add("--simhash-bits", metavar="N", type=at_least(0), help="simhash: the most bits in which copies differ")
    add("--sentence-difference", metavar="N", type=at_least(0), help="simhash: the most sentences they differ by")


def at_least(least: float, kind: type[int] | type[float] = int) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            if least <= (number := kind(text)) < (math.inf if kind is float else 2**31):
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"{text!r} is not a {'whole ' * (kind is int)}number of {least} or more")

    return parse
