"""How far a poll can be sure to have seen a database's changes, given the transactions that have not committed yet."""

from datetime import UTC, datetime, timedelta

from pydantic import BaseModel

from andes.adapters.sources.query.activity import Activity

_INSTANT = timedelta(microseconds=1)
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)


class Horizon(BaseModel):
    """How far one poll has read. It is stored, and the next poll starts from it."""

    # The tables and columns that were read.
    mapped: str
    # Every row stamped before this has been committed, and so is seen by any read that follows.
    time: datetime
    # Every open transaction, apart from the prepared ones, began at this time or later.
    quiet_until: datetime | None = None
    # For each prepared transaction, the earliest that it can have begun. None if it was there before we first looked.
    prepared: dict[str, datetime | None] = {}

    @property
    def has_unknown_transaction(self) -> bool:
        return None in self.prepared.values()

    def complete_until(self, unposted_since: datetime | None) -> datetime:
        """The time up to and including which the rows show every change.

        It is an instant before the horizon, because an open transaction's rows may be stamped with the horizon itself.
        """
        return _NEVER if self.has_unknown_transaction else min(self.time, unposted_since or self.time) - _INSTANT


def advance(last: Horizon | None, activity: Activity, margin: timedelta, mapped: str) -> Horizon:
    """Works out this poll's horizon.

    A prepared transaction that we see for the first time was still open, or had not begun, at the last poll. So it
    began no earlier than that poll's `quiet_until`.
    """
    prepared = {xid: last.prepared.get(xid, last.quiet_until) if last else None for xid in activity.prepared}
    oldest = min([activity.quiet_until, *filter(None, prepared.values())])
    return Horizon(mapped=mapped, time=oldest - margin, quiet_until=activity.quiet_until, prepared=prepared)


def unread_since(last: Horizon | None, horizon: Horizon) -> datetime | None:
    """Where this poll must start reading. None if it must read everything."""
    if last is None or last.mapped != horizon.mapped:
        return None
    # A transaction whose start we never knew may have written any timestamp, so once it ends we read everything.
    unknown_has_ended = any(began is None and xid not in horizon.prepared for xid, began in last.prepared.items())
    return None if unknown_has_ended else last.time
