"""Joins the services' long listings by order id, through a temporary file so that memory does not grow with them."""

import asyncio
import pickle
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from andes.platform.rpc.client import calling
from andes.services.operations.domain.scope import Scope, Watched
from andes.services.operations.inspector import Inspector
from andes.services.operations.repository.spool_file import SpoolFile
from andes_contracts.rpc.andes.inspection import v1

_ORDERS_AT_ONCE = 1000
Listing = Literal["orders", "reservations", "charges", "in_oms"]


@dataclass
class OrderBatch:
    """All that the listings say of some order ids."""

    order_ids: list[str] = field(default_factory=list)
    orders: list[v1.OrderState] = field(default_factory=list)
    reservations: dict[str, v1.ReservationState] = field(default_factory=dict)
    charges: dict[str, list[v1.Charge]] = field(default_factory=dict)
    in_oms: dict[str, v1.OrderState] = field(default_factory=dict)

    def to_watch(self, wrong: Iterable[str]) -> Watched:
        """The orders that are wrong, and those with a charge that a later run could not find from the order's id."""
        unrecorded = (
            x.order_id for x in self.orders if any(charge.is_unrecorded for charge in self.charges.get(x.order_id, ()))
        )
        return {
            order_id: {charge.reference: charge.gateway for charge in self.charges.get(order_id, ())}
            for order_id in (*wrong, *unrecorded)
        }


class Spool:
    """With a scope, one listing can name an order that another has left out, as when an old charge is refunded.

    So before a batch is judged, the `complete` methods fetch what it lacks. Each order is then judged on all its facts.
    """

    def __init__(self, file: SpoolFile, inspector: Inspector, scope: Scope | None) -> None:
        self._file = file
        self._inspector = inspector
        self._scope = scope
        self._selection = scope.selection if scope else None
        self._changed_since = scope.changed_since if scope else None
        self.counts: dict[Listing, int] = {"orders": 0, "reservations": 0, "charges": 0, "in_oms": 0}
        if scope:
            file.add((order_id, "watched", 0, pickle.dumps({})) for order_id in scope.watched)

    async def read_orders(self) -> None:
        request = v1.ListOrdersRequest(self._selection, self._changed_since)
        with calling("orders"):
            async for page in self._inspector.orders.list_orders(request):
                self._add("orders", page.orders)

    async def read_reservations(self) -> None:
        with calling("inventory"):
            async for page in self._inspector.inventory.list_reservations(v1.ListReservationsRequest(self._selection)):
                self._add("reservations", page.reservations)

    async def read_ledger(self) -> None:
        if self._scope and not self._scope.periods:
            return
        request = v1.ListChargesRequest(self._scope.periods if self._scope else [], self._changed_since)
        with calling("payments"):
            async for page in self._inspector.payments.list_charges(request):
                self._add("charges", page.charges)

    async def read_oms(self) -> None:
        with calling("the OMS adapter"):
            async for page in self._inspector.oms.list_oms_orders(v1.ListOrdersRequest(self._selection)):
                self._add("in_oms", page.orders)

    def _add(self, listing: Listing, items: Iterable[v1.OrderState | v1.ReservationState | v1.Charge]) -> None:
        # We pickle each message's fields, because pickling the message itself goes through the slow wire format.
        rows = [(x.order_id, listing, n, pickle.dumps(vars(x))) for n, x in enumerate(items, self.counts[listing])]
        self._file.add(rows)
        self.counts[listing] += len(rows)

    async def batches(self) -> AsyncIterator[OrderBatch]:
        """Yields the listings in batches by order id, with any orders that the scope left out already fetched."""
        batch = OrderBatch()
        for order_id, items in groupby(self._file.by_order(), key=lambda row: row[0]):
            batch.order_ids.append(order_id)
            for _, listing, pickled in items:
                fields = {name: value for name, value in pickle.loads(pickled).items() if name[0] != "_"}
                match listing:
                    case "orders":
                        batch.orders.append(v1.OrderState(**fields))
                    case "reservations":
                        batch.reservations[order_id] = v1.ReservationState(**fields)
                    case "charges":
                        batch.charges.setdefault(order_id, []).append(v1.Charge(**fields))
                    case "in_oms":
                        batch.in_oms[order_id] = v1.OrderState(**fields)
            if len(batch.order_ids) == _ORDERS_AT_ONCE:
                await self._complete_orders(batch)
                yield batch
                batch = OrderBatch()
                await asyncio.sleep(0)
        await self._complete_orders(batch)
        yield batch

    async def _complete_orders(self, batch: OrderBatch) -> None:
        if self._scope and (lacking := sorted(set(batch.order_ids) - {order.order_id for order in batch.orders})):
            request = v1.ListOrdersRequest(v1.OrderSelection(order_ids=lacking))
            with calling("orders"):
                async for page in self._inspector.orders.list_orders(request):
                    batch.orders += page.orders
                    self.counts["orders"] += len(page.orders)

    async def complete_reservations(self, batch: OrderBatch) -> None:
        if unlisted := self._unlisted(batch):
            request = v1.ListReservationsRequest(v1.OrderSelection(order_ids=unlisted))
            with calling("inventory"):
                async for page in self._inspector.inventory.list_reservations(request):
                    batch.reservations |= {each.order_id: each for each in page.reservations}

    async def complete_ledger(self, batch: OrderBatch) -> None:
        if self._scope is None:
            return
        listed = [charge.reference for charges in batch.charges.values() for charge in charges]
        watched = [
            v1.ChargeName(gateway, reference)
            for order_id in batch.order_ids
            for reference, gateway in self._scope.watched.get(order_id, {}).items()
        ]
        request = v1.FindOtherChargesRequest(batch.order_ids, self._scope.periods, listed, watched)
        with calling("payments"):
            found = (await self._inspector.payments.find_other_charges(request)).charges
        for charge in found:
            batch.charges.setdefault(charge.order_id, []).append(charge)
        self.counts["charges"] += len(found)

    async def complete_oms(self, batch: OrderBatch) -> None:
        if unlisted := self._unlisted(batch):
            request = v1.ListOrdersRequest(v1.OrderSelection(order_ids=unlisted))
            with calling("the OMS adapter"):
                async for page in self._inspector.oms.list_oms_orders(request):
                    batch.in_oms |= {each.order_id: each for each in page.orders}

    def _unlisted(self, batch: OrderBatch) -> list[str]:
        """The batch's ids that lie outside the ranges that were listed."""
        if self._selection is None:
            return []
        ranges = self._selection.ranges
        return [x for x in batch.order_ids if not any(each.first <= x <= each.last for each in ranges)]


@contextmanager
def open_spool(inspector: Inspector, scope: Scope | None) -> Iterator[Spool]:
    with closing(SpoolFile()) as file:
        yield Spool(file, inspector, scope)
