"""Adds up an order's refunds and cancellation, whatever order their events came in, and however often."""

from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from andes.adapters.kit import Reversal


class Reduction(NamedTuple):
    """One refund, or with no refund id, the order's cancellation."""

    sequence: int
    refund_id: str | None = None
    amount: Decimal | None = None
    # Events from before this field was added give only the refund's own amount.
    refunded_total: Decimal | None = None


def reversal_of(reductions: Collection[Reduction]) -> Reversal | None:
    if not reductions:
        return None
    totals = {each.sequence: each.refunded_total for each in reductions if each.refunded_total is not None}
    amounts = {each.refund_id: each.amount for each in reductions if each.amount is not None}
    return Reversal(
        revision=max(each.sequence for each in reductions),
        is_cancelled=any(each.refund_id is None for each in reductions),
        refunded=totals[max(totals)] if totals else sum(amounts.values(), Decimal(0)),
    )
