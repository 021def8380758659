"""Requests to place, and orders to hand to the rules."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from uuid import uuid4

from andes.services.orders.domain import allocations, rules, validation
from andes.services.orders.domain.model import Order
from andes.services.orders.domain.payments.payment import AttemptRecord
from andes_contracts import events
from andes_contracts.enums import OrderStatus
from andes_contracts.models import OrderRequest

NOW = datetime(2026, 11, 10, 18, tzinfo=UTC)


def order_body(*lines, token="tok_visa", store="BOG-01", currency="COP", **changes):
    """Each line is (sku, quantity) at 100.00, or (sku, quantity, price)."""
    lines = [(*line, "100.00")[:3] for line in lines or [("A", 1)]]
    amount = sum(quantity * Decimal(price) for _, quantity, price in lines)
    payment = {"mode": "CAPTURE", "method": "CARD", "token": token} if token else {"mode": "EXTERNAL"}
    return {
        "externalOrderId": f"EXT-{uuid4().hex[:12]}",
        "customer": {"name": "Laura Gómez", "email": "laura@example.com"},
        "fulfillment": {
            "type": "DELIVERY",
            "storeId": store,
            "address": {"line1": "Calle 10 # 5-20", "city": "Bogotá", "region": "DC", "country": "CO"},
        },
        "lines": [{"sku": sku, "quantity": quantity, "unitPrice": price} for sku, quantity, price in lines],
        "payment": {**payment, "amount": str(amount), "currency": currency},
        **changes,
    }


def paid_as(body, mode, *prepaid, **payment):
    """The same order in another mode, with these amounts in gift cards."""
    charges = sum(Decimal(charge["amount"]) for charge in body.get("charges") or ())
    amount = Decimal(body["payment"]["amount"]) + charges - sum(map(Decimal, prepaid))
    token = {"token": "tok_visa"} if mode in ("CAPTURE", "AUTHORIZE") else {}
    gifts = [{"method": "GIFT_CARD", "amount": each, "reference": f"gift-{n}"} for n, each in enumerate(prepaid)]
    return body | {
        "payment": {"mode": mode, "amount": str(amount), "currency": "COP", **token, **payment},
        "prepaid": gifts,
    }


def an_order(body=None, **changes):
    purchase = validation.read_purchase(OrderRequest.model_validate(body or order_body(("A", 2))), "web")
    order = Order("ord_1", "shop", "EXT-1", purchase, NOW, NOW + timedelta(minutes=15), NOW, NOW, sealed_token=b"x")
    attempts = (AttemptRecord(purchase.payment_method, "stripe"),) if purchase.uses_gateway else ()
    order = replace(order, attempts=attempts, allocations=allocations.at_one_store(purchase, purchase.store_id))
    return replace(order, **changes)


def a_paid_order(body=None, **changes):
    """It is confirmed, and has published no event."""
    order = an_order(body)
    if order.purchase.uses_gateway:
        order = rules.on_payment_approved(order, events.PaymentApproved(order_id="ord_1", reference="pi_1"), NOW).order
    else:
        order = rules.without_a_gateway(order)
    return replace(order, status=OrderStatus.CONFIRMED, sequence=0, **changes)
