"""Finds our order for a WMS that knows it only by the OMS's id, which we may learn after the parcel has left."""

from datetime import datetime, timedelta

from andes.adapters.kit import Feed
from andes.adapters.wms import repository
from andes.platform.db.database import Database, Transaction
from andes.platform.events.envelope import Event
from andes.platform.events.outbox import emit
from andes.platform.runtime.clock import Clock
from andes_contracts.events import OmsOrderRegistered, RawRecord
from andes_contracts.topics import OmsEventsData

REFERENCES_KEPT_FOR = timedelta(days=365)
# A warehouse ships other systems' orders too, so a row that matches no order of ours is not an error. It is kept for
# this long in case its order turns up.
PARKED_FOR = timedelta(days=30)


class FeedByOmsId(Feed):
    async def _ready(self, tx: Transaction, records: list[RawRecord]) -> list[RawRecord]:
        await repository.lock_references(tx)
        order_ids = await repository.our_order_ids(tx, [record.key for record in records])
        if unknown := [record for record in records if record.key not in order_ids]:
            await repository.park(tx, unknown, self.host.clock.now())
        return [
            record.model_copy(update={"key": order_ids[record.key]}) for record in records if record.key in order_ids
        ]


class FeedByOurId(Feed):
    async def _ready(self, tx: Transaction, records: list[RawRecord]) -> list[RawRecord]:
        return [record for record in records if record.key.startswith("ord_")]


class References:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    async def on_oms_events(self, tx: Transaction, events: list[Event[OmsEventsData]]) -> None:
        learnt = {e.data.oms_order_id: e.data.order_id for e in events if isinstance(e.data, OmsOrderRegistered)}
        if not learnt:
            return
        await repository.lock_references(tx)
        parked = await repository.add_references(tx, learnt, self._clock.now())
        await emit(tx, self._clock.now(), *parked)


async def prune(database: Database, now: datetime) -> None:
    await repository.prune(database, references_before=now - REFERENCES_KEPT_FOR, parked_before=now - PARKED_FOR)
