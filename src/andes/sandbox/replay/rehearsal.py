"""Places a day's orders through the SDK, as a partner would. Running it again repeats nothing."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import TypeVar
from uuid import NAMESPACE_URL, uuid5

from andes.sandbox import seed_data
from andes.sandbox.replay.trading_day import TradingDay
from andes.shared import vocabulary
from andes.shared.errors import UserError
from andes_sdk import AsyncAndes, errors, models

T = TypeVar("T")
AT_ONCE = 8
ITEMS_IN_A_CONTROL = 10_000
SETTLING_SECONDS = 120
# Replaced prices are accepted only for so long, so a long replay loads them again.
_PRICES_LAST_SECONDS = seed_data.CHANNELS["web"].reservation_seconds / 2
_ADDRESS = models.Address(line1="Replayed address", city="Bogotá", country="CO")

# A callback that takes the stage's name, how many items are done, and how many there are.
Progress = Callable[[str, int, int], None]


@dataclass
class StoreTally:
    store_id: str
    # By status.
    accepted: Counter[str] = field(default_factory=Counter)
    # By error code.
    refused: Counter[str] = field(default_factory=Counter)
    registered: int = 0
    charged: Decimal = Decimal(0)
    # The locations that the stock was spread over, if it was.
    store_ids: list[str] = field(default_factory=list)
    # By externalOrderId: how many locations the order was reserved at.
    parcels: dict[str, int] = field(default_factory=dict)


class Rehearsal:
    def __init__(
        self,
        day: TradingDay,
        stock: Decimal,
        locations: int | None,
        shop: AsyncAndes,
        operator: AsyncAndes,
        progress: Progress,
    ) -> None:
        self._day = day
        self._stock = stock
        self._shop = shop
        self._operator = operator
        self._progress = progress
        # The same file and options are the same run. Each run has stores of its own, and so its own stock.
        name = f"andes:replay:{day.digest()}:{stock.normalize()}"
        self._run_id = uuid5(NAMESPACE_URL, f"{name}:{locations}" if locations else name)
        store_id = f"REPLAY-{self._run_id.hex[:8]}"
        store_ids = [f"{store_id}-{number}" for number in range(1, (locations or 0) + 1)]
        self._outcome = StoreTally(store_ids[0] if store_ids else store_id, store_ids=store_ids)
        self._order_ids: list[str] = []
        self._prices_good_until = 0.0
        self._loading = asyncio.Lock()
        self._settled_by = 0.0

    async def run(self, *, ship: bool) -> StoreTally:
        try:
            await self._keep_prices_loaded()
            if not await self._has_shipped():
                await self._load("stock", self._stock_items())
            await self._set_locations(ships=True)
            await self._for_each("Placing orders", list(self._day.orders), self._place)
            # Otherwise later orders, another run's too, could be sourced from what this run has left.
            await self._set_locations(ships=False)
            if ship:
                await self._for_each_order("Shipping", self._ship)
            stage = "Waiting for deliveries" if ship else "Waiting for sagas"
            await self._for_each_order(stage, partial(self._count, delivered=ship))
            ledger = await self._operator.request("GET", "/sandbox/charges")
        except errors.AndesError as error:
            raise UserError(
                f"The replay stopped: {error}\nRun it again to go on; nothing will be done twice."
            ) from None
        ours = set(self._order_ids)
        for charge in ledger["items"]:
            if charge["orderId"] in ours and charge["status"] == "APPROVED":
                self._outcome.charged += Decimal(charge["amount"]) - Decimal(charge["refunded"])
        return self._outcome

    async def _has_shipped(self) -> bool:
        """Whether an earlier attempt at this run shipped orders. If so, loading stock would bring those units back."""
        statuses: tuple[models.ListOrdersStatus, ...] = ("DISPATCHED", "DELIVERED")
        external_ids = {*self._day.orders, *map(self._with_suffix, self._day.orders)}
        for status in statuses:
            async for summary in self._shop.list_orders(status=status):
                if summary.external_order_id in external_ids:
                    order = await self._shop.get_order(summary.order_id)
                    if order.fulfillment.store_id in (self._outcome.store_id, *self._outcome.store_ids):
                        return True
        return False

    def _stock_items(self) -> list[dict[str, object]]:
        store_ids, dice = self._outcome.store_ids or [self._outcome.store_id], random.Random(self._run_id.int)
        items: list[dict[str, object]] = []
        for sku, demand in self._day.demand().items():
            # The units are dealt out evenly, and chance picks the locations that get those that are left over.
            share, left_over = divmod(int(demand * self._stock), len(store_ids))
            lucky = set(dice.sample(store_ids, left_over))
            items += [{"sku": sku, "storeId": at, "onHand": share + (at in lucky)} for at in store_ids]
        return items

    async def _set_locations(self, *, ships: bool) -> None:
        if store_ids := self._outcome.store_ids:
            items = [{"storeId": at, "ships": ships, "priority": number} for number, at in enumerate(store_ids)]
            await self._operator.request("PUT", "/sandbox/locations", json={"items": items})

    async def _keep_prices_loaded(self) -> None:
        async with self._loading:
            if time.monotonic() >= self._prices_good_until:
                self._prices_good_until = time.monotonic() + _PRICES_LAST_SECONDS
                currency = self._day.currency
                items = [{"sku": sku, "unitPrice": f"{p:f}", "currency": currency} for sku, p in self._day.prices()]
                await self._load("prices", items)

    async def _load(self, what: str, items: Sequence[object]) -> None:
        for start in range(0, len(items), ITEMS_IN_A_CONTROL):
            self._progress(f"Loading {what}", start, len(items))
            await self._operator.request(
                "PUT", f"/sandbox/{what}", json={"items": items[start : start + ITEMS_IN_A_CONTROL]}
            )
        self._progress(f"Loading {what}", len(items), len(items))

    async def _for_each_order(self, stage: str, act: Callable[[str], Awaitable[None]]) -> None:
        self._settled_by = time.monotonic() + SETTLING_SECONDS + len(self._order_ids) / 10
        await self._for_each(stage, self._order_ids, act)

    async def _for_each(self, stage: str, items: Sequence[T], act: Callable[[T], Awaitable[None]]) -> None:
        queue, done = iter(items), 0

        async def work(share: Iterable[T]) -> None:
            nonlocal done
            for item in share:
                await act(item)
                done += 1
                self._progress(stage, done, len(items))

        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(AT_ONCE):
                    workers.create_task(work(queue))
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

    async def _place(self, invoice: str) -> None:
        await self._keep_prices_loaded()
        lines = self._day.orders[invoice]
        order = models.OrderRequest(
            external_order_id=invoice,
            customer=models.Customer(name="Replayed customer"),
            fulfillment=self._fulfillment(),
            lines=[models.LineRequest(line.sku, line.quantity, line.price) for line in lines],
            payment=models.PaymentRequest(
                mode="CAPTURE",
                token="tok_replay",
                amount=sum((line.quantity * line.price for line in lines), Decimal(0)),
                currency=self._day.currency,
            ),
        )
        try:
            try:
                await self._create(order)
            except errors.ExternalOrderConflictError:
                # Another run on this sandbox has used the invoice's number.
                order.external_order_id = self._with_suffix(invoice)
                await self._create(order)
        except errors.ApiError as error:
            if error.retryable:
                raise
            self._outcome.refused[error.code] += 1

    def _fulfillment(self) -> models.FulfillmentRequest:
        if self._outcome.store_ids:
            return models.FulfillmentRequest(type_="DELIVERY", address=_ADDRESS)
        return models.FulfillmentRequest(type_="PICKUP", store_id=self._outcome.store_id)

    def _with_suffix(self, invoice: str) -> str:
        suffix = f":{uuid5(self._run_id, invoice).hex[:8]}"
        return invoice[: vocabulary.MAX_EXTERNAL_ORDER_ID_LENGTH - len(suffix)] + suffix

    async def _create(self, order: models.OrderRequest) -> None:
        key = uuid5(self._run_id, order.external_order_id)
        self._order_ids.append((await self._shop.create_order(order, idempotency_key=key)).order_id)

    async def _settled(self, order_id: str, *, delivered: bool) -> models.Order:
        while True:
            order = await self._shop.get_order(order_id)
            done = order.status == "DELIVERED" if delivered else order.oms_sync == "SYNCED"
            if done or order.status == "CANCELLED" or time.monotonic() > self._settled_by:
                return order
            await asyncio.sleep(0.2)

    async def _ship(self, order_id: str) -> None:
        if (await self._settled(order_id, delivered=False)).oms_sync == "SYNCED":
            for control in ("dispatches", "deliveries"):
                # An earlier attempt may have done it.
                with suppress(errors.InvalidStateError):
                    await self._operator.request("POST", f"/sandbox/{control}", json={"orderId": order_id})

    async def _count(self, order_id: str, *, delivered: bool) -> None:
        order = await self._settled(order_id, delivered=delivered)
        self._outcome.accepted[order.status] += 1
        self._outcome.registered += order.oms_sync == "SYNCED"
        self._outcome.parcels[order.external_order_id] = len({each.store_id for each in order.allocations or ()})
