"""What the controls do: write to a simulated system, then wait until that has come through its adapter."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from andes.platform import jobs
from andes.platform.db.database import Database
from andes.platform.host import Host
from andes.platform.rpc.client import calling
from andes.sandbox.controls.propagation import Propagation
from andes.sandbox.simulators import reader_roles
from andes.sandbox.simulators.crm import Crm
from andes.sandbox.simulators.erp import system as erp
from andes.sandbox.simulators.flags import Flags
from andes.sandbox.simulators.oms import Oms, SalesOrder
from andes.sandbox.simulators.wms.system import Wms
from andes.shared.errors import Unavailable
from andes.shared.places import Place, by_location, by_sku, take_in_order
from andes.shared.problems import Problem
from andes_contracts import models, topics
from andes_contracts.problems import Code
from andes_contracts.rpc.andes.operations.v1 import (
    FindImportedOrderRequest,
    Location,
    LocationServiceStub,
    OrderImportServiceStub,
    SetLocationsRequest,
)

_POSTING = "posting"
_ADAPTER_PATIENCE_SECONDS = 100
_REGISTRATION_PATIENCE_SECONDS = 1


class Controls:
    def __init__(
        self,
        host: Host,
        propagation: Propagation,
        flags: Flags,
        admin_dsn: str,
        erp_system: Database,
        wms: Wms,
        oms: Oms,
        crm: Crm,
        locations: LocationServiceStub,
        imports: OrderImportServiceStub,
    ) -> None:
        self._host = host
        self._propagation = propagation
        self._flags = flags
        self._admin_dsn = admin_dsn
        self._erp = erp_system
        self._wms = wms
        self.oms = oms
        self.crm = crm
        self._locations = locations
        self._imports = imports
        self._host.add_worker(_POSTING, self._post_stock, at_once=1)

    async def set_down(self, system: str, down: bool) -> None:
        await self._flags.set_down(system, down)
        await reader_roles.admit(self._admin_dsn, {system: not down})

    async def set_prices(self, items: Sequence[models.PriceSetting]) -> None:
        # We wait for the adapter's first snapshot to end, because it would see only the last of several versions of a
        # price.
        await self._read("erp")
        await erp.set_prices(self._erp, items)
        await self._read("erp")
        await self._propagation.applied("erp", topics.PRICES.address)

    async def set_stock(self, items: Sequence[models.StockSetting]) -> None:
        self._flags.require_up("wms")
        async with self.oms.shipping_lock:
            await self._wms.set_stock(items)
        await self._read("wms")
        await self._propagation.applied("wms", topics.STOCK_LEVELS.address)

    async def set_locations(self, items: Sequence[models.LocationSetting]) -> None:
        """No simulated system holds locations, so they go straight to inventory."""
        locations = [
            Location(
                store_id=item.store_id,
                name=item.name or item.store_id,
                type=item.type,
                latitude=item.latitude,
                longitude=item.longitude,
                ships=item.ships,
                pickup=item.pickup,
                priority=item.priority,
                sale_lag_seconds=item.sale_lag_seconds,
            )
            for item in items
        ]
        with calling("inventory"):
            await self._locations.set_locations(SetLocationsRequest(locations))

    async def set_segments(self, items: Sequence[models.SegmentSetting]) -> None:
        self._flags.require_up("crm")
        await self.crm.set_segments(items)
        await self._read("crm")
        await self._propagation.applied("crm", topics.SEGMENTS.address)

    async def dispatch(self, request: models.DispatchRequest) -> list[int]:
        self._flags.require_up("wms")
        reference = (await self._registered(request.order_id)).reference
        lag = timedelta(seconds=request.stock_lag_seconds or 0)
        async with self.oms.shipping_lock:
            order, left = await self._still_to_ship(reference)
            units, store = _asked_for(left, request.lines, request.store_id), request.store_id
            parcels = {store: units} if store else by_location(take_in_order(left, units))
            if lag:
                async with self._host.database.transaction() as tx:
                    await jobs.schedule(tx, _POSTING, "stock", self._host.clock.now())
            numbers = [await self._wms.dispatch(order.number, at, parcel, lag) for at, parcel in parcels.items()]
            # The adapter reads now, since it cannot read past the start of an open transaction, and we have none open.
            await self._read("wms")
        await self._propagation.applied("wms", topics.FULFILLMENT.address, topics.STOCK_LEVELS.address)
        return numbers

    async def deliver(self, order_id: str, days_ago: int) -> list[int]:
        self._flags.require_up("wms")
        order = await self._registered(order_id)
        async with self.oms.shipping_lock:
            if not (parcels := await self._wms.deliver(order.number, timedelta(days=days_ago))):
                raise Problem(Code.INVALID_STATE)
            await self._read("wms")
        await self._propagation.applied("wms", topics.FULFILLMENT.address)
        return parcels

    async def report(self, event: models.SimulatedFulfillmentEvent) -> None:
        self._flags.require_up(event.system)
        order = await self._registered(event.order_id)
        async with self.oms.shipping_lock:
            for parcel in await self._parcels_for(event, order):
                if event.system == "wms":
                    await self._wms.note(order.number, event.type, parcel)
                else:
                    await self.oms.note(order, event.type, parcel)
            await self._read(event.system)
        counts = [topics.STOCK_LEVELS.address] if event.system == "wms" else []
        await self._propagation.applied(event.system, topics.FULFILLMENT.address, *counts)

    async def _parcels_for(self, event: models.SimulatedFulfillmentEvent, order: SalesOrder) -> Sequence[int | None]:
        """The parcels that the event is about, or one None if it is about the whole order."""
        if event.type in ("LOST", "RETURNED_TO_SENDER"):
            under_way = await self._wms.under_way(order.number)
            if parcels := [number for number in under_way if event.shipment_id in (None, str(number))]:
                return parcels
        elif event.type == "RETURN_RECEIVED" or order.document.get("ship_mode") == "P":
            return [None]
        raise Problem(Code.INVALID_STATE)

    async def short_pick(self, request: models.ShortPick) -> None:
        self._flags.require_up("oms")
        reference = (await self._registered(request.order_id)).reference
        async with self.oms.shipping_lock:
            order, left = await self._still_to_ship(reference)
            there = Counter({place: n for place, n in left.items() if request.store_id in (None, place.location_id)})
            await self.oms.cancel_units(order, _asked_for(there, request.lines, request.store_id), request.store_id)
        await self._read("oms")
        await self._propagation.applied("oms", topics.OMS_EVENTS.address)

    async def lock_in_oms(self, order_id: str, locked: bool) -> None:
        await self.oms.set_locked(await self._registered(order_id), locked)

    async def _registered(self, order_id: str) -> SalesOrder:
        """The OMS's record of an order. It waits briefly for an order that was confirmed a moment ago."""
        for _ in range(20):
            if found := await self.oms.orders(order_id):
                return found[0]
            if not order_id.startswith("ord_"):
                break
            with calling("orders"):
                imported = await self._imports.find_imported_order(FindImportedOrderRequest(order_id))
            if imported.oms_order_id:
                return await self.oms.older_order(imported)
            await asyncio.sleep(_REGISTRATION_PATIENCE_SECONDS / 20)
        raise Problem(Code.NOT_FOUND)

    async def _still_to_ship(self, reference: str) -> tuple[SalesOrder, Counter[Place]]:
        (order,) = await self.oms.orders(reference)
        return order, order.left_to_pick(await self._wms.shipped(order.number))

    async def _post_stock(self, job: jobs.Job) -> None:
        async with self.oms.shipping_lock:
            due = await self._wms.post_what_is_due()
        if due:
            async with self._host.database.transaction() as tx:
                await jobs.again(tx, _POSTING, job.key, due)
        if not self._flags.is_down("wms"):
            await self._read("wms")

    async def _read(self, adapter: str) -> None:
        self._flags.require_up(adapter)
        try:
            async with asyncio.timeout(_ADAPTER_PATIENCE_SECONDS):
                await self._propagation.read(adapter)
        except TimeoutError:
            raise Unavailable(f"the {adapter} adapter") from None


def _asked_for(left: Counter[Place], lines: list[models.Units] | None, store: str | None) -> Counter[str]:
    """The units that a control means, by SKU. With no lines that is the store's share, or else all that is left."""
    wanted: Counter[str] = Counter()
    for line in lines or ():
        wanted[line.sku] += line.quantity
    if not left or wanted - by_sku(left):
        raise Problem(Code.INVALID_STATE)
    return wanted or by_location(left).get(store or "") or by_sku(left)
