"""Holds a process's work back while restored databases are mended, until `andes recover` resumes it."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import NoReturn

from andes.platform.admin.restore import moment_of, replay
from andes.platform.db import change_feed
from andes.platform.host import Host
from andes.platform.runtime.loops import Loop
from andes.shared.problems import Problem
from andes_contracts.problems import Code
from andes_contracts.routes import Handlers
from andes_contracts.rpc.andes.operations import v1


async def _refuse(*_: object, **__: object) -> NoReturn:
    raise Problem(Code.DEPENDENCY_UNAVAILABLE)


class RestoreHold(v1.HoldServiceBase):
    def __init__(self, hosts: Mapping[str, Host], *, recovering: bool) -> None:
        self._hosts = hosts
        self._recovering = recovering
        self._resumed: dict[str, asyncio.Event] = {}

    def loops(self) -> dict[str, Loop]:
        """The hosts' background loops, each of which waits until its service is resumed.

        A restored database's timers and retries are out of date. If they ran at once, they would charge customers
        again and release stock that has been sold.
        """
        return {
            name: partial(self._once_resumed, host.name, loop) if self._recovering else loop
            for host in self._hosts.values()
            for name, loop in host.loops.items()
        }

    def handlers(self) -> Handlers:
        """The hosts' REST handlers, which answer 503 during a restore.

        Two services keep theirs. Staff need the operations API to settle what the restore leaves to them. Payments
        has only the gateway's callbacks, which are harmless because they only make it look a charge up.
        """
        return {
            name: _refuse if self._recovering and host.name not in ("operations", "payments") else handler
            for host in self._hosts.values()
            for name, handler in host.handlers.items()
        }

    async def _once_resumed(self, service: str, loop: Loop) -> object:
        await self._resumed.setdefault(service, asyncio.Event()).wait()
        return await loop()

    async def get_hold(self, message: v1.GetHoldRequest) -> v1.Hold:
        return v1.Hold(self._recovering, any(event.is_set() for event in self._resumed.values()))

    async def replay(self, message: v1.ReplayRequest) -> v1.ReplayResponse:
        host, since = self._hosts[message.service], moment_of(v1.Since(message.since))
        await change_feed.restart_all(host.database)
        return v1.ReplayResponse(sum([await replay(host, topic, since) for topic in message.topics or host.consumers]))

    async def resume(self, message: v1.ResumeRequest) -> v1.Done:
        for service in self._hosts.keys() & message.services:
            self._resumed.setdefault(service, asyncio.Event()).set()
        return v1.Done()
