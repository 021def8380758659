"""The gRPC service behind `andes adapter reprocess`, `held` and `release`."""

from collections.abc import AsyncIterator, Mapping

from grpclib import GRPCError, Status

from andes.adapters.kit import held_reads
from andes.platform.events import dead_letters, feed_batches
from andes.platform.host import Host
from andes_contracts.rpc.andes.operations import v1


class AdapterService(v1.AdapterServiceBase):
    def __init__(self, hosts: Mapping[str, Host]) -> None:
        self._hosts = hosts

    async def reprocess(self, message: v1.ReprocessRequest) -> AsyncIterator[v1.ReprocessProgress]:
        """A row keeps its original time and sequence, so an old row can replace only its own earlier translation."""
        host, prefix = self._hosts.get(message.adapter), f"raw.{message.adapter}."
        wanted = [t for t in (host.consumers if host else ()) if t.startswith(prefix)]
        wanted = [topic for topic in wanted if message.entity in ("", topic.removeprefix(prefix))]
        if host is None or not wanted:
            raise GRPCError(Status.NOT_FOUND, f"{message.adapter} has no such raw topic")
        for topic in wanted:
            done = 0
            async for batch in host.transport.read(topic):
                # Messages with no key are progress markers, and old ones are of no use. A batch's rows also have
                # their copies here.
                if records := [raw for raw in batch if raw.key is not None and not feed_batches.is_batch(raw)]:
                    await host.consumers[topic].apply(records, again=True)
                done += len(records)
                yield v1.ReprocessProgress(topic, done)
            yield v1.ReprocessProgress(topic, done, await dead_letters.count(host.database, topic))

    async def list_held_reads(self, message: v1.ListHeldReadsRequest) -> v1.HeldReads:
        listings = {name: await held_reads.listing(host.database) for name, host in self._adapters.items()}
        return v1.HeldReads([_as_message(name, held) for name, reads in listings.items() for held in reads.values()])

    async def release_held_reads(self, message: v1.ReleaseHeldReadsRequest) -> v1.HeldReads:
        host = self._adapters.get(message.adapter)
        if not (host and (released := await held_reads.release(host, message.entity or None))):
            raise GRPCError(Status.NOT_FOUND, f"{message.adapter} has no such held read. See `andes adapter held`.")
        return v1.HeldReads([_as_message(host.name, held) for held in released])

    @property
    def _adapters(self) -> dict[str, Host]:
        return {name: host for name, host in self._hosts.items() if any(t.startswith("raw.") for t in host.consumers)}


def _as_message(adapter: str, held: held_reads.HeldRead) -> v1.HeldRead:
    return v1.HeldRead(adapter, held.entity, held.withdrawn, held.known, held.since, held.is_released)
