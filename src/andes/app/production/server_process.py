"""One process of an installation. Its parts stop in reverse order, so requests drain while the rest still works."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from socket import socket

from andes.app import wiring
from andes.app.production import console_process, databases, topology
from andes.console.app import ConsoleApp
from andes.platform.http.health import HealthApi
from andes.platform.http.outbound import Proxies
from andes.platform.http.server import serving
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Settings


@asynccontextmanager
async def running(
    settings: Settings, names: Collection[str], listener: socket, rpc_listen: str | None
) -> AsyncIterator[None]:
    with_console, names = topology.CONSOLE in names, [name for name in names if name != topology.CONSOLE]
    if not names:
        async with console_process.running(settings, listener):
            yield
        return
    address = topology.address_of(settings, names)
    await databases.require_current(settings, names)
    async with wiring.open_process(settings, Clock(), names, Proxies.from_environment()) as process:
        health = HealthApi([host.database for host in process.hosts.values()])
        counters = None
        if redis_url := settings.quotas.redis_url:
            from andes.platform.http.shared_counters import open_shared_counters

            opening = open_shared_counters(redis_url.get_secret_value(), process.clock)
            counters = await process.resources.enter_async_context(opening)
        edge = wiring.edge_of(process, health, counters)
        async with (
            wiring.rpc_of(process, rpc_listen or address),
            wiring.loops_of(process),
            serving(ConsoleApp(edge, settings, process.http, process.clock) if with_console else edge, listener),
        ):
            with health.ready():
                yield
