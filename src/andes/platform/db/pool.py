"""How we set up asyncpg's pool of connections, and how a connection is borrowed from it."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, cast

import asyncpg

from andes.platform.db.connections import connect
from andes.platform.db.outages import is_outage
from andes.platform.db.planner import PlannedConnection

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
        async with borrow(pool):
            pass
        yield pool
    finally:
        # Closing gracefully would wait for every query, which never ends if the server is frozen.
        pool.terminate()


async def _skip_reset(_: object) -> None:
    """Saves asyncpg's reset query after each use. We leave no lock or listener, and `borrow` sets the planner."""


@asynccontextmanager
async def borrow(pool: "Pool", *, by_index: bool = False) -> AsyncIterator["PooledConnection"]:
    """Raises TimeoutError if no connection comes free, or none can be made, in time.

    `by_index` chooses the planner's settings. See `planner.py`.
    """
    async with asyncio.timeout(WAIT_SECONDS):
        connection = await pool.acquire()
    try:
        await cast("PlannedConnection", connection).plan(by_index=by_index)
        yield connection
    except BaseException as error:
        if _leaves_connection_in_doubt(error):
            discard(connection)
        raise
    finally:
        # The driver raises these if the connection or the pool ends just now. The caller's work is done even so.
        with suppress(asyncpg.InterfaceError, asyncpg.InternalClientError):
            await pool.release(connection)


def discard(connection: "PooledConnection") -> None:
    """Closes the connection, unless it has ended already. The pool opens another when it needs one."""
    with suppress(asyncpg.InterfaceError):
        connection.terminate()


def _leaves_connection_in_doubt(error: BaseException) -> bool:
    """After a cancellation, an outage or a misuse of the driver, a query may still be running."""
    is_misuse = isinstance(error, asyncpg.InterfaceError | asyncpg.InternalClientError)
    return not isinstance(error, Exception) or is_outage(error) or is_misuse
