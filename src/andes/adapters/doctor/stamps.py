"""Judges a system's time zone by the times that its rows bear."""

from datetime import UTC, datetime, timedelta

from andes.adapters.kit.probe import ProbeReport
from andes.adapters.sources import times
from andes.adapters.sources.port import Selection, SourceRow
from andes.adapters.sources.settings import SourceSettings

# No two zones are further apart, so a time that is further ahead is a bad value, and says nothing of the zone.
_WIDEST_ZONE_GAP = timedelta(hours=26)
_HOUR = timedelta(hours=1)
# A busy table's newest row is at most this old.
JUST_NOW = timedelta(minutes=2)


class Stamps:
    """What one selection's `updated_at` holds."""

    def __init__(self, selection: Selection, settings: SourceSettings, now: datetime) -> None:
        self._entity = selection.entity
        self._column = selection.origin.updated_at or ""
        self._zone = settings.time_zone
        self._zone_key = f"{settings.SETTING}.time_zone"
        self._latest_possible = now + _WIDEST_ZONE_GAP
        self._unusable = 0
        self.newest: datetime | None = None
        # Whether they have no zone of their own, so that they are read in `time_zone`.
        self.are_local = False

    def note(self, row: SourceRow) -> None:
        stamp = times.parse(row.get(self._column, ""))
        if stamp and stamp.tzinfo is None:
            if self._zone is None:
                # The source then allows for every zone, so there is none to get wrong.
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
            # A quiet table looks the same now and then, so this is only a suspicion.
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
