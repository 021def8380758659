"""Puts a count into the change feed when it grows too old to sell, and when it is fresh again.

Neither is a write to the level: time passes, or the feed's progress moves. So each reader of the change feed first
brings the levels' `too_old_for` up to date, and the change feed answers from that column and not from the clock.
Whatever a partner has been told is then always corrected by a later item.
"""

from datetime import datetime

from andes.platform.db.database import Database
from andes.services.inventory.repository.freshness import AS_OF
from andes.shared.channels import Channels
from andes_contracts import topics

_TOPIC = topics.STOCK_LEVELS.address
_LEVELS_AT_ONCE = 2000
# Each step of the recursion finds the next feed in the index, without reading its levels.
_FEEDS = f"""
    WITH RECURSIVE feeds (name) AS (
        SELECT min(feed) FROM stock_levels WHERE feed > ''
        UNION ALL
        SELECT (SELECT min(feed) FROM stock_levels WHERE feed > name) FROM feeds WHERE name IS NOT NULL
    )
    SELECT name, coalesce((SELECT seconds FROM feed_intervals WHERE feed = name), 0),
        (SELECT min(as_of) FROM feed_progress WHERE topic = '{_TOPIC}' AND feed = name
            HAVING count(*) = max(partitions))
    FROM feeds WHERE name IS NOT NULL"""
# In what follows, $1 is the feed, $2 the age of the oldest count that may be sold in seconds, and $3 the time now.
_IS_TOO_OLD = f"extract(epoch FROM $3 - {AS_OF}) > $2::float8"
_NEWLY_TOO_OLD = f"feed = $1 AND too_old_for < $2 AND {_IS_TOO_OLD}"
_RECOVERED = f"feed = $1 AND too_old_for >= $2 AND NOT {_IS_TOO_OLD}"
# While a feed is on time, only the levels that its progress does not cover can grow too old: those that a file
# overrides, and the SKUs that are held back or dead-lettered. They are found first, so that the rest are not read.
_EXCEPTIONS = f"""
    SELECT ctid FROM stock_levels WHERE feed = $1 AND feed_on_hand IS NOT NULL
    UNION ALL
    SELECT ctid FROM stock_levels WHERE sku = ANY (ARRAY(
        SELECT unnest(held_back) COLLATE "C" FROM feed_progress WHERE topic = '{_TOPIC}' AND feed = $1
        UNION SELECT key FROM dead_letters WHERE topic = '{_TOPIC}'))"""
_EXCEPTIONS_NEWLY_TOO_OLD = f"ctid = ANY (ARRAY({_EXCEPTIONS})) AND ({_NEWLY_TOO_OLD}) IS TRUE"


class AgingRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def mark_levels(self, channels: Channels, now: datetime) -> bool:
        """Returns whether more levels may be left for the next reader."""
        has_more = False
        for feed, interval, progress in await self._database.fetch(_FEEDS):
            # Highest age limit first, since a level that recovers for one channel may still be too old for a stricter
            # one.
            for oldest in channels.oldest_counts(interval):
                if progress and (now - progress).total_seconds() <= oldest:
                    steps = [("0", _RECOVERED), ("$2", _EXCEPTIONS_NEWLY_TOO_OLD)]
                else:
                    steps = [("$2", _NEWLY_TOO_OLD)]
                for value, condition in steps:
                    marked = await self._database.value(_mark_sql(value, condition), feed, oldest, now)
                    has_more |= marked == _LEVELS_AT_ONCE
        return has_more


def _mark_sql(value: str, condition: str) -> str:
    # A level that is being changed just now is left for the next reader, so this waits for no order.
    return f"""
        WITH marked AS (
            UPDATE stock_levels SET too_old_for = {value}, feed_position = NULL WHERE ctid = ANY (ARRAY(
                SELECT ctid FROM stock_levels AS level WHERE {condition}
                LIMIT {_LEVELS_AT_ONCE} FOR UPDATE OF level SKIP LOCKED))
            RETURNING 1
        )
        SELECT count(*) FROM marked"""
