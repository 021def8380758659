"""Runs the baselines, each in a process of its own, on the PostgreSQL server that Andes is using."""

import asyncio
import os
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from andes.sandbox import postgres_binaries
from benchmarks.harness import load, work
from benchmarks.harness.meter import Meter
from tests.support import ports
from tests.support.process import ROOT, run
from tests.support.waiting import eventually

BASELINES = Path(__file__).parents[1] / "baselines"


async def prepare(shop):
    await (await shop.database("postgres")).execute("CREATE DATABASE baseline")
    database = await shop.database("baseline")
    await database.execute((BASELINES / "schema.sql").read_text())
    await database.execute(
        "INSERT INTO stock SELECT sku, $2, $3, 0, now() FROM unnest($1::text[]) AS sku",
        *([work.sku(n) for n in range(shop.skus)], work.STORE, work.ON_HAND),
    )
    await database.execute("ANALYZE stock")


@asynccontextmanager
async def serving(shop, module, number):
    port = ports.of(f"http {number}")
    options = f"--port {port} --loop uvloop --http httptools --no-access-log --log-level warning --no-proxy-headers"
    process = subprocess.Popen(  # noqa: ASYNC220
        [sys.executable, "-m", "uvicorn", f"benchmarks.baselines.{module}:app", *options.split()],
        env=os.environ | {"BASELINE_DSN": shop.sandbox.dsn("baseline")},
        cwd=ROOT,
    )

    async def listening():
        assert process.poll() is None, f"{module} has stopped"
        with suppress(OSError):
            return await load.flat_out(port, [], 1) == []

    try:
        await eventually(listening)
        yield Peer(shop, port, process.pid)
    finally:
        process.kill()
        process.wait()


class Peer:
    def __init__(self, shop, port, pid):
        self._shop, self.port, self._pid = shop, port, pid

    def meter(self):
        return Meter([self._pid], self._shop.sandbox.postmaster)

    async def cost_of_reads(self, count):
        requests = list(self._shop.reads(count))
        meter = self.meter()
        load.expect(200, await load.flat_out(self.port, requests))
        return meter.cost(count)

    async def cost_of_sagas(self, count):
        requests = list(self._shop.orders(count))
        meter = self.meter()
        load.expect(202, await load.flat_out(self.port, requests))
        await self.settled()
        return meter.cost(count)

    async def settled(self):
        unfinished = "SELECT true FROM dbos.workflow_status WHERE status IN ('PENDING', 'ENQUEUED')"
        while await self._shop.value("baseline", unfinished):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def pgbench(shop, count, per_second=None):
    """Returns the cost, and each transaction's seconds. pgbench is the load generator, so only PostgreSQL counts."""
    each = max(1, count // load.CLIENTS)
    program = postgres_binaries.find(None, {}, shop.sandbox.folder.sockets) / "pgbench"
    with TemporaryDirectory() as logs:
        meter = Meter([], shop.sandbox.postmaster)
        done = await run(
            *(program, "--no-vacuum", "--protocol=prepared", f"--client={load.CLIENTS}", f"--transactions={each}"),
            *(f"--define=skus={shop.skus}", f"--file={BASELINES / 'accept.sql'}", "--log", f"--log-prefix={logs}/log"),
            *([f"--rate={per_second}"] if per_second else []),
            shop.sandbox.dsn("baseline"),
        )
        assert done.returncode == 0, done.stderr
        cost = meter.cost(each * load.CLIENTS)
        lines = [line for log in Path(logs).iterdir() for line in log.read_text().splitlines()]
    return cost, [int(line.split()[2]) / 1e6 for line in lines]
