"""An order's timeline for staff: what has happened to it, in plain words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from andes.services.orders.admin import change_timeline, ending_timeline, money_timeline
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping.shipment import STAFF, WMS, Shipment
from andes.shared.phrase_wire import timeline_entry
from andes.shared.phrases import Amount, Name, Phrase, duration, joined, listed, phrase, units, with_reason
from andes_contracts.enums import CancellationReason, OrderStatus, PaymentStatus
from andes_contracts.rpc.andes.inspection.v1 import TimelineEntry

# Why sourcing chose a location. No distance is given, since that would tell where the customer lives.
_REASONS = {
    "ONLY_ONE": phrase("No other location had all of those units."),
    "PRIORITY": phrase("Of the locations that had them, it has the best priority."),
    "DISTANCE": phrase("Of the locations with the best priority that had them, it is the nearest."),
    "TIE": phrase("Another location was as good, and this one comes first by its id."),
    "BEST_FOUND": phrase("It is part of the best choice that the search found within its budget."),
    "HOLD": phrase("The checkout's hold had its units there."),
    "AGAIN": phrase(
        "It was chosen when the payment came, since the first reservation had expired and its units were sold."
    ),
}
_SOURCES = {WMS: phrase("the WMS"), "the WMS": phrase("the WMS"), "the OMS": phrase("the OMS"), STAFF: phrase("staff")}
_CANCELLATIONS: dict[str, Phrase] = {
    CancellationReason.PAYMENT_DECLINED: phrase("payment declined"),
    CancellationReason.RESERVATION_EXPIRED: phrase("reservation expired"),
    CancellationReason.PAYMENT_UNKNOWN: phrase("payment unknown"),
    CancellationReason.OUT_OF_STOCK: phrase("out of stock"),
    CancellationReason.CANCELLED_BY_RETAILER: phrase("cancelled by retailer"),
    CancellationReason.CANCELLED_BY_PARTNER: phrase("cancelled by partner"),
    CancellationReason.NOT_COLLECTED: phrase("not collected"),
}


def entries(order: Order, steps: Sequence[tuple[str, datetime]]) -> Iterator[TimelineEntry]:
    """`steps` are the saga's inputs that changed the order."""
    seen, in_all = Counter[str](), Counter(name for name, _ in steps)
    for name, at in steps:
        seen[name] += 1
        yield from _of_step(order, name, at, seen[name], in_all[name])
    for shipment in order.shipments:
        yield timeline_entry(shipment.dispatched_at, "SHIPPING", _of_parcel(order, shipment), reference=shipment.id)
    for shipment_id, at in order.deliveries.items():
        yield timeline_entry(at, "SHIPPING", phrase("A parcel was delivered."), reference=shipment_id)
    for notice in (early for early in order.early_deliveries if early.names_a_parcel):
        said = phrase(
            "A delivery was reported by {source}, but no dispatch has been reported for it.",
            source=notice.mention.source,
        )
        yield timeline_entry(notice.at, "SHIPPING", said, reference=notice.mention.shipment_id)
    yield from ending_timeline.entries(order)
    yield from change_timeline.entries(order)
    yield from money_timeline.entries(order)


def _of_parcel(order: Order, shipment: Shipment) -> Phrase:
    size = units(sum(shipment.units.values()))
    if shipment.store_id and len(order.store_ids) > 1:
        left = phrase("A parcel of {units} left {store}", units=size, store=shipment.store_id)
    else:
        left = phrase("A parcel of {units} left", units=size)
    if shipment.carrier:
        left = phrase("{parcel_left} with {carrier}", parcel_left=left, carrier=shipment.carrier)
    if shipment.tracking_number:
        left = phrase("{parcel_left}, tracked as {number}", parcel_left=left, number=shipment.tracking_number)
    return joined([joined([left, "."], separator=""), _reporters(shipment)])


def _of_allocations(order: Order, hold: Phrase) -> Iterator[Phrase]:
    by_store, reasons = Counter[str](), {}
    for allocation in order.allocations:
        by_store[allocation.store_id] += allocation.quantity
        reasons[allocation.store_id] = _REASONS.get(allocation.reason or "")
    if len(by_store) > 1:
        if all(each.reason not in (None, "BEST_FOUND", "HOLD") for each in order.allocations):
            yield phrase("The order was split over {count} locations, the fewest that had it all.", count=len(by_store))
        else:
            yield phrase("The order was split over {count} locations.", count=len(by_store))
    for store_id, count in by_store.items():
        reserved = phrase("Reserved {units} at {store} for {time}.", units=units(count), store=store_id, time=hold)
        yield joined([reserved, reasons[store_id]])


