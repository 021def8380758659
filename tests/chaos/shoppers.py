"""Clients that compete for scarce stock, lose replies, and retry on either replica until they have an answer."""

import asyncio
import json
from collections import Counter
from dataclasses import dataclass, field
from uuid import uuid4

import aiohttp

from tests.support.orders import order_body

# None is an order that was paid elsewhere.
_TOKENS = {"tok_visa": 74, "tok_declined": 8, "tok_lost_reply": 6, "tok_late": 2, None: 10}
_PLENTIFUL, _PLENTY = 20, 1_000_000
# Each hundred baskets wants about 40 units of a new SKU that has 15, so something is always selling out.
_BASKETS_PER_SCARCE_SKU, _SCARCE_UNITS = 100, 15
_PATIENCE = aiohttp.ClientTimeout(total=10)


@dataclass
class Basket:
    client: str
    body: dict
    loses_its_reply: bool = False
    clicks_twice: bool = False
    is_shipped: bool = False
    # All that any reply said of it, lost ones too.
    order_ids: set = field(default_factory=set)
    refusals: set = field(default_factory=set)

    @property
    def units(self):
        return Counter({line["sku"]: line["quantity"] for line in self.body["lines"]})


class Shelves:
    def __init__(self, label, orders):
        self._label = label
        self._plentiful = [f"{label}-PLENTY-{number}" for number in range(_PLENTIFUL)]
        self._scarce = [f"{label}-SCARCE-{number}" for number in range(2 * orders // _BASKETS_PER_SCARCE_SKU + 1)]
        self.stock = dict.fromkeys(self._plentiful, _PLENTY) | dict.fromkeys(self._scarce, _SCARCE_UNITS)

    def basket(self, number, chance):
        skus = chance.sample(self._plentiful, chance.randint(1, 3))
        if chance.random() < 0.2:
            skus.append(self._scarce[number // _BASKETS_PER_SCARCE_SKU % len(self._scarce)])
        (token,) = chance.choices(list(_TOKENS), _TOKENS.values())
        lines = ((sku, chance.randint(1, 3)) for sku in skus)
        body = order_body(*lines, token=token, externalOrderId=f"{self._label}-{number}")
        client = "flash" if chance.random() < 0.1 else "shop"
        return Basket(client, body, *(chance.random() < share for share in (0.1, 0.05, 0.1)))


class Shoppers:
    def __init__(self, http, urls, token):
        self.replies = Counter()
        self._http, self._urls, self._token = http, urls, token

    async def buy(self, basket, replica):
        key = str(uuid4())
        await asyncio.gather(*(self._insist(basket, key, replica + click) for click in range(1 + basket.clicks_twice)))
        if basket.loses_its_reply:
            # A client that crashed has also forgotten its key. After a refusal, that would be a new attempt.
            await self._insist(basket, str(uuid4()) if basket.order_ids and replica % 2 else key, replica + 1)

    async def _insist(self, basket, key, replica):
        pause = 0.1
        while not await self._post(basket, key, self._urls[replica % len(self._urls)]):
            replica += 1
            await asyncio.sleep(pause)
            pause = min(2 * pause, 2)

    async def _post(self, basket, key, url):
        """Returns whether the answer is final."""
        headers = {"Authorization": f"Bearer {await self._token(basket.client)}", "Idempotency-Key": key}
        try:
            async with self._http.post(f"{url}/v1/orders", json=basket.body, headers=headers, timeout=_PATIENCE) as got:
                text = await got.text()
        except (aiohttp.ClientError, TimeoutError):
            self.replies["no answer"] += 1
            return False
        reply = json.loads(text)
        self.replies[f"{got.status} {reply.get('code', '')}".strip()] += 1
        if got.status < 300:
            basket.order_ids.add(reply["orderId"])
        elif got.status >= 500 or "Retry-After" in got.headers:
            return False
        else:
            basket.refusals.add(reply["code"])
        return True
