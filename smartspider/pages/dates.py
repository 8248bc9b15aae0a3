"""Dates as machines and people write them, in English and Indonesian, to ISO 8601."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

_MONTH_NAMES = (
    "january januari djanuari jan",
    "february februari pebruari febuari feb peb",
    "march maret mar mrt",
    "april apr",
    "may mei",
    "june juni djuni jun",
    "july juli djuli julai jul",
    "august agustus aug agu ags agt agust agst ogos",
    "september sep sept",
    "october oktober oct okt",
    "november nopember nov nop",
    "december desember disember dec des",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# Abbreviations that name several zones, such as CST and IST, are left out.
_ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "wib": 7, "wita": 8, "wit": 9, "sgt": 8, "jst": 9, "aest": 10, "aedt": 11},
    **{"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7, "bst": 1, "cet": 1, "cest": 2},
    **{"akst": -9, "akdt": -8, "hst": -10},
}
# These follow daylight saving. They are words too, as in "PT Lumbung", so the rest of the line has a say.
_REGIONS = {
    **dict.fromkeys(("et", "eastern"), "America/New_York"),
    **dict.fromkeys(("ct", "central"), "America/Chicago"),
    **dict.fromkeys(("mt", "mountain"), "America/Denver"),
    **dict.fromkeys(("pt", "pacific"), "America/Los_Angeles"),
}
_REGION = re.compile(
    rf"\(?({'|'.join(_REGIONS)}|cst)\b(?! (?:europe|africa|indonesia|australia))(?: time\b)?\)?(?P<more>\.? [a-z])?"
)
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
# Not the hour of "3 Apr 10:15", nor the count of "3 April 20 people".
_SHORT_YEAR = r"(?P<year>\d\d)(?=$|[,|)]|\.(?!\d)| (?:[|·•–—@(-]|\d\d?[:.]\d\d|(?:at|by|oleh|pukul|jam)\b))"
_DAYS = (
    re.compile(rf"(?<![\d.]){_YEAR}[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)(?!\d)日?"),
    re.compile(rf"(?<![\d:]){_DAY}(?: of |\. |[ /-])?{_NAME},?[ /-]{_YEAR}(?!\d)"),
    re.compile(rf"{_NAME} {_DAY}(?:, ?| ){_YEAR}(?!\d)"),
    re.compile(rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)$"),
    re.compile(rf"(?<![\d.])(?P<day>\d\d?)[-/.](?P<either>\d\d?)[-/.]{_YEAR}(?!\d)"),
)
_SHORT_DAYS = (
    re.compile(rf"(?<![\w:/-]){_DAY}[ /-]{_NAME}(?:[ /-]|,? ['’]){_SHORT_YEAR}"),
    re.compile(rf"\b{_NAME} {_DAY},? ['’]{_SHORT_YEAR}"),
    re.compile(rf"(?<![\w./-])(?P<day>\d\d?)(?P<mark>[-/])(?P<either>\d\d?)(?P=mark){_SHORT_YEAR}"),
)
_FIRST_SHORT_YEAR = 1969  # as in POSIX
_MOST_YEARS_AHEAD = 10
_TIME = re.compile(
    r"(?:t|[ ,|/@·•–—-]+(?:(?:at|pukul|pkl\.?|jam) )?)(\d\d?)"
    r"(?:[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?|(?= ?[ap]\.?m\b))"
    r"(?: ?([ap])\.?m\b\.?)?"
    rf" ?(?:(?:gmt|utc)? ?([+-])(\d\d?):?(\d\d)?\b|\(?({'|'.join(_ZONE_HOURS)})\b)?"
)
_TIME_FIRST = re.compile(r"\b\d\d?[:.]\d\d ?(?:[ap]\.?m\.? ?)?[a-z]{0,4}[ ,|·•–-]+(?:[a-z']{3,9},? )?$")
_ISO = re.compile(r"\d{4}-[\d:.tz+ -]+")
_INDONESIAN = re.compile(r"\b(?:wib|wita?|senin|selasa|rabu|kamis|jum'?at|sabtu|minggu|pukul)\b")
_TIMESTAMP = re.compile(r"(1\d{9}|9\d{8})(?:\d{3}|\.\d+)?")


def writes_day_first(language: str | None, locale: str | None) -> bool:
    """Whether 03/04/2024 is surely in April. "en-US" proves nothing, being the default of most software."""
    if language == "en":
        return (locale or "")[-2:].lower() in ("gb", "uk", "au", "nz", "ie", "in", "sg", "my", "id")
    return language not in (None, "zh", "ja", "ko", "tl", "hu")


def normalise_date(value: str, day_first: bool = False) -> str | None:
    """The date, with its time and offset where given. None unless the day is certain: 03/04/2024 alone is not."""
    text = " ".join(value[:200].split())
    if stamp := _TIMESTAMP.fullmatch(text):
        return datetime.fromtimestamp(int(stamp[1]), UTC).isoformat()
    return next((found for found, _, _ in dates_in(text, day_first)), None)


def dates_in(line: str, day_first: bool) -> Iterator[tuple[str, int, int]]:
    """Each certain date in a line, with where it starts and ends."""
    text = line.replace("İ", "I").lower()  # the one letter that grows in lower case
    patterns = _DAYS[:1] if _ISO.fullmatch(text) else _DAYS + _SHORT_DAYS
    matches = (match for pattern in patterns for match in pattern.finditer(text))
    done = 0
    for match in sorted(matches, key=re.Match.start):
        if match.start() < done or not (day := _day(match, day_first or bool(_INDONESIAN.search(text)))):
            continue
        time = _TIME.match(text, match.end())
        done = (time or match).end()
        if not time and (earlier := _TIME_FIRST.search(text, 0, match.start())):
            time = _TIME.match(f" {earlier[0]}")
        region = time and _region(time, day_first or bool(_INDONESIAN.search(text)), match[0][0].isalpha())
        yield ((time and _with_time(day, time, region)) or day).isoformat(), match.start(), done


def _region(time: re.Match[str], day_first: bool, month_first: bool) -> tzinfo | None:
    named, has_half = _REGION.match(time.string, time.end()), bool(time[4])
    if not named or (not has_half and (day_first or (named["more"] and not month_first))):
        return None
    if named[1] == "cst":  # China's too, unless all else is written the American way
        return timezone(timedelta(hours=-6)) if has_half and month_first else None
    return ZoneInfo(_REGIONS[named[1]])


def _year(match: re.Match[str], day_first: bool) -> int | None:
    if len(match["year"]) == 4:
        return int(match["year"])
    year, now = _FIRST_SHORT_YEAR + (int(match["year"]) - _FIRST_SHORT_YEAR) % 100, datetime.now(UTC).year
    is_open = "either" in match.re.groupindex and not day_first and int(match["either"]) <= 12
    # 24/04/03 may as well start with its year.
    if is_open and int(match["year"]) <= 31 and (match["mark"] == "-" or year < 2000 + int(match["day"]) <= now):
        return None
    return year if year <= now + _MOST_YEARS_AHEAD else None


def _day(match: re.Match[str], day_first: bool) -> date | None:
    day, year = int(match["day"]), _year(match, day_first)
    if year is None:
        return None
    if "either" not in match.re.groupindex:
        month = _MONTHS.get(match["month"]) or int(match["month"])
    elif (month := int(match["either"])) > 12:
        day, month = month, day
    elif day <= 12 and day != month and not day_first:
        return None
    try:
        found = date(year, month, day)
    except ValueError:
        return None
    # The rest is what software writes for "unknown".
    return found if 1000 < found.year < 3000 and found != date(1970, 1, 1) else None


def _with_time(day: date, match: re.Match[str], zone: tzinfo | None) -> datetime | None:
    hour, minute, second, half, sign, zone_hours, zone_minutes, zone_name = match.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half and int(hour) <= 12 else int(hour)
    try:
        if sign:
            zone = timezone(int(sign + "1") * timedelta(hours=int(zone_hours), minutes=int(zone_minutes or 0)))
        elif zone_name:
            zone = timezone(timedelta(hours=_ZONE_HOURS[zone_name]))
        moment = datetime(day.year, day.month, day.day, hours, int(minute or 0), int(second or 0), tzinfo=zone)
        # The hour in which the clocks change has no one offset.
        return moment if moment.utcoffset() == moment.replace(fold=1).utcoffset() else moment.replace(tzinfo=None)
    except ValueError:
        return None
