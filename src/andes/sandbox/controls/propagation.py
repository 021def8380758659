"""How a control waits until Andes has applied what it wrote in a simulated system."""

from collections.abc import Mapping
from typing import Protocol

from andes.platform.host import Host
from andes.platform.rpc.client import calling
from andes.services.operations.inspector import Inspector
from andes_contracts.rpc.andes.inspection.v1 import ListBacklogsRequest, QueueInspectionServiceStub


class Propagation(Protocol):
    async def read(self, adapter: str) -> None:
        """Returns once the adapter has read all that its system holds now."""

    async def applied(self, adapter: str, *canonical: str) -> None:
        """Returns once what it has read is translated, and all who consume these topics have applied it."""


class InThisProcess:
    def __init__(self, hosts: Mapping[str, Host]) -> None:
        self._hosts = hosts

    async def read(self, adapter: str) -> None:
        for poller in self._hosts[adapter].pollers:
            await poller.catch_up()

    async def applied(self, adapter: str, *canonical: str) -> None:
        source = self._hosts[adapter]
        way = [(source, queue) for queue in ("outbox", *source.consumers, "outbox")]
        way += [(host, topic) for topic in canonical for host in self._hosts.values() if topic in host.consumers]
        for host, queue in way:
            async for _ in host.draining(queue):
                pass


class OverRpc:
    def __init__(self, inspector: Inspector) -> None:
        self._inspector = inspector

    async def read(self, adapter: str) -> None:
        await self._drain(adapter, "source")

    async def applied(self, adapter: str, *canonical: str) -> None:
        await self._drain(adapter, "outbox")
        its_process = QueueInspectionServiceStub(self._inspector.channel(adapter))
        with calling(adapter):
            waiting = [backlog async for backlog in its_process.list_backlogs(ListBacklogsRequest())]
        for backlog in waiting:
            if backlog.service == adapter and not backlog.queue.endswith(" jobs"):
                await self._drain(adapter, backlog.queue)
        await self._drain(adapter, "outbox")
        for backlog in await self._inspector.backlogs(ListBacklogsRequest()):
            if backlog.queue in canonical:
                await self._drain(backlog.service, backlog.queue)

    async def _drain(self, service: str, queue: str) -> None:
        async for _ in self._inspector.draining(service, queue):
            pass
