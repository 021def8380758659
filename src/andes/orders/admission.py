"""Lets a partner's orders in no faster than its sagas end, so that none waits until its reservation has run out."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import timedelta

from andes.problems import Problem
from andes.runtime.clock import Clock
from andes.storage.database import Database
from andes_contracts.problems import Code

LOOK_EVERY = timedelta(milliseconds=50)
LONGEST_WAIT_SECONDS = 5
# If no payment has ended for this long, something is down. Refusing orders would not help, so they are kept for later.
STANDSTILL = timedelta(seconds=2)
# What share of the sagas' pace new orders get while a backlog, as after an outage, is worked off.
SHARE_WHILE_BEHIND = 0.5


@dataclass
class _Door:
    # How many may pass before the backlog is looked at again.
    room: float = 0
    passing: int = 0
    waiting: deque[asyncio.Future[None]] = field(default_factory=deque)
    keeper: asyncio.Task[None] | None = None
    # Whether the last look left anyone waiting.
    is_full: bool = False


class Admission:
    """A few requests wait for room, which only slows a partner that sends its orders in turn. The rest get 503."""

    def __init__(self, database: Database, clock: Clock, most_pending: int) -> None:
        self._database = database
        self._clock = clock
        self._most_pending = most_pending
        self._doors: dict[str, _Door] = {}

    @asynccontextmanager
    async def admitting(self, partner_id: str) -> AsyncIterator[None]:
        door = self._doors.get(partner_id) or self._doors.setdefault(partner_id, _Door(self._most_pending))
        if door.room >= 1:
            door.room -= 1
        else:
            await self._wait(partner_id, door)
        door.passing += 1
        try:
            yield
        finally:
            door.passing -= 1

    async def _wait(self, partner_id: str, door: _Door) -> None:
        if door.is_full and len(door.waiting) >= self._most_pending / 2:
            raise Problem(Code.DEPENDENCY_UNAVAILABLE)
        door.waiting.append(turn := asyncio.get_running_loop().create_future())
        if door.keeper is None:
            door.keeper = asyncio.create_task(self._keep(partner_id, door))
        try:
            async with asyncio.timeout(LONGEST_WAIT_SECONDS):
                await turn
        except TimeoutError:
            raise Problem(Code.DEPENDENCY_UNAVAILABLE) from None
        finally:
            door.waiting.remove(turn)

    async def _keep(self, partner_id: str, door: _Door) -> None:
        try:
            while True:
                await self._make_room(partner_id, door)
                turns = [turn for turn in door.waiting if not turn.done()]
                let_in = turns[: int(door.room)]
                for turn in let_in:
                    turn.set_result(None)
                door.room -= len(let_in)
                door.is_full = len(let_in) < len(turns)
                if not door.is_full:
                    return
                await self._clock.sleep(LOOK_EVERY)
        except Exception as error:
            for turn in door.waiting:
                if not turn.done():
                    turn.set_exception(error)
        finally:
            door.keeper, door.is_full = None, False

    async def _make_room(self, partner_id: str, door: _Door) -> None:
        """Counted in the database, so that it holds whichever replica runs the sagas."""
        passing = door.passing
        pending = await self._database.value(
            """
            SELECT count(*) FROM (
                SELECT FROM orders
                WHERE partner_id = $1 AND status = 'PENDING_PAYMENT' AND payment_status <> 'ACTION_REQUIRED'
                ORDER BY id LIMIT $2) AS pending
            """,
            *(partner_id, self._most_pending),
        )
        if pending < self._most_pending:
            door.room = max(0, self._most_pending - pending - passing)
            return
        ended = await self._database.value(
            """
            SELECT count(*) FROM (SELECT * FROM orders WHERE partner_id = $1 AND updated_at > $2 ORDER BY updated_at)
                AS lately
            WHERE status IN ('CONFIRMED', 'CANCELLED') AND payment_reference IS NOT NULL
            """,
            *(partner_id, self._clock.now() - STANDSTILL),
        )
        if ended:
            door.room += ended * (LOOK_EVERY / STANDSTILL) * SHARE_WHILE_BEHIND
        else:
            door.room = max(0, self._most_pending - passing)
