"""How quickly the console's search, timeline and overview answer with a million orders.

./run python -m benchmarks.console_at_scale [ORDERS]

The orders are copies of a real one, written by SQL and spread over the last day, so the overview covers them all.
"""

import asyncio
import random
import statistics
import sys
import time

import asyncpg

from benchmarks.rig import fresh_sandbox
from tests.support.waiting import eventually

ROUNDS = 30
TARGET_MS = 300
AT_ONCE = 100_000
# One in 20 is declined, and one in 1,000 waits for an operator.
COPIES = {
    "id": "'ord_00' || lpad(n::text, 24, '0')",
    "partner_id": "'partner-' || n % 25",
    "external_order_id": "'EXT-' || md5(n::text)",
    "trace": "ARRAY[md5('trace' || n), trace[2], 'partner-' || n % 25]",
    "created_at": "moment",
    "updated_at": "moment",
    "waiting_since": "moment",
    "status": "CASE WHEN n % 20 = 1 THEN 'CANCELLED' ELSE status END",
    "cancellation_reason": "CASE WHEN n % 20 = 1 THEN 'PAYMENT_DECLINED' END",
    "waiting_for": "CASE WHEN n % 1000 = 0 THEN 'OPERATOR' END",
}


async def seed(database, real, orders):
    names = [
        name
        for (name,) in await database.fetch(
            "SELECT column_name FROM information_schema.columns WHERE table_name = 'orders'"
        )
    ]
    now = await database.fetchval("SELECT now()")
    for first in range(0, orders, AT_ONCE):
        await database.execute(
            f"""
            INSERT INTO orders ({", ".join(names)}) SELECT {", ".join(COPIES.get(name, name) for name in names)}
            FROM orders, generate_series($2::int, $3::int) AS n,
                LATERAL (SELECT $4::timestamptz - interval '23 hours' * (1 - n::float / $5::int) AS moment) AS timing
            WHERE id = $1
            """,
            *(real, first, min(first + AT_ONCE, orders) - 1, now, orders),
        )
    await database.execute("ANALYZE orders")
    # These orders did not arrive minute by minute, so the service has to count them all once.
    await database.execute("DELETE FROM order_tallies")
    counted = "SELECT coalesce(sum(pending + confirmed + declined + cancelled), 0) FROM order_tallies"
    await eventually(lambda: database.fetchval(counted), lambda count: count > orders, patience=300)


async def timed(label, ask, holds):
    times = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        reply = await ask()
        times.append((time.perf_counter() - started) * 1000)
        assert holds(reply), reply
    verdict = "" if max(times) < TARGET_MS else f"  over {TARGET_MS} ms: {sum(t >= TARGET_MS for t in times)}"
    print(f"{label:34}{statistics.median(times):8.0f}{max(times):9.0f}{verdict}", flush=True)


async def main(orders):
    async with fresh_sandbox() as (sandbox, driver):
        await driver.sell(A=1)
        real, chance = await driver.registered(), random.Random(1)
        database = await asyncpg.connect(sandbox.dsn("orders"))
        await seed(database, real, orders)
        size = await database.fetchval("SELECT pg_size_pretty(pg_total_relation_size('orders'))")
        ids = [f"ord_00{chance.randrange(orders):024}" for _ in range(3 * ROUNDS)]
        rows = await database.fetch("SELECT id, external_order_id, trace[1] FROM orders WHERE id = ANY ($1)", ids)

        def get(path, **query):
            return driver.get(f"/v1/operations/{path}", "operator", **query)

        def finds(count):
            return lambda page: len(page["items"]) == count

        def counts_all(overview):
            outcomes = ("pending", "confirmed", "declined", "cancelled")
            return sum(span[name] for span in overview["outcomes"] for name in outcomes) == orders + 1

        print(f"{orders:,} orders, {size}. {ROUNDS} requests each, over HTTP, in ms.")
        print(f"{'':34}{'median':>8}{'slowest':>9}")
        for column, label in enumerate(("order id", "external id", "correlation id")):
            await timed(f"search by {label}", lambda c=column: get("orders", q=chance.choice(rows)[c]), finds(1))
        await timed("search that finds nothing", lambda: get("orders", q=str(chance.random())), finds(0))
        await timed("newest orders", lambda: get("orders"), finds(50))
        await timed("stuck orders", lambda: get("stuck-orders", limit=10), finds(10))
        await timed("timeline", lambda: get(f"orders/{real}"), lambda timeline: timeline["entries"])
        await timed("overview of an hour", lambda: get("overview"), lambda overview: not overview["unavailable"])
        for hours in (24, 168):
            await timed(f"overview of {hours} hours", lambda h=hours: get("overview", hours=h), counts_all)
        # The copies have no charge or reservation, which the check would rightly mind.
        await database.execute(f"""
            CREATE TEMPORARY TABLE kept AS SELECT * FROM orders WHERE id = '{real}';
            TRUNCATE orders;
            INSERT INTO orders SELECT * FROM kept""")
        await database.close()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000))
