"""Each way of breaking the promise is found, in evidence that is otherwise sound."""

from copy import deepcopy

import pytest

from tests.chaos.judge import KINDS, Evidence, judge
from tests.chaos.shoppers import Basket
from tests.support.orders import order_body

SOUND = Evidence(
    baskets=[
        Basket("shop", order_body(("SCARCE", 2), externalOrderId="sold"), order_ids={"o1"}),
        Basket("shop", order_body(("SCARCE", 1), externalOrderId="late"), order_ids={"o2"}),
        Basket("shop", order_body(("SCARCE", 3), externalOrderId="refused"), refusals={"INSUFFICIENT_STOCK"}),
    ],
    stock={"SCARCE": 3},
    available={"SCARCE": 1},
    orders=[
        {"orderId": "o1", "externalOrderId": "sold", "status": "CONFIRMED"},
        {"orderId": "o2", "externalOrderId": "late", "status": "CANCELLED"},
    ],
    ledger=[
        {"orderId": "o1", "status": "APPROVED", "amount": "200.00", "refunded": "0.00"},
        {"orderId": "o2", "status": "APPROVED", "amount": "100.00", "refunded": "100.00"},
    ],
    oms_orders=[{"orderId": "o1", "lines": [{"sku": "SCARCE", "quantity": 2}]}],
    webhooks=[
        {"id": f"{order_id} {kind}", "subject": order_id, "type": kind}
        for order_id, kinds in {
            "o1": ("payment.approved", "order.confirmed", "order.confirmed"),
            "o2": ("order.cancelled", "payment.approved", "payment.refunded"),
        }.items()
        for kind in kinds
    ],
)
DAMAGE = [
    ("oversold", lambda e: e.stock.update(SCARCE=1)),
    ("charged twice", lambda e: e.ledger.append(e.ledger[0])),
    ("ordered twice", lambda e: e.baskets[0].order_ids.add("o3")),
    ("wrong answer", lambda e: e.baskets[0].refusals.add("INSUFFICIENT_STOCK")),
    ("wrong answer", lambda e: e.baskets[2].refusals.add("PRICE_MISMATCH")),
    ("wrong answer", lambda e: e.baskets[0].body["payment"].update(token="tok_declined")),
    ("false webhook", lambda e: e.webhooks[2].update(id="another")),
    ("false webhook", lambda e: e.webhooks[2].update(type="order.cancelled")),
    ("order lost", lambda e: e.orders.pop()),
    ("unfinished", lambda e: e.orders[0].update(status="PENDING_PAYMENT")),
    ("wrong charge", lambda e: e.ledger.pop(0)),
    ("wrong charge", lambda e: e.ledger[1].update(refunded="0.00")),
    ("wrong charge", lambda e: e.ledger.append(e.ledger[0] | {"orderId": "o3"})),
    ("wrong in the OMS", lambda e: e.oms_orders.clear()),
    ("wrong in the OMS", lambda e: e.oms_orders.append(e.oms_orders[0] | {"orderId": "o2"})),
    ("webhook missing", lambda e: e.webhooks.pop()),
    ("stock adrift", lambda e: e.available.update(SCARCE=0)),
    ("stock adrift", lambda e: e.available.clear()),
]


def test_sound_evidence_passes_and_every_kind_of_finding_is_tried():
    assert list(judge(SOUND)) == []
    assert {kind for kind, _ in DAMAGE} == set(KINDS)


@pytest.mark.parametrize(("kind", "damage"), DAMAGE, ids=[kind for kind, _ in DAMAGE])
def test_damage_is_found(kind, damage):
    damage(evidence := deepcopy(SOUND))
    assert kind in {finding.kind for finding in judge(evidence)}
