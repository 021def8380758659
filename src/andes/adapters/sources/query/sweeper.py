"""Times the sweeps, which find what polling cannot see: rows that were deleted, or changed without `updated_at`."""

from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

import structlog

from andes.adapters.kit import held_reads, repository
from andes.adapters.sources.query.activity import Watcher
from andes.adapters.sources.settings import SourceSettings
from andes.platform.host import Host

log = structlog.get_logger()


class Sweeper:
    def __init__(
        self, host: Host, settings: SourceSettings, watcher: Watcher, sweep: Callable[[], Awaitable[None]]
    ) -> None:
        self._database = host.database
        self._clock = host.clock
        self._system = settings.SYSTEM
        self._watcher = watcher
        self._sweep = sweep
        self._interval = timedelta(seconds=settings.sweep_seconds)

    async def run(self) -> None:
        while True:
            due = await self._sweep_if_due()
            await self._clock.sleep(min(due - self._clock.now(), held_reads.RETRY_AFTER))

    async def _sweep_if_due(self) -> datetime:
        """Returns when the next is due. The time is stored, so neither replicas nor restarts add to the load."""
        async with self._database.advisory_lock("sweep"):
            now, stored = self._clock.now(), await repository.cursor(self._database, "swept")
            is_held = bool(await held_reads.listing(self._database))
            interval = min(self._interval, held_reads.RETRY_AFTER) if is_held else self._interval
            if stored and (last := datetime.fromisoformat(stored)) <= now < last + interval:
                return last + interval
            # While the system cannot be read, this cheap query fails and the sweep stays due. Once the time is stored,
            # a failed sweep waits for the next interval.
            await self._watcher.activity()
            await repository.move_cursor(self._database, "swept", now.isoformat())
            # Until the first load has ended there is nothing to compare with.
            if await repository.cursor(self._database, "horizon"):
                try:
                    await self._sweep()
                except Exception as error:
                    log.error("a sweep failed", alert=True, system=self._system, error=error)
            return now + interval
