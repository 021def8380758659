"""Picks the source that the settings name. Each is imported only when it is used, since its libraries are heavy."""

from andes.adapters.kit import Context, DriverContext, Protection
from andes.adapters.sources.driver import DriverReader, DriverSource
from andes.adapters.sources.port import RowSource, Selection, SourceReader
from andes.adapters.sources.settings import SourceSettings
from andes.platform.runtime.clock import Clock


def open_source(context: Context, settings: SourceSettings, unposted: Selection | None = None) -> RowSource:
    """`unposted` is a queue of changes that the rows do not show yet. Progress stops at its earliest time."""
    if settings.DRIVER:
        return DriverSource(context, settings, unposted)
    host = context.host
    protection = Protection.on(host, settings.SYSTEM, settings.limits)
    source: RowSource
    match settings.source:
        case "debezium":
            from andes.adapters.sources.debezium.reader import DebeziumReader
            from andes.adapters.sources.debezium.source import DebeziumSource

            source = DebeziumSource(host, settings, DebeziumReader(settings, protection))
        case "folder":
            from andes.adapters.sources.folder.reader import FolderReader
            from andes.adapters.sources.folder.source import FolderSource

            source = FolderSource(host, settings, FolderReader(settings, protection))
        case _:
            from andes.adapters.sources.query.reader import QueryReader
            from andes.adapters.sources.query.source import QuerySource

            source = QuerySource(host, settings, QueryReader(settings, protection), unposted)
    context.resources.push_async_callback(source.aclose)
    return source


def open_reader(settings: SourceSettings, clock: Clock, context: DriverContext | None = None) -> SourceReader:
    """For looking at a system's rows while Andes is not running. The tables of `log` are read by a query.

    Only a driver needs `context`.
    """
    if settings.DRIVER:
        assert context is not None
        return DriverReader(context, settings)
    protection = Protection(settings.SYSTEM, settings.limits, clock)
    match settings.source:
        case "debezium":
            from andes.adapters.sources.debezium.reader import DebeziumReader

            return DebeziumReader(settings, protection)
        case "folder":
            from andes.adapters.sources.folder.reader import FolderReader

            return FolderReader(settings, protection)
        case _:
            from andes.adapters.sources.query.reader import QueryReader

            return QueryReader(settings, protection)
