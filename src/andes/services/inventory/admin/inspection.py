"""Shows stock levels and reservations to the operations service."""

from collections.abc import AsyncIterator

from andes.platform.runtime.clock import Clock
from andes.services.inventory.domain import availability
from andes.services.inventory.repository.inspection import InspectionRepository, LevelDetails
from andes.shared.channels import Channels
from andes_contracts.enums import AttentionKind
from andes_contracts.rpc.andes.inspection import v1
from andes_contracts.rpc.andes.views import v1 as view_messages


class InventoryInspection(v1.InventoryInspectionServiceBase):
    def __init__(self, clock: Clock, repository: InspectionRepository, channels: Channels) -> None:
        self._clock = clock
        self._repository = repository
        self._channels = channels

    async def get_reservation_state(self, message: v1.TimelineRequest) -> v1.ReservationState:
        return v1.ReservationState(message.order_id, await self._repository.reservation_status(message.order_id))

    async def explain_stock(self, message: v1.ExplainStockRequest) -> v1.ExplainStockResponse:
        levels = await self._repository.level_details(message.sku, message.location_id)
        listed = sorted(self._channels) or ["default"]
        channels = [message.channel] if message.channel else listed
        # A channel need not be configured, so an unlisted one counts as known if it has ever reserved stock.
        is_unknown = channels[0] not in listed and not await self._repository.has_reserved_in(channels[0])
        items = [
            view_messages.StockExplanation(
                sku=level.sku,
                store_id=level.location_id,
                on_hand=level.on_hand,
                reserved=level.reserved,
                sold_in_store=level.sold_in_store,
                feed=level.feed,
                as_of=level.freshness.as_of,
                channels=[self._in_channel(level, channel) for channel in channels if not is_unknown],
                holds=[view_messages.StockHold.from_json(hold, ignore_unknown_fields=True) for hold in level.holds],
            )
            for level in levels
        ]
        return v1.ExplainStockResponse(view_messages.StockExplanationList(items, is_unknown, listed))

    async def list_over_reserved(self, message: v1.ListOverReservedRequest) -> v1.OverReservedList:
        levels, total = await self._repository.over_reserved(message.limit)
        return v1.OverReservedList([v1.OverReservedLevel(*level) for level in levels], total)

    async def concerns(self) -> list[v1.Concern]:
        _, total = await self._repository.over_reserved(limit=1)
        return [v1.Concern(AttentionKind.OVER_RESERVED, total)]

    def _in_channel(self, level: LevelDetails, channel: str) -> view_messages.ChannelStock:
        policy, sku, overall = self._channels[channel], level.sku, level.safety_buffer
        buffer = availability.buffer_for(policy, sku, overall)
        withheld = availability.why_withheld(level.freshness, policy, self._clock.now())
        return view_messages.ChannelStock(
            channel=channel,
            buffer=buffer,
            buffer_source="CHANNEL_SKU" if sku in policy.sku_buffers else "CHANNEL" if overall is None else "SKU",
            cap=policy.visible_cap,
            available=0 if withheld else policy.visible(level.on_hand - level.reserved - level.sold_in_store - buffer),
            withheld=withheld,
            stale_seconds=policy.stale_seconds,
            stale=policy.is_stale(level.freshness.as_of, self._clock.now()),
        )

    async def list_unbalanced_levels(
        self, message: v1.ListUnbalancedLevelsRequest
    ) -> AsyncIterator[v1.UnbalancedLevel]:
        now = self._clock.now()
        for level in await self._repository.unbalanced_levels():
            yield v1.UnbalancedLevel(
                sku=level.sku,
                location_id=level.location_id,
                on_hand=level.on_hand,
                reserved=level.reserved,
                in_reservations=level.held,
                count_shortfall=level.shortfall,
                shortfall_age=now - (level.short_since or now),
                sold_in_store=level.sold_in_store,
                in_sales=level.in_sales,
            )

    async def list_levels(self, message: v1.ListLevelsRequest) -> AsyncIterator[v1.LevelPage]:
        async for page in self._repository.level_pages():
            yield v1.LevelPage([v1.Level(*level) for level in page])

    async def list_reservations(self, message: v1.ListReservationsRequest) -> AsyncIterator[v1.ReservationPage]:
        if (selection := message.selection) is None:
            listings = [self._repository.reservation_pages()]
        else:
            listings = [self._repository.reservations_between(each.first, each.last) for each in selection.ranges]
            listings.append(self._repository.reservations_of(selection.order_ids))
        for listing in listings:
            async for page in listing:
                yield v1.ReservationPage([v1.ReservationState(*reservation) for reservation in page])
