"""Compares what clients were told with what the layer, the gateways, the OMS and the partners' endpoint hold."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from tests.chaos.baskets import FALSE_PRICE, STORES
from tests.chaos.retailer import allocated

# Waiting cannot put these right.
FINAL = ("oversold", "charged twice", "refunded twice", "ordered twice", "wrong answer", "false webhook")
KINDS = (
    *(*FINAL, "order lost", "unfinished", "wrong charge", "wrong in the OMS", "wrong request", "webhook missing"),
    *("stock adrift", "price adrift"),
)
_SERVED = ("CONFIRMED", "DISPATCHED", "DELIVERED")
# Where a confirmed order must end up, and its requests.
_ENDS = {
    "": ("CONFIRMED", []),
    "shipped": ("DISPATCHED", []),
    "delivered": ("DELIVERED", []),
    "returned": ("DELIVERED", ["refunded", "refused"]),
    "cancelled": ("CANCELLED", ["cancelled"]),
    "not collected": ("CANCELLED", []),
}


class Finding(NamedTuple):
    kind: str
    detail: str


@dataclass
class Evidence:
    baskets: list
    # By SKU and store: what there was to order, and what the layer offers now.
    stock: dict
    available: dict
    # By SKU: the ERP's, and the layer's.
    prices: dict
    listed_prices: dict
    # Those that wait for stock are whole, and the rest are summaries.
    orders: list
    ledger: list
    oms_orders: list
    requests: list
    # By id: whether its partner closed it in time.
    timed_requests: dict
    webhooks: list


class _Case(NamedTuple):
    """All that is known of one order."""

    basket: object
    order: dict
    charges: list
    open_in_oms: list
    requests: list
    # By type.
    heard: dict

    @property
    def status(self):
        return self.order["status"]

    @property
    def was_confirmed(self):
        return self.status in _SERVED or "order.confirmed" in self.heard


def _by(key, items):
    groups = defaultdict(list)
    for item in items:
        groups[item.get(key)].append(item)
    return groups


def judge(evidence):
    orders, requests = _by("externalOrderId", evidence.orders), _by("orderId", evidence.requests)
    ledger = _by("orderId", (entry for entry in evidence.ledger if entry["status"] != "DECLINED"))
    in_oms = _by("orderId", (order for order in evidence.oms_orders if order["status"] == "OPEN"))
    webhooks = _by("subject", (event for event in evidence.webhooks if event["type"] != "request.updated"))
    yield from _timers(evidence.timed_requests, requests.pop(None, []))
    yield from _news_of_requests(evidence)
    sold = Counter()
    for basket in evidence.baskets:
        found = orders.pop(basket.name, [])
        yield from _answers(basket, found)
        for order in found:
            *facts, heard = (by_order.pop(order["orderId"], []) for by_order in (ledger, in_oms, requests, webhooks))
            case = _Case(basket, order, *facts, _by("type", heard))
            for holder in [order] if case.status == "AWAITING_STOCK" else case.open_in_oms:
                sold.update(allocated(holder))
            for check in (_outcome(case, evidence.available), _money(case), _oms(case), _webhooks(case)):
                yield from (Finding(kind, f"{order['orderId']}: {detail}") for kind, detail in check)
    strays = {"wrong answer": orders, "wrong charge": ledger, "wrong in the OMS": in_oms, "false webhook": webhooks}
    for kind, left in (strays | {"wrong request": requests}).items():
        yield from (Finding(kind, f"{name} belongs to no order that a client placed") for name in left)
    yield from _shelves(evidence, sold)


def _shelves(evidence, sold):
    for place in evidence.stock.keys() | sold.keys():
        units = evidence.stock.get(place, 0)
        if sold[place] > units:
            yield Finding("oversold", f"{place}: {sold[place]} sold of {units}")
        # A level that changes while the feed is being read is left for the next reading.
        elif (available := evidence.available.get(place)) != units - sold[place]:
            yield Finding("stock adrift", f"{place}: {available} on offer, not {units - sold[place]}")
    for sku, price in evidence.prices.items():
        if (listed := evidence.listed_prices.get(sku)) != price:
            yield Finding("price adrift", f"{sku} costs {listed}, not {price}")


def _news_of_requests(evidence):
    """The run is not at rest until each request's partner has heard of its latest state."""
    updates = (event["data"] for event in evidence.webhooks if event["type"] == "request.updated")
    told = {(each["requestId"], each["state"], each["status"]) for each in updates}
    for request in evidence.requests:
        if (request["requestId"], request["state"], request["status"]) not in told:
            yield Finding("webhook missing", f"{request['requestId']}: {request['state']}")


