"""Reads all of a system's rows once, and keeps what the checks need to know of them."""

import re
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass, field, replace

from andes.adapters.doctor.codes import Codes
from andes.adapters.doctor.stamps import Stamps
from andes.adapters.kit.probe import ProbeReport
from andes.adapters.sources import snapshot
from andes.adapters.sources.port import Selection, SourceReader, SourceRow
from andes.adapters.sources.settings import SourceSettings
from andes.adapters.sources.snapshot import Snapshot
from andes.platform.runtime.clock import Clock

_OFF_MARK = re.compile(
    r"(is_?)?(status|state|estado|(in)?activ[eo]|enabled|disabled|deleted|archived|blocked)(_(at|flag))?", re.IGNORECASE
)
_MEND_A_READ = {
    "debezium": "Correct the key that is named. Check that the connector includes the table, and that we may read it.",
    "folder": "Correct the key that is named, or have the system export the file again.",
    "driver": "Correct the key that is named, or the driver's options.",
}
_MEND_A_QUERY = "Correct the key that is named. If access was denied, GRANT SELECT on the table to the user in dsn."


@dataclass
class Scan:
    settings: SourceSettings
    reader: SourceReader
    report: ProbeReport
    codes: Codes
    clock: Clock
    # The selections that were read to their end. The others have a finding already.
    selections: list[Selection] = field(default_factory=list)
    # By entity, for the selections that have `updated_at`.
    stamps: dict[str, Stamps] = field(default_factory=dict)

    def trying(self, selection: Selection) -> AbstractContextManager[None]:
        return self.report.trying(selection.entity, _MEND_A_READ.get(self.settings.source, _MEND_A_QUERY))

    @asynccontextmanager
    async def rows(self, selection: Selection) -> AsyncIterator[Snapshot]:
        async with snapshot.taken(selection, self._pages(selection)) as rows:
            self.selections.append(selection)
            yield rows

    async def _pages(self, selection: Selection) -> AsyncIterator[list[SourceRow]]:
        """Also reads the unmapped columns whose names say that they switch a row off."""
        also, mapped = selection.also or (lambda _: False), selection.origin.mapped("deleted").values()

        def is_off_mark(name: str) -> bool:
            is_known = name in (*selection.names, *mapped) or "active" in selection.columns
            return selection.is_state and not is_known and _OFF_MARK.fullmatch(name) is not None

        stamps, first, varying = Stamps(selection, self.settings, self.clock.now()), None, set[str]()
        wider = replace(selection, also=lambda name: also(name) or is_off_mark(name))
        async for page in self.reader.rows(wider):
            for row in page:
                marks = {(name, row.pop(name)) for name in list(filter(is_off_mark, row))}
                first = marks if first is None else first
                varying |= {name for name, _ in marks ^ first}
                if selection.origin.updated_at:
                    stamps.note(row)
            yield page
        if selection.origin.updated_at and self.settings.source != "log":
            self.stamps[selection.entity] = stamps
            stamps.check(self.report, self.clock.now())
        for name in sorted(varying):
            how = "map it as active" if selection.entity == "products" else "leave those rows out of what is read"
            self.report.warn(
                selection.entity,
                f"The column {name!r} is not mapped, and its values differ. Every row is used, whatever it says.",
                f"If it marks rows as deleted or not for sale, {how}.",
            )
