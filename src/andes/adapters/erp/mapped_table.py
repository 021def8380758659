"""One table in the ERP's log: stages its changes against what was last seen of each row."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from andes.adapters.erp import repository
from andes.adapters.erp.definition import Definition
from andes.adapters.erp.feed import ErpFeed
from andes.adapters.erp.pgoutput import Values
from andes.adapters.erp.publisher import Publisher
from andes.adapters.erp.repository import Staged
from andes.adapters.kit import repository as kit_repository
from andes.adapters.kit.repository import Seen
from andes.platform.db.database import Transaction


class RowChange(NamedTuple):
    old: Values | None
    new: Values | None
    at: datetime


class MappedTable:
    def __init__(self, feed: ErpFeed, definition: Definition) -> None:
        self.feed = feed
        self.definition = definition
        self.publisher = Publisher(feed)
        self._mapping = definition.mapping
        self._database = feed.host.database

    async def apply(self, tx: Transaction, changes: Sequence[RowChange], generation: int) -> None:
        ids = {self._id(change.old or change.new or {}) for change in changes}
        known: dict[bytes, Seen | None] = dict(await kit_repository.seen(tx, self.feed.entity, ids))
        subject_of, staged = self._mapping.subject_of, []
        for old, new, at in changes:
            was = self._id(old or new or {})
            before, known[was] = known.get(was), None
            after = None
            if new is not None:
                # What an update did not send keeps its value.
                fields = self.definition.fields_of({**(before.fields if before else {}), **new})
                is_now = self._id({**(old or {}), **new})
                after = known[is_now] = Seen(self._key(fields), fields, at)
            if before and (after is None or subject_of(after.fields) != subject_of(before.fields)):
                staged.append(Staged(self._key(before.fields), None, before.fields, at))
            if after and (before is None or after.fields != before.fields):
                staged.append(Staged(after.key, is_now, after.fields, at))
        await kit_repository.remember(tx, self.feed.entity, known, generation)
        await repository.stage(tx, self.feed.entity, staged)

    async def sweep(self, at: datetime, but_generation: int) -> None:
        """Stages the deletion of the rows that a snapshot, or the reload after a truncation, did not have."""
        after = b""
        while True:
            async with self._database.transaction() as tx:
                gone = await kit_repository.forget_some(tx, self.feed.entity, after, but_generation)
                staged = [Staged(self._key(row.fields), None, row.fields, at) for row in gone.values()]
                await repository.stage(tx, self.feed.entity, staged)
            if not gone:
                return
            after = max(gone)

    def _id(self, values: Values) -> bytes:
        return kit_repository.row_id([values.get(name) for name in self.definition.primary_key])

    def _key(self, fields: Mapping[str, str]) -> str:
        return repository.key_of(self._mapping.subject_of(fields))
