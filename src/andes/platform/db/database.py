"""A service's own database: its queries, transactions, batches and locks."""

from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from asyncpg import Record

from andes.platform.db import advisory_locks
from andes.platform.db.outages import is_outage
from andes.platform.db.pool import borrow, open_pool
from andes.platform.db.sql import columns, conditions
from andes.platform.db.statements import Statement, join
from andes.platform.db.transaction import Queries, Transaction, begin
from andes.platform.runtime.batches import Batches, Item, Result
from andes.platform.runtime.loops import cancel
from andes.shared.errors import Unavailable
from andes.shared.phrases import phrase

if TYPE_CHECKING:
    from andes.platform.db.pool import Pool, PooledConnection

# All that a module of queries needs can be imported from here.
__all__ = ["Database", "Queries", "Statement", "Transaction", "columns", "conditions", "open_database"]


class Database:
    def __init__(self, name: str, pool: "Pool") -> None:
        self.name = name
        self._pool = pool
        # Lets a transaction wake the loop in this process that will pick up what it wrote.
        self.listeners: dict[str, Callable[[datetime], None]] = {}
        self._batches: dict[Hashable, Batches[Any, Any]] = {}

    @asynccontextmanager
    async def _connection(self, *, by_index: bool = False) -> AsyncIterator["PooledConnection"]:
        try:
            async with borrow(self._pool, by_index=by_index) as connection:
                yield connection
        except Exception as error:
            if is_outage(error):
                raise Unavailable(
                    phrase("the {name} database: {error}", name=self.name, error=type(error).__name__)
                ) from error
            raise

    @asynccontextmanager
    async def transaction(self, *, by_index: bool = False, first: str = "") -> AsyncIterator[Transaction]:
        """Commits when the block ends, and rolls back if it raises.

        `by_index` is as for `fetch_by_index`, and `first` is SQL that is sent with the BEGIN.
        """
        async with self._connection(by_index=by_index) as connection, begin(connection, self, first) as transaction:
            yield transaction

    async def write(self, *statements: Statement | None) -> None:
        """Like `Transaction.write`, for a change that reads nothing. One statement is a transaction by itself."""
        if given := [each for each in statements if each]:
            sql, arguments = join(given)
            await self.fetch_by_index(sql, *arguments)
            for each in given:
                if each.wakes:
                    self.wake(*each.wakes)

    def batched_transaction(
        self, work: Callable[[Transaction, list[Item]], Awaitable[Sequence[Result]]], item: Item
    ) -> Awaitable[Result]:
        """Group commit: runs `work` in one transaction for all the items that arrive together.

        Returns this item's result. Callers share a batch when they pass the same `work`, so it must be a function or
        a method, never a lambda. It runs outside the caller's trace. `Batches` says what happens if it raises.
        """
        return self._add_to_batch(work, self._in_transaction, item)

    def batched(
        self, work: Callable[["Database", list[Item]], Awaitable[Sequence[Result]]], item: Item
    ) -> Awaitable[Result]:
        """Like `batched_transaction`, for work that needs no transaction, or opens its own."""
        return self._add_to_batch(work, self._outside_transaction, item)

    def look_up(self, sql: str, key: str, *, by: str) -> Awaitable[Record | None]:
        """Returns the row for one key, sharing a query with the callers that ask at the same time.

        `sql` takes all of their keys as $1, and must select the column `by`.
        """
        return self._add_to_batch((sql, by), self._rows_by_key, key)

    def _add_to_batch(
        self, name: Hashable, run: Callable[..., Awaitable[Sequence[Any]]], item: object
    ) -> Awaitable[Any]:
        if name not in self._batches:
            self._batches[name] = Batches(partial(run, name))
        return self._batches[name].add(item)

    async def _in_transaction(self, work: Callable[..., Awaitable[Sequence[Any]]], items: list[Any]) -> Sequence[Any]:
        async with self.transaction(by_index=True) as tx:
            return await work(tx, items)

    def _outside_transaction(self, work: Callable[..., Awaitable[Result]], items: list[Any]) -> Awaitable[Result]:
        return work(self, items)

    async def _rows_by_key(self, query: tuple[str, str], keys: list[str]) -> list[Record | None]:
        sql, by = query
        rows = {row[by]: row for row in await self.fetch_by_index(sql, keys)}
        return [rows.get(key) for key in keys]

    async def fetch_by_index(self, sql: str, *arguments: object) -> list[Record]:
        """Like `fetch`, for a table that can grow much faster than it is analysed. See `planner.py`."""
        async with self._connection(by_index=True) as connection:
            return await connection.fetch(sql, *arguments)

    async def fetch(self, sql: str, *arguments: object) -> list[Record]:
        async with self._connection() as connection:
            return await connection.fetch(sql, *arguments)

    async def row(self, sql: str, *arguments: object) -> Record | None:
        async with self._connection() as connection:
            return await connection.fetchrow(sql, *arguments)

    async def value(self, sql: str, *arguments: object) -> Any:
        async with self._connection() as connection:
            return await connection.fetchval(sql, *arguments)

    async def execute(self, sql: str, *arguments: object) -> None:
        async with self._connection() as connection:
            await connection.execute(sql, *arguments)

    @asynccontextmanager
    async def advisory_lock(self, name: str) -> AsyncIterator[None]:
        """Waits until no other process or task is in a block of this name. It holds no transaction open.

        If the connection ends, another may have taken the lock, so the block is stopped with Unavailable.
        """
        async with self._connection() as connection, advisory_locks.hold(connection, name):
            yield

    async def pages(self, sql: str, size: int = 2000) -> AsyncIterator[list[Record]]:
        """A large result in pieces, all from one snapshot."""
        async with self._connection() as connection, connection.transaction(readonly=True):
            cursor = await connection.cursor(sql)
            while page := await cursor.fetch(size):
                yield page

    async def prune(self, table: str, condition: str, *arguments: object) -> None:
        """Deletes in small batches, so that no lock is held for long."""
        sql = f"""
            WITH gone AS (
                DELETE FROM {table}
                WHERE ctid = ANY (ARRAY(SELECT ctid FROM {table} WHERE {condition} LIMIT 5000)) RETURNING 1
            )
            SELECT count(*) FROM gone"""
        while await self.value(sql, *arguments):
            pass

    def wake(self, listener: str, due: datetime) -> None:
        if listener in self.listeners:
            self.listeners[listener](due)

    async def _cancel_batches(self) -> None:
        await cancel([task for batches in self._batches.values() for task in batches.running])


@asynccontextmanager
async def open_database(name: str, dsn: str, connections: int = 10) -> AsyncIterator[Database]:
    async with AsyncExitStack() as after_the_pool, open_pool(name, dsn, connections) as pool:
        database = Database(name, pool)
        # Once its connection is closed, a batch that is cancelled does not wait for the server to roll it back.
        after_the_pool.push_async_callback(database._cancel_batches)
        yield database
