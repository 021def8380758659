"""The OMS's HTTP API, in its own words."""

from dataclasses import dataclass
from typing import Any

import aiohttp

from andes.runtime.faults import Unavailable
from andes_contracts.events import RegisterOrder
from andes_contracts.rpc.andes.orders.v1 import DeliveryDetails

TIMEOUT = aiohttp.ClientTimeout(total=15, sock_connect=5)


@dataclass(frozen=True)
class OmsAccount:
    url: str
    api_key: str


class Refused(Exception):
    """The OMS will never take this order. The argument is its code for why."""


class OmsClient:
    def __init__(self, account: OmsAccount, http: aiohttp.ClientSession) -> None:
        self._account = account
        self._http = http

    async def register(self, order: RegisterOrder, details: DeliveryDetails) -> str:
        """Returns the OMS's id. The OMS keeps one order for each reference, so this is safe to repeat."""
        try:
            async with self._http.put(
                f"{self._account.url}/sales-orders/{order.order_id}",
                json=_sales_order(order, details),
                headers={"X-Api-Key": self._account.api_key},
                timeout=TIMEOUT,
            ) as reply:
                if reply.status == 422:
                    raise Refused(str((await reply.json())["err_cd"]))
                if reply.status not in (200, 201):
                    raise Unavailable(f"the OMS: status {reply.status}")
                return str((await reply.json())["so_no"])
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Unavailable(f"the OMS: {type(error).__name__}") from None


def _sales_order(order: RegisterOrder, details: DeliveryDetails) -> dict[str, Any]:
    address = details.address
    return {
        "cust_po": order.external_order_id,
        "sales_org": order.channel,
        "whse": order.location_id,
        "ship_mode": "P" if order.fulfillment_type == "PICKUP" else "D",
        "curr": order.total.currency,
        "gross_amt": order.total.amount,
        "tax_incl": "Y" if order.tax_included else "N",
        "sold_to": {
            "cust_no": order.customer_id,
            "name": details.name,
            "mail": details.email,
            "tel": details.phone,
            "tax_no": details.tax_id,
        },
        "ship_to": address
        and {
            "attn": address.recipient,
            "addr1": address.line1,
            "addr2": address.line2,
            "city": address.city,
            "state": address.region,
            "zip": address.postal_code,
            "ctry": address.country,
        },
        "items": [
            {
                "line_ref": line.line_id,
                "item_no": line.sku,
                "qty": line.quantity,
                "price": line.unit_price,
                "disc_amt": line.discount,
                "tax_amt": line.tax,
            }
            for line in order.lines
        ],
        "fees": [{"fee_cd": fee.type, "amt": fee.amount, "tax_amt": fee.tax} for fee in order.charges],
    }
