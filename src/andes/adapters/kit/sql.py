"""A system that is read through its PostgreSQL database."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg
from asyncpg import Record

from andes.platform.db.connections import connect
from andes.platform.db.outages import is_outage
from andes.platform.protection import Protection
from andes.shared.errors import UserError
from andes.shared.outages import outage

# How our own sessions are told from the system's in pg_stat_activity.
APPLICATION_NAME = "andes"
# These settings make the server write a value as the same text, whatever its defaults are.
SESSION = {"DateStyle": "ISO", "TimeZone": "UTC", "client_encoding": "UTF8", "extra_float_digits": "3"}


def quoted(name: str) -> str:
    """A column, or a table with or without its schema."""
    return ".".join('"' + part.replace('"', '""') + '"' for part in name.split("."))


def as_text(column: str) -> str:
    """As the type's own output function writes it, which is what logical replication sends too."""
    return f"CASE WHEN {column} IS NOT NULL THEN format('%s', {column}) END"


class SqlSystem:
    def __init__(self, name: str, dsn: str, protection: Protection) -> None:
        self._name = name
        self._dsn = dsn
        self._connection: asyncpg.Connection[Record] | None = None
        self._turn = asyncio.Lock()
        self.protection = protection

    async def fetch(self, sql: str, *arguments: object) -> list[Record]:
        async with self._turn, self.protection.call(), self.explained():
            try:
                if self._connection is None or self._connection.is_closed():
                    self._connection = await self._connect()
                return await self._connection.fetch(sql, *arguments)
            except BaseException:
                self.close()
                raise

    @asynccontextmanager
    async def long_read(self) -> AsyncIterator["asyncpg.Connection[Record]"]:
        """One snapshot on a connection of its own, with no time limit."""
        async with self.explained():
            async with self.protection.call(), self.explained():
                connection = await self._connect()
            try:
                await connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield connection
            finally:
                connection.terminate()

    async def _connect(self) -> "asyncpg.Connection[Record]":
        try:
            return await connect(self._dsn, name=APPLICATION_NAME, settings=SESSION)
        except asyncpg.PostgresError as error:
            raise outage(self._name, type(error).__name__) from None

    @asynccontextmanager
    async def explained(self) -> AsyncIterator[None]:
        try:
            yield
        except asyncpg.SyntaxOrAccessError as error:
            # The messages of these errors name tables and columns, but never values, so they are safe to show.
            raise UserError(f"The mapping does not fit {self._name}: {error.args[0]}") from None
        except Exception as error:
            if is_outage(error):
                raise outage(self._name, type(error).__name__) from None
            raise

    def close(self) -> None:
        if self._connection:
            self._connection.terminate()
