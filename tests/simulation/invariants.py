"""What must hold after every change, and what must hold once all is quiet."""

from collections import Counter
from decimal import Decimal

from andes.services.inventory.domain.reservations import Status
from andes.services.orders.domain.refunding import refund_audit
from andes_contracts import events
from andes_contracts.enums import OrderStatus, PaymentMode, PaymentStatus
from tests.simulation.process import DEPOT
from tests.simulation.world import Broken

_MAY_BECOME = {
    OrderStatus.PENDING_PAYMENT: set(OrderStatus),
    OrderStatus.CONFIRMED: set(OrderStatus) - {OrderStatus.PENDING_PAYMENT},
    OrderStatus.DISPATCHED: {OrderStatus.DISPATCHED, OrderStatus.DELIVERED, OrderStatus.CANCELLED},
    OrderStatus.DELIVERED: {OrderStatus.DELIVERED},
    OrderStatus.CANCELLED: {OrderStatus.CANCELLED},
}
_ONCE = (events.OrderAccepted, events.OrderPaid, events.OrderConfirmed, events.OrderCancelled, events.OrderDelivered)
_LIVE = (Status.HELD, Status.CONFIRMED)


def require(holds, otherwise, subject):
    if not holds:
        raise Broken(f"{otherwise}: {subject}")


def check_stock(inventory, wms):
    live, promised = dict.fromkeys(wms.shelf, 0), dict.fromkeys(wms.shelf, 0)
    for order_id, reservation in inventory.reservations.items():
        if reservation.status in _LIVE:
            for place, line in inventory.lines[order_id].items():
                live[place] += line.quantity - line.released - line.consumed
                promised[place] += line.quantity - line.released - wms.left[order_id][place]
                is_kept = wms.left[order_id][place] <= line.quantity - line.released or place.location_id == DEPOT
                require(is_kept, "units left a location that had released them", order_id)
    for place, on_hand in wms.shelf.items():
        require(promised[place] <= on_hand, "more is promised than is on hand", place)
        require(live[place] == inventory.reserved[place], "reserved differs from the live reservations", place)


def check_ledger(gateway, order_id, attempts=1):
    """A bank may reverse its decline of one attempt after the next has paid. `check_rest` sees that one goes back."""
    charges = gateway.charges[order_id]
    require(len(charges) <= attempts, "charged twice", order_id)
    require(sum(gateway.refunded[order_id].values()) <= sum(charges), "more is refunded than was paid", order_id)


def check_order(before, order):
    require(order.status in _MAY_BECOME[before.status], "the status moved backwards", order.id)
    if order.refunds:
        refunded = sum(refund.amount + refund.to_prepaid for refund in order.refunds)
        require(refunded <= order.purchase.prepaid_total + order.collected, "more is refunded than was paid", order.id)


def check_announcement(earlier, event):
    require(event.sequence == len(earlier) + 1, "the sequence has a gap", event.order_id)
    if earlier:
        require(event.status in _MAY_BECOME[earlier[-1].status], "the status moved backwards", event.order_id)
    if type(event) in _ONCE:
        require(type(event) not in map(type, earlier), "announced twice", event.order_id)


def check_rest(history):
    inventory, wms = history.inventory, history.wms
    check_stock(inventory, wms)
    for order_id, reservation in inventory.reservations.items():
        require(reservation.status not in _LIVE, "stock is still held", order_id)
    for place, on_hand in wms.shelf.items():
        require(inventory.counts[place].on_hand == on_hand, "the count differs from the shelf", place)
    for order in history.orders.orders.values():
        _check_ending(order, history)
        _check_money(order, history)
        require(not any(refund_audit.faults(order)), "the check would raise a false alarm", order.id)


