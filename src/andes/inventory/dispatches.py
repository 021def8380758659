"""Closes the dispatch race: shipped units stay reserved until a count that lacks them has been applied."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import datetime

from andes.hosting import Host
from andes.inventory.store import PROGRESS
from andes.messaging.envelope import Event, Undeliverable
from andes.messaging.outbox import emit
from andes.storage import jobs
from andes.storage.database import Transaction, columns
from andes_contracts.events import DispatchStarted, ReservationChanged
from andes_contracts.topics import FulfillmentData

CONSUMPTION = "consumption"
_ORDERS_AT_ONCE = 20
# A row's own time is no proof that all before it is posted, so where there is a feed, only its progress counts.
_POSTED = f"""
    FROM dispatch_lines AS line JOIN stock_levels AS level USING (sku, location_id)
    WHERE NOT settled AND CASE feed WHEN '' THEN wms_as_of ELSE {PROGRESS} END >= posted_by"""


async def consume_soon(tx: Transaction, now: datetime) -> None:
    """Consuming is a job of its own, so that it can lock reservations before levels, as everything else does."""
    # With this lock, of a dispatch and a count that commit at once, the second sees the first.
    await tx.execute("SELECT pg_advisory_xact_lock(hashtext('consumption'))")
    if await tx.value("SELECT EXISTS (SELECT FROM dispatch_lines WHERE NOT settled)"):
        jobs.schedule(tx, CONSUMPTION, "all", now)


class Dispatches:
    def __init__(self, host: Host) -> None:
        self._database = host.database
        self._clock = host.clock

    async def on_fulfillment(self, tx: Transaction, events: list[Event[FulfillmentData]]) -> None:
        dispatches = [event.data for event in events if isinstance(event.data, DispatchStarted)]
        if not dispatches:
            return
        known = await _lock_reservations(tx, {dispatch.order_id for dispatch in dispatches})
        for dispatch in dispatches:
            if dispatch.order_id not in known:
                raise Undeliverable("a dispatch of an order that has no reservation")
            units: Counter[str] = Counter()
            for line in dispatch.lines:
                units[line.sku] += line.quantity
            await _note(tx, dispatch, units)
        await consume_soon(tx, self._clock.now())

    async def consume(self, _: jobs.Job) -> None:
        while rows := await self._database.fetch(f"SELECT DISTINCT order_id {_POSTED} LIMIT {_ORDERS_AT_ONCE}"):
            async with self._database.transaction() as tx:
                order_ids = await _lock_reservations(tx, [row["order_id"] for row in rows])
                await _consume(tx, order_ids)
                for order_id in await _finish(tx, order_ids):
                    emit(tx, self._clock.now(), ReservationChanged(order_id=order_id, status="CONSUMED"))
            if not order_ids:
                return


async def _lock_reservations(tx: Transaction, order_ids: Collection[str]) -> list[str]:
    rows = await tx.fetch(
        "SELECT order_id FROM reservations WHERE order_id = ANY ($1::text[]) ORDER BY order_id FOR UPDATE",
        list(order_ids),
    )
    return [row["order_id"] for row in rows]


async def _note(tx: Transaction, dispatch: DispatchStarted, units: Mapping[str, int]) -> None:
    """Notes the parcel's units that are new, up to what is still held. A release can no longer free them."""
    await tx.execute(
        """
        WITH noted AS (
            INSERT INTO dispatch_lines (order_id, shipment_id, sku, location_id, quantity, posted_by, settled)
            SELECT DISTINCT ON (sku) $1::text, $2, sku, location_id, fresh, $3, false
            FROM unnest($4::text[], $5::bigint[]) AS parcel (sku, units) JOIN reservation_lines USING (sku),
                least(quantity - shipped - released, units - (
                    SELECT coalesce(sum(earlier.quantity), 0)::bigint FROM dispatch_lines AS earlier
                    WHERE (earlier.order_id, earlier.shipment_id, earlier.sku) = ($1, $2, parcel.sku))) AS fresh
            WHERE order_id = $1 AND fresh > 0 ORDER BY sku, fresh DESC
            ON CONFLICT DO NOTHING RETURNING sku, location_id, quantity
        )
        UPDATE reservation_lines AS line SET shipped = shipped + noted.quantity
        FROM noted WHERE (line.order_id, line.sku, line.location_id) = ($1, noted.sku, noted.location_id)
        """,
        *(dispatch.order_id, dispatch.shipment_id, dispatch.posted_by, *columns(units.items())),
    )


async def _consume(tx: Transaction, order_ids: list[str]) -> None:
    await tx.execute(
        f"""
        WITH settled AS (
            UPDATE dispatch_lines SET settled = true
            WHERE ctid = ANY (ARRAY(SELECT line.ctid {_POSTED} AND order_id = ANY ($1::text[])))
            RETURNING order_id, sku, location_id, quantity
        ), consuming AS (
            UPDATE reservation_lines AS line SET consumed = consumed + units
            FROM (SELECT order_id, sku, location_id, sum(quantity) AS units FROM settled GROUP BY 1, 2, 3) AS shipped
            WHERE (line.order_id, line.sku, line.location_id) = (shipped.order_id, shipped.sku, shipped.location_id)
        ), locked AS MATERIALIZED (
            SELECT sku, location_id, units
            FROM (SELECT sku, location_id, sum(quantity) AS units FROM settled GROUP BY 1, 2) AS shipped
            JOIN stock_levels USING (sku, location_id)
            ORDER BY stock_levels.sku, stock_levels.location_id FOR UPDATE OF stock_levels
        )
        UPDATE stock_levels AS level SET reserved = reserved - units, feed_position = NULL
        FROM locked WHERE (level.sku, level.location_id) = (locked.sku, locked.location_id)
        """,
        order_ids,
    )


async def _finish(tx: Transaction, order_ids: list[str]) -> list[str]:
    rows = await tx.fetch(
        """
        UPDATE reservations SET status = 'CONSUMED'
        WHERE order_id = ANY ($1::text[]) AND status = 'CONFIRMED' AND NOT EXISTS (
            SELECT FROM reservation_lines AS line
            WHERE line.order_id = reservations.order_id AND consumed + released < quantity)
        RETURNING order_id
        """,
        order_ids,
    )
    return [row["order_id"] for row in rows]
