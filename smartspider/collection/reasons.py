"""The parts of a URL's reason. Each has a column and a code, so a crawl never reads back the whole sentence."""

from typing import Any, NamedTuple, Self

from smartspider.base.phrases import Phrase, cleaned, from_json, joined, phrase, to_json
from smartspider.base.recognising import recognised
from smartspider.store import Row
from smartspider.store.statements import storable
from smartspider.visits.visit import Visit

FORGOTTEN = phrase("forget.forgotten")
OUTDATED = phrase("topic.outdated")


class Reason(NamedTuple):
    verdict: str
    split_note: str | None = None
    failed_check: str | None = None
    learned: bool = False
    outdated: bool = False

    @classmethod
    def stored(cls, row: Row[Any]) -> Self:
        if row.reason_code is None:  # plain text, as earlier releases wrote
            parts = [row.reason if row.verdict is None else row.verdict, row.split_note, row.failed_check]
        else:
            parts = from_json(row.reason_code)
        verdict, split_note, failed_check = parts if isinstance(parts, list) else (parts, None, None)
        return cls(verdict, split_note, failed_check, row.learned, row.outdated)

    @classmethod
    def shown(cls, row: Row[Any]) -> Self:
        """For a reader: what an earlier release stored gets its code too, where the wording is known."""
        verdict, split_note, failed_check, learned, outdated = cls.stored(row)
        notes = split_note and recognised(split_note), failed_check and recognised(failed_check)
        return cls(recognised(verdict), *notes, learned, outdated)

    @classmethod
    def given(cls, visit: Visit) -> Self:
        verdict = cleaned(joined("; ", [visit.reason, visit.note]), storable)
        return cls(verdict, visit.split_note, learned=visit.learned and not visit.status)

    def __str__(self) -> str:
        check = self.failed_check and phrase("check.failed", reason=self.failed_check)
        sentence = joined("; ", [self.verdict, self.split_note, check])
        return joined("", [OUTDATED, sentence]) if self.outdated else sentence

    def columns(self) -> dict[str, Any]:
        """Most verdicts are the whole sentence, and are stored once."""
        sentence = str(self)
        parts = [self.verdict, self.split_note, self.failed_check]
        code = to_json(parts if any(parts[1:]) else self.verdict)
        return self._asdict() | {
            "reason": sentence,
            "verdict": None if sentence == self.verdict else self.verdict,
            "reason_code": code if any(isinstance(part, Phrase) for part in parts) else None,
        }


def reason_of(row: Row[Any]) -> str:
    """`urls.reason` as a phrase."""
    return str(Reason.shown(row))


def because(verdict: str, **others: Any) -> dict[str, Any]:
    """The columns of a URL that is given a new, plain reason."""
    return Reason(verdict).columns() | others
