"""Counts and re-encrypts what a table holds encrypted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asyncpg import Record

from andes.platform.crypto.encryption import Keyring
from andes.platform.db.database import Database, columns
from andes.platform.runtime.loops import paced

MOST_COUNTED = 10_000
_BLOCKS_AT_ONCE = 128
_ROWS_AT_ONCE = 200
_BYTES_AT_ONCE = 4 << 20


@dataclass(frozen=True)
class Encrypted:
    """A column that holds encrypted values. Each field is a piece of SQL."""

    table: str
    column: str
    # The text that the value is bound to.
    owner: str
    # For a value that is not a plain bytea column: how to get its bytes, and how to store the bytes `{}`.
    read: str | None = None
    write: str = "{}"

    @property
    def value(self) -> str:
        return self.read or self.column


def key_prefix(value: str) -> str:
    """SQL for the start of an encrypted value: its key's name, and the NUL that ends the name.

    Only the head is read, since a value may be megabytes long. Indexes hold this, so a change needs a migration.
    """
    return f"substr({value}, 1, POSITION(('\\x00'::bytea) IN (substr({value}, 1, 256))))"


async def count_by_key(database: Database, places: Sequence[Encrypted]) -> Counter[str]:
    """Finds every key that is in use, and counts up to MOST_COUNTED of its values in each place."""
    counts: Counter[str] = Counter()
    for place in places:
        of_next_key = f"""
            SELECT prefix, count(*) FROM (
                SELECT {key_prefix(place.value)} AS prefix FROM {place.table}
                WHERE {place.value} IS NOT NULL AND {key_prefix(place.value)} > $1 ORDER BY 1 LIMIT {MOST_COUNTED}
            ) AS following GROUP BY prefix ORDER BY prefix LIMIT 1"""
        prefix = b""
        while rows := await database.fetch_by_index(of_next_key, prefix):
            ((prefix, count),) = rows
            counts[prefix[:-1].decode()] += count
    return counts


async def reencrypt(database: Database, place: Encrypted, keyring: Keyring) -> int:
    """Makes one pass over the table, and returns how many values it found under an older key.

    A row that is locked, or that moves during the pass, is skipped. So the work is done only when a pass finds nothing.
    """
    blocks = await database.value(
        f"SELECT pg_relation_size('{place.table}') / current_setting('block_size')::bigint",
    )
    found = 0
    for first in range(0, blocks, _BLOCKS_AT_ONCE):
        rows = await database.fetch(
            f"""
            SELECT ctid, octet_length({place.value}) AS size FROM {place.table}
            WHERE ctid >= $1 AND ctid < $2 AND {key_prefix(place.value)} = ANY ($3::bytea[])
            """,
            *((first, 0), (first + _BLOCKS_AT_ONCE, 0), _older_prefixes(keyring)),
        )
        found += len(rows)
        for batch in _batches(rows):
            await _reencrypt_rows(database, place, keyring, batch)
    return found


def _older_prefixes(keyring: Keyring) -> list[bytes]:
    return [name.encode() + b"\0" for name in keyring.older]


def _batches(rows: list[Record]) -> Iterator[list[str]]:
    batch, size = list[str](), 0
    for row in rows:
        batch.append("({},{})".format(*row["ctid"]))
        size += row["size"]
        if len(batch) == _ROWS_AT_ONCE or size >= _BYTES_AT_ONCE or row is rows[-1]:
            yield batch
            batch, size = [], 0


async def _reencrypt_rows(database: Database, place: Encrypted, keyring: Keyring, addresses: list[str]) -> None:
    async with database.transaction() as tx:
        # Each value is read again under its row's lock, so that we never write back data that was erased meanwhile.
        # Locked rows are skipped, so this cannot deadlock.
        rows = await tx.fetch(
            f"""
            SELECT ctid::text, {place.value}, {place.owner} FROM {place.table}
            WHERE ctid = ANY ($1::text[]::tid[]) AND {key_prefix(place.value)} = ANY ($2::bytea[])
            FOR UPDATE SKIP LOCKED
            """,
            *(addresses, _older_prefixes(keyring)),
        )
        fresh = [(at, keyring.encrypt(keyring.decrypt(old, owner), owner)) async for at, old, owner in paced(rows)]
        if fresh:
            await tx.execute(
                f"""
                UPDATE {place.table} SET {place.column} = {place.write.format("fresh.ciphertext")}
                FROM unnest($1::text[]::tid[], $2::bytea[]) AS fresh (address, ciphertext)
                WHERE {place.table}.ctid = fresh.address
                """,
                *columns(fresh),
            )
