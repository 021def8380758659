"""Rules for refunds that were made at the gateway without Andes."""

from datetime import datetime
from decimal import Decimal

from andes.services.orders.domain.decision import Decision, Impossible
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.refunding.balance import OutsideRefund
from andes.shared.frozen import replace
from andes.shared.phrases import phrase
from andes_contracts import events


def on_found(order: Order, event: events.OutsideRefundFound, now: datetime) -> Decision:
    known = next((refund for refund in order.outside_refunds if refund.reference == event.reference), None)
    if known is None:
        refund = OutsideRefund(event.reference, Decimal(event.amount), now, event.failed, paid_at=event.occurred_at)
        decision = _put(order, refund, now)
        return decision if event.failed else refunds.announce(decision, events.OrderRefunded, refund.id, refund.amount)
    if known.failed or not event.failed:
        return Decision(order)
    decision = _put(order, replace(known, failed=True, failed_at=now), now)
    return refunds.announce(decision, events.OrderRefundFailed, known.id, known.amount)


def mark_as_goodwill(order: Order, refund_id: str | None, now: datetime) -> Decision:
    """Marks an outside refund as a gift. With no id, it marks the order's only outside refund."""
    standing = [refund for refund in order.outside_refunds if not refund.failed]
    meant = [refund for refund in standing if refund_id in (None, refund.id, refund.reference)]
    if not meant:
        raise Impossible(phrase("this order has no such refund that was made at the gateway"))
    if meant[1:]:
        raise Impossible(
            phrase("say which refund is meant: {refunds}", refunds=", ".join(refund.id for refund in meant))
        )
    if meant[0].goodwill:
        return Decision(order)
    decision = _put(order, replace(meant[0], goodwill=True), now)
    return decision.announce(events.OrderRefundMarkedAsGoodwill(**decision.next_header(), refund_id=meant[0].id))


def _put(order: Order, refund: OutsideRefund, now: datetime) -> Decision:
    """Adds or replaces an outside refund. If it has stopped counting, what was withheld because of it is paid now."""
    by_reference = {each.reference: each for each in (*order.outside_refunds, refund)}
    return refunds.rebalance(order, replace(order, outside_refunds=tuple(by_reference.values())), now)
