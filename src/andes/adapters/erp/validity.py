"""Reads a price row's dates, and keeps a row from being sold outside dates that the mapping leaves out."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from andes.adapters.kit import Undeliverable
from andes.adapters.kit.row_faults import FaultyRow, RowFault
from andes.shared import date_columns, dates
from andes.shared.phrases import Phrase, phrase, phrase_of

_FIRST_ZONE, _LAST_ZONE = timezone(timedelta(hours=14)), timezone(timedelta(hours=-12))


def read_date(
    fields: Mapping[str, str], column: str, zone: tzinfo, order: dates.DateOrder | None, *, is_end: bool
) -> datetime | None:
    """The moment at which a row starts or ends, or None if it has no such date."""
    text = fields.get(column, "")
    if dates.is_blank(text, is_end=is_end):
        return None
    found = {written for its_order, written in dates.readings(text).items() if order in (None, its_order)}
    if not found:
        raise Undeliverable(phrase("{field} is not a date", field=column))
    if len(found) > 1:
        raise FaultyRow(
            RowFault.AMBIGUOUS_DATE,
            phrase("{field} is not a date that reads only one way, and date_order is not set", field=column),
        )
    (written,) = found
    return None if written.is_unbounded(is_end=is_end) else written.moments(zone, is_end=is_end)[0]


def is_start(column: str) -> bool:
    return date_columns.named_like(column) == "valid_from"


def is_end(column: str) -> bool:
    return date_columns.named_like(column) == "valid_to"


@dataclass(frozen=True)
class Validity:
    """The columns that are named like validity dates, but are not mapped. Outside them, a row is off sale."""

    starts: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    # The time zone of the dates that do not state one. If it is not set, a row must be valid in every zone.
    time_zone: ZoneInfo | None = None
    date_order: dates.DateOrder | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.starts, *self.ends)

    def refusal(self, fields: Mapping[str, str], now: datetime) -> Phrase | None:
        """Why the row's price may not be charged now."""
        try:
            for column in self.ends:
                if (end := self._boundary(fields, column)) and end <= now:
                    return phrase("the price has expired, according to {field}", field=column)
            for column in self.starts:
                if (start := self._boundary(fields, column)) and start > now:
                    return phrase("the price is not valid yet, according to {field}", field=column)
        except Undeliverable as error:
            return phrase("{problem}; if it is no validity date, add it to ignore_columns", problem=phrase_of(error))
        return None

    def next_change(self, fields: Mapping[str, str], now: datetime) -> datetime | None:
        """When the row next becomes valid or expires."""
        try:
            boundaries = [self._boundary(fields, column) for column in self.columns]
        except Undeliverable:
            return None
        return min((moment for moment in boundaries if moment and moment > now), default=None)

    def _boundary(self, fields: Mapping[str, str], column: str) -> datetime | None:
        if not date_columns.may_be_date(column, fields.get(column, "")):
            return None
        ends = column in self.ends
        strictest = _FIRST_ZONE if ends else _LAST_ZONE
        return read_date(fields, column, self.time_zone or strictest, self.date_order, is_end=ends)
