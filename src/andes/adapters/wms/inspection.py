"""The gRPC calls through which reconciliation reads the WMS's counts."""

from collections.abc import AsyncIterator
from contextlib import suppress

from andes.adapters.kit import Undeliverable
from andes.adapters.sources.follower import Follower
from andes.adapters.sources.port import SourceRow, Subject
from andes.adapters.wms.counts import Counts, fields_of, level_of
from andes.adapters.wms.mapping import FEED, ROWS, WmsSettings
from andes.platform.runtime.clock import Clock
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.operations.v1 import Done, RepublishStockRequest, StockRepairServiceBase


class WmsInspection(v1.WmsInspectionServiceBase):
    def __init__(self, follower: Follower, counts: Counts, settings: WmsSettings, clock: Clock) -> None:
        self._follower = follower
        self._counts = counts
        self._settings = settings
        self._clock = clock

    async def list_counts(self, message: v1.ListLevelsRequest) -> AsyncIterator[v1.LevelPage]:
        await self._follower.catch_up()
        async with self._follower.snapshot(self._counts) as table:
            async for page in table.pages(self._settings.page_size):
                yield v1.LevelPage([self._level(place, rows) for place, rows in page.items()])

    def _level(self, place: Subject, rows: list[SourceRow]) -> v1.Level:
        (sku, location), stock, now = place, self._settings.stock, self._clock.now()
        # Distinct bins or lots make one count, even if one of them cannot be read.
        level = v1.Level(sku, location, None, FEED, rows=int(fields_of(stock, place, rows, now).get(ROWS, 1)))
        with suppress(Undeliverable, ValueError):
            level.on_hand = level_of(stock, place, rows, now).on_hand
        return level


class StockRepair(StockRepairServiceBase):
    def __init__(self, follower: Follower, counts: Counts) -> None:
        self._follower = follower
        self._counts = counts

    async def republish_stock(self, message: RepublishStockRequest) -> Done:
        await self._follower.republish(self._counts, [(place.sku, place.location_id) for place in message.places])
        return Done()
