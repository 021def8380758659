"""What a large file or snapshot costs, beside PostgreSQL's own COPY and upsert of the same rows.

Each part has a fresh sandbox, and a size of 0 leaves it out.
"""

import argparse
import asyncio
import os
import subprocess
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import asyncpg

from benchmarks.harness import load, report, work
from benchmarks.harness.meter import Meter
from benchmarks.rig import fresh_sandbox
from tests.support.process import ANDES

LOCATIONS = [work.STORE, *(f"LOC-{n:02}" for n in range(2, 83))]
MOST_TIMES_COPY, MOST_OF_FIRST_LOAD, MOST_MEGABYTES, MOST_TIMES_P95 = 8, 0.5, 500, 2
# The time for each row may grow this much from the small load to the large one, and still count as linear.
MOST_GROWTH = 1.25
ORDERED_SKUS = 200
# The columns of each file, those that are its key, and the one that changes.
COLUMNS = {
    "stock": ('sku text COLLATE "C", store text COLLATE "C", on_hand bigint', "sku, store", "on_hand"),
    "prices": ('sku text COLLATE "C", price numeric, currency text', "sku", "price"),
}


@dataclass(frozen=True)
class Load:
    # Seconds of CPU.
    command: float
    servers: float
    postgres: float
    seconds: float
    # The command's peak, and the servers'.
    megabytes: int

    @property
    def cpu(self):
        return self.command + self.servers + self.postgres


