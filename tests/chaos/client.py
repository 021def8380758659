"""A partner's HTTP client. It retries on either replica until it has a final answer."""

import asyncio
import json
import time
from collections import Counter
from itertools import count
from typing import NamedTuple

import aiohttp

from tests.chaos.rig import REPLICAS

_PATIENCE = aiohttp.ClientTimeout(total=10, sock_connect=2)
# As a load balancer would, it leaves a replica that does not answer alone for a while.
_AVOID_SECONDS = 10


class Answer(NamedTuple):
    status: int
    body: dict


class Client:
    def __init__(self, http, installation):
        self.replies = Counter()
        # Answers that no state of the layer would explain.
        self.wrong_answers = []
        self._http, self._installation = http, installation
        self._turns, self._failed_at = count(), {}

    async def call(self, service, method, path, client, body=None, key=None, *, expect=None, **query):
        pause, headers = 0.1, {"Idempotency-Key": str(key)} if key else {}
        while True:
            headers["Authorization"] = f"Bearer {await self._installation.token(client)}"
            if answer := await self._try(self._url_of(service), method, path, json=body, params=query, headers=headers):
                if expect not in (None, answer.status):
                    self.wrong_answers.append(f"{method} {path} got {answer}")
                return answer
            await asyncio.sleep(pause)
            pause = min(2 * pause, 2)

    async def all(self, service, path, client):
        items, cursor = [], {}
        while True:
            status, page = await self.call(service, "GET", path, client, limit=100, **cursor)
            assert status == 200, page
            items += page["items"]
            if not page.get("hasMore", "nextCursor" in page):
                return items
            cursor = {"cursor": page["nextCursor"]}

    def _url_of(self, service):
        if service == "simulators":
            return self._installation.simulators.url
        urls = [self._installation.of(service, replica).url for replica in REPLICAS]
        urls = [url for url in urls if self._failed_at.get(url, 0) < time.monotonic() - _AVOID_SECONDS] or urls
        return urls[next(self._turns) % len(urls)]

    async def _try(self, url, method, path, **options):
        try:
            async with self._http.request(method, url + path, timeout=_PATIENCE, **options) as got:
                reply = json.loads(await got.text() or "{}")
        except (aiohttp.ClientError, TimeoutError):
            self.replies["no answer"] += 1
            self._failed_at[url] = time.monotonic()
            return None
        self.replies[f"{got.status} {reply.get('code', '')}".strip()] += 1
        if got.status == 500:
            self.wrong_answers.append(f"{method} {path} got {reply}")
        return None if got.status >= 500 or "Retry-After" in got.headers else Answer(got.status, reply)
