"""Stand-ins for the two ends of a unary call, for one that has no gRPC exchange of its own."""

from collections.abc import Awaitable, Callable
from typing import Any


class ClientEnd:
    """What a generated stub talks to. `call` takes the request, and returns the reply."""

    def __init__(self, call: Callable[[Any], Awaitable[object]]) -> None:
        self._call = call
        self._request: object = None

    async def send_message(self, message: object, *, end: bool = False) -> None:
        self._request = message

    async def recv_message(self) -> object:
        return await self._call(self._request)


class ServerEnd:
    """What a generated service talks to. It holds the request, and then the reply."""

    def __init__(self, request: object) -> None:
        self.message: Any = request

    async def send_message(self, message: object) -> None:
        self.message = message

    async def recv_message(self) -> object:
        return self.message
