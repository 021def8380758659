"""Which count of a stock level stands, when feeds and files give several in any order."""

from datetime import datetime, timedelta
from typing import NamedTuple

from andes.services.inventory.domain.availability import UNKNOWN_TIME
from andes_contracts.events import StockCountRejected, StockLevelChanged

CLOCK_SKEW = timedelta(seconds=5)


class FeedCount(NamedTuple):
    on_hand: int
    wms_as_of: datetime
    sequence: int


class Count(NamedTuple):
    """A level's count. See tables.StockLevel."""

    on_hand: int
    safety_buffer: int | None
    # Empty if only files have ever counted it.
    feed: str
    wms_as_of: datetime
    sequence: int
    feed_buffer: int | None = None
    file_as_of: datetime | None = None
    rejected_at: datetime | None = None
    rejected_here: bool = False
    # The feed's own last count, while a newer one from a file stands in its place.
    overridden: FeedCount | None = None

    @property
    def from_feed(self) -> FeedCount | None:
        return self.overridden or (FeedCount(self.on_hand, self.wms_as_of, self.sequence) if self.feed else None)


def is_doubtful(level: StockLevelChanged, now: datetime) -> bool:
    return bool(level.doubtful_time) or level.wms_as_of > now + CLOCK_SKEW


def after_count(known: Count | None, level: StockLevelChanged, now: datetime) -> Count:
    if is_doubtful(level, now):
        return _lowered(known or Count(0, level.safety_buffer, level.feed or "", UNKNOWN_TIME, 0), level)
    known = known or Count(0, None, "", level.wms_as_of, level.sequence)
    return _after_feed_count(known, level, level.feed) if level.feed else _after_file_count(known, level)


def _is_older(new: StockLevelChanged | StockCountRejected, known: Count | FeedCount) -> bool:
    # A tie is the same count, perhaps translated anew.
    return (new.wms_as_of, new.sequence) < (known.wms_as_of, known.sequence)


def _lowered(known: Count, level: StockLevelChanged) -> Count:
    """Applies a count whose time is doubtful. It may only lower the figure, and its time is not stored.

    Storing a time that is too late would make the next good counts look older.
    """
    if level.feed and (behind := known.overridden) and not _is_older(level, behind):
        lowered = FeedCount(min(behind.on_hand, level.on_hand), behind.wms_as_of, max(behind.sequence, level.sequence))
        known = known._replace(overridden=lowered)
    if _is_older(level, known):
        return known
    return known._replace(on_hand=min(known.on_hand, level.on_hand), sequence=max(known.sequence, level.sequence))


def _after_feed_count(known: Count, level: StockLevelChanged, feed: str) -> Count:
    if known.from_feed and _is_older(level, known.from_feed):
        return known
    if known.rejected_at and level.wms_as_of >= known.rejected_at:
        known = known._replace(rejected_at=None, rejected_here=False)
    count = FeedCount(level.on_hand, level.wms_as_of, level.sequence)
    behind_a_file = known._replace(feed=feed, feed_buffer=level.safety_buffer, overridden=count)
    return behind_a_file if _is_older(level, known) else _back_to_feed(behind_a_file, count)


def _after_file_count(known: Count, level: StockLevelChanged) -> Count:
    if _is_older(level, known) or (known.file_as_of and level.wms_as_of < known.file_as_of):
        return known
    return known._replace(
        on_hand=level.on_hand,
        safety_buffer=known.safety_buffer if level.safety_buffer is None else level.safety_buffer,
        wms_as_of=level.wms_as_of,
        sequence=level.sequence,
        file_as_of=level.wms_as_of,
        overridden=known.from_feed,
    )


def _back_to_feed(known: Count, count: FeedCount) -> Count:
    # A feed that knows nothing of buffers leaves the one that a file set.
    buffer = known.safety_buffer if known.feed_buffer is None else known.feed_buffer
    return known._replace(**count._asdict(), safety_buffer=buffer, overridden=None)


def after_rejection(known: Count | None, rejection: StockCountRejected) -> Count:
    # Even a place that has never had a good count is remembered, so that an older file cannot put it on sale.
    known = known or Count(0, None, rejection.feed, rejection.wms_as_of, rejection.sequence)
    if known.from_feed and _is_older(rejection, known.from_feed):
        return known
    if known.feed and not known.overridden:
        # The last good count may bear the same time as the rejected one, and may be translated again.
        # Raising the sequence keeps it from being taken for the corrected count.
        known = known._replace(sequence=max(known.sequence, rejection.sequence))
    return known._replace(
        rejected_at=max(rejection.wms_as_of, known.rejected_at or rejection.wms_as_of),
        rejected_here=known.rejected_here or rejection.location_id is not None,
    )


def after_progress(known: Count, progress: datetime) -> Count:
    """Applies a feed's progress: the time up to which all of its messages about this SKU have been applied."""
    if known.rejected_at and not known.rejected_here and progress > known.rejected_at:
        # The feed no longer holds the SKU back, so the bad row was about another location.
        known = known._replace(rejected_at=None)
    if known.overridden and not known.rejected_at and progress >= known.wms_as_of:
        # The feed has confirmed its own figure at or after the file's time, so that figure wins again.
        return _back_to_feed(known, known.overridden)
    return known
