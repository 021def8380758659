"""Opens a connection from any DSN that libpq would take as a URL, to PostgreSQL itself or to PgBouncer."""

import ssl
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, urlencode

import asyncpg
import structlog

from andes.platform.runtime.keepalive import keep_alive

log = structlog.get_logger()

# These tune libpq itself. asyncpg would pass them on to the server, which refuses them.
_ONLY_FOR_LIBPQ = (
    "fallback_application_name",
    "gssencmode",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "sslcompression",
    "sslsni",
)


async def connect(
    dsn: str, *, name: str = "andes", settings: Mapping[str, str] | None = None, **options: Any
) -> "asyncpg.Connection[asyncpg.Record]":
    """`name` shows in pg_stat_activity, `settings` last for the session, and `options` are asyncpg's."""
    dsn, from_dsn = for_asyncpg(dsn)
    connection: asyncpg.Connection[asyncpg.Record] = await asyncpg.connect(
        dsn, server_settings={"application_name": name}, **options | from_dsn
    )
    # Otherwise, a task that waits for a lock, or holds one, would never learn that its session has ended.
    keep_alive(connection._transport)  # type: ignore[attr-defined]
    if settings:
        # PgBouncer refuses most settings at start-up, so they are sent afterwards.
        try:
            await connection.execute("; ".join(f"SET {key} = '{value}'" for key, value in settings.items()))
        except BaseException:
            connection.terminate()
            raise
    return connection


def for_asyncpg(dsn: str) -> tuple[str, dict[str, Any]]:
    """The DSN without the parameters that asyncpg does not know, and the arguments that take their place."""
    address, _, query = dsn.partition("?")
    parameters = {key: value for key, value in parse_qsl(query) if key not in _ONLY_FOR_LIBPQ}
    options: dict[str, Any] = {}
    if (seconds := int(parameters.pop("connect_timeout", 0))) > 0:
        options["timeout"] = seconds
    if parameters.get("sslrootcert") == "system":
        del parameters["sslrootcert"]
        parameters["sslmode"], options["ssl"] = "verify-full", _system_authorities()
    if parameters.pop("channel_binding", None) == "require" and parameters.get("sslmode") != "verify-full":
        if parameters.get("sslmode") != "verify-ca":
            parameters["sslmode"] = "require"
        _warn_of_no_channel_binding()
    return f"{address}?{urlencode(parameters)}" if parameters else address, options


@cache
def _system_authorities() -> ssl.SSLContext:
    return ssl.create_default_context()


@cache
def _warn_of_no_channel_binding() -> None:
    log.warning("the database driver has no channel binding: add sslmode=verify-full to the DSN to verify the server")
