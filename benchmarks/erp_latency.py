"""How long a price that is changed in the ERP's own table takes to show in the API."""

import asyncio
import random
import statistics
import time

import asyncpg

from benchmarks.rig import fresh_sandbox


async def main():
    async with fresh_sandbox() as (sandbox, driver):
        await driver.sell(A=1)
        erp, times = await asyncpg.connect(sandbox.dsn("erp_system")), []
        for price in range(1, 101):
            await asyncio.sleep(random.uniform(0, 0.2))
            began = time.monotonic()
            await erp.execute("UPDATE price_list SET amt = $1", price)
            while (await driver.get("/v1/prices", sku="A"))["items"][0]["unitPrice"] != f"{price}.00":  # noqa: ASYNC110
                await asyncio.sleep(0.002)
            times.append((time.monotonic() - began) * 1000)
        await erp.close()
    print(f"From the ERP to the API, 100 changes: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


asyncio.run(main())
