"""Two replicas of every service on Kafka. Each replica reaches all that it needs through links of its own."""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

import httpx

from tests.chaos.links import Link
from tests.support.installation import GROUPS, Installation
from tests.support.kafka import Kafka, port
from tests.support.waiting import eventually

REPLICAS = (0, 1)
# The fewest that still reserve stock over the network.
TWO_GROUPS = [[name for group in GROUPS for name in group if name != "inventory"], ["inventory"]]
# The flash channel's holds end in the middle of most faults, so late charges must be voided or refunded.
_CHANNELS = {"web": {"reservation_seconds": 120}, "flash": {"reservation_seconds": 5}}


@dataclass
class Rig:
    installation: Installation
    kafka: Kafka
    links: dict[str, Link]


@asynccontextmanager
async def running(folder, groups=GROUPS, session_seconds=10):
    ports = map(port, range(20, 39))
    plain, controller = next(ports), next(ports)
    # Clients go where the broker tells them to, so it has a listener for each replica, and names that one's link.
    behind = {replica: Link(next(ports), next(ports)) for replica in REPLICAS}
    kafka = Kafka(folder / "kafka", plain, controller, _listeners(plain, controller, behind))
    on_kafka = {"brokers": [kafka.address], "replicas": 1, "min_in_sync": 1, "partitions": 4}
    settings = {"KAFKA": on_kafka | {"session_seconds": session_seconds}, "CHANNELS": _CHANNELS}
    environment = {f"ANDES_{name}": json.dumps(section) for name, section in settings.items()}
    async with AsyncExitStack() as stack:
        starting = asyncio.create_task(stack.enter_async_context(kafka))
        try:
            installation = await stack.enter_async_context(Installation(folder, groups, 2, environment))
        finally:
            await starting
        # This installation has never had a log.
        databases = json.loads(installation.environment["ANDES_DATABASES"])
        installation.environment["ANDES_DATABASES"] = json.dumps(
            {n: dsn for n, dsn in databases.items() if n != "events"}
        )
        links = {}
        for replica in REPLICAS:
            own = _put_links_in(installation, replica, behind[replica], ports)
            links |= {f"{name} of replica {replica}": await stack.enter_async_context(link) for name, link in own}
        await _start(installation)
        yield Rig(installation, kafka, links)


async def _start(installation):
    migrated, _ = await asyncio.gather(installation.command("migrate"), restart(installation.simulators))
    assert migrated.returncode == 0, migrated.stderr
    # The first replica must take the ERP's capture, because the controls ask that one to catch up.
    for replica in REPLICAS:
        await asyncio.gather(*(restart(installation.of(group[0], replica)) for group in installation.groups))


def _listeners(plain, controller, behind):
    ours = {"PLAINTEXT": plain} | {f"REPLICA{replica}": link.target for replica, link in behind.items()}
    told = {"PLAINTEXT": plain} | {f"REPLICA{replica}": link.port for replica, link in behind.items()}
    ours["CONTROLLER"] = controller
    return {
        "listeners": ",".join(f"{name}://127.0.0.1:{number}" for name, number in ours.items()),
        "advertised.listeners": ",".join(f"{name}://127.0.0.1:{number}" for name, number in told.items()),
        "listener.security.protocol.map": ",".join(f"{name}:PLAINTEXT" for name in ours),
        "num.network.threads": 1,
    }


def _put_links_in(installation, replica, to_kafka, ports):
    (sockets,) = parse_qs(urlsplit(installation.postgres.dsn("orders")).query)["host"]
    to_postgres = Link(next(ports), f"{sockets}/.s.PGSQL.5432")
    to_inventory = Link(next(ports), installation.port("inventory", replica) + 1)
    to_systems = Link(next(ports), urlsplit(installation.url_of_simulators).port)
    for group in installation.groups:
        environment = installation.of(group[0], replica).environment
        environment["ANDES_KAFKA"] = json.dumps(
            json.loads(environment["ANDES_KAFKA"]) | {"brokers": [f"127.0.0.1:{to_kafka.port}"]}
        )
        dsns = {name: f"postgresql://{name}@127.0.0.1:{to_postgres.port}/{name}?sslmode=disable" for name in group}
        environment["ANDES_DATABASES"] = json.dumps(dsns)
        for section in ("ANDES_PAYMENTS", "ANDES_ADAPTERS"):
            through = f"http://127.0.0.1:{to_systems.port}/"
            environment[section] = environment[section].replace(f"{installation.url_of_simulators}/", through)
    installation.of("orders", replica).environment["ANDES_RPC__ADDRESSES__INVENTORY"] = f"127.0.0.1:{to_inventory.port}"
    return {"Kafka": to_kafka, "PostgreSQL": to_postgres, "inventory": to_inventory, "the systems": to_systems}.items()


async def restart(served):
    """As a supervisor would: a process that starts while its database is away exits, and is started again."""

    async def ready():
        if served.process is None or served.process.poll() is not None:
            served.launch()
        with suppress(httpx.TransportError):
            return (await served.http.get("/readyz")).status_code == 200

    await eventually(ready, patience=300)
