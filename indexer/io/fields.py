"""The table of an article's fields, from which storage, import, export, operators and facets follow."""

from typing import Literal, NamedTuple

TYPES = ("article", "job", "event")
EMPLOYMENTS = ("full-time", "part-time", "contract", "temporary", "internship", "volunteer", "per-diem", "other")
# A week has five days of eight hours, and a year 52 weeks.
PERIODS_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "month": 12, "year": 1}
BETWEEN_VALUES = "; "


class Field(NamedTuple):
    name: str  # of the attribute, the column and the record's key
    kind: Literal["text", "code", "date", "number"]
    operator: str | None = None
    searchable: bool = False  # whether a query's plain words find it
    facet: bool = False
    several: bool = False  # whether it may hold several values, with BETWEEN_VALUES between them
    other_names: str = ""  # Model-written: what an imported file may call it, in English and Indonesian.

    def values(self, stored: str | None) -> list[str]:
        return [] if not stored else stored.split(BETWEEN_VALUES) if self.several else [stored]


FIELDS = (
    Field("author", "text", "author", searchable=True, facet=True, other_names="penulis"),
    Field("organisation", "text", "org", searchable=True, facet=True, other_names="organization employer"),
    Field("place", "text", "place", searchable=True, facet=True, several=True, other_names="joblocation"),
    Field("expires", "date"),
    Field("type", "code", "type", facet=True),  # of TYPES; None for an advert that may be a job or an event
    Field("employment", "code", "employment", searchable=True, facet=True, several=True, other_names="employmenttype"),
    Field("salary_min", "number", other_names="minsalary"),
    Field("salary_max", "number", other_names="maxsalary"),
    Field("salary_currency", "code", other_names="currency"),  # ISO 4217
    Field("salary_period", "code"),  # of PERIODS_A_YEAR
    Field("salary_monthly", "number", "salary"),  # a month's worth of salary_max, else of salary_min
)
NAMES = tuple(field.name for field in FIELDS)


def per_month(amount: float | None, period: str | None) -> float | None:
    """None unless both are known."""
    if amount is None or period not in PERIODS_A_YEAR:
        return None
    return round(amount * PERIODS_A_YEAR[period] / 12, 2)
