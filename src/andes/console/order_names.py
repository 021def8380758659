"""Looks up the partners' own order numbers, for a list that has only Andes's ids."""

from collections.abc import Iterable

from andes.console.api_client import ApiError
from andes.console.page_request import PageRequest
from andes_contracts import models

# As many as fit in the address of one call.
_MOST = 100


async def order_names(page_request: PageRequest, subjects: Iterable[str | None]) -> dict[str, str]:
    """Returns external ids by order id, to pass to the page as `order_names`. Other subjects are skipped."""
    order_ids = list(dict.fromkeys(x for x in subjects if x and x.startswith("ord_") and len(x) <= 64))
    names: dict[str, str] = {}
    for start in range(0, len(order_ids), _MOST):
        asked = ",".join(order_ids[start : start + _MOST])
        try:
            found = await page_request.api.read(models.OrderNameList, "nameOrders", orderIds=asked)
        except ApiError:
            # The list must still show while orders is down, so it keeps the ids.
            break
        names |= {order.order_id: order.external_order_id for order in found.items}
    return names
