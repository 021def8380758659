"""All of the payments service's SQL, and its access to the outbox and the job queue."""

from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, fields
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple

from asyncpg import Record

from andes.platform import jobs
from andes.platform.db.database import Database, Statement, Transaction, columns
from andes.platform.events import outbox
from andes.platform.events.outbox import NewEvent
from andes.platform.jobs import NewJob
from andes.platform.telemetry.trace import Trace
from andes.services.payments.domain.disputes import RecordedDispute
from andes.services.payments.domain.payments import Attempt, Payment, Role
from andes.services.payments.domain.refunds import Refund, RefundState
from andes.services.payments.jobs.kinds import CHARGE
from andes.shared.payment_gateway import AttemptId, Dispute, DisputeStatus, State
from andes.shared.payment_methods import Method


class _Columns:
    """Some columns of `attempts` with their types, for a statement that takes one array for each."""

    def __init__(self, **types: str) -> None:
        self.names = ", ".join(types)
        self.arrays = ", ".join(f"${n}::{kind}[]" for n, kind in enumerate(types.values(), 1))
        self.count = len(types)
        self.assignments = ", ".join(f"{name} = new.{name}" for name in types if name not in ("order_id", "number"))
        self.of = attrgetter(*types)


_ASKED = _Columns(
    order_id="text",
    number="int",
    created_at="timestamptz",
    state="text",
    gateway="text",
    method="text",
    authorize_only="bool",
    external_order_id="text",
    partner_id="text",
    amount="numeric",
    currency="text",
    sealed_token="bytea",
)
_CHANGING = _Columns(
    order_id="text",
    number="int",
    state="text",
    role="text",
    sealed_token="bytea",
    void_wanted="bool",
    release_wanted="bool",
    amount_to_capture="numeric",
    submitted_at="timestamptz",
    given_up="bool",
    reference="text",
    detail="text",
    voucher_reference="text",
    voucher_agreement="text",
    capture_before="timestamptz",
    capture_failure="text",
    captured="numeric",
    captured_at="timestamptz",
)
_ADD = f"""
    INSERT INTO attempts ({_ASKED.names}, trace, void_wanted, key_round)
    SELECT {_ASKED.names}, ARRAY[correlation, parent, caller], false, 0
    FROM unnest({_ASKED.arrays}, ${_ASKED.count + 1}::text[], ${_ASKED.count + 2}::text[], ${_ASKED.count + 3}::text[])
        AS new ({_ASKED.names}, correlation, parent, caller)
    ON CONFLICT (order_id, number) DO NOTHING"""
_SAVE = f"""
    UPDATE attempts SET {_CHANGING.assignments} FROM unnest({_CHANGING.arrays}) AS new ({_CHANGING.names})
    WHERE (attempts.order_id, attempts.number) = (new.order_id, new.number)"""
_SELECT = f"SELECT {', '.join(field.name for field in fields(Attempt))} FROM attempts"
_SELECT_PAYMENTS = f"{_SELECT} WHERE order_id = ANY ($1::text[]) ORDER BY order_id, number"
_SELECT_SUMMARIES = "SELECT gateway, reference, order_id, state, trace FROM attempts"
_REFUND_COLUMNS = ", ".join(field.name for field in fields(Refund))
_SELECT_REFUNDS = f"SELECT {_REFUND_COLUMNS} FROM refunds WHERE order_id = $1 ORDER BY created_at, refund_id"
_DISPUTE_COLUMNS = ", ".join(field.name for field in fields(RecordedDispute))
_SELECT_DISPUTES = f"SELECT {_DISPUTE_COLUMNS} FROM disputes WHERE order_id = $1"


class AttemptSummary(NamedTuple):
    order_id: str
    state: State
    trace: Trace


class SentAttempt(NamedTuple):
    gateway: str
    reference: str
    state: State
    created_at: datetime


class FailedRefund(NamedTuple):
    created_at: datetime
    refund_id: str
    failure_code: str | None


class Effects(NamedTuple):
    """What is saved together with payments. An order is in at most one of the two lists of jobs."""

    events: Sequence[NewEvent] = ()
    # Charge jobs to add or move, as `schedule_jobs` does.
    charges: Sequence[NewJob] = ()
    # Charge jobs that are running and must run again, as in `repeat_jobs`.
    next_looks: Sequence[NewJob] = ()


class PaymentRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add_if_new(self, tx: Transaction, attempts: Sequence[tuple[Attempt, Trace]]) -> None:
        """Stores each attempt, unless its order already has one with that number."""
        if attempts:
            await tx.execute(_ADD, *columns((*_ASKED.of(attempt), *following) for attempt, following in attempts))

    async def find(self, order_id: str) -> Payment:
        payment = await self.find_if_any(order_id)
        assert payment is not None
        return payment

    async def find_if_any(self, order_id: str) -> Payment | None:
        return await self._database.batched(_find_payments, order_id)

    async def lock(self, tx: Transaction, order_ids: Collection[str]) -> dict[str, Payment]:
        return _payments(await tx.fetch(f"{_SELECT_PAYMENTS} FOR UPDATE", list(order_ids)))

    async def save(
        self, tx: Transaction, locked: Mapping[str, Payment], changed: Mapping[str, Payment], effects: Effects
    ) -> None:
        """Writes the attempts that differ from those that `lock` returned."""
        rows = [
            _CHANGING.of(attempt)
            for order_id, payment in changed.items()
            for attempt in payment.attempts
            if attempt not in locked[order_id].attempts
        ]
        await tx.write(
            await outbox.appending(self._database.name, effects.events),
            jobs.scheduling(CHARGE, effects.charges),
            jobs.repeating(CHARGE, effects.next_looks),
            Statement(_SAVE, columns(rows)) if rows else None,
        )

    async def next_key_round(self, order_id: str) -> None:
        async with self._database.transaction() as tx:
            await self.lock(tx, [order_id])
            await tx.execute("UPDATE attempts SET key_round = key_round + 1 WHERE order_id = $1", order_id)

    async def find_by_reference(self, gateway: str, reference: str) -> AttemptSummary | None:
        return await self._database.batched(_find_summaries, (gateway, reference))

    async def find_by_id(self, gateway: str, attempt: AttemptId) -> AttemptSummary | None:
        sql = f"{_SELECT_SUMMARIES} WHERE order_id = $1 AND number = $2::numeric AND gateway = $3"
        rows = await self._database.fetch(sql, attempt.order_id, attempt.number, gateway)
        return _summary(rows[0]) if rows else None

    async def attempts_by_reference(self, gateway: str, references: list[str]) -> dict[str, Attempt]:
        """The attempt of each of these intents that we have stored."""
        sql = f"{_SELECT} WHERE reference = ANY ($1::text[]) AND gateway = $2"
        return {row["reference"]: _attempt(row) for row in await self._database.fetch(sql, references, gateway)}

    async def attempts_at_gateways(self, order_ids: list[str]) -> list[SentAttempt]:
        """The attempts of these orders that a gateway has a record of."""
        sql = "SELECT gateway, reference, state, created_at FROM attempts WHERE order_id = ANY ($1::text[])"
        rows = await self._database.fetch_by_index(sql, order_ids)
        return [SentAttempt(name, reference, State(state), at) for name, reference, state, at in rows if reference]

    async def unsettled_attempts(self) -> AsyncIterator[Attempt]:
        """The attempts that a gateway knows, and that may yet take money."""
        async for rows in self._database.pages(f"""
            {_SELECT} WHERE state IN ('NEW', 'PROCESSING', 'ACTION_REQUIRED', 'AUTHORIZED') AND reference IS NOT NULL
        """):
            for row in rows:
                yield _attempt(row)

    async def refunds(self, order_id: str) -> dict[str, Refund]:
        """An order's refunds, by refund id."""
        return _refunds(await self._database.fetch(_SELECT_REFUNDS, order_id))

    async def locked_refunds(self, tx: Transaction, order_id: str) -> dict[str, Refund]:
        """Like `refunds`, for a caller that has locked the order's payment. That lock covers the refunds too."""
        return _refunds(await tx.fetch(_SELECT_REFUNDS, order_id))

    async def failed_refunds(self, order_id: str) -> list[FailedRefund]:
        sql = "SELECT created_at, refund_id, failure_code FROM refunds WHERE order_id = $1 AND status = 'FAILED'"
        return [FailedRefund(*row) for row in await self._database.fetch(sql, order_id)]

    async def save_refund(self, tx: Transaction, refund: Refund, now: datetime) -> None:
        """The caller holds the lock on the payment."""
        await tx.execute(
            f"""
            INSERT INTO refunds ({_REFUND_COLUMNS}, created_at)
            VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
            ON CONFLICT (order_id, refund_id) DO UPDATE SET amount = $3, status = $4, failure_code = $5, key_round = $6,
                known_outside = $7, known_disputes = $8, sent_at = $9, reference = $10, made_at = $11
            """,
            *astuple(refund),
            now,
        )

    async def locked_disputes(self, tx: Transaction, order_id: str) -> dict[str, RecordedDispute]:
        """An order's disputes by the gateway's id, for a caller that has locked its payment."""
        return _disputes(await tx.fetch(_SELECT_DISPUTES, order_id))

    async def save_dispute(self, tx: Transaction, dispute: RecordedDispute) -> None:
        """The caller holds the lock on the payment."""
        await tx.execute(
            f"""
            INSERT INTO disputes ({_DISPUTE_COLUMNS}) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
            ON CONFLICT (order_id, dispute_id) DO UPDATE SET amount = $4, status = $5, reason = $6, changed_at = $8
            """,
            *astuple(dispute),
        )

    async def open_disputes(self, gateway: str) -> dict[str, datetime]:
        """When each open dispute was opened, by the gateway's id for it."""
        rows = await self._database.fetch_by_index(
            """
            SELECT dispute_id, opened_at FROM disputes WHERE status = 'OPEN'
                AND (SELECT gateway FROM attempts WHERE (order_id, number) = (disputes.order_id, attempt)) = $1
            """,
            gateway,
        )
        return {row["dispute_id"]: row["opened_at"] for row in rows}

    async def orders_with_other_disputes(self, gateway: str, listed: Sequence[Dispute]) -> list[tuple[str, Trace]]:
        """Our orders that have one of these disputes, if we have not recorded it with the same status."""
        if not listed:
            return []
        rows = await self._database.fetch(
            """
            SELECT attempts.order_id, trace
            FROM unnest($1::text[], $2::text[], $3::text[]) AS listed (id, reference, status)
            JOIN attempts ON attempts.reference = listed.reference AND gateway = $4
            LEFT JOIN disputes ON (disputes.order_id, dispute_id) = (attempts.order_id, listed.id)
            WHERE disputes.status IS DISTINCT FROM listed.status
            """,
            *columns((each.id, each.reference, each.status) for each in listed),
            gateway,
        )
        return [(row["order_id"], Trace(*row["trace"])) for row in rows]

    async def publish(self, tx: Transaction, events: Sequence[NewEvent]) -> None:
        await outbox.emit_all(tx, events)

    async def schedule_jobs(self, tx: Transaction, kind: str, new: Iterable[NewJob]) -> None:
        """Adds each job, or moves it to the new time."""
        await jobs.schedule_all(tx, kind, new)

    async def ensure_jobs(self, tx: Transaction, kind: str, new: Iterable[NewJob]) -> None:
        """Adds each job unless it exists, so that one that is failing keeps its backoff."""
        await jobs.ensure_all(tx, kind, new)

    async def repeat_jobs(self, tx: Transaction, kind: str, new: Iterable[NewJob]) -> None:
        """Makes each running job run again at the new time, or sooner if someone has asked for that meanwhile."""
        await jobs.again_all(tx, kind, new)


