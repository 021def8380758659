"""The driver for an OMS whose HTTP API is described in configuration. The fixed API is one such description."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from andes.adapters.kit import (
    Address,
    AlreadyCancelled,
    CancelOmsLines,
    ChangeOmsAddress,
    Changes,
    DeliveryDetails,
    DriverContext,
    HttpSystem,
    OmsDriver,
    OmsOrder,
    RecordOmsRefund,
    Refused,
    RegisterOrder,
    StatusChange,
    Unavailable,
)
from andes.adapters.kit.mapping.caller import Item, MappedCaller, field, mapped_at, objects, required_field
from andes.adapters.kit.mapping.errors import MappingError
from andes.adapters.kit.mapping.expressions import number
from andes.adapters.oms import mapping, order_values
from andes.shared.phrases import phrase

# A page for finding one order. Few other ids differ from its id only in the last character.
_SMALL_PAGE = 5


class MappedOms(OmsDriver):
    settings_class = mapping.MappedOmsSettings
    settings: mapping.MappedOmsSettings

    def __init__(self, settings: mapping.MappedOmsSettings, context: DriverContext) -> None:
        super().__init__(settings, context)
        self._caller = MappedCaller(HttpSystem("the OMS", settings, context))
        self.statuses = settings.statuses.meanings()
        self.is_idempotent = settings.find is None
        if log := settings.changes:
            self.log_name = log.name
            self.field_names = {name: found.source for name in StatusChange._fields if (found := getattr(log, name))}

    async def create(self, order: RegisterOrder, details: DeliveryDetails) -> str:
        call = self.settings.create
        with mapped_at("adapters.oms.create"):
            status, reply = await self._caller.write(call, order_values.of(order, details), call.cancelled)
            if status in call.cancelled:
                raise AlreadyCancelled
            if call.oms_order_id:
                return required_field(call, "oms_order_id", reply)
        for found in await self.find(order.order_id):
            if found.oms_order_id:
                return found.oms_order_id
        raise Unavailable(phrase("the OMS has taken the order, but does not show it yet"))

    async def find(self, order_id: str) -> Sequence[OmsOrder]:
        call = self.settings.find
        assert call is not None
        with mapped_at("adapters.oms.find"):
            items = await self._caller.look_up(call, order_id)
            return [_order(call, i)._replace(oms_order_id=required_field(call, "oms_order_id", i)) for i in items]

    async def cancel(self, order_id: str, oms_order_id: str | None) -> bool:
        if self.settings.cancel is None:
            return False
        with mapped_at("adapters.oms.cancel"):
            try:
                await self._caller.write(self.settings.cancel, {"orderId": order_id, "omsOrderId": oms_order_id})
            except Refused:
                return False
        return True

    async def cancel_imported(self, order_id: str, oms_order_id: str) -> bool:
        if (call := self.settings.cancel_imported) is None:
            return self.settings.cancels_by_oms_id and await self.cancel(order_id, oms_order_id)
        with mapped_at("adapters.oms.cancel_imported"):
            try:
                await self._caller.write(call, {"orderId": order_id, "omsOrderId": oms_order_id})
            except Refused:
                return False
        return True

    async def change_amount_to_collect(
        self, order_id: str, oms_order_id: str | None, revision: int, amount: str
    ) -> None:
        values = {"orderId": order_id, "omsOrderId": oms_order_id, "revision": revision, "amountToCollect": amount}
        await self._write("change_collection", values)

    async def cancel_lines(self, change: CancelOmsLines) -> None:
        await self._write("line_cancellation", change.model_dump(mode="json"))

    async def change_address(self, change: ChangeOmsAddress, address: Address) -> None:
        await self._write("address_change", order_values.of_address_change(change, address))

    async def record_refund(self, refund: RecordOmsRefund) -> None:
        await self._write("refund", refund.model_dump(mode="json"))

    async def _write(self, name: str, values: dict[str, Any]) -> None:
        if (call := getattr(self.settings, name)) is None:
            raise Refused("NOT_MAPPED")
        with mapped_at(f"adapters.oms.{name}"):
            await self._caller.write(call, values)

    async def changes(self, cursor: Any) -> Changes[StatusChange]:
        if (call := self.settings.changes) is None:
            return Changes((), cursor)
        with mapped_at("adapters.oms.changes"):
            items, after, has_more = await self._caller.changes(call, cursor)
            return Changes([_change(call, item) for item in items], after, has_more)

    def orders(self) -> AsyncIterator[Sequence[OmsOrder]] | None:
        return self._pages(self.settings.orders) if self.settings.orders else None

    async def _pages(self, call: mapping.Orders) -> AsyncIterator[Sequence[OmsOrder]]:
        with mapped_at("adapters.oms.orders"):
            async for items in self._caller.pages(call):
                yield [_order(call, i) for i in items if (field(call, "order_id", i) or "").startswith("ord_")]

    def orders_between(self, first_id: str, last_id: str) -> AsyncIterator[Sequence[OmsOrder]] | None:
        call = self.settings.orders
        return self._pages_between(call, first_id, last_id) if call and call.sorted_by_order_id else None

    async def _pages_between(self, call: mapping.Orders, first: str, last: str) -> AsyncIterator[Sequence[OmsOrder]]:
        # The listing begins after its cursor, and an id without its last character sorts just before that id.
        after, size = first[:-1], _SMALL_PAGE if first == last else call.page_size
        with mapped_at("adapters.oms.orders"):
            async for items in self._caller.pages(call.model_copy(update={"first_page": after, "page_size": size})):
                listed = [(field(call, "order_id", item) or "", item) for item in items]
                ours = [after, *(order_id for order_id, _ in listed if order_id.startswith("ord_"))]
                if ours != sorted(ours):
                    raise MappingError("the system listed its orders in another order", "sorted_by_order_id")
                after = ours[-1]
                yield [_order(call, item) for order_id, item in listed if first <= order_id <= last]
                if listed and listed[-1][0] >= last:
                    return


def _order(call: mapping.Find | mapping.Orders, item: Item) -> OmsOrder:
    total, currency = (required_field(call, key, item) if call.total else None for key in ("total", "currency"))
    if total and number(total) is None:
        raise MappingError("finds something other than a number in the reply", "total")
    return OmsOrder(
        order_id=required_field(call, "order_id", item),
        status=required_field(call, "status", item),
        oms_order_id=field(call, "oms_order_id", item),
        total=total,
        currency=currency,
    )


def _change(call: mapping.Changes, item: Item) -> StatusChange:
    lines = objects(call, "lines", item) if call.lines else []
    return StatusChange(
        # An order from another source has an empty reference. If the field is not there at all, the mapping may be
        # wrong, so that change has None, and becomes a dead letter.
        order_id=field(call, "order_id", item) or (None if call.order_id.is_absent_from(item) else ""),
        status=field(call, "status", item),
        oms_order_id=field(call, "oms_order_id", item),
        change_id=field(call, "change_id", item),
        sequence=field(call, "sequence", item),
        code=field(call, "code", item),
        lines=[(field(call, "line_id", line), field(call, "quantity", line)) for line in lines],
        location_id=field(call, "location_id", item),
        shipment_id=field(call, "shipment_id", item),
        tracking_number=field(call, "tracking_number", item),
        requested_as=field(call, "requested_as", item),
    )
