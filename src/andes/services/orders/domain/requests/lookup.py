"""What flows learns when it looks an order up, and what a return or a refund would come to."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal

from andes.services.orders.domain import messages
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.refunding import refunds
from andes.services.orders.domain.shipping import parcel_matching
from andes_contracts import events


def look_up(order: Order, command: events.LookUpOrder, now: datetime) -> events.OrderLookedUp:
    text, delivered, refunded = order.purchase.text, order.delivered_units(), order.refunded_units()
    returnable, units = _returnable_units(order), units_of(command.lines)
    return events.OrderLookedUp(
        command_id=command.command_id,
        order_id=order.id,
        status=order.status,
        currency=order.purchase.currency,
        total=text(order.purchase.total),
        refunded=text(order.balance.refunded),
        refundable=text(refunds.most_on_request(order)),
        refund_count=refund_count(order),
        lines=[
            events.LookedUpLine(
                line_id=line.id,
                sku=line.sku,
                quantity=line.quantity,
                unit_price=text(line.unit_price),
                total=text(order.purchase.line_total(line)),
                delivered=delivered[line.id],
                refunded=refunded[line.id],
                returnable=returnable[line.id],
            )
            for line in order.purchase.lines
        ],
        quote=_quote(order, units, command.amount, may_be_free=bool(command.with_facts)),
        facts=_facts(order, units, now) if command.with_facts else None,
    )


def _quote(order: Order, units: Counter[str], asked: str | None, *, may_be_free: bool) -> events.ReturnQuote:
    """Quotes the refund for returning these units or, if there are none, for the amount that is asked."""
    amount, why_not = Decimal(0), ""
    if asked is not None and not units:
        why_not = refunds.why_not(order, Decimal(asked)) or ""
        amount = Decimal(0 if why_not else asked)
    elif code := why_not_returnable(order, units):
        why_not = code
    elif not (amount := refund_for_returning(order, units)) and not may_be_free:
        why_not = "NOTHING_TO_REFUND"
    text = order.purchase.text
    return events.ReturnQuote(
        returnable=not why_not,
        refusal=why_not,
        amount=text(amount),
        refunded_after=text(refunded_after(order, amount)),
        goods=[
            events.QuotedGoods(sku=line.sku, quantity=units[line.id]) for line in order.purchase.lines if units[line.id]
        ],
    )


def why_not_returnable(order: Order, units: Counter[str]) -> str | None:
    if not units or units.keys() - {line.id for line in order.purchase.lines}:
        return "NO_SUCH_LINE"
    if units - order.delivered_units():
        return "NOT_DELIVERED"
    return "ALREADY_RETURNED" if units - _returnable_units(order) else None


def refund_for_returning(order: Order, units: Counter[str]) -> Decimal:
    return min(refunds.worth(order, units), refunds.most_on_request(order))


def refunded_after(order: Order, amount: Decimal) -> Decimal:
    """The refunded total that a flow's limit applies to. Amounts that earlier requests waived count as refunded."""
    return order.balance.refunded_after(amount) + sum(each.waived for each in order.refunds if each.was_requested)


def _returnable_units(order: Order) -> Counter[str]:
    delivered, returned = order.delivered_units(), order.returned_units()
    # In orders stored by version 1, a returned unit's parcel may have moved to another line of its SKU.
    left = order.by_sku(delivered) - order.by_sku(returned)
    return Counter(parcel_matching.allocate(order, left, (delivered - returned) & refunds.unrefunded_units(order)))


def units_of(lines: Iterable[events.LineQuantity] | None) -> Counter[str]:
    units: Counter[str] = Counter()
    for line in lines or ():
        units[line.line_id] += line.quantity
    return units


def refund_count(order: Order) -> int:
    return len(order.refunds) + len(order.outside_refunds)


def _facts(order: Order, units: Counter[str], now: datetime) -> events.OrderFacts:
    purchase = order.purchase
    arrivals = [order.deliveries[parcel.id] for parcel in order.shipments if parcel.id in order.deliveries]
    delivered_at = max(arrivals, default=None)
    since = min(_delivery_times(order, units), default=delivered_at)
    return events.OrderFacts(
        created_at=order.created_at,
        dispatched_at=min((parcel.dispatched_at for parcel in order.shipments), default=None),
        delivered_at=delivered_at,
        # A carrier's clock may be a little ahead of ours.
        days_since_delivery=None if since is None else max(0, (now - since).days),
        channel=purchase.channel,
        fulfillment_type=purchase.fulfillment_type,
        payment_mode=purchase.payment_mode,
        payment_method=order.payment_method,
        charges=messages.charges_of(purchase),
        charges_total=purchase.text(purchase.charges_total()),
    )


def _delivery_times(order: Order, units: Counter[str]) -> list[datetime]:
    """When the parcels with these units arrived.

    Units of one line cannot be told apart, so each return is taken to be of the newest that the customer had.
    """
    delivered = (parcel for parcel in order.shipments if parcel.id in order.deliveries and not parcel.failure)
    kept = [(order.deliveries[parcel.id], Counter(parcel.units)) for parcel in delivered]
    kept.sort(key=lambda pair: pair[0], reverse=True)

    def take(wanted: Counter[str], by: datetime | None) -> list[datetime]:
        times = []
        for at, there in kept:
            if (by is None or at <= by) and (taken := wanted & there):
                wanted = wanted - taken
                there.subtract(taken)
                times.append(at)
        return times

    for refund in order.refunds:
        if refund.was_requested:
            take(Counter(refund.units), refund.created_at)
    return take(units, None)
