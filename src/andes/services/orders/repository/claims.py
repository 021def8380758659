"""Saga step 2: the two barriers against a repeated order, its Idempotency-Key and its externalOrderId."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from andes.platform.db import idempotency
from andes.platform.db.database import Database, Transaction, columns
from andes.platform.db.idempotency import RequestAttempt
from andes.platform.runtime.ids import new_id
from andes.shared.channels import LONGEST_METHOD_RESERVATION


class Arrival(NamedTuple):
    attempt: RequestAttempt
    external_order_id: str
    # A hash of what is bought. See `Purchase.fingerprint`.
    fingerprint: bytes


class Claim(NamedTuple):
    """The right of one attempt to turn an externalOrderId into an order."""

    attempt: RequestAttempt
    external_order_id: str
    order_id: str
    # Whether an earlier attempt used this order id, and so may have reserved under it.
    inherited: bool
    # The order id of an earlier attempt that asked for different goods. Its reservation must be released.
    abandoned_order_id: str | None

    @property
    def identity(self) -> tuple[str, str, UUID]:
        return self.attempt.partner_id, self.external_order_id, self.attempt.id


_TAKE = f"""
    WITH asked AS (
        SELECT *, began_at + $9::interval AS leased_until
        FROM unnest($1::text[], $2::uuid[], $3::uuid[], $4::bytea[], $5::timestamptz[], $6::text[], $7::bytea[],
            $8::text[])
            AS asked (partner_id, key, attempt, body_digest, began_at, external_order_id, fingerprint, order_id)
    ), leased AS ({idempotency.LEASING}
    ), claimed AS (
        INSERT INTO order_claims AS held (partner_id, external_order_id, attempt, order_id, fingerprint, leased_until)
        SELECT partner_id, external_order_id, attempt, order_id, fingerprint, leased_until
        -- Sorted here and in `finish`, so that two batches cannot deadlock.
        FROM asked WHERE attempt = ANY (ARRAY(TABLE leased)) ORDER BY 1, 2
        ON CONFLICT (partner_id, external_order_id) DO UPDATE
            SET (fingerprint, attempt, leased_until) = (excluded.fingerprint, excluded.attempt, excluded.leased_until),
            order_id = CASE WHEN held.fingerprint = excluded.fingerprint THEN held.order_id ELSE excluded.order_id END,
            abandoned_order_id
                = CASE WHEN held.fingerprint = excluded.fingerprint THEN held.abandoned_order_id ELSE held.order_id END
            WHERE held.leased_until <= excluded.leased_until - $9::interval
        -- The function looks afresh, once the claim is ours, and so sees an order that was being saved just then.
        RETURNING attempt, order_id, abandoned_order_id, has_order(partner_id, external_order_id)
    )
    SELECT * FROM leased LEFT JOIN claimed USING (attempt)"""


class Taken(NamedTuple):
    has_key: bool
    claim: Claim | None = None
    # Whether the externalOrderId already has an order. It is set only if there is a claim.
    has_order: bool = False


_FINISH = f"""
    WITH finished AS ({idempotency.FINISHING})
    DELETE FROM order_claims
    USING (SELECT * FROM unnest($1::text[], $5::text[], $3::uuid[]) ORDER BY 1, 2) AS ours (partner, external, id)
    -- Waiting for `finished` locks the keys before the claims, as `take` does, so that the two cannot deadlock.
    WHERE (partner_id, external_order_id, attempt) = (partner, external, id) AND id = ANY (ARRAY(TABLE finished))
    RETURNING attempt"""
_END = "DELETE FROM order_claims WHERE (partner_id, external_order_id, attempt) = ($1, $2, $3) RETURNING attempt"


class ClaimRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def take(self, arrival: Arrival) -> Taken:
        """Leases the request's key and claims its externalOrderId, in one statement for a batch of requests."""
        return await self._database.batched(_take_all, arrival)

    async def finish(self, tx: Transaction, replies: Sequence[tuple[Claim, dict[str, Any]]]) -> None:
        """Stores each reply under its claim's key, and ends the claim.

        Raises if a retry has taken over a key or a claim, so that the transaction is undone.
        """
        keys = idempotency.finishing_columns((claim.attempt, reply) for claim, reply in replies)
        if len(await tx.fetch(_FINISH, *keys, [claim.external_order_id for claim, _ in replies])) < len(replies):
            raise idempotency.in_progress()

    async def end(self, tx: Transaction, held: Claim) -> None:
        """Raises if a retry has taken the claim over, so that the transaction is undone."""
        if not await tx.fetch(_END, *held.identity):
            raise idempotency.in_progress()

    async def lapse(self, tx: Transaction, held: Claim) -> None:
        await tx.execute(
            "UPDATE order_claims SET leased_until = $4 "
            "WHERE partner_id = $1 AND external_order_id = $2 AND attempt = $3",
            *(*held.identity, held.attempt.began_at),
        )

    async def prune(self, now: datetime) -> None:
        """Deletes claims that lapsed so long ago that whatever was reserved under them has expired."""
        await self._database.prune("order_claims", "leased_until < $1", now - LONGEST_METHOD_RESERVATION)


async def _take_all(database: Database, arrivals: list[Arrival]) -> list[Taken]:
    """Takes the claims, including lapsed ones. For the same goods the order id is kept, so as not to reserve twice."""
    asked = [(*attempt, name, fingerprint, new_id("ord_")) for attempt, name, fingerprint in arrivals]
    rows = await database.fetch_by_index(_TAKE, *columns(asked), idempotency.LEASE)
    leased = {row["attempt"]: row for row in rows}
    outcomes = []
    for (attempt, name, _), (*_, new_order_id) in zip(arrivals, asked, strict=True):
        if (row := leased.get(attempt.id)) and (order_id := row["order_id"]):
            claim = Claim(attempt, name, order_id, order_id != new_order_id, row["abandoned_order_id"])
            outcomes.append(Taken(True, claim, row["has_order"]))
        else:
            outcomes.append(Taken(row is not None))
    return outcomes
