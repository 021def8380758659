"""The two mapped tables, as they were defined when one run of the capture began."""

from collections.abc import Sequence
from dataclasses import dataclass

from andes.adapters.erp.definition import Definition
from andes.adapters.erp.feed import ErpFeed
from andes.adapters.erp.mapped_table import MappedTable
from andes.adapters.erp.position import SnapshotNeeded
from andes.adapters.kit.sql import SqlSystem

DEFINITION_CHANGED = "the ERP's tables, their publication or their mapping changed; taking a new snapshot"


@dataclass(frozen=True)
class CapturedTables:
    erp: SqlSystem
    tables: list[MappedTable]

    @classmethod
    async def read(cls, erp: SqlSystem, feeds: Sequence[ErpFeed], publication: str) -> "CapturedTables":
        """Raises UserError if a table cannot be followed."""
        tables = [MappedTable(feed, await Definition.read(erp, feed.mapping, publication)) for feed in feeds]
        for table in tables:
            table.definition.require_replicated()
        return cls(erp, tables)

    @property
    def fingerprint(self) -> str:
        return " ".join(table.definition.fingerprint for table in self.tables)

    async def require_unchanged(self, *, files_too: bool = False) -> None:
        for then in (table.definition for table in self.tables):
            now = await Definition.read(self.erp, then.mapping, then.publication)
            now.require_replicated()
            if now.fingerprint != then.fingerprint or (files_too and now.files != then.files):
                raise SnapshotNeeded(DEFINITION_CHANGED)
