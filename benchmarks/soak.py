"""40 orders a second for 20 minutes (or the rate and minutes given), with rows kept for one minute."""

import asyncio
import sys

import psutil
import uvloop

from benchmarks.harness import load, report
from benchmarks.harness.shop import open_shop

RATE, MINUTES = map(int, sys.argv[1:] or (40, 20))
SETTINGS = "[retention]\nkeys_seconds = 60\nrepeats_seconds = 60\nlog_seconds = 60\n"
SERVICES = ("orders", "inventory", "payments", "webhooks", "oms", "crm")
# With the databases that hold them.
TABLES = {
    "entries": ("events",),
    "inbox": SERVICES,
    "idempotency_keys": ("orders",),
    "order_claims": ("orders",),
    "outbox": SERVICES,
    "jobs": SERVICES,
}


async def reading(shop):
    figures = [f"{psutil.Process(shop.servers[0]).memory_info().rss / 2**20:.0f}"]
    for table, databases in TABLES.items():
        sql = f"SELECT ARRAY[count(*), pg_total_relation_size('{table}')] FROM {table}"
        rows, size = map(sum, zip(*[await shop.value(database, sql) for database in databases], strict=True))
        figures.append(f"{rows:,} / {size / 2**20:.1f}")
    return figures


async def main():
    async with open_shop(1000, with_erp=True, port="listener", settings=SETTINGS) as shop:
        rows = []
        for minute in range(1, MINUTES + 1):
            answers, _ = await asyncio.gather(
                load.at_rate(shop.port, shop.orders(60 * RATE), RATE),
                load.at_rate(shop.port, shop.reads(60 * RATE), RATE),
            )
            assert {answer.status for answer in answers} <= {202, 503}
            rows.append(
                (minute, f"{await shop.value('orders', 'SELECT count(*) FROM orders'):,}", *await reading(shop))
            )
            print(*rows[-1], sep="; ", file=sys.stderr, flush=True)
        title = f"{RATE} orders and {RATE} stock reads a second. For each table: rows / MB, with its indexes"
        report.print_table(title, ("Minute", "Orders", "Memory, MB", *TABLES), rows)


uvloop.run(main())
