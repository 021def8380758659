"""Asks inventory what each waiting sold order has, and confirms the order once nothing is missing."""

from collections.abc import Sequence
from functools import partial

from andes.platform.db.database import Transaction
from andes.platform.events.envelope import Event
from andes.platform.host import Host
from andes.services.orders.domain import price_check, sold_orders
from andes.services.orders.domain.model import Order, Step
from andes.services.orders.inventory_client import InventoryClient
from andes.services.orders.repository.orders import OrderRepository
from andes.services.orders.saga import Input, Saga
from andes.services.pricebook.repository import PricebookRepository
from andes.shared.oms_capabilities import OmsCapabilities
from andes_contracts.enums import CancellationReason, OrderStatus
from andes_contracts.events import AwaitedStockArrived
from andes_contracts.rpc.andes.inventory.v1 import Sourcing


class WaitingOrders:
    def __init__(
        self,
        host: Host,
        orders: OrderRepository,
        pricebook: PricebookRepository,
        inventory: InventoryClient,
        saga: Saga,
        oms: OmsCapabilities,
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._orders = orders
        self._pricebook = pricebook
        self._inventory = inventory
        self._saga = saga
        self._oms = oms

    async def on_stock_arrived(self, tx: Transaction, received: Sequence[Event[AwaitedStockArrived]]) -> None:
        """Ignores an event that arrives before its order is saved, since a new order checks its stock anyway."""
        saved = await self._orders.lock(tx, {event.data.order_id for event in received})
        await self._saga.decide(
            tx, [Input(key, "StockArrived", lambda order, _: sold_orders.on_stock_arrived(order)) for key in saved]
        )

    async def check(self, order: Order) -> Input:
        """Asks inventory, and returns the saga's input for its answer."""
        purchase, now = order.purchase, self._clock.now()
        assert purchase.sale is not None
        if unknown := set(purchase.sale.unknown_skus):
            versions = await self._pricebook.versions(unknown, purchase.channel, purchase.customer_id, now)
            unknown -= price_check.known_skus(versions, now)
        pool = (
            None if purchase.store_id else Sourcing(list(purchase.sale.stores), one_location=not self._oms.allocations)
        )
        reserved = await self._inventory.backorder(order, pool, unknown)
        return Input(order.id, "StockChecked", lambda latest, _: sold_orders.on_stock_checked(latest, order, reserved))

    async def status_now(self, order_id: str) -> OrderStatus:
        """Does at once what a waiting order's timer would, and returns the order's status after that."""
        while (order := await self._orders.find(order_id)) and order.waiting_for is Step.STOCK_CHECK:
            await self._decide(await self.check(order))
        assert order is not None
        return order.status

    async def cancel_missing_units(self, order: Order, reason: CancellationReason) -> None:
        """Raises Undeliverable if none are missing. Inventory is asked first, since some may have just arrived."""
        if sold_orders.is_waiting(order):
            await self._decide(await self.check(order))
            await self.status_now(order.id)
        await self._decide(
            Input(order.id, "MissingUnitsCancelled", partial(sold_orders.cancel_missing_units, reason=reason))
        )

    async def _decide(self, step: Input) -> None:
        async with self._database.transaction() as tx:
            await self._saga.decide(tx, [step])
