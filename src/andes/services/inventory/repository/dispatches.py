"""Stores what has shipped, and keeps those units reserved until a count reflects that they have left.

There are two records of what has left. The WMS's parcels are in `dispatch_lines`. Those that only a store, a carrier or
a file has reported are in `reported_lines`, as the orders service has worked them out. If the WMS reports a parcel
after someone else did, it is in both tables until the orders service has heard from the WMS too. So units from the two
are added together only where they are known to be different units.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from andes.platform import jobs
from andes.platform.db.database import Database, Transaction, columns
from andes.services.inventory.domain.lines import Departed
from andes.services.inventory.repository.freshness import FEED_PROGRESS, VOUCHING_PROGRESS
from andes.shared.places import Place
from andes_contracts.events import DispatchStarted

CONSUMPTION = "consumption"
_ORDERS_AT_ONCE = 20
# The parcels' lines whose location is a guess.
GUESSES = """(
    SELECT order_id, sku, posted_by AS gone_by, settled FROM dispatch_lines WHERE is_guessed
    UNION ALL
    SELECT order_id, sku, left_at, settled FROM reported_lines WHERE is_guessed
) AS guess"""
# The time by which a line's units have surely left its location. Format it with the line's time column. If the location
# is a guess, the units may still be there until the last of the order's units of that SKU has left.
_GONE_BY = f"""CASE
    WHEN NOT line.is_guessed THEN line.{{}}
    WHEN EXISTS (
        SELECT FROM reservation_lines AS held
        WHERE (held.order_id, held.sku) = (line.order_id, line.sku) AND held.shipped + held.released < held.quantity
    ) THEN 'infinity'
    ELSE (SELECT max(gone_by) FROM {GUESSES} WHERE (guess.order_id, guess.sku) = (line.order_id, line.sku)) END"""
# The WMS's parcels that the count now reflects. The time of a feed's row does not prove that all earlier parcels are
# posted in it, so where there is a feed, only the feed's progress is used.
_POSTED = f"""
    FROM dispatch_lines AS line JOIN stock_levels AS level USING (sku, location_id)
    WHERE NOT settled
        AND CASE feed WHEN '' THEN wms_as_of ELSE {VOUCHING_PROGRESS} END >= {_GONE_BY.format("posted_by")}"""
# The reported parcels that the count now reflects. The WMS may not know of them, so a feed's progress proves nothing,
# and only a count newer than the parcel does. A feed's older count can replace a file's again, so a file's count is
# enough only if that feed has been silent for a day.
_COUNTED = f"""
    FROM reported_lines AS line JOIN stock_levels AS level USING (sku, location_id),
        LATERAL (SELECT {_GONE_BY.format("left_at")}) AS parcel (gone_by)
    WHERE NOT settled AND wms_as_of > gone_by
        AND (feed_on_hand IS NULL OR feed_as_of > gone_by OR {FEED_PROGRESS} < wms_as_of - interval '1 day')"""
_DEPARTED = """
    SELECT order_id, sku, location_id,
        coalesce(sum(quantity) FILTER (WHERE by_wms), 0)::bigint,
        coalesce(sum(quantity) FILTER (WHERE by_wms AND settled), 0)::bigint,
        coalesce(sum(quantity) FILTER (WHERE NOT by_wms), 0)::bigint,
        coalesce(sum(quantity) FILTER (WHERE NOT by_wms AND settled), 0)::bigint,
        max(wms_units)
    FROM (
        SELECT order_id, sku, location_id, quantity, settled, true AS by_wms, 0 AS wms_units FROM dispatch_lines
        UNION ALL
        SELECT order_id, sku, location_id, quantity, settled, false, wms_units FROM reported_lines
    ) AS parcels
    WHERE order_id = ANY ($1::text[]) GROUP BY order_id, sku, location_id ORDER BY order_id, sku, location_id"""
# A SKU that has never been counted at a location is not on sale there, so its parcel need not wait for a count.
_NEVER_COUNTED = """
    NOT EXISTS (SELECT FROM stock_levels AS level WHERE (level.sku, level.location_id) = (new.sku, new.location_id))"""


class Origins(NamedTuple):
    """Where a parcel's units left from."""

    units: Mapping[Place, int]
    # Whether the location is a guess: no report named it, and more than one could have sent the units.
    is_guessed: bool


class DispatchRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def wms_parcels(self, tx: Transaction, order_id: str) -> list[tuple[str, Place, int]]:
        """The shipment id, place and quantity of each line that the WMS has told of."""
        sql = "SELECT shipment_id, sku, location_id, quantity FROM dispatch_lines WHERE order_id = $1"
        return [(shipment_id, Place(*place), units) for shipment_id, *place, units in await tx.fetch(sql, order_id)]

    async def add_wms_parcel(self, tx: Transaction, dispatch: DispatchStarted, origins: Origins) -> None:
        if origins.units:
            await tx.execute(
                f"""
                INSERT INTO dispatch_lines
                    (order_id, shipment_id, posted_by, is_guessed, sku, location_id, quantity, settled)
                SELECT $1, $2, $3, $4, sku, location_id, quantity, {_NEVER_COUNTED}
                FROM unnest($5::text[], $6::text[], $7::bigint[]) AS new (sku, location_id, quantity)
                ON CONFLICT DO NOTHING
                """,
                *(dispatch.order_id, dispatch.shipment_id, dispatch.posted_by, origins.is_guessed),
                *columns((*place, quantity) for place, quantity in origins.units.items()),
            )

    async def replace_reported_parcels(
        self,
        tx: Transaction,
        order_id: str,
        parcels: Sequence[tuple[datetime, Origins]],
        in_wms: Counter[str],
    ) -> None:
        """Each parcel is (time it left, units). `in_wms` counts the WMS's units that are known not to be among them."""
        await tx.execute("DELETE FROM reported_lines WHERE order_id = $1", order_id)
        if lines := [
            (left_at, *place, quantity, in_wms[place.sku], origins.is_guessed)
            for left_at, origins in parcels
            for place, quantity in origins.units.items()
        ]:
            await tx.execute(
                f"""
                INSERT INTO reported_lines
                    (order_id, left_at, sku, location_id, quantity, wms_units, is_guessed, settled)
                SELECT $1, left_at, sku, location_id, sum(quantity), wms_units, bool_or(is_guessed), {_NEVER_COUNTED}
                FROM unnest($2::timestamptz[], $3::text[], $4::text[], $5::bigint[], $6::bigint[], $7::bool[])
                    AS new (left_at, sku, location_id, quantity, wms_units, is_guessed)
                GROUP BY left_at, sku, location_id, wms_units
                """,
                *(order_id, *columns(lines)),
            )

    async def departed(self, tx: Transaction, order_ids: list[str]) -> dict[str, dict[Place, Departed]]:
        found: dict[str, dict[Place, Departed]] = {}
        for order_id, sku, location_id, *units in await tx.fetch(_DEPARTED, order_ids):
            found.setdefault(order_id, {})[Place(sku, location_id)] = Departed(*units)
        return found

    async def note_shortfalls(self, tx: Transaction, places: Collection[Place], now: datetime) -> None:
        """Records a shortfall where an unexpected parcel has left. Its count may have fallen first: no oversell."""
        if places:
            await tx.execute(
                """
                UPDATE stock_levels SET shortfall = reserved - on_hand, short_since = $3
                WHERE (sku, location_id) IN (SELECT * FROM unnest($1::text[], $2::text[])) AND reserved > on_hand
                """,
                *(*columns(places), now),
            )

    async def schedule_consumption(self, tx: Transaction, now: datetime) -> None:
        """Schedules the job that consumes shipped units, if any wait for it."""
        # If a dispatch and a count commit at the same time, this lock makes the second see the first.
        await tx.execute("SELECT pg_advisory_xact_lock(hashtext('consumption'))")
        if await tx.value("""
            SELECT EXISTS (SELECT FROM dispatch_lines WHERE NOT settled)
                OR EXISTS (SELECT FROM reported_lines WHERE NOT settled)
            """):
            await jobs.schedule(tx, CONSUMPTION, "all", now)

    async def orders_to_consume(self) -> list[str]:
        """A batch of the orders whose shipped units the count now reflects."""
        due = f"SELECT DISTINCT order_id FROM (SELECT order_id {_POSTED} UNION ALL SELECT order_id {_COUNTED}) AS due"
        return [row["order_id"] for row in await self._database.fetch_by_index(f"{due} LIMIT {_ORDERS_AT_ONCE}")]

    async def settle(self, tx: Transaction, order_ids: list[str]) -> None:
        """Marks as settled these orders' parcels that the count now reflects."""
        for table, due in (("dispatch_lines", _POSTED), ("reported_lines", _COUNTED)):
            await tx.execute(
                f"""
                UPDATE {table} SET settled = true
                WHERE ctid = ANY (ARRAY(SELECT line.ctid {due} AND order_id = ANY ($1::text[])))
                """,
                order_ids,
            )
