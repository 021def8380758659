"""The queries that staff, imports and reconciliation use to look at stock and reservations."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import NamedTuple

from andes.platform.db.database import Database
from andes.services.inventory.domain.availability import Freshness
from andes.services.inventory.repository.dispatches import GUESSES
from andes.services.inventory.repository.freshness import FRESHNESS, NEWER_IS_REJECTED, freshness_of
from andes.services.inventory.repository.store_sales import IS_SUBTRACTED

_MOST_STORES = 100
_MOST_HOLDS = 200
_RESERVATIONS_AT_ONCE = 2000
# A reservation with no lines has no total.
_RESERVATION_TOTALS = """
    SELECT order_id, status,
        (SELECT sum(quantity - released)::bigint FROM reservation_lines WHERE order_id = reservations.order_id) AS units
    FROM reservations WHERE status IN ('HELD', 'CONFIRMED', 'CONSUMED')"""
_NAME_QUERIES = {
    "sku": "SELECT DISTINCT sku FROM stock_levels",
    "store": "SELECT location_id FROM stock_levels UNION SELECT location_id FROM locations",
}


class LevelDetails(NamedTuple):
    sku: str
    location_id: str
    on_hand: int
    # Held by orders.
    reserved: int
    sold_in_store: int
    safety_buffer: int | None
    freshness: Freshness
    # Empty if the count came from a file.
    feed: str
    # The JSON text of each reservation that has units of this level.
    holds: list[str]


class UnbalancedLevel(NamedTuple):
    sku: str
    location_id: str
    on_hand: int
    reserved: int
    held: int
    shortfall: int
    short_since: datetime | None
    sold_in_store: int
    in_sales: int


class OverReservedLevel(NamedTuple):
    sku: str
    location_id: str
    on_hand: int
    held: int


class CountedLevel(NamedTuple):
    sku: str
    location_id: str
    on_hand: int | None
    feed: str


class ReservationTotal(NamedTuple):
    order_id: str
    status: str
    units: int


class InspectionRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def reservation_status(self, order_id: str) -> str:
        """Empty if the order has no reservation."""
        return await self._database.value("SELECT status FROM reservations WHERE order_id = $1", order_id) or ""

    async def level_details(self, sku: str, location_id: str | None) -> list[LevelDetails]:
        # One statement, so that the holds add up to what is reserved.
        rows = await self._database.fetch_by_index(
            f"""
            WITH holds AS MATERIALIZED (
                SELECT location_id, order_id, channel, status, quantity - consumed - released AS units,
                    shipped - consumed AS shipped, CASE status WHEN 'HELD' THEN expires_at END AS expires_at
                FROM reservation_lines JOIN reservations USING (order_id)
                WHERE sku = $1 AND consumed + released < quantity
            )
            SELECT sku, location_id AS store_id, on_hand, reserved - sold_in_store AS reserved, sold_in_store,
                safety_buffer, {FRESHNESS},
                CASE WHEN feed_on_hand IS NULL THEN feed ELSE '' END AS feed, ARRAY(
                SELECT to_json(holds) FROM holds WHERE location_id = level.location_id
                ORDER BY order_id DESC LIMIT {_MOST_HOLDS}) AS holds
            FROM stock_levels AS level WHERE sku = $1 AND ($2::text IS NULL OR location_id = $2)
            ORDER BY location_id LIMIT {_MOST_STORES}
            """,
            *(sku, location_id),
        )
        return [
            LevelDetails(
                row["sku"],
                row["store_id"],
                row["on_hand"],
                row["reserved"],
                row["sold_in_store"],
                row["safety_buffer"],
                freshness_of(row),
                row["feed"],
                row["holds"],
            )
            for row in rows
        ]

    async def unbalanced_levels(self) -> list[UnbalancedLevel]:
        """The levels whose reserved units differ from their reservations and sales, or are more than are on hand.

        While a parcel's location is a guess, its order's units stay reserved even where they have left. They are not
        compared with what is on hand.
        """
        # PostgreSQL guesses that a third of all lines still hold units, and left to itself would read every line.
        rows = await self._database.fetch_by_index(f"""
            WITH parts (sku, location_id, held, in_doubt, in_sales) AS (
                SELECT sku, location_id, 0, 0, 0 FROM stock_levels WHERE reserved <> 0 OR sold_in_store <> 0
                UNION ALL
                SELECT sku, location_id, units,
                    CASE WHEN (order_id, sku) IN (SELECT order_id, sku FROM {GUESSES} WHERE NOT settled)
                        THEN units ELSE 0 END, 0
                FROM reservation_lines AS line, LATERAL (SELECT quantity - consumed - released) AS live (units)
                WHERE consumed + released < quantity
                    AND (SELECT status FROM reservations WHERE order_id = line.order_id) IN ('HELD', 'CONFIRMED')
                UNION ALL
                SELECT sku, location_id, 0, 0, quantity FROM sale_lines WHERE {IS_SUBTRACTED}
            )
            SELECT sku, location_id, coalesce(on_hand, 0), coalesce(reserved - sold_in_store, 0), held,
                coalesce(shortfall, 0), short_since, coalesce(sold_in_store, 0), in_sales
            FROM (
                SELECT sku, location_id, sum(held)::bigint AS held, sum(in_doubt) AS in_doubt,
                    sum(in_sales)::bigint AS in_sales
                FROM parts GROUP BY sku, location_id
            ) AS sums LEFT JOIN stock_levels USING (sku, location_id)
            WHERE coalesce(reserved - sold_in_store, 0) <> held
                OR reserved - sold_in_store - in_doubt > on_hand
                OR sold_in_store <> in_sales
        """)
        return [UnbalancedLevel(*row) for row in rows]

    async def over_reserved(self, limit: int) -> tuple[list[OverReservedLevel], int]:
        """The first levels that have promised more than is on hand, and how many there are.

        The overview asks often, so unlike `unbalanced_levels` it reads only the levels that have a live reservation.
        """
        rows = await self._database.fetch_by_index(
            f"""
            SELECT count(*) OVER (), sku, location_id, on_hand, held FROM (
                SELECT sku, location_id, sum(quantity - consumed - released)::bigint AS held FROM reservation_lines
                WHERE consumed + released < quantity
                    AND (order_id, sku) NOT IN (SELECT order_id, sku FROM {GUESSES} WHERE NOT settled)
                GROUP BY sku, location_id
            ) AS live JOIN stock_levels USING (sku, location_id) WHERE held > on_hand ORDER BY sku, location_id LIMIT $1
            """,
            limit,
        )
        return [OverReservedLevel(*level) for _, *level in rows], rows[0]["count"] if rows else 0

    async def has_reserved_in(self, channel: str) -> bool:
        return bool(await self._database.fetch_by_index("SELECT FROM reservations WHERE channel = $1 LIMIT 1", channel))

    async def level_pages(self) -> AsyncIterator[list[CountedLevel]]:
        # A level whose newest count was rejected is listed without a count.
        # Reconciliation then repairs it once the source's row can be translated.
        on_hand = f"CASE WHEN NOT {NEWER_IS_REJECTED.format('level')} THEN on_hand END"
        async for page in self._database.pages(
            f"SELECT sku, location_id, {on_hand}, feed FROM stock_levels AS level ORDER BY 1, 2", 200
        ):
            yield [CountedLevel(*row) for row in page]

    async def reservation_pages(self) -> AsyncIterator[list[ReservationTotal]]:
        async for page in self._database.pages("""
            SELECT order_id, status, sum(quantity - released)::bigint
            FROM reservations JOIN reservation_lines USING (order_id)
            WHERE status IN ('HELD', 'CONFIRMED', 'CONSUMED') GROUP BY order_id, status
        """):
            yield [ReservationTotal(*row) for row in page]

    async def reservations_between(self, first_id: str, last_id: str) -> AsyncIterator[list[ReservationTotal]]:
        sql = f"""
            {_RESERVATION_TOTALS} AND order_id >= $1 AND order_id > $2 AND order_id <= $3
            ORDER BY order_id LIMIT {_RESERVATIONS_AT_ONCE}"""
        after = ""
        while page := await self._database.fetch_by_index(sql, first_id, after, last_id):
            yield [ReservationTotal(*row) for row in page if row["units"] is not None]
            after = page[-1]["order_id"]

    async def reservations_of(self, order_ids: list[str]) -> AsyncIterator[list[ReservationTotal]]:
        sql = f"{_RESERVATION_TOTALS} AND order_id = ANY ($1::text[])"
        for start in range(0, len(order_ids), _RESERVATIONS_AT_ONCE):
            page = await self._database.fetch_by_index(sql, order_ids[start : start + _RESERVATIONS_AT_ONCE])
            yield [ReservationTotal(*row) for row in page if row["units"] is not None]

    async def name_pages(self, kind: str) -> AsyncIterator[list[str]]:
        """`kind` is "sku" or "store". There are no names of any other kind."""
        if kind in _NAME_QUERIES:
            async for page in self._database.pages(_NAME_QUERIES[kind]):
                yield [name for (name,) in page]
