"""The SQL for the changes that the adapter has read and has yet to publish."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from pydantic_core import from_json, to_json

from andes.adapters.erp.mapping import Subject, TableMapping
from andes.adapters.kit.repository import row_id
from andes.platform.db.database import Queries, columns

# An index cannot hold a very long key, and no SKU is this long.
_LONGEST_KEY = 200


class Staged(NamedTuple):
    key: str
    row_id: bytes | None
    fields: Mapping[str, str]
    changed_at: datetime


def key_of(subject: Subject) -> str:
    return subject[0][:_LONGEST_KEY]


async def stage(queries: Queries, entity: str, changes: Sequence[Staged]) -> None:
    if changes:
        await queries.execute(
            """
            INSERT INTO staged_changes (entity, key, row_id, fields, changed_at)
            SELECT $1, * FROM unnest($2::text[], $3::bytea[], $4::jsonb[], $5::timestamptz[])
            """,
            entity,
            *columns((key, row, to_json(fields).decode(), at) for key, row, fields, at in changes),
        )


async def take_staged(queries: Queries, entity: str, from_key: str, limit: int) -> list[Staged]:
    """Removes and returns staged changes, sorted by SKU and then in the order in which they were made."""
    rows = await queries.fetch(
        """
        WITH taken AS (
            DELETE FROM staged_changes WHERE id = ANY (ARRAY(
                SELECT id FROM staged_changes WHERE entity = $1 AND key >= $2 ORDER BY key, id LIMIT $3))
            RETURNING *
        )
        SELECT key, row_id, fields, changed_at FROM taken ORDER BY key, id
        """,
        *(entity, from_key, limit),
    )
    return [Staged(key, row, from_json(fields), at) for key, row, fields, at in rows]


async def rows_with_keys(queries: Queries, entity: str, keys: Collection[str]) -> dict[bytes, dict[str, str]]:
    rows = await queries.fetch(
        "SELECT id, fields FROM seen_rows WHERE entity = $1 AND key = ANY ($2::text[])", entity, list(keys)
    )
    return {found: from_json(fields) for found, fields in rows}


async def stage_conflicts(queries: Queries, entity: str, mapping: TableMapping, at: datetime) -> None:
    """Stages each subject whose rows differ. An earlier release may have published one of them."""
    _sku, *others = (getattr(mapping, name) for name in mapping.SUBJECT)
    channel, segment = others or (None, None)
    after = ""
    # We go through one range of SKUs at a time, so that no statement takes long.
    while last := await queries.value(
        "SELECT max(key) FROM (SELECT key FROM seen_rows WHERE entity = $1 AND key > $2 ORDER BY key LIMIT 5000) AS k",
        *(entity, after),
    ):
        await queries.execute(
            """
            INSERT INTO staged_changes (entity, key, fields, changed_at)
            SELECT $1, key, min(fields::text)::jsonb, $6 FROM seen_rows WHERE entity = $1 AND key > $2 AND key <= $3
            GROUP BY key, btrim(coalesce(fields ->> $4::text, '')), btrim(coalesce(fields ->> $5::text, '')),
                coalesce(fields ->> '#from', fields ->> '#until')
            HAVING min(fields::text) <> max(fields::text)
            """,
            *(entity, after, last, channel, segment, at),
        )
        after = last


async def schedule_rechecks(
    queries: Queries, entity: str, mapping: TableMapping, due: Mapping[Subject, datetime]
) -> None:
    if due:
        await queries.execute(
            """
            INSERT INTO rechecks AS known (entity, subject_id, key, fields, due_at)
            SELECT $1, * FROM unnest($2::bytea[], $3::text[], $4::jsonb[], $5::timestamptz[]) ORDER BY 2
            ON CONFLICT (entity, subject_id) DO UPDATE SET due_at = least(known.due_at, excluded.due_at)
            """,
            entity,
            *columns((row_id(s), key_of(s), json.dumps(mapping.fields_about(s)), at) for s, at in due.items()),
        )


async def has_due_rechecks(queries: Queries, now: datetime) -> bool:
    return bool(await queries.value("SELECT min(due_at) <= $1 FROM rechecks", now))


async def stage_due_rechecks(queries: Queries, entity: str, now: datetime, at: datetime) -> None:
    while await queries.value(
        """
        WITH due AS (
            DELETE FROM rechecks WHERE ctid = ANY (ARRAY(
                SELECT ctid FROM rechecks WHERE entity = $1 AND due_at <= $2 LIMIT 5000))
            RETURNING entity, key, fields
        )
        INSERT INTO staged_changes (entity, key, fields, changed_at) SELECT *, $3 FROM due RETURNING true
        """,
        *(entity, now, at),
    ):
        pass


async def count_skus(queries: Queries, entity: str, but_generation: int | None = None) -> int:
    """How many SKUs have rows, leaving out any that the given snapshot has seen."""
    return int(
        await queries.value(
            """
            SELECT count(*) FROM (
                SELECT FROM seen_rows WHERE entity = $1 GROUP BY key HAVING bool_or(generation = $2) IS NOT TRUE
            ) AS skus
            """,
            *(entity, but_generation),
        )
    )
