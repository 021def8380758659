"""Tells staff what an order waits for, in plain words."""

from collections import defaultdict

from andes.services.orders.domain import allocations
from andes.services.orders.domain.model import Order, Step
from andes.shared.phrases import (
    Amount,
    Phrase,
    joined,
    listed,
    phrase,
    plural_phrase,
    units,
)
from andes_contracts.enums import PaymentStatus

_MOST_SKUS_NAMED = 5
_WAITS = {
    Step.CONFIRMATION: phrase("Its payment is in order, and it waits for inventory to confirm its stock."),
    Step.STOCK: phrase(
        "It is already sold, and waits for missing units or for a SKU to get a price. It is then confirmed."
    ),
    Step.STOCK_CHECK: phrase("It is already sold, and waits for inventory to say which of its units are there."),
    Step.RELEASE: phrase("It is being cancelled, and waits for inventory to take its stock back."),
    Step.LINE_RELEASE: phrase("Part of it was cancelled, and it waits for inventory to take those units back."),
    Step.OMS_CANCELLATION: phrase("It waits for the OMS to say whether it can still be stopped."),
    Step.OMS_CHANGE: phrase("It waits for the OMS to say whether it can still be changed."),
    Step.CAPTURE: phrase("It waits for the gateway to capture the money that is held."),
    Step.VOID: phrase("It waits for the gateway to release the money that is held."),
    Step.OMS_AMOUNT: phrase("Less is to be collected on delivery, and it waits for the OMS to take the new amount."),
    Step.REFUND: phrase("It waits for the gateway to make a refund."),
    Step.OMS: phrase("It is confirmed, and waits for the OMS to take it. That is retried by itself."),
}


def of_step(step: Step, payment_status: str, void_requested: bool, oms_refusal: str | None) -> Phrase:
    if step is Step.OPERATOR:
        return phrase(
            "The OMS refused it ({reason}). It waits for an operator to retry or cancel it.", reason=oms_refusal or ""
        )
    if step is not Step.PAYMENT:
        return _WAITS[step]
    if payment_status == PaymentStatus.DECLINED:
        return phrase("Its payment was declined. It waits for the customer to try another, until its reservation ends.")
    if void_requested:
        return phrase(
            "It can no longer be paid. It waits for the gateway to stop the charge, or to say that it was made."
        )
    if payment_status == PaymentStatus.ACTION_REQUIRED:
        return phrase("It waits for the customer to confirm the payment with their bank, or to pay a voucher.")
    return phrase("It waits for the gateway to take the payment.")


def of_unshipped(order: Order) -> Phrase | None:
    """Says which units of a partly shipped order are still to ship, though the saga itself waits for nothing."""
    if not (order.shipments and order.has_units_to_ship):
        return None
    by_store = defaultdict[str, list[Phrase]](list)
    for place, count in sorted((+allocations.standing(order).unshipped).items()):
        by_store[place.location_id].append(phrase("{units} of {sku}", units=units(count), sku=place.sku))
    waits = (
        phrase("It waits for {store} to ship {goods}.", store=store_id, goods=_first_few(goods))
        for store_id, goods in by_store.items()
    )
    return joined([phrase("Part of it has shipped."), *waits])


def _first_few(goods: list[Phrase]) -> Phrase:
    if more := len(goods[_MOST_SKUS_NAMED:]):
        return listed([*goods[:_MOST_SKUS_NAMED], plural_phrase("{count} more SKU", "{count} more SKUs", more)])
    return listed(goods)


def of_arrears(order: Order) -> Phrase:
    held, owed = order.payment_authorization, Amount(order.owed_to_customer, order.purchase.currency)
    if order.waiting_for is Step.DEBT:
        cause = phrase("Too little was captured")
        if held and held.failure_code:
            cause = phrase("The capture failed ({code})", code=held.failure_code)
        if order.left_after_cancelling:
            cause = phrase("It was collected after it was cancelled")
        return phrase(
            "{cause}, so the customer owes {amount}. An operator must collect it, or write it off.",
            cause=cause,
            amount=Amount(order.debt, order.purchase.currency),
        )
    if order.waiting_for is Step.REFUND_DUE:
        return phrase(
            "The customer is owed {amount}, which no gateway can refund. "
            "An operator must pay it another way, and record that.",
            amount=owed,
        )
    code = order.refund_failure_code
    return phrase(
        "{cause}, so the customer is owed {amount}. An operator must retry it, or record that it was paid another way.",
        cause=phrase("A refund failed ({code})", code=code) if code else phrase("A refund failed"),
        amount=owed,
    )
