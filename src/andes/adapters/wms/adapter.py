"""Mounts the WMS adapter's feeds, and the source that fills them."""

from datetime import datetime, timedelta

from andes.adapters.kit import Adapter, Context, Feed
from andes.adapters.sources.factory import open_source
from andes.adapters.sources.follower import Follower
from andes.adapters.sources.port import RowSource, Sink, Sinks
from andes.adapters.wms import references
from andes.adapters.wms.counts import Counts
from andes.adapters.wms.inspection import StockRepair, WmsInspection
from andes.adapters.wms.mapping import FEED, LINES, Dispatches, WmsSettings
from andes.adapters.wms.parcels import ParcelLines, Parcels
from andes.platform.host import Host
from andes_contracts import topics
from andes_contracts.events import StockFeedProgressed


def _progressed(as_of: datetime, held_back: list[str] | None) -> StockFeedProgressed:
    return StockFeedProgressed(feed=FEED, as_of=as_of, held_back=held_back)


def _mount(context: Context, settings: WmsSettings) -> None:
    host, stock = context.host, settings.stock
    source = open_source(context, settings, settings.unposted.selection if settings.unposted else None)
    feed = Feed(host, "stock", stock.raw_fields, stock.translate, _progressed, location=stock.location)
    counts = Counts(feed, settings)
    exports_every = settings.folder.export_seconds if settings.folder else None

    async def report(as_of: datetime) -> None:
        async with host.database.transaction() as tx:
            await feed.publish_progress(tx, as_of, settings.poll_interval + timedelta(seconds=exports_every or 0))

    follower = Follower(settings, source, Sinks([counts], _parcel_sinks(host, settings, source)), feed, report)
    follower.start()
    if settings.order_id == "oms":
        host.consume(topics.OMS_EVENTS, references.References(host.clock).on_oms_events)
        host.prune("references", references.prune)
    host.add_rpc(WmsInspection(follower, counts, settings, host.clock), to="operations")
    host.add_rpc(StockRepair(follower, counts), to="operations")


def _parcel_sinks(host: Host, settings: WmsSettings, source: RowSource) -> list[Sink]:
    kind = references.FeedByOmsId if settings.order_id == "oms" else references.FeedByOurId
    sinks: list[Sink] = []
    for mapping in (settings.dispatches, settings.deliveries, settings.events):
        if mapping:
            selection = mapping.selection
            feed = kind(host, selection.entity, [*selection.names, LINES], mapping.translate)
            parcels = Parcels(feed, mapping, settings, source)
            host.prune(selection.entity, parcels.prune)
            # Lines come first, so that a dispatch finds those that arrived with it.
            sinks += [ParcelLines(mapping, parcels, source), parcels] if isinstance(mapping, Dispatches) else [parcels]
    return sinks


ADAPTER = Adapter(
    WmsSettings,
    _mount,
    ("andes.adapters.sources", "andes.adapters.wms"),
    feeds=("stock", "dispatches", "deliveries", "events"),
)
