"""Admission control: takes a partner's orders no faster than their sagas end, so that none outlasts its reservation."""

import asyncio
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta

from andes.platform.runtime.clock import Clock
from andes.services.orders.repository.orders import OrderRepository
from andes.shared.channels import Channels
from andes.shared.problems import Problem
from andes_contracts.problems import Code

LOOK_EVERY = timedelta(milliseconds=50)
LONGEST_WAIT_SECONDS = 5
# If no order has been confirmed or cancelled for this long, something is down.
# Refusing orders would not help, so they are kept for later.
STANDSTILL = timedelta(seconds=2)
# While a backlog is worked off, as after an outage, new orders are admitted at this share of the sagas' pace.
SHARE_WHILE_BEHIND = 0.5
# The backlog is held to what the sagas can finish in this share of a reservation's time.
SHARE_OF_RESERVATION = 1 / 3
# However slow the sagas are, the limit above never falls below this many orders.
ALWAYS_ROOM_FOR = 100


@dataclass
class _PartnerQueue:
    # How many more requests may be admitted before the backlog is counted again.
    room: float = 0
    # How many have been admitted, and are still being placed.
    passing: int = 0
    # The reservation time of the channel that the partner used last.
    reservation_time: timedelta = timedelta(0)
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)
    # Runs while any request waits, and admits them as room appears.
    task: asyncio.Task[None] | None = None
    # Whether requests were still waiting after the backlog was last counted.
    is_full: bool = False


class Admission:
    """Makes a few requests wait for room, which only slows a partner that sends one at a time. The rest get 503."""

    def __init__(self, orders: OrderRepository, clock: Clock, channels: Channels, most_pending: int) -> None:
        self._channels = channels
        self._orders = orders
        self._clock = clock
        self._most_pending = most_pending
        self._queues: dict[str, _PartnerQueue] = defaultdict(_PartnerQueue)

    @asynccontextmanager
    async def admitting(self, partner_id: str, channel: str) -> AsyncIterator[None]:
        queue = self._queues[partner_id]
        queue.reservation_time = self._channels[channel].reservation_time
        if queue.room >= 1:
            queue.room -= 1
        else:
            await self._wait(partner_id, queue)
        queue.passing += 1
        try:
            yield
        finally:
            queue.passing -= 1

    def refuse_if_crowded(self, partner_id: str) -> None:
        queue = self._queues[partner_id]
        if queue.is_full and len(queue.waiting) >= self._most_pending / 2:
            raise Problem(Code.DEPENDENCY_UNAVAILABLE)

    async def _wait(self, partner_id: str, queue: _PartnerQueue) -> None:
        self.refuse_if_crowded(partner_id)
        queue.waiting.append(turn := asyncio.get_running_loop().create_future())
        if queue.task is None:
            queue.task = asyncio.create_task(self._admit_waiting(partner_id, queue))
        try:
            async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                await turn
        except TimeoutError:
            raise Problem(Code.DEPENDENCY_UNAVAILABLE) from None
        finally:
            queue.waiting.remove(turn)

    async def _admit_waiting(self, partner_id: str, queue: _PartnerQueue) -> None:
        try:
            while True:
                await self._make_room(partner_id, queue)
                turns = [turn for turn in queue.waiting if not turn.done()]
                let_in = turns[: int(queue.room)]
                for turn in let_in:
                    turn.set_result(None)
                queue.room -= len(let_in)
                queue.is_full = len(let_in) < len(turns)
                if not queue.is_full:
                    return
                await self._clock.sleep(LOOK_EVERY)
        except Exception as error:
            for turn in queue.waiting:
                if not turn.done():
                    turn.set_exception(error)
        finally:
            queue.task, queue.is_full = None, False

    async def _make_room(self, partner_id: str, queue: _PartnerQueue) -> None:
        """Works out how many more may pass. It counts in the database, since any replica may run a saga."""
        passing = queue.passing
        pending, ended = await self._orders.backlog(partner_id, self._most_pending, self._clock.now() - STANDSTILL)
        # This many orders, at the sagas' present pace, will be confirmed well before their reservations end.
        in_time = ended * (queue.reservation_time / STANDSTILL) * SHARE_OF_RESERVATION
        limit = min(self._most_pending, max(ALWAYS_ROOM_FOR, in_time))
        if not ended:
            queue.room = max(0, limit - passing)
        elif pending < limit:
            queue.room = max(0, limit - pending - passing)
        else:
            queue.room += ended * (LOOK_EVERY / STANDSTILL) * SHARE_WHILE_BEHIND
