"""Calls a service that this very process serves with no socket between, and so without encoding anything."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cached_property
from typing import Any

from grpclib.client import Channel
from grpclib.const import Cardinality, Handler

from andes.rpc.server import Service, answer


class _ServerEnd:
    """Holds the request, and then the reply."""

    message: object = None

    async def send_message(self, message: object) -> None:
        self.message = message

    async def recv_message(self) -> object:
        return self.message


class DirectChannel:
    """Stands in for a Channel in a generated stub. Streams, and services that are not here, go over the real one."""

    def __init__(self, channel: Channel, services: Callable[[], Iterable[Service]]) -> None:
        self._channel = channel
        self._services = services

    @cached_property
    def _handlers(self) -> dict[str, Handler]:
        """Found at the first call, when every service has been mounted."""
        return {path: handler for service in self._services() for path, handler in service.__mapping__().items()}

    def request(self, path: str, cardinality: Cardinality, *types: Any, **options: Any) -> Any:
        if cardinality is Cardinality.UNARY_UNARY and path in self._handlers:
            return nullcontext(_ClientEnd(path, self._handlers[path], options.get("timeout")))
        return self._channel.request(path, cardinality, *types, **options)


class _ClientEnd:
    def __init__(self, path: str, handler: Handler, timeout: float | None) -> None:
        self._path, self._handler, self._timeout = path, handler, timeout
        self._stream = _ServerEnd()

    async def send_message(self, message: object, *, end: bool = False) -> None:
        self._stream.message = message

    async def recv_message(self) -> object:
        async with asyncio.timeout(self._timeout):
            await answer(self._path, self._handler.func, self._stream)
        return self._stream.message
