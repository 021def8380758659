"""The driver for a CRM whose HTTP API is described in configuration. The fixed API is one such description."""

from typing import Any

from andes.adapters.crm.mapping import MappedCrmSettings
from andes.adapters.kit import Changes, CrmDriver, DriverContext, HttpSystem, Member, NotAMember, Purchase, Reversal
from andes.adapters.kit.mapping.caller import MappedCaller, field, mapped_at


class MappedCrm(CrmDriver):
    settings_class = MappedCrmSettings
    settings: MappedCrmSettings

    def __init__(self, settings: MappedCrmSettings, context: DriverContext) -> None:
        super().__init__(settings, context)
        self._caller = MappedCaller(HttpSystem("the CRM", settings, context))
        self.is_idempotent = settings.purchase is None or settings.purchase.is_safe_to_repeat
        if settings.members:
            self.log_name = settings.members.name
            self.field_names = {name: getattr(settings.members, name).source for name in Member._fields}

    async def members(self, cursor: Any) -> Changes[Member]:
        if (call := self.settings.members) is None:
            return Changes((), cursor)
        with mapped_at("adapters.crm.members"):
            items, after, has_more = await self._caller.changes(call, cursor)
            members = [Member(field(call, "customer_id", item), field(call, "tier", item)) for item in items]
        return Changes(members, after, has_more)

    async def add_purchase(self, purchase: Purchase) -> None:
        if (call := self.settings.purchase) is None:
            return
        with mapped_at("adapters.crm.find_purchase"):
            if (lookup := self.settings.find_purchase) and await self._caller.look_up(lookup, purchase.order_id):
                return
        values = {
            "orderId": purchase.order_id,
            "customerId": purchase.customer_id,
            "amount": purchase.amount,
            "currency": purchase.currency,
        }
        with mapped_at("adapters.crm.purchase"):
            status, _ = await self._caller.write(call, values, call.not_a_member)
        if status in call.not_a_member:
            raise NotAMember

    async def reverse(self, order_id: str, reversal: Reversal) -> None:
        if self.settings.purchase is None or (call := self.settings.reversal) is None:
            return
        values = {
            "orderId": order_id,
            "revision": reversal.revision,
            "cancelled": reversal.is_cancelled,
            "refunded": f"{reversal.refunded:f}",
        }
        with mapped_at("adapters.crm.reversal"):
            await self._caller.write(call, values)
