"""Three Kafka brokers, each of which is also a controller, and a link in front of each."""

import asyncio
import shutil
from contextlib import asynccontextmanager, suppress

from andes.platform.events.kafka import client
from andes.platform.settings import Kafka as KafkaSettings
from andes.shared.errors import Unavailable
from tests.chaos.links import Link
from tests.support.kafka import Kafka
from tests.support.waiting import eventually

_NODES = (1, 2, 3)
# A broker's port is one of these plus its number. Clients go where a broker tells them to, so it has a listener for
# those that come through its link, and names the link as that one's address.
_PLAIN, _CONTROLLER, _BEHIND_THE_LINK, _LINK = 9100, 9200, 9300, 9400


class Brokers:
    def __init__(self, folder):
        self.nodes = [Kafka(folder / f"kafka-{n}", _PLAIN + n, _CONTROLLER + n, _properties(n), n) for n in _NODES]
        self.links = [Link(_LINK + n, ("127.0.0.1", _BEHIND_THE_LINK + n)) for n in _NODES]
        self.addresses = [node.address for node in self.nodes]

    async def start(self):
        await asyncio.gather(*(node.start() for node in self.nodes))

    def kill(self):
        for node in self.nodes:
            node.kill()

    @asynccontextmanager
    async def killed(self):
        self.kill()
        yield
        await self.start()
        await self._until_in_sync()

    @asynccontextmanager
    async def lost(self, node):
        """Its disk is lost too, so an empty broker takes its place."""
        node.kill()
        yield
        await asyncio.to_thread(shutil.rmtree, node.folder / "data")
        await node.start()
        await self._until_in_sync()

    async def _until_in_sync(self):
        """Kafka promises nothing if a second broker is lost before the first has caught up."""

        async def is_in_sync():
            await asyncio.sleep(1)
            with suppress(Unavailable):
                topics = await admin.call(lambda kafka: kafka.describe_topics())
                return topics and all(len(p["isr_nodes"]) == len(_NODES) for t in topics for p in t["partitions"])

        async with client.admin(KafkaSettings(brokers=self.addresses)) as admin:
            await eventually(is_in_sync, patience=600)


def _properties(node):
    ours = {"PLAINTEXT": _PLAIN, "LINKED": _BEHIND_THE_LINK, "CONTROLLER": _CONTROLLER}
    told = {"PLAINTEXT": _PLAIN, "LINKED": _LINK}
    return {
        "process.roles": "broker,controller",
        "controller.quorum.voters": ",".join(f"{n}@127.0.0.1:{_CONTROLLER + n}" for n in _NODES),
        "listeners": ",".join(f"{name}://127.0.0.1:{port + node}" for name, port in ours.items()),
        "advertised.listeners": ",".join(f"{name}://127.0.0.1:{port + node}" for name, port in told.items()),
        "listener.security.protocol.map": ",".join(f"{name}:PLAINTEXT" for name in ours),
        "offsets.topic.replication.factor": len(_NODES),
        "min.insync.replicas": 2,
        "num.network.threads": 1,
    }
