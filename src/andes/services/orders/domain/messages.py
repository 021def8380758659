"""The commands that an order sends, each made from its state alone so that it can be sent again."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal

from andes.services.orders.domain.decision import Decision
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments import parcel_amounts
from andes.services.orders.domain.payments.payment import Prepaid
from andes.services.orders.domain.purchase import Purchase
from andes.services.orders.domain.refunding.balance import Dispute, Refund
from andes.services.orders.domain.requests.order_change import OrderChange
from andes.services.orders.domain.shipping.shipment import Shipment
from andes.shared import money
from andes.shared.payment_gateway import DisputeStatus
from andes_contracts import events
from andes_contracts.enums import PaymentMode


def money_of(order: Order, amount: Decimal) -> events.Money:
    return events.Money(amount=order.purchase.text(amount), currency=order.purchase.currency)


def prepaid_of(order: Order, parts: tuple[Prepaid, ...]) -> list[events.Prepaid] | None:
    """Leaves out each part's reference, because it could identify the customer, as a loyalty number does."""
    return [events.Prepaid(method=part.method, amount=order.purchase.text(part.amount)) for part in parts] or None


def lines_of(purchase: Purchase) -> list[events.OrderLine]:
    text = purchase.text
    return [
        events.OrderLine(
            line_id=line.id,
            sku=line.sku,
            quantity=line.quantity,
            unit_price=text(line.unit_price),
            discount=text(line.discount),
            tax=text(line.tax),
        )
        for line in purchase.lines
    ]


def charges_of(purchase: Purchase) -> list[events.Charge]:
    text = purchase.text
    return [events.Charge(type=c.type, amount=text(c.amount), tax=text(c.tax)) for c in purchase.charges]


def sale_of(purchase: Purchase) -> events.Sale | None:
    if purchase.sale is None:
        return None
    return events.Sale(
        customer_id=purchase.customer_id,
        fulfillment_type=purchase.fulfillment_type,
        store_id=purchase.store_id,
        tax_included=purchase.tax_included,
        lines=lines_of(purchase),
        charges=charges_of(purchase),
        stores=list(purchase.sale.stores),
        unknown_skus=list(purchase.sale.unknown_skus),
        list_prices=[
            events.LineListPrice(
                line_id=line.id,
                price=events.Money(amount=money.text(price.amount, price.currency), currency=price.currency),
            )
            for line in purchase.lines
            if (price := line.list_price)
        ],
    )


def shipment_of(order: Order, shipment: Shipment) -> events.Shipment:
    to_collect = parcel_amounts.to_collect(order).get(shipment.id)
    return events.Shipment(
        shipment_id=shipment.id,
        store_id=shipment.store_id,
        lines=[events.LineQuantity(line_id=line_id, quantity=units) for line_id, units in shipment.units.items()],
        carrier=shipment.carrier,
        tracking_number=shipment.tracking_number,
        dispatched_at=shipment.dispatched_at,
        delivered_at=order.deliveries.get(shipment.id),
        failure=shipment.failure,
        failed_at=shipment.failed_at,
        amount_to_collect=None if to_collect is None else order.purchase.text(to_collect),
    )


def dispute_of(order: Order, dispute: Dispute) -> events.Dispute:
    return events.Dispute(
        dispute_id=dispute.id,
        amount=order.purchase.text(dispute.amount),
        status=dispute.status.value,
        reason=dispute.reason,
        opened_at=dispute.opened_at,
        closed_at=None if dispute.status is DisputeStatus.OPEN else dispute.changed_at,
    )


def paid(decision: Decision) -> events.OrderPaid:
    order = decision.order
    total, collected = money_of(order, order.purchase.total), money_of(order, order.collected)
    return events.OrderPaid(**decision.next_header(), total=total, amount=collected)


def charge(order: Order) -> events.ChargePayment:
    assert order.sealed_token is not None
    return events.ChargePayment(
        order_id=order.id,
        external_order_id=order.external_order_id,
        partner_id=order.partner_id,
        amount=order.purchase.text(order.purchase.amount),
        currency=order.purchase.currency,
        sealed_token=b64encode(order.sealed_token).decode(),
        attempt=len(order.attempts),
        gateway=order.attempts[-1].gateway,
        method=order.attempts[-1].method,
        authorize_only=order.purchase.payment_mode is PaymentMode.AUTHORIZE,
    )


