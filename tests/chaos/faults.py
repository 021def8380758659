"""What goes wrong, and when. The seed fixes the faults, their order and their lengths, but not what they interrupt."""

import asyncio
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import NamedTuple

from tests.chaos.links import CUTS
from tests.chaos.rig import restart
from tests.support.waiting import eventually

AT_ONCE = 2
_MACHINE = "the second replica's machine"
# A session that waits for a lock holds none, and learns that its client has gone only when it gets the lock.
_SESSIONS = "SELECT count(*) FROM pg_stat_activity WHERE client_addr = $1 AND wait_event IS DISTINCT FROM 'advisory'"


class Fault(NamedTuple):
    kind: str
    name: str
    # Two faults with the same target do not overlap.
    target: str
    seconds: float
    # Gives a context, within which the fault lasts.
    happening: object


def plan(rig, chance, count, longest):
    """The first eleven are one of each kind, so that even a short run meets them all. Later, the brief ones abound."""
    processes, links = _dealt(rig.installation.served, chance), _dealt(rig.links, chance)
    brokers, faults = _dealt(rig.brokers.nodes, chance), []
    while len(faults) < count:
        broker = next(brokers)
        hand = [
            ("Kafka killed", "every broker", "Kafka", rig.brokers.killed),
            ("broker lost", broker.folder.name, "Kafka", partial(rig.brokers.lost, broker)),
            ("PostgreSQL killed", "the primary", "PostgreSQL", rig.cluster.killed),
            ("PostgreSQL failed over", "the primary", "PostgreSQL", partial(_failed_over, rig)),
            ("machine vanished", _MACHINE, _MACHINE, partial(_vanished, rig)),
            ("machine cut off", _MACHINE, _MACHINE, partial(_cut_off, rig)),
        ]
        for served in (next(processes) for _ in range(5 if faults else 1)):
            target = _MACHINE if served.machine is rig.machine else served.label
            hand.append(("process killed", served.label, target, partial(_process_killed, served)))
        for how, name in zip(CUTS * (3 if faults else 1), links, strict=False):
            hand.append((f"link {how}", f"to {name}", f"to {name}", partial(_cut, rig.links[name], how)))
        chance.shuffle(hand)
        faults += [Fault(*named, chance.uniform(1, longest), happening) for *named, happening in hand]
    return faults[:count]


def _dealt(things, chance):
    while True:
        yield from chance.sample(list(things), len(things))


class Injector:
    def __init__(self, say):
        self.done, self.longest = Counter(), Counter()
        # How many are due, and have no room to start.
        self.waiting = 0
        self._say = say
        self._room = asyncio.Semaphore(AT_ONCE)
        self._targets = defaultdict(asyncio.Lock)

    async def inject(self, fault):
        self.waiting += 1
        async with self._targets[fault.target], self._room:
            self.waiting -= 1
            self._say(f"{fault.kind}: {fault.name}")
            began = time.monotonic()
            async with fault.happening():
                await asyncio.sleep(fault.seconds)
            self.done[fault.kind] += 1
            self.longest[fault.kind] = max(self.longest[fault.kind], round(time.monotonic() - began))


@asynccontextmanager
async def _process_killed(served):
    served.kill()
    yield
    await restart(served)


@asynccontextmanager
async def _cut(links, how):
    async with AsyncExitStack() as stack:
        for link in links:
            await stack.enter_async_context(link.cut(how))
        yield


@asynccontextmanager
async def _failed_over(rig):
    """The first replica's link drops its connections, as a proxy does. The second replica has to notice by itself."""
    (link,) = rig.links["PostgreSQL"]
    async with rig.cluster.failed_over():
        yield
    link.reset()


@asynccontextmanager
async def _vanished(rig):
    """Its processes die with it, and a new machine is brought up."""
    rig.machine.unplug()
    for served in rig.processes(1):
        served.kill()
    yield
    await _until_its_sessions_have_ended(rig)
    rig.machine.replace()
    await restart(*rig.processes(1))


@asynccontextmanager
async def _cut_off(rig):
    """Its processes live on, and come back after the other replica has taken their locks, jobs and partitions."""
    rig.machine.unplug()
    yield
    await _until_its_sessions_have_ended(rig)
    rig.machine.plug_in()


async def _until_its_sessions_have_ended(rig):
    """Andes asks PostgreSQL for this. Otherwise the machine would keep its locks for two hours."""

    async def sessions():
        await asyncio.sleep(1)
        return await rig.cluster.primary.value(_SESSIONS, rig.machine.address)

    await eventually(sessions, lambda count: count == 0, patience=300)
