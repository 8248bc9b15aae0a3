"""The parts of a URL's reason. Each has a column, so the sentence that people see is never read back."""

from typing import Any, NamedTuple, Self

from smartspider.store import Row
from smartspider.store.statements import storable
from smartspider.visits.visit import Visit

FORGOTTEN = "forgotten at the user's request"
OUTDATED = "judged before the topic or its scoring changed: "


class Reason(NamedTuple):
    verdict: str
    split_note: str | None = None
    failed_check: str | None = None
    learned: bool = False
    outdated: bool = False

    @classmethod
    def stored(cls, row: Row[Any]) -> Self:
        verdict = row.reason if row.verdict is None else row.verdict
        return cls(verdict, row.split_note, row.failed_check, row.learned, row.outdated)

    @classmethod
    def given(cls, visit: Visit) -> Self:
        verdict = storable("; ".join(filter(None, [visit.reason, visit.note])))
        return cls(verdict, visit.split_note, learned=visit.learned and not visit.status)

    def __str__(self) -> str:
        check = self.failed_check and f"the last check failed: {self.failed_check}"
        return OUTDATED * self.outdated + "; ".join(filter(None, [self.verdict, self.split_note, check]))

    def columns(self) -> dict[str, Any]:
        """Most verdicts are the whole sentence, and are stored once."""
        sentence = str(self)
        return self._asdict() | {"reason": sentence, "verdict": None if sentence == self.verdict else self.verdict}


def because(verdict: str, **others: Any) -> dict[str, Any]:
    """The columns of a URL that is given a new, plain reason."""
    return Reason(verdict).columns() | others
