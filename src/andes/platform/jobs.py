"""The durable queue of timers and retries. Every call to the outside runs as a job, so none holds up another.

A job is named by its kind and key, so scheduling it twice makes one. It runs at least once, and may
run twice after a crash: a handler looks at the state of things, and does what is still to be done.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID, uuid4

import structlog
from opentelemetry.trace import SpanKind

from andes.platform.db.database import Database, Statement, Transaction, columns
from andes.platform.runtime.clock import Alarm, Clock
from andes.platform.runtime.loops import POLL, Backoff, cancel
from andes.platform.telemetry import metrics, spans, trace
from andes.platform.telemetry.logs import describe, explain
from andes.platform.telemetry.trace import Trace
from andes.shared.phrase_wire import phrase_bytes

log = structlog.get_logger()

# Short, and renewed while the job runs, so that the work of a dead process is soon taken over.
LEASE = timedelta(seconds=6)
ALERT_EVERY_FAILURES = 10

# The rows are locked in the order of their keys, so that two batches cannot deadlock. For the same reason, a
# batch that writes several kinds of job writes them in alphabetical order.
_INSERT = """
    INSERT INTO jobs (kind, key, due_at, payload, trace, failures)
    SELECT $1, key, due_at, payload, string_to_array(trace, ' '), 0
    FROM unnest($2::text[], $3::timestamptz[], $4::text[], $5::text[]) AS job (key, due_at, payload, trace)
    ORDER BY key"""
# Clearing `run` tells a handler that is running now that the job must run again.
_SCHEDULE = f"""{_INSERT}
    ON CONFLICT (kind, key) DO UPDATE SET due_at = excluded.due_at, payload = excluded.payload, run = NULL"""
_ENSURE = f"{_INSERT} ON CONFLICT (kind, key) DO NOTHING"
_AGAIN = f"""{_INSERT}
    ON CONFLICT (kind, key) DO UPDATE SET run = NULL,
        due_at = CASE WHEN jobs.run IS NULL THEN least(jobs.due_at, excluded.due_at) ELSE excluded.due_at END"""
_DROP = "DELETE FROM jobs WHERE kind = $1 AND key = ANY ($2::text[])"
# Claiming and finishing a job need not wait for the disk. If a crash loses either, the job only runs again.
_WITHOUT_WAITING_FOR_THE_DISK = "set_config('synchronous_commit', 'off', true) IS NOT NULL"


class NewJob(NamedTuple):
    """One job of a batch. If a batch names a key twice, the later one replaces the earlier."""

    key: str
    due: datetime
    # The trace in which the job will run.
    trace: Trace
    payload: str | None = None


async def schedule(tx: Transaction, kind: str, key: str, due: datetime, payload: str | None = None) -> None:
    """Makes the job, or moves it to this time."""
    await schedule_all(tx, kind, [NewJob(key, due, trace.current(), payload)])


async def ensure(tx: Transaction, kind: str, key: str, due: datetime, payload: str | None = None) -> None:
    """Makes the job unless it exists. An existing job keeps its time, so its backoff is not reset."""
    await ensure_all(tx, kind, [NewJob(key, due, trace.current(), payload)])


async def again(tx: Transaction, kind: str, key: str, due: datetime) -> None:
    """Lets a running job run again at this time, or sooner if someone has scheduled it sooner meanwhile."""
    await again_all(tx, kind, [NewJob(key, due, trace.current())])


async def schedule_all(tx: Transaction, kind: str, new: Iterable[NewJob]) -> None:
    await tx.write(scheduling(kind, new))


async def ensure_all(tx: Transaction, kind: str, new: Iterable[NewJob]) -> None:
    await tx.write(_inserting(_ENSURE, kind, new))


async def again_all(tx: Transaction, kind: str, new: Iterable[NewJob]) -> None:
    await tx.write(repeating(kind, new))


async def drop(tx: Transaction, kind: str, *keys: str) -> None:
    await tx.write(dropping(kind, keys))


def scheduling(kind: str, new: Iterable[NewJob]) -> Statement | None:
    """The statement of `schedule_all`, for a caller that has more to write with it."""
    return _inserting(_SCHEDULE, kind, new)


def repeating(kind: str, new: Iterable[NewJob]) -> Statement | None:
    """The statement of `again_all`."""
    return _inserting(_AGAIN, kind, new)


def dropping(kind: str, keys: Collection[str]) -> Statement | None:
    """The statement of `drop`."""
    return Statement(_DROP, (kind, list(keys))) if keys else None


def _inserting(sql: str, kind: str, new: Iterable[NewJob]) -> Statement | None:
    if not (latest := {job.key: job for job in new}.values()):
        return None
    rows = [(job.key, job.due, job.payload, " ".join(filter(None, job.trace))) for job in latest]
    return Statement(sql, (kind, *columns(rows)), wakes=(kind, min(job.due for job in latest)))


@dataclass(frozen=True)
class Job:
    key: str
    payload: str | None
    failures: int


# If a handler raises, its job is retried later, with a wait that grows after each failure.
Handler = Callable[[Job], Awaitable[None]]


class _Run(NamedTuple):
    id: UUID
    task: asyncio.Task[None]


class Worker:
    def __init__(
        self, database: Database, clock: Clock, kind: str, handler: Handler, backoff: Backoff, at_once: int
    ) -> None:
        self._database = database
        self._clock = clock
        self._kind = kind
        self._handler = handler
        self._backoff = backoff
        self._at_once = at_once
        self._alarm = Alarm(clock)
        self._running: dict[str, _Run] = {}
        self._renew_at = clock.now()
        self._more_are_due = False
        self._done = metrics.JOBS.labels(database.name, kind, "done")
        database.listeners[kind] = self._alarm.set

    async def run(self) -> None:
        try:
            while True:
                await self._renew_leases()
                await self._start_due_jobs()
                await self._alarm.wait(LEASE / 3 if self._running else POLL)
        finally:
            await cancel([run.task for run in self._running.values()])

    async def _start_due_jobs(self) -> None:
        now, room = self._clock.now(), self._at_once - len(self._running)
        if not room:
            self._more_are_due = True
            return
        run = uuid4()
        # The query returns a row for each job that it claimed, or one row with no job. Every row also says when the
        # next timer is due or the next lease ends.
        rows = await self._database.fetch_by_index(
            f"""
            WITH claimed AS (
                UPDATE jobs SET run = $6, latest_run = $6, leased_until = $3
                WHERE kind = $1 AND key = ANY (ARRAY(
                    SELECT key FROM jobs
                    WHERE kind = $1 AND due_at <= $2 AND (leased_until IS NULL OR leased_until <= $2)
                        AND key <> ALL ($5::text[])
                    ORDER BY due_at LIMIT $4 FOR UPDATE SKIP LOCKED))
                RETURNING key, payload, trace, failures
            )
            SELECT * FROM least(
                (SELECT min(due_at) FROM jobs WHERE kind = $1 AND due_at > $2),
                (SELECT min(leased_until) FROM jobs WHERE kind = $1 AND leased_until > $2)) AS next_due
            LEFT JOIN claimed ON true WHERE {_WITHOUT_WAITING_FOR_THE_DISK}
            """,
            *(self._kind, now, now + LEASE, room, list(self._running), run),
        )
        if rows[0]["next_due"]:
            self._alarm.set(rows[0]["next_due"])
        if not self._running:
            self._renew_at = now + LEASE / 3
        claimed = [row for row in rows if row["key"] is not None]
        for row in claimed:
            job = Job(row["key"], row["payload"], row["failures"])
            self._running[job.key] = _Run(run, asyncio.create_task(self._attempt(job, run, Trace(*row["trace"]))))
        self._more_are_due = len(claimed) == room
        if self._more_are_due and len(self._running) < self._at_once:
            self._alarm.ring()

    async def _renew_leases(self) -> None:
        """Also stops each run whose job another worker has taken over, as it does when an outage outlasts the lease."""
        now = self._clock.now()
        if not self._running or now < self._renew_at:
            return
        self._renew_at, running = now + LEASE / 3, dict(self._running)
        taken_over = await self._database.fetch_by_index(
            """
            WITH renewed AS (
                UPDATE jobs SET leased_until = $4 WHERE kind = $1 AND key = ANY (ARRAY(
                    SELECT key FROM jobs
                    WHERE kind = $1 AND key = ANY ($2::text[]) AND latest_run = ANY ($3::uuid[])
                        AND leased_until IS NOT NULL
                    FOR UPDATE SKIP LOCKED))
            )
            SELECT key FROM jobs WHERE kind = $1 AND key = ANY ($2::text[]) AND latest_run <> ALL ($3::uuid[])
            """,
            *(self._kind, list(running), [run.id for run in running.values()], now + LEASE),
        )
        for (key,) in taken_over:
            log.warning("job taken over", kind=self._kind, key=key)
            running[key].task.cancel()

    async def _attempt(self, job: Job, run: UUID, following: Trace) -> None:
        trace.adopt(following)
        due_again = None
        try:
            try:
                with spans.around(f"{self._database.name} {self._kind}", SpanKind.INTERNAL):
                    await self._handler(job)
            except Exception as error:
                metrics.JOBS.labels(self._database.name, self._kind, "failed").inc()
                due_again = await self._retry_later(job, run, error)
            else:
                self._done.inc()
                due_again = await self._database.batched(self._finish, (job.key, run))
        except Exception as error:
            log.warning("job left to its lease", kind=self._kind, key=job.key, error=error)
        finally:
            if self._more_are_due:
                self._alarm.ring()
            del self._running[job.key]
            if due_again:
                self._alarm.set(due_again)

    async def _finish(self, database: Database, runs: list[tuple[str, UUID]]) -> list[datetime | None]:
        """Deletes the finished jobs.

        One that was scheduled again while it ran is kept, and its due time is returned. If another run has taken it
        over, that run keeps its lease.
        """
        # Waiting for one row's lock while holding another's could deadlock. So a batch of several jobs fails instead of
        # waiting (NOWAIT), and is then retried in halves.
        rows = await database.fetch_by_index(
            f"""
            WITH job AS (
                SELECT key, due_at, run = ours AS is_done, run IS NULL AS is_wanted,
                    coalesce(latest_run, ours) = ours AS is_ours
                FROM unnest($2::text[], $3::uuid[]) AS ended (key, ours) JOIN jobs USING (key)
                WHERE kind = $1 AND {_WITHOUT_WAITING_FOR_THE_DISK}
                FOR UPDATE OF jobs {"NOWAIT" if len(runs) > 1 else ""}
            ), done AS (
                DELETE FROM jobs WHERE kind = $1 AND key = ANY (ARRAY(SELECT key FROM job WHERE is_done))
            ), freed AS (
                UPDATE jobs SET leased_until = NULL, failures = 0, failing_since = NULL
                WHERE kind = $1 AND key = ANY (ARRAY(SELECT key FROM job WHERE is_wanted AND is_ours))
            )
            SELECT key, due_at FROM job WHERE is_wanted
            """,
            *(self._kind, *columns(runs)),
        )
        due_again = {row["key"]: row["due_at"] for row in rows}
        return [due_again.get(key) for key, _ in runs]

    async def _retry_later(self, job: Job, run: UUID, error: Exception) -> datetime | None:
        failures, now = job.failures + 1, self._clock.now()
        if failures % ALERT_EVERY_FAILURES == 0:
            log.error("job keeps failing", alert=True, kind=self._kind, key=job.key, failures=failures, error=error)
        else:
            log.info("job will be retried", kind=self._kind, key=job.key, failures=failures, error=error)
        rows = await self._database.fetch_by_index(
            """
            WITH noted AS (
                INSERT INTO job_failures (kind, key, attempt, at, reason, phrase)
                SELECT $1, $2, $6::int, $5, $7, $8 WHERE $6 <= 20 OR $6 % 10 = 0
            )
            UPDATE jobs SET due_at = CASE WHEN run IS NULL THEN least(due_at, $4) ELSE $4 END, run = NULL,
                leased_until = NULL, failures = failures + 1, failing_since = coalesce(failing_since, $5)
            WHERE kind = $1 AND key = $2 AND coalesce(latest_run, $3) = $3 RETURNING due_at
            """,
            *(self._kind, job.key, run, now + self._backoff.after(failures), now, failures, describe(error)),
            phrase_bytes(explain(error)),
        )
        return rows[0]["due_at"] if rows else None


async def overdue(database: Database, before: datetime) -> list[tuple[str, int, datetime]]:
    """For each kind: how many jobs have been due or failing since before that time, and the oldest."""
    rows = await database.fetch(
        """
        SELECT kind, count(*), min(coalesce(failing_since, due_at)) FROM jobs
        WHERE coalesce(failing_since, due_at) < $1 GROUP BY kind
        """,
        before,
    )
    return [(kind, waiting, since) for kind, waiting, since in rows]
