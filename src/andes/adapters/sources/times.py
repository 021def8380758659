"""Interprets a system's local timestamps, which repeat an hour when clocks go back, and can be simply wrong."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from andes.adapters.sources.port import ReadTimes, SourceRow

CLOCK_SKEW = timedelta(seconds=5)
_LONGEST_DATE = len("2026-12-31")


def parse(text: str) -> datetime | None:
    """A date and time in ISO 8601. None for anything else, even a date alone."""
    try:
        return datetime.fromisoformat(text.strip()) if len(text.strip()) > _LONGEST_DATE else None
    except ValueError:
        return None


def changed_at(row: SourceRow, updated_at: str | None, zone: ZoneInfo, reading: ReadTimes) -> tuple[datetime, bool]:
    """When a row changed, and whether that is in doubt. A row that does not say is dated by its reading."""
    if updated_at is None or reading.is_repair:
        return reading.at, False
    stamp = parse(row.get(updated_at, ""))
    if stamp is None and updated_at in row:
        return reading.at, False
    return moment_of(stamp, zone, reading.since, reading.now)


def moment_of(
    stamp: datetime | None, zone: ZoneInfo, unread_since: datetime | None, now: datetime
) -> tuple[datetime, bool]:
    """When a row changed, and whether that is in doubt. A doubtful time is the latest that it could be."""
    if stamp is None or stamp.year < 1970:
        return datetime(1970, 1, 1, tzinfo=UTC), False
    # A stamp that is years ahead could overflow when it is converted to UTC.
    if stamp.year > now.year + 1:
        return now, True
    readings = {stamp} if stamp.tzinfo else {stamp.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
    possible = sorted(moment for moment in readings if moment <= now + CLOCK_SKEW)
    if not possible:
        return now, True
    if unread_since is None:
        # A stamp in a repeated hour has two possible times. In a first load both are long past, and the earlier one is
        # safe because it cannot overwrite anything newer.
        return possible[0], False
    # We take the later time. It is certain if the earlier one is before the last poll, because that poll would have
    # seen the row.
    return possible[-1], len(possible) > 1 and possible[0] >= unread_since


def earliest_stamp(since: datetime, zone: ZoneInfo, now: datetime) -> datetime:
    """The earliest local timestamp that a row changed since then can have, even if the clocks have gone back."""
    moments = (since, min(since + timedelta(hours=3), now))
    offset = min(moment.astimezone(zone).utcoffset() or timedelta(0) for moment in moments)
    return (since.astimezone(UTC) + offset).replace(tzinfo=None)