def _timers(started, requests):
    states = {request["requestId"]: request["state"] for request in requests}
    due = {request_id: "closed" if was_closed else "expired" for request_id, was_closed in started.items()}
    for request_id in states.keys() | due.keys():
        if states.get(request_id) != due.get(request_id):
            yield Finding("wrong request", f"{request_id} is {states.get(request_id)}, not {due.get(request_id)}")


def _answers(basket, found):
    name, kept = basket.name, {order["orderId"] for order in found}
    if len(basket.order_ids | kept) > 1:
        yield Finding("ordered twice", f"{name}: {sorted(basket.order_ids | kept)}")
    if basket.order_ids - kept:
        yield Finding("order lost", f"{name} was accepted as {sorted(basket.order_ids - kept)}")
    if basket.refusals and (kept or basket.order_ids):
        yield Finding("wrong answer", f"{name} was refused, and is an order")
    is_sold = basket.way.client == "reseller"
    # A price that was looked up may be out of date by the time that its order gets through.
    causes = {"INSUFFICIENT_STOCK": basket.scarce_sku, "PRICE_MISMATCH": basket.prices}
    if without_cause := [code for code in basket.refusals if is_sold or not causes.get(code)]:
        yield Finding("wrong answer", f"{name} was refused without cause: {without_cause}")
    if kept and FALSE_PRICE in basket.prices.values() and not is_sold:
        yield Finding("wrong answer", f"{name} was accepted at a false price")


def _outcome(case, available):
    basket, status, way = case.basket, case.status, case.basket.way
    end, requests = _ENDS[basket.afterwards] if case.was_confirmed else ("CANCELLED", [])
    if status == "AWAITING_STOCK":
        missing = Counter(basket.units) - _by_sku(allocated(case.order))
        stores = [basket.store] if basket.store else STORES
        if not missing or any(available.get((sku, store)) for sku in missing for store in stores):
            yield "unfinished", "waits for units that are there"
    elif status != end or (way.client == "reseller" and not case.was_confirmed):
        yield "unfinished", f"is {status}"
    if case.was_confirmed and basket.is_unpaid:
        yield "wrong answer", f"is {status}, though nobody paid"
    if status == "CANCELLED" and not _causes(case).get(reason := case.order["cancellationReason"]):
        yield "wrong answer", f"was cancelled as {reason}, without cause"
    states = {request["requestId"]: request["state"] for request in case.requests}
    if states.keys() != basket.request_ids or sorted(states.values()) != requests:
        yield "wrong request", f"has the requests {states}"


def _causes(case):
    """Whether each reason could have cancelled the order. An outage can make any payment come too late."""
    basket = case.basket
    can_be_late = basket.way.mode in ("CAPTURE", "AUTHORIZE")
    return {
        "CANCELLED_BY_PARTNER": basket.afterwards == "cancelled",
        "NOT_COLLECTED": basket.afterwards == "not collected",
        "PAYMENT_DECLINED": basket.is_unpaid,
        "OUT_OF_STOCK": basket.scarce_sku,
        "RESERVATION_EXPIRED": can_be_late,
        "PAYMENT_UNKNOWN": can_be_late,
    }


def _by_sku(by_place):
    units = Counter()
    for (sku, _), quantity in by_place.items():
        units[sku] += quantity
    return units


def _collected(case):
    """What the customer has really paid in the order's mode."""
    mode = case.basket.way.mode
    if mode == "EXTERNAL" or (mode == "ON_DELIVERY" and case.status == "DELIVERED"):
        return case.basket.amount
    return sum(Decimal(entry["amount"]) for entry in case.charges if entry["status"] == "APPROVED")


def _to_give_back(case):
    """In all, gift cards too."""
    basket = case.basket
    if case.status == "CANCELLED":
        return _collected(case) + basket.prepaid
    return basket.worth(next(iter(basket.units))) if basket.afterwards == "returned" and case.was_confirmed else 0


