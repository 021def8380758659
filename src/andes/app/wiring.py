"""The one place that knows every service, and puts them together in a process."""

import re
from collections.abc import AsyncIterator, Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property, partial
from typing import cast

import aiohttp
from grpclib.client import Channel
from limits.aio.storage import MemoryStorage
from starlette.types import ASGIApp

from andes.adapters import registry
from andes.adapters.kit import Context, held_reads
from andes.adapters.kit.service import AdapterService
from andes.app import gateways
from andes.app.reference.api import ReferenceApi
from andes.platform.admin import attention, gauges
from andes.platform.admin.hold import RestoreHold
from andes.platform.admin.queues import QueueInspection
from andes.platform.crypto.encryption import Digester, Sealer, Unsealer, public_key_of
from andes.platform.crypto.keyrings.service import Keyrings
from andes.platform.db.database import open_database
from andes.platform.events.log.transport import open_log
from andes.platform.events.transport import Transport
from andes.platform.host import SHARED_TABLES, Host
from andes.platform.http.app import build_app
from andes.platform.http.health import HealthApi
from andes.platform.http.monitoring import MonitoringApi
from andes.platform.http.outbound import Proxies, open_session
from andes.platform.http.quotas import Counters, Quotas
from andes.platform.http.tokens import access_token_verifier
from andes.platform.rpc import tls
from andes.platform.rpc.client import channel_to
from andes.platform.rpc.direct import DirectChannel
from andes.platform.rpc.server import Service, serving_rpc
from andes.platform.runtime.clock import Clock
from andes.platform.runtime.loops import Backoff, in_background
from andes.platform.settings import Settings, required
from andes.services.flows import service as flows
from andes.services.inventory import service as inventory
from andes.services.operations import service as operations
from andes.services.operations.inspector import inspector_over
from andes.services.orders import service as orders
from andes.services.orders.placement import Keys
from andes.services.payments import service as payments
from andes.services.pricing import service as pricing
from andes.services.webhooks import service as webhooks
from andes.services.webhooks.guard import Guard
from andes.services.webhooks.sender import open_sender
from andes.shared.channels import Channels
from andes.shared.errors import UserError
from andes_contracts import topics
from andes_contracts.routes import ROUTES, bind_health, bind_monitoring, bind_reference

SERVICES = {
    "pricing": pricing,
    "inventory": inventory,
    "orders": orders,
    "payments": payments,
    "webhooks": webhooks,
    "flows": flows,
    "operations": operations,
}
ADAPTERS = registry.BUILT_IN


def check_adapter_name(name: str) -> None:
    """Refuses a name that cannot also be that of a database, a role, a package and a consumer group."""
    taken = (*SERVICES, "andes", "console", "events", "postgres", "public", "sandbox")
    if not re.fullmatch(r"(?!pg_|erp_|wms_|flows_)[a-z][a-z0-9_]{0,30}", name) or name in taken:
        raise UserError(
            f"{name!r} cannot name an adapter. Use lower-case letters, digits and _, and none of our own names."
        )


