"""Reads the dates between which a price applies, as people and older systems write them."""

import re
from contextlib import suppress
from datetime import MAXYEAR, MINYEAR, UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import Literal, NamedTuple

# Whether 03/04/2027 has the day or the month first.
DateOrder = Literal["dmy", "mdy"]

_NO_DATE = re.compile(r"[0\s/.:-]*|null|none|n/?a|\\n")
_NO_END = ("infinity", "never", "indefinite", "indefinido", "indefinida")
_MONTH_NAMES = (
    "january enero",
    "february febrero",
    "march marzo",
    "april abril",
    "may mayo",
    "june junio",
    "july julio",
    "august agosto",
    "september septiembre setiembre sept",
    "october octubre",
    "november noviembre",
    "december diciembre",
)
_MONTHS = {
    spelling: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3])
}
_GAP, _YEAR = r"(?:[\s/.,-]+(?:del? )?)", r"(?P<year>\d{4}|\d\d)"
_ONE_READING = [
    re.compile(r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)"),
    re.compile(r"(?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)"),
    re.compile(rf"(?P<day>\d\d?)(?:st|nd|rd|th)?{_GAP}?(?P<month>[a-z]+){_GAP}?{_YEAR}"),
    re.compile(rf"(?P<month>[a-z]+){_GAP}(?P<day>\d\d?)(?:st|nd|rd|th)?{_GAP}{_YEAR}"),
]
_YEAR_LAST = re.compile(rf"(\d\d?)[/.-](\d\d?)[/.-]{_YEAR}")
_WITH_TIME = re.compile(
    r"(?P<date>.+?),?[t ](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"(?: ?(?P<half>[ap])\.? ?m\.?)?(?: ?(?:(?P<utc>z|utc|gmt))?(?P<offset>[+-]\d\d(?::?\d\d){0,2})?)"
)
_LONGEST = 60
# Past this, a year of two digits could be in either century.
_LAST_SHORT_YEAR = 68


class WrittenDate(NamedTuple):
    day: date
    # None for a date alone. It has a zone only if the text gave an offset.
    clock: time | None = None
    # Whether an end date includes its whole day: true if it has no time, or has 23:59 or 23:59:59 with no offset.
    covers_day: bool = True

    @property
    def needs_zone(self) -> bool:
        return self.clock is None or self.clock.tzinfo is None

    def is_unbounded(self, *, is_end: bool) -> bool:
        """Whether it is how a system writes "always", such as an end of 9999-12-31."""
        return self.day.year == (MAXYEAR if is_end else MINYEAR)

    def moments(self, zone: tzinfo, *, is_end: bool) -> list[datetime]:
        """The moment that it names, in UTC. There are two if the clocks skip or repeat that time, the likelier first.

        A day begins at its first moment, and ends where the next day begins, however many hours it has.
        """
        # The limits keep the arithmetic here, and in PostgreSQL's driver, from overflowing.
        day = min(max(self.day, date(MINYEAR + 1, 1, 1)), date(MAXYEAR - 1, 1, 1))
        if is_end and self.covers_day:
            return [datetime.combine(day + timedelta(days=1), time(), zone).astimezone(UTC)]
        local = datetime.combine(day, self.clock or time())
        folds = (0,) if local.time() == time() else (0, 1)
        found = (local.replace(tzinfo=local.tzinfo or zone, fold=fold).astimezone(UTC) for fold in folds)
        return list(dict.fromkeys(found))


def is_blank(text: str, *, is_end: bool) -> bool:
    """Whether the text says that there is no such date, as an empty cell or `0000-00-00` does."""
    text = text.strip().lower()
    return bool(_NO_DATE.fullmatch(text)) or text in (_NO_END if is_end else ("-infinity",))


@lru_cache(maxsize=4096)
def readings(text: str) -> dict[DateOrder, WrittenDate]:
    """What the text means under each order of day and month that it fits. It is empty if the text is no date."""
    text = " ".join(text.lower().split())
    if len(text) > _LONGEST:
        return {}
    with_time = _WITH_TIME.fullmatch(text)
    found: dict[DateOrder, WrittenDate] = {}
    for order, (year, month, day) in _parts(with_time["date"] if with_time else text).items():
        with suppress(ValueError, OverflowError):
            written = date(_full_year(year), _MONTHS.get(month) or int(month), int(day))
            found[order] = _at_time(written, with_time) if with_time else WrittenDate(written)
    return found


def _parts(text: str) -> dict[DateOrder, tuple[str, str, str]]:
    """The year, the month and the day."""
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = match.groups()
        return {"dmy": (year, second, first), "mdy": (year, first, second)}
    for form in _ONE_READING:
        if match := form.fullmatch(text):
            parts = match["year"], match["month"], match["day"]
            return {"dmy": parts, "mdy": parts}
    return {}


def _full_year(year: str) -> int:
    if len(year) == 2 and int(year) > _LAST_SHORT_YEAR:
        raise ValueError("the century is unknown")
    return int(year) + (2000 if len(year) == 2 else 0)


def _at_time(day: date, match: re.Match[str]) -> WrittenDate:
    hour, second = int(match["hour"]), match["second"]
    if match["half"]:
        if hour > 12:
            raise ValueError("the hour is not of a 12-hour clock")
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    if hour == 24 and match["minute"] == "00" and second in (None, "00"):
        day, hour = day + timedelta(days=1), 0
    offset = match["offset"] or ("Z" if match["utc"] else "")
    clock = time.fromisoformat(f"{hour:02}:{match['minute']}:{second or '00'}{offset}")
    is_last_minute = (hour, clock.minute) == (23, 59) and (second is None or clock.second == 59)
    return WrittenDate(day, clock, covers_day=is_last_minute and not offset)
