"""The store behind Idempotency-Key: one attempt at a time holds a key, and its reply is kept."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from pydantic_core import to_json

from andes.platform.db.database import Queries, Transaction, columns
from andes.shared.problems import Problem
from andes_contracts.problems import Code

# After this, a retry may take over from an attempt that has not finished.
LEASE = timedelta(seconds=8)
REPLAYED = {"Idempotent-Replayed": "true"}


class RequestAttempt(NamedTuple):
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


def attempt(partner_id: str, key: str, body_digest: bytes, now: datetime) -> RequestAttempt:
    """`key` is the header as it came: a UUID, bare or quoted."""
    return RequestAttempt(partner_id, UUID(key.strip('"')), uuid4(), body_digest, now)


# Leases the key of each row in `asked`, and returns the attempts that got theirs.
# Sorted here and below, so that two batches cannot deadlock.
LEASING = """
    INSERT INTO idempotency_keys AS held (partner_id, key, attempt, body_digest, created_at, leased_until)
    SELECT partner_id, key, attempt, body_digest, began_at, leased_until FROM asked ORDER BY partner_id, key
    ON CONFLICT (partner_id, key) DO UPDATE SET attempt = excluded.attempt, leased_until = excluded.leased_until
        WHERE held.body_digest = excluded.body_digest AND held.reply IS NULL
            AND held.leased_until <= excluded.created_at
    RETURNING attempt"""


async def begin(
    tx: Transaction, partner_id: str, key: str, body_digest: bytes, now: datetime
) -> RequestAttempt | Finished:
    ours = attempt(partner_id, key, body_digest, now)
    is_leased = await tx.value(
        f"""
        WITH asked (partner_id, key, attempt, body_digest, began_at, leased_until)
            AS (VALUES ($1::text, $2::uuid, $3::uuid, $4::bytea, $5::timestamptz, $6::timestamptz)) {LEASING}
        """,
        *(*ours, ours.leased_until),
    )
    return ours if is_leased else await earlier(tx, ours)


async def earlier(queries: Queries, attempt: RequestAttempt) -> Finished:
    """Returns the stored reply for an attempt that did not get its key, or raises the reason why there is none."""
    row = await queries.row(
        "SELECT body_digest, reply FROM idempotency_keys WHERE partner_id = $1 AND key = $2",
        *(attempt.partner_id, attempt.key),
    )
    if row and row["body_digest"] != attempt.body_digest:
        raise Problem(Code.IDEMPOTENCY_KEY_REUSED)
    if row is None or row["reply"] is None:
        raise in_progress()
    return Finished(json.loads(row["reply"]))


# Stores each attempt's reply, and returns the attempts that still had their keys. It takes `finishing_columns`.
FINISHING = """
    UPDATE idempotency_keys AS held SET reply = ours.reply
    FROM (SELECT * FROM unnest($1::text[], $2::uuid[], $3::uuid[], $4::jsonb[]) ORDER BY 1, 2)
        AS ours (partner_id, key, attempt, reply)
    WHERE (held.partner_id, held.key, held.attempt) = (ours.partner_id, ours.key, ours.attempt)
    RETURNING held.attempt"""


def finishing_columns(replies: Iterable[tuple[RequestAttempt, dict[str, Any]]]) -> list[tuple[object, ...]]:
    return columns((attempt.partner_id, attempt.key, attempt.id, to_json(reply).decode()) for attempt, reply in replies)


async def finish(tx: Transaction, attempt: RequestAttempt, reply: dict[str, Any]) -> None:
    """Stores the reply. Raises if a retry has taken over from the attempt, so that the transaction is undone."""
    if not await tx.fetch(FINISHING, *finishing_columns([(attempt, reply)])):
        raise in_progress()


async def give_up(queries: Queries, attempt: RequestAttempt) -> None:
    """Ends the lease early, so that a retry need not wait for it."""
    await queries.execute(
        "UPDATE idempotency_keys SET leased_until = 'epoch' WHERE partner_id = $1 AND key = $2 AND attempt = $3",
        *(attempt.partner_id, attempt.key, attempt.id),
    )


async def put_back(queries: Queries, attempt: RequestAttempt) -> None:
    """Frees the key after a refusal that should not use it up.

    If an earlier attempt used the key, it stays bound to that attempt's body.
    """
    await queries.execute(
        "DELETE FROM idempotency_keys WHERE (partner_id, key, attempt, created_at) = ($1, $2, $3, $4)",
        *(attempt.partner_id, attempt.key, attempt.id, attempt.began_at),
    )
    await give_up(queries, attempt)
