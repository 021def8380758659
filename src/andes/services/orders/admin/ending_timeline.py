"""The entries of an order's timeline that tell of its pickup, its failed parcels, returned goods and its tasks."""

from collections.abc import Iterator

from andes.services.orders.domain.model import Order
from andes.services.orders.domain.shipping.records import Pickup, Receipt, TaskKind
from andes.services.orders.domain.shipping.shipment import Failure
from andes.shared.phrase_wire import timeline_entry
from andes.shared.phrases import Amount, Phrase, phrase, units
from andes_contracts.rpc.andes.inspection.v1 import TimelineEntry

# The text for each kind of task. It is also given as the reason why an order waits.
TASKS: dict[str, Phrase] = {
    TaskKind.WHICH_PARCEL: phrase(
        "A parcel was reported lost or returned, but several could be meant. Find out which, and record that."
    ),
    TaskKind.UNKNOWN_PARCEL: phrase(
        "A parcel was reported lost or returned, but no dispatch has been reported for it. Find out what it held."
    ),
    TaskKind.FAILED_AFTER_DELIVERY: phrase(
        "A parcel was reported lost or returned after it was delivered. Nothing was refunded. Find out which is true."
    ),
    TaskKind.DELIVERED_AFTER_REFUND: phrase(
        "A parcel was delivered after it was refunded as lost or returned. Ask the customer for the goods or the money."
    ),
    TaskKind.CANCELLED_AFTER_SHIPPING: phrase(
        "The OMS cancelled units that had shipped. They were not refunded. Find out what became of them."
    ),
    TaskKind.NOT_COLLECTED: phrase(
        "The time to collect it is over, but it could not be cancelled. Find out what became of the goods."
    ),
}


def entries(order: Order) -> Iterator[TimelineEntry]:
    if order.pickup:
        yield from _of_pickup(order, order.pickup)
    for parcel in order.shipments:
        if parcel.failed_at:
            size = units(sum(parcel.units.values()))
            if parcel.failure is Failure.LOST:
                said = phrase("A parcel of {units} was lost.", units=size)
            else:
                said = phrase("A parcel of {units} was returned to the sender.", units=size)
            yield timeline_entry(parcel.failed_at, "SHIPPING", said, True, parcel.id)
    for receipt in order.receipts:
        yield timeline_entry(receipt.notice.at, "SHIPPING", _of_receipt(receipt))
    for task in order.parcel_tasks:
        yield timeline_entry(task.opened_at, "SHIPPING", TASKS[task.kind], True, task.subject or None)
        if task.closed_at:
            said = phrase("A task about a parcel was closed.")
            yield timeline_entry(task.closed_at, "SHIPPING", said, reference=task.subject or None)


def _of_pickup(order: Order, pickup: Pickup) -> Iterator[TimelineEntry]:
    said = phrase("The order was ready for pickup, until {moment}.", moment=pickup.collect_by)
    yield timeline_entry(pickup.ready_at, "SHIPPING", said)
    if pickup.overdue_at:
        yield timeline_entry(pickup.overdue_at, "SHIPPING", phrase("Nobody collected it in time."), True)
    if order.left_after_cancelling:
        price = Amount(order.debt + pickup.repaid + pickup.written_off, order.purchase.currency)
        said = phrase("It was collected although it was cancelled, so the customer owed {amount}.", amount=price)
        yield timeline_entry(order.shipments[0].dispatched_at, "PAYMENT", said, True)


def _of_receipt(receipt: Receipt) -> Phrase:
    if not receipt.units:
        return phrase("The goods of a return arrived.")
    return phrase("Goods of a return arrived: {units}.", units=units(sum(receipt.units.values())))
