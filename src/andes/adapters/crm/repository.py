"""The SQL for what the adapter remembers of orders, their refunds and their cancellations."""

from collections.abc import Sequence
from datetime import datetime

from andes.adapters.crm import rules
from andes.adapters.crm.rules import Reduction
from andes.adapters.kit import Reversal
from andes.platform.db.database import Database, Queries, Transaction, columns

_WITHOUT_PURCHASE = "INSERT INTO orders_without_purchase SELECT unnest($1::text[]) ON CONFLICT DO NOTHING"
_REDUCTION = """
    INSERT INTO reductions (order_id, sequence, refund_id, amount, refunded_total)
    SELECT * FROM unnest($1::text[], $2::bigint[], $3::text[], $4::numeric[], $5::numeric[]) ON CONFLICT DO NOTHING"""


async def note_no_purchase(tx: Transaction, *order_ids: str) -> None:
    if order_ids:
        await tx.execute(_WITHOUT_PURCHASE, order_ids)


async def has_no_purchase(queries: Queries, order_id: str) -> bool:
    return bool(await queries.value("SELECT true FROM orders_without_purchase WHERE order_id = $1", order_id))


async def add_reductions(tx: Transaction, reductions: Sequence[tuple[str, Reduction]]) -> None:
    """Each reduction is given together with its order's id."""
    if reductions:
        await tx.execute(_REDUCTION, *columns((order_id, *reduction) for order_id, reduction in reductions))


async def reversal(queries: Queries, order_id: str) -> Reversal | None:
    rows = await queries.fetch(
        "SELECT sequence, refund_id, amount, refunded_total FROM reductions WHERE order_id = $1", order_id
    )
    return rules.reversal_of([Reduction(*row) for row in rows])


async def begin_send(queries: Queries, order_id: str, now: datetime, settled_at: datetime) -> bool:
    """False if an earlier send of this purchase has not settled yet."""
    begun = await queries.value(
        """
        INSERT INTO purchase_sends AS last (order_id, settled_at) VALUES ($1, $3)
        ON CONFLICT (order_id) DO UPDATE SET settled_at = $3 WHERE last.settled_at <= $2 RETURNING true
        """,
        *(order_id, now, settled_at),
    )
    return bool(begun)


async def end_send(queries: Queries, order_id: str, settled_at: datetime) -> None:
    await queries.execute("UPDATE purchase_sends SET settled_at = $2 WHERE order_id = $1", order_id, settled_at)


async def prune_sends(database: Database, now: datetime) -> None:
    await database.prune("purchase_sends", "settled_at < $1", now)
