"""Reads a mapped table's definition from the system catalogs of the ERP's PostgreSQL.

PostgreSQL's log carries changes to rows, but no DDL. So the definition is read again and again: one that the log cannot
be trusted for is refused, and any other change to it calls for a new snapshot.
"""

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import asyncpg

from andes.adapters.erp.mapping import Prices, TableMapping
from andes.adapters.erp.pgoutput import Values
from andes.adapters.erp.rows import kept, validity_of
from andes.adapters.erp.validity import Validity
from andes.adapters.kit import repository
from andes.adapters.kit.sql import SqlSystem, as_text, quoted
from andes.shared.errors import UserError

_ROWS_AT_ONCE = 500

# A catalog row's xmin changes whenever the row does, so it also reveals a change that was made and then undone.
_DESCRIBE = """
    WITH RECURSIVE tree (oid, link) AS (
        SELECT to_regclass($1)::oid, ''
        UNION SELECT inhrelid, pg_inherits.xmin::text FROM pg_inherits JOIN tree ON inhparent = tree.oid
    )
    SELECT json_build_object(
        'oid', t.oid::bigint,
        'is_partitioned', t.relkind = 'p',
        'is_partition', t.relispartition,
        'has_row_security', row_security_active(t.oid),
        'members', ARRAY(
            SELECT json_build_object('oid', oid::bigint, 'file', relfilenode, 'version', pg_class.xmin::text,
                'link', link, 'identity', relreplident, 'is_logged', relpersistence = 'p')
            FROM tree JOIN pg_class USING (oid) ORDER BY oid),
        'primary_key', ARRAY(
            SELECT attname FROM pg_index, unnest(indkey::smallint[]) WITH ORDINALITY AS k (number, place), pg_attribute
            WHERE indrelid = t.oid AND indisprimary AND indimmediate AND attrelid = t.oid AND attnum = number
                -- The columns of INCLUDE come last, and a delete does not send them.
                AND place <= indnkeyatts
            ORDER BY attname),
        'columns', (
            SELECT json_object_agg(attname, json_build_object(
                'version', a.xmin::text, 'category', typcategory, 'is_generated', attgenerated <> '',
                'labels', ARRAY(SELECT enumlabel FROM pg_enum WHERE enumtypid IN (y.oid, typelem, typbasetype)
                    ORDER BY pg_enum.oid)) ORDER BY attnum)
            FROM pg_attribute AS a JOIN pg_type AS y ON y.oid = atttypid
            WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped),
        'publication', CASE WHEN p.oid IS NOT NULL THEN json_build_object(
            'version', p.xmin::text, 'is_complete', pubinsert AND pubupdate AND pubdelete AND pubtruncate) END,
        -- As JSON, because only PostgreSQL 15 and later have `rowfilter` and `attnames`.
        'published', (
            SELECT to_json(entry) FROM pg_publication_tables AS entry
            WHERE pubname = $2 AND schemaname = nspname AND tablename = t.relname LIMIT 1),
        'own_entry', (SELECT oid FROM pg_publication_rel WHERE prpubid = p.oid AND prrelid = t.oid),
        'all_entries', ARRAY(
            SELECT objid FROM pg_depend WHERE refclassid = 'pg_publication'::regclass AND refobjid = p.oid ORDER BY 1)
    )::text
    FROM pg_class AS t JOIN pg_namespace AS n ON n.oid = relnamespace LEFT JOIN pg_publication AS p ON pubname = $2
    WHERE t.oid = to_regclass($1)"""


