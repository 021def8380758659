"""Builds the orders service's repositories and handlers, and mounts them on a host."""

from collections.abc import Mapping
from functools import partial

from grpclib.client import Channel

from andes.platform.crypto.keyrings.columns import Encrypted
from andes.platform.host import Host
from andes.platform.rpc.client import TIMEOUT_SECONDS
from andes.services.orders.admin import attention
from andes.services.orders.admin.customers import Customers
from andes.services.orders.admin.dispatch_import import DispatchImport
from andes.services.orders.admin.gauges import waiting_orders
from andes.services.orders.admin.inspection import OrdersInspection
from andes.services.orders.admin.ledger import Ledger
from andes.services.orders.admin.order_import import OrderImport
from andes.services.orders.admin.repairs import OrderRepairs
from andes.services.orders.admin.restore import OrderRestore
from andes.services.orders.admin.retention import OrderRetention
from andes.services.orders.admission import Admission
from andes.services.orders.api import FulfillmentApi, OrdersApi
from andes.services.orders.consumers import FlowCommandConsumer, FulfillmentConsumer, SagaConsumer
from andes.services.orders.fulfillment_reports import FulfillmentReports
from andes.services.orders.inventory_client import InventoryClient
from andes.services.orders.jobs import OrderJobs, PickupJob
from andes.services.orders.payment_attempts import PaymentAttempts
from andes.services.orders.payment_intake import PaymentIntake
from andes.services.orders.placement import Keys, Placement
from andes.services.orders.repository.attention import AttentionRepository
from andes.services.orders.repository.claims import ClaimRepository
from andes.services.orders.repository.erasure import ErasureRepository
from andes.services.orders.repository.flow_commands import FlowCommandRepository
from andes.services.orders.repository.fulfillment_reports import (
    EARLY_DELIVERY_TIMER,
    PICKUP_TIMER,
    FulfillmentReportRepository,
)
from andes.services.orders.repository.ledger import LedgerRepository
from andes.services.orders.repository.orders import SAGA_TIMER, OrderRepository
from andes.services.orders.repository.restore import RestoreRepository
from andes.services.orders.repository.search import SearchRepository
from andes.services.orders.repository.states import StateRepository
from andes.services.orders.repository.statistics import REFRESH_EVERY, StatisticsRepository
from andes.services.orders.rpc.address_changes import AddressChangeService
from andes.services.orders.rpc.delivery_details import DeliveryDetailsService
from andes.services.orders.rpc.descriptions import OrderDescriptionService
from andes.services.orders.rpc.ownership import OwnershipService
from andes.services.orders.saga import Saga
from andes.services.orders.waiting_orders import WaitingOrders
from andes.services.pricebook import service as pricebook_service
from andes.services.pricebook.admin.inspection import OrdersCatalogue
from andes.shared.channels import Channels
from andes.shared.oms_capabilities import OmsCapabilities
from andes.shared.payment_methods import Capabilities
from andes_contracts import topics
from andes_contracts.routes import bind_fulfillment, bind_orders
from andes_contracts.rpc.andes.inventory.v1 import InventoryServiceStub

TABLES = ("andes.services.orders", "andes.services.pricebook", "andes.platform.crypto.keyrings")
ENCRYPTED = (Encrypted("orders", "personal_data", owner="id"),)
SEALED = (Encrypted("orders", "sealed_token", owner="id"),)


def mount(
    host: Host,
    channels: Channels,
    keys: Keys,
    inventory: Channel,
    most_pending: int,
    oms: OmsCapabilities,
    gateways: Mapping[str, Capabilities],
) -> None:
    database, clock = host.database, host.clock
    orders, claims, search = OrderRepository(database), ClaimRepository(database), SearchRepository(database)
    statistics = StatisticsRepository(database)
    inventory_client = InventoryClient(InventoryServiceStub(inventory, timeout=TIMEOUT_SECONDS))
    saga = Saga(clock, orders)
    reports = FulfillmentReports(channels, orders, FulfillmentReportRepository(), inventory_client, saga)

    pricebook = pricebook_service.mount(host)
    host.add_rpc(OrdersCatalogue(pricebook), to="operations")

    waiting = WaitingOrders(host, orders, pricebook, inventory_client, saga, oms)
    host.consume(topics.BACKORDERS, waiting.on_stock_arrived)

    admission = Admission(orders, clock, channels, most_pending)
    placement = Placement(host, channels, keys, orders, claims, pricebook, inventory_client, saga, oms)
    host.gates["createOrder"] = lambda caller: admission.refuse_if_crowded(caller.partner)
    host.add_routes(bind_fulfillment(FulfillmentApi(host, orders, reports)))
    intake = PaymentIntake(channels, gateways, oms)
    attempts = PaymentAttempts(host, channels, keys, orders, intake, inventory_client, saga)
    host.add_routes(bind_orders(OrdersApi(orders, admission, intake, placement, attempts, waiting)))
    host.add_rpc(OwnershipService(orders), to="flows")
    host.add_rpc(OrderDescriptionService(clock, orders, pricebook), to="flows")
    host.add_rpc(DeliveryDetailsService(orders, keys.personal_data), to="oms")

    saga_consumer = SagaConsumer(saga)
    host.consume(topics.PAYMENT_RESULTS, saga_consumer.handle)
    host.consume(topics.OMS_EVENTS, saga_consumer.handle)
    host.consume(topics.FULFILLMENT, FulfillmentConsumer(reports).handle)
    commands = FlowCommandRepository()
    host.consume(topics.ORDER_COMMANDS, FlowCommandConsumer(clock, orders, commands, saga, oms).handle)
    host.add_rpc(AddressChangeService(database, orders, commands, saga, keys.personal_data, oms), to="flows")

    jobs = OrderJobs(host, orders, inventory_client, saga, waiting, oms)
    host.add_worker(EARLY_DELIVERY_TIMER, jobs.on_no_dispatch, at_once=8)
    host.add_worker(PICKUP_TIMER, PickupJob(host, reports).on_time_over, at_once=8)
    host.add_worker(SAGA_TIMER, jobs.on_timer, at_once=200)
    host.repeat("statistics", REFRESH_EVERY, lambda: statistics.refresh(clock.now()))
    host.prune("claims", lambda _, now: claims.prune(now))
    host.prune("statistics", lambda _, now: statistics.prune(now))

    erasure = ErasureRepository(database)
    host.add_rpc(Customers(database, orders, erasure, keys.personal_data), to="operations")
    host.add_rpc(OrderRetention(database, erasure), to="operations")
    states = StateRepository(database)
    inspection = OrdersInspection(clock, channels, orders, search, states, statistics, keys.personal_data)
    host.add_rpc(inspection, to="operations")
    host.add_rpc(Ledger(database, orders, LedgerRepository(database)), to="operations")
    host.add_rpc(OrderRepairs(host, orders, saga, waiting, reports), to="operations")
    host.add_rpc(DispatchImport(host, search, reports), to="operations")
    host.add_rpc(OrderImport(host, keys.personal_data, orders, search, inventory_client, waiting), to="operations")
    host.add_rpc(OrderRestore(host, channels, orders, RestoreRepository(database), saga), to="operations")
    host.attention.append(partial(attention.concerns, AttentionRepository(database), search, channels, clock))
    host.probes.append(partial(waiting_orders, search, clock))
