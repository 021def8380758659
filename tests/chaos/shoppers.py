"""Shoppers, who compete for scarce stock, lose replies, pay in their own ways and change their minds."""

import asyncio
from decimal import Decimal
from uuid import uuid4

TIMER_SECONDS = 3
_DECIDED = ("order.confirmed", "order.cancelled")


class Shoppers:
    def __init__(self, client, inbox, retailer):
        # By the id of each timed request: whether its partner's event was accepted before the timer fired.
        self.timed_requests = {}
        # How many accepted orders have not been confirmed, cancelled or left waiting for stock.
        self.undecided = 0
        self._call, self._hears, self._retailer = client.call, inbox.hears, retailer

    async def order(self, basket):
        """Returns once the basket has been accepted or refused."""
        client, key = basket.way.client, uuid4()
        for sku in [sku for sku, price in basket.prices.items() if price is None]:
            _, listed = await self._call("pricing", "GET", "/v1/prices", client, sku=sku)
            basket.prices[sku] = Decimal(listed["items"][0]["unitPrice"])
        if basket.hold:
            await self._hold(basket)
        await asyncio.gather(*(self.post(basket, key) for _ in range(1 + basket.clicks_twice)))
        if basket.loses_its_reply:
            # A client that crashed has also forgotten its key. After a refusal, that would be a new attempt.
            await self.post(basket, uuid4() if basket.order_ids and len(basket.units) % 2 else key)

    async def post(self, basket, key):
        status, reply = await self._call("orders", "POST", "/v1/orders", basket.way.client, basket.body(), key)
        if status < 300:
            basket.order_ids.add(reply["orderId"])
        else:
            basket.refusals.add(reply["code"])

    async def follow(self, basket):
        """All that happens once the order is accepted."""
        order_id = min(basket.order_ids)
        self.undecided += 1
        await self._pay(basket, order_id)
        await self._hears(order_id, *_DECIDED, "order.awaiting_stock")
        self.undecided -= 1
        if basket.afterwards and await self._hears(order_id, *_DECIDED) == "order.confirmed":
            await self._afterwards(basket, order_id)

    async def abandon_a_hold(self, sku):
        await self._call("inventory", "POST", "/v1/holds", "flash", {"lines": [{"sku": sku, "quantity": 1}]}, uuid4())

    async def start_a_timer(self, races_it_after):
        """A request that expires, unless its partner closes it first."""
        request_id = await self._request("shop", "goodwill-refund")
        self.timed_requests[request_id] = False
        if races_it_after:
            await asyncio.sleep(races_it_after)
            path, event = f"/v1/requests/{request_id}/events", {"event": "close"}
            answer = await self._call("flows", "POST", path, "shop", event, uuid4())
            self.timed_requests[request_id] = answer.status == 202

    async def _hold(self, basket):
        client, where = basket.way.client, {"storeId": basket.store} if basket.store else {}
        lines = [{"sku": sku, "quantity": quantity} for sku, quantity in basket.units.items()]
        first = lines[-1:] if basket.hold == "changed" else lines
        status, hold = await self._call("inventory", "POST", "/v1/holds", client, {"lines": first} | where, uuid4())
        if status != 201:
            return
        basket.hold_id = hold["holdId"]
        if basket.hold == "changed":
            await self._call("inventory", "PUT", f"/v1/holds/{basket.hold_id}", client, {"lines": lines})
        elif basket.hold == "deleted":
            await self._call("inventory", "DELETE", f"/v1/holds/{basket.hold_id}", client)

    async def _pay(self, basket, order_id):
        twist = basket.way.twist
        if twist == "second card" and await self._hears(order_id, "payment.rejected", *_DECIDED) == "payment.rejected":
            # A double click, under two keys.
            attempt = ("orders", "POST", f"/v1/orders/{order_id}/payments", basket.way.client, {"token": "tok_visa"})
            await asyncio.gather(*(self._call(*attempt, uuid4()) for _ in range(2)))
        elif twist in ("pays", "fails"):
            # The customer goes on even if the order has been cancelled meanwhile.
            await self._hears(order_id, "payment.action_required", *_DECIDED)
            outcome = {"orderId": order_id, "passed": twist == "pays"}
            await self._call("simulators", "POST", "/sandbox/authentications", "operator", outcome)

    async def _afterwards(self, basket, order_id):
        client = basket.way.client
        if basket.afterwards == "cancelled":
            basket.request_ids.add(await self._request(client, "cancellation", orderId=order_id))
        elif basket.afterwards == "not collected":
            await self._retailer.registered(order_id)
            ready = {"eventId": basket.name, "orderId": order_id, "type": "READY_FOR_PICKUP"}
            await self._call("orders", "POST", "/v1/fulfillment-events", "store", ready, expect=202)
        else:
            await self._retailer.ship(order_id, deliver=basket.afterwards != "shipped")
        if basket.afterwards == "returned":
            await self._hears(order_id, "order.delivered")
            if basket.way.mode in ("AUTHORIZE", "ON_DELIVERY"):
                await self._hears(order_id, "payment.approved")
            # The first line is returned twice at once, and must be refunded once.
            lines = [{"lineId": "1", "quantity": next(iter(basket.units.values()))}]
            returns = (self._request(client, "return", orderId=order_id, lines=lines) for _ in range(2))
            basket.request_ids.update(await asyncio.gather(*returns))

    async def _request(self, client, kind, **data):
        body = {"type": kind, "data": data}
        answer = await self._call("flows", "POST", "/v1/requests", client, body, uuid4(), expect=202)
        return answer.body.get("requestId")
