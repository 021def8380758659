"""Stores reservations, the units that they hold, and their expiry timers."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from asyncpg import Record

from andes.platform import jobs
from andes.platform.db.database import Database, Queries, Statement, Transaction, columns
from andes.platform.events import outbox
from andes.platform.events.outbox import NewEvent
from andes.platform.jobs import NewJob
from andes.services.inventory.domain.availability import Level
from andes.services.inventory.domain.lines import Line, Lines
from andes.services.inventory.domain.reservations import Reservation, ReservationUpdate, Status
from andes.services.inventory.repository.freshness import FRESHNESS, freshness_of
from andes.shared.places import Place

EXPIRY = "expiry"

_LOCK_OR_START = """
    INSERT INTO reservations (order_id, channel, status, expires_at)
    SELECT *, '', $3 FROM unnest($1::text[], $2::text[])
    ON CONFLICT (order_id) DO UPDATE SET order_id = excluded.order_id RETURNING *"""
# Everyone locks in one order, so that nobody deadlocks: reservations by order id, and then levels by place.
_IN_LOCK_ORDER = "ORDER BY level.sku, level.location_id FOR UPDATE OF level"
_LEVELS = f"""
    SELECT sku, location_id, on_hand - reserved AS unreserved, safety_buffer, {FRESHNESS}
    FROM unnest($1::text[], $2::text[]) AS wanted (sku, location_id)
    JOIN stock_levels AS level USING (sku, location_id)"""
_LOCK_LEVELS = f"{_LEVELS} {_IN_LOCK_ORDER}"
_LINES = f"""
    SELECT order_id, sku, location_id, {", ".join(Line._fields)} FROM reservation_lines
    WHERE order_id = ANY ($1::text[]) ORDER BY order_id, sku, location_id"""
_LINE = ", ".join(Line._fields)
# Writes reservations, their lines and their levels. It returns how many of the levels had room for their new units.
_SAVE = f"""
    WITH new_reservations (order_id, status, expires_at) AS (
        SELECT * FROM unnest($1::text[], $2::text[], $3::timestamptz[])
    ), new_lines (order_id, sku, location_id, {_LINE}) AS (
        SELECT * FROM unnest(
            $4::text[], $5::text[], $6::text[], $7::bigint[], $8::bigint[], $9::bigint[], $10::bigint[], $11::text[],
            $12::bigint[], $13::bigint[])
    ), locked_levels AS MATERIALIZED (
        SELECT sku, location_id, units
        FROM unnest($14::text[], $15::text[], $16::bigint[]) AS taken (sku, location_id, units)
        JOIN stock_levels AS level USING (sku, location_id) {_IN_LOCK_ORDER}
    ), set_status AS (
        UPDATE reservations SET status = new.status, expires_at = new.expires_at FROM new_reservations AS new
        WHERE reservations.order_id = new.order_id AND new.status IS NOT NULL
    ), forget_refused AS (
        DELETE FROM reservations
        WHERE order_id = ANY (ARRAY(SELECT order_id FROM new_reservations WHERE status IS NULL))
    ), record_lines AS (
        INSERT INTO reservation_lines (order_id, sku, location_id, {_LINE})
        SELECT * FROM new_lines WHERE quantity > 0
        ON CONFLICT (order_id, sku, location_id) DO UPDATE SET ({_LINE})
            = ({", ".join(f"excluded.{name}" for name in Line._fields)})
    ), forget_emptied AS (
        DELETE FROM reservation_lines
        WHERE order_id = ANY (ARRAY(SELECT DISTINCT order_id FROM new_lines WHERE quantity = 0))
            AND (order_id, sku, location_id) IN (SELECT order_id, sku, location_id FROM new_lines WHERE quantity = 0)
    ), take_units AS (
        UPDATE stock_levels AS level SET reserved = reserved + units, feed_position = NULL FROM locked_levels AS locked
        WHERE (level.sku, level.location_id) = (locked.sku, locked.location_id)
        RETURNING units > 0 AND reserved <= on_hand AS had_room
    )
    SELECT count(*) FROM take_units WHERE had_room"""


class Effects(NamedTuple):
    """What is saved together with reservations."""

    events: Sequence[NewEvent] = ()
    expiry_timers: Sequence[NewJob] = ()
    # The order ids of the reservations that can no longer expire.
    without_timer: Sequence[str] = ()


class ReservationRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def find(self, order_id: str) -> Reservation | None:
        row = await self._database.look_up(
            "SELECT * FROM reservations WHERE order_id = ANY ($1)", order_id, by="order_id"
        )
        return _reservation(row) if row else None

    async def lock(self, tx: Transaction, order_ids: Collection[str]) -> dict[str, Reservation]:
        sql = "SELECT * FROM reservations WHERE order_id = ANY ($1::text[]) ORDER BY order_id FOR UPDATE"
        return {row["order_id"]: _reservation(row) for row in await tx.fetch(sql, list(order_ids))}

    async def lock_or_start(
        self, tx: Transaction, channels: Mapping[str, str], now: datetime
    ) -> dict[str, Reservation]:
        """Locks each order's reservation, and inserts one with no status if it has none.

        So calls for one order always wait for each other here. `channels` gives each order's channel.
        """
        rows = await tx.fetch(_LOCK_OR_START, *columns(sorted(channels.items())), now)
        return {row["order_id"]: _reservation(row) for row in rows}

    async def lines(self, queries: Queries, order_ids: Collection[str]) -> dict[str, Lines]:
        found: dict[str, dict[Place, Line]] = {order_id: {} for order_id in order_ids}
        for order_id, sku, location_id, *line in await queries.fetch(_LINES, list(order_ids)) if order_ids else ():
            found[order_id][Place(sku, location_id)] = Line(*line)
        return dict(found)

    async def lock_levels(self, tx: Transaction, places: Collection[Place]) -> dict[Place, Level]:
        return _levels(await tx.fetch(_LOCK_LEVELS, *columns(places))) if places else {}

    async def read_levels(self, tx: Transaction, places: Collection[Place]) -> dict[Place, Level]:
        return _levels(await tx.fetch(_LEVELS, *columns(places))) if places else {}

    async def save(
        self,
        tx: Transaction,
        changes: Collection[ReservationUpdate],
        effects: Effects,
        *,
        may_exceed_stock: bool = False,
    ) -> None:
        """Stores the changes to reservations that the caller has locked, and updates the levels to match.

        A reservation that still has no status was refused, and is deleted. `may_exceed_stock` allows reserving more
        than is on hand, for units that have already shipped or been promised.
        """
        reservations = [(x.after.order_id, x.after.status and x.after.status.name, x.after.expires_at) for x in changes]
        lines, taken = [], Counter[Place]()
        for change in changes:
            for place, before, after in change.changed_lines():
                lines.append((change.after.order_id, *place, *after))
                taken[place] += after.held - before.held
        levels = [(*place, units) for place, units in taken.items() if units]
        ((with_room,),) = await tx.write(
            # These events can be published later, since orders gets its answer from the gRPC call.
            await outbox.appending(self._database.name, effects.events, can_wait=True),
            jobs.scheduling(EXPIRY, effects.expiry_timers),
            jobs.dropping(EXPIRY, effects.without_timer),
            Statement(_SAVE, (*_columns(reservations, 3), *_columns(lines, 10), *_columns(levels, 3))),
        )
        if with_room < len(+taken) and not may_exceed_stock:
            # Only a bug in the caller can lead here. Raising undoes the transaction, so nothing is oversold.
            raise RuntimeError("A reservation would have taken more units than its stock level has.")


def _columns(rows: Sequence[Sequence[object]], width: int) -> Sequence[Sequence[object]]:
    return columns(rows) if rows else [()] * width


def _levels(rows: Iterable[Record]) -> dict[Place, Level]:
    return {Place(*row[:2]): Level(row["unreserved"], row["safety_buffer"], freshness_of(row)) for row in rows}


def _reservation(row: Record) -> Reservation:
    return Reservation(row["order_id"], row["channel"], Status.__members__.get(row["status"]), row["expires_at"])
