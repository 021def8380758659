"""Runs the simulators without Andes, for `andes simulate`. They play the systems that a configuration names."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from socket import socket
from urllib.parse import unquote, urlsplit

from pydantic import SecretStr

from andes.app import wiring
from andes.platform.db.connections import connect
from andes.platform.db.migration_runner import migrate
from andes.platform.http.health import HealthApi
from andes.platform.http.server import serving
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Settings, required
from andes.sandbox import configuration
from andes.sandbox.controls.propagation import OverRpc
from andes.sandbox.folder import Folder
from andes.sandbox.simulator_wiring import Simulators
from andes.sandbox.simulators import reader_roles
from andes.sandbox.simulators.flags import Flags
from andes.services.operations.inspector import inspector_over

SERVER = "simulators"


async def prepare_databases(settings: Settings) -> None:
    """Makes the simulators' databases, and gives each reader role the password that its adapter will use."""
    dsn_of = partial(_dsn_of, settings)
    admin = await connect(settings.dsn(SERVER), timeout=10)
    try:
        for name, packages in configuration.SIMULATORS.items():
            if not await admin.fetchval("SELECT true FROM pg_database WHERE datname = $1", name):
                await admin.execute(f"CREATE DATABASE {name}")
            await migrate(dsn_of(name), packages)
        # Every process needs an event log, even though the simulators publish nothing.
        await migrate(dsn_of("sandbox"), ["andes.platform.events.log"])
        await reader_roles.prepare(dsn_of)
        for name, system in reader_roles.SYSTEMS.items():
            password = unquote(urlsplit(_of_adapter(settings, name, "dsn")).password or "")
            statement = "SELECT format('ALTER ROLE %I PASSWORD %L', $1::text, nullif($2, ''))"
            await admin.execute(await admin.fetchval(statement, system.READER, password))
    finally:
        await admin.close()


@asynccontextmanager
async def run_simulators(
    theirs: Settings, folder: Folder, listener: socket, callback_url: str, *, with_issuer: bool
) -> AsyncIterator[None]:
    own_database = SecretStr(_dsn_of(theirs, "sandbox"))
    settings = Settings(
        databases={"events": own_database, "sandbox": own_database},
        identity=theirs.identity,
        partners=theirs.partners,
        rpc=theirs.rpc,
        payments=theirs.payments,
        gateways=theirs.gateways,
        longest_retry_seconds=4,
    )
    keys = {name: _of_adapter(theirs, name, "api_key") for name in ("oms", "crm")}
    async with folder.claimed(), wiring.open_process(settings, Clock(), []) as process:
        database = (await process.add_host("sandbox")).database
        simulators = Simulators(process, folder, await Flags.load(database))
        layer = OverRpc(inspector_over(settings.rpc.addresses, partial(process.channel_at, "operations")))
        await simulators.mount_systems(theirs.dsn(SERVER), partial(_dsn_of, theirs), layer, keys, callback_url)
        if with_issuer:
            _, credentials = simulators.mount_issuer("http://{}:{}".format(*listener.getsockname()))
            folder.publish(credentials, [])
        health = HealthApi([database])
        async with wiring.loops_of(process), serving(simulators.beside(wiring.edge_of(process, health)), listener):
            with health.ready():
                yield


def _dsn_of(settings: Settings, database: str) -> str:
    return urlsplit(settings.dsn(SERVER))._replace(path=f"/{database}").geturl()


def _of_adapter(settings: Settings, name: str, key: str) -> str:
    return str(required(settings.adapters.get(name, {}).get(key), f"adapters.{name}.{key}"))
