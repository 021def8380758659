"""What the simulation has found and the rules still get wrong, in the fewest steps."""

import pytest

from andes.orders import fulfillment, rules
from andes.orders.model import Step
from andes_contracts import events
from andes_contracts.enums import OrderStatus, PaymentStatus
from tests.support.orders import NOW, an_order


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="an operator can neither retry nor cancel it")
@pytest.mark.parametrize("refusal_comes_first", [True, False])
def test_a_stale_refusal_does_not_leave_a_shipped_order_waiting_for_an_operator(refusal_comes_first):
    # The OMS refused one attempt and took the next, but the news that it had was lost.
    order = an_order(status=OrderStatus.CONFIRMED, payment_status=PaymentStatus.APPROVED)
    refusal = events.OmsOrderRefused(order_id=order.id, refusal_code="WHSE_CLOSED")
    lines = [events.ShippedItem(sku="A", quantity=2)]
    parcel = events.DispatchStarted(order_id=order.id, shipment_id="SH-1", lines=lines, occurred_at=NOW, posted_by=NOW)

    if refusal_comes_first:
        order = fulfillment.on_dispatch(rules.on_oms_refused(order, refusal).order, parcel).order
    else:
        order = rules.on_oms_refused(fulfillment.on_dispatch(order, parcel).order, refusal).order

    assert order.waiting_for is not Step.OPERATOR
