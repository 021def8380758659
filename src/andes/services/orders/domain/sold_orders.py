"""Rules for an order that is already sold and waits for stock."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta

from andes.services.orders.domain import allocations, rules
from andes.services.orders.domain.allocations import Reserved
from andes.services.orders.domain.decision import Decision, Impossible
from andes.services.orders.domain.model import MISSING_UNITS, Order, Step
from andes.services.orders.domain.refunding import refunds
from andes.shared.frozen import replace
from andes.shared.phrases import phrase
from andes_contracts import events
from andes_contracts.enums import CancellationReason, OmsSync, OrderStatus

# An import reserves its orders' stock in the order of its file. Their timers wait this long, so as not to overtake it.
TIME_TO_IMPORT = timedelta(seconds=30)


def imported(order: Order, oms_order_id: str) -> Order:
    """An open order from a file. Its money has been taken and the OMS has it, so it needs only its stock."""
    return replace(
        rules.without_a_gateway(order),
        status=OrderStatus.AWAITING_STOCK,
        unchecked_stock_changes=1,
        oms_sync=OmsSync.SYNCED,
        oms_order_id=oms_order_id,
    )


def is_waiting(order: Order) -> bool:
    return order.waiting_for in (Step.STOCK, Step.STOCK_CHECK)


def may_lack_its_address(order: Order) -> bool:
    """A restore rebuilds a sold order without its personal data, which its partner can then send again.

    Only an order that has ended can be erased, so this never undoes an erasure.
    """
    has_ended = order.cancellation_reason or not order.open_units()
    return order.purchase.sale is not None and order.oms_order_id is None and not has_ended


def on_stock_arrived(order: Order) -> Decision:
    """Notes that a waiting order's stock has changed, so that its timer asks inventory again."""
    if not is_waiting(order):
        return Decision(order)
    return Decision(replace(order, unchecked_stock_changes=order.unchecked_stock_changes + 1))


def on_stock_checked(order: Order, asked_as: Order, reserved: Iterable[Reserved]) -> Decision:
    """Takes inventory's answer, unless the order has changed since the question. Its timer then asks again."""
    if not is_waiting(order) or order != asked_as:
        return Decision(order)
    order = replace(order, allocations=allocations.of_lines(order.to_serve, reserved), unchecked_stock_changes=0)
    # Only an imported order has published no event yet. Its partner already takes it to be confirmed.
    is_untold = order.sequence == 0
    if not order.missing_units():
        decision = Decision(replace(order, status=OrderStatus.CONFIRMED)) if is_untold else rules.confirm(order)
        if order.is_imported and order.oms_order_id:
            # This is how the WMS adapter learns which order a parcel with that OMS id belongs to.
            return decision.send(events.OmsOrderRegistered(order_id=order.id, oms_order_id=order.oms_order_id))
        return decision
    decision = Decision(order)
    return decision.announce(events.OrderAwaitsStock(**decision.next_header())) if is_untold else decision


def cancel_missing_units(order: Order, now: datetime, reason: CancellationReason) -> Decision:
    if order.cancellation_reason or MISSING_UNITS in order.cancellations:
        return Decision(order)
    if not is_waiting(order) or not (missing := order.missing_units()):
        raise Impossible(phrase("this order does not wait for any units"))
    if order.is_imported:
        raise Impossible(phrase("the OMS already has this order, and would still ship those units"))
    if not order.allocations:
        return rules.cancel_unconfirmed(order, reason, now)
    return without_units(order, MISSING_UNITS, missing, now)


def without_units(order: Order, name: str, units: Counter[str], now: datetime) -> Decision:
    """Refunds units of a waiting order. Nothing is released, since its next stock check asks only for the rest."""
    decision = refunds.of_cancelled_units(Decision(order), name, units, now)
    order = replace(
        decision.order,
        cancellations=order.cancellations | {name: dict(units)},
        units_released=order.units_released + units.total(),
    )
    return decision.with_order(on_stock_arrived(order).order)
