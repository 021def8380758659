"""The SQL for the mirror, which is our copy of a system's rows. A deleted row stays as a tombstone with no content."""

import json
from collections.abc import AsyncIterator, Collection, Sequence
from datetime import datetime
from enum import Enum
from typing import NamedTuple

from andes.adapters.kit.repository import row_id
from andes.adapters.sources.port import Groups, SourceRow, Subject
from andes.platform.db.database import Database, Queries, columns


class MirrorChange(NamedTuple):
    # A hash of the row's own key.
    id: bytes
    # None for a deletion that does not say what the row was about.
    subject: Subject | None
    # Empty for a deletion.
    rows: list[SourceRow]
    at: datetime


class Overwrite(Enum):
    """When a change replaces the row that the copy has."""

    ALWAYS = "true"
    UNLESS_OLDER = "excluded.written_at >= known.written_at"
    IF_DIFFERENT = "excluded.rows <> known.rows"


async def write(tx: Queries, entity: str, changes: Collection[MirrorChange], when: Overwrite) -> None:
    if not changes:
        return
    rows = (
        (its_id, subject and row_id(subject), json.dumps(subject), json.dumps(its_rows), at)
        for its_id, subject, its_rows, at in changes
    )
    await tx.execute(
        f"""
        WITH change (id, subject_id, subject, rows, at) AS (
            SELECT * FROM unnest($2::bytea[], $3::bytea[], $4::jsonb[], $5::jsonb[], $6::timestamptz[])
        ), left_their_subject AS (
            UPDATE mirrored_rows AS known SET rows = '[]', is_published = false FROM change
            WHERE entity = $1 AND known.id = ANY ($2) AND known.id = change.id
                AND known.subject_id IS DISTINCT FROM change.subject_id AND known.rows <> '[]'
        )
        INSERT INTO mirrored_rows AS known (entity, id, subject_id, subject, rows, written_at, is_published)
        SELECT $1, *, false FROM change WHERE subject_id IS NOT NULL
        ON CONFLICT (entity, subject_id, id) DO UPDATE
            SET rows = excluded.rows, written_at = excluded.written_at,
                is_published = known.is_published AND known.rows = excluded.rows
            WHERE {when.value}
        """,
        *(entity, *columns(rows)),
    )


async def unpublished_subjects(database: Database, entity: str, limit: int) -> dict[bytes, Subject]:
    """The first subjects that have changed since they were last published, by their ids."""
    changed = await database.fetch_by_index(
        """
        SELECT subject_id, subject FROM mirrored_rows WHERE entity = $1 AND NOT is_published
        ORDER BY subject_id LIMIT $2
        """,
        *(entity, limit),
    )
    return {subject_id: tuple(json.loads(subject)) for subject_id, subject in changed}


async def mark_published(queries: Queries, entity: str, subject_ids: Collection[bytes]) -> None:
    await queries.execute(
        """
        UPDATE mirrored_rows SET is_published = true
        WHERE entity = $1 AND subject_id = ANY ($2::bytea[]) AND NOT is_published
        """,
        *(entity, list(subject_ids)),
    )


async def count_emptied_subjects(queries: Queries, entity: str) -> int:
    """How many subjects have an unpublished change, and no rows left."""
    count = await queries.value(
        """
        SELECT count(DISTINCT subject_id) FROM mirrored_rows AS changed
        WHERE entity = $1 AND NOT is_published AND NOT EXISTS (
            SELECT FROM mirrored_rows WHERE entity = $1 AND subject_id = changed.subject_id AND rows <> '[]')
        """,
        entity,
    )
    return int(count)


async def count_published_subjects(queries: Queries, entity: str) -> int:
    sql = "SELECT count(DISTINCT subject_id) FROM mirrored_rows WHERE entity = $1 AND is_published AND rows <> '[]'"
    return int(await queries.value(sql, entity))


async def rows_by_subject(database: Database, entity: str, subjects: Collection[Subject]) -> Groups:
    by_id = {row_id(subject): subject for subject in subjects}
    groups: Groups = {subject: [] for subject in subjects}
    for subject_id, rows in await database.fetch_by_index(
        "SELECT subject_id, rows FROM mirrored_rows WHERE entity = $1 AND subject_id = ANY ($2::bytea[])",
        *(entity, list(by_id)),
    ):
        groups[by_id[subject_id]] += json.loads(rows)
    return groups


async def rows_by_id(database: Database, entity: str, ids: Sequence[bytes]) -> dict[bytes, SourceRow]:
    found = await database.fetch_by_index(
        "SELECT id, rows -> 0 FROM mirrored_rows WHERE entity = $1 AND id = ANY ($2::bytea[]) AND rows <> '[]'",
        *(entity, ids),
    )
    return {its_id: json.loads(row) for its_id, row in found}


async def pages(
    database: Database, entity: str, written_from: datetime | None, page_size: int
) -> AsyncIterator[list[SourceRow]]:
    """All of the entity's rows, or with `written_from`, only those that were written at that time or later."""
    after = (b"", b"")
    while page := await database.fetch_by_index(
        """
        SELECT subject_id, id, rows, written_at FROM mirrored_rows
        WHERE entity = $1 AND (subject_id, id) > ($2, $3) ORDER BY subject_id, id LIMIT $4
        """,
        *(entity, *after, page_size),
    ):
        after = (page[-1]["subject_id"], page[-1]["id"])
        current = (each for each in page if written_from is None or each["written_at"] >= written_from)
        yield [row for each in current for row in json.loads(each["rows"])]


async def has_rows_before(queries: Queries, entity: str, moment: datetime) -> bool:
    sql = "SELECT EXISTS (SELECT FROM mirrored_rows WHERE entity = $1 AND written_at < $2 AND rows <> '[]')"
    return bool(await queries.value(sql, entity, moment))


async def delete_rows_before(database: Database, entity: str, moment: datetime) -> None:
    while await database.value(
        """
        UPDATE mirrored_rows SET rows = '[]', is_published = false WHERE ctid = ANY (ARRAY(
            SELECT ctid FROM mirrored_rows WHERE entity = $1 AND written_at < $2 AND rows <> '[]' LIMIT 5000))
        RETURNING true
        """,
        *(entity, moment),
    ):
        pass


async def clear(database: Database, entity: str) -> None:
    """Removes all of the entity's rows, and their tombstones too."""
    await database.prune("mirrored_rows", "entity = $1", entity)
