"""Checks the WMS's counts, dispatches and deliveries."""

from contextlib import AsyncExitStack
from datetime import timedelta
from functools import partial
from zoneinfo import ZoneInfo

from andes.adapters.doctor.scan import Scan
from andes.adapters.doctor.stamps import in_words
from andes.adapters.doctor.tally import Tally
from andes.adapters.kit import Fields, Row
from andes.adapters.sources import times
from andes.adapters.sources.port import ReadTimes, SourceRow
from andes.adapters.sources.query.reader import QueryReader
from andes.adapters.wms.counts import level_of
from andes.adapters.wms.mapping import FEED, Dispatches, ParcelRows, Stock, Unposted, WmsSettings
from andes.adapters.wms.parcels import lines_field
from andes_contracts.base import Model
from andes_contracts.events import DispatchStarted

# By default, a channel does not sell stock whose count is older than this.
OLDEST_COUNT = timedelta(hours=1)
# Before Andes has sold anything, no parcel belongs to one of our orders. So each parcel is translated with this
# placeholder id, and is then shown with the WMS's own id for its order.
_ANY_ORDER = "ord_00000000000000000000000000"


async def check(scan: Scan, settings: WmsSettings) -> None:
    with scan.trying(settings.stock.selection):
        await _translate_counts(scan, settings.stock)
    for mapping in (settings.dispatches, settings.deliveries, settings.events):
        if mapping:
            with scan.trying(mapping.selection):
                await _translate_parcels(scan, mapping, settings)
    if settings.unposted:
        with scan.trying(settings.unposted.selection):
            await _check_queue(scan, settings.unposted, settings.time_zone)
    if not settings.dispatches:
        scan.report.warn(
            "dispatches",
            "No dispatches are mapped. Until Andes hears that an order has left, its units are taken off every count.",
            f"Map {settings.SETTING}.dispatches, unless you report them by the API or with `andes import dispatches`.",
        )
    _compare_codes(scan)


async def _translate_counts(scan: Scan, stock: Stock) -> None:
    tally, now = Tally(stock.selection, scan.report), scan.clock.now()
    async with scan.rows(stock.selection) as snapshot:
        async for page in snapshot.pages(scan.settings.page_size):
            for place, rows in page.items():
                if level := tally.add(place, rows, partial(level_of, stock, place, rows, now)):
                    scan.codes.add("stock", level.sku)
                    scan.codes.add("location", level.location_id)
    tally.finish()


async def _translate_parcels(scan: Scan, mapping: ParcelRows, settings: WmsSettings) -> None:
    tally, now, has_our_ids = Tally(mapping.selection, scan.report), scan.clock.now(), False

    def translate(fields: SourceRow) -> Model:
        at, _ = times.changed_at(fields, mapping.updated_at, settings.time_zone, ReadTimes(now, now))
        row = Fields(Row(_ANY_ORDER, fields, at).as_record(FEED, "", fields, 0))
        for event in mapping.translate(row):
            return event.model_copy(update={"order_id": row.text(mapping.order)})
        # A row with a harmless status makes no event, so it is shown as it was read.
        return row.record

    async with AsyncExitStack() as stack:
        headers = await stack.enter_async_context(scan.rows(mapping.selection))
        if isinstance(mapping, Dispatches):
            lines = await stack.enter_async_context(scan.rows(mapping.lines.selection))
        async for page in headers.pages(settings.page_size):
            # A query may repeat a parcel for each of its lines.
            for shipment, (fields, *_) in page.items():
                if isinstance(mapping, Dispatches):
                    fields |= lines_field(mapping.lines, lines.rows_about(shipment))
                event = tally.add(shipment, [fields], partial(translate, fields))
                has_our_ids |= fields.get(mapping.order, "").startswith("ord_")
                if isinstance(event, DispatchStarted):
                    scan.codes.add("dispatch location", event.location_id)
    tally.finish()
    if has_our_ids and settings.order_id == "oms":
        scan.report.warn(
            mapping.selection.entity,
            f'{mapping.order} holds order ids of ours, but order_id is "oms", so those parcels may match no order.',
            f'Set {settings.SETTING}.order_id = "andes".',
        )


async def _check_queue(scan: Scan, unposted: Unposted, zone: ZoneInfo) -> None:
    assert isinstance(scan.reader, QueryReader)
    earliest, now = await scan.reader.earliest(unposted.selection), scan.clock.now()
    if earliest and (age := now - times.moment_of(earliest, zone, None, now)[0]) > OLDEST_COUNT:
        scan.report.fail(
            "unposted",
            f"A movement has been unposted for {in_words(age)}, so every count is that old, and would not be sold.",
            "Post or remove it. If the table keeps posted movements too, leave them out with a query.",
        )


def _compare_codes(scan: Scan) -> None:
    codes, report = scan.codes, scan.report
    if (twins := codes.differing_in_case("location")).total:
        report.fail(
            "stock",
            f"Some locations differ only in letter case, and each spelling would be sold as a location: {twins}.",
            "Spell each one way in the WMS, or use upper() in a query.",
        )
    if (twins := codes.differing_in_case("stock")).total:
        report.warn(
            "stock",
            f"Some SKUs differ only in letter case, and would be different products: {twins}.",
            "If they are one product, spell it one way in the WMS, or use upper() in a query.",
        )
    if 0 < (strays := codes.missing("stock", among="price")).total == codes.count("stock"):
        report.warn(
            "stock",
            f"No count has a SKU that the ERP has a price for. The counts are of {strays}.",
            "Make sku name the same code in both adapters, with the same letter case and leading zeros.",
        )
    if (strays := codes.missing("dispatch location", among="location")).total:
        report.warn(
            "dispatches",
            f"Parcels left from locations that have no counts: {strays}.",
            "Make dispatches.location give the same codes as stock.location.",
        )
