"""A marketplace mirrors 50,000 SKUs on its 500 requests a minute, while prices and stock keep changing."""

import asyncio
import random
import time

from andes_sdk import AsyncAndes
from benchmarks.rig import fresh_sandbox
from tests.support.orders import order_body

SKUS = [f"S{n:05}" for n in range(50_000)]


async def main():
    async with fresh_sandbox() as (sandbox, driver):
        for start in range(0, len(SKUS), 10_000):
            await driver.sell(**dict.fromkeys(SKUS[start : start + 10_000], 40))
        dice, requests, changes, prices, stock, cursors = random.Random(1), [], [], {}, {}, [None, None]
        mirrored = asyncio.Event()

        async def churn():
            while not mirrored.is_set():
                await driver.post_order(order_body((dice.choice(SKUS), 2)))
                await driver.set_price(dice.choice(SKUS), str(dice.randint(1, 99)))
                await driver.set_stock(**{dice.choice(SKUS): dice.randint(10, 49)})
                changes.extend(["order", "price", "count"])

        async def sync():
            async for page in partner.price_changes(cursors[0]):
                prices.update({item.sku: item.unit_price for item in page.items})
                cursors[0] = page.next_cursor
            async for page in partner.stock_changes(cursors[1]):
                stock.update({item.sku: item.available for item in page.items})
                cursors[1] = page.next_cursor

        async def note(reply):
            requests.append(reply.status_code)

        async with AsyncAndes.for_sandbox("marketplace", sandbox.data, event_hooks={"response": [note]}) as partner:
            began, churning = time.monotonic(), asyncio.create_task(churn())
            products = [product.sku async for product in partner.list_products()]
            await sync()
            mirrored.set()
            await churning
            await sync()
            seconds = time.monotonic() - began
        async with AsyncAndes.for_sandbox("shop", sandbox.data) as shop:
            assert prices == {item.sku: item.unit_price for item in (await shop.get_prices(SKUS)).items}
            assert stock == {i.sku: i.available for i in (await shop.get_stock(SKUS, store_id="BOG-01")).items}
        assert (products, set(requests)) == (SKUS, {200})
    print(
        f"{len(prices):,} SKUs mirrored in {len(requests)} requests and {seconds:.0f} s, through {len(changes)} changes"
    )
    print("The mirror equals the layer.")


asyncio.run(main())
