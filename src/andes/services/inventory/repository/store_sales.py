"""Stores the sales that tills report, and keeps their units in each level's `reserved` until a count shows them."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

from asyncpg import Record

from andes.platform.db.database import Database, Transaction, columns
from andes.platform.events.outbox import NewEvent, emit_all
from andes.services.inventory.domain.availability import Place
from andes.services.inventory.domain.store_sales import CountTimes, SaleKey, SaleLine, SaleStatus
from andes.services.inventory.repository.counts import COUNTS_LOCK
from andes.services.inventory.repository.freshness import AS_OF

IS_SUBTRACTED = "status IN ('AWAITS_COUNT', 'AWAITS_FEED')"
# The most that `level` could have unreserved. It adds back the shipped units and the sales from before the count, since
# the count may already reflect them, in which case they are subtracted twice.
MOST_UNRESERVED = f"""(level.on_hand - level.reserved + (
    SELECT coalesce(sum(sale.quantity), 0) FROM sale_lines AS sale
    WHERE (sale.sku, sale.location_id) = (level.sku, level.location_id) AND {IS_SUBTRACTED}
        AND sale.sold_at < level.wms_as_of
) + (
    SELECT coalesce(sum(gone.shipped - gone.consumed), 0) FROM reservation_lines AS gone
    WHERE (gone.sku, gone.location_id) = (level.sku, level.location_id)
        AND gone.consumed + gone.released < gone.quantity
))"""
_PLACES = "unnest($1::text[], $2::text[]) AS asked (sku, location_id)"
_LINE_KEYS = "unnest($1::text[], $2::text[], $3::text[]) AS asked (location_id, sale_id, sku)"
_COUNT_TIMES = f"wms_as_of, {AS_OF} AS as_of, feed <> '' AS has_feed"
# The most levels to review after one report of progress. The rest wait for the next.
_MOST_DUE = 10_000


class SaleRepository:
    """A transaction that changes sales holds the lock on all counts, so that a sale and a count see each other."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def lock_all_counts(self, tx: Transaction) -> None:
        await tx.execute(COUNTS_LOCK)

    async def lock_levels(self, tx: Transaction, places: Collection[Place]) -> dict[Place, CountTimes]:
        rows = await tx.fetch(
            f"""
            SELECT sku, location_id, {_COUNT_TIMES} FROM {_PLACES} JOIN stock_levels AS level USING (sku, location_id)
            ORDER BY level.sku, level.location_id FOR UPDATE OF level
            """,
            *columns(places),
        )
        return {Place(row["sku"], row["location_id"]): _count_times(row) for row in rows}

    async def known_units(self, tx: Transaction, keys: Collection[SaleKey]) -> dict[SaleKey, Mapping[str, int]]:
        """The units by SKU of each of these sales that is recorded already."""
        known: dict[SaleKey, dict[str, int]] = {}
        for location_id, sale_id, sku, quantity in await tx.fetch(
            """
            SELECT location_id, sale_id, sku, quantity
            FROM unnest($1::text[], $2::text[]) AS asked (location_id, sale_id)
            JOIN sale_lines USING (location_id, sale_id)
            """,
            *columns(keys),
        ):
            known.setdefault(SaleKey(location_id, sale_id), {})[sku] = quantity
        return dict(known)

    async def lags(self, tx: Transaction, location_ids: Collection[str]) -> dict[str, timedelta]:
        """The sale lag of each of these locations that has its own."""
        rows = await tx.fetch(
            """
            SELECT location_id, sale_lag_seconds FROM locations
            WHERE location_id = ANY ($1::text[]) AND sale_lag_seconds IS NOT NULL
            """,
            list(location_ids),
        )
        return {location_id: timedelta(seconds=seconds) for location_id, seconds in rows}

    async def add(self, tx: Transaction, lines: Collection[SaleLine]) -> None:
        await tx.execute(
            """
            INSERT INTO sale_lines (location_id, sale_id, sku, quantity, sold_at, posted_by, status)
            SELECT * FROM unnest(
                $1::text[], $2::text[], $3::text[], $4::bigint[], $5::timestamptz[], $6::timestamptz[], $7::text[])
            """,
            *columns((*x.key, x.sku, x.quantity, x.sold_at, x.posted_by, x.status.name) for x in lines),
        )

    async def due_places(self, tx: Transaction, now: datetime) -> list[Place]:
        """The levels whose feed has now got far enough to show a sale."""
        rows = await tx.fetch(
            f"""
            SELECT sku, location_id FROM (
                SELECT sku, location_id, min(posted_by) AS posted_by FROM sale_lines
                WHERE status = 'AWAITS_FEED' AND posted_by <= $1 GROUP BY sku, location_id
            ) AS waiting JOIN stock_levels AS level USING (sku, location_id)
            WHERE {AS_OF} >= posted_by LIMIT {_MOST_DUE}
            """,
            now,
        )
        return [Place(*row) for row in rows]

    async def lines_in_doubt(self, tx: Transaction, places: Collection[Place]) -> list[SaleLine]:
        """The sales at these levels whose status may depend on the count: all but those long since shown or cleared."""
        rows = await tx.fetch(
            f"""
            SELECT line.* FROM {_PLACES} JOIN stock_levels AS level USING (sku, location_id), LATERAL (
                SELECT * FROM sale_lines WHERE (sku, location_id) = (level.sku, level.location_id) AND {IS_SUBTRACTED}
                UNION ALL
                SELECT * FROM sale_lines WHERE (sku, location_id) = (level.sku, level.location_id)
                    AND posted_by >= wms_as_of AND status = 'SHOWN'
            ) AS line
            """,
            *columns(places),
        )
        return [_line(row) for row in rows]

    async def subtracted_lines(
        self, tx: Transaction, location_id: str, *, sale_id: str | None, sold_before: datetime
    ) -> list[SaleLine]:
        """The lines that are still subtracted: of one sale, or else of the location's sales before `sold_before`."""
        condition, value = ("sale_id = $2", sale_id) if sale_id else ("sold_at < $2", sold_before)
        query = f"SELECT * FROM sale_lines WHERE location_id = $1 AND {IS_SUBTRACTED} AND {condition}"
        return [_line(row) for row in await tx.fetch(query, location_id, value)]

    async def set_statuses(self, tx: Transaction, lines: Collection[SaleLine]) -> None:
        if lines:
            await tx.execute(
                """
                UPDATE sale_lines AS line SET status = new.status
                FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]) AS new (location_id, sale_id, sku, status)
                WHERE (line.location_id, line.sale_id, line.sku) = (new.location_id, new.sale_id, new.sku)
                """,
                *columns((*line.key, line.sku, line.status.name) for line in lines),
            )

    async def set_lags(self, tx: Transaction, lags: Mapping[str, timedelta]) -> set[Place]:
        """Applies these lags, by location, to the sales that are still subtracted. Returns the levels concerned."""
        rows = await tx.fetch(
            f"""
            UPDATE sale_lines AS line SET posted_by = sold_at + lag
            FROM unnest($1::text[], $2::interval[]) AS new (location_id, lag)
            WHERE line.location_id = new.location_id AND {IS_SUBTRACTED} AND posted_by <> sold_at + lag
            RETURNING sku, line.location_id
            """,
            *columns(lags.items()),
        )
        return {Place(*row) for row in rows}

    async def update_levels(self, tx: Transaction, places: Collection[Place]) -> None:
        """Sets each level's `sold_in_store` to the sum of its subtracted sales. The caller has locked the levels."""
        await tx.execute(
            f"""
            UPDATE stock_levels AS level
            SET reserved = reserved - sold_in_store + units, sold_in_store = units, feed_position = NULL
            FROM {_PLACES}, LATERAL (
                SELECT coalesce(sum(quantity), 0) FROM sale_lines
                WHERE (sku, location_id) = (asked.sku, asked.location_id) AND {IS_SUBTRACTED}
            ) AS sold (units)
            WHERE (level.sku, level.location_id) = (asked.sku, asked.location_id) AND sold_in_store <> units
            """,
            *columns(places),
        )

    async def mark_if_promised(self, tx: Transaction, lines: Collection[SaleLine]) -> list[Place]:
        """Sets `took_promised` on the lines that may have sold units which an order has yet to ship.

        Returns the levels where that is certain.
        """
        rows = await tx.fetch(
            f"""
            UPDATE sale_lines AS line SET took_promised = true
            FROM {_LINE_KEYS} JOIN stock_levels AS level USING (sku, location_id)
            WHERE (line.location_id, line.sale_id, line.sku) = (asked.location_id, asked.sale_id, asked.sku)
                AND reserved > on_hand AND EXISTS (
                    SELECT FROM reservation_lines AS held
                    WHERE (held.sku, held.location_id) = (level.sku, level.location_id)
                        AND consumed + released < held.quantity AND shipped + released < held.quantity)
            RETURNING line.sku, line.location_id, {MOST_UNRESERVED} < 0
            """,
            *columns((*line.key, line.sku) for line in lines),
        )
        return sorted({Place(sku, location_id) for sku, location_id, is_sure in rows if is_sure})

    async def unmark_where_stock_suffices(self, tx: Transaction) -> None:
        """Clears `took_promised` where stock is enough again, so that a later shortage is not blamed on the sale."""
        await tx.execute("""
            UPDATE sale_lines AS line SET took_promised = false FROM stock_levels AS level
            WHERE took_promised AND (level.sku, level.location_id) = (line.sku, line.location_id)
                AND reserved <= on_hand
        """)

    async def prune(self, sold_before: datetime) -> None:
        await self._database.prune("sale_lines", "sold_at < $1 AND status IN ('SHOWN', 'CLEARED')", sold_before)

    async def publish(self, tx: Transaction, events: Sequence[NewEvent]) -> None:
        await emit_all(tx, events)


def _line(row: Record) -> SaleLine:
    key = SaleKey(row["location_id"], row["sale_id"])
    return SaleLine(key, row["sku"], row["quantity"], row["sold_at"], row["posted_by"], SaleStatus[row["status"]])


def _count_times(row: Record) -> CountTimes:
    return CountTimes(row["wms_as_of"], row["as_of"], row["has_feed"])
