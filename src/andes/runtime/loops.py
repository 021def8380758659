"""Background work that outlives its own failures."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta

import structlog

from andes.runtime.clock import Clock

Loop = Callable[[], Awaitable[object]]
log = structlog.get_logger()

# Loops wake on notification. They also look this often, for what a replica that died left behind.
POLL = timedelta(seconds=4)


@dataclass(frozen=True)
class Backoff:
    longest: timedelta
    first: timedelta = timedelta(milliseconds=250)

    def after(self, failures: int) -> timedelta:
        doubled = self.first * (1 << min(failures - 1, 20))
        return min(doubled, self.longest) * random.uniform(0.75, 1)


def every(interval: timedelta, clock: Clock, step: Loop) -> Loop:
    async def loop() -> None:
        while True:
            await step()
            await clock.sleep(interval)

    return loop


@asynccontextmanager
async def in_background(loops: Mapping[str, Loop], clock: Clock) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(_keep_running(name, loop, clock), name=name) for name, loop in loops.items()]
    try:
        yield
    finally:
        await cancel(tasks)


async def cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _keep_running(name: str, loop: Loop, clock: Clock) -> None:
    backoff, failures = Backoff(longest=POLL), 0
    task = asyncio.current_task()
    # Clean-up that fails can replace a cancellation with another error.
    while task and not task.cancelling():
        started = clock.now()
        try:
            await loop()
        except Exception as error:
            failures = failures + 1 if clock.now() - started < POLL else 1
            log.warning("loop failed", loop=name, error=error)
            if not task.cancelling():
                await clock.sleep(backoff.after(failures))
