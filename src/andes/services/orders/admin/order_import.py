"""Imports the orders that are still open when a retailer switches to Andes. A file is applied whole or not at all."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import replace

from grpclib import GRPCError, Status

from andes.platform import jobs
from andes.platform.crypto.encryption import Keyring
from andes.platform.db.database import Transaction
from andes.platform.events.outbox import NewEvent
from andes.platform.host import Host
from andes.platform.rpc.conversions import to_model
from andes.platform.runtime.ids import new_id
from andes.platform.telemetry import trace
from andes.services.orders.domain import messages, sold_orders, validation
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.purchase import Sale
from andes.services.orders.inventory_client import InventoryClient
from andes.services.orders.personal_data import PersonalData
from andes.services.orders.repository.orders import Effects, NewOrder, OrderRepository
from andes.services.orders.repository.search import SearchRepository
from andes.services.orders.waiting_orders import WaitingOrders
from andes.shared.caller import ANY_STORE
from andes_contracts.enums import OrderStatus
from andes_contracts.models import OrderRequest
from andes_contracts.rpc.andes.operations import v1


class OrderImport(v1.OrderImportServiceBase):
    """The orders are saved together as waiting for stock, and then each reserves it, in the order of the file.

    If this stops in between, their timers finish the work.
    """

    def __init__(
        self,
        host: Host,
        keyring: Keyring,
        orders: OrderRepository,
        search: SearchRepository,
        inventory: InventoryClient,
        waiting: WaitingOrders,
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._keyring = keyring
        self._orders = orders
        self._search = search
        self._inventory = inventory
        self._waiting = waiting

    async def import_orders(self, messages: AsyncIterator[v1.OpenOrderBatch]) -> v1.OrderImportResult:
        records: list[v1.OpenOrder] = []
        async for message in messages:
            records += message.orders
            if message.last:
                async with self._database.advisory_lock("import orders"):
                    return await self._import(records, dry_run=message.dry_run)
        raise GRPCError(Status.ABORTED, "the file was cut short")

    async def find_imported_order(self, message: v1.FindImportedOrderRequest) -> v1.ImportedOrder:
        order = await self._orders.find(message.order_id)
        if order is None or not order.is_imported:
            return v1.ImportedOrder()
        lines = [v1.ImportedLine(line.id, line.sku, line.quantity) for line in order.purchase.lines]
        return v1.ImportedOrder(order.oms_order_id or "", order.store_id, lines)

    async def _import(self, records: list[v1.OpenOrder], *, dry_run: bool) -> v1.OrderImportResult:
        try:
            read = [self._read(record) for record in records]
        except ValueError:
            raise GRPCError(Status.INVALID_ARGUMENT, "an order is not a valid OrderRequest") from None
        unknown = await self._inventory.unknown_stores({order.store_id for order, *_ in read} - {""})
        owners = await self._search.with_oms_ids([record.oms_order_id for record in records])
        result, new, order_ids = v1.OrderImportResult(), list[NewOrder](), list[str]()
        async with self._database.transaction() as tx:
            for position, each in enumerate(read):
                order = each.order
                earlier = await self._orders.find_by_external_id(tx, order.partner_id, order.external_order_id)
                faults = _faults(order, earlier, unknown, owners.get(order.oms_order_id or ""))
                result.refusals += [v1.OpenOrderRefusal(position, *fault) for fault in faults]
                order_ids.append((earlier or order).id)
                if earlier is None:
                    new.append(each)
            result.new = len(new)
            if result.refusals or dry_run:
                return result
            await self._save(tx, new)
        for order_id in order_ids:
            result.awaiting_stock += await self._waiting.status_now(order_id) is OrderStatus.AWAITING_STOCK
        return result

    def _read(self, record: v1.OpenOrder) -> NewOrder:
        request, order_id, now = to_model(OrderRequest, record.request), new_id("ord_"), self._clock.now()
        purchase = validation.purchase_of(request, request.channel or record.partner_id)
        order = Order(
            id=order_id,
            partner_id=record.partner_id,
            external_order_id=request.external_order_id,
            purchase=replace(purchase, sale=Sale((ANY_STORE,), is_imported=True)),
            created_at=now,
            reservation_expires_at=now,
            updated_at=now,
            waiting_since=now,
        )
        return NewOrder(
            sold_orders.imported(order, record.oms_order_id),
            PersonalData.of(request).encrypt(self._keyring, order_id),
            trace.continue_from(None, None, record.partner_id),
        )

    async def _save(self, tx: Transaction, new: list[NewOrder]) -> None:
        later = self._clock.now() + sold_orders.TIME_TO_IMPORT
        effects = Effects(
            steps=[(order.id, "Imported", order.created_at) for order, *_ in new],
            messages=[NewEvent(messages.adopt(each.order), each.order.created_at, each.trace) for each in new],
            timers=[jobs.NewJob(each.order.id, later, each.trace) for each in new],
        )
        await self._orders.insert(tx, new, effects)


def _faults(
    order: Order, earlier: Order | None, unknown_stores: set[str], owner: tuple[str, str] | None
) -> Iterator[tuple[str, str]]:
    """Yields (column, reason) for each fault. `owner` is the (partner, external id) that already has this OMS id."""
    if order.store_id in unknown_stores:
        yield "store_id", "no such location; import the locations and the stock first"
    if owner not in (None, (order.partner_id, order.external_order_id)):
        yield "oms_order_id", "another order already has this OMS id"
    elif earlier and earlier.oms_order_id != order.oms_order_id:
        yield "oms_order_id", f"the partner already has this order, as {earlier.id}, with another OMS id or none"
    elif earlier and earlier.purchase.fingerprint() != order.purchase.fingerprint():
        yield "external_order_id", f"the partner already has this order, as {earlier.id}, with other goods or amounts"
