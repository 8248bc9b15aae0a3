"""From the console's form to the words of a command. Nothing typed there can become an option or name a file."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from smartspider.base.errors import UserError
from smartspider.collection.provenance import topic_digest
from smartspider.crawl.frontier.seeds import parse_seed
from smartspider.topics import Topic, catalogue, chosen_topic
from smartspider.topics.terms import Mistake
from smartspider.topics.typed_line import concepts_in
from smartspider.topics.writing import to_yaml
from smartspider.urls.address import ip_literal
from smartspider.web.languages import Words

FIELDS = ("seeds", "topic", "keywords", "max_pages", "max_depth", "delay", "order", "revisit", "meaning", "learning")
FIRST_VALUES = {"max_pages": "200"}
MOST_SEEDS = 200
WATCH_PERIODS = ("15m", "1h", "6h", "1d")

_OF_NAMED_SITES = ("max_depth", "delay", "revisit")
_WHOLE = r"[0-9]{1,9}"
_NUMBERS = {"max_pages": rf"(?!0+$){_WHOLE}", "max_depth": _WHOLE, "delay": r"[0-9]{1,4}(?:\.[0-9]{1,3})?"}
_CHOICES = {
    "order": {"": [], "best-first": ["--order=best-first"]},
    "revisit": {"": [], "new": ["--new"], "refresh": ["--refresh"]},
    "meaning": {"": [], "on": ["--meaning"], "off": ["--no-meaning"]},
    "learning": {"": [], "on": ["--learning"], "off": ["--no-learning"]},
    "topic": {"": [], "none": ["--topic=none"]}
    | {name: [f"--topic={catalogue.path_of(name)}"] for name in catalogue.NAMES},
}


class FormError(Exception):
    def __init__(self, field: str, message: str) -> None:
        self.field, self.message = field, message


def still_true(last: Mapping[str, str], topic: Topic | None, rules: Mapping[str, Any]) -> dict[str, str]:
    """The last form, with "as before" for what has since been changed elsewhere: sending it must not undo that."""
    form = dict(last)
    for name, is_on in (("learning", rules.get("learning") is not False), ("meaning", bool(rules.get("meaning")))):
        if form.get(name) == ("off" if is_on else "on"):
            form[name] = ""
    if form.get("topic"):
        named = _named_topic(form)
        if (named and topic_digest(named)) != (topic and topic_digest(topic)):
            form |= {"topic": "", "keywords": ""}
    return form


def _named_topic(form: Mapping[str, str]) -> Topic | None:
    """The shipped topic and the keywords of a form, as the command would read them."""
    file = str(catalogue.path_of(form["topic"])) if form.get("topic") in catalogue.NAMES else None
    keywords = _on_one_line(form.get("keywords", "")) or None
    return chosen_topic(file, keywords) if file or keywords else None


def _on_one_line(keywords: str) -> str:
    return ", ".join(filter(str.strip, keywords.replace("\0", "").splitlines()))


def resuming_arguments(
    form: Mapping[str, str], last: Mapping[str, str], remembered: Collection[str], words: Words
) -> list[str]:
    """For all the remembered sites, each of which has its own depth and pace. What only Start can do is refused."""
    for field in _OF_NAMED_SITES:
        if form.get(field, "") not in ("", last.get(field, "")):
            raise FormError(field, words("form_needs_start"))
    if form.get("seeds", "").split() not in ([], last.get("seeds", "").split()):
        known = {_without_scheme(url) for url in remembered}
        if any(_without_scheme(seed) not in known for seed in _seeds(form["seeds"], words)):
            raise FormError("seeds", words("form_needs_start"))
    return _options({name: value for name, value in form.items() if name not in _OF_NAMED_SITES}, words)


def _without_scheme(url: str) -> str:
    return url.split("://", 1)[-1].removesuffix("/")


def widening_arguments(topic: Topic, keywords: str, file: Path, words: Words) -> list[str]:
    """Adds keywords to the collection's own topic, by way of a file. None, if it has them all."""
    try:
        typed = concepts_in(_on_one_line(keywords), None)
        known = {(label.text.casefold(), concept.excludes) for concept in topic.concepts for label in concept.labels}
        new = tuple(concept for concept in typed if (concept.name.casefold(), concept.excludes) not in known)
    except Mistake:
        raise FormError("keywords", words("form_bad_keywords")) from None
    if not new:
        return []
    file.parent.mkdir(exist_ok=True)
    file.write_text(to_yaml(replace(topic, concepts=topic.concepts + new)), "utf-8")
    return [f"--topic={file}"]


def crawl_arguments(form: Mapping[str, str], words: Words) -> list[str]:
    seeds = _seeds(form.get("seeds", ""), words)
    return [*_options(form, words), "--", *seeds]


def _options(form: Mapping[str, str], words: Words) -> list[str]:
    arguments = []
    for field, choices in _CHOICES.items():
        if form.get(field, "") not in choices:
            raise FormError(field, words("form_bad_choice"))
        arguments += choices[form.get(field, "")]
    for field, pattern in _NUMBERS.items():
        if value := form.get(field, "").strip():
            if not re.fullmatch(pattern, value):
                raise FormError(field, words(f"form_bad_{field}"))
            arguments.append(f"--{field.replace('_', '-')}={value}")
    if keywords := typed_keywords(form, words):
        arguments.append(f"--keywords={keywords}")
    return arguments


def typed_keywords(form: Mapping[str, str], words: Words) -> str:
    if keywords := _on_one_line(form.get("keywords", "")):
        try:
            _named_topic(form)
        except UserError:
            raise FormError("keywords", words("form_bad_keywords")) from None
    return keywords


def _seeds(typed: str, words: Words) -> list[str]:
    seeds = [seed for seed in re.split(r"[,;]?\s+|[,;](?=https?://)", typed.strip() + " ") if seed]
    if not 1 <= len(seeds) <= MOST_SEEDS:
        raise FormError("seeds", words("form_no_seeds", n=MOST_SEEDS))
    for seed in seeds:
        if not _is_address(seed):
            raise FormError("seeds", words("form_bad_seed", seed=seed[:80]))
    return seeds


def _is_address(seed: str) -> bool:
    has_scheme = bool(re.match("https?://", seed, re.IGNORECASE))
    try:
        # Given a scheme, the parser does not look for a file of that name.
        host = parse_seed(seed if has_scheme else f"http://{seed}").address.host
    except ValueError:
        return False
    is_site = has_scheme or "." in host or host == "localhost" or bool(ip_literal(host))
    return is_site and "\0" not in seed and not seed.startswith("-")
