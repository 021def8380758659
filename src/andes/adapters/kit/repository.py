"""The SQL for the tables that every adapter has: its cursors, and the rows that it has already published."""

import hashlib
import json
from collections.abc import Collection, Mapping
from datetime import datetime
from json.encoder import encode_basestring_ascii
from typing import Any, NamedTuple

from asyncpg import Record
from pydantic_core import from_json, to_json

from andes.platform.db.database import Database, Queries, Transaction, columns


class Seen(NamedTuple):
    key: str
    fields: dict[str, str]
    changed_at: datetime


def row_id(key_values: Collection[str | None]) -> bytes:
    """Hashes the values as a JSON list. The text is that of `json.dumps`, which takes five times as long."""
    items = ", ".join(["null" if value is None else encode_basestring_ascii(value) for value in key_values])
    return hashlib.blake2b(f"[{items}]".encode(), digest_size=16).digest()


async def cursor(queries: Queries, name: str) -> Any:
    return json.loads(await queries.value("SELECT position FROM cursors WHERE name = $1", name) or "null")


async def move_cursor(queries: Queries, name: str, position: object) -> None:
    await queries.execute(
        "INSERT INTO cursors VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET position = $2", name, json.dumps(position)
    )


async def cursors_starting_with(queries: Queries, prefix: str) -> list[Any]:
    """Their positions, in order of name."""
    rows = await queries.fetch("SELECT position FROM cursors WHERE starts_with(name, $1) ORDER BY name", prefix)
    return [json.loads(position) for (position,) in rows]


async def delete_cursor(queries: Queries, name: str) -> None:
    await queries.execute("DELETE FROM cursors WHERE name = $1", name)


async def delete_cursors_matching(queries: Queries, regex: str) -> None:
    await queries.execute("DELETE FROM cursors WHERE name ~ $1", regex)


async def lock_held_reads(tx: Queries) -> None:
    """The lock lasts until the transaction ends."""
    await tx.execute("SELECT pg_advisory_xact_lock(hashtext('held reads'))")


async def seen(queries: Queries, entity: str, ids: Collection[bytes]) -> dict[bytes, Seen]:
    """Looks up the remembered rows with these ids. If `queries` is a transaction, open it with `by_index`."""
    # A first read fills the table long before PostgreSQL analyses it. Asked for these ids directly, it would go through
    # all of the entity's rows for each page. Only the primary key can give the first row from an id on.
    fetch = queries.fetch_by_index if isinstance(queries, Database) else queries.fetch
    rows = await fetch(
        """
        SELECT found.* FROM unnest($2::bytea[]) AS asked (id), LATERAL (
            SELECT id, key, fields, changed_at FROM seen_rows WHERE entity = $1 AND id >= asked.id ORDER BY id LIMIT 1
        ) AS found
        WHERE found.id = asked.id
        """,
        *(entity, list(ids)),
    )
    return _by_id(rows)


async def seen_after(queries: Queries, entity: str, after: bytes, limit: int) -> dict[bytes, Seen]:
    """The next rows in order of id."""
    rows = await queries.fetch(
        "SELECT id, key, fields, changed_at FROM seen_rows WHERE entity = $1 AND id > $2 ORDER BY id LIMIT $3",
        *(entity, after, limit),
    )
    return _by_id(rows)


def _by_id(rows: list[Record]) -> dict[bytes, Seen]:
    return {found: Seen(key, from_json(fields), changed_at) for found, key, fields, changed_at in rows}


async def remember(tx: Transaction, entity: str, rows: Mapping[bytes, Seen | None], generation: int = 0) -> None:
    """Stores the rows by their ids, and deletes each one that is given as None."""
    if kept := [(i, row.key, to_json(row.fields).decode(), row.changed_at) for i, row in rows.items() if row]:
        await tx.execute(
            """
            INSERT INTO seen_rows (entity, generation, id, key, fields, changed_at)
            SELECT $1, $2, * FROM unnest($3::bytea[], $4::text[], $5::jsonb[], $6::timestamptz[])
            ON CONFLICT (entity, id) DO UPDATE SET (generation, key, fields, changed_at)
                = (excluded.generation, excluded.key, excluded.fields, excluded.changed_at)
            """,
            *(entity, generation, *columns(kept)),
        )
    if gone := [i for i, row in rows.items() if row is None]:
        await tx.execute("DELETE FROM seen_rows WHERE entity = $1 AND id = ANY ($2::bytea[])", entity, gone)


async def forget_some(tx: Transaction, entity: str, after: bytes, but_generation: int) -> dict[bytes, Seen]:
    """Deletes and returns the next few rows, in order of id, that the full read `but_generation` did not see."""
    rows = await tx.fetch(
        """
        DELETE FROM seen_rows WHERE entity = $1 AND id = ANY (ARRAY(
            SELECT id FROM seen_rows WHERE entity = $1 AND id > $2 AND generation <> $3
            ORDER BY id LIMIT 500))
        RETURNING id, key, fields, changed_at
        """,
        *(entity, after, but_generation),
    )
    return _by_id(rows)
