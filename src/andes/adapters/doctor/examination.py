"""Chooses the checks for each adapter, and runs them."""

from collections.abc import Mapping
from contextlib import aclosing, closing
from typing import Any

from andes.adapters import registry
from andes.adapters.doctor import catalogue, database, debezium, folder, replication, warehouse
from andes.adapters.doctor.codes import Codes
from andes.adapters.doctor.scan import Scan
from andes.adapters.erp.mapping import ErpSettings
from andes.adapters.kit import standalone_context
from andes.adapters.kit.probe import ProbeReport
from andes.adapters.sources.debezium.reader import DebeziumReader
from andes.adapters.sources.factory import open_reader
from andes.adapters.sources.folder.reader import FolderReader
from andes.adapters.sources.query.reader import QueryReader
from andes.adapters.wms.mapping import WmsSettings
from andes.platform.runtime.clock import Clock


async def examine(sections: Mapping[str, Mapping[str, Any]], clock: Clock) -> dict[str, ProbeReport]:
    """Takes each `[adapters.NAME]` by its name. A failure in one does not stop the others."""
    reports = {}
    with closing(Codes()) as codes:
        # The ERP comes first, so that the WMS's SKUs can be compared with its own.
        for name in sorted(sections, key=lambda name: name != "erp"):
            report = reports[name] = ProbeReport()
            with report.trying("settings", f"Correct [adapters.{name}], and run this again."):
                _, settings = registry.configured(name, sections[name])
                if isinstance(settings, ErpSettings | WmsSettings):
                    await _examine_source(settings, report, codes, clock)
                elif probed := await registry.probe(name, sections[name]):
                    reports[name] = probed
                else:
                    report.unchecked.append("anything but its settings, since it offers nothing to read")
    return reports


async def _examine_source(settings: ErpSettings | WmsSettings, report: ProbeReport, codes: Codes, clock: Clock) -> None:
    async with (
        standalone_context(clock) as context,
        aclosing(open_reader(settings, clock, context)) as reader,
    ):
        scan = Scan(settings, reader, report, codes, clock)
        if isinstance(reader, QueryReader) and not await database.connects(scan, reader):
            return
        if isinstance(settings, ErpSettings):
            await catalogue.check(scan, settings)
        else:
            await warehouse.check(scan, settings)
        with report.trying(settings.source):
            if isinstance(settings, ErpSettings) and settings.source == "log":
                await replication.check(scan, settings)
            if isinstance(reader, QueryReader):
                await database.check(scan, reader)
            elif isinstance(reader, FolderReader):
                await folder.check(scan, reader)
            elif isinstance(reader, DebeziumReader):
                await debezium.check(scan, reader)