def _money(case):
    basket, way = case.basket, case.basket.way
    if len(case.charges) > 1:
        yield "charged twice", f"has {len(case.charges)} charges"
        return
    found = [(entry["status"], Decimal(entry["amount"]), Decimal(entry["refunded"])) for entry in case.charges]
    refund = max(0, _to_give_back(case) - basket.prepaid)
    # Wompi gives back only the whole of a card's payment. Staff pay the rest, as the webhooks must say.
    if way.client == "tienda" and (way.method != "CARD" or refund != basket.amount):
        refund = 0
    paid = [("APPROVED", basket.amount, refund)]
    if way.mode not in ("CAPTURE", "AUTHORIZE"):
        allowed = [[]]
    elif case.status in _SERVED:
        allowed = [
            [("AUTHORIZED", basket.amount, 0)] if (way.mode, case.status) == ("AUTHORIZE", "CONFIRMED") else paid
        ]
    else:
        # Nor can Wompi withdraw a transfer or a voucher that is never paid.
        allowed = [[], paid, *[[("PENDING", basket.amount, 0)]] * (way.method != "CARD")]
    if found not in allowed and case.status != "PENDING_PAYMENT":
        yield "wrong charge", f"is {case.status}, and the gateway has {found}"


def _oms(case):
    basket, is_due = case.basket, case.basket.way.mode == "ON_DELIVERY"
    held = [
        ({line["sku"]: line["quantity"] for line in copy["lines"]}, Decimal(copy["payment"].get("amountToCollect", 0)))
        for copy in case.open_in_oms
    ]
    if held != ([(basket.units, basket.amount if is_due else 0)] if case.status in _SERVED else []):
        yield "wrong in the OMS", f"is {case.status}, and the OMS has {held}"
    if any(_by_sku(allocated(copy)) != basket.units for copy in case.open_in_oms):
        # Overselling is judged from the allocations, so they must cover the lines.
        yield "wrong in the OMS", "has allocations that are not its lines"
    if basket.store and {store for copy in case.open_in_oms for _, store in allocated(copy)} - {basket.store}:
        yield "wrong in the OMS", f"was sent elsewhere than to {basket.store}"


def _webhooks(case):
    status, heard, mode = case.status, case.heard, case.basket.way.mode
    due = {
        "order.confirmed": status in _SERVED or bool(case.requests),
        "order.dispatched": status in ("DISPATCHED", "DELIVERED"),
        "order.delivered": status == "DELIVERED",
        "order.cancelled": status == "CANCELLED",
        "order.awaiting_stock": status == "AWAITING_STOCK",
        "payment.authorized": mode == "AUTHORIZE" and case.was_confirmed,
        "payment.approved": mode != "EXTERNAL" and _collected(case),
        "payment.rejected": case.order.get("cancellationReason") == "PAYMENT_DECLINED",
    }
    yield from (("webhook missing", kind) for kind, is_due in due.items() if is_due and kind not in heard)
    for kind, copies in heard.items():
        if len({copy["id"] for copy in copies}) > len({_what_it_is_about(copy["data"]) for copy in copies}):
            yield "false webhook", f"{kind} came under several ids"
    # The webhooks are read before the orders, so none of these can be merely early.
    for kind in ("order.dispatched", "order.delivered", "order.cancelled"):
        if kind in heard and not due[kind]:
            yield "false webhook", f"{kind}, but it is {status}"
    if "order.confirmed" in heard and status not in (*_SERVED, _ENDS[case.basket.afterwards][0]):
        yield "false webhook", f"order.confirmed, but it is {status}"
    refunds = [event["data"] for kind in ("payment.refunded", "payment.refund_due") for event in heard.get(kind, ())]
    given_back = sum({data["refundId"]: Decimal(data["refund"]["amount"]) for data in refunds}.values())
    if given_back != (owed := _to_give_back(case)):
        yield "refunded twice" if given_back > owed else "webhook missing", f"refunds of {given_back}, not {owed}"


def _what_it_is_about(data):
    return data.get("shipment", {}).get("shipmentId"), data.get("refundId"), data.get("attempt")
