"""The store behind Idempotency-Key: one attempt at a time holds a key, and its reply is kept."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID, uuid4

from andes.problems import Problem
from andes.storage.database import Database, Queries, Transaction
from andes_contracts.problems import Code

KEPT_FOR = timedelta(hours=24)
# After this, a retry may take over from an attempt that has not finished.
LEASE = timedelta(seconds=8)
REPLAYED = {"Idempotent-Replayed": "true"}


@dataclass(frozen=True)
class Attempt:
    partner_id: str
    key: UUID
    id: UUID
    began_at: datetime

    @property
    def leased_until(self) -> datetime:
        return self.began_at + LEASE


@dataclass(frozen=True)
class Finished:
    reply: dict[str, Any]


def in_progress() -> Problem:
    return Problem(Code.REQUEST_IN_PROGRESS)


async def begin(tx: Transaction, partner_id: str, key: str, body_digest: bytes, now: datetime) -> Attempt | Finished:
    """`key` is the header as it came: a UUID, bare or quoted."""
    attempt = Attempt(partner_id, UUID(key.strip('"')), uuid4(), now)
    taken = await tx.value(
        """
        INSERT INTO idempotency_keys AS held (partner_id, key, body_digest, attempt, leased_until, created_at)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (partner_id, key) DO UPDATE SET attempt = $4, leased_until = $5
            WHERE held.body_digest = $3 AND held.reply IS NULL AND held.leased_until <= $6
        RETURNING true
        """,
        *(partner_id, attempt.key, body_digest, attempt.id, attempt.leased_until, now),
    )
    if taken:
        return attempt
    # The conflict above has locked the row.
    ((earlier_digest, reply),) = await tx.fetch(
        "SELECT body_digest, reply FROM idempotency_keys WHERE partner_id = $1 AND key = $2", partner_id, attempt.key
    )
    if earlier_digest != body_digest:
        raise Problem(Code.IDEMPOTENCY_KEY_REUSED)
    if reply is None:
        raise in_progress()
    return Finished(json.loads(reply))


async def finish(tx: Transaction, attempt: Attempt, reply: dict[str, Any]) -> None:
    """Stores the reply. An attempt that was taken over fails here, and its whole transaction with it."""
    stored = await tx.value(
        """
        UPDATE idempotency_keys SET reply = $4
        WHERE partner_id = $1 AND key = $2 AND attempt = $3 RETURNING true
        """,
        *(attempt.partner_id, attempt.key, attempt.id, json.dumps(reply)),
    )
    if not stored:
        raise in_progress()


async def give_up(queries: Queries, attempt: Attempt) -> None:
    """Ends the lease early, so that a retry need not wait for it."""
    await queries.execute(
        "UPDATE idempotency_keys SET leased_until = 'epoch' WHERE partner_id = $1 AND key = $2 AND attempt = $3",
        *(attempt.partner_id, attempt.key, attempt.id),
    )


async def prune(database: Database, now: datetime) -> None:
    await database.prune("idempotency_keys", "created_at < $1", now - KEPT_FOR)
