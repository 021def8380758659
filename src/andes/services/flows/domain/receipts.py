"""Matches the goods that have come back to the returns that wait for them.

A store reports goods by SKU, and does not know the return. So a receipt's units go to the first waiting request whose
goods have all arrived. A receipt from before a return began may instead belong to an earlier return that was refunded
without waiting, so the earlier returns' goods are deducted from it first.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from andes.services.flows.domain.request import Request

# A return that has ended in one of these states expects no goods.
_CALLED_OFF = ("refused", "withdrawn", "expired")


@dataclass(frozen=True, slots=True)
class Receipt:
    order_id: str
    id: str
    reported_at: datetime
    received_at: datetime
    # The units of each SKU that no request has taken yet. None if the report listed no goods, in which case it covers
    # every return that was open.
    units_left: Mapping[str, int] | None
    taken_by: Sequence[str] = ()


def take(request: Request, receipts: Sequence[Receipt], earlier: Sequence[Request]) -> list[Receipt]:
    """Returns the receipts that cover the request's goods, with those goods taken. It is empty while some are missing.

    The receipts must be given oldest first. `earlier` are the order's requests that started before this one.
    """
    missing, of_others = _goods(request), _expected_by(earlier, receipts)
    taken: list[Receipt] = []
    for receipt in receipts:
        if request.id in receipt.taken_by:
            continue
        is_early = receipt.reported_at < request.created_at
        marked = replace(receipt, taken_by=(*receipt.taken_by, request.id))
        if receipt.units_left is None or not missing:
            if is_early and (of_others or receipt.taken_by):
                continue
            return [*taken, marked]
        free = left = Counter(receipt.units_left)
        if is_early:
            free, of_others = left - of_others, of_others - left
        if found := free & missing:
            taken.append(replace(marked, units_left=dict(left - found)))
            if not (missing := missing - found):
                return taken
    return []


def _expected_by(requests: Sequence[Request], receipts: Sequence[Receipt]) -> Counter[str]:
    """The goods that these requests still expect, because no receipt has been matched to them."""
    served = {request_id for receipt in receipts for request_id in receipt.taken_by}
    expecting = (each for each in requests if each.id not in served and each.state not in _CALLED_OFF)
    return sum(map(_goods, expecting), Counter[str]())


def _goods(request: Request) -> Counter[str]:
    """The units in the `goods` of the request's data. A request that lists none accepts any receipt."""
    units: Counter[str] = Counter()
    goods = (request.data or {}).get("goods")
    for item in goods if isinstance(goods, list) else ():
        match item:
            case {"sku": str(sku), "quantity": int(quantity)} if quantity > 0:
                units[sku] += quantity
    return units
