import json
from collections.abc import Iterator
from typing import TypeGuard

import structlog

from andes.adapters.kit import Adapter, Context, Feed, Fields, HttpSettings, HttpSystem, Row, Rows, Undeliverable
from andes.hosting import Host
from andes.messaging.envelope import Event
from andes.storage import jobs
from andes.storage.database import Transaction
from andes.telemetry import trace
from andes_contracts import topics
from andes_contracts.events import CustomerSegmentChanged, OrderConfirmed

log = structlog.get_logger()
PURCHASE = "purchase"
_NOT_A_MEMBER = 404
PAGE = 500
# A member's name, address and birthday are not let in.
FIELDS = ("member_no", "tier_cd")


class CrmSettings(HttpSettings):
    # From the CRM's tier codes to segments; "" for none. Without it, a code is the segment's name.
    segments: dict[str, str] | None = None

    def translate(self, row: Fields) -> Iterator[CustomerSegmentChanged]:
        segment = row.optional_identifier("tier_cd")
        if segment and self.segments is not None:
            if segment not in self.segments:
                raise Undeliverable("tier_cd has a value that the mapping does not list")
            segment = self.segments[segment] or None
        yield CustomerSegmentChanged(
            customer_id=row.identifier("member_no"),
            segment=segment,
            changed_at=row.record.changed_at,
            sequence=row.record.sequence,
        )


def _earns_points(event: topics.OrderEventsData) -> TypeGuard[OrderConfirmed]:
    return isinstance(event, OrderConfirmed) and event.customer_id is not None


class _Crm:
    def __init__(self, host: Host, api: HttpSystem) -> None:
        self._clock = host.clock
        self._api = api

    async def members(self, cursor: int | None) -> Rows:
        _, page = await self._api.call("GET", "/members", query={"after_rev": cursor or 0, "max": PAGE})
        members, now = page["members"], self._clock.now()
        rows = [Row(number := str(member.get("member_no")), member, now, id=number) for member in members]
        return Rows(rows, members[-1]["rev"] if members else cursor, len(members) == PAGE)

    async def on_order_events(self, tx: Transaction, events: list[Event[topics.OrderEventsData]]) -> None:
        for event in events:
            if _earns_points(order := event.data):
                purchase = {"member_no": order.customer_id, "amt": order.total.amount, "ccy": order.total.currency}
                with trace.following(event.trace):
                    jobs.ensure(tx, PURCHASE, order.order_id, self._clock.now(), json.dumps(purchase))

    async def send_purchase(self, job: jobs.Job) -> None:
        # The CRM keeps one purchase for each reference, so a retry earns no second points.
        path, purchase = f"/purchases/{job.key}", json.loads(job.payload or "")
        status, _ = await self._api.call("PUT", path, body=purchase, refusals=(400, _NOT_A_MEMBER, 409, 422))
        if status >= 400 and status != _NOT_A_MEMBER:
            log.error("the CRM refused a purchase", alert=True, orderId=job.key, status=status)


def _mount(context: Context, settings: CrmSettings) -> None:
    host = context.host
    crm = _Crm(host, HttpSystem("the CRM", settings, context))
    Feed(host, "members", FIELDS, settings.translate).follow(crm.members, settings.poll_interval)
    host.consume(topics.ORDER_EVENTS, crm.on_order_events, only=_earns_points)
    host.work(PURCHASE, crm.send_purchase, at_once=settings.limits.at_once)


ADAPTER = Adapter(CrmSettings, _mount, feeds=("members",))
