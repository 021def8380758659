"""Calls a service that this very process serves with no socket between, and so without encoding anything."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cached_property, partial
from typing import Any

from grpclib.const import Cardinality, Handler

from andes.rpc.bundling import BundlingChannel
from andes.rpc.server import Service, answer
from andes.rpc.unary import ClientEnd, ServerEnd


class DirectChannel:
    """Stands in for a Channel in a generated stub. Streams, and services that are not here, go over the other one."""

    def __init__(self, channel: BundlingChannel, services: Callable[[], Iterable[Service]]) -> None:
        self._channel = channel
        self._services = services

    @cached_property
    def _handlers(self) -> dict[str, Handler]:
        """Found at the first call, when every service has been mounted."""
        return {path: handler for service in self._services() for path, handler in service.__mapping__().items()}

    def request(self, path: str, cardinality: Cardinality, *types: Any, **options: Any) -> Any:
        if cardinality is Cardinality.UNARY_UNARY and path in self._handlers:
            return nullcontext(ClientEnd(partial(self._call, path, options.get("timeout"))))
        return self._channel.request(path, cardinality, *types, **options)

    async def _call(self, path: str, seconds: float | None, request: object) -> object:
        async with asyncio.timeout(seconds):
            await answer(path, self._handlers[path].func, stream := ServerEnd(request))
        return stream.message
