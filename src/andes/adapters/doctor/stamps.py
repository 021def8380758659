"""Checks a system's configured time zone by comparing its rows' `updated_at` timestamps with our clock."""

from datetime import UTC, datetime, timedelta

from andes.adapters.kit.probe import ProbeReport
from andes.adapters.sources import times
from andes.adapters.sources.port import Selection, SourceRow
from andes.adapters.sources.settings import SourceSettings

# No two time zones are further apart than this. A timestamp that is further in the future is simply a bad value, and is
# no evidence of a wrong zone.
_WIDEST_ZONE_GAP = timedelta(hours=26)
_HOUR = timedelta(hours=1)
# A busy table's newest row is at most this old.
JUST_NOW = timedelta(minutes=2)


class Stamps:
    """Collects the `updated_at` values of one table: the newest, and how many are unusable."""

    def __init__(self, selection: Selection, settings: SourceSettings, now: datetime) -> None:
        self._entity = selection.entity
        self._column = selection.origin.updated_at or ""
        self._zone = settings.time_zone
        self._zone_key = f"{settings.SETTING}.time_zone"
        self._latest_possible = now + _WIDEST_ZONE_GAP
        self._unusable = 0
        self.newest: datetime | None = None
        # Whether the timestamps have no zone of their own, and so are read in the configured `time_zone`.
        self.are_local = False

    def note(self, row: SourceRow) -> None:
        stamp = times.parse(row.get(self._column, ""))
        if stamp and stamp.tzinfo is None:
            if self._zone is None:
                # With no `time_zone` set, the source allows for every zone, so there is no setting to check.
                return
            stamp, self.are_local = stamp.replace(tzinfo=self._zone), True
        if stamp is None or stamp > self._latest_possible:
            self._unusable += 1
        elif self.newest is None or stamp > self.newest:
            self.newest = stamp

    def check(self, report: ProbeReport, now: datetime) -> None:
        if self._unusable:
            report.warn(
                self._entity,
                f"{self._column} is empty, no time, or days ahead, in {self._unusable:,} of the rows.",
                "Have the system set it at every change, or take updated_at out of the mapping.",
            )
        if self.newest is None:
            return
        age = now.astimezone(UTC) - self.newest
        set_the_zone = f"Set {self._zone_key} to the zone in which the system writes {self._column}"
        if age < -times.CLOCK_SKEW:
            report.fail(
                self._entity,
                f"The newest {self._column} is {in_words(-age)} in the future, so a time zone or a clock is off.",
                f"{set_the_zone}, or correct its clock." if self.are_local else "Correct the clock that writes it.",
            )
        elif self.are_local and _HOUR <= age < _WIDEST_ZONE_GAP / 2 and age % _HOUR < JUST_NOW:
            # A table that seldom changes can have this age by chance, so this is only a warning.
            report.warn(
                self._entity,
                f"The newest {self._column} is almost exactly {age // _HOUR} h old. If that row changed just now, the "
                f"time zone {self._zone} is wrong, and polls would miss changes.",
                f"{set_the_zone}. To be sure, change a row and run this again.",
            )


def in_words(duration: timedelta) -> str:
    seconds = duration.total_seconds()
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7000 else f"{seconds / 3600:,.1f} hours"
