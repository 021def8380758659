"""The values that placeholders can name in the mapped calls that write to the OMS."""

from typing import Any

from andes_contracts import events
from andes_contracts.rpc.andes.orders.v1 import Address, DeliveryDetails


def of(order: events.RegisterOrder, details: DeliveryDetails) -> dict[str, Any]:
    values, address = order.model_dump(mode="json"), details.address
    skus = {line.line_id: line.sku for line in order.lines}
    for allocation in values["allocations"] or ():
        allocation["sku"] = skus[allocation["lineId"]]
    return values | {
        "customer": {"name": details.name, "email": details.email, "phone": details.phone, "taxId": details.tax_id},
        "address": address and _of_address(address),
    }


def of_address_change(change: events.ChangeOmsAddress, address: Address) -> dict[str, Any]:
    return change.model_dump(mode="json") | {"address": _of_address(address)}


def _of_address(address: Address) -> dict[str, Any]:
    return {
        "recipient": address.recipient,
        "line1": address.line1,
        "line2": address.line2,
        "city": address.city,
        "region": address.region,
        "postalCode": address.postal_code,
        "country": address.country,
    }


def examples_of_changes() -> dict[str, dict[str, Any]]:
    """Example values for each after-sale call, by the call's name. Its mapping is checked with them at start."""
    order, _ = examples()
    ids = {"orderId": order["orderId"], "omsOrderId": "1"}
    lines = [{name: line[name] for name in ("lineId", "sku", "quantity")} for line in order["lines"]]
    return {
        "line_cancellation": ids | {"changeId": "req_1", "lines": [line | {"storeId": "BOG-01"} for line in lines]},
        "address_change": ids | {"changeId": "req_1", "address": order["address"]},
        "refund": ids | {"refundId": "rf_1", "refund": order["total"], "lines": lines},
    }


def examples() -> tuple[dict[str, Any], dict[str, Any]]:
    """The orders with which a mapping is tried at start: one with every field, and one with none that is optional.

    Each field that can hold any text holds some that would break a filter or a header.
    """
    text = "O'Neil & Peña"
    bare = events.RegisterOrder(
        order_id="ord_01JC8ZB7Q2X9",
        external_order_id=text,
        channel="web",
        fulfillment_type="PICKUP",
        location_id="BOG-01",
        total=events.Money(amount="110.00", currency="COP"),
        tax_included=True,
        lines=[events.OrderLine(line_id="1", sku=text, quantity=1, unit_price="100.00", discount="0.00", tax="0.00")],
        charges=[],
        allocations=[events.OmsAllocation(line_id="1", store_id="BOG-01", quantity=1)],
        payment=events.OmsPayment(mode="EXTERNAL"),
    )
    full = bare.model_copy(
        update={
            "customer_id": "c1",
            "fulfillment_type": "DELIVERY",
            "charges": [events.Charge(type="SHIPPING", amount="10.00", tax="0.00")],
            "payment": events.OmsPayment(mode="ON_DELIVERY", method="CASH", amount_to_collect="110.00"),
        }
    )
    address = Address(recipient=text, line1=text, line2=text, city=text, region=text, postal_code=text, country="CO")
    details = DeliveryDetails(name=text, email=text, phone=text, tax_id=text, address=address)
    return of(full, details), of(bare, DeliveryDetails(name=text))
