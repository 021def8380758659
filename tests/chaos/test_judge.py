"""Each way of breaking the promise is found, in evidence that is otherwise sound."""

from copy import deepcopy

import pytest

from tests.chaos.baskets import FALSE_PRICE, Basket, Way
from tests.chaos.judge import KINDS, Evidence, judge

CARD, SOLD = Way("shop", "CAPTURE", "CARD", "tok_visa"), Way("reseller", "EXTERNAL")
SCARCE, PLENTY = ("SCARCE", "BOG-01"), ("PLENTY", "BOG-01")


def holding(order_id, sku, quantity, allocated, **fields):
    lines = [{"lineId": "1", "sku": sku, "quantity": quantity}]
    allocations = [{"lineId": "1", "storeId": "BOG-01", "quantity": allocated}]
    return {"orderId": order_id, "lines": lines, "allocations": allocations, "payment": {}, **fields}


def heard(order_id, kind, refund=None):
    data = {"refundId": "r1", "refund": {"amount": refund}} if refund else {}
    return {"id": f"{order_id} {kind}", "subject": order_id, "type": kind, "data": data}


REQUESTS = [
    {"requestId": "q1", "orderId": "o4", "state": "refunded", "status": "COMPLETED"},
    {"requestId": "q2", "orderId": "o4", "state": "refused", "status": "COMPLETED"},
    {"requestId": "q3", "state": "expired", "status": "COMPLETED"},
]
SOUND = Evidence(
    baskets=[
        Basket("sold", CARD, {"SCARCE": 2}, "BOG-01", order_ids={"o1"}),
        Basket("late", CARD, {"SCARCE": 1}, order_ids={"o2"}),
        Basket("refused", CARD, {"SCARCE": 3}, refusals={"INSUFFICIENT_STOCK"}),
        Basket("waiting", SOLD, {"SCARCE": 3}, order_ids={"o3"}),
        Basket(
            "back",
            Way("tienda", "CAPTURE", "CASH", twist="pays"),
            {"PLENTY": 1},
            afterwards="returned",
            order_ids={"o4"},
            request_ids={"q1", "q2"},
        ),
    ],
    stock={SCARCE: 3, PLENTY: 9},
    available={SCARCE: 0, PLENTY: 8},
    prices={"PLENTY": 2010},
    listed_prices={"PLENTY": 2010},
    orders=[
        {"orderId": "o1", "externalOrderId": "sold", "status": "CONFIRMED"},
        {"orderId": "o2", "externalOrderId": "late", "status": "CANCELLED", "cancellationReason": "OUT_OF_STOCK"},
        holding("o3", "SCARCE", 3, 1, externalOrderId="waiting", status="AWAITING_STOCK"),
        {"orderId": "o4", "externalOrderId": "back", "status": "DELIVERED"},
    ],
    ledger=[
        {"orderId": "o1", "status": "APPROVED", "amount": "4000.00", "refunded": "0.00"},
        {"orderId": "o2", "status": "APPROVED", "amount": "2000.00", "refunded": "2000.00"},
        {"orderId": "o4", "status": "APPROVED", "amount": "2000.00", "refunded": "0.00"},
    ],
    oms_orders=[holding("o1", "SCARCE", 2, 2, status="OPEN"), holding("o4", "PLENTY", 1, 1, status="OPEN")],
    requests=REQUESTS,
    timed_requests={"q3": False},
    webhooks=[
        *(heard("o1", kind) for kind in ("payment.approved", "order.confirmed", "order.confirmed")),
        *(heard("o2", "order.cancelled"), heard("o2", "payment.approved"), heard("o2", "payment.refunded", "2000.00")),
        heard("o3", "order.awaiting_stock"),
        *(heard(each["requestId"], "request.updated") | {"data": dict(each)} for each in REQUESTS),
        *(heard("o4", kind) for kind in ("payment.approved", "order.confirmed", "order.dispatched", "order.delivered")),
        heard("o4", "payment.refund_due", "2000.00"),
    ],
)
SECOND_REFUND = {"id": "another", "data": {"refundId": "r2", "refund": {"amount": "2000.00"}}}
DAMAGE = [
    ("oversold", lambda e: e.stock.update({SCARCE: 2})),
    ("oversold", lambda e: e.oms_orders[1]["allocations"][0].update(storeId="MED-01")),
    ("charged twice", lambda e: e.ledger.append(e.ledger[0])),
    ("refunded twice", lambda e: e.webhooks.append(e.webhooks[-1] | SECOND_REFUND)),
    ("ordered twice", lambda e: e.baskets[0].order_ids.add("o9")),
    ("wrong answer", lambda e: e.baskets[0].refusals.add("INSUFFICIENT_STOCK")),
    ("wrong answer", lambda e: e.baskets[2].refusals.add("PRICE_MISMATCH")),
    ("wrong answer", lambda e: setattr(e.baskets[2], "way", SOLD)),
    ("wrong answer", lambda e: setattr(e.baskets[0], "way", CARD._replace(token="tok_declined"))),
    ("wrong answer", lambda e: e.baskets[0].prices.update(SCARCE=FALSE_PRICE)),
    ("wrong answer", lambda e: e.orders[1].update(cancellationReason="CANCELLED_BY_OPERATOR")),
    ("wrong answer", lambda e: e.orders[1].update(cancellationReason="PAYMENT_DECLINED")),
    ("false webhook", lambda e: e.webhooks[2].update(id="another")),
    ("false webhook", lambda e: e.webhooks[2].update(type="order.cancelled")),
    ("false webhook", lambda e: e.webhooks.append(heard("o2", "order.confirmed"))),
    ("order lost", lambda e: e.orders.pop()),
    ("unfinished", lambda e: e.orders[0].update(status="PENDING_PAYMENT")),
    ("unfinished", lambda e: e.orders[2].update(status="CANCELLED", cancellationReason="OUT_OF_STOCK")),
    ("unfinished", lambda e: e.available.update({("SCARCE", "MED-01"): 1})),
    ("wrong charge", lambda e: e.ledger.pop(0)),
    ("wrong charge", lambda e: e.ledger[0].update(status="AUTHORIZED")),
    ("wrong charge", lambda e: e.ledger[1].update(refunded="0.00")),
    ("wrong charge", lambda e: e.ledger[2].update(refunded="2000.00")),
    ("wrong charge", lambda e: e.ledger.append(e.ledger[0] | {"orderId": "o3"})),
    ("wrong charge", lambda e: e.ledger.append(e.ledger[0] | {"orderId": "o9"})),
    ("wrong in the OMS", lambda e: e.oms_orders.clear()),
    ("wrong in the OMS", lambda e: e.oms_orders[0].update(payment={"amountToCollect": "4000.00"})),
    ("wrong in the OMS", lambda e: e.oms_orders[0]["allocations"][0].update(storeId="MED-01")),
    ("wrong in the OMS", lambda e: e.oms_orders.append(e.oms_orders[0] | {"orderId": "o2"})),
    ("wrong in the OMS", lambda e: e.oms_orders[0]["allocations"][0].update(quantity=1)),
    ("wrong request", lambda e: e.requests[1].update(state="refunded")),
    ("wrong request", lambda e: e.timed_requests.update(q3=True)),
    ("wrong request", lambda e: e.requests.append(REQUESTS[2] | {"requestId": "q4"})),
    ("webhook missing", lambda e: e.webhooks.pop()),
    ("webhook missing", lambda e: e.webhooks.pop(0)),
    ("webhook missing", lambda e: e.requests[0].update(status="RUNNING")),
    ("stock adrift", lambda e: e.available.update({PLENTY: 9})),
    ("stock adrift", lambda e: e.available.clear()),
    ("price adrift", lambda e: e.listed_prices.update(PLENTY=2000)),
]


def test_sound_evidence_passes_and_every_kind_of_finding_is_tried():
    assert list(judge(SOUND)) == []
    assert {kind for kind, _ in DAMAGE} == set(KINDS)


@pytest.mark.parametrize(("kind", "damage"), DAMAGE, ids=[kind for kind, _ in DAMAGE])
def test_damage_is_found(kind, damage):
    damage(evidence := deepcopy(SOUND))
    assert kind in {finding.kind for finding in judge(evidence)}