async def _find_payments(database: Database, order_ids: list[str]) -> list[Payment | None]:
    found = _payments(await database.fetch_by_index(_SELECT_PAYMENTS, order_ids))
    return [found.get(order_id) for order_id in order_ids]


async def _find_summaries(database: Database, keys: list[tuple[str, str]]) -> list[AttemptSummary | None]:
    sql = f"{_SELECT_SUMMARIES} WHERE reference = ANY ($1::text[])"
    rows = await database.fetch_by_index(sql, [reference for _, reference in keys])
    found = {(row["gateway"], row["reference"]): _summary(row) for row in rows}
    return [found.get(key) for key in keys]


def _summary(row: Record) -> AttemptSummary:
    return AttemptSummary(row["order_id"], State(row["state"]), Trace(*row["trace"]))


def _attempt(row: Record) -> Attempt:
    order_id, number, created_at, state, role, gateway, method, *rest = row
    return Attempt(order_id, number, created_at, State(state), role and Role(role), gateway, Method(method), *rest)


def _payments(rows: list[Record]) -> dict[str, Payment]:
    attempts = defaultdict(list)
    for row in rows:
        attempts[row["order_id"]].append(_attempt(row))
    return {order_id: Payment(tuple(its)) for order_id, its in attempts.items()}


def _refunds(rows: list[Record]) -> dict[str, Refund]:
    return {row["refund_id"]: _refund(row) for row in rows}


def _refund(row: Record) -> Refund:
    order_id, refund_id, amount, status, code, key_round, outside, disputes, *rest = row
    known = (tuple(outside), None if disputes is None else tuple(disputes))
    return Refund(order_id, refund_id, amount, RefundState(status), code, key_round, *known, *rest)


def _disputes(rows: list[Record]) -> dict[str, RecordedDispute]:
    return {
        dispute_id: RecordedDispute(order_id, dispute_id, attempt, amount, DisputeStatus(status), *rest)
        for order_id, dispute_id, attempt, amount, status, *rest in rows
    }
