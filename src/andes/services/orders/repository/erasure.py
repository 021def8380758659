"""Finds a customer's orders and those past their retention, and erases their personal data."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from andes.platform.db.database import Database, Transaction
from andes.services.orders.repository.rows import HAS_OPEN_DISPUTE

_SELECT = "SELECT id, external_order_id, status, waiting_for, personal_data IS NULL FROM orders"
# An order that was rebuilt from its events after a restore has a customer id, but no name or address.
_HOLDS_DATA = "(personal_data IS NOT NULL OR purchase ->> 'customer_id' IS NOT NULL)"
# $1 is the cutoff. An order with an open dispute is kept, because its data may be the retailer's evidence.
_IS_EXPIRED = (
    f"status IN ('CANCELLED', 'DELIVERED') AND waiting_for IS NULL AND updated_at < $1 AND NOT {HAS_OPEN_DISPUTE}"
)


class OrderProgress(NamedTuple):
    id: str
    external_order_id: str
    status: str
    waiting_for: str | None
    is_erased: bool


class ErasureRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def customer_of(self, order_id: str) -> str | None:
        """None for a guest's order, an erased one and an unknown one."""
        sql = "SELECT purchase ->> 'customer_id' FROM orders WHERE id = $1"
        customer_id: str | None = await self._database.value(sql, order_id)
        return customer_id

    async def find(self, customer_id: str | None, order_id: str | None) -> list[OrderProgress]:
        """The customer's orders, newest first, or, if no customer is given, the one order."""
        # Search terms ignore letter case, but two ids that differ in it are two customers.
        of_customer = """
            id = ANY (ARRAY(SELECT order_id FROM order_search_terms WHERE term = fold_case($1) AND is_customer_id))
            AND purchase ->> 'customer_id' = $1"""
        rows = await self._database.fetch(
            f"{_SELECT} WHERE {of_customer if customer_id else 'id = $1'} ORDER BY id DESC", customer_id or order_id
        )
        return [OrderProgress(*row) for row in rows]

    async def expired(
        self, cutoff: datetime | None, after: tuple[datetime | None, str], limit: int
    ) -> list[tuple[datetime, str]]:
        """The last change and the id of expired orders that still hold personal data, oldest first."""
        rows = await self._database.fetch_by_index(
            f"""
            SELECT updated_at, id FROM orders
            WHERE {_IS_EXPIRED} AND {_HOLDS_DATA} AND (updated_at, id) > (coalesce($2::timestamptz, '-infinity'), $3)
            ORDER BY updated_at, id LIMIT $4
            """,
            *(cutoff, *after, limit),
        )
        return [(updated_at, order_id) for updated_at, order_id in rows]

    async def unerased(self, order_ids: Sequence[str]) -> list[str]:
        sql = f"SELECT id FROM orders WHERE id = ANY ($1) AND {_HOLDS_DATA}"
        return [order_id for (order_id,) in await self._database.fetch_by_index(sql, order_ids)]

    async def lock_unerased(self, tx: Transaction, order_ids: Sequence[str], cutoff: datetime) -> dict[str, bool]:
        """Locks those of these orders that still hold personal data, and says of each whether it is expired."""
        sql = f"SELECT id, {_IS_EXPIRED} FROM orders WHERE id = ANY ($2) AND {_HOLDS_DATA} ORDER BY id FOR UPDATE"
        return {row[0]: row[1] for row in await tx.fetch(sql, cutoff, order_ids)}

    async def lock(self, tx: Transaction, order_ids: Sequence[str]) -> list[OrderProgress]:
        rows = await tx.fetch(f"{_SELECT} WHERE id = ANY ($1::text[]) ORDER BY id FOR UPDATE", order_ids)
        return [OrderProgress(*row) for row in rows]

    async def erase(self, tx: Transaction, order_ids: Sequence[str]) -> None:
        await tx.execute(
            """
            DELETE FROM order_search_terms WHERE is_customer_id AND (term, order_id) IN (
                SELECT fold_case(purchase ->> 'customer_id'), id FROM orders WHERE id = ANY ($1::text[]))
            """,
            order_ids,
        )
        await tx.execute(
            """
            UPDATE orders SET personal_data = NULL, purchase = purchase || jsonb_build_object(
                'customer_id', NULL,
                -- The reference of a gift card or of points may be the customer's own number.
                'prepaid', (
                    SELECT coalesce(jsonb_agg(part - 'reference' ORDER BY place), '[]')
                    FROM jsonb_array_elements(purchase -> 'prepaid') WITH ORDINALITY AS parts (part, place)))
            WHERE id = ANY ($1::text[])
            """,
            order_ids,
        )