def void(order: Order) -> events.VoidPayment:
    """Stops the latest attempt. If that was authorised just in time, the money stays held while the order needs it."""
    return events.VoidPayment(
        order_id=order.id, attempt=len(order.attempts), release_authorization=not order.uncollected
    )


def capture(order: Order) -> events.CapturePayment:
    held = order.payment_authorization
    assert held is not None
    assert held.capture_amount is not None
    return events.CapturePayment(order_id=order.id, amount=order.purchase.text(held.capture_amount))


def change_amount(order: Order) -> events.ChangeAmountToCollect:
    amount = order.purchase.text(order.amount_to_pay)
    return events.ChangeAmountToCollect(order_id=order.id, revision=order.amount_revision, amount_to_collect=amount)


def refund(order: Order, what: Refund) -> events.RefundPayment:
    return events.RefundPayment(
        order_id=order.id,
        refund_id=what.payments_id,
        amount=order.purchase.text(what.amount),
        known_outside_refunds=list(what.known_outside_refunds),
        known_disputes=list(what.known_disputes),
    )


def adopt(order: Order) -> events.AdoptOmsOrder:
    sale = sale_of(order.purchase)
    assert sale is not None
    assert order.oms_order_id is not None
    return events.AdoptOmsOrder(
        order_id=order.id,
        oms_order_id=order.oms_order_id,
        external_order_id=order.external_order_id,
        channel=order.purchase.channel,
        total=money_of(order, order.purchase.total),
        sale=sale,
    )


def cancel_in_oms(order: Order) -> events.CancelOmsOrder:
    return events.CancelOmsOrder(order_id=order.id, oms_order_id=order.oms_order_id if order.is_imported else None)


def change_in_oms(order: Order, change: OrderChange) -> events.CancelOmsLines | events.ChangeOmsAddress:
    assert order.oms_order_id is not None
    if change.is_of_address:
        return events.ChangeOmsAddress(order_id=order.id, oms_order_id=order.oms_order_id, change_id=change.id_for_oms)
    anywhere = Counter(change.units) - sum(map(Counter, change.at_stores.values()), Counter())
    lines = [line for store_id, units in change.at_stores.items() for line in _for_oms(order, units, store_id)]
    lines += _for_oms(order, anywhere)
    return events.CancelOmsLines(order_id=order.id, oms_order_id=order.oms_order_id, change_id=change.id, lines=lines)


def record_in_oms(order: Order, what: Refund) -> events.RecordOmsRefund:
    assert order.oms_order_id is not None
    return events.RecordOmsRefund(
        order_id=order.id,
        oms_order_id=order.oms_order_id,
        refund_id=what.id,
        refund=money_of(order, what.value),
        lines=_for_oms(order, what.units),
    )


def _for_oms(order: Order, units: Mapping[str, int], store_id: str | None = None) -> list[events.OmsUnits]:
    named = (line for line in order.purchase.lines if line.id in units)
    return [
        events.OmsUnits(line_id=line.id, sku=line.sku, quantity=units[line.id], store_id=store_id) for line in named
    ]


def changed(decision: Decision, change: OrderChange) -> events.OrderChanged:
    return events.OrderChanged(
        **decision.next_header(),
        change_id=change.id,
        change="ADDRESS_CHANGED" if change.is_of_address else "LINES_CANCELLED",
        lines=[events.LineQuantity(line_id=key, quantity=units) for key, units in change.units.items()] or None,
    )


def register(order: Order) -> events.RegisterOrder:
    purchase, text = order.to_serve, order.purchase.text
    to_collect = text(order.amount_to_pay) if purchase.payment_mode is PaymentMode.ON_DELIVERY else None
    return events.RegisterOrder(
        order_id=order.id,
        external_order_id=order.external_order_id,
        channel=purchase.channel,
        customer_id=purchase.customer_id,
        fulfillment_type=purchase.fulfillment_type,
        location_id=order.store_id,
        allocations=[
            events.OmsAllocation(line_id=x.line_id, store_id=x.store_id, quantity=x.quantity) for x in order.allocations
        ],
        total=money_of(order, purchase.total),
        payment=events.OmsPayment(
            mode=purchase.payment_mode, method=order.payment_method, amount_to_collect=to_collect
        ),
        tax_included=purchase.tax_included,
        lines=lines_of(purchase),
        charges=charges_of(purchase),
    )
