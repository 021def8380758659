"""A catalogue of 1,000,000 rows (or the number given), half products and half prices, loads while orders flow."""

import asyncio
import statistics
import sys
import time
from pathlib import Path

import asyncpg

from benchmarks.rig import fresh_sandbox

SKUS = int(sys.argv[1] if sys.argv[1:] else 1_000_000) // 2


async def main():
    async with fresh_sandbox() as (sandbox, driver):
        await driver.sell(A=10**9)
        erp, pricing, orders = [
            await asyncpg.connect(sandbox.dsn(name)) for name in ("erp_system", "pricing", "orders")
        ]
        # With the slot gone, the adapter takes a snapshot, as it does when it is first connected.
        await driver.outage("erp")
        await erp.execute(f"""
            INSERT INTO item_master (item_no, descr, stat_cd)
                SELECT 'S' || lpad(n::text, 7, '0'), 'Product ' || n, 'A' FROM generate_series(1, {SKUS}) n;
            INSERT INTO price_list SELECT item_no, '', '', 9.9, 'COP', 'N', 1 FROM item_master WHERE item_no <> 'A'""")
        await erp.execute("SELECT pg_drop_replication_slot('andes')")
        await driver.outage("erp", down=False)

        async def loaded():
            """The rows come in order, so the last one of a table says how many there are."""
            last = "SELECT coalesce(substr(max(sku), 2)::int, 0) FROM {} WHERE sku > 'S'"
            tables = [last.format(table) for table in ("products", "price_versions")]
            return min([sum([await view.fetchval(sql) for sql in tables]) for view in (pricing, orders)])

        began, marks, accepted, confirmed = time.monotonic(), [], [], []
        while len(marks) < 4:
            placed_at = time.monotonic()
            order_id = await driver.place()
            accepted.append(time.monotonic() - placed_at)
            await driver.until(order_id, status="CONFIRMED")
            confirmed.append(time.monotonic() - placed_at)
            await asyncio.sleep(1)
            marks += [time.monotonic() - began] * (await loaded() * 2 // SKUS - len(marks))
        peak = next(x for x in Path(f"/proc/{sandbox.process.pid}/status").read_text().splitlines() if "VmHWM" in x)
        await asyncio.gather(erp.close(), pricing.close(), orders.close())

    print(f"{2 * SKUS:,} rows; quarters done at {', '.join(f'{m:.0f}' for m in marks)} s")
    print(f"Peak memory, PostgreSQL aside: {int(peak.split()[1]) // 1024} MB")
    for name, times in {"the 202": accepted, "CONFIRMED": confirmed}.items():
        print(f"{len(times)} orders, to {name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s")


asyncio.run(main())
