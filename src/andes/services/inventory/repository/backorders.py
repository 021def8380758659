"""Stores what sold orders still lack.

Locks are taken in this order: reservations, the lock on all counts, levels, backorders. So a transaction that frees
units, and has locked their levels, cannot lock a waiting order's reservation. It adds to that order's lines under the
lock of its backorder instead, and whoever else changes those lines first calls `freeze`.
"""

import json
from collections.abc import Collection, Sequence
from datetime import datetime

from asyncpg import Record

from andes.platform.db.database import Transaction, columns
from andes.platform.events.outbox import emit
from andes.services.inventory.domain.backorders import Assignment, Backorder
from andes.services.inventory.domain.sourcing import Basket
from andes.services.inventory.repository.counts import COUNTS_LOCK
from andes.shared.places import Place
from andes_contracts.events import AwaitedStockArrived

_ADD_UNITS = """
    WITH taken (order_id, sku, location_id, units) AS (
        SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[])
    ), add_to_lines AS (
        INSERT INTO reservation_lines AS line
            (order_id, sku, location_id, quantity, shipped, consumed, released, reason)
        SELECT *, 0, 0, 0, '' FROM taken
        ON CONFLICT (order_id, sku, location_id) DO UPDATE SET quantity = line.quantity + excluded.quantity
    )
    UPDATE stock_levels AS level SET reserved = reserved + total.units, feed_position = NULL
    FROM (SELECT sku, location_id, sum(units) AS units FROM taken GROUP BY sku, location_id) AS total
    WHERE (level.sku, level.location_id) = (total.sku, total.location_id)"""
_SAVE = """
    INSERT INTO backorders (order_id, channel, placed_at, location_id, stores, most_locations, missing)
    VALUES ($1, $2, $3, $4, $5, $6, $7::text::jsonb)
    ON CONFLICT (order_id) DO UPDATE SET missing = excluded.missing"""
_AWAITED_LEVELS = """
    SELECT sku, location_id FROM stock_levels
    WHERE sku = ANY (ARRAY(SELECT DISTINCT jsonb_object_keys(missing) FROM backorders))"""


class BackorderRepository:
    async def find(self, tx: Transaction, order_id: str) -> Backorder | None:
        row = await tx.row("SELECT * FROM backorders WHERE order_id = $1", order_id)
        return _backorder(row) if row else None

    async def lacking(self, tx: Transaction, skus: Collection[str], *, lock: bool) -> list[Backorder]:
        sql = f"SELECT * FROM backorders WHERE missing ?| $1::text[] ORDER BY order_id {'FOR UPDATE' if lock else ''}"
        return [_backorder(row) for row in await tx.fetch(sql, list(skus))]

    async def freeze(self, tx: Transaction, order_ids: Collection[str], skus: Collection[str]) -> list[Place]:
        """Locks every level of these SKUs and of these orders' SKUs, so that no units can arrive for the orders."""
        await tx.execute(COUNTS_LOCK)
        rows = await tx.fetch(
            """
            SELECT sku, location_id FROM stock_levels
            WHERE sku = ANY ($2::text[] || ARRAY(SELECT sku FROM reservation_lines WHERE order_id = ANY ($1::text[])))
            ORDER BY sku, location_id FOR UPDATE
            """,
            *(list(order_ids), list(skus)),
        )
        return [Place(*row) for row in rows]

    async def awaited_at(self, tx: Transaction, location_ids: Collection[str]) -> list[Place]:
        rows = await tx.fetch(f"{_AWAITED_LEVELS} AND location_id = ANY ($1::text[])", list(location_ids))
        return [Place(*row) for row in rows]

    async def awaited_and_free(self, tx: Transaction) -> list[Place]:
        return [Place(*row) for row in await tx.fetch(f"{_AWAITED_LEVELS} AND on_hand > reserved")]

    async def with_free_units(self, tx: Transaction, skus: Collection[str]) -> list[Place]:
        sql = "SELECT sku, location_id FROM stock_levels WHERE sku = ANY ($1::text[]) AND on_hand > reserved"
        return [Place(*row) for row in await tx.fetch(sql, list(skus))]

    async def save(self, tx: Transaction, order: Backorder) -> None:
        """Saves the backorder, or deletes it if nothing is missing any more."""
        if missing := order.basket.units:
            await tx.execute(
                _SAVE, *order[:4], sorted(order.basket.stores), order.basket.most_locations, json.dumps(missing)
            )
        else:
            await self.delete(tx, order.order_id)

    async def delete(self, tx: Transaction, order_id: str) -> None:
        await tx.execute("DELETE FROM backorders WHERE order_id = $1", order_id)

    async def assign(self, tx: Transaction, assignments: Sequence[Assignment], now: datetime) -> None:
        if rows := [(order.order_id, *place, units) for order, taken in assignments for place, units in taken.items()]:
            await tx.execute(_ADD_UNITS, *columns(rows))
        for order, _ in assignments:
            await self.save(tx, order)
        await emit(tx, now, *(AwaitedStockArrived(order_id=order.order_id) for order, _ in assignments))


def _backorder(row: Record) -> Backorder:
    basket = Basket(json.loads(row["missing"]), frozenset(row["stores"]), None, row["most_locations"])
    return Backorder(row["order_id"], row["channel"], row["placed_at"], row["location_id"], basket)
