"""Andes under load: a sandbox with a catalogue, and ways to see how far its sagas have got."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import asyncpg

from benchmarks.harness import load, work
from benchmarks.harness.meter import Meter
from benchmarks.rig import fresh_sandbox

SKUS = 10_000
# Those that hear of a new order.
_LISTENERS = ("payments", "webhooks", "crm")


@asynccontextmanager
async def open_shop(skus=SKUS, **options):
    async with fresh_sandbox(**options) as (sandbox, driver), AsyncExitStack() as connections:
        await driver.sell(**{work.sku(n): work.ON_HAND for n in range(skus)})
        shop = Shop(sandbox, driver, await driver.token("shop"), skus, connections)
        yield shop
        await shop.settled()


class Shop:
    def __init__(self, sandbox, driver, token, skus, connections):
        self.sandbox, self.driver, self.token, self.skus = sandbox, driver, token, skus
        self.port, self.servers = sandbox.port, [sandbox.process.pid]
        self._closing, self._connections = connections, {}

    async def database(self, name):
        if name not in self._connections:
            self._connections[name] = await asyncpg.connect(self.sandbox.dsn(name))
            self._closing.push_async_callback(self._connections[name].close)
        return self._connections[name]

    async def value(self, database, sql, *arguments):
        return await (await self.database(database)).fetchval(sql, *arguments)

    def meter(self):
        return Meter(self.servers, self.sandbox.postmaster)

    def reads(self, count):
        return work.stock_reads(self.token, self.skus, count)

    def orders(self, count, **options):
        return work.orders(self.token, self.skus, count, **options)

    async def backlog(self):
        """Orders whose sagas have not ended. Each has a timer."""
        return await self.value("orders", "SELECT count(*) FROM jobs WHERE kind = 'saga'")

    async def settled(self):
        """Waits for every saga to end, and for the gateway's callbacks, which can come later."""
        for database in ("orders", "sandbox", "payments"):
            while await self.value(database, "SELECT true FROM jobs WHERE kind IN ('saga', 'callback', 'charge')"):  # noqa: ASYNC110
                await asyncio.sleep(0.05)

    @asynccontextmanager
    async def sagas_held(self):
        """Orders are accepted and their events are relayed, but every consumer of those waits for a lock."""
        async with AsyncExitStack() as locks:
            for name in _LISTENERS:
                connection = await self.database(name)
                await locks.enter_async_context(connection.transaction())
                await connection.execute("LOCK inbox IN EXCLUSIVE MODE")
            # Past the point where admission has seen that the sagas stand still.
            load.expect(202, await load.flat_out(self.port, self.orders(600)))
            yield
        await self.settled()

    async def cost_of(self, requests, status, *, then=None, clients=load.CLIENTS):
        requests = list(requests)
        meter = self.meter()
        load.expect(status, await load.flat_out(self.port, requests, clients))
        if then:
            await then()
        return meter.cost(len(requests))

    async def cost_of_reads(self, count):
        return await self.cost_of(self.reads(count), 200)

    async def cost_of_sagas(self, count, *, clients=load.CLIENTS, **options):
        return await self.cost_of(self.orders(count, **options), 202, then=self.settled, clients=clients)
