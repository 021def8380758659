"""Stores stock counts, and the progress of the feeds that they come from."""

from collections.abc import Collection, Mapping
from datetime import datetime

from andes.platform.db.database import Transaction, columns
from andes.platform.events import dead_letters, progress
from andes.platform.events.transport import Message
from andes.services.inventory.domain.availability import Place
from andes.services.inventory.domain.counts import Count, FeedCount
from andes.services.inventory.repository.freshness import FEED_PROGRESS, NEWER_IS_REJECTED
from andes_contracts import topics
from andes_contracts.events import StockFeedProgressed

COUNTS_LOCK = "SELECT pg_advisory_xact_lock(hashtext('counts'))"
_COLUMNS = {
    "on_hand": "bigint",
    "safety_buffer": "bigint",
    "feed": "text",
    "wms_as_of": "timestamptz",
    "sequence": "bigint",
    "feed_buffer": "bigint",
    "file_as_of": "timestamptz",
    "rejected_at": "timestamptz",
    "rejected_here": "bool",
    "feed_on_hand": "bigint",
    "feed_as_of": "timestamptz",
    "feed_sequence": "bigint",
}
_NAMES = ", ".join(_COLUMNS)
# The units that orders hold.
_HELD = "(level.reserved - level.sold_in_store)"
# How an upsert of a count sets its level's shortfall.
SHORTFALL = f"""
    shortfall = greatest({_HELD} - excluded.on_hand, 0),
    short_since = CASE WHEN {_HELD} <= excluded.on_hand THEN NULL
        WHEN {_HELD} > level.on_hand THEN coalesce(level.short_since, {{now}}) ELSE {{now}} END"""
# The most levels to update after one report of progress. The rest wait for the next, and are not fresh meanwhile.
_MOST_CAUGHT_UP = 10_000


def locked_levels(rows: str) -> str:
    """SQL that joins these rows, as `new`, to the counts of their levels, as `level`. It locks them in key order.

    Each level is looked up by itself. With a plain join, a plan that was made for an empty table would read all of
    the table for each batch of its first load.
    """
    return f"""
        (SELECT * FROM {rows} ORDER BY sku COLLATE "C", location_id COLLATE "C") AS new, LATERAL (
            SELECT {_NAMES} FROM stock_levels WHERE (sku, location_id) = (new.sku, new.location_id) FOR UPDATE
        ) AS level"""


class CountRepository:
    """Each method runs in the transaction of the consumer that applies the counts."""

    async def lock_all_counts(self, tx: Transaction) -> None:
        """Counts are applied by one transaction at a time, so that each sees the other's new levels and progress."""
        await tx.execute(COUNTS_LOCK)

    async def lock(self, tx: Transaction, places: Collection[Place]) -> dict[Place, Count]:
        rows = await tx.fetch(
            f"""
            SELECT sku, location_id, {_NAMES}
            FROM {locked_levels("unnest($1::text[], $2::text[]) AS places (sku, location_id)")}
            """,
            *columns(places),
        )
        return {
            Place(*row[:2]): Count._make((*row[2:-3], None if row["feed_on_hand"] is None else FeedCount(*row[-3:])))
            for row in rows
        }

    async def save(self, tx: Transaction, counts: Mapping[Place, Count], now: datetime) -> None:
        arrays = ", ".join(f"${number}::{kind}[]" for number, kind in enumerate(_COLUMNS.values(), 4))
        rows = (
            (*place, *count[:-1], *(count.overridden or (None, None, None))) for place, count in sorted(counts.items())
        )
        await tx.execute(
            f"""
            INSERT INTO stock_levels AS level (sku, location_id, {_NAMES}, overridden_at, reserved, shortfall)
            SELECT *, CASE WHEN feed_on_hand IS NOT NULL THEN wms_as_of END, 0, 0
            FROM unnest($2::text[], $3::text[], {arrays}) AS new (sku, location_id, {_NAMES})
            ON CONFLICT (sku, location_id) DO UPDATE SET
                ({_NAMES}) = ({", ".join(f"excluded.{name}" for name in _COLUMNS)}),
                overridden_at = excluded.overridden_at,
                too_old_for = 0,
                feed_position = CASE
                    WHEN (level.on_hand, level.safety_buffer, {NEWER_IS_REJECTED.format("level")}, level.too_old_for)
                        IS NOT DISTINCT FROM
                        (excluded.on_hand, excluded.safety_buffer, {NEWER_IS_REJECTED.format("excluded")}, 0)
                    THEN level.feed_position END,
                {SHORTFALL.format(now="$1")}
            """,
            *(now, *columns(rows)),
        )

    async def places_in_feed(self, tx: Transaction, sku: str, feed: str) -> list[Place]:
        rows = await tx.fetch("SELECT location_id, feed FROM stock_levels WHERE sku = $1", sku)
        return [Place(sku, row["location_id"]) for row in rows if row["feed"] == feed]

    async def caught_up_with(self, tx: Transaction, feed: str) -> list[Place]:
        """The levels that `after_progress` would change, now that their feed has reported."""
        rows = await tx.fetch(
            f"""
            (SELECT sku, location_id FROM stock_levels AS level
                WHERE feed = $1 AND feed_on_hand IS NOT NULL AND rejected_at IS NULL
                    AND overridden_at <= (SELECT max(as_of) FROM feed_progress WHERE feed = $1)
                    AND {FEED_PROGRESS} >= wms_as_of)
            UNION ALL
            (SELECT sku, location_id FROM stock_levels AS level
                WHERE feed = $1 AND rejected_at IS NOT NULL AND NOT rejected_here AND {FEED_PROGRESS} > rejected_at)
            LIMIT {_MOST_CAUGHT_UP}
            """,
            feed,
        )
        return [Place(*row) for row in rows]

    async def feed_progress(self, tx: Transaction, feeds: Mapping[Place, str]) -> dict[Place, datetime]:
        """How far each place's feed has got with its SKU, where that is known."""
        rows = await tx.fetch(
            f"""
            SELECT sku, location_id, {FEED_PROGRESS}
            FROM unnest($1::text[] COLLATE "C", $2::text[], $3::text[] COLLATE "C") AS level (sku, location_id, feed)
            """,
            *columns((*place, feed) for place, feed in feeds.items()),
        )
        return {Place(sku, location_id): as_of for sku, location_id, as_of in rows if as_of}

    async def save_progress(
        self, tx: Transaction, marker: StockFeedProgressed, message: Message, now: datetime
    ) -> None:
        await progress.record(tx, marker.feed, marker.as_of, marker.held_back, message, now)

    async def save_interval(self, tx: Transaction, feed: str, seconds: float) -> None:
        await tx.execute(
            """
            INSERT INTO feed_intervals VALUES ($1, $2)
            ON CONFLICT (feed) DO UPDATE SET seconds = $2 WHERE feed_intervals.seconds <> $2
            """,
            *(feed, seconds),
        )

    async def supersede_dead_letters(self, tx: Transaction, skus: Collection[str]) -> None:
        """Notes that newer counts of these SKUs have been applied than those that were set aside."""
        await dead_letters.supersede(tx, topics.STOCK_LEVELS.address, skus)
