"""Starts the whole sandbox, and stops it in the opposite order."""

import logging
from base64 import b64decode
from collections.abc import AsyncIterator, Mapping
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
from andes.hosting import SHARED_TABLES
from andes.runtime.clock import Clock
from andes.runtime.faults import Unavailable
from andes.runtime.loops import every, in_background
from andes.sandbox import cast, postgres
from andes.sandbox.api import SandboxApi
from andes.sandbox.configuration import GATEWAY_PATH, ISSUER_PATH, OMS_PATH, settings_for
from andes.sandbox.feeds import Feeds
from andes.sandbox.flags import Flags
from andes.sandbox.folder import Folder
from andes.sandbox.gateway.bank import Bank
from andes.sandbox.gateway.http import GatewayHttp, prune_keys
from andes.sandbox.issuer import Issuer
from andes.sandbox.oms import Oms
from andes.storage.encryption import Keyring
from andes.storage.migrating import migrate
from andes_contracts.routes import bind_sandbox

DATABASES = wiring.DATABASES | {"sandbox": (*SHARED_TABLES, "andes.sandbox")}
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
    async with folder.claimed(), postgres.running(folder.postgres, folder.sockets, folder.postgres_log) as server:
        await server.create_databases(DATABASES)
        dsns = {name: server.dsn(name) for name in DATABASES}
        for name, packages in DATABASES.items():
            await migrate(dsns[name], packages)
        watch = every(timedelta(seconds=1), clock, server.ensure_running)
        async with (
            in_background({"postgres": watch}, clock),
            layer_and_simulators(folder, listener, dsns, clock, empty=empty) as started,
        ):
            yield started


@asynccontextmanager
async def layer_and_simulators(
    folder: Folder, listener: socket, dsns: Mapping[str, str], clock: Clock, *, empty: bool
) -> AsyncIterator[Sandbox]:
    url = "http://{}:{}".format(*listener.getsockname())
    settings = settings_for(folder, url, dsns)
    async with AsyncExitStack() as stack:
        process = await stack.enter_async_context(wiring.open_process(settings, clock, wiring.SERVICES))
        host = await process.add_host("sandbox")
        flags = await Flags.load(host.database)
        feeds = Feeds(host, flags)
        payments = settings.payments
        callbacks = (f"{url}/v1/payments/callbacks", payments.stripe_callback_secret.get_secret_value())
        bank = Bank(host, flags, process.http, payments.stripe_api_url, *callbacks)
        oms_keyring = Keyring({"first": b64decode(folder.secret("oms key"))})
        oms = Oms(host.database, flags, settings.oms.api_key.get_secret_value(), oms_keyring)
        host.prune("gateway keys", prune_keys)
        host.answer(bind_sandbox(SandboxApi(flags, feeds, bank, oms)))

        secrets = {client: folder.password(f"client {client}") for client in cast.CLIENTS}
        issuer = Issuer(settings.identity, b64decode(folder.secret("issuer key")), secrets, clock)
        outside = [
            Mount(ISSUER_PATH, routes=issuer.routes),
            Mount(GATEWAY_PATH, routes=GatewayHttp(bank, flags, payments.stripe_api_key.get_secret_value()).routes),
            Mount(OMS_PATH, routes=oms.routes),
        ]
        health = HealthApi([host.database for host in process.hosts.values()])
        clients = {client: {"clientId": client, "clientSecret": secret} for client, secret in secrets.items()}
        folder.publish_credentials({"baseUrl": url, "tokenUrl": f"{url}{ISSUER_PATH}/token", "clients": clients})

        await stack.enter_async_context(wiring.rpc_of(process, folder.rpc_address))
        await stack.enter_async_context(serving(_Site(wiring.edge_of(process, health), outside), listener))
        await stack.enter_async_context(wiring.loops_of(process))
        if _FIRST_START_DONE not in flags:
            if not empty:
                await feeds.set_prices(cast.PRICES)
                await feeds.set_stock(cast.STOCK)
            await flags.put(_FIRST_START_DONE, True)
        health.ready = True
        yield Sandbox(url, process, issuer)
        health.ready = False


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
