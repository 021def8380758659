"""The gRPC calls that orders makes to inventory."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from andes.platform.db import idempotency
from andes.platform.rpc.client import calling
from andes.services.orders.domain import allocations
from andes.services.orders.domain.allocations import Reserved
from andes.services.orders.domain.model import Allocation, Order
from andes.services.orders.domain.purchase import Purchase
from andes.shared.places import Place
from andes.shared.problems import FieldProblem, Problem, short_lines
from andes_contracts.problems import Code, FieldCode
from andes_contracts.rpc.andes.inventory import v1

# The field that each refusal is about. Its problem and field codes have the refusal's name.
_FIELDS = {
    v1.Refusal.UNKNOWN_STORE: "fulfillment.storeId",
    v1.Refusal.UNKNOWN_HOLD: "holdId",
    v1.Refusal.HOLD_ALREADY_USED: "holdId",
}


class Reservation(NamedTuple):
    expires_at: datetime
    allocations: tuple[Allocation, ...]


class InventoryClient:
    def __init__(self, inventory: v1.InventoryServiceStub) -> None:
        self._inventory = inventory

    async def reserve(
        self,
        order_id: str,
        purchase: Purchase,
        sourcing: v1.Sourcing | None = None,
        hold: v1.HoldTakeover | None = None,
        placed_at: datetime | None = None,
    ) -> Reservation:
        """Saga step 4. A purchase that names no store needs `sourcing`. A refusal is raised as a Problem.

        A sold purchase is not refused for stock. It gets what there is, and a place in line as of `placed_at`.
        """
        request = _request(order_id, purchase, sourcing, hold)
        with calling("inventory"):
            reply = await self._inventory.reserve(request)
            if reply.shortages and purchase.sale:
                reply = await self._inventory.backorder(v1.BackorderRequest(request, placed_at))
        if field := _FIELDS.get(reply.refusal):
            raise Problem(Code[reply.refusal.name], [FieldProblem(field, FieldCode[reply.refusal.name])])
        if available := {shortage.sku: shortage.available for shortage in reply.shortages}:
            raise short_lines([line.sku for line in purchase.lines], available)
        if reply.status is not v1.ReservationStatus.HELD or reply.expires_at is None:
            # A retry has taken this request over, since nothing else could have confirmed or released the stock.
            raise idempotency.in_progress()
        unknown = purchase.sale.unknown_skus if purchase.sale else ()
        return Reservation(reply.expires_at, allocations.of_lines(purchase, _reserved(reply, without=unknown)))

    async def backorder(self, order: Order, sourcing: v1.Sourcing | None, unknown: Collection[str]) -> list[Reserved]:
        """Confirms a sold order's backorder, and returns the units reserved so far, apart from the `unknown` SKUs."""
        request = v1.BackorderRequest(
            _request(order.id, order.to_serve, sourcing, None), order.created_at, confirm=True
        )
        with calling("inventory"):
            reply = await self._inventory.backorder(request)
        return _reserved(reply, without=unknown) if reply.status is v1.ReservationStatus.CONFIRMED else []

    async def renew(self, order: Order, method: str) -> datetime | None:
        """Restarts the reservation's time for this payment method.

        Returns its new expiry, or None if the stock is gone.
        """
        skus = {line.id: line.sku for line in order.purchase.lines}
        lines = [v1.Line(skus[each.line_id], each.store_id, each.quantity) for each in order.allocations]
        with calling("inventory"):
            reply = await self._inventory.reserve(
                v1.ReserveRequest(order.id, order.purchase.channel, lines, payment_method=method)
            )
        return reply.expires_at if reply.status is v1.ReservationStatus.HELD else None

    async def confirm(self, order_id: str) -> list[Reserved] | None:
        """Saga step 7. Returns None if the reservation had ended and the stock is gone.

        Otherwise it returns where the units are, or an empty list if they were held all along.
        """
        return await self._confirm(v1.ConfirmRequest(order_id))

    async def confirm_elsewhere(self, order: Order, sourcing: v1.Sourcing) -> list[Reserved] | None:
        """Like `confirm`, but a reservation that had ended is sourced again."""
        return await self._confirm(v1.ConfirmRequest(order.id, _request(order.id, order.purchase, sourcing, None)))

    async def _confirm(self, request: v1.ConfirmRequest) -> list[Reserved] | None:
        with calling("inventory"):
            reply = await self._inventory.confirm(request)
        is_kept = reply.status in (v1.ReservationStatus.CONFIRMED, v1.ReservationStatus.CONSUMED)
        return _reserved(reply, without=()) if is_kept else None

    async def release(self, order_id: str) -> None:
        """Undoes saga step 4."""
        with calling("inventory"):
            await self._inventory.release(v1.ReleaseRequest(order_id))

    async def release_cancelled_lines(self, order: Order) -> int:
        """Releases the order's cancelled units, and returns their total, including those released earlier."""
        # A release with no lines would give back the whole order.
        if lines := [v1.Line(*place, quantity) for place, quantity in allocations.standing(order).cancelled.items()]:
            with calling("inventory"):
                await self._inventory.release(v1.ReleaseRequest(order.id, lines))
        return order.cancelled_units().total()

    async def unknown_stores(self, store_ids: Collection[str]) -> set[str]:
        """The ids that are neither an imported location nor named by any stock count."""
        if not store_ids:
            return set()
        with calling("inventory"):
            return set((await self._inventory.find_unknown_locations(v1.LocationIds(list(store_ids)))).ids)


def _request(
    order_id: str, purchase: Purchase, sourcing: v1.Sourcing | None, hold: v1.HoldTakeover | None
) -> v1.ReserveRequest:
    lines = [v1.Line(sku, purchase.store_id or "", quantity) for sku, quantity in purchase.units().items()]
    method = (purchase.payment_method or "") if purchase.uses_gateway else ""
    return v1.ReserveRequest(order_id, purchase.channel, lines, sourcing, hold, method)


def _reserved(reply: v1.Reservation, without: Collection[str]) -> list[Reserved]:
    return [
        Reserved(Place(x.sku, x.location_id), x.quantity, x.reason.name if x.reason else None)
        for x in reply.lines
        if x.sku not in without
    ]
