"""Stands in for the ERP and WMS with their adapters: it publishes canonical events itself."""

import asyncio
from collections.abc import Sequence
from datetime import timedelta

from andes.hosting import Host
from andes.messaging.outbox import emit
from andes.runtime.ids import new_id
from andes.sandbox.flags import Flags
from andes_contracts import events, topics
from andes_contracts.models import PriceSetting, StockSetting

HEARTBEAT = timedelta(seconds=5)


class Feeds:
    def __init__(self, host: Host, flags: Flags) -> None:
        self._host = host
        self._flags = flags
        # Progress must never be published ahead of a change that is older than it.
        self._turn = asyncio.Lock()
        host.repeat("feeds", HEARTBEAT, self._publish_progress)

    async def set_prices(self, items: Sequence[PriceSetting]) -> None:
        self._flags.require_up("erp")
        async with self._turn, self._host.database.transaction() as tx:
            now = self._host.clock.now()
            new = await tx.fetch(
                "INSERT INTO erp_products SELECT unnest($1::text[]) ON CONFLICT DO NOTHING RETURNING sku",
                [item.sku for item in items],
            )
            names = {row["sku"]: None for row in new} | {item.sku: item.name for item in items if item.name}
            for sku, name in names.items():
                emit(tx, now, events.ProductChanged(sku=sku, name=name, active=True, changed_at=now, sequence=0))
            for sequence, item in enumerate(items):
                price = events.PriceChanged(
                    sku=item.sku,
                    unit_price=item.unit_price,
                    currency=item.currency,
                    price_version=new_id("pv_"),
                    correction=item.correction,
                    changed_at=now,
                    sequence=sequence,
                )
                emit(tx, now, price)
        await self._until_applied(topics.PRICES.address, "pricing", "orders")

    async def set_stock(self, items: Sequence[StockSetting]) -> None:
        self._flags.require_up("wms")
        async with self._turn, self._host.database.transaction() as tx:
            now = self._host.clock.now()
            for sequence, item in enumerate(items):
                level = events.StockLevelChanged(
                    sku=item.sku,
                    location_id=item.store_id,
                    on_hand=item.on_hand,
                    feed="wms",
                    wms_as_of=now,
                    sequence=sequence,
                )
                emit(tx, now, level)
        await self._until_applied(topics.STOCK_LEVELS.address, "inventory")

    async def _publish_progress(self) -> None:
        async with self._turn, self._host.database.transaction() as tx:
            now = self._host.clock.now()
            if not self._flags.is_down("erp"):
                emit(tx, now, events.PriceFeedProgressed(as_of=now))
            if not self._flags.is_down("wms"):
                emit(tx, now, events.StockFeedProgressed(feed="wms", as_of=now))

    async def _until_applied(self, topic: str, *groups: str) -> None:
        await self._host.relay.drain()
        published = self._host.clock.now()
        for group in groups:
            while (lag := await self._host.transport.lag(group, topic)) and lag.oldest <= published:  # noqa: ASYNC110
                await asyncio.sleep(0.005 if lag.waiting < 100 else 0.05)
