"""The simulated OMS's routes for what follows a sale: cancelled lines, a new address, and refunds."""

from collections import Counter
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse

from andes.platform.db.database import Database, Transaction
from andes.platform.rpc.client import calling
from andes.sandbox.simulators.api_key_routes import routes_with_api_key
from andes.sandbox.simulators.flags import Flags
from andes.sandbox.simulators.oms import OPEN, Oms, SalesOrder
from andes.sandbox.simulators.wms.system import Wms
from andes.shared import places
from andes.shared.places import Place
from andes_contracts.rpc.andes.operations.v1 import FindImportedOrderRequest, OrderImportServiceStub

# Makes the change, given its id and body. Or it changes nothing, and returns the code of its refusal.
Rule = Callable[[Transaction, SalesOrder, str, Any], Awaitable[str | None]]


class OmsChanges:
    def __init__(
        self, database: Database, flags: Flags, api_key: str, oms: Oms, wms: Wms, imports: OrderImportServiceStub
    ) -> None:
        self._database = database
        self._oms = oms
        self._wms = wms
        self._imports = imports
        handlers = {
            "PUT /line-cancellations/{id}": partial(self._once, self._cancel_lines),
            "PUT /address-changes/{id}": partial(self._once, self._change_address),
            "PUT /refunds/{id}": partial(self._once, self._record_refund),
        }
        self.routes = routes_with_api_key("oms", flags, api_key, handlers)

    async def _once(self, rule: Rule, request: Request) -> JSONResponse:
        """A repeat changes nothing, and gets the first answer again."""
        change_id, body = request.path_params["id"], await request.json()
        async with self._oms.shipping_lock:
            order = await self._find(body["ext_ref"])
            if order is None or order.number != body["so_no"]:
                return JSONResponse({"err_cd": "NO_SUCH_ORDER"}, 404)
            async with self._database.transaction() as tx:
                if earlier := await tx.row("SELECT err_cd FROM oms_answers WHERE id = $1", change_id):
                    refusal = earlier["err_cd"]
                else:
                    refusal = await rule(tx, order, change_id, body)
                    await tx.execute("INSERT INTO oms_answers (id, err_cd) VALUES ($1, $2)", change_id, refusal)
        return JSONResponse({"err_cd": refusal}, 409) if refusal else JSONResponse({})

    async def _find(self, reference: str) -> SalesOrder | None:
        if found := await self._oms.orders(reference):
            return found[0]
        with calling("orders"):
            imported = await self._imports.find_imported_order(FindImportedOrderRequest(reference))
        return await self._oms.older_order(imported) if imported.oms_order_id else None

    async def _cancel_lines(self, tx: Transaction, order: SalesOrder, change_id: str, body: Any) -> str | None:
        if code := self._why_closed(order):
            return code
        skus = {item["line_ref"]: item["item_no"] for item in order.document["items"]}
        lines, by_sku, at = Counter[str](), Counter[str](), Counter[Place]()
        for item in body["items"]:
            if skus.get(item["line_ref"]) != item["item_no"] or item["qty"] < 1:
                return "NO_SUCH_LINE"
            lines[item["line_ref"]] += item["qty"]
            by_sku[item["item_no"]] += item["qty"]
            if item.get("whse"):
                at[Place(item["item_no"], item["whse"])] += item["qty"]
        ordered = Counter({item["line_ref"]: item["qty"] for item in order.document["items"]})
        if not lines or lines - (ordered - order.cancelled):
            return "NO_SUCH_UNITS"
        left = order.left_to_pick(await self._wms.shipped(order.number))
        if by_sku - places.by_sku(left) or at - left:
            return "SHIPPED"
        await self._oms.cancel_lines(tx, order, lines, at, {"change_ref": change_id})
        return None

    async def _change_address(self, tx: Transaction, order: SalesOrder, _change_id: str, body: Any) -> str | None:
        if code := self._why_closed(order):
            return code
        if order.document.get("ship_mode") == "P":
            return "PICKUP"
        if not all(body["ship_to"].get(name) for name in ("addr1", "city", "ctry")):
            return "BAD_ADDRESS"
        if await self._wms.shipped(order.number):
            return "SHIPPED"
        await self._oms.amend(tx, order, {"ship_to": body["ship_to"]})
        return None

    async def _record_refund(self, tx: Transaction, order: SalesOrder, refund_id: str, body: Any) -> str | None:
        if {item["line_ref"] for item in body["items"]} - {item["line_ref"] for item in order.document["items"]}:
            return "NO_SUCH_LINE"
        refund = {"id": refund_id, "amt": body["amt"], "items": body["items"]}
        await self._oms.amend(tx, order, {"refunds": [*order.document.get("refunds", ()), refund]})
        return None

    def _why_closed(self, order: SalesOrder) -> str | None:
        if order.status != OPEN:
            return "CANCELLED"
        return "LOCKED" if self._oms.is_locked(order) else None
