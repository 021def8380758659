"""A partner's endpoint, and a name server that says what it is told to."""

import asyncio
import json
import socket
from collections.abc import Mapping
from typing import NamedTuple, get_args

from aiohttp import web
from aiohttp.abc import AbstractResolver

from andes_client.models import EventType
from tests.support.waiting import eventually

SUBSCRIPTIONS = "/v1/webhooks/subscriptions"


class Received(NamedTuple):
    path: str
    headers: Mapping
    body: bytes

    @property
    def event(self):
        return json.loads(self.body)


class Endpoint:
    """Answers with `status`, or with whatever `respond` gives. At /hang it never answers."""

    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}/hook"
        self.received = []
        self.status = 204
        self.respond = None

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self._handle, handler_cancellation=True), shutdown_timeout=0.01)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port).start()
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _handle(self, request):
        self.received.append(Received(request.path, request.headers, await request.read()))
        if request.path == "/hang":
            await asyncio.Event().wait()
        return await self.respond(request) if self.respond else web.Response(status=self.status)

    def at(self, path="/hook"):
        return [request for request in self.received if request.path == path]

    async def has(self, count, path="/hook"):
        return await eventually(lambda: self.at(path), lambda requests: len(requests) >= count)


async def subscribe(driver, endpoint, *event_types, client="shop", path="/hook"):
    body = {"url": endpoint.url.replace("/hook", path), "eventTypes": event_types or get_args(EventType)}
    reply = await driver.call("POST", SUBSCRIPTIONS, client, json=body)
    assert reply.status_code == 201, reply.text
    return reply.json()


class FakeResolver(AbstractResolver):
    def __init__(self, answers):
        self.answers = answers

    async def resolve(self, host, port=0, family=socket.AF_INET):
        if host not in self.answers:
            raise OSError("no such name")
        families = [(address, socket.AF_INET6 if ":" in address else socket.AF_INET) for address in self.answers[host]]
        return [{"hostname": host, "host": a, "port": port, "family": f, "proto": 0, "flags": 0} for a, f in families]

    async def close(self): ...
