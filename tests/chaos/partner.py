"""The partners' webhook endpoint, which shoppers also watch to learn what has become of their orders."""

import asyncio
import zlib
from collections import defaultdict
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from standardwebhooks import Webhook

from tests.chaos.baskets import WAYS
from tests.support.webhooks import SUBSCRIPTIONS, Endpoint, subscribe

CLIENTS = sorted({way.client for way in WAYS})
_PORT = 8500


class Inbox:
    def __init__(self):
        # Those that were acknowledged, with their signatures checked.
        self.webhooks = []
        self._secrets, self._turned_away = {}, set()
        self._heard, self._waiting = defaultdict(set), defaultdict(list)

    async def hears(self, subject, *kinds):
        """Waits for one of these webhooks, and returns the first of them that has come."""
        while not (heard := [kind for kind in kinds if kind in self._heard[subject]]):
            self._waiting[subject].append(news := asyncio.Event())
            await news.wait()
        return heard[0]

    @asynccontextmanager
    async def subscribed(self, webhooks):
        async with Endpoint(_PORT) as endpoint, AsyncExitStack() as stack:
            endpoint.respond = self._respond
            for client in CLIENTS:
                subscription = await subscribe(webhooks, endpoint, client=client, path=f"/{client}")
                self._secrets[f"/{client}"] = subscription["secret"]
                path = f"{SUBSCRIPTIONS}/{subscription['subscriptionId']}"
                stack.push_async_callback(webhooks.call, "DELETE", path, client)
            yield self

    async def _respond(self, request):
        event = Webhook(self._secrets[request.path]).verify(await request.read(), dict(request.headers))
        if zlib.crc32(event["id"].encode()) % 50 == 0 and event["id"] not in self._turned_away:
            self._turned_away.add(event["id"])
            return web.Response(status=500)
        self.webhooks.append(event)
        self._heard[event["subject"]].add(event["type"])
        for news in self._waiting.pop(event["subject"], ()):
            news.set()
        return web.Response(status=204)
