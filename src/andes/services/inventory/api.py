"""The REST handlers that show stock to partners, and take sales from stores."""

from collections import Counter
from datetime import datetime
from typing import cast

from andes.platform.http.call import Call
from andes.platform.runtime.clock import Clock
from andes.services.inventory.availability_json import availability_json
from andes.services.inventory.domain import availability
from andes.services.inventory.domain.availability import PublishedLevel
from andes.services.inventory.domain.locations import Coordinates
from andes.services.inventory.domain.store_sales import Sale, SaleKey
from andes.services.inventory.pools import Pools
from andes.services.inventory.repository.aging import AgingRepository
from andes.services.inventory.repository.levels import LevelRepository
from andes.services.inventory.store_sales import SaleOutcome, StoreSales
from andes.shared.caller import ANY_STORE
from andes.shared.channels import Channels
from andes.shared.phrases import phrase
from andes.shared.problems import FieldProblem, Problem, invalid
from andes_contracts import models, routes
from andes_contracts.enums import StockStatus
from andes_contracts.models import Stock, StockChangePage, StockList
from andes_contracts.problems import Code, FieldCode
from andes_contracts.routes import Reply

_CACHED_BRIEFLY = {"Cache-Control": "private, max-age=2"}


class InventoryApi(routes.InventoryApi[Call]):
    def __init__(
        self,
        clock: Clock,
        levels: LevelRepository,
        aging: AgingRepository,
        pools: Pools,
        sales: StoreSales,
        channels: Channels,
    ) -> None:
        self._clock = clock
        self._levels = levels
        self._aging = aging
        self._pools = pools
        self._sales = sales
        self._channels = channels

    async def get_stock(self, call: Call, *, sku: list[str], store_id: str, channel: str | None) -> Reply[StockList]:
        channel, skus = call.caller.channel(channel), dict.fromkeys(sku)
        call.caller.check_store(store_id, "storeId")
        levels = await self._levels.find(skus, store_id)
        now, policy = self._clock.now(), self._channels[channel]
        found = [levels[wanted] for wanted in skus if wanted in levels]
        stock = StockList(
            items=[
                self._stock(level, channel, now, withheld=bool(availability.why_withheld(level.freshness, policy, now)))
                for level in found
            ],
            not_found=[wanted for wanted in skus if wanted not in levels],
        )
        return Reply(stock, headers=_CACHED_BRIEFLY)

    async def list_stock_changes(
        self, call: Call, *, store_id: str | None, channel: str | None, limit: int, cursor: str | None
    ) -> Reply[StockChangePage]:
        channel = call.caller.channel(channel)
        if store_id:
            call.caller.check_store(store_id, "storeId")
        stores = {store_id} if store_id else call.caller.stores
        policy, now = self._channels[channel], self._clock.now()
        more_to_mark = await self._aging.mark_levels(self._channels, now)
        locations = None if ANY_STORE in stores else sorted(stores)
        page = await self._levels.changes(locations, (channel, availability.feed_terms(policy)), cursor, limit)
        items = [
            self._stock(
                level,
                channel,
                now,
                withheld=availability.is_withheld_in_change_feed(level.freshness, level.too_old_for, policy),
            )
            for level in page.levels
        ]
        return Reply(StockChangePage(items=items, next_cursor=page.next_cursor, has_more=page.has_more or more_to_mark))

    async def list_locations(self, call: Call) -> Reply[models.LocationList]:
        items = [
            models.Location(
                store_id=each.id,
                name=each.name,
                type=each.type,
                latitude=each.coordinates.latitude if each.coordinates else None,
                longitude=each.coordinates.longitude if each.coordinates else None,
                ships=each.ships,
                pickup=each.pickup,
                priority=each.priority,
            )
            for each in await self._pools.locations(call.caller.stores)
        ]
        return Reply(models.LocationList(items=items))

    async def get_availability(
        self, call: Call, *, sku: list[str], near: str | None, channel: str | None
    ) -> Reply[models.AvailabilityList]:
        channel, point = call.caller.channel(channel), _point(near) if near else None
        found = await self._pools.availability(dict.fromkeys(sku), call.caller.stores, channel, point)
        return cast("Reply[models.AvailabilityList]", Reply(availability_json(found), headers=_CACHED_BRIEFLY))

    async def list_availability_changes(
        self, call: Call, *, channel: str | None, limit: int, cursor: str | None
    ) -> Reply[models.AvailabilityChangePage]:
        return Reply(await self._pools.changes(call.caller.stores, call.caller.channel(channel), cursor, limit))

    async def report_store_sale(self, call: Call, *, body: models.StoreSale) -> Reply[None]:
        call.caller.check_store(body.store_id, "storeId")
        now, units = self._clock.now(), Counter[str]()
        for line in body.lines:
            units[line.sku] += line.quantity
        # A till's clock may be ahead, but the sale has happened by now.
        sold_at = min(body.sold_at or now, now)
        if sold_at < availability.UNKNOWN_TIME:
            raise invalid("soldAt", FieldCode.INVALID)
        if (
            await self._sales.report(Sale(SaleKey(body.store_id, body.sale_id), sold_at, units))
            is SaleOutcome.ID_REUSED
        ):
            reason = {"reason": phrase("this store has used the id before, for a sale of other units")}
            raise Problem(Code.IDEMPOTENCY_KEY_REUSED, [FieldProblem("saleId", FieldCode.REFUSED, reason)])
        return Reply(None, 202)

    def _stock(self, level: PublishedLevel, channel: str, now: datetime, *, withheld: bool) -> Stock:
        policy = self._channels[channel]
        buffer = availability.buffer_for(policy, level.sku, level.safety_buffer)
        available = 0 if withheld else policy.visible(level.unreserved - buffer)
        return Stock(
            sku=level.sku,
            store_id=level.location_id,
            channel=channel,
            available=available,
            status=StockStatus.IN_STOCK if available else StockStatus.OUT_OF_STOCK,
            as_of=level.freshness.as_of,
            stale=policy.is_stale(level.freshness.as_of, now),
        )


def _point(near: str) -> Coordinates:
    point = Coordinates(*map(float, near.split(",")))
    if abs(point.latitude) > 90 or abs(point.longitude) > 180:
        raise Problem(
            Code.VALIDATION_ERROR, [FieldProblem("near", FieldCode.WRONG_FORMAT, {"expected": "coordinates"})]
        )
    return point
