"""What a partner can do. `Andes` and `AsyncAndes` both have these methods."""

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, Protocol, Self, TypeVar
from uuid import UUID, uuid4

from andes_client.api.inventory import get_stock
from andes_client.api.orders import create_order, get_order, list_orders
from andes_client.api.pricing import get_prices
from andes_client.models import (
    ListOrdersStatus,
    Order,
    OrderPage,
    OrderRequest,
    OrderSummary,
    PriceList,
    StockList,
)
from andes_client.types import UNSET, Unset
from andes_sdk.errors import StillPendingError
from andes_sdk.session import Session
from andes_sdk.steps import Give, Listing, Pause, Steps, listing, operation

SKUS_IN_A_QUERY = 50
T = TypeVar("T")


class _Model(Protocol):
    @classmethod
    def from_dict(cls, source: Mapping[str, Any], /) -> Self: ...


Reply = TypeVar("Reply", bound=_Model)


class Operations:
    _session: Session

    @operation
    def get_prices(
        self, skus: Iterable[str], *, customer_id: str | None = None, channel: str | None = None
    ) -> Steps[PriceList]:
        """The current price of any number of SKUs."""
        prices = PriceList(items=[], not_found=[])
        for part in _in_queries(skus):
            request = get_prices._get_kwargs(sku=part, customer_id=_given(customer_id), channel=_given(channel))
            found = yield from self._fetch(PriceList, request)
            prices.items += found.items
            prices.not_found += found.not_found
        return prices

    @operation
    def get_stock(self, skus: Iterable[str], *, store_id: str, channel: str | None = None) -> Steps[StockList]:
        """What is available of any number of SKUs at one store."""
        stock = StockList(items=[], not_found=[])
        for part in _in_queries(skus):
            request = get_stock._get_kwargs(sku=part, store_id=store_id, channel=_given(channel))
            found = yield from self._fetch(StockList, request)
            stock.items += found.items
            stock.not_found += found.not_found
        return stock

    @operation
    def create_order(self, order: OrderRequest, *, idempotency_key: UUID | str | None = None) -> Steps[OrderSummary]:
        """Places an order once, however often the request has to be sent."""
        request = create_order._get_kwargs(body=order, idempotency_key=_key(idempotency_key))
        return (yield from self._fetch(OrderSummary, request))

    @operation
    def get_order(self, order_id: str) -> Steps[Order]:
        return (yield from self._fetch(Order, get_order._get_kwargs(order_id)))

    @operation
    def wait_for_order(self, order_id: str, *, timeout: float = 60) -> Steps[Order]:
        """Returns once the order is confirmed or cancelled, or its `payment.next_action` needs the customer."""
        deadline, wait = time.monotonic() + timeout, 0.05
        while True:
            order = yield from self._fetch(Order, get_order._get_kwargs(order_id))
            if order.status != "PENDING_PAYMENT" or order.payment.next_action:
                return order
            if (left := deadline - time.monotonic()) <= 0:
                raise StillPendingError(f"{order_id} is still waiting for its payment after {timeout:g} s.")
            yield Pause(min(wait, left))
            wait = min(wait * 2, 2)

    @listing
    def list_orders(
        self,
        *,
        external_order_id: str | None = None,
        status: ListOrdersStatus | None = None,
        updated_since: datetime | None = None,
    ) -> Listing[OrderSummary]:
        """Your orders, newest first, fetched a page at a time."""
        cursor: str | Unset = UNSET
        while True:
            request = list_orders._get_kwargs(
                external_order_id=_given(external_order_id),
                status=_given(status),
                updated_since=_given(updated_since),
                limit=200,
                cursor=cursor,
            )
            page = yield from self._fetch(OrderPage, request)
            for order in page.items:
                yield Give(order)
            if not (cursor := page.next_cursor):
                return

    def _fetch(self, model: type[Reply], request: dict[str, Any]) -> Steps[Reply]:
        response = yield from self._session.call(request)
        return model.from_dict(response.json())


def _given(value: T | None) -> T | Unset:
    return UNSET if value is None else value


def _key(given: UUID | str | None) -> str:
    return str(given or uuid4())


def _in_queries(skus: Iterable[str]) -> Iterator[list[str]]:
    distinct = [skus] if isinstance(skus, str) else list(dict.fromkeys(skus))
    return (distinct[start : start + SKUS_IN_A_QUERY] for start in range(0, len(distinct), SKUS_IN_A_QUERY))
