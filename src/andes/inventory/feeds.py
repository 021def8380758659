"""Applies stock counts and their feed's progress."""

import structlog

from andes.inventory import rules, store
from andes.inventory.dispatches import consume_soon
from andes.inventory.rules import Place
from andes.messaging import progress
from andes.messaging.envelope import Event
from andes.runtime.clock import Clock
from andes.storage.database import Transaction
from andes_contracts.events import StockFeedProgressed, StockLevelChanged
from andes_contracts.topics import StockLevelsData

log = structlog.get_logger()


class Feeds:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    async def on_stock_levels(self, tx: Transaction, events: list[Event[StockLevelsData]]) -> None:
        now = self._clock.now()
        if levels := [event.data for event in events if isinstance(event.data, StockLevelChanged)]:
            counts = await store.lock_counts(tx, {Place(level.sku, level.location_id) for level in levels})
            for level in levels:
                place = Place(level.sku, level.location_id)
                counts[place] = rules.after_count(counts.get(place), level, now)
            await store.put_counts(tx, counts, now)
        if doubtful := [level.sku for level in levels if rules.is_doubtful(level, now)]:
            log.error("counts with a doubtful time", alert=True, count=len(doubtful), skus=doubtful[:10])
        for event in events:
            if isinstance(event.data, StockFeedProgressed):
                await progress.record(tx, event.data.feed, event.data.as_of, event.data.held_back, event.message, now)
        await consume_soon(tx, now)
