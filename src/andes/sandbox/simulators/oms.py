"""An order management system, with its own names and status codes. It keeps one order for each reference."""

import asyncio
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from asyncpg import Record
from starlette.requests import Request
from starlette.responses import JSONResponse

from andes.platform.crypto.encryption import Keyring
from andes.platform.db.database import Database, Queries, columns
from andes.sandbox.simulators.api_key_routes import routes_with_api_key
from andes.sandbox.simulators.flags import Flags
from andes.sandbox.simulators.wms.system import Wms
from andes.shared import places
from andes.shared.places import Place, take_in_order
from andes_contracts import models
from andes_contracts.rpc.andes.operations.v1 import ImportedOrder

# Orders for this store are refused for good.
CLOSED_STORE = "CLOSED"
OPEN, LINES_CANCELLED, CANCELLED = "10", "80", "90"
_EVENT_STATUSES = {
    "READY_FOR_PICKUP": "40",
    "COLLECTED": "50",
    "LOST": "60",
    "RETURNED_TO_SENDER": "65",
    "RETURN_RECEIVED": "70",
}
# An imported order has no reference from Andes, so it is stored under this prefix and its own number.
_OLDER = "older "
_ORDERS = "SELECT * FROM oms_orders LEFT JOIN oms_collections USING (reference) WHERE document IS NOT NULL"


@dataclass(frozen=True)
class SalesOrder:
    number: str
    reference: str
    status: str
    document: dict[str, Any]
    # Units, by line. Those that were cancelled at a named location are also under "LOCATION SKU".
    cancelled: Counter[str]

    def standing(self) -> Counter[str]:
        """By SKU."""
        units: Counter[str] = Counter()
        for item in self.document["items"] if self.status == OPEN else ():
            units[item["item_no"]] += item["qty"] - self.cancelled[item["line_ref"]]
        return units

    def left_to_pick(self, shipped: Counter[Place]) -> Counter[Place]:
        """Units that were cancelled, or that another location has shipped, come off the last allocations."""
        items, allocated = self.document["items"], Counter[Place]()
        skus = {item["line_ref"]: item["item_no"] for item in items}
        for part in self.document.get("allocations") or [item | {"whse": self.document["whse"]} for item in items]:
            allocated[Place(skus[part["line_ref"]], part["whse"])] += part["qty"]
        not_found = Counter({place: self.cancelled[f"{place.location_id} {place.sku}"] for place in allocated})
        return take_in_order(allocated - not_found - shipped, self.standing() - places.by_sku(shipped))

    def view(self) -> models.OmsOrder:
        order, buyer, place = self.document, self.document["sold_to"], self.document["ship_to"]
        allocations, payment = order.get("allocations"), order.get("payment")
        return models.OmsOrder(
            oms_order_id=self.number,
            order_id=self.reference,
            external_order_id=order["cust_po"],
            status="OPEN" if self.status == OPEN else "CANCELLED",
            store_id=order["whse"],
            total=models.Money(amount=order["gross_amt"], currency=order["curr"]),
            lines=[
                models.OmsOrderLine(
                    line_id=item["line_ref"],
                    sku=item["item_no"],
                    quantity=item["qty"],
                    unit_price=item["price"],
                    cancelled=self.cancelled[item["line_ref"]] or None,
                )
                for item in order["items"]
            ],
            customer=models.Customer(
                customer_id=buyer["cust_no"],
                name=buyer["name"],
                email=buyer["mail"],
                phone=buyer["tel"],
                tax_id=buyer["tax_no"],
            ),
            address=place
            and models.Address(
                recipient=place["attn"],
                line1=place["addr1"],
                line2=place["addr2"],
                city=place["city"],
                region=place["state"] or None,
                postal_code=place["zip"],
                country=place["ctry"],
            ),
            allocations=allocations
            and [
                models.OmsOrderAllocation(line_id=a["line_ref"], store_id=a["whse"], quantity=a["qty"])
                for a in allocations
            ],
            payment=payment
            and models.OmsOrderPayment(
                mode=payment["pay_mode"], method=payment["pay_method"], amount_to_collect=payment["collect_amt"]
            ),
            refunds=[
                models.OmsOrderRefund(
                    refund_id=refund["id"],
                    amount=refund["amt"],
                    lines=[models.LineQuantity(line_id=i["line_ref"], quantity=i["qty"]) for i in refund["items"]],
                )
                for refund in order.get("refunds", ())
            ]
            or None,
        )


