"""Fills the digest's Markdown and HTML templates. Whatever goes into one stays text."""

from __future__ import annotations

import tomllib
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from smartspider.exchange.markdown import as_markdown
from smartspider.urls import parse_address
from smartspider.urls.sites import is_stand_in

if TYPE_CHECKING:
    from smartspider.monitoring.digest.report import Digest, Story

TEMPLATES = Path(__file__).parent / "templates"
_LISTED = 6  # articles under a story


def web_link(url: str) -> str:
    """Nothing but http and https, and no character that would end a Markdown link."""
    return quote(url, safe="%/:?#[]@!$&'*+,;=") if parse_address(url) and not is_stand_in(url) else ""


def fill(template: str, digest: Digest, language: str, limit: int, link: Callable[[str], str] = web_link) -> str:
    return (
        _environment()
        .get_template(template)
        .render(
            digest=digest,
            sections=_sections(digest.stories),
            tallest=max(1, *digest.days.values()),
            language=language,
            limit=limit,
            listed=_LISTED,
            link=link,
            t=_wording(language),
        )
    )


def _sections(stories: list[Story]) -> list[tuple[str, list[Story]]]:
    """The topic with the most stories first, and last the stories without one."""
    sections = defaultdict(list)
    for story in stories:
        for topic in story.topics or [""]:
            sections[topic].append(story)
    return sorted(sections.items(), key=lambda section: (not section[0], -len(section[1]), section[0]))


@cache
def _wording(language: str) -> Callable[..., str]:
    """A message that is a pair has a form for `n` = 1 and one for the rest."""
    messages = tomllib.loads((TEMPLATES / "words.toml").read_text("utf-8"))[language]

    def say(key: str, /, **values: Any) -> str:
        message = messages[key]
        if "n" in values:
            message = message if isinstance(message, str) else message[values["n"] != 1]
            values["n"] = f"{values['n']:,}".replace(",", messages["thousands"])
        return str(message).format_map(values)

    return say


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(md=as_markdown, minute=lambda moment: f"{moment[:10]} {moment[11:16]}")
    return environment
