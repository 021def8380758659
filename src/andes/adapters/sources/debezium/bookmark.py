"""What we know of one topic: how far we have read it, whether it has a gap, and how its latest snapshot stands.

A topic's partitions are read one after another, so nothing here depends on the order of their events.
"""

from datetime import datetime, timedelta

from andes.adapters.sources.debezium.events import ChangeEvent, Heartbeat
from andes.adapters.sources.mirror import Bookmark


class TopicBookmark(Bookmark):
    # The next offset to read, by partition.
    offsets: dict[int, int] = {}  # noqa: RUF012
    # The offsets at which a snapshot was last held as a mass withdrawal. It is not checked again until more arrives.
    held_offsets: dict[int, int] | None = None
    # Changes from before this time were lost, so only a snapshot that begins later makes the copy whole again.
    gap_at: datetime | None = None
    # The times below are those at which the connector sent an event.
    last_change: datetime | None = None
    # The delay between the database making the last change and the connector sending it.
    lag: timedelta = timedelta(0)
    # These describe the snapshot that is not published yet: how many rows it has so far, and when its first, latest and
    # closing rows were sent.
    snapshot_rows: int = 0
    snapshot_began: datetime | None = None
    snapshot_reached: datetime | None = None
    snapshot_closed: datetime | None = None

    def note(self, event: ChangeEvent) -> None:
        self.at = _later(self.at, min(event.made_at, event.sent_at))
        if event.op == "t" or (event.op == "r" and event.marker != "incremental"):
            # A truncation is a snapshot with no rows.
            self.snapshot_rows += 1
            self.snapshot_reached = _later(self.snapshot_reached, event.sent_at)
            if event.op == "t" or event.marker.startswith("first"):
                self.snapshot_began = _later(self.snapshot_began, event.sent_at)
            if event.op == "t" or event.marker.startswith("last"):
                self.snapshot_closed = _later(self.snapshot_closed, event.sent_at)
        elif event.op != "r" and not event.is_tombstone and _later(self.last_change, event.sent_at) == event.sent_at:
            self.last_change, self.lag = event.sent_at, max(event.sent_at - event.made_at, timedelta(0))

    def note_gap(self, at: datetime) -> None:
        self.gap_at = _later(self.gap_at, at)

    @property
    def snapshot_start(self) -> datetime | None:
        """A row that was last sent before this is not in the snapshot. None if we missed the snapshot's beginning."""
        is_only_row = self.snapshot_rows == 1 and self.snapshot_closed
        return self.snapshot_began or (self.snapshot_closed if is_only_row else None)

    def snapshot_has_ended(self, heartbeat: datetime | None) -> bool:
        ends = filter(None, [self.snapshot_closed, self.last_change, heartbeat])
        return self.snapshot_reached is not None and any(end >= self.snapshot_reached for end in ends)

    def finish_snapshot(self) -> None:
        if self.gap_at and self.snapshot_start and self.snapshot_start >= self.gap_at:
            self.gap_at = None
        self.snapshot_rows, self.snapshot_began, self.snapshot_reached, self.snapshot_closed = 0, None, None, None

    def reached(self, heartbeat: Heartbeat, margin: timedelta) -> datetime | None:
        """The time up to which the topic held every change when this heartbeat had been sent."""
        if self.gap_at or self.snapshot_reached:
            return None
        if heartbeat.log_read_until:
            return heartbeat.log_read_until - margin
        # Debezium keeps sending heartbeats while it works through a backlog. Only the lag of its changes shows that it
        # is behind, so we subtract that lag.
        is_recent = self.last_change and self.last_change >= heartbeat.sent_at - max(margin, self.lag)
        return heartbeat.sent_at - margin - (self.lag if is_recent else timedelta(0))


def _later(known: datetime | None, moment: datetime) -> datetime:
    return max(known or moment, moment)
