"""The gRPC service through which staff list and clear the store sales that need attention."""

from andes.platform.runtime.clock import Clock
from andes.services.inventory.domain.store_sales import REPORTED_AFTER
from andes.services.inventory.repository.store_inspection import StoreInspectionRepository
from andes.services.inventory.store_sales import StoreSales
from andes_contracts.enums import AttentionKind
from andes_contracts.rpc.andes.inspection.v1 import Concern
from andes_contracts.rpc.andes.operations import v1


class StoreSaleAdmin(v1.StoreSaleServiceBase):
    def __init__(self, clock: Clock, repository: StoreInspectionRepository, sales: StoreSales) -> None:
        self._clock = clock
        self._repository = repository
        self._sales = sales

    async def summarize_sales(self, message: v1.SummarizeSalesRequest) -> v1.SaleSummary:
        unshown = await self._repository.unshown_sales_by_location(self._clock.now() - REPORTED_AFTER)
        return v1.SaleSummary(unshown, await self._repository.count_short_orders())

    async def concerns(self) -> list[Concern]:
        summary = await self.summarize_sales(v1.SummarizeSalesRequest())
        return [
            Concern(AttentionKind.SHORT_ORDERS, summary.short_orders),
            Concern(AttentionKind.UNSHOWN_SALES, sum(summary.unshown.values())),
        ]

    async def list_unshown_sales(self, message: v1.ListUnshownSalesRequest) -> v1.UnshownSaleList:
        sold_before = self._clock.now() - REPORTED_AFTER
        lines = await self._repository.unshown_lines(sold_before, message.store_id, message.limit + 1)
        return v1.UnshownSaleList(
            [v1.UnshownSale(*line) for line in lines[: message.limit]], len(lines) > message.limit
        )

    async def clear_sales(self, message: v1.ClearSalesRequest) -> v1.ClearedSales:
        return v1.ClearedSales(await self._sales.clear(message.store_id, message.sale_id))

    async def list_short_orders(self, message: v1.ListShortOrdersRequest) -> v1.ShortOrderList:
        lines = await self._repository.short_lines(message.order_id, message.limit + 1)
        return v1.ShortOrderList([v1.ShortOrder(*line) for line in lines[: message.limit]], len(lines) > message.limit)
