"""Counts each minute's orders by outcome. That is done in the background, so that it does not slow an order down."""

from datetime import datetime, timedelta

from andes.platform.db.database import Database
from andes.services.orders.repository.rows import PARTNERS
from andes_contracts.rpc.andes.inspection.v1 import OutcomeCount

REFRESH_EVERY = timedelta(seconds=30)
KEPT_FOR = timedelta(days=8)
_MINUTE = timedelta(minutes=1)
# An order is saved a little after its time is taken, and replicas' clocks differ.
_SLACK = timedelta(seconds=20)
_OUTCOMES = """
    count(*) FILTER (WHERE status IN ('PENDING_PAYMENT', 'AWAITING_STOCK')) AS pending,
    count(*) FILTER (WHERE status NOT IN ('PENDING_PAYMENT', 'AWAITING_STOCK', 'CANCELLED')) AS confirmed,
    count(*) FILTER (WHERE status = 'CANCELLED' AND cancellation_reason = 'PAYMENT_DECLINED') AS declined,
    count(*) FILTER (WHERE status = 'CANCELLED' AND cancellation_reason <> 'PAYMENT_DECLINED') AS cancelled"""
_COUNT_MINUTE = f"SELECT {_OUTCOMES} FROM orders WHERE created_at >= minute AND created_at < minute + '1 minute'"


class StatisticsRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def _counted_up_to(self, now: datetime) -> datetime:
        latest = await self._database.value("SELECT counted_at FROM order_tallies ORDER BY minute DESC LIMIT 1")
        return max(latest - _SLACK, now - KEPT_FOR) if latest else now - KEPT_FOR

    async def refresh(self, now: datetime) -> None:
        """Counts the new minutes, and recounts those that had pending orders or have had a cancellation since."""
        since = await self._counted_up_to(now)
        await self._database.execute(
            f"""
            WITH {PARTNERS}, doubtful (minute) AS (
                SELECT generate_series(date_trunc('minute', min(created_at)), $2, '1 minute') FROM orders
                WHERE created_at >= date_trunc('minute', $1::timestamptz)
                UNION SELECT date_trunc('minute', $2::timestamptz)
                UNION SELECT minute FROM order_tallies WHERE pending > 0
                UNION SELECT date_trunc('minute', created_at) FROM partners, LATERAL (
                    -- The offset keeps the status out of the choice of index.
                    SELECT created_at, status FROM orders
                    WHERE partner_id = partners.partner_id AND updated_at >= $1 OFFSET 0
                ) AS changed WHERE status = 'CANCELLED' AND created_at >= $3
            )
            INSERT INTO order_tallies AS old (minute, pending, confirmed, declined, cancelled, counted_at)
            SELECT minute, counted.*, $2 FROM doubtful, LATERAL ({_COUNT_MINUTE}) AS counted ORDER BY minute
            ON CONFLICT (minute) DO UPDATE SET (pending, confirmed, declined, cancelled, counted_at)
                = (excluded.pending, excluded.confirmed, excluded.declined, excluded.cancelled, $2)
                WHERE old.counted_at <= $2
            """,
            *(since, now, now - KEPT_FOR),
        )

    async def outcomes(self, now: datetime, spans: int, minutes_each: int) -> list[OutcomeCount]:
        """The newest minutes are counted now, and the rest are read from the stored counts."""
        span = minutes_each * _MINUTE
        first = _minute_of(now) - (int(now.timestamp()) // 60 % minutes_each) * _MINUTE - (spans - 1) * span
        live_from = max(_minute_of(await self._counted_up_to(now)), first)
        rows = await self._database.fetch(
            f"""
            SELECT date_bin($3, minute, $1), sum(pending)::bigint, sum(confirmed)::bigint, sum(declined)::bigint,
                sum(cancelled)::bigint
            FROM (
                SELECT minute, pending, confirmed, declined, cancelled FROM order_tallies
                WHERE minute >= $1 AND minute < $2
                UNION ALL
                SELECT minute, counted.* FROM generate_series($2, $4, '1 minute') AS minute,
                    LATERAL ({_COUNT_MINUTE}) AS counted
            ) AS minutes GROUP BY 1
            """,
            *(first, live_from, span, now),
        )
        counts = {start: rest for start, *rest in rows}
        starts = (first + n * span for n in range(spans))
        return [OutcomeCount(start, *counts.get(start, ())) for start in starts]

    async def prune(self, now: datetime) -> None:
        await self._database.prune("order_tallies", "minute < $1", now - KEPT_FOR)


def _minute_of(moment: datetime) -> datetime:
    return moment.replace(second=0, microsecond=0)
