"""Applies the events of a file of dispatches: all of them, or none."""

from collections.abc import AsyncIterator
from contextlib import suppress

from grpclib import GRPCError, Status

from andes.platform.host import Host
from andes.services.orders.fulfillment_reports import FulfillmentReports
from andes.services.orders.repository.search import SearchRepository
from andes_contracts import events
from andes_contracts.rpc.andes.operations import v1

# All files share this client name, so an event takes effect once even if several files contain it.
_CLIENT = "an imported file"


class _RollBack(Exception):
    """Ends the import's transaction with nothing changed."""


class DispatchImport(v1.DispatchImportServiceBase):
    def __init__(self, host: Host, search: SearchRepository, reports: FulfillmentReports) -> None:
        self._database = host.database
        self._clock = host.clock
        self._search = search
        self._reports = reports

    async def import_dispatches(self, messages: AsyncIterator[v1.DispatchBatch]) -> v1.DispatchImportResult:
        rows: list[v1.DispatchRecord] = []
        async for message in messages:
            rows += message.records
            if message.last:
                return await self._import(rows, dry_run=message.dry_run)
        raise GRPCError(Status.ABORTED, "the file was cut short")

    async def _import(self, records: list[v1.DispatchRecord], *, dry_run: bool) -> v1.DispatchImportResult:
        result, reports = v1.DispatchImportResult(), dict[int, events.FulfillmentReported]()
        order_ids = await self._search.order_ids_by_name({record.order for record in records})
        unknown = await self._reports.unknown_stores({record.store_id for record in records if record.store_id})
        for position, record in enumerate(records):
            if record.store_id in unknown:
                result.refusals.append(v1.DispatchRefusal(position, "storeId", "no such location"))
            elif len(found := order_ids.get(record.order, [])) == 1:
                reports[position] = self._report(record, found[0])
            else:
                reason = "several orders have this id; give the one that starts with ord_" if found else "no such order"
                result.refusals.append(v1.DispatchRefusal(position, "orderId", reason))
        if not reports:
            return result
        with suppress(_RollBack):
            async with self._database.transaction() as tx:
                outcome, positions = await self._reports.apply(tx, list(reports.values())), list(reports)
                result.new = len(outcome.new)
                for index, refusal in outcome.refusals.items():
                    result.refusals.append(
                        v1.DispatchRefusal(positions[index], refusal.field, str(refusal), refusal.sku)
                    )
                if result.refusals or dry_run:
                    raise _RollBack
                await self._reports.publish(tx, self._clock.now(), outcome)
        return result

    def _report(self, record: v1.DispatchRecord, order_id: str) -> events.FulfillmentReported:
        same = ("event_id", "type", "store_id", "shipment_id", "carrier", "tracking_number", "occurred_at")
        return events.FulfillmentReported(
            **{name: getattr(record, name) for name in same},
            client=_CLIENT,
            order_id=order_id,
            lines=[events.ShippedItem(sku=sku, quantity=quantity) for sku, quantity in record.units.items()] or None,
            received_at=self._clock.now(),
        )
