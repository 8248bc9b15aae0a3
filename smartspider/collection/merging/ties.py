"""The second pass of a merge, when every URL has its id: all that leads from one to another, and the marks."""

import json
from collections.abc import Sequence
from typing import Any

from smartspider.collection.copies import Copies
from smartspider.collection.merging.topics import Topics
from smartspider.store import Connection, Row, frontier, links, marks, merging, options
from smartspider.visits.outcomes import STORED, Cause, Status

Rows = dict[int, Row[Any]]  # ours, by their ids


def take_ties(
    source: Connection, target: Connection, rows: Sequence[Row[Any]], copies: Copies, topics: Topics, mark: int
) -> None:
    found = merging.counterparts(source, target, (row.id for row in rows))
    ours = {theirs: own for theirs, own in found.items() if own.cause != Cause.FORGOTTEN}
    taken = {theirs: own for theirs, own in ours.items() if own.changed_by == mark}
    rows = [row for row in rows if row.id in taken]
    ends = (end for row in rows for end in (row.parent_id, row.redirect_to, row.duplicate_of))
    others = merging.counterparts(source, target, ends)
    for row in rows:
        own = taken[row.id]
        if not own.parent_id and (parent := others.get(row.parent_id)):
            frontier.change(target, own.id, parent_id=parent.id)
        if onward := others.get(row.redirect_to):
            _redirect(target, own.id, frontier.row(target, onward.id))
        if row.status == Status.DUPLICATE:
            kept = others.get(row.duplicate_of)
            if kept and kept.changed_by == mark and frontier.row(target, kept.id).status == Status.KEPT:
                frontier.change(target, own.id, duplicate_of=kept.id)
            else:
                copies.promote([own.id])
    _take_links(source, target, ours, taken)
    _take_parts(source, target, taken)
    _take_marks(source, target, ours, topics)
    for url_id in marks.with_text(target, [own.id for own in taken.values() if own.status not in STORED]):
        if any(not one.relevant and not one.copy_of for one in marks.of_page(target, url_id)):
            copies.index_text(url_id)  # so that later copies of a rejected page are known


def _redirect(target: Connection, url_id: int, onward: Row[Any]) -> None:
    """Redirects name the end of their chain, unless the two collections saw them run opposite ways."""
    is_loop = onward.redirect_to == url_id
    end = onward.id if is_loop else onward.redirect_to or onward.id
    frontier.change(target, url_id, redirect_to=end)
    if not is_loop:
        frontier.move_redirects(target, url_id, end)


def _take_links(source: Connection, target: Connection, ours: Rows, taken: Rows) -> None:
    """A page has the links of the version that stands, or the other's if that has none."""
    have_own = merging.with_links(target, [own.id for own in ours.values()])
    wanted = [one for one in merging.with_links(source, list(ours)) if one in taken or ours[one].id not in have_own]
    links.remove_from(target, [ours[one].id for one in wanted if ours[one].id in have_own])
    for some in merging.links_from(source, wanted):
        ends = merging.counterparts(source, target, (link["target_id"] for link in some))
        moved = [
            link
            | {"source_id": ours[link["source_id"]].id, "target_id": end.id}
            | ({"anchor": ""} if end.cause == Cause.FORGOTTEN else {})
            for link in some
            if (end := ends.get(link["target_id"]))
        ]
        merging.add(target, "links", moved)
        if moved:
            options.count_change(target)


def _take_parts(source: Connection, target: Connection, taken: Rows) -> None:
    for theirs, (part,) in merging.of_urls(source, "parts", list(taken)).items():
        numbers = dict(json.loads(part["pager"]))
        pager = [(own.id, numbers[page]) for page, own in merging.counterparts(source, target, numbers).items()]
        merging.add(target, "parts", [part | {"url_id": taken[theirs].id, "pager": json.dumps(pager)}])


def _take_marks(source: Connection, target: Connection, ours: Rows, topics: Topics) -> None:
    for theirs, found in merging.of_urls(source, "marks", list(ours)).items():
        url_id = ours[theirs].id
        dates = {mark.topic: mark.marked_at for mark in marks.of_page(target, url_id, shelved_too=True)}
        for mark in map(topics.mark, found):
            if mark.marked_at > dates.get(mark.topic, ""):
                original = merging.counterparts(source, target, [mark.copy_of]).get(mark.copy_of or 0)
                marks.save(target, mark._replace(url_id=url_id, copy_of=original.id if original else None))
                options.count_change(target)
        if not marks.with_text(target, [url_id]) and (text := marks.text(source, theirs)):
            marks.keep_text(target, url_id, text)
