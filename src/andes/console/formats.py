"""Formats names, numbers, durations and times for people to read."""

from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

from babel.dates import format_date, format_datetime, format_time
from babel.lists import format_list
from markupsafe import Markup

from andes.console.names import words
from andes.services.flows.language import pointers
from andes.shared.translation import _, language, number

_TONES = {
    "good": "CONFIRMED DISPATCHED DELIVERED CONSUMED APPROVED SUCCEEDED SYNCED PUBLISHED ACTIVE COMPLETED DONE FRESH"
    " AUTHORIZED WON",
    "warn": "PENDING PENDING_PAYMENT AWAITING_STOCK HELD ACTION_REQUIRED RETRYING WAITING DUE STALE UNKNOWN",
    "bad": "FAILED DECLINED REFUSED STUCK BROKEN DOWN LOST",
    "info": "RUNNING DRAFT",
}
_TONE_OF = {status: tone for tone, statuses in _TONES.items() for status in statuses.split()}


def in_sentence(text: str) -> str:
    """Without the capital that starts a sentence. An initialism, such as OMS, keeps its capitals."""
    return text if text[:2].isupper() else text[:1].lower() + text[1:]


def listed(items: Iterable[str], style: Literal["standard", "or"] = "standard") -> str:
    return format_list(list(items), style, language().locale)


def place(pointer: str) -> str:
    """A place in a flow's definition, as the steps that lead to it."""
    return " › ".join(pointers.parse(pointer))  # noqa: RUF001


def tone(status: str) -> str:
    return _TONE_OF.get(status, "plain")


def duration(length: float | timedelta) -> str:
    seconds = max(length.total_seconds() if isinstance(length, timedelta) else float(length), 0)
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 9.95:
        return f"{number(f'{seconds:.1f}')} s"
    for size, unit, below in ((1, "s", 90), (60, "min", 90), (3600, "h", 48)):
        if seconds < size * below:
            return f"{seconds / size:.0f} {unit}"
    return _("{number} days", number=number(round(seconds / 86400)))


def ago(moment: datetime, now: datetime) -> Markup:
    seconds = int((now - moment).total_seconds())
    if abs(seconds) < 2:
        return _time(moment, "", _("just now"))
    length = f"{abs(seconds)} s" if abs(seconds) < 10 else duration(abs(seconds))
    text = _("{duration} ago", duration=length) if seconds > 0 else _("in {duration}", duration=length)
    return _time(moment, "", text)


def moment(value: datetime, after: datetime | None = None) -> Markup:
    """Shows a time in UTC, which console.js then localises. The date is left out within an hour of `after`."""
    if after and value - after < timedelta(hours=1):
        return _time(value, "clock", format_time(value, "medium", UTC, language().locale))
    return _time(value, "moment", f"{format_datetime(value, 'medium', UTC, language().locale)} UTC")


def day(value: date) -> str:
    return format_date(value, "medium", language().locale)


def _time(value: datetime, style: str, text: str) -> Markup:
    utc = value.astimezone(UTC)
    return Markup('<time datetime="{}" title="{} UTC" class="{}">{}</time>').format(
        utc.isoformat(timespec="milliseconds"), f"{utc:%Y-%m-%d %H:%M:%S}", style, text
    )


def size(length: int) -> str:
    if length >= 1_000_000:
        return f"{number(f'{length / 1_000_000:.1f}')} MB"
    return f"{max(length / 1000, 1):.0f} kB"


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (words, in_sentence, listed, place, tone, duration, ago, moment, day, size)
}
