"""Works out which goods and how much money a task is about.

A flow chooses the shape of its data. But one that refunds uses the names `lines` and `amount`, as the handlers do.
"""

import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from andes_contracts.enums import TaskObstacle
from andes_contracts.rpc.andes.orders.v1 import GoodsQuote

_AMOUNT = re.compile(r"[0-9]{1,15}(\.[0-9]{1,4})?")
_MOST_UNITS = 1_000_000


def units_named(data: Mapping[str, Any]) -> Counter[str]:
    """The units in the data's `lines`, by line id. Entries of any other shape are ignored."""
    units: Counter[str] = Counter()
    for line in data["lines"] if isinstance(data.get("lines"), list) else ():
        match line:
            case {"lineId": str(line_id), "quantity": int(quantity)} if 0 < quantity <= _MOST_UNITS:
                units[line_id] += quantity
    return units


def worth_now(data: Mapping[str, Any], quote: GoodsQuote) -> tuple[str | None, TaskObstacle | None]:
    """The amount to show, or the reason why none may be offered. The data may be older than another refund."""
    asked = str(data["amount"]) if _AMOUNT.fullmatch(str(data.get("amount"))) else None
    is_all_refunded = Decimal(quote.refunded) > 0 and Decimal(quote.refundable) == 0
    if quote.refusal == "ALREADY_RETURNED" or (is_all_refunded and (asked or quote.lines)):
        return None, TaskObstacle.ALREADY_REFUNDED
    if not quote.refusal:
        return min(quote.amount, asked or quote.amount, key=Decimal), None
    if asked and Decimal(asked) > Decimal(quote.refundable):
        return None, TaskObstacle.MORE_THAN_IS_LEFT
    return asked, None