@dataclass(frozen=True)
class Definition:
    mapping: TableMapping
    publication: str
    # The result of _DESCRIBE.
    _facts: dict[str, Any]

    @classmethod
    async def read(cls, erp: SqlSystem, mapping: TableMapping, publication: str) -> "Definition":
        rows = await erp.fetch(_DESCRIBE, quoted(mapping.table), publication)
        if not rows:
            raise UserError(f"The mapping does not fit the ERP: table {quoted(mapping.table)} does not exist")
        return cls(mapping, publication, json.loads(rows[0][0]))

    @property
    def oid(self) -> int:
        return int(self._facts["oid"])

    @cached_property
    def members(self) -> set[int]:
        """The oids of the table and its partitions."""
        return {member["oid"] for member in self._facts["members"]}

    @property
    def files(self) -> list[object]:
        """The table's storage files, which change when it is truncated or rewritten."""
        return [member["file"] for member in self._facts["members"]]

    @property
    def primary_key(self) -> list[str]:
        return list(self._facts["primary_key"])

    @cached_property
    def validity(self) -> Validity:
        # These type categories are dates, strings and numbers. Older systems keep a date as 20261231.
        return validity_of(self.mapping, self._unmapped("D", "S", "N"))

    @cached_property
    def needed_columns(self) -> list[str]:
        return list(dict.fromkeys([*self.primary_key, *self._kept_columns]))

    @cached_property
    def fingerprint(self) -> str:
        """A value that changes whenever the rows may have changed in a way that the log does not report."""
        facts = self._facts
        # The log tells of the truncation of a plain table that is published by name, so that needs no snapshot.
        is_plain = facts["own_entry"] and not facts["is_partitioned"] and not facts["is_partition"]
        parts = [
            self.oid,
            facts["publication"],
            facts["own_entry"] or facts["all_entries"],
            None if is_plain else facts["members"],
            self.primary_key,
            [(name, facts["columns"].get(name)) for name in self.needed_columns],
            str(self.validity.time_zone),
        ]
        if any(dates := [getattr(self.mapping, name, None) for name in ("valid_from", "valid_to", "date_order")]):
            parts.append(dates)
        return repository.row_id([json.dumps(parts)]).hex()

    def require_readable(self) -> None:
        """Raises UserError unless a SELECT gives every row, with all that is needed to judge it."""
        name = self.mapping.table
        if missing := [column for column in self.mapping.columns() if column not in self._facts["columns"]]:
            raise UserError(f'The mapping does not fit the ERP: column "{missing[0]}" does not exist in {name}')
        if self._facts["has_row_security"]:
            raise UserError(f"Row-level security may hide rows of the ERP's table {name}. Give our role BYPASSRLS.")
        if isinstance(self.mapping, Prices) and (ranges := self._unmapped("R")):
            raise UserError(
                f"The ERP's table {name} has the range {ranges[0]}, which may say when a price is valid. "
                "Map a table of the current prices or, if it does not, add the column to ignore_columns."
            )

    def require_replicated(self) -> None:
        """Raises UserError unless the log will tell of every change to every row."""
        self.require_readable()
        if problem := self._problem_with_table() or self._problem_with_publication():
            raise UserError(problem)

    async def pages(self, connection: "asyncpg.Connection[asyncpg.Record]") -> AsyncIterator[list[Values]]:
        """Every row, as the connection's transaction sees it."""
        columns = ", ".join(f"{as_text(quoted(name))} AS {quoted(name)}" for name in self.needed_columns)
        # If row-level security was turned on a moment ago, this makes the read fail rather than miss rows.
        await connection.execute("SET LOCAL row_security = off")
        await connection.execute(f"DECLARE everything CURSOR FOR SELECT {columns} FROM {quoted(self.mapping.table)}")
        # The driver caches a statement's columns by its text, so the text names them.
        while rows := await connection.fetch(f"FETCH {_ROWS_AT_ONCE} FROM everything -- {self.needed_columns!r}"):
            yield [dict(row.items()) for row in rows]
        await connection.execute("CLOSE everything")

    def fields_of(self, values: Values) -> dict[str, str]:
        """Returns the fields of a row that the adapter stores and publishes."""
        return kept(self.mapping, {name: value for name, value in values.items() if value is not None}, self.validity)

    @cached_property
    def _kept_columns(self) -> list[str]:
        return [*self.mapping.columns(), *self.validity.columns]

    def _unmapped(self, *categories: str) -> list[str]:
        """The columns that the mapping does not mention, of these categories of pg_type."""
        mentioned = {*self.mapping.columns(), *getattr(self.mapping, "ignore_columns", ())}
        columns = self._facts["columns"].items()
        return [name for name, column in columns if name not in mentioned and column["category"] in categories]

    def _problem_with_table(self) -> str | None:
        facts, table = self._facts, f"The ERP's table {self.mapping.table}"
        if len(self.members) > 1 and not facts["is_partitioned"]:
            return f"{table} is inherited by other tables, which cannot be followed. Use partitions, or NO INHERIT."
        if not self.primary_key or any(member["identity"] not in "df" for member in facts["members"]):
            return (
                f"{table} needs a primary key that is not deferrable, and REPLICA IDENTITY DEFAULT or FULL, "
                "on each partition too."
            )
        if not all(member["is_logged"] for member in facts["members"]):
            return f"{table}, or a partition of it, is unlogged. Run ALTER TABLE with SET LOGGED."
        if generated := [name for name in self.needed_columns if facts["columns"][name]["is_generated"]]:
            return f"{table} has {generated[0]} as a generated column, which PostgreSQL does not replicate."
        return None

    def _problem_with_publication(self) -> str | None:
        facts, name, publication = self._facts, self.mapping.table, f"The ERP's publication {self.publication}"
        if facts["publication"] is None:
            return f"{publication} does not exist. Create it for the mapped tables."
        if not facts["publication"]["is_complete"]:
            return f"{publication} must publish every kind of change: insert, update, delete and truncate."
        if facts["published"] is None:
            also = ", and set publish_via_partition_root = true" if facts["is_partitioned"] else ""
            return f"{publication} does not publish {name}. Add the table to it{also}."
        if facts["published"].get("rowfilter"):
            return f"{publication} has a row filter on {name}, which hides changes. Publish the table without WHERE."
        if left_out := set(self.needed_columns) - set(facts["published"].get("attnames") or self.needed_columns):
            return f"{publication} has a column list for {name}. Add {', '.join(sorted(left_out))} to it."
        return None
