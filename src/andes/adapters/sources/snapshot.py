"""The rows of one read, sorted by subject in a temporary file, so that memory does not grow with them."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from itertools import groupby, islice

from pydantic_core import from_json, to_json

from andes.adapters.sources.port import Groups, Selection, SourceRow, Subject

_MISSING = "FROM known WHERE subject NOT IN (SELECT subject FROM rows)"


class Snapshot:
    def __init__(self, file: sqlite3.Connection) -> None:
        self._file = file

    @property
    def known(self) -> int:
        """How many subjects had rows before."""
        return int(self._file.execute("SELECT count(*) FROM known").fetchone()[0])

    @property
    def missing(self) -> int:
        """How many subjects had rows before, and have none now."""
        return int(self._file.execute(f"SELECT count(*) {_MISSING}").fetchone()[0])

    def rows_about(self, subject: Subject) -> list[SourceRow]:
        found = self._file.execute("SELECT fields FROM rows WHERE subject = ?", (_key(subject),))
        return [from_json(fields) for (fields,) in found]

    async def pages(self, size: int) -> AsyncIterator[Groups]:
        """The subjects that have rows, in byte order. The rows of one subject are never split between pages."""
        groups = groupby(self._file.execute("SELECT * FROM rows ORDER BY subject, fields"), key=lambda row: row[0])
        while page := {_subject(key): [from_json(row[1]) for row in rows] for key, rows in islice(groups, size)}:
            yield page
            await asyncio.sleep(0)

    async def pages_and_missing(self, size: int) -> AsyncIterator[Groups]:
        """The missing subjects first, each with no rows, and then the rest."""
        missing = self._file.execute(f"SELECT subject {_MISSING}")
        while keys := missing.fetchmany(size):
            yield {_subject(key): [] for (key,) in keys}
        async for page in self.pages(size):
            yield page


def _key(subject: Subject) -> bytes:
    return "\0".join(subject).encode()


def _subject(key: bytes) -> Subject:
    return tuple(key.decode().split("\0"))


@asynccontextmanager
async def taken(
    selection: Selection, rows: AsyncIterator[list[SourceRow]], *known: AsyncIterator[list[Subject]]
) -> AsyncIterator[Snapshot]:
    """Reads all of `rows` before the block begins. `known` gives the subjects that had rows before.

    Those are read first, so that a subject which is added meanwhile does not look missing.
    """
    # With no name, SQLite makes a temporary file, and deletes it on closing.
    with closing(sqlite3.connect("")) as file:
        file.executescript("""
            CREATE TABLE known (subject BLOB PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE rows (subject BLOB, fields BLOB);
            CREATE INDEX rows_by_subject ON rows (subject)""")
        for pages in known:
            async for subjects in pages:
                file.executemany("INSERT OR IGNORE INTO known VALUES (?)", ((_key(each),) for each in subjects))
        async for page in rows:
            values = ((_key(selection.subject_of(row)), to_json(row)) for row in page)
            file.executemany("INSERT INTO rows VALUES (?, ?)", values)
        yield Snapshot(file)