def _check_ending(order, history):
    shipped, last = history.wms.shipped[order.id], history.orders.announced[order.id][-1]
    require(order.waiting_for is None, f"the order still waits for {order.waiting_for}", order.id)
    ending = OrderStatus.DELIVERED if shipped - history.wms.failed[order.id] else OrderStatus.CANCELLED
    require(order.status is ending, f"the order ends {order.status}, not {ending}", order.id)
    require((last.status, last.sequence) == (ending, order.sequence), "the partner was not told", order.id)
    consumed = Counter({place: line.consumed for place, line in history.inventory.lines[order.id].items()})
    require(order.by_sku(order.shipped_units()) == shipped, "shipped units are miscounted", order.id)
    require(consumed == history.wms.left[order.id], "units were consumed where they did not leave", order.id)


def _money_kept(order, history):
    """What the customer has paid in the end, by the books of those who took the money and gave it back."""
    purchase, gateway = order.purchase, history.gateway
    at_gateway = sum(gateway.charges[order.id]) - sum(gateway.refunded[order.id].values())
    refunded = sum(refund.amount for refund in order.refunds if refund.paid_at and refund.origin == "ANDES")
    require(at_gateway == order.charged - refunded, "the order and the gateway disagree", order.id)
    entered = sum(entry.amount for entry in history.orders.entries[order.id] if entry.movement.gateway)
    require(entered == at_gateway, "the ledger and the gateway disagree", order.id)

    due = [e for e in history.orders.announced[order.id] if isinstance(e, events.OrderRefundDue)]
    to_gift_cards = sum(Decimal(event.refund.amount) for event in due if event.prepaid)
    require(not refunded or to_gift_cards == purchase.prepaid_total, "a gift card was turned into cash", order.id)
    with_partner = purchase.total if purchase.payment_mode is PaymentMode.EXTERNAL else purchase.prepaid_total
    with_partner -= sum(Decimal(event.refund.amount) for event in due if event.owed_by == "PARTNER")

    is_external = purchase.payment_mode is PaymentMode.EXTERNAL
    require(
        not (is_external and history.staff.settled[order.id]), "staff paid back money that the partner has", order.id
    )

    on_delivery = 0
    if purchase.payment_mode is PaymentMode.ON_DELIVERY and order.deliveries:
        _, on_delivery = history.oms.to_collect[order.id]
        require(on_delivery == order.collected, "the couriers collect another amount than the order shows", order.id)
    return at_gateway + with_partner + on_delivery + history.staff.settled[order.id]


def _check_money(order, history):
    """Refunds are never taken back, so what holds of them at the end held all along."""
    purchase, kept = order.purchase, _money_kept(order, history)
    arrived = history.wms.shipped[order.id] - history.wms.failed[order.id]
    declines = sum(isinstance(event, events.OrderPaymentRejected) for event in history.orders.announced[order.id])
    require(
        declines <= history.gateway.declines[order.id], "a decline was announced that the bank never gave", order.id
    )
    require(order.payment_status not in (PaymentStatus.AUTHORIZED, PaymentStatus.DUE), "money is still due", order.id)
    if order.status is OrderStatus.CANCELLED:
        require(kept == 0, "a cancelled order keeps money", order.id)
        return
    if order.id in history.staff.written_off:
        require(kept <= purchase.prepaid_total, "money was kept that staff had written off", order.id)
        return
    require(order.is_paid, "an unpaid order has shipped", order.id)
    refunded = order.refunded_units()
    require(order.by_sku(refunded) + arrived == purchase.units(), "refunds do not match what never arrived", order.id)
    worth = sum(
        purchase.line_total(line) * (line.quantity - refunded[line.id]) / line.quantity for line in purchase.lines
    )
    # Each line's refund is rounded down to a cent.
    excess = kept - worth - sum(charge.amount for charge in purchase.charges)
    if purchase.payment_mode is PaymentMode.ON_DELIVERY and order.failed_units():
        # The charges may have been on the parcel that failed, and parcels round their amounts the other way.
        least = -purchase.charges_total() * 100 - len(purchase.lines)
        require(least < excess * 100 < len(purchase.lines), "the money kept is not what shipped", order.id)
    else:
        require(0 <= round(excess * 100, 6) < len(purchase.lines), "the money kept is not what shipped", order.id)
