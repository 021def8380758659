"""A proxy that loses replies after the server has done the work: the case that idempotency keys are for."""

import random
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web

from tests.support import ports
from tests.support.waiting import eventually

_PER_CONNECTION = {"connection", "content-length", "host", "keep-alive", "transfer-encoding"}


class LossyProxy:
    def __init__(self, upstream, seed):
        self.url = f"http://127.0.0.1:{ports.of('proxy')}"
        self.lost = []
        self.order_keys = set()
        self._upstream = upstream
        self._random = random.Random(seed)

    async def forward(self, request):
        options = {"headers": _end_to_end(request.headers), "data": await request.read() or None}
        async with self._upstream.request(request.method, request.rel_url, allow_redirects=False, **options) as reply:
            body = await reply.read()
        if (request.method, request.path) == ("POST", "/v1/orders"):
            self.order_keys.add(request.headers["Idempotency-Key"])
        if self._random.random() < 1 / 3:
            self.lost.append((request.method, request.path, reply.status))
            if request.transport:
                request.transport.abort()
        return web.Response(status=reply.status, headers=_end_to_end(reply.headers), body=body)

    async def assert_each_order_was_made_once(self, driver, order_ids):
        """For 200 orders of one unit of A, out of 1,000. `driver` does not go through the proxy."""
        assert self.lost.count(("POST", "/v1/orders", 202)) >= 50
        # externalOrderId alone would keep the counts below right, even for an SDK that changed keys on a retry.
        assert len(self.order_keys) == 200

        def settled(page):
            return all(order["status"] == "CONFIRMED" for order in page["items"])

        page = await eventually(lambda: driver.get("/v1/orders", limit=200), settled)
        assert len(set(order_ids)) == 200
        assert "nextCursor" not in page
        assert sorted(order["orderId"] for order in page["items"]) == sorted(order_ids)
        assert sorted(charge["orderId"] for charge in await driver.charges()) == sorted(order_ids)
        assert await driver.available("A") == 800


@asynccontextmanager
async def lossy_proxy(target, seed=1):
    """Stands in front of the URL `target`, and hangs up instead of passing on a third of its replies."""
    async with aiohttp.ClientSession(target, auto_decompress=False) as upstream:
        proxy = LossyProxy(upstream, seed)
        runner = web.ServerRunner(web.Server(proxy.forward, access_log=None))
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", ports.of("proxy")).start()
            yield proxy
        finally:
            await runner.cleanup()


def _end_to_end(headers):
    return [(name, value) for name, value in headers.items() if name.lower() not in _PER_CONNECTION]
