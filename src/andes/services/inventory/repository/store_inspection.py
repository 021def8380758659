"""The queries that staff use to look at a location's stock, and at the sales that need their attention."""

from datetime import datetime
from typing import NamedTuple

from andes.platform.db.database import Database
from andes.services.inventory.repository.freshness import AS_OF
from andes.services.inventory.repository.store_sales import IS_SUBTRACTED, MOST_UNRESERVED

# The orders that a store sale has left short. Stock goes to the oldest orders first, so the newest go without.
_SHORT_ORDERS = f"""
    WITH holders AS (
        -- Holds go short before any order does, since an order that takes one over checks its units again.
        SELECT order_id, sku, location_id, units, sold_at, is_hold,
            units - sum(units) OVER newer_ones - (on_hand - reserved) AS missing,
            units - sum(units) OVER newer_ones - {MOST_UNRESERVED} AS surely_missing
        FROM (
            SELECT sku, location_id, max(sold_at) AS sold_at FROM sale_lines WHERE took_promised GROUP BY 1, 2
        ) AS sold
        JOIN stock_levels AS level USING (sku, location_id) JOIN reservation_lines USING (sku, location_id),
            LATERAL (SELECT quantity - shipped - released, EXISTS (SELECT FROM holds WHERE id = order_id))
                AS held (units, is_hold)
        WHERE reserved > on_hand AND consumed + released < quantity AND units > 0
        WINDOW newer_ones AS (PARTITION BY sku, location_id ORDER BY is_hold DESC, order_id DESC)
    )
    SELECT order_id, sku, location_id, units, least(units, missing)::bigint AS missing, sold_at,
        greatest(0, least(units, surely_missing))::bigint AS surely_missing
    FROM holders WHERE missing > 0 AND NOT is_hold"""


class LocationLevel(NamedTuple):
    sku: str
    on_hand: int
    held_by_orders: int
    sold_in_store: int
    as_of: datetime


class UnshownLine(NamedTuple):
    location_id: str
    sale_id: str
    sku: str
    quantity: int
    sold_at: datetime
    # None if the SKU has never been counted there.
    counted_at: datetime | None


class ShortLine(NamedTuple):
    order_id: str
    sku: str
    location_id: str
    promised: int
    missing: int
    sold_at: datetime
    # How many of `missing` are still missing if the count already reflects every sale and parcel that it could.
    surely_missing: int


class StoreInspectionRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def unlisted_locations(self) -> list[str]:
        """The ids that counts have named, and that are not set up as locations."""
        # Each step of the recursion finds the next id in the index, without reading its levels.
        rows = await self._database.fetch_by_index("""
            WITH RECURSIVE counted (id) AS (
                SELECT min(location_id) FROM stock_levels
                UNION ALL
                SELECT (SELECT min(location_id) FROM stock_levels WHERE location_id > id)
                FROM counted WHERE id IS NOT NULL
            )
            SELECT id FROM counted WHERE id IS NOT NULL AND NOT EXISTS (SELECT FROM locations WHERE location_id = id)
            ORDER BY id
        """)
        return [row["id"] for row in rows]

    async def levels_at(self, location_id: str, after_sku: str, limit: int) -> list[LocationLevel]:
        rows = await self._database.fetch_by_index(
            f"""
            SELECT sku, on_hand, reserved - sold_in_store, sold_in_store, {AS_OF} FROM stock_levels AS level
            WHERE location_id = $1 AND sku > $2 ORDER BY sku LIMIT $3
            """,
            *(location_id, after_sku, limit),
        )
        return [LocationLevel(*row) for row in rows]

    async def unshown_lines(self, sold_before: datetime, location_id: str | None, limit: int) -> list[UnshownLine]:
        """The oldest lines that are still subtracted."""
        rows = await self._database.fetch(
            f"""
            SELECT location_id, sale_id, sku, quantity, sold_at, wms_as_of
            FROM sale_lines LEFT JOIN stock_levels USING (sku, location_id)
            WHERE {IS_SUBTRACTED} AND sold_at < $1 AND ($2::text IS NULL OR location_id = $2)
            ORDER BY sold_at, location_id, sale_id, sku LIMIT $3
            """,
            *(sold_before, location_id, limit),
        )
        return [UnshownLine(*row) for row in rows]

    async def unshown_sales_by_location(self, sold_before: datetime) -> dict[str, int]:
        rows = await self._database.fetch(
            f"""
            SELECT location_id, count(DISTINCT sale_id) FROM sale_lines
            WHERE {IS_SUBTRACTED} AND sold_at < $1 GROUP BY location_id
            """,
            sold_before,
        )
        return {row["location_id"]: row["count"] for row in rows}

    async def short_lines(self, order_id: str | None, limit: int) -> list[ShortLine]:
        rows = await self._database.fetch_by_index(
            f"{_SHORT_ORDERS} AND ($1::text IS NULL OR order_id = $1) ORDER BY 1, 2, 3 LIMIT $2", order_id, limit
        )
        return [ShortLine(*row) for row in rows]

    async def count_short_orders(self) -> int:
        sql = f"SELECT count(DISTINCT order_id) FROM ({_SHORT_ORDERS}) AS short"
        return int((await self._database.fetch_by_index(sql))[0]["count"])
