"""Which of two collections' versions of one URL stands."""

from collections.abc import Mapping
from typing import NamedTuple

from smartspider.visits.outcomes import READ, STORED, Cause, Status

# The site said what is there. A failure or a refusal says nothing of the page.
_ANSWERED = (*READ, Status.GONE, Status.REDIRECTED)

Said = Mapping[str | None, bool]  # whether a page is marked relevant, by topic name; None is for every topic


class Version(NamedTuple):
    status: str
    cause: str | None
    fetched_at: str | None
    tags: frozenset[str] = frozenset()


def theirs_wins(ours: Version, theirs: Version, said: Said) -> bool:
    if Cause.FORGOTTEN in (ours.cause, theirs.cause):
        return False
    if said and _obeys(ours, said) != _obeys(theirs, said):
        return _obeys(theirs, said)
    # The topics of both are followed from now on, and one that fits is enough.
    if Status.OFF_TOPIC in (ours.status, theirs.status) and (ours.status in STORED or theirs.status in STORED):
        return theirs.status in STORED
    return _freshness(theirs) > _freshness(ours)


def marked_tags(tags: frozenset[str], said: Said) -> frozenset[str]:
    return tags.difference(said) | {name for name, relevant in said.items() if name and relevant}


def _obeys(version: Version, said: Said) -> bool:
    if any(said.values()):
        return version.status in STORED
    if version.status in STORED:
        return None not in said and bool(marked_tags(version.tags, said))
    return version.status in _ANSWERED


def _freshness(version: Version) -> tuple[bool, str]:
    return version.status in _ANSWERED, version.fetched_at or ""
