"""The store behind Idempotency-Key: one attempt at a time holds a key, and its reply is kept."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from pydantic_core import to_json

from andes.problems import Problem
from andes.storage.database import Queries, Transaction, Write, columns
from andes_contracts.problems import Code

# After this, a retry may take over from an attempt that has not finished.
LEASE = timedelta(seconds=8)
REPLAYED = {"Idempotent-Replayed": "true"}


class Attempt(NamedTuple):
    partner_id: str
    key: UUID
    id: UUID
    body_digest: bytes
    began_at: datetime

    @property
    def leased_until(self) -> datetime:
        return self.began_at + LEASE


@dataclass(frozen=True)
class Finished:
    reply: dict[str, Any]


def in_progress() -> Problem:
    return Problem(Code.REQUEST_IN_PROGRESS)


def attempt(partner_id: str, key: str, body_digest: bytes, now: datetime) -> Attempt:
    """`key` is the header as it came: a UUID, bare or quoted."""
    return Attempt(partner_id, UUID(key.strip('"')), uuid4(), body_digest, now)


async def begin(tx: Transaction, partner_id: str, key: str, body_digest: bytes, now: datetime) -> Attempt | Finished:
    ours = attempt(partner_id, key, body_digest, now)
    return (await take(tx, [ours])).get(ours.id, ours)


async def take(tx: Transaction, attempts: Sequence[Attempt]) -> dict[UUID, Finished]:
    """Leases each attempt's key. Returns, by attempt, the replies of those whose requests have finished already."""
    rows = await tx.fetch(
        """
        INSERT INTO idempotency_keys AS held (partner_id, key, attempt, body_digest, created_at, leased_until)
        SELECT * FROM unnest($1::text[], $2::uuid[], $3::uuid[], $4::bytea[], $5::timestamptz[], $6::timestamptz[])
        ON CONFLICT (partner_id, key) DO UPDATE SET attempt = excluded.attempt, leased_until = excluded.leased_until
            WHERE held.body_digest = excluded.body_digest AND held.reply IS NULL
                AND held.leased_until <= excluded.created_at
        RETURNING attempt
        """,
        # Sorted here and below, so that two batches cannot deadlock.
        *columns(sorted((*each, each.leased_until) for each in attempts)),
    )
    taken = {row["attempt"] for row in rows}
    return {each.id: await _earlier(tx, each) for each in attempts if each.id not in taken}


async def _earlier(tx: Transaction, attempt: Attempt) -> Finished:
    # The conflict has locked the row.
    ((earlier_digest, reply),) = await tx.fetch(
        "SELECT body_digest, reply FROM idempotency_keys WHERE partner_id = $1 AND key = $2",
        *(attempt.partner_id, attempt.key),
    )
    if earlier_digest != attempt.body_digest:
        raise Problem(Code.IDEMPOTENCY_KEY_REUSED)
    if reply is None:
        raise in_progress()
    return Finished(json.loads(reply))


_FINISH = Write(
    """
    UPDATE idempotency_keys AS held SET reply = ours.reply
    FROM (SELECT * FROM unnest({}::text[], {}::uuid[], {}::uuid[], {}::jsonb[]) ORDER BY 1, 2)
        AS ours (partner_id, key, attempt, reply)
    WHERE (held.partner_id, held.key, held.attempt) = (ours.partner_id, ours.key, ours.attempt)""",
    unless_all=in_progress,
)


def finish_at_commit(tx: Transaction, attempt: Attempt, reply: dict[str, Any]) -> None:
    """Stores the reply. An attempt that was taken over fails then, and its whole transaction with it."""
    tx.defer(_FINISH, (attempt.partner_id, attempt.key, attempt.id, to_json(reply).decode()))


async def finish(tx: Transaction, attempt: Attempt, reply: dict[str, Any]) -> None:
    finish_at_commit(tx, attempt, reply)
    await tx.flush()


async def give_up(queries: Queries, attempt: Attempt) -> None:
    """Ends the lease early, so that a retry need not wait for it."""
    await queries.execute(
        "UPDATE idempotency_keys SET leased_until = 'epoch' WHERE partner_id = $1 AND key = $2 AND attempt = $3",
        *(attempt.partner_id, attempt.key, attempt.id),
    )
