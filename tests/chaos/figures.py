"""What a run did, so that a reader can tell that it tried what it claims to."""

from collections import Counter

from tests.chaos.retailer import allocated


def figures_of(evidence, injector, client, retailer):
    accepted = [basket for basket in evidence.baskets if basket.order_ids]
    served = {order["externalOrderId"] for order in evidence.oms_orders}
    scarce = Counter()
    for (sku, _), units in evidence.available.items():
        scarce.update({sku: units} if "SCARCE" in sku else {})
    events = {event["id"]: event["type"] for event in evidence.webhooks}
    return {
        "Baskets": {"accepted": len(accepted), "refused": len(evidence.baskets) - len(accepted)},
        "Faults": injector.done,
        "Longest, in seconds": injector.longest,
        "Replies": client.replies,
        "Orders": Counter(order.get("cancellationReason", order["status"]) for order in evidence.orders),
        "Confirmed, by mode": Counter(basket.way.mode for basket in accepted if basket.name in served),
        "Charges": Counter(f"{entry['gateway']} {entry['status']}" for entry in evidence.ledger),
        "Refunds": {
            "at a gateway": sum(float(entry["refunded"]) > 0 for entry in evidence.ledger),
            "due from staff or a partner": sum(kind == "payment.refund_due" for kind in events.values()),
        },
        "Requests": Counter(request["state"] for request in evidence.requests),
        "Stock": {
            "split orders": sum(len({store for _, store in allocated(order)}) > 1 for order in evidence.oms_orders),
            "orders with a hold": sum(bool(basket.hold_id) for basket in accepted),
            "orders that waited": sum(kind == "order.awaiting_stock" for kind in events.values()),
            "SKUs sold out": sum(units == 0 for units in scarce.values()),
        },
        "The retailer": retailer.done,
        "Webhooks": {"events": len(events), "repeats": len(evidence.webhooks) - len(events)},
    }
