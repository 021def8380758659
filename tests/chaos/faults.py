"""What goes wrong, and when. The seed fixes the faults, their order and their lengths, but not what they interrupt."""

import asyncio
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

import psutil

from tests.chaos.links import CUTS
from tests.chaos.rig import restart

AT_ONCE = 2


class Fault(NamedTuple):
    kind: str
    target: str
    seconds: float
    # Gives a context, within which the fault lasts.
    happening: object


def plan(rig, chance, count, longest):
    """Each eight have one of each kill and each cut, so that even a short run meets them all."""
    installation, faults = rig.installation, []
    processes, links = _dealt(installation.served, chance), _dealt(rig.links, chance)
    while len(faults) < count:
        hand = [
            ("Kafka killed", "Kafka", partial(_kafka_killed, rig.kafka)),
            ("PostgreSQL killed", "PostgreSQL", partial(_postgres_killed, installation)),
            *(("process killed", p.label, partial(_process_killed, p)) for p in (next(processes), next(processes))),
            *((f"link {how}", name := next(links), partial(rig.links[name].cut, how)) for how in CUTS),
        ]
        chance.shuffle(hand)
        faults += [Fault(kind, target, chance.uniform(1, longest), happening) for kind, target, happening in hand]
    return faults[:count]


def _dealt(things, chance):
    while True:
        yield from chance.sample(list(things), len(things))


class Injector:
    def __init__(self, say):
        self.done = Counter()
        self._say = say
        self._room = asyncio.Semaphore(AT_ONCE)
        self._targets = defaultdict(asyncio.Lock)

    async def begin(self, fault, tasks):
        """Returns once it has room to start."""
        await self._room.acquire()
        await self._targets[fault.target].acquire()
        tasks.create_task(self._inject(fault))

    async def _inject(self, fault):
        self._say(f"{fault.kind}: {fault.target}, for {fault.seconds:.1f} s")
        async with fault.happening():
            await asyncio.sleep(fault.seconds)
        self.done[fault.kind] += 1
        self._targets[fault.target].release()
        self._room.release()


@asynccontextmanager
async def _process_killed(served):
    served.kill()
    yield
    await restart(served)


@asynccontextmanager
async def _kafka_killed(kafka):
    kafka.kill()
    yield
    await kafka.start()


@asynccontextmanager
async def _postgres_killed(installation):
    postmaster = psutil.Process(int((installation.folder / "layer/postmaster.pid").read_text().split()[0]))
    postmaster.suspend()
    for process in (*postmaster.children(), postmaster):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    yield
    await installation.postgres.ensure_running()
