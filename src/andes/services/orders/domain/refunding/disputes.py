"""The rule for chargebacks. A disputed amount counts as given back, so refunds withhold it until it is won."""

from datetime import datetime
from decimal import Decimal

from andes.services.orders.domain import messages
from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.refunding.balance import Dispute
from andes.shared.frozen import replace
from andes.shared.payment_gateway import DisputeStatus
from andes_contracts import events


def on_changed(order: Order, event: events.DisputeChanged, now: datetime) -> Decision:
    dispute = Dispute(
        id=event.dispute_id,
        amount=Decimal(event.amount),
        status=DisputeStatus(event.status),
        reason=event.reason,
        opened_at=event.opened_at,
        changed_at=event.occurred_at,
        method=event.method,
        gateway=event.gateway,
        attempt=event.attempt,
        is_surplus=event.is_surplus,
    )
    by_id = {each.id: each for each in order.disputes}
    if dispute.id in by_id and not _is_news(by_id[dispute.id], dispute):
        return Decision(order)
    by_id[dispute.id] = dispute
    decision = refunds.rebalance(order, replace(order, disputes=tuple(by_id.values())), now)
    amount, shown = messages.money_of(order, dispute.amount), messages.dispute_of(order, dispute)
    return decision.announce(events.OrderDisputed(**decision.next_header(), amount=amount, dispute=shown))


def _is_news(known: Dispute, heard: Dispute) -> bool:
    """Whether `heard` replaces `known`.

    A win is final. A lost dispute can reopen on appeal, so the later status wins.
    """
    if known.status in (heard.status, DisputeStatus.WON):
        return False
    return heard.status is DisputeStatus.WON or heard.changed_at > known.changed_at
