"""The retailer's warehouse, tills and price list. They work on their own tables, whatever state the layer is in."""

import asyncio
from collections import Counter, defaultdict
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta

from andes.platform.db.database import open_database
from andes.platform.runtime.clock import Clock
from andes.sandbox.postgres import ADMIN
from andes.sandbox.simulators.erp import system as erp
from andes.sandbox.simulators.wms import system as wms
from andes_contracts.models import PriceSetting
from tests.chaos.baskets import PRICE, STORES

_POSTING_SECONDS = 3


async def stock_up(simulators, shelves):
    """Before any fault, after which the ERP's capture may be with a replica that the controls do not ask."""
    simulators.http.timeout = 300
    prices = [{"sku": sku, "unitPrice": str(PRICE), "currency": "COP"} for sku in {sku for sku, _ in shelves.stock}]
    counts = [{"sku": sku, "storeId": store, "onHand": units} for (sku, store), units in shelves.stock.items()]
    locations = [{"storeId": store, "pickup": True, "priority": number} for number, store in enumerate(STORES)]
    for name, items in {"locations": locations, "prices": prices, "stock": counts}.items():
        await simulators.control("PUT", name, {"items": items})


class Retailer:
    def __init__(self, client, shelves, erp_system, wms_system):
        # What could ever be ordered, by SKU and store, and the prices that last.
        self.stock, self.prices = Counter(shelves.stock), dict.fromkeys(shelves.repriced, PRICE)
        self.done = Counter()
        self._client, self._erp, self._wms = client, erp_system, wms.Wms(wms_system, Clock())
        self._floor = asyncio.Lock()

    async def registered(self, order_id):
        """Waits until the OMS has the order."""
        while True:
            _, found = await self._client.call("simulators", "GET", "/sandbox/oms-orders", "operator", orderId=order_id)
            if found["items"]:
                return found["items"][0]
            await asyncio.sleep(3)

    async def ship(self, order_id, *, deliver):
        """A parcel leaves each location that the OMS was told of."""
        order, parcels = await self.registered(order_id), defaultdict(Counter)
        for (sku, store), units in allocated(order).items():
            parcels[store][sku] += units
        async with self._floor:
            for store, units in parcels.items():
                await self._wms.dispatch(order["omsOrderId"], store, units, timedelta())
            if deliver:
                await self._wms.deliver(order["omsOrderId"])

    async def sell_at_the_till(self, sale_id, sku, store, units, reported=None):
        """The till tells Andes as soon as it can, and the WMS a little later."""

        async def report():
            sale = {"saleId": sale_id, "storeId": store, "soldAt": datetime.now(UTC).isoformat()}
            sale["lines"] = [{"sku": sku, "quantity": units}]
            await self._client.call("inventory", "POST", "/v1/store-sales", "store", sale, expect=202)
            self.done["till sales"] += 1
            if reported:
                reported.set()

        async def post():
            await asyncio.sleep(_POSTING_SECONDS)
            await self._move(sku, store, -units)

        await asyncio.gather(report(), post())

    async def restock(self, sku, store, units):
        await self._move(sku, store, units)
        self.done["restocks"] += 1

    async def reprice(self, sku, price, *, as_promotion):
        """A promotion starts in two seconds, and ends three seconds later."""
        now, setting = datetime.now(UTC), {"sku": sku, "unit_price": str(price), "currency": "COP"}
        if as_promotion:
            setting |= {"valid_from": now + timedelta(seconds=2), "valid_to": now + timedelta(seconds=5)}
        async with self._floor:
            await erp.set_prices(self._erp, [PriceSetting(**setting)])
            if not as_promotion:
                self.prices[sku] = price
        self.done["promotions" if as_promotion else "price changes"] += 1

    async def _move(self, sku, store, units):
        async with self._floor, self._wms.database.transaction() as tx:
            sql = "UPDATE stk_bal SET qty_oh = qty_oh + $3, upd_ts = $4 WHERE (itm_cd, whs_cd) = ($1, $2)"
            await tx.execute(sql, sku, store, units, self._wms.now())
            self.stock[sku, store] += units


def allocated(order):
    """By SKU and store, for an order as Andes or the OMS shows it."""
    skus, units = {line["lineId"]: line["sku"] for line in order["lines"]}, Counter()
    whole = [line | {"storeId": order["storeId"]} for line in order["lines"]] if "storeId" in order else ()
    for part in order.get("allocations") or whole:
        units[skus[part["lineId"]], part["storeId"]] += part["quantity"]
    return units


@asynccontextmanager
async def open_retailer(client, shelves, systems):
    async with (
        open_database("erp", systems.dsn(erp.DATABASE, ADMIN)) as erp_system,
        open_database("wms", systems.dsn(wms.DATABASE, ADMIN)) as wms_system,
    ):
        yield Retailer(client, shelves, erp_system, wms_system)
