from datetime import datetime

from asyncpg import Record

from andes.caller import ANY_STORE
from andes.channels import Channels
from andes.edge.call import Call
from andes.hosting import Host
from andes.inventory import rules, store
from andes_contracts.enums import StockStatus
from andes_contracts.models import Stock, StockChangePage, StockList
from andes_contracts.routes import Reply


class InventoryApi:
    def __init__(self, host: Host, channels: Channels) -> None:
        self._database = host.database
        self._clock = host.clock
        self._channels = channels

    async def get_stock(self, call: Call, *, sku: list[str], store_id: str, channel: str | None) -> Reply[StockList]:
        channel, skus = call.caller.channel(channel), dict.fromkeys(sku)
        call.caller.check_store(store_id, "storeId")
        levels = await store.levels(self._database, skus, store_id)
        now = self._clock.now()
        stock = StockList(
            items=[self._stock(levels[wanted], channel, now) for wanted in skus if wanted in levels],
            not_found=[wanted for wanted in skus if wanted not in levels],
        )
        return Reply(stock, headers={"Cache-Control": "private, max-age=2"})

    async def list_stock_changes(
        self, call: Call, *, store_id: str | None, channel: str | None, limit: int, cursor: str | None
    ) -> Reply[StockChangePage]:
        channel = call.caller.channel(channel)
        if store_id:
            call.caller.check_store(store_id, "storeId")
        stores = {store_id} if store_id else call.caller.stores
        view = (channel, self._channels[channel].model_dump(include={"visible_cap", "safety_buffer", "sku_buffers"}))
        page = await store.changes(self._database, None if ANY_STORE in stores else sorted(stores), view, cursor, limit)
        now = self._clock.now()
        items = [self._stock(row, channel, now) for row in page.rows]
        return Reply(StockChangePage(items=items, next_cursor=page.next_cursor, has_more=page.has_more))

    def _stock(self, level: Record, channel: str, now: datetime) -> Stock:
        policy = self._channels[channel]
        buffer = rules.buffer_for(policy, level["sku"], level["safety_buffer"])
        available = policy.visible(level["unreserved"] - buffer)
        return Stock(
            sku=level["sku"],
            store_id=level["location_id"],
            channel=channel,
            available=available,
            status=StockStatus.IN_STOCK if available else StockStatus.OUT_OF_STOCK,
            as_of=level["as_of"],
            stale=policy.is_stale(level["as_of"], now),
        )