class Oms:
    def __init__(self, database: Database, flags: Flags, api_key: str, keyring: Keyring, wms: Wms) -> None:
        self._database = database
        self._flags = flags
        self._keyring = keyring
        self._wms = wms
        # Cancelling and shipping both take this lock, so that an order is never both stopped and shipped.
        self.shipping_lock = asyncio.Lock()
        handlers = {
            "PUT /sales-orders/{reference}": self._put,
            "PUT /sales-orders/{reference}/cancellation": self._cancel,
            "PUT /imported-orders/{number:path}/cancellation": self._cancel_older,
            "PUT /sales-orders/{reference}/collection": self._put_collection,
            "GET /sales-orders": self._list,
            "GET /status-log": self._status_log,
        }
        self.routes = routes_with_api_key("oms", flags, api_key, handlers)

    async def orders(self, reference: str | None) -> list[SalesOrder]:
        where = "reference = $1" if reference else f"$1::text IS NULL AND reference NOT LIKE '{_OLDER}%'"
        rows = await self._database.fetch(f"{_ORDERS} AND {where} ORDER BY number", reference)
        return [self._read(row) for row in rows]

    async def older_order(self, order: ImportedOrder) -> SalesOrder:
        """The OMS's record of an imported order. A real OMS would already have it, so we create it on first use."""
        reference = _OLDER + order.oms_order_id
        items = [{"line_ref": line.line_id, "item_no": line.sku, "qty": line.quantity} for line in order.lines]
        document = json.dumps({"whse": order.store_id, "items": items}).encode()
        await self._database.execute(
            f"""
            INSERT INTO oms_orders (reference, document, stat, cancelled) VALUES ($1, $2, '{OPEN}', '{{}}')
            ON CONFLICT (reference) DO UPDATE SET document = coalesce(oms_orders.document, excluded.document)
            """,
            *(reference, self._keyring.encrypt(document, reference)),
        )
        return (await self.orders(reference))[0]

    async def cancel_units(self, order: SalesOrder, by_sku: Mapping[str, int], store: str | None) -> None:
        """The caller holds `shipping_lock`, which also keeps the status log in order."""
        left, lines = Counter(by_sku), Counter[str]()
        for item in order.document["items"]:
            lines[item["line_ref"]] = min(left[item["item_no"]], item["qty"] - order.cancelled[item["line_ref"]])
            left[item["item_no"]] -= lines[item["line_ref"]]
        at = Counter({Place(sku, store): units for sku, units in by_sku.items()} if store else {})
        await self.cancel_lines(self._database, order, +lines, at, {"whse": store} if store else {})

    async def cancel_lines(
        self, queries: Queries, order: SalesOrder, lines: Counter[str], at: Counter[Place], cause: Mapping[str, str]
    ) -> None:
        """`at` has those of the units whose location is known. `cause` is added to the status log's entry."""
        by_sku = Counter[str]()
        for item in order.document["items"]:
            by_sku[item["item_no"]] += lines[item["line_ref"]]
        whole = by_sku == order.standing()
        items = [{"line_ref": line, "qty": units, "picker": "P. Icker"} for line, units in lines.items()]
        entry = {"ext_ref": order.reference, "stat": CANCELLED if whole else LINES_CANCELLED, "items": items, **cause}
        if order.reference.startswith(_OLDER):
            entry |= {"ext_ref": "", "so_no": order.number}
        lines = lines + Counter({f"{place.location_id} {place.sku}": units for place, units in at.items()})
        await queries.execute(
            """
            WITH logging AS (INSERT INTO oms_status_log (entry) VALUES ($4))
            UPDATE oms_orders SET stat = $2, cancelled = $3 WHERE reference = $1
            """,
            *(order.reference, CANCELLED if whole else OPEN, json.dumps(order.cancelled + lines), json.dumps(entry)),
        )

    async def note(self, order: SalesOrder, kind: str, parcel: int | None) -> None:
        """Logs a fulfilment event of this type. The caller holds `shipping_lock`."""
        entry = {"ext_ref": order.reference, "stat": _EVENT_STATUSES[kind], "shp_no": parcel}
        if order.reference.startswith(_OLDER):
            entry |= {"ext_ref": "", "so_no": order.number}
        await self._database.execute("INSERT INTO oms_status_log (entry) VALUES ($1)", json.dumps(entry))

    async def amend(self, queries: Queries, order: SalesOrder, fields: Mapping[str, Any]) -> None:
        """The caller holds `shipping_lock`."""
        document = self._keyring.encrypt(json.dumps(order.document | dict(fields)).encode(), order.reference)
        await queries.execute("UPDATE oms_orders SET document = $2 WHERE reference = $1", order.reference, document)

    async def set_locked(self, order: SalesOrder, locked: bool) -> None:
        await self._flags.put(f"oms has locked {order.reference}", locked)

    def is_locked(self, order: SalesOrder) -> bool:
        return f"oms has locked {order.reference}" in self._flags

    async def _put(self, request: Request) -> JSONResponse:
        reference, body = request.path_params["reference"], await request.body()
        order = json.loads(body)
        if any(part["whse"] == CLOSED_STORE for part in (order, *order.get("allocations", ()))):
            return JSONResponse({"err_cd": "WHSE_CLOSED"}, 422)
        number, status = await self._database.batched(_take, (reference, self._keyring.encrypt(body, reference)))
        return (
            JSONResponse({"err_cd": "CANCELLED"}, 409)
            if status == CANCELLED
            else JSONResponse({"so_no": _so_no(number)})
        )

    async def _cancel(self, request: Request) -> JSONResponse:
        return await self._stop(request.path_params["reference"])

    async def _cancel_older(self, request: Request) -> JSONResponse:
        return await self._stop(_OLDER + request.path_params["number"])

    async def _stop(self, reference: str) -> JSONResponse:
        async with self.shipping_lock:
            for order in await self.orders(reference):
                if await self._wms.shipped(order.number):
                    return JSONResponse({"err_cd": "SHIPPED"}, 409)
                if order.status == OPEN and self.is_locked(order):
                    return JSONResponse({"err_cd": "LOCKED"}, 409)
            await self._database.execute(
                f"""
                INSERT INTO oms_orders (reference, stat, cancelled) VALUES ($1, '{CANCELLED}', '{{}}')
                ON CONFLICT (reference) DO UPDATE SET stat = excluded.stat
                """,
                reference,
            )
        return JSONResponse({})

    async def _put_collection(self, request: Request) -> JSONResponse:
        """Stores the amount to collect, even before its order. A late copy of an older revision changes nothing."""
        change = await request.json()
        await self._database.execute(
            """
            INSERT INTO oms_collections (reference, rev, collect_amt) VALUES ($1, $2, $3)
            ON CONFLICT (reference) DO UPDATE SET rev = $2, collect_amt = $3 WHERE oms_collections.rev <= $2
            """,
            *(request.path_params["reference"], change["rev"], change["collect_amt"]),
        )
        return JSONResponse({})

    async def _list(self, request: Request) -> JSONResponse:
        rows = await self._database.fetch(
            f"{_ORDERS} AND reference > $1 AND reference NOT LIKE '{_OLDER}%' ORDER BY reference LIMIT $2",
            *(request.query_params["after"], int(request.query_params["max"])),
        )
        orders = [
            {**order.document, "ext_ref": order.reference, "stat": order.status} for order in map(self._read, rows)
        ]
        return JSONResponse({"orders": [{**order, "items": None} for order in orders]})

    async def _status_log(self, request: Request) -> JSONResponse:
        rows = await self._database.fetch(
            "SELECT seq, entry FROM oms_status_log WHERE seq > $1 ORDER BY seq LIMIT $2",
            *(int(request.query_params["after"]), int(request.query_params["max"])),
        )
        return JSONResponse({"entries": [{"seq": seq, **json.loads(entry)} for seq, entry in rows]})

    def _read(self, row: Record) -> SalesOrder:
        document = json.loads(self._keyring.decrypt(row["document"], row["reference"]))
        if row["collect_amt"] is not None and "payment" in document:
            document["payment"]["collect_amt"] = row["collect_amt"]
        cancelled = Counter(json.loads(row["cancelled"]))
        reference = row["reference"]
        number = reference.removeprefix(_OLDER) if reference.startswith(_OLDER) else _so_no(row["number"])
        return SalesOrder(number, reference, row["stat"], document, cancelled)


async def _take(database: Database, orders: list[tuple[str, bytes]]) -> list[tuple[int, str]]:
    """Returns the number and status of each order, new or not."""
    rows = await database.fetch_by_index(
        f"""
        INSERT INTO oms_orders (reference, document, stat, cancelled)
        SELECT *, '{OPEN}', '{{}}' FROM unnest($1::text[], $2::bytea[]) ORDER BY 1
        ON CONFLICT (reference) DO UPDATE SET reference = excluded.reference RETURNING reference, number, stat
        """,
        *columns(orders),
    )
    taken = {reference: (number, status) for reference, number, status in rows}
    return [taken[reference] for reference, _ in orders]


def _so_no(number: int) -> str:
    return f"SO-{100_000 + number}"
