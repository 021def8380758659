"""Compares what clients were told with what the layer, the gateway, the OMS and the partner's endpoint hold."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

# Waiting cannot put these right.
FINAL = ("oversold", "charged twice", "ordered twice", "wrong answer", "false webhook")
KINDS = (*FINAL, "order lost", "unfinished", "wrong charge", "wrong in the OMS", "webhook missing", "stock adrift")
_SERVED = ("CONFIRMED", "DISPATCHED")


class Finding(NamedTuple):
    kind: str
    detail: str


@dataclass
class Evidence:
    baskets: list
    # By SKU: what there was at first, and what the layer offers now.
    stock: dict
    available: dict
    orders: list
    ledger: list
    oms_orders: list
    # Those that were acknowledged, with their signatures checked.
    webhooks: list


def _by(key, items):
    groups = defaultdict(list)
    for item in items:
        groups[item[key]].append(item)
    return groups


def judge(evidence):
    orders, ledger = _by("externalOrderId", evidence.orders), _by("orderId", evidence.ledger)
    in_oms, webhooks = _by("orderId", evidence.oms_orders), _by("subject", evidence.webhooks)
    sold = Counter()
    for basket in evidence.baskets:
        found = orders.pop(basket.body["externalOrderId"], [])
        yield from _answers(basket, found)
        for order in found:
            order_id = order["orderId"]
            charges = [entry for entry in ledger.pop(order_id, []) if entry["status"] != "DECLINED"]
            registered, heard = in_oms.pop(order_id, []), webhooks.pop(order_id, [])
            if order["status"] in _SERVED or registered or any(w["type"] == "order.confirmed" for w in heard):
                sold += basket.units
            checks = (_outcome(basket, order), _money(basket, order, charges), _oms(basket, order, registered))
            for check in (*checks, _webhooks(basket, order, charges, heard)):
                yield from (Finding(kind, f"{order_id}: {detail}") for kind, detail in check)
    strays = {"wrong answer": orders, "wrong charge": ledger, "wrong in the OMS": in_oms, "false webhook": webhooks}
    for kind, left in strays.items():
        yield from (Finding(kind, f"{name} belongs to no order that a client placed") for name in left)
    for sku, units in evidence.stock.items():
        if sold[sku] > units:
            yield Finding("oversold", f"{sku}: {sold[sku]} sold of {units}")
        # A level that changes while the feed is being read is left for the next reading.
        elif (available := evidence.available.get(sku)) != units - sold[sku]:
            yield Finding("stock adrift", f"{sku}: {available} on offer, not {units - sold[sku]}")


def _answers(basket, found):
    name, kept = basket.body["externalOrderId"], {order["orderId"] for order in found}
    if len(basket.order_ids | kept) > 1:
        yield Finding("ordered twice", f"{name}: {sorted(basket.order_ids | kept)}")
    if basket.order_ids - kept:
        yield Finding("order lost", f"{name} was accepted as {sorted(basket.order_ids - kept)}")
    if basket.refusals and (kept or basket.order_ids):
        yield Finding("wrong answer", f"{name} was refused, and is an order")
    if basket.refusals - {"INSUFFICIENT_STOCK"} or (basket.refusals and "SCARCE" not in " ".join(basket.units)):
        yield Finding("wrong answer", f"{name} was refused without cause: {sorted(basket.refusals)}")


def _outcome(basket, order):
    status, declines = order["status"], basket.body["payment"].get("token") == "tok_declined"
    if status not in ("CANCELLED", "DISPATCHED" if basket.is_shipped else "CONFIRMED"):
        yield "unfinished", f"is {status}"
    if status in _SERVED if declines else order.get("cancellationReason") == "PAYMENT_DECLINED":
        yield "wrong answer", f"is {status}, which its card does not explain"


def _money(basket, order, charges):
    payment = basket.body["payment"]
    net = sum(Decimal(entry["amount"]) - Decimal(entry["refunded"]) for entry in charges)
    due = Decimal(payment["amount"]) if order["status"] in _SERVED and payment["mode"] == "CAPTURE" else 0
    if len(charges) > 1:
        yield "charged twice", f"has {len(charges)} charges"
    elif any(entry["status"] != "APPROVED" for entry in charges):
        yield "unfinished", "has an open charge"
    elif net != due and order["status"] != "PENDING_PAYMENT":
        yield "wrong charge", f"is {order['status']} and has paid {net}, not {due}"


def _oms(basket, order, registered):
    held = [Counter({line["sku"]: line["quantity"] for line in copy["lines"]}) for copy in registered]
    if held != ([basket.units] if order["status"] in _SERVED else []):
        yield "wrong in the OMS", f"is {order['status']}, and the OMS has {held}"


def _webhooks(basket, order, charges, heard):
    status, paid_elsewhere = order["status"], basket.body["payment"]["mode"] == "EXTERNAL"
    due = {
        "order.confirmed": status in _SERVED,
        "order.dispatched": status == "DISPATCHED",
        "order.cancelled": status == "CANCELLED",
        "payment.approved": bool(charges),
        "payment.rejected": order.get("cancellationReason") == "PAYMENT_DECLINED",
        "payment.refunded": status == "CANCELLED" and bool(charges),
        "payment.refund_due": status == "CANCELLED" and paid_elsewhere,
    }
    events = _by("type", heard)
    for kind in (kind for kind, is_due in due.items() if is_due and kind not in events):
        yield "webhook missing", kind
    for kind, copies in events.items():
        if len({copy["id"] for copy in copies}) > 1:
            yield "false webhook", f"{kind} came under several ids"
    # The webhooks are read before the orders, so none of these can be merely early.
    for kind in ("order.confirmed", "order.dispatched", "order.cancelled"):
        if kind in events and not due[kind]:
            yield "false webhook", f"{kind}, but it is {status}"
