"""What all drivers share. A driver speaks one system's API, and the built-in adapter of its role does the rest."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import aiohttp
from pydantic import PositiveFloat

from andes.platform.http.outbound import Proxies, open_session
from andes.platform.protection import Protection
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Limits, Section

T = TypeVar("T")


class PollingSettings(Section):
    poll_seconds: PositiveFloat = 5
    limits: Limits = Limits()

    @property
    def poll_interval(self) -> timedelta:
        return timedelta(seconds=self.poll_seconds)


class DriverContext(Protocol):
    """What a driver is given. It has no database, so a driver can also be probed and tested by itself."""

    @property
    def http(self) -> aiohttp.ClientSession: ...

    @property
    def clock(self) -> Clock: ...

    @property
    def resources(self) -> AsyncExitStack:
        """Whatever is added to this stack is closed when the process stops."""

    def protection(self, system: str, limits: Limits) -> Protection: ...


@dataclass(frozen=True)
class _Standalone:
    http: aiohttp.ClientSession
    clock: Clock
    resources: AsyncExitStack

    def protection(self, system: str, limits: Limits) -> Protection:
        return Protection(system, limits, self.clock)


@asynccontextmanager
async def standalone_context(clock: Clock | None = None) -> AsyncIterator[DriverContext]:
    """A context for a driver that runs outside an adapter."""
    async with open_session(Proxies.from_environment()) as http, AsyncExitStack() as resources:
        yield _Standalone(http, clock or Clock(), resources)


class Changes(NamedTuple, Generic[T]):
    """One page of a system's changes, oldest first."""

    items: Sequence[T]
    # Anything that JSON can hold. It is stored together with the items, and given to the next call.
    cursor: Any
    has_more: bool = False


async def resume(read: Callable[[Any], Awaitable[Changes[T]]], log: str, stored: Any, *, fixed_log: str) -> Changes[T]:
    """Reads on from a stored cursor, or from the start if that cursor belongs to another driver's or mapping's log."""
    if not isinstance(stored, dict):
        # Before there were drivers, the stored cursor was a bare position in the fixed API's log.
        stored = {"log": fixed_log, "cursor": stored}
    items, after, has_more = await read(stored["cursor"] if stored["log"] == log else None)
    return Changes(items, {"log": log, "cursor": after}, has_more)


class Refused(Exception):
    """The system will never take this request, so it is not sent again. Any other exception means "try later"."""

    def __init__(self, code: object = None, status: int | None = None) -> None:
        self.code = safe_code(code)
        # For logs.
        self.reason = {"code": self.code, "status": status}
        super().__init__(self.code)


def safe_code(code: object) -> str:
    """The system's error code, unless it looks like prose or a name.

    It goes into logs and events, and prose may quote an address.
    """
    is_code = isinstance(code, str) and len(code) <= 40 and re.fullmatch(r"[A-Z0-9_]+|[a-z]+(_[a-z]+)+", code)
    return str(code) if is_code else "REFUSED"
