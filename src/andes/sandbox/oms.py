"""An order management system, with its own names for things. It keeps one order for each reference."""

import hmac
import json
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from andes.sandbox.flags import Flags
from andes.storage.database import Database
from andes.storage.encryption import Keyring
from andes_contracts import models

# Orders for this store are refused for good.
CLOSED_STORE = "CLOSED"


class Oms:
    def __init__(self, database: Database, flags: Flags, api_key: str, keyring: Keyring) -> None:
        self._database = database
        self._flags = flags
        self._api_key = api_key.encode()
        self._keyring = keyring
        self.routes = [Route("/sales-orders/{reference}", self._put, methods=["PUT"])]

    async def _put(self, request: Request) -> JSONResponse:
        if self._flags.is_down("oms"):
            return JSONResponse({"err_cd": "MAINTENANCE"}, 503)
        if not hmac.compare_digest(request.headers.get("x-api-key", "").encode(), self._api_key):
            return JSONResponse({"err_cd": "BAD_KEY"}, 401)
        reference, body = request.path_params["reference"], await request.body()
        if json.loads(body)["whse"] == CLOSED_STORE:
            return JSONResponse({"err_cd": "WHSE_CLOSED"}, 422)
        number = await self._database.value(
            """
            INSERT INTO oms_orders (reference, document) VALUES ($1, $2)
            ON CONFLICT (reference) DO UPDATE SET reference = $1 RETURNING number
            """,
            *(reference, self._keyring.encrypt(body, reference)),
        )
        return JSONResponse({"so_no": _sales_order_number(number)})

    async def orders(self, reference: str | None) -> list[models.OmsOrder]:
        rows = await self._database.fetch(
            f"SELECT * FROM oms_orders WHERE {'reference = $1' if reference else '$1::text IS NULL'} ORDER BY number",
            reference,
        )
        return [
            _view(row["number"], row["reference"], json.loads(self._keyring.decrypt(row["document"], row["reference"])))
            for row in rows
        ]


def _sales_order_number(number: int) -> str:
    return f"SO-{100_000 + number}"


def _view(number: int, reference: str, order: dict[str, Any]) -> models.OmsOrder:
    buyer, place = order["sold_to"], order["ship_to"]
    return models.OmsOrder(
        oms_order_id=_sales_order_number(number),
        order_id=reference,
        external_order_id=order["cust_po"],
        store_id=order["whse"],
        total=models.Money(amount=order["gross_amt"], currency=order["curr"]),
        lines=[models.OmsOrderLine(sku=i["item_no"], quantity=i["qty"], unit_price=i["price"]) for i in order["items"]],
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
            region=place["state"],
            postal_code=place["zip"],
            country=place["ctry"],
        ),
    )