def counts(size, changed_every=None):
    """Every SKU in every location. The SKUs that orders buy are spread through it, so that orders meet its locks."""
    spacing = max(1, size // len(LOCATIONS) // ORDERED_SKUS)
    yield "sku,store,on_hand"
    for n in range(size):
        item, location = divmod(n, len(LOCATIONS))
        is_ordered = item % spacing == 0 and item // spacing < ORDERED_SKUS
        sku, units = (work.sku(item // spacing), work.ON_HAND) if is_ordered else (f"T{item:08}", n * 7919 % 1000)
        yield f"{sku},{LOCATIONS[location]},{units + bool(changed_every and n % changed_every == 0)}"


def prices(size, changed_every=None):
    yield "sku,price,currency"
    for n in range(size):
        cents = 100 + n * 7919 % 5_000_000 + bool(changed_every and n % changed_every == 0)
        yield f"T{n:08},{cents // 100}.{cents % 100:02},COP"


ROWS = {"stock": counts, "prices": prices}


class Bench:
    def __init__(self, sandbox, driver):
        self.sandbox, self.driver = sandbox, driver

    def meter(self):
        return Meter([self.sandbox.process.pid], [self.sandbox.postmaster])

    def write(self, lines):
        path = self.sandbox.data.parent / "file.csv"
        with path.open("w") as file:
            file.writelines(f"{line}\n" for line in lines)
        return path

    @asynccontextmanager
    async def database(self, name):
        connection = await asyncpg.connect(self.sandbox.dsn(name))
        try:
            yield connection
        finally:
            await connection.close()

    async def until(self, database, condition):
        async with self.database(database) as connection:
            while not await connection.fetchval(f"SELECT {condition}"):  # noqa: ASYNC110
                await asyncio.sleep(0.2)

    async def disconnect_erp(self):
        """The simulated ERP shares its PostgreSQL, so its change capture would read and keep everyone's WAL."""
        await self.driver.outage("erp")
        await self.until("postgres", "NOT EXISTS (SELECT FROM pg_replication_slots WHERE active)")
        async with self.database("erp_system") as erp:
            await erp.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots")

    async def copy_and_upsert(self, entity, path):
        """The baseline's CPU, in seconds. Its table has only the file's columns, and no index but its key."""
        columns, key, value = COLUMNS[entity]
        async with self.database("postgres") as connection:
            await connection.execute(f"CREATE TABLE baseline ({columns}, PRIMARY KEY ({key}))")
            await connection.execute("CREATE TEMPORARY TABLE staged (LIKE baseline)")
            meter = self.meter()
            await connection.copy_to_table("staged", source=path, format="csv", header=True)
            await connection.execute(
                f"INSERT INTO baseline TABLE staged ON CONFLICT ({key}) DO UPDATE SET {value} = excluded.{value}"
            )
            seconds = meter.cost(1).postgres / 1000
            await connection.execute("DROP TABLE baseline")
        return seconds

    async def import_file(self, entity, path):
        """It ends when each service has also read past the copies that are made for users' own consumers."""
        command = [
            ANDES,
            "import",
            entity,
            path,
            "--data",
            self.sandbox.data,
            *["--as-of", "now"] * (entity == "stock"),
        ]
        meter, began = self.meter(), time.monotonic()
        usage = await asyncio.to_thread(_usage_of, command)
        await self.until_read()
        return self.load_since(meter, began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)

    async def until_read(self):
        unread = "SELECT FROM groups JOIN topics USING (topic) WHERE position < last_position"
        await self.until("events", f"NOT EXISTS ({unread} AND topic ~ 'stock|prices|products|files')")

    def load_since(self, meter, began, command_seconds=0, command_kilobytes=0):
        cost, status = meter.cost(1), Path(f"/proc/{self.sandbox.process.pid}/status").read_text()
        kilobytes = command_kilobytes + int(status.partition("VmHWM:")[2].split()[0])
        seconds = time.monotonic() - began
        return Load(command_seconds, cost.servers / 1000, cost.postgres / 1000, seconds, kilobytes // 1024)

    async def rows_in(self, database, table):
        async with self.database(database) as connection:
            return await connection.fetchval(f"SELECT count(*) FROM {table}")


def _usage_of(command):
    with TemporaryFile() as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        assert status == 0, output.read().decode()
    return usage


@asynccontextmanager
async def open_bench():
    async with fresh_sandbox() as (sandbox, driver):
        bench = Bench(sandbox, driver)
        await driver.sell(**{work.sku(n): work.ON_HAND for n in range(ORDERED_SKUS)})
        await bench.disconnect_erp()
        yield bench


def cells(name, size, done, baseline):
    parts = " / ".join(f"{1e6 * seconds / size:.0f}" for seconds in (done.command, done.servers, done.postgres))
    return name, f"{done.seconds:,.1f}", f"{done.cpu:,.1f}", parts, f"{done.cpu / baseline:.1f}", done.megabytes


def print_loads(title, size, baseline, loads):
    header = ("Load", "Seconds", "CPU, s", "Command / servers / PostgreSQL, µs a row", "Times COPY", "Peak MB")
    rows = [cells(name, size, done, baseline) for name, done in loads.items()]
    report.print_table(f"{size:,} {title}. COPY and upsert take {baseline:.2f} s of CPU", header, rows)


def judge(what, figure, most):
    print(f"{what}: {figure:,.2f}. At most {most}: {report.verdict(figure <= most)}.", flush=True)


async def file_twice(entity, size):
    async with open_bench() as bench:
        header, row = ROWS[entity](1)
        overhead = await bench.import_file(entity, bench.write([header, f"X{row}"]))
        path = bench.write(ROWS[entity](size))
        baseline = await bench.copy_and_upsert(entity, path)
        first = await bench.import_file(entity, path)
        second = await bench.import_file(entity, bench.write(ROWS[entity](size, changed_every=100)))
        stored = ("inventory", "stock_levels") if entity == "stock" else ("orders", "price_versions")
        assert await bench.rows_in(*stored) >= size
    print_loads(f"rows of {entity}", size, baseline, {"first": first, "again, 1% changed": second})
    print(f"\nEach includes what a file of one row takes: {overhead.cpu:.1f} s of CPU.")
    judge("The first load's CPU, in times COPY", first.cpu / baseline, MOST_TIMES_COPY)
    judge("The second load's CPU, as a share of the first's", second.cpu / first.cpu, MOST_OF_FIRST_LOAD)
    judge("Peak MB of the command and the servers", max(first.megabytes, second.megabytes), MOST_MEGABYTES)


async def orders_until(bench, is_done, rate):
    """The seconds to each order's 202."""
    answers = []

    def requests(token):
        for _ in range(600 * rate):
            if is_done():
                return
            yield from work.orders(token, ORDERED_SKUS, 1)

    # Ten minutes at a time, since a load can outlast a token.
    while not is_done():
        answers += await load.at_rate(bench.sandbox.port, requests(await bench.driver.token("shop")), rate)
    return [answer.seconds for answer in load.expect(202, answers)]


async def large_file(size, usual_seconds, rate):
    """A tenth of the file is timed first, in a sandbox of its own, under the same orders."""
    loads = {}
    for rows in (size // 10, size):
        async with open_bench() as bench:
            path = bench.write(counts(rows))
            for seconds in (usual_seconds / 10, usual_seconds):
                end = time.monotonic() + seconds
                usual = await orders_until(bench, lambda end=end: time.monotonic() > end, rate)
            loading = asyncio.ensure_future(bench.import_file("stock", path))
            during = await orders_until(bench, loading.done, rate)
            loads[rows] = await loading
            await bench.until("orders", "NOT EXISTS (SELECT FROM orders WHERE waiting_for IS NOT NULL)")
    table = [(f"{rows:,}", f"{x.seconds:,.1f}", f"{rows / x.seconds:,.0f}", x.megabytes) for rows, x in loads.items()]
    title = f"Counts in {len(LOCATIONS)} locations, beside {rate} orders a second"
    report.print_table(title, ("Rows", "Seconds", "Rows a second", "Peak MB"), table)
    print(f"\nTo an order's 202, p50 / p95 in ms: usually {report.latencies(usual)}, now {report.latencies(during)}.")
    judge("Growth of the time for each row", loads[size].seconds / loads[size // 10].seconds / 10, MOST_GROWTH)
    judge(
        "Orders' p95, in times the usual",
        report.percentile_ms(during, 95) / report.percentile_ms(usual, 95),
        MOST_TIMES_P95,
    )


async def erp_snapshot(size):
    """With its slot gone, the adapter takes a snapshot, as it does when it is first connected."""
    async with open_bench() as bench:
        baseline = await bench.copy_and_upsert("prices", bench.write(prices(size)))
        async with bench.database("erp_system") as erp:
            await erp.execute(f"""
                INSERT INTO item_master (item_no, descr, stat_cd)
                    SELECT 'E' || lpad(n::text, 8, '0'), 'Product ' || n, 'A' FROM generate_series(1, {size}) n;
                INSERT INTO price_list
                    SELECT item_no, '', '', 9.9, 'COP', 'N', 1 FROM item_master WHERE item_no LIKE 'E%'""")
        meter, began = bench.meter(), time.monotonic()
        await bench.driver.outage("erp", down=False)
        # The rows come in order.
        for database in ("pricing", "orders"):
            for table in ("products", "price_versions"):
                await bench.until(database, f"EXISTS (SELECT FROM {table} WHERE sku = 'E{size:08}')")
        done = bench.load_since(meter, began)
    print_loads("products and their prices from the ERP", size, baseline, {"snapshot": done})


async def wms_snapshot(size):
    """With its cursor gone, the adapter reads the whole table, as it does when it is first connected."""
    async with open_bench() as bench:
        baseline = await bench.copy_and_upsert("stock", bench.write(counts(size)))
        await bench.driver.outage("wms")
        async with bench.database("wms_system") as wms:
            await wms.execute(f"""
                INSERT INTO stk_bal (itm_cd, whs_cd, qty_oh, upd_ts)
                SELECT 'T' || lpad(n::text, 8, '0'), 'BOG-01', n % 1000, (SELECT max(upd_ts) FROM stk_bal)
                FROM generate_series(1, {size}) n""")
        async with bench.database("wms") as adapter:
            await adapter.execute("DELETE FROM cursors WHERE name = 'horizon'")
        meter, began = bench.meter(), time.monotonic()
        await bench.driver.outage("wms", down=False)
        await bench.until("inventory", f"EXISTS (SELECT FROM stock_levels WHERE sku = 'T{size:08}')")
        await bench.until_read()
        done = bench.load_since(meter, began)
    print_loads("counts from the WMS", size, baseline, {"first read": done})


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, default=1_000_000)
    parser.add_argument("--prices", type=int, default=1_000_000)
    parser.add_argument("--large", type=int, default=10_000_000, help="counts to load while orders flow")
    parser.add_argument("--rate", type=int, default=10, help="orders a second beside those counts")
    parser.add_argument("--usual-seconds", type=float, default=60, help="for how long to time orders before that")
    parser.add_argument("--erp", type=int, default=200_000, help="products in the ERP's snapshot, each with a price")
    parser.add_argument("--wms", type=int, default=200_000, help="counts in the WMS's first read")
    sizes = parser.parse_args()
    for entity, size in (("stock", sizes.counts), ("prices", sizes.prices)):
        if size:
            await file_twice(entity, size)
    if sizes.large:
        await large_file(sizes.large, sizes.usual_seconds, sizes.rate)
    if sizes.erp:
        await erp_snapshot(sizes.erp)
    if sizes.wms:
        await wms_snapshot(sizes.wms)


if __name__ == "__main__":
    asyncio.run(main())
