"""Dates as machines and people write them, in English and Indonesian, to ISO 8601."""

import re
from datetime import UTC, date, datetime, timedelta, timezone

_MONTH_NAMES = (
    "january januari jan",
    "february februari pebruari feb peb",
    "march maret mar mrt",
    "april apr",
    "may mei",
    "june juni jun",
    "july juli jul",
    "august agustus aug agu ags agt agust",
    "september sep sept",
    "october oktober oct okt",
    "november nopember nov nop",
    "december desember dec des",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "wib": 7, "wita": 8, "wit": 9, "est": -5, "edt": -4, "pst": -8, "pdt": -7}
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
_DAYS = (
    re.compile(rf"(?<!\d){_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)"),
    re.compile(rf"\b{_DAY}[ -]{_NAME},?[ -]{_YEAR}\b"),
    re.compile(rf"\b{_NAME} {_DAY},? {_YEAR}\b"),
    re.compile(rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)$"),
)
_NUMERIC_DAY = re.compile(rf"\b(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}\b")
_TIME = re.compile(
    r"(?:t|[ ,|·•–-]+(?:(?:at|pukul|jam) )?)(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\b\.?)?"
    rf" ?(?:(?:gmt|utc)? ?([+-])(\d\d?):?(\d\d)?\b|({'|'.join(_ZONE_HOURS)})\b)?"
)
_INDONESIAN = re.compile(r"\b(?:wib|wita?|senin|selasa|rabu|kamis|jum'?at|sabtu|minggu|pukul)\b")
_TIMESTAMP = re.compile(r"(1\d{9}|9\d{8})(?:\d{3}|\.\d+)?")


def normalise_date(value: str) -> str | None:
    """The date, with its time and offset where given. None unless the day is certain: 03/04/2024 alone is not."""
    text = " ".join(value[:200].lower().split())
    if stamp := _TIMESTAMP.fullmatch(text):
        return datetime.fromtimestamp(int(stamp[1]), UTC).isoformat()
    if match := next(filter(None, (pattern.search(text) for pattern in _DAYS)), None):
        day, month = int(match["day"]), _MONTHS.get(match["month"]) or int(match["month"])
    elif match := _NUMERIC_DAY.search(text):
        day, month = int(match["day"]), int(match["month"])
        if month > 12:
            day, month = month, day
        elif day <= 12 and day != month and not _INDONESIAN.search(text):
            return None
    else:
        return None
    try:
        found = date(int(match["year"]), month, day)
    except ValueError:
        return None
    if not 1000 < found.year < 3000 or found == date(1970, 1, 1):
        return None  # what software writes for "unknown"
    return (_with_time(found, text[match.end() :]) or found).isoformat()


def _with_time(day: date, rest: str) -> datetime | None:
    match = _TIME.match(rest)
    if not match:
        return None
    hour, minute, second, half, sign, zone_hours, zone_minutes, zone_name = match.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half and int(hour) <= 12 else int(hour)
    try:
        zone = None
        if sign:
            zone = timezone(int(sign + "1") * timedelta(hours=int(zone_hours), minutes=int(zone_minutes or 0)))
        elif zone_name:
            zone = timezone(timedelta(hours=_ZONE_HOURS[zone_name]))
        return datetime(day.year, day.month, day.day, hours, int(minute), int(second or 0), tzinfo=zone)
    except ValueError:
        return None
