"""How we set up asyncpg's pool of connections, and how a connection is borrowed from it."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import asyncpg

from andes.platform.db.connections import connect
from andes.platform.db.outages import is_outage
from andes.platform.db.planner import PlannedConnection
from andes.shared.errors import Unavailable
from andes.shared.phrases import phrase

if TYPE_CHECKING:
    Connection = asyncpg.Connection[asyncpg.Record]
    Pool = asyncpg.Pool[asyncpg.Record]
    PooledConnection = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]

WAIT_SECONDS = 10
# A connection that is idle for this long is closed. So the connections of a peak do not stay open, and we do not use
# one that a firewall has forgotten.
LONGEST_IDLE_SECONDS = 300
_LONGEST_QUERY_SECONDS = 60
# A machine that vanishes does not close its connections. By default, PostgreSQL would keep its locks for two hours.
KEEPALIVES = {
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
    "tcp_user_timeout": "30000",
}


@asynccontextmanager
async def open_pool(name: str, dsn: str, size: int) -> AsyncIterator["Pool"]:
    pool = await asyncpg.create_pool(
        dsn,
        min_size=0,
        max_size=size,
        max_queries=sys.maxsize,
        max_inactive_connection_lifetime=LONGEST_IDLE_SECONDS,
        reset=_skip_reset,
        connection_class=PlannedConnection,
        command_timeout=_LONGEST_QUERY_SECONDS,
        # Compiling a query to machine code takes longer than running any of ours.
        connect=partial(connect, name=f"andes-{name}", settings={"jit": "off", **KEEPALIVES}),
    )
    try:
        # Connect once now, so that a wrong DSN shows at the start.
        async with pool.acquire(timeout=WAIT_SECONDS):
            pass
        yield pool
    finally:
        # Closing gracefully would wait for every query, which never ends if the server is frozen.
        pool.terminate()


async def _skip_reset(_: object) -> None:
    """Saves asyncpg's reset query after each use. We leave no lock or listener, and `Borrowed` sets the planner."""


class Borrowed:
    """A connection for the length of an `async with` block. An outage of the database is raised as Unavailable.

    So is a long wait for a connection. `by_index` chooses the planner's settings: see `planner.py`.
    """

    def __init__(self, pool: "Pool", database_name: str, *, by_index: bool) -> None:
        self._pool = pool
        self._database_name = database_name
        self._by_index = by_index
        self._connection: PooledConnection | None = None

    async def __aenter__(self) -> "PooledConnection":
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                self._connection = await self._pool.acquire()
            await cast("PlannedConnection", self._connection).plan(by_index=self._by_index)
        except BaseException as error:
            await self.__aexit__(type(error), error, None)
            raise
        return self._connection

    async def __aexit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if self._connection:
            if error and _leaves_connection_in_doubt(error):
                discard(self._connection)
            else:
                await _release(self._connection)
        if isinstance(error, Exception) and is_outage(error):
            reason = phrase("the {name} database: {error}", name=self._database_name, error=type(error).__name__)
            raise Unavailable(reason) from error


async def _release(connection: "PooledConnection") -> None:
    """Does what `Pool.release` does, but without its task, which costs as much as a query and three turns of the loop.

    That task keeps a cancellation from cutting short the reset of the connection. Our reset never waits.
    """
    proxy: Any = connection
    # The pool has taken back a connection that ended. The driver raises these errors if it, or the pool, ends just now,
    # and the caller's work is done even so.
    if proxy._con is not None:
        with suppress(asyncpg.InterfaceError, asyncpg.InternalClientError):
            proxy._con._on_release()
            await proxy._holder.release(timeout=None)


def discard(connection: "PooledConnection") -> None:
    """Closes the connection, unless it has ended already. The pool opens another when it needs one."""
    with suppress(asyncpg.InterfaceError):
        connection.terminate()


def _leaves_connection_in_doubt(error: BaseException) -> bool:
    """After a cancellation, an outage or a misuse of the driver, a query may still be running."""
    is_misuse = isinstance(error, asyncpg.InterfaceError | asyncpg.InternalClientError)
    return not isinstance(error, Exception) or is_outage(error) or is_misuse
