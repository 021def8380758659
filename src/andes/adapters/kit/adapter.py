"""What an adapter declares about itself, and what it is given when it is mounted."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import aiohttp
from grpclib.client import Channel

from andes.adapters.kit.driver import DriverContext
from andes.adapters.kit.probe import ProbeReport
from andes.platform.host import Host
from andes.platform.protection import Protection
from andes.platform.runtime.clock import Clock
from andes.platform.settings import Limits, Section

Settings = TypeVar("Settings", bound=Section)


@dataclass(frozen=True)
class Context:
    host: Host
    http: aiohttp.ClientSession
    # Opens gRPC to the service of that name.
    channel: Callable[[str], Channel]
    # Closed when the process stops.
    resources: AsyncExitStack

    @property
    def clock(self) -> Clock:
        return self.host.clock

    def protection(self, system: str, limits: Limits) -> Protection:
        return Protection.on(self.host, system, limits)


class Drivers(NamedTuple):
    """Lets `driver = "NAME"` in an adapter's section choose the class through which it reaches its system."""

    base: type
    adapter_with: Callable[[Any], "Adapter[Any]"]


@dataclass(frozen=True)
class Adapter(Generic[Settings]):
    """What an entry point in the group `andes.adapters` names. It runs if `[adapters.NAME]` is configured."""

    settings: type[Settings]
    mount: Callable[[Context, Settings], None]
    # Packages with migrations of the adapter's own.
    tables: tuple[str, ...] = ()
    # The entity of each Feed that it may have, so that `andes migrate` can make their raw topics.
    feeds: tuple[str, ...] = ()
    # Reads a sample from the system and translates it. It writes nothing, there or here.
    probe: Callable[[DriverContext, Settings], Awaitable[ProbeReport]] | None = None
    drivers: Drivers | None = None
