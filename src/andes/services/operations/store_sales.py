"""What reconciliation says about sales in stores that need staff."""

from andes.platform.rpc.client import calling
from andes.services.operations.domain.comparisons import Difference, not_compared
from andes.services.operations.inspector import Inspector
from andes.shared.errors import Unavailable
from andes.shared.phrases import Phrase, phrase, plural_phrase
from andes_contracts.rpc.andes.operations.v1 import SaleSummary, SummarizeSalesRequest


async def differences(inspector: Inspector) -> list[Difference]:
    """Lists each store's unshown sales. None is repaired, since only a person can tell whether it really happened."""
    try:
        unshown = (await _summary(inspector)).unshown
    except Unavailable as error:
        return [not_compared("stock", phrase("sales in stores"), error)]
    return [Difference("stock", store_id, _unshown(sales)) for store_id, sales in sorted(unshown.items())]


async def _summary(inspector: Inspector) -> SaleSummary:
    with calling("inventory"):
        return await inspector.store_sales.summarize_sales(SummarizeSalesRequest())


def _unshown(sales: int) -> Phrase:
    return plural_phrase(
        "has {count} till sale that no count has shown within two days",
        "has {count} till sales that no count has shown within two days",
        sales,
    )
