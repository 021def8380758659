"""Starts the whole sandbox, and stops it in the opposite order."""

import logging
from base64 import b64decode
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from socket import socket

from starlette.responses import Response
from starlette.routing import Mount, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from andes import wiring
from andes.edge.health import HealthApi
from andes.edge.server import serving
from andes.runtime.clock import Clock
from andes.runtime.faults import Unavailable
from andes.runtime.loops import every, in_background
from andes.sandbox import cast, configuration, postgres, readers
from andes.sandbox.api import SandboxApi
from andes.sandbox.back_office import BackOffice
from andes.sandbox.crm import Crm
from andes.sandbox.flags import Flags
from andes.sandbox.folder import Folder
from andes.sandbox.gateway.bank import Bank
from andes.sandbox.gateway.http import GatewayHttp, prune_keys
from andes.sandbox.issuer import Issuer
from andes.sandbox.oms import Oms
from andes.sandbox.postgres import Postgres
from andes.sandbox.wms.system import Wms
from andes.storage.database import open_database
from andes.storage.encryption import Keyring
from andes.storage.migrating import migrate
from andes_contracts.routes import bind_sandbox

_FIRST_START_DONE = "first start done"

# The gateway simulator cuts replies short on purpose.
logging.getLogger("uvicorn.error").addFilter(lambda record: "without completing" not in record.getMessage())


@dataclass(frozen=True)
class Sandbox:
    url: str
    process: wiring.Process
    issuer: Issuer


@asynccontextmanager
async def sandbox(folder: Folder, listener: socket, clock: Clock, *, empty: bool) -> AsyncIterator[Sandbox]:
    async with prepared_postgres(folder) as server:
        watch = every(timedelta(seconds=1), clock, server.ensure_running)
        async with (
            in_background({"postgres": watch}, clock),
            layer_and_simulators(folder, listener, server, clock, empty=empty) as started,
        ):
            yield started


@asynccontextmanager
async def prepared_postgres(folder: Folder) -> AsyncIterator[Postgres]:
    databases = configuration.databases_for(folder)
    async with folder.claimed(), postgres.running(folder.postgres, folder.sockets, folder.postgres_log) as server:
        await server.create_databases(databases)
        for name, packages in databases.items():
            await migrate(server.dsn(name), packages)
        await readers.prepare(server)
        yield server


@asynccontextmanager
async def layer_and_simulators(
    folder: Folder, listener: socket, server: Postgres, clock: Clock, *, empty: bool
) -> AsyncIterator[Sandbox]:
    url = "http://{}:{}".format(*listener.getsockname())
    settings = configuration.settings_for(folder, url, server)
    async with AsyncExitStack() as stack:
        names = [*wiring.SERVICES, *settings.adapters]
        process = await stack.enter_async_context(wiring.open_process(settings, clock, names))
        flags = await Flags.load((await process.add_host("sandbox")).database)
        back_office, outside = await _simulators(process, folder, server, flags, url)

        secrets = {client: folder.password(f"client {client}") for client in cast.CLIENTS}
        issuer = Issuer(settings.identity, b64decode(folder.secret("issuer key")), secrets, clock)
        outside.append(Mount(configuration.ISSUER_PATH, routes=issuer.routes))
        clients = {client: {"clientId": client, "clientSecret": secret} for client, secret in secrets.items()}
        token_url = f"{url}{configuration.ISSUER_PATH}/token"

        health = HealthApi([host.database for host in process.hosts.values()])
        await stack.enter_async_context(wiring.rpc_of(process, folder.rpc_address))
        folder.publish({"baseUrl": url, "tokenUrl": token_url, "clients": clients}, list(process.hosts))
        await stack.enter_async_context(serving(_Site(wiring.edge_of(process, health), outside), listener))
        await stack.enter_async_context(wiring.loops_of(process))
        if _FIRST_START_DONE not in flags:
            if not empty and not configuration.has_own_catalogue(folder):
                await back_office.set_prices(cast.PRICES)
                await back_office.set_stock(cast.STOCK)
            await flags.put(_FIRST_START_DONE, True)
        health.ready = True
        yield Sandbox(url, process, issuer)
        health.ready = False


async def _simulators(
    process: wiring.Process, folder: Folder, server: Postgres, flags: Flags, url: str
) -> tuple[BackOffice, list[Mount]]:
    host, admin_dsn = process.hosts["sandbox"], server.dsn("postgres", postgres.ADMIN)
    account = wiring.stripe_account(process.settings)
    await readers.admit(admin_dsn, {name: not flags.is_down(name) for name in readers.SYSTEMS})
    erp_system, wms_system = [
        await process.resources.enter_async_context(open_database(system.DATABASE, server.dsn(system.DATABASE)))
        for system in readers.SYSTEMS.values()
    ]
    wms = Wms(wms_system, process.clock)
    oms = Oms(
        host.database, flags, folder.password("oms"), Keyring({"first": b64decode(folder.secret("oms key"))}), wms
    )
    crm = Crm(host.database, flags, folder.password("crm"))
    bank = Bank(host, flags, process.http, account.api_url, f"{url}/v1/payments/callbacks", account.callback_secret)
    gateway = GatewayHttp(bank, flags, account.api_key)
    back_office = BackOffice(process.hosts, flags, admin_dsn, erp_system, wms, oms, crm)
    host.prune("gateway keys", prune_keys)
    host.answer(bind_sandbox(SandboxApi(back_office, bank)))
    return back_office, [
        Mount(configuration.GATEWAY_PATH, routes=gateway.routes),
        Mount(configuration.OMS_PATH, routes=oms.routes),
        Mount(configuration.CRM_PATH, routes=crm.routes),
    ]


class _Site:
    """The outside systems share the layer's port, so that a sandbox needs only one."""

    def __init__(self, layer: ASGIApp, outside: list[Mount]) -> None:
        self._layer = layer
        self._outside = Router(outside)
        self._prefixes = tuple(f"{mount.path}/" for mount in outside)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._outside if scope["path"].startswith(self._prefixes) else self._layer
        try:
            await app(scope, receive, send)
        except Unavailable:
            await Response(status_code=503)(scope, receive, send)
