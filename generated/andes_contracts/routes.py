# Generated from specs/ by `nox -s generate`. Do not edit.
"""One protocol for each tag of the API, and the table from which Connexion finds its handlers."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, Protocol, TypeVar

from andes_contracts import models
from andes_contracts.base import Model

Call = TypeVar("Call", contravariant=True)
Body = TypeVar("Body", covariant=True)


@dataclass(frozen=True, slots=True)
class Reply(Generic[Body]):
    body: Body
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Route:
    tag: str
    handler_name: str
    # From each parameter's name on the wire to the handler's argument.
    arguments: Mapping[str, str]
    body: type[Model] | type[bytes] | None


Handlers = dict[str, Callable[..., Awaitable[Reply[Any]]]]

ROUTES: dict[str, Route] = {
    "getLiveness": Route("health", "get_liveness", {}, None),
    "getReadiness": Route("health", "get_readiness", {}, None),
    "getStock": Route("inventory", "get_stock", {"sku": "sku", "storeId": "store_id", "channel": "channel"}, None),
    "listOrders": Route("orders", "list_orders", {"externalOrderId": "external_order_id", "status": "status", "updatedSince": "updated_since", "limit": "limit", "cursor": "cursor"}, None),
    "createOrder": Route("orders", "create_order", {"Idempotency-Key": "idempotency_key"}, models.OrderRequest),
    "getOrder": Route("orders", "get_order", {"orderId": "order_id"}, None),
    "receiveGatewayCallback": Route("payments", "receive_gateway_callback", {"Stripe-Signature": "stripe_signature"}, models.GatewayCallback),
    "getPrices": Route("pricing", "get_prices", {"sku": "sku", "channel": "channel", "customerId": "customer_id"}, None),
    "setPrices": Route("sandbox", "set_prices", {}, models.PriceSettings),
    "setStock": Route("sandbox", "set_stock", {}, models.StockSettings),
    "listCharges": Route("sandbox", "list_charges", {"orderId": "order_id"}, None),
    "authenticateCustomer": Route("sandbox", "authenticate_customer", {}, models.Authentication),
    "listOmsOrders": Route("sandbox", "list_oms_orders", {"orderId": "order_id"}, None),
    "setOutage": Route("sandbox", "set_outage", {"system": "system"}, models.Outage),
}


def _handlers(tag: str, api: object) -> Handlers:
    return {
        operation_id: getattr(api, route.handler_name)
        for operation_id, route in ROUTES.items()
        if route.tag == tag and hasattr(api, route.handler_name)
    }


class HealthApi(Protocol[Call]):
    async def get_liveness(
        self,
        call: Call,
    ) -> Reply[models.Health]:
        """GET /healthz: Is the process alive?"""

    async def get_readiness(
        self,
        call: Call,
    ) -> Reply[models.Health]:
        """GET /readyz: Can it take requests?"""


def bind_health(api: HealthApi[Call]) -> Handlers:
    return _handlers("health", api)


class InventoryApi(Protocol[Call]):
    async def get_stock(
        self,
        call: Call,
        *,
        sku: list[str],
        store_id: str,
        channel: str | None,
    ) -> Reply[models.StockList]:
        """GET /v1/stock: Read stock"""


def bind_inventory(api: InventoryApi[Call]) -> Handlers:
    return _handlers("inventory", api)


class OrdersApi(Protocol[Call]):
    async def list_orders(
        self,
        call: Call,
        *,
        external_order_id: str | None,
        status: str | None,
        updated_since: datetime | None,
        limit: int,
        cursor: str | None,
    ) -> Reply[models.OrderPage]:
        """GET /v1/orders: List orders"""

    async def create_order(
        self,
        call: Call,
        *,
        idempotency_key: str,
        body: models.OrderRequest,
    ) -> Reply[models.OrderSummary]:
        """POST /v1/orders: Place an order"""

    async def get_order(
        self,
        call: Call,
        *,
        order_id: str,
    ) -> Reply[models.Order]:
        """GET /v1/orders/{orderId}: Read an order"""


def bind_orders(api: OrdersApi[Call]) -> Handlers:
    return _handlers("orders", api)


class PaymentsApi(Protocol[Call]):
    async def receive_gateway_callback(
        self,
        call: Call,
        *,
        stripe_signature: str,
        body: models.GatewayCallback,
    ) -> Reply[None]:
        """POST /v1/payments/callbacks: Take a callback from the gateway"""


def bind_payments(api: PaymentsApi[Call]) -> Handlers:
    return _handlers("payments", api)


class PricingApi(Protocol[Call]):
    async def get_prices(
        self,
        call: Call,
        *,
        sku: list[str],
        channel: str | None,
        customer_id: str | None,
    ) -> Reply[models.PriceList]:
        """GET /v1/prices: Read prices"""


def bind_pricing(api: PricingApi[Call]) -> Handlers:
    return _handlers("pricing", api)


class SandboxApi(Protocol[Call]):
    async def set_prices(
        self,
        call: Call,
        *,
        body: models.PriceSettings,
    ) -> Reply[models.Applied]:
        """PUT /sandbox/prices: Set base prices in the ERP"""

    async def set_stock(
        self,
        call: Call,
        *,
        body: models.StockSettings,
    ) -> Reply[models.Applied]:
        """PUT /sandbox/stock: Set stock in the WMS"""

    async def list_charges(
        self,
        call: Call,
        *,
        order_id: str | None,
    ) -> Reply[models.Ledger]:
        """GET /sandbox/charges: Read the gateway's ledger"""

    async def authenticate_customer(
        self,
        call: Call,
        *,
        body: models.Authentication,
    ) -> Reply[None]:
        """POST /sandbox/authentications: Pass or fail 3-D Secure"""

    async def list_oms_orders(
        self,
        call: Call,
        *,
        order_id: str | None,
    ) -> Reply[models.OmsOrderList]:
        """GET /sandbox/oms-orders: Read what the OMS holds"""

    async def set_outage(
        self,
        call: Call,
        *,
        system: str,
        body: models.Outage,
    ) -> Reply[models.Outage]:
        """PUT /sandbox/outages/{system}: Take a system down, or bring it back"""


def bind_sandbox(api: SandboxApi[Call]) -> Handlers:
    return _handlers("sandbox", api)
