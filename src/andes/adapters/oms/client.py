"""The adapter's calls to the OMS, through whichever driver. Every call is safe to repeat."""

from collections.abc import AsyncIterator, Sequence

from andes.adapters.kit import DeliveryDetails, OmsDriver, OmsOrder, Refused, RegisterOrder, Unavailable
from andes.adapters.oms.lookups import LookUpFirst
from andes.platform.db.database import Database
from andes.shared.oms_capabilities import OmsCapabilities
from andes.shared.phrases import phrase
from andes_contracts.events import OmsAllocation
from andes_contracts.rpc.andes.inspection.v1 import OrderState

_STATES = {"cancelled": "CANCELLED", "refused": "REFUSED"}
# The driver's method that each capability needs.
_METHODS = {
    "collect": "change_amount_to_collect",
    "cancel_lines": "cancel_lines",
    "change_address": "change_address",
    "record_refunds": "record_refund",
}


class OmsClient:
    def __init__(self, driver: OmsDriver, database: Database) -> None:
        self._driver = driver if driver.is_idempotent else LookUpFirst(driver, database)
        self._cancel_imported = driver.cancel_imported
        self._confirm = driver.confirm

    async def register(self, order: RegisterOrder, details: DeliveryDetails) -> str:
        """Returns the OMS's id, or raises Refused or AlreadyCancelled."""
        oms_order_id = await self._driver.create(as_declared(order, self._driver.settings), details)
        # An order that was found is confirmed too, since the attempt that created it may have stopped short of this.
        await self._confirm(order.order_id, oms_order_id)
        return oms_order_id

    async def cancel(self, order_id: str, oms_order_id: str | None = None) -> bool:
        """Returns whether the OMS agreed. It also agrees for an order that it has never seen, and later refuses it.

        Only an imported order has `oms_order_id`, and the OMS must then stop that very order.
        """
        if oms_order_id:
            return await self._cancel_imported(order_id, oms_order_id)
        return await self._driver.cancel(order_id, None)

    async def change_amount_to_collect(self, order_id: str, revision: int, amount: str) -> None:
        """The amount with the highest revision counts."""
        try:
            await self._driver.change_amount_to_collect(order_id, None, revision, amount)
        except Refused as refusal:
            # The customer would be asked for the wrong amount, so we keep retrying, and staff can see the job, until
            # the OMS accepts it.
            raise Unavailable(phrase("the OMS refused the new amount to collect: {code}", code=refusal.code)) from None

    async def orders(self) -> AsyncIterator[list[OrderState]]:
        if (pages := self._driver.orders()) is None:
            raise Unavailable(phrase("the OMS adapter, since adapters.oms.orders is not mapped"))
        async for page in pages:
            yield self._states(page)

    @property
    def can_select(self) -> bool:
        # A listing calls nothing until it is read.
        return self._driver.orders_between("ord_0", "ord_0") is not None

    async def orders_between(self, first_id: str, last_id: str) -> AsyncIterator[list[OrderState]]:
        if (pages := self._driver.orders_between(first_id, last_id)) is None:
            raise Unavailable(phrase("the OMS adapter, since it cannot list a part of the orders"))
        async for page in pages:
            yield self._states(page)

    def _states(self, orders: Sequence[OmsOrder]) -> list[OrderState]:
        return [
            OrderState(
                order.order_id,
                _STATES.get(self._driver.statuses.get(order.status, ""), "OPEN"),
                total=order.total or "",
                currency=order.currency or "",
            )
            for order in orders
            if order.order_id.startswith("ord_")
        ]


def missing_methods(driver_class: type[OmsDriver], can: OmsCapabilities) -> dict[str, str]:
    """The methods that declared capabilities need and the driver lacks, by capability."""
    declared = {key: method for key, method in _METHODS.items() if getattr(can, key)}
    return {key: name for key, name in declared.items() if getattr(driver_class, name) is getattr(OmsDriver, name)}


def as_declared(order: RegisterOrder, can: OmsCapabilities) -> RegisterOrder:
    """The order with only the fields that this OMS is declared to understand.

    An order that was accepted before a capability was switched off is refused, rather than shipped wrongly.
    """
    allocations = order.allocations or [
        OmsAllocation(line_id=line.line_id, store_id=order.location_id, quantity=line.quantity) for line in order.lines
    ]
    if not can.allocations and {each.store_id for each in allocations} != {order.location_id}:
        raise Refused("ALLOCATIONS_NOT_DECLARED")
    if not can.collect and order.payment and order.payment.amount_to_collect is not None:
        raise Refused("COLLECT_NOT_DECLARED")
    return order.model_copy(
        update={
            "allocations": allocations if can.allocations else None,
            "payment": order.payment if can.collect else None,
        }
    )
