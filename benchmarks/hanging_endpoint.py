"""How long one partner's webhooks take, alone and while another's endpoint hangs with 1,000 deliveries waiting."""

import asyncio
import statistics
import time

from aiohttp import web

from benchmarks.rig import fresh_sandbox
from tests.support import ports
from tests.support.webhooks import SUBSCRIPTIONS, Endpoint, subscribe


async def main():
    async with fresh_sandbox() as (_, driver), Endpoint(ports.of("listener")) as endpoint:
        arrivals = asyncio.Queue()

        async def note_arrival(_):
            arrivals.put_nowait(time.monotonic())
            return web.Response()

        async def from_order_to_webhook():
            began = time.monotonic()
            await driver.place()
            return (await arrivals.get() - began) * 1000

        endpoint.respond = note_arrival
        await driver.sell(A=1000)
        await subscribe(driver, endpoint, "order.confirmed")
        alone = [await from_order_to_webhook() for _ in range(60)][10:]
        hanging = await subscribe(driver, endpoint, client="flash", path="/hang")
        path = f"{SUBSCRIPTIONS}/{hanging['subscriptionId']}/test"
        await driver.set_stock(B=1000)
        await driver.set_price("B", "100.00")
        # Real orders, so that every lane is taken; test events for the rest of the thousand.
        for _ in range(100):
            await driver.place(("B", 1), client="flash", token=None)
        for _ in range(950):
            assert (await driver.call("POST", path, "flash")).status_code == 202
        beside = [await from_order_to_webhook() for _ in range(50)]
        waiting = 1050 - len(endpoint.at("/hang"))

    print(f"From placing an order to its order.confirmed webhook, 50 orders each; {waiting} deliveries were waiting")
    for name, times in {"alone": alone, "beside the hanging endpoint": beside}.items():
        print(f"  {name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")
    print(f"  ratio of medians: {statistics.median(beside) / statistics.median(alone):.2f}")


asyncio.run(main())
