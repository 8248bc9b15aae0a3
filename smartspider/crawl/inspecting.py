"""Reads and judges one page, and stores nothing."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from smartspider.base import console
from smartspider.base.article import Article, page_fields
from smartspider.base.errors import UserError
from smartspider.base.phrases import plain
from smartspider.collection.followed import leading
from smartspider.collection.lessons import revise
from smartspider.collection.rules import Rules
from smartspider.pages import File, Form, NoArticle, Unreadable, form_of, parse_html
from smartspider.pages.empty import needs_scripts
from smartspider.pages.extraction import LISTS_POSTS, extract
from smartspider.pages.files import saved_type
from smartspider.pages.walls import REASONS, find_wall
from smartspider.topics.belief import words_of
from smartspider.visits.scope import Target
from smartspider.visits.visit import DEFAULT_MEGABYTES, Visit

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier

_MOST_BYTES = int(DEFAULT_MEGABYTES * 2**20)


def inspect(source: str, rules: Rules, classifiers: dict[str, Classifier]) -> dict[str, Any]:
    try:
        return _report(source, _article(source), rules, classifiers)
    except UserError as error:
        return dict.fromkeys(_report(source, Article("", ""), rules, {})) | {"source": source, "error": str(error)}


def _article(source: str) -> Article:
    if source.lower().startswith(("http://", "https://")):
        from smartspider.crawl.fetch.single_page import fetch_page

        body, url, content_type = fetch_page(source, _MOST_BYTES)
    else:
        body, url = _read(Path(source)), "https://saved.invalid/" + quote(Path(source).name, errors="replace")
        content_type = saved_type(body, source)
    if len(body) > _MOST_BYTES:
        raise UserError(f"{source} is larger than {DEFAULT_MEGABYTES:g} MB, the limit for a page")
    if not (form := form_of(body, content_type or "")):
        raise UserError(f"{source} is not a web page, a PDF or plain text; give one of those")
    try:
        if form is Form.HTML:
            document = parse_html(body, url)
            if wall := find_wall(body, document):
                raise UserError(f"{source}: {REASONS[wall]}")
            if needs_scripts(body, document):
                console.say(f"{source}: needs JavaScript; `crawl --render browser` runs its scripts")
            article, note, lists_posts = extract(document)
            note = LISTS_POSTS if lists_posts else note
        else:
            article, note = File(form, body, url).read()
        if note:
            console.say(f"{source}: {note}")
        return article
    except (Unreadable, NoArticle) as error:
        raise UserError(f"{source} cannot be read: {error}") from None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"cannot read {path}: {error.strerror}; give a file, or an address that starts with https://"
        ) from None


def _report(source: str, article: Article, rules: Rules, classifiers: dict[str, Classifier]) -> dict[str, Any]:
    report = {"source": source, **page_fields(article), "score": None, "on_topic": None, "reason": None, "terms": {}}
    report |= {"learned_terms": [], "meaning": None, "topics": []}
    if not rules.topics:
        return report
    visit, words = Visit(Target(source, source, source, None), article=article), words_of(article)
    rules.judge_relevance(visit)
    revise(visit, words, classifiers, rules.may_reject)
    best = leading(visit.opinions)
    key = next(key for key, opinion in visit.opinions.items() if opinion is best)
    report |= asdict(best.by_terms) | {"on_topic": best.on_topic, "reason": plain(visit.reason), "topics": visit.topics}
    return report | {"learned_terms": classifiers[key].telling_words(words) if key in classifiers else []}
