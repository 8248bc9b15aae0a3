"""What a hit says of its fields in a line: who, where, what kind of work, for how much and until when."""

from collections.abc import Callable, Mapping
from typing import Any

_IN_ENGLISH = {
    "pay_range": "{currency} {least}–{most}",
    "pay_exactly": "{currency} {least}",
    "pay_from": "from {currency} {least}",
    "pay_up_to": "up to {currency} {most}",
    "per_hour": "an hour",
    "per_day": "a day",
    "per_week": "a week",
    "per_month": "a month",
    "per_year": "a year",
}


def pay_in_words(
    fields: Mapping[str, Any],
    messages: Mapping[str, str] = _IN_ENGLISH,
    number: Callable[[float, int], str] = lambda value, decimals: f"{value:,.{decimals}f}",
) -> str:
    """As the vacancy states it, not by the month. Empty without an amount."""
    least, most = fields.get("salary_min"), fields.get("salary_max")
    if not least and not most:
        return ""
    form = "pay_exactly" if least == most else "pay_range" if least and most else "pay_from" if least else "pay_up_to"
    ends = {name: number(one, 2 if one % 1 else 0) for name, one in (("least", least), ("most", most)) if one}
    amount = messages[form].format(currency=fields.get("salary_currency", ""), **ends)
    return " ".join(f"{amount} {messages.get('per_' + fields.get('salary_period', ''), '')}".split())


def facts_in_english(fields: Mapping[str, Any]) -> list[str]:
    names = [fields.get(name) for name in ("author", "organisation", "place", "employment")]
    ending = "ends" if fields.get("type") == "event" else "closes"
    last_day = f"{ending} {fields['expires'][:10]}" if "expires" in fields else ""
    return [fact for fact in (*names, pay_in_words(fields), last_day) if fact]
