"""Runs the baselines, each in a process of its own, on the PostgreSQL server that Andes is using."""

import os
import re
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.harness import load, work
from benchmarks.harness.meter import Meter
from benchmarks.harness.shop import Server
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
async def serving(shop, module):
    """Only while it is measured, so that its idle polling is charged to nobody else."""
    port = ports.of("http 1")
    options = f"--port {port} --loop uvloop --http httptools --no-access-log --log-level warning --no-proxy-headers"
    process = subprocess.Popen(  # noqa: ASYNC220
        [sys.executable, "-m", "uvicorn", f"benchmarks.baselines.{module}:app", *options.split()],
        env=os.environ | {"BASELINE_DSN": shop.dsn("baseline")},
        cwd=ROOT,
    )

    async def listening():
        assert process.poll() is None, f"{module} has stopped"
        with suppress(OSError):
            return await load.flat_out(port, [], 1) == []

    try:
        await eventually(listening)
        yield _Peer(shop, port, process.pid)
    finally:
        process.kill()
        process.wait()


class _Peer(Server):
    def __init__(self, shop, port, pid):
        super().__init__(port, [pid], shop.postmasters[:1])
        self._shop = shop

    async def settled(self):
        await self._shop.until_none("baseline", "SELECT FROM dbos.workflow_status WHERE status = 'PENDING'")
        assert await self._shop.value(
            "baseline",
            "SELECT count(*) = (SELECT count(*) FROM orders WHERE status = 'PENDING') "
            "FROM dbos.workflow_status WHERE status = 'SUCCESS'",
        )


async def pgbench(shop, count, per_second=None):
    """Returns the cost, and each transaction's seconds. pgbench is the load generator, so only PostgreSQL counts."""
    each = max(1, count // load.CLIENTS)
    program = Path(psutil.Process(shop.postmasters[0]).exe()).with_name("pgbench")
    with TemporaryDirectory() as logs:
        meter = Meter([], shop.postmasters[:1])
        done = await run(
            *(program, "--no-vacuum", "--protocol=prepared", f"--client={load.CLIENTS}", f"--transactions={each}"),
            *(f"--define=skus={shop.skus}", f"--file={BASELINES / 'accept.sql'}", "--log", f"--log-prefix={logs}/log"),
            *([f"--rate={per_second}"] if per_second else []),
            shop.dsn("baseline"),
        )
        assert done.returncode == 0, done.stderr
        cost = meter.cost(each * load.CLIENTS)
        lines = [line for log in Path(logs).iterdir() for line in log.read_text().splitlines()]
    cost = replace(cost, per_second=float(re.search(r"tps = ([\d.]+)", done.stdout)[1]))
    return cost, [int(line.split()[2]) / 1e6 for line in lines]
