"""One mapped table: turns its changes into raw rows, against what was last published of each."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from andes.adapters.erp.mapping import TableMapping
from andes.adapters.erp.pgoutput import Values
from andes.adapters.kit import Feed, Row, store
from andes.adapters.kit.sql import SqlSystem, as_text, quoted
from andes.adapters.kit.store import Seen
from andes.runtime.faults import Mistake
from andes.storage.database import Transaction


class RowChange(NamedTuple):
    old: Values | None
    new: Values | None
    at: datetime


class Table:
    def __init__(self, feed: Feed, mapping: TableMapping) -> None:
        self.feed = feed
        self.mapping = mapping
        self.oid = 0
        self.primary_key: list[str] = []
        self._columns = mapping.columns()
        self._subject = mapping.columns(mapping.SUBJECT)

    async def inspect(self, erp: SqlSystem, publication: str) -> None:
        name = self.mapping.table
        ((self.oid, self.primary_key, identity, published, computed),) = await erp.fetch(
            """
            SELECT t.oid,
                ARRAY(SELECT attname::text FROM pg_index
                    JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
                    WHERE indrelid = t.oid AND indisprimary ORDER BY attname),
                relreplident::text,
                EXISTS (SELECT FROM pg_publication_tables JOIN pg_publication USING (pubname)
                    WHERE pubname = $2 AND schemaname = nspname AND tablename = relname
                        AND pubinsert AND pubupdate AND pubdelete AND pubtruncate),
                ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = t.oid AND attgenerated <> '')
            FROM pg_class AS t JOIN pg_namespace AS n ON n.oid = relnamespace WHERE t.oid = $1::text::regclass
            """,
            *(quoted(name), publication),
        )
        if not self.primary_key or identity not in "df":
            raise Mistake(f"The ERP's table {name} needs a primary key, and REPLICA IDENTITY DEFAULT or FULL.")
        if not published:
            raise Mistake(f"The ERP's publication {publication} must publish every kind of change to {name}.")
        if set(computed) & set(self.needed_columns):
            raise Mistake(f"The mapping of {name} names a generated column, which PostgreSQL does not replicate.")
        await erp.fetch(f"{self.select} LIMIT 0")

    @property
    def needed_columns(self) -> list[str]:
        return list(dict.fromkeys([*self.primary_key, *self._columns]))

    @property
    def select(self) -> str:
        columns = ", ".join(f"{as_text(quoted(name))} AS {quoted(name)}" for name in self.needed_columns)
        return f"SELECT {columns} FROM {quoted(self.mapping.table)}"

    async def apply(self, tx: Transaction, changes: Sequence[RowChange], generation: int) -> None:
        ids = {self._id(change.old or change.new or {}) for change in changes}
        known: dict[bytes, Seen | None] = dict(await store.seen(tx, self.feed.entity, ids))
        rows = []
        for old, new, at in changes:
            was = self._id(old or new or {})
            before, known[was] = known.get(was), None
            after = None
            if new is not None:
                # What an update did not send keeps its value.
                values = {**(before.fields if before else {}), **new}
                fields = {name: value for name in self._columns if (value := values.get(name)) is not None}
                is_now = self._id({**(old or {}), **new})
                after = known[is_now] = Seen(fields.get(self.mapping.sku, ""), fields, at)
            if before and (after is None or self._subject_of(after) != self._subject_of(before)):
                rows.append(Row(before.key, before.fields, at, deleted=True, id=was.hex()))
            if after and (before is None or after.fields != before.fields):
                rows.append(Row(after.key, after.fields, at, id=is_now.hex()))
        await store.remember(tx, self.feed.entity, known, generation)
        await self._publish(tx, rows, None)

    async def sweep(self, at: datetime, but_generation: int) -> None:
        """Publishes the deletion of the rows that a snapshot, or the reload after a truncation, did not have."""
        after = b""
        while True:
            async with self.feed.host.database.transaction() as tx:
                gone = await store.forget_some(tx, self.feed.entity, after, but_generation)
                rows = [Row(row.key, row.fields, at, deleted=True, id=i.hex()) for i, row in gone.items()]
                await self._publish(tx, rows, but_generation)
            if not gone:
                return
            after = max(gone)

    async def _publish(self, tx: Transaction, rows: list[Row], generation: int | None) -> None:
        """A row may have been replaced by one with another primary key. That one then stands instead."""
        if keys := {row.key for row in rows if row.deleted}:
            found = await store.seen_with_keys(tx, self.feed.entity, keys, generation)
            heirs = {self._subject_of(seen): seen for seen in found}
            for index, row in enumerate(rows):
                if row.deleted and (heir := heirs.get(self._subject_of(row))):
                    rows[index] = row._replace(fields=heir.fields, deleted=False)
        await self.feed.publish(tx, rows)

    def _id(self, values: Values) -> bytes:
        return store.row_id([values.get(name) for name in self.primary_key])

    def _subject_of(self, row: Seen | Row) -> tuple[str, ...]:
        return tuple(str(row.fields.get(name, "")).strip() for name in self._subject)