def _of_other_prices(order: Order) -> Iterator[Phrase]:
    for line in order.purchase.lines:
        if price := line.list_price:
            yield phrase(
                "Sold {units} of {sku} for {paid}. Each is listed at {price}.",
                units=units(line.quantity),
                sku=line.sku,
                paid=Amount(line.gross - line.discount, order.purchase.currency),
                price=Amount(price.amount, price.currency),
            )


def _of_step(order: Order, name: str, at: datetime, nth: int, last: int) -> Iterator[TimelineEntry]:
    """`nth` counts the order's steps of this name, from 1 to `last`."""
    purchase, charge = order.purchase, order.payment_reference
    charged, total = Amount(order.charged, purchase.currency), Amount(purchase.amount, purchase.currency)

    def entry(area: str, said: Phrase, reference: str | None = None, *, trouble: bool = False) -> TimelineEntry:
        return timeline_entry(at, area, said, trouble, reference)

    match name:
        case "Accepted":
            hold = duration(order.reservation_expires_at - order.created_at)
            hold = phrase("as long as it is needed") if purchase.sale else hold
            yield from (entry("STOCK", said) for said in _of_allocations(order, hold))
            yield entry("ORDER", phrase("The order was accepted from {partner}.", partner=order.partner_id))
            yield from (entry("PAYMENT", said) for said in money_timeline.at_acceptance(order))
            yield from (entry("ORDER", said) for said in _of_other_prices(order))
        case "Imported":
            yield entry(
                "ORDER", phrase("The order was imported for {partner}.", partner=order.partner_id), order.oms_order_id
            )
        case "StockArrived":
            yield entry("STOCK", phrase("Units that it was waiting for arrived."))
        case "StockChecked" if (
            nth == last and order.status is not OrderStatus.AWAITING_STOCK and not order.missing_units()
        ):
            yield entry("STOCK", phrase("All of its units were kept for good, and the order was confirmed."))
        case "StockChecked" if nth == 1:
            yield entry(
                "STOCK", phrase("It was already sold, so it took the units that existed and waited for the rest.")
            )
        case "StockChecked":
            # The arrival that led to it has an entry of its own.
            pass
        case "MissingUnitsCancelled":
            yield entry("ORDER", phrase("The units that were still missing were cancelled."))
        case "PaymentApproved":
            yield entry("PAYMENT", phrase("The gateway charged {amount}.", amount=charged), charge)
        case "PaymentAuthorized":
            yield entry("PAYMENT", phrase("The bank authorised {amount}.", amount=total), charge)
        case "PaymentCaptured":
            yield entry("PAYMENT", phrase("The gateway captured {amount}.", amount=charged), charge)
        case "CaptureFailed" if held := order.payment_authorization:
            said = with_reason(phrase("The capture failed"), held.failure_code)
            yield entry("PAYMENT", said, charge, trouble=True)
        case "PaymentAttempted":
            yield entry("PAYMENT", phrase("The customer tried to pay again, as attempt {number}.", number=nth + 1))
        case "PaymentDeclined":
            declined = [attempt for attempt in order.attempts if attempt.decline_code is not None]
            for attempt in declined[nth - 1 : nth]:
                said = with_reason(phrase("The charge was declined"), Name(attempt.decline_code or ""))
                yield entry("PAYMENT", said, attempt.reference, trouble=True)
        case "PaymentVoided" if order.payment_authorization and at >= order.payment_authorization.authorized_at:
            yield entry("PAYMENT", phrase("The bank stopped holding money that had not been captured."), charge)
        case "PaymentVoided":
            yield entry("PAYMENT", phrase("The charge was stopped before any money moved."), charge)
        case "PaymentActionRequired" if order.payment_method == "CASH":
            yield entry("PAYMENT", phrase("The customer was given a voucher to pay."), charge)
        case "PaymentActionRequired":
            yield entry("PAYMENT", phrase("The bank asked the customer to confirm the payment."), charge)
        case "Timer" if order.payment_authorization and at >= order.payment_authorization.authorized_at:
            # This timer requested the capture, which has an entry of its own.
            pass
        case "Timer" if order.payment_status is PaymentStatus.DECLINED and not order.void_requested:
            yield entry("PAYMENT", phrase("The time to pay ran out, with no further attempt."), trouble=True)
        case "Timer":
            yield entry("PAYMENT", phrase("The time to pay ran out, so the gateway was asked to stop."), trouble=True)
        case "StockConfirmed":
            yield entry("STOCK", phrase("The stock was kept for good, and the order was confirmed."))
        case "StockGone":
            yield entry("STOCK", phrase("The reservation had ended, and the stock was gone."), trouble=True)
        case "StockReleased":
            reason = _CANCELLATIONS.get(order.cancellation_reason or "", order.cancellation_reason or "")
            said = phrase("The stock was given back, and the order was cancelled: {reason}.", reason=reason)
            yield entry("STOCK", said)
        case "LinesReleased":
            yield entry("STOCK", phrase("The cancelled units were given back."))
        case "OmsOrderRegistered":
            yield entry("OMS", phrase("The OMS reported that it has the order."), order.oms_order_id)
        case "OmsAmountChanged":
            yield entry("OMS", phrase("The OMS took the new amount to collect."))
        case "OmsOrderRefused":
            yield entry("OMS", with_reason(phrase("The OMS refused the order"), order.oms_refusal), trouble=True)
        case "RegistrationRetried":
            yield entry("OMS", phrase("The order was sent to the OMS again."))
        case "CancellationRequested":
            yield entry("OMS", phrase("The OMS was asked to stop the order."))
        case "CancelledByStaff":
            yield entry("ORDER", phrase("Staff cancelled the order before it was confirmed."))
        case "OmsCancellationRefused":
            yield entry("OMS", phrase("The OMS could no longer stop the order."), trouble=True)
        case "OmsOrderCancelled":
            yield entry("OMS", phrase("The OMS cancelled all that had not shipped."))
        case "ChangeRequested" | "OmsAddressChanged" | "OmsChangeRefused":
            # The changes have entries of their own.
            pass
        case "OmsLinesCancelled" if any(change.oms_agreed and change.decided_at == at for change in order.changes):
            pass
        case "OmsLinesCancelled":
            yield entry("OMS", phrase("The OMS cancelled some of the units."))
        case "RefundSucceeded":
            yield entry("REFUND", phrase("The gateway made a refund."))
        case "RefundFailed":
            yield entry("REFUND", phrase("A refund failed, and the customer is still owed it."), trouble=True)
        case "RefundSuperseded":
            yield entry(
                "REFUND", phrase("The gateway had an outside refund or a dispute, so ours was worked out again.")
            )
        case "OutsideRefundFound" | "SurplusPaymentFound" | "RefundOwed" | "DisputeChanged":
            # The money has entries of its own.
            pass
        case "RefundRetried" | "RefundsSettled" | "MarkedAsGoodwill":
            # What staff did is in the audit trail.
            pass
        case "CancellationRequestedByPartner":
            yield entry("ORDER", phrase("The partner asked to cancel the order."))
        case "RecoveredAfterARestore":
            said = phrase("A restore lost the order. It was made again from its events, with no name or address.")
            yield entry("ORDER", said, trouble=True)
        case "NoDispatchReported":
            yield entry(
                "SHIPPING", phrase("No dispatch followed the delivery within a day, so it covers the whole order.")
            )
        case "FulfillmentReported":
            # The parcels have entries of their own.
            pass
        case "GivenUp":
            yield entry("ORDER", phrase("The order was given up."))
        case "OmsRegistrationDelayed" | "DispatchStarted" | "DeliveryConfirmed" | "RefundRequested":
            # The failed attempts, the parcels and the refunds have entries of their own.
            pass
        case _:
            yield entry("ORDER", phrase("The order took the step {name}.", name=name))


def _reporters(shipment: Shipment) -> Phrase | None:
    sources = list(dict.fromkeys(mention.source for mention in shipment.mentions if not mention.is_failure))
    if sources in ([], [WMS]):
        return None
    names = listed(_SOURCES.get(source, source) for source in sources)
    return phrase("It was reported by {names}.", names=names)