def databases_for(adapters: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For each database, the packages whose migrations it runs."""
    tables: dict[str, tuple[str, ...]] = {name: service.TABLES for name, service in SERVICES.items()}
    for name in adapters:
        check_adapter_name(name)
        tables[name] = ("andes.adapters.kit", *registry.find(name).tables)
    return {"events": ("andes.platform.events.log",)} | {name: (*SHARED_TABLES, *own) for name, own in tables.items()}


@dataclass
class Process:
    settings: Settings
    clock: Clock
    transport: Transport
    http: aiohttp.ClientSession
    # For the gateways and the adapters, whose calls go through the proxy if there is one.
    proxied_http: aiohttp.ClientSession
    hosts: dict[str, Host]
    # Closes what is opened for this process, last first.
    resources: AsyncExitStack

    @cached_property
    def keyrings(self) -> Keyrings:
        return Keyrings(self.resources)

    @cached_property
    def hold(self) -> RestoreHold:
        return RestoreHold(self.hosts, recovering=self.settings.recovering)

    async def add_host(self, name: str) -> Host:
        database = await self.resources.enter_async_context(open_database(name, self.settings.dsn(name)))
        backoff = Backoff(timedelta(seconds=self.settings.longest_retry_seconds))
        self.hosts[name] = Host(database, self.transport, self.clock, backoff, self.settings.retention)
        return self.hosts[name]

    def channel(self, caller: str, service: str) -> Channel:
        return self.channel_at(caller, self.settings.rpc.address(service))

    def nearest(self, caller: str, service: str) -> Channel:
        """A channel for quick, frequent calls, which skips the socket if this process serves them."""

        def offered() -> list[Service]:
            here = self.hosts[service].services if service in self.hosts else {}
            return [each for each, its_caller in here.items() if its_caller == caller]

        return cast(Channel, DirectChannel(self.channel(caller, service), offered))

    def channel_at(self, caller: str, address: str) -> Channel:
        channel = channel_to(address, self.settings.rpc.secret(caller), tls.for_calling(self.settings.rpc.tls))
        self.resources.callback(channel.close)
        return channel


@asynccontextmanager
async def open_process(
    settings: Settings, clock: Clock, names: Iterable[str], proxies: Proxies | None = None
) -> AsyncIterator[Process]:
    names, telemetry = list(names), settings.telemetry
    async with AsyncExitStack() as resources:
        if telemetry.otlp_endpoint:
            # Imported only when used, since it adds to start-up time and memory.
            from andes.platform.telemetry.export import exporting

            await resources.enter_async_context(exporting(telemetry.otlp_endpoint, telemetry.traced_share, names))
        transport = await resources.enter_async_context(_open_transport(settings, clock))
        http = await resources.enter_async_context(open_session())
        proxied_http = await resources.enter_async_context(open_session(proxies))
        process = Process(settings, clock, transport, http, proxied_http, {}, resources)
        for name in names:
            await _mount(process, await process.add_host(name))
        yield process


def _open_transport(settings: Settings, clock: Clock) -> AbstractAsyncContextManager[Transport]:
    if settings.kafka is None:
        return open_log(settings.dsn("events"), clock, timedelta(seconds=settings.retention.log_seconds))
    from andes.platform.events.kafka.transport import open_kafka

    return open_kafka(settings.kafka, clock)


def raw_topics(adapter: str) -> list[str]:
    return [topics.RAW.address.format(system=adapter, entity=entity) for entity in registry.find(adapter).feeds]


async def _mount(process: Process, host: Host) -> None:
    settings, channels = process.settings, Channels(process.settings.channels)
    attention.watch(host, channels.stale_after)
    match host.name:
        case "pricing":
            pricing.mount(host, channels)
        case "inventory":
            inventory.mount(host, channels, timedelta(seconds=settings.sale_lag_seconds), settings.oms_capabilities)
        case "orders":
            inventory_channel = process.nearest("orders", "inventory")
            orders.mount(
                host,
                channels,
                await _orders_keys(process, host),
                inventory_channel,
                settings.orders.most_pending,
                settings.oms_capabilities,
                gateways.capabilities(settings),
            )
        case "payments":
            keys = required(settings.payments.private_keys or None, "payments.private_keys")
            await process.keyrings.join_sealing(host, {n: public_key_of(k) for n, k in keys.items()}, payments.SEALED)
            payments.mount(host, gateways.open_gateways(settings, host, process.proxied_http), Unsealer(keys))
        case "webhooks":
            guard = Guard(settings.webhooks.allowed_networks, settings.webhooks.allow_http)
            sender = await process.resources.enter_async_context(open_sender(guard, process.clock))
            keys = required(settings.webhooks.encryption_keys or None, "webhooks.encryption_keys")
            webhooks.mount(host, sender, await process.keyrings.open(host, keys, webhooks.ENCRYPTED))
        case "flows":
            keys = required(settings.flows.encryption_keys or None, "flows.encryption_keys")
            keyring = await process.keyrings.open(host, keys, flows.ENCRYPTED)
            await flows.mount(host, settings.flows, keyring, process.http, process.nearest("flows", "orders"))
        case "operations":
            inspector = inspector_over(
                settings.rpc.addresses, lambda address: process.channel_at("operations", address)
            )
            retention_days = settings.retention.personal_data_days
            operations.mount(
                host, inspector, channels, settings.reconcile_at, retention_days, settings.rolling_pass_orders
            )
        case name:
            adapter, section = registry.configured(name, settings.adapters.get(name, {}))
            context = Context(host, process.proxied_http, partial(process.nearest, name), process.resources)
            adapter.mount(context, section)
            host.attention.append(partial(held_reads.concerns, host))
            if unlisted := {topic for topic in host.consumers if topic.startswith("raw.")} - set(raw_topics(name)):
                raise UserError(f"The {name} adapter must list in `feeds` the entity of {', '.join(sorted(unlisted))}.")


async def _orders_keys(process: Process, host: Host) -> Keys:
    given = process.settings.orders
    keys = required(given.encryption_keys or None, "orders.encryption_keys")
    digester = Digester(required(given.digest_key, "orders.digest_key"))
    name = required(given.payments_key_name, "orders.payments_key_name")
    public_key = required(given.payments_public_key, "orders.payments_public_key")
    await process.keyrings.join_sealing(host, {name: public_key}, orders.SEALED, seals_with=name)
    return Keys(await process.keyrings.open(host, keys, orders.ENCRYPTED), digester, Sealer(name, public_key))


def service_of(tag: str) -> str:
    """A tag is named after the service that has its routes, except for these."""
    others = {"requests": "flows", "fulfillment": "orders", "holds": "inventory"}
    return (others | dict.fromkeys(("stores", "submissions"), "operations")).get(tag, tag)


def edge_of(process: Process, health: HealthApi, counters: Counters | None = None) -> ASGIApp:
    """Serves every tag of the contract but those of services that run elsewhere."""
    quotas = process.settings.quotas
    handlers = bind_health(health) | bind_reference(ReferenceApi(in_sandbox="sandbox" in process.hosts))
    secret = process.settings.telemetry.metrics_secret
    handlers |= bind_monitoring(MonitoringApi(secret, partial(gauges.exposition, process.hosts)))
    handlers |= process.hold.handlers()
    elsewhere = {*SERVICES, "sandbox"} - set(process.hosts)
    return build_app(
        {route.tag for route in ROUTES.values() if service_of(route.tag) not in elsewhere},
        handlers,
        {operation: gate for host in process.hosts.values() for operation, gate in host.gates.items()},
        access_token_verifier(process.settings, process.http, process.clock),
        Quotas(counters or MemoryStorage(), quotas.default, quotas.partners),
        process.settings.most_requests_at_once,
    )


@asynccontextmanager
async def rpc_of(process: Process, address: str) -> AsyncIterator[None]:
    services: dict[Service, str] = {
        QueueInspection(process.hosts): "operations",
        attention.AttentionService(process.hosts): "operations",
        AdapterService(process.hosts): "operations",
        process.keyrings: "operations",
        process.hold: "operations",
    }
    for host in process.hosts.values():
        services |= host.services
    rpc = process.settings.rpc
    secrets = {service: rpc.secret(caller) for service, caller in services.items()}
    async with serving_rpc(address, secrets, tls.for_serving(rpc.tls)):
        yield


@asynccontextmanager
async def loops_of(process: Process) -> AsyncIterator[None]:
    async with in_background(process.hold.loops(), process.clock):
        yield
