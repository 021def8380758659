"""Two replicas of every service, on three Kafka brokers and a PostgreSQL with a standby.

The first replica reaches all that it needs through links that can be cut. The second has a machine of its own, which
can be unplugged. It must all run inside `network.isolated`.
"""

import asyncio
import json
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import httpx

from andes.sandbox import configuration, seed_data
from tests.chaos.brokers import Brokers
from tests.chaos.databases import PRIMARY, Cluster, Server, dsn_at
from tests.chaos.links import Link
from tests.chaos.network import Machine
from tests.support.installation import GROUPS, THIS_MACHINE, TWO_GROUPS, Installation
from tests.support.waiting import eventually

REPLICAS = (0, 1)
_SIMULATORS, _TO_POSTGRES, _TO_INVENTORY, _TO_SYSTEMS = 8400, 8501, 8502, 8503
# These end in the middle of most faults, so late payments must be voided, refunded or owed.
_BRIEF_SECONDS = 5
_SALE_LAG_SECONDS, _RESTART_SECONDS = 30, 5


@dataclass
class Rig:
    installation: Installation
    brokers: Brokers
    cluster: Cluster
    # The second replica's.
    machine: Machine
    # The first replica's, by where they lead.
    links: dict[str, list[Link]]

    def processes(self, replica):
        return [self.installation.of(group[0], replica) for group in self.installation.groups]


@asynccontextmanager
async def running(folder, *, small=False):
    groups, reservation_seconds = (TWO_GROUPS, 30) if small else (GROUPS, 120)
    async with AsyncExitStack() as stack:
        machine, brokers = stack.enter_context(closing(Machine(2))), Brokers(folder)
        stack.callback(brokers.kill)
        cluster = stack.enter_context(closing(Cluster(folder, [machine])))
        systems = stack.enter_context(closing(Server(folder, "systems")))
        await asyncio.gather(brokers.start(), cluster.start(), systems.ensure_running())
        settings = _settings(brokers, reservation_seconds)
        places = {"first_port": _SIMULATORS, "machines": (THIS_MACHINE, machine), "servers": (cluster, systems)}
        installation = await stack.enter_async_context(Installation(folder, groups, environment=settings, **places))
        # This installation has never had a log.
        databases = json.loads(installation.environment["ANDES_DATABASES"])
        del databases["events"]
        for holder in (installation, *installation.served):
            holder.environment["ANDES_DATABASES"] = json.dumps(databases)
        rig = Rig(installation, brokers, cluster, machine, _put_links_in(installation, brokers))
        for link in (link for links in rig.links.values() for link in links):
            await stack.enter_async_context(link)

        migrated, _ = await asyncio.gather(installation.command("migrate"), restart(installation.simulators))
        assert migrated.returncode == 0, migrated.stderr
        # The first replica must take the ERP's capture, because the controls ask that one to catch up.
        for replica in REPLICAS:
            await restart(*rig.processes(replica))
        yield rig


def _settings(brokers, reservation_seconds):
    usual = {"reservation_seconds": reservation_seconds, "pickup_days": _BRIEF_SECONDS / 86400}
    wompi = {
        "public_key": "pub_test_simulated",
        "private_key": "prv_test_simulated",
        "integrity_secret": "test_integrity_simulated",
        "events_secret": "test_events_simulated",
        "api_url": f"http://127.0.0.1:{_SIMULATORS}{configuration.WOMPI_PATH}",
        "limits": configuration.GATEWAY_LIMITS,
    }
    sections = {
        "kafka": {"brokers": brokers.addresses, "partitions": 4},
        "channels": {
            "web": usual,
            "flash": usual | {"reservation_seconds": _BRIEF_SECONDS},
            "tienda": usual | seed_data.ON_WOMPI | {"method_reservation_seconds": {"CASH": _BRIEF_SECONDS}},
            "reseller": usual | {"accepts_sold_orders": True},
        },
        "gateways": {"wompi": wompi},
        "flows": {"types": dict.fromkeys(seed_data.REQUEST_TYPES, True), "install_shipped": True},
        "sale_lag_seconds": _SALE_LAG_SECONDS,
    }
    return {f"ANDES_{name.upper()}": json.dumps(section) for name, section in sections.items()}


def _put_links_in(installation, brokers):
    for group in installation.groups:
        environment = installation.of(group[0]).environment
        linked = {"brokers": [f"127.0.0.1:{link.port}" for link in brokers.links]}
        environment["ANDES_KAFKA"] = json.dumps(json.loads(environment["ANDES_KAFKA"]) | linked)
        environment["ANDES_DATABASES"] = json.dumps({name: dsn_at("127.0.0.1", _TO_POSTGRES, name) for name in group})
        for section in ("ANDES_PAYMENTS", "ANDES_GATEWAYS", "ANDES_ADAPTERS"):
            environment[section] = environment[section].replace(f":{_SIMULATORS}/", f":{_TO_SYSTEMS}/")
    installation.of("orders").environment["ANDES_RPC__ADDRESSES__INVENTORY"] = f"127.0.0.1:{_TO_INVENTORY}"
    return {
        "Kafka": brokers.links,
        "PostgreSQL": [Link(_TO_POSTGRES, PRIMARY)],
        "inventory": [Link(_TO_INVENTORY, ("127.0.0.1", installation.port("inventory") + 1))],
        "the systems": [Link(_TO_SYSTEMS, ("127.0.0.1", urlsplit(installation.url_of_simulators).port))],
    }


async def restart(*processes):
    """As a supervisor would: a process that starts while its database is away exits, and is started again."""

    async def is_ready(served):
        if served.process is None or served.process.poll() is not None:
            await asyncio.sleep(_RESTART_SECONDS if served.process and served.process.returncode > 0 else 0)
            served.launch()
        with suppress(httpx.TransportError):
            return (await served.http.get("/readyz", timeout=5)).status_code == 200

    await asyncio.gather(*(eventually(lambda each=each: is_ready(each), patience=600) for each in processes))
