"""The entries of an order's timeline that tell what requests asked to change. None shows an address."""

from collections.abc import Iterator

from andes.services.orders.domain.model import Order
from andes.services.orders.domain.requests.order_change import ChangeStatus, OrderChange
from andes.shared.phrase_wire import timeline_entry
from andes.shared.phrases import Name, Phrase, phrase, units, with_reason
from andes_contracts.rpc.andes.inspection.v1 import TimelineEntry


def entries(order: Order) -> Iterator[TimelineEntry]:
    for change in order.changes:
        yield timeline_entry(change.requested_at, "ORDER", _of_request(change), reference=change.id)
        if change.decided_at:
            area, is_refused = "ORDER" if change.oms_agreed is None else "OMS", change.status is ChangeStatus.REFUSED
            yield timeline_entry(change.decided_at, area, _of_outcome(change), is_refused, change.id)


def _of_request(change: OrderChange) -> Phrase:
    if change.is_of_address:
        return phrase("A request asked to change the address.")
    return phrase("A request asked to cancel {units}.", units=units(sum(change.units.values())))


def _of_outcome(change: OrderChange) -> Phrase:
    if change.status is ChangeStatus.DONE:
        if change.oms_agreed:
            return phrase("The OMS agreed, and the change was made.")
        return phrase("The change was made before the order went to the OMS.")
    if change.oms_agreed:
        return phrase("The OMS cancelled the units, but a store had already shipped them. Nothing was refunded.")
    if change.oms_refusal:
        return with_reason(phrase("The OMS refused the change"), change.oms_refusal)
    return with_reason(phrase("The change could no longer be made"), Name(change.refusal or ""))
