"""The REST handlers with which staff look at locations and at sales in stores."""

from andes.platform.http.call import Call
from andes.platform.rpc.conversions import to_model
from andes.services.operations.audit import Audit
from andes.services.operations.inspector import Inspector
from andes.services.operations.rpc_errors import LONG_SECONDS, errors_as_problems
from andes_contracts import models, routes
from andes_contracts.routes import Reply
from andes_contracts.rpc.andes.operations import v1


class StoresApi(routes.StoresApi[Call]):
    def __init__(self, inspector: Inspector, audit: Audit) -> None:
        self._inspector = inspector
        self._audit = audit

    async def list_locations_as_staff(self, call: Call) -> Reply[models.LocationDetailsList]:
        async with errors_as_problems("inventory"):
            listed = await self._inspector.locations.list_locations(v1.ListLocationsRequest())
        return Reply(to_model(models.LocationDetailsList, listed))

    async def list_location_stock(
        self, call: Call, *, store_id: str, limit: int, cursor: str | None
    ) -> Reply[models.LocationStockPage]:
        async with errors_as_problems("inventory"):
            request = v1.ListLocationStockRequest(store_id, limit, cursor)
            page = await self._inspector.locations.list_location_stock(request)
        return Reply(to_model(models.LocationStockPage, page))

    async def list_unshown_sales(
        self, call: Call, *, store_id: str | None, limit: int
    ) -> Reply[models.UnshownSaleList]:
        async with errors_as_problems("inventory"):
            listed = await self._inspector.store_sales.list_unshown_sales(v1.ListUnshownSalesRequest(store_id, limit))
        return Reply(to_model(models.UnshownSaleList, listed))

    async def clear_unshown_sales(self, call: Call, *, body: models.SaleClearance) -> Reply[models.ClearedSales]:
        subject = f"{body.store_id}:{body.sale_id}" if body.sale_id else body.store_id
        audited = self._audit.record(call.caller.subject, "CLEAR_SALES", subject, reason=body.reason)
        async with audited as recording, errors_as_problems("inventory", seconds=LONG_SECONDS):
            cleared = await self._inspector.store_sales.clear_sales(v1.ClearSalesRequest(body.store_id, body.sale_id))
            if not cleared.sales:
                recording.changed_nothing()
        return Reply(to_model(models.ClearedSales, cleared))

    async def list_short_orders(self, call: Call, *, limit: int) -> Reply[models.ShortOrderList]:
        async with errors_as_problems("inventory"):
            listed = await self._inspector.store_sales.list_short_orders(v1.ListShortOrdersRequest(limit))
        return Reply(to_model(models.ShortOrderList, listed))
